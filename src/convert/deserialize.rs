//! Reads script values as serde's data model.

use fourtrack_runtime::types::{Category, TypeName};
use fourtrack_runtime::{Outcome, Type, Value as Raw};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, DeserializeOwned, IntoDeserializer, Visitor};

use super::buffered::{BufferedNumbers, MARKER, Number};
use super::collections::BYTES_PER_TABLE;
use super::parts::Parts;
use super::scalars::{Whole, whole_number};
use super::serde_error::SerdeError;
use super::{FromValue, Serde};
use crate::realm::Bridge;
use crate::report::library_name;

/// What the host gets is dropped recursively, on its own stack. This also ends a cycle.
const DEEPEST_NESTING: usize = 128;

impl<T: DeserializeOwned> FromValue for Serde<T> {
    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Serde<T>> {
        let numbers = BufferedNumbers::default();
        let whole = Deserializer { bridge: bridge.realm.bridge(), raw, depth: 0, key: Raw::NOTHING, numbers: &numbers };
        bridge.copying(|| whole.read()).map(Serde).map_err(|fault| fault.throw(bridge))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Deserializer<'call> {
    pub bridge: Bridge<'call>,
    pub raw: Raw,
    depth: usize,
    /// That of the nearest field or entry around the value, or `nothing`.
    pub key: Raw,
    numbers: &'call BufferedNumbers,
}

impl<'call> Deserializer<'call> {
    pub fn read<'de, T: Deserialize<'de>>(self) -> Result<T, SerdeError> {
        self.numbers.checking(|| T::deserialize(self))
    }

    pub fn part(self, raw: Raw) -> Result<Deserializer<'call>, SerdeError> {
        self.bridge.vm.check_stack()?;
        match self.depth {
            DEEPEST_NESTING => Err(SerdeError::new(format_args!("the value is nested over {DEEPEST_NESTING} deep"))),
            depth => Ok(Deserializer { raw, depth: depth + 1, ..self }),
        }
    }

