//! Colours an input, by the lexemes of the parser's own lexer.

use fourtrack_lang::{Lexeme, LexemeKind, is_keyword, lex};

const COMMENT: &str = "90";
const TEXT: &str = "32";
const CONSTANT: &str = "36";
const MACRO: &str = "35";
const KEYWORD: &str = "1;33";
const MARKED: &str = "1;4";

fn paint(style: &str, text: &str) -> String {
    format!("\x1b[{style}m{text}\x1b[0m")
}

pub fn prompt(text: &str) -> String {
    paint("1;32", text)
}

/// A bracket at the cursor or just before it is marked, together with its partner.
pub fn highlight(text: &str, cursor: Option<usize>) -> String {
    let lexemes = lex(text);
    let marked = cursor.and_then(|cursor| {
        let pairs = bracket_pairs(&lexemes);
        [cursor, cursor.wrapping_sub(1)]
            .into_iter()
            .find_map(|at| pairs.iter().copied().find(|pair| pair.contains(&at)))
    });
    let mut pieces: Vec<(Option<&str>, std::ops::Range<usize>)> = Vec::new();
    let mut add = |style, end: usize| match pieces.last_mut() {
        Some((last, range)) if *last == style || range.end == end => range.end = end,
        last => {
            let start = last.map_or(0, |(_, range)| range.end);
            pieces.push((style, start..end));
        }
    };
    let mut done = 0;
    for lexeme in &lexemes {
        let range = lexeme.span.range();
        // Between two lexemes lie blanks, comments, and the `$` of an interpolation.
        let gap = &text[done..range.start];
        add(None, range.start - gap.trim_start().len());
        add(Some(if gap.contains('#') { COMMENT } else { TEXT }), range.start);
        let is_marked = marked.is_some_and(|pair| pair.contains(&range.start)) && !range.is_empty();
        add(if is_marked { Some(MARKED) } else { style_of(lexeme.kind, &text[range.clone()]) }, range.end);
        done = range.end;
    }
    let styled = |(style, range): (Option<&str>, std::ops::Range<usize>)| match style {
        Some(style) => paint(style, &text[range]),
        None => text[range].to_owned(),
    };
    pieces.into_iter().map(styled).collect()
}

fn style_of(kind: LexemeKind, text: &str) -> Option<&'static str> {
    use LexemeKind::*;
    match kind {
        StringOpen | StringText | StringClose | StringPrefix | RawString | StringFlags | Char => Some(TEXT),
        Invalid if text.starts_with("#=") => Some(COMMENT),
        Number => Some(CONSTANT),
        MacroName => Some(MACRO),
        Word if matches!(text, "true" | "false" | "nothing" | "missing") => Some(CONSTANT),
        Word if is_keyword(text) => Some(KEYWORD),
        _ => None,
    }
}

fn bracket_pairs(lexemes: &[Lexeme]) -> Vec<[usize; 2]> {
    use LexemeKind::*;
    let mut open = Vec::new();
    let mut pairs = Vec::new();
    for lexeme in lexemes {
        let at = lexeme.span.range().start;
        match lexeme.kind {
            OpenRound | OpenSquare | OpenCurly => open.push(at),
            CloseRound | CloseSquare | CloseCurly => pairs.extend(open.pop().map(|start| [start, at])),
            _ => {}
        }
    }
    pairs
}

pub fn ends_with_semicolon(text: &str) -> bool {
    let mut kinds = lex(text).into_iter().map(|lexeme| lexeme.kind);
    kinds.rfind(|kind| !matches!(kind, LexemeKind::Newline | LexemeKind::EndOfInput)) == Some(LexemeKind::Semicolon)
}

/// Where the last piece of text starts of the string that `text` ends in.
pub fn open_string(text: &str) -> Option<usize> {
    match lex(text)[..] {
        [.., piece, close, _] if close.kind == LexemeKind::StringClose && close.span.range().is_empty() => {
            Some(piece.span.range().start)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn readable(text: &str, cursor: usize) -> String {
        highlight(text, Some(cursor)).replace("\x1b[0m", ">").replace("\x1b[", "<")
    }

    #[test]
    fn colours_each_kind_of_token() {
        assert_eq!(
            readable("if αend @m 1.5 \"a # b\" # c", 0),
            "<1;33mif> αend <35m@m> <36m1.5> <32m\"a # b\"> <90m# c>"
        );
    }

    #[test]
    fn reads_code_as_the_parser_does() {
        assert_eq!(readable("a' * 'b' #= #= c =# =# d", 0), "a' * <32m'b'> <90m#= #= c =# =# >d");
        assert_eq!(readable("\"a $(f(1)) § b", 0), "<32m\"a $>(f(<36m1>))<32m § b>");
    }

    #[test]
    fn marks_the_partner_of_a_bracket_but_none_in_a_string() {
        assert_eq!(readable("f(a[i], \")\")", 12), "f<1;4m(>a[i], <32m\")\"><1;4m)>");
    }

    #[test]
    fn finds_a_final_semicolon_only_in_code() {
        assert!(ends_with_semicolon("x = 1; # quiet"));
        assert!(!ends_with_semicolon("x = 1 # loud;") && !ends_with_semicolon("';'"));
    }
}
