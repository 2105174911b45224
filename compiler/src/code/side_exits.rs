//! Side exits: the places where optimized code leaves when a guard in one of its loops fails.

use std::cell::RefCell;
use std::rc::Rc;

use elsa::FrozenVec;
use fourtrack_runtime::ir::{Block, Ir, Liveness, Var};
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Outcome, Type, Value, primitives};

use super::{SpecializationId, TypeProfile};
use crate::Vm;

// Only the optimizer writes this statement.
primitives! {
    #[allow(dead_code)] static UNLISTED for Vm;
    /// Takes the number of a side exit and the live values, and returns what the function does.
    CONTINUE_AT "continue_at" [Is(Type::INT64), Rest(Type::ANY)] -> Is(Type::ANY), Any
        => |vm, a| vm.deoptimize(vm.side_exits.get(int(a[0])), &a[1..]);
}

/// What a side exit asks of the tier policy.
pub(crate) trait Deoptimizer {
    fn deoptimize(&self, exit: &SideExit, values: &[Value]) -> Outcome<Value>;

    /// What [`Deoptimizer::deoptimize`] calls with the values.
    fn continuation_after(&self, exit: &SideExit, values: &[Value]) -> Outcome<SpecializationId>;
}

pub(crate) struct SideExit {
    pub of: SpecializationId,
    pub whole: Rc<Ir>,
    pub start: Block,
    pub live: Liveness,
    pub profile: Rc<TypeProfile>,
    pub continuations: RefCell<Vec<SpecializationId>>,
}

impl SideExit {
    pub fn new(
        of: SpecializationId,
        whole: Rc<Ir>,
        start: Block,
        vars: Vec<Var>,
        profile: Rc<TypeProfile>,
    ) -> SideExit {
        SideExit {
            of,
            whole,
            start,
            live: Liveness { vars, slots: Vec::new() },
            profile,
            continuations: RefCell::default(),
        }
    }
}

#[derive(Default)]
pub(crate) struct SideExits(FrozenVec<Box<SideExit>>);

impl SideExits {
    pub fn get(&self, number: i64) -> &SideExit {
        &self.0[number as usize]
    }

    /// Returns the exit's number.
    pub fn add(&self, exit: SideExit) -> i64 {
        self.0.push(Box::new(exit));
        self.0.len() as i64 - 1
    }
}
