//! What has been done to a canvas since the copy that it has of its pixels.
//!
//! All of a canvas's changes that are waiting usually share a pass. But a stamp may show a canvas, and must show it as
//! it was then. So when a canvas changes after a stamp has shown it, both it and that **reader** start new passes.

use std::any::Any;
use std::cell::{RefCell, RefMut};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use glam::{Vec2, Vec4};

use super::{Effects, Light, NodeBuilder, Scene};
use crate::draw::{CanvasState, ChangeLog, Effect, Image, Material, Pixels};
use crate::scene::tree::NodeId;

pub(crate) struct Stamps {
    pub scene: Scene,
    /// The oldest first.
    pub changes: VecDeque<Change>,
    /// The canvases that have been given a stamp of this one since its last change.
    readers: Vec<Weak<Pixels>>,
    is_pass_over: bool,
}

pub(crate) struct Change {
    pub serial: u64,
    pub edit: Edit,
    pub starts_pass: bool,
    /// The canvases that must be drawn before it.
    pub readers: Vec<Weak<Pixels>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Edit {
    Stamp(NodeId),
    /// With a premultiplied colour.
    Fill(Vec4),
}

impl Stamps {
    pub(super) fn new(size: Vec2) -> RefCell<Self> {
        RefCell::new(Self {
            scene: Scene::new(size),
            changes: VecDeque::new(),
            readers: Vec::new(),
            is_pass_over: false,
        })
    }

    /// # Panics
    /// If the pixels are not those of a [`Canvas`](super::Canvas).
    pub fn of(canvas: &Pixels) -> RefMut<'_, Self> {
        let log =
            canvas.canvas.as_ref().and_then(|state| (&*state.changes as &dyn Any).downcast_ref::<RefCell<Self>>());
        log.expect("every canvas is made by `Canvas::with_density`").borrow_mut()
    }

    fn forget(&mut self, edit: Edit) {
        if let Edit::Stamp(node) = edit {
            self.scene.remove(node);
        }
    }
}

impl ChangeLog for RefCell<Stamps> {
    fn drop_up_to(&self, serial: u64) {
        let mut stamps = self.borrow_mut();
        while let Some(change) = stamps.changes.pop_front_if(|change| change.serial <= serial) {
            stamps.forget(change.edit);
        }
    }
}

pub(super) fn stamp(canvas: &Rc<Pixels>, node: NodeBuilder) {
    let mut shown = Vec::new();
    let node = {
        let scene = &mut Stamps::of(canvas).scene;
        let node = scene.add(node);
        each_image(scene, node, &mut |image| shown.extend(image.pixels.canvas.is_some().then(|| image.pixels.clone())));
        node
    };
    Stamps::of(canvas).is_pass_over |= shown.iter().any(|other| Rc::ptr_eq(other, canvas));
    add_change(canvas, Edit::Stamp(node));
    for other in shown {
        let readers = &mut Stamps::of(&other).readers;
        if !readers.iter().any(|reader| reader.as_ptr() == Rc::as_ptr(canvas)) {
            readers.push(Rc::downgrade(canvas));
        }
    }
}

/// Forgets what the fill covers, as far back as no reader needs it.
pub(super) fn fill(canvas: &Rc<Pixels>, color: Vec4) {
    let mut stamps = Stamps::of(canvas);
    while stamps.readers.is_empty()
        && let Some(change) = stamps.changes.pop_back()
    {
        stamps.readers = change.readers;
        stamps.forget(change.edit);
    }
    // The tree sweeps out its removed children only now.
    stamps.scene.tree.update_transforms();
    stamps.is_pass_over = true;
    drop(stamps);
    add_change(canvas, Edit::Fill(color));
}

fn add_change(canvas: &Pixels, edit: Edit) {
    let (readers, serial) = (std::mem::take(&mut Stamps::of(canvas).readers), CanvasState::next_serial());
    readers.iter().filter_map(Weak::upgrade).for_each(|reader| Stamps::of(&reader).is_pass_over = true);
    let mut stamps = Stamps::of(canvas);
    let starts_pass = std::mem::take(&mut stamps.is_pass_over) || !readers.is_empty();
    stamps.changes.push_back(Change { serial, edit, starts_pass, readers });
    canvas.canvas.iter().for_each(|state| state.latest.set(serial));
}

/// Gives each image that a subtree may show.
fn each_image(scene: &Scene, top: NodeId, visit: &mut dyn FnMut(&Image)) {
    let (mut next, mut waiting) = (Some(top), Vec::new());
    while let Some(node) = next {
        scene.tree.visual(node.index).inspect(|visual| visual.each_image(visit));
        let effects = scene.part::<Effects>(node).into_iter().flat_map(|effects| &effects.list);
        let materials = effects.filter_map(Effect::own_material).chain(scene.part::<Material>(node));
        let light = scene.part::<Light>(node).and_then(|light| light.image.as_ref());
        materials.flat_map(Material::images).map(|(_, image)| image).chain(light).for_each(&mut *visit);
        waiting.extend(scene.children(node));
        next = waiting.pop();
    }
}
