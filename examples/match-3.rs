//! Swipe a gem towards its neighbour, or tap one and then the other, to swap them. Line up three or more of a kind to score.

use multiplane::*;

const COLUMNS: usize = 7;
const CELLS: usize = COLUMNS * 8;
const PITCH: f32 = 42.0;
const MIDDLE: Vec2 = vec2(160.0, 200.0);
// Each kind has its own number of sides, so that colour is not the only cue.
const KINDS: [(u32, usize); 5] = [(0xff5d73, 4), (0xffc933, 5), (0x4cd98a, 6), (0x4db5ff, 24), (0xc58bff, 3)];

type Kinds = [usize; CELLS];

// Tiles are picked, not gems, since they make bigger targets for a finger.
struct Tile(usize);
impl Part for Tile {}

pub struct Board {
    kinds: Kinds,
    gems: Vec<NodeId>,
    tray: NodeId,
    cursor: NodeId,
    label: NodeId,
    chosen: Option<usize>,
    /// The cell and the point at which the pointer went down, until it has swiped or come up.
    pressed: Option<(usize, Vec2)>,
    busy: bool,
    chain: usize,
    score: usize,
}

pub fn app() -> App {
    App::new("Match 3").size((320.0, 480.0))
}

fn main() -> GameResult {
    app().flags().run(Board::new)
}

fn place(cell: usize) -> Vec2 {
    vec2((cell % COLUMNS) as f32 - 3.0, (cell / COLUMNS) as f32 - 3.5) * PITCH
}

fn adjacent(a: usize, b: usize) -> bool {
    (a % COLUMNS).abs_diff(b % COLUMNS) + (a / COLUMNS).abs_diff(b / COLUMNS) == 1
}

fn matched(kinds: &Kinds) -> Vec<usize> {
    let across = (0..CELLS).filter(|i| i % COLUMNS < COLUMNS - 2).map(|i| [i, i + 1, i + 2]);
    let up = (0..CELLS - 2 * COLUMNS).map(|i| [i, i + COLUMNS, i + 2 * COLUMNS]);
    let runs: Vec<_> =
        across.chain(up).filter(|run| run.iter().all(|&i| kinds[i] == kinds[run[0]])).flatten().collect();
    (0..CELLS).filter(|cell| runs.contains(cell)).collect()
}

fn legal_move(kinds: &Kinds) -> Option<(usize, usize)> {
    let pairs = (0..CELLS).flat_map(|a| [(a, a + 1), (a, a + COLUMNS)]);
    pairs.filter(|&(a, b)| b < CELLS && adjacent(a, b)).find(|&(a, b)| {
        let mut kinds = *kinds;
        kinds.swap(a, b);
        !matched(&kinds).is_empty()
    })
}

fn gem(kind: usize, position: Vec2) -> NodeBuilder {
    let (color, sides) = KINDS[kind];
    let corner = |i| Vec2::from_angle(std::f32::consts::TAU * i as f32 / sides as f32).perp();
    let face = |radius: f32| Shape::polygon((0..sides).map(|i| corner(i) * radius));
    let body = face(15.0).fill(Color::hex(color)).stroke(4.0, Color::hex(color));
    body.at(position).child(face(9.0).opacity(0.35))
}

fn vanish(gem: NodeId) -> Target {
    Target::new(gem, ScaleTo::new(0.22, 0.0).ease(Curve::BackIn).then(RemoveSelf))
}

