//! Blocks, and which of their terms are statements of the source. A debugger stops at those.

use fourtrack_lang::{Head, Node, Span};
use fourtrack_runtime::Outcome;

use super::Builder;
use super::declarations::is_eval_call;
use crate::lower::tree::*;
use crate::syntax::{is_method_definition, other_head};

impl Builder<'_> {
    pub(super) fn block(&mut self, node: &Node) -> Outcome<TermId> {
        let mut terms = Terms::new();
        let mut line = Span::NONE;
        for item in node.args() {
            match item.is_line() {
                true => line = item.span,
                false => {
                    let term = self.statement(item, std::mem::replace(&mut line, Span::NONE))?;
                    terms.push(if self.calls_eval && is_eval_call(item) { self.defining(term) } else { term });
                }
            }
        }
        Ok(self.sequence(&terms))
    }

    /// `line` is the place of the line number before the statement.
    pub(super) fn statement(&mut self, node: &Node, line: Span) -> Outcome<TermId> {
        let term = self.expr(node)?;
        if !self.vm.properties(self.unit.module).is_built_in && self.is_written_here(node, line) && is_a_step(node) {
            self.unit.statements.entry(term).or_insert(line);
        }
        Ok(term)
    }

    /// The line numbers in a macro's own code lead to the macro's definition.
    fn is_written_here(&self, node: &Node, line: Span) -> bool {
        let overlaps = |span: Span| span.file == line.file && span.start <= line.end && line.start <= span.end;
        !line.is_none() && (overlaps(self.source) || overlaps(node.span))
    }
}

/// A definition is none, so that a method of one line counts as reached only when it is called.
fn is_a_step(mut node: &Node) -> bool {
    while let (Some("annotated" | "__doc__"), Some(inner)) = (other_head(node), node.args().last()) {
        node = inner;
    }
    let is_declaration = match node.head() {
        Some(Head::Block | Head::Struct | Head::Abstract | Head::Primitive | Head::Macro) => true,
        Some(Head::Function) => node.args().len() == 1,
        _ => other_head(node) == Some("doc"),
    };
    !is_declaration && !is_method_definition(node)
}
