//! The scene as text.

use std::fmt::{self, Write};

use super::Scene;
use crate::base::random::mix;
use crate::scene::collision::Collider;
use crate::scene::tree::{HUD, Node, Parallax, Plane, ROOT};
use crate::scene::visual::Visual;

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

    /// A hash of every node's fields, place and text, of how far its actions have got, and of the camera. Two runs that
    /// agree on it are in the same state. It may differ from one version of the engine to another.
    pub fn state_hash(&self) -> u64 {
        let (mut hash, mut stack) = (0, vec![HUD, ROOT]);
        let mut add = |numbers: &[f32]| {
            numbers.iter().for_each(|number| hash = mix(hash ^ u64::from(number.to_bits())).wrapping_add(1))
        };
        add(&[self.camera.position.x, self.camera.position.y, self.camera.zoom, self.camera.rotation]);
        while let Some(index) = stack.pop() {
            let (id, node, first) = (self.tree.id(index), self.tree.node(index), stack.len());
            stack.extend(self.tree.children(index));
            let visual = Visual::of(&self.tree.parts, index);
            let size = visual.and_then(|visual| visual.bounds(node.anchor)).unwrap_or_default().size();
            [node.position, node.scale, node.skew, node.anchor, size].iter().for_each(|pair| add(&pair.to_array()));
            add(&node.color.to_vec4().to_array());
            add(&[node.rotation, node.opacity, node.visible.into(), self.z(id) as f32, (stack.len() - first) as f32]);
            self.actions(id).for_each(|action| add(self.elapsed(action).as_slice()));
            match visual {
                Some(Visual::Emitter(emitter)) => {
                    emitter.state.particles.iter().for_each(|particle| add(&particle.offset.to_array()))
                }
                #[cfg(feature = "text")]
                Some(Visual::Label(label)) => label.text.bytes().for_each(|byte| add(&[byte.into()])),
                _ => {}
            }
        }
        hash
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
        if self.z(id) != 0 {
            write!(text, " z={}", self.z(id))?;
        }
        if let Some(visual) = Visual::of(&self.tree.parts, index) {
            let size = visual.bounds(node.anchor).unwrap_or_default().size();
            write!(text, " {}({}x{})", visual.name(), size.x, size.y)?;
        }
        if let Some(container) = self.part::<Parallax>(id) {
            write!(text, " Parallax(scroll {})", container.scroll())?;
        }
        if let Some(plane) = self.part::<Plane>(id) {
            write!(text, " Plane(ratio {})", plane.ratio)?;
        }
        if let Some(Collider { hitbox, group, hits, enabled, .. }) = self.part(id) {
            write!(
                text,
                " Collider({hitbox:?}, {group:?}, hits {hits:?}{})",
                if *enabled { "" } else { ", disabled" }
            )?;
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
