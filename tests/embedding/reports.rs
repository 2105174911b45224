//! The reports of uncaught errors, which are the same in every tier.

use fourtrack::Script;

use crate::{TIERS, engine_in};

/// Each source, followed by its report.
fn reports(sources: &[&str]) -> String {
    let report = |source: &&str| {
        let [first, others @ ..] =
            TIERS.map(|tier| engine_in(tier).run(Script::new("song.jl", *source)).unwrap_err().to_string());
        others.iter().for_each(|other| assert_eq!(*other, first));
        format!("{source}\n---\n{first}\n")
    };
    sources.iter().map(report).collect::<Vec<_>>().join("\n==========\n")
}

#[test]
fn frames() {
    insta::assert_snapshot!(reports(&[
        "at(v, i) = v[i]\nfunction scan(v)\n    for i in 1:100_000\n        at(v, i ÷ 9_000 + 1)\n    end\nend\nscan(ones(10))",
        "map([4, -4]) do x\n    sqrt(x)\nend",
        "down(n) = n == 0 ? error(\"bottom\") : down(n - 1)\ndown(1000)",
        "even(n) = n == 0 ? throw(:done) : odd(n - 1)\nodd(n) = even(n - 1)\neven(1000)",
        "for x in nothing\n    println(x)\nend",
    ]));
}

#[test]
fn method_errors() {
    insta::assert_snapshot!(reports(&[
        "mix(a::Int, b::Real) = 1\nmix(a::String, b::String, c) = 2\nmix() = 3\nmix(1, \"loud\")",
        "same(a::T, b::Vector{T}) where {T<:Real} = 1\nsame(1, [1.5])",
        "both(a::Int, b) = 1\nboth(a, b::Int) = 2\nboth(1, 2)",
        "play(song; volume = 1) = 1\nplay(1; volme = 2)",
        "run_new() = (@eval fresh(x::Int) = 1; fresh(1))\nfresh() = 0\nrun_new()",
        "tempo = 120\ntempo(2)",
    ]));
}

#[test]
fn names() {
    insta::assert_snapshot!(reports(&[
        "function describe(count)\n    return cuont + 1\nend\ndescribe(1)",
        "pritnln(1)",
        "@printf(\"%d\", 1)",
        "Channel(1)",
        "score = 0\nbump() = score += 1\nbump()",
        "struct Track title; seconds end\nTrack(1, 2).secnods",
    ]));
}

#[test]
fn own_exceptions() {
    insta::assert_snapshot!(reports(&[
        "struct Jam <: Exception end\nBase.showerror(io::IO, ::Jam) = print(io, \"the tape is stuck\")\nthrow(Jam())",
        "struct Jam <: Exception at::Int end\nBase.showerror(::IO, ::Jam) = error(\"worse\")\nthrow(Jam(3))",
    ]));
}
