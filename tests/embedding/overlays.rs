//! Overlays that the host applies and defines.

use fourtrack::{Caller, Engine, ErrorKind, Overlay, Rest, Script, State, Tier, Value};

use crate::{TIERS, engine_in, fails};

const BANK: &str =
    "fee(amount) = amount / 10; pay(amount) = amount + fee(amount); payroll() = sum(map(pay, [10.0, 20.0]))";

#[test]
fn hooks_see_calls_through_the_library_and_only_under_their_overlay() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.run(BANK).unwrap();
        let audit = Overlay::new("Audit")
            .prehook("pay", |mut log: State<Vec<String>>, amount: f64| log.push(format!("pay {amount}")))
            .overdub("fee", |mut caller: Caller, amount: f64| caller.call::<f64>("fee", (amount,)).map(|fee| 2.0 * fee))
            .posthook("pay", |mut log: State<Vec<String>>, total: f64, _: Rest<Value>| {
                log.push(format!("paid {total}"))
            });
        let audit = engine.register_overlay(audit).unwrap();
        let payroll = engine.function::<(), f64>("payroll").unwrap();
        let mut log = Vec::<String>::new();
        assert_eq!(payroll.under(&audit).call_with(&mut engine, &mut log, ()).unwrap(), 36.0);
        assert_eq!(payroll.call_with(&mut engine, &mut log, ()).unwrap(), 33.0);
        assert_eq!(log, ["pay 10", "paid 12", "pay 20", "paid 24"]);
    }
}

#[test]
fn a_later_overlay_is_further_inside() {
    let mut engine = Engine::new();
    engine.run("value() = 1; struct Affine <: Overlay a; b end").unwrap();
    engine.run("overdub(o::Affine, f::typeof(value)) = o.a * recurse(o, f) + o.b").unwrap();
    let (double, shift): (Value, Value) = engine.eval("Affine(2, 0), Affine(1, 10)").unwrap();
    let value = engine.function::<(), i64>("value").unwrap();
    assert_eq!(value.under(&double).under(&shift).call(&mut engine, ()).unwrap(), 12);
    assert_eq!(engine.eval::<i64>(Script::from("value()").under(&shift).under(&double)).unwrap(), 22);
}

#[test]
fn a_transform_edits_the_ir() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine
            .register_fn("record", |mut log: State<Vec<(String, f64)>>, method: String, x: f64| log.push((method, x)));
        engine.run(BANK).unwrap();
        let probe = Overlay::new("Probe").transform(|ir| {
            let name = ir.name()?;
            for call in ir.calls_to("/")? {
                let name = ir.constant(&name)?;
                ir.replace(&call.variable, "*", &call.args)?;
                ir.insert_before(&call.variable, "record", &[name.clone(), call.args[0].clone()])?;
                ir.insert_after(&call.variable, "record", &[name, call.variable.clone()])?;
            }
            Ok(())
        });
        let probe = engine.register_overlay(probe).unwrap();
        let mut log = Vec::<(String, f64)>::new();
        assert_eq!(engine.eval_with::<f64>(&mut log, Script::from("pay(2.0)").under(&probe)).unwrap(), 22.0);
        assert_eq!(log, [("fee".into(), 2.0), ("fee".into(), 20.0)]);
    }
}

#[test]
fn mistakes_are_errors() {
    let mut engine = Engine::new();
    fails(engine.register_overlay(Overlay::new("Typo").prehook("pya", || ())), ErrorKind::Script, "`pya`");
    fails(
        engine.register_overlay(Overlay::new("Short").posthook("sqrt", || ())),
        ErrorKind::Script,
        "too few parameters",
    );
    let number = engine.value(1).unwrap();
    fails(engine.run(Script::from("1").under(&number)), ErrorKind::Script, "TypeError");

    let early = Overlay::new("Early").transform(|ir| {
        ir.calls()?.iter().try_for_each(|call| {
            ir.insert_before(&call.variable, "identity", std::slice::from_ref(&call.variable)).map(drop)
        })
    });
    let early = engine.register_overlay(early).unwrap();
    fails(engine.run(Script::from("sqrt(2.0)").under(&early)), ErrorKind::Script, "InvalidIRError");
}

#[test]
fn tags_keep_no_dead_array_alive() {
    let mut engine = Engine::builder().memory_limit(48 << 20).build();
    let script = "using Tagging
        struct Label <: TaggingOverlay end
        labelled(size) = @with Label() [tag(1.0, Label(), zeros(size))]
        kept = labelled(3)
        foreach(_ -> labelled(100_000), 1:200)
        GC.gc()
        metadata(@with(Label(), kept[1]), Label())";
    assert_eq!(engine.eval::<Vec<f64>>(script).unwrap(), [0.0; 3]);
}

#[test]
fn a_hook_within_inference_has_room_when_wide_frames_have_filled_the_registers() {
    let script = "double(x) = x + x
        struct Thorough <: Overlay end
        depth(n) = n == 0 ? 0 : 1 + depth(n - 1)
        allow_transform(::Thorough, ::typeof(double), types...) = true
        transform(::Thorough, ir) = (depth(5000); ir)
        doubled() = @with Thorough() map(double, Int[])

        @eval function descend(x)
            $((:($(Symbol(:x, i)) = x * $i) for i in 1:400)...)
            try
                return descend(x)
            catch
                return invokelatest(doubled)
            end
        end
        descend(1) isa Vector{Int}";
    let mut engine = Engine::builder().tier(Tier::Manual).memory_limit(32 << 20).build();
    assert!(engine.eval::<bool>(script).unwrap());
}
