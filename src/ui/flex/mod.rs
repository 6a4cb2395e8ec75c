//! Lays out each tree of [`Flex`]es and [`ScrollView`]s.
//!
//! On each frame a tree is read into a list of items. It is solved only if that differs from the last one, so an idle
//! layout allocates nothing.

mod solve;

use glam::{DVec2, Vec2};

use self::solve::{Content, Item, Scrolling, sound};
use super::boxes::{DEEPEST, Laid, area, is_container, is_item, own_size, stretch, stretchy_size};
use super::parts::{Flex, FlexAlign, FlexItem, Flow, Rows, ScrollView, TextField, Theme, Widget, WidgetKind};
use super::pieces::{Role, each_with};
use crate::base::geometry::Rect;
use crate::scene::Scene;
use crate::scene::tree::{NodeId, Part};
use crate::scene::visual::{Align, Label, anchored};

/// A grid has no more rows than this, which is what taffy can count.
const MOST_GRID_ROWS: usize = 10_000;

/// On the top node of a tree: what was last solved.
#[derive(Default)]
struct Solved {
    items: Vec<Item>,
    boxes: Vec<Rect>,
}

impl Part for Solved {}

#[derive(Default)]
struct Buffers {
    items: Vec<Item>,
    /// The children of the containers that are being read: each one's order, turn and slot.
    children: Vec<(i32, u64, u32)>,
    /// For each item, how far right and down its children reach.
    reaches: Vec<Vec2>,
    turns: u64,
}

/// The top node of each tree.
pub(super) fn roots(scene: &Scene) -> impl Iterator<Item = u32> {
    let views = scene.each::<ScrollView>().map(|(id, ..)| id.index).filter(|&index| !scene.has::<Flex>(index));
    scene.each::<Flex>().map(|(id, ..)| id.index).chain(views).filter(|&index| !is_item(scene, index))
}

/// Gives the nodes that have left a layout their own sizes back.
pub(super) fn release_strays(scene: &mut Scene) {
    each_with::<Laid>(scene, |scene, id| {
        if is_container(scene, id.index) || is_item(scene, id.index) {
            return;
        }
        if let Some(own) = own_size(scene, id.index) {
            stretch(scene, id, own);
        }
        give_width(scene, scene.piece(id, Role::Text).unwrap_or(id), None);
        scene.tree.set_offset(id.index, Vec2::ZERO);
        scene.remove_part::<Laid>(id);
    });
}

pub(super) fn lay_out(scene: &mut Scene, root: u32, theme: &Theme) {
    scene.tree.sort_children();
    let mut buffers = scene.state.take::<Buffers>();
    buffers.items.clear();
    buffers.read(scene, root, None, 0, theme);
    let mut solved = scene.tree.parts.store_mut::<Solved>().remove(root).unwrap_or_default();
    if solved.items != buffers.items {
        solved.items.clone_from(&buffers.items);
        solved.boxes.clear();
        solve::solve(&solved.items, scene, &mut solved.boxes).expect("every node is of this tree");
    }
    buffers.apply(scene, &solved.boxes);
    scene.tree.parts.store_mut().insert(root, solved);
    scene.state.put(buffers);
}

/// How a container lays its children out, with every number sound.
pub(super) fn flex_of(scene: &Scene, index: u32) -> Flex {
    let view = scene.tree.parts.get::<ScrollView>(index);
    let along_view = || match view.map(|view| view.axes) {
        Some([true, false]) => Flex::row().align(FlexAlign::Stretch),
        Some([true, true]) => Flex::column().align(FlexAlign::Start),
        _ => Flex::column(),
    };
    let mut flex = scene.tree.parts.get::<Flex>(index).copied().unwrap_or_else(along_view);
    flex.gap = flex.gap.map(|gap| sound(gap).max(0.0));
    flex.padding = flex.padding.map(|padding| sound(padding).max(0.0));
    // The bar for going across is at the bottom, and the other at the right.
    for (axis, side) in [(0, 3), (1, 1)] {
        if view.is_some_and(|view| view.has_bar(axis)) {
            flex.padding[side] = flex.padding[side].max(scene.size().min_element() * ScrollView::GUTTER);
        }
    }
    (flex.width, flex.height) = (flex.width.map(sound), flex.height.map(sound));
    flex
}

fn laid_mut(scene: &mut Scene, index: u32) -> &mut Laid {
    let store = scene.tree.parts.store_mut::<Laid>();
    if store.get(index).is_none() {
        store.insert(index, Laid::default());
    }
    store.get_mut(index).expect("it has just been given one")
}

/// Notes that a child of a scroll view is one of its rows.
pub(super) fn mark_row(scene: &mut Scene, id: NodeId, row: usize) {
    laid_mut(scene, id.index).row = Some(row);
}

fn give_width(scene: &mut Scene, label: NodeId, width: Option<f32>) {
    if scene.part::<Label>(label).is_some_and(|label| label.given_width() != width) {
        scene.change(label, |label: &mut Label| label.give_width(width));
    }
}

