//! What scripts can do with remarks and hints: leave them in an IR, and collect those of the code that has run.

use fourtrack_lang::Span;
use fourtrack_runtime::ir::{Op, Operand};
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Outcome, Param, Symbol, Type, Value, primitives};

use super::draft::{Draft, invalid};
use super::transform::layers_of;
use crate::Vm;
use crate::remarks::{FAST_MATH, NOTE, Remark, WANT_LANES, WANT_THREADS};

const INT: Param = Param::Is(Type::INT64);

primitives! {
    pub(crate) static PRIMITIVES for Vm;
    /// `(ir, line, applied, text)`. Returns the remark's number, which nothing raises yet.
    NEW_REMARK "ir_new_remark" [Any, INT, Is(Type::BOOL), Is(Type::STRING)] -> Is(Type::INT64), Any => new_remark;
    /// Makes the code raise the remark with this number when it starts.
    ADD_REMARK "ir_remark!" [Any, INT] -> Is(Type::NOTHING), Any => |vm, a| {
        mark(vm, vm.symbol(NOTE.name), Operand::Const(a[1])).ok_or_else(|| invalid(vm, "there is no such remark"))?;
        Draft::of(vm, a[0])?.remarks.push(a[1]);
        Ok(Value::NOTHING)
    };
    /// The remarks whose code has run since the last call: overlay, method, module, file, line, applied, text and tier.
    TAKE_REMARKS "take_remarks" [] -> Is(Type::VECTOR_ANY), Any => take_remarks;
}

/// The statement for `Expr(:mark, name, operand)`, unless it would name a remark that doesn't exist.
pub(super) fn mark(vm: &Vm, name: Symbol, operand: Operand) -> Option<Op> {
    let primitive = [&NOTE, &WANT_THREADS, &WANT_LANES, &FAST_MATH].into_iter().find(|it| it.name == vm.text(name))?;
    let number = operand.constant().and_then(Value::as_int).and_then(|number| usize::try_from(number).ok());
    (*primitive == FAST_MATH || number.is_some_and(|number| number < vm.remarks.count()))
        .then_some(Op::Primitive(primitive))
}

fn new_remark(vm: &Vm, args: &[Value]) -> Outcome<Value> {
    let draft = Draft::of(vm, args[0])?;
    let owner = draft
        .subject
        .as_ref()
        .zip(draft.owner)
        .map(|(subject, owner)| layers_of(vm, &subject.types)[usize::from(owner)].0);
    let owner = owner
        .ok_or_else(|| vm.throw_message("OverlayError", "remarks and hints go into the IR that a hook is given"))?;
    let ir = draft.code();
    let line = u32::try_from(int(args[1])).unwrap_or(0);
    let places = ir.statements().map(|(_, it)| it.place).chain(ir.blocks.values().map(|it| it.exit_place));
    let spans: Vec<Span> = places.map(|place| place.span).filter(|span| !span.is_none()).collect();
    let sources = vm.sources.borrow();
    let on_line = spans.iter().copied().find(|&span| sources.line(span) == line);
    let span = on_line
        .or_else(|| sources.line_span(spans.first()?.file, line))
        .or(spans.first().copied())
        .unwrap_or(Span::NONE);
    let applied = args[2] == Value::bool(true);
    let text = vm.copy_text(args[3]).unwrap_or_default();
    let overlay = owner.value.or_else(|| vm.singleton(owner.ty)).unwrap_or_else(|| vm.type_value(owner.ty));
    Ok(Value::int(vm.remarks.add(vm, Remark { overlay, origin: ir.origin, span, applied, text }) as i64))
}

fn take_remarks(vm: &Vm, _: &[Value]) -> Outcome<Value> {
    let sources = vm.sources.borrow();
    let facts = |number: usize| {
        let Remark { overlay, origin, span, applied, ref text } = *vm.remarks.get(number);
        let tier = if vm.remarks.take_interpreted(number) { "interp" } else { "jit" };
        vm.tuple(&[
            overlay,
            Value::symbol(origin.name),
            Value::module(origin.module),
            vm.string(sources.name(span.file)),
            Value::int(sources.line(span).into()),
            Value::bool(applied),
            vm.string(text),
            Value::symbol(vm.symbol(tier)),
        ])
    };
    vm.vector(Type::ANY, &vm.remarks.take_raised().into_iter().map(facts).collect::<Vec<_>>())
}
