//! Making widgets that call game code.

use super::actions::done;
use super::{Callback, Context, Outcome, Screen};
use crate::scene::tree::NodeId;
use crate::ui::parts::{Widget, WidgetKind};

/// Each has a second form that also gets the running screen; compare [`CallBlock::on`](crate::CallBlock::on).
impl Widget {
    /// Calls a function with its node when it is pressed.
    pub fn button<R: Outcome>(text: impl Into<String>, call: impl Fn(&mut Context, NodeId) -> R + 'static) -> Self {
        Self::new(WidgetKind::Button, text.into(), 0.0, Callback::opaque(move |_, cx, node, _| done(call(cx, node))))
    }

    /// A button that calls a method of the running screen.
    pub fn button_on<S: Screen, R: Outcome>(
        text: impl Into<String>,
        call: impl Fn(&mut S, &mut Context, NodeId) -> R + 'static,
    ) -> Self {
        let callback = Callback::opaque(move |running, cx, node, _| done(call(running.downcast_mut()?, cx, node)));
        Self::new(WidgetKind::Button, text.into(), 0.0, callback)
    }

    /// Calls a function with its node and its new state when it is switched.
    pub fn toggle<R: Outcome>(
        text: impl Into<String>,
        on: bool,
        call: impl Fn(&mut Context, NodeId, bool) -> R + 'static,
    ) -> Self {
        Self::new(
            WidgetKind::Toggle,
            text.into(),
            on.into(),
            Callback::opaque(move |_, cx, node, value| done(call(cx, node, value != 0.0))),
        )
    }

    /// A toggle that calls a method of the running screen.
    pub fn toggle_on<S: Screen, R: Outcome>(
        text: impl Into<String>,
        on: bool,
        call: impl Fn(&mut S, &mut Context, NodeId, bool) -> R + 'static,
    ) -> Self {
        let callback = Callback::opaque(move |running, cx, node, value| {
            done(call(running.downcast_mut()?, cx, node, value != 0.0))
        });
        Self::new(WidgetKind::Toggle, text.into(), on.into(), callback)
    }

    /// Calls a function with its node and its new value, from 0 to 1, whenever it is moved.
    pub fn slider<R: Outcome>(
        text: impl Into<String>,
        value: f32,
        call: impl Fn(&mut Context, NodeId, f32) -> R + 'static,
    ) -> Self {
        Self::new(
            WidgetKind::Slider,
            text.into(),
            value,
            Callback::opaque(move |_, cx, node, value| done(call(cx, node, value))),
        )
    }

    /// A slider that calls a method of the running screen.
    pub fn slider_on<S: Screen, R: Outcome>(
        text: impl Into<String>,
        value: f32,
        call: impl Fn(&mut S, &mut Context, NodeId, f32) -> R + 'static,
    ) -> Self {
        let callback =
            Callback::opaque(move |running, cx, node, value| done(call(running.downcast_mut()?, cx, node, value)));
        Self::new(WidgetKind::Slider, text.into(), value, callback)
    }

    /// A choice among several options, which starts on one. Calls a function with its node and the number of the option,
    /// from 0, whenever it is changed. Left and right go through them, and a press goes to the next.
    pub fn choice<R: Outcome>(
        text: impl Into<String>,
        options: impl IntoIterator<Item = impl Into<String>>,
        chosen: usize,
        call: impl Fn(&mut Context, NodeId, usize) -> R + 'static,
    ) -> Self {
        let callback = Callback::opaque(move |_, cx, node, value: f32| done(call(cx, node, value as usize)));
        Self::new(WidgetKind::Choice, text.into(), chosen as f32, callback).among(options)
    }

    /// A choice that calls a method of the running screen.
    pub fn choice_on<S: Screen, R: Outcome>(
        text: impl Into<String>,
        options: impl IntoIterator<Item = impl Into<String>>,
        chosen: usize,
        call: impl Fn(&mut S, &mut Context, NodeId, usize) -> R + 'static,
    ) -> Self {
        let callback = Callback::opaque(move |running, cx, node, value: f32| {
            done(call(running.downcast_mut()?, cx, node, value as usize))
        });
        Self::new(WidgetKind::Choice, text.into(), chosen as f32, callback).among(options)
    }

    /// A button that stays selected until a tab among its siblings is, as for tabs or radio buttons. Calls a function with its
    /// node when the player selects it.
    pub fn tab<R: Outcome>(
        text: impl Into<String>,
        selected: bool,
        call: impl Fn(&mut Context, NodeId) -> R + 'static,
    ) -> Self {
        Self::button(text, call).into_tab(selected)
    }

    /// A tab that calls a method of the running screen.
    pub fn tab_on<S: Screen, R: Outcome>(
        text: impl Into<String>,
        selected: bool,
        call: impl Fn(&mut S, &mut Context, NodeId) -> R + 'static,
    ) -> Self {
        Self::button_on(text, call).into_tab(selected)
    }

    fn into_tab(mut self, selected: bool) -> Self {
        (self.is_tab, self.value) = (true, selected.into());
        self
    }

    fn among(mut self, options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.options = options.into_iter().map(Into::into).collect();
        self
    }
}
