//! A steady frame allocates nothing. This is a program of its own because it replaces the allocator.

use multiplane::glam::Affine2;
use multiplane::prelude::*;
use multiplane::{
    Agent, Canvas, Drawing, Effect, Effects, FlowField, Gradient, Image, Light, Lighting, Mask, Material, Mesh, Rope,
    Stage, Tile, Trail, Vertex, View, YSort,
};

#[test]
fn a_steady_frame_of_actions_contacts_and_batching_allocates_nothing() -> GameResult {
    let mut game = App::new("Steady").headless(|cx| {
        let hills = Sprite::solid((90.0, 30.0)).with(Plane::ratio(0.5, 1.0).repeat_x());
        cx.scene.add(Parallax::new().velocity((-50.0, 0.0)).child(hills));
        let swing = Spawn::new((RotateBy::new(0.5, 90.0), MoveBy::new(0.5, (40.0, 0.0))));
        let passes: [Action; 4] = [
            EaseIn::new(swing, 4.0).ping_pong().into(),
            JumpBy::new(0.5, Vec2::ZERO, 30.0, 1)
                .and(ScaleBy::new(0.25, 2.0).ping_pong())
                .then(Blink::new(0.5, 2))
                .into(),
            FadeOut::new(0.5).then(CallBlock::new(|_, _| ())).then(FadeIn::new(0.5)).ease(Curve::BounceOut).into(),
            Tween::new(1.0, 0.0, 1.0, |cx, node, x| cx.scene[node].anchor.x = x).into(),
        ];
        for pass in passes.iter().cycle().take(1000) {
            let place = cx.random.point(Rect::new(Vec2::ZERO, cx.scene.size()));
            let node = cx.scene.add(Sprite::solid((8.0, 8.0)).at(place).with(Collider::rect((8.0, 8.0))));
            cx.scene.run(node, pass.clone().forever());
        }
        Ok(())
    })?;
    let mut play = |frames| {
        allocation_counter::measure(|| {
            for _ in 0..frames {
                game.step(1.0 / 64.0).unwrap();
                assert!(game.draw_stats().unwrap().quads > 500);
            }
        })
    };
    assert!(play(400).count_total > 0, "the counter sees the buffers grow");
    assert_eq!(play(400).count_total, 0);
    Ok(())
}

#[test]
fn a_steady_frame_of_movers_and_chasers_on_tiles_allocates_nothing() -> GameResult {
    const WALL: Group = Group::new(0);
    let mut layer = TileLayer::new([Image::from_rgba(1, 1, [255; 4])?], (16.0, 16.0), (40, 10));
    (0..40).try_for_each(|column| layer.set((column, 9), Some(Tile::new(1))))?;
    let mut game = App::new("Steady").headless(|_| Ok(()))?;
    let scene = &mut game.context().scene;
    let (walls, sway) =
        (scene.add(layer.with(Collider::tiles().group(WALL))), MoveBy::new(1.0, (200.0, 0.0)).ping_pong().forever());
    let lift =
        scene.add(Collider::rect((200.0, 8.0)).group(WALL).with(FlowField::new(walls)).at((200.0, 60.0)).running(sway));
    let place = |at: u8| vec2(100.0 + 4.0 * f32::from(at), 100.0);
    let movers: Vec<_> = (0..100)
        .map(|at| {
            scene.add(Mover::new((8.0, 8.0)).with(Collider::circle(5.0).group(Group::new(1)).hits(WALL)).at(place(at)))
        })
        .collect();
    (0..20).for_each(|at| _ = scene.add(Agent::new(4.0).chase(lift, 80.0).at(place(3 * at))));
    let mut play = |frames| {
        allocation_counter::measure(|| {
            for _ in 0..frames {
                let scene = &mut game.context().scene;
                for &id in &movers {
                    scene.change(id, |mover: &mut Mover| mover.velocity.y -= 16.0);
                    scene.move_among(id, WALL, 1.0 / 64.0);
                }
                scene.move_crowd(WALL, 1.0 / 64.0);
                game.step(1.0 / 64.0).unwrap();
            }
        })
    };
    assert!(play(1000).count_total > 0, "the counter sees the buffers grow");
    assert_eq!(play(400).count_total, 0);
    assert!(game.context().scene.each::<Mover>().all(|(.., mover)| mover.on_floor));
    Ok(())
}

