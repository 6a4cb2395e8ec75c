//! The functions that bodies and `move_among` were designed from, letter for letter. They must always compile.

use multiplane::prelude::*;
use multiplane::{Body, Joint, Polygon, Surface};

use crate::support::*;

const WALL: Group = Group::new(0);
const CART: Group = Group::new(1);

fn yard(cx: &mut Context, ground: NodeId) -> GameResult {           // `ground` has a TileLayer
    cx.scene.insert_part(ground, Collider::tiles().group(WALL));
    cx.scene.insert_part(ground, Body::fixed());
    let lift = cx.scene.add(Body::kinematic().with(Collider::rect((96.0, 16.0)).group(WALL).one_way(true)));
    cx.scene.run(lift, MoveBy::new(2.0, (0.0, 240.0)).ping_pong().forever());
    let hull = Polygon::new([(-40.0, 0.0), (40.0, 0.0), (30.0, 20.0), (-30.0, 20.0)])?;
    let cart = cx.scene.add(Body::dynamic().mass(4.0).with(Collider::polygon().group(CART).hits(WALL)).with(hull));
    let tyre = Collider::circle(10.0).group(CART).hits(WALL).with(Surface::new().friction(1.0).bounce(0.2));
    let wheel = cx.scene.add(tyre.with(Body::dynamic()).at((30.0, 0.0)));
    cx.scene.add_child(wheel, Joint::hinge(cart, wheel).motor(720.0, 50_000.0));    // its node is the pivot
    cx.scene.change(cart, |body: &mut Body| body.push((0.0, 800.0)));
    Ok(())
}
fn walk(cx: &mut Context, hero: NodeId, dt: f32) {                  // from `fixed_update`
    cx.scene.change(hero, |mover: &mut Mover| mover.velocity.y -= 1000.0 * dt);
    cx.scene.move_among(hero, WALL | CART, dt);
}

#[test]
fn the_cart_drives_off_on_its_wheel_and_the_hero_lands() {
    let mut game = game();
    let ground = game.scene().add(tiles(&[&"#".repeat(400)]).at((-3200.0, -60.0)));
    yard(game.context(), ground).unwrap();
    let hero = game.scene().add(Mover::new((10.0, 20.0)).at((-3000.0, 50.0)));
    for _ in 0..180 {
        walk(game.context(), hero, 1.0 / 60.0);
        game.step(1.0 / 60.0).unwrap();
    }
    assert_eq!(game.scene()[hero].position.y, -44.0);
    let [cart, wheel] = game.scene().each::<Joint>().next().unwrap().2.nodes();
    let (hub, axle) = (game.scene()[wheel].position, game.scene().to_world(cart, (30.0, 0.0)));
    assert!(hub.distance(axle) < 0.1 && hub.y > -44.0, "{hub} {axle}");
    assert!(game.scene()[wheel].rotation - game.scene()[cart].rotation > 360.0);
}
