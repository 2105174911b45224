//! A host function's way back into its engine.

use crate::engine::sealed::Sealed;
use crate::realm::Realm;
use crate::{Access, Arguments, FromValue, IntoValue, Result, Script, Value};

/// A host function's way back into the engine that called it. Scripts pass no argument for it.
///
/// It stands in for the [`Engine`](crate::Engine) in the methods of [`Value`] and [`Function`](crate::Function). Such
/// calls share the limits of the call that is running, and run outside its overlays. An error that the host function
/// returns goes on as the exception that it was.
///
/// ```
/// # use fourtrack::{Caller, Engine, Function};
/// let mut engine = Engine::new();
/// engine.register_fn("twice", |mut caller: Caller, f: Function<(i64,), i64>, x: i64| {
///     let once = f.call(&mut caller, (x,))?;
///     f.call(&mut caller, (once,))
/// });
/// assert_eq!(engine.eval::<i64>("twice(x -> 3x, 2)")?, 18);
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub struct Caller<'a>(pub(crate) &'a Realm);

impl Caller<'_> {
    /// As [`Engine::eval`](crate::Engine::eval).
    ///
    /// ```
    /// # use fourtrack::Caller;
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("calculate", |mut caller: Caller, formula: &str| caller.eval::<f64>(formula));
    /// assert_eq!(engine.eval::<f64>(r#"calculate("3 / 2")"#)?, 1.5);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn eval<T: FromValue>(&mut self, script: impl Into<Script>) -> Result<T> {
        self.0.eval(script.into())
    }

    /// As [`Engine::call`](crate::Engine::call).
    ///
    /// ```
    /// # use fourtrack::Caller;
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("click", |mut caller: Caller| caller.call::<i64>("on_click", (2_i64,)));
    /// assert_eq!(engine.eval::<i64>("on_click(button) = 10button; click()")?, 20);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn call<T: FromValue>(&mut self, name: &str, args: impl Arguments) -> Result<T> {
        self.0.call(name, args)
    }

    /// As [`Engine::global`](crate::Engine::global).
    ///
    /// ```
    /// # use fourtrack::Caller;
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("is_loud", |mut caller: Caller| caller.global::<f64>("volume").map(|it| it > 0.8));
    /// assert!(engine.eval::<bool>("volume = 0.9; is_loud()")?);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn global<T: FromValue>(&mut self, name: &str) -> Result<T> {
        self.0.global(name)
    }

    /// As [`Engine::value`](crate::Engine::value).
    ///
    /// ```
    /// # use fourtrack::Caller;
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("decode", |mut caller: Caller, text: &str| match text.parse::<i64>() {
    ///     Ok(number) => caller.value(number),
    ///     Err(_) => caller.value(text),
    /// });
    /// assert!(engine.eval::<bool>(r#"decode.(["1", "a"]) == [1, "a"]"#)?);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn value(&mut self, value: impl IntoValue) -> Result<Value> {
        self.0.value(value)
    }

    /// Fails if the running call has been stopped. A host function that works for long should ask now and then.
    ///
    /// ```
    /// # use fourtrack::{Caller, Engine, ErrorKind, Result};
    /// let mut engine = Engine::builder().timeout(std::time::Duration::from_millis(10)).build();
    /// engine.register_fn("poll_forever", |mut caller: Caller| -> Result<()> {
    ///     loop {
    ///         caller.check_limits()?;
    ///     }
    /// });
    /// assert_eq!(engine.run("poll_forever()").unwrap_err().kind(), ErrorKind::Timeout);
    /// ```
    pub fn check_limits(&mut self) -> Result<()> {
        self.0.enter(|bridge| bridge.vm.check_stack())
    }
}

impl Access for Caller<'_> {}

impl Sealed for Caller<'_> {
    #[inline]
    fn realm(&self) -> &Realm {
        self.0
    }
}