#[test]
fn a_steady_frame_of_materials_effects_views_meshes_and_light_allocates_nothing() -> GameResult {
    let mut game = App::new("Steady").size((320.0, 180.0)).headless(|cx| {
        let (scene, image) = (&mut cx.scene, Image::from_rgba(2, 2, [255; 16])?);
        let material = Material::from_wgsl("dissolve", include_str!("fixtures/material/dissolve.wgsl"))?
            .param("noise", image.clone())?;
        let sway = || MoveBy::new(0.5, (60.0, 20.0)).ping_pong().forever();
        let square = || Sprite::new(image.with_normals(&image).unwrap()).scale(9.0).at((100.0, 80.0)).running(sway());
        let (mesh, canvas) = (
            Mesh::new([(0.0, 0.0), (20.0, 0.0), (0.0, 20.0)].map(Vertex::new), [[0, 1, 2]])?,
            Canvas::new((64.0, 64.0))?,
        );
        let effects = [Effect::bloom(0.5, 9.0), Effect::outline(2.0, Color::RED), Effect::material(material.clone())];
        scene.add(Lighting::ambient(Color::BLACK).children([
            square().with(material.clone()).running(Tween::param(1.0, "amount", 0.0, 1.0).forever()),
            square().running(Tween::flash(0.25, Color::WHITE).then(Delay::new(0.25)).forever()),
            square().with(Gradient::linear((0.0, 0.0), (1.0, 1.0), [Color::RED, Color::BLUE])),
            square().with(Effects::new(effects)),
            square().with(Mask::new()).child(Sprite::solid((1.0, 1.0))),
            square().with(Collider::circle(1.0)),
            Light::point(200.0).shadows(Group::ALL).into(),
            Trail::new(0.3, 5.0).running(sway()),
            Rope::new([(0.0, 0.0), (50.0, 50.0), (90.0, 0.0)], 4.0).into(),
            Drawing::new().into(),
            View::onto(&canvas).into(),
            Sprite::new(canvas.image()).into(),
        ]));
        scene.add_child(scene.hud(), View::new((160.0, 90.0)).opacity(0.5));
        cx.effects.push(Effect::material(material));
        cx.add_system("draw", Stage::Visuals, move |cx, _| {
            for (_, _, drawing) in cx.scene.each_mut::<Drawing>() {
                drawing.clear();
                drawing.mesh(&mesh, Affine2::IDENTITY, Color::RED);
            }
        });
        Ok(())
    })?;
    let mut play = |frames| {
        allocation_counter::measure(|| {
            for _ in 0..frames {
                game.step(1.0 / 64.0).unwrap();
                assert!(game.draw_stats().unwrap().passes > 20);
            }
        })
    };
    assert!(play(200).count_total > 0, "the counter sees the buffers grow");
    assert_eq!(play(200).count_total, 0);
    Ok(())
}

#[test]
fn a_score_that_changes_on_every_frame_does_not_grow_memory() -> GameResult {
    let mut game = App::new("Score").headless(|_| Ok(()))?;
    let score = game.context().scene.add(Label::new("").outline(1.0, Color::BLACK).at((400.0, 200.0)));
    let mut play = |points: std::ops::Range<u32>| {
        allocation_counter::measure(|| {
            for points in points {
                game.context().scene.set_text(score, format_args!("Score {}", 1_000_000 + points * 37));
                assert!(game.draw_stats().unwrap().quads > 20);
            }
        })
    };
    play(0..2000);
    let grown = play(2000..12_000).bytes_current;
    assert!(grown < 10_000, "{grown} bytes");
    Ok(())
}

