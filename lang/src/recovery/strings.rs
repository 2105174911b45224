//! Repairs a string that lacks its closing quote.
//!
//! Such a string runs on to the quote that was meant to open the next, and from there code and text change places. A
//! string may well hold several lines. So one is taken to be unclosed only if closing it leaves fewer of those.

use super::Repair;
use super::layout::Layout;
use crate::diagnostic::Diagnostic;
use crate::lexer::{Lexeme, LexemeKind, scan_past_errors};
use crate::source::Span;

/// How many of the strings before a fault are tried.
const MOST_SUSPECTS: usize = 3;

/// A string that goes on after its first line, or is never closed.
struct LongString<'a> {
    /// The offset of its opening quote.
    start: usize,
    quote: &'a str,
    /// The offset after its closing quote.
    end: Option<usize>,
}

pub fn repair(layout: &Layout, fault: &Diagnostic) -> Option<Repair> {
    let text = layout.draft.text();
    let stop = layout.range(layout.stop);
    if layout.kind(layout.stop) == LexemeKind::Invalid && fault.incomplete {
        return Some(Repair::new(stop, "", fault.clone()));
    }
    let strings = long_strings(text, &layout.lexemes);
    let line_end = text[stop.start..].find('\n').map_or(text.len(), |length| stop.start + length);
    let before = &strings[..strings.partition_point(|string| string.start <= line_end)];
    let is_near = |string: &&LongString| string.end.is_none_or(|end| end >= layout.top_level_start());
    let suspects = before.iter().enumerate().rev().take_while(|(_, string)| is_near(string)).take(MOST_SUSPECTS);
    let repairs = suspects.filter_map(|(index, string)| {
        let (resumption, repair) = close(layout, string);
        let later = scan_past_errors(text, layout.draft.span(resumption..text.len()));
        let left = doubt(&strings[..index]) + doubt(&long_strings(text, &later));
        // What is never closed has hidden the later strings, so it must be closed however doubtful those are.
        (left < doubt(&strings) || string.end.is_none()).then_some((left, repair))
    });
    repairs.min_by_key(|&(left, _)| left).map(|(_, repair)| repair)
}

/// How unlikely it is that these strings are meant as they are read.
fn doubt(strings: &[LongString]) -> usize {
    strings.iter().map(|string| usize::from(string.quote.len() == 1) + usize::from(string.end.is_none())).sum()
}

/// Also gives the offset at which code goes on.
fn close(layout: &Layout, string: &LongString) -> (usize, Repair) {
    let text = layout.draft.text();
    let LongString { start, quote, end } = *string;
    let content = start + quote.len();
    let resumption = match end {
        _ if quote.len() == 1 => text[content..].find(['\r', '\n']).map_or(text.len(), |length| content + length),
        Some(end) => end - quote.len(),
        None => text.len(),
    };
    // What the string has swallowed may have closed the brackets around it, which later repairs supply.
    let closing = if quote.len() == 1 { format!("{quote} ") } else { format!("{quote};\n") };
    let fault = Diagnostic::syntax(format!("this string has no closing `{quote}`"), layout.draft.span(start..content));
    (resumption, Repair::new(content..resumption, closing, fault))
}

fn long_strings<'a>(text: &'a str, lexemes: &[Lexeme]) -> Vec<LongString<'a>> {
    let mut strings = Vec::new();
    let mut open: Vec<Span> = Vec::new();
    let mut note = |span: Span, quote: &'a str, is_closed: bool| {
        if !is_closed || text[span.range()].contains('\n') {
            strings.push(LongString { start: span.range().start, quote, end: is_closed.then_some(span.range().end) });
        }
    };
    for &Lexeme { kind, span, .. } in lexemes {
        match kind {
            LexemeKind::StringOpen => open.push(span),
            LexemeKind::StringClose if let Some(quote) = open.pop() => {
                note(quote.to(span), &text[quote.range()], span.start < span.end);
            }
            LexemeKind::RawString => {
                let whole = &text[span.range()];
                let quote = &whole[..if whole.starts_with("\"\"\"") || whole.starts_with("```") { 3 } else { 1 }];
                let content = whole[quote.len()..].strip_suffix(quote);
                let escapes = content.map(|content| content.len() - content.trim_end_matches('\\').len());
                note(span, quote, escapes.is_some_and(|count| count % 2 == 0));
            }
            _ => {}
        }
    }
    for quote in open {
        note(quote, &text[quote.range()], false);
    }
    strings.sort_by_key(|string| string.start);
    strings
}
