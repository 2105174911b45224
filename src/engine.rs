//! The engine, as the host sees it.

use std::rc::Rc;
use std::time::Duration;

use fourtrack_lang::normalize;
use fourtrack_runtime::Meaning;
use fourtrack_stdlib::Host;

pub(crate) use crate::access::sealed;
use crate::limits::Capture;
use crate::realm::{Realm, split_path};
use crate::{
    Access, Arguments, Builder, Error, FromValue, Function, HostFn, HostType, InterruptHandle, IntoValue, Overlay,
    Registration, Result, Script, Stats, Value, report,
};

/// Runs scripts, and keeps what they define.
///
/// An engine can move to another thread, shares nothing with other engines, and stays usable after any error.
///
/// ```
/// let mut engine = fourtrack::Engine::new();
/// engine.run("fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)")?;
/// let answer = std::thread::spawn(move || engine.eval::<i64>("fib(20)"));
/// assert_eq!(answer.join().unwrap()?, 6765);
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub struct Engine {
    pub(crate) realm: Rc<Realm>,
    pub(crate) capture: Option<Capture>,
}

// SAFETY: every `Rc` and pointer in the realm leads to something that the realm owns, and none is handed out, so they
// all move together. What the host puts in must be `Send`, except for loans, which end or go away before their call
// returns. No fiber is suspended within a host function, so no frame that moves holds a value of the host's.
#[allow(unsafe_code)]
unsafe impl Send for Engine {}

impl Drop for Engine {
    /// The frames of suspended tasks may hold the realm, and values of the host.
    fn drop(&mut self) {
        self.realm.vm.close_fibers();
    }
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Engine").finish_non_exhaustive()
    }
}

impl Engine {
    /// An engine without limits, whose scripts can print but reach nothing else outside it.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::new();
    /// assert!(engine.run(r#"read("Cargo.toml")"#).is_err());
    /// ```
    pub fn new() -> Engine {
        Builder::default().build()
    }

