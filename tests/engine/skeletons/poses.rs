//! Constraints, meshes and skins, and what is drawn of them.

use super::*;

fn tip(game: &mut Headless, node: NodeId) -> Vec2 {
    skeleton(game, node).bone_transform("hand").unwrap().transform_point2(vec2(50.0, 0.0))
}

#[test]
fn ik_reaches_a_target_that_the_game_places_in_the_world() -> GameResult {
    let goal = Bone::new("goal").at((150.0, 0.0));
    let rig = arm().bone(goal).constraint(Constraint::ik("reach", ["arm", "hand"], "goal")).build()?;
    let (mut game, node) = showing(&rig);
    (game.scene()[node].position, game.scene()[node].scale) = (vec2(10.0, 10.0), vec2(-2.0, 2.0));
    game.scene().place_bone(node, "goal", (-150.0, 130.0))?;
    assert_near(tip(&mut game, node), (80.0, 60.0), 0.01);
    game.scene().place_bone(node, "goal", (10.0, 1000.0))?;
    assert_near(tip(&mut game, node), (0.0, 150.0), 0.1);
    game.scene().release_bone(node, "goal")?;
    assert_near(tip(&mut game, node), (150.0, 0.0), 0.1);
    Ok(())
}

#[test]
fn an_aimed_bone_points_at_its_mark_whatever_its_parent_plays() -> GameResult {
    let rig = rig();
    let (mut game, node) = showing(&rig);
    let glove = game.scene().ride(node, "hand", Node::new().at((50.0, 0.0)))?;
    game.scene().run(node, rig.animation("swing")?);
    game.scene().aim_bone(node, "hand", (-300.0, 100.0))?;
    game.step(1.0)?;
    assert_near(game.scene().world_position(glove), (-50.0, 100.0), 0.01);
    Ok(())
}

#[test]
fn transform_and_path_constraints_follow_their_keys() -> GameResult {
    let rail = Attachment::path([0.0, 300.0].map(|y| [-100.0, 0.0, 100.0].map(|handle| vec2(7.0, y + handle))));
    let rig = arm()
        .bone(Bone::new("root"))
        .bone(Bone::new("twin"))
        .slot(Slot::new("rail", "root").attachment("rail", rail))
        .constraint(Constraint::path("ride", ["arm", "hand"], "rail"))
        .constraint(Constraint::transform("copy", ["twin"], "hand").mix(0.0))
        .animation(
            "a",
            [Keys::path_position("ride", [(0.0, 0.0), (1.0, 1.0)]), Keys::mix("copy", [(0.0, 0.0), (1.0, 1.0)])],
        )
        .build()?;
    let (mut game, node) = showing(&rig);
    game.scene().run(node, rig.animation("a")?);
    game.step(0.5)?;
    assert_near(tip(&mut game, node), (7.0, 300.0), 0.05);
    assert_near(skeleton(&mut game, node).bone_transform("twin")?.translation, (3.5, 125.0), 0.05);
    assert_angle(&mut game, node, "twin", 45.0);
    Ok(())
}

#[test]
fn a_weighted_mesh_follows_its_bones_and_its_deform() -> GameResult {
    let points =
        Attachment::points([(120.0, 0.0); 2]).weights([vec![("hand", 1.0)], vec![("hand", 2.0), ("arm", 2.0)]]);
    let keys = [
        Keys::rotation("hand", [(0.0, -90.0)]),
        Keys::deform("skin", "skin", [(0.0, vec![]), (1.0, vec![vec2(20.0, 0.0)])]),
    ];
    let rig = arm().slot(Slot::new("skin", "arm").attachment("skin", points)).animation("a", keys).build()?;
    let (mut game, node) = showing(&rig);
    game.scene().run(node, rig.animation("a")?);
    game.step(0.5)?;
    let points = skeleton(&mut game, node).points("skin")?;
    assert_near(points[0], (100.0, 30.0), 1e-3);
    assert_near(points[1], (110.0, 10.0), 1e-3);
    Ok(())
}

#[test]
fn skins_attachments_and_the_draw_order_change_what_is_drawn() -> GameResult {
    let dot = |x| Attachment::image(block(2, 2)).at((x, 50.0));
    let rig = RigBuilder::new()
        .bone(Bone::new("root"))
        .slot(Slot::new("a", "root").attachment("one", dot(10.0)).attachment("two", dot(20.0)))
        .slot(Slot::new("b", "root").attachment("one", dot(30.0)))
        .skin("red", [("a", "one", dot(11.0)), ("b", "one", dot(31.0))])
        .skin("hat", [("b", "one", dot(32.0))])
        .animation("swap", [Keys::draw_order([(0.0, vec![("a", 1)])]), Keys::attachment("a", [(1.0, None)])])
        .build()?;
    let (mut game, node) = showing(&rig);
    let mut after = |change: &dyn Fn(&mut Scene) -> Result<(), Error>, dt| {
        change(game.scene()).unwrap();
        game.step(dt).unwrap();
        drawn(&mut game).iter().map(|middle| middle.x as u32).collect::<Vec<_>>()
    };
    fn part(scene: &mut Scene, node: NodeId) -> &mut Skeleton {
        scene.part_mut(node).unwrap()
    }
    assert_eq!(after(&|_| Ok(()), 0.0), [10, 30]);
    assert_eq!(after(&|scene| part(scene, node).set_skins(["red", "hat"]), 0.0), [11, 32]);
    assert_eq!(after(&|scene| part(scene, node).set_attachment("a", Some("two")), 0.0), [20, 32]);
    assert_eq!(after(&|scene| Ok(_ = scene.run(node, rig.animation("swap")?)), 0.5), [32, 20]);
    assert_eq!(after(&|_| Ok(()), 0.5), [32]);
    Ok(())
}

