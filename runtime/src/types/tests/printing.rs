//! Types as text.

use super::world::World;
use crate::types::{Category, Role};

const TEXTS: &[(&str, &str)] = &[
    ("Array{Int,2}", "Matrix{Int64}"),
    ("Array{Int}", "Array{Int64}"),
    ("Array{T,3} where T", "Array{T, 3} where T"),
    ("AbstractVector{<:Real}", "AbstractVector{<:Real}"),
    ("Vector{S} where S<:Real", "Vector{S} where S<:Real"),
    ("Vector{Vector{T}} where T", "Array{Vector{T}, 1} where T"),
    ("Vector{<:Vector{T}} where T", "Vector{<:Vector{T}} where T"),
    ("Two{Int}", "Two{Int64}"),
    ("Two{<:Any,Int}", "Two{<:Any, Int64}"),
    ("Two{>:Int,<:Real}", "Two{>:Int64, <:Real}"),
    ("Two{T,S} where {T<:Real,S<:Vector{T}}", "Two{T, S} where {T<:Real, S<:Vector{T}}"),
    ("Two{T,Int} where Int<:T<:Real", "Two{T, Int64} where Int64<:T<:Real"),
    ("Two{T,T} where T>:Int", "Two{T, T} where T>:Int64"),
    ("Cell{T} where T<:Vector{<:Real}", "Cell{T} where T<:(Vector{<:Real})"),
    ("Ratio{T} where T", "Ratio{T} where T"),
    ("Ratio{T} where T<:Integer", "Ratio"),
    ("Union{String,Dog,Int,Nothing,Real,Symbol}", "Union{Nothing, Dog, Real, String, Symbol}"),
    ("Union{Vector{Int},String,Two}", "Union{String, Two, Vector{Int64}}"),
    ("Union{Vector{Int},Vector{Bool},String}", "Union{Vector{Bool}, Vector{Int64}, String}"),
    ("Union{Vector{Int},Matrix{Int}}", "VecOrMat{Int64}"),
    ("Union{T,Nothing} where T", "Union{Nothing, T} where T"),
    ("Tuple{Int,Int,Int}", "Tuple{Int64, Int64, Int64}"),
    ("Tuple{Int,Int,Int,Int}", "NTuple{4, Int64}"),
    ("Tuple{Dog,Int,Int,Int,Int}", "Tuple{Dog, Vararg{Int64, 4}}"),
    ("Tuple{Int,Vararg{Any}}", "Tuple{Int64, Vararg{Any}}"),
    ("Tuple{Tuple{T,Int} where T<:Real}", "Tuple{Tuple{Real, Int64}}"),
    ("NTuple", "NTuple{N, T} where {N, T}"),
    ("NamedTuple{(:a,:b)}", "NamedTuple{(:a, :b)}"),
    ("NamedTuple{(:a,:b),Tuple{Int,Any}}", "@NamedTuple{a::Int64, b}"),
    ("NamedTuple{(:a,),<:Tuple{Real}}", "NamedTuple{(:a,), <:Tuple{Real}}"),
    ("Two{:a,-1}", "Two{:a, -1}"),
    ("Type{<:Real}", "Type{<:Real}"),
];

#[test]
fn as_julia_shows_them() {
    let world = World::new();
    for &(source, expected) in TEXTS {
        assert_eq!(world.show(world.ty(source)), expected);
    }
}

#[test]
fn functions_and_closures() {
    let world = World::new();
    for (name, role, expected) in [("area", Role::Function, "typeof(area)"), ("#1#2", Role::Closure, "var\"#1#2\"")] {
        let name = world.types.declare(world.symbols.intern(name), 1, Category::Struct, role, &[]);
        assert_eq!(world.show(world.types.declaration(name).wrapper), expected);
    }
}

#[test]
fn aliases_of_the_declaring_module() {
    let world = World::new();
    world.define("Pet", world.ty("Union{Dog,Cat}"));
    world.define("Keyed", world.ty("Two{String,V} where V"));
    world.define("Grid", world.ty("Matrix{Int}"));
    for (source, expected) in [
        ("Vector{Pet}", "Vector{Pet}"),
        ("Two{String,Int}", "Keyed{Int64}"),
        ("Keyed", "Keyed"),
        ("Two{Int,Int}", "Two{Int64, Int64}"),
        ("Grid", "Matrix{Int64}"),
    ] {
        assert_eq!(world.show(world.ty(source)), expected);
    }
}
