//! Sharing a large loop among threads. The pieces never depend on how many threads there are, so neither do the results.

/// Calls `work` on every piece, on this thread and on as many others as are of use.
#[cfg(all(feature = "threads", not(target_arch = "wasm32")))]
pub(crate) fn each<T: Send>(pieces: impl ExactSizeIterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    // A small game never starts the pool.
    let helpers = if pieces.len() > 1 { rayon_core::current_num_threads().min(pieces.len()) - 1 } else { 0 };
    if helpers == 0 {
        return pieces.for_each(work);
    }
    let pieces = std::sync::Mutex::new(pieces);
    let drain = || std::iter::from_fn(|| pieces.lock().ok()?.next()).for_each(&work);
    rayon_core::in_place_scope(|scope| {
        (0..helpers).for_each(|_| scope.spawn(|_| drain()));
        drain();
    });
}

#[cfg(not(all(feature = "threads", not(target_arch = "wasm32"))))]
pub(crate) fn each<T>(pieces: impl Iterator<Item = T>, work: impl Fn(T)) {
    pieces.for_each(work);
}

/// With fewer items than this, waking a thread takes as long as it saves.
pub(crate) const WORTH_SHARING: usize = 20_000;

/// The same for a loop that does little but read and write nodes. While those fit in one core's caches, moving them to
/// another's costs more than the help is worth.
pub(crate) const WORTH_MOVING: usize = 300_000;
