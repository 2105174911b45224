//! Where the compiler vouches for its own code: this crate's only ways to collect garbage, and to push registers.
//!
//! Script code runs only through this crate, so only its frames, and those of the host's API, are live in a collection.
//! They keep to heap rule 3. A value that they hold across script code is in a local variable, in the arguments of a
//! call, which are copied to registers, or in a `RootSet`. The tests under GC stress check that.
#![allow(unsafe_code)]

use std::time::Duration;

use fourtrack_runtime::fiber::Frame;
use fourtrack_runtime::{Outcome, Type, Value, primitives};

use crate::Vm;

/// A collection's work depends on stale words, and fuel must not. So each that a script asks for costs this much.
const FUEL_FOR_A_COLLECTION: u64 = 1000;

primitives! {
    pub(crate) static PRIMITIVES for Vm;
    /// `(is_full)`.
    COLLECT_GARBAGE "collect_garbage" [Is(Type::BOOL)] -> Is(Type::NOTHING), Any => |vm, a| {
        if a[0] == Value::bool(true) { vm.collect_garbage() } else { vm.collect_young() }
        vm.burn_fuel(FUEL_FOR_A_COLLECTION).map(|()| Value::NOTHING)
    };
    RUN_FINALIZERS "run_due_finalizers" [] -> Is(Type::NOTHING), Any => |vm, _| vm.run_finalizers().map(|()| Value::NOTHING);
    FINALIZE "run_finalizers_of" [Any] -> Is(Type::NOTHING), Any => |vm, a| vm.finalize(a[0]).map(|()| Value::NOTHING);
}

impl Vm {
    /// Collects if enough has been allocated.
    #[inline]
    pub(crate) fn safepoint(&self) {
        // SAFETY: see the top of this file.
        unsafe { self.rt.safepoint() };
    }

    /// Collects now, and ends the fibers that this finds dead.
    pub(crate) fn collect_garbage(&self) {
        // SAFETY: see the top of this file.
        unsafe { self.rt.collect_garbage() };
        self.finish_abandoned_fibers();
    }

    fn collect_young(&self) {
        // SAFETY: see the top of this file.
        unsafe { self.rt.collect_young() };
        self.finish_abandoned_fibers();
    }

    /// Works on a major collection for about so long, and says whether that has finished.
    pub fn collect_for(&self, length: Duration) -> bool {
        let step = || {
            // SAFETY: see the top of this file.
            let has_finished = unsafe { self.rt.collect_for(length) };
            self.finish_abandoned_fibers();
            has_finished
        };
        // Without a stack nothing can have run, so there is nothing to collect.
        self.enter(step).unwrap_or(true)
    }

    /// Gives a function that lets go of the local roots noted since now. Its caller may keep no value from that time.
    #[inline]
    pub(crate) fn local_releaser(&self) -> impl Fn() {
        let scope = self.local_scope();
        // SAFETY: the interpreter calls it between instructions, and the top level between statements.
        move || unsafe { scope.release() }
    }

    /// A frame of at least `size` registers that starts with `args`, and keeps them alive.
    #[inline(always)]
    pub(crate) fn frame_of(&self, args: &[Value], size: usize) -> Outcome<Frame<'_>> {
        let frame = self.new_frame(size.max(args.len()))?;
        for (register, &arg) in frame.iter().zip(args) {
            register.set(arg);
        }
        Ok(frame)
    }

    #[inline]
    pub(crate) fn new_frame(&self, size: usize) -> Outcome<Frame<'_>> {
        self.push_frame(size).ok_or_else(|| self.throw_new("StackOverflowError", &[]))
    }

    /// A frame whose registers hold stale values, unless the stack is full.
    #[inline(always)]
    pub(crate) fn push_frame(&self, size: usize) -> Option<Frame<'_>> {
        // SAFETY: each caller keeps the frame in a local variable, and writes the arguments. The code that then runs in it
        // is verified IR, which reads no register before writing it.
        unsafe { self.registers().push(size) }
    }
}
