//! What the inspector lays over the game's picture: selecting, the frame round the selection, and the free camera.

use glam::{Affine2, Vec2};

use super::{ACCENT, Panel, WIDTH};
use crate::base::color::Color;
use crate::game::Context;
use crate::scene::tree::NodeId;
use crate::scene::visual::{Shape, Sprite};
use crate::scene::{Build, Camera, Scene};
use crate::ui::parts::{Gesture, Interactive};
use crate::view::Seen;

pub(super) struct Stage {
    pub to_game: Affine2,
    frame: NodeId,
    /// Where the pointer was, during a drag.
    dragged_from: Vec2,
}

impl Stage {
    pub fn new(ui: &mut Scene) -> Self {
        // Nearly clear, since what is quite clear is not picked.
        let glass = Sprite::solid(ui.size() - Vec2::X * WIDTH).anchor(Vec2::ZERO).opacity(1e-4);
        ui.add_child(ui.hud(), glass.with(Interactive::on(Panel::touch_stage)));
        Self {
            to_game: Affine2::IDENTITY,
            frame: ui.add_child(ui.hud(), Shape::rect(Vec2::ZERO)),
            dragged_from: Vec2::ZERO,
        }
    }
}

impl Panel {
    fn touch_stage(&mut self, _: &mut Context, _: NodeId, gesture: Gesture) {
        let to_game = self.stage.to_game;
        match gesture {
            _ if !self.browsing.selects => {}
            Gesture::Tap(point) => {
                let picked = self.as_seen(|scene| scene.pick(to_game.transform_point2(point)));
                self.browsing.select(&self.scene, picked);
                self.tree.reveal_selection();
            }
            Gesture::DragStart(point) => self.stage.dragged_from = point,
            Gesture::Drag { position, .. } => {
                let from = std::mem::replace(&mut self.stage.dragged_from, position);
                let camera = self.free_camera();
                let [from, to] = [from, position].map(|point| camera.to_world(to_game.transform_point2(point)));
                camera.position += from - to;
            }
            Gesture::Pinch { center, factor } => self.zoom_about(center, factor),
            _ => {}
        }
    }

    fn free_camera(&mut self) -> &mut Camera {
        self.browsing.free_camera.get_or_insert_with(|| self.scene.camera.clone())
    }

    fn zoom_about(&mut self, point: Vec2, factor: f32) {
        let point = self.stage.to_game.transform_point2(point);
        let camera = self.free_camera();
        let before = camera.to_world(point);
        camera.zoom = (camera.zoom * factor).clamp(1e-3, 1e3);
        camera.position += before - camera.to_world(point);
    }

    /// Lends the game's scene, with the camera that it is drawn through.
    fn as_seen<R>(&mut self, read: impl FnOnce(&mut Scene) -> R) -> R {
        self.browsing.swap_cameras(&mut self.scene);
        let result = read(&mut self.scene);
        self.browsing.swap_cameras(&mut self.scene);
        result
    }

    pub(super) fn update_stage(&mut self, cx: &mut Context) {
        let pointer = cx.input.pointer().filter(|point| point.x < cx.scene.size().x - WIDTH);
        if let Some(point) = pointer.filter(|_| self.browsing.selects && cx.input.wheel().y != 0.0) {
            self.zoom_about(point, (cx.input.wheel().y / 4.0).exp2());
        }
        let area = self.browsing.selected.and_then(|node| {
            let bounds = self.scene.local_bounds(node.index).unwrap_or_default();
            self.as_seen(|scene| scene.local_to_screen(Seen::directly(node), bounds))
        });
        cx.scene[self.stage.frame].visible = area.is_some();
        if let Some(area) = area.map(|area| area.transformed(&self.stage.to_game.inverse()).grow(3.0)) {
            cx.scene[self.stage.frame].position = area.center();
            cx.scene.insert_part(self.stage.frame, Shape::rect(area.size()).fill(Color::CLEAR).stroke(2.0, ACCENT));
        }
    }
}
