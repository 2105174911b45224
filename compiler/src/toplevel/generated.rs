//! `@generated` methods. The generator is a function of its own, which gets the types of a call's arguments.
//! What it returns is lowered as the method's body for those types.

use std::cell::OnceCell;
use std::rc::Rc;

use fourtrack_lang::Node;
use fourtrack_runtime::{Body, Generated, Lowering, Method, ModuleId, Runtime, Type, Value};

use crate::Vm;
use crate::expand::expand;
use crate::lower::{Environment, analyze_generated, emit};
use crate::syntax::to_node;

/// The body of a method whose parameters are written as `signature`, and whose generator `lower` makes.
pub fn body(signature: Node, parameter_count: usize, lower: Lowering) -> Body {
    let (lower, generator) = (Rc::new(lower), OnceCell::new());
    Body::Generated(Box::new(move |rt, method, types, static_params| {
        let inputs = generator_inputs(rt, method, parameter_count, types, static_params);
        let generator = *generator.get_or_init(|| generator_function(rt, method, lower.clone(), inputs.len()));
        let code = rt.call(&[&[generator], &inputs[..]].concat())?;
        if is_ir(rt, code) {
            let ir = crate::overlay::generated_body(&Vm::of(rt), code, method, parameter_count, types)?;
            return Ok(Generated { ir, is_volatile: true });
        }
        let mut memory = rt.limits().reservation();
        let code = to_node(rt, code, method.span, &mut memory)?;
        let code = expand(rt, method.module, &code, &mut memory)?;
        let unit = Rc::new(analyze_generated(rt, method.module, &signature, &code)?);
        let full = unit.definitions.values().next_back().and_then(|definition| definition.methods.last());
        let ir = emit(rt, &unit, *full.expect("the unit is a definition"), Environment::Values(&[]))?;
        Ok(Generated { ir, is_volatile: false })
    }))
}

/// The type of each parameter, the callee's first, and then the static parameters.
fn generator_inputs(
    rt: &Runtime,
    method: &Method,
    parameter_count: usize,
    types: &[Type],
    static_params: &[Option<Type>],
) -> Vec<Value> {
    let mut inputs: Vec<Value> = types.iter().map(|&ty| rt.type_value(ty)).collect();
    if method.variadic {
        let rest = inputs.split_off(parameter_count - 1);
        inputs.push(rt.tuple(&rest));
    }
    let variables = rt.types.open(method.signature).0;
    inputs.extend(static_params.iter().zip(variables).map(|(found, open)| rt.type_value(found.unwrap_or(open))));
    inputs
}

fn generator_function(rt: &Runtime, method: &Method, lower: Rc<Lowering>, input_count: usize) -> Value {
    let function = rt.new_function(method.name, method.module);
    let signature = rt.types.signature(&[], &[vec![function.ty()], vec![Type::ANY; input_count]].concat());
    let body = Body::lazy(0, move |rt| lower(rt));
    rt.add_ageless_method(Method { span: method.span, ..Method::native(method.name, method.module, signature, body) });
    function
}

fn is_ir(rt: &Runtime, value: Value) -> bool {
    let declaration = rt.types.name_of(value.ty()).map(|name| rt.types.declaration(name));
    declaration.is_some_and(|it| it.module == ModuleId::OVERLAYS.as_u32() && rt.text(it.name) == "IR")
}
