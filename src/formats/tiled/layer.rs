//! Layers of every kind.

use glam::Vec2;

use super::{Chunk, File, Object, Picture, Read, Reader};
use crate::base::color::Color;
use crate::base::properties::Properties;
use crate::draw::Blend;
use crate::formats::document::At;

/// Its offset, opacity, tint and parallax are its own, not combined with those of its groups.
pub struct Layer {
    pub name: String,
    /// The index of its group.
    pub parent: Option<usize>,
    pub visible: bool,
    pub opacity: f32,
    pub tint: Color,
    /// A layer of the normal mode has its group's.
    pub blend: Blend,
    pub offset: Vec2,
    pub parallax: Vec2,
    pub properties: Properties,
    pub content: Content,
}

pub enum Content {
    Tiles(Vec<Chunk>),
    /// With whether they are drawn in order of y, rather than as listed.
    Objects(Vec<Object>, bool),
    /// With whether it repeats on each axis.
    Image(Option<Picture>, [bool; 2]),
    Group,
}

impl Reader<'_> {
    pub(super) fn layers(&mut self, group: At, parent: Option<usize>, file: &File, all: &mut Vec<Layer>) -> Read<()> {
        let tagged =
            group.entries().filter(|(tag, _)| matches!(*tag, "layer" | "objectgroup" | "imagelayer" | "group"));
        for (tag, at) in tagged.chain(group.all("layers").map(|at| ("", at))) {
            let content = match if tag.is_empty() { at.need("type")? } else { tag } {
                "layer" | "tilelayer" => Content::Tiles(self.chunks(at)?),
                "objectgroup" => Content::Objects(self.objects(at, file)?, at.or("draworder", "topdown")? == "topdown"),
                "imagelayer" => Content::Image(self.picture(at)?, [at.or("repeatx", false)?, at.or("repeaty", false)?]),
                "group" => Content::Group,
                other => return Err(at.fault(format_args!("a layer of type {other:?} is not supported")).into()),
            };
            // Before there were offsets, an image layer had a position.
            let position =
                if let Content::Image(..) = content { at.pair_or(["x", "y"], Vec2::ZERO)? } else { Vec2::ZERO };
            let is_group = matches!(content, Content::Group);
            let blend = self.blend(at)?.or(parent.map(|parent| all[parent].blend)).unwrap_or_default();
            all.push(Layer {
                blend,
                name: at.or("name", String::new())?,
                parent,
                visible: at.or("visible", true)?,
                opacity: self.skipped.tolerate(at.or("opacity", 1.0))?.unwrap_or(1.0),
                tint: self.color(at, "tintcolor")?.unwrap_or(Color::WHITE),
                offset: at.pair_or(["offsetx", "offsety"], position)?,
                parallax: at.pair_or(["parallaxx", "parallaxy"], Vec2::ONE)?,
                properties: self.properties(at, &file.name)?,
                content,
            });
            if is_group {
                self.layers(at, Some(all.len() - 1), file, all)?;
            }
        }
        Ok(())
    }

    /// The modes that have to read what is behind them are drawn as normal.
    fn blend(&mut self, layer: At) -> Read<Option<Blend>> {
        Ok(match layer.or("mode", "")? {
            "" | "normal" => None,
            "add" => Some(Blend::Additive),
            "multiply" => Some(Blend::Multiply),
            "screen" => Some(Blend::Screen),
            other => {
                self.skipped.note(|| {
                    layer.fault(format_args!("the blend mode {other:?} is not supported; add, multiply and screen are"))
                });
                None
            }
        })
    }
}
