//! The inspector, worked by pointer and keys. The window is 1280 by 720, and so is the design size.

use multiplane::*;

use crate::support::{Shorthand, assert_near, drawn};

const SIZE: Vec2 = vec2(1280.0, 720.0);
const CLICK_SELECTS: Vec2 = vec2(1070.0, 706.0);
const SEARCH: Vec2 = vec2(1140.0, 682.0);
const FIRST_ROW: Vec2 = vec2(1140.0, 660.0);
const FIELD_X: Vec2 = vec2(1110.0, 410.0);
const VISIBLE: Vec2 = vec2(1110.0, 256.0);
const END_OF_FIRST_BAR: Vec2 = vec2(1156.0, 219.0);
const FIRST_PAUSE: Vec2 = vec2(1210.0, 219.0);

struct Honeycomb;
impl Part for Honeycomb {}

struct Game {
    bee: NodeId,
    comb: NodeId,
    clicks: Vec<Vec2>,
    typed: String,
}

impl Screen for Game {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        self.clicks.extend(cx.input.clicks());
        self.typed += cx.input.text();
        Ok(())
    }
}

fn game() -> GameResult<Headless> {
    App::new("Inspected").size(SIZE).headless(|cx| {
        cx.debugger.enabled = true;
        let bee = cx.scene.add(Sprite::solid((80.0, 80.0)).at((300.0, 300.0)).name("Queen bee"));
        let hive = cx.scene.add(Node::new().at((900.0, 500.0)));
        let comb = cx.scene.add_child(hive, Sprite::solid((60.0, 60.0)).with(Honeycomb));
        Ok(Game { bee, comb, clicks: Vec::new(), typed: String::new() })
    })
}

fn inspected() -> GameResult<(Headless, NodeId, NodeId)> {
    let mut game = game()?;
    game.tap(Key::F10);
    game.step_frames(2)?;
    let &Game { bee, comb, .. } = game.screen().unwrap();
    Ok((game, bee, comb))
}

/// Where a point of the game's screen is shown, beside the panel.
fn beside_panel(point: impl Into<Vec2>) -> Vec2 {
    let share = 1010.0 / SIZE.x;
    point.into() * share + Vec2::Y * SIZE.y * (1.0 - share) / 2.0
}

fn click(game: &mut Headless, point: Vec2) -> GameResult {
    game.click(point);
    game.step_frames(40)
}

fn enter(game: &mut Headless, field: Vec2, text: &str) -> GameResult {
    click(game, field)?;
    game.tap(Key::End);
    for _ in 0..20 {
        game.tap(Key::Backspace);
        game.step_frames(1)?;
    }
    game.type_text(text);
    game.tap(Key::Enter);
    game.step_frames(3)
}

#[test]
fn a_click_selects_and_a_field_edits_while_the_game_hears_neither() -> GameResult {
    let (mut game, bee, comb) = inspected()?;
    click(&mut game, beside_panel((300.0, 300.0)))?;
    enter(&mut game, FIELD_X, "412,5")?;
    assert_eq!(game.scene()[bee].position, vec2(412.5, 300.0));
    for no_number in ["", "east", "NaN", "1e300"] {
        enter(&mut game, FIELD_X, no_number)?;
        assert_eq!(game.scene()[bee].position.x, 412.5, "{no_number}");
    }
    click(&mut game, VISIBLE)?;
    assert!(!game.scene()[bee].visible && game.scene()[comb].visible);
    let Game { clicks, typed, .. } = game.screen().unwrap();
    assert!(clicks.is_empty() && typed.is_empty());
    Ok(())
}

#[test]
fn the_search_finds_names_and_parts_in_folded_branches() -> GameResult {
    let (mut game, bee, comb) = inspected()?;
    for (words, found) in [("honeyc", comb), ("QUEEN", bee)] {
        enter(&mut game, SEARCH, words)?;
        click(&mut game, FIRST_ROW)?;
        enter(&mut game, FIELD_X, "7")?;
        assert_eq!(game.scene()[found].position.x, 7.0, "{words}");
    }
    Ok(())
}

#[test]
fn a_bar_scrubs_an_action_and_a_switch_lets_it_go_on() -> GameResult {
    let (mut game, bee, _) = inspected()?;
    let turn = game.scene().run(bee, RotateBy::new(100.0, 100.0));
    click(&mut game, beside_panel((300.0, 300.0)))?;
    click(&mut game, END_OF_FIRST_BAR - Vec2::X * 25.0)?;
    let sought = game.scene().elapsed(turn).unwrap();
    assert!(game.scene().is_paused(turn) && (30.0..90.0).contains(&sought), "{sought}");
    assert!((game.scene()[bee].rotation - sought).abs() < 1e-3);
    click(&mut game, FIRST_PAUSE)?;
    assert!(game.scene()[bee].rotation > sought + 0.5);
    Ok(())
}

#[test]
fn the_free_camera_moves_the_picture_and_nothing_that_the_game_can_see() -> GameResult {
    let mut uninspected = game()?;
    uninspected.step_frames(44)?;
    let (mut game, bee, _) = inspected()?;
    let before = drawn(&mut game)[0];
    game.move_pointer((500.0, 200.0));
    game.press(Pointer::Primary);
    game.step_frames(1)?;
    game.move_pointer((600.0, 200.0));
    game.step_frames(1)?;
    game.release(Pointer::Primary);
    game.step_frames(40)?;
    assert_near(drawn(&mut game)[0] - before, (100.0, 0.0), 0.5);
    assert_eq!(game.scene().state_hash(), uninspected.scene().state_hash());
    assert_eq!(game.scene().camera.position, SIZE / 2.0);

    click(&mut game, beside_panel((300.0, 300.0)) + Vec2::X * 100.0)?;
    enter(&mut game, FIELD_X, "1")?;
    assert_eq!(game.scene()[bee].position.x, 1.0, "it selects through the free camera");
    Ok(())
}

#[test]
fn a_switch_gives_the_pointer_back_to_the_game_in_its_own_points() -> GameResult {
    let (mut game, ..) = inspected()?;
    click(&mut game, CLICK_SELECTS)?;
    click(&mut game, beside_panel((900.0, 500.0)))?;
    let clicks = &game.screen::<Game>().unwrap().clicks;
    assert_eq!(clicks.len(), 1);
    assert_near(clicks[0], (900.0, 500.0), 1.5);
    Ok(())
}

#[test]
fn it_outlasts_its_node_its_screen_and_any_size_of_window() -> GameResult {
    let (mut game, bee, _) = inspected()?;
    click(&mut game, beside_panel((300.0, 300.0)))?;
    game.scene().remove(bee);
    enter(&mut game, FIELD_X, "5")?;
    click(&mut game, beside_panel((900.0, 500.0)))?;
    game.context().replace(|cx| Ok(_ = cx.scene.add(Sprite::solid((9.0, 9.0)))));
    for (width, height) in [(1280, 720), (1, 1), (300, 2000), (4000, 30), (1280, 720)] {
        game.resize(width, height);
        game.step_frames(20)?;
        assert!(game.draw_stats()?.quads > 0);
    }
    assert_eq!(game.warnings(), [""; 0]);
    Ok(())
}

#[test]
fn without_the_overlay_its_key_is_the_games() -> GameResult {
    let mut game = game()?;
    game.context().debugger.enabled = false;
    game.tap(Key::F10);
    click(&mut game, SEARCH)?;
    assert_eq!(game.screen::<Game>().unwrap().clicks, [SEARCH]);
    Ok(())
}
