//! The first stage of parsing: text to lexemes.
//!
//! The lexer knows no grammar, and keywords are plain words to it. It settles only what changes how the
//! next bytes are read: comments, strings and their interpolations, the two meanings of `'`, the dot in `1.`.

use logos::Logos;

use crate::budget::{BYTES_PER_LEXEME, Budget};
use crate::diagnostic::Diagnostic;
use crate::names::{is_keyword, is_name_char, is_name_start, is_operator_suffix, normalize};
use crate::operators::{is_operator, precedence};
use crate::source::{FileId, Span};

#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub kind: LexemeKind,
    pub span: Span,
    /// A blank, a comment or a newline comes just before it.
    pub spaced: bool,
}

#[derive(Logos, Clone, Copy, PartialEq, Eq, Debug)]
#[logos(skip r"[ \t\r]+")]
#[logos(skip(r"#([^=\n][^\n]*)?", allow_greedy = true))]
pub enum LexemeKind {
    #[token("\n")]
    Newline,
    #[regex("[A-Za-z_]")]
    Word,
    #[regex("[0-9]+(_[0-9]+)*")]
    #[regex(r"([0-9]+(_[0-9]+)*)?\.[0-9]+(_[0-9]+)*([eEf][-+−]?[0-9]+)?")]
    #[regex(r"[0-9]+(_[0-9]+)*\.?[eEf][-+−]?[0-9]+")]
    #[regex("0[xob][0-9A-Za-z_]*")]
    #[regex(r"0x[0-9A-Fa-f_]*(\.[0-9A-Fa-f_]*)?[pP][-+−]?[0-9]+", priority = 20)]
    Number,
    #[regex(r"\.?([-−+*/\\^%÷|&⊻<>!=]|//|<<|>>|>>>)=?")]
    #[regex(r"\.?(===|!==|=>|-->|<--|<-->|\|\||&&|<:|>:|<\||\|>|\+\+|~|\*\*|--)")]
    #[regex(r"::?|:=|\.|\.\.|\.\.\.|->|\?|\$=?")]
    Operator,
    #[token("(")]
    OpenRound,
    #[token(")")]
    CloseRound,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token("{")]
    OpenCurly,
    #[token("}")]
    CloseCurly,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token("@")]
    MacroName,
    #[token("'")]
    Adjoint,
    #[regex(r#""|"""|`|```"#)]
    StringOpen,
    /// These two only start something that [`Scanner`] reads, and never leave the lexer.
    #[token("#=")]
    BlockComment,
    #[regex(r"[^\x00-\x7f]", priority = 0)]
    NonAscii,

    Char,
    StringText,
    StringClose,
    StringPrefix,
    RawString,
    StringFlags,
    /// What the lexer has refused. Only [`lex`] goes on after it.
    Invalid,
    /// The last lexeme: the end of the input, or the place of the lexer's error.
    EndOfInput,
}

impl Lexeme {
    /// What a message marks. A newline counts as the end of its line, so that the mark stays on that line.
    pub fn place(&self) -> Span {
        if self.kind == LexemeKind::Newline { Span { end: self.span.start, ..self.span } } else { self.span }
    }

    /// How a message names this lexeme.
    pub fn describe(&self, text: &str) -> String {
        match self.kind {
            LexemeKind::Newline => "end of line".to_owned(),
            LexemeKind::EndOfInput => "end of input".to_owned(),
            LexemeKind::StringOpen | LexemeKind::StringText | LexemeKind::StringClose | LexemeKind::RawString => {
                "string literal".to_owned()
            }
            _ => format!("`{}`", &text[self.span.range()]),
        }
    }
}

/// The lexemes of the `whole` part of `text`, up to its end or its first error.
pub fn scan(text: &str, whole: Span, budget: &Budget) -> (Vec<Lexeme>, Option<Diagnostic>) {
    let mut scanner = Scanner::new(text, whole, false);
    let error = scanner.scan_all(budget).err();
    (scanner.finish(), error)
}

