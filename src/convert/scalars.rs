//! Numbers, characters, strings, `()` and `Option`.

use fourtrack_runtime::{Outcome, Text, Type, Value as Raw};

use super::{FromValue, IntoValue};
use crate::realm::Bridge;
use crate::slices::ElementType;

/// With `element`, the type is an [`Element`](crate::Element).
macro_rules! scalar {
    ($rust:ty, $script:ident, $($element:ident,)? |$bridge:ident, $value:ident| $into:expr) => {
        impl IntoValue for $rust {
            fn script_type(_: Bridge) -> Outcome<Type> {
                Ok(Type::$script)
            }

            #[inline]
            fn into_raw<'call>(self, $bridge: Bridge<'call>) -> Outcome<Raw>
            where
                Self: 'call,
            {
                let $value = self;
                $into
            }

            $(fn into_vector<'call>($element: Vec<Self>, bridge: Bridge<'call>) -> Outcome<Raw> where Self: 'call {
                bridge.vector_owning($element)
            })?
        }
    };
}
pub(super) use scalar;

/// The part of a `FromValue` that gives the exact and the accepted type.
macro_rules! parameter_types {
    ($exact:ident, $accepted:ident $(, $element:ident)?) => {
        $(const ELEMENT: Option<ElementType<Self>> = { let $element = ElementType::new(); Some($element) };)?

        fn exact_type(_: Bridge) -> Outcome<Type> {
            Ok(Type::$exact)
        }

        fn accepted_type(_: Bridge) -> Outcome<Type> {
            Ok(Type::$accepted)
        }
    };
}
pub(super) use parameter_types;

scalar!((), NOTHING, |_bridge, _unit| Ok(Raw::NOTHING));
scalar!(bool, BOOL, |_bridge, value| Ok(Raw::bool(value)));
scalar!(char, CHAR, |_bridge, value| Ok(Raw::char(value.into())));
scalar!(f32, FLOAT32, element, |_bridge, value| Ok(Raw::float32(value)));
scalar!(f64, FLOAT64, element, |_bridge, value| Ok(Raw::float(value)));
scalar!(&str, STRING, |bridge, text| bridge.vm.string_from_bytes(text.as_bytes()));
scalar!(&String, STRING, |bridge, text| text.as_str().into_raw(bridge));
scalar!(String, STRING, |bridge, text| text.as_str().into_raw(bridge.realm.bridge()));
scalar!(usize, INT64, |bridge, value| {
    i64::try_from(value).map(Raw::int).map_err(|_| bridge.conversion_error(format!("{value} is too large for an Int")))
});

macro_rules! integers {
    ($($rust:ident $script:ident $($element:ident)?,)*) => {$(
        scalar!($rust, $script, $($element,)? |bridge, value| Ok(bridge.vm.integer(Type::$script, value as i128)));
        integers!(@from $rust $script $($element)?);
    )*};
    (@from $rust:ident $script:ident $($element:ident)?) => {
        impl FromValue for $rust {
            parameter_types!($script, INTEGER $(, $element)?);

            #[inline]
            fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<$rust> {
                let number = match raw.as_int() {
                    Some(number) => number.try_into().ok(),
                    None => whole_number(bridge, raw)?.and_then(|number| match number {
                        Whole::Signed(number) => number.try_into().ok(),
                        Whole::Unsigned(number) => number.try_into().ok(),
                    }),
                };
                number.ok_or_else(|| bridge.mismatch(concat!("an integer that fits `", stringify!($rust), "`"), raw))
            }
        }
    };
}

integers! {
    i8 INT8 element, i16 INT16 element, i32 INT32 element, i64 INT64 element, i128 INT128, isize INT64,
    u8 UINT8 element, u16 UINT16 element, u32 UINT32 element, u64 UINT64 element, u128 UINT128,
}
integers!(@from usize INT64);

pub(super) enum Whole {
    Signed(i128),
    Unsigned(u128),
}

/// The value of any real number that is whole and fits 128 bits.
pub(super) fn whole_number(bridge: Bridge, raw: Raw) -> Outcome<Option<Whole>> {
    let vm = bridge.vm;
    let built_in = |raw: Raw| {
        vm.as_integer(raw)
            .map(|bits| if raw.ty() == Type::UINT128 { Whole::Unsigned(bits as u128) } else { Whole::Signed(bits) })
    };
    if raw.ty() == Type::BOOL || !vm.isa(raw, Type::REAL) {
        return Ok(None);
    }
    match built_in(raw) {
        Some(number) => Ok(Some(number)),
        None if let Some(number) = bridge.try_base("Int128", raw)? => Ok(built_in(number)),
        None => Ok(bridge.try_base("UInt128", raw)?.and_then(built_in)),
    }
}

