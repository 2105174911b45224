//! What keys do beyond the line editor's own: indentation, and recalling the inputs that start like the present one.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use fourtrack_lang::{is_name_char, open_levels};
use rustyline::{
    Cmd, ConditionalEventHandler, Event, EventContext, KeyCode, KeyEvent, Modifiers, Movement, RepeatCount,
};

use super::editing::is_unfinished;
use super::highlighting::open_string;

pub const INDENT: &str = "    ";

/// Where a text starts that ends at the cursor, and what is to replace it. Only a completion can make such a change and
/// move the cursor along, so a key leaves it here for the completer.
pub type Replacement = Arc<Mutex<Option<(usize, String)>>>;

#[derive(Default)]
pub struct Keys {
    pub replacement: Replacement,
    /// The input is a command for the shell.
    pub is_shell: bool,
    /// The arrows have started from an empty input, so they pass every entry of the history.
    pub is_browsing: AtomicBool,
}

impl ConditionalEventHandler for Keys {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        let (before, after) = context.line().split_at(context.pos());
        let &KeyEvent(code, modifiers) = event.get(0)?;
        let is_arrow = matches!(code, KeyCode::Up | KeyCode::Down);
        let is_browsing = is_arrow && (context.line().is_empty() || self.is_browsing.load(Ordering::Relaxed));
        self.is_browsing.store(is_browsing, Ordering::Relaxed);
        let line = before.rsplit('\n').next().unwrap_or_default();
        let is_later_line = line.len() < before.len();
        match (code, modifiers) {
            _ if is_arrow && (is_browsing || is_later_line || before.is_empty()) => None,
            (KeyCode::Up, Modifiers::NONE) => Some(Cmd::HistorySearchBackward),
            (KeyCode::Down, Modifiers::NONE) if !after.contains('\n') => Some(Cmd::HistorySearchForward),
            (KeyCode::Backspace, _) if self.is_shell && context.line().is_empty() => Some(Cmd::AcceptLine),
            _ if self.is_shell || before.starts_with(';') => (code == KeyCode::Enter).then_some(Cmd::AcceptLine),
            (KeyCode::Enter, _) if modifiers == Modifiers::ALT || is_unfinished(context.line()) => {
                Some(Cmd::Insert(1, format!("\n{}", indentation(before, ""))))
            }
            (KeyCode::Backspace, Modifiers::NONE)
                if is_later_line && line.ends_with(INDENT) && line.trim().is_empty() =>
            {
                Some(Cmd::Dedent(Movement::WholeLine))
            }
            (KeyCode::Char(typed), Modifiers::NONE) if is_later_line => self.reindent(before, line, typed),
            _ => None,
        }
    }
}

impl Keys {
    /// Moves a line whose first word becomes a closing one, or stops being one. A line that the user has moved stays.
    fn reindent(&self, before: &str, line: &str, typed: char) -> Option<Cmd> {
        let start = before.len() - line.len();
        let old = line.trim_start();
        let new = format!("{}{typed}", line.trim_start());
        if closes(old) == closes(&new) || indentation(&before[..start], old) + old != line {
            return None;
        }
        *self.replacement.lock().ok()? = Some((start, indentation(&before[..start], &new) + &new));
        Some(Cmd::Complete)
    }
}

fn closes(line: &str) -> bool {
    let word = line.split(|character| !is_name_char(character)).next().unwrap_or_default();
    matches!(word, "end" | "else" | "elseif" | "catch" | "finally") || line.starts_with([')', ']', '}'])
}

/// The blanks before a line that follows `above`. In a string they would become part of the text.
fn indentation(above: &str, line: &str) -> String {
    let levels = if open_string(above).is_some() { 0 } else { open_levels(above) };
    INDENT.repeat(levels.saturating_sub(usize::from(closes(line))))
}