/// The lexemes of any text, however broken. Only blanks and comments lie between them.
/// A string that is never closed ends with a `StringClose` without text.
pub fn lex(text: &str) -> Vec<Lexeme> {
    scan_past_errors(text, Span::new(FileId(0), 0..text.len()))
}

pub fn scan_past_errors(text: &str, whole: Span) -> Vec<Lexeme> {
    let mut admit = |_| true;
    let budget = Budget::new(&mut admit);
    let mut scanner = Scanner::new(text, whole, true);
    while let Err(error) = scanner.scan_all(&budget) {
        // An error may lie within the lexeme before it.
        let lexed = scanner.lexemes.last().map_or(0, |last| last.span.end);
        scanner.push(LexemeKind::Invalid, error.span().start.max(lexed) as usize);
    }
    scanner.finish()
}

struct Scanner<'a> {
    text: &'a str,
    whole: Span,
    logos: logos::Lexer<'a, LexemeKind>,
    lexemes: Vec<Lexeme>,
    /// The `$(` that are open, innermost last.
    splices: Vec<Splice>,
    /// It reads a faulty string to its end, and leaves the error to the parser.
    is_lenient: bool,
}

struct Splice {
    /// The quote that opened the string around it.
    quote: Span,
    open_parentheses: u32,
}

type Scanned<T = ()> = Result<T, Diagnostic>;

impl<'a> Scanner<'a> {
    fn new(text: &'a str, whole: Span, is_lenient: bool) -> Scanner<'a> {
        let mut logos = LexemeKind::lexer(&text[..whole.end as usize]);
        logos.bump(whole.start as usize);
        let lexemes = Vec::with_capacity((whole.range().len() / 3 + 2).min(1 << 16));
        Scanner { text, whole, logos, lexemes, splices: Vec::new(), is_lenient }
    }

    fn finish(mut self) -> Vec<Lexeme> {
        self.push(LexemeKind::EndOfInput, self.offset());
        self.lexemes
    }

    fn scan_all(&mut self, budget: &Budget) -> Scanned {
        while let Some(next) = self.logos.next() {
            budget.step(BYTES_PER_LEXEME)?;
            let start = self.logos.span().start;
            match next.map_err(|()| self.stray_character(start))? {
                LexemeKind::BlockComment => self.block_comment(start)?,
                LexemeKind::NonAscii => self.non_ascii(start)?,
                LexemeKind::Word => self.word(start),
                LexemeKind::Number => self.number(start)?,
                LexemeKind::Operator => self.operator(start)?,
                LexemeKind::MacroName => self.macro_name(start)?,
                LexemeKind::Adjoint => self.apostrophe(start)?,
                LexemeKind::StringOpen => self.string(start)?,
                kind @ (LexemeKind::OpenRound | LexemeKind::CloseRound) => self.parenthesis(kind, start)?,
                kind => self.push(kind, start),
            }
        }
        Ok(())
    }

    fn offset(&self) -> usize {
        self.logos.span().end
    }

    fn rest(&self) -> &'a str {
        self.logos.remainder()
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(self.whole.file, start..self.offset())
    }

