//! What commas and semicolons separate: tuples, arguments, parameters of types, and generators.

use super::{Builder, Phrase, nodes, span_of};
use crate::ast::{Head, Kind, Literal, Node};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::token::Token;

/// The items between two semicolons of a list.
pub struct Group {
    items: Vec<Phrase>,
    has_comma: bool,
}

impl Group {
    pub fn new(mut items: Vec<Phrase>, last: Option<Phrase>) -> Group {
        let has_comma = !items.is_empty();
        items.extend(last);
        Group { items, has_comma }
    }

    pub(super) fn only_item(&self) -> Option<&Phrase> {
        self.items.first().filter(|_| !self.has_comma)
    }
}

/// One `for` of a generator.
pub struct Loop {
    pub ranges: Vec<Phrase>,
    pub filter: Option<Phrase>,
}

impl Phrase {
    pub(super) fn is_bare_generator(&self) -> bool {
        self.is_bare(Head::Generator) || self.is_bare(Head::Flatten)
    }
}

impl Builder<'_> {
    pub fn tuple(&self, items: Vec<Phrase>) -> Phrase {
        let span = span_of(&items);
        self.phrase(Head::Tuple, nodes(items), span)
    }

    /// `(a)` is `a`, `(a; b)` is a block, and the rest are tuples.
    pub fn parentheses(&self, open: Token, mut groups: Vec<Group>, close: Token) -> Phrase {
        let span = open.span.to(close.span);
        let has_comma = groups.iter().any(|group| group.has_comma);
        let is_tuple = has_comma
            || match groups[0].items.first() {
                Some(first) => groups.len() > 1 && first.node.is_expr(Head::Splat),
                None => groups.len() <= 2 || groups.iter().any(|group| !group.items.is_empty()),
            };
        if is_tuple {
            return self.phrase(Head::Tuple, self.arguments(&Head::Tuple, groups), span);
        }
        if groups.len() == 1 {
            return Phrase { node: groups[0].items.remove(0).node, span };
        }
        let statements = groups.into_iter().flat_map(|group| group.items);
        let numbered = statements.flat_map(|statement| [Node::line(statement.span), statement.node]);
        self.phrase(Head::Block, numbered.skip(1).collect(), span)
    }

    pub fn call(&self, callee: Phrase, groups: Vec<Group>, close: Token) -> Phrase {
        let span = callee.span.to(close.span);
        let is_number =
            |literal: &Literal| !matches!(literal, Literal::Bool(_) | Literal::Char(_) | Literal::String(_));
        if callee.node.as_literal().is_some_and(is_number) {
            let open = Token { span: Span { start: callee.span.end, ..close.span }, ..close };
            return self.juxtaposition(vec![callee], self.parentheses(open, groups, close));
        }
        match callee.node.as_symbol().map(|name| &**name) {
            Some(bound @ ("<:" | ">:")) if !callee.is_parenthesized() => {
                self.phrase(Head::from_name(bound), self.arguments(&Head::Call, groups), span)
            }
            _ => self.applied(Head::Call, callee, groups, close),
        }
    }

    pub fn curly(&self, generic: Phrase, groups: Vec<Group>, close: Token) -> Phrase {
        self.applied(Head::Curly, generic, groups, close)
    }

    pub fn broadcast(&self, function: Phrase, open: Token, groups: Vec<Group>, close: Token) -> Phrase {
        self.field(function, self.phrase(Head::Tuple, self.arguments(&Head::Call, groups), open.span.to(close.span)))
    }

    /// A value and the list that follows it.
    pub(super) fn applied(&self, head: Head, subject: Phrase, groups: Vec<Group>, close: Token) -> Phrase {
        let mut args = self.arguments(&head, groups);
        args.insert(0, subject.node);
        self.phrase(head, args, subject.span.to(close.span))
    }

    /// The items of a list, as an `Expr` with this `head` holds them. What follows a semicolon comes
    /// first, as `parameters`. In some lists, `name = value` is a `kw` rather than an assignment.
    pub(super) fn arguments(&self, head: &Head, groups: Vec<Group>) -> Vec<Node> {
        let mut parameters: Option<Node> = None;
        for (index, group) in groups.into_iter().enumerate().rev() {
            let takes_keywords = match index {
                0 => matches!(head, Head::Call | Head::Ref),
                _ => matches!(head, Head::Call | Head::MacroCall | Head::Tuple),
            };
            let own = if group.items.is_empty() { Span::NONE } else { span_of(&group.items) };
            let later = parameters.as_ref().map_or(Span::NONE, |later| later.span);
            let span = own.or(later).to(later.or(own));
            let mut args = Vec::with_capacity(group.items.len() + 2);
            args.extend(parameters.take());
            args.extend(
                group.items.into_iter().map(|item| if takes_keywords { self.keyword(item.node) } else { item.node }),
            );
            if index == 0 {
                return args;
            }
            parameters = Some(self.expr(Head::Parameters, args, span));
        }
        Vec::new()
    }

    pub(super) fn keyword(&self, item: Node) -> Node {
        match item.kind {
            Kind::Expr(Head::Assign, args) => self.expr(Head::Kw, args, item.span),
            _ => item,
        }
    }

    /// The last `for` is the innermost generator, and each one around it is flattened.
    pub fn generator(&self, element: Phrase, outer: Vec<Loop>, innermost: Loop) -> Phrase {
        let span = element.span.to(innermost.filter.as_ref().map_or(span_of(&innermost.ranges), |filter| filter.span));
        let generate = |element: Node, Loop { ranges, filter }: Loop| {
            let mut args = vec![element];
            match filter {
                Some(filter) => {
                    let span = ranges[0].span.to(filter.span);
                    args.push(self.expr(Head::Filter, nodes(std::iter::once(filter).chain(ranges)), span));
                }
                None => args.extend(nodes(ranges)),
            }
            self.expr(Head::Generator, args, span)
        };
        let flatten = |inner: Node, around: Loop| self.expr(Head::Flatten, vec![generate(inner, around)], span);
        outer.into_iter().rfold(generate(element.node, innermost), flatten).into()
    }

    /// `item in items`, `item ∈ items` and `item = items` all become an assignment.
    pub fn iteration(&self, outer: Option<Token>, variable: Phrase, operator: Token, items: Phrase) -> Phrase {
        if !matches!(self.text(operator), "in" | "∈" | "=") {
            let message = format!("expected `in` after the loop's variable, found `{}`", self.text(operator));
            self.report(Diagnostic::syntax(message, operator.span).with_hint("to loop on a condition, use `while`"));
        }
        let variable = match outer {
            Some(outer) => self.keyword_form(outer, vec![variable]),
            None => variable,
        };
        let span = variable.span.to(items.span);
        self.phrase(Head::Assign, nodes([variable, items]), span)
    }
}
