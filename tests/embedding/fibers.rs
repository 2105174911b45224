//! Suspended fibers between calls from the host: what they keep alive, and what becomes of them.

use std::sync::Arc;

use fourtrack::{Caller, Engine, ErrorKind, HostType, Tier, Value};

use crate::{TIERS, fails};

/// The host can tell how many of these are alive.
#[derive(HostType)]
struct Token {
    _count: Arc<()>,
}

const FIBERS: &str = r#"
    using Core: fiber_new, fiber_resume, fiber_suspend
    function hold(item)
        try
            for turn in 1:typemax(Int)
                turn > 3000 && fiber_suspend(item)
            end
        finally
            print("finally")
        end
    end
    function started(f)
        fiber = fiber_new(f)
        fiber_resume(fiber, nothing)
        return fiber
    end
"#;

fn engine_with_tokens(tier: Tier) -> (Engine, Arc<()>) {
    let mut engine = Engine::builder().tier(tier).capture_output().build();
    let count = Arc::new(());
    let weak = Arc::downgrade(&count);
    engine.register_fn("token", move || Token { _count: weak.upgrade().unwrap() });
    engine.run(FIBERS).unwrap();
    (engine, count)
}

#[test]
fn a_suspended_fiber_keeps_its_values_until_it_dies() {
    for tier in TIERS {
        let (mut engine, count) = engine_with_tokens(tier);
        engine.run("fibers = [started(() -> hold(token())) for _ in 1:20]; nothing").unwrap();
        engine.collect_garbage();
        assert_eq!(Arc::strong_count(&count), 21);
        engine.run("empty!(fibers)").unwrap();
        // The first collection finds the fibers dead, and the second what they held.
        engine.collect_garbage();
        engine.collect_garbage();
        // A stale word may keep one or two.
        assert!(Arc::strong_count(&count) <= 3, "{tier:?}");
        assert_eq!(engine.take_output(), "");
    }
}

#[test]
fn dropping_the_engine_ends_its_fibers() {
    for tier in TIERS {
        let (mut engine, count) = engine_with_tokens(tier);
        engine.run("plain = started(() -> hold(token())); unstarted = fiber_new(token)").unwrap();
        engine.run("in_eval = started(() -> eval(:(hold(token()))))").unwrap();
        drop(engine);
        assert_eq!(Arc::strong_count(&count), 1, "{tier:?}");
    }
}

#[test]
fn a_suspended_fiber_keeps_its_code_and_its_world_through_reloads() {
    for tier in TIERS {
        // Under stress, all code that may be discarded is discarded before each script.
        let mut engine = Engine::builder().tier(tier).gc_stress(true).build();
        engine.run(FIBERS).unwrap();
        engine.run("speed(x) = 1; const NAME = string(1)").unwrap();
        engine.run("race() = for turn in 1:typemax(Int); turn > 3000 && fiber_suspend((speed(turn > 3001 ? 1.5 : 1), NAME)) end").unwrap();
        engine.run("fiber = started(race)").unwrap();
        for version in 2..5 {
            engine.run(format!("speed(x) = {version}; const NAME = string({version})")).unwrap();
            engine.collect_garbage();
        }
        let mut engine = std::thread::spawn(move || engine).join().unwrap();
        assert_eq!(engine.eval::<(i64, String)>("fiber_resume(fiber, nothing)[2]").unwrap(), (1, "1".to_owned()));
        assert_eq!(engine.eval::<i64>("speed(0)").unwrap(), 4);
    }
}

#[test]
fn no_fiber_is_suspended_through_a_host_function() {
    let mut engine = Engine::new();
    engine.register_fn("call", |mut caller: Caller, f: Value| f.call::<Value>(&mut caller, ()));
    engine.run(FIBERS).unwrap();
    fails(engine.run("started(() -> call(() -> fiber_suspend(1)))"), ErrorKind::Script, "function of the host");
    assert_eq!(engine.eval::<i64>("fiber_resume(call(() -> started(() -> hold(7))), nothing)[2]").unwrap(), 7);
}

#[test]
fn limits_cover_all_fibers() {
    for tier in TIERS {
        let mut engine = Engine::builder().tier(tier).memory_limit(64 << 20).fuel(2_000_000).build();
        engine.run(FIBERS).unwrap();
        engine.run("waiting = started(() -> hold(7))").unwrap();
        fails(engine.run("started(() -> started(() -> while true end))"), ErrorKind::OutOfFuel, "fuel");
        fails(
            engine.run("let all = []; while true push!(all, started(() -> hold(1))) end end"),
            ErrorKind::OutOfMemory,
            "64 MiB",
        );
        fails(engine.run("nest() = started(nest); nest()"), ErrorKind::OutOfMemory, "64 MiB");
        engine.run("for _ in 1:50 started(() -> hold(1)) end").unwrap();
        assert_eq!(engine.eval::<i64>("fiber_resume(waiting, nothing)[2]").unwrap(), 7);
    }
}
