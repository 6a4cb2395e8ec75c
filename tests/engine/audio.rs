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
