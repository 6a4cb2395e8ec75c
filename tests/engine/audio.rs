//! Mixes into a buffer, and checks the samples.

use multiplane::prelude::*;
use multiplane::{Bus, Headless, Sound};

use crate::support::*;

/// A second at a steady level.
fn level(level: f32) -> Sound {
    Sound::from_samples(48_000, [[level; 2]; 48_000]).unwrap()
}

fn listening() -> Headless {
    let mut game = game();
    game.listen(0.0);
    game
}

fn heard(game: &mut Headless, seconds: f32) -> Vec2 {
    game.listen(seconds).last().copied().unwrap().into()
}

#[test]
fn sounds_add_up_by_their_volumes_buses_and_pans() {
    let game = &mut listening();
    let audio = &mut game.context().audio;
    let id = audio.play(level(0.4).volume(0.5));
    audio.play(level(0.1).pan(1.0).bus(Bus::new("voices")));
    assert_near(heard(game, 0.1), (0.2, 0.2 + 0.1 * 2f32.sqrt()), 1e-3);
    game.context().audio.set_bus_volume(Bus::new("voices"), 0.0);
    game.context().audio.set_bus_volume(Bus::MASTER, 0.5);
    game.context().audio.set_volume(id, 1.0);
    assert_near(heard(game, 0.1), (0.2, 0.2), 1e-3);
    assert_eq!(heard(game, 1.0), Vec2::ZERO);
}

#[test]
fn pitch_multiplies_the_frequency() {
    let tone =
        Sound::from_samples(8000, (0..8000).map(|at| [(at as f32 * std::f32::consts::TAU / 80.0 + 0.1).sin(); 2]))
            .unwrap();
    for (pitch, cycles) in [(1.0, 25), (2.0, 50), (f32::NAN, 25)] {
        let mut game = listening();
        game.context().audio.play(tone.clone().pitch(pitch));
        assert_eq!(game.listen(0.25).windows(2).filter(|pair| pair[0][0] > 0.0 && pair[1][0] <= 0.0).count(), cycles);
    }
}

#[test]
fn music_loops_and_fades_from_one_piece_to_the_next() {
    let (game, first) = (&mut game(), level(0.5).pan(-1.0));
    let id = game.context().audio.play_music(first.clone(), 0.0);
    assert_near(heard(game, 2.5), (0.707, 0.0), 1e-3);
    assert_eq!(game.context().audio.play_music(first, 1.0), id);
    game.context().audio.play_music(level(0.5).pan(1.0), 1.0);
    assert_near(heard(game, 0.5), (0.459, 0.459), 0.02);
    assert_near(heard(game, 0.6), (0.0, 0.707), 1e-3);
    game.context().audio.stop_music(0.2);
    assert_eq!(heard(game, 0.3), Vec2::ZERO);
}

#[test]
fn an_action_plays_a_sound_when_its_turn_comes() {
    let (mut game, ..) = playing(Delay::new(1.0).then(PlaySound::new(level(0.25))));
    for (dt, expected) in [(0.9, 0.0), (0.2, 0.25)] {
        game.step(dt).unwrap();
        assert_near(heard(&mut game, 0.1), (expected, expected), 1e-3);
    }
}

#[test]
fn wav_and_ogg_load_and_damage_is_an_error() {
    for (name, seconds) in [("sounds/pop.wav", 0.22), ("sounds/raid.ogg", 12.8)] {
        let mut game = game();
        let assets = &mut game.context().assets;
        assert!((assets.sound(name).unwrap().duration() - seconds).abs() < 0.001, "{name}");
        let bytes = assets.bytes(name).unwrap();
        assets.mount_files([("cut", bytes[..30].to_vec())]);
        assert!(assets.sound("cut").unwrap_err().to_string().contains("cut: damaged or unsupported"));
    }
}

#[test]
fn mp3_has_the_length_of_its_original_and_a_long_piece_loops_with_no_gap() -> GameResult {
    let assets = |name| with_fixtures("").context().assets.sound(name);
    assert_eq!(assets("sound/click.mp3")?.duration(), assets("sound/click.wav")?.duration());
    // Each is 32 s of a tone of 100 Hz.
    for name in ["music/tone.mp3", "music/tone.ogg"] {
        let (mut game, tone) = (listening(), assets(name)?);
        assert_eq!(tone.duration(), 32.0);
        game.context().audio.play(tone.clone().pitch(6.0).looping(true));
        let heard = game.listen(11.0);
        let ideal = |at: usize| 0.488 * ((at % 80) as f32 / 80.0 * std::f32::consts::TAU).sin();
        let worst = heard.iter().enumerate().map(|(at, frame)| (frame[0] - ideal(at)).abs()).fold(0.0, f32::max);
        assert!(worst < 0.1, "{name} is off by {worst}");

        let mut game = listening();
        game.context().audio.play(tone.pitch(60.0));
        assert_eq!(
            game.listen(1.0).iter().rposition(|frame| frame[0] != 0.0).map(|last| (last + 50) / 100),
            Some(256),
            "{name}"
        );
    }
    Ok(())
}

