//! Definitions of functions, types and modules, and declarations of names.

use super::operators::is_signature;
use super::{Builder, Phrase, Statements, is_name, nodes, span_of, span_through};
use crate::ast::{Head, Kind, Literal, Node};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::token::Token;

impl Builder<'_> {
    /// A `function` or a `macro`.
    pub fn function(&self, keyword: Token, header: Phrase, body: Statements, end: Token) -> Phrase {
        let head = Head::from_name(self.text(keyword));
        if body.is_empty() && is_name(&header.node) && !header.is_parenthesized() {
            return self.enclosed(head, keyword, vec![header], end);
        }
        let body = self.body_at(keyword.span, self.block(header.span, body));
        self.enclosed(head, keyword, vec![self.signature(header).into(), body.into()], end)
    }

    /// In a header, `where` covers the whole signature even after a result type, and parentheses
    /// always hold a list of parameters.
    fn signature(&self, header: Phrase) -> Node {
        let whole = header.span;
        let mut clauses = Vec::new();
        let core = peel_where(header.node, whole.start, &mut clauses);
        let span = core.span;
        let mut signature = match core.kind {
            Kind::Expr(Head::Decl, mut args) if span.start == whole.start && args.len() == 2 => {
                let mut result = args.remove(1);
                if result.span.end == span.end {
                    let start = result.span.start;
                    result = peel_where(result, start, &mut clauses);
                }
                let end = if clauses.is_empty() { span } else { result.span };
                self.expr(Head::Decl, vec![self.callable(args.remove(0), whole), result], span.to(end))
            }
            _ => self.callable(core, whole),
        };
        for (variables, span) in clauses.into_iter().rev() {
            signature = self.expr(Head::Where, std::iter::once(signature).chain(variables).collect(), whole.to(span));
        }
        signature
    }

    /// The part of a header that has the parameters.
    fn callable(&self, node: Node, header: Span) -> Node {
        let span = node.span;
        let is_parenthesized = span.start != header.start;
        match node.head() {
            Some(Head::Tuple | Head::MacroCall) => node,
            Some(Head::Splat) if is_parenthesized => node,
            _ if is_signature(&node) => node,
            // `(x; keyword)` was read as a block.
            Some(Head::Block) if self.text[span.range()].starts_with('(') => {
                let mut items = node.into_args().into_iter().filter(|item| !item.is_line());
                let positional = items.next();
                let keywords = self.expr(Head::Parameters, items.map(|item| self.keyword(item)).collect(), span);
                self.expr(Head::Tuple, std::iter::once(keywords).chain(positional).collect(), span)
            }
            _ if is_parenthesized => self.expr(Head::Tuple, vec![node], span),
            _ => {
                let error = Diagnostic::syntax("expected a name and a list of parameters", span);
                self.report(error.with_hint("write `name(parameters)`, or `name()` if there are none"));
                node
            }
        }
    }

    pub fn struct_type(&self, keyword: Token, name: Phrase, fields: Statements, end: Token) -> Phrase {
        let is_mutable = Node::literal(Literal::Bool(self.text(keyword) != "struct"), keyword.span);
        let fields = self.block(name.span, fields);
        let span = fields.span;
        // A field shares the line number of its docstring.
        let mut args = fields.into_args();
        args.dedup_by(|next, previous| next.is_line() && is_string(previous));
        let fields = self.expr(Head::Block, args, span);
        self.enclosed(Head::Struct, keyword, vec![is_mutable.into(), name, fields.into()], end)
    }

    pub fn module(&self, keyword: Token, name: Phrase, body: Statements, end: Token) -> Phrase {
        self.expect_name(&name);
        let uses_base = Node::literal(Literal::Bool(self.text(keyword) == "module"), keyword.span);
        let body = self.body_at(keyword.span, self.block(name.span, body));
        self.enclosed(Head::Module, keyword, vec![uses_base.into(), name, body.into()], end)
    }

    /// `const`, `global` or `local`. With two of them, `const` is the outer one.
    pub fn declaration(&self, keyword: Token, subject: Phrase) -> Phrase {
        let span = keyword.span.to(subject.span);
        let head = Head::from_name(self.text(keyword));
        match (&head, subject.node.as_expr()) {
            (Head::Const, Some((Head::Assign, _))) => {}
            (Head::Const, Some((Head::Global | Head::Local, [inner]))) if inner.is_expr(Head::Assign) => {}
            (Head::Const, _) => self.reject("a constant needs a value, as in `const name = value`", span),
            (_, Some((Head::Tuple, _))) => return self.phrase(head, subject.node.into_args(), span),
            (_, Some((Head::Const, _))) => {
                return self.phrase(Head::Const, vec![self.expr(head, subject.node.into_args(), span)], span);
            }
            _ => {}
        }
        self.phrase(head, vec![subject.node], span)
    }

    pub fn export(&self, keyword: Token, names: Vec<Phrase>) -> Phrase {
        for name in names.iter() {
            self.expect_name(name);
        }
        self.keyword_form(keyword, names)
    }

    pub fn import(&self, keyword: Token, paths: Vec<Phrase>) -> Phrase {
        if self.text(keyword) == "using"
            && let Some(renamed) = paths.iter().find(|path| path.node.is_expr(Head::As))
        {
            let error = Diagnostic::syntax("`using` can't rename a module", renamed.span);
            self.report(error.with_hint("write `import Module as Name`"));
        }
        self.keyword_form(keyword, paths)
    }

    pub fn import_from(&self, keyword: Token, module: Phrase, mut names: Vec<Phrase>) -> Phrase {
        let span = span_through(module.span, &names);
        names.insert(0, module);
        self.keyword_form(keyword, vec![self.phrase(Head::from_name(":"), nodes(names), span)])
    }

    pub fn renamed(&self, path: Phrase, name: Phrase) -> Phrase {
        self.expect_name(&name);
        let span = path.span.to(name.span);
        self.phrase(Head::As, nodes([path, name]), span)
    }

    /// `..A.b` has a symbol for each leading dot and for each name.
    pub fn path(&self, dots: Vec<Token>, names: Vec<Phrase>) -> Phrase {
        let mut parts: Vec<Phrase> = Vec::new();
        for dots in dots {
            parts.extend(dots.span.range().map(|_| Node::symbol(".", dots.span).into()));
        }
        for name in names {
            let name = match name.node.kind {
                Kind::QuoteNode(quoted) => Phrase { node: *quoted, span: name.span },
                _ => name,
            };
            self.expect_name(&name);
            parts.push(name);
        }
        let span = span_of(&parts);
        self.phrase(Head::Dot, nodes(parts), span)
    }

    fn expect_name(&self, phrase: &Phrase) {
        if !is_name(&phrase.node) {
            self.reject("expected a name", phrase.span);
        }
    }
}

fn is_string(node: &Node) -> bool {
    matches!(node.kind, Kind::Literal(Literal::String(_)) | Kind::Expr(Head::String, _))
}

/// Strips the `where` clauses that are not in parentheses, and adds their variables and spans to `clauses`.
fn peel_where(mut node: Node, start: u32, clauses: &mut Vec<(Vec<Node>, Span)>) -> Node {
    while node.is_expr(Head::Where) && node.span.start == start {
        let span = node.span;
        let mut variables = node.into_args();
        node = variables.remove(0);
        clauses.push((variables, span));
    }
    node
}
