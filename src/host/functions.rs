//! Rust functions as methods.

use std::cell::RefCell;
use std::rc::Rc;

use fourtrack_runtime::{Outcome, Thrown, Type, Value as Raw};

use super::foreign::Outgoing;
use super::keywords::KeywordNames;
use super::parameters::{Call, Parameter};
use crate::realm::Bridge;
use crate::slices::Claims;
use crate::waiting::Awaited;
use crate::{FromValue, HostType, IntoValue};

/// A function or closure that scripts can call. It has up to twelve parameters, and returns an [`IntoValue`].
///
/// | parameter | gets |
/// |---|---|
/// | a [`FromValue`](crate::FromValue) | the argument, converted |
/// | `&str`, `&Path`, `&String`, `&Vec<T>`, `&[T]`, `&Value` | the same, borrowed |
/// | `&[T]`, `&mut [T]` or a [`Matrix`](crate::Matrix) of an [`Element`](crate::Element) | the array's own memory |
/// | `&T`, `&mut T` of a [`HostType`] | the object itself |
/// | an `Option` of one of those | `None` for `nothing`, or if the call ends before it |
/// | [`Keywords<T>`](crate::Keywords) | the keywords |
/// | [`Rest<T>`](crate::Rest) | the remaining arguments |
/// | [`Caller`](crate::Caller) | the engine, to call back |
/// | [`State<T>`](crate::State) | the state that the host has lent to the call |
///
/// A float parameter takes any `Real`, and an integer parameter any `Integer`, if the value fits.
/// A closure that changes what it has captured goes in a `RefCell`.
///
/// ```
/// # let mut engine = fourtrack::Engine::new();
/// engine.register_fn("describe", |n: i64| format!("the integer {n}"));
/// engine.register_fn("describe", |text: &str| format!("{} bytes", text.len()));
/// assert_eq!(engine.eval::<(String, String)>(r#"describe(7), describe("tape")"#)?.1, "4 bytes");
///
/// let mut last = 0_i64;
/// engine.register_fn("next_id", std::cell::RefCell::new(move || {
///     last += 1;
///     last
/// }));
/// assert_eq!(engine.eval::<i64>("next_id(); next_id()")?, 2);
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "scripts cannot call this function",
    note = "each parameter needs a type annotation, and must be one of those that the docs of `HostFn` list",
    note = "the result must be `IntoValue` and borrow nothing, and the function must be `Fn + Send + 'static`",
    note = "a type of another crate goes in a `Foreign`, and a closure that is only `FnMut` in a `RefCell`"
)]
pub trait HostFn<Shape, This = ()>: Send + 'static {
    #[doc(hidden)]
    fn signature(bridge: Bridge) -> Outcome<Signature>;

    #[doc(hidden)]
    fn invoke(&self, bridge: Bridge, args: &[Raw], label: &Label) -> Outcome<Raw>;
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
pub trait AsyncHostFn<Shape>: Send + 'static {
    #[doc(hidden)]
    fn signature(bridge: Bridge) -> Outcome<Signature>;

    #[doc(hidden)]
    fn invoke(&self, bridge: Bridge, args: &[Raw], label: &Label) -> Outcome<Raw>;
}

/// Makes an [`AsyncHostFn`] a [`HostFn`].
pub(crate) struct Asynchronous<F>(pub F);

impl<F: AsyncHostFn<Shape>, Shape> HostFn<Asynchronous<Shape>> for Asynchronous<F> {
    fn signature(bridge: Bridge) -> Outcome<Signature> {
        F::signature(bridge)
    }

    fn invoke(&self, bridge: Bridge, args: &[Raw], label: &Label) -> Outcome<Raw> {
        self.0.invoke(bridge, args, label)
    }
}

/// A host function without its Rust type, so that the code that registers it is compiled only once.
pub struct Native {
    pub(super) signature: Box<dyn FnOnce(Bridge) -> Outcome<Signature> + Send>,
    pub(super) body: Box<SendableBody>,
}

type SendableBody = dyn Fn(Bridge, &[Raw], &Label) -> Outcome<Raw> + Send;

impl Native {
    /// `This` says which foreign types the function has without a wrapper.
    pub fn of<This, Shape, F: HostFn<Shape, This>>(function: F) -> Native {
        let signature: fn(Bridge) -> Outcome<Signature> = F::signature;
        let body = move |bridge: Bridge, args: &[Raw], label: &Label| function.invoke(bridge, args, label);
        Native { signature: Box::new(signature), body: Box::new(body) }
    }

