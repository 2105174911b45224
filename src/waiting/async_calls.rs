//! Async calls on an engine that the caller has to itself.

use super::CallId;
use super::flight::{EngineOfFlight, fly};
use super::turns::CallKind;
use crate::host::Asynchronous;
use crate::realm::Realm;
use crate::{Arguments, AsyncHostFn, Engine, FromValue, Function, Registration, Result, Script};

impl Engine {
    /// Adds a function that returns a future, as [`Engine::register_fn`] adds others. A script calls it like any other
    /// function, and only the calling task waits. That needs an async call, such as [`Engine::eval_async`].
    ///
    /// ```
    /// # futures_lite::future::block_on(async {
    /// let mut engine = fourtrack::Engine::new();
    /// engine.register_async_fn("lookup", |key: String| async move { key.len() as i64 });
    /// assert_eq!(engine.eval_async::<i64>(r#"sum(asyncmap(lookup, ["a", "bc"]))"#).await?, 3);
    /// # Ok::<(), fourtrack::Error>(())
    /// # }).unwrap();
    /// ```
    pub fn register_async_fn<Signature>(
        &mut self,
        name: &str,
        function: impl AsyncHostFn<Signature>,
    ) -> Registration<'_> {
        self.register_fn(name, Asynchronous(function))
    }

    /// As [`Engine::eval`], but it never blocks the thread to wait, and a long computation lets other futures run.
    /// It works on any executor. Dropping the future ends the call and its tasks.
    ///
    /// ```
    /// # futures_lite::future::block_on(async {
    /// let mut engine = fourtrack::Engine::new();
    /// assert_eq!(engine.eval_async::<i64>("sleep(0.01); 6 * 7").await?, 42);
    /// # Ok::<(), fourtrack::Error>(())
    /// # }).unwrap();
    /// ```
    pub fn eval_async<T: FromValue>(&mut self, script: impl Into<Script>) -> impl Future<Output = Result<T>> + Send {
        let script = script.into();
        fly(EngineOfFlight::Exclusive(self), move |realm| realm.start_script(script))
    }

    /// As [`Engine::eval_async`], without a result.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// futures_lite::future::block_on(engine.run_async("@sync for _ in 1:10 @async sleep(0.01) end"))?;
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn run_async(&mut self, script: impl Into<Script>) -> impl Future<Output = Result<()>> + Send {
        self.eval_async(script)
    }

    /// As [`Engine::call`], in the way of [`Engine::eval_async`].
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("later(x) = (sleep(0.01); x)")?;
    /// assert_eq!(futures_lite::future::block_on(engine.call_async::<i64>("later", (7_i64,)))?, 7);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn call_async<T: FromValue>(
        &mut self,
        name: &str,
        args: impl Arguments + Send,
    ) -> impl Future<Output = Result<T>> + Send {
        fly(EngineOfFlight::Exclusive(self), move |realm| realm.start_named_call(name, args))
    }

    /// Lets the tasks that earlier calls have left behind run, until none is ready or about `time` has passed.
    /// Otherwise they run only while a later call waits.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("job = @async 6 * 7")?;
    /// engine.run_tasks(std::time::Duration::from_millis(5))?;
    /// assert!(engine.eval::<bool>("istaskdone(job)")?);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn run_tasks(&mut self, time: std::time::Duration) -> Result<()> {
        let has_tasks = fourtrack_stdlib::Host::of(&self.realm.vm).has_scheduler.get();
        if has_tasks { self.call("Base.run_ready_tasks", (time.as_secs_f64(),)) } else { Ok(()) }
    }
}

impl<Args: Arguments + Send, Return: FromValue> Function<Args, Return> {
    /// As [`Function::call`], in the way of [`Engine::eval_async`]. An object may be lent to it, but no slice.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("later(x) = (sleep(0.01); x)")?;
    /// let later = engine.function::<(i64,), i64>("later")?;
    /// assert_eq!(futures_lite::future::block_on(later.call_async(&mut engine, (7,)))?, 7);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn call_async<'e>(
        &self,
        engine: &'e mut Engine,
        args: Args,
    ) -> impl Future<Output = Result<Return>> + Send + use<'e, Args, Return> {
        let function = self.clone();
        fly(EngineOfFlight::Exclusive(engine), move |realm| realm.start_function(CallKind::Async, &function, args))
    }
}

impl Realm {
    pub(super) fn start_script(&self, script: Script) -> Result<CallId> {
        self.reclaim();
        self.start_call(CallKind::Async, |bridge| bridge.fiber_for_script(script))
    }

    pub(super) fn start_named_call(&self, name: &str, args: impl Arguments) -> Result<CallId> {
        self.start_call(CallKind::Async, |bridge| {
            bridge.fiber_for_call(bridge.vm.global(bridge.binding(name)?)?, args, None)
        })
    }

    pub(super) fn start_function<Args: Arguments, Return>(
        &self,
        kind: CallKind,
        function: &Function<Args, Return>,
        args: Args,
    ) -> Result<CallId> {
        self.start_call(kind, |bridge| function.fiber_for(bridge, args))
    }
}
