//! The grammar's actions. They give each construct the shape that Julia's `Expr` has for it, and reject
//! what the grammar lets through, with a better message than the grammar could give.

mod arrays;
mod atoms;
mod blocks;
mod definitions;
mod lists;
mod operators;

use std::cell::RefCell;

pub use self::arrays::Cells;
pub use self::blocks::{Branch, Catch, Statements};
pub use self::lists::{Group, Loop};
use crate::ast::{Head, Kind, Literal, MAX_HEIGHT, Node};
use crate::diagnostic::{Diagnostic, MAX_FAULTS};
use crate::source::Span;
use crate::token::Token;

/// A node as it was written. Trees keep no parentheses, yet these matter while building:
/// `[x for x in xs]` is a comprehension, and `[(x for x in xs)]` holds one generator.
pub struct Phrase {
    node: Node,
    /// Includes the parentheses around the node.
    span: Span,
}

impl Phrase {
    fn is_parenthesized(&self) -> bool {
        self.span != self.node.span
    }

    /// Is it an `Expr` with that head, and not in parentheses?
    fn is_bare(&self, head: Head) -> bool {
        !self.is_parenthesized() && self.node.is_expr(head)
    }
}

impl From<Node> for Phrase {
    fn from(node: Node) -> Phrase {
        Phrase { span: node.span, node }
    }
}

fn nodes(phrases: impl IntoIterator<Item = Phrase>) -> Vec<Node> {
    phrases.into_iter().map(|phrase| phrase.node).collect()
}

/// From `first` to the last of `phrases`.
fn span_through(first: Span, phrases: &[Phrase]) -> Span {
    phrases.last().map_or(first, |last| first.to(last.span))
}

/// The span of a list that the grammar never leaves empty.
fn span_of(phrases: &[Phrase]) -> Span {
    span_through(phrases[0].span, phrases)
}

/// A name, or a `$` that will put one there.
fn is_name(node: &Node) -> bool {
    matches!(node.kind, Kind::Symbol(_) | Kind::Expr(Head::Interpolate, _))
}

/// Actions can't fail. They note their errors here and go on, which keeps the grammar plain.
pub struct Builder<'a> {
    text: &'a str,
    whole: Span,
    errors: RefCell<Vec<Diagnostic>>,
}

impl<'a> Builder<'a> {
    pub fn new(text: &'a str, whole: Span) -> Builder<'a> {
        Builder { text, whole, errors: RefCell::default() }
    }

    pub fn into_errors(self) -> Vec<Diagnostic> {
        self.errors.into_inner()
    }

    fn text(&self, token: Token) -> &'a str {
        &self.text[token.span.range()]
    }

    fn report(&self, error: Diagnostic) {
        let mut errors = self.errors.borrow_mut();
        if errors.len() <= MAX_FAULTS {
            errors.push(error);
        }
    }

    fn reject(&self, message: impl AsRef<str>, span: Span) {
        self.report(Diagnostic::syntax(message, span));
    }

    /// Every `Expr` is made here, so none is ever too tall to drop.
    fn expr(&self, head: Head, args: Vec<Node>, span: Span) -> Node {
        let node = Node::expr(head, args, span);
        if node.height() <= MAX_HEIGHT {
            return node;
        }
        let message = format!("this code is nested or chained more than {MAX_HEIGHT} levels deep, which is the limit");
        self.report(
            Diagnostic::syntax(message, Span { end: span.start, ..span }).with_hint("split it into several statements"),
        );
        Node::literal(Literal::Nothing, span)
    }

    fn phrase(&self, head: Head, args: Vec<Node>, span: Span) -> Phrase {
        self.expr(head, args, span).into()
    }

    /// An `Expr` that runs from one token to another.
    pub fn enclosed(&self, head: Head, first: Token, args: Vec<Phrase>, last: Token) -> Phrase {
        self.phrase(head, nodes(args), first.span.to(last.span))
    }

    /// An `Expr` whose head is the keyword that starts it.
    pub fn keyword_form(&self, keyword: Token, args: Vec<Phrase>) -> Phrase {
        let span = span_through(keyword.span, &args);
        self.phrase(Head::from_name(self.text(keyword)), nodes(args), span)
    }
}
