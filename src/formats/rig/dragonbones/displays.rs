//! Skins, and what they display.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2};

use super::{MAX_NESTING, Reader, local, mirrored};
use crate::formats::Parsed;
use crate::formats::document::{At, Value};
use crate::formats::rig::{Content, Geometry, Influence, Regions, RigData, Skin};

/// From the space of a mesh's vertices to that of each bone that it is on.
pub(super) type Binding = HashMap<u32, Affine2>;

/// A display where a skin lists it.
#[derive(Clone, Copy)]
struct Entry<'a> {
    skin: usize,
    slot: usize,
    choice: u32,
    at: At<'a>,
}

/// X, Y and the origin, mirrored.
fn matrix([a, b, c, d, x, y]: [f32; 6]) -> Affine2 {
    Affine2::from_cols_array(&[a, -b, -c, d, x, -y])
}

fn depth(rig: &RigData) -> usize {
    let nested = rig.attachments.iter().filter_map(|attachment| match &attachment.content {
        Content::Rig { rig, .. } => Some(depth(rig)),
        _ => None,
    });
    1 + nested.max().unwrap_or(0)
}

impl Reader<'_, '_> {
    pub(super) fn skins(&mut self, armature: At) -> Parsed<()> {
        let mut entries = Vec::new();
        for (skin, at) in armature.all("skin").enumerate() {
            let name = at.maybe("name")?.filter(|name: &String| !name.is_empty());
            self.rig.skins.push(Skin { name: name.unwrap_or_else(|| "default".into()), ..Skin::default() });
            for listed in at.all("slot") {
                let slot = listed.blame(self.names.slot(&listed.need::<String>("name")?));
                let Some(slot) = self.file.skipped.tolerate(slot)? else { continue };
                for (index, at) in listed.all("display").enumerate() {
                    let choice = self.choice(slot, index, at)?;
                    entries.extend((!matches!(at.value, Value::Null)).then_some(Entry { skin, slot, choice, at }));
                }
            }
        }
        // With no skin of that name, the first lies under the others.
        if !self.rig.skins.iter().any(|skin| skin.name == "default") {
            self.rig.skins.iter_mut().take(1).for_each(|skin| skin.name = "default".into());
        }
        // A mesh may be listed before the one that it shares with.
        entries.sort_by_key(|entry| entry.at.get("share").is_some());
        entries.into_iter().try_for_each(|entry| self.attachment(entry))
    }

    /// Skins go by the index of a display. It gets the name that the first of them gives it.
    fn choice(&mut self, slot: usize, index: usize, at: At) -> Parsed<u32> {
        if self.displays[slot].len() == index {
            let (name, known): (String, _) = (at.or("name", String::new())?, self.rig.choices.len());
            let mut choice = self.names.choice(&mut self.rig, slot, &name);
            if self.rig.choices.len() == known {
                choice = self.names.choice(&mut self.rig, slot, &format!("{name}#{index}"));
            }
            self.displays[slot].push(choice);
        }
        Ok(self.displays[slot][index])
    }

    fn attachment(&mut self, Entry { skin, slot, choice, at }: Entry) -> Parsed<()> {
        let name: String = at.need("name")?;
        let (path, placement) = (at.or("path", name.clone())?, local(at)?.transform());
        let (bone, mut keyed_as) = (self.rig.slots[slot].bone, None);
        let content = match at.or("type", "image")? {
            "image" => {
                let pivot = at.get("pivot").map_or(Ok(Vec2::splat(0.5)), |at| at.pair_or(["x", "y"], Vec2::ZERO))?;
                Content::Image {
                    regions: self.region(path, at)?,
                    placement,
                    size: None,
                    anchor: pivot.with_y(1.0 - pivot.y),
                }
            }
            "mesh" if at.get("share").is_some() => {
                let shared =
                    at.blame(self.mesh_named(&at.or("skin", String::new())?, None, &at.need::<String>("share")?));
                let Some(shared) = self.file.skipped.tolerate(shared)? else { return Ok(()) };
                keyed_as = at.or("inheritDeform", at.or("inheritFFD", true)?)?.then_some(shared as u32);
                let (mut content, own) = (self.rig.attachments[shared].content.clone(), self.region(path, at)?);
                if let Content::Mesh { regions, .. } = &mut content {
                    *regions = own;
                }
                self.bindings.insert(self.rig.attachments.len(), self.bindings[&shared].clone());
                content
            }
            "mesh" => {
                let triangles = at.triangles(&mut self.file.budget)?;
                let (geometry, binding) = self.geometry(at, bone, placement)?;
                if geometry.len() != triangles.uvs.len() {
                    return Err(at.fault(format_args!(
                        "there are {} vertices, not {}",
                        geometry.len(),
                        triangles.uvs.len()
                    )));
                }
                self.bindings.insert(self.rig.attachments.len(), binding);
                Content::Mesh {
                    regions: self.region(path, at)?,
                    geometry: geometry.into(),
                    triangles: triangles.into(),
                }
            }
            "boundingBox" => {
                let points = bounding_box(at)?.into_iter().map(|point| placement.transform_point2(point));
                Content::Marker(at.blame(Geometry::on_bone(bone, points, &mut self.file.budget))?.into())
            }
            "armature" => {
                let Some(rig) = self.nested(&path, at)? else { return Ok(()) };
                Content::Rig { rig, placement }
            }
            other => {
                self.file.skipped.note(|| at.fault(format_args!("a display of type {other:?} is not supported")));
                return Ok(());
            }
        };
        let index = self.names.add_attachment(&mut self.rig, skin, choice, &name, content);
        self.rig.attachments[index].keyed_as = keyed_as.unwrap_or(index as u32);
        Ok(())
    }

