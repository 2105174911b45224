//! Finds the handles in a host object, so that the collector can free a cycle that runs through it.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Mutex;

use crate::Value;
use crate::convert::for_tuples;

/// A type in which the collector can find the [`Value`]s and [`Function`](crate::Function)s. A handle that it doesn't
/// find keeps its value alive, so a cycle through that one lasts until the engine is dropped.
///
/// Each [`HostType`](crate::HostType) has it, and so do the standard containers and tuples of such types, and numbers and
/// strings. [Derive it](derive@crate::Holds) for a struct or an enum that lies within a host type.
///
/// ```
/// use fourtrack::{Holds, Value};
///
/// struct Slots([Option<Value>; 4]);
///
/// impl Holds for Slots {
///     fn visit_values(&self, visit: &mut dyn FnMut(&Value)) {
///         self.0.iter().flatten().for_each(visit);
///     }
/// }
/// ```
pub trait Holds {
    /// Whether a container has to look at each of its items.
    #[doc(hidden)]
    const MAY_HOLD_VALUES: bool = true;

    /// Visits each handle that this value alone owns, once. One behind an `Arc` is not its own.
    /// After a mistake here, a handle may give the error that its value was collected.
    fn visit_values(&self, visit: &mut dyn FnMut(&Value));
}

impl Holds for Value {
    fn visit_values(&self, visit: &mut dyn FnMut(&Value)) {
        visit(self);
    }
}

macro_rules! holds_nothing {
    (@one [$($generics:tt)*] $ty:ty) => {
        impl<$($generics)*> Holds for $ty {
            const MAY_HOLD_VALUES: bool = false;

            fn visit_values(&self, _: &mut dyn FnMut(&Value)) {}
        }
    };
    ($generics:tt $($ty:ty),*) => {
        $(holds_nothing!(@one $generics $ty);)*
    };
}

holds_nothing!([](), bool, char, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
holds_nothing!([] str, &str, String, crate::Symbol, std::path::PathBuf, std::time::Duration, std::time::Instant);
holds_nothing!([T: ?Sized] std::sync::Arc<T>);
holds_nothing!([T] crate::Foreign<T>);

macro_rules! holds_its_items {
    ($([$($generics:tt)*] $ty:ty, |$container:ident| $items:expr;)*) => {$(
        impl<T: Holds + $($generics)*> Holds for $ty {
            const MAY_HOLD_VALUES: bool = T::MAY_HOLD_VALUES;

            fn visit_values(&self, visit: &mut dyn FnMut(&Value)) {
                let $container = self;
                if T::MAY_HOLD_VALUES {
                    $items.into_iter().for_each(|item| T::visit_values(&item, visit));
                }
            }
        }
    )*};
}

holds_its_items! {
    [] Option<T>, |items| items;
    [] [T], |items| items;
    [, const N: usize] [T; N], |items| items;
    [] Vec<T>, |items| items;
    [] VecDeque<T>, |items| items;
    [, K, S] HashMap<K, T, S>, |map| map.values();
    [, K] BTreeMap<K, T>, |map| map.values();
    [?Sized] Box<T>, |boxed| [&**boxed];
    [] RefCell<T>, |cell| cell.try_borrow();
    [] Mutex<T>, |mutex| mutex.try_lock();
}

macro_rules! tuple {
    ($($item:ident $index:tt)*) => {
        impl<$($item: Holds),*> Holds for ($($item,)*) {
            const MAY_HOLD_VALUES: bool = false $(|| $item::MAY_HOLD_VALUES)*;

            fn visit_values(&self, visit: &mut dyn FnMut(&Value)) {
                $(self.$index.visit_values(visit);)*
            }
        }
    };
}

for_tuples!(tuple);

/// Lets the derive visit a field of any type: the inherent method wins where it applies.
pub struct Probe<'a, T>(pub &'a T);

impl<T: Holds> Probe<'_, T> {
    /// Visits the handles of a field that holds some.
    pub fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.0.visit_values(visit);
    }
}

/// What a [`Probe`] falls back on.
pub trait HoldsNothing {
    /// Visits nothing.
    fn visit(&self, _: &mut dyn FnMut(&Value)) {}
}

impl<T> HoldsNothing for Probe<'_, T> {}
