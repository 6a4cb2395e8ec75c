//! Loads an image that has no file to list its frames.

use glam::UVec2;

use super::cut::{Cutter, Page};
use super::image::{decode_image, normals_of};
use crate::assets::atlas_contents::Contents;
use crate::assets::loader::{Files, Loader};
use crate::assets::{Assets, Atlas};
use crate::base::asset_name::density;
use crate::base::color::Color;
use crate::base::error::Error;
use crate::draw::{ImageData, premultiply};
use crate::formats::atlas::{self, Frame, Turn};
use crate::formats::{File, Skipped};

impl Assets {
    /// An image cut into equal cells, which are named `"0"`, `"1"` and so on, row by row. The animation `""` has them
    /// all. The size of a cell is in points.
    pub fn grid(&mut self, name: &str, cell: impl Into<UVec2>) -> Result<Atlas, Error> {
        self.grid_with_gaps(name, cell, 0, 0)
    }

    /// The same with a margin around all the cells, and a space between them.
    pub fn grid_with_gaps(
        &mut self,
        name: &str,
        cell: impl Into<UVec2>,
        margin: u32,
        spacing: u32,
    ) -> Result<Atlas, Error> {
        self.load(GridLoader::of_cells(cell.into(), margin, spacing), name)
    }
}

#[derive(Clone, Debug)]
pub(in crate::assets) struct GridLoader {
    pub cutting: Cutting,
    /// The colour that stands for clear.
    pub key: Option<Color>,
    /// Whether `@2x` in the file's name counts. Otherwise a pixel is a point.
    pub has_density: bool,
}

/// Frames are named by their numbers.
#[derive(Clone, Debug)]
pub(in crate::assets) enum Cutting {
    /// In points.
    Grid { cell: UVec2, margin: u32, spacing: u32 },
    /// Each a corner and a size in pixels, or `None` for the whole image.
    #[cfg_attr(not(feature = "_maps"), allow(dead_code))]
    Areas(Vec<Option<[UVec2; 2]>>),
}

impl GridLoader {
    pub fn of_cells(cell: UVec2, margin: u32, spacing: u32) -> Self {
        Self { cutting: Cutting::Grid { cell, margin, spacing }, key: None, has_density: true }
    }
}

impl Loader for GridLoader {
    type Decoded = Contents<ImageData>;
    type Asset = Atlas;
    const HAS_NORMALS: bool = true;

    fn variant(&self) -> String {
        format!("{self:?}")
    }

    fn decode(&self, file: File, files: &mut Files) -> Result<Self::Decoded, Error> {
        let mut rgba = decode_image(&file)?;
        if let Some(key) = self.key.map(|key| [key.r, key.g, key.b].map(|channel| (channel * 255.0).round() as u8)) {
            for pixel in rgba.pixels_mut().filter(|pixel| pixel.0[..3] == key) {
                pixel[3] = 0;
            }
        }
        premultiply(&mut rgba);
        let size = UVec2::from(rgba.dimensions());
        let density = if self.has_density { density(&file.name) } else { 1.0 };
        let frames = match &self.cutting {
            &Cutting::Grid { cell, margin, spacing } => {
                let pixels = |points: u32| (f64::from(points) * f64::from(density)).round() as u32;
                atlas::grid(size, cell.map(pixels), pixels(margin), pixels(spacing))
            }
            Cutting::Areas(areas) => {
                let frame = |(number, area): (usize, &Option<[UVec2; 2]>)| {
                    let [corner, size] = area.unwrap_or([UVec2::ZERO, size]);
                    Frame::new(&number.to_string(), corner.as_vec2(), size.as_vec2(), Turn::None)
                };
                areas.iter().enumerate().map(frame).collect()
            }
        };
        let frames = frames.map_err(|cause| file.fault(cause))?;
        let mut cutter = Cutter::new(&file.path);
        let mut skipped = Skipped::default();
        let normals = normals_of(&file, &rgba, files)?;
        cutter.add(&Page { rgba, normals, density, listed_in: &file.path }, &frames, &mut skipped)?;
        files.report(&file.path, &skipped);
        cutter.into_contents()
    }

    fn finish(&self, contents: Self::Decoded, _: &mut Assets) -> Result<Atlas, Error> {
        Ok(Atlas::new(contents.into_images()))
    }
}
