//! The entries of a file that are passed over, so that one stale entry does not refuse the whole.

use std::path::Path;

use super::Parsed;

/// The most entries of one file that are described. The rest are counted.
const MOST_DESCRIBED: usize = 20;
/// A file with more values than this that cannot be read is damaged, not stale. Placing each takes a search of the file.
const MOST_UNREADABLE: usize = 200;

#[derive(Clone, Default)]
pub struct Skipped {
    causes: Vec<String>,
    count: usize,
    unreadable: usize,
}

impl Skipped {
    pub(crate) fn note(&mut self, cause: impl FnOnce() -> String) {
        self.count += 1;
        if self.causes.len() < MOST_DESCRIBED {
            self.causes.push(cause());
        }
    }

    /// Notes the fault of a value that the file can do without.
    pub(crate) fn tolerate<T>(&mut self, value: Parsed<T>) -> Parsed<Option<T>> {
        match value {
            Ok(value) => Ok(Some(value)),
            Err(cause) if self.unreadable == MOST_UNREADABLE => Err(cause),
            Err(cause) => {
                self.unreadable += 1;
                self.note(|| cause);
                Ok(None)
            }
        }
    }

    pub(crate) fn messages(&self, path: &Path) -> impl Iterator<Item = String> {
        let more = self.count - self.causes.len();
        let rest = (more > 0).then(|| format!("{more} more entries are stale or cannot be read"));
        self.causes.iter().cloned().chain(rest).map(move |cause| format!("{}: passed over: {cause}", path.display()))
    }
}
