//! Rigs from code and from files.

use multiplane::rig::*;
use multiplane::*;

use super::{assert_near, dot, note, notes, stage};

fn arm() -> GameResult<Rig> {
    let web = [((0.0, 0.0), (0.0, 0.0)), ((9.0, 0.0), (1.0, 0.0)), ((0.0, 9.0), (0.0, 1.0))];
    let web = Attachment::mesh(dot(), web, [[0, 1, 2]]).weights([[("elbow", 1.0)], [("wrist", 1.0)], [("elbow", 1.0)]]);
    let swing = [
        Keys::rotation("elbow", [(0.0, 0.0), (1.0, -90.0)]),
        Keys::position("goal", [(0.0, (0.0, 0.0))]).stepped(),
        Keys::color("fur", [(0.0, Color::WHITE), (1.0, Color::RED)]).ease(Curve::SineIn),
        Keys::attachment("web", [(0.5, None)]),
        Keys::events([(0.5, RigEvent::new("strike"))]),
    ];
    Ok(RigBuilder::new()
        .bone(Bone::new("elbow").length(20.0))
        .bone(Bone::new("wrist").parent("elbow").at((20.0, 0.0)).rotation(0.0).length(20.0))
        .bone(Bone::new("goal").at((20.0, 20.0)))
        .slot(Slot::new("fur", "elbow").attachment("brown", Attachment::image(dot()).anchor((0.0, 0.5))).color(Color::WHITE))
        .slot(Slot::new("web", "elbow").attachment("web", web))
        .slot(Slot::new("claw", "wrist").attachment("tip", Attachment::points([(20.0, 0.0)])))
        .skin("winter", [("fur", "brown", Attachment::image(dot()))])
        .constraint(Constraint::ik("reach", ["elbow", "wrist"], "goal").mix(0.0))
        .animation("swing", swing)
        .animation("reach", [Keys::mix("reach", [(0.0, 1.0), (1.0, 1.0)])])
        .build()?)
}

#[test]
fn an_animation_moves_riders_and_fires_events() -> GameResult {
    let (rig, mut game) = (arm()?, stage());
    assert_eq!(Vec::from_iter(rig.bone_names()), ["elbow", "wrist", "goal"]);
    let scene = &mut game.context().scene;
    let arm = scene.add(Skeleton::new(&rig).skin("winter")?.at((100.0, 100.0)));
    let ring = scene.ride(arm, "wrist", Collider::circle(2.0).at((10.0, 0.0)))?;
    let swing = rig.animation("swing")?.layer(0).weight(1.0).fade(0.0).at_event(|cx, _, event| note(cx, &event.name));
    let playing = scene.play(arm, swing.clone());
    game.step_frames(40)?;
    assert_eq!(game.context().scene.play(arm, swing), playing);
    game.step_frames(30)?;
    assert_eq!(notes(&mut game), "strike");

    let scene = &mut game.context().scene;
    assert_near(scene.world_position(ring), (100.0, 130.0), 0.01);
    let skeleton: &Skeleton = scene.part(arm).unwrap();
    assert_eq!((skeleton.attachment("fur")?, skeleton.attachment("web")?), (Some("brown"), None));
    assert_near(skeleton.points("claw")?[0], (0.0, 40.0), 0.01);
    scene.aim_bone(arm, "elbow", (0.0, 100.0))?;
    assert_near(scene.part::<Skeleton>(arm).unwrap().bone_transform("wrist")?.translation, (-20.0, 0.0), 0.01);
    scene.release_bone(arm, "elbow")?;

    scene.run(arm, rig.animation("reach")?.forever());
    scene.place_bone(arm, "goal", (130.0, 100.0))?;
    game.step_frames(2)?;
    assert_near(game.context().scene.part::<Skeleton>(arm).unwrap().points("claw")?[0], (30.0, 0.0), 0.01);
    Ok(())
}

#[test]
fn dragonbones_and_spine_files_play() -> GameResult {
    for file in ["imp_ske.json", "imp.json"] {
        let mut game = stage();
        let cx = game.context();
        let rig = cx.assets.rig(file)?;
        let rig = rig.armature("imp").unwrap_or(rig);
        let wave = rig.animation("wave")?.at_event(|cx, _, event| note(cx, format!("{} {} {}", event.name, event.int, event.text)));
        let imp = cx.scene.add(Skeleton::new(&rig).running(wave));
        let hand = cx.scene.bone_node(imp, "hand")?;
        game.step_frames(70)?;
        assert_eq!(notes(&mut game), "hi 3 there", "{file}");
        assert_near(game.context().scene.world_position(hand), (0.0, 15.0), 0.01);
    }
    Ok(())
}
