//! Each finger, and the mouse's button, from going down to coming up. A press has one owner at a time.

mod gestures;
mod scrolls;
mod widgets;

use glam::Vec2;

use self::scrolls::Scroll;
use super::track::Track;
use super::{Handling, target};
use crate::input::{Key, MOUSE, Touch};
use crate::scene::Scene;
use crate::scene::action::OpaqueCallback;
use crate::scene::tree::NodeId;
use crate::ui::parts::{Axis, Gesture, Interactive, TextField, Widget, WidgetKind};
use crate::ui::pieces::Role;
use crate::ui::state::{is_live, top_modal};
use crate::view::Seen;

/// A press is a drag once it has gone this share of the design size's shorter side.
const SLOP: f32 = 1.0 / 48.0;
/// A drag that ends faster than so many slops a second is a flick.
const FLICK: f32 = 24.0;
/// In seconds.
const LONG_PRESS: f64 = 0.5;
const DOUBLE_TAP: f64 = 0.3;

pub(super) fn slop(scene: &Scene) -> f32 {
    scene.size().min_element() * SLOP
}

struct Press {
    /// As of this frame.
    touch: Touch,
    track: Track,
    /// The place from which its next drag is measured.
    reported: Vec2,
    owner: Seen,
    /// What it began on, and that node's ancestors. Those may outlast it.
    lineage: Vec<NodeId>,
    grip: Grip,
    is_drag: bool,
    is_long: bool,
    /// Whether it can no longer be a tap or press a widget: it has stopped a fling, shown a tooltip or been one of two.
    is_muted: bool,
    /// Whether its owner shows as held down.
    is_down: bool,
}

enum Grip {
    /// Its owner is live, and has been told of it.
    Engaged(Engagement),
    /// Its owner is not. It may yet become a drag for an ancestor.
    Idle,
    Scroll(Scroll),
    /// It is outside the dialog that is its owner.
    Backdrop,
    /// Nothing more comes of it.
    Spent,
}

#[derive(Default)]
struct Engagement {
    has_dragged: bool,
    has_placed_caret: bool,
    /// Tells the widget that it began on from any other.
    widget: Option<OpaqueCallback>,
    /// If it has picked its owner up: from the pointer to that node's anchor, in the space of its parent.
    carry: Option<Vec2>,
    /// What that would be dropped on.
    over: Option<NodeId>,
}

impl Press {
    fn is_mouse(&self) -> bool {
        self.touch.id == MOUSE
    }

    fn engages(&self, node: NodeId) -> bool {
        self.owner.node == node && matches!(self.grip, Grip::Engaged(_))
    }

    fn is_tap(&self) -> bool {
        !(self.is_drag || self.is_muted || self.touch.cancelled)
    }
}

#[derive(Default)]
pub(super) struct Presses {
    /// The one that is being worked on is taken out, so that the rest can be looked at.
    all: Vec<Press>,
    clock: f64,
    /// A tap that another would make double: its node, place and time.
    last_tap: Option<(NodeId, Vec2, f64)>,
}

/// Keeps a tap on an interface that is not yet listening from reaching the game behind it.
pub(super) fn swallow(handling: &mut Handling) {
    for at in 0..handling.input.touches.len() {
        let start = handling.input.touches[at].start;
        if top_modal(handling.scene).is_some() || target::pressed_at(handling.scene, start).is_some() {
            handling.input.consume_touch(at);
        }
    }
}

impl Presses {
    pub fn step(&mut self, handling: &mut Handling) {
        self.clock += f64::from(handling.dt);
        // A finger may have been lifted while another screen was on top.
        let is_of = |press: &Press, touch: &Touch| (touch.id, touch.start) == (press.touch.id, press.touch.start);
        while let Some(at) = (self.all.iter())
            .position(|press| !handling.input.touches.iter().any(|touch| is_of(press, touch) && !touch.began))
        {
            let mut press = self.all.remove(at);
            self.let_go(handling, &mut press);
        }
        let carries = |press: &Press| matches!(&press.grip, Grip::Engaged(engagement) if engagement.carry.is_some());
        if handling.input.pressed(Key::Escape) && self.all.iter().any(carries) {
            handling.input.consume(Key::Escape);
            self.spend_others(handling, carries);
        }
        for at in 0..handling.input.touches.len() {
            let touch = handling.input.touches[at];
            let found = match touch.began {
                true if touch.consumed => None,
                true => self.begin(handling, touch),
                false => self.all.iter().position(|press| is_of(press, &touch)).map(|at| self.all.remove(at)),
            };
            let Some(mut press) = found else { continue };
            if press.owner.node != handling.scene.root()
                || target::takes_presses(&handling.scene.tree, press.owner.node.index)
            {
                handling.input.consume_touch(at);
            }
            self.advance(handling, &mut press, touch);
            if touch.ended {
                self.end(handling, &mut press);
            } else {
                self.all.push(press);
            }
        }
        self.note_held(handling);
    }

