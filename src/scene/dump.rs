//! The scene as text.

use std::fmt::{self, Write};

use super::Scene;
use crate::base::state_hash::StateHash;
use crate::scene::tree::{HUD, Node, ROOT};

/// Deeper levels give their depth as a number, so that the text grows only in step with the nodes.
const DEEPEST_INDENT: usize = 32;

impl Scene {
    /// The tree as text, for debugging: a line for each node, with the fields that are not at their defaults and the
    /// engine's parts, and a line for each running action. The wording may change.
    pub fn dump(&self) -> String {
        let (mut text, mut stack) = (String::new(), vec![(HUD, 0), (ROOT, 0)]);
        while let Some((index, depth)) = stack.pop() {
            self.describe(index, depth, &mut text).expect("a string takes any text");
            let first = stack.len();
            stack.extend(self.tree.children(index).map(|child| (child, depth + 1)));
            stack[first..].reverse();
        }
        text
    }

    /// A hash of the camera, and of every node: its fields, its place, the engine's parts on it, and how far its actions
    /// have got. Of a game's own parts it takes in only which node has which. Two runs that differ in any of that have
    /// different hashes. It may differ from one build of a game to another.
    pub fn state_hash(&self) -> u64 {
        let mut hash = StateHash::default();
        hash.debug(&(&self.camera, self.background));
        #[cfg(feature = "physics")]
        if self.has_bodies() {
            hash.debug(&self.physics);
        }
        let mut stack = vec![HUD, ROOT];
        while let Some(index) = stack.pop() {
            let first = stack.len();
            stack.extend(self.tree.children(index));
            hash.bits((stack.len() - first) as u64);
            self.hash_node(index, &mut hash);
        }
        hash.finish()
    }

    /// Adds each node's position, rotation, scale, colour, opacity and visibility to a hash, and each label's text. Unlike the
    /// whole state's, it is cheap enough for each frame.
    pub(crate) fn hash_quickly(&self, hash: &mut StateHash) {
        for index in 0..self.tree.capacity() as u32 {
            let Node { position, scale, color, rotation, opacity, visible, .. } = *self.tree.node(index);
            let numbers = [position.x, position.y, scale.x, scale.y, color.r, color.g, color.b, rotation, opacity];
            let terms = (0..).zip(numbers).map(|(place, number)| u64::from(number.to_bits()).rotate_left(7 * place));
            hash.bits(terms.fold(visible.into(), u64::wrapping_add));
        }
        hash.bits(self.len() as u64);
        #[cfg(feature = "text")]
        self.each::<super::visual::Label>().for_each(|(.., label)| hash.bytes(label.text.as_bytes()));
    }

    fn hash_node(&self, index: u32, hash: &mut StateHash) {
        let node = self.tree.node(index);
        for pair in [node.position + self.tree.offset(index), node.scale, node.skew, node.anchor] {
            hash.numbers(&pair.to_array());
        }
        hash.numbers(&node.color.to_vec4().to_array());
        hash.numbers(&[node.rotation, node.opacity, node.visible.into()]);
        hash.bits(self.tree.z(index) as u64);
        for action in self.actions(self.tree.id(index)) {
            hash.numbers(&[self.elapsed(action).unwrap_or(0.0), self.speed(action), self.is_paused(action).into()]);
        }
        // A sum does not depend on the order in which the stores were made.
        let parts = self.tree.parts.of(index).fold(0, |sum: u64, store| {
            let mut part = StateHash::default();
            part.bytes(store.type_name().as_bytes());
            store.hash(index, &mut part);
            sum.wrapping_add(part.finish())
        });
        hash.bits(parts);
    }

    fn describe(&self, index: u32, depth: usize, text: &mut String) -> fmt::Result {
        let (id, node, plain) = (self.tree.id(index), self.tree.node(index), Node::new());
        let mut indent = "  ".repeat(depth.min(DEEPEST_INDENT));
        if depth > DEEPEST_INDENT {
            write!(indent, "({depth}) ")?;
        }
        match index {
            ROOT => text.push_str("root"),
            HUD => text.push_str("hud"),
            _ => write!(text, "{indent}{id:?}")?,
        }
        if let Some(name) = self.name(id) {
            write!(text, " {name:?}")?;
        }
        macro_rules! changed {
            ($($field:ident: $format:literal),*) => {$(
                if node.$field != plain.$field {
                    write!(text, concat!(" ", stringify!($field), "=", $format), node.$field)?;
                }
            )*};
        }
        changed!(position: "{}", rotation: "{}", scale: "{}", skew: "{}", anchor: "{}", color: "{:?}", opacity: "{}");
        changed!(visible: "{}");
        if self.tree.offset(index) != glam::Vec2::ZERO {
            write!(text, " place={}", self.tree.offset(index))?;
        }
        if self.z(id) != 0 {
            write!(text, " z={}", self.z(id))?;
        }
        let stores = || self.tree.parts.of(index);
        if let Some(store) = stores().find(|store| store.visual(index).is_some()) {
            let name = store.type_name().rsplit("::").next().unwrap_or_default();
            let size = self.local_bounds(index).unwrap_or_default().size();
            write!(text, " {name}({}x{})", size.x, size.y)?;
        }
        for description in stores().filter_map(|store| store.describe(index)) {
            write!(text, " {description}")?;
        }
        writeln!(text, "{}", if self.is_paused(id) { " paused" } else { "" })?;
        for running in self.actions(id) {
            let Some((action, elapsed)) = self.actions.status(running, &self.tree) else { continue };
            let paused = if self.is_paused(running) { ", paused" } else { "" };
            writeln!(text, "{indent}  > {action:?} at {elapsed:.3} s{paused}")?;
        }
        Ok(())
    }
}
