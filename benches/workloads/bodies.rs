//! Rigid bodies, each scene beside the same in rapier alone, set up as the engine sets it up. The two take turns.
//!
//! What is timed of the engine is a whole frame of one step, without drawing.

use multiplane::internals::{FastPath, fast_path_uses};
use multiplane::prelude::*;
use multiplane::{Body, Headless, Image, Random, Tile};
use peers_common::{Args, DT, Samples};
use rapier2d::prelude as rapier;

use crate::ENGINE;

const PLAYER: Group = Group::new(40);
const BULLET: Group = Group::new(41);

/// One scene, twice.
struct Twins {
    game: Headless,
    peer: rapier::PhysicsWorld,
}

impl Twins {
    fn new(gravity: f32) -> GameResult<Self> {
        let (mut game, mut peer) = (App::new("Bodies").headless(|_| Ok(()))?, rapier::PhysicsWorld::new());
        game.context().scene.physics.gravity.y = gravity;
        peer.gravity.y = gravity;
        peer.integration_parameters.length_unit = 50.0;
        peer.integration_parameters.contact_softness = rapier::SpringCoefficients::new(60.0, 10.0);
        peer.integration_parameters.static_contact_softness = rapier::SpringCoefficients::new(120.0, 10.0);
        Ok(Self { game, peer })
    }