    fn text_from(&self, start: usize) -> &'a str {
        &self.text[start..self.offset()]
    }

    /// The previous lexeme, if it ends at `start` on the same line.
    fn touching(&self, start: usize) -> Option<&Lexeme> {
        self.lexemes.last().filter(|last| last.span.end as usize == start && last.kind != LexemeKind::Newline)
    }

    fn push(&mut self, kind: LexemeKind, start: usize) {
        let spaced = self.touching(start).is_none();
        self.lexemes.push(Lexeme { kind, span: self.span_from(start), spaced });
    }

    fn skip_while(&mut self, belongs: impl Fn(char) -> bool) {
        let rest = self.rest();
        self.logos.bump(rest.len() - rest.trim_start_matches(belongs).len());
    }

    fn go_back_to(&mut self, offset: usize) {
        self.logos = LexemeKind::lexer(self.logos.source());
        self.logos.bump(offset);
    }

    fn skip_prefix(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        if found {
            self.logos.bump(prefix.len());
        }
        found
    }

    /// A `!` belongs to a name unless `=` follows: `push!(a)`, but `a!=b`.
    fn skip_name(&mut self) {
        let rest = self.rest();
        let length = rest.len() - rest.trim_start_matches(is_name_char).len();
        let before_not_equal = rest[..length].ends_with('!') && rest[length..].starts_with('=');
        self.logos.bump(length - usize::from(before_not_equal));
    }

    fn block_comment(&mut self, start: usize) -> Scanned {
        let bytes = self.rest().as_bytes();
        let mut length = 0;
        let mut depth = 1;
        while depth > 0 {
            match bytes.get(length..length + 2) {
                Some(b"#=") => (length, depth) = (length + 2, depth + 1),
                Some(b"=#") => (length, depth) = (length + 2, depth - 1),
                Some(_) => length += 1,
                None => {
                    let error = Diagnostic::syntax("this comment has no closing `=#`", self.span_from(start));
                    self.logos.bump(bytes.len());
                    return Err(error.unfinished());
                }
            }
        }
        self.logos.bump(length);
        Ok(())
    }

    fn non_ascii(&mut self, start: usize) -> Scanned {
        let character = self.text_from(start);
        if is_operator(&normalize(character)) {
            return self.operator(start);
        }
        if character.starts_with(is_name_start) {
            self.word(start);
        } else if !character.starts_with(is_wide_blank) {
            return Err(self.stray_character(start));
        }
        Ok(())
    }

    fn stray_character(&self, start: usize) -> Diagnostic {
        let character = self.text[start..].chars().next().unwrap_or_default();
        let span = Span::new(self.whole.file, start..start + character.len_utf8());
        let code = format!("U+{:04X}", u32::from(character));
        match character {
            '“' | '”' | '„' | '‘' | '’' => {
                let straight = if matches!(character, '‘' | '’') { '\'' } else { '"' };
                Diagnostic::syntax(format!("`{character}` is a curly quote, which code can't use"), span)
                    .with_hint(format!("write the straight quote `{straight}`; word processors often replace it"))
            }
            '–' | '—' => Diagnostic::syntax(format!("`{character}` is a dash, not a minus sign"), span)
                .with_hint("write `-`; word processors often replace it"),
            _ if character.escape_debug().len() > 1 => {
                Diagnostic::syntax(format!("the invisible character {code} can't stand here"), span)
            }
            _ if is_name_char(character) => {
                Diagnostic::syntax(format!("a name can't start with `{character}` ({code})"), span)
            }
            _ => Diagnostic::syntax(format!("the character `{character}` ({code}) is not part of the language"), span),
        }
    }

    fn word(&mut self, start: usize) {
        self.skip_name();
        self.push(LexemeKind::Word, start);
    }

    /// An integer takes a dot after it, unless that starts `..`.
    fn number(&mut self, start: usize) -> Scanned {
        let is_integer = self.text_from(start).bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
        if is_integer && !self.rest().starts_with("..") && self.skip_prefix(".") {
            let takes_dot = |next: char| is_operator(&normalize(&format!(".{next}"))) || next == '(';
            if self.rest().starts_with(|next| is_name_start(next) || next != ':' && takes_dot(next)) {
                let number = self.text_from(start);
                return Err(Diagnostic::syntax(format!("the dot in `{number}` is ambiguous"), self.span_from(start))
                    .with_hint(format!("write `{number}0`, or put a space before or after the dot")));
            }
        }
        self.push(LexemeKind::Number, start);
        Ok(())
    }

    fn operator(&mut self, start: usize) -> Scanned {
        let hint = match self.text_from(start).trim_start_matches('.') {
            "**" => Some("write `x^y` for a power, and `x...` to splat"),
            "--" => Some("write `x -= 1` to decrement, and `x - -y` to subtract a negative"),
            _ => None,
        };
        if let Some(hint) = hint {
            let message = format!("`{}` is not an operator", self.text_from(start));
            return Err(Diagnostic::syntax(message, self.span_from(start)).with_hint(hint));
        }
        // A dot takes the Unicode operator after it, and an operator takes its suffix.
        if let Some(next) = self.rest().chars().next().filter(|next| !next.is_ascii()) {
            let longer = normalize(&self.text[start..self.offset() + next.len_utf8()]);
            if is_operator(&longer) {
                self.logos.bump(next.len_utf8());
                if precedence(&longer).is_some() {
                    self.skip_while(is_operator_suffix);
                }
            }
        }
        self.push(LexemeKind::Operator, start);
        Ok(())
    }

    /// Reads `@name`, `@Module.name`, `@var"any text"` or `@+` as one lexeme.
    fn macro_name(&mut self, start: usize) -> Scanned {
        if self.skip_prefix("var\"") {
            self.skip_quoted(self.span_from(self.offset() - 1))?;
        } else if self.rest().starts_with(is_name_start) {
            self.skip_name();
            while self.rest().strip_prefix('.').is_some_and(|after| after.starts_with(is_name_start)) {
                self.logos.bump(1);
                self.skip_name();
            }
        } else {
            let mut ahead = LexemeKind::lexer(self.rest());
            if ahead.next().is_none() || ahead.span().start > 0 || !is_operator(ahead.slice()) {
                return Err(Diagnostic::syntax("a macro's name must follow `@` directly", self.span_from(start)));
            }
            self.logos.bump(ahead.span().end);
        }
        self.push(LexemeKind::MacroName, start);
        Ok(())
    }

    /// An apostrophe that touches a value is an adjoint. Any other starts a character.
    fn apostrophe(&mut self, start: usize) -> Scanned {
        use LexemeKind::*;
        let after_value = self.touching(start).is_some_and(|last| match last.kind {
            Word => self.text[last.span.range()] == *"end" || !self.precedes_operand(last),
            Number | Char | StringClose | RawString | StringFlags => true,
            kind => matches!(kind, Adjoint | CloseRound | CloseSquare | CloseCurly),
        });
        if after_value {
            self.skip_while(is_operator_suffix);
            self.push(Adjoint, start);
            return Ok(());
        }
        let opening = self.span_from(start);
        if !self.skip_prefix("''") {
            self.skip_text("'", false);
            if self.text_from(start).trim_end_matches('\n').contains('\n') || !self.skip_prefix("'") {
                self.go_back_to(opening.end as usize);
                return Err(Diagnostic::syntax("this character literal has no closing `'`", opening));
            }
        }
        self.push(Char, start);
        Ok(())
    }

    /// `return'a'` holds no adjoint, and `in"abc"` is no string macro.
    fn precedes_operand(&self, word: &Lexeme) -> bool {
        let is_field = self.text[..word.span.start as usize].ends_with('.');
        let word = &self.text[word.span.range()];
        !is_field && (matches!(word, "in" | "isa") || is_keyword(word) && !matches!(word, "true" | "false"))
    }

    fn string(&mut self, start: usize) -> Scanned {
        let quote = self.span_from(start);
        let prefix = self.touching(start).filter(|last| last.kind == LexemeKind::Word && !self.precedes_operand(last));
        let prefix = prefix.copied();
        if prefix.is_none() && self.text_from(start).starts_with('"') {
            self.push(LexemeKind::StringOpen, start);
            return self.string_text(quote);
        }
        let is_name = prefix.is_some_and(|prefix| self.text_from(prefix.span.start as usize) == "var\"");
        self.skip_quoted(quote)?;
        if let Some(word) = prefix.and(self.lexemes.last_mut()) {
            if is_name {
                word.span.end = self.logos.span().end as u32;
                return Ok(());
            }
            word.kind = LexemeKind::StringPrefix;
        }
        self.push(LexemeKind::RawString, start);
        if prefix.is_some() && self.rest().starts_with(|next: char| is_name_start(next) || next.is_ascii_digit()) {
            let flags = self.offset();
            self.skip_name();
            self.push(LexemeKind::StringFlags, flags);
        }
        Ok(())
    }

    /// Reads a string up to its end or its next `$(`. The matching `)` resumes it.
    fn string_text(&mut self, quote: Span) -> Scanned {
        let delimiter = &self.text[quote.range()];
        loop {
            let start = self.offset();
            self.skip_text(delimiter, true);
            self.push(LexemeKind::StringText, start);
            let start = self.offset();
            if self.skip_prefix(delimiter) {
                self.push(LexemeKind::StringClose, start);
                return Ok(());
            }
            if !self.skip_prefix("$") || self.rest().is_empty() {
                self.refuse_unclosed(quote)?;
                self.push(LexemeKind::StringClose, self.offset());
                return Ok(());
            }
            if self.skip_prefix("(") {
                self.splices.push(Splice { quote, open_parentheses: 1 });
                self.push(LexemeKind::OpenRound, start + 1);
                return Ok(());
            }
            if self.rest().starts_with(is_name_start) {
                self.skip_name();
            }
            let name = self.text_from(start + 1);
            if name.is_empty() || is_keyword(name) {
                if self.is_lenient {
                    self.push(LexemeKind::StringText, start);
                    continue;
                }
                return Err(Diagnostic::syntax("a name or `(` must follow `$` in a string", self.span_from(start))
                    .with_hint("write `\\$` for a dollar sign"));
            }
            self.push(LexemeKind::Word, start + 1);
        }
    }

    fn parenthesis(&mut self, kind: LexemeKind, start: usize) -> Scanned {
        self.push(kind, start);
        let Some(splice) = self.splices.last_mut() else { return Ok(()) };
        if kind == LexemeKind::OpenRound {
            splice.open_parentheses += 1;
        } else {
            splice.open_parentheses -= 1;
        }
        match self.splices.pop_if(|splice| splice.open_parentheses == 0) {
            Some(splice) => self.string_text(splice.quote),
            None => Ok(()),
        }
    }

    /// Skips the rest of a string that has no interpolation.
    fn skip_quoted(&mut self, quote: Span) -> Scanned {
        let delimiter = &self.text[quote.range()];
        self.skip_text(delimiter, false);
        if self.skip_prefix(delimiter) { Ok(()) } else { self.refuse_unclosed(quote) }
    }

    /// Stops before an unescaped `delimiter`, or `$` if the text `interpolates`, or at the end of the input.
    fn skip_text(&mut self, delimiter: &str, interpolates: bool) {
        let bytes = self.rest().as_bytes();
        let mut length = 0;
        while let Some(&byte) = bytes.get(length) {
            let closes = byte == delimiter.as_bytes()[0] && bytes[length..].starts_with(delimiter.as_bytes());
            if closes || interpolates && byte == b'$' {
                break;
            }
            length += if byte == b'\\' { 2 } else { 1 };
        }
        self.logos.bump(length.min(bytes.len()));
    }

    fn refuse_unclosed(&self, quote: Span) -> Scanned {
        if self.is_lenient {
            return Ok(());
        }
        let message = format!("this string has no closing `{}`", &self.text[quote.range()]);
        Err(Diagnostic::syntax(message, quote).unfinished())
    }
}

/// The spaces beyond ASCII, and the byte-order mark.
fn is_wide_blank(character: char) -> bool {
    character == '\u{feff}' || character.is_whitespace() && !matches!(character, '\u{2028}' | '\u{2029}')
}
