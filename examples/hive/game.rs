//! The rules: what a blow does, what an item does, and how the game is won and lost.

use multiplane::*;

use super::bear::{self, Bear};
use super::bee::{Bee, FULL_HEALTH, Stinger};
use super::dialogue::{self, Dialogue};
use super::hud::Hud;
use super::menus::{Paused, Verdict};
use super::mites::{self, Mite, Nest, VIOLET};
use super::props::{self, Cave, burst, damage_number};
use super::satchel::{Item, Satchel};
use super::slots::Save;
use super::{BEE, CRATE, CREAM, FOE, HONEY, ITEM, PALM, QUEEN, STINGER, WALL, sound};

const POLLEN_REACH: f32 = 210.0;

/// Whatever can be stung.
pub struct Foe {
    pub health: i32,
}
impl Part for Foe {}

impl Foe {
    pub fn new(health: i32) -> Self {
        Self { health }
    }
}

pub struct Hive {
    pub save: Save,
    /// As it was last stored, to try again from.
    checkpoint: Save,
    pub cave: Cave,
    pub bees: Vec<Bee>,
    pub bear: Bear,
    pub(super) hud: Hud,
    is_over: bool,
}

impl Hive {
    pub fn new(cx: &mut Context, save: Save) -> GameResult<Self> {
        let cave = props::cave(cx)?;
        let place_of = |class: &str| {
            let thing = cave.things.iter().find(|thing| thing.class == class);
            thing.map(|thing| thing.position).ok_or(format!("the map has no {class}"))
        };
        let mut bees = Vec::new();
        for player in 0..usize::from(save.players.clamp(1, 2)) {
            bees.push(Bee::new(cx, player, place_of("start")? + Vec2::X * 40.0 * player as f32, cave.walls)?);
        }
        let bear = Bear::new(cx, place_of("bear")?)?;
        for thing in cave.things.iter().filter(|thing| !save.gone.contains(&thing.name)) {
            if thing.class == "nest" {
                mites::add_nest(cx, thing)?;
            } else if let Some(item) = Item::ALL.into_iter().find(|item| item.name() == thing.class) {
                let item = props::item(cx, item)?;
                cx.scene.add(item.at(thing.position).name(&thing.name));
            }
        }
        cx.set_audio_listener(Some(bees[0].node));
        let hud = Hud::new(&mut cx.scene, &bees, &save.name, cave.bounds);
        let hive = Self { checkpoint: save.clone(), save, cave, bees, bear, hud, is_over: false };
        if hive.save.gone.is_empty() {
            hive.queen_says(cx, 0.8, dialogue::WELCOME);
        } else if cx.scene.each::<Nest>().next().is_none() {
            hive.break_seal(cx)?;
        }
        Ok(hive)
    }

    fn queen_says(&self, cx: &mut Context, delay: f32, lines: &'static [&str]) {
        let name = self.save.name.clone();
        let speak = CallBlock::once(move |cx, _| cx.overlay(move |cx| Dialogue::new(cx, lines, &name)));
        cx.scene.run(cx.scene.root(), Delay::new(delay).then(speak));
    }

    pub fn open_satchel(&self, cx: &mut Context) {
        let counts = self.save.satchel.clone();
        cx.overlay(move |cx| Satchel::new(cx, &counts));
    }

    fn hurt(&mut self, cx: &mut Context, id: NodeId, damage: i32) -> GameResult {
        let Some((node, foe)) = cx.scene.node_and_part_mut::<Foe>(id) else { return Ok(()) };
        foe.health -= damage;
        let place = node.position;
        let is_dead = foe.health <= 0;
        let color = if damage > 6 { HONEY } else { CREAM };
        // What is large is hit so often that a full flash would leave it white.
        let (spread, glare) = if cx.scene.part::<Mite>(id).is_some() { (8.0, 1.0) } else { (48.0, 0.3) };
        cx.scene.add(damage_number(damage, color, place + cx.random.direction() * spread));
        cx.scene.run(id, Tween::flash(0.14, Color::WHITE.with_alpha(glare)));
        if is_dead { self.kill(cx, id, place) } else { Ok(()) }
    }

    fn kill(&mut self, cx: &mut Context, id: NodeId, place: Vec2) -> GameResult {
        let is_mite = cx.scene.part::<Mite>(id).is_some();
        let name = cx.scene.name(id).map(String::from);
        cx.scene.remove(id);
        let remains = cx.scene.add(burst(if is_mite { 7 } else { 90 }, VIOLET, place));
        let noise = sound(cx, if is_mite { "pop" } else { "boom" })?;
        if is_mite {
            cx.play_from(remains, noise.volume(0.4).pitch(1.5));
            return Ok(());
        }
        cx.audio.play(noise);
        self.hud.shake(&mut cx.scene, 9.0, 0.5);
        self.save.gone.extend(name);
        if id == self.bear.node && !std::mem::replace(&mut self.is_over, true) {
            self.save.has_won = true;
            cx.scene.run(cx.scene.root(), Delay::new(1.2).then(CallBlock::new(|cx, _| cx.overlay(Verdict::win))));
        } else if id != self.bear.node && cx.scene.each::<Nest>().next().is_none() {
            self.break_seal(cx)?;
            self.queen_says(cx, 1.0, dialogue::BEAR);
        }
        self.checkpoint = self.save.clone();
        self.checkpoint.store(cx);
        Ok(())
    }

