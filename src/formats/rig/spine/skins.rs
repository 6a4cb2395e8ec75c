//! Skins, and the attachments in them.

use glam::{Vec2, Vec4};

use super::constraints::KINDS;
use super::{Reader, color, local};
use crate::formats::Parsed;
use crate::formats::document::At;
use crate::formats::rig::{Content, Geometry, Influence, Regions, Skin};

/// An attachment where a skin lists it.
#[derive(Clone, Copy)]
struct Entry<'a> {
    skin: usize,
    slot: usize,
    key: &'a str,
    at: At<'a>,
}

impl Reader {
    pub(super) fn skins(&mut self, top: At) -> Parsed<()> {
        let mut entries = Vec::new();
        for (skin, at) in top.all("skins").enumerate() {
            let rows = self.rows_of_skin(at)?;
            self.rig.skins.push(Skin { name: at.need("name")?, attachments: Vec::new(), rows });
            for (slot, listed) in at.get("attachments").into_iter().flat_map(At::entries) {
                let slot = listed.blame(self.names.slot(slot))?;
                entries.extend(listed.entries().map(|(key, at)| Entry { skin, slot, key, at }));
            }
        }
        // A linked mesh may be listed before the one that it borrows from.
        entries.sort_by_key(|entry| entry.at.or("type", "").is_ok_and(|kind| kind == "linkedmesh"));
        entries.into_iter().try_for_each(|entry| self.attachment(entry))
    }

    pub(super) fn skin_named(&self, name: &str) -> Parsed<usize> {
        self.rig.skins.iter().position(|skin| skin.name == name).ok_or_else(|| format!("there is no skin {name:?}"))
    }

    fn rows_of_skin(&self, at: At) -> Parsed<Vec<usize>> {
        let mut rows = at.all("bones").map(|bone| self.bone_named(bone)).collect::<Parsed<Vec<_>>>()?;
        for kind in KINDS {
            for name in at.all(kind).chain(at.all("constraints")) {
                let constraint = self.names.constraint(kind, &name.read::<String>()?).ok();
                rows.extend(constraint.map(|constraint| self.rig.constraint_row(constraint)));
            }
        }
        Ok(rows)
    }

    fn attachment(&mut self, entry @ Entry { skin, slot, key, at }: Entry) -> Parsed<()> {
        let name: String = at.or("name", key.into())?;
        let (mut keyed_as, mut tint) = (None, Vec4::ONE);
        let content = match at.or("type", "region")? {
            "region" => Content::Image {
                regions: self.regions(at, &name)?,
                placement: local(at)?.transform(),
                size: at.get("width").map(|_| at.need_pair(["width", "height"])).transpose()?,
                anchor: Vec2::splat(0.5),
            },
            "mesh" => {
                let triangles = at.triangles(&mut self.budget)?;
                let geometry = self.geometry(entry, triangles.uvs.len())?.into();
                Content::Mesh { regions: self.regions(at, &name)?, geometry, triangles: triangles.into() }
            }
            "linkedmesh" => {
                let parent: String = at.maybe("source")?.map_or_else(|| at.need("parent"), Ok)?;
                let skin = at.blame(self.skin_named(&at.or::<String>("skin", "default".into())?))?;
                let parent = self.rig.attachments[at.blame(self.names.attachment(skin, slot, &parent))?].clone();
                let Content::Mesh { geometry, triangles, .. } = parent.content else {
                    return Err(at.fault(format_args!("its parent {:?} is not a mesh", parent.name)));
                };
                keyed_as = at.or("timelines", at.or("deform", true)?)?.then_some(parent.keyed_as);
                Content::Mesh { regions: self.regions(at, &name)?, geometry, triangles }
            }
            "boundingbox" => Content::Marker(self.outline(entry)?.into()),
            "point" => {
                let point = Geometry::on_bone(self.rig.slots[slot].bone, [local(at)?.position], &mut self.budget);
                Content::Marker(at.blame(point)?.into())
            }
            "path" => {
                let lengths = (!at.or("constantSpeed", true)?).then(|| at.need("lengths")).transpose()?;
                at.blame(Content::path(self.outline(entry)?, at.or("closed", false)?, lengths))?
            }
            "clipping" => {
                let end = at.get("end").map(|end| self.slot_named(end)).transpose()?;
                at.blame(Content::clip(self.outline(entry)?, end))?
            }
            other => {
                self.skipped.note(|| at.fault(format_args!("an attachment of type {other:?} is not supported")));
                return Ok(());
            }
        };
        // The colour of what is not drawn is for the editor.
        if content.regions().is_some() {
            tint = color(at, "color", tint)?;
        }
        let choice = self.names.choice(&mut self.rig, slot, key);
        let index = self.names.add_attachment(&mut self.rig, skin, choice, &name, content);
        let attachment = &mut self.rig.attachments[index];
        attachment.color = tint;
        attachment.keyed_as = keyed_as.unwrap_or(attachment.keyed_as);
        Ok(())
    }

    fn regions(&mut self, at: At, name: &str) -> Parsed<Regions> {
        let (path, first): (String, _) = (at.or("path", name.into())?, self.regions.len());
        let Some(sequence) = at.get("sequence") else {
            at.blame(self.budget.spend_images(1))?;
            self.regions.push(path);
            return Ok(Regions::one(first));
        };
        let (count, start) = (sequence.or("count", 1u32)?.max(1), sequence.or("start", 1i64)?);
        let digits = sequence.or("digits", 0u32)?.min(20) as usize;
        // A long name counts for more, since it is copied for each image.
        sequence.blame(self.budget.spend_images((count as usize).saturating_mul(1 + path.len() / 256)))?;
        self.regions.extend((0..count).map(|frame| format!("{path}{:0digits$}", start.saturating_add(frame.into()))));
        Ok(Regions { first: first as u32, count, setup: sequence.or("setup", 0u32)?.min(count - 1) })
    }

    fn outline(&mut self, entry: Entry) -> Parsed<Geometry> {
        self.geometry(entry, entry.at.or("vertexCount", 0u32)? as usize)
    }

    /// The vertices are plain pairs if there are just enough numbers for that, and otherwise weighted.
    fn geometry(&mut self, Entry { slot, at, .. }: Entry, count: usize) -> Parsed<Geometry> {
        let numbers: Vec<f32> = at.or("vertices", Vec::new())?;
        if numbers.len() == count.saturating_mul(2) {
            return at.blame(Geometry::on_bone(self.rig.slots[slot].bone, at.points("vertices")?, &mut self.budget));
        }
        let (mut geometry, mut rest) = (Geometry::default(), numbers.as_slice());
        while let Some(&bones) = rest.split_off_first() {
            let listed = rest.split_off(..(bones as usize).saturating_mul(4));
            let listed: &[[f32; 4]] =
                listed.ok_or_else(|| at.fault("the weighted vertices are cut short"))?.as_chunks().0;
            if let Some([bone, ..]) =
                listed.iter().find(|[bone, ..]| !(0.0..self.rig.bones.len() as f32).contains(bone))
            {
                return Err(
                    at.fault(format_args!("a vertex is on bone {bone}, but there are {}", self.rig.bones.len()))
                );
            }
            let influence =
                |&[bone, x, y, weight]: &[f32; 4]| Influence { bone: bone as u32, point: Vec2::new(x, y), weight };
            at.blame(geometry.push(listed.iter().map(influence), &mut self.budget))?;
        }
        if geometry.len() != count {
            return Err(at.fault(format_args!("there are {} vertices, not {count}", geometry.len())));
        }
        Ok(geometry)
    }
}
