//! Picks an instruction that does the work of a call or a primitive itself, for the types that it has just met.

use fourtrack_runtime::primitives::{ArrayOp, FloatOp, IntOp};
use fourtrack_runtime::{Intrinsic, Primitive, Type, Value};
use smallvec::SmallVec;

use super::bytecode::Code;
use super::inline_caches::{CachedAction, CachedCase, CallSite, Registers, SiteKind, SiteOperand};
use super::instruction::{Binary, Comparison, Instruction, Register, Unary};
use crate::Vm;
use crate::arguments::types_of;
use crate::code::Target;

pub(super) fn quick_instruction(
    vm: &Vm,
    code: &Code,
    number: u32,
    case: &CachedCase,
    registers: &Registers,
) -> Option<Instruction> {
    let site = &code.sites[number as usize];
    match case.action {
        CachedAction::Call(Target::Script(callee)) => {
            let types = site.args.iter().map(|arg| arg.read(registers).ty());
            let is_guarded = types.eq(vm.specializations.get(callee).types.iter().copied());
            is_guarded.then_some(Instruction::Script { to: site.to, site: number, callee })
        }
        // An instruction checks only the operands that it reads.
        CachedAction::Primitive(primitive, ref args)
            if case.guards.iter().all(|&(register, _)| args.contains(&SiteOperand::Register(register))) =>
        {
            let values: SmallVec<[Value; 8]> = args.iter().map(|arg| arg.read(registers)).collect();
            Operation { vm, code, site, args, types: &types_of(&values) }.instruction(primitive)
        }
        _ => None,
    }
}

struct Operation<'a> {
    vm: &'a Vm,
    code: &'a Code,
    site: &'a CallSite,
    args: &'a [SiteOperand],
    types: &'a [Type],
}

