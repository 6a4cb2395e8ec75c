//! A transition that is under way, and the picture that it makes of the old screens and the new.

use glam::{Vec2, Vec4};

use crate::game::{Transition, TransitionKind};
use crate::scene::ScreenPlacement;
use crate::scene::action::Curve;

pub(super) struct ActiveTransition {
    transition: Transition,
    age: f32,
    /// The serials of the screens that were in view when it began, from the lowest.
    pub old: Vec<u64>,
}

/// The old screens are drawn first, then the new, and then the cover. Picking goes by this too.
#[derive(Clone, Copy)]
pub(super) struct TransitionPicture {
    pub old: ScreenPlacement,
    pub new: ScreenPlacement,
    /// Of the new screens, as one picture.
    pub new_opacity: f32,
    /// With straight alpha.
    pub cover: Option<Vec4>,
}

impl ActiveTransition {
    pub fn new(transition: Transition, old: Vec<u64>) -> Self {
        Self { transition, age: 0.0, old }
    }

    /// Returns whether it is over.
    pub fn step(&mut self, dt: f32) -> bool {
        self.age += dt;
        self.age >= self.transition.seconds * (1.0 - 1e-5)
    }

    fn share(&self) -> f32 {
        self.age / self.transition.seconds
    }

    /// Whether the player is still seeing more of the old screens than of the new.
    pub fn is_in_first_half(&self) -> bool {
        self.share() < 0.5
    }

    pub fn hides_new_screens(&self) -> bool {
        matches!(self.transition.kind, TransitionKind::Fade(_)) && self.is_in_first_half()
    }

    /// `pixels` is the size of the screen.
    pub fn picture(&self, pixels: Vec2) -> TransitionPicture {
        const WHOLE: ScreenPlacement = ScreenPlacement::WHOLE;
        const HIDDEN: ScreenPlacement = ScreenPlacement::HIDDEN;
        let share = self.share();
        let eased = Curve::SineInOut.at(share);
        let both = TransitionPicture { old: WHOLE, new: WHOLE, new_opacity: 1.0, cover: None };
        match self.transition.kind {
            TransitionKind::Fade(color) => {
                let cover = Some(color.to_vec4() * Vec4::ONE.with_w(1.0 - (2.0 * share - 1.0).abs()));
                if self.hides_new_screens() {
                    TransitionPicture { new: HIDDEN, cover, ..both }
                } else {
                    TransitionPicture { old: HIDDEN, cover, ..both }
                }
            }
            TransitionKind::CrossFade if share <= 0.0 => TransitionPicture { new: HIDDEN, ..both },
            TransitionKind::CrossFade => TransitionPicture { new_opacity: share, ..both },
            TransitionKind::Slide(way) => {
                // Whole pixels, so that the two meet.
                let side = pixels.dot(way.abs());
                let shift = way * (eased * side).round() / side;
                let [old, new] = [shift, shift - way].map(|shift| ScreenPlacement { shift, zoom: 1.0 });
                TransitionPicture { old, new, ..both }
            }
            TransitionKind::Zoom => {
                TransitionPicture { new: ScreenPlacement { shift: Vec2::ZERO, zoom: eased }, ..both }
            }
        }
    }
}
