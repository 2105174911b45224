//! The fuel and the time that a call may take, and what it has taken.

use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};

use crate::engine::sealed::Sealed;
use crate::realm::Realm;
use crate::{Access, Caller, Engine, Error, ErrorKind, Result};

/// Limits for single calls, in place of those of the [`Builder`](crate::Builder). What is not set stays as it was.
///
/// ```
/// # use fourtrack::{Engine, ErrorKind, Limits};
/// let mut engine = Engine::new();
/// let free_plan = Limits::new().fuel(100_000);
/// assert_eq!(engine.limited(free_plan).run("while true end").unwrap_err().kind(), ErrorKind::OutOfFuel);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
#[must_use]
pub struct Limits {
    pub(crate) fuel: Option<u64>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) deadline: Option<Instant>,
}

impl Limits {
    /// Limits that change nothing.
    pub fn new() -> Limits {
        Limits::default()
    }

    /// The fuel of each call. See [`Builder::fuel`](crate::Builder::fuel).
    ///
    /// An engine that was built without fuel starts to count it at the first such call, and compiles its code again.
    /// If a task or a coroutine is suspended then, the call fails.
    pub fn fuel(self, fuel: u64) -> Limits {
        Limits { fuel: Some(fuel), ..self }
    }

    /// The time of each call. See [`Builder::timeout`](crate::Builder::timeout).
    pub fn timeout(self, timeout: Duration) -> Limits {
        Limits { timeout: Some(timeout), ..self }
    }

    /// The moment by which each call must have ended. The timeout holds too.
    pub fn deadline(self, deadline: Instant) -> Limits {
        Limits { deadline: Some(deadline), ..self }
    }

    /// These limits, and those of `outer` where none is set.
    pub(crate) fn or(self, outer: Limits) -> Limits {
        Limits {
            fuel: self.fuel.or(outer.fuel),
            timeout: self.timeout.or(outer.timeout),
            deadline: self.deadline.or(outer.deadline),
        }
    }

    #[inline]
    pub(crate) fn bound_time(&self) -> bool {
        self.timeout.is_some() || self.deadline.is_some()
    }

    /// When a call that starts now must end.
    pub(crate) fn end_of_call(&self) -> Option<Instant> {
        let timeout = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        timeout.into_iter().chain(self.deadline).min()
    }

    pub(crate) fn describe_timeout(&self) -> String {
        match self.timeout.filter(|_| self.deadline.is_none_or(|deadline| Instant::now() < deadline)) {
            Some(timeout) => format!("the script ran longer than its time limit of {timeout:?}"),
            None => "the script ran past its deadline".to_owned(),
        }
    }
}

/// An engine whose calls have other [`Limits`], until this is dropped. See [`Engine::limited`].
#[derive(Debug)]
#[must_use]
pub struct Limited<'e> {
    engine: &'e mut Engine,
    outer: Limits,
}

impl Engine {
    /// Gives the engine with other limits. Each call through it gets them afresh.
    ///
    /// ```
    /// # use fourtrack::{Engine, Limits};
    /// let mut engine = Engine::builder().fuel(1_000).build();
    /// engine.limited(Limits::new().fuel(10_000_000)).run("const SQUARES = [n^2 for n in 1:10_000]")?;
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn limited(&mut self, limits: Limits) -> Limited<'_> {
        let outer = self.realm.limit_calls(limits);
        Limited { engine: self, outer }
    }

    /// The fuel that the last call into the engine has used, however it has ended.
    /// It is `None` until the engine has had a fuel limit, since machine code counts only then.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().fuel(1_000_000).build();
    /// engine.run("for _ in 1:100 end")?;
    /// assert!(engine.fuel_used() > Some(100));
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn fuel_used(&self) -> Option<u64> {
        self.realm.fuel_used()
    }
}

impl Caller<'_> {
    /// Charges the running call for the host's work. If it fails, the call has ended, and no script goes on.
    ///
    /// ```
    /// # use fourtrack::{Caller, Engine, ErrorKind};
    /// let mut engine = Engine::builder().fuel(1_000_000).build();
    /// engine.register_fn("search", |mut caller: Caller| caller.burn_fuel(400_000));
    /// engine.run("search(); search()")?;
    /// assert_eq!(engine.run("search(); search(); search()").unwrap_err().kind(), ErrorKind::OutOfFuel);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn burn_fuel(&mut self, fuel: u64) -> Result<()> {
        let realm = self.realm();
        let has_limit = realm.limits.get().fuel.is_some();
        // Without a limit, no amount may end the call.
        let room = if has_limit { u64::MAX } else { realm.vm.meter().fuel().unsigned_abs() / 2 };
        realm.enter(|bridge| bridge.vm.burn_fuel(fuel.min(room)))
    }
}

impl Realm {
    /// Gives later calls these limits, and returns those that they had.
    pub(crate) fn limit_calls(&self, limits: Limits) -> Limits {
        let outer = self.limits.get();
        self.set_limits(limits.or(outer));
        outer
    }

    pub(crate) fn set_limits(&self, limits: Limits) {
        self.limits.set(limits);
        self.vm.meter().set_allowance(limits.fuel);
        if limits.fuel.is_some() && !self.vm.meter().counts_fuel() {
            self.waiting.signals.set_needs_attention(true);
        }
    }

    /// Fails if the next call has a fuel limit that machine code would not keep.
    pub(crate) fn prepare_fuel_limit(&self) -> Result<()> {
        if self.limits.get().fuel.is_none() || self.vm.start_counting_fuel() {
            return Ok(());
        }
        self.waiting.signals.set_needs_attention(true);
        let message = "ArgumentError: the engine cannot start to count fuel while a task or a coroutine is suspended; \
                       build it with `fuel(u64::MAX)`";
        Err(Error::outside(ErrorKind::Script, message.to_owned()))
    }

    pub(crate) fn fuel_used(&self) -> Option<u64> {
        self.vm.meter().counts_fuel().then(|| self.last_fuel.get())
    }
}

impl Deref for Limited<'_> {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        self.engine
    }
}

impl DerefMut for Limited<'_> {
    fn deref_mut(&mut self) -> &mut Engine {
        self.engine
    }
}

impl Drop for Limited<'_> {
    fn drop(&mut self) {
        self.engine.realm.set_limits(self.outer);
    }
}

impl Access for Limited<'_> {}

impl Sealed for Limited<'_> {
    #[inline]
    fn realm(&self) -> &Realm {
        &self.engine.realm
    }
}