#[test]
fn a_sprite_takes_under_300_bytes_with_all_that_is_kept_about_it() -> GameResult {
    // The share that moves, the world's width in views, and whether they are sorted.
    for (moving, views, is_sorted) in
        [(1, 1.0, false), (1, 1.0, true), (1000, 1.0, true), (1000, 1.6, true), (100, 10.0, true)]
    {
        let (mut game, mut nodes) = (App::new("Many").headless(|_| Ok(()))?, Vec::with_capacity(100_000));
        let used = allocation_counter::measure(|| {
            let cx = game.context();
            let field = if is_sorted { cx.scene.add(YSort::new()) } else { cx.scene.root() };
            for _ in 0..100_000 {
                let place = cx.random.point(Rect::new(Vec2::ZERO, cx.scene.size() * views));
                nodes.push(cx.scene.add_child(field, Sprite::solid((2.0, 2.0)).at(place)));
            }
            for _ in 0..24 {
                nodes.iter().step_by(moving).for_each(|&id| game.context().scene[id].position.x += 0.01);
                game.step_frames(1).unwrap();
                assert!(game.draw_stats().unwrap().quads as f32 > 90_000.0 / (views * views));
            }
        });
        println!("{} bytes a sprite, one in {moving} moving", used.bytes_current / 100_000);
        assert!(used.bytes_current < 300 * 100_000, "{} bytes", used.bytes_current / 100_000);
    }
    Ok(())
}

#[allow(dead_code)]
#[path = "../examples/honey-raid/main.rs"]
mod honey_raid;

/// The bee flies to and fro, and the game is started again whenever it ends.
#[test]
fn honey_raid_does_not_grow_in_an_hour_and_its_steady_frames_allocate_nothing() -> GameResult {
    let mut game = honey_raid::app().headless(honey_raid::start)?;
    let (mut held, mut at_starts, mut quiet, mut played) = (0, Vec::new(), 0, 0);
    for frame in 0..60 * 60 * 60 {
        let in_menu = game.screen::<honey_raid::raid::Raid>().is_none();
        let used = allocation_counter::measure(|| {
            if in_menu {
                game.tap(Key::Enter);
            }
            game.set_pad(0, Pad::LeftStickLeft, f32::from(frame / 70 % 2 == 0));
            game.set_pad(0, Pad::LeftStickRight, f32::from(frame / 70 % 2 == 1));
            game.step_frames(1).unwrap();
            game.draw_stats().unwrap();
        });
        held += used.bytes_current;
        (quiet, played) = (quiet + u32::from(used.count_total == 0), played + 1);
        at_starts.extend(in_menu.then_some(held));
    }
    let (early, late) = at_starts.split_at(at_starts.len() / 2);
    println!("{quiet} of {played} frames allocated nothing; held at each start: {at_starts:?}");
    // Caches fill and empty, so it is their peaks that are compared.
    assert!(early.len() > 5 && late.iter().max().unwrap() - early.iter().max().unwrap() < 1 << 20);
    // The bee makes a stinger in one frame of twelve, and the game spawns other things too.
    assert!(quiet > played / 4 * 3);
    Ok(())
}

