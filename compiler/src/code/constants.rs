//! Puts what is constant in one specialization into its IR: globals, static parameters and the number of arguments.
//!
//! Constant globals are folded before the overlays' transforms run, so that those see functions as callees.

use fourtrack_runtime::ir::{Block, Ir, Op, Operand, Operands, Place, Var};
use fourtrack_runtime::primitives::TUPLE;
use fourtrack_runtime::{BindingId, Match, Outcome, Resolved, Value, World};

use super::{Assumptions, Fact};
use crate::Vm;

pub(crate) fn changes_world(ir: &Ir) -> bool {
    ir.statements().any(|(_, statement)| matches!(statement.op, Op::LatestWorld))
}

/// Replaces each constant global by its value, and `M.name` by that global.
pub(crate) fn fold_globals(vm: &Vm, ir: &mut Ir, assumptions: &Assumptions, world: World) -> Outcome<()> {
    if changes_world(ir) {
        return Ok(());
    }
    let statements: Vec<Var> = ir.statements().map(|(var, _)| var).collect();
    for var in statements {
        let Some(binding) = global_read_by(vm, ir, var)? else { continue };
        let resolved = vm.resolve_and_watch(binding, world)?;
        // The library's names never change.
        if !vm.properties(vm.binding(binding).module).is_ageless || resolved == Resolved::Undefined {
            assumptions.add(Fact::Global(binding, resolved));
        }
        match resolved {
            Resolved::Constant(value) => ir.replace(var, Op::Copy, &[Operand::Const(value)]),
            Resolved::Variable(owner, _) => ir.replace(var, Op::Global(owner), &[]),
            Resolved::Undefined => ir.replace(var, Op::Global(binding), &[]),
        }
    }
    ir.compact();
    Ok(())
}

fn global_read_by(vm: &Vm, ir: &Ir, var: Var) -> Outcome<Option<BindingId>> {
    let constant = |&operand: &Operand| ir.source_of(operand).constant();
    Ok(match (&ir.vars[var].op, &ir.vars[var].args[..]) {
        (&Op::Global(binding), _) => Some(binding),
        (Op::Call { passing: None, .. }, [callee, target, name]) => {
            match (constant(target).and_then(Value::as_module), constant(name).and_then(Value::as_symbol)) {
                (Some(module), Some(name)) if constant(callee) == Some(vm.base("getproperty")?) => {
                    Some(vm.binding_of(module, name))
                }
                _ => None,
            }
        }
        _ => None,
    })
}

pub(crate) fn fill_static_params(vm: &Vm, ir: &mut Ir, found: Option<&Match>) {
    for var in ir.vars.keys() {
        if let Op::StaticParam(index) = ir.vars[var].op {
            let ty = found.and_then(|found| *found.static_params.get(index as usize)?);
            let value = ir.constant(vm, ty.map_or(Value::UNSET, |ty| vm.type_value(ty)));
            ir.replace(var, Op::Copy, &[value]);
        }
    }
}

/// The last parameter becomes a tuple of as many new ones as bring the count to `count`.
pub(crate) fn pack_variable_arguments(ir: &mut Ir, count: usize) {
    let rest = ir.blocks[Block::ENTRY].params.pop().expect("a variadic method has a parameter");
    let items: Operands = (ir.params().len()..count).map(|_| ir.add_param(Block::ENTRY, None).into()).collect();
    ir.replace(rest, Op::Primitive(&TUPLE), &items);
    ir.vars[rest].place = Place::NONE;
    ir.blocks[Block::ENTRY].statements.insert(0, rest);
}
