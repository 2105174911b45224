//! Whether an operator is binary, unary or a plain name where it stands.

use std::borrow::Cow;

use super::frame::Construct;
use super::{Pass, Position, Step};
use crate::diagnostic::Diagnostic;
use crate::lexer::LexemeKind;
use crate::names::normalize;
use crate::operators::{Precedence, is_syntactic_operator, is_unary_operator, precedence, undotted};
use crate::source::Span;
use crate::token::{Terminal, Token};

impl<'a> Pass<'a> {
    fn operator(&self, ahead: usize) -> Cow<'a, str> {
        normalize(self.peek_text(ahead))
    }

    fn is_followed_by_space(&self) -> bool {
        self.peek(1).spaced || matches!(self.peek(1).kind, LexemeKind::Newline | LexemeKind::EndOfInput)
    }

    fn touches_next(&self, kind: LexemeKind) -> bool {
        self.peek(1).kind == kind && !self.peek(1).spaced
    }

    /// Does the operator after a value start a new one? `[a -b]` has two elements, `[a - b]` has one.
    pub(super) fn operator_starts_operand(&self) -> bool {
        let operator = &*self.operator(0);
        let can_be_prefix = match operator {
            ":" | "$" | "&" => true,
            "<:" | ">:" => false,
            _ => is_unary_operator(operator),
        };
        let leans_right = self.peek(0).spaced && !self.is_followed_by_space();
        let spaces_separate = self.frame.spaces_separate || self.in_header_of(Terminal::PrimitiveType);
        can_be_prefix && (precedence(operator).is_none() || self.in_signature() || spaces_separate && leans_right)
    }

    pub(super) fn infix_operator(&mut self) -> Step {
        let operator = &*self.operator(0);
        let tier = precedence(operator);
        // Variables in braces end their `where`, whatever follows.
        let has_braces = self.frame.construct == Construct::Where
            && self.tokens.get(self.frame.opener + 1).is_some_and(|first| first.kind == Terminal::OpenCurly);
        if has_braces || tier.is_some_and(|tier| tier < Precedence::Comparison) {
            self.close_while(|frame| frame.construct == Construct::Where);
        }
        let terminal = match (operator, tier) {
            ("->", _) => return self.open(Construct::Tail, Terminal::Lambda, Position::Operand),
            ("...", _) => {
                self.make_operator_call();
                return self.emit(Terminal::Splat, Position::AfterValue);
            }
            (":", _) if self.frame.in_choice => {
                self.check_spaced_choice()?;
                self.close_open_ended();
                self.pop_frame();
                return self.open(Construct::Tail, Terminal::Otherwise, Position::Operand);
            }
            (":", _) => Terminal::Colon,
            (_, None) => return Err(self.unexpected()),
            (_, Some(Precedence::Conditional)) => {
                self.check_spaced_choice()?;
                return self.open(Construct::Choice, Terminal::Question, Position::Operand);
            }
            (_, Some(Precedence::Dot)) if self.peek(0).spaced => {
                return Err(Diagnostic::syntax("no space may come before `.`", self.peek(0).span));
            }
            (_, Some(Precedence::Dot)) => Terminal::Dot,
            (_, Some(Precedence::Assignment)) => Terminal::Assign,
            (_, Some(Precedence::Pair)) => Terminal::Pair,
            (_, Some(Precedence::Arrow)) => Terminal::Arrow,
            (_, Some(Precedence::Or)) => Terminal::Or,
            (_, Some(Precedence::And)) => Terminal::And,
            (_, Some(Precedence::Comparison)) => Terminal::Comparison,
            (_, Some(Precedence::PipeLeft)) => Terminal::PipeLeft,
            (_, Some(Precedence::PipeRight)) => Terminal::PipeRight,
            (_, Some(Precedence::Range)) => Terminal::Interval,
            (_, Some(Precedence::Plus)) => Terminal::Plus,
            (_, Some(Precedence::Times)) => Terminal::Times,
            (_, Some(Precedence::Rational)) => Terminal::Rational,
            (_, Some(Precedence::Shift)) => Terminal::Shift,
            (_, Some(Precedence::Power)) => Terminal::Power,
            (_, Some(Precedence::Declaration)) => Terminal::DoubleColon,
        };
        self.emit(terminal, Position::Operand)
    }

    fn check_spaced_choice(&self) -> Step {
        if self.peek(0).spaced && self.is_followed_by_space() {
            return Ok(());
        }
        let message = format!("the `{}` of `a ? b : c` needs a space on each side", self.peek_text(0));
        Err(Diagnostic::syntax(message, self.peek(0).span))
    }

    /// An operator where an operand may start.
    pub(super) fn prefix_operator(&mut self) -> Step {
        let operator = &*self.operator(0);
        let next = if self.frame.newlines_separate { 1 } else { self.past_newlines(1) };
        let stands_alone = self.ends_expression(next) || self.peek_text(next) == "=";
        let is_called = self.touches_next(LexemeKind::OpenCurly)
            || self.touches_next(LexemeKind::OpenRound)
                && (!is_unary_operator(operator) || self.follows(Terminal::Function));
        let quotes_next = !self.peek(1).spaced && (self.peek(1).kind == LexemeKind::Word || !self.ends_expression(1));
        let is_quoted_alone = self.previous(1) == Some(Terminal::QuoteMark)
            && self.follows(Terminal::OpenRound)
            && self.peek(1).kind == LexemeKind::CloseRound;

        let prefix = match operator {
            _ if self.follows(Terminal::QuoteMark) => None,
            _ if is_quoted_alone && is_syntactic_operator(operator) => None,
            ":" if quotes_next => Some(Terminal::QuoteMark),
            "::" => Some(Terminal::DoubleColon),
            // A tuple on the left of an assignment may end with a comma: `first, = items`.
            _ if is_syntactic_operator(operator) && precedence(operator) == Some(Precedence::Assignment) => {
                Some(Terminal::Assign)
            }
            _ if is_syntactic_operator(operator) => return Err(self.missing_left_operand()),
            "$" if !stands_alone => Some(Terminal::Dollar),
            "&" if !stands_alone => Some(Terminal::Unary),
            _ if is_called => None,
            _ if stands_alone || !is_unary_operator(operator) => {
                let name = if undotted(operator).is_some() { Terminal::DottedName } else { Terminal::Name };
                return self.emit(name, Position::AfterValue);
            }
            "<:" | ">:" => Some(Terminal::UnaryBound),
            "+" | "-" if self.signs_number(operator) => {
                return self.emit_joined(2, Terminal::Number, Position::AfterValue);
            }
            _ => Some(Terminal::Unary),
        };
        match prefix {
            Some(prefix) => self.emit(prefix, Position::Operand),
            None => self.emit(Terminal::Name, Position::AfterValue),
        }
    }

    /// `-2` is one literal, but `-2^2` and `-0x02` apply `-` to something.
    fn signs_number(&self, sign: &str) -> bool {
        if !self.touches_next(LexemeKind::Number) {
            return false;
        }
        let number = self.peek_text(1);
        let is_unsigned = matches!(number.get(..2), Some("0x" | "0o" | "0b")) && !number.contains(['p', 'P']);
        let binds_tighter = match self.peek(2).kind {
            LexemeKind::Operator => precedence(&self.operator(2)) == Some(Precedence::Power),
            LexemeKind::OpenSquare | LexemeKind::OpenCurly | LexemeKind::Adjoint => !self.peek(2).spaced,
            _ => false,
        };
        !(binds_tighter || is_unsigned && sign == "-")
    }

    /// Called when the innermost parentheses prove to hold a list. If they touch a unary operator, that
    /// is a call after all: `-(a)^2` negates a square, but `-(a, b)^2` squares a difference.
    pub(super) fn make_operator_call(&mut self) {
        if self.frame.construct == Construct::List
            && let [.., operator, bracket] = &mut self.tokens[..=self.frame.opener]
            && matches!(operator.kind, Terminal::Unary | Terminal::UnaryBound)
            && operator.span.end == bracket.span.start
            && self.text[operator.span.range()] != *"&"
        {
            operator.kind = Terminal::Name;
            bracket.kind = Terminal::CallRound;
        }
    }

    /// After `import` and its like, operators and macros are plain names, and dots are parts of a path.
    pub(super) fn imported_symbol(&mut self) -> Step {
        let span = self.peek(0).span;
        let text = self.peek_text(0);
        let after_value = self.position == Position::AfterValue;
        match text {
            ":" if after_value => self.emit(Terminal::Colon, Position::Operand),
            ":" if self.follows(Terminal::Dot) => self.emit(Terminal::QuoteMark, Position::Operand),
            "$" if !self.ends_expression(1) => self.emit(Terminal::Dollar, Position::Operand),
            "." => self.emit(Terminal::Dot, Position::Operand),
            ".." | "..." if !after_value && !self.ends_expression(1) => self.emit(Terminal::Dot, Position::Operand),
            // The lexer read the end of `Base.+` as one operator.
            _ if text.starts_with('.') && (after_value || undotted(text).is_some()) => {
                self.tokens.push(Token { kind: Terminal::Dot, span: Span { end: span.start + 1, ..span } });
                self.tokens.push(Token { kind: Terminal::Name, span: Span { start: span.start + 1, ..span } });
                self.cursor += 1;
                self.position = Position::AfterValue;
                Ok(())
            }
            _ => self.emit(Terminal::Name, Position::AfterValue),
        }
    }
}
