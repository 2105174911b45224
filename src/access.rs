//! What an engine and a host function's caller have in common.

use scopeguard::defer;

use crate::realm::Realm;
use crate::{Arguments, Caller, Engine, FromValue, IntoValue, Result, Script, Value};

/// An [`Engine`], or the [`Caller`] that stands in for it within a host function.
///
/// ```
/// # use fourtrack::{Access, Engine, Result, Value};
/// fn width(engine: &mut impl Access, shape: &Value) -> Result<f64> {
///     shape.property(engine, "width")
/// }
/// # let mut engine = Engine::new();
/// let shape = engine.eval("(width = 2.5,)")?;
/// assert_eq!(width(&mut engine, &shape)?, 2.5);
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub trait Access: sealed::Sealed {
    /// As [`Engine::eval`].
    fn eval<T: FromValue>(&mut self, script: impl Into<Script>) -> Result<T> {
        self.realm().eval(script.into())
    }

    /// As [`Engine::reload`]. It fails within a host function.
    fn reload(&mut self, script: impl Into<Script>) -> Result<()> {
        self.realm().reload(script.into())
    }

    /// As [`Engine::call`].
    fn call<T: FromValue>(&mut self, name: &str, args: impl Arguments) -> Result<T> {
        self.realm().call(name, args)
    }

    /// As [`Engine::global`].
    fn global<T: FromValue>(&mut self, name: &str) -> Result<T> {
        self.realm().global(name)
    }

    /// As [`Engine::value`].
    fn value(&mut self, value: impl IntoValue) -> Result<Value> {
        self.realm().value(value)
    }

    /// Lends `state` to every call that `run` makes, for the host functions that take a [`State`](crate::State) of its
    /// type. Nest it to lend several things. Each call has its own limits, unless a host function makes it.
    ///
    /// ```
    /// use fourtrack::{Access, Engine, State};
    ///
    /// let mut engine = Engine::new();
    /// engine.register_fn("sell", |mut stock: State<u32>, mut sales: State<Vec<f64>>, price: f64| {
    ///     *stock -= 1;
    ///     sales.push(price);
    /// });
    /// let mut stock = 3_u32;
    /// let mut sales = Vec::<f64>::new();
    /// engine.with_state(&mut stock, |mut engine| engine.with_state(&mut sales, |mut engine| engine.eval::<()>("sell(9.5)")))?;
    /// assert_eq!((stock, sales), (2, vec![9.5]));
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    fn with_state<T>(&mut self, state: &mut (impl Sized + 'static), run: impl FnOnce(Caller) -> T) -> T {
        let realm = self.realm();
        let bridge = realm.bridge();
        let earlier = realm.loans.count();
        defer! { realm.loans.end_since(earlier, bridge); }
        bridge.lend_state(state);
        run(Caller(realm))
    }
}

pub(crate) mod sealed {
    pub trait Sealed {
        fn realm(&self) -> &crate::realm::Realm;
    }
}

impl Access for Engine {}

impl sealed::Sealed for Engine {
    #[inline]
    fn realm(&self) -> &Realm {
        &self.realm
    }
}
