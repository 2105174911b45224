//! What an error says, as data for an editor or a web page.

use std::ops::Range;

use fourtrack_lang::Span;
use fourtrack_runtime::Runtime;

/// One fault. See [`Error::diagnostics`](crate::Error::diagnostics).
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The exception's type and its message.
    pub message: String,
    /// The code that the report marks, if any script is to blame.
    pub location: Option<Location>,
    /// What the report adds below the code: hints, and the nearest methods.
    pub notes: Vec<String>,
}

/// A piece of a script. Lines and columns count from 1, and columns are in characters.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Location {
    /// The name of the [`Script`](crate::Script).
    pub file: String,
    /// The line of its first character.
    pub line: u32,
    /// The column of its first character.
    pub column: u32,
    /// The line in which it ends.
    pub end_line: u32,
    /// The column after its last character.
    pub end_column: u32,
    /// Its bytes within the script's text.
    pub bytes: Range<usize>,
}

impl Diagnostic {
    pub(crate) fn of(rt: &Runtime, diagnostic: fourtrack_lang::Diagnostic) -> Diagnostic {
        Diagnostic { location: Location::of(rt, diagnostic.span()), message: diagnostic.title, notes: diagnostic.notes }
    }
}

impl Location {
    pub(crate) fn of(rt: &Runtime, span: Span) -> Option<Location> {
        let sources = rt.sources.borrow();
        let end = Span { start: span.end, ..span };
        (!span.is_none()).then(|| Location {
            file: sources.name(span.file).to_owned(),
            line: sources.line(span),
            column: sources.column(span),
            end_line: sources.line(end),
            end_column: sources.column(end),
            bytes: span.range(),
        })
    }
}
