//! Calls that wait: async calls and coroutines. Each is a task on a fiber of its own, which the host runs in turns.
//!
//! The scheduler is written in the language, and `Base/tasks/host_calls.jl` is its side of this.

mod async_calls;
mod coroutine;
mod draining;
mod flight;
mod host_futures;
mod shared;
mod signals;
mod turns;

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::Instant;

pub use coroutine::{Coroutine, Step};
use fourtrack_runtime::{Outcome, Value as Raw, World};
use fourtrack_stdlib::Host;
pub(crate) use host_futures::{Awaited, HostFutures};
use rustc_hash::FxHashMap;
pub use shared::{AsyncCall, SharedEngine};
pub(crate) use signals::Signals;

use crate::Value;
use crate::loans::AwayLoans;
use crate::realm::{Bridge, Realm};

/// The number of the call from the host that has started it.
type CallId = i64;

/// An engine's async calls and coroutines.
#[derive(Default)]
pub(crate) struct Waiting {
    pub signals: Arc<Signals>,
    futures: Arc<HostFutures>,
    calls: RefCell<FxHashMap<CallId, CallInFlight>>,
    /// The async call that is having its turn.
    served: Cell<Option<CallId>>,
    /// The async call that has been paused in the middle of a computation. No other script may run until it has gone on.
    paused: Cell<Option<CallId>>,
    /// The deadline for the next entry, in place of a whole timeout.
    pub deadline: Cell<Option<Instant>>,
    draining: Cell<draining::Draining>,
    scheduler: turns::SchedulerFunctions,
}

struct CallInFlight {
    /// The scheduler's `HostCall`.
    record: Value,
    loans: AwayLoans,
    /// What `include` starts from.
    running_file: String,
    progress: flight::Progress,
}

impl Realm {
    /// Cancels the calls whose future or handle has been dropped, and one that has been left paused.
    pub(crate) fn end_dropped_calls(&self) {
        let waiting = &self.waiting;
        if let Some(paused) = waiting.paused.take() {
            self.recover_scheduler(paused, false);
            self.cancel_call(paused);
        }
        for id in waiting.signals.take_dropped() {
            self.cancel_call(id);
        }
        self.wake_calls();
    }

    /// Cancels what a halt has left of the tasks of the call with this number.
    pub(crate) fn recover_scheduler(&self, call_number: i64, is_at_limit: bool) {
        if Host::of(&self.vm).has_scheduler.get() {
            self.clean_up(|bridge| {
                bridge.vm.end_paused_fiber();
                bridge.call_base("recover_scheduler", &[Raw::int(call_number), Raw::bool(is_at_limit)])
            });
        }
    }

    fn cancel_call(&self, id: CallId) {
        if let Some(call) = self.forget_call(id) {
            self.clean_up(|bridge| bridge.call_base("cancel_call", &[bridge.open(&call.record)?]));
        }
    }

    fn forget_call(&self, id: CallId) -> Option<CallInFlight> {
        let call = self.waiting.calls.borrow_mut().remove(&id)?;
        self.waiting.futures.pass_to_background(id);
        self.waiting.signals.forget_call(id);
        Some(call)
    }

    /// No limit stops `run`. No program can prolong it either, since world 0 has only the library's own methods.
    fn clean_up(&self, run: impl FnOnce(Bridge) -> Outcome<Raw>) {
        let vm = &*self.vm;
        let attempt = || vm.contain_panic(|| vm.uninterrupted(|| vm.in_world(World(0), || run(self.bridge()))));
        // Only a lack of memory can make this fail, and the next call reports that.
        vm.enter(|| attempt().map_err(|thrown| vm.take_exception(thrown)).is_ok()).ok();
    }

    /// Tells the executor which async calls have a task that can go on.
    fn wake_calls(&self) {
        if Host::of(&self.vm).has_scheduler.get() {
            self.waiting.signals.wake(Host::of(&self.vm).woken_calls.take());
        }
    }
}
