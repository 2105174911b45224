//! The parameters that a host function can have, and how each gets its argument.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::cell::RefMut;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::slice;

use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Outcome, Value as Raw};
use serde::de::DeserializeOwned;

use super::foreign::{Foreign, Incoming, Knows};
use super::functions::{Declared, Signature};
use super::keywords::keywords_of;
use super::objects::{Changing, Reading};
use super::{Caller, HostType};
use crate::loans::Slot;
use crate::realm::Bridge;
use crate::slices::{Claims, Elements};
use crate::{Element, FromValue, Keywords, Matrix, Serde};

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

/// The arguments of a call that no parameter has taken yet.
pub struct Call<'a> {
    pub(super) args: slice::Iter<'a, Raw>,
    /// A named tuple.
    keywords: Option<Raw>,
    /// Whether the function can run scripts.
    calls_back: bool,
}

impl<'a> Call<'a> {
    #[inline]
    pub(super) fn new(bridge: Bridge, args: &'a [Raw], takes_keywords: bool, calls_back: bool) -> Call<'a> {
        let (args, keywords) = if takes_keywords { split_keywords(bridge, args) } else { (args, None) };
        Call { args: args.iter(), keywords, calls_back }
    }

    /// Dispatch has counted the arguments, so one that is missing is optional.
    #[inline]
    fn next(&mut self) -> Raw {
        self.args.next().copied().unwrap_or(Raw::NOTHING)
    }
}

/// The positional arguments, and the named tuple of the keywords.
pub(super) fn split_keywords<'a>(bridge: Bridge, args: &'a [Raw]) -> (&'a [Raw], Option<Raw>) {
    match args {
        [positional @ .., last] if bridge.vm.types.name_of(last.ty()) == Some(TypeName::KEYWORDS) => {
            (positional, bridge.vm.field(*last, 0))
        }
        _ => (args, None),
    }
}

/// Takes a change that a function has made to a copy to the original. It runs after all borrows have ended.
pub type WriteBack = Box<dyn FnOnce(Bridge) -> Outcome<()>>;

/// `Marker` keeps apart the implementations that could overlap. `This` says which foreign types need no wrapper.
pub trait Parameter<Marker, This> {
    /// What lives for the length of the call.
    type Held<'a>;
    /// `Self`, with the lifetime of one call.
    type Given<'h>;

    const CALLS_BACK: bool = false;
    const TAKES_KEYWORDS: bool = false;

    fn declare(bridge: Bridge, signature: &mut Signature) -> Outcome<()>;

    /// It may run scripts.
    fn hold<'a>(bridge: Bridge<'a>, call: &mut Call) -> Outcome<Self::Held<'a>>;

    /// It runs no script.
    ///
    /// # Safety
    /// It is called once, after all parameters are held, and the result goes only to the host function.
    unsafe fn give<'h>(
        bridge: Bridge<'h>,
        held: &'h mut Self::Held<'_>,
        claims: &mut Claims,
    ) -> Outcome<Self::Given<'h>>;

    #[inline]
    fn release(_: Self::Held<'_>) -> Option<WriteBack> {
        None
    }
}

pub struct ByValue<Marker>(PhantomData<Marker>);
pub struct Optional<Marker>(PhantomData<Marker>);
pub struct ByReference;
pub struct ForeignReference;
pub struct Special;

macro_rules! parameter {
    (
        impl[$($generics:tt)*] $marker:ty, $ty:ty: $held:ty => $given:ty;
        $(const $flag:ident;)?
        declare |$bridge:ident, $signature:ident| $declare:expr;
        hold |$call:pat_param| $hold:expr;
        give |$kept:pat_param, $claims:pat_param| $give:expr;
        $(release |$released:ident| $release:expr;)?
    ) => {
        #[allow(unused_variables)]
        impl<This, $($generics)*> Parameter<$marker, This> for $ty {
            type Held<'a> = $held;
            type Given<'h> = $given;

            $(const $flag: bool = true;)?

            fn declare($bridge: Bridge, $signature: &mut Signature) -> Outcome<()> {
                $declare
            }

            #[inline]
            fn hold<'a>($bridge: Bridge<'a>, $call: &mut Call) -> Outcome<$held> {
                $hold
            }

            #[inline]
            unsafe fn give<'h>($bridge: Bridge<'h>, $kept: &'h mut Self::Held<'_>, $claims: &mut Claims) -> Outcome<$given> {
                $give
            }

            $(#[inline]
            fn release($released: Self::Held<'_>) -> Option<WriteBack> {
                $release
            })?
        }
    };
}

