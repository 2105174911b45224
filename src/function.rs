//! Typed handles to script functions.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use fourtrack_compiler::CallCache;
use fourtrack_runtime::{BindingId, Outcome, Resolved, Type, Value as Raw, World};

use crate::host::Holds;
use crate::realm::Bridge;
use crate::value::{Identity, Portable};
use crate::{Access, Arguments, FromValue, Result, Value};

/// A script function that takes the tuple `Args` and gives a `Return`. It remembers the method that it last ran, so
/// calls are cheap, and it follows redefinitions.
///
/// Get one from [`Engine::function`](crate::Engine::function), or convert any callable value to one.
///
/// ```
/// # let mut engine = fourtrack::Engine::new();
/// engine.run("area(w, h) = w * h")?;
/// let area = engine.function::<(f64, f64), f64>("area")?;
/// assert_eq!(area.call(&mut engine, (2.0, 3.5))?, 7.0);
///
/// engine.run("area(w, h) = w * h / 2")?;
/// assert_eq!(area.call(&mut engine, (2.0, 3.5))?, 3.5);
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub struct Function<Args, Return> {
    callee: Callable,
    overlays: Vec<Value>,
    found: Cell<Option<(World, Found)>>,
    cache: CallCache,
    /// Covariant, so that one handle serves for loans of any lifetime.
    signature: PhantomData<fn() -> (Args, Return)>,
}

// SAFETY: the cells are used only in a call, which has the engine to itself, and has first checked that the handle is that
// engine's. Cloning doesn't read them.
#[allow(unsafe_code)]
unsafe impl<Args, Return> Sync for Function<Args, Return> {}

#[derive(Clone)]
enum Callable {
    Value(Value),
    /// The path is followed again in each world, since a module on it may have been replaced.
    Global {
        engine: Arc<Identity>,
        path: Arc<str>,
    },
}

/// What a path has led to. It lives as long as its world is the latest.
#[derive(Clone, Copy)]
enum Found {
    Constant(Portable),
    Variable(BindingId),
}

impl<Args, Return> Function<Args, Return> {
    fn new(callee: Callable) -> Self {
        Function {
            callee,
            overlays: Vec::new(),
            found: Cell::new(None),
            cache: CallCache::default(),
            signature: PhantomData,
        }
    }

    pub(crate) fn named(bridge: Bridge, name: &str) -> Outcome<Self> {
        check_callable(bridge, bridge.vm.global(bridge.binding(name)?)?)?;
        Ok(Function::new(Callable::Global { engine: bridge.realm.roots.identity.clone(), path: name.into() }))
    }

    #[inline]
    fn callee(&self, bridge: Bridge) -> Outcome<Raw> {
        let (engine, path) = match &self.callee {
            Callable::Value(value) => return bridge.open(value),
            Callable::Global { engine, path } => (engine, path),
        };
        bridge.check_owner(engine)?;
        match self.found.get() {
            Some((world, Found::Constant(Portable(value)))) if world == bridge.vm.world() => Ok(value),
            Some((world, Found::Variable(binding))) if world == bridge.vm.world() => bridge.vm.global(binding),
            _ => self.look_up(bridge, path),
        }
    }

    fn look_up(&self, bridge: Bridge, path: &str) -> Outcome<Raw> {
        let vm = bridge.vm;
        let binding = bridge.binding(path)?;
        let found = match vm.resolve(binding, vm.world())? {
            Resolved::Constant(value) => Found::Constant(Portable(value)),
            _ => Found::Variable(binding),
        };
        self.found.set(Some((vm.world(), found)));
        vm.global(binding)
    }

    /// The same function, called as by `@with overlay f(args...)`. A later overlay is further inside.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("
    ///     struct LoadedDice <: Overlay end
    ///     overdub(::LoadedDice, ::typeof(rand), sides::UnitRange) = last(sides)
    ///     roll() = rand(1:6) + rand(1:6)
    /// ")?;
    /// let loaded = engine.eval("LoadedDice()")?;
    /// let roll = engine.function::<(), i64>("roll")?.under(&loaded);
    /// assert_eq!(roll.call(&mut engine, ())?, 12);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    #[must_use]
    pub fn under(&self, overlay: &Value) -> Self {
        let mut function = self.clone();
        function.overlays.push(overlay.clone());
        function
    }
}

impl<Args: Arguments, Return: FromValue> Function<Args, Return> {
    /// Calls the function. References among the arguments are lent to this one call.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let reverse = engine.function::<(&mut [i64],), ()>("reverse!")?;
    /// let mut numbers = [1, 2, 3];
    /// reverse.call(&mut engine, (&mut numbers,))?;
    /// assert_eq!(numbers, [3, 2, 1]);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    #[inline]
    pub fn call(&self, engine: &mut impl Access, args: Args) -> Result<Return> {
        engine.realm().enter(|bridge| self.call_through(bridge, args))
    }

