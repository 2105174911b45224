//! Turns a definition into methods: evaluates its signature, finds its function, and adds one method for each arity.

use std::rc::Rc;

use fourtrack_runtime::ir::Ir;
use fourtrack_runtime::types::TypeKind;
use fourtrack_runtime::{
    BindingId, Closure, Keywords, Marks, Method, ModuleId, Outcome, Resolved, RootSet, TableKey, Type, Value,
};

use super::globals::declare_function;
use super::{closures, generated};
use crate::Vm;
use crate::lower::tree::*;
use crate::lower::{Environment, emit};

/// The evaluated signature of a definition's fullest method.
pub struct EvaluatedSignature {
    pub variables: Vec<Type>,
    /// The callee's type, and then those of the positional parameters.
    pub params: Vec<Type>,
}

/// Makes the IR of the function with this index in [`Definition::functions`].
pub type Emit = Rc<Closure<dyn Fn(&Vm, usize, Marks) -> Outcome<Ir>>>;

/// A definition that lowered code will carry out.
pub(crate) struct Pending(pub Rc<Unit>, pub DefinitionId);

/// The first argument of the primitive that carries out a definition.
pub fn methods_handle(vm: &Vm, unit: &Rc<Unit>, id: DefinitionId) -> Value {
    vm.new_handle_of::<Vm>(0, Pending(unit.clone(), id))
}

pub fn define_pending(vm: &Vm, handle: Value, values: &[Value]) -> Outcome<Value> {
    let fits = |pending: &Rc<Pending>| {
        let definition = &pending.0.definitions[pending.1];
        values.len() == definition.signature_inputs.len() + definition.captures.len()
    };
    let pending = vm.as_handle(handle).filter(fits).ok_or_else(|| vm.argument_error("this is no method definition"))?;
    let Pending(unit, id) = &*pending;
    let inputs = &values[..unit.definitions[*id].signature_inputs.len()];
    match unit.closure_of(*id) {
        Some(closure) => closures::define_in_place(vm, unit, closure, *id, inputs).map(|()| Value::NOTHING),
        None => define(vm, unit, *id, values, None),
    }
}

/// Defines global methods, and returns their function. `values` are the signature's inputs and then the captures.
/// The bodies are the definition's own, unless `bodies` gives others.
pub fn define(vm: &Vm, unit: &Rc<Unit>, id: DefinitionId, values: &[Value], bodies: Option<Emit>) -> Outcome<Value> {
    let definition = &unit.definitions[id];
    let (inputs, captured) = values.split_at(definition.signature_inputs.len());
    let named =
        if let DefinedFunction::Named(Name::Global(binding)) = definition.callee { Some(binding) } else { None };
    // The signature may mention the function, but for a hook it decides which function that is.
    let may_be_hook = crate::overlay::is_hook(vm.text(definition.name)) && !vm.properties(unit.module).is_lazy;
    let declared = named.filter(|_| !may_be_hook).map(|binding| declare_function(vm, binding)).transpose()?;
    let mut types = signature(vm, unit, id, inputs)?;
    let function = declared.map_or_else(
        || named.map(|binding| hook_or_function(vm, binding, &types)).transpose(),
        |known| Ok(Some(known)),
    )?;
    if let Some(function) = function {
        types.params[0] = function.ty();
    }
    refuse_primitive(vm, unit.module, vm.types.close(&types.variables, types.params[0]))?;
    refuse_hosts(vm, types.params[0])?;

    let bodies = bodies.unwrap_or_else(|| own_bodies(vm, unit, id, captured));
    for method in make_methods(vm, unit, id, &types, bodies) {
        match vm.properties(unit.module).is_ageless && vm.is_loading() {
            true => vm.add_ageless_method(method),
            false => vm.define_method(method),
        };
    }
    Ok(function.unwrap_or(Value::NOTHING))
}

fn own_bodies(vm: &Vm, unit: &Rc<Unit>, id: DefinitionId, captured: &[Value]) -> Emit {
    let unit = unit.clone();
    let roots = RootSet::of(vm, captured);
    let values: Vec<_> = unit.definitions[id].captures.iter().copied().zip(captured.iter().copied()).collect();
    let captured = Rc::new((unit.clone(), captured.to_vec()));
    let run = move |vm: &Vm, index: usize, marks| {
        let _roots = &roots;
        emit(vm, &unit, unit.definitions[id].function(index), Environment::Values(&values), marks)
    };
    Rc::new(Closure { captured, run: Box::new(run) })
}

/// Another of the library's modules may have a function with the name of a hook.
fn is_imported_from_library(vm: &Vm, binding: BindingId) -> Outcome<bool> {
    let Resolved::Constant(function) = vm.resolve(binding, vm.latest_world())? else { return Ok(false) };
    let module = vm.types.name_of(function.ty()).map(|name| ModuleId::from_u32(vm.types.declaration(name).module));
    Ok(module.is_some_and(|module| module != ModuleId::OVERLAYS && vm.properties(module).is_built_in))
}

fn hook_or_function(vm: &Vm, binding: BindingId, types: &EvaluatedSignature) -> Outcome<Value> {
    let first = types.params.get(1).map(|&first| vm.types.close(&types.variables, first));
    let takes_overlay = first.is_some_and(|first| vm.types.is_type(first) && vm.types.is_subtype(first, Type::OVERLAY));
    match takes_overlay && !is_imported_from_library(vm, binding)? {
        true => vm.library_constant(ModuleId::OVERLAYS, vm.text(vm.binding(binding).name)),
        false => declare_function(vm, binding),
    }
}