#[test]
fn a_concave_clip_hides_from_the_eye_and_from_picking() -> GameResult {
    let notch = Attachment::clip([(0.0, 0.0), (100.0, 0.0), (100.0, 100.0), (50.0, 20.0), (0.0, 100.0)], "inside");
    let sheet = |y| Attachment::image(block(400, 200)).at((0.0, y));
    let rig = RigBuilder::new()
        .bone(Bone::new("root"))
        .slot(Slot::new("clip", "root").attachment("notch", notch))
        .slot(Slot::new("inside", "root").attachment("sheet", sheet(50.0)))
        .slot(Slot::new("after", "root").attachment("sheet", sheet(400.0)))
        .build()?;
    let (mut game, node) = showing(&rig);
    let picks = [(10.0, 50.0), (50.0, 50.0), (90.0, 50.0), (120.0, 50.0), (120.0, 400.0)]
        .map(|at| game.scene().pick(at).is_some());
    assert_eq!(picks, [true, false, true, false, true]);
    assert_eq!(internals::slots(skeleton(&mut game, node))[1].area.round(), 6000.0);
    Ok(())
}

#[test]
fn skeletons_meshes_and_sprites_share_a_draw_call() -> GameResult {
    let (mut game, mut random) = (with_fixtures("rig"), Random::new(1));
    let rigs = ["imp.json", "imp_ske.json"].map(|name| game.context().assets.rig(name).unwrap());
    for rig in rigs.iter().cycle().take(100) {
        let place = random.point(Rect::new((50.0, 50.0), (250.0, 400.0)));
        game.scene().add(Skeleton::new(rig).at(place).running(rig.animation("wave")?).child(Sprite::solid((3.0, 3.0))));
    }
    game.step(0.3)?;
    let stats = game.draw_stats()?;
    assert!(stats.draw_calls == 1 && stats.quads > 400, "{stats:?}");
    Ok(())
}

/// The bound that lets a skeleton be passed over must hold for every pose, so all that the pose has in view is drawn.
#[test]
fn no_pose_is_culled_while_a_part_of_it_is_in_view() -> GameResult {
    for seed in seeds(60) {
        let mut random = Random::new(seed);
        let mut builder = RigBuilder::new().bone(Bone::new("0"));
        let mut animations = [Vec::new(), Vec::new()];
        for bone in 1..5 {
            let (name, parent) = (bone.to_string(), random.int(0..bone).to_string());
            let image =
                Attachment::image(block(20, 6)).at(random.direction() * 20.0).scale((random.range(0.5..3.0), 1.0));
            builder = builder.bone(
                Bone::new(&name).parent(&parent).at(random.direction() * 30.0).rotation(random.range(0.0..360.0)),
            );
            builder = builder.slot(Slot::new(&name, &name).attachment("a", image));
            for keys in &mut animations {
                keys.push(
                    Keys::position(&name, [0.0, 1.0].map(|time| (time, random.direction() * 40.0)))
                        .ease(Curve::BackOut),
                );
                keys.push(Keys::scale(&name, [0.0, 1.0].map(|time| (time, random.direction() * 2.0))));
                keys.push(Keys::rotation(&name, [0.0, 1.0].map(|time| (time, random.range(0.0..360.0)))));
            }
        }
        let [a, b] = animations;
        let builder =
            builder.constraint(Constraint::transform("t", ["4"], "2").mix(*random.choose(&[0.0, 0.7]).unwrap()));
        let rig = builder.animation("a", a).animation("b", b).build()?;
        let (mut game, node) = showing(&rig);
        game.scene().run(node, rig.animation("a")?);
        game.scene().run(node, rig.animation("b")?.layer(1).weight(0.5));
        for _ in 0..5 {
            game.step(0.2)?;
            let points =
                ["1", "2", "3", "4"].into_iter().flat_map(|slot| skeleton(&mut game, node).points(slot).unwrap());
            let furthest = points.max_by(|a, b| a.length().total_cmp(&b.length())).ok_or("no points")?;
            // Only that point is in view.
            game.scene()[node].rotation = furthest.to_angle().to_degrees();
            game.scene()[node].position = vec2(1.0 - furthest.length(), 240.0);
            assert!(game.draw_stats()?.quads > 0, "seed {seed}");
        }
    }
    Ok(())
}