    /// Calls the function, and lends `state` to the host functions that take a [`State`](crate::State) of its type.
    ///
    /// ```
    /// # use fourtrack::{Engine, State};
    /// let mut engine = Engine::new();
    /// engine.register_fn("emit", |mut events: State<Vec<i64>>, event: i64| events.push(event));
    /// engine.run("tick(n) = foreach(emit, 1:n)")?;
    ///
    /// let mut events: Vec<i64> = Vec::new();
    /// engine.function::<(i64,), ()>("tick")?.call_with(&mut engine, &mut events, (3,))?;
    /// assert_eq!(events, [1, 2, 3]);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn call_with<S: 'static>(&self, engine: &mut impl Access, state: &mut S, args: Args) -> Result<Return> {
        engine.realm().enter(|bridge| {
            bridge.lend_state(state);
            self.call_through(bridge, args)
        })
    }

    /// Makes machine code now for calls with arguments of the same types as these, so that no call waits for it.
    /// That includes the methods that the function calls, where the types tell which they are. It runs nothing.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("damping(speed) = exp(-speed) / 2")?;
    /// let damping = engine.function::<(f64,), f64>("damping")?;
    /// damping.precompile(&mut engine, (0.0,))?;
    /// # #[cfg(feature = "jit")]
    /// assert!(engine.stats().compiled[0].starts_with("damping(::Float64)"));
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn precompile(&self, engine: &mut impl Access, example: Args) -> Result<()> {
        engine.realm().enter(|bridge| {
            example.after(self.callee(bridge)?, bridge, |call| {
                bridge.vm.advance_to_latest_world();
                bridge.vm.precompile(self.with_context(bridge, call)?)
            })
        })
    }

    #[inline]
    fn call_through<'call>(&self, bridge: Bridge<'call>, args: Args) -> Outcome<Return>
    where
        Args: 'call,
    {
        let result = args.after(self.callee(bridge)?, bridge, |call| {
            // Converting the arguments may have registered a type.
            bridge.vm.advance_to_latest_world();
            if self.overlays.is_empty() {
                bridge.vm.call_cached(&self.cache, &call[..call.len() - 1])
            } else {
                self.call_under_overlays(bridge, call)
            }
        })?;
        Return::from_raw(bridge, result)
    }

    /// Stands apart so that a plain call has a constant number of arguments, and needs no loop over them.
    #[inline(never)]
    fn call_under_overlays(&self, bridge: Bridge, call: &mut [Raw]) -> Outcome<Raw> {
        bridge.vm.call_cached(&self.cache, self.with_context(bridge, call)?)
    }

    /// Puts the overlays' context in the spare place at the end of a call, or leaves that place out.
    fn with_context<'a>(&self, bridge: Bridge, call: &'a mut [Raw]) -> Outcome<&'a [Raw]> {
        let mut count = call.len() - 1;
        if let Some(context) = bridge.context_under(&self.overlays)? {
            call[count] = context;
            count += 1;
        }
        Ok(&call[..count])
    }
}

impl<Args: Arguments, Return> Function<Args, Return> {
    /// A fiber that will make the call.
    pub(crate) fn fiber_for<'call>(&self, bridge: Bridge<'call>, args: Args) -> Outcome<Raw>
    where
        Args: 'call,
    {
        bridge.fiber_for_call(self.callee(bridge)?, args, bridge.context_under(&self.overlays)?)
    }
}

fn check_callable(bridge: Bridge, raw: Raw) -> Outcome<()> {
    let vm = bridge.vm;
    let is_callable =
        vm.isa(raw, Type::FUNCTION) || vm.as_type(raw).is_some() || !vm.methods_of(raw.ty(), vm.world())?.is_empty();
    if is_callable { Ok(()) } else { Err(bridge.mismatch("a function", raw)) }
}

impl<'call> Bridge<'call> {
    /// Makes a call that is not worth remembering.
    pub(crate) fn call<T: FromValue>(self, callee: Raw, args: impl Arguments + 'call) -> Outcome<T> {
        let result = args.after(callee, self, |call| {
            self.vm.advance_to_latest_world();
            self.vm.call(&call[..call.len() - 1])
        })?;
        T::from_raw(self, result)
    }
}

impl<Args, Return> FromValue for Function<Args, Return> {
    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Self> {
        check_callable(bridge, raw)?;
        Ok(Function::new(Callable::Value(bridge.root(raw))))
    }
}

impl<Args, Return> Holds for Function<Args, Return> {
    fn visit_values(&self, visit: &mut dyn FnMut(&Value)) {
        if let Callable::Value(value) = &self.callee {
            visit(value);
        }
        self.overlays.visit_values(visit);
    }
}

impl<Args, Return> Clone for Function<Args, Return> {
    fn clone(&self) -> Self {
        Function { overlays: self.overlays.clone(), ..Function::new(self.callee.clone()) }
    }
}

impl<Args, Return> fmt::Debug for Function<Args, Return> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Function").finish_non_exhaustive()
    }
}
