//! The primitives through which the library's scheduler makes, switches and ends fibers.

use fourtrack_runtime::platform::{IS_WASM, NO_FIBERS};
use fourtrack_runtime::primitives::PrimitiveBody;
use fourtrack_runtime::{Outcome, Runtime, Type, Value, primitives};

use crate::Vm;

primitives! {
    pub(crate) static PRIMITIVES with PrimitiveBody::reentrant::<Vm>;
    /// `(f, x)`: a fiber that will call `f(x)` under the overlays of this call. That must give the fiber to go on with.
    FIBER_NEW "fiber_new" [Any, Any] -> Is(Type::HANDLE), Any, contextual true
        => |rt, a| if IS_WASM { Err(rt.error(NO_FIBERS)) } else { Ok(rt.new_fiber(a)) };
    /// Goes on with another fiber, or with `nothing` for the root fiber. It gives `false` at once if it may not.
    FIBER_SWITCH "fiber_switch" [Any] -> Is(Type::BOOL), Any => switch;
    FIBER_MAY_SWITCH "fiber_may_switch" [] -> Is(Type::BOOL), Any => |rt, _| Ok(Value::bool(rt.may_switch_fibers()));
    FIBER_IS_FINISHED "fiber_is_finished" [Is(Type::HANDLE)] -> Is(Type::BOOL), Any => |rt, a| rt.is_fiber_finished(a[0]).map(Value::bool);
    /// Ends a fiber without running any more of its code.
    FIBER_END "fiber_end" [Is(Type::HANDLE)] -> Is(Type::NOTHING), Any => |rt, a| rt.end_fiber(a[0]).map(|()| Value::NOTHING);
    /// The argument that each suspended fiber has started with.
    FIBER_ARGUMENTS "fiber_arguments" [] -> Is(Type::VECTOR_ANY), Any => |rt, _| {
        let arguments = rt.arguments_of_suspended_fibers();
        rt.burn_fuel_for_bytes(size_of_val(&arguments[..]))?;
        rt.no_gc(|rt| rt.vector(Type::ANY, &arguments))
    };
    /// Counts the calls from the host.
    CALL_NUMBER "call_number" [] -> Is(Type::INT64), Any => |rt, _| Ok(Value::int(rt.call_number()));
}

fn switch(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    if !rt.may_switch_fibers() {
        return Ok(Value::bool(false));
    }
    rt.switch_fiber(args[0]).map(|_| Value::bool(true))
}
