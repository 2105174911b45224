//! Compiling in the background, and ahead of time.
#![cfg(feature = "jit")]

use fourtrack::{Engine, ErrorKind, Overlay, Tier};

const SCRIPT: &str = "
    @noinline damping(speed) = exp(-speed) / 2
    step(speed, n) = sum(k -> damping(speed * k), 1:n) + length(string(n))";

fn is_compiled(engine: &Engine, name: &str) -> bool {
    engine.stats().compiled.iter().any(|code| code.starts_with(name))
}

fn in_background() -> Engine {
    Engine::builder().compile_in_background(true).build()
}

#[test]
fn code_that_is_compiled_in_the_background_gives_the_same_results_throughout() {
    let mut engine = in_background();
    engine.run(SCRIPT).unwrap();
    let step = engine.function::<(f64, i64), f64>("step").unwrap();
    let expected = step.call(&mut engine, (0.5, 3)).unwrap();
    while !is_compiled(&engine, "step(") {
        assert_eq!(step.call(&mut engine, (0.5, 3)).unwrap(), expected);
    }
    assert_eq!(step.call(&mut engine, (0.5, 3)).unwrap(), expected);
    assert!(engine.stats().refused.is_empty());
}

#[test]
fn a_running_loop_moves_to_code_from_the_background() {
    let script = "function spin() turns = 0; while current_tier() == :interp turns += 1 end; turns end; spin()";
    assert!(in_background().eval::<i64>(script).unwrap() > 1000);
}

#[test]
fn a_redefinition_in_the_middle_of_a_compilation_takes_effect() {
    let mut engine = in_background();
    engine.run("rate() = 0; cost(n) = sum(k -> rate() * k + length(string(k)), 1:n)").unwrap();
    let cost = engine.function::<(i64,), i64>("cost").unwrap();
    for rate in 0..40 {
        engine.run(format!("rate() = {rate}")).unwrap();
        for _ in 0..100 * rate {
            assert_eq!(cost.call(&mut engine, (3,)).unwrap(), 6 * rate + 3);
        }
    }
}

#[test]
fn engines_can_be_dropped_while_the_thread_compiles_for_them() {
    for calls in [2_100, 3_000, 6_000, 12_000] {
        let mut engine = in_background();
        engine.run(SCRIPT).unwrap();
        assert!(engine.eval::<f64>(format!("sum(_ -> step(0.5, 2), 1:{calls})")).unwrap() > 0.0);
    }
}

#[test]
fn under_a_fuel_limit_code_is_compiled_as_soon_as_it_is_hot() {
    let turns = |is_in_background| {
        let mut engine = Engine::builder().fuel(100_000_000).compile_in_background(is_in_background).build();
        engine.eval::<i64>("let turns = 0; while current_tier() == :interp turns += 1 end; turns end").unwrap()
    };
    assert_eq!(turns(true), turns(false));
}

#[test]
fn a_handle_is_compiled_ahead_of_time_with_its_callees_and_nothing_runs() {
    let mut engine = Engine::builder().tier(Tier::Manual).capture_output().build();
    engine.run(SCRIPT).unwrap();
    engine.run("tick(speed) = (print(current_tier()); step(speed, 2))").unwrap();
    let tick = engine.function::<(f64,), f64>("tick").unwrap();
    tick.precompile(&mut engine, (0.0,)).unwrap();
    assert!(is_compiled(&engine, "tick(::Float64)") && is_compiled(&engine, "damping(::Float64)"));
    assert_eq!(engine.take_output(), "");
    tick.call(&mut engine, (1.0,)).unwrap();
    assert_eq!(engine.take_output(), "jit");
}

#[test]
fn a_script_compiles_ahead_of_time_too() {
    let mut engine = Engine::new();
    engine.run("halve(x) = x / 2").unwrap();
    assert!(engine.eval::<bool>("precompile(halve, (Float64,)) && !precompile(halve, ())").unwrap());
    assert!(is_compiled(&engine, "halve"));
}

#[test]
fn a_handle_under_an_overlay_is_compiled_under_it() {
    let mut engine = Engine::new();
    engine.run("age(born) = time() - born").unwrap();
    let frozen = engine.register_overlay(Overlay::new("Frozen").overdub("time", || 60.0)).unwrap();
    let age = engine.function::<(f64,), f64>("age").unwrap().under(&frozen);
    age.precompile(&mut engine, (0.0,)).unwrap();
    assert!(is_compiled(&engine, "age(::Float64) with Frozen"));
    assert_eq!(age.call(&mut engine, (10.0,)).unwrap(), 50.0);
}

#[test]
fn precompiling_a_call_without_a_method_is_its_error() {
    let mut engine = Engine::new();
    engine.run("half(n::Int) = n ÷ 2").unwrap();
    let half = engine.function::<(&str,), i64>("half").unwrap();
    let error = half.precompile(&mut engine, ("ten",)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Script);
    assert!(error.message().contains("no method matching half(::String)"), "{error}");
}
