//! Binds a method's IR to one call: its hidden arguments, its keywords and its static parameters.
//!
//! Binding comes after the overlays' transforms, which therefore never see the hidden arguments.

use fourtrack_runtime::ir::{Block, Ir, Op, Operand, Operands, Passing, Reach, drop_assignments};
use fourtrack_runtime::primitives::GETFIELD;
use fourtrack_runtime::{Match, Outcome, Type, Value};

use crate::Vm;
use crate::arguments::Parts;
use crate::code::{fill_static_params, pack_variable_arguments};
use crate::lower::drop_unused_marks;
use crate::overlay::hook_call_head;

/// Gives the IR a parameter for each type, fills in its static parameters and keywords,
/// and passes the overlay context to all that it calls.
pub(crate) fn bind(vm: &Vm, ir: &mut Ir, found: Option<&Match>, types: &[Type]) -> Outcome<()> {
    drop_assignments(ir);
    // The body of a `@without` has the marks of the code around it.
    drop_unused_marks(ir);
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
            ir.vars[var].args.insert_from_slice(0, &hook_call_head(vm, index)?.map(Operand::Const));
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
