//! Declares the type of a closure, and gives it its methods.

use std::rc::Rc;

use fourtrack_runtime::types::{Category, Field, Role as TypeRole, TypeName, Types};
use fourtrack_runtime::{Method, Outcome, Runtime, Type, Value};

use super::methods::{Emit, make_methods, signature};
use crate::Vm;
use crate::expand::plain_name;
use crate::lower::tree::*;
use crate::lower::{Environment, emit};

/// The closure's type without its parameters. As in Julia, a closure that top-level code makes is new to the world.
pub fn closure_type(vm: &Vm, unit: &Rc<Unit>, id: ClosureId, at_top_level: bool) -> Outcome<Type> {
    let closure = &unit.closures[id];
    if let Some(&wrapper) = closure.wrapper.get() {
        return Ok(wrapper);
    }
    let _types = vm.limits().reserve(Types::bytes_to_bind(closure.captures.len() + closure.carried.len()))?;
    let name = declare(vm, unit, closure);
    // A signature may name types that are defined only after this code has been lowered.
    if closure.definitions.iter().all(|&definition| unit.definitions[definition].untyped) {
        for method in all_methods(vm, unit, id, name)? {
            match at_top_level && !vm.properties(unit.module).is_ageless {
                true => vm.define_method(method),
                false => vm.add_ageless_method(method),
            };
        }
    } else {
        let unit = unit.clone();
        let captured = unit.clone();
        let define = move |rt: &Runtime| {
            let vm: &Vm = &rt.executor_as();
            all_methods(vm, &unit, id, name)
                .map(|all| all.into_iter().for_each(|method| _ = vm.add_ageless_method(method)))
        };
        vm.defer_methods(name, fourtrack_runtime::Closure { captured, run: Box::new(define) });
    }
    Ok(*closure.wrapper.get_or_init(|| vm.types.declaration(name).wrapper))
}

fn declare(vm: &Vm, unit: &Unit, closure: &Closure) -> TypeName {
    let field = |(index, &variable): (usize, &VariableId)| {
        let numbered = vm.symbol(&format!("#{}", index + 1));
        let name = unit.variables[variable].name.filter(|_| index < closure.captures.len());
        let name = name.map_or(numbered, |name| vm.symbol(plain_name(vm.text(name))));
        Field { name, ty: vm.types.var(numbered, Type::BOTTOM, Type::ANY), constant: false, is_atomic: false }
    };
    let fields: Vec<Field> = closure.captures.iter().chain(&closure.carried).enumerate().map(field).collect();
    let params: Vec<Type> = fields.iter().map(|field| field.ty).collect();
    let name = vm.types.declare(closure.name, unit.module.as_u32(), Category::Struct, TypeRole::Closure, &params);
    vm.types.set_fields(name, fields, params.len());
    name
}

/// Adds the methods of a definition in top-level code, now that the variables in its signature have these values.
pub fn define_in_place(
    vm: &Vm,
    unit: &Rc<Unit>,
    id: ClosureId,
    definition: DefinitionId,
    inputs: &[Value],
) -> Outcome<()> {
    let wrapper = closure_type(vm, unit, id, true)?;
    let name = vm.types.name_of(wrapper).expect("a closure has a declared type");
    for method in methods(vm, unit, id, name, definition, inputs)? {
        vm.define_method(method);
    }
    Ok(())
}

/// Those that aren't defined in place. The type's parameters stand in for the variables that it carries.
fn all_methods(vm: &Vm, unit: &Rc<Unit>, id: ClosureId, name: TypeName) -> Outcome<Vec<Method>> {
    let closure = &unit.closures[id];
    let carried = &vm.types.declaration(name).params[closure.captures.len()..];
    let stand_in =
        |input| closure.carried.iter().position(|other| other == input).map(|index| vm.type_value(carried[index]));
    let mut all = Vec::new();
    for &definition in &closure.definitions {
        let inputs: Option<Vec<Value>> = unit.definitions[definition].signature_inputs.iter().map(stand_in).collect();
        if let Some(inputs) = inputs {
            all.extend(methods(vm, unit, id, name, definition, &inputs)?);
        }
    }
    Ok(all)
}

fn methods(
    vm: &Vm,
    unit: &Rc<Unit>,
    id: ClosureId,
    name: TypeName,
    definition: DefinitionId,
    inputs: &[Value],
) -> Outcome<Vec<Method>> {
    let closure = &unit.closures[id];
    let declaration = vm.types.declaration(name);
    let (captured, carried) = declaration.params.split_at(closure.captures.len());
    let mut params = captured.to_vec();
    for &variable in carried {
        let val = vm
            .types
            .apply(vm.type_argument(vm.base("Val")?), &[variable])
            .map_err(|fault| vm.throw_type_fault(fault))?;
        params.push(vm.types.type_of_type(val));
    }
    let callee = if carried.is_empty() {
        declaration.wrapper
    } else {
        vm.types.close(captured, vm.types.instance(name, &params))
    };

    let mut types = signature(vm, unit, definition, inputs)?;
    types.params[0] = callee;
    types.variables.splice(0..0, carried.iter().copied());
    let owner = unit.clone();
    let bodies = move |vm: &Vm, index: usize, marks| {
        emit(vm, &owner, owner.definitions[definition].methods[index], Environment::Closure(id), marks)
    };
    let bodies: Emit = Rc::new(fourtrack_runtime::Closure { captured: unit.clone(), run: Box::new(bodies) });
    Ok(make_methods(vm, unit, definition, &types, bodies))
}
