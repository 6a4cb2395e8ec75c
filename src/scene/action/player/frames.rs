//! Shows an animation's frames on a sprite, with their pivots in one place.

use glam::{BVec2, Vec2};

use crate::draw::Image;
use crate::scene::action::spec::{AnimationStep, FrameStep};
use crate::scene::tree::{Part, Tree};
use crate::scene::visual::Sprite;

/// What an animation changes of a sprite. As a part, it is what one has set aside.
#[derive(Clone, Default)]
pub(crate) struct SpriteImage {
    image: Option<Image>,
    size: Vec2,
}

impl Part for SpriteImage {}

/// On a node whose anchor an animation has moved.
#[derive(Clone)]
struct MovedAnchor {
    /// What the game had set.
    own: Vec2,
    /// If the anchor is no longer this, the game has set another.
    written: Vec2,
    /// The picture that was showing then, if the game's anchor was its pivot. The anchor then follows every pivot.
    followed: Option<Image>,
}

impl Part for MovedAnchor {}

impl SpriteImage {
    pub fn of(tree: &Tree, index: u32) -> Self {
        let sprite = tree.parts.get::<Sprite>(index);
        sprite.map_or_else(Self::default, |sprite| Self { image: sprite.image.clone(), size: sprite.size })
    }

    pub fn restore(self, tree: &mut Tree, index: u32) {
        self.show(tree, index, None);
    }

    /// `first` is as in a [`FrameStep`].
    fn show(self, tree: &mut Tree, index: u32, first: Option<&Image>) {
        let moved = tree.parts.get::<MovedAnchor>(index).cloned();
        let Some((node, sprite)) = tree.node_and_part_mut::<Sprite>(index) else { return };
        let before = std::mem::replace(&mut sprite.image, self.image);
        sprite.size = self.size;
        let pivot = sprite.image.as_ref().and_then(Image::pivot);
        if pivot.is_none() && moved.is_none() {
            return;
        }
        let mut moved = moved.filter(|moved| moved.written == node.anchor).unwrap_or_else(|| {
            let followed = before.filter(|image| image.pivot() == Some(node.anchor));
            MovedAnchor { own: node.anchor, written: node.anchor, followed }
        });
        let reference = moved.followed.as_ref().filter(|image| first.is_some() || image.pivot() != pivot).or(first);
        let reference = reference.filter(|&image| Some(image) != sprite.image.as_ref());
        let mirror = |pivot: Vec2| Vec2::select(BVec2::new(sprite.flip_x, sprite.flip_y), 1.0 - pivot, pivot);
        // The pivot goes where that of the reference is, with the game's own anchor.
        let place = reference.and_then(|image| Some((mirror(image.pivot()?) - moved.own) * image.size()));
        let anchor = pivot.zip(place).map(|(pivot, place)| mirror(pivot) - place / sprite.size);
        node.anchor = anchor.filter(|anchor| anchor.is_finite()).unwrap_or(moved.own);
        if node.anchor != moved.written {
            moved.written = node.anchor;
            tree.parts.store_mut().insert(index, moved);
        }
    }
}

#[inline]
pub(super) fn show(FrameStep { image, first }: &FrameStep, tree: &mut Tree, index: u32) {
    // Most frames change nothing but the picture, and then the node need not be touched.
    let (size, keeps_anchor) = (image.size(), first.is_none() && keeps_anchor(image, tree, index));
    if keeps_anchor && let Some(sprite) = tree.parts.get_mut::<Sprite>(index).filter(|sprite| sprite.size == size) {
        sprite.image = Some(image.clone());
        return tree.repaint(index);
    }
    SpriteImage { image: Some(image.clone()), size }.show(tree, index, first.as_ref());
}

/// For a frame of an animation whose frames all have one pivot, or none.
#[inline(always)]
fn keeps_anchor(image: &Image, tree: &Tree, index: u32) -> bool {
    let is_like_last =
        |pivot| tree.parts.get::<Sprite>(index).and_then(Sprite::image).and_then(Image::pivot) == Some(pivot);
    tree.parts.get::<MovedAnchor>(index).is_none() && image.pivot().is_none_or(is_like_last)
}

pub(super) fn play(step: &AnimationStep, forward: bool, tree: &mut Tree, index: u32) {
    match (step, forward) {
        (AnimationStep::Frame(frame), _) => show(frame, tree, index),
        (AnimationStep::Keep, true) | (AnimationStep::Restore, false) => {
            let kept = SpriteImage::of(tree, index);
            tree.parts.store_mut().insert(index, kept);
        }
        (AnimationStep::Keep, false) | (AnimationStep::Restore, true) => {
            if let Some(kept) = tree.parts.get::<SpriteImage>(index).cloned() {
                kept.restore(tree, index);
            }
        }
    }
}
