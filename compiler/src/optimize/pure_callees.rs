//! Finds the callees that a loop on threads may call: those that write nothing, and call only others of their kind.
//!
//! What leads to a `throw` is not looked at. A thread gives up there, and the engine's own thread repeats the call.

use std::rc::Rc;

use fourtrack_runtime::ir::{Block, Cfg, Op, Var};
use fourtrack_runtime::primitives::{ArrayOp, Hint};
use fourtrack_runtime::{Intrinsic, Outcome, Type, World};
use rustc_hash::FxHashMap;

use super::memory::Part;
use super::{InliningPolicy, Optimized, finish_for_machine_code, loops, optimized_code};
use crate::Vm;
use crate::code::intrinsic_of;
use crate::infer::VersionId;

/// Each is compiled once more, for the threads.
const MOST_FUNCTIONS: usize = 16;

/// By the version that a loop calls.
pub(crate) type PureCallees = FxHashMap<VersionId, PureCallee>;

#[derive(Default)]
pub(crate) struct PureCallee {
    /// The callee and all that it calls.
    pub functions: Vec<(VersionId, Rc<Optimized>)>,
    /// The element types of the arrays that they read.
    pub elements_read: Vec<Type>,
}

pub(super) fn find(vm: &Vm, caller: &Optimized, world: World) -> Outcome<PureCallees> {
    let mut found = PureCallees::default();
    let ir = &caller.ir;
    if !ir.statements().any(|(_, statement)| intrinsic_of(statement) == Intrinsic::Hint(Hint::Threads)) {
        return Ok(found);
    }
    let depths = loops::depths(&Cfg::new(ir));
    for (_, var) in ordinary_statements(caller).filter(|&(block, _)| depths[block] > 0) {
        if let Op::Invoke(id) = ir.vars[var].op
            && !found.contains_key(&VersionId::from_u32(id))
            && let Some(callee) = pure_callee(vm, VersionId::from_u32(id), world)?
        {
            found.insert(VersionId::from_u32(id), callee);
        }
    }
    Ok(found)
}

/// Those that are not on the way to a `throw`.
fn ordinary_statements(code: &Optimized) -> impl Iterator<Item = (Block, Var)> {
    let blocks = code.ir.blocks.iter().filter(|&(block, _)| !code.analysis.is_throwing(block));
    blocks.flat_map(|(block, data)| data.statements.iter().map(move |&var| (block, var)))
}

fn pure_callee(vm: &Vm, root: VersionId, world: World) -> Outcome<Option<PureCallee>> {
    let mut callee = PureCallee::default();
    let mut waiting = vec![root];
    while let Some(id) = waiting.pop() {
        if callee.functions.iter().any(|&(known, _)| known == id) {
            continue;
        }
        let version = vm.versions.get(id);
        if callee.functions.len() == MOST_FUNCTIONS || !vm.may_inline(vm.specializations.get(version.specialization))? {
            return Ok(None);
        }
        let Some(code) = optimized_code(vm, version, world)? else { return Ok(None) };
        if code.ir.blocks.values().any(|data| data.handler.is_some()) {
            return Ok(None);
        }
        for (block, var) in ordinary_statements(&code) {
            let statement = &code.ir.vars[var];
            match (&statement.op, intrinsic_of(statement)) {
                (&Op::Invoke(id), _) => waiting.push(VersionId::from_u32(id)),
                (Op::Copy | Op::Narrow(_) | Op::Defined(_) | Op::Global(_), _) => {}
                (_, Intrinsic::Array(ArrayOp::Get)) => {
                    let part = Part::touched_by(vm, &code.ir, &code.analysis, block, var);
                    let Some(Part::Elements(Some(element))) = part else { return Ok(None) };
                    callee.elements_read.push(element);
                }
                (_, Intrinsic::Array(ArrayOp::Length | ArrayOp::Size)) => {}
                (_, Intrinsic::None | Intrinsic::Array(_) | Intrinsic::SetField | Intrinsic::Ephemeron) => {
                    return Ok(None);
                }
                _ => {}
            }
        }
        let Some(finished) = finish_for_machine_code(vm, version, code, world)? else { return Ok(None) };
        callee.functions.push((id, finished));
    }
    Ok(Some(callee))
}
