//! What scripts can do with remarks and hints: leave them in an IR, and collect those of the code that has run.

use fourtrack_lang::Span;
use fourtrack_runtime::ir::{Op, Operand};
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Outcome, Param, Runtime, Symbol, Type, Value, primitives};

use super::draft::{Draft, invalid};
use crate::Vm;
use crate::remarks::{FAST_MATH, NOTE, Remark, WANT_LANES, WANT_THREADS};
use crate::safepoints::reentrant;

const INT: Param = Param::Is(Type::INT64);

primitives! {
    pub(crate) static PRIMITIVES with reentrant;
    /// `(ir, line, applied, text)`. Returns the remark's number, which nothing raises yet.
    NEW_REMARK "ir_new_remark" [Any, INT, Is(Type::BOOL), Is(Type::STRING)] -> Is(Type::INT64), Any => new_remark;
    /// Makes the code raise the remark with this number when it starts.
    ADD_REMARK "ir_remark!" [Any, INT] -> Is(Type::NOTHING), Any => |rt, a| {
        mark(rt, rt.symbol(NOTE.name), Operand::Const(a[1])).ok_or_else(|| invalid(rt, "there is no such remark"))?;
        Draft::of(rt, a[0])?.remarks.push(a[1]);
        Ok(Value::NOTHING)
    };
    /// The remarks whose code has run since the last call: overlay, method, module, file, line, applied, text and tier.
    TAKE_REMARKS "take_remarks" [] -> Is(Type::VECTOR_ANY), Any => take_remarks;
}

/// The statement for `Expr(:mark, name, operand)`, unless it would name a remark that doesn't exist.
pub(super) fn mark(rt: &Runtime, name: Symbol, operand: Operand) -> Option<Op> {
    let primitive = [&NOTE, &WANT_THREADS, &WANT_LANES, &FAST_MATH].into_iter().find(|it| it.name == rt.text(name))?;
    let number = operand.constant().and_then(Value::as_int).and_then(|number| usize::try_from(number).ok());
    (*primitive == FAST_MATH || number.is_some_and(|number| number < Vm::of(rt).remark_count()))
        .then_some(Op::Primitive(primitive))
}

fn new_remark(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let (vm, draft) = (Vm::of(rt), Draft::of(rt, args[0])?);
    let owner = draft
        .subject
        .as_ref()
        .zip(draft.owner)
        .map(|(subject, owner)| vm.layers_of(&subject.types)[usize::from(owner)].0);
    let owner = owner
        .ok_or_else(|| rt.throw_message("OverlayError", "remarks and hints go into the IR that a hook is given"))?;
    let (ir, line) = (draft.code(), u32::try_from(int(args[1])).unwrap_or(0));
    let places = ir.statements().map(|(_, it)| it.place).chain(ir.blocks.values().map(|it| it.exit_place));
    let spans: Vec<Span> = places.map(|place| place.span).filter(|span| !span.is_none()).collect();
    let sources = rt.sources.borrow();
    let on_line = spans.iter().copied().find(|&span| sources.line(span) == line);
    let span = on_line
        .or_else(|| sources.line_span(spans.first()?.file, line))
        .or(spans.first().copied())
        .unwrap_or(Span::NONE);
    let (applied, text) = (args[2] == Value::bool(true), rt.copy_text(args[3]).unwrap_or_default());
    let overlay = owner.value.or_else(|| rt.singleton(owner.ty)).unwrap_or_else(|| rt.type_value(owner.ty));
    Ok(Value::int(vm.add_remark(Remark { overlay, origin: ir.origin, span, applied, text }) as i64))
}

fn take_remarks(rt: &Runtime, _: &[Value]) -> Outcome<Value> {
    let (vm, sources) = (Vm::of(rt), rt.sources.borrow());
    let facts = |number: usize| {
        let Remark { overlay, origin, span, applied, ref text } = *vm.remark(number);
        let tier = if vm.take_interpreted(number) { "interp" } else { "jit" };
        rt.tuple(&[
            overlay,
            Value::symbol(origin.name),
            Value::module(origin.module),
            rt.string(sources.name(span.file)),
            Value::int(sources.line(span).into()),
            Value::bool(applied),
            rt.string(text),
            Value::symbol(rt.symbol(tier)),
        ])
    };
    rt.vector(Type::ANY, &vm.take_raised_remarks().into_iter().map(facts).collect::<Vec<_>>())
}
