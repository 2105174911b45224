//! `Engine::check`, and the questions that a console asks.

use fourtrack::{Engine, ErrorKind};

use crate::fails;

#[test]
fn a_check_runs_and_defines_nothing() {
    let mut engine = Engine::builder().capture_output().build();
    engine.check("using Printf; println(1); const x = 1; f() = x; macro loud() println(2) end; @loud").unwrap();
    assert_eq!(engine.take_output(), "");
    assert!(!engine.eval::<bool>("any(name -> isdefined(Main, name), (:x, :f, Symbol(\"@printf\")))").unwrap());
}

#[test]
fn every_kind_of_definition_counts_wherever_it_stands() {
    let script = r#"
        using Printf
        early() = later(Point(1), LIMIT, total, red, made, Inner.helper(), @isdefined(optional) && optional)
        struct Point{T} x::T end
        const LIMIT = 1
        reset() = (global total = 0)
        later(args...) = [@sprintf("%d", n) for n in args if n > 0]
        @enum Colour red green
        macro make(name) :($(esc(name)) = 1) end
        @make made
        module Inner
            helper() = Inner.other()
            other() = 1
        end
    "#;
    Engine::new().check(script).unwrap();
}

#[test]
fn all_faults_are_reported_in_order() {
    let script =
        "area(r) = 2pie * r\nbreak\nmodule M\n  f() = area(1)\nend\n@sprintf(\"\")\nmean_of(xs) = lenght(xs) + pie";
    let error = fails(Engine::new().check(script), ErrorKind::Syntax, "`pie` is not defined");
    assert_eq!(error.frames().iter().map(|frame| frame.line).collect::<Vec<_>>(), [1, 2, 4, 6, 7]);
    insta::assert_snapshot!(error);
}

#[test]
fn names_are_not_questioned_where_code_may_define_any() {
    for script in [
        "include(\"lib.jl\"); from_lib()",
        "for op in (:a, :b) @eval $(Symbol(op, 1))() = 1 end; a1()",
        "module M export f; f() = 1 end; using .M; f()",
    ] {
        Engine::new().check(script).unwrap();
    }
}

#[test]
fn help_covers_the_library_types_and_variables() {
    let mut engine = Engine::new();
    engine.run("\"A song.\"\nstruct Song title::String end\nvolume = 11").unwrap();
    for (name, text) in [
        ("sprint", "calls `f(io, args...)`"),
        ("@sprintf", "method"),
        ("Song", "A song.\n\nSong <: Any"),
        ("volume", "variable of type Int64"),
        ("+", "more, which `methods` lists"),
    ] {
        let help = engine.help(name).unwrap();
        assert!(help.contains(text), "{help}");
    }
    fails(engine.help("sprnt"), ErrorKind::Script, "did you mean `sprint`?");
}

#[test]
fn each_keyword_has_help_whose_example_runs() {
    let mut engine = Engine::builder().capture_output().build();
    for keyword in fourtrack_lang::KEYWORDS.iter().chain(fourtrack_lang::SOFT_KEYWORDS) {
        assert!(!engine.help(keyword).unwrap().is_empty());
    }
    for example in engine.eval::<Vec<String>>("map(last, Docs.KEYWORD_HELP)").unwrap() {
        engine.run(example).unwrap();
    }
}
