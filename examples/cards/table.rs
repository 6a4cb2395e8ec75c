//! The fight: a hand to drag onto the foe, and a deck to draw from.

use multiplane::*;

use super::card::Card;
use super::menu::Foe;
use super::{GOLD, WOOD, board, dialog, heading, page};

const HAND: usize = 5;

pub struct Table {
    pub foe: Foe,
    pub deck: Vec<Card>,
    pub hand: NodeId,
    name: String,
    portrait: NodeId,
    health: NodeId,
}

impl Table {
    pub fn new(cx: &mut Context, foe: Foe, name: String) -> GameResult<Self> {
        let lit = Interactive::new(|cx, portrait, gesture| match gesture {
            Gesture::DragEnter(_) => cx.scene[portrait].color = GOLD,
            Gesture::DragLeave(_) => cx.scene[portrait].color = Color::WHITE,
            _ => {}
        });
        let text = |text: String, size| Label::new(text).font_size(size).align(Align::Center);
        let portrait = Flex::column().justify(Justify::Center).with(board(WOOD)).with(FlexItem::new().grow(1.0));
        let portrait =
            portrait.child(text(foe.sign.into(), 96.0)).child(text(format!("♥ {}", foe.health), 28.0).name("health"));
        let buttons = [
            Widget::button_on("Deck", Self::open_deck).name("deck"),
            Widget::button("Give up", |cx, _| cx.pop()).name("give up"),
        ];
        let rows = [
            heading(foe.name),
            portrait.with(lit.takes_drops(true)).name("foe"),
            Flex::row().height(120.0).gap(2.0).justify(Justify::Center).name("hand"),
            Flex::grid(2).gap(12.0).children(buttons),
        ];
        page(cx, rows);

        let mut deck = Card::deck();
        cx.random.shuffle(&mut deck);
        let find = |name| cx.scene.find(name).ok_or(name);
        let mut table = Self { foe, deck, name, hand: find("hand")?, portrait: find("foe")?, health: find("health")? };
        (1..HAND).for_each(|_| table.draw(cx, 0));
        let greeting = "So, [color=gold]{name}[/color], you know [link=rules]the rules[/link]?[pause=0.4] \
                        Then [wave]play a card[/wave], if you dare.";
        table.say(cx, greeting, |_| ())?;
        Ok(table)
    }

    fn say(&self, cx: &mut Context, line: &str, then: fn(&mut Context)) -> GameResult {
        let line = TextStyles::new().color("gold", GOLD).markup(line, &[("name", &self.name)])?;
        dialog::say(cx, line, then);
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context, from: usize) {
        let card = self.deck.remove(from);
        let tip = Tooltip::new(format!("{}\nDoes {} damage.", card.title(), card.damage()));
        let handle = Interactive::on(Self::handle_card).draggable(true).focusable(true);
        let deal = MoveTo::new(0.25, Vec2::ZERO).ease(Curve::CubicOut);
        cx.scene.add_child(self.hand, card.face().with(handle).with(tip).at((0.0, -200.0)).running(deal));
    }

    fn handle_card(&mut self, cx: &mut Context, card: NodeId, gesture: Gesture) -> GameResult {
        match gesture {
            Gesture::HoverStart | Gesture::FocusStart => _ = cx.scene.run(card, ScaleTo::new(0.1, 1.15)),
            Gesture::HoverEnd | Gesture::FocusEnd => _ = cx.scene.run(card, ScaleTo::new(0.1, 1.0)),
            Gesture::DropOn(_) | Gesture::Tap(_) => return self.play(cx, card),
            _ => {}
        }
        Ok(())
    }

    fn play(&mut self, cx: &mut Context, card: NodeId) -> GameResult {
        let damage = cx.scene.part::<Card>(card).map_or(0, |card| card.damage());
        cx.scene.remove(card);
        self.foe.health = self.foe.health.saturating_sub(damage);
        cx.scene.set_text(self.health, format_args!("♥ {}", self.foe.health));
        cx.scene.run(self.portrait, Shake::new(0.25, (6.0, 3.0)));
        if self.foe.health > 0 {
            return Ok(());
        }
        self.say(cx, "[shake]Beaten![/shake] Well played, [color=gold]{name}[/color]. ★", Context::pop)
    }

    /// Lists what is left of the deck. A row draws its card, while the hand has room.
    fn open_deck(&mut self, cx: &mut Context, _: NodeId) {
        let dialog = dialog::open(cx, |cx, dialog| _ = cx.scene.remove(dialog));
        let has_room = cx.scene.children(self.hand).count() < HAND;
        let rows = Rows::on(self.deck.len(), 36.0, move |table: &mut Self, _, row| {
            let draw = Widget::button_on(table.deck[row].title(), move |table: &mut Self, cx, _| {
                table.draw(cx, row);
                cx.scene.remove(dialog);
            });
            Ok(draw.enabled(has_room))
        });
        let list = ScrollView::vertical((0.0, 300.0)).with(Flex::column().gap(4.0).padding_xy((12.0, 2.0)));
        cx.scene
            .add_child(dialog, Label::new(if has_room { "Draw a card" } else { "Your hand is full" }).font_size(20.0));
        cx.scene.add_child(dialog, list.with(rows).name("list"));
    }
}

impl Screen for Table {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        if cx.scene.modal().is_some() {
            return Ok(());
        }
        if cx.input.pressed("Deck") {
            self.open_deck(cx, self.hand);
        } else if cx.input.pressed("Give up") {
            cx.pop();
        }
        Ok(())
    }
}
