use multiplane::Error;
use multiplane::prelude::*;

use crate::support::{Shorthand, assert_near, game, seeds};

fn scene() -> Scene {
    Scene::new((320.0, 480.0))
}

#[derive(Debug, PartialEq)]
struct Health(u32);
impl Part for Health {}

#[test]
fn a_removed_node_stays_dead_when_its_slot_is_used_again() {
    let mut scene = scene();
    let old = scene.add(Health(1).child(Health(2)));
    assert!(scene.remove(old));
    let new = scene.add(Node::new());
    scene.add(Node::new());
    assert!(scene.get(old).is_none() && !scene.remove(old) && scene.contains(new));
    assert_eq!((scene.each::<Health>().count(), scene.len()), (0, 2));
    let (orphan, action) = (scene.add_child(old, Node::new()), scene.run(old, Show));
    assert!(!scene.contains(orphan) && !scene.is_running(action));
}

#[test]
#[should_panic(expected = "has been removed")]
fn indexing_a_removed_node_says_so() {
    let mut scene = scene();
    let node = scene.add(Node::new());
    scene.remove(node);
    scene[node].rotation = 1.0;
}

#[test]
fn a_handle_from_another_scene_is_not_a_node_here() {
    let (mut first, mut second) = (scene(), scene());
    let (foreign, own) = (first.add(Node::new()), second.add(Node::new()));
    assert!(!second.remove(foreign) && second.contains(own));
}

#[test]
fn siblings_go_by_z_and_then_by_arrival() {
    let mut scene = scene();
    let [a, b, c, d] = [1, 0, 1, -1].map(|z| scene.add(Node::new().z(z)));
    assert_eq!(scene.children(scene.root()).collect::<Vec<_>>(), [d, b, a, c]);
    scene.set_z(b, 1);
    scene.set_z(a, 1);
    assert_eq!(scene.children(scene.root()).collect::<Vec<_>>(), [d, a, c, b]);
}

#[test]
fn names_are_found_anywhere_or_under_one_node() {
    let mut scene = scene();
    let [left, right] = ["left", "right"].map(|name| scene.add(Node::new().name(name).child(Node::new().name("palm"))));
    assert_eq!(scene.parent(scene.find("palm").unwrap()), Some(left));
    assert_eq!(scene.parent(scene.find_in(right, "palm").unwrap()), Some(right));
    scene.remove(left);
    assert_eq!((scene.find("left"), scene.find_in(right, "right")), (None, None));
}

#[test]
fn world_positions_are_never_stale() {
    let mut game = game();
    let arm = game.scene().add(Node::new().at((100.0, 0.0)).scale_xy((-2.0, 1.0)));
    let palm = game.scene().add_child(arm, Node::new().at((10.0, 0.0)));
    game.steps(1, 0.1);
    let scene = game.scene();
    assert_eq!(scene.world_position(palm), vec2(80.0, 0.0));
    scene[arm].rotation = 90.0;
    assert_eq!(scene.world_position(palm), vec2(100.0, 20.0));
    assert_near(scene.to_local(palm, scene.to_world(palm, (3.0, 4.0))), (3.0, 4.0), 1e-4);
    scene.set_world_position(palm, (7.0, 8.0));
    assert_near(scene.world_position(palm), (7.0, 8.0), 1e-4);
}

#[test]
fn reparenting_into_a_descendant_changes_nothing() {
    let mut scene = scene();
    let top = scene.add(Node::new().at((5.0, 0.0)).child(Node::new().child(Node::new().name("leaf"))));
    let (leaf, before) = (scene.find("leaf").unwrap(), scene.dump());
    assert_eq!([scene.reparent(top, leaf), scene.reparent(top, top)], [Err(Error::Cycle), Err(Error::Cycle)]);
    assert_eq!(scene.dump(), before);
    scene.reparent(leaf, scene.root()).unwrap();
    assert_eq!(scene.world_position(leaf), Vec2::ZERO);
}

#[test]
fn retain_removes_nodes_while_it_loops() {
    let mut scene = scene();
    let nodes = [0, 1, 2].map(|health| scene.add(Health(health).child(Health(0))));
    scene.retain::<Health>(|_, _, health| health.0 > 0);
    assert_eq!(scene.ids::<Health>(), nodes[1..]);
    assert_eq!(scene.insert_part(nodes[1], Health(9)), Some(Health(1)));
    assert_eq!(scene.remove_part(nodes[1]), Some(Health(9)));
}

