//! Frees the metadata that nothing can reach: types, methods, modules, generated symbols and sources.
//!
//! A script that is run again and again declares a closure's type each time, and a module that is reloaded leaves its
//! old self behind. Such things refer to each other and to objects, in cycles. So they are traced together with the heap,
//! from the globals of `Main` and the library, and from what the host holds.
//!
//! | what | lives if |
//! |---|---|
//! | a declaration, a module, a source, a value as a type parameter | something that lives refers to it |
//! | a global | its module lives |
//! | a method | the declarations live that a call of it needs; so `show(io, ::Order)` dies with `Order` |
//! | a type | all that it is made of lives, so Rust code may keep one such as `Tuple{Int, Int}` unseen |
//! | a symbol | a script could have spelled it, or something that lives refers to it |
//!
//! This happens only between two calls from the host, after all compiled code has been discarded.
#![allow(unsafe_code)]

mod traceable;
mod tracer;

use fourtrack_lang::FileId;
use rustc_hash::FxHashSet;

pub use traceable::Traceable;
pub use tracer::{MetadataHolder, MetadataTracer};

use crate::types::{TypeKind, TypeName};
use crate::{BindingId, MethodId, ModuleId, Runtime, Symbol, Type};

/// What a trace has reached.
#[derive(Default)]
pub(crate) struct Reached {
    pub types: FxHashSet<Type>,
    pub declarations: FxHashSet<TypeName>,
    pub methods: FxHashSet<MethodId>,
    pub modules: FxHashSet<ModuleId>,
    pub bindings: FxHashSet<BindingId>,
    /// Only the generated ones.
    pub symbols: FxHashSet<Symbol>,
    pub sources: FxHashSet<FileId>,
}

impl Runtime {
    /// Keeps what something refers to for as long as the engine lives.
    pub fn keep_forever(&self, root: impl Traceable + 'static) {
        self.lasting_metadata.borrow_mut().push(Box::new(root));
    }

    /// Frees the metadata that neither the runtime's roots nor the executor's reach, and says whether it could.
    ///
    /// # Safety
    /// No fiber has a frame, and no record of the runtime is borrowed. A full collection has been the last thing to
    /// happen to the heap. What the executor holds and doesn't trace, it won't use again.
    pub unsafe fn collect_metadata(&self, holder: &dyn MetadataHolder) -> bool {
        let Some(reached) = self.uninterrupted(|| self.no_gc(|rt| tracer::trace(rt, holder))) else { return false };
        let dead_types = self.dead_types(&reached);
        // SAFETY: as the caller promises.
        unsafe {
            self.sweep_methods(&reached);
            self.sweep_modules(&reached);
            self.sweep_layouts(&dead_types);
            self.types.sweep(&dead_types, &reached.declarations);
            self.symbols.sweep(&reached.symbols);
        }
        self.sweep_sources(&reached.sources);
        true
    }

    /// The parts of a type have lower numbers, so one pass finds all.
    fn dead_types(&self, reached: &Reached) -> FxHashSet<Type> {
        let mut dead = FxHashSet::default();
        for ty in self.types.all().filter(|ty| !reached.types.contains(ty)) {
            let mut lives = !matches!(self.types.kind(ty), TypeKind::Constant(_));
            self.for_each_part_of_type(ty, |part| {
                lives &= match part {
                    tracer::Item::Type(part) => !dead.contains(&part),
                    tracer::Item::Declaration(name) => reached.declarations.contains(&name),
                    tracer::Item::Module(module) => reached.modules.contains(&module),
                    tracer::Item::Symbol(symbol) => {
                        !self.symbols.is_generated(symbol) || reached.symbols.contains(&symbol)
                    }
                    tracer::Item::Method(_) | tracer::Item::Binding(_) => unreachable!("no type has such a part"),
                };
            });
            if !lives {
                dead.insert(ty);
            }
        }
        dead
    }
}
