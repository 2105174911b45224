//! Lending the host's state to calls, and sharing handles between threads.

use std::sync::Mutex;

use fourtrack::{Access, Caller, Engine, ErrorKind, Function, State, Value};

use crate::fails;

fn counting_engine() -> Engine {
    let mut engine = Engine::builder().fuel(200_000).build();
    engine.register_fn("count", |mut total: State<i64>| *total += 1);
    engine
}

#[test]
fn every_kind_of_call_takes_state() {
    let mut engine = counting_engine();
    let count: Value = engine.global("count").unwrap();
    let mut total = 0_i64;
    engine.call_with::<()>(&mut total, "count", ()).unwrap();
    count.call_with::<()>(&mut engine, &mut total, ()).unwrap();
    assert_eq!(total, 2);
    fails(engine.run("count()"), ErrorKind::Script, "has not lent");
}

#[test]
fn the_parts_of_a_borrowing_context_are_lent_one_by_one() {
    struct Context<'a> {
        total: &'a mut i64,
        log: &'a mut Vec<String>,
    }
    let mut engine = counting_engine();
    engine.register_fn("note", |total: State<i64>, mut log: State<Vec<String>>| log.push(total.to_string()));
    let mut total = 0;
    let mut log = Vec::new();
    let context = Context { total: &mut total, log: &mut log };
    engine.with_state(context.total, |mut engine| {
        engine.with_state(context.log, |mut engine| {
            fails(engine.eval::<()>("count(); note(); while true end"), ErrorKind::OutOfFuel, "");
            engine.eval::<()>("count(); note()").unwrap();
        });
        fails(engine.eval::<()>("note()"), ErrorKind::Script, "has not lent");
    });
    assert_eq!(log, ["1", "2"]);
}

#[test]
fn a_reload_takes_state_but_not_within_a_call() {
    let mut engine = counting_engine();
    let mut total = 0_i64;
    engine.with_state(&mut total, |mut engine| engine.reload("count(); speed() = 1")).unwrap();
    fails(engine.with_state(&mut total, |mut it| it.reload("count(); speed() = 2; error()")), ErrorKind::Script, "");
    assert_eq!((total, engine.eval::<i64>("speed()").unwrap()), (2, 1));

    engine.register_fn("refresh", |mut caller: Caller| caller.reload("speed() = 3"));
    fails(engine.run("refresh()"), ErrorKind::Script, "cannot be reloaded while a call is running");
}

#[test]
fn a_panic_ends_the_loan() {
    let mut engine = counting_engine();
    let lend = || engine.with_state(&mut 0_i64, |_| std::panic::resume_unwind(Box::new(())));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(lend)).is_err());
    fails(engine.run("count()"), ErrorKind::Script, "has not lent");
}

#[test]
fn a_callback_gets_the_state_once_its_caller_has_let_go() {
    let mut engine = counting_engine();
    engine.register_fn("around", |mut caller: Caller, mut total: State<i64>, f: Function<(), ()>| {
        *total *= 10;
        drop(total);
        f.call(&mut caller, ())
    });
    let mut total = 1_i64;
    engine.eval_with::<()>(&mut total, "around(count)").unwrap();
    assert_eq!(total, 11);
}

#[test]
fn threads_share_a_function() {
    let mut engine = Engine::new();
    let root = engine.function::<(f64,), f64>("sqrt").unwrap();
    let engine = Mutex::new(engine);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_eq!(root.call(&mut *engine.lock().unwrap(), (9.0,)).unwrap(), 3.0));
        }
    });
}
