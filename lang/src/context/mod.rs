//! The second stage of parsing: lexemes to tokens that an LR(1) grammar can read.
//!
//! Julia's syntax depends on spaces, newlines and the enclosing construct: `[a -b]` has two elements,
//! `end` is a value in `a[end]`, and a newline ends a statement but not an argument. This pass settles
//! all that in one loop, from a stack of [`Frame`]s and a [`Position`].
//!
//! `return x`, `@m a b`, `x -> y`, `a ? b : c` and `where T` can stand as operands, yet run on to the
//! right. The pass marks the end of each with a `Close` token, so the grammar treats them as brackets.

mod errors;
mod frame;
mod operators;
mod outline;
mod separators;
mod words;

use self::frame::{Construct, Frame};
pub use self::outline::{Block, Outline, open_levels, outline};
use crate::ast::MAX_NESTING;
use crate::budget::Budget;
use crate::diagnostic::Diagnostic;
use crate::lexer::{Lexeme, LexemeKind};
use crate::names::is_keyword;
use crate::source::Span;
use crate::token::{Terminal, Token};

/// The tokens up to the end of the input or the first error. `lexer_error` is what cut `lexemes` short.
pub fn resolve(
    text: &str,
    lexemes: &[Lexeme],
    lexer_error: Option<Diagnostic>,
    budget: &Budget,
) -> (Vec<Token>, Option<Diagnostic>) {
    let mut pass = Pass::new(text, lexemes);
    let error = pass.run(lexer_error, budget).err();
    (pass.tokens, error)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    /// A statement may start.
    Statement,
    /// An operand must come, so newlines are skipped.
    Operand,
    /// An operand may come: after `return`, `@m`, `let`, `do` or `catch`.
    OptionalOperand,
    /// An operand has just ended.
    AfterValue,
}

struct Pass<'a> {
    text: &'a str,
    lexemes: &'a [Lexeme],
    /// The index of the current lexeme. Each `emit` moves it on.
    cursor: usize,
    position: Position,
    frame: Frame,
    outer_frames: Vec<Frame>,
    tokens: Vec<Token>,
    /// The index of the token that opened the string that was closed last.
    last_string: usize,
    /// The opener and the `end` of the first block whose `end` is indented less than its opener.
    /// If an `end` turns out to be missing, it is most likely this block's.
    misaligned_block: Option<(Span, Span)>,
}

type Step = Result<(), Diagnostic>;

