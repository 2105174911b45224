//! Tuples, vectors, maps and sets.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};

use fourtrack_runtime::{Outcome, Type, Value as Raw};

use super::{FromValue, IntoValue};
use crate::realm::Bridge;

/// A map or a set has room for several entries even if it holds one.
pub(super) const BYTES_PER_TABLE: usize = 256;

impl<'call> Bridge<'call> {
    pub(crate) fn vector_of<T: IntoValue + 'call>(self, items: impl ExactSizeIterator<Item = T>) -> Outcome<Raw> {
        let vm = self.vm;
        let element = T::script_type(self)?;
        let vector = vm.new_array(vm.types.array_type(element, 1), &[items.len()])?;
        for (index, item) in items.enumerate() {
            let item = item.into_raw(self)?;
            if !vector.store(index, item) {
                return Err(self.mismatch(&vm.type_text(element), item));
            }
        }
        Ok(vector.value())
    }

    /// The items of a collection, which is first copied into an array unless it is one.
    pub(crate) fn items(self, collection: Raw) -> Outcome<impl ExactSizeIterator<Item = Outcome<Raw>> + use<'call>> {
        let vm = self.vm;
        let copy = match vm.as_array(collection) {
            Some(_) => collection,
            None => self.between_copies(|| self.call_base("collect", &[collection]))?,
        };
        let array = vm.as_array(copy).ok_or_else(|| self.mismatch("a collection", collection))?;
        // The iterator may be moved to the heap, where the collector doesn't look.
        let rooted = self.root(copy);
        Ok((0..array.len()).map(move |index| {
            let _ = &rooted;
            vm.check_stack()?;
            array.get(index).ok_or_else(|| vm.throw_new("UndefRefError", &[]))
        }))
    }

    /// Converts each item of a collection.
    fn copy_items<T>(self, collection: Raw, convert: impl Fn(Raw) -> Outcome<T>) -> Outcome<Vec<T>> {
        let items = self.items(collection)?;
        self.copying(|| {
            self.count_copy(items.len().saturating_mul(size_of::<T>()))?;
            let mut copies = Vec::new();
            copies.try_reserve_exact(items.len()).map_err(|_| self.vm.out_of_memory())?;
            for item in items {
                let item = item?;
                copies.push(convert(item).map_err(|thrown| self.within_item(thrown, collection, copies.len(), item))?);
            }
            Ok(copies)
        })
    }

    pub(super) fn is_sequence(self, raw: Raw) -> Outcome<bool> {
        match self.vm.as_array(raw) {
            Some(array) => Ok(array.dimensions() == 1),
            None => Ok(self.vm.is_tuple(raw) || self.is_library_instance(raw, "AbstractVector")?),
        }
    }

    /// The key and the value of a dictionary's item.
    pub(super) fn halves(self, pair: Raw) -> Outcome<(Raw, Raw)> {
        self.vm.field(pair, 0).zip(self.vm.field(pair, 1)).ok_or_else(|| self.mismatch("a pair", pair))
    }
}

macro_rules! vectors {
    ($([$($generics:tt)*] $rust:ty, |$value:ident| $items:expr;)*) => {$(
        impl<T: IntoValue + $($generics)*> IntoValue for $rust {
            const COPIED_DEPTH: u8 = T::COPIED_DEPTH.saturating_add(1);

            fn script_type(bridge: Bridge) -> Outcome<Type> {
                Ok(bridge.vm.types.array_type(T::script_type(bridge)?, 1))
            }

            fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw> where Self: 'call {
                let $value = self;
                T::into_vector($items, bridge)
            }
        }
    )*};
}

vectors! {
    [] Vec<T>, |items| items;
    [] VecDeque<T>, |items| items.into();
    [, const N: usize] [T; N], |items| items.into();
    [Clone] &[T], |items| items.to_vec();
    [Clone] &Vec<T>, |items| items.clone();
}

macro_rules! vector_parameter_types {
    () => {
        fn exact_type(bridge: Bridge) -> Outcome<Type> {
            Ok(bridge.vm.types.array_type(T::exact_type(bridge)?, 1))
        }

        fn accepted_type(bridge: Bridge) -> Outcome<Type> {
            bridge.library_type("AbstractVector", &[])
        }
    };
}

