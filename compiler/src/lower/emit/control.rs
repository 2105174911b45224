//! Branches, loops and the jumps out of them.

use fourtrack_lang::Span;
use fourtrack_runtime::ir::{Block, Edge, Exit, Operand, Operands, Reach};
use fourtrack_runtime::primitives::{GETFIELD, IDENTICAL, LEAVE_CATCH};
use fourtrack_runtime::{Outcome, Symbol, Value};

use super::{FunctionLowering, NOTHING, Want};
use crate::lower::tree::*;

/// A block that is made when the first edge to it is.
pub type LazyBlock = Option<Block>;

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    Return,
    Break(LoopId),
    Continue(LoopId),
    /// The code after an outlined block.
    Onward,
    /// The handler around an outlined block.
    Handler,
}

#[derive(Clone, Copy)]
pub enum Enclosing {
    Loop {
        id: LoopId,
        next: LazyBlock,
        done: LazyBlock,
    },
    /// Leaving it restores the `outer` handler, and then runs its `finally` block.
    Try {
        outer: Option<Block>,
        cleanup: Option<TermId>,
    },
    /// An exception is being handled, above so many others.
    Catch {
        depth: Operand,
    },
}

/// Where the branches of a term come together.
pub struct Join {
    target: LazyBlock,
    want: Want,
}

impl Join {
    pub fn new(want: Want) -> Join {
        Join { target: None, want }
    }
}

