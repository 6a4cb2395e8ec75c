//! What a game says of its interface. These are plain data, and the rest of `ui` brings them to life.

mod editor;
mod field;
mod flex;
mod interactive;
mod rows;
mod scroll;
mod skin;
mod slide;
mod theme;
mod widget;

pub(super) use editor::{Editor, Step};
pub use field::TextField;
pub(super) use flex::Flow;
pub use flex::{Flex, FlexAlign, FlexItem, Justify};
pub use interactive::{Gesture, Interactive, Modal, Tooltip};
pub use rows::Rows;
pub(super) use scroll::Destination;
pub use scroll::{Axis, ScrollView};
pub(super) use skin::Kind as PictureKind;
pub use skin::{Skin, SkinPicture, WidgetState};
pub(super) use slide::Slide;
pub use theme::{FocusRing, Theme};
pub use widget::Widget;
pub(crate) use widget::WidgetKind;
