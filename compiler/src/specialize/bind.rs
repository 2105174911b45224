//! Turns lowered IR into that of one specialization.
//!
//! Constant globals are folded first, so that transforms see functions as callees. Binding comes after the
//! transforms, which therefore never see the hidden arguments.

use fourtrack_runtime::ir::{Block, Ir, Op, Operand, Operands, Passing, Place, Reach, Var};
use fourtrack_runtime::primitives::{GETFIELD, TUPLE};
use fourtrack_runtime::{BindingId, Match, Outcome, Resolved, Type, Value, World};

use super::{Assumptions, Fact};
use crate::Vm;
use crate::calls::Parts;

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
        if !vm.is_library(vm.binding(binding).module) || resolved == Resolved::Undefined {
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

/// Gives the IR a parameter for each type, fills in its static parameters and keywords,
/// and passes the overlay context to all that it calls.
pub(crate) fn bind(vm: &Vm, ir: &mut Ir, found: Option<&Match>, types: &[Type]) -> Outcome<()> {
    let parts = Parts::of_types(vm, types);
    if found.is_some_and(|found| vm.method(found.method).variadic) {
        pack_variable_arguments(ir, parts.positional.len());
    }
    let keywords = parts.keywords.map(|_| Operand::from(ir.add_param(Block::ENTRY, None)));
    let context = parts.context.map(|_| Operand::from(ir.add_param(Block::ENTRY, None)));
    fill_static_params(vm, ir, found);
    for var in ir.vars.keys() {
        // Before binding, this reach marks a `hookcall` of the overlay at that position.
        if let Op::Call { reach: Reach::Outer(index), passing } = ir.vars[var].op.clone() {
            let passing = passing.map(|passing| [&[Passing::Plain; 2], &passing[..]].concat().into());
            ir.vars[var].op = Op::Call { reach: Reach::Outer(0), passing };
            ir.vars[var].args.insert_from_slice(0, &vm.hook_call_head(index)?.map(Operand::Const));
        }
        match ir.vars[var].op.clone() {
            Op::Keywords => match keywords {
                Some(keywords) => ir.replace(var, Op::Primitive(&GETFIELD), &[keywords, Operand::Const(Value::int(1))]),
                None => ir.replace(var, Op::Copy, &[Operand::Const(Value::EMPTY_NAMED_TUPLE)]),
            },
            Op::With => {
                let enter = Operand::Const(vm.base(crate::overlay::ENTER.name)?);
                let args: Operands =
                    [enter].into_iter().chain(ir.vars[var].args.iter().copied()).chain(context).collect();
                ir.replace(var, Op::call(Reach::Outer(0)), &args);
            }
            Op::Without => ir.vars[var].op = Op::call(Reach::Outer(0)),
            Op::Call { reach, passing } if context.is_some() => {
                let passing = passing.map(|passing| passing.iter().copied().chain([Passing::Plain]).collect());
                ir.vars[var].op = Op::Call { reach, passing };
                ir.vars[var].args.extend(context);
            }
            // Without overlays the reach means nothing, and one key serves the caches.
            Op::Call { passing, .. } => ir.vars[var].op = Op::Call { reach: Reach::Seen, passing },
            Op::Primitive(primitive) if primitive.contextual => ir.vars[var].args.extend(context),
            _ => {}
        }
    }
    // A static parameter's check can be settled now, which lets more methods forward.
    for var in ir.vars.keys() {
        if matches!(ir.vars[var].op, Op::Defined(_))
            && ir.source_of(ir.vars[var].args[0]).constant().is_some_and(|value| !value.is_unset())
        {
            ir.vars[var].op = Op::Copy;
        }
    }
    Ok(())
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
