use multiplane::prelude::*;

use crate::support::*;

fn seconds(game: &mut multiplane::Headless, file: &str, name: &str) -> (Vec<f32>, u32) {
    let animation = game.context().assets.atlas(file).unwrap().animation(name).unwrap();
    (animation.frames().iter().map(|frame| frame.duration).collect(), animation.loops)
}

#[test]
fn aseprite_tags_keep_the_order_of_the_file_and_do_not_repeat_their_ends() {
    let mut game = with_fixtures("atlas");
    assert_eq!(seconds(&mut game, "aseprite.json", "bounce"), (vec![0.1, 0.2, 0.3, 0.2], 1));
    assert_eq!(seconds(&mut game, "aseprite.json", "Back"), (vec![0.3, 0.2, 0.1], 2));
    assert_eq!(seconds(&mut game, "aseprite.json", "thrice"), (vec![0.3, 0.2, 0.1, 0.2, 0.3, 0.2, 0.1], 1));
}

#[test]
fn cocos_animations_find_their_sheets() {
    let mut game = with_fixtures("atlas");
    assert_eq!(seconds(&mut game, "dance1.plist", "dance"), (vec![0.5, 0.5], 1));
    assert_eq!(seconds(&mut game, "dance2.plist", "dance"), (vec![0.25, 0.5], 2));
}

#[test]
fn any_file_of_a_multipack_gives_all_of_it() {
    for file in ["hash.json", "array.json"] {
        let atlas = with_fixtures("atlas").context().assets.atlas(file).unwrap();
        assert_eq!((atlas.frames().count(), atlas.animation("both").unwrap().frames().len()), (2, 2));
        assert_eq!(atlas.anchor("a").unwrap(), vec2(0.5, 0.0));
    }
}

#[test]
fn numbered_frames_make_an_animation_in_the_order_of_their_numbers() {
    let atlas = with_fixtures("atlas").context().assets.atlas("new.atlas").unwrap();
    let widths: Vec<_> = atlas.animation("run").unwrap().frames().iter().map(|frame| frame.image.size().x).collect();
    assert_eq!(widths, [2.0, 1.0]);
    assert_eq!(atlas.panel("box", (50.0, 50.0)).unwrap().borders, [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_wrong_name_suggests_the_nearest() {
    let mut game = with_fixtures("atlas");
    let message = game.context().assets.atlas("cocos3.plist").unwrap().sprite("frist").unwrap_err().to_string();
    assert!(message.ends_with(r#"cocos3.plist: there is no frame "frist"; the nearest is "first.png""#), "{message}");
    let message = game.context().assets.atlas("aseprite.json").unwrap().animation("bonce").unwrap_err().to_string();
    assert!(message.ends_with(r#"no animation "bonce"; the nearest is "bounce""#), "{message}");
}

#[test]
fn a_grid_is_cut_row_by_row() {
    let mut game = with_fixtures("map");
    let grid = game.context().assets.grid_with_gaps("tiles.png", (8, 8), 1, 1).unwrap();
    assert_eq!(grid.animation("").unwrap().frames().len(), 4);
    assert_eq!(grid.animation_of(2..4, 0.1).unwrap().frames()[0].image, grid.image("2").unwrap());
    let message = game.context().assets.grid("tiles.png", (20, 8)).unwrap_err().to_string();
    assert!(message.ends_with("no cell of 20x8 fits in the image, which is 19x19"), "{message}");
}

#[test]
fn untidy_files_give_what_clean_ones_do() {
    for file in ["cocos0.plist", "cocos2.plist", "aseprite.json", "old.atlas", "starling.xml"] {
        let text = fixture_text(&format!("atlas/{file}"));
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let named = |path: &str| {
            text.replace("sheet.png", &path.replace('\\', if file.ends_with("json") { "\\\\" } else { "\\" }))
        };
        let forms = [
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            named("SHEET.PNG"),
            named(r"C:\Users\Zoë\Art\sheet.png"),
            named("/Users/zoë/art/sheet.png"),
            named(r".\moved\..\sheet.png"),
            text.replace("<integer>13</integer>", "<string>13</string>").replace(": 13,", r#": "13.0","#),
        ];
        for bytes in forms.map(String::into_bytes).into_iter().chain([utf16]) {
            let mut game = with_fixtures("atlas");
            game.context().assets.mount_files([("Größe.txt", bytes)]);
            assert_eq!(
                game.context().assets.atlas("größe.txt").unwrap().image("a").unwrap().size(),
                vec2(6.0, 10.0),
                "{file}"
            );
        }
    }
}