#[test]
fn an_idle_interface_reuses_its_draw_list_and_allocates_nothing() -> GameResult {
    use multiplane::internals::{FastPath, fast_path_uses};
    use multiplane::{Flex, Interactive, Markup, Modal, Rows, ScrollView, Skin, TextField, Tooltip};

    let mut game = App::new("Idle").size((400.0, 900.0)).headless(|cx| {
        let button = || Widget::button("A button whose text is so long that it wraps", |_, _| ());
        let own = Interactive::new(|_, _, _| ()).focusable(true);
        let children = [
            Skin::new(Shape::rect((20.0, 99.0))).with(own).with(Tooltip::new("A tip")),
            Label::rich(Markup::new("[color=#f00]Rich[/color] text", &[])?).typewriter(100.0).into(),
            TextField::new("A name").into(),
            Widget::choice("Level", ["Easy", "Hard"], 0, |_, _, _| ()).into(),
            Layout::row(2.0).child(Node::new().child(Widget::toggle("On", true, |_, _, _| ()))),
            ScrollView::horizontal((0.0, 80.0)).paging(true).children([button(), button()]),
            ScrollView::vertical((0.0, 200.0)).with(Rows::new(100_000, 60.0, move |_, _| Ok(button()))),
        ];
        let dialog = Flex::column().width(300.0).with(Modal::new()).with(Shape::rect((9.0, 9.0))).children(children);
        cx.scene.add_child(cx.scene.hud(), dialog.with(Pinned::new((0.5, 1.0), 0.0)));
        Ok(())
    })?;
    game.move_pointer((200.0, 850.0));
    let mut play = |frames| {
        let before = fast_path_uses(&game.context().scene, FastPath::ReusedDrawList);
        let allocations = allocation_counter::measure(|| {
            for _ in 0..frames {
                game.step_frames(1).unwrap();
                assert!(game.draw_stats().unwrap().quads > 100);
            }
        });
        (allocations.count_total, fast_path_uses(&game.context().scene, FastPath::ReusedDrawList) - before)
    };
    assert!(play(63).0 > 0);
    assert_eq!(play(60), (0, 60));
    assert!(game.context().scene.each::<Label>().any(|(.., label)| label.text == "A tip"));
    Ok(())
}

#[test]
fn a_steady_frame_of_skeletons_with_riders_allocates_nothing() -> GameResult {
    let mut game = App::new("Steady").headless(|cx| {
        cx.assets.mount(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/rig"));
        for name in ["imp.json", "imp_ske.json"].repeat(20) {
            let (rig, place) = (cx.assets.rig(name)?, cx.random.point(Rect::new((40.0, 40.0), (200.0, 200.0))));
            let imp = cx.scene.add(multiplane::Skeleton::new(&rig).at(place));
            cx.scene.run(imp, rig.animation("wave")?.at_event(|_, _, _| ()).forever());
            cx.scene.run(imp, rig.animation("reach")?.layer(1).weight(0.5));
            cx.scene.ride(imp, "hand", Collider::circle(3.0))?;
        }
        Ok(())
    })?;
    let mut play = || {
        allocation_counter::measure(|| {
            for _ in 0..256 {
                game.step(1.0 / 32.0).unwrap();
                assert!(game.draw_stats().unwrap().quads > 100);
            }
        })
    };
    assert!(play().count_total > 0, "the counter sees the buffers grow");
    assert_eq!(play().count_total, 0);
    Ok(())
}

#[test]
fn a_long_piece_of_music_is_never_decoded_whole() -> GameResult {
    // Decoded, they are 38 MB and 2 MB. Most of what is allowed is the decoders' tables.
    for (name, most) in [("long.ogg", 3_000_000), ("tone.mp3", 1_500_000)] {
        let mut game = App::new("Music").headless(|_| Ok(()))?;
        game.listen(0.0);
        let memory = allocation_counter::measure(|| {
            let tone = game
                .context()
                .assets
                .sound(&format!("{}/tests/fixtures/music/{name}", env!("CARGO_MANIFEST_DIR")))
                .unwrap();
            game.context().audio.play_music(tone.pitch(60.0), 0.0);
            let is_loud = |_: &u32| game.listen(0.1).iter().any(|frame| frame[0] > 0.4);
            assert!((0..110).filter(is_loud).count() >= 2, "it plays to its end");
        });
        assert!(memory.bytes_max < most, "{name}: {}", memory.bytes_max);
    }
    Ok(())
}
