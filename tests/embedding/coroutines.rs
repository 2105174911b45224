//! Calls that the host resumes.

use fourtrack::{Caller, Coroutine, Engine, ErrorKind, FromValue, HostType, State, Step, Value};

use crate::tokens::Tokens;
use crate::{TIERS, engine_in, fails, holds};

fn start<T: FromValue>(engine: &mut Engine, body: &str) -> Coroutine<T> {
    let function = engine.eval::<fourtrack::Function<(), T>>(format!("() -> begin {body} end")).unwrap();
    engine.coroutine(&function, ()).unwrap()
}

#[test]
fn values_pass_both_ways_in_hot_code() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        let body = "total = 0; for _ in 1:2500 total += yield_to_host(total) end; total";
        let mut sums: Vec<Coroutine<i64>> = (0..20).map(|_| start(&mut engine, body)).collect();
        for round in 0..2500 {
            let sum = &mut sums[0];
            assert_eq!(sum.resume::<i64>(&mut engine, 2_i64).unwrap(), Step::Yielded(2 * round));
            let other = &mut sums[1 + round as usize % 19];
            assert_eq!(other.resume::<i64>(&mut engine, 1_i64).unwrap(), Step::Yielded(round / 19));
        }
        assert_eq!(sums[0].resume::<i64>(&mut engine, 2_i64).unwrap(), Step::Done(5000));
        fails(sums[0].resume::<i64>(&mut engine, ()), ErrorKind::Script, "has finished");
    }
}

#[derive(HostType)]
struct Unit {
    pub health: i64,
}

#[test]
fn a_loan_ends_when_its_resume_returns() {
    let mut engine = Engine::new();
    engine.register_type::<Unit>().unwrap();
    engine.register_fn("score", |mut score: State<i64>| *score += 1);
    let mut script: Coroutine<()> = start(
        &mut engine,
        "score(); unit = yield_to_host(); unit.health -= 1; yield_to_host(try score() catch e; e.msg end); unit.health",
    );
    let mut score = 0_i64;
    let mut unit = Unit { health: 3 };
    script.resume_with::<()>(&mut engine, &mut score, ()).unwrap();
    let Step::Yielded(refusal) = script.resume::<String>(&mut engine, &mut unit).unwrap() else { panic!() };
    assert!(refusal.contains("has not lent"));
    fails(script.resume::<()>(&mut engine, ()), ErrorKind::Script, "a call that has returned");
    assert_eq!((score, unit.health, script.is_finished()), (1, 2, true));

    let takes_unit = engine.function::<(&mut Unit,), ()>("identity").unwrap();
    fails(engine.coroutine(&takes_unit, (&mut unit,)), ErrorKind::Conversion, "lend it to each `resume`");
}

#[test]
fn each_resume_has_its_own_limits() {
    let mut engine = Engine::builder().fuel(200_000).build();
    let mut steady: Coroutine<()> = start(&mut engine, "while true foreach(string, 1:2000); yield_to_host() end");
    let mut runaway: Coroutine<()> = start(&mut engine, "@async while true yield() end; yield_to_host(); wait()");
    runaway.resume::<()>(&mut engine, ()).unwrap();
    for _ in 0..200 {
        steady.resume::<()>(&mut engine, ()).unwrap();
    }
    holds(&mut engine, "fetch(@async (yield(); true))");
    fails(runaway.resume::<()>(&mut engine, ()), ErrorKind::OutOfFuel, "fuel");
    assert!(runaway.is_finished());
    assert_eq!(steady.resume::<()>(&mut engine, ()).unwrap(), Step::Yielded(()));
}

#[test]
fn its_tasks_may_wait_and_yield() {
    let mut engine = Engine::new();
    let body = "sleep(0.001); collect(Channel(out -> foreach(n -> put!(out, yield_to_host(n)), 1:2)))";
    let mut script: Coroutine<Vec<String>> = start(&mut engine, body);
    assert_eq!(script.resume::<i64>(&mut engine, ()).unwrap(), Step::Yielded(1));
    assert_eq!(script.resume::<i64>(&mut engine, "a").unwrap(), Step::Yielded(2));
    assert_eq!(script.resume::<i64>(&mut engine, "b").unwrap(), Step::Done(vec!["a".into(), "b".into()]));
    fails(start::<()>(&mut engine, "take!(Channel(0))").resume::<()>(&mut engine, ()), ErrorKind::Script, "deadlock");
}

#[test]
fn what_cannot_be_done_is_an_error() {
    let mut engine = Engine::new();
    engine.register_fn("call", |mut caller: Caller, f: Value| f.call::<Value>(&mut caller, ()));
    fails(engine.run("yield_to_host(1)"), ErrorKind::Script, "needs a coroutine");
    let mut nested: Coroutine<()> = start(&mut engine, "call(yield_to_host)");
    fails(nested.resume::<()>(&mut engine, ()), ErrorKind::Script, "within a function of the host");

    let mut script: Coroutine<()> = start(&mut engine, "yield_to_host(\"a\"); yield_to_host(1); error(\"late\")");
    fails(script.resume::<i64>(&mut Engine::new(), ()), ErrorKind::Conversion, "another engine");
    fails(script.resume::<i64>(&mut engine, ()), ErrorKind::Conversion, "String");
    assert_eq!(script.resume::<i64>(&mut engine, ()).unwrap(), Step::Yielded(1));
    assert_eq!(fails(script.resume::<i64>(&mut engine, ()), ErrorKind::Script, "late").frames().len(), 1);
}

#[test]
fn dropping_one_frees_what_it_holds() {
    let mut engine = Engine::new();
    let tokens = Tokens::register(&mut engine);
    engine.run("const guard = ReentrantLock()").unwrap();
    let mut script: Coroutine<()> = start(&mut engine, "t = token(); @lock guard yield_to_host(); t");
    script.resume::<()>(&mut engine, ()).unwrap();
    holds(&mut engine, "islocked(guard)");
    drop(script);
    holds(&mut engine, "!islocked(guard)");
    engine.collect_garbage();
    assert_eq!(tokens.alive(), 0);

    let mut outliving: Coroutine<()> = start(&mut engine, "t = token(); yield_to_host(); t");
    outliving.resume::<()>(&mut engine, ()).unwrap();
    drop(engine);
    assert_eq!(tokens.alive(), 0);
}

#[test]
fn it_keeps_its_overlays_and_its_world() {
    let mut engine = Engine::new();
    engine.run("speed() = 1; walk() = while true yield_to_host(speed()) end; struct Fast <: Overlay end").unwrap();
    let fast = engine.eval("overdub(::Fast, ::typeof(speed)) = 10speed(); Fast()").unwrap();
    let walk = engine.function::<(), ()>("walk").unwrap().under(&fast);
    let mut old = engine.coroutine(&walk, ()).unwrap();
    old.resume::<i64>(&mut engine, ()).unwrap();
    engine.run("speed() = 2").unwrap();
    let mut new = engine.coroutine(&walk, ()).unwrap();
    let steps = [&mut old, &mut new].map(|script| script.resume::<i64>(&mut engine, ()).unwrap());
    assert_eq!(steps, [Step::Yielded(10), Step::Yielded(20)]);
}
