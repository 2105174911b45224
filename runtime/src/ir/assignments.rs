//! Notes of the assignments that leave no other trace in SSA form: those of a constant, or of another variable's value.
//!
//! Transforms see them, as a debugger must. A note has the variable's name and takes the value, and nothing uses it.

use super::{Ir, Op, Statement};
use crate::Type;

/// It does nothing, and unlike a copy it outlasts [`Ir::compact`].
pub const ASSIGNMENT: Op = Op::Narrow(Type::ANY);

pub fn is_assignment(statement: &Statement) -> bool {
    matches!(statement.op, Op::Narrow(Type::ANY)) && statement.name.is_some()
}

/// Keeps the IR compact.
pub fn drop_assignments(ir: &mut Ir) {
    let mut has_any = false;
    for statement in ir.vars.values_mut().filter(|statement| is_assignment(statement)) {
        statement.op = Op::Copy;
        has_any = true;
    }
    if has_any {
        ir.compact();
    }
}
