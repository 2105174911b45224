//! Statements as scripts see and write them: `Expr`s whose operands are variables and constants.

use fourtrack_runtime::ir::{Op, Operand, Operands, Passing, Place, Reach, Var};
use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Body, Intrinsic, ModuleId, Outcome, Primitive, Resolved, Type, Value, World};

use super::{Draft, ScriptTypes, invalid, number, numbered};
use crate::Vm;
use crate::lower::SOURCE_MARK;
use crate::overlay::remarks::mark;
use crate::syntax::new_expr;

fn expr(vm: &Vm, head: &str, args: &[Value]) -> Outcome<Value> {
    new_expr(vm, vm.symbol(head), args)
}

fn as_expr(vm: &Vm, value: Value) -> Outcome<Option<(&str, Vec<Value>)>> {
    let field = |index| vm.field(value, index).filter(|_| value.ty() == Type::EXPR);
    let (Some(head), Some(args)) = (field(0).and_then(Value::as_symbol), field(1).and_then(|it| vm.as_array(it)))
    else {
        return Ok(None);
    };
    Ok(Some((vm.text(head), args.items()?.to_vec())))
}

pub(super) fn variable(vm: &Vm, var: Var) -> Outcome<Value> {
    Ok(vm.new_struct(ScriptTypes::of(vm)?.variable, &[number(var)]).expect("a `Variable` holds a number"))
}

/// A constant that could be taken for code is quoted.
pub(super) fn operand_value(vm: &Vm, operand: Operand) -> Outcome<Value> {
    let value = match operand {
        Operand::Var(var) => return variable(vm, var),
        Operand::Const(value) => value,
    };
    let names = ScriptTypes::of(vm)?;
    match value.ty() {
        Type::UNSET => expr(vm, "unset", &[]),
        ty if vm.types.name_of(ty) == Some(TypeName::CONTEXT) => expr(vm, "context", &[]),
        ty if [Type::EXPR, Type::QUOTE_NODE, Type::GLOBAL_REF, names.variable, names.statement].contains(&ty) => {
            Ok(vm.new_struct(Type::QUOTE_NODE, &[value]).expect("anything can be quoted"))
        }
        _ => Ok(value),
    }
}

impl Draft {
    pub(super) fn statement_value(&self, vm: &Vm, var: Var) -> Outcome<Value> {
        let ty = vm.type_value(self.types.vars[var].unwrap_or(Type::ANY));
        let fields = [self.expr_of(vm, var)?, ty, line(vm, self.place_of(var))];
        Ok(vm.new_struct(ScriptTypes::of(vm)?.statement, &fields).expect("these are the fields of a `Statement`"))
    }

