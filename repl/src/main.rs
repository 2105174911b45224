//! The `fourtrack` program: runs scripts and the REPL through the embedding API.

mod console;
mod debugging;
mod options;
mod testing;

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use fourtrack::{Builder, Debugger, Engine, Error, ErrorKind, Script, Value};

use crate::options::{Main, Options};

const FAILURE: i32 = 1;
const INTERRUPTED: i32 = 130;
/// A script that waits for input doesn't notice Ctrl-C, so the process ends after this long in any case.
const GRACE_AFTER_INTERRUPT: Duration = Duration::from_millis(500);

/// How a program has ended early. The reason has been reported.
struct Ended {
    status: i32,
    called_exit: bool,
}

/// An overlay, and the expression that gave it.
struct ActiveOverlay {
    source: String,
    value: Value,
}

struct Program {
    engine: Engine,
    overlays: Vec<ActiveOverlay>,
    debugger: Option<Debugger>,
    coverage: Option<Value>,
    color: bool,
}

fn main() {
    let options = Options::from_command_line();
    if options.serves_editor {
        let search = fourtrack_lsp::Search { project: options.project, load_path: options.load_path };
        let has_shut_down = fourtrack_lsp::serve(search).inspect_err(|error| report(format_args!("error: {error}")));
        std::process::exit(if has_shut_down.unwrap_or(false) { 0 } else { FAILURE });
    }
    if options.dap {
        std::process::exit(debugging::serve_client(builder_for(&options)));
    }
    let mut program = Program::new(builder_for(&options).build(), options.color);
    let is_in_repl = forward_ctrl_c(&program.engine);
    let Ended { mut status, called_exit } =
        program.run(&options).err().unwrap_or(Ended { status: 0, called_exit: false });
    if options.is_interactive && !called_exit {
        is_in_repl.store(true, Ordering::Relaxed);
        (program, status) = console::run(program, matches!(options.main, Main::Nothing) && !options.is_quiet);
    }
    if let Err(error) = program.engine.run_exit_hooks() {
        program.report_error(&error);
        // As in Julia, what a hook throws leaves the status alone. Lost output is the failure that nothing has thrown.
        let has_lost_output = error.kind() == ErrorKind::Script && error.exception().is_none();
        status = error.exit_status().unwrap_or(if has_lost_output && status == 0 { FAILURE } else { status });
    }
    if let Some(Err(error)) = options.coverage.as_ref().map(|file| program.write_coverage(file)) {
        program.report_error(&error);
        status = status.max(FAILURE);
    }
    program.leave_overlays();
    if options.stats {
        report(program.engine.stats());
    }
    // Freeing the engine piece by piece would only take time.
    std::process::exit(status)
}

fn builder_for(options: &Options) -> Builder {
    let file = if let Main::File(file) = &options.main { file } else { "" };
    let mut builder = Engine::builder()
        .tier(options.tier)
        .compile_in_background(options.compiles_in_background)
        .timing(options.stats)
        .program(file, &options.args)
        .line_buffered(options.is_interactive || io::stdout().is_terminal())
        .interpreter()
        .stdout_color(options.stdout_color)
        .stderr_color(options.color)
        .load_path(&options.load_path)
        .allow_all_files()
        .allow_commands()
        .allow_environment()
        .allow_stdin()
        .allow_exit();
    if let Some(project) = &options.project {
        builder = builder.project(project);
    }
    if let Some(timeout) = options.timeout {
        builder = builder.timeout(timeout);
    }
    if let Some(bytes) = options.memory_limit {
        builder = builder.memory_limit(bytes);
    }
    if let Some(fuel) = options.fuel {
        builder = builder.fuel(fuel);
    }
    builder
}

/// Gives a flag that says that the process should outlive an interrupt.
fn forward_ctrl_c(engine: &Engine) -> Arc<AtomicBool> {
    let handle = engine.interrupt_handle();
    let survives = Arc::new(AtomicBool::new(false));
    let flag = survives.clone();
    let on_ctrl_c = move || {
        handle.interrupt();
        if !survives.load(Ordering::Relaxed) {
            std::thread::sleep(GRACE_AFTER_INTERRUPT);
            if !survives.load(Ordering::Relaxed) {
                std::process::exit(INTERRUPTED);
            }
        }
    };
    // Without a handler, Ctrl-C still ends the process.
    ctrlc::set_handler(on_ctrl_c).ok();
    flag
}

/// Writes a line to standard error, which may be closed.
fn report(text: impl Display) {
    writeln!(io::stderr(), "{text}").ok();
}

