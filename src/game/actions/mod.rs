//! The actions that call game code, and so cannot be in the scene's own vocabulary.

mod animate;
mod callback;
mod skeletal;
#[cfg(feature = "audio")]
mod sound;
mod tween;

pub use animate::Animate;
pub use callback::{CallBlock, Outcome, WaitUntil};
pub(crate) use callback::{Callback, RunningScreen, done};
pub use skeletal::AnimateRig;
#[cfg(feature = "audio")]
pub use sound::PlaySound;
pub use tween::{Lerp, Tween};