/// The nearest float to a real number. An integer must come out unchanged by `round`.
fn real_number(bridge: Bridge, raw: Raw, round: fn(f64) -> f64) -> Outcome<Option<f64>> {
    let vm = bridge.vm;
    if let Some(number) = raw.as_float() {
        return Ok(Some(round(number)).filter(|rounded| rounded.is_finite() == number.is_finite()));
    }
    if let Some(number) = raw.as_int() {
        return Ok(Some(round(number as f64)).filter(|&rounded| rounded as i128 == i128::from(number)));
    }
    if raw.ty() == Type::BOOL || !vm.isa(raw, Type::REAL) {
        return Ok(None);
    }
    let Some(number) = bridge.try_base("Float64", raw)?.and_then(Raw::as_float).map(round) else { return Ok(None) };
    let is_kept = !vm.isa(raw, Type::INTEGER) || bridge.call_base("==", &[Raw::float(number), raw])? == Raw::bool(true);
    Ok(is_kept.then_some(number))
}

impl FromValue for f64 {
    parameter_types!(FLOAT64, REAL, element);

    #[inline]
    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<f64> {
        if raw.ty() == Type::FLOAT64 {
            return Ok(f64::from_bits(raw.bits()));
        }
        real_number(bridge, raw, |number| number)?.ok_or_else(|| bridge.mismatch("a number that fits `f64`", raw))
    }
}

impl FromValue for f32 {
    parameter_types!(FLOAT32, REAL, element);

    #[inline]
    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<f32> {
        if raw.ty() == Type::FLOAT32 {
            return Ok(f32::from_bits(raw.bits() as u32));
        }
        let number = real_number(bridge, raw, |number| f64::from(number as f32))?;
        number.map(|number| number as f32).ok_or_else(|| bridge.mismatch("a number that fits `f32`", raw))
    }
}

impl FromValue for () {
    parameter_types!(NOTHING, NOTHING);

    #[inline]
    fn from_raw(_: Bridge, _: Raw) -> Outcome<()> {
        Ok(())
    }
}

impl FromValue for bool {
    parameter_types!(BOOL, BOOL);

    #[inline]
    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<bool> {
        raw.as_bool().ok_or_else(|| bridge.mismatch("a Bool", raw))
    }
}

impl FromValue for char {
    parameter_types!(CHAR, CHAR);

    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<char> {
        raw.as_char().and_then(char::from_u32).ok_or_else(|| bridge.mismatch("a Unicode character", raw))
    }
}

impl FromValue for String {
    parameter_types!(STRING, ABSTRACT_STRING);

    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<String> {
        let is_other_string = raw.ty() != Type::STRING && bridge.vm.isa(raw, Type::ABSTRACT_STRING);
        let raw = if is_other_string { bridge.call_base("String", &[raw])? } else { raw };
        let expected = if raw.ty() == Type::STRING { "a string of valid UTF-8" } else { "a string" };
        let text = bridge.vm.no_gc(|rt| {
            let Some(text) = rt.as_text(raw).map(Text::read_str).transpose()?.flatten() else { return Ok(None) };
            bridge.count_copy(text.len())?;
            Ok(Some(text.to_owned()))
        })?;
        text.ok_or_else(|| bridge.mismatch(expected, raw))
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    const COPIED_DEPTH: u8 = T::COPIED_DEPTH;

    fn script_type(bridge: Bridge) -> Outcome<Type> {
        Ok(bridge.vm.types.union(&[Type::NOTHING, T::script_type(bridge)?]))
    }

    #[inline]
    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        self.map_or(Ok(Raw::NOTHING), |value| value.into_raw(bridge))
    }
}

impl<T: FromValue> FromValue for Option<T> {
    const IS_OPTIONAL: bool = true;

    fn exact_type(bridge: Bridge) -> Outcome<Type> {
        Ok(bridge.vm.types.union(&[Type::NOTHING, T::exact_type(bridge)?]))
    }

    fn accepted_type(bridge: Bridge) -> Outcome<Type> {
        Ok(bridge.vm.types.union(&[Type::NOTHING, T::accepted_type(bridge)?]))
    }

    #[inline]
    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Option<T>> {
        if raw == Raw::NOTHING { Ok(None) } else { T::from_raw(bridge, raw).map(Some) }
    }
}
