//! Lays the cels of a frame over each other.

use std::borrow::Cow;

use glam::{I64Vec2, UVec2};
use image::RgbaImage;

use super::blend::{blend, times};
use super::{Cel, Data, Frame, LayerKind, Sprite, Tileset};
use crate::formats::{Parsed, packed};

/// The most pixels that flattening all the frames of a file may go through. Linked cels count each time.
const MAX_WORK: u64 = 1 << 30;

/// What a frame shows, with straight alpha. The rest of the canvas is clear.
pub struct Picture {
    pub corner: UVec2,
    pub rgba: RgbaImage,
}

impl<'a> Data<'a> {
    fn inflate(self, length: u64) -> Parsed<Cow<'a, [u8]>> {
        let bytes: Cow<_> =
            if self.is_compressed { packed::expand(self.bytes, "zlib", length)?.into() } else { self.bytes.into() };
        if (bytes.len() as u64) < length {
            Err(format!("a cel has {} bytes, not {length}", bytes.len()))
        } else {
            Ok(bytes)
        }
    }
}

impl Sprite<'_> {
    fn tileset(&self, cel: &Cel) -> Option<&Tileset<'_>> {
        let LayerKind::Tilemap(id) = self.layers[cel.layer].kind else { return None };
        // Ids count up from 0.
        self.tilesets.get(id as usize).filter(|tileset| tileset.id == id)
    }

    fn shown<'f>(&self, frame: &'f Frame) -> impl Iterator<Item = &'f Cel<'f>> {
        frame.cels.iter().filter(|cel| self.layers[cel.layer].is_shown)
    }

    /// The first pixel of the canvas that a cel covers, and the one after the last.
    fn covered(&self, cel: &Cel) -> [UVec2; 2] {
        let unit = if cel.masks.is_some() {
            self.tileset(cel).map_or(UVec2::ZERO, |tileset| tileset.tile)
        } else {
            UVec2::ONE
        };
        let corner = cel.corner.as_i64vec2();
        let end = corner + cel.size.as_i64vec2() * unit.as_i64vec2();
        [corner, end].map(|pixel| pixel.clamp(I64Vec2::ZERO, self.size.as_i64vec2()).as_uvec2())
    }

    /// The same around all the cels of a frame.
    pub(crate) fn extent(&self, frame: &Frame) -> [UVec2; 2] {
        let areas = self.shown(frame).map(|cel| self.covered(cel)).filter(|[from, to]| from.cmplt(*to).all());
        areas.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
    }

    /// Refuses some frames that would take too long to flatten.
    pub fn check_work(&self, frames: &[Frame]) -> Parsed<()> {
        let area = |[from, to]: [UVec2; 2]| (to - from).as_u64vec2().element_product();
        let groups =
            self.layers.iter().filter(|layer| self.flattens_groups && layer.kind == LayerKind::Group).count() as u64;
        let work = |frame: &Frame| {
            let cels = self.shown(frame).map(|cel| area([UVec2::ZERO, cel.size]).max(area(self.covered(cel))));
            cels.sum::<u64>() + (1 + groups) * (1 + area(self.extent(frame)))
        };
        match frames.iter().map(work).sum::<u64>() {
            work if work > MAX_WORK => {
                Err(format!("its frames have {work} pixels in all their layers; the limit is {MAX_WORK}"))
            }
            _ => Ok(()),
        }
    }

    pub fn flatten(&self, frame: &Frame) -> Parsed<Picture> {
        let [corner, end] = self.extent(frame);
        let blank = || Picture { corner, rgba: RgbaImage::new(end.x - corner.x, end.y - corner.y) };
        let mut cels: Vec<&Cel> = self.shown(frame).collect();
        // A cel moves only among the layers of a group that is flattened by itself.
        let groups = |cel: &Cel| {
            let above = std::iter::successors(self.layers[cel.layer].parent, |&group| self.layers[group].parent);
            let mut groups: Vec<usize> = above.filter(|_| self.flattens_groups).collect();
            groups.reverse();
            groups
        };
        cels.sort_by_cached_key(|cel| {
            let places = groups(cel).into_iter().map(|group| (group as i64, 0));
            places.chain([(cel.layer as i64 + i64::from(cel.z), cel.z)]).collect::<Vec<_>>()
        });
        let (mut whole, mut open) = (blank(), Vec::<(usize, Picture)>::new());
        for cel in cels {
            let groups = groups(cel);
            let kept = open.iter().zip(&groups).take_while(|((open, _), group)| open == *group).count();
            self.close_groups(&mut whole, &mut open, kept);
            open.extend(groups[kept..].iter().map(|&group| (group, blank())));
            let picture = open.last_mut().map_or(&mut whole, |(_, picture)| picture);
            self.draw(cel, frame, picture)
                .map_err(|cause| format!("in layer {:?}: {cause}", self.layers[cel.layer].name))?;
        }
        self.close_groups(&mut whole, &mut open, 0);
        Ok(whole)
    }

    /// Lays each group but the outermost few over the one that it is in.
    fn close_groups(&self, whole: &mut Picture, open: &mut Vec<(usize, Picture)>, kept: usize) {
        while open.len() > kept
            && let Some((group, picture)) = open.pop()
        {
            let (group, below) = (&self.layers[group], open.last_mut().map_or(&mut *whole, |(_, picture)| picture));
            for (below, above) in below.rgba.pixels_mut().zip(picture.rgba.pixels()) {
                below.0 = blend(group.blend, below.0, above.0, group.opacity);
            }
        }
    }

    fn draw(&self, cel: &Cel, frame: &Frame, picture: &mut Picture) -> Parsed<()> {
        let ([from, to], layer, width) = (self.covered(cel), &self.layers[cel.layer], usize::from(self.depth / 8));
        if !from.cmplt(to).all() {
            return Ok(());
        }
        let color = |pixels: &[u8], place: usize| match pixels[place * width..][..width] {
            [r, g, b, a] => [r, g, b, a],
            [value, a] => [value, value, value, a],
            [index] if index != self.transparent_index || layer.is_background => frame.palette[usize::from(index)],
            _ => [0; 4],
        };
        let opacity = times(cel.opacity.into(), layer.opacity.into()) as u8;
        let mut lay = |source: &dyn Fn(UVec2) -> [u8; 4]| {
            for pixel in (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| UVec2::new(x, y))) {
                let below = &mut picture.rgba[(pixel - picture.corner).into()].0;
                *below = blend(layer.blend, *below, source((pixel.as_ivec2() - cel.corner).as_uvec2()), opacity);
            }
        };
        let (count, place) =
            (cel.size.as_u64vec2().element_product(), |at: UVec2| at.y as usize * cel.size.x as usize + at.x as usize);
        let Some(masks) = cel.masks else {
            let pixels = cel.data.inflate(count * width as u64)?;
            lay(&|at| color(&pixels, place(at)));
            return Ok(());
        };
        let Some((tileset, data)) = self.tileset(cel).and_then(|tileset| Some((tileset, tileset.data?))) else {
            return Ok(());
        };
        let length = tileset.tile.as_u64vec2().element_product() * u64::from(tileset.count) * width as u64;
        let pixels =
            tileset.pixels.get_or_init(|| Ok(data.inflate(length)?.into_owned())).as_ref().map_err(String::clone)?;
        let cells = cel.data.inflate(4 * count)?;
        lay(&|at| {
            let cell = u32::from_le_bytes(cells.as_chunks().0[place(at / tileset.tile)]);
            tileset.place(masks.map(|mask| cell & mask), at % tileset.tile).map_or([0; 4], |place| color(pixels, place))
        });
        Ok(())
    }
}

impl Tileset<'_> {
    /// Which of its pixels shows at some place in a cell. Tile 0 is empty.
    fn place(&self, [id, flip_x, flip_y, diagonal]: [u32; 4], at: UVec2) -> Option<usize> {
        let at = UVec2::select(glam::BVec2::new(flip_x != 0, flip_y != 0), self.tile - 1 - at, at);
        let at = if diagonal != 0 { UVec2::new(at.y, at.x) } else { at };
        let row = id as usize * self.tile.y as usize + at.y as usize;
        ((1..self.count).contains(&id) && at.cmplt(self.tile).all()).then(|| row * self.tile.x as usize + at.x as usize)
    }
}
