//! The types that exist before any library code runs. They are made in a fixed order, so their indices are constants.

use super::{Category, Field, Role, Type, TypeKind, TypeName, Types};

/// Gives consecutive indices to the constants, after the given type.
macro_rules! number_types {
    ($previous:expr;) => {};
    ($previous:expr; $visibility:vis $constant:ident, $($rest:tt)*) => {
        $visibility const $constant: Type = Type::from_index($previous.index() + 1);
        number_types!(Type::$constant; $($rest)*);
    };
}

macro_rules! simple_types {
    ($($constant:ident $name:literal $category:expr, $supertype:ident;)*) => {
        impl Type {
            number_types!(Type::BOTTOM; $(pub $constant,)*);
        }

        /// The built-in types without parameters: name, category and supertype.
        const SIMPLE_TYPES: &[(&str, Category, Type)] = &[$(($name, $category, Type::$supertype)),*];
    };
}

const fn bytes(bytes: u32) -> Category {
    Category::Primitive { bytes }
}

simple_types! {
    ANY "Any" Category::Abstract, ANY;
    FUNCTION "Function" Category::Abstract, ANY;
    DATATYPE "DataType" Category::Builtin, TYPE;
    UNION "Union" Category::Builtin, TYPE;
    UNIONALL "UnionAll" Category::Builtin, TYPE;
    TYPEOF_BOTTOM "TypeofBottom" Category::Builtin, TYPE_OF_BOTTOM;
    TYPEVAR "TypeVar" Category::Builtin, ANY;
    TYPEOF_VARARG "TypeofVararg" Category::Builtin, ANY;
    MODULE "Module" bytes(4), ANY;
    SYMBOL "Symbol" bytes(4), ANY;
    NOTHING "Nothing" Category::Struct, ANY;
    NUMBER "Number" Category::Abstract, ANY;
    REAL "Real" Category::Abstract, NUMBER;
    ABSTRACT_FLOAT "AbstractFloat" Category::Abstract, REAL;
    INTEGER "Integer" Category::Abstract, REAL;
    SIGNED "Signed" Category::Abstract, INTEGER;
    UNSIGNED "Unsigned" Category::Abstract, INTEGER;
    BOOL "Bool" bytes(1), INTEGER;
    INT8 "Int8" bytes(1), SIGNED;
    INT16 "Int16" bytes(2), SIGNED;
    INT32 "Int32" bytes(4), SIGNED;
    INT64 "Int64" bytes(8), SIGNED;
    INT128 "Int128" bytes(16), SIGNED;
    UINT8 "UInt8" bytes(1), UNSIGNED;
    UINT16 "UInt16" bytes(2), UNSIGNED;
    UINT32 "UInt32" bytes(4), UNSIGNED;
    UINT64 "UInt64" bytes(8), UNSIGNED;
    UINT128 "UInt128" bytes(16), UNSIGNED;
    FLOAT32 "Float32" bytes(4), ABSTRACT_FLOAT;
    FLOAT64 "Float64" bytes(8), ABSTRACT_FLOAT;
    ABSTRACT_CHAR "AbstractChar" Category::Abstract, ANY;
    CHAR "Char" bytes(4), ABSTRACT_CHAR;
    ABSTRACT_STRING "AbstractString" Category::Abstract, ANY;
    STRING "String" Category::Builtin, ABSTRACT_STRING;
    EXCEPTION "Exception" Category::Abstract, ANY;
    EXPR "Expr" Category::Mutable, ANY;
    QUOTE_NODE "QuoteNode" Category::Struct, ANY;
    LINE_NUMBER_NODE "LineNumberNode" Category::Struct, ANY;
    GLOBAL_REF "GlobalRef" Category::Struct, ANY;
    BOX "Box" Category::Mutable, ANY;
    OVERLAY "Overlay" Category::Abstract, ANY;
    HANDLE "Handle" Category::Builtin, ANY;
    UNSET "Unset" Category::Struct, ANY;
}

impl Type {
    pub const BOTTOM: Type = Type::from_index(1);

    // The private constants are the parts that the public ones are made of.
    number_types! {
        Type::UNSET;
        T, N,
        TYPE_BODY, pub TYPE, pub(super) TYPE_OF_BOTTOM,
        pub VARARG, VARARG_ANY, pub TUPLE, pub EMPTY_TUPLE,
        ABSTRACT_ARRAY_BODY, ABSTRACT_ARRAY_OF_T, pub ABSTRACT_ARRAY,
        DENSE_ARRAY_BODY, DENSE_ARRAY_OF_T, pub DENSE_ARRAY,
        ARRAY_BODY, ARRAY_OF_T, pub ARRAY, ONE, pub VECTOR_ANY,
        NAMES, TUPLE_T, NAMED_TUPLE_BODY, NAMED_TUPLE_OF_NAMES, pub NAMED_TUPLE, NO_NAMES, pub EMPTY_NAMED_TUPLE,
        READ_ONLY_VECTOR_BODY, pub READ_ONLY_VECTOR,
        NT, KEYWORDS_BODY, pub KEYWORDS,
        SHAPE, CONTEXT_BODY, CONTEXT_OF_SHAPE, pub CONTEXT,
    }

    /// Whether this is one of the four types whose instances are types.
    pub const fn is_kind(self) -> bool {
        matches!(self, Type::DATATYPE | Type::UNION | Type::UNIONALL | Type::TYPEOF_BOTTOM)
    }
}

