//! Gives the interface its input, makes the calls that it asks for, and lays it out.

use super::transition::ActiveTransition;
use super::{Director, as_teleports};
use crate::game::interface::MakeRow;
use crate::game::{Callback, Context};
use crate::ui::{self, Call, Intent};

/// The rows of a list may hold lists. Those of any deeper than this wait for the next frame.
const MOST_ROUNDS: usize = 4;

impl Director {
    pub(super) fn step_interface(&mut self, dt: f32) {
        let transition = self.stack.transition.as_ref();
        if transition.is_some_and(ActiveTransition::hides_new_screens) {
            if self.cx.scene.editing().is_some() {
                self.cx.input.consume_keyboard();
            }
            return;
        }
        let top = self.stack.top.serial;
        let is_arriving =
            transition.is_some_and(|transition| transition.is_in_first_half() && !transition.old.contains(&top));
        let intents = ui::step(&mut self.cx.scene, &mut self.cx.input, &self.cx.theme, dt, is_arriving);
        self.carry_out(intents);
    }

    /// Call before another screen comes over the running one.
    pub(super) fn suspend_interface(&mut self) {
        let intents = ui::suspend(&mut self.cx.scene, &mut self.cx.input, &self.cx.theme);
        self.carry_out(intents);
    }

    fn carry_out(&mut self, intents: Vec<Intent>) {
        for intent in intents {
            // Once one widget has closed the menu, a second finger in the same frame is too late.
            if (self.cx.quitting || !self.cx.changes.is_empty()) && !intent.is_news() {
                continue;
            }
            let (node, running) = (intent.node, &mut self.running);
            let Some(call) = intent.carry_out(&mut self.cx.scene) else { continue };
            let result = as_teleports(&mut self.cx, |cx: &mut Context| match call {
                Call::Value(callback, value) => Callback::call(&*callback, running, cx, node, value),
                Call::Gesture(callback, gesture) => Callback::call(&*callback, running, cx, node, gesture),
                Call::Text(callback, text) => Callback::call(&*callback, running, cx, node, text),
            });
            self.keep(result.map(drop));
        }
    }

    /// Has the game make the rows that have come into view, and tells the host of the field that has the keyboard.
    pub(super) fn finish_interface(&mut self) {
        for _ in 0..MOST_ROUNDS {
            let requests = ui::turn_over_rows(&mut self.cx.scene);
            if requests.is_empty() {
                break;
            }
            for request in requests {
                let make: &MakeRow = request.make.downcast_ref().expect("it was made by `Rows::new` or `Rows::on`");
                let made = as_teleports(&mut self.cx, |cx| make(&mut self.running, cx, request.row));
                let result = made.map(|node| request.fulfil(&mut self.cx.scene, node));
                self.keep(result);
            }
            self.cx.lay_out();
        }
        ui::update_text_request(&mut self.cx.scene, &mut self.cx.input.typing.request);
    }
}
