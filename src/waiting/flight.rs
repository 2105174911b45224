//! The future of an async call: each poll gives the call's tasks a turn, under what is left of its limits.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};

use fourtrack_runtime::limits::Interrupter;
use fourtrack_runtime::platform::{IS_WASM, NO_FIBERS};
use fourtrack_runtime::{Halt, Outcome, Value as Raw};
use futures_timer::Delay;
use scopeguard::defer;

use super::turns::Turn;
use super::{CallId, HostFutures, SharedEngine, Signals};
use crate::realm::{Bridge, Realm};
use crate::{Engine, FromValue, Result};

/// A computation gives the executor its turn after this long.
const SLICE: Duration = Duration::from_millis(2);
/// On a shared engine, a call that has had nothing to wait for this long is checked for a deadlock.
/// The check is a collection, so it must be rare.
const PATIENCE_WITH_STUCK_CALL: Duration = Duration::from_secs(1);
/// A longer sleep is made in steps, since a timer's clock has an end.
const LONGEST_DELAY: Duration = Duration::from_secs(24 * 60 * 60);

/// What an async call has left of its limits, and whether it can go on.
pub(super) struct Progress {
    pub fuel: i64,
    deadline: Option<Instant>,
    /// How many interrupts there had been when it started.
    interrupts: u64,
    stuck: Stuck,
}

/// A call is stuck if it has no task that is ready, no alarm and no future of the host.
#[derive(Clone, Copy, PartialEq)]
enum Stuck {
    No,
    Since(Instant),
    /// Something that it waits for can be reached from a global, so a later call may wake it.
    Wakeable,
    ForGood,
}

impl Progress {
    pub fn new(realm: &Realm) -> Progress {
        Progress {
            fuel: i64::MAX,
            deadline: realm.limits.get().end_of_call(),
            interrupts: realm.waiting.signals.interrupts(),
            stuck: Stuck::No,
        }
    }
}

pub(super) enum EngineOfFlight<'e> {
    Exclusive(&'e mut Engine),
    Shared(SharedEngine),
}

/// Dropping it cancels the call.
struct Flight<'e> {
    engine: EngineOfFlight<'e>,
    signals: Arc<Signals>,
    futures: Arc<HostFutures>,
    id: Option<CallId>,
    alarm: Option<(Instant, Delay)>,
}

/// What a poll leads to.
enum Next<T> {
    Finish(Result<T>),
    /// The call is in the middle of a computation.
    GoOnLater,
    GoOn,
    Wait(Option<Instant>),
}

/// Runs a call to its end. `start` is called at the first poll.
pub(super) async fn fly<T: FromValue>(
    engine: EngineOfFlight<'_>,
    start: impl FnOnce(&Realm) -> Result<CallId>,
) -> Result<T> {
    if IS_WASM {
        return Err(crate::Error::unsupported(NO_FIBERS));
    }
    let (signals, futures) = match &engine {
        EngineOfFlight::Exclusive(engine) => engine.realm.waiting.outside_parts(),
        EngineOfFlight::Shared(shared) => shared.outside_parts(),
    };
    let mut flight = Flight { engine, signals, futures, id: None, alarm: None };
    let mut start = Some(start);
    std::future::poll_fn(move |context| flight.poll(context, &mut start)).await
}

impl super::Waiting {
    /// What may be used without the engine.
    pub(super) fn outside_parts(&self) -> (Arc<Signals>, Arc<HostFutures>) {
        (self.signals.clone(), self.futures.clone())
    }
}

