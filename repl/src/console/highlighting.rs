//! Colours an input. Its lexer is a rough one of its own, since half-typed code must look right and can't be parsed.

use std::ops::Range;

use fourtrack_lang::{is_keyword, is_name_char};
use logos::Logos;

#[derive(Logos, Clone, Copy, PartialEq, Debug)]
enum Token {
    #[regex(r"#([^=\n][^\n]*)?", allow_greedy = true)]
    #[regex(r"#=([^=]|=+[^=#])*=*#?")]
    Comment,
    #[regex(r#""([^"\\]|\\(.|\n))*"#)]
    OpenString,
    #[regex(r#""([^"\\]|\\(.|\n))*""#)]
    #[regex(r"'([^'\\]|\\[^']+|\\')'")]
    Text,
    #[regex(r"[0-9][0-9_]*(\.[0-9_]+)?([ef][+-]?[0-9]+)?|0[xob][0-9a-fA-F_]+")]
    Number,
    #[regex(r"@[a-zA-Z_.][a-zA-Z0-9_!]*")]
    Macro,
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_!]*")]
    Word,
    #[regex(r"[(\[{]")]
    Open,
    #[regex(r"[)\]}]")]
    Close,
    #[token(";")]
    Semicolon,
    #[regex(r"[ \t\r\n]+")]
    Space,
    Other,
}

fn tokens(text: &str) -> Vec<(Token, Range<usize>)> {
    Token::lexer(text).spanned().map(|(token, range)| (token.unwrap_or(Token::Other), range)).collect()
}

fn paint(style: &str, text: &str) -> String {
    format!("\x1b[{style}m{text}\x1b[0m")
}

pub fn prompt(text: &str) -> String {
    paint("1;32", text)
}

/// A bracket at the cursor or just before it is marked, together with its partner.
pub fn highlight(text: &str, cursor: Option<usize>) -> String {
    let tokens = tokens(text);
    let marked = cursor.and_then(|cursor| {
        let pairs = bracket_pairs(&tokens);
        [cursor, cursor.wrapping_sub(1)]
            .into_iter()
            .find_map(|at| pairs.iter().copied().find(|pair| pair.contains(&at)))
    });
    let styled = |(token, range): (Token, Range<usize>)| {
        let piece = &text[range.clone()];
        let is_whole = !text[range.end..].starts_with(is_name_char) && !text[..range.start].ends_with(is_name_char);
        match token {
            Token::Comment => paint("90", piece),
            Token::Text | Token::OpenString => paint("32", piece),
            Token::Number => paint("36", piece),
            Token::Macro => paint("35", piece),
            Token::Word if is_whole && matches!(piece, "true" | "false" | "nothing" | "missing") => paint("36", piece),
            Token::Word if is_whole && is_keyword(piece) => paint("1;33", piece),
            Token::Open | Token::Close if marked.is_some_and(|pair| pair.contains(&range.start)) => paint("1;4", piece),
            _ => piece.to_owned(),
        }
    };
    tokens.into_iter().map(styled).collect()
}

fn bracket_pairs(tokens: &[(Token, Range<usize>)]) -> Vec<[usize; 2]> {
    let mut open = Vec::new();
    let mut pairs = Vec::new();
    for (token, range) in tokens {
        match token {
            Token::Open => open.push(range.start),
            Token::Close => pairs.extend(open.pop().map(|start| [start, range.start])),
            _ => {}
        }
    }
    pairs
}

pub fn ends_with_semicolon(text: &str) -> bool {
    tokens(text).iter().map(|(token, _)| token).rfind(|token| !matches!(token, Token::Space | Token::Comment))
        == Some(&Token::Semicolon)
}

/// Where the content of the string starts that `text` ends in.
pub fn open_string(text: &str) -> Option<usize> {
    tokens(text).pop().filter(|(token, _)| *token == Token::OpenString).map(|(_, range)| range.start + 1)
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
    fn marks_the_partner_of_a_bracket_but_none_in_a_string() {
        assert_eq!(readable("f(a[i], \")\")", 12), "f<1;4m(>a[i], <32m\")\"><1;4m)>");
    }

    #[test]
    fn finds_a_final_semicolon_only_in_code() {
        assert!(ends_with_semicolon("x = 1; # quiet"));
        assert!(!ends_with_semicolon("x = 1 # loud;") && !ends_with_semicolon("';'"));
    }
}