parameter! {
    impl[T: Incoming<Marker, This>, Marker] ByValue<Marker>, T: Option<T> => T;
    declare |bridge, signature| signature.add::<T::Converted>(bridge);
    hold |call| T::Converted::from_raw(bridge, call.next()).map(|value| Some(T::unwrap(value)));
    give |held, _| Ok(held.take().expect("each argument is given once"));
}

parameter! {
    impl[T: FromValue] Special, Rest<T>: Vec<T> => Rest<T>;
    declare |bridge, signature| {
        signature.params.push(Declared { repeats: true, is_optional: false, ..Declared::of::<T>(bridge)? });
        Ok(())
    };
    hold |call| call.args.by_ref().map(|&arg| T::from_raw(bridge, arg)).collect();
    give |held, _| Ok(Rest(std::mem::take(held)));
}

parameter! {
    impl[T: DeserializeOwned] Special, Keywords<T>: Option<T> => Keywords<T>;
    const TAKES_KEYWORDS;
    declare |bridge, signature| {
        signature.keywords = Some(keywords_of::<T>());
        Ok(())
    };
    hold |call| {
        let given = call.keywords.unwrap_or_else(|| bridge.vm.named_tuple(&[], &[]));
        Serde::from_raw(bridge, given).map(|Serde(keywords)| Some(keywords))
    };
    give |held, _| Ok(Keywords(held.take().expect("each argument is given once")));
}

parameter! {
    impl[] ByReference, &str: Cow<'a, str> => &'h str;
    declare |bridge, signature| signature.add::<String>(bridge);
    hold |call| {
        let arg = call.next();
        // SAFETY: a host function's arguments are kept alive until it returns, and this is held only for as long.
        let bytes = unsafe { bridge.vm.bytes_of_live_string(arg) };
        let text = bytes.and_then(|bytes| std::str::from_utf8(bytes).ok());
        text.map_or_else(|| String::from_raw(bridge, arg).map(Cow::Owned), |text| Ok(text.into()))
    };
    give |held, _| Ok(held);
}

macro_rules! references_to_copies {
    ($([$($generics:tt)*] $borrowed:ty, $owned:ty;)*) => {$(
        parameter! {
            impl[$($generics)*] ByReference, &$borrowed: $owned => &'h $borrowed;
            declare |bridge, signature| signature.add::<$owned>(bridge);
            hold |call| <$owned>::from_raw(bridge, call.next());
            give |held, _| Ok(held);
        }
    )*};
}

