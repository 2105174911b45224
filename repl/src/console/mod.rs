//! The REPL: reads an input, runs it and shows its value.

mod completion;
mod editing;
mod highlighting;
mod keys;
mod shell;
mod transcript;

use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use fourtrack::{Result, Script, Value};
use fourtrack_lang::is_identifier;
use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};
use rustyline::{ColorMode, CompletionType, Config, Editor, Event, EventHandler};

use self::editing::Assistant;
use self::keys::{INDENT, Keys};
use crate::{FAILURE, Program, report};

const HISTORY_LENGTH: usize = 10_000;
/// How long the tasks that are ready may run after an input.
const TIME_FOR_TASKS: Duration = Duration::from_millis(100);
/// The rows and the columns when the output is no terminal.
const DEFAULT_SCREEN: (i64, i64) = (24, 80);

const HELP: &str = "\
?name         show the docstring and the methods of a name, or what a keyword is for
?\"text\"       list the names whose docstrings have this text
;command      run a command in the shell; a lone `;` stays there until an empty line
:with EXPR    run later input under an overlay, e.g. `:with Trace()`
:without      leave the overlays, and show what they have gathered
@enter f(x)   step through a call in the debugger; it also stops where `@bp` stands
:help         show this list

ans           the last value; a `;` at the end of an input hides it
Tab           complete a name, a field, a keyword, a package, a key, a path in a string, or a symbol such as \\alpha
Alt-Enter     start a new line without running the input
Up, Down      recall the inputs that start like this one
Ctrl-R        search the history
Ctrl-C        stop running code, or clear the input; all definitions stay
Ctrl-D        leave";

/// Gives a value's text, cut to a screen of this size.
const SHOW: &str = r#"(x, size) -> Base.repr("text/plain", x; context = (:limit => true, :displaysize => size))"#;

/// Runs until the input ends or a script exits, and gives the exit status.
pub fn run(program: Program, greets: bool) -> (Program, i32) {
    let program = RefCell::new(program);
    let status = converse(&program, greets).unwrap_or_else(|error| {
        report(format_args!("error: cannot read from the terminal: {error}"));
        FAILURE
    });
    (program.into_inner(), status)
}

fn converse(program: &RefCell<Program>, greets: bool) -> rustyline::Result<i32> {
    let color = program.borrow().color;
    let is_terminal = io::stdin().is_terminal();
    let config = Config::builder()
        .max_history_size(HISTORY_LENGTH)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .color_mode(if color { ColorMode::Forced } else { ColorMode::Disabled })
        .tab_stop(4)
        .indent_size(INDENT.len() as u8)
        .build();
    // The REPL works as well without a history file, so failures to read or write one pass in silence.
    let mut history = FileHistory::with_config(&config);
    let file = history_file().filter(|_| is_terminal);
    file.as_ref().map(|file| history.load(file));
    if greets && is_terminal {
        show(&format!("Fourtrack {}. Type :help for help, and Ctrl-D to leave.\n", env!("CARGO_PKG_VERSION")));
    }

    let ready = program.borrow_mut().engine.run(Script::new("REPL", "using InteractiveUtils"));
    ready.unwrap_or_else(|error| program.borrow().report_error(&error));
    let mut console = Console { program, is_terminal, is_shell: false, inputs: 0, show: None, screen: DEFAULT_SCREEN };
    loop {
        let text = match console.read(&config, &mut history) {
            Ok(text) => text,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(0),
            Err(error) => return Err(error),
        };
        console.is_shell &= !text.trim().is_empty();
        for input in transcript::inputs(&text).iter().filter(|input| !input.trim().is_empty()) {
            // A command keeps its `;`, so that it is one at the other prompt too.
            let input = &if console.is_shell && !input.starts_with(';') { format!(";{input}") } else { input.clone() };
            history.add(input)?;
            file.as_ref().map(|file| history.append(file));
            if let Err(error) = console.respond(input) {
                program.borrow().report_error(&error);
                if let Some(status) = error.exit_status() {
                    return Ok(status);
                }
            }
            if is_terminal {
                show("");
            }
        }
    }
}

