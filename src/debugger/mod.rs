//! Attaches the library's debugger to an engine. The module `Debugger` does the work; this gives it a way to its user.

mod client;

use std::cell::RefCell;

use fourtrack_stdlib::Host;

pub use self::client::DebugClient;
use crate::{Arguments, Engine, Error, ErrorKind, FromValue, HostFn, InterruptHandle, Result, Script, Value};

/// The debugger of an engine, which stops the scripts that are [run](Debugger::run) under it.
///
/// ```
/// # use fourtrack::{Debugger, Engine};
/// let mut engine = Engine::builder().capture_output().build();
/// let mut inputs = ["x + 1", "continue"].map(String::from).into_iter();
/// let debugger = Debugger::at_prompt(&mut engine, move |_| inputs.next())?;
/// debugger.run(&mut engine, "f(x) = @bp; f(41)")?;
/// assert!(engine.take_output().ends_with("42\n"));
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Debug)]
pub struct Debugger {
    module: Value,
    overlay: Value,
    front_end: Value,
}

impl Debugger {
    /// Serves a client of the Debug Adapter Protocol. It returns when the client has sent `attach` and its breakpoints,
    /// or has gone. The engine's limits hold while a script is stopped, too.
    ///
    /// ```no_run
    /// # use fourtrack::{DebugClient, Debugger, Engine, Script};
    /// # let mut engine = Engine::new();
    /// let (socket, _) = std::net::TcpListener::bind("127.0.0.1:4711")?.accept()?;
    /// let debugger = Debugger::attach(&mut engine, DebugClient::new(socket.try_clone()?, socket))?;
    /// debugger.run(&mut engine, Script::from_file("rules.jl")?)?;
    /// debugger.finish(&mut engine, 0)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn attach(engine: &mut Engine, client: DebugClient) -> Result<Debugger> {
        Debugger::serving(engine, client, None)
    }

    /// Like [`Debugger::attach`], but the client sends `launch`. That sets `PROGRAM_FILE` and `ARGS`, and gives the file
    /// that is to run, unless the client has gone first. When the client leaves, the program is ended.
    ///
    /// ```
    /// # use fourtrack::{DebugClient, Debugger, Engine};
    /// let client = DebugClient::new(std::io::empty(), std::io::sink());
    /// let (_, program) = Debugger::launch(&mut Engine::new(), client)?;
    /// assert_eq!(program, None);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn launch(engine: &mut Engine, client: DebugClient) -> Result<(Debugger, Option<String>)> {
        let debugger = Debugger::serving(engine, client, Some(engine.interrupt_handle()))?;
        let program: Option<(String, Vec<String>)> =
            debugger.call(engine, "launched_program", (&debugger.front_end,))?;
        let file = program.map(|(file, args)| {
            Host::of(&engine.realm.vm).set_program(&file, args);
            file
        });
        Ok((debugger, file))
    }

    /// Stops at a prompt, which writes to the engine's standard output. `read_line` shows the text that it is given, and
    /// returns the user's next line, or `None` to quit. See [`Debugger`].
    ///
    /// ```
    /// let debugger = fourtrack::Debugger::at_prompt(&mut fourtrack::Engine::new(), |prompt| {
    ///     eprint!("{prompt}");
    ///     std::io::stdin().lines().next()?.ok()
    /// });
    /// ```
    pub fn at_prompt(
        engine: &mut Engine,
        read_line: impl FnMut(&str) -> Option<String> + Send + 'static,
    ) -> Result<Debugger> {
        let read_line = RefCell::new(read_line);
        let read_line = anonymous(engine, "read_line", move |prompt: String| read_line.borrow_mut()(&prompt))?;
        Debugger::start(engine, "attach_prompt!", (read_line,))
    }

    /// Runs a script under the debugger, and gives its last value, or `None` if the user has ended it.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::builder().capture_output().build();
    /// let debugger = fourtrack::Debugger::at_prompt(&mut engine, |_| Some("quit".into()))?;
    /// assert!(debugger.run(&mut engine, "1 + 1")?.is_some());
    /// assert!(debugger.run(&mut engine, "@bp")?.is_none());
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn run(&self, engine: &mut Engine, script: impl Into<Script>) -> Result<Option<Value>> {
        let result: Result<Value> = engine.eval(script.into().under_outermost(&self.overlay));
        let has_quit: bool = match result.as_ref().err().and_then(|error| Some((error.exception()?, error.frames()))) {
            Some((exception, frames)) => {
                let places: Vec<_> = frames.iter().map(|it| (&*it.function, &*it.file, i64::from(it.line))).collect();
                self.call(engine, "end_script!", (exception, places))?
            }
            None => self.call(engine, "end_script!", ())?,
        };
        if has_quit { Ok(None) } else { result.map(Some) }
    }

    /// The overlay for [`Function::under`](crate::Function::under), so that the host's own calls stop too.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::builder().capture_output().build();
    /// let debugger = fourtrack::Debugger::at_prompt(&mut engine, |_| Some("continue".into()))?;
    /// engine.run("update(dt) = @bp")?;
    /// engine.function::<(f64,), ()>("update")?.under(debugger.overlay()).call(&mut engine, (0.1,))?;
    /// assert!(engine.take_output().contains("in update"));
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn overlay(&self) -> &Value {
        &self.overlay
    }

    /// Stops at the next line that runs under the debugger.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::builder().capture_output().build();
    /// let debugger = fourtrack::Debugger::at_prompt(&mut engine, |_| None)?;
    /// debugger.pause(&mut engine)?;
    /// assert!(debugger.run(&mut engine, "1 + 1")?.is_none());
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn pause(&self, engine: &mut Engine) -> Result<()> {
        self.call(engine, "stop_on_entry!", ())
    }

    /// Answers the client's requests. A script that runs does that by itself, so call this while none does.
    ///
    /// ```
    /// # use fourtrack::{DebugClient, Debugger, Engine};
    /// # let mut engine = Engine::new();
    /// # let debugger = Debugger::attach(&mut engine, DebugClient::new(std::io::empty(), std::io::sink()))?;
    /// debugger.poll(&mut engine)?;
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn poll(&self, engine: &mut Engine) -> Result<()> {
        self.call(engine, "poll", ())
    }

    /// Removes the breakpoints, and tells the client that the program has ended with this status.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// fourtrack::Debugger::at_prompt(&mut engine, |_| None)?.finish(&mut engine, 0)?;
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn finish(self, engine: &mut Engine, status: i32) -> Result<()> {
        self.call(engine, "finish!", (&self.front_end, i64::from(status)))
    }

    fn serving(engine: &mut Engine, client: DebugClient, program: Option<InterruptHandle>) -> Result<Debugger> {
        let launches = program.is_some();
        let outbox = client.outbox.clone();
        let requests = client.listen(program).map_err(|error| {
            Error::outside(ErrorKind::Script, format!("cannot start the thread that reads the client: {error}"))
        })?;
        let receive = move |waits: bool| {
            if waits { requests.recv().ok() } else { requests.try_recv().ok() }.map(|request| request.text)
        };
        let receive = anonymous(engine, "receive", receive)?;
        let send = anonymous(engine, "send", move |message: String| outbox.send(&message))?;
        Debugger::start(engine, "attach_adapter!", (receive, send, launches))
    }

    fn start(engine: &mut Engine, attach: &str, args: impl Arguments) -> Result<Debugger> {
        let module: Value = engine.call("Overlays.debugger_module", ())?;
        let overlay = module.property::<Value>(engine, "Stepping")?.call(engine, ())?;
        let front_end = module.property::<Value>(engine, attach)?.call(engine, args)?;
        Ok(Debugger { module, overlay, front_end })
    }

    fn call<T: FromValue>(&self, engine: &mut Engine, name: &str, args: impl Arguments) -> Result<T> {
        self.module.property::<Value>(engine, name)?.call(engine, args)
    }
}

/// A host function that no script can name.
fn anonymous<Signature>(engine: &mut Engine, name: &str, function: impl HostFn<Signature>) -> Result<Value> {
    engine.realm.define(|bridge| bridge.anonymous_fn(name, function).map(|function| bridge.root(function)))
}
