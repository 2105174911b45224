//! Fibers. A fiber is one line of execution: a native stack, the interpreter's registers, exceptions and a world.
//!
//! All of an engine's fibers share its thread, and one runs at a time. The running one's [`FiberState`] lies in the
//! runtime, where machine code finds it at a fixed address. A switch swaps it with the state of the other fiber.
//!
//! A call from the host runs on the root fiber. [`suspendable`] has the others, and [`switch`] moves between them.
//! The compiler borrows a stack of its own for the fiber that asks, so it always has the same room.
#![allow(unsafe_code)]

mod registers;
mod shared_stacks;
mod stack;
mod suspendable;
mod switch;

use std::cell::{Cell, RefCell};
use std::io;
use std::marker::PhantomData;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use scopeguard::defer;

pub use registers::{Frame, Registers};
pub use stack::stack_pointer;
use stack::{Bounds, NativeStack, RESERVE, with_registers_stored};
pub(crate) use suspendable::Fiber;
pub use switch::Handback;

use crate::exception::Exceptions;
use crate::{Epoch, Outcome, Runtime, Thrown, World};

/// Enough for recursion 100,000 deep in the interpreter, under overlays.
const ROOT_STACK: usize = 248 << 20;
/// Several times what inference needs at its limits. The hooks and generators that it runs have the rest.
const COMPILER_STACK: usize = 24 << 20;
/// A hook can start the compiler again, on yet another stack. These bound what such stacks take together.
const MOST_COMPILER_STACKS: usize = 32;
const MOST_BYTES_ON_COMPILER_STACKS: usize = 2 * COMPILER_STACK;

/// All that belongs to one line of execution.
pub(crate) struct FiberState {
    registers: Registers,
    pub exceptions: Exceptions,
    pub epoch: Cell<Epoch>,
    stack: Cell<Bounds>,
    /// The frames on its stacks that wait while another stack runs, oldest first.
    waiting: RefCell<Vec<Range<usize>>>,
    /// How many of its frames forbid a suspension.
    pins: Cell<u32>,
}

impl FiberState {
    pub fn new(world: World) -> FiberState {
        FiberState {
            registers: Registers::default(),
            exceptions: Exceptions::default(),
            epoch: Cell::new(Epoch::new(world, 0)),
            stack: Cell::default(),
            waiting: RefCell::default(),
            pins: Cell::new(0),
        }
    }

    #[inline]
    fn swap(&self, other: &FiberState) {
        self.registers.swap(&other.registers);
        self.exceptions.swap(&other.exceptions);
        self.epoch.swap(&other.epoch);
        self.stack.swap(&other.stack);
        self.waiting.swap(&other.waiting);
        self.pins.swap(&other.pins);
    }

    /// Visits each word that may point to an object, apart from those on a stack that is running.
    fn for_each_word(&self, visit: &mut impl FnMut(usize)) {
        for range in self.waiting.borrow().iter() {
            // SAFETY: a range is listed only while `Runtime::leaving_stack` waits on that stack.
            unsafe { stack::for_each_word(range.clone(), visit) };
        }
        self.registers.for_each_payload(visit);
        self.exceptions.for_each_value(|value| visit(value.bits as usize));
    }
}

/// What an engine's fibers share.
#[derive(Default)]
pub(crate) struct Fibers {
    /// How much of the root fiber's stack is usable, once it has had one.
    root_stack_size: Cell<Option<usize>>,
    /// How many stacks the compiler has, and how much of them waits for a later one.
    compiler_stacks: Cell<usize>,
    bytes_on_compiler_stacks: Cell<usize>,
    shared_stacks: shared_stacks::SharedStacks,
    /// It is null on the root fiber.
    running: Cell<*const Fiber>,
    /// Where the frames of the fiber that has just suspended itself end.
    top: Cell<usize>,
    may_pause: Cell<bool>,
    paused: RefCell<Option<Rc<Fiber>>>,
    abandoned: RefCell<Vec<Rc<Fiber>>>,
    /// How many have started and not finished.
    unfinished: Cell<usize>,
    call_number: Cell<i64>,
}

