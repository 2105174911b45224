//! The fuel, and the one word that stops a script.
//!
//! That word, the limit, serves both the stack check of each call and the poll of each back edge.
//! It is usually the lowest address that the running stack may reach. A stop raises it above every address.
//! So does a request for a pause, after which the script goes on.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use scopeguard::defer;

use super::BYTES_PER_FUEL;
use crate::fiber::stack_pointer;

/// Why a script is stopped.
#[derive(Clone, Copy)]
pub enum Stop {
    Interrupted,
    Timeout,
    OutOfMemory,
    /// The search for an answer to `<:` has reached its limit.
    TypesTooComplex,
    /// Rust code has panicked where it could not throw, such as in the collector or on another thread.
    Panic,
}

impl Stop {
    const ALL: [Stop; 5] = [Stop::Interrupted, Stop::Timeout, Stop::OutOfMemory, Stop::TypesTooComplex, Stop::Panic];
    /// The limit is at least this once the script has been stopped.
    pub const LOWEST_LIMIT: usize = Stop::Panic.limit();

    const fn limit(self) -> usize {
        usize::MAX - self as usize
    }
}

/// The limit while a pause is asked for.
const PAUSE: usize = Stop::LOWEST_LIMIT - 1;

/// Stops an engine's running script, from any thread.
#[derive(Clone, Default)]
pub struct Interrupter(Arc<Signal>);

#[derive(Default)]
struct Signal {
    limit: AtomicUsize,
    wants_pause: AtomicBool,
    /// While stops are held back, the limit to set afterwards, or 0.
    held_back: Mutex<Option<usize>>,
}

impl Signal {
    fn held_back(&self) -> MutexGuard<'_, Option<usize>> {
        self.held_back.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Interrupter {
    /// Has the running fiber hand control to the host at its next poll, if the host allows that.
    pub fn ask_for_pause(&self) {
        self.0.wants_pause.store(true, Ordering::Relaxed);
        self.0.limit.fetch_max(PAUSE, Ordering::Relaxed);
    }

    pub fn stop(&self, reason: Stop) {
        match &mut *self.0.held_back() {
            Some(later) => *later = reason.limit(),
            None => self.0.limit.store(reason.limit(), Ordering::Relaxed),
        }
    }

    /// For code that has no way to throw, and whose default result does no harm until the script's next check.
    #[inline]
    pub fn stop_on_panic<T: Default>(&self, run: impl FnOnce() -> T) -> T {
        catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| {
            self.stop(Stop::Panic);
            T::default()
        })
    }
}

/// Counts the work of one call from the host, in all the fibers that it runs.
pub struct Meter {
    interrupter: Interrupter,
    /// What the limit is while the script isn't stopped.
    floor: Cell<usize>,
    /// How many more checks may pass.
    fuel: Cell<i64>,
    /// The fuel that each call from the host gets.
    allowance: Cell<i64>,
    counts_fuel: Cell<bool>,
}

impl Default for Meter {
    fn default() -> Meter {
        Meter {
            interrupter: Interrupter::default(),
            floor: Cell::new(0),
            fuel: Cell::new(i64::MAX),
            allowance: Cell::new(i64::MAX),
            counts_fuel: Cell::new(false),
        }
    }
}

impl Meter {
    /// Gives each later call from the host so much fuel.
    pub fn set_allowance(&self, fuel: Option<u64>) {
        self.allowance.set(fuel.and_then(|fuel| fuel.try_into().ok()).unwrap_or(i64::MAX));
    }

    /// Has the machine code count fuel that is made from now on.
    pub fn count_fuel(&self) {
        self.counts_fuel.set(true);
    }

    /// What the running call has used of its allowance.
    #[inline]
    pub fn fuel_used(&self) -> u64 {
        self.allowance.get().abs_diff(self.fuel.get().max(0))
    }

    /// Whether machine code must take one from the fuel at each poll, and fail it if that leaves less than none.
    pub fn counts_fuel(&self) -> bool {
        self.counts_fuel.get()
    }

    /// What the running call has left.
    pub fn fuel(&self) -> i64 {
        self.fuel.get()
    }

    /// Lowers the fuel to what a call had left when it last gave control back.
    pub fn lower_fuel_to(&self, fuel: i64) {
        self.fuel.update(|own| own.min(fuel));
    }

