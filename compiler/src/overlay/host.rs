//! Overlays that the host puts a call under.

use fourtrack_runtime::{Outcome, Type, Value};

use super::context::{Stack, context_for, layer_for};
use crate::Vm;

/// The context inside `@with overlays...`, unless there are none. The caller keeps them alive.
pub(crate) fn context_under(vm: &Vm, overlays: &[Value]) -> Outcome<Option<Value>> {
    let mut stack = Stack::default();
    for &overlay in overlays {
        vm.assert_type("@with", overlay, Type::OVERLAY)?;
        stack = stack.entered((layer_for(vm, overlay)?, overlay), |&(_, active)| vm.identical(active, overlay));
    }
    overlays.first().map(|_| context_for(vm, &stack)).transpose()
}
