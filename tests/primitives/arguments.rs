//! The arguments that primitives are called with. Each is cheap to make, and dear to work on without care.

use fourtrack_runtime::Type;

pub struct Argument {
    /// A built-in type that it belongs to.
    pub ty: Type,
    pub source: &'static str,
}

pub const DEFINITIONS: &str = include_str!("definitions.jl");

macro_rules! arguments {
    ($($ty:ident: $($source:literal),+;)*) => {
        /// The first of each type is a plain one.
        pub static ARGUMENTS: &[Argument] = &[$($(Argument { ty: Type::$ty, source: $source }),+),*];
    };
}

arguments! {
    STRING: r#""a""#, r#"","^1_000_000"#, r#""a\u0301\u0316\ufdfa\1 "^100_000"#, r#""x=1\n"^250_000"#, r#""7"^1_000_000"#,
        r#""%32000d"^100_000"#, r#""(?=\\w{150}x)"^60"#, r#""("^500_000"#, r#""a" * "+a"^300_000"#;
    INT64: "1", "0", "-1", "900_000", "1 << 40", "typemax(Int)", "typemin(Int)";
    UINT64: "UInt(1)", "typemax(UInt)";
    UINT8: "0x01";
    FLOAT64: "1.0", "floatmax()", "NaN";
    BOOL: "true", "false";
    CHAR: "'a'", r"'\xff'";
    SYMBOL: ":a", r#"Symbol("a"^500_000)"#;
    MODULE: "Module()";
    ARRAY: "[1, 2]", "zeros(UInt8, 0)", "Core.array_new(Vector{UInt8}, 2_000_000)", "Core.array_new(Vector{Int}, 250_000)",
        "Core.array_new(Vector{Nothing}, 1 << 60)", r#"copies("a"^1_000_000, 17)"#, r#"twins("a"^1_000_000, 17)"#,
        "copies(shared(expression, 60), 10)", "circle()";
    READ_ONLY_VECTOR: "Core.array_new(Core.ReadOnlyVector{Int}, 2)", "Core.array_new(Core.ReadOnlyVector{Any}, 250_000)";
    TUPLE: "(1, 2)", "Core.tuple(copies(0x01, 14)...)", "shared(tuple, 60)", "deep(tuple, 990)";
    NAMED_TUPLE: "(a = 1,)", "wide_named_tuple(2000)";
    TYPE: "Vector{Int}", "Tuple{Int}", "shared(tuple_type, 60, Int)", "shared(tuple_type, 60, Real)",
        "shared(pair_type, 60, Int)", "deep(tuple_type, 990, Real)", "NTuple{20_000,Int}", "wide_union(2000)",
        "NTuple{40,Union{Int,Bool}}", "Tuple{typeof(growing),Int}";
    TYPEVAR: "Core.type_var(:T, Union{}, Any)", "Core.type_var(:T, Union{}, shared(tuple_type, 60, Real))";
    EXPR: ":(f(1))", "shared(expression, 60)", "deep(expression, 5000)", "Expr(:block, copies(:(f(1)), 14)...)",
        r#"Expr(:tuple, copies("a"^1_000_000, 10)...)"#;
    FUNCTION: "identity", "spin", "growing";
    OVERLAY: "Idle()";
    HANDLE: "Core.fiber_new(spin, 1)";
    ANY: "nothing", "shared(Node, 60)", "deep(Node, 5000)", r#"SubString("a"^1_000_000)"#;
    ANY: "only(code_lowered(growing, (Int,)))";
}
