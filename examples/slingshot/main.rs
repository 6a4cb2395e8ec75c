//! Break every pot of honey with five stones. Pull the stone back and let go, or aim with the arrow keys and press space.
//! A stone cuts a rope. It needs the feature `physics`; try `--debug`.

pub mod fields;
pub mod sling;

use fields::{FIELDS, GROUND, POT, Pot, ROPE, STONE, Strand};
use multiplane::*;
use sling::Sling;

pub const STONES: u32 = 5;
const INK: Color = Color::hex(0x2b1b24);
const HONEY: Color = Color::hex(0xffc933);
/// The impulse that breaks a pot.
const CRACK: f32 = 130.0;
/// The longest that a shot is waited for, in seconds.
const PATIENCE: f32 = 5.0;

fn main() -> GameResult {
    app().flags().run(|cx| Round::new(cx, 0))
}

pub fn app() -> App {
    App::new("Slingshot").size((960.0, 540.0))
}

pub struct Round {
    field: usize,
    sling: Sling,
    stones: u32,
    since_shot: f32,
    tally: NodeId,
    pub won: Option<bool>,
}

impl Round {
    pub fn new(cx: &mut Context, field: usize) -> GameResult<Self> {
        fields::meadow(cx)?;
        FIELDS[field](&mut cx.scene);
        let tally = Label::new("").font_size(22.0).outline(2.5, INK).with(Pinned::new((0.0, 1.0), 14.0));
        let tally = cx.scene.add_child(cx.scene.hud(), tally);
        Ok(Self { field, sling: Sling::new(&mut cx.scene), stones: STONES, since_shot: PATIENCE, tally, won: None })
    }

    fn end(&mut self, cx: &mut Context, won: bool) -> GameResult {
        self.won = Some(won);
        let next = (self.field + usize::from(won)) % FIELDS.len();
        let (heading, label) = match (won, next) {
            (true, 0) => ("Every pot is broken!", "Play again"),
            (true, _) => ("Sweet!", "Next field"),
            (false, _) => ("Out of stones", "Try again"),
        };
        let heading = Label::new(heading).font_size(52.0).fill(HONEY).outline(5.0, INK);
        let button = Widget::button(label, move |cx, _| {
            cx.transition(Transition::cross_fade(0.4)).replace(move |cx| Self::new(cx, next))
        });
        cx.scene.add_child(
            cx.scene.hud(),
            Layout::column(14.0).with(Pinned::new((0.5, 0.75), 0.0)).child(heading).child(button),
        );
        cx.audio.play(cx.assets.sound(if won { "sounds/win.wav" } else { "sounds/lose.wav" })?);
        Ok(())
    }
}

impl Screen for Round {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        self.since_shot += dt;
        let is_loaded = self.won.is_none() && self.stones > 0 && self.since_shot > 0.8;
        if self.sling.update(cx, is_loaded, dt) {
            (self.stones, self.since_shot) = (self.stones - 1, 0.0);
            cx.audio.play(cx.assets.sound("sounds/jump.wav")?);
        }
        cx.scene.retain::<Body>(|_, node, _| node.position.y > -200.0);

        let pots = cx.scene.each::<Pot>().count();
        cx.scene
            .set_text(self.tally, format_args!("Field {}    Pots {pots}    Stones {}", self.field + 1, self.stones));
        let is_still =
            self.since_shot > PATIENCE || cx.scene.each::<Body>().all(|(.., body)| body.velocity.length() < 2.0);
        if self.won.is_none() && (pots == 0 || (self.stones == 0 && self.since_shot > 1.0 && is_still)) {
            self.end(cx, pots == 0)?;
        }
        Ok(())
    }

    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        if let Some((_, link)) = contact.between(STONE, ROPE)
            && let Some(&Strand(rope)) = cx.scene.part(link)
        {
            cx.scene.remove(link);
            cx.scene.remove(rope);
            cx.audio.play(cx.assets.sound("sounds/sting.wav")?);
        } else if let Some((pot, _)) = contact.between(POT, Group::ALL)
            && (contact.impulse > CRACK || contact.between(POT, GROUND).is_some())
        {
            let splash = Emitter::burst(40).life(0.4..0.9).speed(60.0..260.0).gravity((0.0, -700.0)).start_size(12.0);
            cx.scene.add(splash.start_color(HONEY).at(cx.scene[pot].position));
            cx.scene.remove(pot);
            cx.audio.play(cx.assets.sound("sounds/pop.wav")?);
        } else if contact.impulse > 1500.0 {
            cx.scene.camera.shake(3.0, 0.2);
            cx.audio.play(cx.assets.sound("sounds/boom.wav")?.volume(0.4));
        }
        Ok(())
    }
}
