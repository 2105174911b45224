//! Built-in types, interning, declarations and the checks of `apply`.

use super::world::World;
use crate::types::{Category, Field, Role, Type, TypeFault, TypeName};

#[test]
fn constants_are_the_types_they_name() {
    let world = World::new();
    for (ty, text) in [
        (Type::BOTTOM, "Union{}"),
        (Type::ANY, "Any"),
        (Type::UNSET, "Unset"),
        (Type::TYPE, "Type"),
        (Type::VARARG, "Vararg"),
        (Type::TUPLE, "Tuple"),
        (Type::EMPTY_TUPLE, "Tuple{}"),
        (Type::ABSTRACT_ARRAY, "AbstractArray"),
        (Type::DENSE_ARRAY, "DenseArray"),
        (Type::ARRAY, "Array"),
        (Type::VECTOR_ANY, "Vector{Any}"),
        (Type::NAMED_TUPLE, "NamedTuple"),
    ] {
        assert_eq!(world.ty(text), ty, "{text}");
        assert_eq!(world.show(ty), text);
    }
    // Scripts must not make the hidden arguments, so their types have no names to be found by.
    for (ty, text) in [(Type::KEYWORDS, "Keywords"), (Type::CONTEXT, "Context")] {
        assert_eq!(world.types.builtin_named(text), None);
        assert_eq!(world.show(ty), text);
    }
    assert_eq!(world.show(Type::EMPTY_NAMED_TUPLE), "@NamedTuple{}");
    assert_eq!(world.types.name_of(Type::FUNCTION), Some(TypeName::FUNCTION));
    assert_eq!(world.types.name_of(Type::KEYWORDS), Some(TypeName::KEYWORDS));
    assert_eq!(world.types.field_types(Type::EXPR), [Type::SYMBOL, Type::VECTOR_ANY]);
    assert_eq!(world.types.builtin_named("Dog"), None);
}

#[test]
fn equal_spellings_share_an_index() {
    let world = World::new();
    for (a, b) in [
        ("Union{Int,String}", "Union{String,Int,Union{Int}}"),
        ("Union{Int,Real,Bool}", "Real"),
        ("Tuple{Vararg{Int,2}}", "Tuple{Int,Int}"),
        ("Tuple{Vararg}", "Tuple"),
        ("Tuple{Int,Vararg{Union{}}}", "Tuple{Int}"),
        ("Vector{S} where S", "Vector"),
        ("Two{<:Any,<:Any}", "Two"),
        ("T where T<:Real", "Real"),
        ("Two{Int}{Bool}", "Two{Int,Bool}"),
        ("Cell{Tuple{T} where T}", "Cell{Tuple{Any}}"),
        ("Cell{Two{T,T} where T}", "Cell{Two{S,S} where S}"),
        ("Cell{Tuple{Union{Int,Dog}}}", "Cell{Union{Tuple{Int},Tuple{Dog}}}"),
        ("Cell{Type{Vector{T} where T<:Real}}", "Cell{Type{Vector{<:Real}}}"),
        ("Cell{TypeofBottom}", "Cell{Type{Union{}}}"),
    ] {
        assert_eq!(world.ty(a), world.ty(b), "{a} and {b}");
    }
}

#[test]
fn substitution_does_not_capture() {
    let world = World::new();
    let swapped = world.ty("Two{B} where B");
    assert!(world.types.is_equal(swapped, world.ty("Two")));
    assert_eq!(world.types.apply(swapped, &[Type::BOOL, Type::CHAR]), Ok(world.ty("Two{Bool,Char}")));
}

