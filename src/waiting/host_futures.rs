//! The futures of async host functions.
//!
//! The function has returned its future before its task is suspended, so no value of the host's lies on a fiber.
//! The future waits here, and is polled outside the engine, by whichever async call is polled next.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll, Wake, Waker};

use fourtrack_runtime::{Outcome, Type, Value as Raw};
use rustc_hash::FxHashMap;
use scopeguard::defer;

use super::{CallId, Signals};
use crate::limits::lock;
use crate::realm::Bridge;
use crate::{IntoValue, Value};

/// Owns the futures of the calls that have ended.
const BACKGROUND: CallId = 0;

type FutureId = u64;
/// Converts a future's result, once its task goes on.
type Output = Box<dyn FnOnce(Bridge) -> Outcome<Raw> + Send>;
type HostFuture = Pin<Box<dyn Future<Output = Output> + Send>>;

/// No future or output is dropped under the lock, since that runs the host's code.
#[derive(Default)]
pub(crate) struct HostFutures(Mutex<Table>);

#[derive(Default)]
struct Table {
    last_id: FutureId,
    entries: FxHashMap<FutureId, Entry>,
    /// How many entries each call has.
    counts: FxHashMap<CallId, usize>,
    woken: VecDeque<FutureId>,
    /// Those whose task has not been told yet.
    finished: VecDeque<FutureId>,
}

struct Entry {
    /// The call that was being served when it was made.
    owner: CallId,
    task: Value,
    stage: Stage,
    is_woken: bool,
}

enum Stage {
    Pending(HostFuture, Waker),
    BeingPolled,
    Finished(Output),
}

struct FutureWaker {
    id: FutureId,
    futures: Weak<HostFutures>,
    signals: Arc<Signals>,
}

impl Wake for FutureWaker {
    fn wake(self: Arc<Self>) {
        if let Some(owner) = self.futures.upgrade().and_then(|futures| lock(&futures.0).wake(self.id)) {
            self.signals.wake_or_pass_on(owner);
        }
    }
}

impl Table {
    /// Gives the owner, if that has to be woken.
    fn wake(&mut self, id: FutureId) -> Option<CallId> {
        let entry = self.entries.get_mut(&id).filter(|entry| !entry.is_woken)?;
        entry.is_woken = true;
        // One that is being polled is listed when it comes back.
        self.woken.extend(matches!(entry.stage, Stage::Pending(..)).then_some(id));
        Some(entry.owner)
    }

    fn remove(&mut self, id: FutureId) -> Option<Entry> {
        let entry = self.entries.remove(&id)?;
        let owner = if self.counts.contains_key(&entry.owner) { entry.owner } else { BACKGROUND };
        self.counts.entry(owner).and_modify(|count| *count -= 1);
        Some(entry)
    }

    fn take_woken(&mut self) -> Option<(FutureId, HostFuture, Waker)> {
        loop {
            let id = self.woken.pop_front()?;
            let Some(entry) = self.entries.get_mut(&id) else { continue };
            entry.is_woken = false;
            match std::mem::replace(&mut entry.stage, Stage::BeingPolled) {
                Stage::Pending(future, waker) => return Some((id, future, waker)),
                other => entry.stage = other,
            }
        }
    }

    /// Gives the stage back if its task is gone.
    fn put_back(&mut self, id: FutureId, stage: Stage) -> Option<Stage> {
        let Some(entry) = self.entries.get_mut(&id) else { return Some(stage) };
        match stage {
            Stage::Finished(_) => self.finished.push_back(id),
            _ => self.woken.extend(entry.is_woken.then_some(id)),
        }
        entry.stage = stage;
        None
    }
}

impl HostFutures {
    /// Polls each future that has been woken, once.
    pub(super) fn poll_woken(&self) {
        let count = lock(&self.0).woken.len();
        for _ in 0..count {
            let Some((id, mut future, waker)) = lock(&self.0).take_woken() else { return };
            let poll = catch_unwind(AssertUnwindSafe(|| future.as_mut().poll(&mut Context::from_waker(&waker))));
            let stage = match poll {
                Ok(Poll::Pending) => Stage::Pending(future, waker),
                Ok(Poll::Ready(output)) => Stage::Finished(output),
                // The task goes on with the panic, which ends its call as that of any host function does.
                Err(panic) => Stage::Finished(Box::new(move |_| resume_unwind(panic))),
            };
            let _unwanted = lock(&self.0).put_back(id, stage);
        }
    }

