//! Coroutines: calls that a script suspends with `yield_to_host`, and that the host resumes.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use fourtrack_runtime::{Outcome, Value as Raw};

use super::turns::{CallKind, Turn};
use super::{CallId, Signals};
use crate::realm::{Bridge, Realm};
use crate::{Arguments, Engine, FromValue, Function, IntoValue, Result};

/// A call that the host runs piece by piece. Each piece ends where the script calls `yield_to_host`.
///
/// Dropping it ends the call and its tasks. No `finally` block runs then.
///
/// ```
/// # use fourtrack::{Engine, Step};
/// let mut engine = Engine::new();
/// engine.run(r#"patrol(n) = (foreach(yield_to_host, 1:n); "home")"#)?;
/// let patrol = engine.function::<(i64,), String>("patrol")?;
/// let mut walk = engine.coroutine(&patrol, (2,))?;
/// assert_eq!(walk.resume::<i64>(&mut engine, ())?, Step::Yielded(1));
/// assert_eq!(walk.resume::<i64>(&mut engine, ())?, Step::Yielded(2));
/// assert_eq!(walk.resume::<i64>(&mut engine, ())?, Step::Done("home".to_owned()));
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub struct Coroutine<Return> {
    id: CallId,
    signals: Arc<Signals>,
    is_finished: bool,
    result: PhantomData<fn() -> Return>,
}

/// Where a [`Coroutine`] has got to.
///
/// ```
/// let step: fourtrack::Step<i64, String> = fourtrack::Step::Yielded(3);
/// assert!(matches!(step, fourtrack::Step::Yielded(frames) if frames == 3));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Step<Yield, Return> {
    /// The script has passed this to `yield_to_host`.
    Yielded(Yield),
    /// The function has returned this.
    Done(Return),
}

impl Engine {
    /// Prepares a call as a [`Coroutine`]. Nothing of it runs until the first resume. No argument may be a loan.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let negate = engine.function::<(i64,), i64>("-")?;
    /// assert!(!engine.coroutine(&negate, (1,))?.is_finished());
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn coroutine<Args: Arguments, Return: FromValue>(
        &mut self,
        function: &Function<Args, Return>,
        args: Args,
    ) -> Result<Coroutine<Return>> {
        let id = self.realm.start_function(CallKind::Coroutine, function, args)?;
        Ok(Coroutine { id, signals: self.realm.waiting.signals.clone(), is_finished: false, result: PhantomData })
    }
}

impl<Return: FromValue> Coroutine<Return> {
    /// Runs until the script yields or returns, under limits of its own. `reply` is what the script's last
    /// `yield_to_host` gives, so the first resume ignores it. An exception or a limit ends the coroutine.
    ///
    /// ```
    /// # use fourtrack::{Engine, Step};
    /// # let mut engine = Engine::new();
    /// engine.run(r#"ask() = "Hello, " * yield_to_host("name?")"#)?;
    /// let ask = engine.function::<(), String>("ask")?;
    /// let mut dialogue = engine.coroutine(&ask, ())?;
    /// assert_eq!(dialogue.resume::<String>(&mut engine, ())?, Step::Yielded("name?".to_owned()));
    /// assert_eq!(dialogue.resume::<String>(&mut engine, "you")?, Step::Done("Hello, you".to_owned()));
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn resume<Yield: FromValue>(
        &mut self,
        engine: &mut Engine,
        reply: impl IntoValue,
    ) -> Result<Step<Yield, Return>> {
        let realm = &*engine.realm;
        let step = realm.enter(|bridge| self.run(bridge, reply));
        self.settle(realm, step)
    }

    /// Resumes, and lends `state` to the host functions that take a [`State`](crate::State) of its type.
    ///
    /// ```
    /// # use fourtrack::{Engine, State};
    /// # let mut engine = Engine::new();
    /// engine.register_fn("advance", |mut position: State<f64>| *position += 0.5);
    /// engine.run("march() = while true advance(); yield_to_host() end")?;
    /// let march = engine.function::<(), ()>("march")?;
    /// let mut soldier = engine.coroutine(&march, ())?;
    /// let mut position = 0.0;
    /// for _ in 0..4 {
    ///     soldier.resume_with::<()>(&mut engine, &mut position, ())?;
    /// }
    /// assert_eq!(position, 2.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn resume_with<Yield: FromValue>(
        &mut self,
        engine: &mut Engine,
        state: &mut (impl Sized + 'static),
        reply: impl IntoValue,
    ) -> Result<Step<Yield, Return>> {
        let realm = &*engine.realm;
        let step = realm.enter(|bridge| {
            bridge.lend_state(state);
            self.run(bridge, reply)
        });
        self.settle(realm, step)
    }

    /// Whether it has returned or failed.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let negate = engine.function::<(i64,), i64>("-")?;
    /// let mut brief = engine.coroutine(&negate, (1,))?;
    /// brief.resume::<()>(&mut engine, ())?;
    /// assert!(brief.is_finished());
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    fn belongs_to(&self, realm: &Realm) -> bool {
        Arc::ptr_eq(&self.signals, &realm.waiting.signals)
    }

    fn run<'call, Yield: FromValue>(
        &self,
        bridge: Bridge<'call>,
        reply: impl IntoValue + 'call,
    ) -> Outcome<Step<Yield, Return>> {
        if !self.belongs_to(bridge.realm) {
            return Err(bridge.conversion_error("the coroutine belongs to another engine"));
        }
        let mut reply = reply.into_raw(bridge)?;
        loop {
            match bridge.take_turn(self.id, reply, false)? {
                Turn::Yielded(value) => return Yield::from_raw(bridge, value).map(Step::Yielded),
                Turn::Returned(result) => return Return::from_raw(bridge, result).map(Step::Done),
                // The next turn blocks until a task is ready.
                Turn::Waits { .. } | Turn::Paused => reply = Raw::NOTHING,
            }
        }
    }

    fn settle<T>(&mut self, realm: &Realm, step: Result<T>) -> Result<T> {
        if self.belongs_to(realm) {
            if step.as_ref().is_err_and(|error| error.is_halt()) {
                realm.cancel_call(self.id);
                realm.drop_objects_of_stopped_call(self.id);
            }
            self.is_finished = !realm.waiting.calls.borrow().contains_key(&self.id);
        }
        step
    }
}

impl<Return> Drop for Coroutine<Return> {
    fn drop(&mut self) {
        if !self.is_finished {
            self.signals.note_dropped(self.id);
        }
    }
}

impl<Return> fmt::Debug for Coroutine<Return> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Coroutine").field("is_finished", &self.is_finished).finish_non_exhaustive()
    }
}