#[test]
fn leaves_and_concrete_types() {
    let world = World::new();
    for (text, leaf, concrete) in [
        ("Vector{Real}", true, true),
        ("Vector", false, false),
        ("Source{Int}", false, false),
        ("DataType", false, true),
        ("Type{Int}", true, false),
        ("Tuple{DataType}", true, true),
        ("Tuple{Type{Int}}", false, false),
        ("Tuple{Int,Real}", false, false),
        ("Tuple{Vararg{Int}}", false, false),
        ("NamedTuple{(:a,),Tuple{Any}}", true, true),
        ("Union{}", false, false),
    ] {
        let ty = world.ty(text);
        assert_eq!((world.types.is_leaf(ty), world.types.is_concrete(ty)), (leaf, concrete), "{text}");
    }
}

#[test]
fn apply_names_the_parameter_at_fault() {
    let world = World::new();
    world.define("Wrapped", world.ty("Cell{Ratio{T}} where T"));
    for (text, place, culprit) in [
        ("Ratio{String}", "T", "String"),
        ("Ratio{1}", "T", "1"),
        ("Wrapped{String}", "T", "String"),
        ("Nest{Int,Vector{Bool}}", "V", "Vector{Bool}"),
        ("Tuple{Vararg{Int},Int}", "non-final parameter", "Vararg{Int}"),
        ("Vararg{Int,:a}", "count", ":a"),
        ("Vector{Vararg{Int}}", "parameter", "Vararg{Int}"),
        ("NamedTuple{1,Tuple{Int}}", "names", "1"),
        ("Union{1,Int}", "", "1"),
        ("Int{Int}", "", "Int"),
    ] {
        let Err(TypeFault::Bound { var, got, .. }) = world.try_ty(text) else { panic!("{text} broke no bound") };
        assert_eq!((world.symbols.text(var), got), (place, world.ty(culprit)), "{text}");
    }
    assert!(matches!(world.try_ty("Vector{Int,1}"), Err(TypeFault::TooManyParameters { .. })));
    for text in [
        "Tuple{Union{}}",
        "NTuple{-1,Int}",
        "NTuple{9999999999,Int}",
        "NamedTuple{(:a,:a),Tuple{Int,Int}}",
        "NamedTuple{(:a,),Tuple{Int,Int}}",
    ] {
        assert!(matches!(world.try_ty(text), Err(TypeFault::Invalid(_))), "{text}");
    }
}

#[test]
fn a_declaration_may_mention_itself() {
    let world = World::new();
    let types = &world.types;
    let t = types.var(world.symbols.intern("T"), Type::BOTTOM, Type::ANY);
    let name = types.declare(world.symbols.intern("Chain"), 1, Category::Struct, Role::Type, &[t]);
    world.define("Chain", types.declaration(name).wrapper);
    world.define("T", t);

    // Answers given halfway must not stick.
    let chain = world.ty("Chain{Int}");
    let source = world.ty("Source{Chain{Int}}");
    assert!(!types.is_subtype(chain, source));
    assert_ne!(types.union(&[chain, source]), source);
    assert_eq!((types.supertype(chain), types.field_types(chain)), (Type::ANY, &[][..]));

    types.set_supertype(name, world.ty("Source{Chain{T}}")).unwrap();
    let next = Field {
        name: world.symbols.intern("next"),
        ty: world.ty("Chain{Chain{T}}"),
        constant: false,
        is_atomic: false,
    };
    types.set_fields(name, vec![next], 1);
    assert!(types.is_subtype(chain, source));
    assert_eq!(types.union(&[chain, source]), source);
    assert_eq!(types.supertype(chain), source);
    assert_eq!(types.field_types(chain), [world.ty("Chain{Chain{Int}}")]);
    assert_eq!(types.field_names(chain), [next.name]);
}

#[test]
fn refuses_invalid_supertypes() {
    let world = World::new();
    let name = world.types.declare(world.symbols.intern("New"), 1, Category::Abstract, Role::Type, &[]);
    world.define("New", world.types.declaration(name).wrapper);
    for text in ["New", "Int", "Source", "Type{Int}", "Tuple", "Union{Real,Animal}", "1"] {
        assert!(world.types.set_supertype(name, world.ty(text)).is_err(), "{text}");
    }
}
