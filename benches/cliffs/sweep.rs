//! What a game may do to each of its nodes on each frame, in a wide tree and in a deep one, at one size and at ten times that.
//!
//! The wide tree is one family, and the deep one a chain. Left out of the deep one are the calls that change a whole
//! subtree, such as `pause`: to make one for each link of a chain is to ask for the square. So are solids, each of which
//! costs its depth under its body. A swept collider costs the number of its moving ancestors, so those of the rows are not.

use multiplane::rig::{Bone, Keys, RigBuilder};
use multiplane::*;

use crate::timing::{Report, game, image, median};

const COUNT: usize = 500;
const UNIT: Group = Group::new(0);
const WALL: Group = Group::new(1);

struct Health(u32);
impl Part for Health {}

/// One node's turn.
#[derive(Clone, Copy)]
struct Turn {
    id: NodeId,
    /// The node that was added before it, and the parent of all.
    before: NodeId,
    top: NodeId,
    /// A tile layer with a path through it.
    level: NodeId,
    /// Where it began in the world.
    place: Vec2,
    number: usize,
    frame: usize,
}

type Unit<'a> = &'a dyn Fn() -> NodeBuilder;
type Call<'a> = &'a dyn Fn(&mut Context, Turn);

fn level() -> NodeBuilder {
    let mut layer = TileLayer::new([image(0, 16)], (16.0, 16.0), (20, 20));
    (0..15).for_each(|row| layer.set((10, row), Some(Tile::new(1))).unwrap());
    layer.at((-400.0, 0.0)).with(Collider::tiles().group(WALL)).with(NavGrid::tiles())
}

/// The top of the tree is written on each frame, so that no world transform is current when the turns begin.
fn cost(count: usize, is_deep: bool, unit: Unit, call: Call) -> f64 {
    let mut game = game();
    let scene = &mut game.context().scene;
    scene.physics.gravity = Vec2::ZERO;
    let level = scene.add(level());
    let top = scene.add(Health(1).with(FlowField::new(level)));
    scene.set_speed(top, 1.5);
    let (mut turns, mut before, mut origin, across) = (Vec::new(), top, Vec2::ZERO, count.isqrt());
    for number in 0..count {
        let place = vec2((number % across) as f32, (number / across) as f32) * 20.0;
        let id = scene.add_child(if is_deep { before } else { top }, unit().at(place - origin));
        turns.push(Turn { id, before, top, level, place, number, frame: 0 });
        (before, origin) = (id, if is_deep { place } else { Vec2::ZERO });
    }
    let mut frame = 0;
    median(&mut game, 5, |cx| {
        frame += 1;
        cx.scene[top].position.x = (frame % 2) as f32;
        turns.iter().for_each(|&turn| call(cx, Turn { frame, ..turn }));
    })
}

struct Sweep<'a>(&'a mut Report);

impl Sweep<'_> {
    fn wide(&mut self, name: &str, unit: Unit, call: Call) {
        self.0.growth(&format!("wide-{name}"), COUNT, |count| cost(count, false, unit, call));
    }

    fn both(&mut self, name: &str, unit: Unit, call: Call) {
        self.wide(name, unit, call);
        self.0.growth(&format!("deep-{name}"), COUNT, |count| cost(count, true, unit, call));
    }

    /// For a node that needs no call to cost something.
    fn just(&mut self, name: &str, unit: Unit) {
        self.both(name, unit, &|_, _| ());
    }
}

fn sprite() -> NodeBuilder {
    Sprite::solid((8.0, 8.0)).into()
}

fn keep<T>(result: T) {
    std::hint::black_box(result);
}

