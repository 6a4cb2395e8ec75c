//! Menus: parts that lay nodes out, and widgets, which report what was done to them as opaque payloads.

#[cfg(feature = "text")]
mod handling;
mod layout;
#[cfg(feature = "text")]
mod look;
#[cfg(feature = "text")]
mod widget;

#[cfg(feature = "text")]
pub(crate) use handling::step;
pub(crate) use layout::lay_out;
pub use layout::{Layout, Pinned};
#[cfg(feature = "text")]
pub use look::Theme;
#[cfg(feature = "text")]
pub(crate) use look::sync_visuals;
#[cfg(feature = "text")]
pub use widget::Widget;
#[cfg(feature = "text")]
pub(crate) use widget::WidgetKind;
