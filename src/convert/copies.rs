//! Holds the Rust copy of a script's value against the memory limit.
//!
//! A value whose parts are shared is small in the heap and can be huge as a copy.
//! The host owns a finished copy, so each conversion is counted by itself.

use std::cell::Cell;

use fourtrack_runtime::Outcome;
use scopeguard::defer;

use crate::realm::Bridge;

/// The bytes that the running conversion of a collection has made, if one is running.
#[derive(Default)]
pub(crate) struct Copied(Cell<Option<usize>>);

impl Bridge<'_> {
    /// Runs the conversion of a collection, whose parts are counted together.
    pub(super) fn copying<T>(self, convert: impl FnOnce() -> T) -> T {
        let Copied(copied) = &self.realm.copied;
        if copied.get().is_some() {
            return convert();
        }
        copied.set(Some(0));
        defer! { copied.set(None); }
        convert()
    }

    /// Runs a script in the middle of a conversion. What the script converts is counted apart.
    pub(super) fn between_copies<T>(self, run: impl FnOnce() -> T) -> T {
        let Copied(copied) = &self.realm.copied;
        let outer = copied.take();
        defer! { copied.set(outer); }
        run()
    }

    /// Throws unless the copy may grow by so many bytes.
    #[inline]
    pub(super) fn count_copy(self, bytes: usize) -> Outcome<()> {
        let Copied(copied) = &self.realm.copied;
        let Some(earlier) = copied.get() else { return Ok(()) };
        let total = earlier.saturating_add(bytes);
        copied.set(Some(total));
        if self.vm.ledger.admits(total) { Ok(()) } else { Err(self.vm.out_of_memory()) }
    }
}