impl Buffers {
    fn read(&mut self, scene: &mut Scene, index: u32, parent: Option<usize>, depth: usize, theme: &Theme) {
        let is_open = is_container(scene, index) && depth < DEEPEST;
        if is_container(scene, index) && !is_open {
            scene
                .warnings
                .once("layout", || format!("those that are nested more than {DEEPEST} deep are not laid out"));
        }
        let content = if is_open { container(scene, index) } else { leaf(scene, index, theme) };
        let is_row = parent.is_some() && scene.laid(index).is_some_and(|laid| laid.row.is_some());
        let settings = settings(scene, index, &content, parent.is_none(), is_row);
        let at = self.items.len();
        self.items.push(Item { node: scene.tree.id(index), parent, settings, is_row, content });
        let Content::Container { flex, .. } = content else { return };

        let first = self.children.len();
        self.list_children(scene, index);
        if matches!(flex.flow, Flow::Grid(columns) if (self.children.len() - first) / usize::from(columns) >= MOST_GRID_ROWS)
        {
            scene.warnings.once("grid", || format!("one has more than {MOST_GRID_ROWS} rows; use `Rows`"));
        }
        for place in first..self.children.len() {
            self.read(scene, self.children[place].2, Some(at), depth + 1, theme);
        }
        self.children.truncate(first);
    }

    /// Adds those that show to `children`, in order.
    fn list_children(&mut self, scene: &mut Scene, index: u32) {
        let (first, parent) = (self.children.len(), scene.tree.id(index));
        let items = scene.tree.offspring(index).filter(|&child| is_item(scene, child));
        self.children.extend(items.map(|child| (0, 0, child)));
        for (order, turn, child) in &mut self.children[first..] {
            *order = scene.tree.parts.get::<FlexItem>(*child).map_or(0, |item| item.order);
            let laid = laid_mut(scene, *child);
            if laid.turn.take_if(|(old, _)| *old != parent).is_some() {
                laid.row = None;
            }
            self.turns += 1;
            *turn = laid.turn.get_or_insert((parent, self.turns)).1;
        }
        self.children.extract_if(first.., |&mut (.., child)| !scene.tree.node(child).visible).for_each(drop);
        self.children[first..].sort_unstable();
    }

    fn apply(&mut self, scene: &mut Scene, boxes: &[Rect]) {
        self.reaches.clear();
        self.reaches.resize(boxes.len(), Vec2::ZERO);
        for (item, area) in self.items.iter().zip(boxes) {
            let own = resize(scene, item, area.size());
            laid_mut(scene, item.node.index).place = item.parent.map_or(Vec2::ZERO, |at| {
                let top_left = (Vec2::Y - scene[self.items[at].node].anchor) * boxes[at].size();
                top_left + area.center() * Vec2::new(1.0, -1.0) - own.center()
            });
            if let Some(at) = item.parent.filter(|_| !item.is_row) {
                let [_, right, _, bottom] = item.settings.margin;
                self.reaches[at] = self.reaches[at].max(area.max + Vec2::new(right, bottom));
            }
        }
        for ((item, area), &reach) in self.items.iter().zip(boxes).zip(&self.reaches) {
            if let Content::Container { flex, scrolling: Some(_), .. } = item.content {
                set_limits(scene, item.node.index, flex, area.size(), reach);
            }
        }
    }
}

fn container(scene: &Scene, index: u32) -> Content {
    let view = scene.tree.parts.get::<ScrollView>(index);
    let scrolling = view.map(|view| Scrolling { axes: view.axes, has_pages: view.paging });
    let least = own_size(scene, index).filter(|_| view.is_none()).unwrap_or_default().map(sound);
    Content::Container { flex: flex_of(scene, index), least, scrolling }
}

fn leaf(scene: &mut Scene, index: u32, theme: &Theme) -> Content {
    let id = scene.tree.id(index);
    let solid = |size: Vec2, stretches| Content::Solid { size: size.map(sound), stretches };
    let (picture, stretches) = (own_size(scene, index), stretchy_size(scene, index).is_some());
    if let Some(widget) = scene.part::<Widget>(id) {
        let is_rigid = picture.is_some() && !stretches;
        let label = scene.piece(id, Role::Text).filter(|_| widget.kind == WidgetKind::Button && !is_rigid);
        let Some(label) = label else { return solid(widget.natural_size, !is_rigid) };
        let least = if widget.has_own_size { widget.natural_size } else { Vec2::splat(theme.size.y) };
        text(scene, label, 2.0 * theme.padding(), least)
    } else if let Some(field) = scene.part::<TextField>(id) {
        solid(field.natural_size, picture.is_none() || stretches)
    } else if scene.has::<Label>(index) {
        text(scene, id, Vec2::ZERO, Vec2::ZERO)
    } else if stretches {
        solid(picture.unwrap_or_default(), true)
    } else {
        laid_mut(scene, index).size = None;
        solid(area(scene, index).unwrap_or_default().size(), false)
    }
}

