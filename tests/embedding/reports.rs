//! The reports of uncaught errors, which are the same in every tier.

use std::time::Duration;

use fourtrack::{Builder, Engine, Script};

use crate::{TIERS, engine_in};

/// Each source, followed by its report.
fn reports(sources: &[&str]) -> String {
    let report = |source: &&str| {
        let [first, others @ ..] =
            TIERS.map(|tier| engine_in(tier).run(Script::new("song.jl", *source)).unwrap_err().to_string());
        for other in others.iter() {
            assert_eq!(*other, first);
        }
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
        "pan(::Int) = 1\npan(::Char) = 2\npan(::Symbol) = 3\npan(::Bool) = 4\npan(0.5)",
        "tempo = 120\ntempo(2)",
    ]));
}

#[test]
fn names() {
    insta::assert_snapshot!(reports(&[
        "function describe(count)\n    return cuont + 1\nend\ndescribe(1)",
        "pritnln(1)",
        "@printf(\"%d\", 1)",
        "Random.seed!(1)",
        "pointer([1])",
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

#[test]
fn library_exceptions() {
    insta::assert_snapshot!(reports(&[
        "Dict(:a => 1)[:b]",
        "Int8(300)",
        "share(n) = 12 ÷ n\nshare(0)",
        "if 1\nend",
        "level(x) = x::Int\nlevel(0.5)",
        "play(; volume) = volume\nplay()",
        "struct Track title end\nTrack(1).title = 2",
        "Vector{Symbol}(undef, 1)[1]",
        "\"é\"[2]",
        "[1, 2] + [1, 2, 3]",
        "parse(Int, \"four\")",
        "factorial(21)",
        "tracks = 5\n@assert tracks <= 4",
    ]));
}

#[test]
fn errors_in_code_that_makes_code() {
    insta::assert_snapshot!(reports(&[
        "macro loud(x)\n    error(\"too loud\")\nend\nplay() = @loud 11",
        "macro loud(x) x end\n@loud 1 2",
        "@generated size_of(x) = error(\"no size\")\nsize_of(1)",
        "include_string(Main, \"x = 1\\nerror(:late)\", \"verse.jl\")",
        "include_string(Main, \"x = (1\", \"verse.jl\")",
        "struct Mute <: Overlay end\nprehook(::Mute, ::typeof(sin), x) = error(\"muted\")\nwave(x) = sin(x)\n@with Mute() wave(1.0)",
    ]));
}

#[test]
fn calls_that_cannot_be_differentiated_or_traced() {
    insta::assert_snapshot!(reports(&[
        "using Derivatives\n@primitive clip(x) = x / 2\nloud(x) = 2 * clip(x)\nderivative(loud, 1.0)",
        "using Derivatives\n@primitive peak(xs) = xs[1]\nloud(xs) = 2 * peak(xs)\ngradient(loud, [1.0])",
        "using Tapes\ninner(x) = trace(sin, x)\ntrace(inner, 1.0)",
    ]));
}

#[test]
fn input_past_the_limits() {
    let deep_syntax = format!("{}1{}", "(\n".repeat(1001), ")".repeat(1001));
    let report = |source: &str| Engine::new().run(Script::new("song.jl", source)).unwrap_err().to_string();
    let deep_macro = report("macro again() :(1 + @again) end\n@again");
    let deep_type = report("foldl((T, _) -> Vector{T}, 1:2000; init = Int)");
    insta::assert_snapshot!([report(&deep_syntax), deep_macro, deep_type, report("big(2)^(2^30)")].join("\n\n"));
}

#[test]
fn halts() {
    let report = |builder: Builder, source| {
        let mut engine = builder.build();
        let handle = engine.interrupt_handle();
        engine.register_fn("interrupt", move || handle.interrupt());
        engine.run(Script::new("song.jl", source)).unwrap_err().to_string()
    };
    let reports = [
        report(Engine::builder().fuel(10_000), "spin() = while true end\nspin()"),
        report(Engine::builder().memory_limit(16 << 20), "silence() = zeros(10^9)\nsilence()"),
        report(Engine::builder(), "function spin()\n    interrupt()\n    while true end\nend\nspin()"),
        report(Engine::builder().allow_exit(), "exit(3)"),
        report(Engine::builder(), "read(\"notes.txt\")"),
    ];
    // Where a script is when its time is up, and how deep its stack gets, depend on the machine.
    let timeout = report(Engine::builder().timeout(Duration::from_millis(20)), "while true end");
    let overflow = report(Engine::builder(), "dive(n) = dive(n + 1) + 1\ndive(0)");
    let titles = [&timeout, &overflow].map(|report| report.lines().next().unwrap().to_owned());
    insta::assert_snapshot!([&reports[..], &titles].concat().join("\n\n"));
}