#[test]
fn a_tree_100_000_deep_is_built_stepped_drawn_and_dropped() {
    let mut game = game();
    let tip = Sprite::solid(Vec2::ONE).name("tip").with(Collider::circle(1.0));
    let chain = (0..100_000).fold(tip, |below, _| Node::new().at((1.0 / 1024.0, 0.0)).child(below));
    let top = game.scene().add(chain);
    game.scene().add(Collider::circle(1.0).at((97.7, 50.0)));
    game.scene().run(top, MoveBy::new(0.2, (0.0, 200.0)));
    game.steps(1, 0.0);
    assert!(game.events(0.1)[0].0);
    let tip = game.scene().find("tip").unwrap();
    assert_near(game.scene().world_position(tip), (100_000.0 / 1024.0, 100.0), 1e-3);
    assert_eq!((game.draw_stats().unwrap().quads, game.scene().dump().lines().count()), (1, 100_005));
    game.scene().remove(top);
    assert_eq!(game.scene().len(), 1);
    drop((0..100_000).fold(Node::new().z(0), |below, _| Node::new().child(below)));
}

#[test]
fn nan_in_any_field_hides_the_subtree_until_it_is_mended() {
    let spoilers: [fn(&mut Node); 7] = [
        |node| node.position.x = f32::NAN,
        |node| node.rotation = f32::NAN,
        |node| node.scale.y = f32::NAN,
        |node| node.skew.x = f32::NAN,
        |node| node.anchor.y = f32::NAN,
        |node| node.opacity = f32::NAN,
        |node| node.color.g = f32::NAN,
    ];
    for spoil in spoilers {
        let (mut game, square) = (game(), Sprite::solid((10.0, 10.0)));
        let top = game.scene().add(square.clone().at((50.0, 50.0)).child(square.with(Collider::circle(5.0))));
        game.scene().add(Collider::circle(5.0).at((50.0, 50.0)));
        game.scene().add(Collider::circle(5.0).at((150.0, 50.0)));
        assert_eq!(game.events(0.1).len(), 1);
        let mut sound = game.scene()[top];
        spoil(&mut game.scene()[top]);
        assert!(matches!(game.events(0.1)[..], [(false, _)]));
        assert_eq!(game.draw_stats().unwrap().quads, 0);
        // It comes back beyond the second circle, without being swept through it.
        sound.position.x = 250.0;
        game.scene()[top] = sound;
        assert_eq!((game.events(0.1).len(), game.draw_stats().unwrap().quads), (0, 2));
    }
}

#[test]
fn the_scene_and_its_actions_stay_on_one_thread() {
    // A type that is `Send` or `Sync` has two of these implementations, and then the calls do not compile.
    trait Unshared<Which> {
        fn holds() -> bool {
            true
        }
    }
    impl<T> Unshared<()> for T {}
    impl<T: Send> Unshared<u8> for T {}
    impl<T: Sync> Unshared<u16> for T {}
    fn shared<T: Send + Sync>() {}
    assert!(Context::holds() && Scene::holds() && Action::holds());
    shared::<Error>();
}

#[test]
fn deep_nodes_are_placed_found_and_named_as_a_climb_says_while_the_tree_changes() {
    use multiplane::glam::Affine2;

    for seed in seeds(3) {
        let (mut game, mut random) = (game(), multiplane::Random::new(seed));
        // In the order in which they were named.
        let mut nodes = Vec::new();
        for round in 0..2500 {
            let scene = game.scene();
            nodes.retain(|&id| scene.contains(id));
            let [one, other] = [(); 2].map(|()| random.choose(&nodes).copied().unwrap_or(scene.root()));
            let name = *random.choose(&["a", "b", "c"]).unwrap();
            let lineage =
                |scene: &Scene, id| std::iter::successors(Some(id), |&id| scene.parent(id)).collect::<Vec<_>>();
            match random.int(0..40) {
                _ if round < 300 => {
                    let parent = nodes.last().copied().unwrap_or(scene.root());
                    nodes.push(scene.add_child(parent, Node::new().at((1.0, 0.0)).name(name)));
                }
                0 => assert_eq!(scene.reparent(one, other).is_err(), lineage(scene, other).contains(&one)),
                1 if scene.children(one).next().is_none() => _ = scene.remove(one),
                2..8 => nodes.push(scene.add_child(one, Node::new().at(random.direction()).name(name))),
                8..12 => {
                    scene.set_name(one, name);
                    nodes.retain(|&id| id != one);
                    nodes.push(one);
                }
                12 => game.step(0.1).unwrap(),
                _ => scene[one].position = random.direction() * 3.0,
            }
            let scene = game.scene();
            if scene.contains(other) {
                let place = lineage(scene, other).into_iter().map(|id| scene[id].position).sum();
                assert!(
                    scene.world_transform(other).abs_diff_eq(Affine2::from_translation(place), 0.01),
                    "{seed}, {round}"
                );
                let mut named = nodes.iter().copied().filter(|&id| scene.name(id) == Some(name));
                assert_eq!(scene.find(name), named.clone().next(), "seed {seed}, round {round}");
                let below = named.find(|&id| lineage(scene, id)[1..].contains(&other));
                assert_eq!(scene.find_in(other, name), below, "seed {seed}, round {round}");
            }
        }
    }
}
