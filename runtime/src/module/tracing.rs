//! What modules and their globals keep alive, and how those that have died are freed.
#![allow(unsafe_code)]

use super::{BYTES_PER_BINDING, BYTES_PER_MODULE, Binding, BindingId, Meaning, ModuleId, Modules};
use crate::metadata::{MetadataTracer, Reached, Traceable};
use crate::{Runtime, Value};

impl Modules {
    /// Visits each variable's value, and each constant on the heap that a name has stood for.
    pub(crate) fn for_each_value(&self, mut visit: impl FnMut(Value)) {
        for binding in self.holders.borrow().iter().map(|id| &self.bindings[id.0]) {
            visit(binding.value.get());
            for &(_, meaning) in binding.meanings.borrow().iter() {
                if let Some(Meaning::Constant(value)) = meaning {
                    visit(value);
                }
            }
        }
    }
}

impl Traceable for Binding {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.module.trace(tracer);
        self.name.trace(tracer);
        self.value.trace(tracer);
        for meaning in self.meanings.borrow().iter().flat_map(|(_, meaning)| meaning) {
            match meaning {
                Meaning::Variable(ty) => ty.trace(tracer),
                Meaning::Constant(value) => value.trace(tracer),
                Meaning::Import { from, .. } => from.trace(tracer),
            }
        }
    }
}

impl Runtime {
    /// Whether a module has not been freed.
    pub fn has_module(&self, id: ModuleId) -> bool {
        self.modules.all.contains(id.0)
    }

    /// Whether a binding has not been freed.
    pub fn has_binding(&self, id: BindingId) -> bool {
        self.modules.bindings.contains(id.0)
    }

    pub(crate) fn trace_module(&self, id: ModuleId, with_globals: bool, tracer: &mut MetadataTracer) {
        let module = self.module(id);
        module.name.trace(tracer);
        module.parent.trace(tracer);
        self.usings(id).trace(tracer);
        for name in module.exports.borrow().iter().chain(module.publics.borrow().iter()) {
            name.trace(tracer);
        }
        if with_globals {
            // A look-up makes a binding even for a name that stays undefined, and a macro has new names each time.
            let is_worth_keeping = |id: &&BindingId| {
                let binding = self.binding(**id);
                !binding.meanings.borrow().is_empty() || !self.symbols.is_generated(binding.name)
            };
            module.bindings.borrow().values().filter(is_worth_keeping).for_each(|id| id.trace(tracer));
        }
    }

    /// # Safety
    /// No module and no binding is borrowed.
    pub(crate) unsafe fn sweep_modules(&self, reached: &Reached) {
        let Modules { all, bindings, holders, replaced, .. } = &self.modules;
        holders.borrow_mut().retain(|id| reached.bindings.contains(id));
        replaced.borrow_mut().retain(|id| reached.bindings.contains(id));
        // SAFETY: as the caller promises.
        for binding in unsafe { bindings.retain(|number| reached.bindings.contains(&BindingId(number))) } {
            self.module(binding.module).bindings.borrow_mut().remove(&binding.name);
            if !self.properties(binding.module).is_built_in {
                self.ledger.refund(BYTES_PER_BINDING);
            }
        }
        // SAFETY: as the caller promises.
        let dead = unsafe { all.retain(|number| reached.modules.contains(&ModuleId(number))) };
        self.ledger.refund(dead.len() * BYTES_PER_MODULE);
    }
}