impl<'a> Pass<'a> {
    fn new(text: &'a str, lexemes: &'a [Lexeme]) -> Pass<'a> {
        Pass {
            text,
            lexemes,
            cursor: 0,
            position: Position::Statement,
            frame: Frame::file(),
            outer_frames: Vec::new(),
            tokens: Vec::with_capacity(lexemes.len() + lexemes.len() / 4),
            last_string: 0,
            misaligned_block: None,
        }
    }

    fn run(&mut self, lexer_error: Option<Diagnostic>, budget: &Budget) -> Step {
        while self.peek(0).kind != LexemeKind::EndOfInput {
            budget.step(0)?;
            self.step()?;
            if self.frame.depth > MAX_NESTING {
                return Err(self.too_deep());
            }
        }
        if let Some(error) = lexer_error {
            return Err(error);
        }
        self.end_line()?;
        self.check_all_closed()
    }

    fn step(&mut self) -> Step {
        match self.peek(0).kind {
            LexemeKind::Newline => self.newline(),
            LexemeKind::Semicolon => self.semicolon(),
            LexemeKind::Comma => self.comma(),
            LexemeKind::CloseRound => self.close_bracket(Terminal::CloseRound),
            LexemeKind::CloseSquare => self.close_bracket(Terminal::CloseSquare),
            LexemeKind::CloseCurly => self.close_bracket(Terminal::CloseCurly),
            _ if self.frame.construct == Construct::String => self.string_part(),
            _ if self.is_clause(0) && !self.word_is_name() => self.clause(),
            LexemeKind::Operator | LexemeKind::MacroName if self.frame.construct == Construct::Names => {
                self.imported_symbol()
            }
            _ if self.position == Position::AfterValue => self.after_value(),
            _ => self.operand(),
        }
    }

    fn operand(&mut self) -> Step {
        match self.peek(0).kind {
            LexemeKind::Word => self.word(),
            LexemeKind::Operator => self.prefix_operator(),
            LexemeKind::MacroName => self.macro_name(),
            LexemeKind::Number => self.emit(Terminal::Number, Position::AfterValue),
            LexemeKind::Char => self.emit(Terminal::Char, Position::AfterValue),
            LexemeKind::StringPrefix => self.emit(Terminal::StringPrefix, Position::Operand),
            LexemeKind::RawString => self.emit(Terminal::RawString, Position::AfterValue),
            LexemeKind::StringOpen => self.open(Construct::String, Terminal::StringOpen, Position::Operand),
            LexemeKind::OpenRound => self.open_bracket(Construct::List, Terminal::OpenRound),
            LexemeKind::OpenSquare => self.open_bracket(Construct::Array, Terminal::OpenSquare),
            LexemeKind::OpenCurly => self.open_bracket(Construct::Array, Terminal::OpenCurly),
            _ => Err(self.unexpected()),
        }
    }

    /// Handles what continues the value just read, or else what stands between it and the next.
    fn after_value(&mut self) -> Step {
        let touches = !self.peek(0).spaced;
        match self.peek(0).kind {
            LexemeKind::Adjoint => self.emit(Terminal::Adjoint, Position::AfterValue),
            LexemeKind::StringFlags => self.emit(Terminal::StringFlags, Position::AfterValue),
            LexemeKind::OpenRound if touches && !self.follows(Terminal::Number) => {
                self.open_bracket(Construct::List, Terminal::CallRound)
            }
            LexemeKind::OpenSquare if touches => self.open_bracket(Construct::Array, Terminal::IndexSquare),
            LexemeKind::OpenCurly if touches => self.open_bracket(Construct::List, Terminal::TypeCurly),
            LexemeKind::Operator if !self.operator_starts_operand() => self.infix_operator(),
            LexemeKind::Word => self.infix_word().unwrap_or_else(|| self.between_operands()),
            _ => self.between_operands(),
        }
    }

    fn between_operands(&mut self) -> Step {
        let next = self.peek(0);
        if !next.spaced && !self.in_signature() && self.is_juxtaposed() {
            self.mark(Terminal::Juxtapose, Position::Operand);
            return Ok(());
        }
        if next.spaced && self.follows_docstring() {
            self.mark(Terminal::Documents, Position::Operand);
            return Ok(());
        }
        let is_bracket = matches!(next.kind, LexemeKind::OpenRound | LexemeKind::OpenSquare | LexemeKind::OpenCurly);
        if is_bracket && !self.frame.spaces_separate {
            return Err(self.detached_bracket());
        }
        self.close_while(|frame| matches!(frame.construct, Construct::Statement | Construct::Tail | Construct::Where));
        match self.frame.construct {
            // The body may follow its header on the same line: `if ready go() end`.
            Construct::Header if !self.in_header_of(Terminal::Let) => self.close_one(),
            Construct::Macro | Construct::Array if self.frame.spaces_separate && next.spaced => {
                self.frame.has_gap = true;
                self.mark(Terminal::Gap, Position::Operand);
            }
            _ => return Err(self.missing_separator()),
        }
        Ok(())
    }

    /// `2x`, `2(x + 1)`, `(a + b)c`, `a'b` and `x√y` are products.
    fn is_juxtaposed(&self) -> bool {
        let text = self.peek_text(0);
        let is_factor = match self.peek(0).kind {
            LexemeKind::Word => !is_keyword(text) || self.frame.in_index && matches!(text, "begin" | "end"),
            LexemeKind::Operator => matches!(text, "√" | "∛" | "∜"),
            kind => matches!(kind, LexemeKind::OpenRound | LexemeKind::MacroName | LexemeKind::StringPrefix),
        };
        use Terminal::*;
        is_factor
            && match self.previous(0) {
                Some(Name) => self.peek(0).kind == LexemeKind::Operator,
                previous => matches!(previous, Some(Number | CloseRound | CloseSquare | CloseCurly | Adjoint)),
            }
    }

    fn open_bracket(&mut self, construct: Construct, bracket: Terminal) -> Step {
        let in_index = bracket == Terminal::IndexSquare || self.frame.in_index && !self.follows(Terminal::QuoteMark);
        let only_groups = bracket == Terminal::OpenRound
            && !matches!(self.previous(0), Some(Terminal::BracketedMacro | Terminal::Dot));
        let for_ends_macro = !only_groups || self.frame.for_ends_macro;
        self.push_frame(construct);
        self.frame = Frame { in_index, for_ends_macro, ..self.frame };
        self.emit(bracket, Position::Operand)
    }

    fn close_bracket(&mut self, bracket: Terminal) -> Step {
        self.close_open_ended();
        if self.closing_text(&self.frame) != Some(self.peek_text(0)) {
            return Err(self.mismatched_closer());
        }
        if self.follows(Terminal::OpenRound) {
            self.make_operator_call();
        }
        self.pop_frame();
        self.emit(bracket, Position::AfterValue)
    }

    fn string_part(&mut self) -> Step {
        match self.peek(0).kind {
            LexemeKind::StringText => self.emit(Terminal::StringText, Position::Operand),
            LexemeKind::Word => self.emit(Terminal::Name, Position::Operand),
            LexemeKind::OpenRound => self.open_bracket(Construct::List, Terminal::OpenRound),
            _ => {
                self.last_string = self.pop_frame().opener;
                self.emit(Terminal::StringClose, Position::AfterValue)
            }
        }
    }

    /// Is the statement so far a single string, in a place where that documents what comes next?
    fn follows_docstring(&self) -> bool {
        use Terminal::*;
        let takes_docstrings = match self.frame.construct {
            Construct::File => true,
            Construct::Block => matches!(self.opener(&self.frame), Some(Module | Begin | Quote)),
            _ => false,
        };
        let before_string = self.last_string.checked_sub(1).map(|index| self.tokens[index].kind);
        takes_docstrings
            && self.follows(StringClose)
            && matches!(before_string, None | Some(Separator | Semicolon | Close | Begin | Quote))
    }

    fn macro_name(&mut self) -> Step {
        let next = self.peek(1);
        if !next.spaced && matches!(next.kind, LexemeKind::OpenRound | LexemeKind::OpenSquare | LexemeKind::OpenCurly) {
            self.emit(Terminal::BracketedMacro, Position::Operand)
        } else {
            self.open(Construct::Macro, Terminal::SpacedMacro, Position::OptionalOperand)
        }
    }

    fn peek(&self, ahead: usize) -> Lexeme {
        self.lexemes[(self.cursor + ahead).min(self.lexemes.len() - 1)]
    }

    fn peek_text(&self, ahead: usize) -> &'a str {
        &self.text[self.peek(ahead).span.range()]
    }

    /// How far ahead the next lexeme is that is no newline.
    fn past_newlines(&self, ahead: usize) -> usize {
        (ahead..).find(|&ahead| self.peek(ahead).kind != LexemeKind::Newline).unwrap_or(ahead)
    }

    /// Can that lexeme only end the expression before it?
    fn ends_expression(&self, ahead: usize) -> bool {
        use LexemeKind::*;
        self.is_clause(ahead)
            || matches!(self.peek(ahead).kind, CloseRound | CloseSquare | CloseCurly | Comma | Semicolon)
            || matches!(self.peek(ahead).kind, Newline | EndOfInput)
    }

    /// The kind of the token that has `back` others after it.
    fn previous(&self, back: usize) -> Option<Terminal> {
        self.tokens.iter().rev().nth(back).map(|token| token.kind)
    }

    fn follows(&self, kind: Terminal) -> bool {
        self.previous(0) == Some(kind)
    }

    /// Turns the current lexeme into a token.
    fn emit(&mut self, kind: Terminal, next: Position) -> Step {
        self.emit_joined(1, kind, next)
    }

    /// Turns `count` lexemes into one token.
    fn emit_joined(&mut self, count: usize, kind: Terminal, next: Position) -> Step {
        self.tokens.push(Token { kind, span: self.peek(0).span.to(self.peek(count - 1).span) });
        self.cursor += count;
        self.position = next;
        Ok(())
    }

    /// Adds a token without text, right after the previous one.
    fn mark(&mut self, kind: Terminal, next: Position) {
        let previous = self.tokens.last().map_or(self.peek(0).span, |token| token.span);
        self.tokens.push(Token { kind, span: Span { start: previous.end, ..previous } });
        self.position = next;
    }
}