fn tree(sweep: &mut Sweep) {
    sweep.both("write", &sprite, &|cx, it| cx.scene[it.id].rotation = it.frame as f32 * 1e-4);
    sweep.both("world-position", &sprite, &|cx, it| keep(cx.scene.world_position(it.id)));
    sweep.both("set-world-position", &sprite, &|cx, it| cx.scene.set_world_position(it.id, it.place));
    sweep.both("spaces", &sprite, &|cx, it| keep((cx.scene.to_local(it.id, it.place), cx.scene.bounds(it.before))));
    sweep.both("add-and-remove", &sprite, &|cx, it| {
        let child = cx.scene.add_child(it.id, sprite().child(sprite()));
        cx.scene.remove(child);
    });
    sweep.both("reparent", &|| sprite().child(sprite().name("hat").child(sprite())), &|cx, it| {
        let hat = cx.scene.children(it.before).find(|&child| cx.scene.name(child) == Some("hat"));
        if let Some(hat) = hat {
            cx.scene.reparent(hat, it.id).unwrap();
        }
    });
    sweep.both("set-z", &sprite, &|cx, it| cx.scene.set_z(it.id, ((it.number * 7 + it.frame) % 13) as i32));
    sweep.both("find", &|| sprite().name("foe"), &|cx, it| {
        cx.scene.set_name(it.id, ["foe", "friend"][it.frame % 2]);
        keep((cx.scene.find("foe"), cx.scene.find("nobody")));
    });
    sweep.wide("find-in", &|| sprite().child(sprite().name("bar")), &|cx, it| keep(cx.scene.find_in(it.id, "bar")));
    sweep.both("parts", &sprite, &|cx, it| {
        cx.scene.insert_part(it.id, Health(3));
        cx.scene.change(it.id, |health: &mut Health| health.0 -= 1);
        cx.scene.remove_part::<Health>(it.id);
    });
    sweep.wide("first-of-a-kind", &sprite, &|cx, _| keep(cx.scene.each_mut::<Health>().next().is_some()));
    sweep.just("parallax", &|| Parallax::new().velocity((1.0, 0.0)).with(Plane::ratio(1.0, 1.0)));
}

fn actions(sweep: &mut Sweep) {
    let walk = Animation::new([image(0, 4), image(9, 4)], 0.1);
    let sway = || MoveBy::new(1.0, (1.0, 0.0)).then(ScaleTo::new(1.0, 1.0)).forever();
    let first_action = |cx: &Context, id| cx.scene.actions(id).next().unwrap();
    sweep.both("run-and-stop", &sprite, &|cx, it| {
        cx.scene.stop_all(it.id);
        cx.scene.run(it.id, sway());
    });
    sweep.both("finish", &sprite, &|cx, it| {
        let action = cx.scene.run(it.id, FadeTo::new(1.0, 1.0).then(CallBlock::new(|_, _| ())));
        cx.scene.finish(action);
    });
    sweep.both("seek", &|| sprite().running(sway()), &|cx, it| cx.scene.seek(first_action(cx, it.id), 0.5));
    sweep.both("play", &sprite, &|cx, it| keep(cx.scene.play(it.id, Animate::new(&walk).forever())));
    sweep.both("action-speed", &|| sprite().running(sway()), &|cx, it| {
        cx.scene.set_speed(first_action(cx, it.id), cx.scene.rate(it.id));
    });
    sweep.wide("pause", &|| sprite().running(sway()), &|cx, it| match it.frame % 2 {
        0 => cx.scene.pause(it.id),
        _ => cx.scene.resume(it.id),
    });
    sweep.both("timers", &sprite, &|cx, it| {
        keep(cx.scene.run(it.top, Delay::new(0.01).then(CallBlock::new(|_, _| ()))))
    });
    sweep.both("remove-self", &sprite, &|cx, it| keep(cx.scene.add_child(it.id, sprite().running(RemoveSelf))));
    sweep.just("tweens", &|| {
        sprite().running(Tween::new(1.0, 0.0, 1.0, |cx, id, x| cx.scene[id].anchor.x = x).forever())
    });
}

fn colliders(sweep: &mut Sweep) {
    let ball = || Collider::circle(11.0).group(UNIT).hits(UNIT).swept(false).into();
    sweep.just("contacts", &ball);
    sweep.both("touching", &ball, &|cx, it| keep(cx.scene.contacts(it.id).count()));
    sweep.wide("teleport", &|| ball().child(Trail::new(0.1, 2.0)), &|cx, it| cx.scene.teleport(it.id, it.place));
    let queries: [(&str, Call); 5] = [
        ("colliders-at", &|cx, it| keep(cx.scene.colliders_at(it.place, UNIT))),
        ("overlapping", &|cx, it| keep(cx.scene.overlapping(Hitbox::Circle(30.0), it.place, 0.0, UNIT))),
        ("cast-ray", &|cx, it| keep(cx.scene.cast_ray(it.place + 10.0, it.place + vec2(900.0, 500.0), UNIT))),
        ("cast-shape", &|cx, it| keep(cx.scene.cast_shape(Hitbox::Circle(3.0), it.place, it.place + 50.0, 0.0, UNIT))),
        ("nearest-wall", &|cx, it| keep(cx.scene.nearest(it.place, WALL))),
    ];
    for (name, query) in queries {
        sweep.both(name, &ball, query);
        sweep.wide(&format!("{name}-and-move"), &ball, &|cx, it| {
            query(cx, it);
            cx.scene[it.id].position.y += 0.1;
        });
    }
}

