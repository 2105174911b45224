//! Sequences of statements, with their line numbers, and the control flow made of them.

use super::{Builder, Phrase, is_name, nodes, span_of};
use crate::ast::{Head, Kind, Literal, Node};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::token::Token;

pub type Statements = Vec<Phrase>;

/// A keyword, its condition and the statements that depend on it.
pub struct Branch {
    pub keyword: Token,
    pub condition: Phrase,
    pub body: Statements,
}

pub struct Catch {
    pub keyword: Token,
    pub variable: Option<Phrase>,
    pub body: Statements,
    /// The `else` block, which runs if nothing was thrown.
    pub otherwise: Option<Phrase>,
}

/// Each statement after its line number.
fn numbered(statements: Statements) -> Vec<Node> {
    statements.into_iter().flat_map(|statement| [Node::line(statement.span), statement.node]).collect()
}

/// The arguments and the span of a block that follows `header`. Even an empty one has a line number.
fn block_parts(header: Span, statements: Statements) -> (Vec<Node>, Span) {
    if statements.is_empty() {
        let span = Span { start: header.end, ..header };
        return (vec![Node::line(span)], span);
    }
    let span = span_of(&statements);
    (numbered(statements), span)
}

impl Builder<'_> {
    pub fn file(&self, lines: Statements) -> Node {
        self.expr(Head::Toplevel, numbered(lines), self.whole)
    }

    pub fn line_of_statements(&self, mut statements: Statements, last: Option<Phrase>) -> Phrase {
        statements.extend(last);
        let span = span_of(&statements);
        self.phrase(Head::Toplevel, nodes(statements), span)
    }

    pub(super) fn block(&self, header: Span, statements: Statements) -> Node {
        let (args, span) = block_parts(header, statements);
        self.expr(Head::Block, args, span)
    }

    /// The body of a definition, as a block that starts with the line of the definition itself.
    pub(super) fn body_at(&self, definition: Span, body: Node) -> Node {
        let span = body.span;
        let mut args = if body.is_expr(Head::Block) { body.into_args() } else { vec![body] };
        args.insert(0, Node::line(definition));
        self.expr(Head::Block, args, span)
    }

    pub fn clause(&self, keyword: Token, body: Statements) -> Phrase {
        let node = self.block(keyword.span, body);
        Phrase { span: keyword.span.to(node.span), node }
    }

    pub fn begin(&self, keyword: Token, body: Statements, end: Token) -> Phrase {
        self.phrase(Head::Block, block_parts(keyword.span, body).0, keyword.span.to(end.span))
    }

    pub fn quote(&self, keyword: Token, body: Statements, end: Token) -> Phrase {
        self.enclosed(Head::Quote, keyword, vec![self.begin(keyword, body, end)], end)
    }

    /// Each `elseif` is the last argument of the branch before it.
    pub fn conditional(&self, first: Branch, others: Vec<Branch>, otherwise: Option<Phrase>, end: Token) -> Phrase {
        let link = |head: Head, branch: Branch, rest: Option<Node>| {
            let body = self.block(branch.condition.span, branch.body);
            let condition = match head {
                Head::ElseIf => self.block(branch.keyword.span, vec![branch.condition]),
                _ => branch.condition.node,
            };
            self.expr(head, [condition, body].into_iter().chain(rest).collect(), branch.keyword.span.to(end.span))
        };
        let last = otherwise.map(|block| block.node);
        let rest = others.into_iter().rfold(last, |rest, branch| Some(link(Head::ElseIf, branch, rest)));
        link(Head::If, first, rest).into()
    }

    pub fn while_loop(&self, Branch { keyword, condition, body }: Branch, end: Token) -> Phrase {
        let body = self.loop_body(condition.span, body, end);
        self.enclosed(Head::While, keyword, vec![condition, body], end)
    }

    pub fn for_loop(&self, keyword: Token, mut ranges: Vec<Phrase>, body: Statements, end: Token) -> Phrase {
        let ranges = if ranges.len() == 1 { ranges.remove(0) } else { self.header_block(keyword, ranges) };
        let body = self.loop_body(ranges.span, body, end);
        self.enclosed(Head::For, keyword, vec![ranges, body], end)
    }

    /// A loop's body ends with the line of its `end`.
    fn loop_body(&self, header: Span, body: Statements, end: Token) -> Phrase {
        let (mut args, span) = block_parts(header, body);
        args.push(Node::line(end.span));
        self.phrase(Head::Block, args, span)
    }

    pub fn let_block(&self, keyword: Token, bindings: Option<Vec<Phrase>>, body: Statements, end: Token) -> Phrase {
        let mut bindings = bindings.unwrap_or_default();
        let is_plain =
            |binding: &Node| matches!(binding.kind, Kind::Symbol(_) | Kind::Expr(Head::Assign | Head::Decl, _));
        let bindings = match &bindings[..] {
            [only] if is_plain(&only.node) => bindings.remove(0),
            _ => self.header_block(keyword, bindings),
        };
        let body = self.block(bindings.span, body);
        self.enclosed(Head::Let, keyword, vec![bindings, body.into()], end)
    }

    /// The items after `for` or `let`, in a block without line numbers.
    fn header_block(&self, keyword: Token, items: Vec<Phrase>) -> Phrase {
        let span = if items.is_empty() { keyword.span } else { span_of(&items) };
        self.phrase(Head::Block, nodes(items), span)
    }

    /// The arguments are the body, the variable, and the `catch`, `finally` and `else` blocks.
    /// `false` stands for a part that is absent, unless it is among the last two and nothing follows it.
    pub fn try_block(&self, body: Phrase, catch: Option<Catch>, cleanup: Option<Phrase>, end: Token) -> Phrase {
        let span = body.span.to(end.span);
        if catch.is_none() && cleanup.is_none() {
            self.reject("this `try` needs a `catch` or a `finally` before its `end`", span);
        }
        let mut parts = vec![Some(body.node), None, None, cleanup.map(|block| block.node), None];
        if let Some(Catch { keyword, variable, body, otherwise }) = catch {
            if let Some(variable) = variable.as_ref().filter(|variable| !is_name(&variable.node)) {
                let error =
                    Diagnostic::syntax("only the exception's name can follow `catch` on its line", variable.span);
                self.report(error.with_hint("to start the handler here, write `catch;`"));
            }
            parts[1] = variable.map(|variable| variable.node);
            parts[2] = Some(self.block(keyword.span, body));
            parts[4] = otherwise.map(|block| block.node);
        }
        while parts.pop_if(|part| part.is_none()).is_some() {}
        let absent = || Node::literal(Literal::Bool(false), span);
        self.phrase(Head::Try, parts.into_iter().map(|part| part.unwrap_or_else(absent)).collect(), span)
    }

    pub fn return_statement(&self, keyword: Token, value: Option<Phrase>) -> Phrase {
        self.keyword_form(keyword, vec![value.unwrap_or_else(|| Node::literal(Literal::Nothing, keyword.span).into())])
    }

    pub fn do_block(
        &self,
        call: Phrase,
        keyword: Token,
        parameters: Option<Vec<Phrase>>,
        body: Statements,
        end: Token,
    ) -> Phrase {
        if !call.is_bare(Head::Call) && !call.is_bare(Head::MacroCall) {
            self.reject("`do` must follow a call, as in `map(items) do item`", keyword.span);
        }
        let parameters = match parameters {
            Some(parameters) => self.tuple(parameters),
            None => self.phrase(Head::Tuple, Vec::new(), keyword.span),
        };
        let body = self.block(parameters.span, body);
        let function = self.enclosed(Head::Lambda, keyword, vec![parameters, body.into()], end);
        self.phrase(Head::Do, vec![call.node, function.node], call.span.to(end.span))
    }
}