    /// Starts the settings of a new engine.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().fuel(1_000_000).memory_limit(16 << 20).build();
    /// assert_eq!(engine.eval::<i64>("sum(1:10)")?, 55);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Runs a script, statement by statement. If it can't be parsed, nothing runs. See also [`Engine::reload`].
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("speed() = 1")?;
    /// assert!(engine.run("speed() = 2; oops(").is_err());
    /// assert_eq!(engine.eval::<i64>("speed()")?, 1);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn run(&mut self, script: impl Into<Script>) -> Result<()> {
        self.eval(script)
    }

    /// Runs a script, and converts the value of its last statement.
    ///
    /// ```
    /// assert_eq!(fourtrack::Engine::new().eval::<i64>("x = 6; 7x")?, 42);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn eval<T: FromValue>(&mut self, script: impl Into<Script>) -> Result<T> {
        self.realm.eval(script.into())
    }

    /// Runs a script, and lends `state` to the host functions that take a [`State`](crate::State) of its type.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("say", |mut lines: fourtrack::State<Vec<String>>, line: String| lines.push(line));
    /// let mut lines: Vec<String> = Vec::new();
    /// engine.eval_with::<()>(&mut lines, r#"say("hello")"#)?;
    /// assert_eq!(lines, ["hello"]);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn eval_with<T: FromValue>(
        &mut self,
        state: &mut (impl Sized + 'static),
        script: impl Into<Script>,
    ) -> Result<T> {
        self.with_state(state, |mut engine| engine.eval(script))
    }

    /// Calls the function of this name, which may be qualified. [`Engine::function`] is faster for repeated calls.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("module Shapes area(r) = 3r^2 end")?;
    /// assert_eq!(engine.call::<f64>("Shapes.area", (2.0,))?, 12.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn call<T: FromValue>(&mut self, name: &str, args: impl Arguments) -> Result<T> {
        self.realm.call(name, args)
    }

    /// Calls the function of this name, and lends `state` as [`Engine::eval_with`] does.
    pub fn call_with<T: FromValue>(
        &mut self,
        state: &mut (impl Sized + 'static),
        name: &str,
        args: impl Arguments,
    ) -> Result<T> {
        self.with_state(state, |mut engine| engine.call(name, args))
    }

    /// Looks up a function once, for cheap calls. See [`Function`].
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let hypot = engine.function::<(f64, f64), f64>("hypot")?;
    /// assert_eq!(hypot.call(&mut engine, (3.0, 4.0))?, 5.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn function<Args: Arguments, Return: FromValue>(&mut self, name: &str) -> Result<Function<Args, Return>> {
        self.realm.enter(|bridge| Function::named(bridge, name))
    }

    /// Reads a global.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.set_global("lives", 3_i64)?;
    /// engine.run("lives -= 1")?;
    /// assert_eq!(engine.global::<i64>("lives")?, 2);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn global<T: FromValue>(&mut self, name: &str) -> Result<T> {
        self.realm.global(name)
    }

    /// Whether scripts or the host have declared a global of this name, which may be qualified.
    /// The library's names don't count.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("on_start() = nothing")?;
    /// assert!(engine.has_global("on_start") && !engine.has_global("on_stop"));
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn has_global(&self, name: &str) -> bool {
        let vm = &self.realm.vm;
        let meaning_in = |module, name: &str| {
            let binding = vm.binding_of(module, vm.symbol(&normalize(name)));
            vm.meaning(binding).filter(|_| !vm.properties(module).is_built_in)
        };
        let (modules, name) = split_path(name);
        let module = modules.into_iter().flat_map(|path| path.split('.')).try_fold(vm.main, |module, name| {
            match meaning_in(module, name)? {
                Meaning::Constant(value) => value.as_module(),
                Meaning::Import { from, .. } if let Some(Meaning::Constant(value)) = vm.meaning(from) => {
                    value.as_module()
                }
                _ => None,
            }
        });
        module.and_then(|module| meaning_in(module, name)).is_some()
    }

    /// Assigns a global variable. See [`Engine::global`].
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.set_global("gains", vec![0.5, 2.0])?;
    /// assert_eq!(engine.eval::<f64>("prod(gains)")?, 1.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn set_global(&mut self, name: &str, value: impl IntoValue) -> Result<()> {
        self.realm.enter(|bridge| {
            let binding = bridge.binding(name)?;
            if !matches!(bridge.vm.meaning(binding), Some(Meaning::Variable(_))) {
                bridge.check_name(name.rsplit('.').next().unwrap_or(name))?;
            }
            bridge.vm.set_global(binding, value.into_raw(bridge)?)
        })
    }

    /// Converts a Rust value once, to pass it many times.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let samples = engine.value(vec![1.0, 5.0, 3.0])?;
    /// assert_eq!(engine.call::<f64>("maximum", (&samples,))?, 5.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn value(&mut self, value: impl IntoValue) -> Result<Value> {
        self.realm.value(value)
    }

    /// Adds a Rust function as a method of the function `name`. See [`HostFn`] for what it may take and return.
    ///
    /// A new function leaves the calls that it has no method for to the library's function of that name. An operator, a
    /// function that takes a [`HostType`], and a qualified name such as `Base.log` extend the library's.
    ///
    /// A wrong registration defines nothing. [`Registration::check`] reports it, or else the next call into the engine.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("shout", |text: &str| text.to_uppercase());
    /// assert_eq!(engine.eval::<String>(r#"shout("hey")"#)?, "HEY");
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn register_fn<Signature>(&mut self, name: &str, function: impl HostFn<Signature>) -> Registration<'_> {
        Registration::of(&self.realm, self.realm.vm.main, name, function)
    }

    /// Defines a [`HostType`] with its fields, methods and operators. A type is also registered when a host function's
    /// signature or a value first needs it.
    ///
    /// ```
    /// #[derive(fourtrack::HostType)]
    /// struct Door {
    ///     pub is_open: bool,
    /// }
    ///
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_type::<Door>()?;
    /// engine.run("can_pass(door::Door) = door.is_open")?;
    /// assert!(engine.call::<bool>("can_pass", (&Door { is_open: true },))?);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn register_type<T: HostType>(&mut self) -> Result<()> {
        self.realm.define(|bridge| bridge.host_type::<T>().map(drop))
    }

    /// Defines an [`Overlay`], and gives its value for [`Function::under`] and [`Script::under`].
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_overlay(fourtrack::Overlay::new("Frozen").overdub("time", || 60.0))?;
    /// assert_eq!(engine.eval::<f64>("@with Frozen() time()")?, 60.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn register_overlay(&mut self, overlay: Overlay) -> Result<Value> {
        self.realm.define(|bridge| overlay.register(bridge).map(|instance| bridge.root(instance)))
    }

    /// Finds a script's syntax errors and the names that nothing defines, neither the script nor the engine.
    /// It also finds the calls that no host function takes, and the fields that a parameter's host type lacks.
    /// It runs no statement.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("tax", |price: f64| price * 0.2);
    /// assert!(engine.check("total(p) = p + tax(p)").is_ok());
    /// assert!(engine.check("total(p) = p + taxx(p)").unwrap_err().to_string().contains("did you mean `tax`"));
    /// ```
    pub fn check(&mut self, script: impl Into<Script>) -> Result<()> {
        let faults = self.realm.enter(|bridge| {
            let (findings, misuses) = bridge.check(script.into())?;
            report::error_for_faults(bridge, findings, misuses)
        });
        faults?.map_or(Ok(()), Err::<(), Error>)
    }

    /// The host's functions and types with their docs, as the text of a `.jl` file for editors.
    /// See [`Registration`].
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("beep", || ());
    /// assert!(engine.definitions().contains("function beep()"));
    /// ```
    pub fn definitions(&mut self) -> String {
        let realm = &self.realm;
        realm.define(|_| Ok(realm.definitions())).unwrap_or_else(|error| format!("#= {error} =#"))
    }

    /// A handle that stops the running call from any thread.
    ///
    /// ```
    /// # use fourtrack::{Engine, ErrorKind};
    /// let mut engine = Engine::new();
    /// let handle = engine.interrupt_handle();
    /// let worker = std::thread::spawn(move || engine.run("while true end"));
    /// while !worker.is_finished() {
    ///     handle.interrupt();
    ///     std::thread::yield_now();
    /// }
    /// assert_eq!(worker.join().unwrap().unwrap_err().kind(), ErrorKind::Interrupted);
    /// ```
    pub fn interrupt_handle(&self) -> InterruptHandle {
        InterruptHandle(self.realm.vm.meter().interrupter().clone(), self.realm.waiting.signals.clone())
    }

    /// What scripts have printed since the last time, if the engine [captures its output](Builder::capture_output).
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().capture_output().build();
    /// engine.run("print(42)")?;
    /// assert_eq!([engine.take_output(), engine.take_output()], ["42", ""]);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn take_output(&mut self) -> String {
        self.capture.as_ref().map(Capture::take).unwrap_or_default()
    }

    /// Frees what scripts can no longer reach, and drops the host objects among it. This also happens by itself, in
    /// short steps. This does it all at once, gives free memory back to the system, and runs the finalizers that are due.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("data = zeros(10^6); data = nothing")?;
    /// engine.collect_garbage();
    /// assert!(engine.stats().memory < 8_000_000);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn collect_garbage(&mut self) {
        self.realm.collect_garbage();
        self.realm.run_finalizers();
    }

    /// Lets the collector work for about so long, as in the idle part of a frame. It first frees the young garbage, which
    /// takes time in proportion to the young objects that live. Then it goes on with a major collection, or starts one.
    /// It says whether that has finished.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("names = [string(n) for n in 1:100_000]")?;
    /// while !engine.collect_for(std::time::Duration::from_micros(200)) {}
    /// assert!(engine.stats().major_collections > 0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn collect_for(&mut self, length: Duration) -> bool {
        let has_finished = self.realm.collect_for(length);
        self.realm.run_finalizers();
        has_finished
    }

    /// While collections are held back, no script is paused for one, unless it reaches the memory limit.
    /// Garbage then piles up until [`Engine::collect_for`] or [`Engine::collect_garbage`] is called.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.hold_collections(true);
    /// engine.run("foreach(string, 1:100_000)")?;
    /// assert_eq!(engine.stats().collections, 0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn hold_collections(&mut self, holds: bool) {
        self.realm.vm.heap.hold_collections(holds);
    }

    /// Calls what scripts have passed to `atexit`, newest first, and then all finalizers. Dropping an engine doesn't.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().capture_output().build();
    /// engine.run(r#"atexit(() -> print("bye"))"#)?;
    /// engine.run_exit_hooks()?;
    /// assert_eq!(engine.take_output(), "bye");
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn run_exit_hooks(&mut self) -> Result<()> {
        let vm = &self.realm.vm;
        if Host::of(vm).has_exit_hooks() || vm.heap.has_finalizers() {
            self.call("Base.run_exit_hooks", ())
        } else {
            Ok(())
        }
    }

    /// What the compiler and the collector have done so far.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("zeros(1000)")?;
    /// assert!(engine.stats().allocated >= 8000);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn stats(&self) -> Stats {
        Stats::of(&self.realm.vm)
    }
}

/// What an engine and a [`Caller`](crate::Caller) can both do.
impl Realm {
    pub(crate) fn eval<T: FromValue>(&self, script: Script) -> Result<T> {
        if !self.vm.is_entered() {
            self.reclaim();
        }
        self.enter(|bridge| T::from_raw(bridge, bridge.eval(script)?))
    }

    pub(crate) fn call<T: FromValue>(&self, name: &str, args: impl Arguments) -> Result<T> {
        self.enter(|bridge| bridge.call(bridge.vm.global(bridge.binding(name)?)?, args))
    }

    pub(crate) fn global<T: FromValue>(&self, name: &str) -> Result<T> {
        self.enter(|bridge| T::from_raw(bridge, bridge.vm.global(bridge.binding(name)?)?))
    }

    pub(crate) fn value(&self, value: impl IntoValue) -> Result<Value> {
        self.enter(|bridge| value.into_raw(bridge).map(|raw| bridge.root(raw)))
    }
}
