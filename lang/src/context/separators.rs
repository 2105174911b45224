//! What a newline, a semicolon and a comma mean where they stand.

use super::frame::Construct;
use super::{Pass, Position, Step};
use crate::diagnostic::Diagnostic;
use crate::lexer::LexemeKind;
use crate::token::Terminal;

impl Pass<'_> {
    pub(super) fn newline(&mut self) -> Step {
        if self.frame.newlines_separate && self.position == Position::Operand {
            self.check_line_break()?;
        }
        self.end_line()?;
        self.cursor += self.past_newlines(1);
        Ok(())
    }

    /// A line may break wherever an operand is due, except in two places where that is most likely a slip.
    fn check_line_break(&self) -> Step {
        let Some(last) = self.tokens.last() else { return Ok(()) };
        match last.kind {
            Terminal::If | Terminal::ElseIf => {
                Err(Diagnostic::syntax("a condition must follow on this line", last.span))
            }
            Terminal::Colon if self.frame.construct != Construct::Names => {
                Err(Diagnostic::syntax("a line can't end with `:`", last.span)
                    .with_hint("a block needs no colon, and a range must go on after its `:` on the same line"))
            }
            _ => Ok(()),
        }
    }

    /// Ends all that a newline, or the end of the input, ends.
    pub(super) fn end_line(&mut self) -> Step {
        // At the top level `;` only joins statements into one line, which still has to end.
        if self.frame.construct == Construct::File && self.follows(Terminal::Semicolon) {
            self.mark(Terminal::Separator, Position::Statement);
        }
        while self.frame.newlines_separate && matches!(self.position, Position::AfterValue | Position::OptionalOperand)
        {
            match self.frame.construct {
                Construct::Macro => self.end_macro_line(),
                Construct::Choice => return Err(self.missing_otherwise()),
                Construct::Array => {
                    self.end_array_line();
                    break;
                }
                _ if self.frame.is_open_ended() => self.close_one(),
                _ if self.follows_docstring() && !self.ends_expression(1) => {
                    self.mark(Terminal::Documents, Position::Operand);
                }
                _ => self.mark(Terminal::Separator, Position::Statement),
            }
        }
        Ok(())
    }

    /// Two macros go on past the end of their line, if they have one argument so far.
    fn end_macro_line(&mut self) {
        let has_one_argument = !self.frame.has_gap && self.position == Position::AfterValue;
        match self.opener_text(&self.frame) {
            "@with" if has_one_argument => {
                let opener = self.pop_frame().opener;
                self.push_frame_at(Construct::Block, opener);
                self.mark(Terminal::WithBody, Position::Statement);
            }
            "@doc" if has_one_argument && !self.ends_expression(1) => {
                self.frame.has_gap = true;
                self.mark(Terminal::Gap, Position::Operand);
            }
            _ => self.close_one(),
        }
    }

    fn end_array_line(&mut self) {
        let next = self.past_newlines(0);
        let is_comprehension = self.peek_text(next) == "for" && !self.frame.has_gap && !self.frame.has_row;
        if !self.ends_expression(next) && !is_comprehension {
            self.frame.has_row = true;
            self.mark(Terminal::Row, Position::Operand);
        }
    }

    pub(super) fn semicolon(&mut self) -> Step {
        self.close_open_ended();
        match self.frame.construct {
            Construct::Choice => Err(self.missing_otherwise()),
            Construct::Array if self.frame.spaces_separate => self.array_semicolons(),
            Construct::Array | Construct::List => {
                if self.follows(Terminal::OpenRound) {
                    self.make_operator_call();
                }
                self.emit(Terminal::Semicolon, Position::Operand)
            }
            _ if self.position == Position::Statement => {
                self.cursor += 1;
                Ok(())
            }
            Construct::File => self.emit(Terminal::Semicolon, Position::Statement),
            _ => self.emit(Terminal::Separator, Position::Statement),
        }
    }

    fn array_semicolons(&mut self) -> Step {
        let touches = |ahead: &usize| self.peek(*ahead).kind == LexemeKind::Semicolon && !self.peek(*ahead).spaced;
        let count = 1 + (1..).take_while(touches).count();
        // `;;` at the end of a line continues a row that spaces began.
        if count == 2 && self.frame.has_gap && self.peek(count).kind == LexemeKind::Newline {
            if self.ends_expression(self.past_newlines(count)) {
                self.cursor += count;
                return Ok(());
            }
            return self.emit_joined(count, Terminal::Gap, Position::Operand);
        }
        self.frame.has_row = true;
        self.emit_joined(count, Terminal::Row, Position::Operand)
    }

    pub(super) fn comma(&mut self) -> Step {
        // A macro or `return` takes a whole tuple, unless it has nothing so far: `f(@__LINE__, 2)`.
        if self.position == Position::OptionalOperand && self.frame.construct != Construct::Header {
            self.close_one();
        }
        self.close_while(|frame| matches!(frame.construct, Construct::Tail | Construct::Where));
        if self.frame.construct == Construct::Choice {
            return Err(self.missing_otherwise());
        }
        if !self.frame.in_generator {
            self.make_operator_call();
        }
        self.frame.stop_concatenating();
        self.emit(Terminal::Comma, Position::Operand)
    }
}
