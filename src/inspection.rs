//! Looking at a [`Value`] whose type the host doesn't know, and changing its parts.

use fourtrack_runtime::types::{Category, TypeName};
use fourtrack_runtime::{ModuleId, Outcome, Runtime, Value as Raw};

use crate::realm::Bridge;
use crate::{Access, FromValue, IntoValue, Result, Value};

/// The sorts of [`Value`].
///
/// ```
/// # use fourtrack::{Engine, Value, ValueKind};
/// let [count, names] = Engine::new().eval::<[Value; 2]>(r#"big(2), ["a"]"#)?;
/// assert_eq!((count.kind(), names.kind()), (ValueKind::Integer, ValueKind::Array));
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum ValueKind {
    /// `nothing`.
    Nothing,
    /// `missing`.
    Missing,
    /// `true` or `false`.
    Bool,
    /// Any other `Integer`.
    Integer,
    /// Any other `Real`: a float, a fraction or an irrational number.
    Real,
    /// An `AbstractChar`.
    Char,
    /// An `AbstractString`.
    String,
    /// A `Symbol`.
    Symbol,
    /// A value of an `@enum`.
    Enum,
    /// A `Tuple`.
    Tuple,
    /// A `NamedTuple`.
    NamedTuple,
    /// An `AbstractArray`, such as a vector, a matrix or a range.
    Array,
    /// An `AbstractDict`.
    Dict,
    /// An `AbstractSet`.
    Set,
    /// A `Function`, with or without a name.
    Function,
    /// A type.
    Type,
    /// A module.
    Module,
    /// An object of a [`HostType`](crate::HostType).
    HostObject,
    /// An instance of any other struct.
    Struct,
    /// Anything else, such as an instance of a primitive type.
    Other,
}

impl ValueKind {
    /// It goes by the names of the supertypes, since looking those up could run scripts.
    pub(crate) fn of(rt: &Runtime, raw: Raw) -> ValueKind {
        let Some(own) = rt.types.name_of(raw.ty()) else { return ValueKind::Other };
        let known = |name: TypeName| {
            let declaration = rt.types.declaration(name);
            let is_built_in = rt.properties(ModuleId::from_u32(declaration.module)).is_built_in;
            is_built_in.then(|| ValueKind::named(rt.text(declaration.name))).flatten()
        };
        let inherited = std::iter::successors(Some(own), |&name| rt.types.parent(name)).find_map(known);
        inherited.unwrap_or(match rt.types.declaration(own).category {
            Category::Struct | Category::Mutable => ValueKind::Struct,
            _ => ValueKind::Other,
        })
    }

    fn named(type_name: &str) -> Option<ValueKind> {
        Some(match type_name {
            "Nothing" => ValueKind::Nothing,
            "Missing" => ValueKind::Missing,
            "Bool" => ValueKind::Bool,
            "Integer" => ValueKind::Integer,
            "Real" => ValueKind::Real,
            "AbstractChar" => ValueKind::Char,
            "AbstractString" => ValueKind::String,
            "Symbol" => ValueKind::Symbol,
            "Enum" => ValueKind::Enum,
            "Tuple" => ValueKind::Tuple,
            "NamedTuple" => ValueKind::NamedTuple,
            "AbstractArray" => ValueKind::Array,
            "AbstractDict" => ValueKind::Dict,
            "AbstractSet" => ValueKind::Set,
            "Function" => ValueKind::Function,
            "Type" => ValueKind::Type,
            "Module" => ValueKind::Module,
            "HostObject" => ValueKind::HostObject,
            _ => return None,
        })
    }
}

impl Value {
    /// The value's type, as scripts show it.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// assert_eq!(engine.value(vec![0.5])?.type_name(&mut engine)?, "Vector{Float64}");
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn type_name(&self, engine: &mut impl Access) -> Result<String> {
        engine.realm().enter(|bridge| Ok(bridge.vm.type_text(bridge.vm.types.widen_singleton(bridge.open(self)?.ty()))))
    }

    /// Reads a property, as `value.name` does.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let point: fourtrack::Value = engine.eval("(x = 3, y = 4)")?;
    /// assert_eq!(point.property::<i64>(&mut engine, "y")?, 4);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn property<T: FromValue>(&self, engine: &mut impl Access, name: &str) -> Result<T> {
        engine.realm().enter(|bridge| {
            let name = Raw::symbol(bridge.vm.symbol(name));
            T::from_raw(bridge, bridge.call_base("getproperty", &[bridge.open(self)?, name])?)
        })
    }

    /// Assigns a property, as `value.name = new` does.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let door: fourtrack::Value = engine.eval("mutable struct Door is_open::Bool end; Door(false)")?;
    /// door.set_property(&mut engine, "is_open", true)?;
    /// assert!(door.property::<bool>(&mut engine, "is_open")?);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn set_property(&self, engine: &mut impl Access, name: &str, new: impl IntoValue) -> Result<()> {
        engine.realm().enter(|bridge| {
            let name = Raw::symbol(bridge.vm.symbol(name));
            bridge.call_with_new_types("setproperty!", &[bridge.open(self)?, name, new.into_raw(bridge)?]).map(drop)
        })
    }

    /// The names of the value's properties, which for a struct are its fields.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let point: fourtrack::Value = engine.eval("(x = 3, y = 4)")?;
    /// assert_eq!(point.property_names(&mut engine)?, ["x", "y"]);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn property_names(&self, engine: &mut impl Access) -> Result<Vec<String>> {
        engine.realm().enter(|bridge| bridge.property_names(bridge.open(self)?))
    }

    /// Reads an item, as `value[key]` does. An array's first index is 1.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let stock: fourtrack::Value = engine.eval(r#"Dict("tape" => 2)"#)?;
    /// stock.set_item(&mut engine, "reel", 5)?;
    /// assert_eq!(stock.item::<i64>(&mut engine, "reel")?, 5);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn item<T: FromValue>(&self, engine: &mut impl Access, key: impl IntoValue) -> Result<T> {
        engine.realm().enter(|bridge| {
            T::from_raw(bridge, bridge.call_with_new_types("getindex", &[bridge.open(self)?, key.into_raw(bridge)?])?)
        })
    }

    /// Assigns an item, as `value[key] = new` does. See [`Value::item`].
    pub fn set_item(&self, engine: &mut impl Access, key: impl IntoValue, new: impl IntoValue) -> Result<()> {
        engine.realm().enter(|bridge| {
            let args = [bridge.open(self)?, new.into_raw(bridge)?, key.into_raw(bridge)?];
            bridge.call_with_new_types("setindex!", &args).map(drop)
        })
    }

    /// All that a `for` loop over the value would give. A dictionary gives tuples of a key and a value.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let squares: fourtrack::Value = engine.eval("(n^2 for n in 1:3)")?;
    /// assert_eq!(squares.items::<i64>(&mut engine)?, [1, 4, 9]);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn items<T: FromValue>(&self, engine: &mut impl Access) -> Result<Vec<T>> {
        engine.realm().enter(|bridge| Vec::from_raw(bridge, bridge.call_base("listed_items", &[bridge.open(self)?])?))
    }
}

impl Bridge<'_> {
    pub(crate) fn property_names(self, owner: Raw) -> Outcome<Vec<String>> {
        Vec::from_raw(self, self.call_base("listed_property_names", &[owner])?)
    }

    /// Converting the arguments may have registered a type, whose methods are newer than the call.
    fn call_with_new_types(self, function: &str, args: &[Raw]) -> Outcome<Raw> {
        self.vm.advance_to_latest_world();
        self.call_base(function, args)
    }
}
