//! An engine on which several async calls can be in flight.

use std::fmt;
use std::sync::{Arc, Mutex, TryLockError};
use std::task::{Context, Poll};

use super::flight::{EngineOfFlight, fly};
use super::turns::CallKind;
use super::{CallId, HostFutures, Signals};
use crate::limits::lock;
use crate::{Arguments, Engine, FromValue, Function, InterruptHandle, Limits, Result, Script};

/// A handle to an engine on which several async calls can be in flight. Its clones may be used from any thread.
///
/// One task runs at a time, and the calls overlap where they wait. Each has its own fuel and timeout.
/// The futures borrow nothing from the handle, so they can be spawned.
///
/// ```
/// # use futures_lite::future::{block_on, zip};
/// let mut engine = fourtrack::Engine::new();
/// engine.run("const inbox = Channel{Int}(0)")?;
/// let shared = engine.into_shared();
/// let (taken, put) = block_on(zip(shared.eval_async::<i64>("take!(inbox)"), shared.run_async("put!(inbox, 7)")));
/// assert_eq!((taken?, put?), (7, ()));
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone)]
pub struct SharedEngine {
    shared: Arc<Shared>,
    limits: Limits,
    last_fuel: Arc<Mutex<Option<u64>>>,
}

struct Shared {
    /// It is held for one turn of one call.
    engine: Mutex<Engine>,
    signals: Arc<Signals>,
    futures: Arc<HostFutures>,
    interrupt: InterruptHandle,
}

impl Engine {
    /// Makes the engine one on which several async calls can be in flight. See [`SharedEngine`].
    ///
    /// ```
    /// let shared = fourtrack::Engine::new().into_shared();
    /// assert_eq!(futures_lite::future::block_on(shared.clone().eval_async::<i64>("1 + 1"))?, 2);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn into_shared(self) -> SharedEngine {
        let (signals, futures) = self.realm.waiting.outside_parts();
        let interrupt = self.interrupt_handle();
        let shared = Arc::new(Shared { engine: Mutex::new(self), signals, futures, interrupt });
        SharedEngine { shared, limits: Limits::new(), last_fuel: Arc::default() }
    }
}

