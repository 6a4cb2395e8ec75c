//! Tells which kind of skeleton a file is.

use super::RigFile;
use crate::formats::Parsed;
use crate::formats::document::{At, Document, Syntax};

pub fn parse(bytes: &[u8]) -> Parsed<RigFile> {
    if bytes.starts_with(b"DBDT") {
        return Err("it is a binary DragonBones file; export the skeleton as JSON".into());
    }
    let document = Document::parse(bytes);
    if !document.as_ref().is_ok_and(|document| document.syntax == Syntax::Json)
        && let Some(version) = binary_spine_version(bytes)
    {
        return Err(format!("it is a binary skeleton of Spine {version}, which is not supported; export it as JSON"));
    }
    let document = document?;
    let top = document.top();
    match (top.get("armature"), top.get("skeleton").or(top.get("bones"))) {
        (Some(_), _) => dragonbones(top),
        (_, Some(_)) => spine(top),
        _ => Err("it is not a skeleton: it is neither DragonBones JSON nor Spine JSON".into()),
    }
}

#[cfg(feature = "dragonbones")]
use super::dragonbones::read as dragonbones;
#[cfg(feature = "spine")]
use super::spine::read as spine;

#[cfg(not(feature = "dragonbones"))]
fn dragonbones(_: At) -> Parsed<RigFile> {
    Err(crate::formats::needs_feature("a DragonBones skeleton", "dragonbones"))
}

#[cfg(not(feature = "spine"))]
fn spine(_: At) -> Parsed<RigFile> {
    Err(crate::formats::needs_feature("a Spine skeleton", "spine"))
}

/// After a hash, such a file has its version as text, behind a byte that is one more than its length.
fn binary_spine_version(bytes: &[u8]) -> Option<&str> {
    (0..bytes.len().min(40)).find_map(|at| {
        let length = usize::from(bytes[at]).checked_sub(1).filter(|length| (5..24).contains(length))?;
        let text = std::str::from_utf8(bytes.get(at + 1..at + 1 + length)?).ok()?;
        matches!(text.as_bytes(), [b'2'..=b'9', b'.', b'0'..=b'9', b'.', b'0'..=b'9', ..]).then_some(text)
    })
}

impl At<'_> {
    /// Places the fault of something that was made from this value.
    pub(super) fn blame<T>(self, result: Parsed<T>) -> Parsed<T> {
        result.map_err(|cause| self.fault(cause))
    }

    /// The numbers under a key, in pairs.
    pub(super) fn points(self, key: &str) -> Parsed<Vec<glam::Vec2>> {
        let numbers: Vec<f32> = self.or(key, Vec::new())?;
        match numbers.as_chunks() {
            (pairs, []) => Ok(pairs.iter().map(|&pair| pair.into()).collect()),
            _ => Err(self.fault(format_args!("{key:?} has an odd count of numbers"))),
        }
    }

    /// A mesh's `uvs`, which have v down, and its `triangles`.
    pub(super) fn triangles(self, budget: &mut super::Budget) -> Parsed<super::Triangles> {
        let uvs = self.points("uvs")?.into_iter().map(|uv| uv.with_y(1.0 - uv.y)).collect();
        let corners = self.all("triangles").map(Self::read).collect::<Parsed<Vec<u32>>>()?;
        self.blame(super::Triangles::new(uvs, &corners, budget))
    }
}
