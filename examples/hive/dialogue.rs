//! The queen's speeches, which stop the game while they are typed out.

use multiplane::*;

use super::{HONEY, board, text};

pub const WELCOME: &[&str] = &[
    "{name}, wake up! [pause=0.3]Mites have made [color=mite]three nests[/color] in our comb. Your map shows where.",
    "Hold [color=gold]{sting}[/color] to sting, and keep moving. What you find goes in your satchel, under [color=gold]E[/color].",
];
pub const ADVICE: &[&str] = &["Mites cannot climb crates, {name}. Shove one into a tunnel, and sting from behind it."];
pub const BEAR: &[&str] = &[
    "That was the last nest! [pause=0.5]But what is that [shake]scratching[/shake]?",
    "The red seal has broken. It is [color=gold]the bear[/color], {name}. Keep clear of his paw!",
];

pub struct Dialogue {
    /// The last comes first.
    lines: Vec<Markup>,
    speech: NodeId,
}

impl Dialogue {
    /// The player's name is a value of the template, so it is shown as it was typed, brackets and all.
    pub fn new(cx: &mut Context, lines: &[&str], name: &str) -> GameResult<Self> {
        let styles = TextStyles::new().color("gold", HONEY).color("mite", Color::hex(0xd090ff));
        let sting = super::controls::key_for(&cx.input, "Sting", 0);
        let lines = lines.iter().rev().map(|line| styles.markup(line, &[("name", &name), ("sting", &sting)]));

        let frame = Flex::row().width(720.0).padding(18.0).gap(18.0).align(FlexAlign::Center).with(board());
        let portrait = super::props::queen(cx)?;
        let frame = frame.with(Pinned::new((0.5, 0.0), 20.0)).child(portrait.with(FlexItem::new().width(80.0)));
        let frame = cx.scene.add_child(cx.scene.hud(), frame);
        let speech = text("", 20.0).align(Align::Left).typewriter(45.0).with(FlexItem::new().width(510.0));
        let speech = cx.scene.add_child(frame, speech);
        cx.scene.add_child(frame, Widget::button_on("▶", Self::go_on).size((52.0, 52.0)));

        let mut dialogue = Self { lines: lines.collect::<Result<_, _>>()?, speech };
        dialogue.go_on(cx, speech);
        Ok(dialogue)
    }

    /// Shows the rest of the line, or else the next.
    fn go_on(&mut self, cx: &mut Context, _: NodeId) {
        let Some(speech) = cx.scene.part_mut::<Label>(self.speech) else { return };
        if speech.is_typing() {
            speech.finish_typing();
        } else if let Some(line) = self.lines.pop() {
            speech.set_markup(line);
        } else {
            cx.pop();
        }
    }
}

impl Screen for Dialogue {}
