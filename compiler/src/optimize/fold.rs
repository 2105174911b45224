//! Uses what inference has found: constants, branches that go one way, checks that can't fail,
//! and fields of values whose making is in sight.

use fourtrack_runtime::ir::{Block, Exit, Ir, Op, Operand, Operands, Var};
use fourtrack_runtime::primitives::{FloatOp, IntOp, NEW_STRUCT, NOT_INT, TUPLE, merge_by_name};
use fourtrack_runtime::{Intrinsic, Outcome, Primitive, Resolved, Runtime, Type, Value};

use super::algebra;
use crate::code::{StatementBuilder, definition};
use crate::infer::{Analysis, Inference, Lattice, evaluate, field_position};

pub(super) fn run(inference: Inference, ir: &mut Ir, analysis: &Analysis) -> Outcome<bool> {
    let mut changed = false;
    for block in ir.blocks.keys() {
        changed |= Folder { inference, rt: inference.vm, analysis, block }.fold_block(ir)?;
    }
    Ok(changed)
}

struct Folder<'a> {
    inference: Inference<'a>,
    rt: &'a Runtime,
    analysis: &'a Analysis,
    block: Block,
}

type Replacement = Option<(Op, Operands)>;

fn copy(operand: Operand) -> Replacement {
    Some((Op::Copy, [operand][..].into()))
}