impl Board {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        cx.scene.background = Color::hex(0x1b1638);
        let size = vec2(7.0, 8.0) * PITCH + 8.0;
        let tile = |i| Shape::rounded_rect((40.0, 40.0), 8.0).at(place(i)).opacity(0.06).with(Tile(i));
        let tray = Shape::rounded_rect(size, 12.0).fill(Color::hex(0x2a2356)).at(MIDDLE).with(Clip::centered(size));
        let tray = cx.scene.add(tray.children((0..CELLS).map(tile)));
        let cursor = Shape::rounded_rect((40.0, 40.0), 8.0).fill(Color::CLEAR).stroke(2.0, Color::WHITE);
        let cursor = cx.scene.add_child(tray, cursor.visible(false));
        cx.scene.add(Label::new("SCORE").font_size(14.0).opacity(0.6).at((160.0, 448.0)));
        let label = cx.scene.add(Label::new("0").font_size(40.0).at((160.0, 415.0)));
        let (kinds, gems) = ([0; CELLS], Vec::new());
        let mut board =
            Self { kinds, gems, tray, cursor, label, chosen: None, pressed: None, busy: true, chain: 0, score: 0 };
        board.deal(cx, tray);
        Ok(board)
    }

    fn wait(&mut self, cx: &mut Context, tweens: Spawn, next: fn(&mut Self, &mut Context, NodeId)) {
        self.busy = true;
        cx.scene.run(self.tray, tweens.then(CallBlock::on(next)));
    }

    fn slide(&self, cell: usize, seconds: f32, curve: Curve) -> Target {
        Target::new(self.gems[cell], MoveTo::new(seconds, place(cell)).ease(curve))
    }

    fn deal(&mut self, cx: &mut Context, _: NodeId) {
        while !matched(&self.kinds).is_empty() || legal_move(&self.kinds).is_none() {
            self.kinds = std::array::from_fn(|_| cx.random.index(KINDS.len()));
        }
        let above = |i| gem(self.kinds[i], place(i) + vec2(0.0, 8.5 * PITCH));
        self.gems = (0..CELLS).map(|i| cx.scene.add_child(self.tray, above(i))).collect();
        let drops = (0..CELLS).map(|i| self.slide(i, 0.6 + (i % COLUMNS) as f32 * 0.04, Curve::BounceOut));
        self.wait(cx, drops.collect(), Self::clear);
    }

    fn swap(&mut self, a: usize, b: usize) -> Spawn {
        self.kinds.swap(a, b);
        self.gems.swap(a, b);
        Spawn::new([a, b].map(|cell| self.slide(cell, 0.16, Curve::SineInOut)))
    }

    fn play(&mut self, cx: &mut Context, a: usize, b: usize) {
        self.chain = 0;
        let mut tweens = self.swap(a, b);
        if matched(&self.kinds).is_empty() {
            tweens = Spawn::new([tweens.then(self.swap(a, b))]);
        }
        self.wait(cx, tweens, Self::clear);
    }

    fn clear(&mut self, cx: &mut Context, _: NodeId) {
        let cells = matched(&self.kinds);
        if !cells.is_empty() {
            self.chain += 1;
            self.score += 10 * cells.len() * self.chain;
            cx.scene.set_text(self.label, self.score);
            for &cell in &cells {
                let sparks = Emitter::burst(12).life(0.5).speed(30.0..110.0);
                cx.scene.add(sparks.color(Color::hex(KINDS[self.kinds[cell]].0)).at(MIDDLE + place(cell)));
            }
            self.wait(cx, cells.iter().map(|&cell| vanish(self.gems[cell])).collect(), Self::fall);
        } else if legal_move(&self.kinds).is_none() {
            self.wait(cx, self.gems.iter().copied().map(vanish).collect(), Self::deal);
        } else {
            self.busy = false;
        }
    }

    fn fall(&mut self, cx: &mut Context, _: NodeId) {
        let gone = matched(&self.kinds);
        for column in 0..COLUMNS {
            // Counting on past the top row gives each new gem a place to fall from.
            let sources = (column..).step_by(COLUMNS).filter(|cell| !gone.contains(cell));
            for (to, from) in (column..CELLS).step_by(COLUMNS).zip(sources) {
                if from < CELLS {
                    (self.kinds[to], self.gems[to]) = (self.kinds[from], self.gems[from]);
                } else {
                    self.kinds[to] = cx.random.index(KINDS.len());
                    self.gems[to] = cx.scene.add_child(self.tray, gem(self.kinds[to], place(from)));
                }
            }
        }
        self.wait(cx, (0..CELLS).map(|cell| self.slide(cell, 0.45, Curve::BounceOut)).collect(), Self::clear);
    }

    fn cell_at(scene: &mut Scene, point: Vec2) -> Option<usize> {
        let tile = scene.pick_with::<Tile>(point)?;
        scene.part::<Tile>(tile).map(|tile| tile.0)
    }

    fn tap(&mut self, cx: &mut Context, point: Vec2) {
        let Some(cell) = Self::cell_at(&mut cx.scene, point).filter(|_| !self.busy) else { return };
        self.pressed = Some((cell, point));
        match self.chosen.take() {
            Some(other) if adjacent(other, cell) => self.play(cx, other, cell),
            other => self.chosen = (other != Some(cell)).then_some(cell),
        }
    }

    fn swipe(&mut self, cx: &mut Context, cell: usize, way: Vec2) {
        let way = if way.x.abs() > way.y.abs() { Vec2::X * way.x.signum() } else { Vec2::Y * way.y.signum() };
        (self.chosen, self.pressed) = (None, None);
        if let Some(other) = Self::cell_at(&mut cx.scene, MIDDLE + place(cell) + way * PITCH) {
            self.play(cx, cell, other);
        }
    }
}

impl Screen for Board {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        // A slow frame may have both clicks of a move.
        for point in cx.input.clicks().collect::<Vec<_>>() {
            self.tap(cx, point);
        }
        if let Some(((cell, start), pointer)) = self.pressed.zip(cx.input.pointer())
            && !self.busy
            && pointer.distance(start) > PITCH / 2.0
        {
            self.swipe(cx, cell, pointer - start);
        }
        self.pressed = self.pressed.filter(|_| cx.input.held(Pointer::Primary) && !self.busy);
        cx.scene[self.cursor].position = place(self.chosen.unwrap_or(0));
        cx.scene[self.cursor].visible = self.chosen.is_some();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_legal_move_scores_and_the_board_fills_again() -> GameResult {
        let mut game = app().headless(Board::new)?;
        game.step_frames(60)?;
        let (a, b) = legal_move(&game.screen::<Board>().unwrap().kinds).unwrap();
        for cell in [a, b] {
            game.click(MIDDLE + place(cell));
            game.step_frames(1)?;
        }
        game.step_frames(900)?;
        let board = game.screen::<Board>().unwrap();
        assert!(board.score >= 30 && !board.busy && matched(&board.kinds).is_empty());
        for (cell, gem) in board.gems.clone().into_iter().enumerate() {
            assert!(game.context().scene[gem].position.distance(place(cell)) < 0.01);
        }
        Ok(())
    }

    #[test]
    fn a_swipe_makes_a_move_and_so_do_two_clicks_in_one_frame() -> GameResult {
        for swipe_frames in [None, Some(0), Some(3)] {
            let mut game = app().headless(Board::new)?;
            game.step_frames(60)?;
            let (a, b) = legal_move(&game.screen::<Board>().unwrap().kinds).unwrap();
            let [from, to] = [a, b].map(|cell| MIDDLE + place(cell));
            if let Some(frames) = swipe_frames {
                game.touch(0, from);
                game.step_frames(frames)?;
                game.touch(0, from.lerp(to, 0.6));
                game.lift(0);
            } else {
                game.click(from);
                game.click(to);
            }
            game.step_frames(60)?;
            assert!(game.screen::<Board>().unwrap().score >= 30, "{swipe_frames:?}");
        }
        Ok(())
    }
}
