//! Makes script values from serde's data model.

use std::fmt;

use fourtrack_runtime::{Array, Outcome, Symbol, Thrown, Type, Value as Raw};
use serde::ser::{self, Serialize};

use super::{IntoValue, Serde};
use crate::Value;
use crate::realm::Bridge;

impl<T: Serialize> IntoValue for Serde<T> {
    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        self.0.serialize(Serializer(bridge)).map_err(|fault| fault.throw(bridge))
    }
}

/// Why serde could not convert a value.
#[derive(Debug)]
pub(super) enum SerdeError {
    /// The message, and the way from the outermost value to the one that it is about.
    Message(String, String),
    Thrown(Thrown),
}

impl SerdeError {
    pub fn throw(self, bridge: Bridge) -> Thrown {
        match self {
            SerdeError::Message(..) => bridge.conversion_error(self.to_string()),
            SerdeError::Thrown(thrown) => thrown,
        }
    }

    pub fn within(self, step: impl fmt::Display) -> SerdeError {
        match self {
            SerdeError::Message(message, path) => SerdeError::Message(message, format!("{step}{path}")),
            thrown @ SerdeError::Thrown(_) => thrown,
        }
    }
}

impl fmt::Display for SerdeError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SerdeError::Message(message, path) if path.is_empty() => out.write_str(message),
            SerdeError::Message(message, path) => write!(out, "{message}, at `{path}`"),
            SerdeError::Thrown(_) => out.write_str("a script threw an exception"),
        }
    }
}

impl std::error::Error for SerdeError {}

impl From<Thrown> for SerdeError {
    fn from(thrown: Thrown) -> SerdeError {
        SerdeError::Thrown(thrown)
    }
}

impl ser::Error for SerdeError {
    fn custom<T: fmt::Display>(message: T) -> SerdeError {
        SerdeError::Message(message.to_string(), String::new())
    }
}

#[derive(Clone, Copy)]
struct Serializer<'call>(Bridge<'call>);

/// A container under construction.
struct Compound<'call> {
    bridge: Bridge<'call>,
    /// A `Vector{Any}`. For a map it has each key and then its value.
    items: Array<'call>,
    _rooted: Value,
    names: Vec<Symbol>,
    variant: Option<&'static str>,
}

impl<'call> Serializer<'call> {
    fn begin(self, variant: Option<&'static str>) -> Result<Compound<'call>, SerdeError> {
        self.0.vm.check_stack()?;
        let items = self.0.vm.new_array(Type::VECTOR_ANY, &[0])?;
        Ok(Compound { bridge: self.0, items, _rooted: self.0.root(items.value()), names: Vec::new(), variant })
    }
}

impl Compound<'_> {
    fn add(&mut self, item: &(impl Serialize + ?Sized)) -> Result<(), SerdeError> {
        let item = item.serialize(Serializer(self.bridge))?;
        let length = self.items.len();
        self.items.grow(length, 1)?;
        self.items.store(length, item);
        Ok(())
    }

    fn add_named(&mut self, name: &str, item: &(impl Serialize + ?Sized)) -> Result<(), SerdeError> {
        self.names.push(self.bridge.vm.symbol(name));
        self.add(item).map_err(|fault| fault.within(format_args!(".{name}")))
    }

    fn vector(&self, items: &[Raw]) -> Result<Raw, SerdeError> {
        Ok(self.bridge.vm.vector(common_type(items.iter().copied()), items)?)
    }

    fn tuple(&self, items: &[Raw]) -> Result<Raw, SerdeError> {
        Ok(self.bridge.vm.tuple(items))
    }

    fn named_tuple(&self, items: &[Raw]) -> Result<Raw, SerdeError> {
        Ok(self.bridge.vm.named_tuple(&self.names, items))
    }

    fn dict(&self, items: &[Raw]) -> Result<Raw, SerdeError> {
        let bridge = self.bridge;
        let params = [0, 1].map(|half| common_type(items.iter().copied().skip(half).step_by(2)));
        let dict = bridge.vm.call(&[bridge.vm.type_value(bridge.library_type("Dict", &params)?)])?;
        for &[key, value] in items.as_chunks().0 {
            bridge.call_base("setindex!", &[dict, value, key])?;
        }
        Ok(dict)
    }

    fn finish(self, make: fn(&Self, &[Raw]) -> Result<Raw, SerdeError>) -> Result<Raw, SerdeError> {
        let vm = self.bridge.vm;
        let made = make(&self, &self.items.items()?)?;
        Ok(self.variant.map_or(made, |variant| vm.named_tuple(&[vm.symbol(variant)], &[made])))
    }
}

