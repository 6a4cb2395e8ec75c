//! The list of fast paths, with the switches and counters that tests use to compare each with its general twin.
//!
//! Without the feature `internals` every path is allowed, nothing is counted, and all of this compiles to nothing.

#[cfg(feature = "internals")]
use std::sync::atomic::{AtomicU64, Ordering};

macro_rules! fast_paths {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {
        /// A quicker way to a result that a general path also gives. docs/architecture.md names the twin of each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum FastPath { $($(#[$doc])* $name),* }

        #[cfg(feature = "internals")]
        impl FastPath {
            /// Every one of them.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

fast_paths! {
    /// The world transforms of 64 siblings, four at a time.
    SiblingTransforms,
    /// One sweep in order of slot, with cached local transforms, when much of a tree is carried by its ancestors.
    CarriedTransforms,
    /// The world transforms of a few written nodes, without a scan of the tree.
    FewTransforms,
    /// World transforms on several threads.
    ParallelTransforms,
    /// Stepping an action between two boundaries without walking it.
    ActionSegments,
    /// Playing relative motion and the frames of animations from a flat list.
    BakedActions,
    /// Playing each branch of a large `Spawn` by itself, when none can see another.
    SeparateBranches,
    /// Baked actions on several threads.
    ParallelActions,
    /// Updating circle colliders 64 at a time.
    MovedCircles,
    /// The path of a collider of which only the position changed.
    ShiftedColliders,
    /// Keeping still colliders in an index that is not rebuilt.
    SleepingColliders,
    /// Finding and comparing pairs of colliders on several threads.
    ParallelContacts,
    /// Drawing small subtrees that have no modifier but paint, without the walk.
    Clusters,
    /// Drawing those in order of slot, and then putting their instances in order.
    ShuffledClusters,
    /// Keeping their instances from one frame to the next.
    RetainedClusters,
    /// Finding the children that are in view by an index of those that are still.
    CullIndex,
    /// Drawing the last frame's list again.
    ReusedDrawList,
    /// Writing instances straight to the GPU's staging memory.
    UploadSink,
}

/// Each scene has its own, so tests that run side by side do not disturb each other.
#[derive(Default)]
pub(crate) struct FastPaths {
    #[cfg(feature = "internals")]
    forbidden: [bool; FastPath::ALL.len()],
    #[cfg(feature = "internals")]
    uses: [AtomicU64; FastPath::ALL.len()],
}

#[cfg(not(feature = "internals"))]
impl FastPaths {
    #[inline(always)]
    pub fn allows(&self, _: FastPath) -> bool {
        true
    }

    #[inline(always)]
    pub fn count(&self, _: FastPath, _was_used: bool) {}
}

#[cfg(feature = "internals")]
impl FastPaths {
    #[inline]
    pub fn allows(&self, path: FastPath) -> bool {
        !self.forbidden[path as usize]
    }

    /// Call after the path has done some work, and not for each item of a long loop: the benchmarks count too.
    #[inline]
    pub fn count(&self, path: FastPath, was_used: bool) {
        if was_used {
            // Threads may lose each other's counts, which is cheaper than making them wait.
            let uses = &self.uses[path as usize];
            uses.store(uses.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
        }
    }

    pub fn allow(&mut self, path: FastPath, allowed: bool) {
        self.forbidden[path as usize] = !allowed;
    }

    pub fn uses(&self, path: FastPath) -> u64 {
        self.uses[path as usize].load(Ordering::Relaxed)
    }
}

impl FastPaths {
    /// Whether to take a path that suits the work at hand. If so, it is counted.
    #[inline]
    pub fn take(&self, path: FastPath, suits: bool) -> bool {
        let is_taken = suits && self.allows(path);
        self.count(path, is_taken);
        is_taken
    }
}
