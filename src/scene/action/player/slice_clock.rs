//! The time within one slice of the actions.

/// Where the action that is walked has got to, on its own clock.
#[derive(Clone, Copy, Default)]
pub(crate) struct SliceClock {
    pub start: f64,
    pub now: f64,
    /// The end of the slice, and its length if the action is taking its turn in it.
    pub end: f64,
    pub length: Option<f64>,
}

impl SliceClock {
    /// The share of the slice that has passed.
    #[inline]
    pub fn share(&self) -> Option<f32> {
        let passed = 1.0 - (self.end - self.now) / self.length?;
        Some(if passed > 0.0 { passed.min(1.0) as f32 } else { 0.0 })
    }
}
