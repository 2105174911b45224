//! Types of other crates, and conversions that the host writes itself.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::{BinaryHeap, VecDeque};
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use fourtrack::{
    Access, Engine, Error, ErrorKind, Foreign, ForeignType, FromValue, HostType, IntoValue, Result, Value,
};

use crate::{TIERS, engine_in, fails, holds};

/// It stands for a type of another crate, and so has none of Fourtrack's traits.
#[derive(Clone, Copy, PartialEq, Default, Debug)]
struct Vec3([f32; 3]);

impl Vec3 {
    fn dot(self, other: Vec3) -> f32 {
        self.0.iter().zip(other.0).map(|(a, b)| a * b).sum()
    }
}

fn vec3() -> ForeignType<Vec3> {
    ForeignType::new("Vec3")
        .doc("A direction.")
        .plain(["x", "y", "z"], |v: &Vec3| v.0, Vec3)
        .fieldwise()
        .constant("X", Vec3([1.0, 0.0, 0.0]))
        .getter("len", |v| v.dot(*v).sqrt())
        .function("dot", Vec3::dot)
        .function("splat", |size: f32| Vec3([size; 3]))
        .function("*", |a: Vec3, b: &Vec3| Vec3([0, 1, 2].map(|at| a.0[at] * b.0[at])))
}

#[test]
fn a_plain_foreign_type_lies_inline() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.register_foreign(vec3()).unwrap();
        engine.register_fn("highest", |all: Vec<Foreign<Vec3>>| {
            all.into_iter().max_by(|a, b| a.0.0[1].total_cmp(&b.0.0[1]))
        });
        holds(
            &mut engine,
            "v = Vec3(0, 3, 4); isbits(v) && v.len == 5 && dot(v, v) == 25 && Vec3.X + v * 2 === Vec3(1, 6, 8)
            v * Vec3.splat(2) == 2v && highest([Vec3.X, v]) === v && sizeof([v, v]) == 24",
        );
        assert_eq!(engine.call::<Foreign<Vec3>>("-", (Foreign(Vec3([1.0; 3])),)).unwrap().0, Vec3([-1.0; 3]));
        assert!(engine.help("Vec3").unwrap().starts_with("A direction."));
    }
}

#[test]
fn a_host_type_has_foreign_fields_and_parameters_without_a_wrapper() {
    #[derive(HostType, Clone, Copy)]
    #[fourtrack(plain, foreign(Vec3))]
    struct Ray(Vec3, f64);
    #[derive(HostType, Default)]
    #[fourtrack(foreign(Vec3))]
    struct Ship {
        pub pos: Vec3,
        pub route: Vec<Vec3>,
        pub goal: Option<Vec3>,
    }
    #[fourtrack::methods]
    impl Ship {
        fn aim(&self, at: &Vec3) -> Ray {
            Ray(*at, self.pos.dot(*at).into())
        }
    }

    let mut engine = Engine::new();
    fails(engine.register_type::<Ship>(), ErrorKind::Script, "`register_foreign` has not been called for `Vec3`");
    engine.register_foreign(vec3()).unwrap();
    engine
        .run("fly!(s) = (s.pos += 2Vec3.X; push!(s.route, s.pos); s.goal = aim(s, Vec3.X)._1; aim(s, Vec3.X))")
        .unwrap();
    let mut ship = Ship::default();
    assert_eq!(engine.call::<Ray>("fly!", (&mut ship,)).unwrap().1, 2.0);
    assert_eq!((ship.route, ship.goal), (vec![Vec3([2.0, 0.0, 0.0])], Some(Vec3([1.0, 0.0, 0.0]))));
}

#[test]
fn a_foreign_object_is_owned_lent_and_changed() {
    type Heap = BinaryHeap<i64>;
    let heap = ForeignType::<Heap>::new("Heap")
        .function("new", Heap::new)
        .function("push!", Heap::push)
        .function("copy", Heap::clone)
        .getter("top", |heap| heap.peek().copied())
        .setter("top", |heap, top: i64| heap.peek_mut().map(|mut place| *place = top).ok_or("it is empty"))
        .owned_bytes(|heap| 8 * heap.capacity());
    let mut engine = Engine::builder().memory_limit(8 << 20).build();
    engine.register_foreign(heap).unwrap();
    holds(
        &mut engine,
        "h = Heap(); push!(h, 3); push!(h, 5); twin = deepcopy(h); h.top = 1; (h.top, twin.top) == (3, 5)",
    );
    fails(engine.run("Heap().top = 1"), ErrorKind::Script, "it is empty");

    let mut mine = Heap::new();
    engine.call::<()>("push!", (Foreign::from_mut(&mut mine), 7)).unwrap();
    assert_eq!(mine.peek(), Some(&7));
    fails(engine.call::<()>("push!", (Foreign::from_ref(&mine), 7)), ErrorKind::Script, "only for reading");
    engine.register_fn("roomy", || Foreign(Heap::with_capacity(1 << 17)));
    assert_eq!(engine.run("[roomy() for _ in 1:100]").unwrap_err().kind(), ErrorKind::OutOfMemory);
}

