//! Snapshots of the IR that each construct is lowered to, and of the reports for code that has no meaning.

use fourtrack::{Engine, Script};

/// Each piece of code, above what `run` makes of it in a new engine.
fn side_by_side(pieces: &[&str], run: impl Fn(&mut Engine, Script) -> String) -> String {
    let entry = |code: &&str| {
        let result = run(&mut Engine::new(), Script::new("example.jl", *code));
        format!("{code}\n----\n{}\n", result.trim_end())
    };
    pieces.iter().map(entry).collect::<Vec<_>>().join("\n====\n\n")
}

/// Each piece defines one method of `f`.
fn lowered(pieces: &[&str]) -> String {
    side_by_side(pieces, |engine, script| {
        engine.run(script).unwrap();
        engine.eval("string(only(code_lowered(f, NTuple{only(methods(f)).nargs - 1,Int})))").unwrap()
    })
}

fn reports(pieces: &[&str]) -> String {
    side_by_side(pieces, |engine, script| engine.run(script).unwrap_err().to_string())
}

#[test]
fn branches_and_loops() {
    insta::assert_snapshot!(lowered(&[
        "f(a, b) = a > 0 && b > 0 ? a : b",
        "f(a, b, c) = a < b <= c",
        "function f(n)\n    while n > 1\n        n ÷= 2\n    end\n    n\nend",
        "function f(items)\n    total = 0\n    for x in items\n        x < 0 && continue\n        total += x\n    end\n    total\nend",
        "function f(n)\n    @label again\n    n -= 1\n    n > 0 && @goto again\n    n\nend",
    ]));
}

#[test]
fn variables_and_closures() {
    insta::assert_snapshot!(lowered(&[
        "function f(c)\n    c && (x = 1)\n    x\nend",
        "function f(x)\n    y::Float64 = x\n    y\nend",
        "f(n) = x -> x + n",
        "function f()\n    count = 0\n    () -> count += 1\nend",
        "function f(x)\n    global total += x\nend",
    ]));
}

#[test]
fn exceptions() {
    insta::assert_snapshot!(lowered(&[
        "f(x) = try sqrt(x) catch e; e end",
        "function f(x)\n    stage = 1\n    try\n        stage = 2\n        sqrt(x)\n    catch\n        stage\n    end\nend",
        "f(io) = try return read(io) finally close(io) end",
    ]));
}

#[test]
fn calls_and_assignments() {
    insta::assert_snapshot!(lowered(&[
        "f(x; digits = 2) = round(x; digits)",
        "f(g, xs...) = g(1, xs...)",
        "f(a) = a[end] += 1",
        "function f(pair)\n    a, b = pair\n    (; b, a)\nend",
        "f(a, b) = a .= sin.(b) .+ 1",
        "f(x::T) where {T} = \"$x is a $T\"",
    ]));
}

#[test]
fn faults_in_scopes() {
    insta::assert_snapshot!(reports(&[
        "function f()\n    local x\n    global x\nend",
        "function f()\n    local x::Int\n    local x::Float64\nend",
        "f() = (const x = 1)",
        "for i in 1:2\n    const x = i\nend",
        "function f()\n    struct A end\nend",
        "function f()\n    Base.sin(::Nothing) = 1\nend",
        "for outer i in 1:2 end",
        "_ = 1\nprintln(_)",
    ]));
}

#[test]
fn faults_in_jumps() {
    insta::assert_snapshot!(reports(&[
        "if true\n    break\nend",
        "f() = @goto nowhere",
        "function f()\n    @label twice\n    @label twice\nend",
        "function f()\n    @goto inside\n    for i in 1:2\n        @label inside\n    end\nend",
        "f(xs) = [x < 0 ? (return 0) : x for x in xs]",
    ]));
}

#[test]
fn faults_in_definitions() {
    insta::assert_snapshot!(reports(&[
        "f(x, x) = 1",
        "f(0) = 1",
        "f(xs..., y) = 1",
        "f(x = 1, y) = 1",
        "f(x::1) = 1",
        "f = 1\nf(x) = 2",
        "struct A\n    x = 1\nend",
        "struct A\n    x\n    x\nend",
        "struct A{T}\n    x::T\n    A(x) = new(x)\nend",
        "struct A <: Int end",
        "const K = 1\nK = 2",
    ]));
}

#[test]
fn faults_in_expressions() {
    insta::assert_snapshot!(reports(&[
        "1 = 2",
        "round(1.5, digits = 1, digits = 2)",
        "(a = 1, a = 2)",
        "x = $y",
        "x = xs...",
        "x = {1, 2}",
    ]));
}

#[test]
fn faults_in_macros_and_imports() {
    insta::assert_snapshot!(reports(&[
        "macro fail()\n    error(\"no\")\nend\n@fail",
        "macro again()\n    :(@again)\nend\n@again",
        "@isdefined a b",
        "module Shapes end\nusing Shapes",
        "using Base: sin\nsin(::Nothing) = 1",
    ]));
}

#[test]
fn parts_of_julia_that_are_left_out() {
    insta::assert_snapshot!(reports(&["ccall(:sin, Float64, (Float64,), 1.0)", "Ptr{Int}(0)", "using Plots",]));
}