#[test]
fn a_format_that_is_not_taken_is_named_with_what_to_convert_it_to() {
    let opus = [&b"OggS"[..], &[0; 24], b"OpusHead"].concat();
    for (bytes, name) in [
        (&b"fLaC\0\0\0\x22"[..], "FLAC"),
        (b"\0\0\0\x20ftypM4A ", "M4A"),
        (&opus, "Opus"),
        (b"MThd", "MIDI"),
        (b"\xff\xf1\x50\x80", "AAC"),
    ] {
        let mut game = game();
        game.context().assets.mount_files([("song.ogg", bytes.to_vec())]);
        let message = game.context().assets.sound("song.ogg").unwrap_err().to_string();
        assert!(message.contains(name) && message.contains("convert it to Ogg Vorbis"), "{message}");
    }
}

/// A second that rises from 0 to 1, so that its level tells how far it has got.
fn ramp() -> Sound {
    Sound::from_samples(48_000, (0..48_000).map(|at| [at as f32 / 48_000.0; 2])).unwrap()
}

#[test]
fn a_bus_is_paused_resumed_and_stopped_by_itself() {
    let game = &mut listening();
    game.context().audio.play(ramp().pan(-1.0).volume(0.5f32.sqrt()));
    game.context().audio.play_music(level(0.5).pan(1.0), 0.0);
    assert_near(heard(game, 0.2), (0.2, 0.707), 0.02);
    // Only the last word before the mixer's next turn counts.
    game.context().audio.resume_bus(Bus::EFFECTS);
    game.context().audio.pause_bus(Bus::EFFECTS);
    assert_near(heard(game, 5.0), (0.0, 0.707), 0.02);
    game.context().audio.pause_bus(Bus::MASTER);
    game.context().audio.resume_bus(Bus::EFFECTS);
    assert_eq!(heard(game, 5.0), Vec2::ZERO);
    game.context().audio.stop_bus(Bus::MUSIC, 9.0);
    game.listen(0.1);
    game.context().audio.resume_bus(Bus::MASTER);
    assert_near(heard(game, 0.2), (0.4, 0.0), 0.02);
    game.context().audio.stop_bus(Bus::MASTER, 0.1);
    assert_eq!(heard(game, 0.15), Vec2::ZERO);
}

#[test]
fn the_oldest_voice_of_a_capped_sound_makes_way() {
    let (game, capped) = (&mut listening(), ramp().max_voices(2));
    for _ in 0..3 {
        game.context().audio.play(capped.clone());
        game.listen(0.1);
    }
    assert_near(heard(game, 0.1), Vec2::splat(0.3 + 0.2), 0.01);
    (0..50).for_each(|_| _ = game.context().audio.play(capped.clone()));
    assert_near(heard(game, 0.1), Vec2::splat(0.2), 0.01);
}

#[test]
fn thirty_hits_in_a_frame_do_not_clip_and_the_mix_comes_back_up() -> GameResult {
    let game = &mut listening();
    let hit = game.context().assets.sound("sounds/boom.wav")?;
    (0..30).for_each(|_| _ = game.context().audio.play(hit.clone()));
    let loud = game.listen(hit.duration());
    let peak = loud.as_flattened().iter().fold(0f32, |peak, sample| peak.max(sample.abs()));
    assert!((0.9..0.99).contains(&peak), "{peak}");
    assert!(loud.iter().filter(|frame| frame[0].abs() > 0.97).count() * 100 < loud.len(), "the wave is flattened");
    game.context().audio.play(level(0.99).looping(true));
    game.listen(2.0);
    assert_eq!(heard(game, 0.1), Vec2::splat(0.99));
    Ok(())
}

