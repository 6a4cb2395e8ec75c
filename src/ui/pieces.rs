//! The children that the engine adds to show a widget, a field, a scroll view or a dialog.

use super::parts::{Interactive, Modal, ScrollView, TextField, Widget};
use crate::scene::tree::{Node, NodeId, Part, Piece, Shield};
use crate::scene::visual::{Font, Label, Shape};
use crate::scene::{Build, NodeBuilder, Scene};

/// What a piece is for. It is a part of the piece.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// Of a [`Widget`].
    Back,
    Text,
    Track,
    Knob,
    /// Of a choice: the option, and the arrows beside it.
    Chosen,
    Previous,
    Next,
    /// Of a [`TextField`]. The text and the caret are pieces of the clip.
    FieldBack,
    FieldClip,
    FieldText,
    Caret,
    /// A clear rectangle, so that the gaps between the children of a layout are picked too.
    Cover,
    BarAcross,
    BarDown,
    /// Of either bar.
    Thumb,
    Backdrop,
    /// Of a tooltip's box.
    TipText,
}

impl Part for Role {}

impl Role {
    const COUNT: usize = Self::TipText as usize + 1;

    /// Whether a node still has the part that such a piece shows.
    fn serves(self, scene: &Scene, owner: u32) -> bool {
        match self {
            Self::Back | Self::Text | Self::Track | Self::Knob => scene.has::<Widget>(owner),
            Self::Chosen | Self::Previous | Self::Next => {
                scene.tree.parts.get::<Widget>(owner).is_some_and(|widget| !widget.options.is_empty())
            }
            Self::FieldBack | Self::FieldClip => scene.has::<TextField>(owner),
            Self::Cover => needs_cover(scene, owner),
            Self::BarAcross | Self::BarDown => scene.has::<ScrollView>(owner),
            Self::Backdrop => scene.has::<Modal>(owner),
            Self::FieldText | Self::Caret | Self::Thumb | Self::TipText => true,
        }
    }
}

pub(super) fn needs_cover(scene: &Scene, index: u32) -> bool {
    let takes_presses = scene.has::<Interactive>(index) || scene.has::<Shield>(index) || scene.has::<Modal>(index);
    scene.has::<ScrollView>(index) || (takes_presses && super::boxes::is_container(scene, index))
}

/// A node's pieces, by role.
#[derive(Default)]
struct Pieces([Option<NodeId>; Role::COUNT]);

impl Part for Pieces {}

impl Scene {
    pub(super) fn piece(&self, owner: NodeId, role: Role) -> Option<NodeId> {
        self.part::<Pieces>(owner)?.0[role as usize].filter(|&piece| self.contains(piece))
    }

    /// A node's piece, which is made if it is missing.
    pub(super) fn piece_or(&mut self, owner: NodeId, role: Role, make: impl FnOnce() -> NodeBuilder) -> NodeId {
        if let Some(piece) = self.piece(owner, role) {
            return piece;
        }
        // Games have always been able to find these four among a widget's children.
        let is_listed = matches!(role, Role::Back | Role::Text | Role::Track | Role::Knob);
        let piece = self.add_child(owner, make().with(role).with(Piece { is_listed }));
        let mut pieces = self.remove_part::<Pieces>(owner).unwrap_or_default();
        pieces.0[role as usize] = Some(piece);
        self.insert_part(owner, pieces);
        piece
    }

    /// These write only what has changed, so an idle interface leaves the draw list as it is.
    pub(super) fn restyle_node(&mut self, id: NodeId, change: impl FnOnce(&mut Node)) {
        let mut node = self[id];
        change(&mut node);
        if self[id] != node {
            self[id] = node;
        }
    }

    pub(super) fn show_shape(&mut self, id: NodeId, shape: Shape) {
        if !self.part::<Shape>(id).is_some_and(|shown| shown.looks_like(&shape)) {
            self.insert_part(id, shape);
        }
    }

    pub(super) fn show_text(&mut self, id: NodeId, text: &str) {
        if self.part::<Label>(id).is_some_and(|label| label.text != text) {
            self.set_text(id, text);
        }
    }

    pub(super) fn restyle_label(&mut self, id: NodeId, font: &Font, size: f32, fill: crate::base::color::Color) {
        if self.part::<Label>(id).is_some_and(|it| (&it.font, it.font_size, it.fill) != (font, Some(size), fill)) {
            self.change(id, |label: &mut Label| {
                (label.font, label.font_size, label.fill) = (font.clone(), Some(size), fill)
            });
        }
    }
}

/// Removes the pieces of parts that have been taken off their nodes.
pub(super) fn sweep(scene: &mut Scene) {
    let is_idle = |&(id, _, role): &(NodeId, &Node, &Role)| !role.serves(scene, scene.tree.link(id.index).parent);
    for id in scene.each::<Role>().filter(is_idle).map(|(id, ..)| id).collect::<Vec<_>>() {
        scene.remove(id);
    }
}

/// Calls a function with each node that has a part, in order of slot. It may change the scene, and nothing is allocated.
pub(super) fn each_with<T: Part>(scene: &mut Scene, mut work: impl FnMut(&mut Scene, NodeId)) {
    let mut next = 0;
    while let Some((at, word)) = scene.tree.parts.store::<T>().and_then(|store| store.word_from(next)) {
        for index in crate::scene::tree::ones(at, word) {
            if scene.has::<T>(index) {
                work(scene, scene.tree.id(index));
            }
        }
        next = at + 1;
    }
}
