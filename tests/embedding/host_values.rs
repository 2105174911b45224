//! Host types that act as values do, and whose functions leave the library's alone.

use std::ops::Mul;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fourtrack::{Engine, ErrorKind, Function, Holds, HostType, Value};

use crate::{TIERS, engine_in, fails, holds};

#[derive(HostType, Clone, Copy, PartialEq, Debug)]
#[fourtrack(operators(PartialEq, Mul<f32>))]
struct Arrow {
    pub x: f32,
    pub y: f32,
}

#[fourtrack::methods]
impl Arrow {
    #[fourtrack(constant)]
    const UP: Arrow = Arrow { x: 0.0, y: 1.0 };

    fn new(x: f32, y: f32) -> Arrow {
        Arrow { x, y }
    }

    fn zero() -> Arrow {
        Arrow::new(0.0, 0.0)
    }

    fn splat(size: f32) -> Arrow {
        Arrow::new(size, size)
    }

    fn dot(&self, other: &Arrow) -> f32 {
        self.x * other.x + self.y * other.y
    }

    fn length(&self) -> f32 {
        self.dot(self).sqrt()
    }

    fn heading(&self) -> &str {
        if self.y > 0.0 { "up" } else { "down" }
    }
}

impl Mul<f32> for Arrow {
    type Output = Arrow;

    fn mul(self, factor: f32) -> Arrow {
        Arrow::new(self.x * factor, self.y * factor)
    }
}

#[derive(HostType, Clone, Copy, PartialEq, Debug)]
#[fourtrack(plain, fieldwise)]
struct Color {
    red: f32,
    green: f32,
    blue: f32,
}

#[fourtrack::methods]
impl Color {
    fn zero() -> Color {
        Color { red: 0.0, green: 0.0, blue: 0.0 }
    }

    #[fourtrack(getter)]
    fn brightness(&self) -> f32 {
        self.red + self.green + self.blue
    }
}

#[test]
fn methods_hide_no_function_of_the_library() {
    let mut engine = Engine::new();
    engine.register_type::<Arrow>().unwrap();
    holds(
        &mut engine,
        r#"zero(Int) === 0 && zero(1.5) === 0.0 && zero() == zero(Arrow) == Arrow.zero() == Arrow(0, 0)
        splat(2) == Arrow.splat(2) == splat(Arrow, 2) == Arrow(2, 2) && splat(+)((1, 2)) == 3
        zeros(Arrow, 2) == [Arrow(0, 0), Arrow(0, 0)] && heading(Arrow.UP) == "up"
        using LinearAlgebra; dot([1, 2], [3, 4]) == 11 && dot(Arrow.UP, Arrow.UP) == Arrow.UP ⋅ Arrow.UP == 1
        v = Arrow(3, 4); length(v) == 5 && dot.([v, Arrow.UP], v) == [25, 4]"#,
    );
}

#[test]
fn two_types_keep_their_associated_functions_apart() {
    let mut engine = Engine::new();
    engine.register_type::<Arrow>().unwrap();
    engine.register_type::<Color>().unwrap();
    holds(
        &mut engine,
        "Arrow.zero() isa Arrow && Color.zero() isa Color && zero(Arrow) isa Arrow && Base.zero(Color) isa Color",
    );
    fails(engine.run("zero()"), ErrorKind::Script, "write `Arrow.zero` or `Color.zero`");
}

#[test]
fn objects_hash_and_copy_as_they_compare() {
    let mut engine = Engine::new();
    engine.register_type::<Arrow>().unwrap();
    holds(
        &mut engine,
        "v = Arrow(1, 2); v in Set([Arrow(1, 2)]) && length(unique([v, Arrow(1, 2), Arrow(2, 1)])) == 2
        w = copy(v); w.x = 9; v.x == 1
        twins = deepcopy([v, v]); twins[1].x = 9; v.x == 1 && twins[2].x == 9
        2v == v * 2 == Arrow(2, 4) && v .* [1, 2] == [v, 2v]",
    );
}

#[test]
fn a_plain_struct_is_a_struct() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.register_type::<Color>().unwrap();
        holds(
            &mut engine,
            r#"c = Color(1, 0.5, 0); isbits(c) && sizeof(c) == 12 && c.green === 0.5f0 && c.brightness == 1.5
            repr(c) == "Color(1.0f0, 0.5f0, 0.0f0)" && propertynames(c) == (:red, :green, :blue, :brightness)
            c + 2c - c / 2 === Color(2.5, 1.25, 0) && -c == Color(-1, -0.5, 0) && sum([c, c] .+ c) == 4c
            c in Set([Color(1, 0.5, 0)]) && deepcopy(c) === copy(c) === c"#,
        );
        let red = Color { red: 1.0, ..Color::zero() };
        assert_eq!(engine.call::<Color>("+", (red, &red)).unwrap().red, 2.0);
        fails(
            engine.run("c.red = 0"),
            ErrorKind::Script,
            "a whole new Color, such as `Color(red, old.green, old.blue)`",
        );
        fails(engine.run("c.alpha"), ErrorKind::Script, "available fields: `red`, `green`, `blue`, `brightness`");
    }
}