impl Flight<'_> {
    fn poll<T: FromValue>(
        &mut self,
        context: &mut Context,
        start: &mut Option<impl FnOnce(&Realm) -> Result<CallId>>,
    ) -> Poll<Result<T>> {
        let began = Instant::now();
        loop {
            self.futures.poll_woken();
            let is_shared = matches!(self.engine, EngineOfFlight::Shared(_));
            let own = self.id;
            let id = &mut self.id;
            let mut step = |realm: &Realm| {
                if is_shared
                    && start.is_some()
                    && let Some(time) = realm.delay_of_new_call()
                {
                    return Next::Wait(Some(time));
                }
                let call = match start.take().map(|start| start(realm)) {
                    Some(Ok(call)) => *id.insert(call),
                    Some(Err(error)) => return Next::Finish(Err(error)),
                    None => id.expect("a future is not polled after its end"),
                };
                realm.waiting.signals.set_waker(call, context.waker());
                realm.advance(call, is_shared)
            };
            let next = match &mut self.engine {
                EngineOfFlight::Exclusive(engine) => step(&engine.realm),
                EngineOfFlight::Shared(shared) => {
                    std::task::ready!(shared.poll_access(context, own, |engine| step(&engine.realm)))
                }
            };
            let may_go_on = match next {
                Next::Finish(result) => {
                    self.id = None;
                    return Poll::Ready(result);
                }
                Next::GoOnLater => false,
                Next::Wait(until) if !self.futures.have_news() && self.poll_alarm(context, until).is_pending() => {
                    return Poll::Pending;
                }
                Next::GoOn | Next::Wait(_) => began.elapsed() < SLICE,
            };
            if !may_go_on {
                context.waker().wake_by_ref();
                return Poll::Pending;
            }
        }
    }

    fn poll_alarm(&mut self, context: &mut Context, until: Option<Instant>) -> Poll<()> {
        let Some(until) = until else {
            self.alarm = None;
            return Poll::Pending;
        };
        let (_, delay) = match &mut self.alarm {
            Some(alarm) if alarm.0 == until => alarm,
            other => {
                other.insert((until, Delay::new(until.saturating_duration_since(Instant::now()).min(LONGEST_DELAY))))
            }
        };
        Pin::new(delay).poll(context).map(|()| self.alarm = None)
    }
}

impl Drop for Flight<'_> {
    fn drop(&mut self) {
        let Some(id) = self.id else { return };
        self.signals.note_dropped(id);
        match &self.engine {
            EngineOfFlight::Exclusive(engine) => engine.realm.end_dropped_calls(),
            EngineOfFlight::Shared(shared) => shared.end_dropped_calls(),
        }
    }
}

struct Pauser(Interrupter);

impl Wake for Pauser {
    fn wake(self: Arc<Self>) {
        self.0.ask_for_pause();
    }
}

impl Realm {
    pub(super) fn pausing_after_a_slice<T>(&self, run: impl FnOnce() -> T) -> T {
        let pauser = Waker::from(Arc::new(Pauser(self.vm.meter().interrupter().clone())));
        let mut slice = Delay::new(SLICE);
        if Pin::new(&mut slice).poll(&mut Context::from_waker(&pauser)).is_ready() {
            pauser.wake_by_ref();
        }
        self.vm.allowing_pause(run)
    }

    fn with_progress<T>(&self, id: CallId, use_it: impl FnOnce(&mut Progress) -> T) -> Option<T> {
        self.waiting.calls.borrow_mut().get_mut(&id).map(|call| use_it(&mut call.progress))
    }

    /// Gives an async call one turn.
    fn advance<T: FromValue>(&self, id: CallId, is_shared: bool) -> Next<T> {
        let waiting = &self.waiting;
        let was_paused = waiting.paused.get() == Some(id) && waiting.paused.take().is_some();
        // Attending would run scripts, in the middle of the paused one.
        let attended = if was_paused { Ok(()) } else { self.attend_if_needed() };
        waiting.deadline.set(self.with_progress(id, |progress| progress.deadline).flatten());
        // The call is forgotten when it returns, but its result may be one of its loans.
        let loans = waiting.calls.borrow().get(&id).map(|call| call.loans.clone());
        let turn = attended.and_then(|()| {
            self.enter_attended(|bridge| match bridge.take_async_turn(id, was_paused)? {
                Turn::Returned(result) => {
                    loans.iter().for_each(|loans| loans.set_present(true));
                    defer! { loans.iter().for_each(|loans| loans.set_present(false)); }
                    T::from_raw(bridge, result).map(|result| Next::Finish(Ok(result)))
                }
                Turn::Paused => Ok(Next::GoOnLater),
                Turn::Yielded(_) => Ok(Next::GoOn),
                Turn::Waits { seconds, has_run } => Ok(self.after_waiting_turn(id, seconds, has_run, is_shared)),
            })
        });
        waiting.deadline.set(None);
        let next = turn.unwrap_or_else(|error| {
            if self.vm.has_paused_fiber() {
                self.recover_scheduler(id, false);
            }
            self.cancel_call(id);
            if error.is_halt() {
                self.drop_objects_of_stopped_call(id);
            }
            Next::Finish(Err(error))
        });
        if matches!(next, Next::GoOnLater) {
            waiting.paused.set(Some(id));
            waiting.signals.set_needs_attention(true);
        } else if self.with_progress(id, |progress| progress.is_due_for_check()) == Some(true) {
            self.find_deadlocked_calls();
        }
        self.wake_calls();
        next
    }

