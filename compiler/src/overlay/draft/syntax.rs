//! Statements as scripts see and write them: `Expr`s whose operands are variables and constants.

use fourtrack_runtime::ir::{Op, Operand, Operands, Passing, Place, Reach, Var};
use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Body, Intrinsic, ModuleId, Outcome, Primitive, Resolved, Runtime, Type, Value, World};

use super::{Draft, Names, invalid, number, numbered};
use crate::overlay::RunningHook;
use crate::overlay::remarks::mark;
use crate::syntax::new_expr;

fn expr(rt: &Runtime, head: &str, args: &[Value]) -> Outcome<Value> {
    new_expr(rt, rt.symbol(head), args)
}

fn as_expr(rt: &Runtime, value: Value) -> Outcome<Option<(&str, Vec<Value>)>> {
    let field = |index| rt.field(value, index).filter(|_| value.ty() == Type::EXPR);
    let (Some(head), Some(args)) = (field(0).and_then(Value::as_symbol), field(1).and_then(|it| rt.as_array(it)))
    else {
        return Ok(None);
    };
    Ok(Some((rt.text(head), args.items()?.to_vec())))
}

pub(super) fn variable(rt: &Runtime, var: Var) -> Outcome<Value> {
    Ok(rt.new_struct(Names::of(rt)?.variable, &[number(var)]).expect("a `Variable` holds a number"))
}

/// A constant that could be taken for code is quoted.
pub(super) fn operand_value(rt: &Runtime, operand: Operand) -> Outcome<Value> {
    let value = match operand {
        Operand::Var(var) => return variable(rt, var),
        Operand::Const(value) => value,
    };
    let names = Names::of(rt)?;
    match value.ty() {
        Type::UNSET => expr(rt, "unset", &[]),
        ty if rt.types.name_of(ty) == Some(TypeName::CONTEXT) => expr(rt, "context", &[]),
        ty if [Type::EXPR, Type::QUOTE_NODE, Type::GLOBAL_REF, names.variable, names.statement].contains(&ty) => {
            Ok(rt.new_struct(Type::QUOTE_NODE, &[value]).expect("anything can be quoted"))
        }
        _ => Ok(value),
    }
}

impl Draft {
    pub(super) fn statement_value(&self, rt: &Runtime, var: Var) -> Outcome<Value> {
        let ty = rt.type_value(self.types.vars[var].unwrap_or(Type::ANY));
        let fields = [self.expr_of(rt, var)?, ty, line(rt, self.place_of(var))];
        Ok(rt.new_struct(Names::of(rt)?.statement, &fields).expect("these are the fields of a `Statement`"))
    }

