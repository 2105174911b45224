//! The copy of a text that recovery repairs, and the way back from its offsets to the original's.

use std::ops::Range;

use crate::ast::{Head, Kind, Node};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Span};

/// A name that stands in the draft for an operand that is missing. It becomes an `Expr(:error)`.
pub const PLACEHOLDER: &str = "var\"#error\"";

pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

pub struct Draft<'a> {
    file: FileId,
    original: &'a str,
    text: String,
    /// The offset in the original of each byte of `text`, and of its end.
    origins: Vec<u32>,
    damage: Vec<Span>,
}

impl<'a> Draft<'a> {
    pub fn new(file: FileId, original: &'a str) -> Draft<'a> {
        let origins = (0..=original.len() as u32).collect();
        Draft { file, original, text: original.to_owned(), origins, damage: Vec::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    /// What the edits have replaced in the original.
    pub fn damage(&self) -> &[Span] {
        &self.damage
    }

    /// The last byte of the new text stands for the end of the old, so what comes before that byte covers all the old.
    pub fn apply(&mut self, Edit { range, text }: Edit) {
        let old = self.original_span(self.span(range.clone()));
        let origins = (1..=text.len()).map(|count| if count == text.len() && count > 1 { old.end } else { old.start });
        self.origins.splice(range.clone(), origins);
        self.text.replace_range(range, &text);
        self.damage.push(old);
    }

    pub fn has_placeholder_in(&self, span: Span) -> bool {
        self.text.get(span.range()).is_some_and(|text| text.contains(PLACEHOLDER))
    }

    /// The line of the original that an offset of the draft stands on, counted from 1.
    pub fn original_line(&self, offset: usize) -> usize {
        self.original[..self.origins[offset] as usize].split('\n').count()
    }

    /// The offset in the draft of one in the original.
    pub fn offset_of(&self, original: u32) -> usize {
        self.origins.partition_point(|&origin| origin < original)
    }

    /// Do two spans of the original start on one line?
    pub fn share_a_line(&self, one: Span, other: Span) -> bool {
        let between = one.start.min(other.start) as usize..one.start.max(other.start) as usize;
        self.original.get(between).is_some_and(|between| !between.contains('\n'))
    }

    pub fn original_span(&self, span: Span) -> Span {
        if span.is_none() {
            return span;
        }
        Span { start: self.origins[span.start as usize], end: self.origins[span.end as usize], ..span }
    }

    pub fn original_fault(&self, mut fault: Diagnostic) -> Diagnostic {
        for label in &mut fault.labels {
            label.span = self.original_span(label.span);
        }
        fault
    }

    pub fn original_tree(&self, mut tree: Node) -> Node {
        let mut waiting = vec![&mut tree];
        while let Some(node) = waiting.pop() {
            if node.as_symbol().is_some() && self.text.get(node.span.range()) == Some(PLACEHOLDER) {
                node.kind = Kind::Expr(Head::Other("error".into()), Vec::new());
            }
            node.span = self.original_span(node.span);
            match &mut node.kind {
                Kind::Expr(_, args) => waiting.extend(args),
                Kind::QuoteNode(quoted) => waiting.push(quoted),
                _ => {}
            }
        }
        tree
    }
}
