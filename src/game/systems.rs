//! Code that runs on every screen, as another crate installs it.

use super::{Context, Outcome};
use crate::base::error::GameResult;

/// When in a frame a [system](Context::add_system) runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// After each [`fixed_update`](crate::Screen::fixed_update), before its contacts.
    Fixed,
    /// After [`update`](crate::Screen::update).
    Update,
    /// After the actions, when poses are final but for what contacts change. It suits filling a
    /// [`Drawing`](crate::Drawing).
    Visuals,
    /// After the cameras have moved.
    Late,
}

type Function = Box<dyn FnMut(&mut Context, f32) -> GameResult>;

struct System {
    name: String,
    stage: Stage,
    /// Its place in the order, which a replacement keeps.
    serial: u64,
    /// It is taken out while it runs.
    function: Option<Function>,
}

#[derive(Default)]
pub(crate) struct Systems {
    all: Vec<System>,
    serials: u64,
}

/// # Systems
///
/// A crate extends the engine with a part of its own, and a system that does that part's work on every screen.
///
/// ```
/// # use multiplane::{Stage, prelude::*};
/// struct Spin(f32);
/// impl Part for Spin {}
///
/// fn install(cx: &mut Context) {
///     cx.add_system("spin", Stage::Update, |cx, dt| {
///         cx.scene.each_mut::<Spin>().for_each(|(_, node, spin)| node.rotation += spin.0 * dt);
///     });
/// }
/// ```
impl Context {
    /// Runs a function at one stage of every frame, after the systems that were added before it. It gets the `dt` of
    /// `update`, or of the fixed step. An error that it returns ends the game.
    ///
    /// Adding a name again replaces that system, in its place. One that is added during its own stage starts with the next.
    pub fn add_system<R: Outcome>(
        &mut self,
        name: &str,
        stage: Stage,
        mut system: impl FnMut(&mut Self, f32) -> R + 'static,
    ) {
        let function: Option<Function> = Some(Box::new(move |cx, dt| super::actions::done(system(cx, dt)).map(drop)));
        let Systems { all, serials } = &mut self.systems;
        if let Some(known) = all.iter_mut().find(|known| known.name == name) {
            known.stage = stage;
            known.function = function;
        } else {
            *serials += 1;
            all.push(System { name: name.into(), stage, serial: *serials, function });
        }
    }

    /// Ends a system. Returns whether there was one of the name.
    pub fn remove_system(&mut self, name: &str) -> bool {
        self.systems.all.extract_if(.., |system| system.name == name).count() > 0
    }

    /// The seconds of this frame, whatever is paused or slowed. A node's own share of them is this times its
    /// [`rate`](crate::Scene::rate), as the `dt` of `update` is the root's.
    pub fn frame_time(&self) -> f32 {
        self.frame_time
    }

    /// Runs all of a stage, and returns the first error.
    pub(crate) fn run_systems(&mut self, stage: Stage, dt: f32) -> GameResult {
        let (mut result, mut last, newest) = (Ok(()), 0, self.systems.serials);
        loop {
            let is_next =
                |system: &&mut System| system.stage == stage && system.serial > last && system.serial <= newest;
            let Some(system) = self.systems.all.iter_mut().find(is_next) else { return result };
            last = system.serial;
            let Some(mut function) = system.function.take() else { continue };
            result = result.and(function(self, dt));
            // It may have removed or replaced itself.
            if let Some(system) = self.systems.all.iter_mut().find(|system| system.serial == last) {
                system.function.get_or_insert(function);
            }
        }
    }
}
