//! Finds the call around the cursor. It goes by the lexemes, since such a call is seldom whole.

use fourtrack_lang::{Lexeme, LexemeKind, is_keyword, lex};

/// A bracket that is open at the cursor.
#[derive(Default)]
pub struct Call<'a> {
    /// The offset of the callee's name, if the bracket is a call's.
    pub callee: Option<usize>,
    /// How many positional arguments come before the one at hand.
    pub position: usize,
    pub is_after_semicolon: bool,
    /// The keyword that the argument at hand is for.
    pub keyword: Option<&'a str>,
}

/// The offset of the callee's name, if a keyword argument can start at the end of `before`.
pub fn callee_for_keyword(before: &str) -> Option<usize> {
    let last = before.trim_end();
    // The call must be the innermost bracket.
    let call = last.ends_with(['(', ',', ';']).then(|| open_brackets(last).pop())?;
    call?.callee
}

/// The innermost call that `before` leaves open.
pub fn open_call(before: &str) -> Option<Call<'_>> {
    open_brackets(before).into_iter().rfind(|call| call.callee.is_some())
}

fn open_brackets(before: &str) -> Vec<Call<'_>> {
    let lexemes = lex(before);
    let text = |lexeme: &Lexeme| &before[lexeme.span.range()];
    let mut open: Vec<Call> = Vec::new();
    // The name that a bracket right here would call, as in `f(`, `f.(` and `T{S}(`.
    let mut callee = None;
    let mut type_names = Vec::new();
    for (at, lexeme) in lexemes.iter().enumerate() {
        let touching = callee.take().filter(|_| !lexeme.spaced);
        match (lexeme.kind, open.last_mut()) {
            (LexemeKind::Word | LexemeKind::MacroName, _) if !is_keyword(text(lexeme)) => {
                callee = Some(lexeme.span.range().start);
            }
            (LexemeKind::Operator, _) if text(lexeme) == "." => callee = touching,
            (LexemeKind::OpenRound, _) => open.push(Call { callee: touching, ..Call::default() }),
            (LexemeKind::OpenSquare | LexemeKind::OpenCurly, _) => {
                type_names.extend((lexeme.kind == LexemeKind::OpenCurly).then_some(touching));
                open.push(Call::default());
            }
            (LexemeKind::CloseRound | LexemeKind::CloseSquare | LexemeKind::CloseCurly, _) => {
                callee = type_names.pop_if(|_| lexeme.kind == LexemeKind::CloseCurly).flatten();
                open.pop();
            }
            (LexemeKind::Comma, Some(call)) => call.position += usize::from(call.keyword.take().is_none()),
            (LexemeKind::Semicolon, Some(call)) => (call.is_after_semicolon, call.keyword) = (true, None),
            (LexemeKind::Operator, Some(call)) if text(lexeme) == "=" => call.keyword = Some(text(&lexemes[at - 1])),
            _ => {}
        }
    }
    open
}
