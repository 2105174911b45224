//! Conditionals, loops, `let`, `try`, jumps and `@with`.

use fourtrack_lang::{Head, Literal, Node, Span};
use fourtrack_runtime::{Outcome, Symbol, Value};

use super::assignment::Mode;
use super::declarations::bound_by;
use super::{Builder, statements_of};
use crate::lower::tree::*;
use crate::syntax::is_method_definition;

/// A `finally` block is copied to each way out of its `try`, so nesting them multiplies the code.
const MAX_NESTED_FINALLY: usize = 8;

fn is_absent(part: &Node) -> bool {
    matches!(part.as_literal(), Some(Literal::Bool(false)))
}

/// What the loops of one `for` statement share.
struct Nest<'a> {
    outermost: LoopId,
    body: &'a Node,
    /// The variables of the loops so far.
    variables: Vec<(Symbol, VariableId)>,
}

impl Builder<'_> {
    pub(super) fn conditional(&mut self, condition: &Node, then: &Node, otherwise: Option<&Node>) -> Outcome<TermId> {
        let test = self.expr(condition)?;
        let then = self.expr(then)?;
        let otherwise = match otherwise {
            Some(otherwise) => self.expr(otherwise)?,
            None => self.nothing(),
        };
        Ok(self.add(Term::If(test, then, otherwise), self.unit.span(test).or(condition.span)))
    }

    pub(super) fn short_circuit(&mut self, is_and: bool, operands: &[Node], span: Span) -> Outcome<TermId> {
        let mut terms = self.exprs(operands)?;
        let mut rest = terms.pop().unwrap_or_else(|| self.constant(Value::bool(is_and)));
        for test in terms.into_iter().rev() {
            let decided = self.constant(Value::bool(!is_and));
            let term = if is_and { Term::If(test, rest, decided) } else { Term::If(test, decided, rest) };
            rest = self.add(term, self.unit.span(test).or(span));
        }
        Ok(rest)
    }

    fn new_loop(&mut self) -> LoopId {
        self.loop_count += 1;
        LoopId::from_u32(self.loop_count)
    }

    fn in_loop(
        &mut self,
        broken: LoopId,
        continued: LoopId,
        build: impl FnOnce(&mut Self) -> Outcome<TermId>,
    ) -> Outcome<TermId> {
        let outer = self.within().innermost_loop.replace((broken, continued));
        let body = build(self)?;
        self.within().innermost_loop = outer;
        Ok(body)
    }

    pub(super) fn leave_loop(&mut self, head: &Head, span: Span) -> Outcome<TermId> {
        let innermost = self.within().innermost_loop;
        let (broken, continued) =
            innermost.ok_or_else(|| self.error(span, format!("`{}` is outside a loop", head.name())))?;
        Ok(self.add(if *head == Head::Break { Term::Break(broken) } else { Term::Continue(continued) }, span))
    }

    pub(super) fn while_loop(&mut self, condition: &Node, body: &Node) -> Outcome<TermId> {
        let id = self.new_loop();
        self.in_loop(id, id, |builder| {
            let test = builder.expr(condition)?;
            let body = builder.scoped(ScopeKind::Soft, |builder| builder.expr(body))?;
            Ok(builder.add(Term::While { id, condition: test, body }, condition.span))
        })
    }

    pub(super) fn for_loop(&mut self, ranges: &Node, body: &Node, span: Span) -> Outcome<TermId> {
        let ranges = statements_of(ranges);
        let outermost = self.new_loop();
        if ranges.is_empty() {
            return Err(self.error(span, "this loop has nothing to iterate over"));
        }
        self.nested_loops(outermost, &ranges, &mut Nest { outermost, body, variables: Vec::new() })
    }

    fn nested_loops(&mut self, id: LoopId, ranges: &[&Node], nest: &mut Nest) -> Outcome<TermId> {
        let range = ranges[0];
        let inner = &ranges[1..];
        let Some([target, items]) = range.args_of(Head::Assign) else {
            return Err(self.error(range.span, "expected `variable in collection`"));
        };
        let items = self.expr(items)?;
        let item = self.temporary();
        let body = self.scoped(ScopeKind::Soft, |builder| {
            let mut steps = Terms::new();
            // In `for i in a, j in b`, each pass of the body gets its own `i` too.
            for &(name, outer) in nest.variables.iter().filter(|_| inner.is_empty()) {
                let copy = builder.declare_local(name, range.span)?;
                let value = builder.load(outer);
                steps.push(builder.add(Term::Set(Name::Local(copy), value), range.span));
            }
            let target = match target.args_of(Head::Outer) {
                Some([target]) => {
                    builder.require_outer(target);
                    target
                }
                _ => {
                    nest.variables.extend(builder.declare_locals(target)?);
                    target
                }
            };
            let item = builder.load(item);
            steps.push(builder.store(target, item, Mode::Plain, range.span)?);
            let rest = match inner {
                [] => builder.in_loop(nest.outermost, id, |builder| builder.expr(nest.body))?,
                _ => {
                    let id = builder.new_loop();
                    builder.nested_loops(id, inner, nest)?
                }
            };
            Ok(builder.after(steps, rest))
        })?;
        Ok(self.add(Term::For { id, items, item, body }, range.span))
    }

    /// Notes that the names of `for outer name in ...` must be locals of the scopes around the loop.
    fn require_outer(&mut self, target: &Node) {
        let around = self.unit.scopes[self.current_scope()].parent;
        for (name, around) in bound_by(target).into_iter().filter_map(|name| name.as_symbol().zip(around)) {
            self.unit.outer_variables.push((Name::Written(self.vm.symbol(name), around), target.span));
        }
    }

    pub(super) fn let_block(&mut self, bindings: &Node, body: &Node) -> Outcome<TermId> {
        self.let_bindings(&statements_of(bindings), body)
    }

    /// Each binding opens a scope, after its value has been evaluated outside it.
    fn let_bindings(&mut self, bindings: &[&Node], body: &Node) -> Outcome<TermId> {
        let [binding, later @ ..] = bindings else { return self.scoped(ScopeKind::Hard, |builder| builder.expr(body)) };
        let mut steps = Terms::new();
        let assigned = match binding.args_of(Head::Assign) {
            Some([target, value]) if !is_method_definition(binding) => {
                Some((target, self.keep_expr(&mut steps, value)?))
            }
            _ => None,
        };
        let scope = self.scoped(ScopeKind::Hard, |builder| {
            builder.declare_locals(binding)?;
            let bound = match assigned {
                Some((target, value)) => {
                    let value = builder.load(value);
                    builder.store(target, value, Mode::Plain, binding.span)?
                }
                None => builder.declared_item(binding, Mode::Plain)?,
            };
            let rest = builder.let_bindings(later, body)?;
            Ok(builder.sequence(&[bound, rest]))
        })?;
        Ok(self.after(steps, scope))
    }

    /// `rest` holds the `finally` block and then the `else` block. `false` stands for a part that is left out.
    pub(super) fn try_block(
        &mut self,
        body: &Node,
        variable: &Node,
        handler: &Node,
        rest: &[Node],
        span: Span,
    ) -> Outcome<TermId> {
        let mut term = self.scoped(ScopeKind::Soft, |builder| builder.expr(body))?;
        let otherwise = rest.get(1).filter(|part| !is_absent(part));
        if !is_absent(handler) {
            let exception = self.temporary();
            let handler = self.scoped(ScopeKind::Soft, |builder| {
                let mut steps = Terms::new();
                if !is_absent(variable) {
                    builder.declare_locals(variable)?;
                    let exception = builder.load(exception);
                    steps.push(builder.store(variable, exception, Mode::Plain, variable.span)?);
                }
                builder.expr(handler).map(|handler| builder.after(steps, handler))
            })?;
            let otherwise =
                otherwise.map(|part| self.scoped(ScopeKind::Soft, |builder| builder.expr(part))).transpose()?;
            term = self.add(Term::TryCatch { body: term, exception, handler, otherwise }, span);
        } else if let Some(otherwise) = otherwise {
            return Err(self.error(otherwise.span, "a `try` with an `else` needs a `catch`"));
        }
        if let Some(cleanup) = rest.first().filter(|part| !is_absent(part)) {
            if self.finally_depth == MAX_NESTED_FINALLY {
                return Err(self
                    .error(cleanup.span, format!("`finally` blocks may be nested at most {MAX_NESTED_FINALLY} deep")));
            }
            self.finally_depth += 1;
            let cleanup = self.scoped(ScopeKind::Soft, |builder| builder.expr(cleanup))?;
            self.finally_depth -= 1;
            term = self.add(Term::TryFinally { body: term, cleanup }, span);
        }
        Ok(term)
    }

    pub(super) fn return_expr(&mut self, value: Option<&Node>, span: Span) -> Outcome<TermId> {
        if self.within().is_comprehension {
            return Err(self.error(span, "`return` cannot be used in a comprehension or a generator"));
        }
        let value = match value {
            Some(value) => self.expr(value)?,
            None => self.nothing(),
        };
        if self.within().is_in_try && self.within().result_type.is_some() {
            let known = self.within().late_return;
            let (id, result) = known.unwrap_or_else(|| (self.new_loop(), self.unit.add_variable(None, Role::Local)));
            self.within().late_return = Some((id, result));
            let steps = [self.add(Term::Set(Name::Local(result), value), span), self.add(Term::Break(id), span)];
            return Ok(self.sequence(&steps));
        }
        let value = self.as_result(value, span);
        Ok(self.add(Term::Return(value), span))
    }

    /// No `try` in the body covers the conversion of its result.
    pub(super) fn function_body(&mut self, body: &Node) -> Outcome<TermId> {
        let value = self.scoped(ScopeKind::Hard, |builder| builder.expr(body))?;
        let span = self.unit.span(value).or(body.span);
        let value = self.as_result(value, span);
        let Some((id, result)) = self.within().late_return else { return Ok(value) };
        self.scoped(ScopeKind::Hard, |builder| {
            let scope = builder.current_scope();
            builder.unit.scopes[scope].locals.push(result);
            let condition = builder.constant(Value::bool(true));
            let body = builder.add(Term::Return(value), span);
            let result = builder.load(result);
            let steps = [builder.add(Term::While { id, condition, body }, span), builder.as_result(result, span)];
            Ok(builder.sequence(&steps))
        })
    }

    /// Converts a value to the function's declared result type.
    fn as_result(&mut self, value: TermId, span: Span) -> TermId {
        self.within().result_type.map_or(value, |ty| self.converted(ty, value, span))
    }

    pub(super) fn jump_or_label(&mut self, is_jump: bool, label: &Node, span: Span) -> Outcome<TermId> {
        let label = label.as_symbol().ok_or_else(|| self.error(span, "a label must be a name"))?;
        let label = self.vm.symbol(label);
        let function = self.within().id;
        self.unit.functions[function].has_labels = true;
        Ok(self.add(if is_jump { Term::Goto(label, 0) } else { Term::Label(label) }, span))
    }

    pub(super) fn with_block(&mut self, overlay: Option<&Node>, body: &Node, span: Span) -> Outcome<TermId> {
        let overlay = overlay.map(|overlay| self.expr(overlay)).transpose()?;
        let body = self.expr(body)?;
        let outline = self.unit.outlines.push(Outline::default());
        Ok(self.add(Term::With { overlay, body, outline }, span))
    }
}
