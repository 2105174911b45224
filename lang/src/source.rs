//! Source files, places in them, and the decoding of a file's bytes.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

/// The size in bytes of the largest source file.
pub const MAX_SOURCE_SIZE: usize = 64 << 20;

/// A file's index in [`Sources`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct FileId(pub u32);

/// A range of bytes in a source file.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The place of code that stands in no file.
    pub const NONE: Span = Span { file: FileId(u32::MAX), start: 0, end: 0 };

    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn is_none(self) -> bool {
        self.file == Span::NONE.file
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    /// This span, or `fallback` if this one is [`Span::NONE`].
    pub fn or(self, fallback: Span) -> Span {
        if self.is_none() { fallback } else { self }
    }
}

/// The texts that an engine has read. Spans refer to them.
#[derive(Default, Debug)]
pub struct Sources {
    files: BTreeMap<FileId, SourceFile>,
    /// A number is never used again, so a stale span finds no text.
    next: u32,
}

#[derive(Debug)]
struct SourceFile {
    name: String,
    text: Cow<'static, str>,
    /// Built on first use: most files are never the subject of a report.
    line_starts: OnceLock<Vec<u32>>,
}

impl Sources {
    pub fn new() -> Sources {
        Sources::default()
    }

    /// Adds a file without reading its text.
    pub fn add(&mut self, name: impl Into<String>, text: Cow<'static, str>) -> FileId {
        let file = FileId(self.next);
        self.next += 1;
        self.files.insert(file, SourceFile { name: name.into(), text, line_starts: OnceLock::new() });
        file
    }

    /// Drops the files that fail a test, which gets each with its name and its text.
    pub fn retain(&mut self, mut stays: impl FnMut(FileId, &str, &str) -> bool) {
        self.files.retain(|&id, file| stays(id, &file.name, &file.text));
    }

    /// The file's name, or `none` for the file of [`Span::NONE`].
    pub fn name(&self, file: FileId) -> &str {
        self.get(file).map_or("none", |file| &file.name)
    }

    pub fn text(&self, file: FileId) -> &str {
        self.get(file).map_or("", |file| &file.text)
    }

    /// The text that `span` covers, if it lies in one of these files.
    pub fn slice(&self, span: Span) -> Option<&str> {
        self.get(span.file)?.text.get(span.range())
    }

    /// The line on which `span` starts, counted from 1. It is 0 for [`Span::NONE`].
    pub fn line(&self, span: Span) -> u32 {
        self.line_starts(span.file).partition_point(|&start| start <= span.start) as u32
    }

    /// The column at which `span` starts, in characters, counted from 1. It is 0 for [`Span::NONE`].
    pub fn column(&self, span: Span) -> u32 {
        let before = self.line_span(span.file, self.line(span)).map(|line| Span { end: span.start, ..line });
        before.and_then(|before| self.slice(before)).map_or(0, |text| text.chars().count() as u32 + 1)
    }

    /// A whole line, counted from 1, with its line end.
    pub fn line_span(&self, file: FileId, line: u32) -> Option<Span> {
        let starts = self.line_starts(file);
        let start = *starts.get((line as usize).checked_sub(1)?)?;
        let end = starts.get(line as usize).copied().unwrap_or(self.text(file).len() as u32);
        Some(Span { file, start, end })
    }

    fn get(&self, file: FileId) -> Option<&SourceFile> {
        self.files.get(&file)
    }

    fn line_starts(&self, file: FileId) -> &[u32] {
        let Some(file) = self.get(file) else { return &[] };
        file.line_starts.get_or_init(|| {
            let after_newlines = file.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(after_newlines).collect()
        })
    }
}

/// Why a file's bytes are no source text.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum DecodeError {
    TooLarge,
    Utf16,
    Utf32,
    NotUtf8 { line: usize, byte: u8 },
    CarriageReturnLineEnds,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            DecodeError::TooLarge => {
                write!(out, "the file is larger than {} MiB, the limit for a source file", MAX_SOURCE_SIZE >> 20)
            }
            DecodeError::Utf16 => write!(out, "the file is encoded as UTF-16; save it as UTF-8"),
            DecodeError::Utf32 => write!(out, "the file is encoded as UTF-32; save it as UTF-8"),
            DecodeError::NotUtf8 { line, byte } => write!(
                out,
                "line {line} holds the byte {byte:#04x}, which is not valid UTF-8; \
                 if the file is encoded as Latin-1 or Windows-1252, save it as UTF-8"
            ),
            DecodeError::CarriageReturnLineEnds => {
                write!(out, "the file's lines end with a lone carriage return (CR); save it with LF or CRLF line ends")
            }
        }
    }
}

impl std::error::Error for DecodeError {}

/// Turns a file's bytes into source text, without its byte-order mark.
///
/// CRLF line ends and a `#!` line stay: the lexer reads them. It also explains curly quotes, which only
/// it can tell from those in strings and comments.
pub fn decode(bytes: Vec<u8>) -> Result<String, DecodeError> {
    if bytes.len() > MAX_SOURCE_SIZE {
        return Err(DecodeError::TooLarge);
    }
    // Without a byte-order mark, a wide encoding shows in the zero bytes of the first ASCII character.
    match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] | [1..=0x7f, 0, 0, 0, ..] | [0, 0, 0, 1..=0x7f, ..] => {
            return Err(DecodeError::Utf32);
        }
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => {
            return Err(DecodeError::Utf16);
        }
        _ => {}
    }
    let mut text = String::from_utf8(bytes).map_err(|error| {
        let (valid, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        DecodeError::NotUtf8 { line: valid.split(|&byte| byte == b'\n').count(), byte: rest[0] }
    })?;
    if !text.trim_end().contains('\n') && text.trim_end().contains('\r') {
        return Err(DecodeError::CarriageReturnLineEnds);
    }
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}
