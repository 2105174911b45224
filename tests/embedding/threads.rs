//! Engines and threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use fourtrack::{Engine, Error, ErrorKind, Function, InterruptHandle, Script, Value};

use crate::{TIERS, engine_in, fails};

#[test]
fn the_types_cross_threads_as_promised() {
    fn sends<T: Send + 'static>() {}
    fn shares<T: Send + Sync + 'static>() {}
    sends::<(Engine, fourtrack::Builder, fourtrack::Overlay, Function<(i64,), i64>)>();
    shares::<(Error, Value, InterruptHandle, Script)>();

    let mut engine = Engine::new();
    engine.run("count = 0; bump() = (global count += 1)").unwrap();
    for expected in 1..=3 {
        let count;
        (count, engine) =
            thread::spawn(move || (engine.eval::<i64>("GC.gc(); bump()").unwrap(), engine)).join().unwrap();
        assert_eq!(count, expected);
    }
}

#[test]
fn recursion_does_not_depend_on_the_hosts_stack() {
    let on_small_stack = || {
        for tier in TIERS {
            let mut engine = engine_in(tier);
            assert_eq!(
                engine.eval::<i64>("depth(n) = n == 0 ? 0 : 1 + depth(n - 1); depth(100_000)").unwrap(),
                100_000
            );
            fails(engine.run("depth(-1)"), ErrorKind::Script, "StackOverflowError");
            let nested = |depth| format!("deep() = {}1{}", "[".repeat(depth), "]".repeat(depth));
            engine.run(nested(900)).unwrap();
            fails(engine.run(nested(100_000)), ErrorKind::Syntax, "nested");
        }
    };
    thread::Builder::new().stack_size(256 << 10).spawn(on_small_stack).unwrap().join().unwrap();
}

#[test]
fn sixteen_threads_make_and_drop_engines() {
    thread::scope(|scope| {
        for id in 0..16_i64 {
            scope.spawn(move || {
                for tier in TIERS {
                    let mut engine = engine_in(tier);
                    engine.set_global("id", id).unwrap();
                    assert_eq!(
                        engine.eval::<i64>("struct Own x end; sum(Own(id).x for _ in 1:5000)").unwrap(),
                        5000 * id
                    );
                }
            });
        }
    });
}

#[test]
fn a_host_function_runs_another_engine() {
    let mut outer = Engine::new();
    outer.register_fn("isolated", |source: &str| Engine::builder().fuel(1_000_000).build().eval::<i64>(source));
    assert_eq!(outer.eval::<i64>(r#"x = 1; x + isolated("GC.gc(); x = 10")"#).unwrap(), 11);
    fails(outer.run(r#"isolated("x")"#), ErrorKind::Script, "HostError: UndefVarError");
    assert!(outer.eval::<bool>(r#"try isolated("while true end") catch e; e isa HostError end"#).unwrap());
}

#[test]
fn a_parallel_loop_runs_none_of_the_hosts_jobs() {
    let pool = rayon_core::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let has_run = Arc::new(AtomicBool::new(false));
    let flag = has_run.clone();
    let ran_too_soon = pool.install(|| {
        rayon_core::spawn(move || flag.store(true, Ordering::Relaxed));
        let script = "
            roots!(v) = for i in eachindex(v) v[i] = sin(i) end
            v = zeros(200_000)
            for _ in 1:20 @with ParallelLoop() roots!(v) end";
        Engine::new().run(script).unwrap();
        has_run.load(Ordering::Relaxed)
    });
    assert!(!ran_too_soon);
}
