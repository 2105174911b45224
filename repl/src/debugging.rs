//! `--debug`, `--dap`, and the debugger of the REPL.

use std::io::{self, IsTerminal, Write};

use fourtrack::{Builder, DebugClient, Debugger, Result, Script, Value};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::{FAILURE, Program};

/// Runs the program that a client of the Debug Adapter Protocol launches, and gives the adapter's own exit status.
pub fn serve_client(builder: Builder) -> i32 {
    let client = DebugClient::new(io::stdin(), io::stdout());
    let mut errors = client.stderr();
    let engine = builder.stdout(client.stdout()).stderr(client.stderr()).line_buffered(true).build();
    let mut program = Program::new(engine, false);
    let served = Debugger::launch(&mut program.engine, client).and_then(|(debugger, file)| {
        program.debugger = Some(debugger);
        let status = file.map_or(0, |file| program.run_launched(&file, &mut errors));
        program.debugger.take().map_or(Ok(()), |debugger| debugger.finish(&mut program.engine, status))
    });
    served.map_err(|error| program.report_error(&error)).map_or(FAILURE, |()| 0)
}

impl Program {
    /// Gives the program's exit status.
    fn run_launched(&mut self, file: &str, errors: &mut impl Write) -> i32 {
        let mut fail = |report: String| errors.write_all(report.as_bytes()).map_or(FAILURE, |()| FAILURE);
        let script = match Script::from_file(file) {
            Ok(script) => script,
            Err(error) => return fail(format!("error: cannot read {file}: {error}\n")),
        };
        let results = [self.run_main(script, true), self.engine.run_exit_hooks()];
        let failures = results.into_iter().filter_map(Result::err);
        failures.fold(0, |_, error| error.exit_status().unwrap_or_else(|| fail(format!("{error}\n"))))
    }

    pub fn stop_on_entry(&mut self) -> Result<()> {
        self.attach_prompt()?;
        self.debugger.as_ref().map_or(Ok(()), |debugger| debugger.pause(&mut self.engine))
    }

    fn attach_prompt(&mut self) -> Result<()> {
        if self.debugger.is_none() {
            let mut history = Vec::new();
            self.debugger = Some(Debugger::at_prompt(&mut self.engine, move |prompt| read_line(prompt, &mut history))?);
        }
        Ok(())
    }

    /// Runs an input of the REPL. Once `@bp` has been written, that happens under the debugger.
    pub fn run_input(&mut self, code: &str, script: Script) -> Result<Option<Value>> {
        let has_breakpoints =
            code.contains("@bp") || self.engine.call("Overlays.has_written_breakpoints", ()).unwrap_or(false);
        if has_breakpoints || code.contains("@enter") {
            self.attach_prompt()?;
        }
        match &self.debugger {
            Some(debugger) if has_breakpoints => debugger.run(&mut self.engine, script),
            Some(debugger) => self.engine.eval(script).map(Some).inspect_err(|_| {
                // Ctrl-C runs no `finally`, so `@enter` may have left its frames behind. The end of a script drops them.
                debugger.run(&mut self.engine, Script::from("").interactive()).ok();
            }),
            None => self.engine.eval(script).map(Some),
        }
    }
}

/// An editor takes Ctrl-C for itself as long as it exists, so each line gets a new one.
fn read_line(prompt: &str, history: &mut Vec<String>) -> Option<String> {
    if !io::stdin().is_terminal() {
        write!(io::stdout(), "{prompt}").and_then(|()| io::stdout().flush()).ok();
        return io::stdin().lines().next()?.ok();
    }
    let mut editor = DefaultEditor::new().ok()?;
    for line in history.iter() {
        editor.add_history_entry(line).ok();
    }
    loop {
        match editor.readline(prompt) {
            Err(ReadlineError::Interrupted) => {}
            line => return line.ok().inspect(|line| history.push(line.clone())),
        }
    }
}
