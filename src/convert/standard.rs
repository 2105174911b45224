//! The standard library's other forms of text, its durations and its boxes, and symbols.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use fourtrack_runtime::{Outcome, Type, Value as Raw};

use super::scalars::{parameter_types, scalar};
use super::{FromValue, IntoValue};
use crate::realm::Bridge;

/// A script's symbol, such as `:fast`. An engine keeps each symbol for good, so data should be a string.
///
/// ```
/// # use fourtrack::{Engine, Symbol};
/// let mut engine = Engine::new();
/// engine.register_fn("opposite", |Symbol(way): Symbol| Symbol::from(if way == "up" { "down" } else { "up" }));
/// assert!(engine.eval::<bool>("opposite(:up) === :down")?);
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Symbol(pub String);

impl From<&str> for Symbol {
    fn from(name: &str) -> Symbol {
        Symbol(name.to_owned())
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

scalar!(Symbol, SYMBOL, |bridge, symbol| Ok(Raw::symbol(bridge.vm.symbol(&symbol.0))));

impl FromValue for Symbol {
    parameter_types!(SYMBOL, SYMBOL);

    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Symbol> {
        let name = bridge.vm.text(raw.as_symbol().ok_or_else(|| bridge.mismatch("a symbol", raw))?);
        bridge.count_copy(name.len()).map(|()| name.into())
    }
}

// A script's strings hold any bytes, so a path that isn't UTF-8 is kept as it is.
scalar!(&Path, STRING, |bridge, path| bridge.vm.string_from_bytes(path.as_os_str().as_encoded_bytes()));
scalar!(PathBuf, STRING, |bridge, path| path.as_path().into_raw(bridge.realm.bridge()));

macro_rules! texts {
    ($($rust:ty),*) => {$(
        scalar!($rust, STRING, |bridge, text| bridge.vm.string_from_bytes(text.as_bytes()));
        texts!(@from $rust);
    )*};
    (@from $rust:ty) => {
        impl FromValue for $rust {
            parameter_types!(STRING, ABSTRACT_STRING);

            fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Self> {
                String::from_raw(bridge, raw).map(Self::from)
            }
        }
    };
}

texts!(Box<str>, Arc<str>, Cow<'_, str>);
texts!(@from PathBuf);

scalar!(Duration, FLOAT64, |_bridge, duration| Ok(Raw::float(duration.as_secs_f64())));

impl FromValue for Duration {
    parameter_types!(FLOAT64, REAL);

    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Duration> {
        let duration = Duration::try_from_secs_f64(f64::from_raw(bridge, raw)?);
        duration.map_err(|_| bridge.mismatch("a number of seconds that fits `Duration`", raw))
    }
}

impl<T: IntoValue> IntoValue for Box<T> {
    const COPIED_DEPTH: u8 = T::COPIED_DEPTH;

    fn script_type(bridge: Bridge) -> Outcome<Type> {
        T::script_type(bridge)
    }

    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        (*self).into_raw(bridge)
    }
}

impl<T: FromValue> FromValue for Box<T> {
    fn exact_type(bridge: Bridge) -> Outcome<Type> {
        T::exact_type(bridge)
    }

    fn accepted_type(bridge: Bridge) -> Outcome<Type> {
        T::accepted_type(bridge)
    }

    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Box<T>> {
        T::from_raw(bridge, raw).map(Box::new)
    }
}
