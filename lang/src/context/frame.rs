//! The constructs that are open at a place in the text, and the rules that hold inside each.

use super::{Pass, Position, Step};
use crate::token::Terminal;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Construct {
    File,
    /// From a keyword to its `end`.
    Block,
    /// `( )`, or the `{ }` of type parameters.
    List,
    /// `[ ]`, or `{ }` that follow no value.
    Array,
    String,
    /// From `?` to `:`.
    Choice,

    // The rest are open-ended: no text of their own closes them.
    /// What follows a block's keyword on its line: a condition, a signature, a loop's ranges.
    Header,
    /// The arguments of `@m a b`.
    Macro,
    /// What follows `import`, `using`, `export` or `public`.
    Names,
    /// What follows `return`, `const`, `global` or `local`.
    Statement,
    /// What follows `->`, or the `:` of a choice.
    Tail,
    /// What follows `where`.
    Where,
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub construct: Construct,
    /// The index of the token that opened it.
    pub opener: usize,
    /// How many blocks and brackets are open.
    pub depth: usize,
    pub spaces_separate: bool,
    pub newlines_separate: bool,
    /// `begin` and `end` are values.
    pub in_index: bool,
    /// A `for` after a value starts a generator.
    pub in_brackets: bool,
    /// That `for` also ends a macro's arguments, rather than start a loop that is one of them.
    pub for_ends_macro: bool,
    /// An `if` after a value is a generator's filter.
    pub in_generator: bool,
    /// A `:` after a value belongs to a `?`.
    pub in_choice: bool,
    /// A space has separated two of its elements.
    pub has_gap: bool,
    /// A newline or `;` has separated two of its elements.
    pub has_row: bool,
}

impl Frame {
    pub fn file() -> Frame {
        Frame {
            construct: Construct::File,
            opener: 0,
            depth: 0,
            spaces_separate: false,
            newlines_separate: true,
            in_index: false,
            in_brackets: false,
            for_ends_macro: false,
            in_generator: false,
            in_choice: false,
            has_gap: false,
            has_row: false,
        }
    }

    fn inner(&self, construct: Construct, opener: usize) -> Frame {
        let inherited = Frame { construct, opener, has_gap: false, has_row: false, ..*self };
        let fresh = Frame { construct, opener, depth: self.depth + 1, ..Frame::file() };
        let bracketed = Frame { in_brackets: true, ..fresh };
        match construct {
            Construct::File | Construct::Block => fresh,
            Construct::List => Frame { newlines_separate: false, ..bracketed },
            Construct::Array => Frame { spaces_separate: true, ..bracketed },
            Construct::Macro => Frame {
                spaces_separate: true,
                newlines_separate: true,
                in_brackets: self.for_ends_macro,
                in_choice: false,
                ..inherited
            },
            Construct::Choice => Frame { in_choice: true, ..inherited },
            Construct::Names | Construct::Statement => {
                Frame { spaces_separate: false, newlines_separate: true, in_choice: false, ..inherited }
            }
            Construct::String | Construct::Header | Construct::Tail | Construct::Where => inherited,
        }
    }

    pub fn is_open_ended(&self) -> bool {
        use Construct::*;
        matches!(self.construct, Header | Macro | Names | Statement | Tail | Where)
    }

    /// After a comma or a generator's `for`, an array is no concatenation.
    pub fn stop_concatenating(&mut self) {
        if self.construct == Construct::Array {
            self.spaces_separate = false;
            self.newlines_separate = false;
        }
    }
}

impl Pass<'_> {
    /// Opens a frame whose opener is the next token.
    pub(super) fn push_frame(&mut self, construct: Construct) {
        self.push_frame_at(construct, self.tokens.len());
    }

    pub(super) fn push_frame_at(&mut self, construct: Construct, opener: usize) {
        self.outer_frames.push(self.frame);
        self.frame = self.frame.inner(construct, opener);
    }

    pub(super) fn pop_frame(&mut self) -> Frame {
        let outer = self.outer_frames.pop().expect("nothing closes the file's frame");
        std::mem::replace(&mut self.frame, outer)
    }

    /// Turns the current lexeme into a token that opens a frame.
    pub(super) fn open(&mut self, construct: Construct, kind: Terminal, next: Position) -> Step {
        self.push_frame(construct);
        self.emit(kind, next)
    }

    /// Ends the innermost frame, which is open-ended.
    pub(super) fn close_one(&mut self) {
        let was_header = self.pop_frame().construct == Construct::Header;
        self.mark(Terminal::Close, if was_header { Position::Statement } else { Position::AfterValue });
    }

    pub(super) fn close_while(&mut self, ends_here: impl Fn(&Frame) -> bool) {
        while ends_here(&self.frame) {
            self.close_one();
        }
    }

    pub(super) fn close_open_ended(&mut self) {
        self.close_while(Frame::is_open_ended);
    }

    pub(super) fn opener(&self, frame: &Frame) -> Option<Terminal> {
        (frame.construct != Construct::File).then(|| self.tokens[frame.opener].kind)
    }

    pub(super) fn opener_text(&self, frame: &Frame) -> &str {
        &self.text[self.tokens[frame.opener].span.range()]
    }

    /// The text that closes a block, a bracket or a choice.
    pub(super) fn closing_text(&self, frame: &Frame) -> Option<&'static str> {
        match frame.construct {
            Construct::Block => Some("end"),
            Construct::Choice => Some(":"),
            Construct::List | Construct::Array => Some(match self.opener_text(frame) {
                "(" => ")",
                "[" => "]",
                _ => "}",
            }),
            _ => None,
        }
    }

    pub(super) fn in_header_of(&self, keyword: Terminal) -> bool {
        self.frame.construct == Construct::Header && self.opener(&self.frame) == Some(keyword)
    }

    pub(super) fn in_signature(&self) -> bool {
        self.in_header_of(Terminal::Function)
    }
}
