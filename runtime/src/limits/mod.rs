//! The limits on a script's work and memory, and the ways in which Rust code keeps to them.
//!
//! A primitive gets most of this without asking:
//!
//! - [`Primitive::call`](crate::Primitive::call) fails if the script has been stopped.
//! - Reading a string or borrowing an array costs fuel in proportion to its size, and fails once the script is stopped.
//! - The heap refuses a string or an array that doesn't fit, before it is allocated.
//!
//! What is left is Rust memory whose size a script chooses. That goes in a [`ChargedVec`], or under a [`Reservation`].

mod charged;
mod ledger;
mod meter;

pub use charged::{ChargedVec, Reservation};
pub use ledger::Ledger;
pub use meter::{Interrupter, Meter, Stop};

use crate::{Halt, Outcome, Runtime, Thrown};

/// Reading or writing so many bytes takes about as long as the slowest thing that costs one unit of fuel.
const BYTES_PER_FUEL: usize = 1024;

/// The limits of a runtime, without any access to its heap.
#[derive(Clone, Copy)]
pub struct Limits<'rt>(&'rt Runtime);

impl Limits<'_> {
    /// See [`Runtime::burn_fuel`].
    #[inline]
    pub fn burn_fuel(self, amount: u64) -> Outcome<()> {
        self.0.burn_fuel(amount)
    }
}

impl Runtime {
    #[inline]
    pub fn limits(&self) -> Limits<'_> {
        Limits(self)
    }

    #[inline]
    pub fn meter(&self) -> &Meter {
        &self.ledger.meter
    }

    /// Throws if the stack is nearly full, the script has been stopped or the fuel has run out.
    /// Each recursive Rust function does this.
    #[inline(always)]
    pub fn check_stack(&self) -> Outcome<()> {
        if self.meter().poll() { Ok(()) } else { self.check_stack_in_full() }
    }

    /// The same for each call and each back edge of a script. The fiber may be paused here.
    #[inline(always)]
    pub fn poll(&self) -> Outcome<()> {
        if self.meter().poll() { Ok(()) } else { self.poll_in_full() }
    }

    /// What follows when the quick test of a poll has failed.
    #[cold]
    pub fn poll_in_full(&self) -> Outcome<()> {
        self.check_stack_in_full()?;
        self.pause_if_asked()
    }

    #[cold]
    fn check_stack_in_full(&self) -> Outcome<()> {
        if self.meter().has_stack_left() { self.check_limits() } else { Err(self.stack_check_failed()) }
    }

    /// Throws what a failed stack check stands for. A stop keeps failing checks until the engine is left.
    #[cold]
    pub fn stack_check_failed(&self) -> Thrown {
        self.check_limits().err().unwrap_or_else(|| self.throw_new("StackOverflowError", &[]))
    }

    /// Throws if the script has been stopped. It uses no fuel.
    #[inline]
    pub fn check_limits(&self) -> Outcome<()> {
        if self.meter().is_stopped() { Err(self.stopped()) } else { Ok(()) }
    }

    #[cold]
    fn stopped(&self) -> Thrown {
        match self.meter().stop_reason() {
            None => self.halt(Halt::OutOfFuel),
            Some(Stop::Interrupted) => self.halt(Halt::Interrupted),
            Some(Stop::Timeout) => self.halt(Halt::Timeout),
            Some(Stop::OutOfMemory) => self.halt(Halt::OutOfMemory),
            Some(Stop::TypesTooComplex) => self.halt(Halt::TypesTooComplex),
            Some(Stop::Panic) => self.internal_error("a panic where no exception could be thrown".to_owned()),
        }
    }

    /// Takes fuel for a stretch of work that passes no check, and throws if the script has been stopped.
    #[inline]
    pub fn burn_fuel(&self, amount: u64) -> Outcome<()> {
        self.meter().spend(amount);
        self.check_limits()
    }

    /// The same for one pass over so many bytes.
    #[inline]
    pub fn burn_fuel_for_bytes(&self, bytes: usize) -> Outcome<()> {
        self.meter().spend_on_bytes(bytes);
        self.check_limits()
    }
}
