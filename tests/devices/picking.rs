//! What is drawn at a point is what is picked there.

use multiplane::prelude::*;

use crate::pictures::*;

crate::cases![
    what_is_drawn_on_an_endless_plane_can_be_picked,
    what_the_fixed_step_moves_is_picked_where_it_is_drawn,
    what_a_transition_moves_is_picked_where_it_is_drawn,
];

fn what_is_drawn_on_an_endless_plane_can_be_picked() -> GameResult {
    let mut game = App::new("t").size((400.0, 40.0)).headless(|_| Ok(())).unwrap();
    let scene = &mut game.context().scene;
    let land = scene.add(Parallax::new().velocity((-300.0, 0.0)));
    let plane = scene.add_child(land, Plane::ratio(1.0, 1.0).repeat_x());
    scene.add_child(plane, Sprite::solid((20.0, 40.0)).color(Color::BLUE).at((0.0, 20.0)));
    let sway = MoveBy::new(1.0, (10.0, 0.0)).ping_pong().forever();
    let cloud = scene.add_child(plane, Sprite::solid((20.0, 40.0)).color(Color::RED).at((200.0, 20.0)).running(sway));
    for _ in 0..600 {
        game.step_frames(1).unwrap();
        game.draw_stats().unwrap();
    }
    let picture = game.screenshot().unwrap();
    let drawn: Vec<u32> = (0..400).filter(|&x| picture.pixel(x, 20) == [255, 0, 0, 255]).collect();
    let picked: Vec<u32> =
        (0..400).filter(|&x| game.context().scene.pick((x as f32 + 0.5, 20.0)) == Some(cloud)).collect();
    let hits = drawn.iter().filter(|x| picked.contains(x)).count();
    assert!(
        hits + 4 >= drawn.len(),
        "{hits} of {} red pixels pick it; drawn from x={}, picked from x={}",
        drawn.len(),
        drawn[0],
        picked[0]
    );
    Ok(())
}

fn what_the_fixed_step_moves_is_picked_where_it_is_drawn() -> GameResult {
    struct Walker(NodeId);
    impl Screen for Walker {
        fn fixed_update(&mut self, cx: &mut Context, _: f32) -> GameResult {
            cx.scene[self.0].position.x += 40.0;
            Ok(())
        }
    }
    let app = App::new("t").size((320.0, 480.0)).fixed_step(0.1);
    let mut game = app.headless(|cx| Ok(Walker(cx.scene.add(Sprite::solid((20.0, 20.0)).at((40.0, 240.0))))))?;
    game.step(0.1)?;
    game.step(0.1)?;
    let [left, ..] = extent(&game.screenshot()?, |pixel| pixel == [255; 4]);
    assert!(game.context().scene.pick((left as f32 + 10.0, 240.0)).is_some());
    Ok(())
}

fn what_a_transition_moves_is_picked_where_it_is_drawn() -> GameResult {
    for transition in [Transition::slide(1.0, Vec2::NEG_X), Transition::zoom(1.0)] {
        let mut game = game_with((100.0, 100.0), vec![]);
        game.context().transition(transition.clone()).push(|cx| {
            cx.scene.add(Sprite::solid((20.0, 20.0)).color(Color::RED).at((20.0, 30.0)));
            Ok(())
        });
        game.step_frames(31)?;
        let [left, top, right, bottom] = extent(&game.screenshot()?, |pixel| pixel == RED).map(|side| side as f32);
        let scene = &mut game.context().scene;
        assert!(scene.pick(((left + right) / 2.0, 100.0 - (top + bottom) / 2.0)).is_some(), "{transition:?}");
        assert!(scene.pick((20.0, 30.0)).is_none(), "{transition:?}");
    }
    Ok(())
}
