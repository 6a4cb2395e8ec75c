//! Stands in for the inspector in a game that is built without it.

use glam::UVec2;

use super::{Director, FrameStage};
use crate::base::error::{Error, GameResult};
use crate::input::Event;
use crate::input::edit::{Edit, NodeKey};
use crate::input::typing::Typing;

pub(super) enum Inspector {}

impl Director {
    pub fn inspect(&mut self, event: Event) -> Option<Event> {
        Some(event)
    }

    pub fn step_inspector(&mut self, _: f32) -> GameResult<Vec<Edit>> {
        Ok(Vec::new())
    }

    pub fn inspected(&self) -> Option<NodeKey> {
        None
    }

    pub fn open_inspector(&mut self, _: Option<NodeKey>) {}

    pub fn typing(&mut self) -> &mut Typing {
        &mut self.cx.input.typing
    }

    pub(super) fn time_stage(&mut self, _: Option<FrameStage>) {}

    pub(super) fn draw_inspected(&mut self, _: UVec2) -> Option<Result<(), Error>> {
        None
    }
}
