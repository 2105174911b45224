//! The primitives through which the library makes and switches fibers.

use fourtrack_runtime::fiber::Step;
use fourtrack_runtime::{Type, Value, primitives};

use crate::Vm;

primitives! {
    pub(crate) static PRIMITIVES for Vm;
    /// A fiber that will call a function without arguments, under the overlays of this call.
    FIBER_NEW "fiber_new" [Any] -> Is(Type::HANDLE), Any, contextual true => |vm, a| vm.new_fiber(a);
    /// `(fiber, value)`: runs the fiber, and gives whether it has finished, and what it has returned or suspended with.
    FIBER_RESUME "fiber_resume" [Is(Type::HANDLE), Any] -> Is(Type::TUPLE), Any => |vm, a| {
        Ok(match vm.resume_fiber(a[0], a[1])? {
            Step::Suspended(value) => vm.tuple(&[Value::bool(false), value]),
            Step::Returned(value) => vm.tuple(&[Value::bool(true), value]),
        })
    };
    /// Hands a value to the fiber that has resumed this one, and gives the value of the next resume.
    FIBER_SUSPEND "fiber_suspend" [Any] -> Is(Type::ANY), Any => |vm, a| vm.suspend_fiber(a[0]);
}
