//! The arguments of a call from the host.

use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Outcome, RootSet, Value as Raw};
use serde::Serialize;

use super::{IntoValue, Serde, for_tuples};
use crate::realm::Bridge;

/// The arguments of a call: `()`, or a tuple of up to twelve values. One argument is written `(x,)`.
/// Each is an [`IntoValue`], a [`Splat`] or [`Keywords`].
///
/// ```
/// # let mut engine = fourtrack::Engine::new();
/// assert_eq!(engine.call::<f64>("sqrt", (16.0,))?, 4.0);
/// assert_eq!(engine.call::<String>("repeat", ("ab", 2))?, "abab");
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub trait Arguments {
    /// Gives `call` the callee, the arguments and one spare place.
    #[doc(hidden)]
    fn after<'call, T>(
        self,
        callee: Raw,
        bridge: Bridge<'call>,
        call: impl FnOnce(&mut [Raw]) -> Outcome<T>,
    ) -> Outcome<T>
    where
        Self: 'call;
}

/// Passes each item of a collection as an argument of its own, as `items...` does.
///
/// ```
/// # use fourtrack::{Engine, Splat};
/// let parts = vec!["usr", "lib"];
/// assert_eq!(Engine::new().call::<String>("string", ("/", Splat(parts)))?, "/usrlib");
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Splat<I>(pub I);

/// The keywords of a call, as the fields of a struct or the entries of a map. They are converted as [`Serde`] does it.
///
/// It is one of the [`Arguments`] of a call, or a parameter of a [host function](crate::HostFn). There, an `Option` and
/// a field with `#[serde(default)]` may be left out, and a keyword that the struct lacks is a `MethodError`.
///
/// ```
/// # use fourtrack::{Engine, Keywords};
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Rounding {
///     digits: Option<usize>,
/// }
///
/// let mut engine = Engine::new();
/// assert_eq!(engine.call::<f64>("round", (1.26, Keywords(Rounding { digits: Some(1) })))?, 1.3);
///
/// engine.register_fn("price", |x: f64, Keywords(how): Keywords<Rounding>| format!("{x:.*}", how.digits.unwrap_or(2)));
/// assert_eq!(engine.eval::<[String; 2]>("[price(3), price(3; digits = 0)]")?, ["3.00", "3"]);
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Keywords<T>(pub T);

#[diagnostic::on_unimplemented(note = "an argument must be `IntoValue`, a `Splat` or `Keywords`")]
pub trait Argument: Sized {
    /// Whether it is one positional argument.
    const IS_SINGLE: bool = false;

    fn into_single<'call>(self, _: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        unreachable!("the caller has asked whether it is one")
    }

    fn add_to<'call>(self, list: &mut ArgumentList<'call>) -> Outcome<()>
    where
        Self: 'call,
    {
        let arg = self.into_single(list.bridge)?;
        list.push(arg);
        Ok(())
    }
}

/// A call whose length is known only when it is made.
pub struct ArgumentList<'call> {
    bridge: Bridge<'call>,
    roots: RootSet,
    positional: Vec<Raw>,
    keywords: Option<Raw>,
}

impl<'call> ArgumentList<'call> {
    fn new(bridge: Bridge<'call>, callee: Raw) -> ArgumentList<'call> {
        ArgumentList { bridge, roots: RootSet::of(bridge.vm, &[callee]), positional: vec![callee], keywords: None }
    }

    fn push(&mut self, arg: Raw) {
        self.positional.push(self.roots.add(self.bridge.vm, arg));
    }

    /// `given` is a named tuple or a dictionary.
    fn set_keywords(&mut self, given: Raw) -> Outcome<()> {
        let vm = self.bridge.vm;
        if self.keywords.is_some() {
            return Err(vm.argument_error("a call can have only one `Keywords`"));
        }
        let is_named_tuple = vm.types.name_of(given.ty()) == Some(TypeName::NAMED_TUPLE);
        let given = if is_named_tuple { given } else { self.bridge.call_base("host_keywords", &[given])? };
        // Code is specialized on the types of the values, whatever those of the fields are.
        let values: Vec<Raw> = vm.fields(given).flatten().collect();
        if !values.is_empty() {
            let named = vm.named_tuple(vm.types.field_names(given.ty()), &values);
            let keywords = vm.new_struct(vm.types.instance(TypeName::KEYWORDS, &[named.ty()]), &[named]);
            self.keywords = Some(self.roots.add(vm, keywords.expect("its one field is the named tuple")));
        }
        Ok(())
    }

    fn finish<T>(mut self, call: impl FnOnce(&mut [Raw]) -> Outcome<T>) -> Outcome<T> {
        self.positional.extend(self.keywords.into_iter().chain([Raw::NOTHING]));
        call(&mut self.positional)
    }
}

impl<T: IntoValue> Argument for T {
    const IS_SINGLE: bool = true;

    #[inline]
    fn into_single<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        self.into_raw(bridge)
    }
}

impl<I: IntoIterator<Item: IntoValue>> Argument for Splat<I> {
    fn add_to<'call>(self, list: &mut ArgumentList<'call>) -> Outcome<()>
    where
        Self: 'call,
    {
        self.0.into_iter().try_for_each(|item| list.bridge.vm.burn_fuel(1).and_then(|()| item.add_to(list)))
    }
}

impl<T: Serialize> Argument for Keywords<T> {
    fn add_to<'call>(self, list: &mut ArgumentList<'call>) -> Outcome<()>
    where
        Self: 'call,
    {
        let given = Serde(self.0).into_raw(list.bridge)?;
        list.set_keywords(given)
    }
}

macro_rules! arguments {
    ($($item:ident $index:tt)*) => {
        impl<$($item: Argument),*> Arguments for ($($item,)*) {
            #[inline]
            fn after<'call, T>(
                self,
                callee: Raw,
                bridge: Bridge<'call>,
                call: impl FnOnce(&mut [Raw]) -> Outcome<T>,
            ) -> Outcome<T> where Self: 'call {
                if const { true $(&& $item::IS_SINGLE)* } {
                    return call(&mut [callee, $(self.$index.into_single(bridge)?,)* Raw::NOTHING]);
                }
                #[allow(unused_mut)]
                let mut list = ArgumentList::new(bridge, callee);
                $(self.$index.add_to(&mut list)?;)*
                list.finish(call)
            }
        }
    };
}

arguments!();
for_tuples!(arguments);