    fn break_seal(&self, cx: &mut Context) -> GameResult {
        let walls = cx.scene.part_mut::<TileLayer>(self.cave.walls).ok_or("the walls are no tile layer")?;
        let is_seal = |&cell: &_| walls.info(cell).is_some_and(|tile| tile.class == "seal");
        let seal: Vec<_> = walls.tiles().map(|(cell, _)| cell).filter(is_seal).collect();
        for cell in seal {
            walls.set(cell, None)?;
        }
        Ok(())
    }

    fn take(&mut self, cx: &mut Context, id: NodeId) -> GameResult {
        let Some(&item) = cx.scene.part::<Item>(id) else { return Ok(()) };
        *self.save.satchel.entry(item).or_default() += 1;
        self.save.gone.extend(cx.scene.name(id).map(String::from));
        cx.scene.add(burst(14, HONEY, cx.scene[id].position));
        cx.scene.remove(id);
        let chime = sound(cx, "coin")?;
        cx.audio.play(chime);
        Ok(())
    }

    fn use_item(&mut self, cx: &mut Context, item: Item) -> GameResult {
        self.save.satchel.entry(item).and_modify(|count| *count -= 1);
        let places: Vec<_> = self.bees.iter().map(|bee| cx.scene[bee.node].position).collect();
        match item {
            Item::Honey => self.bees.iter_mut().for_each(|bee| bee.set_health(cx, bee.health + FULL_HEALTH * 3 / 5)),
            Item::Pollen => places.iter().try_for_each(|&place| self.burst_pollen(cx, place))?,
            Item::Jelly => self.save.stingers += 1,
        }
        for place in places {
            cx.scene.add(burst(if item == Item::Pollen { 110 } else { 24 }, HONEY, place));
        }
        let noise = sound(cx, if item == Item::Pollen { "boom" } else { "gift" })?;
        cx.audio.play(noise);
        Ok(())
    }

    fn burst_pollen(&mut self, cx: &mut Context, place: Vec2) -> GameResult {
        self.hud.shake(&mut cx.scene, 8.0, 0.4);
        for id in cx.scene.overlapping(Hitbox::Circle(POLLEN_REACH), place, 0.0, FOE | CRATE) {
            let away = (cx.scene[id].position - place).normalize_or_zero();
            cx.scene.change(id, |body: &mut Body| body.push(away * 900.0));
            self.hurt(cx, id, 40)?;
        }
        Ok(())
    }
}

impl Screen for Hive {
    fn fixed_update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        self.fly_bees(cx, dt)?;
        self.move_bear(cx)?;
        self.move_mites(cx, dt)
    }

    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        let bear = cx.scene.part::<Foe>(self.bear.node).filter(|_| self.bear.is_awake);
        let bear = bear.map(|bear| bear.health as f32 / bear::HEALTH as f32);
        self.hud.show(&mut cx.scene, &self.bees, bear);
        if self.bees.iter().all(|bee| bee.health == 0) && !std::mem::replace(&mut self.is_over, true) {
            let checkpoint = self.checkpoint.clone();
            let verdict = CallBlock::once(|cx, _| cx.overlay(|cx| Verdict::loss(cx, checkpoint)));
            cx.scene.run(cx.scene.root(), Delay::new(1.0).then(verdict));
        } else if cx.input.pressed("pause") {
            cx.overlay(Paused::new);
        } else if cx.input.pressed("satchel") && !self.is_over {
            self.open_satchel(cx);
        }
        Ok(())
    }

    fn resume(&mut self, cx: &mut Context) -> GameResult {
        cx.shared.remove::<Item>().map_or(Ok(()), |item| self.use_item(cx, item))
    }

    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        if let Some((stinger, foe)) = contact.between(STINGER, FOE) {
            let pierces = cx.scene.part::<Mite>(foe).is_some();
            match cx.scene.part_mut::<Stinger>(stinger) {
                Some(stinger) if pierces && stinger.pierces > 0 => stinger.pierces -= 1,
                _ => _ = cx.scene.remove(stinger),
            }
            let damage = cx.random.int(3..9);
            self.hurt(cx, foe, damage)?;
        } else if let Some((stinger, _)) = contact.between(STINGER, WALL) {
            cx.scene.remove(stinger);
        } else if let Some((_, item)) = contact.between(BEE, ITEM) {
            self.take(cx, item)?;
        } else if contact.between(BEE, QUEEN).is_some() && contact.impulse > 60.0 {
            self.queen_says(cx, 0.0, dialogue::ADVICE);
        } else if let Some((struck, _)) = contact.between(BEE, PALM) {
            let away = (cx.scene[struck].position - cx.scene.world_position(self.bear.node)).normalize_or_zero();
            cx.scene.change(struck, |body: &mut Body| body.push(away * 650.0));
            self.hud.shake(&mut cx.scene, 8.0, 0.3);
            for bee in self.bees.iter_mut().filter(|bee| bee.node == struck) {
                bee.wound(cx, 30)?;
            }
        }
        Ok(())
    }
}
