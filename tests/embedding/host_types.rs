//! Rust types in scripts.

use std::fmt;
use std::ops::{Add, Mul, Neg};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use fourtrack::{Caller, Engine, ErrorKind, Function, HostType, Result, Value};

use crate::{TIERS, engine_in, fails};

/// A place on the board.
#[derive(HostType, Clone, Copy, PartialEq, PartialOrd, Hash, Debug)]
#[fourtrack(operators(Add, Mul<i64>, Neg, PartialEq, PartialOrd, Hash))]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

#[fourtrack::methods]
impl Point {
    fn new(x: i64, y: i64) -> Point {
        Point { x, y }
    }

    /// The number of steps from the origin.
    fn length(&self) -> i64 {
        self.x.abs() + self.y.abs()
    }

    #[fourtrack(name = "swap!")]
    fn swap(&mut self, other: &mut Point) {
        std::mem::swap(self, other);
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Mul<i64> for Point {
    type Output = Point;

    fn mul(self, factor: i64) -> Point {
        Point::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Point {
    type Output = Point;

    fn neg(self) -> Point {
        self * -1
    }
}

#[derive(HostType)]
#[fourtrack(name = "Account", operators(Display))]
struct BankAccount {
    #[fourtrack(readonly)]
    owner: String,
    #[fourtrack(name = "balance")]
    cents: u32,
    pin: u16,
}

impl fmt::Display for BankAccount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}'s account with a {}-digit PIN", self.owner, self.pin.to_string().len())
    }
}

#[test]
fn scripts_construct_dispatch_and_compute() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.register_type::<Point>().unwrap();
        engine.run("describe(p::Point) = \"$p of length $(length(p))\"; describe(x) = string(length(x))").unwrap();
        assert_eq!(engine.eval::<Point>("p = Point(1, 2); p.x += 2; -p + p * 3").unwrap(), Point::new(6, 4));
        assert_eq!(
            engine.eval::<[String; 2]>("map(describe, [p, [1]])").unwrap(),
            ["Point(x = 3, y = 2) of length 5", "1"]
        );
        assert!(engine.eval::<bool>("p > Point(0, 0) && p != -p && Dict(p => true)[Point(3, 2)]").unwrap());
    }
}

#[test]
fn fields_are_as_open_as_the_type_says() {
    let mut engine = Engine::new();
    engine.set_global("account", BankAccount { owner: "Ada".into(), cents: 5, pin: 1234 }).unwrap();
    assert_eq!(
        engine.eval::<(u32, String)>("account.balance *= 2; account.balance, string(account::Account)").unwrap(),
        (10, "Ada's account with a 4-digit PIN".into())
    );
    fails(engine.run("account.owner = \"Eve\""), ErrorKind::Script, "read-only");
    fails(engine.run("account.pin"), ErrorKind::Script, "has no field `pin`, available fields: `owner`, `balance`");
    fails(engine.run("account.balance = -1"), ErrorKind::Conversion, "fits `u32`");
    fails(engine.eval::<Point>("account"), ErrorKind::Conversion, "expected a Point");
}

#[test]
fn one_object_is_never_borrowed_mutably_twice() {
    let mut engine = Engine::new();
    engine.register_fn("visit", |mut caller: Caller, _: &mut Point, f: Value| f.call::<()>(&mut caller, ()));
    fails(engine.run("p = Point(1, 2); swap!(p, p)"), ErrorKind::Script, "`Point` is in use");
    fails(engine.run("visit(p, () -> p.x)"), ErrorKind::Script, "`Point` is in use");
    assert_eq!(engine.eval::<i64>("swap!(p, Point(8, 9)); p.x").unwrap(), 8);
}

#[test]
fn a_name_that_is_taken_is_an_error() {
    let mut engine = Engine::new();
    engine.run("struct Point end").unwrap();
    fails(engine.register_type::<Point>(), ErrorKind::Script, "cannot register `Point`");
}

#[derive(HostType)]
struct Widget {
    pub on_click: Option<Value>,
    listeners: Vec<Function<(), i64>>,
    drops: Arc<AtomicUsize>,
}

impl Drop for Widget {
    fn drop(&mut self) {
        self.drops.fetch_add(1, Ordering::Relaxed);
    }
}

