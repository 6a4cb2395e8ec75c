//! Fades some instances as one picture, by drawing them apart first.
//!
//! A pass for each would make a screenful of fading text cost hundreds. So groups are packed side by side on a sheet,
//! which is one pass and one draw call, and each is replaced by one instance that shows its part of the sheet.

use glam::{IVec2, UVec2, Vec4};

use super::{
    Blend, Clipping, DrawList, DrawStyle, Instance, MOST_QUADS, PAGE_SIDE, Pass, PassKind, Region, Shading, Target,
    TargetId,
};
use crate::base::geometry::Rect;

/// The most pixels of all the sheets of a frame, which is 128 MiB. Groups past that are faded instance by instance.
const MOST_PIXELS: u64 = 1 << 25;

#[derive(Default)]
pub(crate) struct GroupSheets {
    sheets: Vec<Sheet>,
    /// The place of the sheet that small groups are being packed on.
    shared: Option<usize>,
    /// The buffers of earlier frames' sheets.
    spare: Vec<Vec<Instance>>,
    pixels: u64,
    instances: usize,
}

struct Sheet {
    target: TargetId,
    region: Region,
    instances: Vec<Instance>,
    /// Where the next group of the last row would go.
    pen: UVec2,
}

impl Sheet {
    /// Finds room for a group, in rows from the top.
    fn allocate(&mut self, size: UVec2) -> Option<IVec2> {
        let fits_row = self.pen.x + size.x <= PAGE_SIDE;
        let corner = if fits_row { self.pen } else { UVec2::new(0, self.region.size.y) };
        if corner.y + size.y > PAGE_SIDE {
            return None;
        }
        self.pen = corner + UVec2::X * size.x;
        self.region.size = self.region.size.max(corner + size);
        Some(corner.as_ivec2())
    }
}

impl GroupSheets {
    /// Whether a list has no more room, with the instances that are waiting for [`flush`](Self::flush).
    #[inline(always)]
    pub fn is_full(&self, list: &DrawList) -> bool {
        list.instances.len() as usize + self.instances > MOST_QUADS || list.records.is_full()
    }

    /// Takes the list's kept instances from `first` on, all of the current run, and puts their faded picture there,
    /// with a paint that is in its place.
    pub fn fade(&mut self, list: &mut DrawList, first: usize, opacity: f32, paint: u32) {
        let Some(bounds) = list.instances.kept[first..].iter().map(Instance::bounds).reduce(Rect::union) else {
            return;
        };
        let whole = Region::around(bounds);
        let seen = list.region().intersection(whole);
        if seen.is_empty() {
            return list.instances.kept.truncate(first);
        }
        // Nothing keeps a group from spilling over its neighbours, so it needs room for what is out of view too.
        let is_small = whole.size.max_element() <= PAGE_SIDE / 2;
        let region = if is_small { whole } else { seen };
        let Some((place, corner)) = self.find_room(list, region, is_small) else {
            for instance in &mut list.instances.kept[first..] {
                instance.color = instance.color.map(|level| (f32::from(level) * opacity).round() as u8);
                instance.page |= paint;
            }
            return;
        };
        let sheet = &mut self.sheets[place];
        let shift = (corner - region.corner).as_vec2();
        self.instances += list.instances.kept.len() - first;
        let moved = list.instances.kept.drain(first..);
        sheet.instances.extend(moved.map(|instance| Instance { corner: instance.corner + shift, ..instance }));
        list.push_from_target(
            sheet.target,
            corner,
            region,
            DrawStyle::new(Vec4::ONE.with_w(opacity), Blend::Normal),
            paint,
        );
    }

    /// The place of a sheet, and a corner on it. A large group gets a sheet to itself.
    fn find_room(&mut self, list: &mut DrawList, region: Region, is_small: bool) -> Option<(usize, IVec2)> {
        if let Some(place) = self.shared.filter(|_| is_small)
            && let Some(corner) = self.sheets[place].allocate(region.size)
        {
            return Some((place, corner));
        }
        // Targets come in steps of size, so even a thin one takes some memory.
        let most = if is_small { UVec2::splat(PAGE_SIDE) } else { region.size.max(UVec2::splat(256)) };
        let pixels = self.pixels + most.as_u64vec2().element_product();
        if pixels > MOST_PIXELS {
            return None;
        }
        self.pixels = pixels;
        if is_small {
            self.shared = Some(self.sheets.len());
        }
        self.sheets.push(Sheet {
            target: list.new_target(),
            region: Region::of_size(region.size),
            instances: self.spare.pop().unwrap_or_default(),
            pen: UVec2::X * region.size.x,
        });
        Some((self.sheets.len() - 1, IVec2::ZERO))
    }

    /// Gives each sheet its pass. They read only the atlas, so they go before all others.
    pub fn flush(&mut self, list: &mut DrawList) {
        let first = list.passes.len();
        list.set_shading(Shading::default());
        for mut sheet in self.sheets.drain(..) {
            list.open_pass(Pass::new(Target::Offscreen(sheet.target), PassKind::Group, sheet.region, Vec4::ZERO));
            list.add_clip(Clipping::to(sheet.region));
            list.set_blend(Blend::Normal);
            list.instances.kept.append(&mut sheet.instances);
            list.close_pass();
            self.spare.push(sheet.instances);
        }
        list.rank_passes(first, 0);
        self.shared = None;
        self.pixels = 0;
        self.instances = 0;
    }
}