    /// A function without parameters, whose results are all of one type.
    pub(super) fn giving(ty: Type, result: impl Fn(Bridge) -> Outcome<Raw> + Send + 'static) -> Native {
        let signature = move |_: Bridge| Ok(Signature { returns: ty, ..Signature::default() });
        Native { signature: Box::new(signature), body: Box::new(move |bridge, _, _| result(bridge)) }
    }

    /// Lets the parameters after the first take any argument. One that doesn't fit is then a `ConversionError`.
    pub(super) fn converting_arguments(self) -> Native {
        let signature = move |bridge: Bridge| {
            let mut signature = (self.signature)(bridge)?;
            signature.params.iter_mut().skip(1).for_each(|param| *param = Declared::exactly(Type::ANY));
            Ok(signature)
        };
        Native { signature: Box::new(signature), body: self.body }
    }
}

/// A host function as scripts see it.
#[derive(Clone)]
pub struct Signature {
    pub(super) params: Vec<Declared>,
    pub(super) keywords: Option<KeywordNames>,
    pub(super) returns: Type,
    /// See [`IntoValue::COPIED_DEPTH`].
    pub(super) copied_depth: u8,
}

#[derive(Clone, Copy)]
pub(super) struct Declared {
    pub accepted: Type,
    /// This tells apart two methods that accept the same, such as those for `i32` and `i64`.
    pub exact: Type,
    pub repeats: bool,
    pub is_optional: bool,
}

impl Declared {
    pub fn of<T: FromValue>(bridge: Bridge) -> Outcome<Declared> {
        let exactly = Declared::exactly(T::exact_type(bridge)?);
        Ok(Declared { accepted: T::accepted_type(bridge)?, is_optional: T::IS_OPTIONAL, ..exactly })
    }

    pub fn exactly(ty: Type) -> Declared {
        Declared { accepted: ty, exact: ty, repeats: false, is_optional: false }
    }
}

impl Default for Signature {
    fn default() -> Signature {
        Signature { params: Vec::new(), keywords: None, returns: Type::ANY, copied_depth: u8::MAX }
    }
}

impl Signature {
    pub(super) fn add<T: FromValue>(&mut self, bridge: Bridge) -> Outcome<()> {
        Declared::of::<T>(bridge).map(|param| self.params.push(param))
    }

    /// It takes only arrays with the element type of `Owned`, since what is written could be lost in another.
    pub(super) fn add_writable_array<Owned: FromValue>(&mut self, bridge: Bridge) -> Outcome<()> {
        let exact = Owned::exact_type(bridge)?;
        let accepted = bridge.library_type("AbstractArray", bridge.vm.types.params(exact))?;
        self.params.push(Declared::exactly(accepted));
        Ok(())
    }

    pub(super) fn add_object<T: HostType>(&mut self, bridge: Bridge, may_change: bool) -> Outcome<()> {
        let ty = bridge.host_type::<T>()?;
        if may_change && !bridge.is_object_type(ty)? {
            return Err(
                bridge.cannot_register(&format!("&mut {}", T::name()), "a plain type cannot be changed in place")
            );
        }
        self.params.push(Declared::exactly(ty));
        Ok(())
    }

    pub(super) fn make_last_optional(&mut self, bridge: Bridge) {
        let last = self.params.last_mut().expect("a parameter that borrows takes an argument");
        let [accepted, exact] = [last.accepted, last.exact].map(|ty| bridge.vm.types.union(&[Type::NOTHING, ty]));
        *last = Declared { accepted, exact, is_optional: true, ..*last };
    }

    /// How many arguments a call needs.
    pub(super) fn required(&self) -> usize {
        self.params.iter().rposition(|param| !param.is_optional && !param.repeats).map_or(0, |last| last + 1)
    }
}

/// What the error for an argument that doesn't fit says about its place.
pub enum Label {
    Function {
        name: String,
        parameters: Rc<RefCell<Vec<String>>>,
    },
    /// With the name of the type.
    Field(String, String),
}

impl Label {
    /// `taken` counts the arguments that had been taken before and after the parameter that has thrown.
    #[cold]
    fn explain(&self, bridge: Bridge, thrown: Thrown, taken: [usize; 2]) -> Thrown {
        let place = match self {
            Label::Field(owner, name) => format!("the field `{name}` of {owner}"),
            Label::Function { name, .. } if taken[0] == taken[1] => format!("the keywords of `{name}`"),
            Label::Function { name, parameters } => match parameters.borrow().get(taken[0]) {
                Some(parameter) if !parameter.is_empty() => format!("the argument `{parameter}` of `{name}`"),
                _ => format!("argument {} of `{name}`", taken[1]),
            },
        };
        bridge.add_to_message(thrown, "ConversionError", &format!(", for {place}"))
    }
}

