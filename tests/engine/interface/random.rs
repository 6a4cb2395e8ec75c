//! Random input on random nests of widgets.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use multiplane::prelude::*;
use multiplane::{
    Button, Flex, FocusRing, Gesture, Headless, Interactive, Modal, Random, Rows, ScrollView, Shield, TextField,
    Tooltip, WidgetState, internals,
};

use super::name_of;
use crate::support::*;

#[derive(Default)]
struct Seen {
    /// In this frame.
    fired: u32,
    total: u32,
    /// What has started on a node, and has not ended.
    open: HashSet<(NodeId, &'static str)>,
    story: Vec<String>,
}

#[derive(Clone, Default)]
struct Referee(Rc<RefCell<Seen>>);

fn lineage(scene: &Scene, id: NodeId) -> Vec<NodeId> {
    std::iter::successors(Some(id), |&id| scene.parent(id)).collect()
}

fn shows(scene: &Scene, id: NodeId) -> bool {
    lineage(scene, id).iter().all(|&id| scene[id].visible && scene[id].opacity > 0.0)
}

impl Referee {
    /// Nothing here is scaled, and only whole nests are turned, so boxes can be compared in a view's own space.
    fn fire(&self, scene: &Scene, id: NodeId) {
        assert!(shows(scene, id), "it is hidden");
        assert_ne!(scene.widget_state(id), WidgetState::Disabled);
        let above = lineage(scene, id);
        let dialogs: Vec<_> = scene.ids::<Modal>().into_iter().filter(|&id| shows(scene, id)).collect();
        let top = scene.children(scene.hud()).filter(|id| dialogs.contains(id)).last();
        assert!(top.is_none_or(|top| above.contains(&top)), "it is behind a dialog");
        let is_carried = above.iter().any(|&id| scene.part::<Interactive>(id).is_some_and(|it| it.draggable));
        for &view in above[1..].iter().filter(|&&view| scene.part::<ScrollView>(view).is_some() && !is_carried) {
            let own = Rect::centered(scene.to_local(view, scene.world_position(id)), scene.layout_size(id));
            assert!(own.intersects(Rect::centered(Vec2::ZERO, scene.layout_size(view))), "it is scrolled away");
        }
        let seen = &mut *self.0.borrow_mut();
        (seen.fired, seen.total) = (seen.fired + 1, seen.total + 1);
        seen.story.push(format!("{id:?}"));
    }

    fn listener(&self) -> Interactive {
        let referee = self.clone();
        Interactive::new(move |cx, id, gesture| {
            referee.0.borrow_mut().story.push(name_of(gesture));
            let (what, starts) = match gesture {
                Gesture::Tap(_) => return referee.fire(&cx.scene, id),
                Gesture::Press(_) | Gesture::Release => ("press", gesture != Gesture::Release),
                Gesture::DragStart(_) | Gesture::DragEnd => ("drag", gesture != Gesture::DragEnd),
                Gesture::HoverStart | Gesture::HoverEnd => ("hover", gesture == Gesture::HoverStart),
                Gesture::FocusStart | Gesture::FocusEnd => ("focus", gesture == Gesture::FocusStart),
                _ => return,
            };
            let open = &mut referee.0.borrow_mut().open;
            assert!(if starts { open.insert((id, what)) } else { open.remove(&(id, what)) }, "{gesture:?} out of turn");
        })
    }

    fn button(&self) -> Widget {
        let referee = self.clone();
        Widget::button("Go", move |cx, id| referee.fire(&cx.scene, id))
    }

