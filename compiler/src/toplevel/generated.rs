//! `@generated` methods. The generator is a function of its own, which gets the types of a call's arguments.
//! What it returns is lowered as the method's body for those types.

use std::cell::OnceCell;
use std::rc::Rc;

use fourtrack_lang::Node;
use fourtrack_runtime::{Body, Closure, Generated, Marks, Method, ModuleId, Runtime, Type, Value};

use super::methods::Emit;
use crate::Vm;
use crate::expand::expand;
use crate::lower::{Environment, analyze_generated, emit};
use crate::syntax::to_node;

/// The body of a method whose parameters are written as `signature`. Its generator has this index in `bodies`.
pub fn body(signature: Node, parameter_count: usize, bodies: Emit, index: usize) -> Body {
    let generator = Rc::new(OnceCell::new());
    // The definition's unit has the signature too.
    let captured = Rc::new((generator.clone(), bodies.clone()));
    let run = move |rt: &Runtime, method: &Method, types: &[Type], static_params: &[Option<Type>]| {
        let vm: &Vm = &rt.executor_as();
        let inputs = generator_inputs(vm, method, parameter_count, types, static_params);
        let generator = *generator.get_or_init(|| generator_function(vm, method, bodies.clone(), index, inputs.len()));
        let code = vm.call(&[&[generator], &inputs[..]].concat())?;
        if is_ir(vm, code) {
            let ir = crate::overlay::generated_body(vm, code, method, parameter_count, types)?;
            return Ok(Generated { ir, is_volatile: true });
        }
        let mut memory = vm.limits().reservation();
        let code = to_node(vm, code, method.span, &mut memory)?;
        let code = expand(vm, method.module, &code, &mut memory)?;
        let unit = Rc::new(analyze_generated(vm, method.module, &signature, &code)?);
        let full = unit.definitions.values().next_back().and_then(|definition| definition.methods.last());
        let ir = emit(vm, &unit, *full.expect("the unit is a definition"), Environment::Values(&[]), Marks::Without)?;
        Ok(Generated { ir, is_volatile: false })
    };
    Body::Generated(Closure { captured, run: Box::new(run) })
}

/// The type of each parameter, the callee's first, and then the static parameters.
fn generator_inputs(
    vm: &Vm,
    method: &Method,
    parameter_count: usize,
    types: &[Type],
    static_params: &[Option<Type>],
) -> Vec<Value> {
    let mut inputs: Vec<Value> = types.iter().map(|&ty| vm.type_value(ty)).collect();
    if method.variadic {
        let rest = inputs.split_off(parameter_count - 1);
        inputs.push(vm.tuple(&rest));
    }
    let variables = vm.types.open(method.signature).0;
    inputs.extend(static_params.iter().zip(variables).map(|(found, open)| vm.type_value(found.unwrap_or(open))));
    inputs
}

fn generator_function(vm: &Vm, method: &Method, bodies: Emit, index: usize, input_count: usize) -> Value {
    let function = vm.new_function(method.name, method.module);
    let signature = vm.types.signature(&[], &[vec![function.ty()], vec![Type::ANY; input_count]].concat());
    let body = super::lazy_body(0, bodies.captured.clone(), move |vm, marks| (bodies.run)(vm, index, marks));
    vm.add_ageless_method(Method { span: method.span, ..Method::native(method.name, method.module, signature, body) });
    function
}

fn is_ir(vm: &Vm, value: Value) -> bool {
    let declaration = vm.types.name_of(value.ty()).map(|name| vm.types.declaration(name));
    declaration.is_some_and(|it| it.module == ModuleId::OVERLAYS.as_u32() && vm.text(it.name) == "IR")
}
