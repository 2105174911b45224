//! Reads script values as serde's data model.

use std::fmt;

use fourtrack_runtime::types::{Category, TypeName};
use fourtrack_runtime::{Outcome, Type, Value as Raw};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, IntoDeserializer, Visitor};

use super::collections::BYTES_PER_TABLE;
use super::scalars::{Whole, whole_number};
use super::serialize::SerdeError;
use super::{FromValue, Serde};
use crate::realm::Bridge;

/// What the host gets is dropped recursively, on its own stack. This also ends a cycle.
const DEEPEST_NESTING: usize = 128;

impl<T: DeserializeOwned> FromValue for Serde<T> {
    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Serde<T>> {
        let read = bridge.copying(|| T::deserialize(Deserializer { bridge, raw, depth: 0 }));
        read.map(Serde).map_err(|fault| fault.throw(bridge))
    }
}

impl de::Error for SerdeError {
    fn custom<T: fmt::Display>(message: T) -> SerdeError {
        SerdeError::Message(message.to_string(), String::new())
    }
}

#[derive(Clone, Copy)]
struct Deserializer<'call> {
    bridge: Bridge<'call>,
    raw: Raw,
    depth: usize,
}

/// The items of a sequence, or the keys and values of a map.
struct Parts<'call, Items> {
    whole: Deserializer<'call>,
    items: Items,
    /// The key or the index of the item that is next or was last read, and for a map its value.
    current: (Raw, Raw),
}

impl<'call> Deserializer<'call> {
    fn part(self, raw: Raw) -> Result<Deserializer<'call>, SerdeError> {
        self.bridge.vm.check_stack()?;
        match self.depth {
            DEEPEST_NESTING => Err(SerdeError::custom(format_args!("the value is nested over {DEEPEST_NESTING} deep"))),
            depth => Ok(Deserializer { raw, depth: depth + 1, ..self }),
        }
    }

    fn parts<Items>(self, items: Items) -> Parts<'call, Items> {
        Parts { whole: self, items, current: (Raw::int(0), Raw::NOTHING) }
    }

    fn has_named_fields(self) -> bool {
        let types = &self.bridge.vm.types;
        let ty = self.raw.ty();
        let is_struct = |name| matches!(types.declaration(name).category, Category::Struct | Category::Mutable);
        types.name_of(ty).is_some_and(|name| name == TypeName::NAMED_TUPLE || is_struct(name))
            && !types.is_subtype(ty, Type::FUNCTION)
    }

    fn fields(self) -> Parts<'call, impl Iterator<Item = Outcome<(Raw, Raw)>>> {
        let vm = self.bridge.vm;
        let named = vm.types.field_names(self.raw.ty()).iter().zip(vm.fields(self.raw));
        self.parts(named.filter_map(|(&name, value)| Some(Ok((Raw::symbol(name), value?)))))
    }

    fn entries(self) -> Outcome<Parts<'call, impl Iterator<Item = Outcome<(Raw, Raw)>>>> {
        self.bridge.count_copy(BYTES_PER_TABLE)?;
        Ok(self.parts(self.bridge.items(self.raw)?.map(move |pair| self.bridge.halves(pair?))))
    }

    fn visit_whole<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        match whole_number(self.bridge, self.raw)? {
            Some(Whole::Signed(number)) if let Ok(number) = number.try_into() => visitor.visit_i64(number),
            Some(Whole::Signed(number)) if let Ok(number) = number.try_into() => visitor.visit_u64(number),
            Some(Whole::Signed(number)) => visitor.visit_i128(number),
            Some(Whole::Unsigned(number)) if let Ok(number) = number.try_into() => visitor.visit_u64(number),
            Some(Whole::Unsigned(number)) => visitor.visit_u128(number),
            None => Err(self.unexpected(&visitor)),
        }
    }

    fn unexpected(self, expected: &dyn de::Expected) -> SerdeError {
        SerdeError::custom(format_args!("expected {expected}, found {}", self.bridge.describe(self.raw)))
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
            self.visit_whole(visitor)
        }
    )*};
}