    fn expr_of(&self, vm: &Vm, var: Var) -> Outcome<Value> {
        let statement = &self.ir.vars[var];
        let mut args = statement.args.iter().map(|&arg| operand_value(vm, arg)).collect::<Outcome<Vec<_>>>()?;
        let global = |&id| vec![Value::module(vm.binding(id).module), Value::symbol(vm.binding(id).name)];
        let (head, leading) = match &statement.op {
            Op::Copy => return Ok(args[0]),
            Op::Param => ("argument", vec![]),
            Op::Call { reach, passing } => {
                for (arg, passing) in args.iter_mut().zip(passing.as_deref().unwrap_or_default()) {
                    *arg = match *passing {
                        Passing::Plain => *arg,
                        Passing::Splat => expr(vm, "...", &[*arg])?,
                        Passing::Keyword(name) => expr(vm, "kw", &[Value::symbol(name), *arg])?,
                        Passing::KeywordSplat => expr(vm, "kwsplat", &[*arg])?,
                    };
                }
                match *reach {
                    Reach::Quiet => ("quiet", vec![]),
                    Reach::Outer(index) if self.owner == Some(index) => ("hookcall", vec![]),
                    Reach::Outer(index) if !self.is_optimized => ("otherhook", vec![Value::int(i64::from(index) + 1)]),
                    _ => ("call", vec![]),
                }
            }
            Op::Primitive(primitive) if matches!(primitive.intrinsic, Intrinsic::Hint(_)) => {
                ("mark", vec![Value::symbol(vm.symbol(primitive.name))])
            }
            Op::Primitive(primitive) if **primitive == SOURCE_MARK => ("source", vec![]),
            Op::Primitive(primitive) => {
                let name = vm.symbol(primitive.name);
                match vm.resolve(vm.binding_of(ModuleId::CORE, name), World(0))? {
                    Resolved::Constant(function) => ("primitive", vec![function]),
                    _ => ("primitive", vec![Value::symbol(name)]),
                }
            }
            Op::Global(id) => ("global", global(id)),
            Op::SetGlobal(id) => ("setglobal", global(id)),
            &Op::Load(slot) => ("load", vec![number(slot)]),
            &Op::Store(slot) => ("store", vec![number(slot)]),
            &Op::Defined(name) => ("defined", vec![Value::symbol(name)]),
            &Op::StaticParam(index) => ("static", vec![Value::int(i64::from(index) + 1)]),
            Op::Keywords => ("keywords", vec![]),
            Op::With => ("with", vec![]),
            Op::Without => ("without", vec![]),
            Op::LatestWorld => ("latestworld", vec![]),
            Op::Invoke(_) => ("invoke", vec![]),
            &Op::Narrow(ty) => ("narrow", vec![vm.type_value(ty)]),
        };
        expr(vm, head, &[leading, args].concat())
    }

    /// The variable that a script's `Variable` names. It may have been deleted.
    pub(crate) fn var(&self, vm: &Vm, value: Value) -> Outcome<Var> {
        let ty = ScriptTypes::of(vm)?.variable;
        let id = vm.field(value, 0).filter(|_| value.ty() == ty).ok_or_else(|| vm.type_error("IR", "", ty, value))?;
        numbered(id, self.ir.vars.len())
            .ok_or_else(|| invalid(vm, format!("the IR has no variable %{}", vm.brief_text(id))))
    }
}

pub(super) fn line(vm: &Vm, place: Place) -> Value {
    Value::int(vm.sources.borrow().line(place.span).into())
}

/// Turns what a script wrote into statements. Those for nested expressions are left in `nested`, in no block yet.
pub(super) struct Reader<'a> {
    pub vm: &'a Vm,
    pub draft: &'a mut Draft,
    pub place: Place,
    pub nested: Vec<Var>,
}

