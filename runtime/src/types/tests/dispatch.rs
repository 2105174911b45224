//! Matching calls against signatures, and the order of methods.

use Winner::{First, Neither, Second};

use super::world::World;

/// Arguments, signature and the values of its variables.
const MATCHES: &[(&str, &str, &str)] = &[
    ("(Int,Int)", "(T,T) where T", "Int64"),
    ("(Int,Bool)", "(T,T) where T", "no match"),
    ("(Vector{Real},Int,Bool)", "(Vector{T},T,T) where T", "Real"),
    ("(Vector{Int},Bool)", "(Vector{T},T) where T", "no match"),
    ("(Type{Int})", "(T) where T", "DataType"),
    ("(Type{Int},Type{Dog})", "(T,T) where T", "DataType"),
    ("(Type{Int},Type{Vector})", "(T,T) where T", "no match"),
    ("(Type{Int})", "(Type{T}) where T", "Int64"),
    ("(Type{Real},Int)", "(Type{T},T) where T", "Real"),
    ("(Tuple{DataType})", "(Tuple{Type{T}}) where T", "?"),
    ("(Nothing)", "(Union{T,Nothing}) where T", "?"),
    ("(Int)", "(Union{T,Nothing}) where T", "Int64"),
    ("(Vector{Union{Int,Nothing}})", "(Vector{Union{T,Nothing}}) where T", "Int64"),
    ("(Vector{Int})", "(Vector{Union{T,Nothing}}) where T", "no match"),
    ("()", "(Vararg{T,N}) where {T,N}", "?; 0"),
    ("(Matrix{Dog},Int,Int)", "(Array{T,N},Vararg{Int,N}) where {T,N}", "Dog; 2"),
    ("(Matrix{Dog},Int)", "(Array{T,N},Vararg{Int,N}) where {T,N}", "no match"),
    ("(Vector{Span{Int}})", "(AbstractVector{V}) where {T,V<:AbstractVector{T}}", "Int64; Span{Int64}"),
    ("(Vector{Real},Int)", "(Vector{T},S) where {T,S<:T}", "Real; Int64"),
    ("(Rows{Int})", "(Source{<:Array{T}}) where T", "Int64"),
    ("(Vector{Real})", "(Vector{T}) where T<:Real", "Real"),
    ("(Vector{Int})", "(Vector{<:T}) where T<:Int", "Int64"),
    ("(Vector{Bool})", "(Vector{T}) where T>:Int", "no match"),
    ("(NamedTuple{(:a,),Tuple{Int}})", "(NamedTuple{K}) where K", "(:a,)"),
];

#[derive(Clone, Copy, PartialEq)]
enum Winner {
    First,
    Second,
    Neither,
}

const RANKINGS: &[(&str, &str, Winner)] = &[
    ("(Dog)", "(Animal)", First),
    ("(Type{Union{}},Any)", "(Type{T},Int) where T", First),
    ("(Dog,Animal)", "(Animal,Dog)", Neither),
    ("(Vector)", "(AbstractVector{Int})", First),
    ("(AbstractVector)", "(Array{Int})", Second),
    ("(Array{Int})", "(Vector)", Second),
    ("(Two{Int})", "(Two{<:Any,Int})", Neither),
    ("(Two{T,T}) where T", "(Two{<:Real,<:Real})", Neither),
    ("(T,T) where T", "(Real,Real)", Second),
    ("(T,T) where T<:Real", "(Integer,Real)", Second),
    ("(Int,Any)", "(T,T) where T", Neither),
    ("(Union{Int,String})", "(Real)", First),
    ("(Union{Int,String})", "(Union{Int,Dog})", Neither),
    ("(Int)", "(Vararg{Int})", First),
    ("(Real)", "(Vararg{Int})", Second),
    ("(Int,Vararg{Any})", "(Any,Int)", Neither),
    ("(Int,Vararg{Any})", "(Vararg{Int})", Second),
    ("(Int,Vararg{Int})", "(Union{Int,Dog})", Neither),
    ("(Real,Vararg{String})", "(Int,Vararg{Dog})", Second),
    ("(Any,Any)", "(Vararg{T,N}) where {T,N}", First),
    ("(Array{T,N},Vararg{Int,N}) where {T,N}", "(Array,Int)", First),
    ("(Type{<:Real})", "(DataType)", First),
    ("(Type{T}) where T", "(DataType)", Second),
    ("(Type{T},T) where T", "(Type{Int},Any)", Neither),
];

#[test]
fn static_parameters() {
    let world = World::new();
    for &(args, signature, expected) in MATCHES {
        let values = world.types.match_signature(world.types.params(world.signature(args)), world.signature(signature));
        let text = |value: &Option<_>| value.map_or("?".into(), |ty| world.show(ty));
        let shown = values.map_or("no match".into(), |values| values.iter().map(text).collect::<Vec<_>>().join("; "));
        assert_eq!(shown, expected, "{args} against {signature}");
    }
}

#[test]
fn a_signature_keeps_unused_variables() {
    let world = World::new();
    let signature = world.signature("(S) where {T,S}");
    let (vars, params) = world.types.signature_params(signature);
    assert_eq!((vars.len(), params), (2, &vars[1..]));
    let dog = world.ty("Dog");
    assert_eq!(world.types.match_signature(&[dog], signature), Some(vec![None, Some(dog)]));
}

#[test]
fn matching_makes_no_types() {
    let world = World::new();
    let args = ["Type{Int}", "Vector{Dog}", "Dog", "Int"].map(|text| world.ty(text));
    let signature = world.signature("(Type{S}, Vector{T}, Union{T,Nothing}, Vararg{S,N}) where {S<:Real,T,N}");
    let next = world.types.next_type();
    assert!(world.types.match_signature(&args, signature).is_some());
    assert_eq!(world.types.next_type(), next);
}

#[test]
fn method_order() {
    let world = World::new();
    for &(first, second, winner) in RANKINGS {
        let a = world.signature(first);
        let b = world.signature(second);
        let found = (world.types.is_more_specific(a, b), world.types.is_more_specific(b, a));
        assert_eq!(found, (winner == First, winner == Second), "{first} against {second}");
    }
}