impl TypeName {
    pub const ANY: TypeName = TypeName(0);
    pub const FUNCTION: TypeName = TypeName(1);
    pub const TYPE: TypeName = TypeName(SIMPLE_TYPES.len() as u32);
    pub const TUPLE: TypeName = TypeName(TypeName::TYPE.0 + 1);
    pub const ABSTRACT_ARRAY: TypeName = TypeName(TypeName::TYPE.0 + 2);
    pub const DENSE_ARRAY: TypeName = TypeName(TypeName::TYPE.0 + 3);
    pub const ARRAY: TypeName = TypeName(TypeName::TYPE.0 + 4);
    pub const NAMED_TUPLE: TypeName = TypeName(TypeName::TYPE.0 + 5);
    /// It is laid out as a vector, but is no `Array`, so no primitive that writes accepts it.
    pub const READ_ONLY_VECTOR: TypeName = TypeName(TypeName::TYPE.0 + 6);
    pub const KEYWORDS: TypeName = TypeName(TypeName::TYPE.0 + 7);
    pub const CONTEXT: TypeName = TypeName(TypeName::TYPE.0 + 8);
}

impl Types {
    /// The built-in type with this name in Julia. Those of the hidden arguments have none.
    pub fn builtin_named(&self, name: &str) -> Option<Type> {
        match name {
            "Int" => Some(Type::INT64),
            "UInt" => Some(Type::UINT64),
            "Vararg" => Some(Type::VARARG),
            _ => {
                let symbol = self.symbols.lookup(name)?;
                let mut builtins = (0..TypeName::KEYWORDS.0).map(|index| self.declaration(TypeName(index)));
                builtins.find(|declaration| declaration.name == symbol).map(|declaration| declaration.wrapper)
            }
        }
    }

    pub(super) fn declare_builtins(&self) {
        self.add(TypeKind::Bottom);
        for &(name, category, supertype) in SIMPLE_TYPES {
            self.declare_builtin(name, category, &[], supertype);
        }
        self.declare_parametric_builtins();
        self.set_builtin_fields(Type::EXPR, &[("head", Type::SYMBOL), ("args", Type::VECTOR_ANY)]);
        self.set_builtin_fields(Type::QUOTE_NODE, &[("value", Type::ANY)]);
        self.set_builtin_fields(Type::LINE_NUMBER_NODE, &[("line", Type::INT64), ("file", Type::ANY)]);
        self.set_builtin_fields(Type::GLOBAL_REF, &[("mod", Type::MODULE), ("name", Type::SYMBOL)]);
        self.set_builtin_fields(Type::BOX, &[("contents", Type::ANY)]);
        self.set_builtin_fields(Type::KEYWORDS, &[("values", Type::NT)]);
        self.set_builtin_fields(Type::CONTEXT, &[("overlays", Type::T)]);
    }

    fn declare_parametric_builtins(&self) {
        let var = |name, upper| self.var(self.symbols.intern(name), Type::BOTTOM, upper);
        let t = var("T", Type::ANY);
        let n = var("N", Type::ANY);
        self.declare_builtin("Type", Category::Abstract, &[t], Type::ANY);
        self.entry(t).singleton.set(Some(Type::TYPE_BODY));
        self.type_of_type(Type::BOTTOM);

        // The bare `Vararg` stays out of the interning table: unlike `Vararg{Any}`, it still takes an element type.
        self.add(TypeKind::Vararg { element: Type::ANY, count: None });
        let any_elements = self.vararg(Type::ANY, None);
        self.add_declaration(self.symbols.intern("Tuple"), 0, Category::Struct, Role::Type, &[], Type::TUPLE);
        self.set_supertype_unchecked(TypeName::TUPLE, Type::ANY);
        self.set_fields(TypeName::TUPLE, Vec::new(), usize::MAX);
        self.tuple(&[any_elements]);
        self.tuple(&[]);

        self.declare_builtin("AbstractArray", Category::Abstract, &[t, n], Type::ANY);
        self.declare_builtin("DenseArray", Category::Abstract, &[t, n], Type::ABSTRACT_ARRAY_BODY);
        self.declare_builtin("Array", Category::Builtin, &[t, n], Type::DENSE_ARRAY_BODY);
        self.instance(TypeName::ARRAY, &[Type::ANY, self.int_constant(1)]);

        self.declare_builtin(
            "NamedTuple",
            Category::Struct,
            &[var("names", Type::ANY), var("T", Type::TUPLE)],
            Type::ANY,
        );
        self.set_fields(TypeName::NAMED_TUPLE, Vec::new(), usize::MAX);
        self.named_tuple(&[], Type::EMPTY_TUPLE);

        self.declare_builtin("ReadOnlyVector", Category::Builtin, &[t], Type::ANY);
        self.declare_builtin("Keywords", Category::Struct, &[var("NT", Type::ANY)], Type::ANY);
        self.declare_builtin("Context", Category::Struct, &[var("Shape", Type::ANY), t], Type::ANY);
        debug_assert_eq!(self.declaration(TypeName::CONTEXT).wrapper, Type::CONTEXT, "built-in types are misnumbered");
    }

    fn declare_builtin(&self, name: &str, category: Category, params: &[Type], supertype: Type) {
        let name = self.declare(self.symbols.intern(name), 0, category, Role::Type, params);
        self.set_supertype_unchecked(name, supertype);
    }

    fn set_builtin_fields(&self, ty: Type, fields: &[(&str, Type)]) {
        let name = self.name_of(ty).expect("built-in structs have names");
        let always_set = if ty == Type::BOX { 0 } else { fields.len() };
        let fields = fields.iter().map(|&(name, ty)| Field {
            name: self.symbols.intern(name),
            ty,
            constant: false,
            is_atomic: false,
        });
        self.set_fields(name, fields.collect(), always_set);
    }
}
