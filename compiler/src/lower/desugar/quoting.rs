//! Quotes. Each evaluation builds a new tree, with the interpolated values in their places.

use fourtrack_lang::{Head, Kind, Node};
use fourtrack_runtime::ir::Passing;
use fourtrack_runtime::primitives::{NEW_STRUCT, TUPLE};
use fourtrack_runtime::{Outcome, Type};

use super::Builder;
use super::calls::CallArguments;
use crate::lower::tree::*;
use crate::syntax::to_value;
use crate::toplevel::{COPY_SYNTAX, NEW_EXPR};

impl Builder<'_> {
    pub(super) fn quotation(&mut self, quoted: &Node) -> Outcome<TermId> {
        match self.interpolated(quoted, 0)? {
            Some((_, Passing::Splat)) => {
                Err(self.error(quoted.span, "`$(...)` with a splat needs an expression around it"))
            }
            Some((term, _)) => Ok(term),
            None => self.copy_of(quoted),
        }
    }

    fn copy_of(&mut self, node: &Node) -> Outcome<TermId> {
        let value = self.constant(to_value(self.vm, node)?);
        Ok(if node.head().is_some() { self.primitive(&COPY_SYNTAX, &[value], node.span) } else { value })
    }

    /// An outer quote's `$$(items...)` leaves a `$` with any number of arguments, which are all put in its place.
    fn unquoted(&mut self, args: &[Node], node: &Node) -> Outcome<(TermId, Passing)> {
        match args {
            [only] => self.argument(only),
            _ => self.positional(args).map(|items| (self.primitive_with(&TUPLE, items, node.span), Passing::Splat)),
        }
    }

    /// The code that builds `node`, unless nothing is interpolated into it. `depth` counts the quotes within the quote.
    fn interpolated(&mut self, node: &Node, depth: usize) -> Outcome<Option<(TermId, Passing)>> {
        self.vm.check_stack()?;
        let (head, args, depth) = match &node.kind {
            Kind::Expr(Head::Interpolate, args) if depth == 0 => return self.unquoted(args, node).map(Some),
            Kind::Expr(head @ Head::Interpolate, args) => (head, args, depth.saturating_sub(1)),
            Kind::Expr(head @ Head::Quote, args) => (head, args, depth + 1),
            Kind::Expr(head, args) => (head, args, depth),
            Kind::QuoteNode(quoted) => {
                let Some(value) = self.interpolated(quoted, depth)? else { return Ok(None) };
                let args = CallArguments(vec![(self.type_constant(Type::QUOTE_NODE), Passing::Plain), value]);
                return Ok(Some((self.primitive_with(&NEW_STRUCT, args, node.span), Passing::Plain)));
            }
            _ => return Ok(None),
        };
        let built = args.iter().map(|arg| self.interpolated(arg, depth)).collect::<Outcome<Vec<_>>>()?;
        if built.iter().all(Option::is_none) {
            return Ok(None);
        }
        let mut parts = CallArguments::plain(&[self.symbol(self.vm.symbol(head.name()))]);
        for (arg, built) in args.iter().zip(built) {
            parts.0.push(built.map_or_else(|| self.copy_of(arg).map(|copy| (copy, Passing::Plain)), Ok)?);
        }
        Ok(Some((self.primitive_with(&NEW_EXPR, parts, node.span), Passing::Plain)))
    }
}
