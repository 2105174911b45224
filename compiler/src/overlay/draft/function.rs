//! Makes a function, or the body of a generated one, out of an IR that a script has built or changed.

use std::rc::Rc;

use fourtrack_runtime::ir::{Block, Ir, Op, Operand, Operands, Origin, OriginKind, Place};
use fourtrack_runtime::primitives::{GETFIELD, TUPLE};
use fourtrack_runtime::{Body, Match, Method, Outcome, Type, Value};

use super::{Allowed, Draft, invalid};
use crate::Vm;
use crate::code::fill_static_params;

/// The body of a generated method with `parameter_count` parameters, from the `IR` that its generator has returned
/// for a call with these types. The IR's arguments get the call's, without the callee.
pub(crate) fn generated_body(
    vm: &Vm,
    code: Value,
    method: &Method,
    parameter_count: usize,
    types: &[Type],
) -> Outcome<Ir> {
    let draft = Draft::of(vm, code)?;
    let refuse = |fault: String| {
        invalid(vm, format!("the generator of `{}` returned invalid IR: {fault}", vm.text(method.name)))
    };
    let mut ir = draft.finish(vm, Allowed::default())?.map_err(refuse)?;
    let source = draft.source_method(vm);
    let taken = ir.params().len();
    let given = types.len() - 1;
    let packs = source.is_some_and(|source| source.variadic) && given + 1 >= taken;
    if given != taken && !packs {
        return Err(refuse(format!("it takes {taken} arguments, but the call has {given}")));
    }
    let found = draft.subject.as_ref().and_then(|subject| subject.method()).and_then(|method| {
        Some(Match { method, static_params: vm.types.match_signature(&types[1..], vm.method(method).signature)? })
    });
    fill_static_params(vm, &mut ir, found.as_ref());

    let old_params = std::mem::take(&mut ir.blocks[Block::ENTRY].params);
    let mut args: Operands = (0..parameter_count).map(|_| ir.add_param(Block::ENTRY, None).into()).collect();
    let body = std::mem::take(&mut ir.blocks[Block::ENTRY].statements);
    if let Some(rest) = method.variadic.then(|| args.pop()).flatten() {
        for index in 1..=types.len() - args.len() {
            let index = Operand::Const(Value::int(index as i64));
            args.push(ir.push(Block::ENTRY, Op::Primitive(&GETFIELD), &[rest, index], Place::NONE).into());
        }
    }
    for (index, &param) in (1..).zip(&old_params) {
        match packs && index == taken {
            true => ir.replace(param, Op::Primitive(&TUPLE), &args[index..]),
            false => ir.replace(param, Op::Copy, &[args[index]]),
        }
    }
    ir.blocks[Block::ENTRY].statements.extend(old_params.into_iter().chain(body));
    ir.origin = Origin { name: method.name, module: method.module, kind: OriginKind::Method };
    ir.compact();
    Ok(ir)
}

impl Draft {
    /// The method that this is the code of, as long as it has that method's parameters.
    fn source_method<'vm>(&self, vm: &'vm Vm) -> Option<&'vm Method> {
        self.fitting_subject(vm)?.method().map(|method| vm.method(method))
    }
}

/// Its arguments are the IR's.
pub(super) fn new_function(vm: &Vm, draft: &Draft) -> Outcome<Value> {
    let mut ir = draft.finish(vm, Allowed::default())?.map_err(|fault| invalid(vm, fault))?;
    let origin = ir.origin;
    let source = draft.source_method(vm);
    let mut variables = Vec::new();
    let mut params = vec![Type::ANY; ir.params().len()];
    // Only the method's own signature can give its static parameters their values.
    let uses_static_params = ir.statements().any(|(_, statement)| matches!(statement.op, Op::StaticParam(_)));
    if let Some(method) = source.filter(|_| uses_static_params) {
        let (declared_variables, declared) = vm.types.signature_params(method.signature);
        variables = declared_variables;
        params = declared.to_vec();
        params[0] = if vm.types.has_free_vars(params[0]) { params[0] } else { Type::ANY };
        if let Some(last) = params.last_mut().filter(|_| method.variadic) {
            *last = vm.types.tuple(&[*last]);
        }
    }

    // It belongs to the program even if the code is the library's: overlays see it called, and traces show it.
    let module = if vm.properties(origin.module).is_built_in { vm.main } else { origin.module };
    let function = vm.new_function(origin.name, module);
    params.insert(0, function.ty());
    ir.add_param(Block::ENTRY, None);
    ir.blocks[Block::ENTRY].params.rotate_right(1);
    ir.origin.kind = OriginKind::Method;
    ir.compact();
    let method =
        Method::native(origin.name, module, vm.types.signature(&variables, &params), Body::Lowered(Rc::new(ir)));
    let span = source.map_or(method.span, |source| source.span);
    vm.add_ageless_method(Method { span, primitive: false, ..method });
    Ok(function)
}