/// A more specific method would take the calls of the host's.
fn refuse_hosts(vm: &Vm, callee: Type) -> Outcome<()> {
    let (TableKey::Instances(name) | TableKey::Constructors(name)) = vm.table_key(callee);
    let declaration = vm.types.declaration(name);
    vm.check_not_hosts(ModuleId::from_u32(declaration.module), || {
        format!("add a method to `{}`", vm.text(declaration.name))
    })
}

/// The compiler trusts what `Core`'s functions do, and every call would have to look at a method for any callee.
fn refuse_primitive(vm: &Vm, module: ModuleId, callee: Type) -> Outcome<()> {
    if vm.properties(module).is_trusted {
        return Ok(());
    }
    if vm.types.is_subtype(Type::FUNCTION, callee) {
        return Err(vm.error(format!("cannot add methods for every `{}`", vm.type_text(callee))));
    }
    let Some(name) = vm.types.name_of(callee) else { return Ok(()) };
    let declaration = vm.types.declaration(name);
    let is_builtin =
        declaration.role == fourtrack_runtime::types::Role::Function && declaration.module == ModuleId::CORE.as_u32();
    if is_builtin && BUILTINS.contains(&vm.text(declaration.name)) {
        return Err(vm.error(format!("cannot add methods to builtin function `{}`", vm.text(declaration.name))));
    }
    Ok(())
}

/// The functions that Julia lets no program extend.
const BUILTINS: [&str; 14] = [
    "===",
    "typeof",
    "isa",
    "<:",
    "typeassert",
    "throw",
    "tuple",
    "getfield",
    "setfield!",
    "isdefined",
    "nfields",
    "fieldtype",
    "getglobal",
    "setglobal!",
];

/// Evaluates a signature. Unless the callee is computed, `Any` holds its place.
pub fn signature(vm: &Vm, unit: &Rc<Unit>, id: DefinitionId, inputs: &[Value]) -> Outcome<EvaluatedSignature> {
    let definition = &unit.definitions[id];
    let full = &unit.functions[definition.methods[definition.methods.len() - 1]];
    if definition.untyped {
        let mut params = vec![Type::ANY; full.params.len()];
        if definition.variadic {
            params[full.params.len() - 1] = vm.types.vararg(Type::ANY, None);
        }
        return Ok(EvaluatedSignature { variables: Vec::new(), params });
    }
    let inputs: Vec<_> = definition.signature_inputs.iter().copied().zip(inputs.iter().copied()).collect();
    let values = vm.in_world(vm.latest_world(), || super::run(vm, unit, definition.signature, &inputs, None))?;
    let values =
        vm.tuple_items(values).filter(|values| values.len() + 1 >= full.static_params.len() + full.params.len());
    let values = values.ok_or_else(|| vm.error("a signature cannot use `return`"))?;
    let (variables, params) = values.split_at(full.static_params.len());
    let _signature = vm.limits().reserve(fourtrack_runtime::types::Types::bytes_to_bind(variables.len()))?;

    let mut types = EvaluatedSignature {
        variables: variables.iter().filter_map(|&variable| vm.as_type(variable)).collect(),
        params: Vec::new(),
    };
    types.params.extend((definition.callee != DefinedFunction::Computed).then_some(Type::ANY));
    for (&value, &param) in params.iter().zip(&full.params[types.params.len()..]) {
        let is_last = !types.params.is_empty() && types.params.len() + 1 == full.params.len();
        let fits = |ty| if vm.types.is_vararg(ty) { is_last } else { !(is_last && definition.variadic) };
        let ty = vm.as_type(value).filter(|&ty| fits(ty) && *vm.types.kind(ty) != TypeKind::Bottom);
        types.params.push(ty.ok_or_else(|| {
            let param = unit.variables[param]
                .name
                .map_or_else(|| format!("number {}", types.params.len()), |name| vm.text(name).into());
            vm.argument_error(format!(
                "invalid type for argument {param} in method definition for {}",
                vm.text(definition.name)
            ))
        })?);
    }
    // A bare `Vararg` still lacks its element type.
    if let Some(last) = types.params.last_mut().filter(|last| **last == Type::VARARG) {
        *last = vm.types.vararg(Type::ANY, None);
    }
    Ok(types)
}

pub fn make_methods(vm: &Vm, unit: &Unit, id: DefinitionId, types: &EvaluatedSignature, bodies: Emit) -> Vec<Method> {
    let definition = &unit.definitions[id];
    // The methods of one statement share its tree.
    let terms = unit.terms.len() / (unit.definitions.len() * definition.methods.len()).max(1);
    let method = |(index, &function): (usize, &FunctionId)| {
        let count = unit.functions[function].params.len();
        let bodies = bodies.clone();
        let body = match definition.generator.as_ref().filter(|_| index + 1 == definition.methods.len()) {
            Some(generator) => generated::body(generator.signature.clone(), count, bodies, index + 1),
            None => super::lazy_body(terms, bodies.captured.clone(), move |vm, marks| (bodies.run)(vm, index, marks)),
        };
        Method {
            name: definition.name,
            module: unit.module,
            span: definition.span,
            signature: vm.types.signature(&types.variables, &types.params[..count]),
            variadic: vm.types.is_vararg(types.params[count - 1]),
            parameter_names: unit.functions[function].params.iter().map(|&param| unit.variables[param].name).collect(),
            keywords: definition.keywords.clone().map(|(names, accepts_others)| Keywords { names, accepts_others }),
            primitive: definition.annotations.primitive,
            inlining: definition.annotations.inlining,
            body,
        }
    };
    definition.methods.iter().enumerate().map(method).collect()
}