    fn add(&mut self, body: Body, collider: Collider, at: Vec2) -> NodeId {
        let shape = match collider.hitbox {
            Hitbox::Rect(size) => rapier::ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0),
            Hitbox::Circle(radius) => rapier::ColliderBuilder::ball(radius),
            _ => unreachable!("no scene has another shape"),
        };
        let lanes = |groups: Group| rapier::Group::from_bits_retain(1 << u32::from(groups == BULLET));
        let groups = rapier::InteractionGroups::new(
            lanes(collider.group),
            lanes(collider.hits),
            rapier::InteractionTestMode::Or,
        );
        let kind =
            if body == Body::fixed() { rapier::RigidBodyBuilder::fixed() } else { rapier::RigidBodyBuilder::dynamic() };
        let mut twin = kind.translation(at.to_array().into()).linvel(body.velocity.to_array().into()).build();
        twin.activation_mut().normalized_linear_threshold = 0.005;
        self.peer.insert(twin, shape.mass(1.0).collision_groups(groups));
        self.game.context().scene.add(body.with(collider).with(Sprite::solid((8.0, 8.0))).at(at))
    }

    fn settle(&mut self, steps: u32) -> GameResult {
        (0..steps).for_each(|_| self.peer.step());
        self.game.step_frames(steps)
    }

    /// The checksum is how many are awake at the end.
    fn report(
        &mut self,
        args: &Args,
        name: &str,
        extra: impl FnOnce(&mut Headless) -> GameResult<String>,
    ) -> GameResult {
        let (mut ours, mut theirs) = (Samples::new(args.warmup), Samples::new(args.warmup));
        for _ in args.all_frames() {
            ours.time(|| self.game.step(DT).expect("a step"));
            theirs.time(|| self.peer.step());
        }
        let (ratio, n) = (ours.stats().1 / theirs.stats().1, self.peer.bodies.len());
        let bodies = self.game.context().scene.each::<Body>();
        let awake = bodies.filter(|(.., body)| body.kind == multiplane::BodyKind::Dynamic && !body.is_asleep()).count();
        ours.report(ENGINE, name, n, awake as f64, &format!(r#","of_rapier":{ratio:.3}{}"#, extra(&mut self.game)?));
        theirs.report("rapier", name, n, self.peer.islands.num_active_bodies() as f64, "");
        Ok(())
    }
}

/// A twentieth of `n` boxes and balls, heaped in a bin.
pub fn pile(args: &Args, name: &str) -> GameResult {
    let (mut twins, mut random, count) = (Twins::new(-1000.0)?, Random::new(1), args.n / 20);
    let columns = count.div_ceil(25);
    let width = 18.0 * columns as f32;
    twins.add(Body::fixed(), Collider::rect((width + 200.0, 100.0)), vec2(width / 2.0, -50.0));
    for x in [-50.0, width + 50.0] {
        twins.add(Body::fixed(), Collider::rect((100.0, 2000.0)), vec2(x, 1000.0));
    }
    for at in 0..count {
        let place = vec2((at % columns) as f32 + 0.5, (at / columns) as f32 + 0.5) * 18.0 + random.direction();
        twins.add(
            Body::dynamic(),
            if random.chance(0.5) { Collider::circle(7.5) } else { Collider::rect((14.0, 14.0)) },
            place,
        );
    }
    twins.settle(60)?;
    twins.report(args, name, |_| Ok(String::new()))
}

/// A tenth of `n` boxes that have gone to sleep, in stacks of four.
pub fn asleep(args: &Args, name: &str) -> GameResult {
    let mut twins = Twins::new(-1000.0)?;
    for at in 0..args.n / 10 {
        let (shelf, place) =
            (vec2(0.0, 100.0 * (at / 400) as f32), vec2(20.0 * (at / 4 % 100) as f32, 16.0 * (at % 4) as f32 + 8.0));
        if at % 400 == 0 {
            twins.add(Body::fixed(), Collider::rect((2100.0, 10.0)), shelf + vec2(1000.0, -5.0));
        }
        twins.add(Body::dynamic(), Collider::rect((16.0, 16.0)), shelf + place);
    }
    twins.settle(180)?;
    twins.report(args, name, |game| {
        for _ in 0..=20 {
            game.step(DT)?;
            game.draw_stats()?;
        }
        Ok(format!(r#","lists_reused_of_20":{}"#, fast_path_uses(&game.context().scene, FastPath::ReusedDrawList)))
    })
}

/// A tenth of `n` bullets that leave one point together, and hit only the player. Both groups are past rapier's 32.
pub fn bullets(args: &Args, name: &str) -> GameResult {
    let mut twins = Twins::new(0.0)?;
    twins.add(Body::dynamic(), Collider::circle(8.0).group(PLAYER), vec2(0.0, 500.0));
    for _ in 0..args.n / 10 {
        twins.add(Body::dynamic().velocity((5.0, 0.0)), Collider::circle(2.0).group(BULLET).hits(PLAYER), Vec2::ZERO);
    }
    twins.report(args, name, |_| Ok(String::new()))
}

/// A frame in which one tile is set, beside a crate in a map of 2,000 by 2,000. rapier alone would need it all as one shape.
pub fn tile_edit(args: &Args, name: &str) -> GameResult {
    let (mut game, mut random) = (App::new(name).headless(|_| Ok(()))?, Random::new(1));
    let mut layer = TileLayer::new([Image::from_rgba(1, 1, [255; 4])?], (16.0, 16.0), (2000, 2000));
    for cell in
        (0..4_000_000).map(|at| (at % 2000, at / 2000)).filter(|&(_, y)| y == 1000 || (y != 999 && random.chance(0.5)))
    {
        layer.set(cell, Some(Tile::new(1)))?;
    }
    let place = layer.cell_center((1000, 999));
    let ground = game.context().scene.add(layer.with(Collider::tiles()).with(Body::fixed()));
    let load = game.context().scene.add(Body::dynamic().with(Collider::rect((12.0, 12.0))).at(place));
    game.step_frames(120)?;
    let mut samples = Samples::new(args.warmup);
    for frame in args.all_frames() {
        samples.time(|| {
            let layer = game.context().scene.part_mut::<TileLayer>(ground).expect("a layer");
            layer.set((1003, 1000), (frame % 2 == 0).then_some(Tile::new(1))).expect("a cell");
            game.step(DT).expect("a step");
        });
    }
    samples.report(ENGINE, name, 4_000_000, (place.y - game.context().scene[load].position.y).into(), "");
    Ok(())
}
