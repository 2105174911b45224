//! A value is a type and eight bytes of payload.
//!
//! The payload holds the data itself if that fits, zero-extended, and otherwise points to a heap object.
//! [`crate::Layout`] says which. A value that is a type `T` has the type word `Type{T}` and no payload, so dispatch
//! only ever compares type words. Only while a `where` is being built is there a type with free variables: that
//! has its kind as its type word, and its own number as its payload.

use std::marker::PhantomData;

use rustc_hash::FxHashMap;

use crate::types::{Constant, SHARING_SIZE, TypeKind};
use crate::{ModuleId, Runtime, Symbol, Type};

/// Comparing two of these compares their words. Julia's `===` is [`Runtime::identical`].
///
/// It is not `Send`. That bound is how the runtime keeps values out of the places that the collector can't see.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(C)]
pub struct Value {
    pub(crate) ty: Type,
    pub(crate) bits: u64,
    not_send: PhantomData<*const ()>,
}

impl Value {
    pub const NOTHING: Value = Value::singleton(Type::NOTHING);
    /// What a variable holds before it is assigned. Scripts never see it.
    pub const UNSET: Value = Value::singleton(Type::UNSET);
    pub const EMPTY_TUPLE: Value = Value::singleton(Type::EMPTY_TUPLE);
    pub const EMPTY_NAMED_TUPLE: Value = Value::singleton(Type::EMPTY_NAMED_TUPLE);

    #[inline(always)]
    pub(crate) const fn new(ty: Type, bits: u64) -> Value {
        Self { ty, bits, not_send: PhantomData }
    }

    pub(crate) const fn singleton(ty: Type) -> Value {
        Value::new(ty, 0)
    }

    #[inline]
    pub const fn bool(value: bool) -> Value {
        Value::new(Type::BOOL, value as u64)
    }

    #[inline]
    pub const fn int(value: i64) -> Value {
        Value::new(Type::INT64, value as u64)
    }

    #[inline]
    pub const fn uint(value: u64) -> Value {
        Value::new(Type::UINT64, value)
    }

    pub const fn byte(value: u8) -> Value {
        Value::new(Type::UINT8, value as u64)
    }

    #[inline]
    pub const fn float(value: f64) -> Value {
        Value::new(Type::FLOAT64, value.to_bits())
    }

    pub const fn float32(value: f32) -> Value {
        Value::new(Type::FLOAT32, value.to_bits() as u64)
    }

    /// A code point, or `0x8000_0000 | byte` for a byte that is no UTF-8.
    pub const fn char(code: u32) -> Value {
        Value::new(Type::CHAR, code as u64)
    }

    pub fn symbol(symbol: Symbol) -> Value {
        Value::new(Type::SYMBOL, symbol.index() as u64)
    }

    pub fn module(module: ModuleId) -> Value {
        // Zero marks a field or an element that has not been assigned.
        Value::new(Type::MODULE, u64::from(module.as_u32() + 1))
    }

    /// The type word.
    #[inline]
    pub fn ty(self) -> Type {
        self.ty
    }

    /// The payload. For a scalar of up to eight bytes, these are its bits.
    #[inline]
    pub fn bits(self) -> u64 {
        self.bits
    }

    #[inline]
    pub fn is_unset(self) -> bool {
        self.ty == Type::UNSET
    }

    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        (self.ty == Type::BOOL).then_some(self.bits != 0)
    }

    #[inline]
    pub fn as_int(self) -> Option<i64> {
        (self.ty == Type::INT64).then_some(self.bits as i64)
    }

    /// A `Float64`, or a `Float32` widened.
    #[inline]
    pub fn as_float(self) -> Option<f64> {
        match self.ty {
            Type::FLOAT64 => Some(f64::from_bits(self.bits)),
            Type::FLOAT32 => Some(f64::from(f32::from_bits(self.bits as u32))),
            _ => None,
        }
    }

    pub fn as_char(self) -> Option<u32> {
        (self.ty == Type::CHAR).then_some(self.bits as u32)
    }

    pub fn as_symbol(self) -> Option<Symbol> {
        (self.ty == Type::SYMBOL).then(|| Symbol::from_index(self.bits as _))
    }

    pub fn as_module(self) -> Option<ModuleId> {
        (self.ty == Type::MODULE).then(|| ModuleId::from_u32(self.bits as u32 - 1))
    }
}

/// The width and the signedness of a built-in integer, a `Bool` or a `Char`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct IntegerFormat {
    pub bits: u32,
    pub signed: bool,
}

impl IntegerFormat {
    #[inline]
    pub fn of(ty: Type) -> Option<IntegerFormat> {
        let (bits, signed) = match ty {
            Type::BOOL => (1, false),
            Type::INT8 => (8, true),
            Type::INT16 => (16, true),
            Type::INT32 => (32, true),
            Type::INT64 => (64, true),
            Type::INT128 => (128, true),
            Type::UINT8 => (8, false),
            Type::UINT16 => (16, false),
            Type::UINT32 | Type::CHAR => (32, false),
            Type::UINT64 => (64, false),
            Type::UINT128 => (128, false),
            _ => return None,
        };
        Some(IntegerFormat { bits, signed })
    }