macro_rules! floats {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
            match self.bridge.vm.isa(self.raw, Type::REAL) {
                true => visitor.$visit(FromValue::from_raw(self.bridge, self.raw)?),
                false => Err(self.unexpected(&visitor)),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Deserializer<'_> {
    type Error = SerdeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        let bridge = self.bridge;
        let vm = self.bridge.vm;
        let raw = self.raw;
        match raw.ty() {
            Type::NOTHING => visitor.visit_unit(),
            Type::BOOL => visitor.visit_bool(FromValue::from_raw(bridge, raw)?),
            Type::CHAR => visitor.visit_char(FromValue::from_raw(bridge, raw)?),
            _ if let Some(name) = raw.as_symbol() => {
                bridge.count_copy(vm.text(name).len())?;
                visitor.visit_str(vm.text(name))
            }
            _ if vm.isa(raw, Type::INTEGER) => self.visit_whole(visitor),
            _ if vm.isa(raw, Type::REAL) => visitor.visit_f64(FromValue::from_raw(bridge, raw)?),
            _ if vm.isa(raw, Type::ABSTRACT_STRING) => visitor.visit_string(FromValue::from_raw(bridge, raw)?),
            _ if bridge.is_sequence(raw)? || bridge.is_library_instance(raw, "AbstractSet")? => {
                let mut parts = self.parts(bridge.items(raw)?);
                let read = visitor.visit_seq(&mut parts)?;
                match parts.items.len() {
                    0 => Ok(read),
                    extra => Err(SerdeError::custom(format_args!("there are {extra} more elements than expected"))),
                }
            }
            _ if bridge.is_library_instance(raw, "AbstractDict")? => visitor.visit_map(self.entries()?),
            _ if self.has_named_fields() => visitor.visit_map(self.fields()),
            _ => Err(self.unexpected(&visitor)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        if self.raw == Raw::NOTHING { visitor.visit_none() } else { visitor.visit_some(self.part(self.raw)?) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, SerdeError> {
        visitor.visit_newtype_struct(self.part(self.raw)?)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, SerdeError> {
        let bridge = self.bridge;
        let vm = self.bridge.vm;
        let raw = self.raw;
        match raw.as_symbol() {
            Some(name) => visitor.visit_enum(vm.text(name).into_deserializer()),
            None if vm.isa(raw, Type::ABSTRACT_STRING) => {
                visitor.visit_enum(String::from_raw(bridge, raw)?.into_deserializer())
            }
            None if bridge.is_library_instance(raw, "AbstractDict")? => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries()?))
            }
            None if self.has_named_fields() && vm.fields(raw).len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.fields()))
            }
            None => Err(self.unexpected(&visitor)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        visitor.visit_unit()
    }

    integers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    integers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);
    floats!(deserialize_f32 visit_f32 deserialize_f64 visit_f64);

    serde::forward_to_deserialize_any! {
        bool char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier
    }
}

impl<Items> Parts<'_, Items> {
    fn read<'de, T: DeserializeSeed<'de>>(&self, seed: T, raw: Raw) -> Result<T::Value, SerdeError> {
        let vm = self.whole.bridge.vm;
        let key = self.current.0;
        self.whole.bridge.count_copy(size_of::<T::Value>())?;
        seed.deserialize(self.whole.part(raw)?).map_err(|fault| match key.as_symbol() {
            Some(name) => fault.within(format_args!(".{}", vm.text(name))),
            None => fault.within(format_args!("[{}]", vm.brief_text(key))),
        })
    }
}

impl<'de, Items: Iterator<Item = Outcome<Raw>>> de::SeqAccess<'de> for Parts<'_, Items> {
    type Error = SerdeError;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, SerdeError> {
        self.current.0 = Raw::int(self.current.0.bits() as i64 + 1);
        self.items.next().map(|item| self.read(seed, item?)).transpose()
    }
}

impl<'de, Items: Iterator<Item = Outcome<(Raw, Raw)>>> de::MapAccess<'de> for Parts<'_, Items> {
    type Error = SerdeError;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, SerdeError> {
        let Some(entry) = self.items.next() else { return Ok(None) };
        self.current = entry?;
        self.whole.bridge.count_copy(size_of::<K::Value>())?;
        seed.deserialize(self.whole.part(self.current.0)?).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, SerdeError> {
        self.read(seed, self.current.1)
    }
}
