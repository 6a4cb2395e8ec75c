//! IK, transform and path constraints.

use super::{Reader, Version, word};
use crate::formats::Parsed;
use crate::formats::document::At;
use crate::formats::rig::{
    Bend, Constraint, Ik, Mapping, PathRule, Quantity, Row, Rule, Spacing, TransformRule, Turning,
};

pub(super) const KINDS: [&str; 3] = ["ik", "transform", "path"];
/// In the order of [`Quantity::ALL`].
const QUANTITIES: [&str; 6] = ["rotate", "x", "y", "scaleX", "scaleY", "shearY"];

/// The mixes of a transform constraint. Those of a path are the first three.
pub(super) fn mixes(at: At, version: Version, is_key: bool) -> Parsed<Row> {
    if version < (4, 0) {
        let (translate, scale) = (at.or("translateMix", 1.0)?, at.or("scaleMix", 1.0)?);
        return Ok([at.or("rotateMix", 1.0)?, translate, translate, scale, scale, at.or("shearMix", 1.0)?, 0.0]);
    }
    let (x, scale_x) = (at.or("mixX", 1.0)?, at.or("mixScaleX", 1.0)?);
    let scale_y = at.or("mixScaleY", if is_key && version >= (4, 3) { 1.0 } else { scale_x })?;
    Ok([at.or("mixRotate", 1.0)?, x, at.or("mixY", x)?, scale_x, scale_y, at.or("mixShearY", 1.0)?, 0.0])
}

pub(super) fn ik_row(at: At) -> Parsed<Row> {
    Ok(Ik::row(at.or("mix", 1.0)?, at.or("softness", 0.0)?))
}

pub(super) fn bend(at: At) -> Parsed<u32> {
    let (compresses, stretches) = (at.or("compress", false)?, at.or("stretch", false)?);
    Ok(Bend { is_positive: at.or("bendPositive", true)?, compresses, stretches }.switch())
}

impl Reader {
    pub(super) fn constraints(&mut self, top: At) -> Parsed<()> {
        let mut listed = Vec::new();
        for kind in KINDS.into_iter().chain(["physics"]) {
            for at in top.all(kind) {
                listed.push((at.or("order", 0i64)?, kind, at));
            }
        }
        listed.sort_by_key(|&(order, ..)| order);
        for at in top.all("constraints") {
            listed.push((0, at.need("type")?, at));
        }
        let mut unsupported = std::collections::BTreeMap::<&str, usize>::new();
        for (_, kind, at) in listed {
            match KINDS.into_iter().find(|&known| known == kind) {
                Some(kind) => self.constraint(kind, at)?,
                None => *unsupported.entry(kind).or_default() += 1,
            }
        }
        for (kind, count) in unsupported {
            self.skipped.note(|| format!("{kind} constraints are not supported, and it has {count}"));
        }
        Ok(())
    }

    fn constraint(&mut self, kind: &'static str, at: At) -> Parsed<()> {
        let mut bones = at.all("bones").map(|bone| self.bone_named(bone)).collect::<Parsed<Vec<_>>>()?;
        at.blame(self.budget.spend_vertices(bones.len()))?;
        if bones.is_empty() {
            return Err(at.fault("the constraint has no bones"));
        }
        let target = at.get("source").or(at.get("slot")).map_or_else(|| at.child("target"), Ok)?;
        let (rule, setup, switch) = match kind {
            "ik" => {
                at.blame(Ik::check_chain(&bones, &self.rig.bones))?;
                let ik = Ik {
                    target: self.bone_named(target)?,
                    is_in_world: false,
                    is_uniform: at.or("uniform", false)? || at.or("scaleY", "").is_ok_and(|mode| mode == "uniform"),
                    stretches_straight: self.version >= (4, 0),
                };
                (Rule::Ik(ik), ik_row(at)?, bend(at)?)
            }
            "transform" => {
                bones.sort_unstable();
                bones.dedup();
                (Rule::Transform(self.transform_rule(at, target)?), mixes(at, self.version, false)?, 0)
            }
            _ => {
                let mut setup = mixes(at, self.version, false)?;
                setup[PathRule::POSITION] = at.or("position", 0.0)?;
                setup[PathRule::SPACING] = at.or("spacing", 0.0)?;
                (Rule::Path(self.path_rule(at, target)?), setup, 0)
            }
        };
        let constraint =
            Constraint { name: at.need("name")?, bones, rule, setup, switch, needs_skin: at.or("skin", false)? };
        self.names.add_constraint(&mut self.rig, kind, constraint);
        Ok(())
    }

    fn transform_rule(&self, at: At, source: At) -> Parsed<TransformRule> {
        let mut offsets = [0.0; 6];
        for (offset, key) in offsets.iter_mut().zip(["rotation", "x", "y", "scaleX", "scaleY", "shearY"]) {
            *offset = at.or(key, 0.0)?;
        }
        let (is_local, is_mapped) = (at.or("local", false)?, self.version >= (4, 3));
        Ok(TransformRule {
            source: self.bone_named(source)?,
            offsets,
            mappings: if is_mapped { mappings(at)? } else { Quantity::ALL.map(Mapping::copy).into() },
            reads_local: at.or("localSource", is_local)?,
            writes_local: at.or("localTarget", is_local)?,
            is_additive: at.or("additive", at.or("relative", false)?)?,
            mirrors_shear: !is_mapped,
            wraps_added_shear: !is_mapped,
            wraps_local: self.version < (4, 2),
        })
    }

    fn path_rule(&self, at: At, slot: At) -> Parsed<PathRule> {
        let spacings = [
            ("length", Spacing::Length),
            ("fixed", Spacing::Fixed),
            ("percent", Spacing::Share),
            ("proportional", Spacing::Proportional),
        ];
        let turnings =
            [("tangent", Turning::Tangent), ("chain", Turning::Chain), ("chainScale", Turning::StretchedChain)];
        Ok(PathRule {
            slot: self.slot_named(slot)?,
            is_by_share: word(at, "positionMode", &[("percent", true), ("fixed", false)])?,
            spacing: word(at, "spacingMode", &spacings)?,
            turning: word(at, "rotateMode", &turnings)?,
            rotation: at.or("rotation", 0.0)?,
        })
    }
}

fn mappings(at: At) -> Parsed<Vec<Mapping>> {
    let quantity = |name: &str, at: At| {
        let place = QUANTITIES.iter().position(|&known| known == name);
        place.map(|place| Quantity::ALL[place]).ok_or_else(|| at.fault("it is not a property that Spine has"))
    };
    let (mut all, clamps) = (Vec::new(), at.or("clamp", false)?);
    // Each quantity is listed once, which bounds the work of a pose.
    for (from, source) in at.get("properties").into_iter().flat_map(At::entries).take(QUANTITIES.len()) {
        for (to, goal) in source.get("to").into_iter().flat_map(At::entries).take(QUANTITIES.len()) {
            all.push(Mapping {
                from: quantity(from, source)?,
                to: quantity(to, goal)?,
                from_offset: source.or("offset", 0.0)?,
                to_offset: goal.or("offset", 0.0)?,
                scale: goal.or("scale", 1.0)?,
                limit: Some(goal.or("max", 1.0)?).filter(|_| clamps),
            });
        }
    }
    Ok(all)
}
