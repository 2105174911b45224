//! Runs the active overlays' `transform` hooks on a method's IR.

use fourtrack_runtime::ir::Ir;
use fourtrack_runtime::{MethodId, Outcome, Type};

use crate::Vm;

impl Vm {
    /// `types` end with a context. `method` is `None` for top-level code.
    pub(crate) fn apply_transforms(&self, ir: Ir, _method: Option<MethodId>, types: &[Type]) -> Outcome<Ir> {
        for (layer, ()) in &self.stack_of(types[types.len() - 1]).active {
            if !self.hook_methods("transform", layer.ty, self.world())?.is_empty() {
                return Err(self.throw_message("OverlayError", "`transform` is not supported yet"));
            }
        }
        Ok(ir)
    }
}
