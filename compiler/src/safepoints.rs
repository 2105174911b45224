//! Where the compiler vouches for its own code: this crate's only ways to collect garbage, and to push registers.
//!
//! Script code runs only through this crate, so only its frames, and those of the host's API, are live in a collection.
//! They keep to heap rule 3. A value that they hold across script code is in a local variable, in the arguments of a
//! call, which are copied to registers, or in a `RootSet`. The tests under GC stress check that.
#![allow(unsafe_code)]

use fourtrack_runtime::fiber::Frame;
use fourtrack_runtime::ir::Reach;
use fourtrack_runtime::library::Entry;
use fourtrack_runtime::primitives::PrimitiveBody;
use fourtrack_runtime::{Executor, Outcome, Primitive, Runtime, Type, Value, primitives};

use crate::{Stage, Vm};

/// A collection's work depends on stale words, and fuel must not. So each that a script asks for costs this much.
const FUEL_FOR_A_COLLECTION: u64 = 1000;

primitives! {
    pub(crate) static PRIMITIVES with reentrant;
    COLLECT_GARBAGE "collect_garbage" [] -> Is(Type::NOTHING), Any => |rt, _| {
        Vm::of(rt).collect_garbage();
        rt.burn_fuel(FUEL_FOR_A_COLLECTION).map(|()| Value::NOTHING)
    };
}

/// The body of a primitive that may run script code, during which collections go on.
pub(crate) const fn reentrant(body: fn(&Runtime, &[Value]) -> Outcome<Value>) -> PrimitiveBody {
    PrimitiveBody::reentrant::<Vm>(body)
}

// SAFETY: see the top of this file. A `Vm` lives in an `Rc`, and the host closes its fibers before it lets go of that.
unsafe impl Executor for Vm {
    fn call(&self, args: &[Value]) -> Outcome<Value> {
        self.call_reaching(args, Reach::Seen)
    }

    fn load(&self, entry: &'static Entry) -> Outcome<()> {
        self.stats.time(Stage::Load, || crate::toplevel::load(self, entry))
    }

    fn primitives(&self) -> &'static [&'static [&'static Primitive]] {
        crate::vm::PRIMITIVES
    }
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

    /// A frame whose registers hold stale values, unless the stack is full.
    #[inline(always)]
    pub(crate) fn push_frame(&self, size: usize) -> Option<Frame<'_>> {
        // SAFETY: each caller keeps the frame in a local variable, and writes the arguments. The code that then runs in it
        // is verified IR, which reads no register before writing it.
        unsafe { self.registers().push(size) }
    }
}
