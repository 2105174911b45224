//! Source marks: statements that stand before those of the source, and take the variables that are in scope there.
//!
//! They keep every variable alive, so code is lowered with them only for an overlay that works on the source.

use fourtrack_lang::Span;
use fourtrack_runtime::ir::{Ir, Op, Operand, Operands, Statement};
use fourtrack_runtime::{Symbol, Type, Value, primitives};

use super::FunctionLowering;
use super::variables::Location;
use crate::Vm;
use crate::lower::tree::*;

primitives! {
    pub(crate) static PRIMITIVES for Vm;
    /// `(starts_line, names, values...)`: a vector of the values, with no item where a variable has none.
    SOURCE_MARK "source_mark" [Any, Any, Rest(Type::ANY)] -> Is(Type::VECTOR_ANY), Any => |vm, a| {
        let values = vm.new_array(Type::VECTOR_ANY, &[a.len() - 2])?;
        for (index, &value) in a[2..].iter().enumerate().filter(|(_, value)| !value.is_unset()) {
            values.store(index, value);
        }
        Ok(values.value())
    };
}

/// Takes out the marks whose values no transform has used. Keeps the IR compact.
pub fn drop_unused_marks(ir: &mut Ir) {
    let is_mark = |statement: &Statement| matches!(statement.op, Op::Primitive(primitive) if *primitive == SOURCE_MARK);
    if !ir.vars.values().any(is_mark) {
        return;
    }
    let uses = ir.use_counts();
    for var in ir.vars.keys().filter(|&var| uses[var] == 0) {
        if is_mark(&ir.vars[var]) {
            ir.replace(var, Op::Copy, &[Operand::Const(Value::NOTHING)]);
        }
    }
    ir.compact();
}

/// What lowering keeps track of while it makes marks.
#[derive(Default)]
pub struct Marking {
    /// The variables in scope, outermost first.
    visible: Vec<VariableId>,
    /// The line of the last mark, unless the next one must start a line in any case.
    line: Option<u32>,
}

impl Marking {
    /// For a `@with` body, which goes on in the same line but gets its variables anew.
    pub fn for_outline(&self) -> Marking {
        Marking { visible: Vec::new(), line: self.line }
    }
}

impl FunctionLowering<'_> {
    pub(super) fn bring_into_scope(&mut self, variable: VariableId) {
        if let Some(marking) = &mut self.marking {
            marking.visible.push(variable);
        }
    }

    /// The variables that `emit` brings into scope leave it afterwards.
    pub(super) fn in_scope<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.marking.as_ref().map_or(0, |marking| marking.visible.len());
        let result = emit(self);
        if let Some(marking) = &mut self.marking {
            marking.visible.truncate(count);
        }
        result
    }

    /// The next mark starts a line, even if the last one stands in the same.
    pub(super) fn start_line(&mut self) {
        if let Some(marking) = &mut self.marking {
            marking.line = None;
        }
    }

    /// Marks a term if it is a statement of the source.
    #[inline]
    pub(super) fn mark(&mut self, term: TermId) {
        if self.marking.is_some()
            && let Some(&span) = self.unit.statements.get(&term)
        {
            self.mark_at(span);
        }
    }

    /// Marks a `for` loop again before it takes its next item. The variables of the last turn are still in scope.
    pub(super) fn mark_next_turn(&mut self, statement: TermId, body: TermId) {
        let (Some(_), &Term::Scope(scope, _)) = (&self.marking, self.unit.term(body)) else { return };
        self.in_scope(|emitter| {
            for &local in &emitter.unit.scopes[scope].locals {
                if matches!(emitter.location(local), Location::Slot(_)) {
                    emitter.bring_into_scope(local);
                }
            }
            emitter.mark(statement);
        });
    }

    fn mark_at(&mut self, span: Span) {
        let vm = self.vm;
        let Some(marking) = &mut self.marking else { return };
        let line = Some(vm.sources.borrow().line(span));
        let starts_line = std::mem::replace(&mut marking.line, line) != line;
        let mut named: Vec<(Symbol, VariableId)> = Vec::new();
        for &variable in &marking.visible {
            // A name with a `#` is a macro's own.
            let Some(name) = self.unit.variables[variable].name.filter(|&name| !vm.text(name).starts_with('#')) else {
                continue;
            };
            named.retain(|&(outer, _)| outer != name);
            named.push((name, variable));
        }
        let names = vm.tuple(&named.iter().map(|&(name, _)| Value::symbol(name)).collect::<Vec<_>>());
        let mut args = Operands::from_slice(&[Operand::Const(Value::bool(starts_line)), self.constant(names)]);
        args.extend(named.into_iter().map(|(_, variable)| self.share(variable, Span::NONE)));
        self.primitive(&SOURCE_MARK, &args, span);
    }
}