#[test]
fn a_sound_on_a_node_has_distance_and_pan_waits_with_it_and_ends_with_it() -> GameResult {
    let game = &mut listening();
    let bee = game
        .scene()
        .add(Node::new().at((160.0, 240.0)).running(PlaySound::from_node(level(0.5).looping(true).range(400.0))));
    let mut after = |change: &dyn Fn(&mut Context)| {
        change(game.context());
        game.step(0.1).unwrap();
        heard(game, 0.1)
    };
    assert_near(after(&|_| ()), (0.5, 0.5), 1e-3);
    assert_near(after(&|cx| cx.scene[bee].position.y += 200.0), (0.125, 0.125), 1e-3);
    let left = after(&|cx| cx.scene.camera.position = vec2(360.0, 440.0));
    assert!(left.x > 1.5 * left.y && (left.length() - 0.125 * 2f32.sqrt()).abs() < 1e-3, "{left}");
    assert_near(after(&|cx| cx.set_audio_listener(Some(bee))), (0.5, 0.5), 1e-3);
    assert_eq!(after(&|cx| cx.scene.pause(bee)), Vec2::ZERO);
    assert_near(after(&|cx| cx.scene.resume(bee)), (0.5, 0.5), 1e-3);
    assert_eq!(after(&|cx| cx.push(|_| Ok(()))), Vec2::ZERO);
    assert_near(after(&|cx| cx.pop()), (0.5, 0.5), 1e-3);
    assert_eq!(after(&|cx| _ = cx.scene.remove(bee)), Vec2::ZERO);
    Ok(())
}

#[test]
fn an_mp3_has_all_its_packets_whatever_its_header_says_and_whatever_is_around_them() -> GameResult {
    let [bare, tone] = ["sound/bare_vbr.mp3", "music/tone.mp3"].map(|name| std::fs::read(fixture(name)).unwrap());
    let format = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x55\0\x01\0\x22\x56\0\0\0\0\0\0\x01\0\0\0data\xff\xff\xff\xff";
    for (what, bytes, seconds, reports) in [
        ("no header", bare.clone(), 2.06, 0),
        ("junk first", [b"APETAGEX and so on", &bare[..]].concat(), 2.06, 0),
        ("a cut packet first", [&bare[30..60], &bare[..]].concat(), 2.06, 0),
        ("in a WAV file", [format, &bare[..]].concat(), 2.06, 0),
        ("joined", tone.repeat(2), 64.3, 0),
        ("cut short", tone.repeat(2)[..tone.len() * 31 / 32].into(), 31.1, 1),
    ] {
        let mut game = listening();
        game.context().assets.mount_files([("a.mp3", bytes)]);
        let sound = game.context().assets.sound("a.mp3")?;
        assert_eq!(game.warnings().len(), reports, "{what}");
        game.context().audio.play(sound.clone().pitch(20.0));
        let heard = game.listen(4.0).iter().rposition(|frame| frame[0] != 0.0).unwrap_or(0) as f32 / 2400.0;
        let is_near = |length: f32| (length / seconds - 1.0).abs() < 0.01;
        assert!(is_near(heard) && is_near(sound.duration()), "{what}: {heard} of {}", sound.duration());
    }
    Ok(())
}

#[test]
fn what_is_unheard_takes_no_voice_and_the_nearest_loops_get_them() -> GameResult {
    let game = &mut listening();
    let (torch, hit) = (level(0.1).looping(true).range(300.0).max_voices(2), level(0.001).max_voices(2));
    let torches = Vec::from_iter((0..200).map(|at| game.scene().add(Node::new().at((100.0 * at as f32, 0.0)))));
    torches.iter().for_each(|&node| _ = game.context().play_from(node, torch.clone()));
    (0..200).for_each(|_| _ = game.context().audio.play(hit.clone()));
    game.context().audio.play(level(0.5).looping(true));
    let mut listen_at = |node| {
        game.context().set_audio_listener(Some(node));
        game.step(0.1).unwrap();
        heard(game, 0.1).element_sum() / 2.0
    };
    // The one that it is at, and a neighbour at four ninths of that.
    for node in [torches[0], torches[150]] {
        assert!((listen_at(node) - 0.645).abs() < 0.005, "{}", listen_at(node));
    }
    game.context().push(|cx| {
        cx.set_audio_listener(Some(cx.scene.root()));
        Ok(())
    });
    game.step(0.1)?;
    game.context().pop();
    game.step_frames(2)?;
    let position = game.scene()[torches[150]].position;
    game.scene().camera.position = position + 9000.0;
    game.step(0.1)?;
    assert!(heard(game, 0.1).element_sum() > 1.25, "the screen has kept its listener");
    Ok(())
}