impl Folder<'_> {
    fn known(&self, operand: Operand) -> Lattice {
        self.analysis.at(self.rt, self.block, operand)
    }

    fn make_constant(&self, operand: &mut Operand) -> bool {
        let constant = operand.var().and_then(|_| self.known(*operand).as_const());
        constant.map(|value| *operand = Operand::Const(value)).is_some()
    }

    fn fold_block(&self, ir: &mut Ir) -> Outcome<bool> {
        let data = &mut ir.blocks[self.block];
        let statements = std::mem::take(&mut data.statements);
        if !self.analysis.is_reached(self.block) {
            let had_exit = std::mem::replace(&mut data.exit, Exit::Unreachable) != Exit::Unreachable;
            return Ok(had_exit | data.handler.take().is_some() | !statements.is_empty());
        }
        let mut changed = false;
        for arg in data.handler.iter_mut().flat_map(|edge| &mut edge.args) {
            changed |= self.make_constant(arg);
        }
        let mut made = Vec::with_capacity(statements.len());
        for (index, &var) in statements.iter().enumerate() {
            for arg in ir.vars[var].args.iter_mut() {
                changed |= self.make_constant(arg);
            }
            if self.analysis.of(var.into()).is_bottom() {
                made.push(var);
                let had_exit =
                    std::mem::replace(&mut ir.blocks[self.block].exit, Exit::Unreachable) != Exit::Unreachable;
                changed |= had_exit || index + 1 < statements.len();
                break;
            }
            let place = ir.vars[var].place;
            if let Some((op, args)) = self.simpler(var, &mut StatementBuilder { ir, made: &mut made, place })? {
                ir.replace(var, op, &args);
                changed = true;
            }
            made.push(var);
        }
        ir.blocks[self.block].statements = made;
        Ok(self.fold_exit(ir) | changed)
    }

    fn fold_exit(&self, ir: &mut Ir) -> bool {
        let mut exit = std::mem::replace(&mut ir.blocks[self.block].exit, Exit::Open);
        let mut changed = false;
        exit.for_each_operand(|operand| changed |= self.make_constant(operand));
        if let Exit::Branch { condition, then, otherwise } = &mut exit
            && self.known(*condition).ty() == Type::BOOL
        {
            let may_go = |answer| self.analysis.may_branch(self.rt, self.block, *condition, answer);
            if !may_go(false) || !may_go(true) || then == otherwise {
                exit = Exit::Jump(if may_go(true) { then.clone() } else { otherwise.clone() });
                changed = true;
            } else if let Some(negation) = condition.var().map(|var| &ir.vars[var])
                && matches!(negation.op, Op::Primitive(primitive) if primitive.intrinsic == Intrinsic::Int(IntOp::Not))
            {
                *condition = negation.args[0];
                changed = true;
                std::mem::swap(then, otherwise);
            }
        }
        ir.blocks[self.block].exit = exit;
        changed
    }

    /// The operand itself, with nothing lost of what is known about `var`.
    fn same_as(&self, var: Var, operand: Operand) -> Replacement {
        let ty = self.analysis.of(var.into()).ty();
        if self.analysis.of(operand).is_within(self.rt, ty) {
            copy(operand)
        } else {
            Some((Op::Narrow(ty), [operand][..].into()))
        }
    }

    fn simpler(&self, var: Var, code: &mut StatementBuilder) -> Outcome<Replacement> {
        let rt = self.rt;
        let args = code.ir.vars[var].args.clone();
        Ok(match code.ir.vars[var].op {
            Op::Narrow(ty) if self.analysis.of(args[0]).is_within(rt, ty) => copy(args[0]),
            Op::Defined(_) if self.known(args[0]).meet(rt, Type::UNSET).is_bottom() => self.same_as(var, args[0]),
            Op::Global(binding) if self.analysis.of(var.into()).as_const().is_some() => {
                let Resolved::Constant(value) = rt.resolve(binding, self.inference.world)? else { return Ok(None) };
                copy(Operand::Const(value))
            }
            Op::Primitive(primitive) => match self.analysis.of(var.into()).as_const() {
                Some(value) if self.cannot_fail(primitive, &args)? => copy(Operand::Const(value)),
                _ => self.simpler_primitive(var, primitive.intrinsic, &args, code),
            },
            _ => None,
        })
    }

    fn cannot_fail(&self, primitive: &Primitive, args: &[Operand]) -> Outcome<bool> {
        let known = self.analysis.all_at(self.rt, self.block, args);
        Ok(primitive.intrinsic == Intrinsic::ReturnType || evaluate(self.rt, primitive, &known)?.is_some())
    }

    fn simpler_primitive(
        &self,
        var: Var,
        intrinsic: Intrinsic,
        args: &[Operand],
        code: &mut StatementBuilder,
    ) -> Replacement {
        let rt = self.rt;
        let result = self.analysis.of(var.into()).leaf(rt);
        let named_tuple = |items: &[Operand]| {
            Some((
                Op::Primitive(&NEW_STRUCT),
                [Operand::Const(rt.type_value(result?))].iter().chain(items).copied().collect(),
            ))
        };
        match intrinsic {
            Intrinsic::TypeAssert if self.known(args[0]).is_within(rt, self.known(args[1]).as_type(rt)?) => {
                self.same_as(var, args[0])
            }
            // Unlike `0.0`, this leaves every float as it is.
            Intrinsic::Float(FloatOp::Add) if args[0] == Operand::Const(Value::float(-0.0)) => copy(args[1]),
            Intrinsic::Int(op) if let &[left, right] = args => {
                let ty = self.known(left).leaf(rt).filter(|&ty| self.known(right).leaf(rt) == Some(ty))?;
                self.same_as(var, algebra::simplify(code.ir, op, ty, left, right)?)
            }
            Intrinsic::Identical | Intrinsic::NotIdentical => {
                let (tested, other) = if args[0].var().is_some() { (args[0], args[1]) } else { (args[1], args[0]) };
                let other = other.constant()?.as_bool().filter(|_| self.analysis.of(tested).ty() == Type::BOOL)?;
                match other == (intrinsic == Intrinsic::Identical) {
                    true => copy(tested),
                    false => Some((Op::Primitive(&NOT_INT), [tested][..].into())),
                }
            }
            Intrinsic::IfElse => match args[0].constant() {
                Some(condition) => self.same_as(var, args[if condition.as_bool()? { 1 } else { 2 }]),
                None => self.same_as(var, algebra::simplify_choice(code.ir, args[0], args[1], args[2])?),
            },
            Intrinsic::GetField => self.field_in_sight(var, args[0], args[1].constant()?, code.ir),
            Intrinsic::TupleTail => {
                let count = self.known(args[0]).items(rt)?.len();
                Some((Op::Primitive(&TUPLE), code.fields(args[0], 1..count)))
            }
            Intrinsic::NamedTuple if result.is_some() => {
                let count = self.known(args[1]).items(rt)?.len();
                named_tuple(&code.fields(args[1], 0..count))
            }
            Intrinsic::MergeNamed if result.is_some() => {
                let types = [self.known(args[0]).leaf(rt)?, self.known(args[1]).leaf(rt)?];
                let fields = |side: usize| {
                    rt.types.field_names(types[side]).iter().zip(0..).map(move |(&name, at)| (name, (side, at)))
                };
                let (_, sources) = merge_by_name(fields(0).chain(fields(1)));
                named_tuple(&sources.into_iter().map(|(side, at)| code.field(args[side], at)).collect::<Operands>())
            }
            _ => None,
        }
    }

    fn field_in_sight(&self, var: Var, target: Operand, selector: Value, ir: &Ir) -> Replacement {
        let rt = self.rt;
        let making = definition(ir, target)?;
        let Op::Primitive(primitive) = making.op else { return None };
        let ty = self.known(target).ty();
        let fields = match primitive.intrinsic {
            Intrinsic::Tuple => &making.args[..],
            Intrinsic::NewStruct | Intrinsic::Closure if rt.types.is_leaf(ty) && !rt.layout(ty).is_mutable() => {
                &making.args[1..]
            }
            _ => return None,
        };
        self.same_as(var, *fields.get(field_position(rt, ty, selector)?)?)
    }
}
