//! `try`. Each way out of a `try` gets a copy of its `finally` block, so that inference never has to merge them.

use fourtrack_lang::Span;
use fourtrack_runtime::Outcome;
use fourtrack_runtime::ir::{Exit, Operand};
use fourtrack_runtime::primitives::{CATCH, HANDLING_DEPTH, LEAVE_CATCH, RESUME};

use super::control::{Enclosing, Join, LazyBlock};
use super::{FunctionLowering, Want};
use crate::lower::tree::*;

/// Code that has been emitted under a handler, and the handler that is still to be.
pub struct Covered {
    pub value: Operand,
    handler: LazyBlock,
    depth: Operand,
}

impl FunctionLowering<'_> {
    /// Afterwards the current block is the last of the body, and still has the handler.
    pub(super) fn covered(
        &mut self,
        body: TermId,
        want: Want,
        cleanup: Option<TermId>,
        span: Span,
    ) -> Outcome<Covered> {
        let depth = self.primitive(&HANDLING_DEPTH, &[], span);
        let outer = self.handler;
        let handler = self.block.map(|_| self.ir.add_block(None));
        self.handler = handler;
        self.split();
        self.enclosing.push(Enclosing::Try { outer, cleanup });
        let value = self.lower(body, want)?;
        self.enclosing.pop();
        self.handler = outer;
        Ok(Covered { value, handler, depth })
    }

    /// Starts the handler, and returns the exception.
    pub(super) fn catch(&mut self, covered: &Covered) -> Operand {
        self.start(covered.handler);
        self.primitive(&CATCH, &[covered.depth], Span::NONE)
    }

    pub(super) fn resume(&mut self, depth: Operand, span: Span) {
        self.primitive(&RESUME, &[depth], span);
        self.end(Exit::Unreachable, span);
    }

    pub(super) fn try_catch(
        &mut self,
        body: TermId,
        exception: VariableId,
        handler: TermId,
        otherwise: Option<TermId>,
        want: Want,
        span: Span,
    ) -> Outcome<Operand> {
        let covered = self.covered(body, if otherwise.is_some() { Want::Effect } else { want }, None, span)?;
        let mut join = Join::new(want);
        let mut value = covered.value;
        if let Some(otherwise) = otherwise {
            self.split();
            value = self.lower(otherwise, want)?;
        }
        self.arrive(&mut join, value, span);

        let caught = self.catch(&covered);
        self.create(exception, caught);
        self.enclosing.push(Enclosing::Catch { depth: covered.depth });
        let value = self.lower(handler, want)?;
        self.enclosing.pop();
        self.primitive(&LEAVE_CATCH, &[covered.depth], Span::NONE);
        self.arrive(&mut join, value, span);
        Ok(self.go_on(join))
    }

    pub(super) fn try_finally(&mut self, body: TermId, cleanup: TermId, span: Span) -> Outcome<Operand> {
        let covered = self.covered(body, Want::Value, Some(cleanup), span)?;
        self.clean_up(cleanup)?;
        let onward = self.block;

        self.catch(&covered);
        self.enclosing.push(Enclosing::Catch { depth: covered.depth });
        self.clean_up(cleanup)?;
        self.enclosing.pop();
        self.resume(covered.depth, Span::NONE);
        self.block = onward;
        Ok(covered.value)
    }

    /// Emits one copy of a `finally` block, with labels of its own.
    pub(super) fn clean_up(&mut self, cleanup: TermId) -> Outcome<()> {
        if self.block.is_some() {
            self.split();
            self.start_line();
            let labels = std::mem::take(&mut self.labels);
            self.effects(&[cleanup])?;
            self.labels = labels;
        }
        Ok(())
    }
}
