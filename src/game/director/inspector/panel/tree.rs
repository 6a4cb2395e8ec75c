//! The inspector's list of nodes.

use glam::Vec2;

use super::{ACCENT, Browsing, FAINT, INK, INSIDE, PAPER, Panel, ROOM, short_name, shortened, text};
use crate::base::error::GameResult;
use crate::game::Context;
use crate::scene::tree::{Node, NodeId};
use crate::scene::visual::{Label, Sprite};
use crate::scene::{Build, NodeBuilder, Scene};
use crate::ui::parts::{Gesture, Interactive, Rows, ScrollView};

const ROW: Vec2 = Vec2::new(ROOM, 16.0);
const INDENT: f32 = 10.0;
const DEEPEST_INDENT: u32 = 12;
/// Seconds between two listings. One costs as much as there are nodes unfolded, or in the scene during a search.
const PERIOD: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
struct Entry {
    node: NodeId,
    depth: u32,
    children: usize,
}

pub(super) struct Tree {
    view: NodeId,
    entries: Vec<Entry>,
    until_listing: f32,
    /// Whether the rows are to be made again, though they may be of the same nodes.
    is_stale: bool,
    reveals_selection: bool,
}

impl Tree {
    pub fn new(ui: &mut Scene, parent: NodeId, height: f32) -> Self {
        let view = ui.add_child(parent, ScrollView::vertical((INSIDE, height)).with(Rows::on(0, ROW.y, Panel::row)));
        Self { view, entries: Vec::new(), until_listing: 0.0, is_stale: true, reveals_selection: true }
    }

    pub fn reveal_selection(&mut self) {
        self.is_stale = true;
        self.reveals_selection = true;
    }
}

/// Whether a node's name, its text or the type of one of its parts has some words, which are in lower case.
fn matches(scene: &Scene, node: NodeId, words: &str) -> bool {
    let has = |text: &str| text.to_lowercase().contains(words);
    scene.name(node).is_some_and(has)
        || scene.part::<Label>(node).is_some_and(|label| has(&label.text))
        || scene.tree.parts.of(node.index).any(|store| has(short_name(store.type_name())))
}

fn list(scene: &Scene, browsing: &Browsing) -> Vec<Entry> {
    let words = browsing.search.trim().to_lowercase();
    let mut entries = Vec::new();
    let mut stack = vec![(scene.hud(), 0), (scene.root(), 0)];
    while let Some((node, depth)) = stack.pop() {
        let first = stack.len();
        if !words.is_empty() || depth == 0 || browsing.unfolded.contains(&node) {
            stack.extend(scene.children(node).map(|child| (child, depth + 1)));
            stack[first..].reverse();
        }
        if words.is_empty() {
            entries.push(Entry { node, depth, children: scene.children(node).count() });
        } else if matches(scene, node, &words) {
            entries.push(Entry { node, depth: 0, children: 0 });
        }
    }
    entries
}

/// A node's name, and the types of its parts with the game's own first.
pub(super) fn title(scene: &Scene, node: NodeId) -> String {
    let name = match node {
        _ if node == scene.root() => Some("root".into()),
        _ if node == scene.hud() => Some("hud".into()),
        _ => scene.name(node).map(|name| format!("{name:?}")),
    };
    let mut types: Vec<_> = scene.tree.parts.of(node.index).map(|store| store.type_name()).collect();
    types.retain(|name| short_name(name) != "Name");
    types.sort_by_key(|name| name.starts_with("multiplane::"));
    let words: Vec<_> = name.as_deref().into_iter().chain(types.into_iter().map(short_name)).collect();
    if words.is_empty() { "Node".into() } else { words.join(" ") }
}

impl Panel {
    pub(super) fn search_for(&mut self, words: &str) {
        self.browsing.search = words.into();
        self.tree.reveal_selection();
    }

    pub(super) fn update_tree(&mut self, ui: &mut Scene, dt: f32) {
        let tree = &mut self.tree;
        tree.until_listing -= dt;
        if tree.until_listing > 0.0 && !tree.is_stale {
            return;
        }
        tree.until_listing = PERIOD;
        self.browsing.unfolded.retain(|&node| self.scene.contains(node));
        let entries = list(&self.scene, &self.browsing);
        let Some(rows) = ui.part_mut::<Rows>(tree.view) else { return };
        if std::mem::take(&mut tree.is_stale) || entries != tree.entries {
            rows.count = entries.len();
            tree.entries = entries;
            rows.refresh();
        }
        if std::mem::take(&mut tree.reveals_selection)
            && let Some(row) = tree.entries.iter().position(|entry| Some(entry.node) == self.browsing.selected)
        {
            rows.scroll_to_row(row);
        }
    }

    fn row(&mut self, _: &mut Context, row: usize) -> GameResult<NodeBuilder> {
        let entry = self.tree.entries.get(row).filter(|entry| self.scene.contains(entry.node));
        let Some(&Entry { node, depth, children }) = entry else { return Ok(Node::new().into()) };
        let on_tap = |act: fn(&mut Browsing, &Scene, NodeId)| {
            Interactive::on(move |panel: &mut Self, _, _, gesture| {
                if matches!(gesture, Gesture::Tap(_)) && panel.scene.contains(node) {
                    act(&mut panel.browsing, &panel.scene, node);
                    panel.tree.is_stale = true;
                }
            })
        };
        let (paper, ink) = match self.browsing.selected == Some(node) {
            true => (ACCENT, PAPER),
            false => (PAPER, if self.scene[node].visible { INK } else { FAINT }),
        };
        let left = -ROW.x / 2.0 + depth.saturating_sub(1).min(DEEPEST_INDENT) as f32 * INDENT;
        let count = if children > 0 { format!(" ({children})") } else { String::new() };
        let caption = text(shortened(&title(&self.scene, node), 36) + &count, ink).anchor((0.0, 0.5));
        let mut row = Node::new()
            .child(
                Sprite::solid(ROW)
                    .color(paper)
                    .with(on_tap(|browsing, scene, node| browsing.select(scene, Some(node)))),
            )
            .child(caption.at((if depth == 0 { left + 2.0 } else { left + ROW.y }, 0.0)));
        if depth > 0 && children > 0 {
            let fold = on_tap(|browsing, _, node| {
                if !browsing.unfolded.remove(&node) {
                    browsing.unfolded.insert(node);
                }
            });
            let sign = text(if self.browsing.unfolded.contains(&node) { "–" } else { "+" }, ink);
            let middle = Vec2::new(left + ROW.y / 2.0, 0.0);
            row =
                row.child(Sprite::solid(Vec2::splat(ROW.y)).color(paper).with(fold).at(middle)).child(sign.at(middle));
        }
        Ok(row)
    }
}
