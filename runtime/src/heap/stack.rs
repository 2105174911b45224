//! The native stack that scripts run on. The engine owns it, so its size doesn't depend on the host's thread.
//!
//! One word, the limit, serves both the stack check of each call and the poll of each back edge:
//! an interrupt raises it above every address.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use corosensei::stack::{DefaultStack, Stack};

use crate::{Halt, Outcome, Runtime, Thrown};

/// Enough for recursion 100,000 deep in the interpreter, under overlays. Only the pages that get used take memory.
const STACK_SIZE: usize = 256 << 20;
/// What Rust code may use after a check has passed, and as much again for making the `StackOverflowError`.
const RESERVE: usize = 4 << 20;

#[derive(Default)]
pub struct NativeStack {
    /// Taken while script code runs.
    memory: RefCell<Option<DefaultStack>>,
    /// The stack's highest address while script code runs, else 0.
    base: Cell<usize>,
    /// What the limit is when no interrupt is waiting.
    floor: Cell<usize>,
    limit: Arc<AtomicUsize>,
}

/// Stops an engine's running script, from any thread.
#[derive(Clone)]
pub struct Interrupter(Arc<AtomicUsize>);

impl Interrupter {
    pub fn interrupt(&self) {
        self.0.store(NativeStack::INTERRUPTED, Ordering::Relaxed);
    }
}

#[inline(always)]
fn stack_pointer() -> usize {
    let marker = std::mem::MaybeUninit::<usize>::uninit();
    marker.as_ptr() as usize
}

impl NativeStack {
    /// The limit while an interrupt is waiting.
    pub const INTERRUPTED: usize = usize::MAX;

    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.limit.clone())
    }

    pub fn limit_address(&self) -> *const usize {
        self.limit.as_ptr()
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
        let _ = self.limit.compare_exchange(self.floor.replace(floor), floor, Ordering::Relaxed, Ordering::Relaxed);
    }

    /// Runs code that must work even though the stack has just overflowed.
    pub(crate) fn with_reserve<T>(&self, run: impl FnOnce() -> T) -> T {
        let floor = self.floor.get();
        self.set_floor(floor.min(self.base.get().saturating_sub(STACK_SIZE - RESERVE)));
        let result = run();
        self.set_floor(floor);
        result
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
    pub fn enter<T>(&self, run: impl FnOnce() -> T) -> std::io::Result<T> {
        let stack = &self.stack;
        if stack.base.get() != 0 {
            return Ok(run());
        }
        let mut memory = stack.memory.take().map_or_else(|| DefaultStack::new(STACK_SIZE), Ok)?;
        stack.base.set(memory.base().get());
        stack.floor.set(memory.base().get() - STACK_SIZE + 2 * RESERVE);
        stack.limit.store(stack.floor.get(), Ordering::Relaxed);
        let result = corosensei::on_stack(&mut memory, || std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)));
        stack.base.set(0);
        stack.memory.replace(Some(memory));
        self.exceptions.handling.borrow_mut().clear();
        Ok(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    /// Throws if the stack is nearly full or an interrupt is waiting.
    /// Each call, each back edge and each recursive Rust function does this.
    #[inline(always)]
    pub fn check_stack(&self) -> Outcome<()> {
        if stack_pointer() < self.stack.limit.load(Ordering::Relaxed) { Err(self.stack_check_failed()) } else { Ok(()) }
    }

    /// Throws what a failed stack check stands for. An interrupt keeps failing checks until the engine is left.
    #[cold]
    pub fn stack_check_failed(&self) -> Thrown {
        match self.stack.limit.load(Ordering::Relaxed) {
            NativeStack::INTERRUPTED => self.halt(Halt::Interrupted),
            _ => self.throw_new("StackOverflowError", &[]),
        }
    }
}