impl FunctionLowering<'_> {
    /// An edge to `target`, which gets a parameter for each argument.
    pub(super) fn edge(&mut self, target: &mut LazyBlock, args: &[Operand]) -> Edge {
        let block = *target.get_or_insert_with(|| {
            let block = self.ir.add_block(None);
            for _ in args.iter() {
                self.ir.add_param(block, None);
            }
            block
        });
        Edge { target: block, args: args.to_vec() }
    }

    pub(super) fn jump(&mut self, target: &mut LazyBlock, args: &[Operand], span: Span) {
        if self.block.is_some() {
            let edge = self.edge(target, args);
            self.end(Exit::Jump(edge), span);
        }
    }

    /// Goes on in a new block, as a change of handler requires.
    pub(super) fn split(&mut self) {
        let mut next = None;
        self.jump(&mut next, &[], Span::NONE);
        self.start(next);
    }

    pub(super) fn branch(&mut self, condition: Operand, then: &mut LazyBlock, otherwise: &mut LazyBlock, span: Span) {
        match condition.constant().and_then(Value::as_bool) {
            Some(holds) => self.jump(if holds { then } else { otherwise }, &[], span),
            None if self.block.is_none() => {}
            None => {
                let then = self.edge(then, &[]);
                let otherwise = self.edge(otherwise, &[]);
                self.end(Exit::Branch { condition, then, otherwise }, span);
            }
        }
    }

    /// Evaluates a condition for its outcome, so that `&&` and `||` make no value.
    fn test(&mut self, condition: TermId, then: &mut LazyBlock, otherwise: &mut LazyBlock, span: Span) -> Outcome<()> {
        self.vm.check_stack()?;
        let unit = self.unit;
        let is = |term: TermId, outcome: bool| matches!(*unit.term(term), Term::Const(value) if value == Value::bool(outcome));
        let mut undecided = None;
        let own_span = unit.span(condition).or(span);
        let rest = match *unit.term(condition) {
            Term::If(first, rest, no) if is(no, false) => {
                self.mark(condition);
                self.test(first, &mut undecided, otherwise, own_span).map(|()| rest)?
            }
            Term::If(first, yes, rest) if is(yes, true) => {
                self.mark(condition);
                self.test(first, then, &mut undecided, own_span).map(|()| rest)?
            }
            Term::Sequence(ref terms) => {
                self.mark(condition);
                self.effects(&terms[..terms.len() - 1])?;
                return self.test(terms[terms.len() - 1], then, otherwise, span);
            }
            _ => return self.value(condition).map(|value| self.branch(value, then, otherwise, own_span)),
        };
        self.start(undecided);
        self.test(rest, then, otherwise, span)
    }

    pub(super) fn arrive(&mut self, join: &mut Join, value: Operand, span: Span) {
        let args = if join.want == Want::Value { &[value][..] } else { &[] };
        self.jump(&mut join.target, args, span);
    }

    pub(super) fn go_on(&mut self, join: Join) -> Operand {
        self.start(join.target);
        join.target.and_then(|block| self.ir.blocks[block].params.first()).map_or(NOTHING, |&param| param.into())
    }

    pub(super) fn conditional(
        &mut self,
        condition: TermId,
        arms: [TermId; 2],
        want: Want,
        span: Span,
    ) -> Outcome<Operand> {
        let mut join = Join::new(want);
        self.arms_into(&mut join, condition, arms, span)?;
        Ok(self.go_on(join))
    }

    /// All the arms of an `elseif` chain meet in one block.
    fn arms_into(&mut self, join: &mut Join, condition: TermId, arms: [TermId; 2], span: Span) -> Outcome<()> {
        let mut then = None;
        let mut otherwise = None;
        let is_empty = |arm: TermId| join.want == Want::Effect && matches!(self.unit.term(arm), Term::Const(_));
        match arms.map(is_empty) {
            [false, true] => self.test(condition, &mut then, &mut join.target, span)?,
            [true, false] => self.test(condition, &mut join.target, &mut otherwise, span)?,
            _ => self.test(condition, &mut then, &mut otherwise, span)?,
        }
        for (block, arm) in [then, otherwise].into_iter().zip(arms) {
            self.start(block);
            match *self.unit.term(arm) {
                Term::If(condition, then, otherwise) => {
                    self.mark(arm);
                    self.arms_into(join, condition, [then, otherwise], self.unit.span(arm))?
                }
                _ => self.lower(arm, join.want).map(|value| self.arrive(join, value, span))?,
            }
        }
        Ok(())
    }

    /// Emits the body of a loop, and returns where `continue` and `break` have gone.
    fn within_loop(
        &mut self,
        entry: Enclosing,
        body: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<(LazyBlock, LazyBlock)> {
        self.enclosing.push(entry);
        body(self)?;
        match self.enclosing.pop() {
            Some(Enclosing::Loop { next, done, .. }) => Ok((next, done)),
            _ => unreachable!("a loop's body leaves the enclosing constructs as it found them"),
        }
    }

    pub(super) fn while_loop(&mut self, term: TermId, id: LoopId, condition: TermId, body: TermId) -> Outcome<()> {
        let span = self.unit.span(term);
        // A `@goto` may lead into a loop that nothing else reaches.
        if self.block.is_none() && self.has_labels {
            let unreached = self.ir.add_block(None);
            self.start(Some(unreached));
        }
        self.split();
        let mut header = self.block;
        self.start_line();
        self.mark(term);
        let mut entered = None;
        let mut failed = None;
        let (_, done) = self.within_loop(Enclosing::Loop { id, next: header, done: None }, |emitter| {
            emitter.test(condition, &mut entered, &mut failed, span)
        })?;
        if let Some(broken) = done {
            self.start(Some(broken));
            self.jump(&mut failed, &[], span);
        }
        self.start(entered);
        let (_, done) =
            self.within_loop(Enclosing::Loop { id, next: header, done: failed }, |emitter| emitter.effects(&[body]))?;
        self.jump(&mut header, &[], span);
        self.start(done);
        Ok(())
    }

    /// The item and the state are the parameters of the loop's header, so what `iterate` returns never crosses a join.
    pub(super) fn for_loop(
        &mut self,
        term: TermId,
        id: LoopId,
        items: TermId,
        item: VariableId,
        body: TermId,
    ) -> Outcome<()> {
        let span = self.unit.span(term);
        let items = self.value(items)?;
        let mut header = None;
        let mut done = None;
        self.advance(&[items], &mut header, &mut done, span)?;
        self.start(header);
        let Some(&[current, state]) = header.map(|header| &self.ir.blocks[header].params[..]) else { return Ok(()) };
        self.create(item, current.into());
        self.start_line();
        let (mut next, mut done) =
            self.within_loop(Enclosing::Loop { id, next: None, done }, |emitter| emitter.effects(&[body]))?;
        if next.is_some() {
            self.jump(&mut next, &[], span);
            self.start(next);
        }
        self.mark_next_turn(term, body);
        self.advance(&[items, state.into()], &mut header, &mut done, span)?;
        self.start(done);
        Ok(())
    }

    fn advance(&mut self, args: &[Operand], header: &mut LazyBlock, done: &mut LazyBlock, span: Span) -> Outcome<()> {
        let reach = if self.vm.properties(self.unit.module).is_quiet { Reach::Quiet } else { Reach::Seen };
        let next = self.library_call(reach, "iterate", args, span)?;
        let is_over = self.primitive(&IDENTICAL, &[next, NOTHING], span);
        let mut more = None;
        self.branch(is_over, done, &mut more, span);
        self.start(more);
        let parts: Operands =
            (1..=2).map(|index| self.primitive(&GETFIELD, &[next, Operand::Const(Value::int(index))], span)).collect();
        self.jump(header, &parts, span);
        Ok(())
    }

    /// Leaves every construct between here and `destination`.
    pub(super) fn leave(&mut self, destination: Destination, value: Operand, span: Span) -> Outcome<()> {
        let is_target = |enclosing: &Enclosing| matches!(*enclosing, Enclosing::Loop { id, .. } if [Destination::Break(id), Destination::Continue(id)].contains(&destination));
        let found = self.enclosing.iter().rposition(is_target);
        self.unwind(found.map_or(0, |index| index + 1))?;
        if let Some(index) = found
            && let Enclosing::Loop { id, mut next, mut done } = self.enclosing[index]
        {
            self.jump(if destination == Destination::Break(id) { &mut done } else { &mut next }, &[], span);
            self.enclosing[index] = Enclosing::Loop { id, next, done };
        } else if let Some(departures) = &mut self.departures {
            departures.extend(self.block.take().map(|block| (block, destination, value)));
        } else {
            self.end(Exit::Return(value), span);
        }
        Ok(())
    }

    /// Runs what it takes to be within only the first `depth` enclosing constructs. The block must end right after.
    fn unwind(&mut self, depth: usize) -> Outcome<()> {
        let handler = self.handler;
        let mut left = Vec::new();
        while self.block.is_some()
            && self.enclosing.len() > depth
            && let Some(enclosing) = self.enclosing.pop()
        {
            left.push(enclosing);
            match enclosing {
                Enclosing::Loop { .. } => {}
                Enclosing::Catch { depth } => _ = self.primitive(&LEAVE_CATCH, &[depth], Span::NONE),
                Enclosing::Try { outer, cleanup } => {
                    self.handler = outer;
                    cleanup.map_or(Ok(()), |cleanup| self.clean_up(cleanup))?;
                }
            }
        }
        self.enclosing.extend(left.into_iter().rev());
        self.handler = handler;
        Ok(())
    }

    /// A later `@goto` may reach a label that nothing has reached yet, so it always gets a block.
    pub(super) fn label(&mut self, label: Symbol, span: Span) -> Operand {
        let mut target = Some(self.label_block(label));
        self.jump(&mut target, &[], span);
        self.start(target);
        NOTHING
    }

    fn label_block(&mut self, label: Symbol) -> Block {
        *self.labels.entry(label).or_insert_with(|| self.ir.add_block(None))
    }

    pub(super) fn goto(&mut self, label: Symbol, tries: usize, span: Span) -> Outcome<()> {
        let left =
            (0..self.enclosing.len()).rev().filter(|&index| !matches!(self.enclosing[index], Enclosing::Loop { .. }));
        self.unwind(left.take(tries).last().unwrap_or(self.enclosing.len()))?;
        if self.block.is_some() {
            let mut target = Some(self.label_block(label));
            self.jump(&mut target, &[], span);
        }
        Ok(())
    }
}
