//! Goes through what a pose shows, from back to front. Drawing, picking and measuring all use it.

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::clip::Clipper;
use super::outfit::Outfit;
use super::pose::Pose;
use super::rig::Rig;
use crate::draw::{Blend, Image};
use crate::formats::rig::{Content, Regions, RigData, Slot};

/// An image's corners, as shares of it: bottom-left, top-left, top-right, bottom-right.
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
const HALVES: [[u32; 3]; 2] = [[0, 1, 2], [2, 3, 0]];

/// What one slot draws.
pub(super) struct Piece<'a> {
    #[cfg_attr(not(feature = "internals"), expect(dead_code))]
    pub slot: usize,
    pub image: &'a Image,
    /// With straight alpha.
    pub tint: Vec4,
    /// What black becomes.
    pub dark: Vec3,
    pub blend: Blend,
    /// Whether the points are the [`CORNERS`] of the whole image.
    pub is_whole: bool,
    pub points: &'a [Vec2],
    pub uvs: &'a [Vec2],
    pub triangles: &'a [[u32; 3]],
}

#[derive(Default)]
pub(super) struct Scratch {
    points: Vec<Vec2>,
    clipper: Clipper,
}

/// A rig, or one that is nested in it, with its place and colour.
#[derive(Clone, Copy)]
pub(super) struct Worn<'a> {
    pub rig: &'a Rig,
    pub data: &'a RigData,
    pub outfit: &'a Outfit,
    /// To the space that the pieces are given in.
    pub transform: Affine2,
    pub tint: Vec4,
}

impl Pose {
    fn image<'a>(&self, rig: &'a Rig, slot: usize, regions: Regions) -> Option<&'a Image> {
        rig.image(
            regions.first + Some(self.frames[slot]).filter(|&frame| frame < regions.count).unwrap_or(regions.setup),
        )
    }

    /// Puts the vertices of what a slot shows, in the rig's space, in place of some points.
    pub fn vertices(&self, rig: &Rig, data: &RigData, slot: usize, points: &mut Vec<Vec2>) {
        points.clear();
        let Some(attachment) = data.attachments.get(self.shown[slot] as usize) else { return };
        if let Some(geometry) = attachment.content.geometry() {
            self.skin(slot, geometry, points);
        } else if let Content::Image { regions, placement, size, anchor } = attachment.content
            && let Some(image) = self.image(rig, slot, regions)
        {
            let (to_rig, size) =
                (self.worlds[data.slots[slot].bone] * placement, size.unwrap_or_else(|| rig.size_of(image)));
            points.extend(CORNERS.map(|corner| to_rig.transform_point2((corner - anchor) * size)));
        }
    }

    fn order<'a>(&self, data: &'a RigData) -> impl Iterator<Item = usize> + use<'a> {
        let order = data.orders.get(self.switches[data.order_row()] as usize);
        (0..data.slots.len()).map(move |place| order.map_or(place, |order| order[place] as usize))
    }

    fn color(&self, data: &RigData, slot: usize) -> (Vec4, Vec3) {
        let row = self.rows[data.slot_row(slot)].map(|level| level.clamp(0.0, 1.0));
        (Vec4::from_slice(&row), Vec3::from_slice(&row[Slot::DARK..]))
    }

    pub fn each_piece(&self, worn: Worn, scratch: &mut Scratch, visit: &mut dyn FnMut(Piece)) {
        let Worn { rig, data, outfit, transform, .. } = worn;
        // While a clip is in force: the slot that it ends with.
        let mut clip: Option<Option<usize>> = None;
        for slot in self.order(data) {
            let is_clipped = clip.is_some();
            clip = clip.filter(|&end| end != Some(slot));
            let Some(attachment) = data.attachments.get(self.shown[slot] as usize) else { continue };
            let (light, dark) = self.color(data, slot);
            let given =
                outfit.colors.get(&slot).map_or(Vec4::ONE, |color| color.to_vec4().clamp(Vec4::ZERO, Vec4::ONE));
            let (tint, dark) = (worn.tint * given * light * attachment.color, (worn.tint * given).truncate() * dark);
            let Scratch { points, clipper } = scratch;
            let mut place = || {
                self.vertices(rig, data, slot, points);
                points.iter_mut().for_each(|point| *point = transform.transform_point2(*point));
            };
            let (regions, uvs, triangles): (_, &[Vec2], &[[u32; 3]]) = match &attachment.content {
                Content::Clip { end, .. } if !is_clipped => {
                    place();
                    clipper.set_outline(points);
                    clip = Some(*end);
                    continue;
                }
                _ if tint.w == 0.0 => continue,
                Content::Image { regions, .. } => (regions, &CORNERS, &HALVES),
                Content::Mesh { regions, triangles, .. } => (regions, &triangles.uvs, &triangles.corners),
                Content::Rig { rig: data, placement } => {
                    let transform = transform * self.worlds[worn.data.slots[slot].bone] * *placement;
                    for (_, outfit, pose) in self.nested.iter().filter(|(shown, ..)| *shown == self.shown[slot]) {
                        pose.each_piece(Worn { rig, data, outfit, transform, tint }, scratch, visit);
                    }
                    continue;
                }
                _ => continue,
            };
            let Some(image) = self.image(rig, slot, *regions) else { continue };
            place();
            let (blend, is_whole) = (data.slots[slot].blend, matches!(attachment.content, Content::Image { .. }));
            let piece = Piece { slot, image, tint, dark, blend, is_whole, points, uvs, triangles };
            if is_clipped {
                let kept = clipper.cut(points, uvs, triangles);
                visit(Piece {
                    is_whole: false,
                    points: &kept.points,
                    uvs: &kept.uvs,
                    triangles: &kept.corners,
                    ..piece
                });
            } else {
                visit(piece);
            }
        }
    }
}

/// One slot of a pose, for tests.
#[cfg(feature = "internals")]
#[expect(missing_docs)]
pub struct SlotReport {
    pub slot: usize,
    pub image: Option<Image>,
    /// The slot's own.
    pub colors: (Vec4, Vec3),
    /// Of a mesh.
    pub uvs: Vec<Vec2>,
    /// The area of the triangles that are drawn.
    pub area: f32,
    /// From a nested rig's space to the outer one's.
    pub nested: Option<Affine2>,
}

#[cfg(feature = "internals")]
impl super::Skeleton {
    /// From back to front.
    pub(crate) fn report(&self) -> Vec<SlotReport> {
        let (pose, data) = (self.pose(), &*self.rig.data);
        let mut areas = vec![0.0; data.slots.len()];
        self.each_piece(Affine2::IDENTITY, Vec4::ONE, &mut Scratch::default(), &mut |piece| {
            let corners = piece.triangles.iter().map(|corners| corners.map(|at| piece.points[at as usize]));
            if let Some(area) = areas.get_mut(piece.slot) {
                *area = corners.map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum();
            }
        });
        let report = |slot: usize| {
            let content = data.attachments.get(pose.shown[slot] as usize).map(|shown| &shown.content);
            SlotReport {
                slot,
                image: content
                    .and_then(Content::regions)
                    .and_then(|regions| pose.image(&self.rig, slot, regions))
                    .cloned(),
                colors: pose.color(data, slot),
                uvs: if let Some(Content::Mesh { triangles, .. }) = content {
                    triangles.uvs.clone()
                } else {
                    Vec::new()
                },
                area: areas[slot],
                nested: match content {
                    Some(Content::Rig { placement, .. }) => Some(pose.worlds[data.slots[slot].bone] * *placement),
                    _ => None,
                },
            }
        };
        pose.order(data).map(report).collect()
    }
}
