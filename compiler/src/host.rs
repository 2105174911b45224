//! Calls that the host makes again and again.

use std::cell::Cell;

use fourtrack_runtime::ir::Reach;
use fourtrack_runtime::{Outcome, Type, Value, World};

use crate::Vm;
use crate::calls::types_of;
use crate::specialize::Target;

const MOST_ARGUMENTS: usize = 8;

/// Remembers what one place of the host last called. It belongs to one `Vm`.
#[derive(Clone)]
pub struct CallCache {
    world: Cell<World>,
    count: Cell<usize>,
    types: [Cell<Type>; MOST_ARGUMENTS],
    target: Cell<Target>,
}

impl Default for CallCache {
    fn default() -> CallCache {
        let (world, count) = Default::default();
        CallCache { world, count, types: [const { Cell::new(Type::UNSET) }; _], target: Cell::new(Target::NoMethod) }
    }
}

impl Vm {
    /// Calls `args[0]` in the running world.
    #[inline(always)]
    pub fn call_cached(&self, cache: &CallCache, args: &[Value]) -> Outcome<Value> {
        let is_current = cache.world.get() == self.world()
            && cache.count.get() == args.len()
            && args.iter().zip(&cache.types).all(|(arg, ty)| arg.ty() == ty.get());
        match cache.target.get() {
            Target::Script(id) if is_current => {
                let specialization = self.specialization(id);
                // Arguments that it doesn't take do no harm: a frame's other registers start with any value.
                let frame = self.frame_of(args, specialization.frame_size)?;
                // `run` looks for machine code too, but is too large to be inlined into the host.
                match specialization.warmth.entry_in(self.world()) {
                    Some(entry) => entry.call(self, &frame),
                    None => self.run(specialization, &frame),
                }
            }
            _ => self.call_and_remember(cache, args),
        }
    }

    #[inline(never)]
    fn call_and_remember(&self, cache: &CallCache, args: &[Value]) -> Outcome<Value> {
        let _arguments = self.frame_of(args, 0)?;
        let target = self.resolve_call(&types_of(args), Reach::Seen, self.world())?;
        if args.len() <= MOST_ARGUMENTS {
            cache.types.iter().zip(args).for_each(|(ty, arg)| ty.set(arg.ty()));
            cache.count.set(args.len());
            cache.world.set(self.world());
            cache.target.set(target);
        }
        self.call_target(target, args)
    }
}
