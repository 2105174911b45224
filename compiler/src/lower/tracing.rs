//! The metadata that a unit refers to.

use fourtrack_runtime::metadata::{MetadataTracer, Traceable};

use super::tree::{DefinedFunction, Definition, DefinitionId, Name, Term, Unit};
use crate::syntax::trace_syntax;

impl Traceable for Unit {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.module.trace(tracer);
        for term in self.terms.values() {
            term.trace(tracer);
        }
        for variable in self.variables.values() {
            variable.name.trace(tracer);
        }
        for scope in self.scopes.values() {
            scope.names.keys().chain(&scope.assigned).for_each(|name| name.trace(tracer));
        }
        for function in self.functions.values() {
            function.name.trace(tracer);
        }
        for definition in self.definitions.values() {
            definition.trace(tracer);
        }
        for closure in self.closures.values() {
            closure.name.trace(tracer);
            closure.wrapper.trace(tracer);
        }
        self.outer_variables.trace(tracer);
        self.type_names.trace(tracer);
    }
}

impl Traceable for Term {
    fn trace(&self, tracer: &mut MetadataTracer) {
        match self {
            Term::Const(value) => value.trace(tracer),
            Term::Get { name, .. } | Term::Set(name, _) | Term::IsDefined(name) => name.trace(tracer),
            Term::DeclareFunction(name) | Term::Constant(name, _) | Term::DeclareType(name, _) => name.trace(tracer),
            Term::Call { passing, .. } => passing.trace(tracer),
            Term::Label(name) | Term::Goto(name, _) => name.trace(tracer),
            Term::Library(_) | Term::Primitive(..) | Term::Power(..) | Term::Keywords | Term::Sequence(_) => {}
            Term::If(..) | Term::Scope(..) | Term::While { .. } | Term::For { .. } | Term::Break(_) => {}
            Term::Continue(_) | Term::Return(_) | Term::TryCatch { .. } | Term::TryFinally { .. } => {}
            Term::With { .. } | Term::Define(_) | Term::Closure(_) | Term::Defining(_) => {}
        }
    }
}

impl Traceable for Name {
    fn trace(&self, tracer: &mut MetadataTracer) {
        match self {
            Name::Written(name, _) => name.trace(tracer),
            Name::Global(binding) => binding.trace(tracer),
            Name::Local(_) => {}
        }
    }
}

impl Traceable for Definition {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.name.trace(tracer);
        self.span.trace(tracer);
        if let DefinedFunction::Named(name) = self.callee {
            name.trace(tracer);
        }
        if let Some(generator) = &self.generator {
            trace_syntax(&generator.signature, tracer);
        }
        if let Some((names, _)) = &self.keywords {
            names.trace(tracer);
        }
    }
}

/// It is a place in a unit, and refers to nothing outside it.
impl Traceable for DefinitionId {
    fn trace(&self, _: &mut MetadataTracer) {}
}
