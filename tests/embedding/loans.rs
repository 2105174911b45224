//! What the host lends to one call.

use fourtrack::{Caller, Engine, ErrorKind, Function, State};

use crate::host_types::Point;
use crate::{TIERS, engine_in, fails};

#[test]
fn one_handle_takes_a_new_loan_at_each_call() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.run("function advance!(p, trail) p.x += 1; trail .= p.x; sum(trail) end").unwrap();
        let advance = engine.function::<(&mut Point, &mut [f64]), f64>("advance!").unwrap();
        let mut point = Point { x: 0, y: 0 };
        for step in 1..=3 {
            let mut trail = vec![0.0; 4];
            assert_eq!(advance.call(&mut engine, (&mut point, &mut trail)).unwrap(), 4.0 * step as f64);
            assert_eq!((point.x, trail[3]), (step, step as f64));
        }
    }
}

#[test]
fn a_loan_cannot_be_used_late() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.register_fn("explode", || -> () { panic!("boom") });
        engine.run("kept = []; keep(p, v, finish) = (push!(kept, p, v, view(v, 1:2), v.elements); finish())").unwrap();
        for finish in ["() -> 1", "error", "explode"] {
            let finish: fourtrack::Value = engine.eval(format!("empty!(kept); {finish}")).unwrap();
            let mut point = Point { x: 1, y: 2 };
            let mut samples = vec![1.0, 2.0];
            engine.call::<()>("keep", (&mut point, &mut samples[..], finish)).ok();
            drop(samples);
            for late in ["kept[1].x", "kept[1].x = 3", "sum(kept[2])", "kept[2][1] = 0", "kept[3][1]"] {
                fails(engine.run(late), ErrorKind::Script, "to a call that has returned");
            }
            fails(engine.run("kept[4][1]"), ErrorKind::Script, "BoundsError");
        }
    }
}

#[test]
fn a_lent_slice_keeps_its_length_and_its_memory() {
    let mut engine = Engine::new();
    let mut samples = [1_i32, 2, 3, 4];
    for (misuse, text) in [
        ("v -> push!(v, 5)", "MethodError"),
        ("v -> v[5]", "BoundsError"),
        ("v -> reshape(v.elements, 2, 2)", "cannot share"),
    ] {
        let misuse: Function<(&mut [i32],), ()> = engine.eval(misuse).unwrap();
        fails(misuse.call(&mut engine, (&mut samples,)), ErrorKind::Script, text);
    }
    engine.call::<()>("reverse!", (&mut samples[..],)).unwrap();
    assert_eq!(samples, [4, 3, 2, 1]);
}

#[test]
fn a_shared_loan_is_read_only() {
    let mut engine = Engine::new();
    let point = Point { x: 3, y: 4 };
    engine.run("width(p) = p.x; widen!(p) = p.x += 1").unwrap();
    assert_eq!(engine.call::<i64>("width", (&point,)).unwrap(), 3);
    fails(engine.call::<()>("widen!", (&point,)), ErrorKind::Script, "only for reading");
}

#[test]
fn state_reaches_host_functions_only_during_its_call() {
    let mut engine = Engine::new();
    engine.register_fn("note", |mut notes: State<Vec<i64>>, n: i64| notes.push(n));
    engine
        .register_fn("holding", |mut caller: Caller, _: State<Vec<i64>>, f: Function<(), ()>| f.call(&mut caller, ()));
    engine.register_fn("passing", |mut caller: Caller, mut notes: State<Vec<i64>>, f: Function<(), ()>| {
        f.call_with(&mut caller, &mut *notes, ())
    });
    let mut notes: Vec<i64> = Vec::new();
    engine.eval_with::<()>(&mut notes, "note(1); passing(() -> note(2)); note(3)").unwrap();
    fails(engine.eval_with::<()>(&mut notes, "holding(() -> note(4))"), ErrorKind::Script, "is in use");
    fails(engine.run("note(5)"), ErrorKind::Script, "has not lent");
    assert_eq!(notes, [1, 2, 3]);
}
