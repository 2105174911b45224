//! Gives serde the items of a script's sequence, or the keys and values of a dictionary or a struct.

use std::collections::HashSet;

use fourtrack_runtime::{Outcome, Type, Value as Raw};
use serde::de::{self, Deserialize, DeserializeSeed, Visitor};

use super::deserialize::{Deserializer, visit_integer};
use super::serde_error::SerdeError;

pub(super) struct Parts<'call, Items> {
    whole: Deserializer<'call>,
    items: Items,
    /// The key or the index of the item that was last read, and its value.
    current: (Raw, Raw),
    /// The keys of a dictionary so far, as text. `:a` and `"a"` are one key to Rust.
    keys: Option<HashSet<String>>,
}

impl<'call, Items: ExactSizeIterator> Parts<'call, Items> {
    pub fn new(whole: Deserializer<'call>, items: Items, is_dict: bool) -> Self {
        Parts { whole, items, current: (Raw::int(0), Raw::NOTHING), keys: is_dict.then(Default::default) }
    }

    pub fn left(&self) -> usize {
        self.items.len()
    }

    fn read_current<T>(&self, read: impl FnOnce(Deserializer) -> Result<T, SerdeError>) -> Result<T, SerdeError> {
        let vm = self.whole.bridge.vm;
        let (key, value) = self.current;
        self.whole.bridge.count_copy(size_of::<T>())?;
        let mut part = self.whole.part(value)?;
        if key.ty() != Type::INT64 {
            part.key = key;
        }
        read(part).map_err(|fault| match key.as_symbol().filter(|_| self.keys.is_none()) {
            Some(name) => fault.within(format_args!(".{}", vm.text(name))),
            None => fault.within(format_args!("[{}]", vm.brief_text(key))),
        })
    }
}

impl<Items: ExactSizeIterator<Item = Outcome<Raw>>> Parts<'_, Items> {
    fn read_next<T>(
        &mut self,
        read: impl FnOnce(Deserializer) -> Result<T, SerdeError>,
    ) -> Result<Option<T>, SerdeError> {
        let Some(item) = self.items.next() else { return Ok(None) };
        self.current = (Raw::int(self.current.0.bits() as i64 + 1), item?);
        self.read_current(read).map(Some)
    }
}

// The methods without a seed can read a value twice, which checking buffered numbers needs.

impl<'de, Items: ExactSizeIterator<Item = Outcome<Raw>>> de::SeqAccess<'de> for Parts<'_, Items> {
    type Error = SerdeError;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, SerdeError> {
        self.read_next(|part| seed.deserialize(part))
    }

    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>, SerdeError> {
        self.read_next(|part| part.read())
    }
}

impl<'de, Items: ExactSizeIterator<Item = Outcome<(Raw, Raw)>>> de::MapAccess<'de> for Parts<'_, Items> {
    type Error = SerdeError;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, SerdeError> {
        let Some(entry) = self.items.next() else { return Ok(None) };
        self.current = entry?;
        self.whole.bridge.count_copy(size_of::<K::Value>())?;
        let key = self.whole.part(self.current.0)?;
        match &mut self.keys {
            Some(earlier) => seed.deserialize(Key { key, earlier }).map(Some),
            None => seed.deserialize(key).map(Some),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, SerdeError> {
        self.read_current(|part| seed.deserialize(part))
    }

    fn next_value<V: Deserialize<'de>>(&mut self) -> Result<V, SerdeError> {
        self.read_current(|part| part.read())
    }

    fn next_entry<K: Deserialize<'de>, V: Deserialize<'de>>(&mut self) -> Result<Option<(K, V)>, SerdeError> {
        self.next_key()?.map(|key| Ok((key, self.next_value()?))).transpose()
    }
}

/// A dictionary's key. As in JSON, a number may stand for its text, and text for its number.
struct Key<'a, 'call> {
    key: Deserializer<'call>,
    earlier: &'a mut HashSet<String>,
}

impl Key<'_, '_> {
    /// The text of a name or a number.
    fn text(&self) -> Result<Option<String>, SerdeError> {
        let key = self.key.plain()?;
        let vm = key.bridge.vm;
        Ok(match key.raw {
            raw if vm.isa(raw, Type::ABSTRACT_STRING) => Some(key.convert()?),
            raw if matches!(raw.ty(), Type::SYMBOL | Type::CHAR) || vm.isa(raw, Type::REAL) => {
                Some(key.part(key.bridge.call_base("string", &[raw])?)?.convert()?)
            }
            _ => None,
        })
    }

    fn claim(&mut self, text: &str) -> Result<(), SerdeError> {
        match self.earlier.insert(text.to_owned()) {
            true => Ok(()),
            false => Err(SerdeError::new(format_args!("two keys of the dictionary are both {text:?} in Rust"))),
        }
    }

    fn is_text(&self) -> bool {
        self.key.raw.ty() == Type::SYMBOL || self.key.bridge.vm.isa(self.key.raw, Type::ABSTRACT_STRING)
    }
}

macro_rules! as_text {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
            self.deserialize_string(visitor)
        }
    )*};
}

macro_rules! as_integer {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, SerdeError> {
            let number = match self.key.raw.as_int() {
                Some(number) => Some(i128::from(number)),
                None => self.text()?.and_then(|text| text.parse().ok()),
            };
            let Some(number) = number else { return self.key.$method(visitor) };
            self.claim(&number.to_string())?;
            visit_integer(number, visitor)
        }
    )*};
}

macro_rules! as_value {
    ($($method:ident($($param:ident: $ty:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($param: $ty,)* visitor: V) -> Result<V::Value, SerdeError> {
            self.key.$method($($param,)* visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Key<'_, '_> {
    type Error = SerdeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        if self.is_text() { self.deserialize_string(visitor) } else { self.key.deserialize_any(visitor) }
    }

    fn deserialize_string<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, SerdeError> {
        let Some(text) = self.text()? else { return self.key.deserialize_any(visitor) };
        self.claim(&text)?;
        visitor.visit_string(text)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        match self.text()?.and_then(|text| text.parse().ok()) {
            Some(truth) => visitor.visit_bool(truth),
            None => self.key.deserialize_bool(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, SerdeError> {
        visitor.visit_newtype_struct(Key { key: self.key.part(self.key.raw)?, ..self })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, SerdeError> {
        if let Some(text) = self.text()? {
            self.claim(&text)?;
        }
        self.key.deserialize_enum(name, variants, visitor)
    }

    as_text!(deserialize_str deserialize_identifier);
    as_integer!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    as_integer!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);

    as_value! {
        deserialize_f32() deserialize_f64() deserialize_char() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map() deserialize_ignored_any()
        deserialize_unit_struct(name: &'static str)
        deserialize_tuple(length: usize)
        deserialize_tuple_struct(name: &'static str, length: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
    }
}
