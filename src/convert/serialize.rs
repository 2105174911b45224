//! Makes script values from serde's data model.

use fourtrack_runtime::{Array, Outcome, Symbol, Type, Value as Raw};
use serde::ser::{self, Serialize};

use super::serde_error::SerdeError;
use super::{IntoValue, Serde};
use crate::Value;
use crate::realm::Bridge;

/// With its feature `arbitrary_precision`, serde_json gives a number as a struct of this name, which holds its text.
const NUMBER_AS_TEXT: &str = "$serde_json::private::Number";
const RAW_JSON: &str = "$serde_json::private::RawValue";

impl<T: Serialize> IntoValue for Serde<T> {
    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        serialize(bridge, &self.0, Form::Typed(std::any::type_name::<T>()))
    }
}

pub(super) fn serialize(bridge: Bridge, value: &impl Serialize, form: Form) -> Outcome<Raw> {
    value.serialize(Serializer { bridge, form }).map_err(|fault| fault.throw(bridge))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// Containers have the types of their items. With the name of the outermost Rust type.
    Typed(&'static str),
    Json,
}

#[derive(Clone, Copy)]
struct Serializer<'call> {
    bridge: Bridge<'call>,
    form: Form,
}

/// A container under construction.
struct Compound<'call> {
    serializer: Serializer<'call>,
    /// A `Vector{Any}`. For a dictionary it has each key and then its value.
    items: Array<'call>,
    _rooted: Value,
    names: Vec<&'static str>,
    variant: Option<&'static str>,
}

impl<'call> Serializer<'call> {
    fn begin(self, variant: Option<&'static str>) -> Result<Compound<'call>, SerdeError> {
        let vm = self.bridge.vm;
        vm.check_stack()?;
        let items = vm.new_array(Type::VECTOR_ANY, &[0])?;
        Ok(Compound { serializer: self, items, _rooted: self.bridge.root(items.value()), names: Vec::new(), variant })
    }

    fn admits(self, shape: impl std::hash::Hash) -> bool {
        matches!(self.form, Form::Typed(rust_type) if self.bridge.realm.shapes.admit(rust_type, shape))
    }

    fn element_type(self, mut items: impl Iterator<Item = Raw>) -> Type {
        let common = items.next().map(Raw::ty).filter(|&first| items.all(|item| item.ty() == first));
        let is_scalar = |ty: Type| self.bridge.vm.types.params(ty).is_empty();
        common.filter(|&ty| self.form != Form::Json && (is_scalar(ty) || self.admits(ty))).unwrap_or(Type::ANY)
    }

    /// A value under the name of its variant.
    fn tagged(self, variant: &'static str, value: impl FnOnce() -> Result<Raw, SerdeError>) -> Result<Raw, SerdeError> {
        let mut compound = self.begin(None)?;
        compound.push_named(variant, value)?;
        compound.record()
    }

    fn text(self, text: &str) -> Outcome<Raw> {
        text.into_raw(self.bridge.realm.bridge())
    }
}

impl Compound<'_> {
    fn push(&mut self, item: Raw) -> Result<(), SerdeError> {
        let length = self.items.len();
        self.items.grow(length, 1)?;
        self.items.store(length, item);
        Ok(())
    }

    fn push_named(
        &mut self,
        name: &'static str,
        item: impl FnOnce() -> Result<Raw, SerdeError>,
    ) -> Result<(), SerdeError> {
        self.names.push(name);
        if self.serializer.form == Form::Json {
            self.push(self.serializer.text(name)?)?;
        }
        self.push(item().map_err(|fault| fault.within(format_args!(".{name}")))?)
    }

    fn add(&mut self, item: &(impl Serialize + ?Sized)) -> Result<(), SerdeError> {
        let position = self.items.len() + 1;
        self.push(item.serialize(self.serializer).map_err(|fault| fault.within(format_args!("[{position}]")))?)
    }

    fn add_named(&mut self, name: &'static str, item: &(impl Serialize + ?Sized)) -> Result<(), SerdeError> {
        let serializer = self.serializer;
        self.push_named(name, || item.serialize(serializer))
    }

    fn add_key(&mut self, key: &(impl Serialize + ?Sized)) -> Result<(), SerdeError> {
        let Serializer { bridge, form } = self.serializer;
        let key = key.serialize(self.serializer)?;
        match key.ty() {
            _ if form != Form::Json => self.push(key),
            Type::STRING => self.push(key),
            _ if bridge.vm.isa(key, Type::REAL) => self.push(bridge.call_base("string", &[key])?),
            _ => {
                Err(SerdeError::new(format_args!("a key must be a string or a number, found {}", bridge.describe(key))))
            }
        }
    }

    fn add_value(&mut self, value: &(impl Serialize + ?Sized)) -> Result<(), SerdeError> {
        let key = self.items.len().checked_sub(1).and_then(|last| self.items.get(last)).unwrap_or(Raw::NOTHING);
        let vm = self.serializer.bridge.vm;
        let value = value.serialize(self.serializer);
        self.push(value.map_err(|fault| fault.within(format_args!("[{}]", vm.brief_text(key))))?)
    }

