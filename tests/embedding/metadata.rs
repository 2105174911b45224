//! Types, methods and modules are freed when nothing can reach them, and only then.

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use fourtrack::{Engine, Script, Value};

/// Under stress, metadata is collected before each script. The gap keeps the heap from collecting much in between.
fn collecting_engine() -> Engine {
    Engine::builder().gc_stress_every(Some(1 << 20)).capture_output().build()
}

/// Asserts that running a script again and again takes no more memory than running it a few times.
fn stays_flat(script: impl Fn(usize) -> String) {
    let mut engine = collecting_engine();
    let mut memory_after = |runs: std::ops::Range<usize>| {
        runs.for_each(|run| engine.run(script(run)).unwrap());
        // The types of the objects that a dead module has held go one collection later.
        engine.collect_garbage();
        engine.collect_garbage();
        engine.stats().memory
    };
    let early = memory_after(100..104);
    let late = memory_after(104..124);
    assert!(late < early + 500, "{early} bytes have become {late} with\n{}", script(0));
}

#[test]
fn formulas_take_no_lasting_memory() {
    stays_flat(|_| "let rate = 0.2; sum(x -> x * rate, [1.0, 2.0]) end".to_owned());
    stays_flat(|run| format!("maximum([{run}k for k in 1:3 if isodd(k)])"));
    stays_flat(|run| format!("let; f(x::Int) = x + {run}; @assert f(1) > 1; @sync @async f(2) end"));
}

#[test]
fn reloaded_scripts_take_no_lasting_memory() {
    stays_flat(|run| format!("\"Its cost.\" cost(items) = sum(item -> {run}item, items); cost([1])"));
    stays_flat(|run| format!("@generated twice(x) = :(map(y -> {run}y, x)); twice((1, 2))"));
}

#[test]
fn replaced_modules_take_no_lasting_memory() {
    stays_flat(|run| {
        format!(
            r#"module Shop
                "An order."
                Base.@kwdef struct Order{{T<:Real}}; amount::T = {run} end
                abstract type Rule end
                struct Discount <: Rule end
                macro twice(code) :(let value = $(esc(code)); value + value end) end
                const ORDERS = [Order(k) for k in 1:1000]
                const HANDLERS = Dict(:total => () -> sum(order -> @twice(order.amount), ORDERS))
                Base.show(io::IO, order::Order) = print(io, "order of ", order.amount)
                Base.eltype(::Type{{<:Rule}}) = Order
            end
            Shop.HANDLERS[:total](); repr(Shop.Order()); eltype(Shop.Discount)"#
        )
    });
    stays_flat(|run| {
        format!(
            "module Tracing
                struct Loud <: Overlay end
                overdub(::Loud, ::typeof(abs), x) = {run}
                run() = @with Loud() abs(1)
            end
            Tracing.run()"
        )
    });
}

const SHOP: &str = r#"
    module Shop
        struct Order; amount::Int end
        const TAX = [REVISION]
        total(order) = order.amount + TAX[1]
        Base.show(io::IO, order::Order) = print(io, "order for ", total(order))
        Base.show(io::IO, ::Val{:shop}) = print(io, "shop ", TAX[1])
        fail() = error("closed")
    end"#;

fn reload(engine: &mut Engine, revisions: std::ops::Range<i64>) {
    for revision in revisions {
        engine.run(SHOP.replace("REVISION", &revision.to_string())).unwrap();
    }
    engine.collect_garbage();
}

#[test]
fn whatever_refers_to_a_replaced_module_keeps_it_working() {
    let holders = [
        ("Shop.Order(10)", "repr(kept)"),
        ("Shop.Order", "repr(kept(10))"),
        ("[(name = :a, owner = Shop)]", "repr(kept[1].owner.Order(10))"),
        ("Shop.Order[]", "repr(eltype(kept)(10))"),
        ("Val(Shop.Order(10))", "repr(typeof(kept).parameters[1])"),
        ("let make = Shop.Order; () -> make(10) end", "repr(kept())"),
        ("@eval () -> $Shop.Order(10)", "repr(kept())"),
        ("let order = Shop.Order(10); Task(() -> order) end", "repr(fetch(schedule(kept)))"),
        ("GlobalRef(Shop, :Order)", "repr(eval(kept)(10))"),
        ("TypeVar(:T, Shop.Order)", "repr(kept.ub(10))"),
    ];
    for (holder, usage) in holders {
        let mut engine = collecting_engine();
        reload(&mut engine, 1..2);
        engine.run(format!("kept = {holder}")).unwrap();
        reload(&mut engine, 2..5);
        assert_eq!(engine.eval::<String>(usage).unwrap(), "order for 11", "{holder}");
    }
}

