//! What one run of a live session leaves for the next.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::input::edit::NodeKey;

/// Moments are counts of frames from the start.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Plan {
    /// The moment to be paused at.
    pub stop: Option<usize>,
    /// The stretch to loop, as far as it has been marked.
    pub loop_start: Option<usize>,
    pub loop_end: Option<usize>,
    pub shows_overlay: bool,
    pub inspected: Option<NodeKey>,
    pub place: Option<Place>,
}

/// Of a window, in physical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::host) struct Place {
    /// Wayland does not tell it.
    pub corner: Option<[i32; 2]>,
    pub size: [u32; 2],
    pub is_maximized: bool,
    pub is_focused: bool,
}

/// A line for each thing that it has: a name, and its values.
impl Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, moment) in [("stop", self.stop), ("loop-start", self.loop_start), ("loop-end", self.loop_end)] {
            if let Some(moment) = moment {
                writeln!(f, "{name} {moment}")?;
            }
        }
        writeln!(f, "overlay {}", self.shows_overlay)?;
        if let Some([slot, generation]) = self.inspected {
            writeln!(f, "inspected {slot} {generation}")?;
        }
        let Some(Place { corner, size: [width, height], is_maximized, is_focused }) = self.place else { return Ok(()) };
        writeln!(f, "size {width} {height}\nmaximized {is_maximized}\nfocused {is_focused}")?;
        if let Some([x, y]) = corner {
            writeln!(f, "corner {x} {y}")?;
        }
        Ok(())
    }
}

fn values<T: FromStr, const N: usize>(text: &str, name: &str) -> Option<[T; N]> {
    let line = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '))?;
    line.split(' ').map(|word| word.parse().ok()).collect::<Option<Vec<T>>>()?.try_into().ok()
}

impl Plan {
    pub fn parse(text: &str) -> Self {
        let moment = |name| values(text, name).map(|[frames]| frames);
        let is_on = |name| values(text, name) == Some([true]);
        let place = values(text, "size").map(|size| Place {
            corner: values(text, "corner"),
            size,
            is_maximized: is_on("maximized"),
            is_focused: is_on("focused"),
        });
        Self {
            stop: moment("stop"),
            loop_start: moment("loop-start"),
            loop_end: moment("loop-end"),
            shows_overlay: is_on("overlay"),
            inspected: values(text, "inspected"),
            place,
        }
    }

    /// With no moments in it, for a new recording.
    pub fn afresh(&self) -> Self {
        Self { shows_overlay: self.shows_overlay, place: self.place, ..Self::default() }
    }
}