    /// Keeps the low bits of `value`, and extends them as this format reads them.
    #[inline]
    pub fn wrap(self, value: i128) -> i128 {
        let spare = 128 - self.bits;
        if self.signed { (value << spare) >> spare } else { ((value as u128) << spare >> spare) as i128 }
    }
}

impl Runtime {
    /// An integer, `Bool` or `Char` of type `ty` with the low bits of `value`.
    #[inline]
    pub fn integer(&self, ty: Type, value: i128) -> Value {
        match IntegerFormat::of(ty).expect("the type is a built-in integer").bits {
            128 => self.plain_data(ty, &value.to_le_bytes()).expect("a 128-bit integer is plain data"),
            bits => Value::new(ty, value as u64 & (u64::MAX >> (64 - bits))),
        }
    }

    /// The number in an integer, `Bool` or `Char`. A large `UInt128` wraps.
    #[inline]
    pub fn as_integer(&self, value: Value) -> Option<i128> {
        match IntegerFormat::of(value.ty)? {
            IntegerFormat { bits: 128, .. } => Some(i128::from_le_bytes(self.bytes_of(value)?[..].try_into().ok()?)),
            format => Some(format.wrap(i128::from(value.bits))),
        }
    }

    /// The one instance of `ty`, if it has exactly one.
    pub fn singleton(&self, ty: Type) -> Option<Value> {
        (self.types.is_leaf(ty) && self.layout(ty).is_singleton()).then_some(Value::singleton(ty))
    }

    /// A type, a type variable or a `Vararg` as a value. A value parameter gives that value.
    pub fn type_value(&self, ty: Type) -> Value {
        match self.types.kind(ty) {
            TypeKind::Constant(Constant::Bits { ty, bytes }) => {
                self.plain_data(*ty, bytes).expect("a value parameter is plain data")
            }
            TypeKind::Constant(Constant::Tuple(_)) => self.constant_tuple_value(ty, &mut FxHashMap::default()),
            TypeKind::Var { .. } | TypeKind::Vararg { .. } => self.unfinished_type(ty),
            _ if self.types.has_free_vars(ty) => self.unfinished_type(ty),
            _ => Value::singleton(self.types.type_of_type(ty)),
        }
    }

    /// Tuples may share their items, so each large one is made once.
    fn constant_tuple_value(&self, ty: Type, made: &mut FxHashMap<Type, Value>) -> Value {
        let TypeKind::Constant(Constant::Tuple(items)) = self.types.kind(ty) else { return self.type_value(ty) };
        if let Some(&value) = made.get(&ty) {
            return value;
        }
        let value = self.tuple(&items.iter().map(|&item| self.constant_tuple_value(item, made)).collect::<Vec<_>>());
        if self.types.size(ty) > SHARING_SIZE {
            made.insert(ty, value);
        }
        value
    }

    fn unfinished_type(&self, ty: Type) -> Value {
        Value::new(self.types.kind_of(ty), u64::from(ty.index()))
    }

    /// The type, type variable or `Vararg` that a value is.
    #[inline]
    pub fn as_type(&self, value: Value) -> Option<Type> {
        match value.ty {
            Type::DATATYPE | Type::UNION | Type::UNIONALL | Type::TYPEVAR | Type::TYPEOF_VARARG => {
                Some(Type::from_index(value.bits as u32))
            }
            ty => self.types.as_type_singleton(ty),
        }
    }

    /// A value as a type parameter, if it can be one.
    pub fn as_type_parameter(&self, value: Value) -> Option<Type> {
        self.as_type(value).or_else(|| self.constant_for(value, &mut FxHashMap::default()))
    }

    /// Tuples may share their items, so each large one is visited once.
    fn constant_for(&self, value: Value, known: &mut FxHashMap<(Type, u64), Type>) -> Option<Type> {
        if let Some(ty) = self.as_type(value).or_else(|| known.get(&(value.ty, value.bits)).copied()) {
            return Some(ty);
        }
        let constant = match self.tuple_items(value) {
            Some(items) => {
                Constant::Tuple(items.iter().map(|&item| self.constant_for(item, known)).collect::<Option<_>>()?)
            }
            None => Constant::Bits { ty: value.ty, bytes: self.bytes_of(value)?[..].into() },
        };
        let ty = self.types.constant(constant);
        if self.types.size(ty) > SHARING_SIZE {
            known.insert((value.ty, value.bits), ty);
        }
        Some(ty)
    }

    #[inline]
    pub fn isa(&self, value: Value, ty: Type) -> bool {
        value.ty == ty || ty == Type::ANY || self.types.is_subtype(value.ty, ty)
    }
}