#[test]
fn arithmetic_on_a_plain_struct_allocates_nothing() {
    let mut engine = Engine::new();
    engine.register_type::<Color>().unwrap();
    engine.run("function fade(c, step, n) for _ in 1:n; c = c + step * 0.5 end; c.red end").unwrap();
    engine.run("fade(Color(0, 0, 0), Color(1, 1, 1), 10^5)").unwrap();
    let before = engine.stats().allocated;
    assert_eq!(engine.eval::<f32>("fade(Color(0, 0, 0), Color(1, 1, 1), 10^6)").unwrap(), 500_000.0);
    assert!(engine.stats().allocated - before < 1 << 20 || !cfg!(feature = "jit"));
}

#[test]
fn one_entity_that_is_lent_twice_is_one_member_of_a_set() {
    #[derive(HostType)]
    struct Crate(#[allow(dead_code)] u8);
    #[derive(HostType)]
    #[fourtrack(id = |unit| unit.0)]
    struct Unit(u32);

    let mut engine = Engine::new();
    engine.run("const SEEN = Set(); see(x) = length(push!(SEEN, x))").unwrap();
    let crates = [Crate(0), Crate(0)];
    assert_eq!([0, 1, 0].map(|at| engine.call::<i64>("see", (&crates[at],)).unwrap()), [1, 2, 2]);
    assert_eq!([7, 8, 7].map(|id| engine.call::<i64>("see", (&Unit(id),)).unwrap()), [3, 4, 4]);
    assert!(engine.call::<bool>("==", (Unit(1), &Unit(1))).unwrap());
    assert!(!engine.call::<bool>("==", (Crate(0), Crate(0))).unwrap());
    fails(engine.call::<()>("deepcopy", (Crate(0),)), ErrorKind::Script, "the host's Crate cannot be copied");
    engine.run("using JSON").unwrap();
    fails(engine.call::<()>("JSON.json", (Crate(0),)), ErrorKind::Script, "JSON cannot hold a Crate");
}

#[test]
fn each_instance_of_a_generic_type_is_a_type() {
    #[derive(HostType)]
    struct Stack<T> {
        pub items: Vec<T>,
    }

    #[fourtrack::methods]
    impl<T: fourtrack::IntoValue + fourtrack::FromValue + Clone + Send + 'static> Stack<T> {
        fn top(&self) -> Option<&T> {
            self.items.last()
        }
    }

    let mut engine = Engine::new();
    engine.set_global("numbers", Stack { items: vec![1_i64] }).unwrap();
    engine.set_global("words", Stack::<String> { items: vec![] }).unwrap();
    holds(&mut engine, r#"push!(words.items, "a"); top(numbers::Stack_i64) == 1 && top(words::Stack_String) == "a""#);
}

#[test]
fn the_size_of_dead_objects_brings_on_collections_and_that_of_living_ones_counts() {
    #[derive(HostType)]
    #[fourtrack(owned_bytes = |texture| texture.0.capacity())]
    struct Texture(Vec<u8>);

    let mut engine = Engine::builder().memory_limit(16 << 20).build();
    engine.register_fn("texture", || Texture(Vec::with_capacity(1 << 20)));
    engine.run("for _ in 1:600 texture() end").unwrap();
    assert!(engine.stats().collections >= 600 / 32);
    assert_eq!(engine.run("[texture() for _ in 1:600]").unwrap_err().kind(), ErrorKind::OutOfMemory);
}

#[test]
fn cycles_through_nested_containers_and_structs_are_dropped() {
    #[derive(Holds)]
    struct Listener(#[allow(dead_code)] std::ops::Range<u8>, Value);
    #[derive(HostType)]
    struct Emitter {
        table: Vec<(String, Function<(), ()>)>,
        listeners: std::cell::RefCell<[Option<Box<Listener>>; 2]>,
        drops: Arc<AtomicUsize>,
    }
    impl Drop for Emitter {
        fn drop(&mut self) {
            self.drops.fetch_add(1, Ordering::Relaxed);
        }
    }

    let mut engine = Engine::new();
    let drops = Arc::<AtomicUsize>::default();
    let counter = drops.clone();
    engine.register_fn("Emitter", move || Emitter {
        table: vec![],
        listeners: Default::default(),
        drops: counter.clone(),
    });
    engine.register_fn("on!", |it: &mut Emitter, event: String, f: Function<(), ()>| it.table.push((event, f)));
    engine.register_fn("listen!", |it: &Emitter, f: Value| {
        it.listeners.borrow_mut()[1] = Some(Box::new(Listener(0..1, f)))
    });
    engine.run(r#"foreach(_ -> (it = Emitter(); on!(it, "hit", () -> it); listen!(it, () -> it)), 1:1000)"#).unwrap();
    engine.collect_garbage();
    engine.collect_garbage();
    // The stack is scanned conservatively, so one may linger.
    assert!(drops.load(Ordering::Relaxed) >= 999, "{drops:?}");
}
