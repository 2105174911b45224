//! WebAssembly's one stack, which the host, scripts and the compiler share.
//!
//! It has two parts. What has an address lies in linear memory, in the **shadow stack**, which Rust puts at address 0
//! and makes 1 MiB by default. All else lies in the WebAssembly engine's call stack, which can be neither read nor
//! measured, and whose overflow is a trap. So the checks bound the shadow stack, tightly enough for both.

use std::cell::Cell;
use std::convert::Infallible;
use std::io;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use super::Bounds;
use crate::fiber::shared_stacks::Lease;
use crate::platform::NO_FIBERS;

/// How much of the shadow stack may be in use when a check passes.
const USABLE: usize = 256 << 10;
/// What Rust code may use after a check has passed.
pub const RESERVE: usize = 96 << 10;
/// A function with a check takes at least this much of the shadow stack, so that none recurses on the other part alone.
const LEAST_FRAME: usize = 512;
/// Linear memory never shrinks, so a runaway recursion gets no more for its registers.
const MOST_FOR_REGISTERS: usize = 64 << 20;

thread_local! {
    /// Where the outermost call of any engine has started, or 0.
    static BASE: Cell<usize> = const { Cell::new(0) };
}

pub struct NativeStack {
    base: usize,
    usable: usize,
}

impl NativeStack {
    /// There is no stack for a fiber.
    pub fn new(_usable: usize) -> io::Result<NativeStack> {
        Err(io::Error::new(io::ErrorKind::Unsupported, NO_FIBERS))
    }

    /// What is left of the running stack. `usable` bounds only the interpreter's registers.
    pub fn from_pool(usable: usize) -> io::Result<NativeStack> {
        let base = if BASE.get() == 0 { stack_pointer() } else { BASE.get() };
        Ok(NativeStack { base, usable: usable.min(MOST_FOR_REGISTERS) })
    }

    pub fn usable(&self) -> usize {
        self.usable
    }

    pub fn bounds(&self) -> Bounds {
        let floor = self.base.saturating_sub(USABLE).max(2 * RESERVE);
        Bounds { base: self.base, floor, last_resort: floor - RESERVE }
    }

    pub fn run<T>(&mut self, run: impl FnOnce() -> T) -> T {
        let outer = BASE.replace(self.base);
        scopeguard::defer! { BASE.set(outer); }
        run()
    }

    pub fn give_back(self) {}

    pub fn drop_pooled(_passes: impl Fn(&NativeStack) -> bool) {}

    pub fn has_been_deep(&self) -> bool {
        false
    }
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let marker = MaybeUninit::<[u8; LEAST_FRAME]>::uninit();
    std::hint::black_box(marker.as_ptr()) as usize
}

/// Gives `run` an address above all stacks, so none is scanned. The local roots stand in for them.
pub fn with_registers_stored<T>(run: impl FnOnce(usize) -> T) -> T {
    run(usize::MAX)
}

/// No fiber gets a stack, so these stand in for corosensei's types and have no values.
pub struct Coroutine<Input, Yield, Return, Stack>(Infallible, PhantomData<(Input, Yield, Return, Stack)>);

pub struct Yielder<Input, Yield>(Infallible, PhantomData<(Input, Yield)>);

#[expect(dead_code, reason = "no coroutine runs")]
pub enum CoroutineResult<Yield, Return> {
    Yield(Yield),
    Return(Return),
}

impl<Yield, Return> Coroutine<(), Yield, Return, Lease> {
    pub fn with_stack(_: Lease, _: impl FnOnce(&Yielder<(), Yield>, ()) -> Return) -> Self {
        unreachable!("a lease needs a stack of its own")
    }

    pub fn resume(&mut self, (): ()) -> CoroutineResult<Yield, Return> {
        match self.0 {}
    }
}

impl<Yield> Yielder<(), Yield> {
    pub fn suspend(&self, _: Yield) {
        match self.0 {}
    }
}