fn read(name: &str, script: io::Result<Script>) -> Result<Script, Ended> {
    script.map_err(|error| {
        report(format_args!("error: cannot read {name}: {error}"));
        Ended { status: FAILURE, called_exit: false }
    })
}

impl Program {
    fn new(engine: Engine, color: bool) -> Program {
        Program { engine, overlays: Vec::new(), debugger: None, coverage: None, color }
    }

    fn run(&mut self, options: &Options) -> Result<(), Ended> {
        let main = match &options.main {
            Main::File(file) => Some(read(file, Script::from_file(file))?),
            Main::Stdin => Some(read("standard input", Script::from_reader("stdin", io::stdin()))?),
            Main::Code(code) => Some(Script::new("none", code)),
            Main::Tests(_) | Main::Nothing => None,
        };
        let loaded: Vec<Script> =
            options.load.iter().map(|file| read(file, Script::from_file(file))).collect::<Result<_, _>>()?;
        let has_passed = self.run_scripts(options, loaded, main).map_err(|error| {
            self.report_error(&error);
            let failure = if error.kind() == ErrorKind::Interrupted { INTERRUPTED } else { FAILURE };
            Ended { status: error.exit_status().unwrap_or(failure), called_exit: error.exit_status().is_some() }
        })?;
        if has_passed { Ok(()) } else { Err(Ended { status: FAILURE, called_exit: false }) }
    }

    /// Says whether the tests have passed, if there are any.
    fn run_scripts(&mut self, options: &Options, loaded: Vec<Script>, main: Option<Script>) -> fourtrack::Result<bool> {
        loaded.into_iter().try_for_each(|script| self.engine.run(script))?;
        options.overlays.iter().try_for_each(|source| self.enter_overlay(source))?;
        if options.coverage.is_some() {
            self.start_coverage()?;
        }
        if options.debug {
            self.stop_on_entry()?;
        }
        match (main, &options.main) {
            (Some(script), _) if options.check => self.engine.check(script)?,
            (Some(script), _) if options.shows_result => {
                let value: Value = self.engine.eval(self.under_overlays(script))?;
                let text: String = self.engine.call("Base.repr", (&value,))?;
                self.engine.call("Base.println", (text,))?
            }
            (Some(script), _) => self.run_main(script, !options.is_interactive)?,
            (None, Main::Tests(path)) => return self.run_tests(path),
            (None, _) => {}
        }
        Ok(true)
    }

    fn run_main(&mut self, script: Script, may_call_main: bool) -> fourtrack::Result<()> {
        // `@main` leaves this mark.
        if self.run_to_end(script)? && may_call_main && self.engine.has_global("#has main") {
            self.run_to_end(Script::new("@main", "Base.run_main()"))?;
        }
        Ok(())
    }

    /// Gives false if the debugger's user has ended the script.
    fn run_to_end(&mut self, script: Script) -> fourtrack::Result<bool> {
        let script = self.under_overlays(script);
        match &self.debugger {
            Some(debugger) => debugger.run(&mut self.engine, script).map(|value| value.is_some()),
            None => self.engine.run(script).map(|()| true),
        }
    }

    fn report_error(&self, error: &Error) {
        match error.kind() {
            ErrorKind::Exit => {}
            _ if self.color => report(error.colored()),
            _ => report(error),
        }
    }

    fn enter_overlay(&mut self, source: &str) -> fourtrack::Result<()> {
        let value: Value = self.engine.eval(Script::new("overlay", source))?;
        // This fails now if it is no overlay, and not at each later input.
        self.engine.run(self.under_overlays(Script::from("")).under(&value))?;
        self.overlays.push(ActiveOverlay { source: source.trim().to_owned(), value });
        Ok(())
    }

    fn under_overlays(&self, script: Script) -> Script {
        self.active_overlays().fold(script, Script::under)
    }

    /// From the outermost.
    fn active_overlays(&self) -> impl Iterator<Item = &Value> {
        self.coverage.iter().chain(self.overlays.iter().map(|overlay| &overlay.value))
    }

    /// Shows what each overlay has gathered in its fields.
    fn leave_overlays(&mut self) {
        for ActiveOverlay { value, .. } in std::mem::take(&mut self.overlays) {
            let has_fields = self.engine.call::<i64>("Base.nfields", (&value,)).is_ok_and(|count| count > 0);
            match has_fields.then(|| self.engine.call::<String>("Base.repr", ("text/plain", &value))) {
                Some(Ok(text)) => report(text.trim_end()),
                Some(Err(error)) => self.report_error(&error),
                None => {}
            }
        }
    }
}