    /// The lowest address that the running stack may reach.
    pub fn stack_floor(&self) -> usize {
        self.floor.get()
    }

    pub fn fuel_address(&self) -> *mut i64 {
        self.fuel.as_ptr()
    }

    pub fn limit_address(&self) -> *const usize {
        self.limit().as_ptr()
    }

    pub fn interrupter(&self) -> &Interrupter {
        &self.interrupter
    }

    #[inline(always)]
    fn limit(&self) -> &AtomicUsize {
        &self.interrupter.0.limit
    }

    /// Starts a call from the host. A stop that came while nothing was running is forgotten.
    #[inline]
    pub(crate) fn start(&self, floor: usize) {
        self.floor.set(floor);
        self.fuel.set(self.allowance.get());
        self.limit().store(floor, Ordering::Relaxed);
    }

    /// Takes one unit of fuel, and says whether the script may go on and has stack left.
    #[inline(always)]
    pub(super) fn poll(&self) -> bool {
        let fuel = self.fuel.get() - 1;
        self.fuel.set(fuel);
        fuel >= 0 && stack_pointer() >= self.limit().load(Ordering::Relaxed)
    }

    /// Takes fuel. If there is too little, the next check fails.
    #[inline]
    pub fn spend(&self, amount: u64) {
        self.fuel.update(|fuel| fuel.saturating_sub_unsigned(amount).max(-1));
    }

    /// The same for one pass over so many bytes.
    #[inline]
    pub fn spend_on_bytes(&self, bytes: usize) {
        if bytes >= BYTES_PER_FUEL {
            self.spend((bytes / BYTES_PER_FUEL) as u64);
        }
    }

    /// Whether the script has been stopped, or is out of fuel. That lasts until its call returns to the host.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.fuel.get() < 0 || self.limit().load(Ordering::Relaxed) >= Stop::LOWEST_LIMIT
    }

    pub(super) fn has_stack_left(&self) -> bool {
        stack_pointer() >= self.floor.get()
    }

    /// Lowers the limit after a request for a pause. A stop stays.
    pub(crate) fn let_polls_pass(&self) {
        let _ = self.limit().compare_exchange(PAUSE, self.floor.get(), Ordering::Relaxed, Ordering::Relaxed);
    }

    pub(crate) fn take_request_for_pause(&self) -> bool {
        self.interrupter.0.wants_pause.swap(false, Ordering::Relaxed)
    }

    /// Makes the next poll fail again, if a request for a pause could not be followed.
    #[inline]
    pub(crate) fn renew_request_for_pause(&self) {
        if self.interrupter.0.wants_pause.load(Ordering::Relaxed) {
            self.limit().fetch_max(PAUSE, Ordering::Relaxed);
        }
    }

    pub(super) fn stop_reason(&self) -> Option<Stop> {
        let limit = self.limit().load(Ordering::Relaxed);
        Stop::ALL.into_iter().find(|stop| stop.limit() == limit)
    }

    /// Moves the stack check to another address.
    #[inline]
    pub(crate) fn set_floor(&self, floor: usize) {
        // This fails only after a stop or a request for a pause, and that must stay.
        let _ = self.limit().compare_exchange(self.floor.replace(floor), floor, Ordering::Relaxed, Ordering::Relaxed);
    }

    /// Runs code with endless fuel, either as if the script were not stopped or as if it were stopped for `reason`.
    /// A stop that came before, or comes meanwhile, takes effect afterwards.
    pub(crate) fn overriding<T>(&self, reason: Option<Stop>, run: impl FnOnce() -> T) -> T {
        let mut held_back = self.interrupter.0.held_back();
        let limit = self.limit().swap(reason.map_or(self.floor.get(), Stop::limit), Ordering::Relaxed);
        let outer_stop = if limit >= Stop::LOWEST_LIMIT { limit } else { 0 };
        let is_outermost = held_back.is_none();
        held_back.get_or_insert(outer_stop);
        drop(held_back);
        let fuel = self.fuel.replace(i64::MAX);
        defer! {
            let mut held_back = self.interrupter.0.held_back();
            let stop = if is_outermost { held_back.take().unwrap_or(0) } else { outer_stop };
            self.limit().store(stop.max(self.floor.get()), Ordering::Relaxed);
            self.fuel.set(fuel);
            self.renew_request_for_pause();
        }
        run()
    }
}
