//! The native stack that scripts run on. The engine owns it, so its size doesn't depend on the host's thread.
//!
//! One word, the limit, serves both the stack check of each call and the poll of each back edge:
//! an interrupt raises it above every address.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use corosensei::stack::{DefaultStack, Stack};

use crate::{Halt, Outcome, Runtime, Thrown};

/// Enough for recursion 100,000 deep in the interpreter, under overlays. Only the pages that get used take memory.
const STACK_SIZE: usize = 256 << 20;
/// What Rust code may use after a check has passed, and as much again for making the `StackOverflowError`.
const RESERVE: usize = 4 << 20;

pub struct NativeStack {
    /// Taken while script code runs.
    memory: RefCell<Option<DefaultStack>>,
    /// The stack's highest address while script code runs, else 0.
    base: Cell<usize>,
    /// What the limit is when no interrupt is waiting.
    floor: Cell<usize>,
    signal: Arc<Signal>,
    /// How many more checks may pass.
    fuel: Cell<i64>,
    /// The fuel that each call from the host gets.
    allowance: Cell<Option<i64>>,
}

/// Why a script is stopped. Each is a limit above every address.
#[derive(Clone, Copy)]
pub enum Stop {
    Interrupted,
    Timeout,
    OutOfMemory,
}

impl Stop {
    const fn limit(self) -> usize {
        usize::MAX - self as usize
    }
}

/// Stops an engine's running script, from any thread.
#[derive(Clone, Default)]
pub struct Interrupter(Arc<Signal>);

#[derive(Default)]
struct Signal {
    limit: AtomicUsize,
    /// While stops are held back, the limit to set afterwards, or 0.
    held_back: Mutex<Option<usize>>,
}

impl Signal {
    fn held_back(&self) -> MutexGuard<'_, Option<usize>> {
        self.held_back.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Interrupter {
    pub fn stop(&self, reason: Stop) {
        match &mut *self.0.held_back() {
            Some(later) => *later = reason.limit(),
            None => self.0.limit.store(reason.limit(), Ordering::Relaxed),
        }
    }
}

#[inline(always)]
fn stack_pointer() -> usize {
    let marker = std::mem::MaybeUninit::<usize>::uninit();
    marker.as_ptr() as usize
}

impl NativeStack {
    /// While an interrupt is waiting, the limit is at least this.
    pub const INTERRUPTED: usize = Stop::OutOfMemory.limit();

    pub(crate) fn new(Interrupter(signal): Interrupter) -> NativeStack {
        let (memory, base, floor, allowance) = Default::default();
        NativeStack { memory, base, floor, signal, fuel: Cell::new(i64::MAX), allowance }
    }

    /// Gives each call from the host so much fuel. Do this before any code is compiled.
    pub fn set_fuel(&self, fuel: u64) {
        self.allowance.set(Some(fuel.try_into().unwrap_or(i64::MAX)));
    }

    /// Whether machine code must take one from the fuel at each poll, and fail it if that leaves less than none.
    pub fn is_metered(&self) -> bool {
        self.allowance.get().is_some()
    }

    pub fn fuel_address(&self) -> *mut i64 {
        self.fuel.as_ptr()
    }

    /// Whether a call from the host is in progress.
    #[inline]
    pub fn is_entered(&self) -> bool {
        self.base.get() != 0
    }

    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.signal.clone())
    }

    pub fn limit_address(&self) -> *const usize {
        self.signal.limit.as_ptr()
    }

    /// How many bytes are in use.
    pub(super) fn depth(&self) -> usize {
        self.base.get().saturating_sub(stack_pointer())
    }

    /// How many bytes are left before calls start to throw.
    pub fn room(&self) -> usize {
        stack_pointer().saturating_sub(self.floor.get())
    }

    fn set_floor(&self, floor: usize) {
        // This fails only if an interrupt is waiting, and that must stay.
        let _ =
            self.signal.limit.compare_exchange(self.floor.replace(floor), floor, Ordering::Relaxed, Ordering::Relaxed);
    }

    /// Runs code that must work even though the stack has just overflowed.
    pub(crate) fn with_reserve<T>(&self, run: impl FnOnce() -> T) -> T {
        let floor = self.floor.get();
        self.set_floor(floor.min(self.base.get().saturating_sub(STACK_SIZE - RESERVE)));
        let result = run();
        self.set_floor(floor);
        result
    }

    /// Runs code that would leave something half defined if it were stopped. No script may be able to prolong it.
    pub fn uninterrupted<T>(&self, run: impl FnOnce() -> T) -> T {
        let mut held_back = self.signal.held_back();
        if held_back.is_some() {
            drop(held_back);
            return run();
        }
        let limit = self.signal.limit.swap(self.floor.get(), Ordering::Relaxed);
        *held_back = Some(if limit >= NativeStack::INTERRUPTED { limit } else { 0 });
        drop(held_back);
        let fuel = self.fuel.replace(i64::MAX);
        let result = catch_unwind(AssertUnwindSafe(|| self.with_reserve(run)));
        self.fuel.set(fuel);
        if let Some(limit @ 1..) = self.signal.held_back().take() {
            self.signal.limit.store(limit, Ordering::Relaxed);
        }
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Gives `visit` every word that a frame or a callee-saved register holds.
    #[inline(never)]
    pub(super) fn scan<T>(&self, visit: impl FnOnce(&mut dyn Iterator<Item = usize>) -> T) -> T {
        let saved = callee_saved_registers();
        let frames = (stack_top()..self.base.get()).step_by(size_of::<usize>());
        // SAFETY: these addresses are mapped: they are the part of our stack that is in use. The read is volatile
        // because the words may be padding or another frame's locals.
        let words = frames.map(|address| unsafe { (address as *const usize).read_volatile() });
        visit(&mut words.chain(saved))
    }
}

