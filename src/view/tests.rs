//! A view is a value: a scene can be drawn through any number of them.

use glam::{IVec2, UVec2, Vec2};

use super::{Fit, SceneView, Viewport, draw_views};
use crate::draw::{FrameBuilder, Region};
use crate::scene::tree::{Node, Plane};
use crate::scene::visual::Sprite;
use crate::scene::{Build, Scene};

#[test]
fn each_of_two_views_shifts_a_plane_by_its_own_camera() {
    let size = UVec2::new(320, 180);
    let mut scene = Scene::new(size.as_vec2());
    scene.add(Sprite::solid((2.0, 2.0)).with(Plane::ratio(0.5, 0.5)).at((160.0, 90.0)));
    let halves = [(0, 260.0), (160, 60.0)].map(|(left, camera_x)| {
        let mut camera = scene.camera.clone();
        camera.position.x = camera_x;
        let mut viewport = Viewport::new(scene.size(), size, Fit::Letterbox, false);
        viewport.region = Region { corner: IVec2::X * left, size: UVec2::new(160, 180) };
        viewport.center = viewport.region.center();
        SceneView::new(scene.add(Node::new()), scene.root(), Some(&camera), &viewport)
    });
    let before = scene.state_hash();

    let mut frame = FrameBuilder::new();
    let draw = |frame: &mut FrameBuilder| {
        halves.iter().for_each(|view| draw_views(&mut scene, &[*view], &mut frame.painter(view.viewport.region)));
    };
    frame.build(size, draw).unwrap();
    let middles: Vec<Vec2> = frame.list.instances.kept.iter().map(|instance| instance.bounds().center()).collect();
    assert_eq!(middles, [Vec2::new(30.0, 90.0), Vec2::new(290.0, 90.0)]);
    assert_eq!(frame.list.passes.len(), 1);
    assert_eq!(scene.state_hash(), before);
}