fn text(scene: &mut Scene, label: NodeId, padding: Vec2, least: Vec2) -> Content {
    if scene.part::<Label>(label).is_some_and(|label| !label.is_rich()) {
        scene.change(label, |label: &mut Label| label.give_width(None));
    }
    let (fingerprint, gives_way) =
        scene.part::<Label>(label).map_or((0, false), |it| (it.fingerprint(), it.fits_itself()));
    Content::Text { label, fingerprint, gives_way, padding: padding.map(sound), least: least.map(sound) }
}

/// A node's [`FlexItem`], with the size that its other parts give it, and with every number sound.
fn settings(scene: &Scene, index: u32, content: &Content, is_root: bool, is_row: bool) -> FlexItem {
    let parts = &scene.tree.parts;
    let mut item = parts.get::<FlexItem>(index).copied().unwrap_or_default();
    let widget = parts.get::<Widget>(index).and_then(|widget| widget.size);
    let sized = widget.or(parts.get::<TextField>(index).and_then(|field| field.size));
    let sized = sized.or(parts.get::<ScrollView>(index).map(|view| view.size)).unwrap_or_default();
    let mut size = [item.width, item.height];
    for (axis, side) in size.iter_mut().enumerate() {
        *side = side.or(Some(sized[axis]).filter(|&side| side > 0.0));
        if let Content::Container { flex, .. } = content {
            let screen = (is_root && flex.fills_screen).then(|| scene.safe_bounds().size()[axis]);
            *side = side.or([flex.width, flex.height][axis]).or(screen);
        }
    }
    let parent = scene.tree.link(index).parent;
    if let Some((rows, view)) = parts.get::<Rows>(parent).zip(parts.get::<ScrollView>(parent)).filter(|_| is_row) {
        size[view.main_axis()] = Some(rows.length());
    }
    [item.width, item.height] = size.map(|side| side.map(|side| sound(side).max(0.0)));
    (item.grow, item.margin) = (sound(item.grow).max(0.0), item.margin.map(sound));
    item
}

/// Fits a node to its box, and returns what it then takes of its own space.
fn resize(scene: &mut Scene, item: &Item, size: Vec2) -> Rect {
    let id = item.node;
    if let Content::Text { label, padding, .. } = item.content {
        let room = scene.part::<Label>(label).map(|label| solve::room_for_text(label, size.x, padding.x));
        give_width(scene, label, room);
        if label != id && scene.part::<Label>(label).is_some_and(|label| label.align != Align::Center) {
            scene.change(label, |label: &mut Label| label.align = Align::Center);
        }
    }
    let keeps_size = match item.content {
        Content::Container { .. } => false,
        Content::Solid { stretches, .. } => !stretches,
        Content::Text { label, .. } => label == id,
    };
    let own = own_size(scene, id.index).filter(|_| !keeps_size && stretchy_size(scene, id.index).is_some());
    let laid = laid_mut(scene, id.index);
    (laid.size, laid.picture) = ((!keeps_size).then_some(size), own.map(|own| [own, size]));
    if keeps_size {
        return area(scene, id.index).unwrap_or_default();
    }
    stretch(scene, id, size);
    anchored(size, scene[id].anchor)
}

/// Tells a scroll view how far it can go.
fn set_limits(scene: &mut Scene, index: u32, flex: Flex, size: Vec2, reach: Vec2) {
    let rows = scene.tree.parts.get::<Rows>(index).map(|rows| (rows.count, rows.length()));
    let Some(view) = scene.tree.parts.store_mut::<ScrollView>().get_mut(index) else { return };
    let [left, right, top, bottom] = flex.padding.map(f64::from);
    let (before, after, gap) = (DVec2::new(left, top), DVec2::new(right, bottom), flex.gap.as_dvec2());
    let (mut reach, main) = (reach.as_dvec2(), view.main_axis());
    if let Some((count, length)) = rows {
        reach[main] = reach[main].max(before[main] + count as f64 * (f64::from(length) + gap[main]) - gap[main]);
    }
    for (axis, slide) in view.slides.iter_mut().enumerate() {
        let page = slide.page_at(slide.target());
        let stride = f64::from(size[axis]) - before[axis] - after[axis] + gap[axis];
        let is_resized = std::mem::replace(&mut slide.stride, stride) != stride;
        slide.length = size[axis].into();
        let was_at_end = slide.is_still() && !slide.can_go(1.0);
        let spare = reach[axis] + after[axis] - slide.length;
        slide.set_limit(if view.axes[axis] && spare > 0.01 { spare } else { 0.0 });
        if view.paging && is_resized {
            slide.jump(slide.page_start(page));
        } else if view.follows_end && was_at_end && axis == main {
            slide.jump(slide.limit);
        }
    }
}
