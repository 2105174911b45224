//! Which words are keywords where they stand, and the frames that those open and close.

use super::frame::Construct;
use super::{Pass, Position, Step};
use crate::diagnostic::Diagnostic;
use crate::lexer::LexemeKind;
use crate::token::Terminal;

impl Pass<'_> {
    /// A word where an operand may start.
    pub(super) fn word(&mut self) -> Step {
        use Position::{AfterValue, Operand, OptionalOperand, Statement};
        if self.word_is_name() {
            return self.emit(Terminal::Name, AfterValue);
        }
        match self.peek_text(0) {
            "begin" if !self.frame.in_index => self.open(Construct::Block, Terminal::Begin, Statement),
            "quote" => self.open(Construct::Block, Terminal::Quote, Statement),
            "try" => self.open(Construct::Block, Terminal::Try, Statement),
            "if" => self.open_with_header(1, Terminal::If, Operand),
            "for" if self.follows(Terminal::SpacedMacro) && self.frame.in_brackets => self.generator_for(),
            "for" => self.open_with_header(1, Terminal::For, Operand),
            "while" => self.open_with_header(1, Terminal::While, Operand),
            "let" => self.open_with_header(1, Terminal::Let, OptionalOperand),
            "function" | "macro" => self.open_with_header(1, Terminal::Function, Operand),
            "module" | "baremodule" => self.open_with_header(1, Terminal::Module, Operand),
            "struct" => self.open_with_header(1, Terminal::Struct, Operand),
            "mutable" if self.peek_text(1) == "struct" => self.open_with_header(2, Terminal::Struct, Operand),
            "abstract" if self.peek_text(1) == "type" => self.open_with_header(2, Terminal::AbstractType, Operand),
            "primitive" if self.peek_text(1) == "type" => self.open_with_header(2, Terminal::PrimitiveType, Operand),
            "break" | "continue" => self.emit(Terminal::Jump, AfterValue),
            "return" => self.open(Construct::Statement, Terminal::Return, OptionalOperand),
            "const" if self.in_struct() => self.open(Construct::Statement, Terminal::ConstField, Operand),
            "const" | "global" | "local" => self.open(Construct::Statement, Terminal::Declare, Operand),
            "import" | "using" => self.open(Construct::Names, Terminal::Import, Operand),
            "export" => self.open(Construct::Names, Terminal::Export, Operand),
            "public" if self.public_is_keyword() => self.open(Construct::Names, Terminal::Export, Operand),
            "outer" if self.outer_is_keyword() => self.emit(Terminal::Outer, Operand),
            "do" => Err(self.missing_left_operand()),
            _ => self.emit(Terminal::Name, AfterValue),
        }
    }

    /// Handles a word that continues the value before it. Any other word gives `None`.
    pub(super) fn infix_word(&mut self) -> Option<Step> {
        Some(match self.peek_text(0) {
            "as" if self.frame.construct == Construct::Names => self.emit(Terminal::As, Position::Operand),
            "in" | "isa" => self.emit(Terminal::Comparison, Position::Operand),
            "where" => {
                self.close_while(|frame| frame.construct == Construct::Where);
                self.open(Construct::Where, Terminal::Where, Position::Operand)
            }
            "do" => self.open_with_header(1, Terminal::Do, Position::OptionalOperand),
            "for" if self.frame.in_brackets => self.generator_for(),
            "if" if self.frame.in_generator => {
                self.close_open_ended();
                self.emit(Terminal::GeneratorIf, Position::Operand)
            }
            _ => return None,
        })
    }

    fn generator_for(&mut self) -> Step {
        self.close_open_ended();
        self.frame.stop_concatenating();
        self.frame.in_generator = true;
        self.emit(Terminal::GeneratorFor, Position::Operand)
    }

    /// Even a keyword is a name in `a.end` and `:end`.
    pub(super) fn word_is_name(&self) -> bool {
        matches!(self.previous(0), Some(Terminal::Dot | Terminal::QuoteMark))
    }

    /// Is that lexeme a keyword that ends a block, or a part of one?
    pub(super) fn is_clause(&self, ahead: usize) -> bool {
        self.peek(ahead).kind == LexemeKind::Word
            && match self.peek_text(ahead) {
                "end" => !self.frame.in_index,
                word => matches!(word, "else" | "elseif" | "catch" | "finally"),
            }
    }

    pub(super) fn clause(&mut self) -> Step {
        self.close_open_ended();
        if self.frame.construct != Construct::Block {
            return Err(self.mismatched_closer());
        }
        match (self.peek_text(0), self.opener(&self.frame)) {
            ("end", _) => {
                self.note_alignment();
                self.pop_frame();
                self.emit(Terminal::End, Position::AfterValue)
            }
            ("else", Some(Terminal::If)) if self.peek_text(1) == "if" => {
                Err(Diagnostic::syntax("`else if` is written `elseif`", self.peek(0).span.to(self.peek(1).span)))
            }
            ("else", Some(Terminal::If | Terminal::Try)) => self.emit(Terminal::Else, Position::Statement),
            ("elseif", Some(Terminal::If)) => self.open(Construct::Header, Terminal::ElseIf, Position::Operand),
            ("catch", Some(Terminal::Try)) => self.open(Construct::Header, Terminal::Catch, Position::OptionalOperand),
            ("finally", Some(Terminal::Try)) => self.emit(Terminal::Finally, Position::Statement),
            _ => Err(self.mismatched_closer()),
        }
    }

    fn open_with_header(&mut self, words: usize, keyword: Terminal, next: Position) -> Step {
        self.push_frame(Construct::Block);
        self.push_frame(Construct::Header);
        self.emit_joined(words, keyword, next)
    }

    /// Is this a line of a struct, perhaps under a macro?
    fn in_struct(&self) -> bool {
        let block = std::iter::once(&self.frame).chain(self.outer_frames.last()).find(|frame| !frame.is_open_ended());
        block.is_some_and(|block| self.opener(block) == Some(Terminal::Struct))
    }

    fn public_is_keyword(&self) -> bool {
        self.position == Position::Statement
            && matches!(self.opener(&self.frame), None | Some(Terminal::Module))
            && !matches!(self.peek_text(1), "(" | "[" | "=")
    }

    fn outer_is_keyword(&self) -> bool {
        let next = self.peek(1);
        let names_variable = match next.kind {
            LexemeKind::Word => self.peek_text(1) != "in",
            kind => kind == LexemeKind::OpenRound && next.spaced || self.peek_text(1) == "$",
        };
        names_variable
            && (self.in_header_of(Terminal::For) || self.frame.in_generator)
            && matches!(self.previous(0), Some(Terminal::For | Terminal::GeneratorFor | Terminal::Comma))
    }
}