impl Reader<'_> {
    pub fn operand(&mut self, code: Value) -> Outcome<Operand> {
        Ok(match self.statement(code)? {
            (Op::Copy, args) => args[0],
            (op, args) => (*self.nested.push_mut(self.draft.ir.make(op, &args, self.place))).into(),
        })
    }

    pub fn operands(&mut self, code: &[Value]) -> Outcome<Operands> {
        code.iter().map(|&code| self.operand(code)).collect()
    }

    pub fn statement(&mut self, code: Value) -> Outcome<(Op, Operands)> {
        let vm = self.vm;
        vm.check_stack()?;
        if let Some((head, args)) = as_expr(vm, code)? {
            return self.expr(head, &args);
        }
        let field = |index| vm.field(code, index).expect("this type has the field");
        let operand = match code.ty() {
            Type::GLOBAL_REF => return self.expr("global", &[field(0), field(1)]),
            Type::QUOTE_NODE => self.draft.ir.constant(vm, field(0)),
            ty if ty == ScriptTypes::of(vm)?.variable => self.draft.var(vm, code)?.into(),
            ty if ty == ScriptTypes::of(vm)?.statement => return self.statement(field(0)),
            _ => self.draft.ir.constant(vm, code),
        };
        Ok((Op::Copy, Operands::from_elem(operand, 1)))
    }

    fn expr(&mut self, head: &str, args: &[Value]) -> Outcome<(Op, Operands)> {
        let vm = self.vm;
        let global = |module: Value, name: Value| Some(vm.binding_of(module.as_module()?, name.as_symbol()?));
        let slot = |number: Value| numbered(number, self.draft.ir.slots.len());
        let index = |number: Value| u8::try_from(number.as_int()?.checked_sub(1)?).ok();
        let (op, operands) = match (head, args) {
            ("call", [_, ..]) => return self.call(Reach::Seen, args),
            ("quiet", [_, ..]) => return self.call(Reach::Quiet, args),
            ("hookcall", [_, ..]) => {
                let refusal = || invalid(vm, "a `hookcall` can only go into the IR that an overlay's hook is given");
                let owner = self.draft.owner.or_else(|| vm.overlays.running_hook.get());
                return self.call(Reach::Outer(owner.ok_or_else(refusal)?), args);
            }
            ("otherhook", [overlay, _, ..]) if let Some(overlay) = index(*overlay) => {
                return self.call(Reach::Outer(overlay), &args[1..]);
            }
            ("unset", []) => return Ok((Op::Copy, Operands::from_elem(Operand::Const(Value::UNSET), 1))),
            ("primitive", [function, operands @ ..]) => (primitive_of(vm, *function)?.map(Op::Primitive), operands),
            ("mark", &[name, operand]) => {
                (name.as_symbol().and_then(|name| mark(vm, name, Operand::Const(operand))), &args[1..])
            }
            ("source", [_, _, ..]) => (Some(Op::Primitive(&SOURCE_MARK)), args),
            ("global", &[module, name]) => (global(module, name).map(Op::Global), &[][..]),
            ("setglobal", &[module, name, _]) => (global(module, name).map(Op::SetGlobal), &args[2..]),
            ("load", &[number]) => (slot(number).map(Op::Load), &[][..]),
            ("store", &[number, _]) => (slot(number).map(Op::Store), &args[1..]),
            ("defined", &[name, _]) => (name.as_symbol().map(Op::Defined), &args[1..]),
            ("static", &[number]) => (index(number).map(|index| Op::StaticParam(index.into())), &[][..]),
            ("keywords", []) => (Some(Op::Keywords), args),
            ("with", [_, _, ..]) => (Some(Op::With), args),
            ("without", [_, ..]) => (Some(Op::Without), args),
            ("latestworld", []) => (Some(Op::LatestWorld), args),
            _ => (None, args),
        };
        let Some(op) = op else {
            let args: String = args.iter().map(|&arg| format!(", {}", vm.brief_text(arg))).collect();
            return Err(invalid(vm, format!("`Expr(:{head}{args})` is no statement that a script can make")));
        };
        Ok((op, self.operands(operands)?))
    }

    fn call(&mut self, reach: Reach, args: &[Value]) -> Outcome<(Op, Operands)> {
        let mut operands = Operands::new();
        let mut passing = Vec::new();
        for &arg in args {
            let (how, code) = match as_expr(self.vm, arg)?.as_ref().map(|(head, parts)| (*head, &parts[..])) {
                Some(("...", &[code])) => (Passing::Splat, code),
                Some(("kwsplat", &[code])) => (Passing::KeywordSplat, code),
                Some(("kw", &[name, code])) if let Some(name) = name.as_symbol() => (Passing::Keyword(name), code),
                _ => (Passing::Plain, arg),
            };
            operands.push(self.operand(code)?);
            passing.push(how);
        }
        let passing = passing.iter().any(|&how| how != Passing::Plain).then(|| passing.into());
        Ok((Op::Call { reach, passing }, operands))
    }
}

/// The primitive that a function of `Core` is, unless it only has a meaning as a call.
fn primitive_of(vm: &Vm, function: Value) -> Outcome<Option<&'static Primitive>> {
    let methods = vm.methods_of(function.ty(), World(0))?;
    Ok(methods.into_iter().find_map(|method| match vm.method(method).body {
        Body::Primitive(primitive) if primitive.intrinsic != Intrinsic::Plumbing => Some(primitive),
        _ => None,
    }))
}