    fn after_waiting_turn<T>(&self, id: CallId, seconds: f64, has_run: bool, is_shared: bool) -> Next<T> {
        let now = Instant::now();
        let is_stuck = seconds == f64::INFINITY && !self.waiting.futures.may_help(id);
        let next = self.with_progress(id, |progress| {
            progress.stuck = match progress.stuck {
                _ if !is_stuck => Stuck::No,
                _ if !is_shared => Stuck::ForGood,
                stuck if has_run || stuck == Stuck::No => Stuck::Since(now),
                stuck => stuck,
            };
            let alarm = match progress.stuck {
                Stuck::ForGood => return Next::GoOn,
                Stuck::No if seconds == 0.0 => return Next::GoOn,
                Stuck::No => Duration::try_from_secs_f64(seconds).ok().and_then(|delay| now.checked_add(delay)),
                Stuck::Since(since) => Some(since + PATIENCE_WITH_STUCK_CALL),
                Stuck::Wakeable => None,
            };
            Next::Wait(alarm.into_iter().chain(progress.deadline).min())
        });
        next.unwrap_or(Next::GoOn)
    }

    /// A stuck call that nothing else can reach can never be woken.
    fn find_deadlocked_calls(&self) {
        let bridge = self.bridge();
        let calls = &self.waiting.calls;
        let mut ids = Vec::new();
        let mut records = Vec::new();
        for (&id, call) in calls.borrow_mut().iter_mut() {
            if let (Stuck::Since(_), Ok(record)) = (call.progress.stuck, bridge.open(&call.record)) {
                call.record = bridge.root(Raw::NOTHING);
                ids.push(id);
                records.push(record);
            }
        }
        let verdicts = self.vm.find_unreachable(records, || self.collect_from_outside());
        for (&id, (record, is_unreachable)) in ids.iter().zip(verdicts) {
            if let Some(call) = calls.borrow_mut().get_mut(&id) {
                call.record = bridge.root(record);
                call.progress.stuck = if is_unreachable { Stuck::ForGood } else { Stuck::Wakeable };
            }
        }
        self.waiting.signals.wake(ids);
    }
}

impl Progress {
    fn is_due_for_check(&self) -> bool {
        matches!(self.stuck, Stuck::Since(since) if since.elapsed() >= PATIENCE_WITH_STUCK_CALL)
    }
}

impl Bridge<'_> {
    fn take_async_turn(self, id: CallId, was_paused: bool) -> Outcome<Turn> {
        let Bridge { realm, vm, .. } = self;
        let waiting = &realm.waiting;
        let record = self.record_of(id)?;
        let start = |progress: &mut Progress| {
            vm.meter().lower_fuel_to(progress.fuel);
            if progress.interrupts != waiting.signals.interrupts() {
                return Err(vm.halt(Halt::Interrupted));
            }
            if progress.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
                return Err(vm.halt(Halt::Timeout));
            }
            Ok(progress.stuck == Stuck::ForGood)
        };
        let is_deadlocked = realm.with_progress(id, start).unwrap_or(Ok(false))?;
        waiting.served.set(Some(id));
        defer! {
            waiting.served.set(None);
            realm.with_progress(id, |progress| progress.fuel = vm.meter().fuel());
        }
        if was_paused {
            return self.resume_turn(id);
        }
        waiting.futures.wake_tasks(self)?;
        if is_deadlocked {
            realm.with_progress(id, |progress| progress.stuck = Stuck::No);
            self.call_base("break_deadlock", &[record])?;
        }
        self.take_turn(id, Raw::NOTHING, true)
    }
}
