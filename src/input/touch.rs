//! Fingers on the screen.

use glam::Vec2;

use super::{Input, Pointer};

/// The mouse, while its primary button is down, is kept among the touches under this id, so that widgets treat the two
/// alike.
pub(crate) const MOUSE: u64 = u64::MAX;

/// A finger on the screen. The first one down also acts as the mouse and its primary button.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The same for as long as the finger is down.
    pub id: u64,
    /// In design points from the bottom-left of the screen.
    pub position: Vec2,
    /// Where it came down.
    pub start: Vec2,
    /// Whether it came down since the last frame.
    pub began: bool,
    /// Whether it was lifted since the last frame. It is gone in the next.
    pub ended: bool,
    /// Whether it ended because the system took it, or the window lost the focus, and so was not a tap.
    pub cancelled: bool,
    pub(crate) is_pointer: bool,
    pub(crate) consumed: bool,
    /// Whether the fixed steps have been told that it began, and that it ended.
    passed_on: [bool; 2],
}

/// Call when touches have been seen.
pub(super) fn age(touches: &mut Vec<Touch>) {
    touches.retain_mut(|touch| {
        touch.began = false;
        !touch.ended
    });
}

impl Input {
    /// Brings the fixed steps' touches up to date, keeping the beginnings that they have not seen.
    pub(super) fn pass_touches_on(&mut self) {
        for touch in &mut self.touches {
            let known = self.step_touches.iter_mut().rfind(|other| other.id == touch.id);
            match (std::mem::replace(&mut touch.passed_on, [true, touch.ended]), known) {
                ([false, _], _) => self.step_touches.push(*touch),
                ([true, false], Some(known)) => *known = Touch { began: known.began, ..*touch },
                _ => {}
            }
        }
    }

    /// Where the mouse's primary button, or any finger, went down since the last frame, in design points.
    pub fn clicks(&self) -> impl Iterator<Item = Vec2> {
        self.touches.iter().filter(|touch| touch.began && !touch.consumed).map(|touch| touch.start)
    }

    /// The fingers that are down, or have just been lifted, in the order that they came.
    pub fn touches(&self) -> impl Iterator<Item = &Touch> {
        self.touches.iter().filter(|touch| touch.id != MOUSE && !touch.consumed)
    }

    /// Hides a touch, given by its place in the list, from the rest of the game.
    pub(crate) fn consume_touch(&mut self, at: usize) {
        self.touches[at].consumed = true;
        if self.touches[at].is_pointer {
            self.consume(Pointer::Primary);
        }
    }

    pub(super) fn touch(&mut self, id: u64, position: Option<Vec2>) {
        let is_pointer = id == MOUSE || self.touches.iter().all(|touch| touch.ended);
        let touch = match (self.touches.iter_mut().find(|touch| touch.id == id && !touch.ended), position) {
            (Some(touch), _) => {
                (touch.position, touch.ended) = (position.unwrap_or(touch.position), position.is_none());
                *touch
            }
            (None, Some(position)) => {
                let touch = Touch {
                    id,
                    position,
                    start: position,
                    began: true,
                    ended: false,
                    cancelled: false,
                    is_pointer,
                    consumed: false,
                    passed_on: [false; 2],
                };
                self.touches.push(touch);
                self.typing.queue.push(super::Typed::Press);
                touch
            }
            (None, None) => return,
        };
        if touch.is_pointer && id != MOUSE {
            self.pointer = Some(touch.position);
            self.set(Pointer::Primary.into(), f32::from(!touch.ended), 0);
        }
    }
}
