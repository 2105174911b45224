//! A text, and the protocol's positions in it: lines that end with LF, CRLF or CR, and columns in UTF-16 code units.

use std::ops::Deref;

use fourtrack_lang::Span;
use lsp_types::{Position, Range};

#[derive(Clone)]
pub struct Text {
    text: String,
    line_starts: Vec<usize>,
    /// The end of each character beyond ASCII, and how many more bytes than code units the text has up to there.
    surplus: Vec<(usize, usize)>,
}

impl From<String> for Text {
    fn from(text: String) -> Text {
        let mut line_starts = vec![0];
        let mut surplus = Vec::new();
        let mut total = 0;
        for (at, character) in text.char_indices() {
            if character == '\n' || character == '\r' && !text[at + 1..].starts_with('\n') {
                line_starts.push(at + 1);
            } else if !character.is_ascii() {
                total += character.len_utf8() - character.len_utf16();
                surplus.push((at + character.len_utf8(), total));
            }
        }
        Text { text, line_starts, surplus }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Text {
    /// A position beyond its line means the line's end, and one beyond the last line the text's end.
    /// One in the middle of a character means its start.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else { return self.len() };
        let line = self.text[start..].split(['\r', '\n']).next().unwrap_or_default();
        let mut units = 0;
        let beyond = line.char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > position.character as usize
        });
        start + beyond.map_or(line.len(), |(at, _)| at)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.floor_char_boundary(offset);
        // The parser takes a line to end at its LF.
        let offset = offset - usize::from(self.text[..offset].ends_with('\r') && self.text[offset..].starts_with('\n'));
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let column = self.units_before(offset) - self.units_before(self.line_starts[line]);
        Position::new(line as u32, column as u32)
    }

    fn units_before(&self, offset: usize) -> usize {
        let before = &self.surplus[..self.surplus.partition_point(|&(end, _)| end <= offset)];
        offset - before.last().map_or(0, |&(_, surplus)| surplus)
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    pub fn slice(&self, span: Span) -> &str {
        self.get(span.range()).unwrap_or_default()
    }

    /// Without a range, `new` is the whole text.
    pub fn edited(mut self, range: Option<Range>, new: String) -> Text {
        let Some(range) = range else { return new.into() };
        let start = self.offset(range.start);
        let end = self.offset(range.end);
        self.text.replace_range(start.min(end)..start.max(end), &new);
        self.text.into()
    }
}