    /// Whether some future is to be polled, or its task to be woken.
    pub(super) fn have_news(&self) -> bool {
        let table = lock(&self.0);
        !(table.woken.is_empty() && table.finished.is_empty())
    }

    /// Whether a call or the background has a future, whose end may let the call go on.
    pub(super) fn may_help(&self, call: CallId) -> bool {
        let table = lock(&self.0);
        [call, BACKGROUND].iter().any(|owner| table.counts.get(owner).is_some_and(|&count| count > 0))
    }

    pub(super) fn pass_to_background(&self, call: CallId) {
        let counts = &mut lock(&self.0).counts;
        if let Some(count) = counts.remove(&call) {
            *counts.entry(BACKGROUND).or_default() += count;
        }
    }

    /// Wakes the tasks whose futures have finished. One that a halt has kept from it is woken in a later turn.
    pub(super) fn wake_tasks(&self, bridge: Bridge) -> Outcome<()> {
        loop {
            let table = lock(&self.0);
            let Some(id) = table.finished.front() else { return Ok(()) };
            let task = table.entries.get(id).map(|entry| entry.task.clone());
            drop(table);
            if let Some(task) = task {
                bridge.call_base("wake_for_host", &[bridge.open(&task)?])?;
            }
            lock(&self.0).finished.pop_front();
        }
    }

    #[inline(never)]
    fn add(self: &Arc<Self>, bridge: Bridge, future: HostFuture) -> Outcome<FutureId> {
        let vm = bridge.vm;
        let waiting = &bridge.realm.waiting;
        let owner = waiting.served.get().ok_or_else(|| {
            vm.error("an async function of the host cannot wait in a blocking call: use `eval_async` or `call_async`")
        })?;
        if !vm.may_switch_fibers() {
            return Err(vm.error(
                "an async function of the host cannot wait within a function of the host, a generated function or a \
                 compile-time hook",
            ));
        }
        let task = bridge.root(bridge.call_base("current_task", &[])?);
        let mut table = lock(&self.0);
        table.last_id += 1;
        let id = table.last_id;
        let waker = FutureWaker { id, futures: Arc::downgrade(self), signals: waiting.signals.clone() };
        let stage = Stage::Pending(future, Arc::new(waker).into());
        table.entries.insert(id, Entry { owner, task, stage, is_woken: true });
        table.woken.push_back(id);
        *table.counts.entry(owner).or_default() += 1;
        Ok(id)
    }

    fn has_finished(&self, id: FutureId) -> bool {
        lock(&self.0).entries.get(&id).is_some_and(|entry| matches!(entry.stage, Stage::Finished(_)))
    }

    /// Suspends the running task until the future has finished. If the task ends before, the future is dropped.
    fn wait_for(self: &Arc<Self>, bridge: Bridge, future: HostFuture) -> Outcome<Raw> {
        let _memory = bridge.vm.limits().reserve(size_of::<Entry>() + size_of_val(&*future))?;
        let id = self.add(bridge, future)?;
        defer! { let _unfinished = lock(&self.0).remove(id); }
        while !self.has_finished(id) {
            bridge.call_base("wait_for_host", &[])?;
        }
        let finished = lock(&self.0).remove(id);
        let Some(Entry { stage: Stage::Finished(output), .. }) = finished else { unreachable!("it has finished") };
        output(bridge)
    }
}

/// What an async host function has returned. Converting it waits for the future.
pub struct Awaited<F>(pub F);

impl<F: Future<Output: IntoValue + Send + 'static> + Send + 'static> IntoValue for Awaited<F> {
    fn script_type(bridge: Bridge) -> Outcome<Type> {
        F::Output::script_type(bridge)
    }

    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        let converting = async move {
            let result = self.0.await;
            Box::new(move |bridge: Bridge| result.into_raw(bridge)) as Output
        };
        bridge.realm.waiting.futures.wait_for(bridge, Box::pin(converting))
    }
}
