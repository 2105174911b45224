//! The parameters that a host function can have, and how each gets its argument.

use std::borrow::Cow;
use std::cell::RefMut;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::slice;

use fourtrack_runtime::{Outcome, Type, Value as Raw};

use super::HostType;
use super::types::Changing;
use crate::convert::Typed;
use crate::engine::sealed::Sealed;
use crate::loans::{Shared, Slot};
use crate::realm::{Bridge, Realm};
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

/// The host's own state, which [`Engine::eval_with`](crate::Engine::eval_with) or
/// [`Function::call_with`](crate::Function::call_with) has lent to the running call. Scripts pass no argument for it.
///
/// ```
/// # use fourtrack::{Engine, State};
/// struct Score(i64);
///
/// let mut engine = Engine::new();
/// engine.register_fn("award", |mut score: State<Score>, points: i64| score.0 += points);
/// let mut score = Score(0);
/// engine.eval_with::<()>(&mut score, "award(3); award(4)")?;
/// assert_eq!(score.0, 7);
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub struct State<'a, T>(RefMut<'a, T>);

impl<T> Deref for State<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for State<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// All the remaining arguments, as the last parameter of a host function.
///
/// ```
/// # use fourtrack::{Engine, Rest};
/// let mut engine = Engine::new();
/// engine.register_fn("path", |Rest(parts): Rest<String>| parts.join("/"));
/// assert_eq!(engine.eval::<String>(r#"path("a", "b", "c")"#)?, "a/b/c");
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Rest<T>(pub Vec<T>);

/// A parameter as scripts see it.
#[derive(Clone, Copy)]
pub struct Declared {
    pub(super) accepted: Type,
    /// This tells apart two methods that accept the same, such as those for `i32` and `i64`.
    pub(super) exact: Type,
    pub(super) repeats: bool,
}

impl Declared {
    fn of<T: Typed>(bridge: Bridge, repeats: bool) -> Outcome<Option<Declared>> {
        Ok(Some(Declared { accepted: T::accepted_type(bridge)?, exact: T::script_type(bridge)?, repeats }))
    }
}

/// `Marker` keeps the implementations for values apart from those for references.
pub trait Parameter<Marker> {
    /// What lives for the length of the call.
    type Held<'a>;
    /// `Self`, with the lifetime of one call.
    type Given<'h>;

    fn declared(bridge: Bridge) -> Outcome<Option<Declared>>;
    fn hold<'a>(bridge: Bridge<'a>, args: &mut slice::Iter<Raw>) -> Outcome<Self::Held<'a>>;
    fn give<'h>(bridge: Bridge<'h>, held: &'h mut Self::Held<'_>) -> Outcome<Self::Given<'h>>;
}

pub struct ByValue;
pub struct ByReference;
pub struct Special;

#[inline]
fn next(args: &mut slice::Iter<Raw>) -> Raw {
    *args.next().expect("dispatch has counted the arguments")
}

macro_rules! parameter {
    ([$($generics:tt)*] $marker:ty, $ty:ty, $held:ty, $given:ty;
     |$bridge:ident, $args:pat_param, $kept:pat_param| $declared:expr; $hold:expr; $give:expr) => {
        impl<$($generics)*> Parameter<$marker> for $ty {
            type Held<'a> = $held;
            type Given<'h> = $given;

            fn declared(#[allow(unused_variables)] $bridge: Bridge) -> Outcome<Option<Declared>> {
                $declared
            }

            #[inline]
            fn hold<'a>(#[allow(unused_variables)] $bridge: Bridge<'a>, $args: &mut slice::Iter<Raw>) -> Outcome<$held> {
                $hold
            }

            #[inline]
            fn give<'h>(#[allow(unused_variables)] $bridge: Bridge<'h>, $kept: &'h mut Self::Held<'_>) -> Outcome<$given> {
                $give
            }
        }
    };
}

parameter! {
    [T: FromValue] ByValue, T, Option<T>, T;
    |bridge, args, held| Declared::of::<T>(bridge, false);
    T::from_raw(bridge, next(args)).map(Some);
    Ok(held.take().expect("each argument is given once"))
}

parameter! {
    [T: FromValue] Special, Rest<T>, Vec<T>, Rest<T>;
    |bridge, args, held| Declared::of::<T>(bridge, true);
    args.map(|&arg| T::from_raw(bridge, arg)).collect();
    Ok(Rest(std::mem::take(held)))
}

parameter! {
    [] Special, &str, Cow<'a, str>, &'h str;
    |bridge, args, held| Declared::of::<String>(bridge, false);
    {
        let arg = next(args);
        // SAFETY: a host function's arguments are kept alive until it returns, and this is held only for as long.
        #[allow(unsafe_code)]
        let bytes = unsafe { bridge.vm.bytes_of_live_string(arg) };
        let text = bytes.and_then(|bytes| std::str::from_utf8(bytes).ok());
        text.map_or_else(|| String::from_raw(bridge, arg).map(Cow::Owned), |text| Ok(text.into()))
    };
    Ok(held)
}

parameter! {
    [T: FromValue + 'static] Special, &[T], Vec<T>, &'h [T];
    |bridge, args, held| Declared::of::<Vec<T>>(bridge, false);
    Vec::from_raw(bridge, next(args));
    Ok(held)
}

parameter! {
    [T: HostType] ByReference, &T, Shared<T>, &'h T;
    |bridge, args, held| Declared::of::<T>(bridge, false);
    bridge.borrow(next(args));
    Ok(held)
}

parameter! {
    [T: HostType] ByReference, &mut T, Changing<'a, T>, &'h mut T;
    |bridge, args, held| Declared::of::<T>(bridge, false);
    bridge.borrow_mut(next(args));
    Ok(&mut held.value)
}

parameter! {
    [] Special, Caller<'_>, (), Caller<'h>;
    |bridge, _, _| Ok(None);
    Ok(());
    Ok(Caller(bridge.realm))
}

parameter! {
    [T: 'static] Special, State<'_, T>, Rc<Slot<T>>, State<'h, T>;
    |bridge, _, held| Ok(None);
    bridge.realm.loans.state().ok_or_else(|| {
        bridge.vm.error(format!("the host has not lent its `{}` to this call", std::any::type_name::<T>()))
    });
    held.borrow_mut().map(State).map_err(|refusal| bridge.refuse(std::any::type_name::<T>(), refusal))
}
