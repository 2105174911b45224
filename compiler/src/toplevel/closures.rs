//! Declares the type of a closure, and gives it its methods.

use std::rc::Rc;

use fourtrack_runtime::types::{Category, Field, Role as TypeRole, TypeName, Types};
use fourtrack_runtime::{Method, Outcome, Runtime, Type, Value};

use super::methods::{make_methods, signature};
use crate::expand::plain_name;
use crate::lower::tree::*;
use crate::lower::{Environment, emit};

/// The closure's type without its parameters. As in Julia, a closure that top-level code makes is new to the world.
pub fn closure_type(rt: &Runtime, unit: &Rc<Unit>, id: ClosureId, at_top_level: bool) -> Outcome<Type> {
    let closure = &unit.closures[id];
    if let Some(&wrapper) = closure.wrapper.get() {
        return Ok(wrapper);
    }
    let _types = rt.limits().reserve(Types::bytes_to_bind(closure.captures.len() + closure.carried.len()))?;
    let name = declare(rt, unit, closure);
    // A signature may name types that are defined only after this code has been lowered.
    if closure.definitions.iter().all(|&definition| unit.definitions[definition].untyped) {
        for method in methods(rt, unit, id, name)? {
            match at_top_level && !rt.is_library(unit.module) {
                true => rt.define_method(method),
                false => rt.add_ageless_method(method),
            };
        }
    } else {
        let unit = unit.clone();
        let define = move |rt: &Runtime| {
            methods(rt, &unit, id, name).map(|all| all.into_iter().for_each(|method| _ = rt.add_ageless_method(method)))
        };
        rt.defer_methods(name, Box::new(define));
    }
    Ok(*closure.wrapper.get_or_init(|| rt.types.declaration(name).wrapper))
}

fn declare(rt: &Runtime, unit: &Unit, closure: &Closure) -> TypeName {
    let field = |(index, &variable): (usize, &VariableId)| {
        let numbered = rt.symbol(&format!("#{}", index + 1));
        let name = unit.variables[variable].name.filter(|_| index < closure.captures.len());
        let name = name.map_or(numbered, |name| rt.symbol(plain_name(rt.text(name))));
        Field { name, ty: rt.types.var(numbered, Type::BOTTOM, Type::ANY), constant: false }
    };
    let fields: Vec<Field> = closure.captures.iter().chain(&closure.carried).enumerate().map(field).collect();
    let params: Vec<Type> = fields.iter().map(|field| field.ty).collect();
    let name = rt.types.declare(closure.name, unit.module.as_u32(), Category::Struct, TypeRole::Closure, &params);
    rt.types.set_fields(name, fields, params.len());
    name
}

fn methods(rt: &Runtime, unit: &Rc<Unit>, id: ClosureId, name: TypeName) -> Outcome<Vec<Method>> {
    let (closure, declaration) = (&unit.closures[id], rt.types.declaration(name));
    let (captured, carried) = declaration.params.split_at(closure.captures.len());
    let mut params = captured.to_vec();
    for &variable in carried {
        let val = rt
            .types
            .apply(rt.type_argument(rt.base("Val")?), &[variable])
            .map_err(|fault| rt.throw_type_fault(fault))?;
        params.push(rt.types.type_of_type(val));
    }
    let callee = if carried.is_empty() {
        declaration.wrapper
    } else {
        rt.types.close(captured, rt.types.instance(name, &params))
    };

    let mut methods = Vec::new();
    for &definition in &closure.definitions {
        let stand_in =
            |input| closure.carried.iter().position(|other| other == input).map(|index| rt.type_value(carried[index]));
        let inputs: Vec<Value> = unit.definitions[definition].signature_inputs.iter().filter_map(stand_in).collect();
        let mut types = signature(rt, unit, definition, &inputs)?;
        types.params[0] = callee;
        types.variables.splice(0..0, carried.iter().copied());
        let owner = unit.clone();
        let bodies = move |rt: &Runtime, index: usize| {
            emit(rt, &owner, owner.definitions[definition].methods[index], Environment::Closure(id))
        };
        methods.extend(make_methods(rt, unit, definition, &types, Rc::new(bodies)));
    }
    Ok(methods)
}
