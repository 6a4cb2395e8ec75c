use multiplane::prelude::*;

use crate::support::{Shorthand, playing};

#[test]
fn the_keys_pause_step_and_slow_the_game_only_while_the_overlay_is_on() {
    let (mut game, node, _) = playing(MoveBy::new(100.0, (100.0, 0.0)));
    let mut after = |key: Key, enabled: bool| {
        game.context().debugger.enabled = enabled;
        game.tap(key);
        game.steps(2, 1.0);
        game.scene()[node].position.x
    };
    assert_eq!(after(Key::F5, false), 2.0);
    assert_eq!([Key::F5, Key::F6, Key::F7, Key::F5].map(|key| after(key, true)), [2.0, 3.0, 3.0, 3.5]);
    assert_eq!([Key::F7, Key::F7].map(|key| after(key, true)), [3.625, 5.625]);
}

#[test]
fn it_pauses_on_the_first_contact_of_the_chosen_groups() {
    let (mut game, node, _) = playing(MoveBy::new(100.0, (1000.0, 0.0)));
    game.scene().insert_part(node, Collider::circle(1.0).hits(Group::ALL));
    for (x, group) in [(25.0, 0), (55.0, 1)] {
        game.scene().add(Collider::circle(1.0).group(Group::new(group)).at((x, 0.0)));
    }
    let debugger = &mut game.context().debugger;
    (debugger.enabled, debugger.pause_on_contact) = (true, Group::new(1));
    game.steps(20, 1.0);
    assert!(game.context().debugger.paused);
    assert_eq!(game.scene()[node].position.x, 60.0);
}

#[test]
fn the_dump_shows_each_node_with_its_actions() {
    let (mut game, node, _) = playing(MoveBy::new(2.0, (8.0, 0.0)).then(Hide).forever());
    game.scene().add_child(node, Collider::circle(3.0).group(Group::new(2)).name("palm").z(-1));
    game.steps(1, 0.5);
    let expected = r#"root
  NodeId(2v1) position=[2, 0] Sprite(1x1)
    > RepeatForever(Sequence(MoveBy(2 s), Hide)) at 0.500 s
    NodeId(3v1) "palm" z=-1 Collider(Circle(3.0), Group[2], hits Group[])
hud
"#;
    assert_eq!(game.scene().dump(), expected);
}

#[test]
fn the_overlay_shows_a_path_for_as_long_as_something_has_its_route() {
    let mut game = crate::support::game();
    game.context().debugger.enabled = true;
    let walls = game.scene().add(crate::support::tiles(&["...", ".#.", ".#."]));
    let orc = game.scene().add(Node::new());
    let bare = game.draw_stats().unwrap().quads;
    let route = game.scene().find_path(walls, (8.0, 8.0), (40.0, 8.0)).unwrap().route();
    game.scene().run(orc, FollowTo::new(1.0, route));
    assert!(game.draw_stats().unwrap().quads > bare + 20);
    game.scene().remove(orc);
    game.scene().add(Node::new());
    game.steps(2, 0.0);
    assert!(game.draw_stats().unwrap().quads < bare + 20);
}
