//! Lets a busy shared engine free its dead code and types.
//!
//! Nothing can be freed while a call is suspended, and under steady traffic one always is. So when the need arises, new
//! calls wait until the others have ended.

use std::time::{Duration, Instant};

use crate::realm::Realm;

/// A call in flight may be waiting for one of the new ones.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// After a wait that was of no use, there is no other for so long.
const REST: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Default)]
pub(super) enum Draining {
    #[default]
    No,
    Since(Instant),
    NotBefore(Instant),
}

impl Realm {
    /// When a new call should ask again, if it may not start now.
    pub(super) fn delay_of_new_call(&self) -> Option<Instant> {
        let state = &self.waiting.draining;
        if !self.vm.needs_reclaiming() {
            state.set(Draining::No);
            return None;
        }
        let now = Instant::now();
        let since = match state.get() {
            Draining::NotBefore(time) if now < time => return None,
            Draining::Since(since) => since,
            Draining::No | Draining::NotBefore(_) => now,
        };
        if self.waiting.calls.borrow().is_empty() || now > since + LONGEST_WAIT {
            self.reclaim();
            state.set(if self.vm.needs_reclaiming() { Draining::NotBefore(now + REST) } else { Draining::No });
            return None;
        }
        state.set(Draining::Since(since));
        self.limits.get().deadline.is_none_or(|deadline| now < deadline).then_some(now + RETRY)
    }
}
