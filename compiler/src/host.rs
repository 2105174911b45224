//! What the host asks of the compiler: calls that it makes again and again, overlays, and freeing code.

use std::cell::Cell;

use fourtrack_runtime::ir::Reach;
use fourtrack_runtime::{Epoch, Outcome, Type, Value};

use crate::arguments::types_of;
use crate::calls::call_target;
use crate::code::Target;
use crate::resolve::resolve_call;
use crate::tiers::{compile_with_callees, run_specialization};
use crate::{Vm, overlay, reclaim};

const MOST_ARGUMENTS: usize = 8;

/// Remembers what one place of the host last called. It belongs to one `Vm`.
#[derive(Clone)]
pub struct CallCache {
    epoch: Cell<Epoch>,
    count: Cell<usize>,
    types: [Cell<Type>; MOST_ARGUMENTS],
    target: Cell<Target>,
}

impl Default for CallCache {
    fn default() -> CallCache {
        CallCache {
            epoch: Default::default(),
            count: Default::default(),
            types: [const { Cell::new(Type::UNSET) }; _],
            target: Cell::new(Target::NoMethod),
        }
    }
}

impl Vm {
    /// The context inside `@with overlays...`, unless there are none. The caller keeps them alive.
    pub fn context_under(&self, overlays: &[Value]) -> Outcome<Option<Value>> {
        overlay::context_under(self, overlays)
    }

    /// Frees replaced methods and, if it is time, all compiled code. Within a call from the host it does nothing.
    pub fn reclaim(&self) {
        reclaim::reclaim(self);
    }

    /// Whether memory is short or much metadata has piled up, and reclaiming would help.
    pub fn needs_reclaiming(&self) -> bool {
        reclaim::is_pressed(self)
    }

    /// Has all machine code count fuel from now on. That fails while a fiber is suspended in code that doesn't.
    pub fn start_counting_fuel(&self) -> bool {
        reclaim::start_counting_fuel(self)
    }

    /// Collects from outside the engine's stack, too.
    pub fn collect_between_calls(&self) {
        reclaim::collect_between_calls(self);
    }

    /// Compiles what a call of `args[0]` would run, and throws its `MethodError` if there is no such method.
    pub fn precompile(&self, args: &[Value]) -> Outcome<()> {
        let _arguments = self.frame_of(args, 0)?;
        let types = types_of(args);
        match resolve_call(self, &types, Reach::Seen, self.world())? {
            target @ Target::NoMethod => call_target(self, target, args).map(drop),
            _ => compile_with_callees(self, &types),
        }
    }

    /// Calls `args[0]` in the running world.
    #[inline(always)]
    pub fn call_cached(&self, cache: &CallCache, args: &[Value]) -> Outcome<Value> {
        let is_current = cache.epoch.get() == self.epoch()
            && cache.count.get() == args.len()
            && args.iter().zip(&cache.types).all(|(arg, ty)| arg.ty() == ty.get());
        match cache.target.get() {
            Target::Script(id) if is_current => {
                let specialization = self.specializations.get(id);
                // Arguments that it doesn't take do no harm: a frame's other registers start with any value.
                let frame = self.frame_of(args, specialization.frame_size)?;
                // `run` looks for machine code too, but is too large to be inlined into the host.
                match specialization.hotness.entry_in(self.epoch()) {
                    Some(entry) => entry.call(self, &frame),
                    None => run_specialization(self, specialization, &frame),
                }
            }
            _ => self.call_and_remember(cache, args),
        }
    }

    #[inline(never)]
    fn call_and_remember(&self, cache: &CallCache, args: &[Value]) -> Outcome<Value> {
        let _arguments = self.frame_of(args, 0)?;
        let target = resolve_call(self, &types_of(args), Reach::Seen, self.world())?;
        if args.len() <= MOST_ARGUMENTS {
            for (ty, arg) in cache.types.iter().zip(args) {
                ty.set(arg.ty());
            }
            cache.count.set(args.len());
            cache.epoch.set(self.epoch());
            cache.target.set(target);
        }
        call_target(self, target, args)
    }
}
