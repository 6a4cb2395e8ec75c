//! The selected node's fields, parts and actions.

use std::fmt::{self, Write};

use super::tree::title;
use super::{ACCENT, FAINT, GAP, INK, INSIDE, LINE, Panel, ROOM, short_name, shortened, text};
use crate::game::Context;
use crate::game::debug::edits::{key_of, read};
use crate::input::edit::{Edit, Field};
use crate::scene::action::ActionId;
use crate::scene::tree::NodeId;
use crate::scene::{Build, Scene};
use crate::ui::parts::{Flex, FlexAlign, FlexItem, ScrollView, TextField, Widget};

const LINES: [(&str, &[Field]); 7] = [
    ("position", &[Field::X, Field::Y]),
    ("rotation", &[Field::Rotation]),
    ("scale", &[Field::ScaleX, Field::ScaleY]),
    ("skew", &[Field::SkewX, Field::SkewY]),
    ("anchor", &[Field::AnchorX, Field::AnchorY]),
    ("color", &[Field::Red, Field::Green, Field::Blue, Field::Alpha]),
    ("opacity, z", &[Field::Opacity, Field::Z]),
];
const CAPTION: f32 = 56.0;
const MOST_ACTIONS: usize = 16;
/// Of the description of a part or an action.
const MOST_BYTES: usize = 400;

pub(super) struct Details {
    view: NodeId,
    /// What the widgets were made for.
    subject: Option<NodeId>,
    fields: Vec<(Field, NodeId)>,
    parts: Option<NodeId>,
    /// Holds the bars.
    actions: Option<NodeId>,
    bars: Vec<Bar>,
}

struct Bar {
    action: ActionId,
    slider: NodeId,
    pause: NodeId,
    /// The seconds that the slider spans: the action's duration, or else the furthest that it has been seen to get.
    span: f32,
}

impl Details {
    pub fn new(ui: &mut Scene, parent: NodeId, height: f32) -> Self {
        let view = ui.add_child(parent, ScrollView::vertical((INSIDE, height)).with(Flex::column().gap(2.0)));
        Self { view, subject: None, fields: Vec::new(), parts: None, actions: None, bars: Vec::new() }
    }
}

/// Refuses more text once it is full, which spares printing the whole of a tile layer.
struct Brief(String);

impl Write for Brief {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = text.floor_char_boundary(MOST_BYTES.saturating_sub(self.0.len()));
        self.0.push_str(&text[..room]);
        if room < text.len() { Err(fmt::Error) } else { Ok(()) }
    }
}

fn brief(value: &dyn fmt::Debug) -> String {
    let mut brief = Brief(String::new());
    if write!(brief, "{value:?}").is_err() { brief.0 + "…" } else { brief.0 }
}

fn parts_of(scene: &Scene, node: NodeId) -> String {
    let parts = scene.tree.parts.of(node.index).map(|store| match store.as_debug(node.index) {
        Some(part) => brief(part),
        None => short_name(store.type_name()).into(),
    });
    parts.map(|part| format!("• {part}")).collect::<Vec<_>>().join("\n")
}

fn written(number: f64) -> String {
    ((number * 1000.0).round() / 1000.0 + 0.0).to_string()
}

impl Panel {
    pub(super) fn update_details(&mut self, ui: &mut Scene) {
        if std::mem::replace(&mut self.details.subject, self.browsing.selected) != self.browsing.selected {
            ui.remove_children(self.details.view);
            self.details.fields.clear();
            self.details.bars.clear();
            if let Some(node) = self.browsing.selected {
                self.add_fields(ui, node);
            }
        }
        let Some(node) = self.browsing.selected else { return };
        let editing = ui.editing();
        for &(field, widget) in self.details.fields.iter().filter(|pair| Some(pair.1) != editing) {
            let value = read(&self.scene, node, field);
            ui.change(widget, |entry: &mut TextField| entry.text = written(value));
            ui.change(widget, |switch: &mut Widget| switch.value = value as f32);
        }
        if let Some(label) = self.details.parts {
            ui.set_text(label, parts_of(&self.scene, node));
        }
        self.update_bars(ui, node);
    }

