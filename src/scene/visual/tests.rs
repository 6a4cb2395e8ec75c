//! A visual that the engine has never heard of, to show that one file is all that a new one takes.

use glam::{Vec2, Vec4, vec2};

use crate::base::geometry::Rect;
use crate::draw::Painter;
use crate::scene::tree::{Hooks, Part, Placement, Step, StepResult, Stepped, Visual};
use crate::{App, Build, Headless, Plane, Sprite};

/// A square that grows by ten points a second, and is gone at 100. Only its right half can be picked.
#[derive(Debug)]
struct Pulse {
    side: f32,
}

impl Part for Pulse {
    fn __hooks() -> Hooks<Self> {
        Hooks::visual().stepped()
    }
}

impl Visual for Pulse {
    fn bounds(&self, anchor: Vec2) -> Option<Rect> {
        Some(super::anchored(Vec2::splat(self.side), anchor))
    }

    fn covers(&self, _: Vec2, point: Vec2) -> bool {
        point.x > 0.0
    }

    fn draw(&self, at: &Placement, painter: &mut Painter) {
        painter.fill(at.quad(Vec2::splat(self.side)), at.tint * Vec4::new(1.0, 0.0, 0.0, 1.0));
    }
}

impl Stepped for Pulse {
    fn step(&mut self, step: &Step) -> StepResult {
        self.side += 10.0 * step.seconds as f32;
        if self.side < 100.0 { StepResult::LooksDifferent } else { StepResult::RemoveNode }
    }
}

/// The bounds of the red instances.
fn pulses(game: &mut Headless) -> Vec<Rect> {
    game.draw_stats().unwrap();
    let instances = game.director.picture.frame.list.instances.kept.iter();
    instances.filter(|instance| instance.color == [255, 0, 0, 255]).map(|instance| instance.bounds()).collect()
}

#[test]
fn a_new_visual_is_drawn_stepped_picked_hashed_and_listed() {
    let mut game = App::new("Pulse").size((200.0, 200.0)).headless(|_| Ok(())).unwrap();
    let scene = &mut game.context().scene;
    // Among enough sprites for their fast path, and in the place of one.
    let nodes: Vec<_> = (0..2000).map(|_| scene.add(Sprite::solid((2.0, 2.0)).at((20.0, 20.0)))).collect();
    let id = nodes[1000];
    scene.insert_part(id, Pulse { side: 10.0 });
    scene[id].position = vec2(100.0, 100.0);
    assert!(scene.part::<Sprite>(id).is_none() && scene.dump().contains("Pulse(10x10)"));
    assert_eq!([scene.pick((97.0, 100.0)), scene.pick((103.0, 100.0))], [None, Some(id)]);
    let hash = scene.state_hash();
    assert_eq!(pulses(&mut game), [Rect::centered((100.0, 100.0), (10.0, 10.0))]);

    game.step(1.0).unwrap();
    assert_eq!(pulses(&mut game), [Rect::centered((100.0, 100.0), (20.0, 20.0))]);
    assert_ne!(game.context().scene.state_hash(), hash);
    game.context().scene.insert_part(id, Plane::ratio(1.0, 1.0).period_x(70.0));
    assert_eq!(pulses(&mut game).len(), 3);

    game.context().scene.pause(id);
    game.step(100.0).unwrap();
    assert_eq!(game.context().scene.bounds(id).size(), vec2(20.0, 20.0));
    game.context().scene.resume(id);
    game.step(100.0).unwrap();
    assert!(pulses(&mut game).is_empty() && !game.context().scene.contains(id));
}
