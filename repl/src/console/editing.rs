//! What the line editor asks of us while the user types.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use fourtrack::Script;
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};

use super::keys::Replacement;
use super::{Input, completion, highlighting, transcript};
use crate::Program;

pub struct Assistant<'a> {
    program: &'a RefCell<Program>,
    /// The input is being drawn for the last time, so no bracket should stay marked.
    is_final: Cell<bool>,
    replacement: Replacement,
    is_shell: bool,
}

impl Assistant<'_> {
    pub fn new(program: &RefCell<Program>, replacement: Replacement, is_shell: bool) -> Assistant<'_> {
        Assistant { program, is_final: Cell::new(false), replacement, is_shell }
    }
}

impl Helper for Assistant<'_> {}

impl Hinter for Assistant<'_> {
    type Hint = String;
}

impl Completer for Assistant<'_> {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        if let Some((start, text)) = self.replacement.lock().ok().and_then(|mut waiting| waiting.take()) {
            return Ok((start, completion::plain([text])));
        }
        if self.is_shell || line.starts_with(';') {
            let start = line[..cursor].rfind([' ', ';']).map_or(0, |blank| blank + 1);
            return Ok(completion::paths(&line[..cursor], start));
        }
        Ok(completion::complete(&mut self.program.borrow_mut().engine, &line[..cursor]))
    }
}

impl Validator for Assistant<'_> {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_unfinished = !self.is_shell && is_unfinished(context.input());
        Ok(if is_unfinished { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

pub fn is_unfinished(text: &str) -> bool {
    transcript::inputs(text).last().is_some_and(|input| match Input::of(input) {
        Input::Code(code) | Input::With(code) => Script::from(code).is_unfinished(),
        _ => false,
    })
}

impl Highlighter for Assistant<'_> {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        if self.is_shell || line.starts_with(';') {
            return line.into();
        }
        highlighting::highlight(line, Some(cursor).filter(|_| !self.is_final.get())).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        highlighting::prompt(prompt).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.is_final.set(kind == CmdKind::ForcedRefresh);
        true
    }
}
