//! Drawing into a [`Recording`], and adding parts of one to the list.

use std::ops::Range;

use super::Painter;
use crate::base::geometry::Rect;
use crate::base::serial::Serial;
use crate::draw::{Blend, Mark, Recording};

/// All of a painter that plain instances depend on. Those of an earlier frame are good while it is the same.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct PainterKey {
    view: Rect,
    forced: u32,
    atlas: Serial,
}

impl Painter<'_> {
    /// There is none while it [minds pictures](Self::minds_pictures).
    pub fn key(&self) -> Option<PainterKey> {
        let key = PainterKey { view: self.view(), forced: self.forced, atlas: self.pages.arrangement() };
        (!self.minds_pictures()).then_some(key)
    }

    /// Adds what `draw` draws to a recording, and not to the list. It must open no pass, and leave the clip and the paint as
    /// they are. What the recording has from earlier frames must be [plain](Self::is_plain_since).
    pub fn record(&mut self, recording: &mut Recording, draw: impl FnOnce(&mut Self)) {
        let aside = self.list.begin_recording(recording);
        draw(self);
        self.list.end_recording(recording, aside);
    }

    /// Adds stretches of what has been recorded in this frame.
    #[inline]
    pub fn replay(&mut self, recording: &Recording, stretches: impl Iterator<Item = Range<u32>>) {
        self.list.replay(recording, stretches);
    }

    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark { instance: self.list.instances.len(), ties: self.list.ties.wrapping_add(self.list.records.next()) }
    }

    /// Whether what has been drawn since a mark would do in a later frame: it is blended normally, and has no record, shader
    /// or target of its own.
    #[inline(always)]
    pub fn is_plain_since(&self, mark: Mark) -> bool {
        let now = self.mark();
        now.instance == mark.instance || (now.ties == mark.ties && self.list.blend() == Blend::Normal)
    }

    /// While recording: moves the last instances, which are plain, over as many from an earlier frame.
    pub fn move_back(&mut self, from: u32, to: u32) {
        let instances = &mut self.list.instances.kept;
        instances.copy_within(from as usize.., to as usize);
        instances.truncate(from as usize);
    }

    /// Says that images which instances of an earlier frame may show have been dropped.
    #[cfg_attr(not(feature = "text"), expect(dead_code))]
    pub fn outdate_recordings(&mut self) {
        self.pages.rearrange();
    }

    /// As the atlas's.
    #[cfg_attr(not(feature = "text"), expect(dead_code))]
    #[inline(always)]
    pub fn arrangement(&self) -> Serial {
        self.pages.arrangement()
    }

    /// As the list's `pictures`.
    #[cfg_attr(not(feature = "text"), expect(dead_code))]
    pub fn pictures(&self) -> u64 {
        self.list.pictures
    }

    /// Whether a stand-in may be drawn for what would take too long. If so, it is asked for again in the next frame.
    #[cfg_attr(not(feature = "text"), expect(dead_code))]
    pub fn try_draft(&mut self) -> bool {
        if self.list.allows_drafts {
            self.list.has_drafts = true;
            self.list.ties = self.list.ties.wrapping_add(1);
        }
        self.list.allows_drafts
    }
}
