//! A wrong registration says what is wrong, and leaves nothing behind.

use fourtrack::{Engine, ErrorKind, ForeignType, HostType, Overlay};

use crate::{fails, holds};

#[derive(HostType, Clone)]
struct Ledger;

#[derive(HostType)]
struct Transaction {
    pub ledger: Ledger,
}

#[fourtrack::methods]
impl Transaction {
    fn commit(&self) {}

    fn begin() -> Transaction {
        Transaction { ledger: Ledger }
    }
}

mod other {
    #[derive(fourtrack::HostType)]
    pub struct Ledger;
}

#[test]
fn a_type_that_fails_defines_nothing_and_fails_again() {
    let mut engine = Engine::new();
    let definitions = engine.definitions();
    for _ in 0..2 {
        let error = fails(engine.register_type::<Transaction>(), ErrorKind::Script, "cannot register `begin`");
        assert!(error.message().ends_with("in the Rust type `embedding::registration::Transaction`"), "{error}");
    }
    assert!(["Transaction", "Ledger", "commit"].iter().all(|name| !engine.has_global(name)));
    assert_eq!(engine.definitions(), definitions);
    engine.register_type::<other::Ledger>().unwrap();
}

#[test]
fn a_clash_names_the_function_and_both_types() {
    let mut engine = Engine::new();
    engine.register_type::<Ledger>().unwrap();
    assert_eq!(
        engine.register_fn("audit", |_: &other::Ledger| ()).check().unwrap_err().message(),
        "ArgumentError: cannot register `Ledger`: the Rust type `embedding::registration::Ledger` has that name, \
         in the Rust type `embedding::registration::other::Ledger`, in the function `audit`"
    );
    assert!(!engine.eval::<bool>("@isdefined audit").unwrap());
}

#[test]
fn the_next_call_reports_all_mistakes_that_were_not_checked() {
    let mut engine = Engine::new();
    engine.register_fn("two words", || ());
    engine.register_fn("spread", |_: fourtrack::Rest<i64>, _: i64| ());
    let error = fails(engine.run("1"), ErrorKind::Script, "`two words`");
    assert!(error.to_string().contains("`spread`") && !engine.has_global("spread"));
    engine.register_fn("fine", || ()).check().unwrap();
}

#[test]
fn an_overlay_that_fails_can_be_mended() {
    let mut engine = Engine::new();
    engine.run("pay(n) = n").unwrap();
    let audit = |name| Overlay::new("Audit").overdub("pay", |_: i64| 0).prehook(name, |_: i64| ());
    fails(engine.register_overlay(audit("pya")), ErrorKind::Script, "`pya` is not defined, in the overlay `Audit`");
    fails(engine.register_overlay(audit("pay").guard("pay", || ())), ErrorKind::Script, "can have no other prehook");
    engine.register_overlay(audit("pay")).unwrap();
    holds(&mut engine, "(@with Audit() pay(5)) == 0");
}

#[test]
fn mistakes_in_a_foreign_type_are_reported_at_once() {
    let mut engine = Engine::new();
    let object = || ForeignType::<(u8, u8)>::new("Cell");
    let plain = || object().plain(["x", "y"], |&cell| cell.into(), <(u8, u8)>::from);
    fails(engine.register_foreign(object().fieldwise()), ErrorKind::Script, "`fieldwise` needs");
    fails(engine.register_foreign(object().setter("x", |_, _: u8| ())), ErrorKind::Script, "needs a getter");
    fails(engine.register_foreign(plain().getter("x", |it| it.0)), ErrorKind::Script, "two fields are named `x`");
    let changing = plain().function("grow!", |cell: &mut (u8, u8)| cell.0 += 1);
    fails(engine.register_foreign(changing), ErrorKind::Script, "cannot be changed in place, in the function `grow!`");
    engine.register_foreign(plain()).unwrap();
    fails(engine.register_foreign(plain()), ErrorKind::Script, "is registered already");
}

#[test]
fn plain_types_may_refer_to_each_other() {
    #[derive(HostType, Clone, Copy)]
    #[fourtrack(plain)]
    struct Outer(Inner);
    #[derive(HostType, Clone, Copy)]
    #[fourtrack(plain)]
    struct Inner(i64);
    #[fourtrack::methods]
    impl Inner {
        fn wrapped(self) -> Outer {
            Outer(self)
        }
    }

    let mut engine = Engine::new();
    engine.register_type::<Outer>().unwrap();
    holds(&mut engine, "wrapped(Inner(1)) === Outer(Inner(1))");
}

#[test]
fn a_type_may_have_a_name_that_the_derive_uses_itself() {
    #[derive(HostType, Clone)]
    struct Outcome;
    #[derive(HostType)]
    struct Definition {
        pub outcome: Outcome,
    }

    let mut engine = Engine::new();
    engine.set_global("definition", Definition { outcome: Outcome }).unwrap();
    holds(&mut engine, "definition.outcome isa Outcome");
}
