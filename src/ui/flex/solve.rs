//! A tree of boxes, as plain data, and its solution by taffy.

use glam::Vec2;
use taffy::prelude::{TaffyAuto, TaffyMaxContent, TaffyZero, fr, length, span};
use taffy::{AlignContent, AlignItems, AvailableSpace, Dimension, FlexDirection, FlexWrap, Size, Style, TaffyTree};

use crate::base::geometry::Rect;
use crate::scene::Scene;
use crate::scene::tree::NodeId;
use crate::scene::visual::Label;
use crate::ui::parts::{Flex, FlexAlign, FlexItem, Flow, Justify};

/// No length is more than this, in points.
const LONGEST: f32 = 1e7;

/// All that the box of one node depends on. In a list, a parent comes before its children, and those are in order.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Item {
    pub node: NodeId,
    /// Its place in the list.
    pub parent: Option<usize>,
    pub settings: FlexItem,
    /// Whether it is one of some rows. Those are all laid out at the start of their view.
    pub is_row: bool,
    pub content: Content,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Container {
        flex: Flex,
        least: Vec2,
        scrolling: Option<Scrolling>,
    },
    /// Something of one size, which may take the size of its box.
    Solid {
        size: Vec2,
        stretches: bool,
    },
    /// A label that wraps, with room round it. One that shrinks or has an ellipsis gives way before its siblings do.
    Text {
        label: NodeId,
        fingerprint: u64,
        gives_way: bool,
        padding: Vec2,
        least: Vec2,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scrolling {
    pub axes: [bool; 2],
    pub has_pages: bool,
}

/// Gives each item its box: from the top-left of its parent's, with y down.
pub(super) fn solve(items: &[Item], scene: &Scene, boxes: &mut Vec<Rect>) -> taffy::TaffyResult<()> {
    let mut tree = TaffyTree::with_capacity(items.len());
    tree.disable_rounding();
    let mut nodes = Vec::with_capacity(items.len());
    for item in items {
        let node = tree.new_leaf_with_context(style(item, item.parent.map(|at| &items[at])), item.content)?;
        if let Some(parent) = item.parent {
            tree.add_child(nodes[parent], node)?;
        }
        nodes.push(node);
    }
    tree.compute_layout_with_measure(nodes[0], Size::MAX_CONTENT, |inputs, _, content, style| {
        taffy::compute_leaf_layout(
            inputs,
            style,
            |_, _| 0.0,
            |known, available| {
                let size = content.map_or(Vec2::ZERO, |content| measure(content, known.width, available.width, scene));
                Size { width: known.width.unwrap_or(size.x), height: known.height.unwrap_or(size.y) }
            },
        )
    })?;
    for node in nodes {
        let taffy::Layout { location, size, .. } = tree.layout(node)?;
        let corner = Vec2::new(location.x, location.y);
        boxes.push(Rect::new(corner, corner + Vec2::new(size.width, size.height)));
    }
    Ok(())
}

fn measure(content: &Content, width: Option<f32>, available: AvailableSpace, scene: &Scene) -> Vec2 {
    match *content {
        Content::Container { .. } => Vec2::ZERO,
        Content::Solid { size, .. } => size,
        Content::Text { label, padding, least, .. } => {
            let Some(label) = scene.part::<Label>(label) else { return least };
            let room = width.map(|width| room_for_text(label, width, padding.x)).or(match available {
                AvailableSpace::Definite(width) => Some((width - padding.x).max(label.least_width())),
                AvailableSpace::MinContent => Some(label.least_width()),
                AvailableSpace::MaxContent => None,
            });
            (label.measure(room) + padding).max(least)
        }
    }
}

/// The width for the label of a box. It takes from the padding before it breaks a word.
pub(super) fn room_for_text(label: &Label, width: f32, padding: f32) -> f32 {
    if padding == 0.0 { width } else { (width - padding).max(label.least_width().min(width)) }
}

/// Makes a length that taffy can work with of any number.
pub(super) fn sound(length: f32) -> f32 {
    if length.is_nan() { 0.0 } else { length.clamp(-LONGEST, LONGEST) }
}

fn sides<T: taffy::style_helpers::FromLength>([left, right, top, bottom]: [f32; 4]) -> taffy::Rect<T> {
    taffy::Rect { left: length(left), right: length(right), top: length(top), bottom: length(bottom) }
}

fn alignment(align: FlexAlign) -> AlignItems {
    match align {
        FlexAlign::Start => AlignItems::START,
        FlexAlign::Center => AlignItems::SAFE_CENTER,
        FlexAlign::End => AlignItems::SAFE_END,
        FlexAlign::Stretch => AlignItems::STRETCH,
    }
}

fn style(item: &Item, parent: Option<&Item>) -> Style {
    let settings = item.settings;
    let dimension = |size: Option<f32>| size.map_or(Dimension::AUTO, length);
    let mut style = Style {
        size: Size { width: dimension(settings.width), height: dimension(settings.height) },
        margin: sides(settings.margin),
        flex_grow: settings.grow,
        align_self: settings.align.map(alignment),
        justify_self: settings.align.map(alignment),
        ..Style::default()
    };
    if let Content::Container { flex, least, scrolling } = item.content {
        contain(&mut style, flex, scrolling.is_some());
        for (min, size, least) in [
            (&mut style.min_size.width, settings.width, least.x),
            (&mut style.min_size.height, settings.height, least.y),
        ] {
            if size.is_none() && least > 0.0 {
                *min = length(least);
            }
        }
    }
    if let Some(&Item { content: Content::Container { flex, scrolling, .. }, .. }) = parent {
        let own_length = if flex.flow == Flow::Row { settings.width } else { settings.height };
        if scrolling.is_some() || own_length.is_some() {
            style.flex_shrink = 0.0;
        } else if matches!(item.content, Content::Text { gives_way: true, .. }) {
            style.flex_shrink = 1e6;
        }
        if let Flow::Grid(columns) = flex.flow {
            style.grid_column = span(settings.span.clamp(1, columns.into()) as u16);
        }
        if let Some(scrolling) = scrolling {
            scroll_within(&mut style, item, flex, scrolling);
        }
    }
    style
}

fn contain(style: &mut Style, flex: Flex, scrolls: bool) {
    style.gap = Size { width: length(flex.gap.x), height: length(flex.gap.y) };
    style.padding = sides(flex.padding);
    style.align_items = alignment(flex.align);
    style.justify_content = match flex.justify {
        Justify::Start => AlignContent::START,
        Justify::Center => AlignContent::SAFE_CENTER,
        Justify::End => AlignContent::SAFE_END,
        Justify::Between => AlignContent::SPACE_BETWEEN,
        Justify::Evenly => AlignContent::SPACE_EVENLY,
    };
    style.align_content = AlignContent::START;
    style.flex_wrap = if flex.wraps { FlexWrap::Wrap } else { FlexWrap::NoWrap };
    match flex.flow {
        Flow::Row => style.flex_direction = FlexDirection::Row,
        Flow::Column => style.flex_direction = FlexDirection::Column,
        Flow::Grid(columns) => {
            style.display = taffy::Display::Grid;
            style.justify_items = style.align_items;
            style.grid_template_columns = vec![fr(1.0); columns.into()];
            style.grid_auto_rows = vec![TaffyMaxContent::MAX_CONTENT];
        }
    }
    if scrolls {
        // Its rows are placed from its own edges.
        style.position = taffy::Position::Relative;
        style.overflow = taffy::Point { x: taffy::Overflow::Scroll, y: taffy::Overflow::Scroll };
    }
}

/// For a child of a scroll view.
fn scroll_within(style: &mut Style, item: &Item, view: Flex, scrolling: Scrolling) {
    let is_vertical = scrolling.axes[1];
    if item.is_row {
        style.position = taffy::Position::Absolute;
        style.inset = sides(view.padding);
        style.margin = TaffyZero::ZERO;
        *if is_vertical { &mut style.inset.bottom } else { &mut style.inset.right } = TaffyAuto::AUTO;
    } else if scrolling.has_pages {
        *if is_vertical { &mut style.size.height } else { &mut style.size.width } = Dimension::percent(1.0);
    }
}