impl Operation<'_> {
    fn register(&self, index: usize) -> Option<Register> {
        match self.args[index] {
            SiteOperand::Register(register) => Some(register),
            SiteOperand::Constant(_) => None,
        }
    }

    fn constant(&self, index: usize) -> Option<Value> {
        self.code.constant(self.args[index])
    }

    fn unary(&self, index: usize) -> Option<Unary> {
        Some(Unary { to: self.site.to, from: self.register(index)? })
    }

    fn binary(&self) -> Option<Binary> {
        Some(Binary { to: self.site.to, left: self.register(0)?, right: self.register(1)? })
    }

    fn test(&self, operands: Binary) -> Comparison {
        let next = self.site.at as u32 + 1;
        match self.code.instructions.borrow()[next as usize] {
            Instruction::Unless { condition, target } if condition == self.site.to => {
                Comparison { operands, then: next + 1, otherwise: target }
            }
            _ => Comparison { operands, then: next, otherwise: next },
        }
    }

    fn instruction(&self, primitive: &Primitive) -> Option<Instruction> {
        match primitive.intrinsic {
            Intrinsic::Int(op) => self.on_integers(op),
            Intrinsic::Float(op) if self.types.iter().all(|&ty| ty == Type::FLOAT64) => self.on_floats(op),
            Intrinsic::Array(op) => self.on_array(op),
            Intrinsic::Identical | Intrinsic::NotIdentical => self.identity(primitive),
            Intrinsic::Isa if self.is_direct(primitive) => {
                let ty = self.vm.types.as_type_singleton(self.constant(1)?.ty());
                let ty = ty.filter(|&ty| self.vm.types.is_leaf(ty) && self.vm.types.as_type_singleton(ty).is_none())?;
                let left = self.register(0)?;
                Some(Instruction::HasType(true, ty, self.test(Binary { to: self.site.to, left, right: left })))
            }
            Intrinsic::IfElse if self.is_direct(primitive) => {
                let condition = self.register(0)?;
                let then = self.register(1)?;
                let otherwise = self.register(2)?;
                Some(Instruction::Select { to: self.site.to, condition, then, otherwise })
            }
            Intrinsic::StringByte => Some(Instruction::StringByte(self.binary()?)),
            Intrinsic::GetField => {
                let index = self.vm.field_index(self.types[0], self.constant(1)?)?;
                Some(Instruction::Field(self.vm.field_access(self.types[0], index)?, self.unary(0)?))
            }
            Intrinsic::SetField if !self.site.result_is_used => {
                let index = self.vm.field_index(self.types[0], self.constant(1)?)?;
                let access = self.vm.field_writing(self.types[0], index, self.types[2])?;
                Some(Instruction::SetField { access, owner: self.register(0)?, value: self.register(2)? })
            }
            _ => None,
        }
    }

    /// Whether the primitive itself is called, so that an instruction need not check the types for dispatch.
    fn is_direct(&self, primitive: &Primitive) -> bool {
        match (&self.site.callee, &self.site.args[..]) {
            (SiteKind::Primitive(_), _) => true,
            (_, [SiteOperand::Constant(callee), args @ ..]) => {
                args == self.args && self.vm.base(primitive.name).is_ok_and(|function| function == *callee)
            }
            _ => false,
        }
    }

    fn identity(&self, primitive: &Primitive) -> Option<Instruction> {
        let expected = primitive.intrinsic == Intrinsic::Identical;
        let left = self.register(0).filter(|_| self.is_direct(primitive))?;
        match self.constant(1).filter(|&right| self.vm.singleton(right.ty()).is_some()) {
            Some(right) => {
                let test = self.test(Binary { to: self.site.to, left, right: left });
                Some(Instruction::HasType(expected, right.ty(), test))
            }
            None => Some(Instruction::Identical(expected, self.test(self.binary()?))),
        }
    }

    fn on_integers(&self, op: IntOp) -> Option<Instruction> {
        use IntOp::*;
        let is_ordered_as_word =
            |ty| matches!(ty, Type::INT64 | Type::UINT8 | Type::UINT16 | Type::UINT32 | Type::CHAR);
        let is_word = |ty| is_ordered_as_word(ty) || matches!(ty, Type::UINT64 | Type::INT32 | Type::BOOL);
        Some(match (op, self.types) {
            (Add, [Type::INT64, _]) => Instruction::Add(self.binary()?),
            (Sub, [Type::INT64, _]) => Instruction::Subtract(self.binary()?),
            (Mul, [Type::INT64, _]) => Instruction::Multiply(self.binary()?),
            (Div | Rem | And | Or | Xor | Shl | LogicalShr | ArithmeticShr, [Type::INT64, Type::INT64]) => {
                Instruction::Int(op, self.binary()?)
            }
            (Add | Sub | Mul | And | Or | Xor | Shl | LogicalShr, [Type::UINT64, Type::UINT64]) => {
                Instruction::UInt(op, self.binary()?)
            }
            (Shl | LogicalShr, [Type::UINT64, Type::INT64]) => Instruction::ShiftUInt(op, self.binary()?),
            (And | Or, [Type::BOOL, _]) => Instruction::Logic(op, self.binary()?),
            (Wrap, [_, Type::INT64 | Type::UINT64 | Type::UINT8 | Type::CHAR | Type::BOOL]) => {
                let is_signed = match self.vm.as_type(self.constant(0)?)? {
                    Type::INT64 => true,
                    Type::UINT64 => false,
                    _ => return None,
                };
                Instruction::Widen(self.types[1], is_signed, self.unary(1)?)
            }
            (Lt, &[ty, _]) if is_ordered_as_word(ty) => Instruction::Less(ty, self.test(self.binary()?)),
            (Le, &[ty, _]) if is_ordered_as_word(ty) => Instruction::LessOrEqual(ty, self.test(self.binary()?)),
            (Eq, &[ty, _]) if is_word(ty) => Instruction::Equal(ty, self.test(self.binary()?)),
            (Ne, &[ty, _]) if is_word(ty) => Instruction::Unequal(ty, self.test(self.binary()?)),
            (Not, [Type::BOOL]) => Instruction::Not(self.unary(0)?),
            (ToFloat, [_, Type::INT64]) if self.constant(0) == Some(self.vm.type_value(Type::FLOAT64)) => {
                Instruction::IntToFloat(self.unary(1)?)
            }
            _ => return None,
        })
    }

    fn on_floats(&self, op: FloatOp) -> Option<Instruction> {
        Some(match op {
            FloatOp::Add => Instruction::AddFloat(self.binary()?),
            FloatOp::Sub => Instruction::SubtractFloat(self.binary()?),
            FloatOp::Mul => Instruction::MultiplyFloat(self.binary()?),
            FloatOp::Div => Instruction::DivideFloat(self.binary()?),
            FloatOp::Sqrt => Instruction::SquareRoot(self.unary(0)?),
            FloatOp::Neg => Instruction::NegateFloat(self.unary(0)?),
            FloatOp::Eq => Instruction::EqualFloat(self.test(self.binary()?)),
            FloatOp::Lt => Instruction::LessFloat(self.test(self.binary()?)),
            FloatOp::Le => Instruction::LessOrEqualFloat(self.test(self.binary()?)),
            _ => return None,
        })
    }

    fn on_array(&self, op: ArrayOp) -> Option<Instruction> {
        let access = self.vm.element_access(self.types[0])?;
        let array = self.register(0)?;
        let writing = || self.vm.element_writing(self.types[0], self.types[1]).filter(|_| !self.site.result_is_used);
        let register = |index| self.register(index);
        Some(match (op, self.types.len()) {
            (ArrayOp::Length, _) => Instruction::Length(access, self.unary(0)?),
            (ArrayOp::Get, 2) => Instruction::Element(access, self.binary()?),
            (ArrayOp::Get, 3) if access.is_matrix() => {
                Instruction::MatrixElement { access, to: self.site.to, array, row: register(1)?, column: register(2)? }
            }
            (ArrayOp::Set, 3) => {
                Instruction::SetElement { access: writing()?, array, value: register(1)?, index: register(2)? }
            }
            (ArrayOp::Set, 4) if access.is_matrix() => {
                let value = register(1)?;
                let row = register(2)?;
                let column = register(3)?;
                Instruction::SetMatrixElement { access: writing()?, array, value, row, column }
            }
            _ => return None,
        })
    }
}
