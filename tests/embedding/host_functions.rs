//! Host functions: dispatch, failure, panics and calls back.

use std::num::ParseIntError;
use std::sync::{Arc, Mutex};

use fourtrack::{Caller, Engine, ErrorKind, Function, Rest, Result, Tier, Value};

use crate::{TIERS, engine_in, fails};

#[test]
fn signatures_share_a_name() {
    let mut engine = Engine::new();
    engine.register_fn("kind", |_: i32| "i32");
    engine.register_fn("kind", |_: i64| "i64");
    engine.register_fn("kind", |_: f64| "f64");
    engine.register_fn("kind", |_: &str| "text");
    engine.register_fn("kind", |_: Vec<String>| "texts");
    engine.register_fn("kind", |_: &[f64]| "floats");
    engine.run("kind(::Symbol) = \"script\"").unwrap();
    let kinds: Vec<String> = engine.eval(r#"map(kind, Any[Int32(1), 1, 1//2, "", [""], [1.0], :a])"#).unwrap();
    assert_eq!(kinds, ["i32", "i64", "f64", "text", "texts", "floats", "script"]);
    fails(engine.run("kind(nothing)"), ErrorKind::Script, "MethodError");
}

#[test]
fn registering_again_replaces_the_method_in_compiled_callers() {
    let mut engine = engine_in(Tier::Jit);
    engine.run("twice() = 2level()").unwrap();
    for level in [1_i64, 2] {
        engine.register_fn("level", move || level);
        assert_eq!(engine.eval::<i64>("twice()").unwrap(), 2 * level);
    }
}

#[test]
fn a_name_hides_the_library_unless_it_is_qualified_or_an_operator() {
    let mut engine = Engine::new();
    engine.register_fn("max", |_: i64, _: i64| "mine");
    engine.register_fn("Base.log", |text: &str| text.len());
    engine.register_fn("+", |a: &str, b: &str| format!("{a}{b}"));
    let results = engine.eval::<(String, i64, i64, f64, String, i64)>(
        r#"max(1, 2), maximum([1, 2]), log("abc"), log(1), "a" + "b", 1 + 1"#,
    );
    assert_eq!(results.unwrap(), ("mine".into(), 2, 3, 0.0, "ab".into(), 2));
}

#[test]
fn the_next_call_reports_a_mistake_in_registration() {
    let mut engine = Engine::new();
    engine.register_fn("two words", || ());
    engine.register_fn("fine", || 1_i64);
    fails(engine.run("1"), ErrorKind::Script, "cannot register `two words`");
    engine.run("taken = fine()").unwrap();
    engine.register_fn("taken", || ());
    fails(engine.run("1"), ErrorKind::Script, "taken");
    engine.register_fn("spread", |_: Rest<i64>, _: i64| ());
    fails(engine.run("1"), ErrorKind::Script, "only the last parameter");
}

#[test]
fn an_argument_that_does_not_fit_is_an_exception() {
    let mut engine = Engine::new();
    engine.register_fn("volume", |level: u8| level);
    assert!(engine.eval::<bool>("try volume(256) catch e; e isa ConversionError end").unwrap());
    fails(engine.run("volume(-1)"), ErrorKind::Conversion, "script:1");
}

#[test]
fn an_error_can_be_caught_and_keeps_its_rust_value() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.register_fn("number", |text: &str| text.parse::<i64>());
        assert_eq!(
            engine.eval::<String>(r#"try number("") catch e; e.msg end"#).unwrap(),
            "cannot parse integer from empty string"
        );
        let error = fails(
            engine.run("read_one() = try number(\"x\") finally GC.gc() end\nread_one()"),
            ErrorKind::Script,
            "HostError: invalid digit",
        );
        assert!(error.downcast_ref::<ParseIntError>().is_some());
        assert_eq!(error.frames().iter().map(|frame| frame.line).collect::<Vec<_>>(), [1, 2]);
    }
}

#[test]
fn a_panic_is_contained_even_under_machine_code() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.register_fn("fragile", |n: i64| if n == 50_000 { panic!("snapped at {n}") } else { n });
        engine.run("total(n) = (s = 0; for i in 1:n; s += try fragile(i) catch; 0 end; end; s)").unwrap();
        fails(engine.run("total(100_000)"), ErrorKind::Panic, "snapped at 50000");
        assert_eq!(engine.stats().compiled.is_empty(), tier == Tier::Interp || !cfg!(feature = "jit"));
        assert_eq!(engine.eval::<i64>("total(4)").unwrap(), 10);
    }
}

#[test]
fn an_exception_passes_through_a_host_function_unchanged() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.register_fn("through", |mut caller: Caller, f: Value| f.call::<Value>(&mut caller, ()));
        engine.run("inner() = throw(KeyError(:k))\nouter() = through(inner)").unwrap();
        assert!(engine.eval::<bool>("try outer() catch e; e.key === :k end").unwrap());
        let error = fails(engine.call::<()>("outer", ()), ErrorKind::Script, "KeyError");
        assert_eq!(error.frames().iter().map(|frame| &*frame.function).collect::<Vec<_>>(), ["inner", "outer"]);
    }
}

#[test]
fn endless_recursion_through_the_host_is_an_error() {
    let mut engine = Engine::builder().memory_limit(8 << 20).build();
    engine.register_fn("ping", |mut caller: Caller| caller.call::<i64>("pong", ()));
    fails(engine.run("pong() = ping() + 1; pong()"), ErrorKind::Script, "StackOverflowError");
}

#[test]
fn the_host_keeps_script_closures() {
    type Handler = Function<(i64,), i64>;
    let handlers: Arc<Mutex<Vec<Handler>>> = Arc::default();
    let mut engine = Engine::new();
    let kept = handlers.clone();
    engine.register_fn("on_tick", move |handler: Function<(i64,), i64>| kept.lock().unwrap().push(handler));
    engine.run("let seen = Int[]; on_tick() do n; sum(push!(seen, n)) end end").unwrap();
    let totals = [1, 2, 3].map(|n| {
        engine.collect_garbage();
        handlers.lock().unwrap()[0].call(&mut engine, (n,)).unwrap()
    });
    assert_eq!(totals, [1, 3, 6]);
}

#[test]
fn a_host_function_evaluates_and_sees_what_that_defines() {
    let mut engine = Engine::new();
    engine.register_fn("plugin", |mut caller: Caller, source: &str| -> Result<i64> {
        caller.eval::<()>(source)?;
        caller.call("answer", ())
    });
    assert_eq!(engine.eval::<i64>(r#"load() = plugin("answer() = 42"); load()"#).unwrap(), 42);
    fails(engine.run(r#"plugin("answer( = 1")"#), ErrorKind::Syntax, "ParseError");
}