fn motion(sweep: &mut Sweep) {
    let mover = || Mover::new((8.0, 8.0)).velocity((1.0, 0.0)).with(Collider::circle(4.0).group(UNIT).swept(false));
    sweep.both("move-and-slide", &mover, &|cx, it| keep(cx.scene.move_and_slide(it.id, it.level, 0.01)));
    sweep.wide("move-among", &mover, &|cx, it| keep(cx.scene.move_among(it.id, UNIT | WALL, 0.01)));
    sweep.both("move-crowd", &|| Agent::new(6.0).into(), &|cx, it| {
        if it.number == 0 {
            cx.scene.move_crowd(WALL, 0.01);
        }
    });
    sweep.both("paths", &sprite, &|cx, it| {
        keep((cx.scene.flow(it.top, (-390.0, 10.0)), cx.scene.find_path(it.level, (-390.0, 10.0), (-300.0, 10.0))));
    });
    sweep.both("set-tile", &sprite, &|cx, it| {
        let tile = (it.frame % 2 == 0).then(|| Tile::new(1));
        cx.scene.change(it.level, |layer: &mut TileLayer| layer.set((it.number as i32 % 20, 0), tile).unwrap());
    });
    sweep.wide("bodies", &|| Body::dynamic().with(Collider::circle(4.0)), &|cx, it| {
        cx.scene.change(it.id, |body: &mut Body| body.push((0.1, 0.0)));
        keep(cx.scene.contacts(it.id).count());
    });
    sweep.wide("solids-of-one-body", &|| Collider::circle(4.0).into(), &|cx, it| {
        if (it.number, it.frame) == (0, 1) {
            cx.scene.insert_part(it.top, Body::kinematic());
        }
    });
}

fn pictures(sweep: &mut Sweep) {
    sweep.just("emitters", &|| Emitter::stream(20.0).into());
    sweep.just("trails", &|| Trail::new(0.1, 2.0).into());
    sweep.just("y-sorts", &|| sprite().with(YSort::new()));
    sweep.just("clips", &|| sprite().with(Clip::centered((9000.0, 9000.0))));
    sweep.just("flashes", &|| sprite().with(Flash::new(Color::RED.with_alpha(0.1))));
    sweep.both("lights", &|| Light::point(30.0).into(), &|cx, it| {
        if (it.number, it.frame) == (0, 1) {
            cx.scene.insert_part(it.top, Lighting::ambient(Color::BLACK));
        }
    });
    sweep.both("set-text", &|| Label::new("").into(), &|cx, it| cx.scene.set_text(it.id, it.number + it.frame));
    sweep.wide("pick", &sprite, &|cx, it| keep(cx.scene.pick_with::<Health>(it.place)));
    sweep.both("one-pick", &|| Sprite::solid((9000.0, 9000.0)).into(), &|cx, it| {
        if it.number == 0 {
            keep(cx.scene.pick_with::<Health>((1.0, 1.0)));
        }
    });

    let keys = [Keys::rotation("arm", [(0.0, 0.0), (1.0, 90.0)])];
    let rig = RigBuilder::new().bone(Bone::new("body")).bone(Bone::new("arm").parent("body").length(5.0));
    let rig = rig.animation("wave", keys).build().unwrap();
    let skeleton = || Skeleton::new(&rig).running(rig.animation("wave").unwrap().forever());
    sweep.both("aim-bone", &skeleton, &|cx, it| cx.scene.aim_bone(it.id, "body", (0.0, 0.0)).unwrap());
    sweep.both("bone-node", &skeleton, &|cx, it| keep(cx.scene.bone_node(it.id, "arm").unwrap()));
    let sound = Sound::from_samples(8000, vec![[0.0; 2]; 8000]).unwrap();
    sweep.both("play-on", &sprite, &|cx, it| keep(cx.play_from(it.id, sound.clone())));
}

fn interface(sweep: &mut Sweep) {
    let button = || Widget::button("Go", |_, _| ()).into();
    sweep.just("layouts", &|| Layout::row(1.0).child(sprite()));
    sweep.wide("flexes", &|| Flex::row().children([sprite(), sprite()]), &|cx, it| {
        cx.scene.change(it.id, |flex: &mut Flex| *flex = Flex::row().gap(it.frame as f32));
        keep(cx.scene.layout_size(it.id));
    });
    sweep.both("widgets", &button, &|cx, it| keep(cx.scene.widget_state(it.id)));
    sweep.wide("set-focus", &button, &|cx, it| cx.scene.set_focus(it.id));
}

pub fn run(report: &mut Report) {
    let sweep = &mut Sweep(report);
    [tree, actions, colliders, motion, pictures, interface].into_iter().for_each(|rows| rows(sweep));
}