impl SharedEngine {
    /// As [`Engine::eval_async`].
    ///
    /// ```
    /// # let shared = fourtrack::Engine::new().into_shared();
    /// let answer = shared.eval_async::<i64>("fetch(@async 6 * 7)");
    /// assert_eq!(std::thread::spawn(|| futures_lite::future::block_on(answer)).join().unwrap()?, 42);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn eval_async<T: FromValue + 'static>(&self, script: impl Into<Script>) -> AsyncCall<'static, T> {
        let script = script.into();
        Box::pin(fly(self.for_flight(), move |realm| realm.start_script(script)))
    }

    /// As [`Engine::run_async`].
    ///
    /// ```
    /// # let shared = fourtrack::Engine::new().into_shared();
    /// futures_lite::future::block_on(shared.run_async("speed() = 2"))?;
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn run_async(&self, script: impl Into<Script>) -> AsyncCall<'static, ()> {
        self.eval_async(script)
    }

    /// As [`Engine::call_async`].
    ///
    /// ```
    /// # let shared = fourtrack::Engine::new().into_shared();
    /// assert_eq!(futures_lite::future::block_on(shared.call_async::<f64>("sqrt", (16.0,)))?, 4.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn call_async<'a, T: FromValue + 'a>(&self, name: &str, args: impl Arguments + Send + 'a) -> AsyncCall<'a, T> {
        let name = name.to_owned();
        Box::pin(fly(self.for_flight(), move |realm| realm.start_named_call(&name, args)))
    }

    /// Waits until no script is in the middle of a computation, and gives `run` the engine. Other calls wait meanwhile.
    ///
    /// ```
    /// # let shared = fourtrack::Engine::new().into_shared();
    /// futures_lite::future::block_on(shared.with(|engine| engine.set_global("rate", 0.2)))?;
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub async fn with<T>(&self, run: impl FnOnce(&mut Engine) -> T) -> T {
        let mut run = Some(run);
        let mut run_once = |engine: &mut Engine| {
            let result = run.take().expect("a future is not polled after its end")(engine);
            assert!(
                Arc::ptr_eq(&engine.realm.waiting.signals, &self.shared.signals),
                "a shared engine has been replaced"
            );
            engine.realm.wake_calls();
            // It may have left background tasks ready.
            self.shared.signals.wake_any();
            result
        };
        std::future::poll_fn(|context| self.poll_access(context, None, &mut run_once)).await
    }

    /// A handle to the same engine whose calls have other limits, as with [`Engine::limited`].
    ///
    /// ```
    /// # use fourtrack::{Engine, Limits};
    /// let shared = Engine::builder().fuel(10_000_000).build().into_shared();
    /// let request = shared.limited(Limits::new().fuel(200_000));
    /// assert!(futures_lite::future::block_on(request.run_async("while true end")).is_err());
    /// assert_eq!(request.fuel_used(), Some(200_000));
    /// ```
    #[must_use]
    pub fn limited(&self, limits: Limits) -> SharedEngine {
        SharedEngine { shared: self.shared.clone(), limits: limits.or(self.limits), last_fuel: Arc::default() }
    }

    /// As [`Engine::fuel_used`], for the latest call through this handle or a clone of it.
    /// To tell overlapping calls apart, give each its own handle from [`SharedEngine::limited`].
    pub fn fuel_used(&self) -> Option<u64> {
        *lock(&self.last_fuel)
    }

    /// As [`Engine::interrupt_handle`]. An interrupt ends all the calls that are in flight.
    ///
    /// ```
    /// # let shared = fourtrack::Engine::new().into_shared();
    /// shared.interrupt_handle().interrupt();
    /// ```
    pub fn interrupt_handle(&self) -> InterruptHandle {
        self.shared.interrupt.clone()
    }

    fn for_flight(&self) -> EngineOfFlight<'static> {
        EngineOfFlight::Shared(self.clone())
    }

    pub(super) fn outside_parts(&self) -> (Arc<Signals>, Arc<HostFutures>) {
        (self.shared.signals.clone(), self.shared.futures.clone())
    }

    /// Whether a call other than `own` is paused, and will go on.
    fn is_busy(&self, engine: &Engine, own: Option<CallId>) -> bool {
        engine
            .realm
            .waiting
            .paused
            .get()
            .is_some_and(|paused| Some(paused) != own && !self.shared.signals.is_dropped(paused))
    }

    /// Gives `run` the engine, unless another call than `own` is paused.
    pub(super) fn poll_access<T>(
        &self,
        context: &Context,
        own: Option<CallId>,
        run: impl FnOnce(&mut Engine) -> T,
    ) -> Poll<T> {
        let mut engine = lock(&self.shared.engine);
        if self.is_busy(&engine, own) {
            self.shared.signals.add_contender(context.waker());
            return Poll::Pending;
        }
        let result = run(&mut engine.limited(self.limits));
        *lock(&self.last_fuel) = engine.fuel_used();
        let is_free = !self.is_busy(&engine, None);
        drop(engine);
        if is_free {
            self.shared.signals.wake_contenders();
        }
        self.end_dropped_calls();
        Poll::Ready(result)
    }

    /// Whoever holds the engine now comes here after letting go. So a future may be dropped anywhere, even in a turn.
    pub(super) fn end_dropped_calls(&self) {
        while self.shared.signals.has_dropped() {
            let engine = match self.shared.engine.try_lock() {
                Ok(engine) => engine,
                Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
                Err(TryLockError::WouldBlock) => return,
            };
            if self.is_busy(&engine, None) {
                return;
            }
            engine.realm.end_dropped_calls();
            drop(engine);
            self.shared.signals.wake_contenders();
        }
    }
}

/// The future of a call on a [`SharedEngine`].
///
/// ```
/// # let shared = fourtrack::Engine::new().into_shared();
/// let calls: Vec<fourtrack::AsyncCall<i64>> = vec![shared.eval_async("1"), shared.call_async("abs", (-2_i64,))];
/// ```
pub type AsyncCall<'a, T> = std::pin::Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;

impl<Args: Arguments + Send, Return: FromValue> Function<Args, Return> {
    /// As [`Function::call_async`], on a shared engine.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let root = engine.function::<(f64,), f64>("sqrt")?;
    /// let shared = engine.into_shared();
    /// assert_eq!(futures_lite::future::block_on(root.call_shared(&shared, (9.0,)))?, 3.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn call_shared<'a>(&self, engine: &SharedEngine, args: Args) -> AsyncCall<'a, Return>
    where
        Args: 'a,
        Return: 'a,
    {
        let function = self.clone();
        Box::pin(fly(engine.for_flight(), move |realm| realm.start_function(CallKind::Async, &function, args)))
    }
}

impl fmt::Debug for SharedEngine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("SharedEngine").finish_non_exhaustive()
    }
}
