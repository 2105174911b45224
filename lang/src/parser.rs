//! Text to syntax tree, in three stages: the lexer, the context pass and the grammar.
//!
//! No stage recurses on its input. A stage that meets an error stops and hands the error on as its last
//! item, so the first error in the text is the one reported, whichever stage finds it.

use lalrpop_util::ParseError;

use crate::ast::Node;
use crate::budget::Budget;
use crate::build::Builder;
use crate::diagnostic::Diagnostic;
use crate::grammar::FileParser;
use crate::lexer::{Lexeme, LexemeKind};
use crate::source::{DecodeError, FileId, MAX_SOURCE_SIZE, Span};
use crate::token::{Terminal, Token};
use crate::{context, lexer};

/// Parses a whole file into a `toplevel` node, which has a line number before each statement.
///
/// As in Julia, statements that share a line through `;` form a `toplevel` node of their own.
pub fn parse(file: FileId, text: &str) -> Result<Node, Diagnostic> {
    parse_within(file, text, &mut |_| true)
}

/// Like [`parse`], but it asks `admit` at short intervals whether it may go on, and take so many more bytes.
/// A refusal ends it with an error that has no place.
pub fn parse_within(file: FileId, text: &str, admit: &mut dyn FnMut(usize) -> bool) -> Result<Node, Diagnostic> {
    if text.len() > MAX_SOURCE_SIZE {
        return Err(Diagnostic::syntax(DecodeError::TooLarge.to_string(), Span::new(file, 0..0)));
    }
    let (result, refusals) = read(text, Span::new(file, 0..text.len()), &Budget::new(admit));
    refusals.into_iter().next().map_or(result, Err)
}

/// The tree of the `whole` part of `text`, or the error that stops a stage. It also gives the errors of the builders,
/// which stop nothing.
pub(crate) fn read(text: &str, whole: Span, budget: &Budget) -> (Result<Node, Diagnostic>, Vec<Diagnostic>) {
    let (lexemes, lexer_error) = lexer::scan(text, whole, budget);
    let (tokens, context_error) = context::resolve(text, &lexemes, lexer_error, budget);
    let located = tokens.iter().map(|&token| budget.step(0).map(|()| (token.span.start, token, token.span.end)));

    let builder = Builder::new(text, whole);
    let result = FileParser::new().parse(&builder, located.chain(context_error.map(Err)));
    (result.map_err(|error| explain(error, text, &lexemes)), builder.into_errors())
}

/// Puts an error of the grammar in the user's words.
fn explain(error: ParseError<u32, Token, Diagnostic>, text: &str, lexemes: &[Lexeme]) -> Diagnostic {
    let (offset, token, expected) = match error {
        ParseError::User { error } => return error,
        ParseError::UnrecognizedToken { token: (start, token, _), expected } => (start, Some(token.kind), expected),
        ParseError::UnrecognizedEof { expected, .. } => (u32::MAX, None, expected),
        ParseError::ExtraToken { token: (location, ..) } | ParseError::InvalidToken { location } => {
            (location, Some(Terminal::Close), Vec::new())
        }
    };
    // Tokens that the context pass made up have no text, so the report speaks of lexemes.
    let (before, after) = lexemes.split_at(lexemes.partition_point(|it| it.span.start < offset).min(lexemes.len() - 1));
    let found = after[0];
    let previous = before.iter().rfind(|it| it.kind != LexemeKind::Newline).unwrap_or(&found);
    let expects = |terminal: &str| expected.iter().any(|name| name.trim_matches('"') == terminal);
    let found_text = found.describe(text);
    let previous_text = previous.describe(text);

    if token.is_none() {
        return Diagnostic::syntax(
            format!("the input ends after {previous_text}, but more must follow"),
            previous.span,
        )
        .unfinished();
    }
    let message = if expects("NUMBER") && !before.is_empty() && !expects("SEPARATOR") && !expects("end") {
        format!("expected an expression after {previous_text}, found {found_text}")
    } else {
        format!("unexpected {found_text}")
    };
    let error = Diagnostic::syntax(message, found.place());
    match token {
        Some(Terminal::Assign) if found_text == "`=`" && expects("CLOSE") => {
            error.with_hint("to compare two values, write `==`")
        }
        Some(Terminal::Comma) if expects("ROW") => {
            error.with_hint("separate an array's elements either with commas, or with spaces and semicolons")
        }
        Some(Terminal::Close) if expects("COMPARISON") && expects("ASSIGN") && !expects("CLOSE") => {
            error.with_hint("a loop is written `for item in collection`")
        }
        _ => error,
    }
}