/// An address below all of the caller's frame, where it may have saved its own caller's registers.
#[inline(never)]
fn stack_top() -> usize {
    std::hint::black_box(stack_pointer())
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn callee_saved_registers() -> [usize; 8] {
    let mut saved = [0; 8];
    // SAFETY: it only stores registers into the array. Windows also preserves rsi and rdi.
    unsafe {
        std::arch::asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12", "mov [rax + 24], r13",
            "mov [rax + 32], r14", "mov [rax + 40], r15", "mov [rax + 48], rsi", "mov [rax + 56], rdi",
            in("rax") saved.as_mut_ptr(),
            options(nostack, preserves_flags),
        );
    }
    saved
}

#[cfg(target_arch = "aarch64")]
#[inline(always)]
fn callee_saved_registers() -> [usize; 10] {
    let mut saved = [0; 10];
    // SAFETY: it only stores registers into the array.
    unsafe {
        std::arch::asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]", "stp x25, x26, [x0, 48]",
            "stp x27, x28, [x0, 64]",
            in("x0") saved.as_mut_ptr(),
            options(nostack, preserves_flags),
        );
    }
    saved
}

impl Runtime {
    /// Runs `run` on the engine's stack. All script code must run inside this, and values must not outlive it
    /// unless they are rooted. An interrupt that came while nothing was running is forgotten.
    #[inline]
    pub fn enter<T>(&self, run: impl FnOnce() -> T) -> std::io::Result<T> {
        let stack = &self.stack;
        if stack.is_entered() {
            return Ok(run());
        }
        let mut kept = stack.memory.borrow_mut();
        let memory = match &mut *kept {
            Some(memory) => memory,
            none => none.insert(DefaultStack::new(STACK_SIZE)?),
        };
        stack.base.set(memory.base().get());
        let usable = self.ledger.limit().map_or(usize::MAX, |limit| limit.max(RESERVE)).min(STACK_SIZE - 2 * RESERVE);
        stack.floor.set(memory.base().get() - usable);
        stack.fuel.set(stack.allowance.get().unwrap_or(i64::MAX));
        stack.signal.limit.store(stack.floor.get(), Ordering::Relaxed);
        let result = corosensei::on_stack(memory, || catch_unwind(AssertUnwindSafe(run)));
        stack.base.set(0);
        // A stale pointer could keep alive what has filled the memory, so the next call then starts on fresh stacks.
        if self.ledger.room() == 0 {
            self.registers.forget_stale_values();
            *kept = None;
        }
        self.exceptions.handling.borrow_mut().clear();
        Ok(result.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    /// Throws if the stack is nearly full, an interrupt is waiting or the fuel has run out.
    /// Each call, each back edge and each recursive Rust function does this.
    #[inline(always)]
    pub fn check_stack(&self) -> Outcome<()> {
        let fuel = self.stack.fuel.get() - 1;
        self.stack.fuel.set(fuel);
        if fuel < 0 || stack_pointer() < self.stack.signal.limit.load(Ordering::Relaxed) {
            Err(self.stack_check_failed())
        } else {
            Ok(())
        }
    }

    /// Throws what a failed stack check stands for. An interrupt keeps failing checks until the engine is left.
    #[cold]
    pub fn stack_check_failed(&self) -> Thrown {
        self.check_limits().err().unwrap_or_else(|| self.throw_new("StackOverflowError", &[]))
    }

    /// Throws if the script has been stopped. It uses no fuel.
    #[inline]
    pub fn check_limits(&self) -> Outcome<()> {
        Err(self.halt(match self.stack.signal.limit.load(Ordering::Relaxed) {
            ..NativeStack::INTERRUPTED if self.stack.fuel.get() >= 0 => return Ok(()),
            ..NativeStack::INTERRUPTED => Halt::OutOfFuel,
            limit if limit == Stop::Timeout.limit() => Halt::Timeout,
            limit if limit == Stop::OutOfMemory.limit() => Halt::OutOfMemory,
            _ => Halt::Interrupted,
        }))
    }

    /// Takes fuel for a stretch of work that passes no check.
    pub fn burn_fuel(&self, amount: u64) -> Outcome<()> {
        self.stack.fuel.update(|fuel| fuel.saturating_sub_unsigned(amount).max(-1));
        self.check_limits()
    }
}
