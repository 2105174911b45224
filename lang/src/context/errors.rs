//! The errors that only the context pass can explain, because it knows what is open and where that began.

use super::frame::{Construct, Frame};
use super::{Pass, Step};
use crate::ast::MAX_NESTING;
use crate::diagnostic::Diagnostic;
use crate::lexer::LexemeKind;
use crate::source::Span;
use crate::token::Terminal;

impl Pass<'_> {
    fn found(&self) -> String {
        self.peek(0).describe(self.text)
    }

    fn error_here(&self, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::syntax(message, self.peek(0).place())
    }

    fn opener_span(&self, frame: &Frame) -> Span {
        self.tokens[frame.opener].span
    }

    pub(super) fn unexpected(&self) -> Diagnostic {
        self.error_here(format!("unexpected {}", self.found()))
    }

    pub(super) fn too_deep(&self) -> Diagnostic {
        let message = format!("this code is nested more than {MAX_NESTING} levels deep, which is the limit");
        Diagnostic::syntax(message, self.opener_span(&self.frame))
            .with_hint("move the inner parts into variables or functions")
    }

    pub(super) fn missing_left_operand(&self) -> Diagnostic {
        let error = self.error_here(format!("expected an expression before {}", self.found()));
        if self.starts_line() && self.follows(Terminal::Separator) {
            return error.with_hint("to continue an expression, put the operator at the end of the line before");
        }
        error
    }

    pub(super) fn detached_bracket(&self) -> Diagnostic {
        if self.starts_line() {
            return self.missing_separator();
        }
        self.error_here(format!("no space may come before this {}", self.found()))
            .with_hint("remove the space to call or index, or else put an operator or a comma there")
    }

    pub(super) fn missing_otherwise(&self) -> Diagnostic {
        let error = self
            .error_here(format!("expected the `:` of `a ? b : c`, found {}", self.found()))
            .with_secondary(self.opener_span(&self.frame), "this `?` needs a `:`");
        if self.peek(0).kind == LexemeKind::EndOfInput { error.unfinished() } else { error }
    }

    /// An operand follows another with nothing between them.
    pub(super) fn missing_separator(&self) -> Diagnostic {
        let found = self.found();
        let error = match (self.frame.construct, self.closing_text(&self.frame)) {
            (Construct::Choice, _) => self.missing_otherwise(),
            (Construct::List | Construct::Array, Some(closer)) => self
                .error_here(format!("expected a comma or `{closer}` before {found}"))
                .with_secondary(self.opener_span(&self.frame), "this bracket is still open"),
            (Construct::Header, _) => self.error_here(format!("expected a comma or `;` before {found}")),
            _ => self.error_here(format!("unexpected {found} after a complete expression")),
        };
        // A string that lacks its closing quote runs on to the quote that was meant to open the next.
        if self.follows(Terminal::StringClose) && !self.peek(0).spaced {
            let quote = self.tokens[self.last_string].span;
            return if self.text[quote.to(self.peek(0).span).range()].contains('\n') {
                error.with_secondary(quote, "the string before it starts here: is its closing quote missing?")
            } else {
                error.with_hint("write `\\\"` for a quote inside a string, and `*` to join strings")
            };
        }
        error
    }

    /// A closing bracket or keyword does not belong to the innermost frame.
    pub(super) fn mismatched_closer(&self) -> Diagnostic {
        let found = self.found();
        match self.closing_text(&self.frame) {
            Some(":") => self.missing_otherwise(),
            Some(closer) => {
                let label = format!("this `{}` is still open", self.opener_text(&self.frame));
                self.error_here(format!("expected `{closer}`, found {found}"))
                    .with_secondary(self.opener_span(&self.frame), label)
            }
            None => self.error_here(match self.peek_text(0) {
                "else" | "elseif" => format!("this {found} belongs to no `if`"),
                "catch" | "finally" => format!("this {found} belongs to no `try`"),
                _ => format!("this {found} has nothing to close"),
            }),
        }
    }

    /// Called at the end of the input.
    pub(super) fn check_all_closed(&self) -> Step {
        let mut frames = std::iter::once(&self.frame).chain(self.outer_frames.iter().rev());
        let Some((frame, closer)) = frames.find_map(|frame| Some((frame, self.closing_text(frame)?))) else {
            return Ok(());
        };
        let misaligned = self.misaligned_block.filter(|_| frame.construct == Construct::Block);
        let opener = misaligned.map_or(self.opener_span(frame), |(opener, _)| opener);
        let keyword = &self.text[opener.range()];
        let line = self.text[..opener.start as usize].split('\n').count();
        let last = self.tokens.last().map_or(opener, |token| token.span);

        let mut error =
            Diagnostic::new(format!("ParseError: the `{keyword}` on line {line} is missing its `{closer}`"))
                .with_primary(Span { start: last.end, ..last }, "the input ends here")
                .with_secondary(opener, format!("this `{keyword}` is never closed"));
        if let Some((_, end)) = misaligned {
            error = error.with_secondary(end, "by its indentation, this `end` closes an outer block");
        }
        if keyword == "@with" {
            error = error
                .with_hint("a newline after the overlays opens a block; on one line, `@with A() f(x)` needs no `end`");
        }
        Err(error.unfinished())
    }

    /// Called at each `end`, to find the block that lacks one.
    pub(super) fn note_alignment(&mut self) {
        let opener = self.opener_span(&self.frame);
        let end = self.peek(0).span;
        if self.misaligned_block.is_none() && self.starts_line() && self.indentation(end) < self.indentation(opener) {
            self.misaligned_block = Some((opener, end));
        }
    }

    fn starts_line(&self) -> bool {
        self.lexemes[..self.cursor].last().is_some_and(|before| before.kind == LexemeKind::Newline)
    }

    /// The number of blanks that start the line on which `span` stands.
    fn indentation(&self, span: Span) -> usize {
        let line = self.text[..span.start as usize].rsplit('\n').next().unwrap_or_default();
        line.len() - line.trim_start().len()
    }
}