#[test]
fn foreign_enums_text_and_equality() {
    let mut engine = Engine::new();
    let variants = [("Less", Ordering::Less), ("Equal", Ordering::Equal)];
    engine.register_foreign(ForeignType::new("Rank").variants(variants).function("flip", Ordering::reverse)).unwrap();
    let address = ForeignType::<Ipv4Addr>::new("Address")
        .function("new", str::parse::<Ipv4Addr>)
        .function("==", <Ipv4Addr as PartialEq>::eq);
    engine.register_foreign(address.display()).unwrap();
    holds(
        &mut engine,
        r#"flip(Rank.Equal) === Rank.Equal && repr(Rank.Less) == "Rank.Less"
        string(Address("10.0.0.1")) == "10.0.0.1" && Address("10.0.0.1") in Set([Address("10.0.0.1")])"#,
    );
    fails(engine.run("flip(Rank.Less)"), ErrorKind::Conversion, "none of the variants of Rank");
}

#[derive(Clone, PartialEq, Debug)]
struct UserId(u32);

impl IntoValue for UserId {
    fn into_value(self, engine: &mut impl Access) -> Result<Value> {
        format!("u{}", self.0).into_value(engine)
    }
}

impl FromValue for UserId {
    fn from_value(value: &Value, engine: &mut impl Access) -> Result<UserId> {
        let text = String::from_value(value, engine)?;
        let number = text.strip_prefix('u').and_then(|digits| digits.parse().ok());
        number.map(UserId).ok_or_else(|| Error::conversion(format!("`{text}` is no user")))
    }
}

#[test]
fn a_conversion_by_hand_works_wherever_one_of_the_crate_does() {
    let mut engine = Engine::new();
    engine.register_fn("friends", |UserId(id): UserId| vec![Some(UserId(id + 1)), None]).parameters(["user"]);
    holds(&mut engine, r#"friends("u1") == ["u2", nothing]"#);
    assert_eq!(engine.call::<Vec<UserId>>("reverse", ([UserId(1), UserId(2)],)).unwrap(), [UserId(2), UserId(1)]);
    let error = engine.run(r#"friends("x")"#).unwrap_err();
    assert_eq!(error.message(), "ConversionError: `x` is no user, for the argument `user` of `friends`");
    fails(engine.run("friends(1)"), ErrorKind::Conversion, "expected a string");
}

#[test]
fn a_conversion_by_hand_of_a_value_that_holds_itself_ends() {
    struct Tree(#[allow(dead_code)] Vec<Tree>);
    impl FromValue for Tree {
        fn from_value(value: &Value, engine: &mut impl Access) -> Result<Tree> {
            value.get(engine).map(Tree)
        }
    }
    let mut engine = Engine::builder().memory_limit(8 << 20).build();
    fails(engine.eval::<Tree>("loop = []; push!(loop, loop)"), ErrorKind::Script, "StackOverflowError");
}

#[test]
fn the_standard_types_convert() {
    let mut engine = Engine::new();
    engine.register_fn("twice", |time: Duration| 2 * time);
    engine.register_fn("folder", |path: &Path| path.parent().map(PathBuf::from));
    engine.register_fn("shared", |a: Arc<str>, b: Box<str>, c: Cow<'static, str>| (c, b, a));
    engine.register_fn("count_all", |a: &Vec<String>, b: &String, c: VecDeque<Box<i64>>| a.len() + b.len() + c.len());
    holds(
        &mut engine,
        r#"twice(0.25) === 0.5 && folder("a/b.txt") == "a" && shared("a", "b", "c") == ("c", "b", "a")
        count_all(["a"], "bc", 1:4) == 7"#,
    );
    fails(engine.run("twice(-1)"), ErrorKind::Conversion, "fits `Duration`");
}
