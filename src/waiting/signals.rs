//! What other threads may tell an engine about its calls in flight: that one can go on, or is no longer wanted.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::task::Waker;

use super::CallId;
use crate::limits::lock;

/// No waker is called or dropped under one of these locks, since that runs the executor's code.
#[derive(Default)]
pub(crate) struct Signals {
    /// The engine has something to do before its next call.
    needs_attention: AtomicBool,
    interrupts: AtomicU64,
    wakers: Mutex<BTreeMap<CallId, Waker>>,
    /// Those who have found the engine paused.
    contenders: Mutex<Vec<Waker>>,
    dropped: Mutex<Vec<CallId>>,
}

impl Signals {
    #[inline]
    pub fn needs_attention(&self) -> bool {
        self.needs_attention.load(Ordering::Relaxed)
    }

    pub fn set_needs_attention(&self, needs_attention: bool) {
        self.needs_attention.store(needs_attention, Ordering::Relaxed);
    }

    /// Interrupts the async calls that are waiting.
    pub fn interrupt(&self) {
        self.interrupts.fetch_add(1, Ordering::SeqCst);
        let wakers: Vec<Waker> = lock(&self.wakers).values().cloned().collect();
        wakers.into_iter().for_each(Waker::wake);
    }

    pub(super) fn interrupts(&self) -> u64 {
        self.interrupts.load(Ordering::SeqCst)
    }

    pub(super) fn set_waker(&self, call: CallId, waker: &Waker) {
        let waker = waker.clone();
        let _earlier = lock(&self.wakers).insert(call, waker);
    }

    /// Another call takes over what this one has been doing for the background tasks.
    pub(super) fn forget_call(&self, call: CallId) {
        let waker = lock(&self.wakers).remove(&call);
        if waker.is_some() {
            self.wake_any();
        }
    }

    pub(super) fn wake(&self, calls: impl IntoIterator<Item = CallId>) {
        for call in calls {
            let waker = lock(&self.wakers).get(&call).cloned();
            if let Some(waker) = waker {
                waker.wake();
            }
        }
    }

    /// Wakes a call if it is still in flight, and else another one.
    pub(super) fn wake_or_pass_on(&self, call: CallId) {
        let waker = lock(&self.wakers).get(&call).cloned();
        waker.map_or_else(|| self.wake_any(), Waker::wake);
    }

    pub(super) fn wake_any(&self) {
        let waker = lock(&self.wakers).values().next().cloned();
        if let Some(waker) = waker {
            waker.wake();
        }
    }

    pub(super) fn add_contender(&self, waker: &Waker) {
        let waker = waker.clone();
        lock(&self.contenders).push(waker);
    }

    pub(super) fn wake_contenders(&self) {
        let contenders = std::mem::take(&mut *lock(&self.contenders));
        contenders.into_iter().for_each(Waker::wake);
    }

    pub(super) fn note_dropped(&self, call: CallId) {
        lock(&self.dropped).push(call);
        self.set_needs_attention(true);
    }

    pub(super) fn is_dropped(&self, call: CallId) -> bool {
        lock(&self.dropped).contains(&call)
    }

    pub(super) fn has_dropped(&self) -> bool {
        !lock(&self.dropped).is_empty()
    }

    pub(super) fn take_dropped(&self) -> Vec<CallId> {
        std::mem::take(&mut *lock(&self.dropped))
    }
}
