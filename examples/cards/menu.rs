//! The first screen: a name, and a pager of foes.

use multiplane::*;

use super::table::Table;
use super::{WOOD, board, heading, options, page};

#[derive(Clone, Copy)]
pub struct Foe {
    pub name: &'static str,
    pub sign: char,
    pub health: u32,
}

const FOES: [Foe; 3] = [
    Foe { name: "The Jester", sign: '♣', health: 12 },
    Foe { name: "The Duchess", sign: '♦', health: 24 },
    Foe { name: "The Old King", sign: '♠', health: 40 },
];

pub struct Menu {
    pub name: String,
    pub pager: NodeId,
    dots: NodeId,
}

impl Menu {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        let field = TextField::new("").placeholder("Your name").max_length(16);
        let field = field.changed_on(|menu: &mut Menu, _, _, name| menu.name = name.into());
        let pager = ScrollView::horizontal((0.0, 0.0)).paging(true).with(FlexItem::new().grow(1.0));
        let rows = [
            heading("♠ Cards ♥"),
            field.name("name"),
            pager.name("pager").children(FOES.map(Self::foe_page)),
            Label::new("").align(Align::Center).name("dots"),
            Widget::button("Options", |cx, _| cx.push(options::screen)).name("options"),
        ];
        // Each slides in to its place, a little after the one above.
        let slide =
            |turn: u8| Delay::new(0.05 * f32::from(turn)).then(MoveTo::new(0.3, Vec2::ZERO).ease(Curve::CubicOut));
        page(cx, (0..).zip(rows).map(|(turn, row)| row.at((-360.0, 0.0)).running(slide(turn))));
        let find = |name| cx.scene.find(name).ok_or(name);
        Ok(Self { name: String::new(), pager: find("pager")?, dots: find("dots")? })
    }

    fn foe_page(foe: Foe) -> NodeBuilder {
        let fight = Widget::button_on("Fight", move |menu: &mut Menu, cx, _| {
            let name = if menu.name.trim().is_empty() { "stranger".into() } else { menu.name.clone() };
            cx.push(move |cx| Table::new(cx, foe, name));
        });
        let text = |text: String, size| Label::new(text).font_size(size).align(Align::Center);
        let column = Flex::column().padding(24.0).justify(Justify::Between).with(board(WOOD));
        let about = [text(foe.name.into(), 24.0), text(foe.sign.into(), 96.0), text(format!("♥ {}", foe.health), 20.0)];
        let card = column.with(FlexItem::new().grow(1.0)).children(about).child(fight.name(foe.name));
        Flex::column().padding_xy((6.0, 0.0)).child(card)
    }
}

impl Screen for Menu {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        let page = cx.scene.part::<ScrollView>(self.pager).map_or(0, ScrollView::page);
        let dots = ["● ○ ○", "○ ● ○", "○ ○ ●"][page];
        if cx.scene.part::<Label>(self.dots).is_some_and(|label| label.text != dots) {
            cx.scene.set_text(self.dots, dots);
        }
        Ok(())
    }
}