    fn vector(&self) -> Result<Raw, SerdeError> {
        let items = self.items.items()?;
        Ok(match self.serializer.element_type(items.iter().copied()) {
            Type::ANY => self.items.value(),
            element => self.serializer.bridge.vm.vector(element, &items)?,
        })
    }

    fn tuple(&self) -> Result<Raw, SerdeError> {
        match self.serializer.form {
            Form::Json => Ok(self.items.value()),
            Form::Typed(_) => Ok(self.serializer.bridge.vm.tuple(&self.items.items()?)),
        }
    }

    fn record(&self) -> Result<Raw, SerdeError> {
        match (&self.names[..], self.serializer.form) {
            ([NUMBER_AS_TEXT], _) => self.number(),
            ([RAW_JSON], _) => Err(SerdeError::new("a `RawValue` is unparsed text: pass a `serde_json::Value`")),
            (_, Form::Json) => self.dict(),
            (_, Form::Typed(_)) => self.named_tuple(),
        }
    }

    fn named_tuple(&self) -> Result<Raw, SerdeError> {
        let vm = self.serializer.bridge.vm;
        let items = self.items.items()?;
        let names: Vec<Symbol> = self.names.iter().map(|name| vm.symbol(name)).collect();
        let mut types: Vec<Type> = items.iter().map(|item| item.ty()).collect();
        if !self.serializer.admits((&names, &types)) {
            types.fill(Type::ANY);
        }
        let ty = vm.types.named_tuple(&names, vm.types.tuple(&types));
        Ok(vm.new_struct(ty, &items).expect("the type was made for the values"))
    }

    fn number(&self) -> Result<Raw, SerdeError> {
        let bridge = self.serializer.bridge;
        let raw = self.items.item(self.items.len() - 1)?;
        let text = bridge.vm.copy_text(raw).unwrap_or_default();
        if !text.contains(['.', 'e', 'E']) {
            return match text.parse::<i128>() {
                Ok(number) if let Ok(number) = u64::try_from(number) => number.serialize(self.serializer),
                Ok(number) => number.serialize(self.serializer),
                Err(_) => Ok(bridge.call_base("parse", &[bridge.vm.base("BigInt")?, raw])?),
            };
        }
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.map(Raw::float).ok_or_else(|| SerdeError::new(format_args!("{text} does not fit a Float64")))
    }

    fn dict(&self) -> Result<Raw, SerdeError> {
        let Serializer { bridge, form } = self.serializer;
        let params = match form {
            Form::Json => [Type::STRING, Type::ANY],
            Form::Typed(_) => {
                let items = self.items.items()?;
                [0, 1].map(|half| self.serializer.element_type(items.iter().copied().skip(half).step_by(2)))
            }
        };
        let ty = bridge.vm.type_value(bridge.library_type("Dict", &params)?);
        Ok(bridge.call_base("dict_of_items", &[ty, self.items.value()])?)
    }

    fn finish(self, make: fn(&Self) -> Result<Raw, SerdeError>) -> Result<Raw, SerdeError> {
        match self.variant {
            Some(variant) => self.serializer.tagged(variant, || make(&self)),
            None => make(&self),
        }
    }
}

macro_rules! leaves {
    ($($method:ident($($param:ident: $ty:ty),*) => |$bridge:ident| $make:expr;)*) => {$(
        fn $method(self, $($param: $ty),*) -> Result<Raw, SerdeError> {
            let $bridge = self.bridge.realm.bridge();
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
        serialize_f64(number: f64) => |bridge| number.into_raw(bridge);
        serialize_bool(value: bool) => |bridge| value.into_raw(bridge);
        serialize_str(text: &str) => |bridge| text.into_raw(bridge);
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

    fn serialize_f32(self, number: f32) -> Result<Raw, SerdeError> {
        Ok(match self.form {
            // JSON has the shortest digits, so 0.1 stays 0.1.
            Form::Json => Raw::float(number.to_string().parse().unwrap_or(number.into())),
            Form::Typed(_) => Raw::float32(number),
        })
    }

    fn serialize_char(self, character: char) -> Result<Raw, SerdeError> {
        match self.form {
            Form::Json => self.serialize_str(character.encode_utf8(&mut [0; 4])),
            Form::Typed(_) => Ok(Raw::char(character.into())),
        }
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Raw, SerdeError> {
        match self.form {
            Form::Json => self.collect_seq(bytes),
            Form::Typed(_) => Ok(bytes.to_vec().into_raw(self.bridge)?),
        }
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Raw, SerdeError> {
        let inner = value.serialize(self)?;
        // `Some(None)` must not look like `None`.
        let is_ambiguous = inner == Raw::NOTHING || crate::report::library_name(self.bridge.vm, inner) == Some("Some");
        Ok(if is_ambiguous && self.form != Form::Json { self.bridge.call_base("Some", &[inner])? } else { inner })
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result<Raw, SerdeError> {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<Raw, SerdeError> {
        match self.form {
            Form::Json => self.serialize_str(variant),
            Form::Typed(_) => Ok(Raw::symbol(self.bridge.vm.symbol(variant))),
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Raw, SerdeError> {
        self.tagged(variant, || value.serialize(self))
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
    SerializeMap: serialize_key() add_key serialize_value() add_value => dict;
    SerializeStruct: serialize_field(name) add_named => record;
    SerializeStructVariant: serialize_field(name) add_named => record;
}
