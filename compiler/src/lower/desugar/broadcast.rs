//! Dotted calls and operators. Nested ones fuse into one lazy `broadcasted` tree, which is materialized once.

use fourtrack_lang::{Head, Node, Span, undotted};
use fourtrack_runtime::Outcome;
use fourtrack_runtime::ir::Passing;

use super::Builder;
use super::assignment::is_field_of_name;
use super::calls::{CallArguments, literal_exponent, negative_exponent, split_keywords};
use crate::lower::tree::*;
use crate::syntax::malformed;

fn dotted_operator(node: &Node) -> Option<&str> {
    undotted(node.as_symbol()?)
}

/// `f.(args...)`.
pub fn is_dot_call(node: &Node) -> bool {
    matches!(node.args_of(Head::Dot), Some([_, args]) if args.is_expr(Head::Tuple))
}

pub fn is_dotted(node: &Node) -> bool {
    match node.as_expr() {
        Some((Head::Call, [callee, ..])) => dotted_operator(callee).is_some(),
        Some((Head::Comparison, args)) => {
            args.iter().skip(1).step_by(2).any(|operator| dotted_operator(operator).is_some())
        }
        Some((Head::DotAnd | Head::DotOr, _)) => true,
        _ => is_dot_call(node),
    }
}

impl Builder<'_> {
    pub(super) fn materialized(&mut self, node: &Node) -> Outcome<TermId> {
        let lazy = self.fused(node)?;
        Ok(self.plumbing("materialize", &[lazy], node.span))
    }

    pub(super) fn materialized_with_block(&mut self, call: &Node, block: &Node) -> Outcome<TermId> {
        let function = self.expr(&call.args()[0])?;
        let lazy = self.fused_call(function, Some(block), call.args()[1].args(), call.span)?;
        Ok(self.plumbing("materialize", &[lazy], call.span))
    }

    /// An operand of a broadcast, which stays lazy if it is one itself.
    fn fused(&mut self, node: &Node) -> Outcome<TermId> {
        self.vm.check_stack()?;
        let (Some((head, args)), span) = (node.as_expr().filter(|_| is_dotted(node)), node.span) else {
            return self.expr(node);
        };
        match (head, args) {
            (Head::Dot, [function, args]) => {
                let function = self.expr(function)?;
                self.fused_call(function, None, args.args(), span)
            }
            (Head::Call, [operator, args @ ..]) => {
                let operator = dotted_operator(operator).unwrap_or_default();
                let function = self.read_symbol(operator, span)?;
                let Some(exponent) = negative_exponent(operator, args) else {
                    let function = self.power(operator, function, args.get(1..).unwrap_or_default());
                    if let Some(exponent) = literal_exponent(operator, args).filter(|_| !args[0].is_expr(Head::Splat)) {
                        let args = [function, self.fused(&args[0])?, self.val(exponent, span)];
                        return Ok(self.plumbing("broadcasted_power", &args, span));
                    }
                    return self.fused_call(function, None, args, span);
                };
                let args = [
                    self.add(Term::Library("literal_pow"), span),
                    function,
                    self.fused(&args[0])?,
                    self.val(exponent, span),
                ];
                Ok(self.plumbing("broadcasted", &args, span))
            }
            (Head::DotAnd | Head::DotOr, [_, _]) => {
                let function = self.add(Term::Library(if *head == Head::DotAnd { "andand" } else { "oror" }), span);
                self.fused_call(function, None, args, span)
            }
            (Head::Comparison, [first, links @ ..]) if links.len() % 2 == 0 => {
                self.fused_comparison(first, links, span)
            }
            _ => Err(malformed(self.vm, node)),
        }
    }

    fn fused_call(&mut self, function: TermId, block: Option<&Node>, args: &[Node], span: Span) -> Outcome<TermId> {
        let (positional, keywords) = split_keywords(args);
        let function = if keywords.is_empty() { function } else { self.with_keywords(function, &keywords, span)? };
        let mut arguments = CallArguments::plain(&[function]);
        for arg in block.into_iter().chain(positional) {
            arguments.0.push(if is_dotted(arg) { (self.fused(arg)?, Passing::Plain) } else { self.argument(arg)? });
        }
        Ok(self.library_call(Sight::Plumbing, "broadcasted", arguments, span))
    }

    /// `(args...) -> function(args...; keywords...)`, with the keywords evaluated once.
    fn with_keywords(&mut self, function: TermId, keywords: &[&Node], span: Span) -> Outcome<TermId> {
        let mut steps = Terms::new();
        let function = self.keep(&mut steps, function);
        let keywords = self.keyword_arguments(keywords)?.0;
        let mut kept: Vec<_> =
            keywords.into_iter().map(|(value, passing)| (self.keep(&mut steps, value), passing)).collect();
        let closure = self.closure_of_one(true, span, |builder, args| {
            kept.insert(0, (args, Passing::Splat));
            let function = builder.load(function);
            let args = builder.indexing_arguments(&[], &kept);
            Ok(builder.call(Sight::Spelled, function, args, span))
        })?;
        Ok(self.after(steps, closure))
    }

    /// The links of a chain are joined by `.&`.
    fn fused_comparison(&mut self, first: &Node, links: &[Node], span: Span) -> Outcome<TermId> {
        let mut steps = Terms::new();
        let first = self.fused(first)?;
        let mut left = self.keep(&mut steps, first);
        let mut all = None;
        for link in links.chunks(2) {
            let right = self.fused(&link[1])?;
            let right = self.keep(&mut steps, right);
            let left = self.load(std::mem::replace(&mut left, right));
            let right = self.load(right);
            let test = match dotted_operator(&link[0]) {
                Some(operator) => {
                    let operator = self.read_symbol(operator, span)?;
                    self.plumbing("broadcasted", &[operator, left, right], span)
                }
                None => {
                    let operands = [left, right].map(|operand| self.plumbing("materialize", &[operand], span));
                    let operator = self.expr(&link[0])?;
                    self.call(Sight::Spelled, operator, CallArguments::plain(&operands), span)
                }
            };
            let and = self.add(Term::Library("&"), span);
            all = Some(all.map_or(test, |earlier| self.plumbing("broadcasted", &[and, earlier, test], span)));
        }
        steps.extend(all);
        Ok(self.sequence(&steps))
    }

    /// `target .= value`, or `target .+= value` if there is an operator.
    pub(super) fn broadcast_assignment(
        &mut self,
        target: &Node,
        operator: Option<&str>,
        value: &Node,
        span: Span,
    ) -> Outcome<TermId> {
        let mut steps = Terms::new();
        let (destination, current) = match target.args_of(Head::Ref) {
            Some([collection, indices @ ..]) => {
                let collection = self.keep_expr(&mut steps, collection)?;
                let indices = self.indices(&mut steps, collection, indices)?;
                let [view, item] =
                    [(Sight::Plumbing, "dotview"), (Sight::Spelled, "getindex")].map(|(sight, function)| {
                        let args = self.indexing_arguments(&[collection], &indices);
                        self.library_call(sight, function, args, target.span)
                    });
                (self.keep(&mut steps, view), item)
            }
            _ => {
                let destination = self.keep_expr(&mut steps, target)?;
                (destination, if is_field_of_name(target) { self.expr(target)? } else { self.load(destination) })
            }
        };
        let operand = self.fused(value)?;
        let lazy = match operator {
            Some(operator) => {
                let function = self.read_symbol(operator, span)?;
                let function = self.power(operator, function, std::slice::from_ref(value));
                self.plumbing("broadcasted", &[function, current, operand], span)
            }
            None if is_dotted(value) => operand,
            None => {
                let identity = self.add(Term::Library("identity"), span);
                self.plumbing("broadcasted", &[identity, operand], span)
            }
        };
        let destination = self.load(destination);
        let stored = self.plumbing("materialize!", &[destination, lazy], span);
        Ok(self.after(steps, stored))
    }
}
