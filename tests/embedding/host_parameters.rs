//! Keywords, optional and variadic arguments, symbols and iterators, in both directions.

use std::cell::RefCell;
use std::collections::BTreeMap;

use fourtrack::{Caller, Engine, ErrorKind, Iter, Keywords, Overlay, Rest, Splat, Symbol, Value};
use serde::{Deserialize, Serialize};

use crate::host_types::Point;
use crate::{TIERS, engine_in, fails, holds};

#[derive(Serialize, Deserialize)]
struct Style {
    width: Option<usize>,
    #[serde(default)]
    loud: bool,
}

#[test]
fn a_host_function_takes_keywords() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.register_fn("label", |Keywords(style): Keywords<Style>, text: &str, Rest(more): Rest<i64>| {
            format!("{text:>0$}{1}{more:?}", style.width.unwrap_or(0), if style.loud { "!" } else { "" })
        });
        engine.register_fn("total", |Keywords(all): Keywords<BTreeMap<String, i64>>| all.values().sum::<i64>());
        engine.run("struct Plain <: Overlay end; wide(text) = label(text, 1; width = 3)").unwrap();
        holds(
            &mut engine,
            r#"label("a") == "a[]" && label("a"; loud = true) == "a![]" && wide("a") == "  a[1]"
            (@with Plain() wide("a")) == "  a[1]" && total(a = 1, b = 2) == 3 && total() == 0"#,
        );
        fails(engine.run(r#"label("a"; colour = 1)"#), ErrorKind::Script, "has no keyword `colour`");
        fails(engine.run(r#"label("a"; width = -1)"#), ErrorKind::Conversion, "for the keywords of `label`");
    }
}

#[test]
fn the_host_passes_keywords_and_any_number_of_arguments() {
    let mut engine = Engine::new();
    engine.run("echo(args...; keywords...) = string(args, ' ', values(keywords))").unwrap();
    let style = || Keywords(Style { width: Some(2), loud: true });
    let overlay = engine.register_overlay(Overlay::new("Plain")).unwrap();
    let echo = engine.function::<(Splat<Vec<i64>>, Keywords<Style>), String>("echo").unwrap();
    for echo in [echo.under(&overlay), echo] {
        assert_eq!(echo.call(&mut engine, (Splat(vec![]), style())).unwrap(), "() (width = 2, loud = true)");
        assert_eq!(echo.call(&mut engine, (Splat(vec![1, 2]), style())).unwrap(), "(1, 2) (width = 2, loud = true)");
    }
    let map = Keywords(BTreeMap::from([("k", 1)]));
    assert_eq!(engine.call::<String>("echo", (map, "a")).unwrap(), r#"("a",) (k = 1,)"#);
    assert_eq!(engine.call::<f64>("sqrt", (4.0, Keywords(BTreeMap::<String, i64>::new()))).unwrap(), 2.0);
    let words = Splat((0..100).map(|number| number.to_string()));
    assert_eq!(engine.call::<String>("string", (words,)).unwrap().len(), 190);
    fails(engine.call::<()>("echo", (style(), style())), ErrorKind::Script, "only one `Keywords`");
}

#[test]
fn options_at_the_end_may_be_left_out() {
    let mut engine = Engine::new();
    engine.register_fn("greet", |name: &str, title: Option<&str>, at: Option<&Point>, times: Option<u8>| {
        format!("{name} {title:?} {:?} {times:?}", at.map(|point| point.x))
    });
    engine.register_fn("level", |_: Value| "own");
    engine.register_fn("level", |_: i64, _: Option<i64>| "optional");
    engine.register_fn("sum", |_: &Point, more: Option<i64>| more.unwrap_or(-1));
    holds(
        &mut engine,
        r#"greet("a") == "a None None None" && greet("a", nothing, Point(1, 2), 3) == "a None Some(1) Some(3)"
        greet("a", "b") == "a Some(\"b\") None None" && level(1) == "own" && sum(Point(0, 0)) == -1"#,
    );
    fails(engine.run("greet()"), ErrorKind::Script, "MethodError");
    let definitions = engine.definitions();
    assert!(definitions.contains("::Union{Nothing, Integer} = nothing)"));
    Engine::new().check(definitions).unwrap();
}

#[test]
fn errors_name_the_function_and_its_parameters() {
    let mut engine = Engine::new();
    engine.register_fn("volume", |_: &str, level: u8| level).parameters(["channel", "level"]);
    engine.register_fn("bytes", |_: i64, Rest(all): Rest<u8>| all);
    let message = |engine: &mut Engine, call: &str| engine.run(call).unwrap_err().message().to_owned();
    assert!(message(&mut engine, r#"volume("a", -1)"#).ends_with("Int64 -1, for the argument `level` of `volume`"));
    assert!(message(&mut engine, "bytes(0, 1, 300)").ends_with("for argument 3 of `bytes`"));
    fails(engine.run("volume(1, 1)"), ErrorKind::Script, "volume(!channel::AbstractString, level::Integer)");
}

#[test]
fn a_new_function_leaves_other_calls_to_the_library() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.register_fn("log", |text: &str| text.len());
        engine.register_fn("round", |_: &str| ());
        holds(&mut engine, r#"log("abc") == 3 && log(1.0) == 0 && log(2, 8) == 3 && round(1.26; digits = 1) == 1.3"#);
        fails(engine.run(r#"Base.log("abc")"#), ErrorKind::Script, "MethodError");
    }
}

#[test]
fn a_closure_in_a_cell_may_change_its_state() {
    let mut engine = Engine::new();
    let mut count = 0_i64;
    engine.register_fn(
        "tick",
        RefCell::new(move |mut caller: Caller, then: Value| {
            count += 1;
            then.call::<()>(&mut caller, ()).map(|()| count)
        }),
    );
    holds(&mut engine, "tick(() -> 0) == 1 && tick(() -> 0) == 2");
    fails(engine.run("tick(() -> tick(() -> 0))"), ErrorKind::Script, "cannot be called while it runs");
}

#[test]
fn symbols_pass_both_ways() {
    let mut engine = Engine::new();
    engine.register_fn("mode", |Symbol(name): Symbol| Symbol(name + "er"));
    holds(&mut engine, "mode(:fast) === :faster");
    assert_eq!(engine.call::<Symbol>("mode", (Symbol::from("slow"),)).unwrap().0, "slower");
}

#[test]
fn a_rust_iterator_is_lazy_and_loses_no_item() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.register_fn("naturals", || Iter(1_i64..));
        engine.register_fn("numbers", |texts: Vec<String>| Iter(texts.into_iter().map(|text| text.parse::<u8>())));
        engine.run("first_natural() = first(naturals())").unwrap();
        holds(&mut engine, "first_natural() == 1");
        holds(
            &mut engine,
            r#"ns = naturals(); !isempty(ns) && first(ns, 2) == [1, 2] && first(ns) == 3
            found = collect(numbers(["1", "2"])); found == [1, 2] && found isa Vector{UInt8} && isempty(numbers([]))"#,
        );
        fails(engine.run(r#"sum(numbers(["1", "x"]))"#), ErrorKind::Script, "invalid digit");
        assert_eq!(engine.call::<String>("join", (Iter([Some('a'), None]),)).unwrap(), "anothing");
    }
    let mut engine = Engine::builder().fuel(1_000_000).build();
    assert_eq!(engine.call::<i64>("sum", (Iter(1_i64..),)).unwrap_err().kind(), ErrorKind::OutOfFuel);
}

#[test]
fn no_call_gets_past_a_guard() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.run("transfer(n, more...; fee = 0) = n").unwrap();
        let limit = |n: i64| if n > 10 { Err("over the limit") } else { Ok(()) };
        engine.register_overlay(Overlay::new("Policy").guard("transfer", limit)).unwrap();
        holds(&mut engine, "(@with Policy() transfer(3.0; fee = 1)) === 3.0");
        for (args, text) in [
            ("11", "over the limit"),
            ("11.0", "over the limit"),
            ("11; fee = 1", "over the limit"),
            ("10.5", "for argument 1 of `transfer`"),
            ("11, 0", "cannot check a call with 2 arguments"),
        ] {
            let error = engine.run(format!("@with Policy() transfer({args})")).unwrap_err();
            assert!(error.message().contains(text), "{args} gives {error}");
        }
    }
}
