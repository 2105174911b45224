//! Names, literals, quotes and macro calls.

use super::{Builder, Group, Phrase, Statements, nodes, span_through};
use crate::ast::{Head, Kind, Literal, Name, Node};
use crate::diagnostic::Diagnostic;
use crate::literal;
use crate::names::normalize;
use crate::source::Span;
use crate::token::Token;

/// The symbol that a name's text stands for.
fn spelling(text: &str) -> Name {
    let quoted = |prefix: &str| text.strip_prefix(prefix).filter(|rest| rest.starts_with('"'));
    if let Some(quoted) = quoted("var") {
        literal::raw_string(quoted).into()
    } else if let Some(quoted) = quoted("@var") {
        format!("@{}", literal::raw_string(quoted)).into()
    } else if text == "@." {
        "@__dot__".into()
    } else {
        normalize(text).into()
    }
}

impl Builder<'_> {
    pub fn symbol(&self, token: Token) -> Phrase {
        Node::symbol(spelling(self.text(token)), token.span).into()
    }

    pub fn name(&self, token: Token) -> Phrase {
        match self.text(token) {
            "true" => Node::literal(Literal::Bool(true), token.span).into(),
            "false" => Node::literal(Literal::Bool(false), token.span).into(),
            _ => self.symbol(token),
        }
    }

    pub fn dotted_name(&self, token: Token) -> Phrase {
        let operator = Node::symbol(spelling(&self.text(token)[1..]), token.span);
        self.phrase(Head::Dot, vec![operator], token.span)
    }

    pub fn number(&self, token: Token) -> Phrase {
        self.decoded(literal::number(self.text(token), token.span), token.span).into()
    }

    pub fn character(&self, token: Token) -> Phrase {
        self.decoded(literal::character(self.text(token), token.span), token.span).into()
    }

    fn decoded(&self, literal: Result<Literal, Diagnostic>, span: Span) -> Node {
        Node::literal(literal.map_err(|error| self.report(error)).unwrap_or(Literal::Nothing), span)
    }

    pub fn string(&self, open: Token, first: Token, rest: Vec<(Phrase, Token)>, close: Token) -> Phrase {
        let span = open.span.to(close.span);
        let texts = rest.iter().map(|&(_, text)| self.text(text));
        let layout = literal::Layout::new(self.text(open), self.text(first), texts);
        let piece = |token: Token, is_first: bool, span: Span| {
            self.decoded(literal::string_piece(self.text(token), token.span, layout, is_first), span)
        };
        if rest.is_empty() {
            return piece(first, true, span).into();
        }
        let is_empty = |node: &Node| matches!(node.as_literal(), Some(Literal::String(bytes)) if bytes.is_empty());
        let mut parts = vec![piece(first, true, first.span)];
        for (spliced, text) in rest {
            parts.extend([spliced.node, piece(text, false, text.span)]);
        }
        parts.retain(|part| !is_empty(part));
        self.phrase(Head::String, parts, span)
    }

    /// The `( )` after a `$` in a string.
    pub fn interpolation(&self, open: Token, groups: Vec<Group>, close: Token) -> Phrase {
        if !matches!(&groups[..], [group] if group.only_item().is_some_and(|item| !item.is_bare_generator())) {
            self.reject("`$( )` in a string must hold exactly one expression", open.span.to(close.span));
        }
        let inner = self.parentheses(open, groups, close);
        match inner.node.as_literal() {
            // The wrapper tells a spliced literal from the text around it.
            Some(Literal::String(_)) => self.phrase(Head::String, vec![inner.node], inner.span),
            _ => inner,
        }
    }

    pub fn quoted(&self, mark: Token, code: Phrase) -> Phrase {
        let span = mark.span.to(code.span);
        match code.node.kind {
            Kind::Expr(..) | Kind::QuoteNode(_) | Kind::Literal(Literal::Bool(_)) => {
                self.phrase(Head::Quote, vec![code.node], span)
            }
            _ => Node::quote_node(code.node, span).into(),
        }
    }

    pub fn quote_node(&self, quoted: Phrase) -> Phrase {
        Node::quote_node(quoted.node, quoted.span).into()
    }

    pub fn macro_call(&self, name: Token, arguments: Vec<Phrase>) -> Phrase {
        let span = span_through(name.span, &arguments);
        self.apply_macro(self.macro_name(name), nodes(arguments), span)
    }

    pub fn macro_with_parentheses(&self, name: Token, groups: Vec<Group>, close: Token) -> Phrase {
        let arguments = self.arguments(&Head::MacroCall, groups);
        self.apply_macro(self.macro_name(name), arguments, name.span.to(close.span))
    }

    /// The block form of `@with` gives the same tree as `@with overlays begin ... end`.
    pub fn with_block(&self, name: Token, overlays: Phrase, newline: Token, body: Statements, end: Token) -> Phrase {
        self.macro_call(name, vec![overlays, self.begin(newline, body, end)])
    }

    /// `r"text"i` calls `@r_str`, and a command in backticks calls `@cmd`.
    pub fn string_macro(&self, prefix: Option<Token>, quoted: Token, flags: Option<Token>) -> Phrase {
        let first = prefix.unwrap_or(quoted).span;
        let suffix = if self.text(quoted).starts_with('`') { "cmd" } else { "str" };
        let name = match prefix {
            Some(prefix) => format!("@{}_{suffix}", normalize(self.text(prefix))),
            None => format!("@{suffix}"),
        };
        let mut arguments = vec![Node::string(literal::raw_string(self.text(quoted)), quoted.span)];
        arguments.extend(flags.map(|flags| match self.text(flags) {
            digits if digits.starts_with(|first: char| first.is_ascii_digit()) => self.number(flags).node,
            letters => Node::string(letters, flags.span),
        }));
        self.apply_macro(Node::symbol(name, first), arguments, first.to(flags.unwrap_or(quoted).span))
    }

    pub fn documented(&self, docstring: Phrase, subject: Phrase) -> Phrase {
        let span = docstring.span.to(subject.span);
        self.apply_macro(Node::symbol("@doc", docstring.span), nodes([docstring, subject]), span)
    }

    /// `Module.@name arguments`, which was read as a field of the module.
    pub fn qualified_macro(&self, module: Phrase, call: Phrase) -> Phrase {
        let span = module.span.to(call.span);
        let mut args = call.node.into_args();
        if !args.is_empty() {
            let name = args.remove(0);
            if name.as_symbol().is_none() {
                self.reject("`@` must come before the first or the last part of a macro's name", name.span);
            }
            args.insert(0, self.field(module, self.quote_node(name.into())).node);
        }
        self.phrase(Head::MacroCall, args, span)
    }

    fn apply_macro(&self, name: Node, arguments: Vec<Node>, span: Span) -> Phrase {
        self.phrase(Head::MacroCall, [name, Node::line(span)].into_iter().chain(arguments).collect(), span)
    }

    /// `@A.B.name` is `A.B.@name`.
    fn macro_name(&self, token: Token) -> Node {
        let text = self.text(token);
        let is_path = |(modules, _): &(&str, &str)| !text.ends_with(['"', '.']) && !modules.is_empty();
        let Some((modules, name)) = text[1..].rsplit_once('.').filter(is_path) else { return self.symbol(token).node };
        let symbol = |text: &str| Phrase::from(Node::symbol(spelling(text), token.span));
        let parts = modules.split('.').map(symbol).chain([symbol(&format!("@{name}"))]);
        parts.reduce(|path, part| self.field(path, self.quote_node(part))).unwrap_or_else(|| symbol(text)).node
    }
}