    /// What stands for the value as data: a symbol for an enum's value, the rows for a matrix.
    pub fn plain(self) -> Result<Deserializer<'call>, SerdeError> {
        let vm = self.bridge.vm;
        let is_plain = matches!(self.raw.ty(), Type::NOTHING | Type::SYMBOL | Type::STRING | Type::CHAR)
            || vm.isa(self.raw, Type::REAL)
            || vm.as_array(self.raw).is_some_and(|array| array.dimensions() == 1)
            || matches!(vm.types.name_of(self.raw.ty()), Some(TypeName::TUPLE | TypeName::NAMED_TUPLE));
        if is_plain {
            return Ok(self);
        }
        let plain = self.ask("plain_data")?;
        if plain.ty() == self.raw.ty() && vm.identical(plain, self.raw) { Ok(self) } else { self.part(plain)?.plain() }
    }

    fn ask(self, function: &str) -> Outcome<Raw> {
        self.bridge.between_copies(|| self.bridge.call_base(function, &[self.raw]))
    }

    fn holds(self, predicate: &str) -> Outcome<bool> {
        self.ask(predicate).map(|answer| answer == Raw::bool(true))
    }

    pub fn convert<T: FromValue>(self) -> Result<T, SerdeError> {
        T::from_raw(self.bridge, self.raw).map_err(|thrown| SerdeError::catching(self.bridge, thrown))
    }

    /// Whether the value has fields that say what it is. Those of the library's types mostly say how it is built.
    fn is_record(self) -> Outcome<bool> {
        let vm = self.bridge.vm;
        let Some(name) = vm.types.name_of(self.raw.ty()) else { return Ok(false) };
        if name == TypeName::NAMED_TUPLE {
            return Ok(true);
        }
        let is_struct = matches!(vm.types.declaration(name).category, Category::Struct | Category::Mutable);
        if !is_struct || vm.isa(self.raw, Type::FUNCTION) {
            return Ok(false);
        }
        match library_name(vm, self.raw) {
            Some(_) => self.holds("has_public_fields"),
            None => Ok(!self.bridge.is_library_instance(self.raw, "HostObject")?),
        }
    }

    fn is_dict(self) -> Outcome<bool> {
        self.bridge.is_library_instance(self.raw, "AbstractDict")
    }

    fn is_list(self) -> Outcome<bool> {
        Ok(self.bridge.is_sequence(self.raw)? || self.bridge.is_library_instance(self.raw, "AbstractSet")?)
    }

    fn fields(self) -> Parts<'call, impl ExactSizeIterator<Item = Outcome<(Raw, Raw)>>> {
        let vm = self.bridge.vm;
        let is_set = |&index: &usize| vm.field(self.raw, index).is_some();
        let names = vm.types.field_names(self.raw.ty());
        let set: Vec<usize> = (0..names.len()).filter(is_set).collect();
        let field = move |index| Ok((Raw::symbol(names[index]), vm.field(self.raw, index).unwrap_or(Raw::NOTHING)));
        Parts::new(self, set.into_iter().map(field), false)
    }

    fn entries(self) -> Outcome<Parts<'call, impl ExactSizeIterator<Item = Outcome<(Raw, Raw)>>>> {
        self.bridge.count_copy(BYTES_PER_TABLE)?;
        Ok(Parts::new(self, self.bridge.items(self.raw)?.map(move |pair| self.bridge.halves(pair?)), true))
    }

    fn visit_items<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        let mut parts = Parts::new(self, self.bridge.items(self.raw)?, false);
        let read = visitor.visit_seq(&mut parts)?;
        match parts.left() {
            0 => Ok(read),
            extra => Err(SerdeError::new(format_args!("there are {extra} more elements than expected"))),
        }
    }

    fn visit_whole<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        match whole_number(self.bridge, self.raw)? {
            Some(Whole::Signed(number)) => visit_integer(number, visitor),
            Some(Whole::Unsigned(number)) if let Ok(number) = number.try_into() => visit_integer(number, visitor),
            Some(Whole::Unsigned(number)) => visitor.visit_u128(number),
            None => Err(self.unexpected(&visitor)),
        }
    }

    /// Gives a real number to a visitor that has not said which type it wants.
    fn visit_number<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        let vm = self.bridge.vm;
        let number = match vm.isa(self.raw, Type::INTEGER) {
            true if let Ok(number) = self.convert() => Number::Whole(number),
            true => return self.visit_whole(visitor),
            false => Number::Float(self.convert()?),
        };
        let place = || if self.key == Raw::NOTHING { String::new() } else { vm.brief_text(self.key) };
        match number {
            _ if self.numbers.is_marked(number, place) => visitor.visit_bytes(MARKER),
            Number::Whole(_) => self.visit_whole(visitor),
            Number::Float(number) => visitor.visit_f64(number),
        }
    }

    fn visit_variant<'de, V: Visitor<'de>>(
        parts: Parts<'call, impl ExactSizeIterator<Item = Outcome<(Raw, Raw)>>>,
        visitor: V,
    ) -> Result<V::Value, SerdeError> {
        match parts.left() {
            1 => visitor.visit_enum(MapAccessDeserializer::new(parts)),
            count => {
                let expected: &dyn de::Expected = &visitor;
                Err(SerdeError::new(format_args!("expected {expected} as one entry, found {count} entries")))
            }
        }
    }

    fn unexpected(self, expected: &dyn de::Expected) -> SerdeError {
        SerdeError::new(format_args!("expected {expected}, found {}", self.bridge.describe(self.raw)))
    }
}

