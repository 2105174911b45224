//! The constructors of a struct that declares none.

use std::rc::Rc;

use fourtrack_lang::Span;
use fourtrack_runtime::ir::{Block, Exit, Ir, Op, Operand, Operands, Origin, OriginKind, Reach};
use fourtrack_runtime::primitives::{APPLY_TYPE, FIELD_TYPE, NEW_STRUCT};
use fourtrack_runtime::types::{Declaration, TypeKind, TypeName};
use fourtrack_runtime::{Method, ModuleId, Outcome, Type, Value};

use crate::Vm;
use crate::lower::finish;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `P{T}(x, y)` takes anything, and converts it.
    Converting,
    /// `P(x::Int, y::Int)`, which a program's own `P(x, y)` can call.
    Exact,
    /// `P(x::T, y::T) where T` calls `P{T}`.
    Inferring,
}

pub fn add_default_constructors(vm: &Vm, name: TypeName, span: Span) {
    let types = &vm.types;
    let declaration = vm.types.declaration(name);
    let module = ModuleId::from_u32(declaration.module);
    let params = &declaration.params[..];
    let declared: Vec<Type> = declaration.fields.iter().map(|field| field.ty).collect();
    let add = |form: Form, callee: Type, fields: &[Type]| {
        let signature = types.signature(params, &[&[types.type_of_type(callee)], fields].concat());
        let body = super::lazy_body(0, Rc::new(name), move |vm, _| constructor(vm, name, form, span));
        let parameter_names =
            std::iter::once(None).chain(declaration.fields.iter().map(|field| Some(field.name))).collect();
        let method = Method {
            span,
            parameter_names,
            primitive: false,
            ..Method::native(declaration.name, module, signature, body)
        };
        if vm.properties(module).is_ageless { vm.add_ageless_method(method) } else { vm.define_method(method) }
    };
    add(Form::Converting, types.body(declaration.wrapper), &vec![Type::ANY; declared.len()]);
    if declared.contains(&Type::BOTTOM) {
        return;
    }
    if params.is_empty() && declared.iter().any(|&ty| ty != Type::ANY) {
        add(Form::Exact, declaration.wrapper, &declared);
    } else if !params.is_empty() && fields_tell_parameters(vm, declaration) {
        add(Form::Inferring, declaration.wrapper, &declared);
    }
}

/// Whether each parameter is mentioned by a field, or by the bounds of a later parameter.
fn fields_tell_parameters(vm: &Vm, declaration: &Declaration) -> bool {
    declaration.params.iter().enumerate().all(|(index, &param)| {
        let bounds =
            declaration.params[index + 1..].iter().flat_map(|&later| <[Type; 2]>::from(vm.types.bounds(later)));
        declaration.fields.iter().map(|field| field.ty).chain(bounds).any(|ty| vm.types.mentions(ty, param))
    })
}

fn constructor(vm: &Vm, name: TypeName, form: Form, span: Span) -> Outcome<Ir> {
    let declaration = vm.types.declaration(name);
    let module = ModuleId::from_u32(declaration.module);
    let mut ir = Ir::new(Origin { name: declaration.name, module, kind: OriginKind::Method });
    let names = std::iter::once(None).chain(declaration.fields.iter().map(|field| Some(field.name)));
    let mut args: Operands = names.map(|name| ir.add_param(Block::ENTRY, name).into()).collect();
    let mut push = |op: Op, args: &[Operand]| Operand::from(ir.push(Block::ENTRY, op, args, span));
    let mut make = Op::Primitive(&NEW_STRUCT);
    match form {
        Form::Exact => {}
        Form::Converting => {
            for (index, field) in (1..).zip(&declaration.fields).filter(|(_, field)| field.ty != Type::ANY) {
                let ty = match vm.types.has_free_vars(field.ty) {
                    true => push(Op::Primitive(&FIELD_TYPE), &[args[0], Operand::Const(Value::int(index as i64))]),
                    false => Operand::Const(vm.type_value(field.ty)),
                };
                args[index] = push(Op::call(Reach::Quiet), &[Operand::Const(vm.base("convert")?), ty, args[index]]);
            }
        }
        Form::Inferring => {
            let mut parts = Operands::from_elem(args[0], 1);
            for (index, &param) in (0..).zip(&declaration.params) {
                let TypeKind::Var { name, .. } = *vm.types.kind(param) else { continue };
                let value = push(Op::StaticParam(index), &[]);
                parts.push(push(Op::Defined(name), &[value]));
            }
            args[0] = push(Op::Primitive(&APPLY_TYPE), &parts);
            make = Op::call(if vm.properties(module).is_quiet { Reach::Quiet } else { Reach::Seen });
        }
    }
    let made = push(make, &args);
    ir.finish(Block::ENTRY, Exit::Return(made), span);
    finish(vm, ir)
}
