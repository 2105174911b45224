//! Subtyping, overlap, narrowing and joins.

use super::world::World;

const SUBTYPES: &[(&str, &str, bool)] = &[
    ("Vector{Int}", "Vector{Real}", false),
    ("Vector{Int}", "AbstractVector{<:Real}", true),
    ("Vector{Real}", "Vector{>:Int}", true),
    ("Rows", "Source{<:Vector}", true),
    ("Rows", "Source{Vector}", false),
    ("Ratio{T} where T", "Ratio", false),
    ("Span", "AbstractVector{<:Real}", true),
    ("Integer", "Union{Signed,Unsigned,Bool}", false),
    ("Tuple{Union{Int,Dog},Bool}", "Union{Tuple{Int,Bool},Tuple{Dog,Bool}}", true),
    ("Vector{Union{Int,Dog}}", "Union{Vector{Int},Vector{Dog}}", false),
    ("Tuple{T} where T<:Union{Int,Dog}", "Union{Tuple{Int},Tuple{Dog}}", true),
    ("Union{Vector{Int},Vector{Dog}}", "Vector{T} where T", true),
    ("Vector{Union{Vector{Int},Vector{Dog}}}", "Vector{Vector{T}} where T", false),
    ("Tuple{Int,Int}", "Tuple{T,T} where T", true),
    ("Tuple{T,T} where T>:Real", "Tuple{T,T} where T>:Int", false),
    ("Tuple{Vector{<:T},T,T,Int} where T", "Tuple{Vector{<:T},T,T,Real} where T", true),
    ("Tuple{Int,Bool}", "Tuple{T,T} where T", false),
    ("Tuple{Real,Real}", "Tuple{T,T} where T", false),
    ("Tuple{T,T} where T<:Real", "Tuple{S,S} where S", true),
    ("Tuple{Int,Bool,Vector{Real}}", "Tuple{T,T,Vector{T}} where T", true),
    ("Tuple{Vector,Vector}", "Tuple{Vector{T},Vector{T}} where T", false),
    ("Tuple{Vector}", "Tuple{Vector{T}} where T", true),
    ("Vector{Vector}", "Vector{Vector{T}} where T", false),
    ("Vector{Vector{<:Real}}", "Vector{<:Vector{T}} where T", false),
    ("Two{T,T} where T", "Two{A,B} where {A,B<:A}", true),
    ("Two{Int,Real}", "Two{A,B} where {A,B<:A}", false),
    ("Tuple{}", "Tuple{Vararg{Int}}", true),
    ("Tuple{Vararg{Int}}", "Tuple{Int,Vararg{Int}}", false),
    ("Tuple{Int,Vararg{Int}}", "NTuple{N,Int} where N", true),
    ("Tuple{Vararg{Real}}", "Tuple{Vararg{T}} where T", false),
    ("Tuple{Vararg{Union{Int,Dog}}}", "Union{Tuple{Vararg{Int}},Tuple{Vararg{Dog}}}", false),
    ("Tuple{Tuple,Tuple}", "Tuple{NTuple{N,Any},NTuple{N,Any}} where N", false),
    ("Vector{Tuple{Int,Int}}", "Vector{NTuple{N,Int}} where N", true),
    ("Tuple{Vector{<:Bool},Vararg{Bool}}", "Tuple{Vector{<:T},Vararg{T}} where T", true),
    ("Vector{Tuple{Vararg{Int}}}", "Vector{NTuple{N,Int}} where N", false),
    ("Tuple{Real,Real}", "Tuple{T,T} where {S<:Real,T>:S}", true),
    ("Tuple{Int,Bool}", "Tuple{T,T} where {S,T>:S}", true),
    ("Cell{Two{Union{T,Bool},T} where T}", "Cell{Two{Union{T,S},T} where T} where S", true),
    ("Cell{Two{Cell{T},T} where T}", "Cell{Two{S,T} where T} where S", false),
    ("Type{Int}", "DataType", true),
    ("Type{Vector}", "DataType", false),
    ("Type{<:Int}", "DataType", false),
    ("DataType", "Type", true),
    ("DataType", "Type{<:Real}", false),
    ("TypeofBottom", "Type{<:Real}", true),
    ("Type{Union{}}", "TypeofBottom", true),
    ("Type{Union{Int,Dog}}", "Type{Union{T,Dog}} where T", true),
];

const JOINS: &[(&str, &str, &str)] = &[
    ("Int", "Float64", "Real"),
    ("Int", "String", "Any"),
    ("Rows{Int}", "Rows{Dog}", "Rows"),
    ("Cell{Int}", "Crate", "Source{Int64}"),
    ("Vector{Int}", "Matrix{Int}", "Array{Int64}"),
    ("Two{Int,Dog}", "Two{Bool,Dog}", "Two{A, Dog} where A"),
    ("Tuple{Int,Int}", "Tuple{Int,Bool}", "Tuple{Int64, Integer}"),
    ("Tuple{Int}", "Tuple{Int,Float64,Bool}", "Tuple{Int64, Vararg{Real}}"),
    ("Type{Int}", "Type{Dog}", "Type"),
    ("Union{Dog,Int}", "Int", "Union{Dog, Int64}"),
    ("Union{Int,Bool}", "Float64", "Real"),
];

#[test]
fn subtypes() {
    let world = World::new();
    for &(a, b, expected) in SUBTYPES {
        assert_eq!(world.types.is_subtype(world.ty(a), world.ty(b)), expected, "{a} <: {b}");
    }
}

#[test]
fn joins() {
    let world = World::new();
    for &(a, b, expected) in JOINS {
        assert_eq!(world.show(world.types.typejoin(world.ty(a), world.ty(b))), expected, "{a} and {b}");
    }
}

#[test]
fn narrowing() {
    let world = World::new();
    for (a, b, expected) in [
        ("Union{Int,Dog,Nothing}", "Real", "Int"),
        ("Real", "Union{Int,Dog}", "Int"),
        ("Any", "Vector", "Vector"),
        ("Real", "Animal", "Union{}"),
        ("Vector{<:Real}", "AbstractVector{Dog}", "Union{}"),
        ("Rows", "Source{Int}", "Union{}"),
        ("Tuple{Int,Any}", "Tuple{Any,Dog}", "Tuple{Int,Dog}"),
        ("Tuple{Any}", "Tuple{Any,Any,Vararg}", "Union{}"),
        ("DataType", "Type{<:Real}", "DataType"),
    ] {
        assert_eq!(world.types.narrow(world.ty(a), world.ty(b)), world.ty(expected), "{a} and {b}");
    }
    assert_eq!(world.types.subtract(world.ty("Union{Int,Bool,Dog}"), world.ty("Real")), world.ty("Dog"));
}