impl Drop for Fibers {
    /// What this engine's deep recursions have touched must not stay with the thread.
    fn drop(&mut self) {
        NativeStack::drop_pooled(NativeStack::has_been_deep);
    }
}

impl Runtime {
    /// Runs `run` on the root fiber. All script code must run inside this, and values must not outlive it
    /// unless they are rooted. If a fiber is running already, `run` stays on it, and cannot suspend it.
    #[inline]
    pub fn enter<T>(&self, run: impl FnOnce() -> T) -> io::Result<T> {
        let scope = self.local_scope();
        let _releasing = scopeguard::guard(scope, |scope| {
            // SAFETY: the values that `run` has been given don't outlive it.
            unsafe { scope.release() }
        });
        if self.is_entered() {
            return Ok(self.without_suspension(run));
        }
        let pooled = self.fibers.root_stack_size.get().and_then(|usable| NativeStack::from_pool(usable).ok());
        let mut stack = pooled.map_or_else(|| self.new_root_stack(), Ok)?;
        self.fiber.stack.set(stack.bounds());
        self.meter().start(stack.bounds().floor);
        self.fibers.call_number.update(|number| number + 1);
        let result = stack.run(|| catch_unwind(AssertUnwindSafe(run)));
        stack.give_back();
        self.fiber.stack.set(Bounds::default());
        self.fiber.exceptions.handling.borrow_mut().clear();
        Ok(result.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    /// Takes a smaller stack if the process is short of address space, and leaves the heap the greater part of it.
    #[cold]
    fn new_root_stack(&self) -> io::Result<NativeStack> {
        let mut usable = self.ledger.limit().map_or(ROOT_STACK, |limit| limit.clamp(RESERVE, ROOT_STACK));
        let stack = loop {
            match NativeStack::from_pool(usable) {
                Err(_) if usable > RESERVE => usable = (usable / 8).max(RESERVE),
                outcome => break outcome?,
            }
        };
        self.fibers.root_stack_size.set(Some(stack.usable()));
        self.fiber.registers.release();
        self.fiber.registers.set_capacity(stack.usable());
        Ok(stack)
    }

    /// Gives the next call from the host new stacks. A stale word on the old ones could keep garbage alive.
    pub fn forget_stale_words(&self) {
        if !self.is_entered() {
            let usable = self.fibers.root_stack_size.take();
            NativeStack::drop_pooled(|stack| Some(stack.usable()) == usable || stack.has_been_deep());
            self.fibers.shared_stacks.release_unused();
        }
    }

    /// Whether a call from the host is in progress.
    #[inline]
    pub fn is_entered(&self) -> bool {
        self.fiber.stack.get().base != 0
    }

    /// The number of the call from the host that is in progress, or else of the last one.
    pub fn call_number(&self) -> i64 {
        self.fibers.call_number.get()
    }

    /// The running fiber's registers.
    #[inline]
    pub fn registers(&self) -> &Registers {
        &self.fiber.registers
    }

    /// Runs code during which the fiber cannot be suspended, because other fibers would see its work half done.
    #[inline]
    pub fn without_suspension<T>(&self, run: impl FnOnce() -> T) -> T {
        self.fiber.pins.update(|pins| pins + 1);
        defer! {
            self.fiber.pins.update(|pins| pins - 1);
            if self.fiber.pins.get() == 0 {
                self.meter().renew_request_for_pause();
            }
        }
        run()
    }

    /// Runs a part of the compiler on a fresh stack, where nothing can be suspended. A panic becomes a halt.
    /// It gives `None` if the compiler has too many stacks already, or the system refuses another.
    pub fn on_compiler_stack<T>(&self, run: impl FnOnce() -> Outcome<T>) -> Option<Outcome<T>> {
        let Fibers { compiler_stacks, bytes_on_compiler_stacks, .. } = &self.fibers;
        let outer = self.fiber.stack.get();
        let waiting_bytes = if compiler_stacks.get() > 0 { outer.base.saturating_sub(stack_pointer()) } else { 0 };
        let all_bytes = bytes_on_compiler_stacks.get() + waiting_bytes;
        if compiler_stacks.get() == MOST_COMPILER_STACKS || all_bytes > MOST_BYTES_ON_COMPILER_STACKS {
            return None;
        }
        let mut stack = NativeStack::from_pool(COMPILER_STACK).ok()?;
        compiler_stacks.update(|count| count + 1);
        bytes_on_compiler_stacks.set(all_bytes);
        let outcome = self.leaving_stack(|| {
            self.set_bounds(stack.bounds());
            let run = || self.without_suspension(|| self.contain_panic(run));
            // Hooks run in the fiber's registers, which a deep script may have filled.
            let more_room = if compiler_stacks.get() == 1 { COMPILER_STACK } else { 0 };
            let outcome = self.fiber.registers.with_more_room(more_room, || stack.run(run));
            self.set_bounds(outer);
            outcome
        });
        bytes_on_compiler_stacks.set(all_bytes - waiting_bytes);
        compiler_stacks.update(|count| count - 1);
        stack.give_back();
        Some(outcome)
    }

    /// How many stacks the compiler is using, one within another.
    pub fn compiler_stacks(&self) -> usize {
        self.fibers.compiler_stacks.get()
    }

    /// The exception for a script that has asked the compiler for something, when that gets no stack.
    pub fn no_compiler_stack(&self) -> Thrown {
        self.throw_new(
            if self.fibers.compiler_stacks.get() > 0 { "StackOverflowError" } else { "OutOfMemoryError" },
            &[],
        )
    }

    /// Runs `switch`, which goes to another stack and comes back. Meanwhile the collector finds this stack's frames.
    fn leaving_stack<T>(&self, switch: impl FnOnce() -> T) -> T {
        with_registers_stored(|top| {
            self.fiber.waiting.borrow_mut().push(top..self.fiber.stack.get().base);
            defer! { self.fiber.waiting.borrow_mut().pop(); }
            switch()
        })
    }

    fn set_bounds(&self, bounds: Bounds) {
        self.fiber.stack.set(bounds);
        self.meter().set_floor(bounds.floor);
    }

    /// Moves the stack check to the floor of the running fiber.
    #[inline]
    fn restore_floor(&self) {
        self.meter().set_floor(self.fiber.stack.get().floor);
    }

    /// Runs code that must work even though the stack has just overflowed.
    pub(crate) fn with_stack_reserve<T>(&self, run: impl FnOnce() -> T) -> T {
        let bounds = self.fiber.stack.get();
        self.set_bounds(Bounds { floor: bounds.last_resort, ..bounds });
        defer! { self.set_bounds(bounds); }
        run()
    }

    /// Runs code that would leave something half defined if it were stopped. No script may be able to prolong it.
    pub fn uninterrupted<T>(&self, run: impl FnOnce() -> T) -> T {
        self.meter().overriding(None, || self.with_stack_reserve(run))
    }

    /// Visits each word that may point to an object, of the running fiber and of the root fiber.
    pub(crate) fn for_each_word_of_running_fiber(&self, top: StackTop, visit: &mut impl FnMut(usize)) {
        // SAFETY: this part of the running stack is in use while `top` lives. It is empty outside `enter`.
        unsafe { stack::for_each_word(top.address..self.fiber.stack.get().base, visit) };
        self.heap.for_each_local_root(visit);
        self.fiber.for_each_word(visit);
        // SAFETY: the root fiber holds the running one.
        if let Some(running) = unsafe { self.fibers.running.get().as_ref() } {
            running.for_each_word(visit);
        }
    }
}

/// Where the frames that may hold values end. All registers have been stored above it.
#[derive(Clone, Copy)]
pub(crate) struct StackTop<'frame> {
    address: usize,
    frame: PhantomData<&'frame ()>,
}

/// Runs the collector below the frames that it scans. Its own frames hold addresses of objects that may be dead.
pub(crate) fn below_scanned_frames<T>(collect: impl FnOnce(StackTop) -> T) -> T {
    #[inline(never)]
    fn in_own_frame<T>(collect: impl FnOnce(StackTop) -> T, address: usize) -> T {
        collect(StackTop { address, frame: PhantomData })
    }
    with_registers_stored(|address| in_own_frame(collect, address))
}
