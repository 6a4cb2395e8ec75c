//! Tells which kind of atlas a file is.

use super::{MAX_FRAMES, Parsed, Sheet, cocos, json, libgdx, starling};
use crate::formats::animation::{self, Animations};
use crate::formats::document::{Document, Syntax};

pub enum Contents {
    Sheet(Box<Sheet>),
    Animations(Animations),
}

/// Tells the format by the content.
pub fn parse(bytes: &[u8]) -> Parsed<Contents> {
    let document = Document::parse(bytes)?;
    let top = document.top();
    let has = |key| top.get(key).is_some();
    let sheet = match document.syntax {
        Syntax::Plist if has("frames") => cocos::read(top)?,
        Syntax::Plist if has("animations") => return animation::read(top).map(Contents::Animations),
        Syntax::Json if has("frames") || has("textures") => json::read(top)?,
        Syntax::Json if has("SubTexture") => starling::read_dragonbones(top)?,
        Syntax::Xml if has("TextureAtlas") => starling::read(top.child("TextureAtlas")?)?,
        Syntax::Lines if image::guess_format(bytes).is_ok() => {
            return Err(
                "it is an image, not an atlas; name the file that lists the frames, or use `Assets::grid`".into()
            );
        }
        Syntax::Lines => libgdx::read(top.read()?)?,
        _ => return Err("it is not an atlas: it lists no frames".into()),
    };
    match sheet.frames.len() {
        0 => Err("the atlas has no frames".into()),
        count if count > MAX_FRAMES => Err(format!("the atlas has {count} frames; the limit is {MAX_FRAMES}")),
        _ => Ok(Contents::Sheet(sheet.into())),
    }
}