references_to_copies! {
    [] String, String;
    [] Path, PathBuf;
    [] PathBuf, PathBuf;
    [] crate::Value, crate::Value;
    [T: FromValue + 'static] Vec<T>, Vec<T>;
}

parameter! {
    impl[T: FromValue + 'static] ByReference, &[T]: Elements<T> => &'h [T];
    declare |bridge, signature| signature.add::<Vec<T>>(bridge);
    hold |call| Elements::of(bridge, call.next(), None, call.calls_back);
    // SAFETY: as the caller promises.
    give |held, claims| unsafe { held.slice(bridge, claims) };
}

parameter! {
    impl[T: Element] ByReference, &mut [T]: Elements<T> => &'h mut [T];
    declare |bridge, signature| signature.add_writable_array::<Vec<T>>(bridge);
    hold |call| Elements::of(bridge, call.next(), None, call.calls_back);
    // SAFETY: as the caller promises.
    give |held, claims| unsafe { held.mut_slice(bridge, claims) };
    release |held| held.write_back();
}

fn hold_matrix<T: Element>(bridge: Bridge, call: &mut Call) -> Outcome<Matrix<Elements<T>>> {
    let arg = call.next();
    let (rows, columns) = bridge.matrix_size(arg)?;
    let elements = Elements::of(bridge, arg, Some(rows.saturating_mul(columns)), call.calls_back)?;
    Ok(Matrix::by_columns(elements, rows, columns))
}

parameter! {
    impl[T: Element] ByReference, Matrix<&[T]>: Matrix<Elements<T>> => Matrix<&'h [T]>;
    declare |bridge, signature| signature.add::<Matrix<Vec<T>>>(bridge);
    hold |call| hold_matrix(bridge, call);
    // SAFETY: as the caller promises.
    give |held, claims| Ok(Matrix::by_columns(unsafe { held.elements.slice(bridge, claims) }?, held.rows, held.columns));
}

parameter! {
    impl[T: Element] ByReference, Matrix<&mut [T]>: Matrix<Elements<T>> => Matrix<&'h mut [T]>;
    declare |bridge, signature| signature.add_writable_array::<Matrix<Vec<T>>>(bridge);
    hold |call| hold_matrix(bridge, call);
    // SAFETY: as the caller promises.
    give |held, claims| Ok(Matrix::by_columns(unsafe { held.elements.mut_slice(bridge, claims) }?, held.rows, held.columns));
    release |held| held.elements.write_back();
}

parameter! {
    impl[T: HostType] ByReference, &T: Reading<T> => &'h T;
    declare |bridge, signature| signature.add_object::<T>(bridge, false);
    hold |call| bridge.borrow(call.next());
    give |held, _| Ok(held);
}

parameter! {
    impl[T: HostType] ByReference, &mut T: Changing<'a, T> => &'h mut T;
    declare |bridge, signature| signature.add_object::<T>(bridge, true);
    hold |call| bridge.borrow_mut(call.next());
    give |held, _| Ok(&mut held.value);
    release |held| held.write_back();
}

parameter! {
    impl[T: Bare<This>] ForeignReference, &T: Reading<Foreign<T>> => &'h T;
    declare |bridge, signature| signature.add_object::<Foreign<T>>(bridge, false);
    hold |call| bridge.borrow(call.next());
    give |held, _| Ok(&held.0);
}

parameter! {
    impl[T: Bare<This>] ForeignReference, &mut T: Changing<'a, Foreign<T>> => &'h mut T;
    declare |bridge, signature| signature.add_object::<Foreign<T>>(bridge, true);
    hold |call| bridge.borrow_mut(call.next());
    give |held, _| Ok(&mut held.value.0);
    release |held| held.write_back();
}

/// A foreign type that needs no wrapper in the functions of `This`.
pub trait Bare<This>: Send + 'static {}
impl<T: Send + 'static, This: Knows<T>> Bare<This> for T {}

macro_rules! optional_references {
    ($($marker:ty),*) => {$(
        parameter! {
            impl[P: Parameter<$marker, This>] Optional<$marker>, Option<P>: Option<P::Held<'a>> => Option<P::Given<'h>>;
            declare |bridge, signature| P::declare(bridge, signature).map(|()| signature.make_last_optional(bridge));
            hold |call| match call.args.as_slice() {
                [] | [Raw::NOTHING, ..] => {
                    call.next();
                    Ok(None)
                }
                _ => P::hold(bridge, call).map(Some),
            };
            // SAFETY: as the caller promises.
            give |held, claims| held.as_mut().map(|held| unsafe { P::give(bridge, held, claims) }).transpose();
            release |held| held.and_then(P::release);
        }
    )*};
}

optional_references!(ByReference, ForeignReference);

parameter! {
    impl[] Special, Caller<'_>: () => Caller<'h>;
    const CALLS_BACK;
    declare |bridge, signature| Ok(());
    hold |_| Ok(());
    give |_, _| Ok(Caller(bridge.realm));
}

parameter! {
    impl[T: 'static] Special, State<'_, T>: Rc<Slot<T>> => State<'h, T>;
    declare |bridge, signature| Ok(());
    hold |_| bridge.realm.loans.state().ok_or_else(|| {
        bridge.vm.error(format!("the host has not lent its `{}` to this call", std::any::type_name::<T>()))
    });
    give |held, _| held.borrow_mut().map(State).map_err(|refusal| bridge.refuse(std::any::type_name::<T>(), refusal));
}