impl<T: FromValue> FromValue for VecDeque<T> {
    vector_parameter_types!();

    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<VecDeque<T>> {
        Vec::from_raw(bridge, raw).map(VecDeque::from)
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    vector_parameter_types!();

    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Vec<T>> {
        if !bridge.is_sequence(raw)? {
            return Err(bridge.mismatch("a vector", raw));
        }
        if let Some(element) = T::ELEMENT
            && let Some(array) = bridge.vm.as_array(raw)
            && let Some(copy) = element.copy_of(array)
        {
            bridge.count_copy(size_of_val(&*copy))?;
            return bridge.vm.burn_fuel_for_bytes(size_of_val(&*copy)).map(|()| copy);
        }
        bridge.copy_items(raw, |item| T::from_raw(bridge, item))
    }
}

impl<T: FromValue, const N: usize> FromValue for [T; N] {
    vector_parameter_types!();

    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<[T; N]> {
        let wrong_length =
            |items: Vec<T>| bridge.conversion_error(format!("expected {N} elements, found {}", items.len()));
        Vec::from_raw(bridge, raw)?.try_into().map_err(wrong_length)
    }
}

macro_rules! maps_and_sets {
    ($map:ident, $set:ident, [$($key:tt)*] $(, $hasher:ident)?) => {
        impl<K: IntoValue, V: IntoValue $(, $hasher)?> IntoValue for $map<K, V $(, $hasher)?> {
            const COPIED_DEPTH: u8 = V::COPIED_DEPTH.saturating_add(1);

            fn script_type(bridge: Bridge) -> Outcome<Type> {
                bridge.library_type("Dict", &[K::script_type(bridge)?, V::script_type(bridge)?])
            }

            fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw> where Self: 'call {
                let dict = bridge.vm.call(&[bridge.vm.type_value(Self::script_type(bridge)?)])?;
                for (key, value) in self {
                    bridge.call_base("setindex!", &[dict, value.into_raw(bridge)?, key.into_raw(bridge)?])?;
                }
                Ok(dict)
            }
        }

        impl<K: FromValue + $($key)*, V: FromValue $(, $hasher: BuildHasher + Default)?> FromValue for $map<K, V $(, $hasher)?> {
            fn exact_type(bridge: Bridge) -> Outcome<Type> {
                bridge.library_type("Dict", &[K::exact_type(bridge)?, V::exact_type(bridge)?])
            }

            fn accepted_type(bridge: Bridge) -> Outcome<Type> {
                bridge.library_type("AbstractDict", &[])
            }

            fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Self> {
                if !bridge.is_library_instance(raw, "AbstractDict")? {
                    return Err(bridge.mismatch("a dictionary", raw));
                }
                let entry = |pair| {
                    let (key, value) = bridge.halves(pair)?;
                    Ok((K::from_raw(bridge, key)?, V::from_raw(bridge, value)?))
                };
                bridge.count_copy(BYTES_PER_TABLE)?;
                Ok(bridge.copy_items(raw, entry)?.into_iter().collect())
            }
        }

        impl<T: IntoValue $(, $hasher)?> IntoValue for $set<T $(, $hasher)?> {
            fn script_type(bridge: Bridge) -> Outcome<Type> {
                bridge.library_type("Set", &[T::script_type(bridge)?])
            }

            fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw> where Self: 'call {
                bridge.vm.call(&[bridge.vm.type_value(Self::script_type(bridge)?), bridge.vector_of(self.into_iter())?])
            }
        }

        impl<T: FromValue + $($key)* $(, $hasher: BuildHasher + Default)?> FromValue for $set<T $(, $hasher)?> {
            fn exact_type(bridge: Bridge) -> Outcome<Type> {
                bridge.library_type("Set", &[T::exact_type(bridge)?])
            }

            fn accepted_type(bridge: Bridge) -> Outcome<Type> {
                bridge.library_type("AbstractSet", &[])
            }

            fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Self> {
                if !bridge.is_library_instance(raw, "AbstractSet")? {
                    return Err(bridge.mismatch("a set", raw));
                }
                bridge.count_copy(BYTES_PER_TABLE)?;
                Ok(bridge.copy_items(raw, |item| T::from_raw(bridge, item))?.into_iter().collect())
            }
        }
    };
}

maps_and_sets!(HashMap, HashSet, [Eq + Hash], S);
maps_and_sets!(BTreeMap, BTreeSet, [Ord]);

/// Applies a macro to the items and the indices of each tuple of one to twelve items.
macro_rules! for_tuples {
    ($apply:ident) => {
        for_tuples!($apply [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
    ($apply:ident [$($done:tt)*]) => {};
    ($apply:ident [$($done:tt)*] $item:ident $index:tt $($later:tt)*) => {
        $apply!($($done)* $item $index);
        for_tuples!($apply [$($done)* $item $index] $($later)*);
    };
}
pub(crate) use for_tuples;

macro_rules! tuple {
    ($($item:ident $index:tt)*) => {
        impl<$($item: IntoValue),*> IntoValue for ($($item,)*) {
            const COPIED_DEPTH: u8 = {
                let mut least = u8::MAX;
                $(if $item::COPIED_DEPTH < least { least = $item::COPIED_DEPTH; })*
                least.saturating_add(1)
            };

            fn script_type(bridge: Bridge) -> Outcome<Type> {
                Ok(bridge.vm.types.tuple(&[$($item::script_type(bridge)?),*]))
            }

            fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw> where Self: 'call {
                Ok(bridge.vm.tuple(&[$(self.$index.into_raw(bridge)?),*]))
            }
        }

        impl<$($item: FromValue),*> FromValue for ($($item,)*) {
            fn exact_type(bridge: Bridge) -> Outcome<Type> {
                Ok(bridge.vm.types.tuple(&[$($item::exact_type(bridge)?),*]))
            }

            fn accepted_type(bridge: Bridge) -> Outcome<Type> {
                Ok(bridge.vm.types.tuple(&[$($item::accepted_type(bridge)?),*]))
            }

            fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Self> {
                const LENGTH: usize = [$($index),*].len();
                let fits = bridge.vm.is_tuple(raw) && bridge.vm.fields(raw).len() == LENGTH;
                let item = |index| {
                    let item = fits.then(|| bridge.vm.field(raw, index)).flatten();
                    item.ok_or_else(|| bridge.mismatch(&format!("a tuple of length {LENGTH}"), raw))
                };
                Ok(($($item::from_raw(bridge, item($index)?)?,)*))
            }
        }
    };
}

for_tuples!(tuple);