    pub(super) fn mesh_named(&self, skin: &str, slot: Option<usize>, name: &str) -> Parsed<usize> {
        let skin =
            self.rig.skins.iter().find(|other| other.name == skin || (skin.is_empty() && other.name == "default"));
        let is_wanted = |&&(choice, index): &&(u32, u32)| {
            let attachment = &self.rig.attachments[index as usize];
            slot.is_none_or(|slot| slot == self.rig.choices[choice as usize].0)
                && attachment.name == name
                && matches!(attachment.content, Content::Mesh { .. })
        };
        let found = skin.and_then(|skin| skin.attachments.iter().find(is_wanted));
        found.map(|&(_, index)| index as usize).ok_or_else(|| format!("there is no mesh {name:?}"))
    }

    fn region(&mut self, path: String, at: At) -> Parsed<Regions> {
        at.blame(self.file.budget.spend_images(1))?;
        self.file.regions.push(path);
        Ok(Regions::one(self.file.regions.len() - 1))
    }

    fn nested(&mut self, name: &str, at: At) -> Parsed<Option<Arc<RigData>>> {
        let Some(index) = self.file.listed.iter().position(|(other, _)| other == name) else {
            self.file.skipped.note(|| at.fault(format_args!("the armature {name:?} is not in this file")));
            return Ok(None);
        };
        let too_deep = || at.fault(format_args!("armatures are nested more than {MAX_NESTING} deep"));
        if self.file.open.len() == MAX_NESTING {
            return Err(too_deep());
        }
        let (rig, rows) = self.file.armature(index)?;
        self.file.is_nested[index] = true;
        self.nested_rows = [0, 1].map(|kind| self.nested_rows[kind] + rows[kind]);
        at.blame(crate::formats::rig::Budget::check_rows(self.nested_rows[0], self.nested_rows[1], 0))?;
        if depth(&rig) >= MAX_NESTING { Err(too_deep()) } else { Ok(Some(rig)) }
    }

    fn geometry(&mut self, at: At, bone: usize, placement: Affine2) -> Parsed<(Geometry, Binding)> {
        let points = at.points("vertices")?.into_iter().map(mirrored);
        let Some(weights) = at.maybe::<Vec<f32>>("weights")?.filter(|weights| !weights.is_empty()) else {
            let points = points.map(|point| placement.transform_point2(point));
            let geometry = at.blame(Geometry::on_bone(bone, points, &mut self.file.budget))?;
            return Ok((geometry, Binding::from([(bone as u32, placement)])));
        };
        let slot_pose =
            at.need::<Vec<f32>>("slotPose")?.try_into().map_err(|_| at.fault("\"slotPose\" needs 6 numbers"))?;
        let place = |listed: f32| {
            let place = self.bone_places.get(listed as usize).filter(|_| listed >= 0.0);
            place.map(|&place| place as u32).ok_or_else(|| at.fault(format_args!("there is no bone {listed}")))
        };
        let mut binding = Binding::new();
        for &[listed, ref pose @ ..] in at.need::<Vec<f32>>("bonePose")?.as_chunks::<7>().0 {
            let to_bone = matrix(*pose).inverse() * matrix(slot_pose);
            binding.insert(place(listed)?, if to_bone.is_finite() { to_bone } else { Affine2::from_mat2(Mat2::ZERO) });
        }
        let (mut geometry, mut rest) = (Geometry::default(), weights.as_slice());
        for point in points {
            let count = rest.split_off_first().map(|&count| (count as usize).saturating_mul(2));
            let pairs =
                count.and_then(|count| rest.split_off(..count)).ok_or_else(|| at.fault("the weights are cut short"))?;
            let influence = |&[listed, weight]: &[f32; 2]| {
                let bone = place(listed)?;
                let to_bone = binding.get(&bone).ok_or_else(|| at.fault(format_args!("bone {listed} has no pose")))?;
                Ok(Influence { bone, point: to_bone.transform_point2(point), weight })
            };
            let influences = pairs.as_chunks().0.iter().map(influence).collect::<Parsed<Vec<_>>>()?;
            at.blame(geometry.push(influences, &mut self.file.budget))?;
        }
        Ok((geometry, binding))
    }
}

fn bounding_box(at: At) -> Parsed<Vec<Vec2>> {
    let half = at.pair_or(["width", "height"], Vec2::ZERO)? / 2.0;
    Ok(match at.or("subType", "rectangle")? {
        "polygon" => at.points("vertices")?.into_iter().map(mirrored).collect(),
        "ellipse" => (0..16).map(|step| half * Vec2::from_angle(step as f32 * std::f32::consts::FRAC_PI_8)).collect(),
        _ => vec![-half, mirrored(half), half, -mirrored(half)],
    })
}