pub(super) fn visit_integer<'de, V: Visitor<'de>>(number: i128, visitor: V) -> Result<V::Value, SerdeError> {
    match number {
        _ if let Ok(number) = number.try_into() => visitor.visit_i64(number),
        _ if let Ok(number) = number.try_into() => visitor.visit_u64(number),
        _ => visitor.visit_i128(number),
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
            self.deserialize_i128(visitor)
        }
    )*};
}

macro_rules! floats {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
            let plain = self.plain()?;
            match self.bridge.vm.isa(plain.raw, Type::REAL) {
                true => visitor.$visit(plain.convert()?),
                false => Err(self.unexpected(&visitor)),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Deserializer<'_> {
    type Error = SerdeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        let plain = self.plain()?;
        let Deserializer { bridge, raw, .. } = plain;
        let vm = bridge.vm;
        match raw.ty() {
            Type::NOTHING => visitor.visit_unit(),
            Type::BOOL => visitor.visit_bool(plain.convert()?),
            Type::CHAR => visitor.visit_char(plain.convert()?),
            _ if let Some(name) = raw.as_symbol() => {
                bridge.count_copy(vm.text(name).len())?;
                visitor.visit_str(vm.text(name))
            }
            _ if vm.isa(raw, Type::REAL) => plain.visit_number(visitor),
            _ if vm.isa(raw, Type::ABSTRACT_STRING) => visitor.visit_string(plain.convert()?),
            _ if plain.is_list()? => plain.visit_items(visitor),
            _ if plain.is_dict()? => visitor.visit_map(plain.entries()?),
            _ if plain.is_record()? => visitor.visit_map(plain.fields()),
            // The items of an iterator may form a matrix.
            _ if plain.holds("is_finite_collection")? => plain.part(plain.ask("collect")?)?.deserialize_any(visitor),
            _ => Err(plain.unexpected(&visitor)),
        }
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        match self.raw.ty() != Type::INT64 && self.bridge.is_library_instance(self.raw, "Enum")? {
            true => self.part(self.ask("Integer")?)?.visit_whole(visitor),
            false => self.plain()?.visit_whole(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        match library_name(self.bridge.vm, self.raw) {
            Some("Nothing" | "Missing") => visitor.visit_none(),
            Some("Some") => visitor.visit_some(self.part(self.ask("plain_data")?)?),
            _ => visitor.visit_some(self.part(self.raw)?),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, SerdeError> {
        visitor.visit_newtype_struct(self.part(self.raw)?)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        self.deserialize_byte_buf(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        let plain = self.plain()?;
        match self.bridge.is_sequence(plain.raw)? {
            true => visitor.visit_byte_buf(plain.convert()?),
            false => plain.deserialize_any(visitor),
        }
    }

    /// A pair, or a script's own iterator, is read by its items only where Rust asks for those.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        let plain = self.plain()?;
        let is_named_tuple = self.bridge.vm.isa(plain.raw, Type::NAMED_TUPLE);
        match !is_named_tuple && !plain.is_list()? && plain.is_record()? && plain.holds("is_finite_collection")? {
            true => plain.visit_items(visitor),
            false => plain.deserialize_any(visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, SerdeError> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value, SerdeError> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, SerdeError> {
        let plain = self.plain()?;
        let vm = self.bridge.vm;
        match plain.raw.as_symbol() {
            Some(name) => visitor.visit_enum(vm.text(name).into_deserializer()),
            None if vm.isa(plain.raw, Type::ABSTRACT_STRING) => {
                visitor.visit_enum(plain.convert::<String>()?.into_deserializer())
            }
            None if plain.is_dict()? => Deserializer::visit_variant(plain.entries()?, visitor),
            None if plain.is_record()? => Deserializer::visit_variant(plain.fields(), visitor),
            None => Err(plain.unexpected(&visitor)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        visitor.visit_unit()
    }

    integers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    integers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);
    floats!(deserialize_f32 visit_f32 deserialize_f64 visit_f64);

    serde::forward_to_deserialize_any! {
        bool char str string unit unit_struct map struct identifier
    }
}
