//! The interpreter's instructions. Their operands are registers, and their targets are positions in the code.

use fourtrack_runtime::heap::{ElementAccess, FieldAccess, Writing};
use fourtrack_runtime::ir::Block;
use fourtrack_runtime::primitives::IntOp;
use fourtrack_runtime::{BindingId, Symbol, Type, Value};

use crate::code::SpecializationId;

pub(super) type Register = u32;

#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Instruction {
    Move {
        to: Register,
        from: Register,
    },
    Constant {
        to: Register,
        value: Value,
    },
    Global {
        to: Register,
        binding: BindingId,
    },
    SetGlobal {
        binding: BindingId,
        from: Register,
    },
    Defined {
        to: Register,
        from: Register,
        name: Symbol,
    },
    LatestWorld,
    Jump {
        target: u32,
    },
    // A back edge, which polls and counts.
    Loop {
        target: u32,
        header: Block,
    },
    Unless {
        condition: Register,
        target: u32,
    },
    Return {
        value: Register,
    },
    Unreachable,
    // A call with splats or keywords.
    Spread {
        site: u32,
    },
    // A call or a primitive that looks up the case for its operands' types, and may then rewrite itself.
    Call,

    // What a `Call` rewrites itself into. When the operands don't fit, these do what it would have done.
    CachedCase {
        site: u32,
        case: u32,
    },
    Script {
        to: Register,
        site: u32,
        callee: SpecializationId,
    },
    Add(Binary),
    Subtract(Binary),
    Multiply(Binary),
    Int(IntOp, Binary),
    UInt(IntOp, Binary),
    ShiftUInt(IntOp, Binary),
    Logic(IntOp, Binary),
    // The payload of a value of this type as an `Int`, or as a `UInt` if the flag is false.
    Widen(Type, bool, Unary),
    NegateFloat(Unary),
    AddFloat(Binary),
    SubtractFloat(Binary),
    MultiplyFloat(Binary),
    DivideFloat(Binary),
    SquareRoot(Unary),
    IntToFloat(Unary),
    Not(Unary),
    // The payloads of two values of this type compare as signed words.
    Less(Type, Comparison),
    LessOrEqual(Type, Comparison),
    Equal(Type, Comparison),
    Unequal(Type, Comparison),
    EqualFloat(Comparison),
    LessFloat(Comparison),
    LessOrEqualFloat(Comparison),
    // `===`, or `!==` if the flag is false.
    Identical(bool, Comparison),
    // Whether the left operand has this type word, or lacks it if the flag is false.
    HasType(bool, Type, Comparison),
    Select {
        to: Register,
        condition: Register,
        then: Register,
        otherwise: Register,
    },
    StringByte(Binary),
    Field(FieldAccess, Unary),
    SetField {
        access: Writing<FieldAccess>,
        owner: Register,
        value: Register,
    },
    Length(ElementAccess, Unary),
    Element(ElementAccess, Binary),
    MatrixElement {
        access: ElementAccess,
        to: Register,
        array: Register,
        row: Register,
        column: Register,
    },
    SetElement {
        access: Writing<ElementAccess>,
        array: Register,
        value: Register,
        index: Register,
    },
    SetMatrixElement {
        access: Writing<ElementAccess>,
        array: Register,
        value: Register,
        row: Register,
        column: Register,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Unary {
    pub to: Register,
    pub from: Register,
}

#[derive(Clone, Copy)]
pub(super) struct Binary {
    pub to: Register,
    pub left: Register,
    pub right: Register,
}

/// A comparison that also takes the branch on its result, if one follows.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub operands: Binary,
    pub then: u32,
    pub otherwise: u32,
}

const _: () = assert!(size_of::<Instruction>() == 32, "an instruction takes four words");
