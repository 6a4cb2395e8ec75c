//! The cards, and what they look like.

use multiplane::*;

const SUITS: [(char, &str, u32); 4] =
    [('♠', "spades", 0x22202b), ('♥', "hearts", 0xd2383f), ('♣', "clubs", 0x22202b), ('♦', "diamonds", 0xd2383f)];
const RANKS: [&str; 13] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Card {
    suit: usize,
    rank: usize,
}

impl Part for Card {}

impl Card {
    pub fn deck() -> Vec<Self> {
        (0..52).map(|at| Self { suit: at / 13, rank: at % 13 }).collect()
    }

    pub fn damage(self) -> u32 {
        self.rank as u32 + 1
    }

    pub fn title(self) -> String {
        let (sign, suit, _) = SUITS[self.suit];
        format!("{sign} {} of {suit}", RANKS[self.rank])
    }

    pub fn face(self) -> NodeBuilder {
        let (sign, _, ink) = SUITS[self.suit];
        let paper = Shape::rounded_rect((64.0, 92.0), 8.0).fill(Color::hex(0xfff8e8)).stroke(1.5, Color::hex(0x6b5a50));
        let corner = Label::new(RANKS[self.rank]).font_size(18.0).fill(Color::hex(ink));
        let middle = Label::new(sign).font_size(38.0).fill(Color::hex(ink));
        paper.with(self).child(corner.anchor((0.0, 1.0)).at((-27.0, 45.0))).child(middle.at((0.0, -8.0)))
    }
}
