//! Rust functions as methods.

use fourtrack_runtime::{Outcome, Type, Value as Raw};

use super::parameters::{Declared, Parameter};
use crate::IntoValue;
use crate::convert::Typed;
use crate::realm::Bridge;
use crate::waiting::Awaited;

/// A function or closure that scripts can call. It has up to twelve parameters, and returns an [`IntoValue`].
///
/// | parameter | gets |
/// |---|---|
/// | a [`FromValue`](crate::FromValue) | the argument, converted |
/// | `&str`, `&[T]` | the same, borrowed |
/// | `&T`, `&mut T` of a [`HostType`](crate::HostType) | the object itself |
/// | [`Rest<T>`](crate::Rest) | the remaining arguments |
/// | [`Caller`](crate::Caller) | the engine, to call back |
/// | [`State<T>`](crate::State) | the state that the host has lent to the call |
///
/// A float parameter takes any `Real`, and an integer parameter any `Integer`, if the value fits.
///
/// ```
/// # let mut engine = fourtrack::Engine::new();
/// engine.register_fn("describe", |n: i64| format!("the integer {n}"));
/// engine.register_fn("describe", |text: &str| format!("{} bytes", text.len()));
/// assert_eq!(engine.eval::<(String, String)>(r#"describe(7), describe("tape")"#)?.1, "4 bytes");
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "scripts cannot call this function",
    note = "each parameter needs a type annotation, and must be one of those that the docs of `HostFn` list",
    note = "the result must be `IntoValue` and borrow nothing, and the function must be `Fn + Send + 'static`"
)]
pub trait HostFn<Signature>: Send + 'static {
    /// The parameters that take arguments, and the type of the result.
    #[doc(hidden)]
    fn signature(bridge: Bridge) -> Outcome<(Vec<Declared>, Type)>;

    #[doc(hidden)]
    fn invoke(&self, bridge: Bridge, args: &[Raw]) -> Outcome<Raw>;
}

/// A function or closure that returns a future, which scripts can call. Its parameters are those of a [`HostFn`].
///
/// The future must be `Send` and borrow nothing, and its result is an [`IntoValue`].
///
/// ```
/// async fn shout(text: String) -> String {
///     text.to_uppercase()
/// }
///
/// # let mut engine = fourtrack::Engine::new();
/// engine.register_async_fn("shout", shout);
/// assert_eq!(futures_lite::future::block_on(engine.eval_async::<String>(r#"shout("hey")"#))?, "HEY");
/// # Ok::<(), fourtrack::Error>(())
/// ```
///
/// The engine may move to another thread while the future waits, so one that can't is refused:
///
/// ```compile_fail
/// fourtrack::Engine::new().register_async_fn("read", || {
///     let shared = std::rc::Rc::new(1_i64);
///     async move { *shared }
/// });
/// ```
#[diagnostic::on_unimplemented(
    message = "scripts cannot call this async function",
    note = "each parameter needs a type annotation, and must be one of those that the docs of `HostFn` list",
    note = "the future must be `Send` and borrow nothing, and its result must be `IntoValue + Send`"
)]
pub trait AsyncHostFn<Signature>: Send + 'static {
    #[doc(hidden)]
    fn signature(bridge: Bridge) -> Outcome<(Vec<Declared>, Type)>;

    #[doc(hidden)]
    fn invoke(&self, bridge: Bridge, args: &[Raw]) -> Outcome<Raw>;
}

/// Makes an [`AsyncHostFn`] a [`HostFn`].
pub(crate) struct Asynchronous<F>(pub F);

impl<F: AsyncHostFn<Signature>, Signature> HostFn<Asynchronous<Signature>> for Asynchronous<F> {
    fn signature(bridge: Bridge) -> Outcome<(Vec<Declared>, Type)> {
        F::signature(bridge)
    }

    fn invoke(&self, bridge: Bridge, args: &[Raw]) -> Outcome<Raw> {
        self.0.invoke(bridge, args)
    }
}

macro_rules! host_fns {
    () => { host_fn!(); };
    ($param:ident $marker:ident $held:ident, $($later:tt)*) => {
        host_fn!($param $marker $held, $($later)*);
        host_fns!($($later)*);
    };
}

macro_rules! host_fn {
    ($($param:ident $marker:ident $held:ident,)*) => {
        host_fn!(@impl HostFn, [IntoValue], Return, std::convert::identity; $($param $marker $held,)*);
        host_fn!(
            @impl AsyncHostFn, [Future<Output: IntoValue + Send + 'static> + Send], Awaited<Return>, Awaited;
            $($param $marker $held,)*
        );
    };
    (@impl $trait:ident, [$($bound:tt)*], $converted:ty, $wrap:expr; $($param:ident $marker:ident $held:ident,)*) => {
        // The first bound infers the parameters' types, and the second lets them borrow from one call.
        impl<Func, Return, $($param, $marker),*> $trait<(Return, $(($param, $marker)),*)> for Func
        where
            Func: Fn($($param),*) -> Return + for<'h> Fn($($param::Given<'h>),*) -> Return + Send + 'static,
            Return: $($bound)* + 'static,
            $($param: Parameter<$marker>,)*
        {
            fn signature(bridge: Bridge) -> Outcome<(Vec<Declared>, Type)> {
                let declared: [Option<Declared>; _] = [$($param::declared(bridge)?),*];
                Ok((declared.into_iter().flatten().collect(), <$converted>::script_type(bridge)?))
            }

            #[inline]
            fn invoke(&self, bridge: Bridge, args: &[Raw]) -> Outcome<Raw> {
                #[allow(clippy::too_many_arguments)]
                fn call<Return, $($param),*>(function: impl Fn($($param),*) -> Return, $($held: $param),*) -> Return {
                    function($($held),*)
                }
                let _args = &mut args.iter();
                let result = {
                    $(let mut $held = $param::hold(bridge, _args)?;)*
                    call(self, $($param::give(bridge.realm.bridge(), &mut $held)?),*)
                };
                // What the parameters have borrowed is given back before a future is waited for.
                $wrap(result).into_raw(bridge)
            }
        }
    };
}

host_fns!(A MA a, B MB b, C MC c, D MD d, E ME e, F MF f, G MG g, H MH h, I MI i, J MJ j, K MK k, L ML l,);