fn history_file() -> Option<PathBuf> {
    let chosen = std::env::var_os("FOURTRACK_HISTORY").map(PathBuf::from);
    chosen.or_else(|| Some(std::env::home_dir()?.join(".fourtrack_history")))
}

/// Writes a line to standard output, which may be closed.
fn show(text: &str) {
    writeln!(io::stdout(), "{text}").ok();
}

enum Input<'a> {
    Commands,
    Help(&'a str),
    With(&'a str),
    Without,
    Code(&'a str),
}

impl Input<'_> {
    fn of(text: &str) -> Input<'_> {
        let trimmed = text.trim();
        match trimmed.split_once(char::is_whitespace).unwrap_or((trimmed, "")) {
            (":help" | "?" | ":with", "") => Input::Commands,
            (":without", "") => Input::Without,
            (":with", overlay) => Input::With(overlay),
            _ => trimmed.strip_prefix('?').map_or(Input::Code(text), |name| Input::Help(name.trim_start())),
        }
    }
}

struct Console<'a> {
    program: &'a RefCell<Program>,
    /// Only a user at a terminal gets the shell. In piped input, code may start with `;`.
    is_terminal: bool,
    /// Each input is a command for the shell.
    is_shell: bool,
    /// Numbers the inputs, which reports call `REPL[n]`.
    inputs: usize,
    show: Option<Value>,
    screen: (i64, i64),
}

impl Console<'_> {
    /// An editor takes Ctrl-C for itself as long as it exists, so each input gets a new one.
    fn read(&mut self, config: &Config, history: &mut FileHistory) -> rustyline::Result<String> {
        let mut editor = Editor::with_history(config.clone(), std::mem::take(history))?;
        let keys = Keys { is_shell: self.is_shell, ..Keys::default() };
        editor.set_helper(Some(Assistant::new(self.program, keys.replacement.clone(), self.is_shell)));
        editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(keys)));
        let text = editor.readline(&self.prompt());
        let size = editor.dimensions().filter(|&(_, rows)| rows > 0);
        self.screen = size.map_or(DEFAULT_SCREEN, |(columns, rows)| (rows.into(), columns.into()));
        *history = std::mem::take(editor.history_mut());
        text
    }

    fn prompt(&self) -> String {
        if self.is_shell {
            return "shell> ".to_owned();
        }
        let program = self.program.borrow();
        let overlays: Vec<&str> =
            program.overlays.iter().map(|overlay| overlay.source.lines().next().unwrap_or_default()).collect();
        if overlays.is_empty() { "fourtrack> ".to_owned() } else { format!("fourtrack ({})> ", overlays.join(", ")) }
    }

    fn respond(&mut self, text: &str) -> Result<()> {
        let program = &mut *self.program.borrow_mut();
        match Input::of(text) {
            _ if self.is_terminal && text.trim() == ";" => self.is_shell = true,
            _ if self.is_terminal && text.starts_with(';') => shell::run(&mut program.engine, &text[1..])?,
            Input::Commands => show(HELP),
            Input::Help(text) if let Some(text) = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) => {
                program.engine.call("InteractiveUtils.apropos", (text,))?
            }
            Input::Help(topic) => {
                let callee = topic.split_once('(').map(|(callee, _)| callee).filter(|callee| is_identifier(callee));
                show(&program.engine.help(callee.unwrap_or(topic))?)
            }
            Input::With(overlay) => program.enter_overlay(overlay)?,
            Input::Without => program.leave_overlays(),
            Input::Code(code) => {
                self.inputs += 1;
                let script = program.under_overlays(Script::new(format!("REPL[{}]", self.inputs), code).interactive());
                let Some(value) = program.run_input(code, script)? else { return Ok(()) };
                // This fails only if the user has made `ans` a constant, which is theirs to do.
                program.engine.set_global("ans", &value).ok();
                program.engine.run_tasks(TIME_FOR_TASKS)?;
                if !value.is_nothing() && !highlighting::ends_with_semicolon(code) {
                    let text_of = match &self.show {
                        Some(function) => function,
                        None => self.show.insert(program.engine.eval(Script::new("REPL", SHOW))?),
                    };
                    show(&text_of.call::<String>(&mut program.engine, (&value, self.screen))?);
                }
            }
        }
        Ok(())
    }
}