    fn expr_of(&self, rt: &Runtime, var: Var) -> Outcome<Value> {
        let statement = &self.ir.vars[var];
        let mut args = statement.args.iter().map(|&arg| operand_value(rt, arg)).collect::<Outcome<Vec<_>>>()?;
        let global = |&id| vec![Value::module(rt.binding(id).module), Value::symbol(rt.binding(id).name)];
        let (head, leading) = match &statement.op {
            Op::Copy => return Ok(args[0]),
            Op::Param => ("argument", vec![]),
            Op::Call { reach, passing } => {
                for (arg, passing) in args.iter_mut().zip(passing.as_deref().unwrap_or_default()) {
                    *arg = match *passing {
                        Passing::Plain => *arg,
                        Passing::Splat => expr(rt, "...", &[*arg])?,
                        Passing::Keyword(name) => expr(rt, "kw", &[Value::symbol(name), *arg])?,
                        Passing::KeywordSplat => expr(rt, "kwsplat", &[*arg])?,
                    };
                }
                match *reach {
                    Reach::Quiet => ("quiet", vec![]),
                    Reach::Outer(index) if self.owner == Some(index) => ("hookcall", vec![]),
                    Reach::Outer(index) if !self.is_optimized => ("otherhook", vec![Value::int(i64::from(index) + 1)]),
                    _ => ("call", vec![]),
                }
            }
            Op::Primitive(primitive) if matches!(primitive.intrinsic, Intrinsic::Mark(_)) => {
                ("mark", vec![Value::symbol(rt.symbol(primitive.name))])
            }
            Op::Primitive(primitive) => {
                let name = rt.symbol(primitive.name);
                match rt.resolve(rt.binding_of(ModuleId::CORE, name), World(0))? {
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
            &Op::Narrow(ty) => ("narrow", vec![rt.type_value(ty)]),
        };
        expr(rt, head, &[leading, args].concat())
    }

    /// The variable that a script's `Variable` names. It may have been deleted.
    pub(crate) fn var(&self, rt: &Runtime, value: Value) -> Outcome<Var> {
        let ty = Names::of(rt)?.variable;
        let id = rt.field(value, 0).filter(|_| value.ty() == ty).ok_or_else(|| rt.type_error("IR", "", ty, value))?;
        numbered(id, self.ir.vars.len())
            .ok_or_else(|| invalid(rt, format!("the IR has no variable %{}", rt.brief_text(id))))
    }
}

pub(super) fn line(rt: &Runtime, place: Place) -> Value {
    Value::int(rt.sources.borrow().line(place.span).into())
}

/// Turns what a script wrote into statements. Those for nested expressions are left in `nested`, in no block yet.
pub(super) struct Reader<'a> {
    pub rt: &'a Runtime,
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
        let rt = self.rt;
        rt.check_stack()?;
        if let Some((head, args)) = as_expr(rt, code)? {
            return self.expr(head, &args);
        }
        let field = |index| rt.field(code, index).expect("this type has the field");
        let operand = match code.ty() {
            Type::GLOBAL_REF => return self.expr("global", &[field(0), field(1)]),
            Type::QUOTE_NODE => self.draft.ir.constant(rt, field(0)),
            ty if ty == Names::of(rt)?.variable => self.draft.var(rt, code)?.into(),
            ty if ty == Names::of(rt)?.statement => return self.statement(field(0)),
            _ => self.draft.ir.constant(rt, code),
        };
        Ok((Op::Copy, Operands::from_elem(operand, 1)))
    }

    fn expr(&mut self, head: &str, args: &[Value]) -> Outcome<(Op, Operands)> {
        let rt = self.rt;
        let global = |module: Value, name: Value| Some(rt.binding_of(module.as_module()?, name.as_symbol()?));
        let slot = |number: Value| numbered(number, self.draft.ir.slots.len());
        let index = |number: Value| u8::try_from(number.as_int()?.checked_sub(1)?).ok();
        let (op, operands) = match (head, args) {
            ("call", [_, ..]) => return self.call(Reach::Seen, args),
            ("quiet", [_, ..]) => return self.call(Reach::Quiet, args),
            ("hookcall", [_, ..]) => {
                let refusal = || invalid(rt, "a `hookcall` can only go into the IR that an overlay's hook is given");
                let owner = self.draft.owner.or_else(|| rt.extension::<RunningHook>().0.get());
                return self.call(Reach::Outer(owner.ok_or_else(refusal)?), args);
            }
            ("otherhook", [overlay, _, ..]) if let Some(overlay) = index(*overlay) => {
                return self.call(Reach::Outer(overlay), &args[1..]);
            }
            ("unset", []) => return Ok((Op::Copy, Operands::from_elem(Operand::Const(Value::UNSET), 1))),
            ("primitive", [function, operands @ ..]) => (primitive_of(rt, *function)?.map(Op::Primitive), operands),
            ("mark", &[name, operand]) => {
                (name.as_symbol().and_then(|name| mark(rt, name, Operand::Const(operand))), &args[1..])
            }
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
            let args: String = args.iter().map(|&arg| format!(", {}", rt.brief_text(arg))).collect();
            return Err(invalid(rt, format!("`Expr(:{head}{args})` is no statement that a script can make")));
        };
        Ok((op, self.operands(operands)?))
    }

    fn call(&mut self, reach: Reach, args: &[Value]) -> Outcome<(Op, Operands)> {
        let (mut operands, mut passing) = (Operands::new(), Vec::new());
        for &arg in args {
            let (how, code) = match as_expr(self.rt, arg)?.as_ref().map(|(head, parts)| (*head, &parts[..])) {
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
fn primitive_of(rt: &Runtime, function: Value) -> Outcome<Option<&'static Primitive>> {
    let methods = rt.methods_of(function.ty(), World(0))?;
    Ok(methods.into_iter().find_map(|method| match rt.method(method).body {
        Body::Primitive(primitive) if primitive.intrinsic != Intrinsic::Plumbing => Some(primitive),
        _ => None,
    }))
}
