//! Overlays that the host puts a call under.

use fourtrack_runtime::{Outcome, Type, Value};

use super::context::Stack;
use crate::Vm;

impl Vm {
    /// The context inside `@with overlays...`, unless there are none. The caller keeps them alive.
    pub fn context_under(&self, overlays: &[Value]) -> Outcome<Option<Value>> {
        let mut stack = Stack::default();
        for &overlay in overlays {
            self.assert_type("@with", overlay, Type::OVERLAY)?;
            stack = stack.entered((self.layer_for(overlay)?, overlay), |&(_, active)| self.identical(active, overlay));
        }
        overlays.first().map(|_| self.context_for(&stack)).transpose()
    }
}
