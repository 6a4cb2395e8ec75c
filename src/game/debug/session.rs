//! What the debugger does to a frame: its keys, its hold on time, and its memory of contacts.

use crate::game::Context;
use crate::input::Key;
use crate::scene::collision::{Contact, Convex, Group};

/// How long a contact stays marked, in seconds of the game.
pub(super) const MARK_LIFE: f32 = 0.5;
const MOST_MARKS: usize = 1000;

/// What `cargo multiplane live` adds to the picture.
#[derive(Default)]
pub(crate) struct Supervision {
    /// Whether the overlay shows though the debugger is off, as it may have been at a moment that is being replayed.
    pub shows_overlay: bool,
    /// Lines for the overlay.
    pub status: String,
    /// It is shown with or without the overlay.
    pub notice: String,
}

#[derive(Default)]
pub(crate) struct DebugSession {
    /// Contacts that began lately, each with its age.
    pub marks: Vec<(Contact, f32)>,
    /// The two shapes of each contact that paused the game, as they were when they met.
    pub culprits: Vec<Convex>,
    /// The length of the frame that last ran.
    dt: f32,
    /// The time from one frame to the next, smoothed.
    pub frame_time: f32,
}

impl DebugSession {
    pub fn note_frame_time(&mut self, dt: f32) {
        self.frame_time += (dt - self.frame_time) * if self.frame_time == 0.0 { 1.0 } else { 0.1 };
    }

    /// How long the frame is to be, unless the game is held.
    pub fn begin_frame(&mut self, cx: &mut Context, mut dt: f32) -> Option<f32> {
        let (debugger, input) = (&mut cx.debugger, &cx.input);
        if debugger.enabled {
            debugger.paused ^= input.pressed(Key::F5);
            if input.pressed(Key::F6) {
                debugger.step();
            }
            if input.pressed(Key::F7) {
                debugger.speed = if debugger.speed > 0.1 { debugger.speed.min(1.0) / 4.0 } else { 1.0 };
            }
            if input.pressed(Key::F8) {
                debugger.pause_on_contact =
                    if debugger.pause_on_contact == Group::NONE { Group::ALL } else { Group::NONE };
            }
            if input.pressed(Key::F9) {
                print!("{}", cx.scene.dump());
            }
            if !std::mem::take(&mut debugger.stepping) && debugger.paused {
                return None;
            }
            dt = if debugger.speed >= 0.0 { (dt * debugger.speed.min(1e6)).min(f32::MAX) } else { 0.0 };
        }
        self.dt = dt;
        self.culprits.clear();
        self.marks.retain_mut(|(_, age)| {
            *age += dt;
            *age < MARK_LIFE
        });
        Some(dt)
    }

    /// Call before the game hears of a contact, since it may remove either node.
    pub fn note(&mut self, cx: &mut Context, contact: &Contact) {
        if self.marks.len() < MOST_MARKS {
            self.marks.push((*contact, 0.0));
        }
        if contact.between(cx.debugger.pause_on_contact, Group::ALL).is_some() && self.culprits.len() < MOST_MARKS {
            cx.debugger.paused = true;
            let share = if self.dt > 0.0 { f64::from(contact.time / self.dt) } else { 1.0 };
            let collisions = &cx.scene.collisions;
            let shape = |node| collisions.shape_during(node, share).or(collisions.shape(node));
            self.culprits.extend([contact.a, contact.b].into_iter().filter_map(shape));
        }
    }
}
