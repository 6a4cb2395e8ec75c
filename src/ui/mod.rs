//! Menus: parts that lay nodes out, and widgets, which report what was asked of them and call nothing.

#[cfg(feature = "text")]
mod handling;
mod layout;
#[cfg(feature = "text")]
mod look;
#[cfg(feature = "text")]
#[path = "parts/widget.rs"]
mod widget;

#[cfg(feature = "text")]
pub(crate) use handling::step;
pub use layout::{Layout, Pinned};
#[cfg(feature = "text")]
pub use look::Theme;
#[cfg(feature = "text")]
pub use widget::Widget;
#[cfg(feature = "text")]
pub(crate) use widget::WidgetKind;

use crate::scene::Scene;

/// Brings a scene's widgets, layouts and pins up to date. It writes only what has changed, so an idle menu leaves the
/// draw list as it is.
pub(crate) fn lay_out(scene: &mut Scene, #[cfg(feature = "text")] theme: &Theme) {
    // Layout needs the widgets' sizes, and the first focus needs the layout.
    #[cfg(feature = "text")]
    look::sync_visuals(scene, theme);
    layout::place_nodes(scene);
    #[cfg(feature = "text")]
    if handling::choose_first_focus(scene) {
        look::sync_visuals(scene, theme);
    }
}