    fn add_fields(&mut self, ui: &mut Scene, node: NodeId) {
        let details = &mut self.details;
        let key = key_of(node);
        ui.add_child(details.view, text(shortened(&title(&self.scene, node), 40), ACCENT));
        for (caption, fields) in LINES {
            let line = ui.add_child(details.view, Flex::row().gap(2.0).align(FlexAlign::Center));
            ui.add_child(line, text(caption, FAINT).with(FlexItem::new().width(CAPTION)));
            let width = (ROOM - CAPTION) / fields.len() as f32 - 2.0;
            for &field in fields {
                // What is no number is left for the next frame to put right.
                let entry = TextField::new("").size((width, LINE)).submitted_on(move |panel: &mut Self, _, _, text| {
                    let number = text.trim().replace(',', ".").parse().ok().filter(|&it: &f64| (it as f32).is_finite());
                    panel.edits.extend(number.map(|number| Edit::Set(key, field, number)));
                });
                details.fields.push((field, ui.add_child(line, entry.name(field.name()))));
            }
        }
        let visible = Widget::toggle_on("visible", true, move |panel: &mut Self, _, _, is_on| {
            panel.edits.push(Edit::Set(key, Field::Visible, u8::from(is_on).into()));
        });
        details.fields.push((Field::Visible, ui.add_child(details.view, visible.size((ROOM, LINE)))));
        details.actions = Some(ui.add_child(details.view, Flex::column().gap(2.0)));
        details.parts = Some(ui.add_child(details.view, text("", INK).font_size(10.0).wrap(ROOM)));
    }

    fn update_bars(&mut self, ui: &mut Scene, node: NodeId) {
        let Some(column) = self.details.actions else { return };
        let scene = &self.scene;
        let bars = &mut self.details.bars;
        let running = || scene.actions(node).take(MOST_ACTIONS);
        if !running().eq(bars.iter().map(|bar| bar.action)) {
            ui.remove_children(column);
            *bars = running().map(|action| Bar::new(ui, column, scene, node, action)).collect();
        }
        for bar in bars {
            let Some((action, elapsed)) = scene.actions.status(bar.action, &scene.tree) else { continue };
            bar.span = action.duration().unwrap_or(bar.span.max(elapsed as f32));
            let share = if bar.span > 0.0 { elapsed as f32 / bar.span } else { 0.0 };
            ui.change(bar.slider, |slider: &mut Widget| {
                (slider.value, slider.text) = (share, format!("{elapsed:.2} s"))
            });
            ui.change(bar.pause, |pause: &mut Widget| pause.value = scene.is_paused(bar.action).into());
        }
    }

    /// An action's place among its node's, and its bar's span.
    fn find_bar(&self, action: ActionId) -> Option<(usize, f32)> {
        let place = self.scene.actions(self.details.subject?).position(|other| other == action)?;
        Some((place, self.details.bars.iter().find(|bar| bar.action == action)?.span))
    }
}

impl Bar {
    fn new(ui: &mut Scene, column: NodeId, scene: &Scene, node: NodeId, action: ActionId) -> Self {
        let description = scene.actions.status(action, &scene.tree).map(|(action, _)| shortened(&brief(action), 90));
        ui.add_child(column, text(description.unwrap_or_default(), FAINT).font_size(10.0).wrap(ROOM));
        let line = ui.add_child(column, Flex::row().gap(GAP));
        let key = key_of(node);
        let slider = Widget::slider_on("", 0.0, move |panel: &mut Panel, _: &mut Context, _, share| {
            let edit = panel.find_bar(action).map(|(place, span)| Edit::Seek(key, place, share * span));
            panel.edits.extend(edit);
        });
        let pause = Widget::toggle_on("paused", false, move |panel: &mut Panel, _, _, is_on| {
            let edit = panel.find_bar(action).map(|(place, _)| Edit::Pause(key, place, is_on));
            panel.edits.extend(edit);
        });
        let slider = ui.add_child(line, slider.size((ROOM - 84.0 - GAP, LINE)));
        Self { action, slider, pause: ui.add_child(line, pause.size((84.0, LINE))), span: 1.0 }
    }
}