#[inline]
fn hold<'a, P: Parameter<Marker, This>, Marker, This>(
    bridge: Bridge<'a>,
    call: &mut Call,
    count: usize,
    label: &Label,
) -> Outcome<P::Held<'a>> {
    let left = call.args.len();
    P::hold(bridge, call).map_err(|thrown| label.explain(bridge, thrown, [count - left, count - call.args.len()]))
}

/// Marks the functions in a `RefCell`.
pub struct Mutating<Shape>(Shape);

macro_rules! host_fns {
    () => { host_fn!(); };
    ($param:ident $marker:ident $held:ident, $($later:tt)*) => {
        host_fn!($param $marker $held, $($later)*);
        host_fns!($($later)*);
    };
}

macro_rules! host_fn {
    ($($param:ident $marker:ident $held:ident,)*) => {
        host_fn!(
            @impl [This, Out] HostFn<(Return, Out, $(($param, $marker)),*), This>, Func: Fn, This;
            Return: [Outgoing<Out, This, Converted: 'static>] => Return::Converted, Outgoing::<Out, This>::wrap;
            |function, _bridge| function;
            $($param $marker $held,)*
        );
        host_fn!(
            @impl [This, Out] HostFn<Mutating<(Return, Out, $(($param, $marker)),*)>, This>, RefCell<Func>: FnMut, This;
            Return: [Outgoing<Out, This, Converted: 'static>] => Return::Converted, Outgoing::<Out, This>::wrap;
            |function, bridge| &mut *function.try_borrow_mut().map_err(|_| running_already(bridge))?;
            $($param $marker $held,)*
        );
        host_fn!(
            @impl [] AsyncHostFn<(Return, $(($param, $marker)),*)>, Func: Fn, ();
            Return: [Future<Output: IntoValue + Send + 'static> + Send] => Awaited<Return>, Awaited;
            |function, _bridge| function;
            $($param $marker $held,)*
        );
    };
    (
        @impl [$($generics:ident),*] $trait:ty, $implementor:ty: $kind:ident, $this:ty;
        Return: [$($bound:tt)*] => $converted:ty, $wrap:expr;
        |$function:ident, $bridge:ident| $callable:expr;
        $($param:ident $marker:ident $held:ident,)*
    ) => {
        // The first bound infers the parameters' types, and the second lets them borrow from one call.
        impl<Func, Return, $($generics,)* $($param, $marker),*> $trait for $implementor
        where
            Func: $kind($($param),*) -> Return + for<'h> $kind($($param::Given<'h>),*) -> Return + Send + 'static,
            Return: $($bound)* + 'static,
            $($param: Parameter<$marker, $this>,)*
        {
            fn signature(bridge: Bridge) -> Outcome<Signature> {
                #[allow(unused_mut)]
                let mut signature = Signature::default();
                $($param::declare(bridge, &mut signature)?;)*
                let returns = <$converted>::script_type(bridge)?;
                Ok(Signature { returns, copied_depth: <$converted>::COPIED_DEPTH, ..signature })
            }

            #[inline]
            #[allow(unsafe_code)]
            fn invoke(&self, bridge: Bridge, args: &[Raw], _label: &Label) -> Outcome<Raw> {
                #[allow(clippy::too_many_arguments)]
                fn run<Return, $($param),*>(function: impl FnOnce($($param),*) -> Return, $($held: $param),*) -> Return {
                    function($($held),*)
                }
                let takes_keywords = false $(|| $param::TAKES_KEYWORDS)*;
                let _call = &mut Call::new(bridge, args, takes_keywords, false $(|| $param::CALLS_BACK)*);
                let _count = _call.args.len();
                $(let mut $held = hold::<$param, $marker, $this>(bridge, _call, _count, _label)?;)*
                let _claims = &mut Claims::default();
                let ($function, $bridge) = (self, bridge);
                // SAFETY: all parameters are held, and each is given once.
                let result = run($callable, $(unsafe { $param::give(bridge.realm.bridge(), &mut $held, _claims) }?),*);
                // What the parameters have borrowed is given back before a future is waited for.
                $(let $held = $param::release($held);)*
                $($held.map_or(Ok(()), |write_back| write_back(bridge))?;)*
                $wrap(result).into_raw(bridge)
            }
        }
    };
}

#[cold]
fn running_already(bridge: Bridge) -> Thrown {
    bridge.vm.error("this function of the host changes its own state, and cannot be called while it runs")
}

host_fns!(A MA a, B MB b, C MC c, D MD d, E ME e, F MF f, G MG g, H MH h, I MI i, J MJ j, K MK k, L ML l,);
