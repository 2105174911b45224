//! Which parts of the heap statements read and write. Arrays of different element types share no memory.

use fourtrack_runtime::ir::{Block, Ir, Op, Var};
use fourtrack_runtime::primitives::ArrayOp;
use fourtrack_runtime::{Intrinsic, Runtime, Shape, Type};

use crate::code::intrinsic_of;
use crate::infer::Analysis;

/// An array is known by its element type, or is any array.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Length(Option<Type>),
    Elements(Option<Type>),
    Field(Type, usize),
    Ephemerons,
}

impl Part {
    /// The one part that a statement reads or writes, if that is known.
    pub fn touched_by(rt: &Runtime, ir: &Ir, analysis: &Analysis, block: Block, var: Var) -> Option<Part> {
        let statement = &ir.vars[var];
        let subject = || analysis.at(rt, block, statement.args[0]).leaf(rt);
        let element = || match rt.layout(subject()?).shape {
            Shape::Array { element, .. } => Some(element.ty),
            _ => None,
        };
        match intrinsic_of(statement) {
            Intrinsic::Array(ArrayOp::Length | ArrayOp::Size | ArrayOp::Push | ArrayOp::Delete) => {
                Some(Part::Length(element()))
            }
            Intrinsic::Array(ArrayOp::Get | ArrayOp::Set) => Some(Part::Elements(element())),
            Intrinsic::GetField | Intrinsic::SetField => {
                Some(Part::Field(subject()?, rt.field_index(subject()?, statement.args[1].constant()?)?))
            }
            Intrinsic::Ephemeron => Some(Part::Ephemerons),
            _ => None,
        }
    }

    /// Whether writing this may change what is read from the other. A change of length moves the elements too.
    fn clobbers(self, read: Part) -> bool {
        match (self, read) {
            (Part::Length(a), Part::Length(b) | Part::Elements(b)) | (Part::Elements(a), Part::Elements(b)) => {
                a.is_none() || b.is_none() || a == b
            }
            _ => self == read,
        }
    }
}

/// What some statements may change.
#[derive(Clone, Default)]
pub(super) struct Writes {
    anything: bool,
    parts: Vec<Part>,
}

impl Writes {
    pub fn of(rt: &Runtime, ir: &Ir, analysis: &Analysis, statements: impl Iterator<Item = (Block, Var)>) -> Writes {
        let mut writes = Writes::default();
        for (block, var) in statements.filter(|&(block, var)| analysis.effects(rt, ir, block, var).writes) {
            let statement = &ir.vars[var];
            match (&statement.op, intrinsic_of(statement)) {
                (_, Intrinsic::Hint(_) | Intrinsic::NewStruct | Intrinsic::GetField) => {}
                (&Op::SetGlobal(binding), _)
                    if rt
                        .variable_type(binding)
                        .is_some_and(|ty| analysis.at(rt, block, statement.args[0]).is_within(rt, ty)) => {}
                _ => match Part::touched_by(rt, ir, analysis, block, var) {
                    Some(part) => writes.parts.extend((!writes.parts.contains(&part)).then_some(part)),
                    None => return Writes { anything: true, parts: Vec::new() },
                },
            }
        }
        writes
    }

    pub fn clobber(&self, read: Part) -> bool {
        self.anything || self.parts.iter().any(|part| part.clobbers(read))
    }
}
