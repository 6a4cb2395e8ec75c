//! Each player's view and bar, the minimap, and the bear's bar.

use multiplane::*;

use super::bee::{Bee, COLORS, FULL_HEALTH};
use super::game::Hive;
use super::menus::Paused;
use super::{HONEY, INK, SIZE, text};

/// Only the minimap shows this layer, which no light reaches.
pub const MAP: Layers = Layers::new(1);
const MAP_RADIUS: f32 = 68.0;

pub fn marker(radius: f32, color: Color) -> NodeBuilder {
    Shape::circle(radius).fill(color).with(MAP)
}

pub struct Hud {
    views: Vec<NodeId>,
    health_bars: Vec<NodeId>,
    bear_bar: NodeId,
}

/// Returns the part that fills, whose parent is its frame.
fn add_bar(scene: &mut Scene, caption: &str, width: f32, color: Color, place: Vec2) -> NodeId {
    let frame = Shape::rounded_rect((width + 8.0, 18.0), 6.0).fill(INK.with_alpha(0.85)).stroke(1.5, color);
    let caption = text(caption, 15.0).anchor((0.0, 0.0)).at((-width / 2.0, 10.0));
    let frame = scene.add_child(scene.hud(), frame.at(place).child(caption));
    scene.add_child(frame, Progress::new(Sprite::solid((width, 10.0)), Wipe::Right).color(color))
}

impl Hud {
    pub fn new(scene: &mut Scene, bees: &[Bee], name: &str, bounds: Rect) -> Self {
        let hud = scene.hud();
        // Only the views show the world.
        scene.camera.layers = Layers::NONE;
        let size = vec2(SIZE.x / bees.len() as f32, SIZE.y);
        let mut views = Vec::new();
        let mut health_bars = Vec::new();
        for (player, bee) in bees.iter().enumerate() {
            let left = size.x * player as f32;
            let mut view = View::new(size).follow(bee.node);
            view.camera.smoothing = 0.1;
            view.camera.bounds = Some(bounds);
            views.push(scene.add_child(hud, view.at((left + size.x / 2.0, size.y / 2.0)).z(-2)));
            let caption = [name, "Second bee"][player];
            health_bars.push(add_bar(scene, caption, 170.0, COLORS[player], vec2(left + 105.0, SIZE.y - 42.0)));
        }
        if bees.len() == 2 {
            scene.add_child(hud, Sprite::solid((4.0, SIZE.y)).color(INK).at(SIZE / 2.0).z(-1));
        }

        let mut map = View::new(Vec2::splat(2.0 * MAP_RADIUS)).zoom(0.048).layers(MAP).background(INK);
        map.camera.position = bounds.center();
        let map = Shape::circle(MAP_RADIUS).with(Mask::new()).child(map);
        let inset = MAP_RADIUS + 12.0;
        let place = if bees.len() == 2 { vec2(SIZE.x / 2.0, inset) } else { SIZE - inset };
        scene.add_child(hud, Shape::circle(MAP_RADIUS + 2.0).fill(HONEY).child(map).at(place));

        let buttons = [
            Widget::button_on("Satchel", |hive: &mut Hive, cx, _| hive.open_satchel(cx)).size((84.0, 30.0)),
            Widget::button("II", |cx, _| cx.overlay(Paused::new)).size((30.0, 30.0)),
        ];
        let buttons = Flex::row().gap(6.0).children(buttons.map(|button| button.focusable(false)));
        scene.add_child(hud, buttons.with(Pinned::new((1.0, 0.0), 10.0)));
        scene.add_child(hud, TouchControl::stick(60.0).with(Pinned::new((0.0, 0.0), 30.0)));
        scene.add_child(hud, TouchControl::button(Pad::South, 48.0).label("★").with(Pinned::new((1.0, 0.3), 30.0)));

        let bear_bar = add_bar(scene, "The bear", 380.0, Color::hex(0xff6058), vec2(SIZE.x / 2.0, SIZE.y - 88.0));
        Self { views, health_bars, bear_bar }
    }

    /// `bear` is the share of his health that is left, once he is awake.
    pub fn show(&self, scene: &mut Scene, bees: &[Bee], bear: Option<f32>) {
        for (&bar, bee) in self.health_bars.iter().zip(bees) {
            scene.change(bar, |bar: &mut Progress| bar.value = bee.health as f32 / FULL_HEALTH as f32);
        }
        scene.change(self.bear_bar, |bar: &mut Progress| bar.value = bear.unwrap_or(0.0));
        if let Some(frame) = scene.parent(self.bear_bar) {
            scene[frame].visible = bear.is_some();
        }
    }

    pub fn shake(&self, scene: &mut Scene, strength: f32, seconds: f32) {
        for &view in &self.views {
            scene.change(view, |view: &mut View| view.camera.shake(strength, seconds));
        }
    }
}
