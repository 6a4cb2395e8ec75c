//! Buttons, toggles, sliders and choices.

use glam::Vec2;

use crate::scene::action::OpaqueCallback;
use crate::scene::tree::{Hooks, Part};

/// A button, a tab, a toggle, a slider or a choice, for pointer, fingers, keyboard and gamepad. The input that it handles does
/// not reach the game.
///
/// ```
/// # use multiplane::{Bus, prelude::*};
/// # fn set_up(cx: &mut Context) {
/// let menu = Layout::column(8.0).with(Pinned::new((0.5, 0.5), 0.0)).children([
///     Widget::slider("Music", 1.0, |cx, _, volume| cx.audio.set_bus_volume(Bus::MUSIC, volume)),
///     Widget::toggle("Fullscreen", false, |cx, _, on| cx.display.fullscreen = on),
///     Widget::button("Quit", |cx, _| cx.quit()),
/// ]);
/// cx.scene.add_child(cx.scene.hud(), menu);
/// # }
/// ```
///
/// It is drawn in the [`Theme`](crate::Theme), by children that it adds to its node. If the node shows something of
/// its own, such as a [`Panel`](crate::Panel), that takes the place of the theme's background. So does a
/// [`Skin`](crate::Skin), which has a picture for each state. A button with a [`Flex`](crate::Flex) on its node is as large
/// as its children need.
///
/// The arrow keys, Tab, a D-pad and a left stick move the focus. Enter, Space and the south button press.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Widget {
    /// What it says.
    pub text: String,
    /// From 0 to 1 for a slider, 0 or 1 for a toggle or a tab, and the number of its option for a choice. Writing this calls nothing.
    pub value: f32,
    /// One that is not enabled is dimmed, and does nothing.
    pub enabled: bool,
    /// Whether keys and gamepads reach it. Default true. Turn it off for a button that shows during play.
    pub focusable: bool,
    /// Default `None`: the size of what its node shows, or else the theme's, made wider if the text needs it.
    pub size: Option<Vec2>,
    /// What a choice is among. Other widgets have none.
    pub options: Vec<String>,
    pub(in crate::ui) kind: WidgetKind,
    /// Whether it is a button that stays selected until a sibling is.
    pub(crate) is_tab: bool,
    pub(in crate::ui) callback: OpaqueCallback,
    /// The size that it would like, whether the game has given it that, and the size that it has.
    pub(in crate::ui) natural_size: Vec2,
    pub(in crate::ui) has_own_size: bool,
    pub(in crate::ui) shown_size: Vec2,
    /// The height that its margins, track and knob go by. A layout that makes it taller leaves those as they are.
    pub(in crate::ui) gauge: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum WidgetKind {
    Button,
    Toggle,
    Slider,
    Choice,
}

impl Part for Widget {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

impl Widget {
    pub(crate) fn new(kind: WidgetKind, text: String, value: f32, callback: OpaqueCallback) -> Self {
        Self {
            text,
            value,
            enabled: true,
            focusable: true,
            size: None,
            kind,
            is_tab: false,
            callback,
            options: Vec::new(),
            natural_size: Vec2::ZERO,
            has_own_size: false,
            shown_size: Vec2::ZERO,
            gauge: 0.0,
        }
    }

    setters!(enabled: bool, focusable: bool);

    /// Sets [`size`](#structfield.size) to start with.
    #[must_use]
    pub fn size(self, size: impl Into<Vec2>) -> Self {
        Self { size: Some(size.into()), ..self }
    }

    pub(in crate::ui) fn is_selected(&self) -> bool {
        (self.is_tab || self.kind == WidgetKind::Toggle) && self.value >= 0.5
    }

    /// The option that a choice is on, from 0.
    pub(in crate::ui) fn chosen(&self) -> usize {
        (self.value as usize).min(self.options.len().saturating_sub(1))
    }

    /// Where a slider's track starts and ends, from the middle of the widget.
    pub(in crate::ui) fn track(&self) -> [f32; 2] {
        let (half, margin) = (self.shown_size.x / 2.0, self.gauge / 2.0);
        [if self.text.is_empty() { margin - half } else { 0.0 }, half - margin]
    }
}
