//! Bodies replay bit for bit in another process, without rapier's `enhanced-determinism`, whether or not they are drawn.

use multiplane::prelude::*;
use multiplane::{Body, Joint, Polygon, Surface, Tile};

crate::cases![ten_thousand_frames_of_bodies_and_joints_give_one_hash_in_two_processes];

struct Yard {
    ground: NodeId,
    loose: Vec<NodeId>,
    contacts: u32,
    joints: u32,
}

impl Screen for Yard {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        let (scene, random) = (&mut cx.scene, &mut cx.random);
        if random.chance(0.2) {
            let collider = match random.int(0..4) {
                0 => Collider::circle(random.range(3.0..9.0)).with(Surface::new().bounce(0.6)),
                1 => Collider::rect((random.range(5.0..30.0), 9.0)).into(),
                2 => Collider::capsule((-8.0, 0.0), (8.0, 0.0), 3.0).into(),
                _ => Collider::polygon().with(Polygon::new([(-9.0, 0.0), (0.0, 3.0), (9.0, 0.0), (0.0, 14.0)])?),
            };
            let body = Body::dynamic().velocity(random.direction() * 400.0).bullet(random.chance(0.1));
            self.loose
                .push(scene.add(collider.with(body).with(Shape::circle(4.0)).at((random.range(40.0..280.0), 120.0))));
        }
        if self.loose.len() > 40 {
            scene.remove(self.loose.swap_remove(random.index(self.loose.len())));
        }
        if let [.., first, second] = self.loose[..]
            && random.chance(0.05)
        {
            let joint =
                [Joint::hinge, Joint::slider, Joint::wheel, Joint::weld, Joint::rope, Joint::spring][random.index(6)];
            scene.add_child(first, joint(first, second).motor(90.0, 500.0).breaks_at(random.range(1e3..1e5)));
            self.joints += 1;
        }
        if random.chance(0.03) {
            let (cell, tile) = ((random.int(1..19), random.int(7..9)), random.chance(0.4).then_some(Tile::new(1)));
            scene.part_mut::<TileLayer>(self.ground).ok_or("no ground")?.set(cell, tile)?;
        }
        Ok(())
    }

    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        // The order of the contacts then counts too.
        self.contacts += 1;
        cx.scene.change(contact.b, |body: &mut Body| body.push(cx.random.direction()));
        Ok(())
    }
}

/// Prints a hash of every frame's state.
pub fn game() -> GameResult {
    let mut game = App::new("Yard").size((320.0, 160.0)).seed(7).headless(|cx| {
        let mut layer = TileLayer::new([multiplane::Image::from_rgba(1, 1, [255; 4])?], (16.0, 16.0), (20, 10));
        for cell in (0..20).map(|x| (x, 9)).chain((0..9).flat_map(|y| [(0, y), (19, y)])) {
            layer.set(cell, Some(Tile::new(1)))?;
        }
        let paddle = Body::kinematic().with(Collider::rect((70.0, 6.0))).at((160.0, 70.0));
        cx.scene.add(paddle.running(RotateBy::new(1.0, 150.0).forever()));
        let ground = cx.scene.add(layer.with(Collider::tiles()).with(Body::fixed()));
        Ok(Yard { ground, loose: Vec::new(), contacts: 0, joints: 0 })
    })?;
    let (draws, mut hash) = (std::env::var_os("DRAW").is_some(), 0u64);
    game.context().debugger.enabled = draws;
    for frame in 0..10_000 {
        game.step([1.0 / 60.0, 1.0 / 144.0, 0.03][frame % 3])?;
        hash = hash.rotate_left(7) ^ game.context().scene.state_hash();
        if draws {
            game.draw_stats()?;
        }
    }
    let Yard { contacts, joints, .. } = game.screen_mut::<Yard>().ok_or("no screen")?;
    assert!(*contacts > 5000 && *joints > 300, "{contacts} contacts and {joints} joints");
    println!("{hash:x} {contacts}");
    Ok(())
}

fn ten_thousand_frames_of_bodies_and_joints_give_one_hash_in_two_processes() -> GameResult {
    let (blind, drawing) = (crate::copy("yard").output()?, crate::copy("yard").env("DRAW", "1").output()?);
    assert!(blind.status.success() && drawing.status.success(), "{blind:?} {drawing:?}");
    assert!(blind.stdout.len() > 16);
    assert_eq!(String::from_utf8(blind.stdout)?, String::from_utf8(drawing.stdout)?);
    Ok(())
}