    /// For when another screen comes over this one. A plain widget keeps its press, and may yet be released.
    pub fn suspend(&mut self, handling: &mut Handling) {
        let is_over = |scene: &Scene, press: &Press| match press.grip {
            Grip::Engaged(_) => scene.part::<Interactive>(press.owner.node).is_some(),
            Grip::Scroll(_) | Grip::Backdrop => true,
            Grip::Idle | Grip::Spent => false,
        };
        let over: Vec<_> = self.all.iter().filter(|it| is_over(handling.scene, it)).map(|it| it.touch.id).collect();
        self.spend_others(handling, |press| over.contains(&press.touch.id) && !matches!(press.grip, Grip::Spent));
        self.note_held(handling);
    }

    fn note_held(&self, handling: &mut Handling) {
        handling.state.held.clear();
        handling.state.held.extend(self.all.iter().filter(|press| press.is_down).map(|press| press.owner.node));
    }

    /// Whether any is scrolling.
    pub fn is_scrolling(&self) -> bool {
        self.all.iter().any(|press| matches!(press.grip, Grip::Scroll(_)))
    }

    /// Keeps those of fingers from firing.
    pub fn mute_fingers(&mut self) {
        self.all.iter_mut().filter(|press| !press.is_mouse()).for_each(|press| press.is_muted = true);
    }

    fn begin(&mut self, handling: &mut Handling, touch: Touch) -> Option<Press> {
        handling.input.is_steering = false;
        let scene = &mut *handling.scene;
        let hit = target::pressed_at(scene, touch.start);
        let roles =
            hit.iter().flat_map(|hit| scene.tree.lineage(hit.node.index).map_while(|it| scene.tree.parts.get(it)));
        let role: Option<Role> = roles.last().copied();
        let found = hit.and_then(|hit| {
            let owner = target::owner_of(scene, hit.node)?;
            Some((hit.at(owner), Grip::Idle))
        });
        let outside = top_modal(scene).map(|modal| (Seen::directly(modal), Grip::Backdrop));
        let screen = scene.part::<Interactive>(scene.root()).map(|_| (Seen::directly(scene.root()), Grip::Idle));
        let found = found.or(outside).or(screen);
        if handling.state.editing != found.as_ref().map(|(owner, _)| owner.node) {
            handling.state.edit(scene, None);
        }

        let (owner, grip) = found?;
        let is_muted = scrolls::catch_flings(scene, owner.node);
        let lineage = target::lineage(scene, owner.node).collect();
        let (track, reported) = (Track::new(touch.start), touch.start);
        let mut press = Press {
            touch,
            track,
            reported,
            owner,
            lineage,
            grip,
            is_drag: false,
            is_long: false,
            is_muted,
            is_down: false,
        };
        match (&press.grip, role) {
            (Grip::Idle, Some(Role::BarAcross)) => self.take_bar(handling, &mut press, 0),
            (Grip::Idle, Some(Role::BarDown)) => self.take_bar(handling, &mut press, 1),
            (Grip::Backdrop, _) => self.spend_others(handling, |other| matches!(other.grip, Grip::Backdrop)),
            (Grip::Idle, _) if !is_muted => self.engage(handling, &mut press),
            _ => {}
        }
        Some(press)
    }

    /// Makes a press its owner's, if that is live.
    fn engage(&mut self, handling: &mut Handling, press: &mut Press) {
        let node = press.owner.node;
        if !is_live(handling.scene, node) {
            return;
        }
        // A widget or a field has only the last press, so that two fingers do not fire it twice.
        if handling.scene.has::<Widget>(node.index) || handling.scene.has::<TextField>(node.index) {
            self.spend_others(handling, |other| other.engages(node));
        }
        let mut is_first = true;
        for other in self.all.iter_mut().filter(|other| other.engages(node)) {
            (other.is_muted, press.is_muted, is_first) = (true, true, false);
        }
        press.grip = Grip::Engaged(Engagement::default());
        if is_first {
            handling.tell(node, Gesture::Press(press.touch.start));
        }
    }

    fn spend_others(&mut self, handling: &mut Handling, is_in_the_way: impl Fn(&Press) -> bool) {
        while let Some(at) = self.all.iter().position(&is_in_the_way) {
            let mut other = self.all.remove(at);
            self.let_go(handling, &mut other);
            other.grip = Grip::Spent;
            self.all.push(other);
        }
    }

