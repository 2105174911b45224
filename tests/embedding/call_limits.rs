//! Limits for single calls, and the fuel that a call has used.

use std::time::{Duration, Instant};

use fourtrack::ErrorKind::{OutOfFuel, Script, Timeout};
use fourtrack::{Caller, Engine, Limits, Tier};
use futures_lite::future::{block_on, zip};

use crate::{TIERS, engine_in, fails};

const SPIN: &str = "function spin(n) s = 0; while n != 0; s = 3s + n; n -= 1 end; s end";

#[test]
fn a_calls_fuel_replaces_the_engines_and_holds_only_for_it() {
    for tier in TIERS {
        let mut engine = Engine::builder().tier(tier).fuel(100_000).build();
        engine.run(SPIN).unwrap();
        let spin = engine.function::<(i64,), i64>("spin").unwrap();
        spin.call(&mut engine.limited(Limits::new().fuel(1_000_000)), (300_000,)).unwrap();
        fails(spin.call(&mut engine, (300_000,)), OutOfFuel, "");
        fails(spin.call(&mut engine.limited(Limits::new().fuel(100)), (1000,)), OutOfFuel, "");
        assert_eq!(engine.fuel_used(), Some(100));
        spin.call(&mut engine, (1000,)).unwrap();
        assert!((1000..1100).contains(&engine.fuel_used().unwrap()));
    }
}

#[test]
fn a_first_fuel_limit_stops_code_that_was_compiled_without_one() {
    let mut engine = engine_in(Tier::Jit);
    engine.run(SPIN).unwrap();
    let spin = engine.function::<(i64,), i64>("spin").unwrap();
    spin.call(&mut engine, (10,)).unwrap();
    assert_eq!(engine.fuel_used(), None);
    fails(spin.call(&mut engine.limited(Limits::new().fuel(100_000)), (-1,)), OutOfFuel, "");
    spin.call(&mut engine, (300_000,)).unwrap();
    assert!(engine.fuel_used() >= Some(300_000));
}

#[test]
fn a_first_fuel_limit_is_refused_while_a_task_is_suspended() {
    let mut engine = Engine::new();
    engine.run("gate = Channel(0); job = @async take!(gate); yield()").unwrap();
    let limits = Limits::new().fuel(100_000);
    for _ in 0..2 {
        fails(engine.limited(limits).run("1"), Script, "build it with `fuel(u64::MAX)`");
    }
    engine.run("put!(gate, 1); wait(job)").unwrap();
    engine.limited(limits).run("1").unwrap();
}

#[test]
fn a_call_can_have_a_timeout_or_a_deadline() {
    let mut engine = Engine::new();
    let brief = Duration::from_millis(20);
    fails(engine.limited(Limits::new().timeout(brief)).run("while true end"), Timeout, "time limit of 20ms");
    let mut request = engine.limited(Limits::new().deadline(Instant::now() + brief));
    fails(block_on(request.run_async("sleep(1000)")), Timeout, "past its deadline");
    fails(request.run("1"), Timeout, "past its deadline");
    drop(request);
    engine.run("sleep(0.05)").unwrap();

    let mut engine = Engine::builder().timeout(Duration::from_millis(1)).build();
    engine.limited(Limits::new().timeout(Duration::MAX)).run("sleep(0.05)").unwrap();
}

#[test]
fn overlapping_calls_keep_their_own_limits_and_counts() {
    let mut engine = Engine::builder().fuel(100_000).build();
    engine.run(format!("{SPIN}; slowly(n) = for _ in 1:4 spin(n); sleep(0.001) end")).unwrap();
    let shared = engine.into_shared();
    let [free, paid] = [500_000, 5_000_000].map(|fuel| shared.limited(Limits::new().fuel(fuel)));
    let call = |plan: &fourtrack::SharedEngine| plan.call_async::<()>("slowly", (200_000_i64,));
    let (stopped, served) = block_on(zip(call(&free), call(&paid)));
    fails(stopped, OutOfFuel, "");
    served.unwrap();
    assert_eq!(free.fuel_used(), Some(500_000));
    assert!((800_000..1_200_000).contains(&paid.fuel_used().unwrap()));
    fails(block_on(call(&shared)), OutOfFuel, "");
}

#[test]
fn a_host_function_charges_fuel_that_no_script_can_dodge() {
    let with_search = |mut engine: Engine| {
        engine.register_fn("search", |mut caller: Caller, cost: u64| caller.burn_fuel(cost).is_ok());
        engine
    };
    let mut engine = with_search(Engine::builder().fuel(1_000_000).build());
    assert!(engine.call::<bool>("search", (900_000,)).unwrap());
    assert!(engine.fuel_used() > Some(900_000));
    fails(engine.run("try search(typemax(UInt)) catch end"), OutOfFuel, "");
    assert!(with_search(Engine::new()).eval::<bool>("search(typemax(UInt))").unwrap());
}

#[test]
fn only_a_blocking_sleep_uses_fuel() {
    let mut engine = Engine::builder().fuel(200_000).build();
    fails(engine.run("sleep(1000)"), OutOfFuel, "one unit of fuel for each microsecond");
    block_on(engine.run_async("sleep(0.25)")).unwrap();
}

#[test]
fn calls_that_make_types_take_flat_memory() {
    let mut engine = Engine::builder().memory_limit(4 << 20).build();
    engine.run("calculate(text) = eval(Meta.parse(text))").unwrap();
    let calculate = engine.function::<(&str,), i64>("calculate").unwrap();
    for _ in 0..1500 {
        assert_eq!(calculate.call(&mut engine, ("sum(x * 2 for x in 1:3)",)).unwrap(), 12);
    }
}

#[test]
fn a_shared_engine_that_is_never_idle_takes_flat_memory() {
    let shared = Engine::builder().memory_limit(4 << 20).build().into_shared();
    let client = async |pause: f64| {
        for _ in 0..400 {
            let formula = format!("sleep({pause}); sum(x * 2 for x in 1:3) + sum(x for x in 1:2)");
            assert_eq!(shared.eval_async::<i64>(formula).await.unwrap(), 15);
        }
    };
    block_on(zip(client(0.001), zip(client(0.002), client(0.003))));
}
