//! Loads fonts.

use super::{Asset, Assets, decode};
use crate::base::asset_name::density;
use crate::base::error::Error;
use crate::draw::MAX_PIXELS;
use crate::formats::bmfont;
use crate::scene::visual::Font;

impl Assets {
    /// A TrueType or OpenType font, or the first of a collection; or a BMFont file with its pages.
    pub fn font(&mut self, name: &str) -> Result<Font, Error> {
        self.cached(name, |assets, name| {
            let mut file = assets.read(name)?;
            let font = match file.bytes.first_chunk() {
                Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf") => {
                    Font::from_outlines(std::mem::take(&mut file.bytes))
                }
                Some(b"wOFF" | b"wOF2") => Err("it is a WOFF font; convert it to TTF or OTF".into()),
                _ => {
                    let font = bmfont::parse(&file.bytes).map_err(|cause| file.fault(cause))?;
                    let (mut pages, mut pixels) = (Vec::new(), 0);
                    for named in &font.pages {
                        let only = font.pages.len() == 1;
                        let page = decode(&if only {
                            assets.read_only_image(&file.name, named)
                        } else {
                            assets.read_named(&file.name, named)
                        }?)?;
                        pixels += page.len() as u64 / 4;
                        if pixels > MAX_PIXELS {
                            return Err(file.fault(format!("the pages have more than {MAX_PIXELS} pixels in all")));
                        }
                        pages.push(page);
                    }
                    Font::from_bitmaps(font, pages, density(&file.name))
                }
            };
            font.map_err(|cause| file.fault(cause))
        })
    }
}

impl Asset for Font {
    fn is_shared(&self) -> bool {
        self.is_shared()
    }
}