#[test]
fn what_the_host_holds_keeps_a_replaced_module_working() {
    let mut engine = collecting_engine();
    reload(&mut engine, 1..2);
    let order: Value = engine.eval("Shop.Order(10)").unwrap();
    reload(&mut engine, 2..3);
    let total = engine.eval::<fourtrack::Function<(&Value,), i64>>("Shop.total").unwrap();
    reload(&mut engine, 3..6);
    assert_eq!(order.repr(&mut engine).unwrap(), "order for 11");
    assert_eq!(total.call(&mut engine, (&order,)).unwrap(), 12);
}

#[test]
fn a_method_for_the_types_of_others_keeps_its_module() {
    let mut engine = collecting_engine();
    reload(&mut engine, 1..2);
    engine.run("module Shop end").unwrap();
    engine.collect_garbage();
    assert_eq!(engine.eval::<String>("repr(Val(:shop))").unwrap(), "shop 1");
}

#[test]
fn an_error_can_be_thrown_again_after_its_module_has_gone() {
    let mut engine = collecting_engine();
    reload(&mut engine, 1..2);
    let kept = Mutex::new(Some(engine.run("Shop.fail()").unwrap_err()));
    engine.register_fn("again", move || Err::<(), _>(kept.lock().unwrap().take().unwrap()));
    reload(&mut engine, 2..5);
    assert!(engine.run("again()").unwrap_err().to_string().contains("closed"));
}

/// These print random names, or how often code was compiled, which a collection changes.
const UNREPEATABLE: &[&str] =
    &["files_replacing", "files_tempdir", "unrelated_definitions", "warming_up", "what_hooks_depend_on"];

/// Each statement is a call of its own, so metadata is collected after each.
/// `FOURTRACK_ALL_CASES=1` runs all cases in this way, in place of a sample.
#[test]
fn cases_print_the_same_with_a_collection_after_each_statement() {
    let step = if std::env::var_os("FOURTRACK_ALL_CASES").is_some() { 1 } else { 25 };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mut cases = Vec::new();
    for folder in ["collections", "language", "overlays", "stdlib", "tagging"] {
        cases.extend(fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().path()));
    }
    cases.retain(|path| path.extension().is_some_and(|extension| extension == "jl"));
    cases.retain(|path| !UNREPEATABLE.iter().any(|name| path.file_stem().is_some_and(|stem| stem == *name)));
    cases.sort();
    let mut different = Vec::new();
    for case in cases.into_iter().step_by(step) {
        if output_by_statements(&case, None) != output_by_statements(&case, Some(1 << 20)) {
            different.push(case);
        }
    }
    assert!(different.is_empty(), "{different:#?}");
}

fn output_by_statements(case: &Path, gc_stress: Option<usize>) -> String {
    let mut engine = Engine::builder().gc_stress_every(gc_stress).capture_output().stderr(std::io::sink()).build();
    engine.set_global("source_of_case", fs::read_to_string(case).unwrap()).unwrap();
    let Ok(count) = engine.eval::<usize>("rest_of_case = Meta.parseall(source_of_case).args; length(rest_of_case)")
    else {
        return String::new();
    };
    let mut output = String::new();
    for _ in 0..count {
        let next = "popfirst!(rest_of_case) |> eval; nothing";
        let outcome = engine.run(Script::new("next.jl", next));
        output += &engine.take_output();
        output += outcome.as_ref().map_or_else(|error| error.message(), |()| "");
    }
    output
}