fn common_type(mut items: impl Iterator<Item = Raw>) -> Type {
    items.next().map(Raw::ty).filter(|&first| items.all(|item| item.ty() == first)).unwrap_or(Type::ANY)
}

macro_rules! leaves {
    ($($method:ident($($param:ident: $ty:ty),*) => |$bridge:ident| $make:expr;)*) => {$(
        fn $method(self, $($param: $ty),*) -> Result<Raw, SerdeError> {
            let $bridge = self.0.realm.bridge();
            Ok($make?)
        }
    )*};
}

macro_rules! integers {
    ($($method:ident $ty:ty,)*) => {
        leaves!($($method(number: $ty) => |bridge| {
            i64::try_from(number).map_or_else(|_| number.into_raw(bridge), |number| Ok(Raw::int(number)))
        };)*);
    };
}

macro_rules! containers {
    ($($method:ident($($param:ident: $ty:ty),*) => $variant:expr;)*) => {$(
        fn $method(self, $($param: $ty),*) -> Result<Compound<'call>, SerdeError> {
            self.begin($variant)
        }
    )*};
}

impl<'call> ser::Serializer for Serializer<'call> {
    type Ok = Raw;
    type Error = SerdeError;
    type SerializeSeq = Compound<'call>;
    type SerializeTuple = Compound<'call>;
    type SerializeTupleStruct = Compound<'call>;
    type SerializeTupleVariant = Compound<'call>;
    type SerializeMap = Compound<'call>;
    type SerializeStruct = Compound<'call>;
    type SerializeStructVariant = Compound<'call>;

    integers!(serialize_u64 u64, serialize_i128 i128, serialize_u128 u128,);

    leaves! {
        serialize_i8(number: i8) => |bridge| i64::from(number).into_raw(bridge);
        serialize_i16(number: i16) => |bridge| i64::from(number).into_raw(bridge);
        serialize_i32(number: i32) => |bridge| i64::from(number).into_raw(bridge);
        serialize_i64(number: i64) => |bridge| number.into_raw(bridge);
        serialize_u8(number: u8) => |bridge| i64::from(number).into_raw(bridge);
        serialize_u16(number: u16) => |bridge| i64::from(number).into_raw(bridge);
        serialize_u32(number: u32) => |bridge| i64::from(number).into_raw(bridge);
        serialize_f32(number: f32) => |bridge| number.into_raw(bridge);
        serialize_f64(number: f64) => |bridge| number.into_raw(bridge);
        serialize_bool(value: bool) => |bridge| value.into_raw(bridge);
        serialize_char(value: char) => |bridge| value.into_raw(bridge);
        serialize_str(text: &str) => |bridge| text.into_raw(bridge);
        serialize_bytes(bytes: &[u8]) => |bridge| bytes.into_raw(bridge);
        serialize_none() => |bridge| ().into_raw(bridge);
        serialize_unit() => |bridge| ().into_raw(bridge);
        serialize_unit_struct(_name: &'static str) => |bridge| ().into_raw(bridge);
    }

    containers! {
        serialize_seq(_length: Option<usize>) => None;
        serialize_map(_length: Option<usize>) => None;
        serialize_tuple(_length: usize) => None;
        serialize_tuple_struct(_name: &'static str, _length: usize) => None;
        serialize_struct(_name: &'static str, _length: usize) => None;
        serialize_tuple_variant(_name: &'static str, _index: u32, variant: &'static str, _length: usize) => Some(variant);
        serialize_struct_variant(_name: &'static str, _index: u32, variant: &'static str, _length: usize) => Some(variant);
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Raw, SerdeError> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result<Raw, SerdeError> {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<Raw, SerdeError> {
        Ok(Raw::symbol(self.0.vm.symbol(variant)))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Raw, SerdeError> {
        let mut compound = self.begin(None)?;
        compound.add_named(variant, value)?;
        compound.finish(Compound::named_tuple)
    }
}

macro_rules! compounds {
    ($($kind:ident: $($method:ident($($name:ident)?) $add:ident)+ => $make:ident;)*) => {$(
        impl ser::$kind for Compound<'_> {
            type Ok = Raw;
            type Error = SerdeError;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? item: &T) -> Result<(), SerdeError> {
                self.$add($($name,)? item)
            })+

            fn end(self) -> Result<Raw, SerdeError> {
                self.finish(Compound::$make)
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element() add => vector;
    SerializeTuple: serialize_element() add => tuple;
    SerializeTupleStruct: serialize_field() add => tuple;
    SerializeTupleVariant: serialize_field() add => tuple;
    SerializeMap: serialize_key() add serialize_value() add => dict;
    SerializeStruct: serialize_field(name) add_named => named_tuple;
    SerializeStructVariant: serialize_field(name) add_named => named_tuple;
}