    fn advance(&mut self, handling: &mut Handling, press: &mut Press, touch: Touch) {
        let before = press.track.position();
        // The frame in which a finger is lifted says nothing of how fast it was going.
        if !(touch.ended && touch.position == before) {
            press.track.advance(if touch.began { 0.0 } else { handling.dt }, touch.position);
        }
        press.touch = touch;
        let is_engaged = matches!(press.grip, Grip::Engaged(_));
        if touch.cancelled || (is_engaged && !is_live(handling.scene, press.owner.node)) {
            self.let_go(handling, press);
        }
        if !press.is_drag && touch.position.distance(touch.start) > slop(handling.scene) && !touch.cancelled {
            press.is_drag = true;
            self.hand_over(handling, press);
        }
        match &press.grip {
            Grip::Engaged(_) => {
                widgets::advance(handling, press);
                self.advance_gestures(handling, press, before);
            }
            Grip::Scroll(scroll) => scroll.follow(handling.scene, press.owner, touch.position),
            Grip::Idle | Grip::Backdrop | Grip::Spent => {}
        }
    }

    /// Gives a press that has become a drag to whichever of its owner and that one's ancestors wants it most.
    fn hand_over(&mut self, handling: &mut Handling, press: &mut Press) {
        let is_pinching = self.all.iter().any(|other| other.engages(press.owner.node));
        if is_pinching || !matches!(press.grip, Grip::Engaged(_) | Grip::Idle) {
            return;
        }
        let (mut at_its_end, mut draggable) = (None, None);
        let first = press.lineage.iter().find(|&&id| handling.scene.contains(id));
        for node in first.into_iter().flat_map(|&id| target::lineage(handling.scene, id)).collect::<Vec<_>>() {
            if keeps_drag(handling.scene, press, node) {
                return self.give(handling, press, node);
            }
            match scrolls::has_more(handling.scene, press, node) {
                Some(true) => return self.take_view(handling, press, node),
                Some(false) => at_its_end = at_its_end.or(Some(node)),
                None => {}
            }
            if handling.scene.part::<Interactive>(node).is_some_and(|it| it.draggable && it.enabled) {
                draggable = draggable.or(Some(node));
            }
        }
        match (at_its_end, draggable) {
            (Some(view), _) => self.take_view(handling, press, view),
            (None, Some(node)) => self.give(handling, press, node),
            (None, None) => {}
        }
    }

    fn give(&mut self, handling: &mut Handling, press: &mut Press, node: NodeId) {
        if !press.engages(node) {
            self.let_go(handling, press);
            press.owner = press.owner.at(node);
            self.engage(handling, press);
        }
    }

    fn end(&mut self, handling: &mut Handling, press: &mut Press) {
        match &press.grip {
            Grip::Engaged(_) => self.end_gestures(handling, press),
            Grip::Scroll(scroll) => scroll.release(handling.scene, press.owner, &press.track),
            Grip::Backdrop if press.is_tap() => handling.tell(press.owner.node, Gesture::Dismiss),
            Grip::Idle | Grip::Backdrop | Grip::Spent => {}
        }
    }

    /// Ends all that a press has started, with nothing fired.
    fn let_go(&mut self, handling: &mut Handling, press: &mut Press) {
        press.is_down = false;
        match std::mem::replace(&mut press.grip, Grip::Idle) {
            Grip::Engaged(engagement) => self.disengage(handling, press.owner.node, &engagement, false),
            Grip::Scroll(scroll) => scroll.release(handling.scene, press.owner, &Track::new(press.touch.position)),
            Grip::Idle | Grip::Backdrop | Grip::Spent => {}
        }
    }
}

/// Whether a node has a drag before any scroll view round it does.
fn keeps_drag(scene: &Scene, press: &Press, node: NodeId) -> bool {
    let is_across = Axis::of(press.touch.position - press.touch.start) == Axis::Horizontal;
    let is_slider = scene.part::<Widget>(node).is_some_and(|widget| widget.kind == WidgetKind::Slider);
    let is_own = (is_slider && (is_across || !scrolls::is_in_view(scene, node)))
        || (scene.has::<TextField>(node.index) && press.is_mouse());
    let wants = |it: &Interactive| it.keeps_drags || (it.draggable && (press.is_mouse() || press.is_long));
    let is_wanted = scene.part::<Interactive>(node).is_some_and(wants) && node != scene.root();
    (is_own && press.engages(node)) || (is_wanted && is_live(scene, node))
}
