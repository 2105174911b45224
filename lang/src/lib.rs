//! Fourtrack's front end: source files, the syntax tree, the parser and diagnostics.

#![forbid(unsafe_code)]

pub mod ast;
pub mod diagnostic;
mod names;
mod operators;
pub mod source;

use std::ops::Range;

pub use ast::{Head, Kind, Literal, MAX_HEIGHT, MAX_NESTING, Name, Node};
pub use diagnostic::{Diagnostic, Label};
pub use names::{KEYWORDS, is_identifier, is_keyword, is_name_char, is_name_start, normalize};
pub use operators::{
    Precedence, is_operator, is_syntactic_operator, is_unary_operator, is_updating, precedence, undotted,
};
pub use source::{DecodeError, FileId, MAX_SOURCE_SIZE, Sources, Span, decode};

/// Parses a whole file into a `toplevel` node, which has a line number before each statement.
pub fn parse(file: FileId, text: &str) -> Result<Node, Diagnostic> {
    parse_range(file, text, 0..text.len())
}

/// Parses part of a file into a `toplevel` node. Spans count from the start of the file.
pub fn parse_range(file: FileId, text: &str, range: Range<usize>) -> Result<Node, Diagnostic> {
    let span = Span::new(file, range.clone());
    if text[range].trim().is_empty() {
        return Ok(Node::expr(Head::Toplevel, Vec::new(), span));
    }
    Err(Diagnostic::syntax("this build has no grammar", span))
}
