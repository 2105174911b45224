//! Running scripts again and again frees what the old ones leave behind, and nothing else.

use fourtrack::{Engine, Tier};

use crate::TIERS;

/// It discards all compiled code before each script.
fn forgetful(tier: Tier) -> Engine {
    Engine::builder().tier(tier).gc_stress(true).build()
}

#[test]
fn reloads_of_a_hot_script_stay_within_a_memory_limit() {
    let padding = "#".repeat(3000);
    for tier in TIERS {
        let mut engine = Engine::builder().tier(tier).memory_limit(4 << 20).build();
        engine.run("total(n) = 0; twice(n) = 2total(n)").unwrap();
        let twice = engine.function::<(i64,), i64>("twice").unwrap();
        for factor in 0..150 {
            let body = format!("s = 0; for i in 1:n; s += TABLE[i] end; {padding}\n {factor}s");
            engine.run(format!("const TABLE = ones(Int, 20_000); function total(n) {body} end")).unwrap();
            assert_eq!(twice.call(&mut engine, (5000,)).unwrap(), 10_000 * factor);
        }
    }
}

#[test]
fn the_same_source_takes_memory_once() {
    let mut engine = Engine::builder().memory_limit(1 << 20).build();
    let script = format!("1 + 1 {}", "#".repeat(10_000));
    assert!((0..500).all(|_| engine.eval::<i64>(&*script).unwrap() == 2));
}

#[test]
fn an_engine_that_redefines_nothing_keeps_its_code() {
    let mut engine = Engine::builder().tier(Tier::Jit).memory_limit(8 << 20).build();
    engine.run((0..300).map(|n| format!("f{n}() = {n}\n")).collect::<String>()).unwrap();
    let mut round = || {
        for n in 0..300 {
            assert_eq!(engine.eval::<i64>(format!("f{n}()")).unwrap(), n);
        }
        (engine.stats().compiled.len(), engine.stats().collections)
    };
    let rounds = [(); 4].map(|()| round());
    assert_eq!(rounds[2], rounds[3]);
}

#[test]
fn handles_closures_and_state_outlive_their_compiled_code() {
    for tier in TIERS {
        let mut engine = forgetful(tier);
        engine.run("const STEP = [1]; counter(n) = () -> n += STEP[1]; next = counter(0)").unwrap();
        let next = engine.function::<(), i64>("next").unwrap();
        let mut twice = || [(); 2].map(|()| next.call(&mut engine, ()).unwrap());
        assert_eq!(twice(), [1, 2]);
        engine.run("const STEP = [10]; counter(n) = nothing").unwrap();
        assert_eq!(next.call(&mut engine, ()).unwrap(), 12);
        engine.run("nothing").unwrap();
        assert_eq!(next.call(&mut engine, ()).unwrap(), 22);
    }
}

#[test]
fn a_replaced_method_still_takes_the_keywords_that_the_new_one_lacks() {
    let mut engine = Engine::new();
    engine.run("f(x; scale = 1) = scale * x; f(x) = 0").unwrap();
    assert_eq!(engine.eval::<(i64, i64)>("f(2), f(2; scale = 3)").unwrap(), (0, 6));
}

#[test]
fn kept_ir_keeps_the_constants_that_were_folded_into_it() {
    let mut engine = forgetful(Tier::Auto);
    engine.run(r#"const NAME = "ab"^2; name() = NAME; ir = @code_typed optimize=true name()"#).unwrap();
    engine.run("const NAME = 0; name() = 0").unwrap();
    assert!(engine.eval::<String>(r#"others = ["cd"^2 for _ in 1:20]; string(ir)"#).unwrap().contains("abab"));
}

#[test]
#[cfg(feature = "jit")]
fn what_was_compiled_on_request_is_compiled_again() {
    let mut engine = forgetful(Tier::Manual);
    engine.run("struct Plain <: Overlay end; asked = jit(Plain(), () -> current_tier(), Tuple{})").unwrap();
    assert!(engine.eval::<bool>("(asked(), current_tier()) === (:jit, :interp)").unwrap());
}
