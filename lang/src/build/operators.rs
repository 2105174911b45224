//! Operator expressions.

use super::{Builder, Phrase, nodes, span_of};
use crate::ast::{Head, Node};
use crate::names::normalize;
use crate::operators::{Precedence, precedence};
use crate::source::Span;
use crate::token::{Terminal, Token};

/// Is this a call, perhaps with a result type and `where` clauses around it?
pub(super) fn is_signature(mut node: &Node) -> bool {
    loop {
        match node.as_expr() {
            Some((Head::Where, [inner, ..]) | (Head::Decl, [inner, _])) => node = inner,
            _ => return node.is_expr(Head::Call),
        }
    }
}

impl Builder<'_> {
    /// Most operators call a function. Those that are syntax become the head of the `Expr`.
    fn apply(&self, operator: Token, operands: Vec<Node>, span: Span) -> Phrase {
        let name = normalize(self.text(operator));
        let is_syntax = match &*name {
            "&&" | "||" | ".&&" | ".||" | "<:" | ">:" | "-->" | "::" | "..." | "'" => true,
            "$" | "&" => operands.len() == 1,
            "~" | ".~" => false,
            _ => operator.kind == Terminal::Assign && precedence(&name) == Some(Precedence::Assignment),
        };
        if is_syntax {
            return self.phrase(Head::from_name(&name), operands, span);
        }
        let mut args = operands;
        args.insert(0, Node::symbol(name, operator.span));
        self.phrase(Head::Call, args, span)
    }

    pub fn prefix(&self, operator: Token, operand: Phrase) -> Phrase {
        self.apply(operator, vec![operand.node], operator.span.to(operand.span))
    }

    pub fn postfix(&self, operand: Phrase, operator: Token) -> Phrase {
        self.apply(operator, vec![operand.node], operand.span.to(operator.span))
    }

    pub fn binary(&self, left: Phrase, operator: Token, right: Phrase) -> Phrase {
        let span = left.span.to(right.span);
        let defines_method = self.text(operator) == "=" && is_signature(&left.node);
        let right = if defines_method { self.body_at(left.span, right.node) } else { right.node };
        self.apply(operator, vec![left.node, right], span)
    }

    /// Operators of one tier, from left to right. A run of `+`, `*` or `++` is one call, and so is `a:b:c`.
    pub fn chain(&self, first: Phrase, rest: Vec<(Token, Phrase)>) -> Phrase {
        let mut result = first;
        let mut rest = rest.into_iter().peekable();
        while let Some((operator, second)) = rest.next() {
            let text = self.text(operator);
            let most_operands = match text {
                "+" | "*" | "++" => usize::MAX,
                ":" => 3,
                _ => 2,
            };
            let mut span = result.span.to(second.span);
            let mut operands = Vec::with_capacity(3);
            operands.extend([result.node, second.node]);
            while operands.len() < most_operands
                && let Some((_, next)) = rest.next_if(|&(next, _)| self.text(next) == text)
            {
                span = span.to(next.span);
                operands.push(next.node);
            }
            result = self.apply(operator, operands, span);
        }
        result
    }

    pub fn comparison(&self, first: Phrase, rest: Vec<(Token, Phrase)>) -> Phrase {
        if rest.len() == 1 {
            return self.chain(first, rest);
        }
        let mut parts = vec![first];
        parts.extend(rest.into_iter().flat_map(|(operator, operand)| [self.symbol(operator), operand]));
        let span = span_of(&parts);
        self.phrase(Head::Comparison, nodes(parts), span)
    }

    pub fn juxtaposition(&self, mut factors: Vec<Phrase>, last: Phrase) -> Phrase {
        factors.push(last);
        let span = span_of(&factors);
        factors.insert(0, Node::symbol("*", span).into());
        self.phrase(Head::Call, nodes(factors), span)
    }

    pub fn choice(&self, condition: Phrase, chosen: Phrase, otherwise: Phrase) -> Phrase {
        let span = condition.span.to(otherwise.span);
        self.phrase(Head::If, nodes([condition, chosen, otherwise]), span)
    }

    pub fn lambda(&self, parameters: Phrase, body: Phrase) -> Phrase {
        let span = parameters.span.to(body.span);
        self.phrase(Head::Lambda, vec![parameters.node, self.body_at(parameters.span, body.node)], span)
    }

    pub fn field(&self, object: Phrase, name: Phrase) -> Phrase {
        let span = object.span.to(name.span);
        self.phrase(Head::Dot, nodes([object, name]), span)
    }

    /// After a `::`, the clause belongs to the type: `x::Vector{T} where T` is `x::(Vector{T} where T)`.
    pub fn where_clause(&self, subject: Phrase, variables: Phrase) -> Phrase {
        let whole = subject.span.to(variables.span);
        let mut body = subject.node;
        let mut start = whole.start;
        let mut enclosing = Vec::new();
        for _ in 0..levels_to_final_type(&body, subject.span.end) {
            let span = body.span.to(whole);
            let head = body.head().cloned().unwrap_or(Head::Decl);
            let mut args = body.into_args();
            body = args.remove(args.len() - 1);
            // Parentheses around the type belong to the clause.
            let opening =
                self.text[..body.span.start as usize].trim_end_matches(|it: char| it == '(' || it.is_whitespace());
            start = opening.len() as u32;
            enclosing.push((head, args, span));
        }
        let mut args =
            if variables.node.is_expr(Head::Braces) { variables.node.into_args() } else { vec![variables.node] };
        args.insert(0, body);
        let clause = self.expr(Head::Where, args, Span { start, ..whole });
        let enclose = |inner: Node, (head, mut args, span): (Head, Vec<Node>, Span)| {
            args.push(inner);
            self.expr(head, args, span)
        };
        enclosing.into_iter().rfold(clause, enclose).into()
    }
}

/// How deep in `node` the type of a `::` lies that runs up to `end`, as in `-x::T`. It is 0 if there is none.
fn levels_to_final_type(mut node: &Node, end: u32) -> usize {
    let mut levels = 1;
    loop {
        match node.as_expr().filter(|_| node.span.end == end) {
            Some((Head::Decl, _)) => return levels,
            Some((Head::Call, [.., last])) => (node, levels) = (last, levels + 1),
            _ => return 0,
        }
    }
}
