//! Identity, type tests, choice and exceptions.

use super::int;
use crate::platform::{to_offset, to_usize};
use crate::{Cause, Exception, NoGc, Outcome, Runtime, Type, Value, primitives};

primitives! {
    pub(super) static CONTROL_PRIMITIVES;
    IDENTICAL "===" [Any, Any] -> Is(Type::BOOL), Pure, as Identical => |rt, a| Ok(Value::bool(rt.identical(a[0], a[1])));
    NOT_IDENTICAL "!==" [Any, Any] -> Is(Type::BOOL), Pure, as NotIdentical
        => |rt, a| Ok(Value::bool(!rt.identical(a[0], a[1])));
    OBJECT_ID "objectid" [Any] -> Is(Type::UINT64), Pure => |rt, a| Ok(Value::uint(rt.object_id(a[0])));
    TYPE_OF "typeof" [Any] -> Is(Type::DATATYPE), Pure, as TypeOf => |rt, a| Ok(rt.type_value(rt.types.widen_singleton(a[0].ty())));
    ISA "isa" [Any, Any] -> Is(Type::BOOL), Checked, as Isa
        => |rt, a| Ok(Value::bool(rt.isa(a[0], rt.closed_type("isa", a[1])?)));
    TYPEASSERT "typeassert" [Any, Any] -> First, Checked, as TypeAssert
        => |rt, a| rt.assert_type("typeassert", a[0], rt.closed_type("typeassert", a[1])?).map(|()| a[0]);
    IF_ELSE "ifelse" [Is(Type::BOOL), Any, Any] -> Is(Type::ANY), Pure, as IfElse
        => |_, a| Ok(if a[0] == Value::bool(true) { a[1] } else { a[2] });

    THROW "throw" [Any] -> Is(Type::BOTTOM), Any => |rt, a| Err(rt.throw(a[0]));
    /// Throws the exception that is being handled again, or another value with its trace.
    RETHROW "rethrow" [Rest(Type::ANY)] -> Is(Type::BOTTOM), Any => rethrow;
    /// How many exceptions are being handled. A `try` notes this, to drop those of the handlers that it leaves.
    HANDLING_DEPTH "handling_depth" [] -> Is(Type::INT64), Reads
        => |rt, _| Ok(Value::int(rt.fiber.exceptions.handling.borrow().len() as i64));
    /// Starts to handle the pending exception, and returns its value. What no script may catch goes on.
    CATCH "catch_exception" [Any] -> Is(Type::ANY), Any => catch;
    LEAVE_CATCH "leave_catch" [Is(Type::INT64)] -> Is(Type::NOTHING), Any => |rt, a| {
        rt.fiber.exceptions.handling.borrow_mut().truncate(to_usize(int(a[0])));
        Ok(Value::NOTHING)
    };
    /// Lets the exception that entered a `finally` block go on.
    RESUME "resume_exception" [Is(Type::INT64)] -> Is(Type::BOTTOM), Any => |rt, _| rethrow(rt, &[]);

    /// For the exception at this handling depth, from 1: its value, a name, a file and a line for each frame, and
    /// whether it is the one before it again.
    HANDLED_EXCEPTION "handled_exception" [Is(Type::INT64)] -> Is(Type::TUPLE), Any => handled_exception;
    /// `(object, key, value)`: see [`Runtime::attach`].
    ATTACH "attach!" [Any, Any, Any] -> Is(Type::NOTHING), Any => |rt, a| {
        rt.attach(a[0], a[1], a[2]);
        Ok(Value::NOTHING)
    };
    /// What has been attached to an object under a key, or `nothing`.
    ATTACHMENT "attachment" [Any, Any] -> Is(Type::ANY), Reads, as Ephemeron => |rt, a| Ok(rt.ephemeron(a[0], a[1]));
}

impl Runtime {
    /// The type that `value` is, or a `TypeError` if it is none or still has free variables.
    pub fn closed_type(&self, function: &str, value: Value) -> Outcome<Type> {
        self.types.as_type_singleton(value.ty()).ok_or_else(|| self.type_error(function, "", Type::TYPE, value))
    }
}

fn catch(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let mut exception = rt.fiber.exceptions.pending.take().ok_or_else(|| rt.error("there is no exception to catch"))?;
    let Some(value) = exception.cause.value() else { return Err(rt.resume(exception)) };
    let trace = (!exception.trace.loading.is_empty()).then(|| exception.trace.clone());
    {
        let mut handling = rt.fiber.exceptions.handling.borrow_mut();
        // The exceptions of the handlers that it has left stay below it, unless it is one of them.
        let depth = to_usize(args[0].as_int().unwrap_or(0));
        while exception.trace.is_rethrown && handling.len() > depth {
            exception.trace.is_rethrown = handling.pop().is_some_and(|left| left.trace.is_rethrown);
        }
        handling.push(exception);
    }
    trace.map_or(Ok(value), |trace| rt.as_caught(value, &trace))
}

fn rethrow(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let current = rt.fiber.exceptions.handling.borrow().last().map(|handled| Exception {
        cause: args.first().map_or_else(|| handled.cause.clone(), |&other| Cause::Value(other)),
        trace: handled.trace.rethrown(args.is_empty()),
    });
    Err(current.map_or_else(
        || rt.error(format!("rethrow({}) not allowed outside a catch block", if args.is_empty() { "" } else { "exc" })),
        |exception| rt.resume(exception),
    ))
}

fn handled_exception(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let handling = rt.fiber.exceptions.handling.borrow();
    let handled = handling.get(to_offset(int(args[0])));
    let handled = handled.and_then(|handled| Some((handled.cause.value()?, handled.trace.clone())));
    drop(handling);
    let (value, trace) = handled.ok_or_else(|| rt.argument_error("no exception is being handled at this depth"))?;
    let value = rt.as_caught(value, &trace)?;
    let in_scripts = trace.frames.iter().filter(|frame| !frame.span.is_none());
    let frames = in_scripts.filter(|frame| !rt.properties(frame.origin.module).hides_frames).map(|frame| {
        let (file, line) = rt.file_and_line(frame.span);
        rt.tuple(&[Value::symbol(frame.origin.name), Value::symbol(rt.symbol(&file)), Value::int(line.into())])
    });
    Ok(rt.tuple(&[value, rt.vector(Type::ANY, &frames.collect::<Vec<_>>())?, Value::bool(trace.is_rethrown)]))
}