    fn nest(&self, random: &mut Random, depth: u32) -> NodeBuilder {
        let size = vec2(random.range(80.0..300.0), random.range(80.0..300.0));
        let referee = self.clone();
        let container: NodeBuilder = match random.index(if depth == 0 { 7 } else { 16 }) {
            0 | 1 => return self.button().with(Tooltip::new("tip")),
            2 => return Widget::toggle("On", false, move |cx, id, _| referee.fire(&cx.scene, id)).into(),
            3 => return Widget::slider("Level", 0.5, |_, _, _| ()).into(),
            4 => return TextField::new("text").submitted(move |cx, id, _| referee.fire(&cx.scene, id)).into(),
            5 | 6 => {
                let listener = self.listener().focusable(true).draggable(random.chance(0.5)).takes_drops(true);
                return Sprite::solid((70.0, 50.0)).with(listener);
            }
            7 => return ScrollView::vertical(size).with(Rows::new(500, 30.0, move |_, _| Ok(referee.button()))),
            8 | 9 => ScrollView::vertical(size).into(),
            10 => ScrollView::horizontal(size).paging(random.chance(0.5)).into(),
            11 => ScrollView::both(size).bounces(false).into(),
            12 => Flex::grid(2).with(Shield::new()),
            13 => Flex::row().padding(9.0).with(self.listener().keeps_drags(random.chance(0.5))),
            _ => Flex::column().gap(3.0).into(),
        };
        container.children((0..2 + random.index(5)).map(|_| self.nest(random, depth - 1)).collect::<Vec<_>>())
    }
}

const SCREEN: Vec2 = vec2(320.0, 480.0);

/// Does one thing, and returns how many times that may fire something.
fn act(game: &mut Headless, random: &mut Random, places: &mut [Vec2; 3]) -> u32 {
    let keys = [Key::Up, Key::Down, Key::Left, Key::Right, Key::Tab, Key::Escape, Key::PageDown, Key::Home];
    let presses: [Button; 3] = [Key::Enter.into(), Key::Space.into(), Pad::South.into()];
    // The last is the mouse.
    let pointer = random.index(3);
    let place = &mut places[pointer];
    let choice = random.index(16);
    match choice {
        0 | 1 => *place = random.point(Rect::new(Vec2::ZERO, SCREEN)),
        2..6 => *place += random.direction() * random.range(0.0..25.0),
        _ => {}
    }
    match (choice, pointer) {
        (0..6, 2) => game.move_pointer(*place),
        (0..6, _) => game.touch(pointer as u64, *place),
        (6 | 7, 2) => game.press(Pointer::Primary),
        (8 | 9, 2) => game.release(Pointer::Primary),
        (6..10, _) => game.lift(pointer as u64),
        (10, _) => game.tap(*random.choose(&presses).unwrap()),
        (11 | 12, _) => game.tap(*random.choose(&keys).unwrap()),
        (13, _) => game.turn_wheel(random.direction() * 3.0),
        (14, _) => game.type_text("a"),
        (_, 0) => game.cancel_touch(1),
        (_, 1) if random.chance(0.2) => game.lose_focus(),
        _ => game.leave_window(),
    }
    u32::from((6..=10).contains(&choice))
}

fn meddle(game: &mut Headless, random: &mut Random, referee: &Referee) {
    let scene = game.scene();
    let all = [scene.ids::<Widget>(), scene.ids::<Interactive>(), scene.ids::<ScrollView>(), scene.ids::<Modal>()];
    let Some(&id) = random.choose(&all[random.clone().index(4)]) else { return };
    match random.index(8) {
        0 => scene[id].visible ^= true,
        1 => scene[id].opacity = 1.0 - scene[id].opacity,
        2 => scene.change(id, |widget: &mut Widget| widget.enabled ^= true),
        3 => scene.change(id, |it: &mut Interactive| it.enabled ^= true),
        4 => scene.set_focus(id),
        5 => _ = scene.remove(id),
        6 if all[3].len() < 2 => {
            let dialog = Flex::column().with(Modal::new()).child(referee.nest(random, 1)).at(SCREEN / 2.0);
            scene.add_child(scene.hud(), dialog);
        }
        _ => all[3].iter().for_each(|&dialog| _ = scene.remove(dialog)),
    }
}

/// Returns how many times anything fired, all that was reported, and the last state.
fn play(seed: u64, draws: bool) -> (u32, Vec<String>, u64) {
    let (random, referee, game) = (&mut Random::new(seed), Referee::default(), &mut game());
    game.context().theme.focus_ring = if seed.is_multiple_of(2) { FocusRing::Always } else { FocusRing::AfterKey };
    for parent in [game.scene().root(), game.scene().hud()] {
        let nest = referee.nest(random, 3).at(SCREEN / 2.0).rotation(*random.choose(&[0.0, 0.0, 30.0, 90.0]).unwrap());
        game.scene().add_child(parent, nest);
    }
    let mut places = [SCREEN / 2.0; 3];
    for _ in 0..500 {
        let allowed: u32 = (0..random.index(4)).map(|_| act(game, random, &mut places)).sum();
        game.steps(1, *random.choose(&[0.0, 0.016, 0.016, 0.1]).unwrap());
        let fired = std::mem::take(&mut referee.0.borrow_mut().fired);
        assert!(fired <= allowed, "seed {seed}: {allowed} presses fired {fired} times");
        if random.chance(0.04) {
            meddle(game, random, &referee);
            game.steps(1, 0.0);
        }
        if draws {
            game.draw_stats().unwrap();
        }
    }
    game.lose_focus();
    game.leave_window();
    game.steps(60, 0.1);
    let (scene, seen) = (game.scene(), referee.0.take());
    assert!(
        seen.open.iter().all(|&(id, what)| !scene.contains(id) || (what == "focus" && scene.focus() == Some(id))),
        "seed {seed}: {:?} never ended",
        seen.open
    );
    for id in [scene.ids::<Widget>(), scene.ids::<Interactive>()].concat() {
        assert!(![WidgetState::Held, WidgetState::Hovered].contains(&scene.widget_state(id)), "seed {seed}");
    }
    for (.., view) in scene.each::<ScrollView>() {
        assert!(
            !view.is_moving() && view.offset() == view.offset().clamp(Vec2::ZERO, view.max_offset()),
            "seed {seed}"
        );
    }
    internals::validate(scene).unwrap();
    (seen.total, seen.story, scene.state_hash())
}

#[test]
fn nothing_unseen_fires_nothing_fires_twice_and_no_press_is_left_stuck() {
    let mut fired = 0;
    for seed in seeds(150) {
        // The referee does not know the seed, and this shows only for a failure.
        println!("seed {seed}");
        let undrawn = play(seed, false);
        assert!(seed % 5 != 0 || undrawn == play(seed, true), "drawing has changed seed {seed}");
        fired += undrawn.0;
    }
    assert!(fired > 3000, "only {fired}");
}
