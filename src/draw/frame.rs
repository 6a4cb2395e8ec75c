//! Making one frame's draw list.

use glam::{UVec2, Vec2, Vec4};

use super::{Blend, Builtins, DrawList, DrawStats, GroupSheets, Offscreen, Pages, Painter, PassKind, Quad, Region};
use crate::base::error::Error;
use crate::base::type_map::TypeMap;

/// A draw list, with the atlas that its instances show and the buffers that making it takes.
pub(crate) struct FrameBuilder {
    pub list: DrawList,
    pub pages: Pages,
    builtin: Builtins,
    groups: GroupSheets,
    scratch: TypeMap,
    /// The frame's first failure. The list is completed all the same.
    error: Option<Error>,
}

impl FrameBuilder {
    pub fn new() -> Self {
        Self {
            list: DrawList::new(),
            pages: Pages::default(),
            builtin: Builtins::new(),
            groups: GroupSheets::default(),
            scratch: TypeMap::default(),
            error: None,
        }
    }

    /// Makes the list again, for a screen of some size that starts black.
    pub fn build(&mut self, size: UVec2, mut fill: impl FnMut(&mut Self)) -> Result<(), Error> {
        loop {
            let arrangement = self.pages.arrangement();
            self.list.begin(size);
            fill(self);
            self.groups.flush(&mut self.list);
            self.list.finish();
            // Room may have been taken back from an image that an earlier frame's instances show. The second try has none of
            // those, as they go by the arrangement.
            if !self.list.has_earlier_instances || self.pages.arrangement() == arrangement {
                return self.error.take().map_or(Ok(()), Err);
            }
            self.pages.rearrange();
        }
    }

    /// Draws within a region.
    pub fn painter(&mut self, region: Region) -> Painter<'_> {
        let Self { list, pages, builtin, groups, scratch, error } = self;
        Painter::new(list, pages, builtin, groups, scratch, error, region)
    }

    /// Covers a region with a colour, which has straight alpha.
    pub fn cover(&mut self, region: Region, color: Vec4) {
        let color = color.clamp(Vec4::ZERO, Vec4::ONE);
        // Clearing is cheaper than drawing, but it would colour the bars too.
        if let Some(pass) = self.list.blank_pass()
            && color.w == 1.0
            && (pass.region == region || pass.clear == color)
        {
            pass.clear = color;
            return;
        }
        let size = self.list.size.as_vec2();
        let screen = Quad { corner: Vec2::ZERO, across: Vec2::X * size.x, down: Vec2::Y * size.y };
        self.painter(region).fill(screen, color);
    }

    /// Draws whole screens in a pass of their own, over a premultiplied colour.
    pub fn apart(&mut self, region: Region, clear: Vec4, fill: impl FnOnce(&mut Self)) -> Offscreen {
        let target = self.list.open_offscreen(PassKind::Screen, region, clear);
        fill(self);
        self.list.close_pass();
        Offscreen::of_screen(target, region)
    }

    /// Draws them apart, and lays that over a region as one picture.
    pub fn faded(&mut self, region: Region, opacity: f32, fill: impl FnOnce(&mut Self)) {
        let picture = self.apart(region, Vec4::ZERO, fill);
        self.painter(region).lay_down(&picture, Vec4::ONE.with_w(opacity), Blend::Normal, None);
    }

    /// Whether there has been no room for some instances.
    pub fn is_full(&self) -> bool {
        self.groups.is_full(&self.list)
    }

    pub fn stats(&mut self) -> DrawStats {
        DrawStats::of(&mut self.list, &self.pages)
    }
}
