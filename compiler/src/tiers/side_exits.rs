//! Where optimized code goes when a guard in one of its loops fails: on in a continuation of the code as written,
//! which starts in the interpreter like any other specialization.

use std::cell::RefCell;
use std::rc::Rc;

use fourtrack_runtime::ir::{Block, Ir, Liveness, Var};
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Inlining, Outcome, Runtime, Type, Value, primitives};

use super::continuation::rest_from;
use crate::Vm;
use crate::calls::types_of;
use crate::optimize::Hints;
use crate::safepoints::reentrant;
use crate::specialize::{Assumptions, Specialization, SpecializationId, Target};

// Only the optimizer writes this statement.
primitives! {
    #[allow(dead_code)] static UNLISTED with reentrant;
    /// Takes the number of a side exit and the live values, and returns what the function does.
    CONTINUE_AT "continue_at" [Is(Type::INT64), Rest(Type::ANY)] -> Is(Type::ANY), Any => continue_at;
}

pub(crate) struct SideExit {
    of: SpecializationId,
    whole: Rc<Ir>,
    start: Block,
    live: Liveness,
    hints: Rc<Hints>,
    continuations: RefCell<Vec<SpecializationId>>,
}

impl SideExit {
    pub fn new(of: SpecializationId, whole: Rc<Ir>, start: Block, vars: Vec<Var>, hints: Rc<Hints>) -> SideExit {
        SideExit {
            of,
            whole,
            start,
            live: Liveness { vars, slots: Vec::new() },
            hints,
            continuations: RefCell::default(),
        }
    }
}

impl Vm {
    /// Returns the exit's number.
    pub(crate) fn add_side_exit(&self, exit: SideExit) -> i64 {
        self.tiers.side_exits.push(Box::new(exit));
        self.tiers.side_exits.len() as i64 - 1
    }
}

fn continue_at(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let (vm, values, types) = (Vm::of(rt), &args[1..], types_of(&args[1..]));
    let exit = &vm.tiers.side_exits[int(args[0]) as usize];
    let known = exit.continuations.borrow().iter().copied().find(|&id| *vm.specialization(id).types == *types);
    if let Some(id) = known {
        return vm.call_target(Target::Script(id), values);
    }
    let ir = rest_from(&vm, &exit.whole, exit.start, &exit.live, &types)?;
    // It relies on nothing more than the code that has left for it.
    let rest = Specialization::new(rt, None, &types, ir, Inlining::Never, Assumptions::new(rt.world()));
    let id = vm.add_specialization(Specialization {
        inherited: Some(Hints::clone(&exit.hints)),
        context: vm.specialization(exit.of).context,
        side_exits_taken: vm.specialization(exit.of).side_exits_taken + 1,
        ..rest
    });
    exit.continuations.borrow_mut().push(id);
    vm.call_target(Target::Script(id), values)
}
