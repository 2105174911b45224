//! Reports about source code, as data, and their rendering. Syntax errors and run-time errors share them.

use std::ops::Range;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{Error as FilesError, Files};
use codespan_reporting::term::{self, termcolor};

use crate::source::{FileId, Sources, Span};

/// The parser reports at most so many faults of one file.
pub const MAX_FAULTS: usize = 100;

/// Longer lines are named but not shown: a generated file may be a single line.
const LONGEST_SHOWN_LINE: usize = 500;

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Diagnostic {
    /// The exception's type and its message, as in `ParseError: ...`.
    pub title: String,
    pub labels: Vec<Label>,
    /// Shown below the source, in order.
    pub notes: Vec<String>,
    /// More input could make the text valid, so a REPL should ask for it.
    pub incomplete: bool,
}

/// A marked piece of source.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Label {
    pub span: Span,
    pub message: String,
    /// The place of the error itself, not one that helps to explain it.
    pub primary: bool,
}

impl Diagnostic {
    pub fn new(title: impl Into<String>) -> Diagnostic {
        Diagnostic { title: title.into(), labels: Vec::new(), notes: Vec::new(), incomplete: false }
    }

    /// A syntax error at `span`.
    pub fn syntax(message: impl AsRef<str>, span: Span) -> Diagnostic {
        Diagnostic::new(format!("ParseError: {}", message.as_ref())).with_primary(span, "")
    }

    pub fn with_primary(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.labels.push(Label { span, message: message.into(), primary: true });
        self
    }

    pub fn with_secondary(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.labels.push(Label { span, message: message.into(), primary: false });
        self
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    pub fn with_hint(self, hint: impl AsRef<str>) -> Diagnostic {
        self.with_note(format!("hint: {}", hint.as_ref()))
    }

    /// Marks the error as one that more input could mend.
    pub(crate) fn unfinished(self) -> Diagnostic {
        Diagnostic { incomplete: true, ..self }
    }

    /// The place of the error.
    pub fn span(&self) -> Span {
        self.labels.iter().find(|label| label.primary).map_or(Span::NONE, |label| label.span)
    }

    /// The report as users read it, ending with a newline. Labels that lie in no file are left out.
    pub fn render(&self, sources: &Sources, color: bool) -> String {
        let mut report = codespan::Diagnostic::error().with_message(&self.title);
        for label in self.labels.iter().filter(|label| sources.slice(label.span).is_some()) {
            let span = label.span;
            if fits_on_screen(sources, span) {
                let style = if label.primary { codespan::LabelStyle::Primary } else { codespan::LabelStyle::Secondary };
                report.labels.push(codespan::Label::new(style, span.file, span.range()).with_message(&label.message));
            } else {
                let place = format!("{}:{}:{}", sources.name(span.file), sources.line(span), sources.column(span));
                report.notes.push(format!("at {place} {}", label.message).trim_end().to_owned());
            }
        }
        report.notes.extend(self.notes.iter().cloned());

        let mut buffer = if color { termcolor::Buffer::ansi() } else { termcolor::Buffer::no_color() };
        match term::emit_to_write_style(&mut buffer, &term::Config::default(), &SourceFiles(sources), &report) {
            Ok(()) => format!("{}\n", String::from_utf8_lossy(buffer.as_slice()).trim_end()),
            Err(_) => format!("error: {}\n", self.title),
        }
    }
}

fn fits_on_screen(sources: &Sources, span: Span) -> bool {
    [span, Span { start: span.end, ..span }].into_iter().all(|edge| {
        let line = sources.line_span(span.file, sources.line(edge));
        line.is_some_and(|line| line.range().len() <= LONGEST_SHOWN_LINE)
    })
}

struct SourceFiles<'a>(&'a Sources);

impl<'a> Files<'a> for SourceFiles<'a> {
    type FileId = FileId;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, file: FileId) -> Result<&'a str, FilesError> {
        Ok(self.0.name(file))
    }

    fn source(&'a self, file: FileId) -> Result<&'a str, FilesError> {
        Ok(self.0.text(file))
    }

    fn line_index(&'a self, file: FileId, offset: usize) -> Result<usize, FilesError> {
        (self.0.line(Span::new(file, offset..offset)) as usize).checked_sub(1).ok_or(FilesError::FileMissing)
    }

    fn line_range(&'a self, file: FileId, index: usize) -> Result<Range<usize>, FilesError> {
        self.0.line_span(file, index as u32 + 1).map(Span::range).ok_or(FilesError::FileMissing)
    }
}