fn engine_with_widgets() -> (Engine, Arc<AtomicUsize>) {
    let mut engine = Engine::new();
    let drops = Arc::new(AtomicUsize::new(0));
    let counter = drops.clone();
    engine.register_fn("Widget", move || Widget { on_click: None, listeners: Vec::new(), drops: counter.clone() });
    engine.register_fn("listen!", |widget: &mut Widget, listener: Function<(), i64>| widget.listeners.push(listener));
    engine.register_fn("notify", |mut caller: Caller, widget: &Widget| -> Result<i64> {
        widget.listeners.iter().map(|it| it.call(&mut caller, ())).sum()
    });
    engine
        .run("function ring(n); a, b = Widget(), Widget(); a.on_click = () -> b; listen!(b, () -> (a; n[1])); a end")
        .unwrap();
    (engine, drops)
}

#[test]
fn cycles_through_host_objects_are_dropped_once() {
    let (mut engine, drops) = engine_with_widgets();
    engine.run("kept = ring([7]); for i in 1:100; ring([i]) end").unwrap();
    engine.collect_garbage();
    engine.collect_garbage();
    // The stack is scanned conservatively, so one ring may linger.
    assert!((198..=200).contains(&drops.load(Ordering::Relaxed)), "{drops:?}");
    assert_eq!(engine.eval::<i64>("for i in 1:1000; [i] end; notify(kept.on_click())").unwrap(), 7);
    drop(engine);
    assert_eq!(drops.load(Ordering::Relaxed), 202);
}

#[test]
fn an_object_that_only_an_attachment_holds_keeps_its_handles() {
    let (mut engine, _) = engine_with_widgets();
    engine.run("owner = Ref(0); Core.attach!(owner, :key, ring([5]))").unwrap();
    engine.run("for i in 1:1000; [i] end").unwrap();
    engine.collect_garbage();
    assert_eq!(engine.eval::<i64>("notify(Core.attachment(owner, :key).on_click())").unwrap(), 5);
}

#[test]
fn a_handle_that_the_host_shares_keeps_its_cycle() {
    let (mut engine, drops) = engine_with_widgets();
    let shared = Arc::new(Mutex::new(None));
    let slot = shared.clone();
    engine.register_fn("share", move |widget: &Widget| *slot.lock().unwrap() = widget.on_click.clone());
    engine.run("share(ring([3])); nothing").unwrap();
    engine.collect_garbage();
    assert_eq!(drops.load(Ordering::Relaxed), 0);
    let partner: Value = shared.lock().unwrap().take().unwrap().call(&mut engine, ()).unwrap();
    assert_eq!(engine.call::<i64>("notify", (partner,)).unwrap(), 3);
}

#[test]
fn a_handle_that_a_dying_object_passes_on_is_an_error() {
    #[derive(HostType)]
    struct Will(Value, Arc<Mutex<Vec<Value>>>);
    impl Drop for Will {
        fn drop(&mut self) {
            self.1.lock().unwrap().push(self.0.clone());
            panic!("nor does a panic here reach the collector");
        }
    }
    let mut engine = Engine::new();
    let heirs = Arc::new(Mutex::new(Vec::new()));
    let shared = heirs.clone();
    engine.register_fn("bequeath", move |value: Value| Will(value, shared.clone()));
    engine.run("for i in 1:3 bequeath([i]) end").unwrap();
    engine.collect_garbage();
    let inherited = heirs.lock().unwrap()[0].clone();
    fails(inherited.get::<Vec<i64>>(&mut engine), ErrorKind::Conversion, "was collected");
}

#[test]
fn definitions_are_valid_source_with_docs() {
    let mut engine = Engine::new();
    engine.register_type::<Point>().unwrap();
    engine
        .register_fn("price", |_: &str, _: Option<u8>| 1.5)
        .parameters(["item", "count"])
        .doc("In $, not \"\"\"cents\"\"\".");
    let definitions = engine.definitions();
    insta::assert_snapshot!(definitions);
    Engine::new().check(definitions).unwrap();
    assert!(engine.help("length").unwrap().contains("The number of steps from the origin."));
}
