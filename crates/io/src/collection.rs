//! Keeping a file of several patterns from being replaced by the first of them.

use std::fs::File;
use std::path::{Path, PathBuf};

use cellarium_core::{Cancel, Digest};
use cellarium_notation::error::{Error, Result};
use cellarium_notation::pattern;

use crate::entries::{Entries, Entry};
use crate::output::identity;

/// A few lines of chatter may lie between two patterns, and each is an entry.
const MAX_ENTRIES_BETWEEN: usize = 10;

/// A file of several patterns, of which only the first has been read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Collection {
    /// Where it is, unless it came through a pipe.
    path: Option<PathBuf>,
    /// The digest of its first pattern's text.
    first: Digest,
    /// Whether the others are entries of their own, and not just text around the first.
    pub is_divided: bool,
}

impl Collection {
    /// The collection that begins with `first`, if the `rest` has another pattern.
    pub fn of(first: &Entry, rest: Entries, path: Option<&Path>) -> Option<Collection> {
        let is_pattern = |next: Entry| pattern::recognize(&next.text).is_some();
        let path = path.filter(|path| path.is_file());
        let is_divided = rest.take(MAX_ENTRIES_BETWEEN).any(|next| next.is_ok_and(is_pattern));
        let overlooks = || pattern::recognize(&first.text)?.ok()?.overlooked(&first.text);
        (is_divided || overlooks().is_some()).then(|| Collection {
            path: path.map(identity),
            first: Digest::of(&first.text),
            is_divided,
        })
    }

    /// Fails if writing to `target` would replace it. What came through a pipe is known by its text.
    pub fn protect(&self, target: &Path) -> Result<()> {
        let holds_it = || {
            let mut entries = Entries::new(File::open(target).ok()?, "", None);
            Some(Collection::of(&entries.next()?.ok()?, entries, None)?.first == self.first)
        };
        let may_be_it = self.path.as_ref().is_none_or(|path| *path == identity(target));
        // Results are saved after Ctrl-C too, which must not cut this check short.
        if may_be_it && target.is_file() && Cancel::default().govern(holds_it) == Some(true) {
            let error = Error::new("it holds more patterns than this one, and they would be lost");
            return Err(error.within(format_args!("cannot write {}", target.display())));
        }
        Ok(())
    }
}
