//! Fourtrack's front end: source files, the syntax tree, the parser and diagnostics.
//!
//! ```
//! use fourtrack_lang::{Sources, parse};
//!
//! let mut sources = Sources::new();
//! let file = sources.add("area.jl", "area = 2pi * r".into());
//! let tree = parse(file, sources.text(file)).unwrap();
//! assert_eq!(tree.to_string(), "(toplevel # (= area (call * (call * 2 pi) r)))");
//! ```

#![forbid(unsafe_code)]

pub mod ast;
mod budget;
mod build;
mod context;
pub mod diagnostic;
mod lexer;
mod literal;
mod names;
mod operators;
pub mod packed;
mod parser;
mod recovery;
pub mod source;
mod token;

#[rustfmt::skip]
#[allow(unused_imports, clippy::all)]
mod grammar;

pub use ast::{Head, Kind, Literal, MAX_HEIGHT, MAX_NESTING, Name, Node, depth_limit};
pub use context::open_levels;
pub use diagnostic::{Diagnostic, Label, MAX_FAULTS};
pub use lexer::{Lexeme, LexemeKind, lex};
pub use names::{KEYWORDS, SOFT_KEYWORDS, is_identifier, is_keyword, is_name_char, is_name_start, normalize};
pub use operators::{
    Precedence, is_operator, is_syntactic_operator, is_unary_operator, is_updating, precedence, undotted,
};
pub use parser::{parse, parse_within};
pub use recovery::{Recovered, recover, recover_within};
pub use source::{DecodeError, FileId, MAX_SOURCE_SIZE, Sources, Span, decode};
