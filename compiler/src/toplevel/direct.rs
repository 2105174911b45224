//! Evaluates straight-line terms without making IR. Most definitions and signatures are of this kind, and start-up
//! consists of little else.

use std::rc::Rc;

use fourtrack_runtime::primitives::TYPE_OF;
use fourtrack_runtime::{BindingId, Outcome, RootSet, Value};
use smallvec::SmallVec;

use super::{globals, methods, note_place};
use crate::Vm;
use crate::lower::tree::*;

/// The arguments of a call or a primitive. They lie on the stack, where the collector finds them, or are rooted.
type Values = SmallVec<[Value; 8]>;

pub fn can_evaluate(unit: &Unit, function: FunctionId, may_call: bool) -> bool {
    let mut waiting = vec![unit.functions[function].body];
    while let Some(id) = waiting.pop() {
        let term = unit.term(id);
        let is_simple = match *term {
            Term::Get { name: Name::Local(variable), .. } | Term::Set(Name::Local(variable), _) => {
                !unit.variables[variable].boxed && unit.variables[variable].declared_type.is_none()
            }
            Term::Call { ref passing, .. } => may_call && passing.is_none(),
            Term::Primitive(primitive, _) => !primitive.contextual,
            Term::Define(id) => {
                unit.definitions[id].captures.is_empty() && unit.definitions[id].signature_inputs.is_empty()
            }
            Term::Const(_)
            | Term::Library(_)
            | Term::Get { .. }
            | Term::Set(..)
            | Term::Sequence(_)
            | Term::Scope(..) => true,
            Term::DeclareFunction(_) | Term::Constant(..) | Term::Defining(_) => true,
            _ => false,
        };
        if !is_simple {
            return false;
        }
        waiting.extend(term.children());
    }
    true
}

pub fn evaluate(vm: &Vm, unit: &Rc<Unit>, function: FunctionId, inputs: &[(VariableId, Value)]) -> Outcome<Value> {
    let variables = inputs.iter().copied().collect();
    let is_signature = function != TOP_LEVEL;
    let mut evaluator = Evaluator { vm, unit, is_signature, variables, roots: RootSet::default(), failed: None };
    evaluator.value(unit.functions[function].body).map_err(|thrown| match evaluator.failed {
        // A signature is part of the statement that defines the method.
        Some(term) if !is_signature => note_place(vm, unit.module, unit.span(term), thrown),
        _ => thrown,
    })
}

struct Evaluator<'a> {
    vm: &'a Vm,
    unit: &'a Rc<Unit>,
    is_signature: bool,
    variables: rustc_hash::FxHashMap<VariableId, Value>,
    roots: RootSet,
    /// The innermost term with a place that an exception has left.
    failed: Option<TermId>,
}

impl Evaluator<'_> {
    fn value(&mut self, id: TermId) -> Outcome<Value> {
        self.vm.check_stack()?;
        match self.compute(id) {
            Ok(value) => Ok(self.roots.add(self.vm, value)),
            Err(thrown) => {
                self.failed = self.failed.or(Some(id).filter(|&id| !self.unit.span(id).is_none()));
                Err(thrown)
            }
        }
    }

    fn values(&mut self, terms: &[TermId]) -> Outcome<Values> {
        terms.iter().map(|&term| self.value(term)).collect()
    }

    fn compute(&mut self, id: TermId) -> Outcome<Value> {
        let vm = self.vm;
        let unit = self.unit;
        match *unit.term(id) {
            Term::Const(value) => Ok(value),
            Term::Library(name) => vm.base(name),
            Term::Get { name: Name::Global(binding), .. } => self.global(binding),
            Term::Get { name: Name::Local(variable), .. } => {
                let unset = || vm.undefined_local(unit.variables[variable].name.unwrap_or_else(|| vm.symbol("")));
                self.variables.get(&variable).copied().ok_or_else(unset)
            }
            Term::Set(Name::Local(variable), value) => {
                self.value(value).inspect(|&value| _ = self.variables.insert(variable, value))
            }
            Term::Set(Name::Global(binding), value) => {
                self.value(value).and_then(|value| vm.set_global(binding, value).map(|()| value))
            }
            Term::Sequence(ref terms) => terms.iter().try_fold(Value::NOTHING, |_, &term| self.value(term)),
            Term::Scope(_, body) => self.value(body),
            Term::Primitive(primitive, ref args) => primitive.call(vm, &self.values(args)?),
            Term::Call { ref args, .. } => self.call(args),
            Term::Constant(Name::Global(binding), value) => globals::define_constant(vm, binding, self.value(value)?),
            Term::Define(definition) => {
                methods::define(vm, unit, definition, &[], None).inspect(|_| vm.advance_to_latest_world())
            }
            Term::DeclareFunction(Name::Global(binding)) => {
                globals::declare_function(vm, binding).inspect(|_| vm.advance_to_latest_world())
            }
            Term::Defining(inner) => self.value(inner).inspect(|_| vm.advance_to_latest_world()),
            _ => Err(vm.internal_error("a term that needs IR was evaluated directly".into())),
        }
    }

    /// A package's signature may name a type of Julia's that the library lacks.
    fn global(&self, binding: BindingId) -> Outcome<Value> {
        let vm = self.vm;
        if let Some(value) = vm.try_global(binding)? {
            return Ok(value);
        }
        if self.is_signature && vm.is_in_package(self.unit.module) {
            let global = vm.binding(binding);
            let args = [Value::module(global.module), Value::symbol(global.name), Value::module(self.unit.module)];
            let stand_in = vm.call(&[&[vm.base("stand_in_type")?], &args[..]].concat())?;
            if vm.as_type(stand_in).is_some() {
                return Ok(stand_in);
            }
        }
        vm.global(binding)
    }

    /// `typeof(f)` and `Base.f` stand in many signatures, and shouldn't make the library load a method.
    fn call(&mut self, terms: &[TermId]) -> Outcome<Value> {
        let vm = self.vm;
        let args = self.values(terms)?;
        match (self.unit.term(terms[0]), &args[..]) {
            (Term::Library("getproperty"), &[_, object, name]) if let Some(global) = qualified(vm, object, name) => {
                self.global(global)
            }
            (_, &[function, value]) if function == vm.base(TYPE_OF.name)? => TYPE_OF.call(vm, &[value]),
            _ => vm.call(&args),
        }
    }
}

fn qualified(vm: &Vm, module: Value, name: Value) -> Option<BindingId> {
    Some(vm.binding_of(module.as_module()?, name.as_symbol()?))
}
