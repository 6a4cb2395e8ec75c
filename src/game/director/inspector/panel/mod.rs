//! The inspector's screen: what it is looking at, and how its parts are laid out.

mod details;
mod graph;
mod stage;
mod tree;

use std::collections::HashSet;

use glam::{Affine2, Vec2};

pub(super) use self::graph::{DRAWING, Timings};
use crate::base::color::Color;
use crate::base::error::GameResult;
use crate::game::{Context, Screen};
use crate::input::edit::Edit;
use crate::scene::tree::NodeId;
use crate::scene::visual::{Label, Sprite};
use crate::scene::{Build, Camera, Scene};
use crate::ui::parts::{Flex, FocusRing, TextField, Theme, Widget};

/// Of the panel, and of what is in it.
pub(super) const WIDTH: f32 = 270.0;
const INSIDE: f32 = WIDTH - 2.0 * GAP;
/// Of what is in a scroll view, beside its bar.
const ROOM: f32 = INSIDE - 23.0;
const GAP: f32 = 4.0;
/// The height of a widget.
const LINE: f32 = 20.0;

const PAPER: Color = Color::hex(0x1b1d23);
const WELL: Color = Color::hex(0x30343e);
const INK: Color = Color::hex(0xe8e6df);
const FAINT: Color = Color::hex(0x9aa0ad);
const ACCENT: Color = Color::hex(0xffc933);

/// What outlasts a change of the window's size.
#[derive(Default)]
pub(super) struct Browsing {
    pub selected: Option<NodeId>,
    /// Whether the pointer selects and moves the free camera. If not, it is the game's.
    pub selects: bool,
    free_camera: Option<Camera>,
    search: String,
    /// The nodes whose children are listed, but for the two roots.
    unfolded: HashSet<NodeId>,
}

impl Browsing {
    pub fn new(scene: &Scene, selected: Option<NodeId>) -> Self {
        let mut browsing = Self { selects: true, ..Self::default() };
        browsing.select(scene, selected);
        browsing
    }

    fn select(&mut self, scene: &Scene, node: Option<NodeId>) {
        self.selected = node;
        self.unfolded.extend(std::iter::successors(node, |&node| scene.parent(node)).skip(1));
    }

    /// Gives a scene the free camera, if there is one, or takes it back.
    pub fn swap_cameras(&mut self, scene: &mut Scene) {
        if let Some(camera) = &mut self.free_camera {
            std::mem::swap(camera, &mut scene.camera);
        }
    }
}

pub(super) struct Panel {
    /// The game's, during the panel's frame.
    pub scene: Scene,
    pub browsing: Browsing,
    pub edits: Vec<Edit>,
    stage: stage::Stage,
    tree: tree::Tree,
    details: details::Details,
    graph: graph::Graph,
    camera_switch: NodeId,
}

fn text(words: impl Into<String>, color: Color) -> Label {
    Label::new(words).font_size(11.0).fill(color)
}

/// As much of a text as fits in some characters.
fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// `game::Health<alloc::string::String>` is `Health`.
fn short_name(type_name: &str) -> &str {
    type_name.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(type_name)
}

impl Panel {
    pub fn new(cx: &mut Context, browsing: Browsing) -> Self {
        cx.theme = Theme {
            font_size: 11.0,
            size: Vec2::new(INSIDE, LINE),
            radius: 3.0,
            text: INK,
            fill: WELL,
            accent: ACCENT,
            focus_ring: FocusRing::AfterKey,
            ..Theme::default()
        };
        let ui = &mut cx.scene;
        let half = Vec2::new((INSIDE - GAP) / 2.0, LINE);
        let stage = stage::Stage::new(ui);
        let height = ui.size().y;
        let middle = Vec2::new(ui.size().x - WIDTH / 2.0, height / 2.0);
        ui.add_child(ui.hud(), Sprite::solid((WIDTH, height)).color(PAPER).at(middle));
        let column =
            ui.add_child(ui.hud(), Flex::column().padding(GAP).gap(GAP).width(WIDTH).height(height).at(middle));

        let switches = ui.add_child(column, Flex::row().gap(GAP));
        let selects = |panel: &mut Self, _: &mut Context, _, is_on| panel.browsing.selects = is_on;
        ui.add_child(switches, Widget::toggle_on("Click selects", browsing.selects, selects).size(half));
        let frees = |panel: &mut Self, _: &mut Context, _, is_on: bool| {
            panel.browsing.free_camera = is_on.then(|| panel.scene.camera.clone());
        };
        let camera_switch = ui.add_child(switches, Widget::toggle_on("Free camera", false, frees).size(half));
        let search = TextField::new(&browsing.search).placeholder("Search names and parts");
        ui.add_child(column, search.changed_on(|panel: &mut Self, _, _, text| panel.search_for(text)));

        let room = (height - 2.0 * LINE - graph::HEIGHT - 6.0 * GAP).max(4.0 * LINE);
        let tree = tree::Tree::new(ui, column, 0.4 * room);
        let details = details::Details::new(ui, column, 0.6 * room);
        let graph = graph::Graph::new(ui, column);
        Self { scene: Scene::new(Vec2::ONE), browsing, edits: Vec::new(), stage, tree, details, graph, camera_switch }
    }

    /// `to_game` goes from points of the inspector's screen to those of the game's.
    pub fn begin_frame(&mut self, to_game: Affine2, timings: Timings) {
        self.stage.to_game = to_game;
        self.graph.note(timings);
    }
}

impl Screen for Panel {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        self.browsing.selected.take_if(|node| !self.scene.contains(*node));
        self.update_stage(cx);
        self.update_tree(&mut cx.scene, dt);
        self.update_details(&mut cx.scene);
        self.graph.update(&mut cx.scene);
        let is_free = f32::from(self.browsing.free_camera.is_some());
        cx.scene.change(self.camera_switch, |switch: &mut Widget| switch.value = is_free);
        Ok(())
    }
}
