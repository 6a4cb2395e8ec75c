//! Loads fonts.

use std::collections::HashSet;
use std::path::PathBuf;

use glam::UVec2;
use image::RgbaImage;

use super::image::decode_image;
use crate::assets::Assets;
use crate::assets::cache::Asset;
use crate::assets::loader::{Files, Loader};
use crate::assets::search::Search;
use crate::base::asset_name::density;
use crate::base::error::Error;
use crate::draw::MAX_PIXELS;
use crate::formats::File;
use crate::formats::bmfont;
use crate::scene::visual::Font;

impl Assets {
    /// A TrueType or OpenType font, or the first of a collection; or a BMFont file with its pages.
    pub fn font(&mut self, name: &str) -> Result<Font, Error> {
        self.load(FontLoader, name)
    }
}

#[derive(Clone)]
pub(in crate::assets) struct FontLoader;

pub(in crate::assets) enum DecodedFont {
    Outlines { bytes: Vec<u8>, path: PathBuf },
    Bitmap { font: Box<bmfont::Font>, pages: Vec<RgbaImage>, density: f32 },
}

impl Loader for FontLoader {
    type Decoded = DecodedFont;
    type Asset = Font;

    fn decode(&self, file: File, files: &mut Files) -> Result<DecodedFont, Error> {
        match file.bytes.first_chunk() {
            Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf") => {
                Ok(DecodedFont::Outlines { bytes: file.bytes, path: file.path })
            }
            Some(b"wOFF" | b"wOF2") => Err(file.fault("it is a WOFF font; convert it to TTF or OTF")),
            _ => {
                let mut font = bmfont::parse(&file.bytes).map_err(|cause| file.fault(cause))?;
                let pages = read_pages(&mut font, &file, files)?;
                let sizes: Vec<UVec2> = pages.iter().map(|page| page.dimensions().into()).collect();
                font.blank_glyphs_outside(&sizes).map_err(|cause| file.fault(cause))?;
                font.add_unicode_ids();
                files.report(&file.path, &font.skipped);
                Ok(DecodedFont::Bitmap { font: font.into(), pages, density: density(&file.name) })
            }
        }
    }

    fn finish(&self, decoded: DecodedFont, _: &mut Assets) -> Result<Font, Error> {
        match decoded {
            DecodedFont::Outlines { bytes, path } => {
                Font::from_outlines(bytes).map_err(|cause| Error::bad_file(path, cause))
            }
            DecodedFont::Bitmap { font, pages, density } => Ok(Font::from_bitmaps(*font, pages, density)),
        }
    }
}

/// A page that is missing is empty, if no glyph is on it.
fn read_pages(font: &mut bmfont::Font, file: &File, files: &mut Files) -> Result<Vec<RgbaImage>, Error> {
    let used: HashSet<usize> = font.glyphs.iter().filter(|glyph| !glyph.is_blank()).map(|glyph| glyph.page).collect();
    let search = if font.pages.len() == 1 { Search::only_image } else { Search::named };
    let mut pages = Vec::new();
    let mut pixels = 0;
    for (index, named) in font.pages.iter().enumerate() {
        let page = match files.read(&search(&file.name, named)).and_then(|image| decode_image(&image)) {
            Err(error) if !used.contains(&index) => {
                let fault = if matches!(error, Error::NotFound { .. }) { "is missing" } else { "cannot be read" };
                font.skipped.note(|| format!("the page {named:?} {fault}, but no glyph is on it"));
                RgbaImage::default()
            }
            page => page?,
        };
        pixels += page.len() as u64 / 4;
        if pixels > MAX_PIXELS {
            return Err(file.fault(format!("the pages have more than {MAX_PIXELS} pixels in all")));
        }
        pages.push(page);
    }
    Ok(pages)
}

impl Asset for Font {
    fn is_shared(&self) -> bool {
        self.is_shared()
    }
}
