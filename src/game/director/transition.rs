//! A transition that is under way, and the picture that it makes of the old screens and the new.

use glam::{Vec2, Vec4};

use crate::draw::{Material, Reveal};
use crate::game::{PendingTransition, Transition, TransitionKind};
use crate::scene::ScreenPlacement;

pub(super) struct ActiveTransition {
    transition: Transition,
    /// Its progress is kept up to date.
    material: Option<Material>,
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

pub(super) enum TransitionShader {
    /// With the progress.
    Builtin(Reveal, f32),
    Material(Material),
}

impl ActiveTransition {
    pub fn new(PendingTransition { transition, material }: PendingTransition, old: Vec<u64>) -> Self {
        Self { transition, material, age: 0.0, old }
    }

    /// Returns whether it is over.
    pub fn step(&mut self, dt: f32) -> bool {
        self.age += dt;
        let progress = self.progress();
        self.material.take_if(|material| material.set("progress", progress).is_err());
        self.age >= self.transition.seconds * (1.0 - 1e-5)
    }

    fn progress(&self) -> f32 {
        self.transition.progress(self.age / self.transition.seconds)
    }

    /// How a shader is to make one picture of the old screens and the new, if one is.
    pub fn shader(&self) -> Option<TransitionShader> {
        match (&self.material, self.transition.kind) {
            (Some(material), _) => Some(TransitionShader::Material(material.clone())),
            (None, TransitionKind::Reveal(reveal)) => Some(TransitionShader::Builtin(reveal, self.progress())),
            _ => None,
        }
    }

    /// Whether the player is still seeing more of the old screens than of the new.
    pub fn is_in_first_half(&self) -> bool {
        self.progress() < 0.5
    }

    pub fn hides_new_screens(&self) -> bool {
        matches!(self.transition.kind, TransitionKind::Fade(_)) && self.is_in_first_half()
    }

    /// `pixels` is the size of the screen.
    pub fn picture(&self, pixels: Vec2) -> TransitionPicture {
        const WHOLE: ScreenPlacement = ScreenPlacement::WHOLE;
        const HIDDEN: ScreenPlacement = ScreenPlacement::HIDDEN;
        let share = self.progress();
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
                let shift = way * (share * side).round() / side;
                let [old, new] = [shift, shift - way].map(|shift| ScreenPlacement { shift, zoom: 1.0 });
                TransitionPicture { old, new, ..both }
            }
            TransitionKind::Zoom => {
                TransitionPicture { new: ScreenPlacement { shift: Vec2::ZERO, zoom: share }, ..both }
            }
            TransitionKind::Reveal(_) => both,
        }
    }
}
