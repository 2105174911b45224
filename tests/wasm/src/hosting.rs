//! What a host can rely on in WebAssembly, where that takes other code than on native targets.

use std::pin::pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use fourtrack::{Caller, Engine, ErrorKind, Value};

macro_rules! tests {
    ($($name:ident)*) => {
        pub const TESTS: &[(&str, fn())] = &[$((stringify!($name), $name)),*];
    };
}

tests! {
    fuel_ends_a_loop
    the_memory_limit_holds
    garbage_is_freed_within_nested_calls
    values_that_only_rust_holds_survive
    scripts_recurse_deeply
    recursion_through_the_host_overflows
    large_indices_are_not_truncated
    the_host_supplies_a_clock_and_a_seed
    what_is_missing_says_so
}

fn message_of(engine: &mut Engine, script: &str) -> String {
    engine.run(script).expect_err(script).message().to_owned()
}

fn fuel_ends_a_loop() {
    let mut engine = Engine::builder().fuel(200_000).build();
    assert_eq!(engine.run("while true end").unwrap_err().kind(), ErrorKind::OutOfFuel);
    assert_eq!(engine.eval::<i64>("2^40").unwrap(), 1 << 40);
}

fn the_memory_limit_holds() {
    let mut engine = Engine::builder().memory_limit(8 << 20).build();
    for script in ["let all = []; while true; push!(all, zeros(100)); end; end", "zeros(2^32 + 1)", "'x'^(2^32 + 1)"] {
        assert_eq!(engine.run(script).expect_err(script).kind(), ErrorKind::OutOfMemory, "{script}");
    }
    assert_eq!(engine.eval::<i64>("length(zeros(1000))").unwrap(), 1000);
}

fn garbage_is_freed_within_nested_calls() {
    let mut engine = Engine::builder().memory_limit(8 << 20).build();
    engine.register_fn("repeatedly", |mut caller: Caller, action: Value| {
        (0..50).try_for_each(|_| action.call::<Value>(&mut caller, ()).map(drop))
    });
    engine.run("large() = Vector{UInt8}(undef, 2^20); churn() = foreach(_ -> large(), 1:50)").unwrap();
    engine.run("repeatedly(large); eval(:(churn())); macro churning() churn() end").unwrap();
    engine.run("@churning").unwrap();
    engine.run("large()\n".repeat(50)).unwrap();
}

fn values_that_only_rust_holds_survive() {
    let mut engine = Engine::builder().gc_stress(true).build();
    // The top level evaluates these without the interpreter, so the first operand waits in a Rust local.
    engine.run("forget() = (global text = nothing; GC.gc(); string(:other, 1)); text = string(:kept, 1)").unwrap();
    assert_eq!(engine.eval::<String>("tuple(text, forget())[1]").unwrap(), "kept1");
    // The items of the first splat wait in a Rust vector while the second empties their array.
    engine.run("texts = [string(:item, n) for n in 1:2]; emptying = (empty!(texts) for _ in 1:2)").unwrap();
    assert_eq!(engine.eval::<String>("tuple(texts..., emptying...)[2]").unwrap(), "item2");
}

fn scripts_recurse_deeply() {
    let mut engine = Engine::new();
    engine.run("struct Idle <: Overlay end; prehook(::Idle, f, args...) = nothing").unwrap();
    for body in ["f(n - 1)", "f((n - 1,)...)", "f(n - 1; step = 1)", "sum(f, [n - 1])"] {
        engine.run(format!("f(n; step = 1) = n == 0 ? 0 : step + {body}")).unwrap();
        assert_eq!(engine.eval::<i64>("f(10_000)").expect(body), 10_000);
        assert_eq!(engine.eval::<i64>("@with Idle() f(1000)").expect(body), 1000);
    }
    assert!(message_of(&mut engine, "endless(n) = 1 + endless(n + 1); endless(0)").contains("StackOverflowError"));
}

fn recursion_through_the_host_overflows() {
    let mut engine = Engine::new();
    engine.register_fn("bounce", |mut caller: Caller| caller.call::<i64>("again", ()));
    assert!(message_of(&mut engine, "again() = 1 + bounce(); again()").contains("StackOverflowError"));
}

fn large_indices_are_not_truncated() {
    let mut engine = Engine::new();
    for script in ["[1, 2][n]", "[1 2; 3 4][n, 1]", "codeunit(\"ab\", n)", "\"ab\"[n]", "deleteat!([1, 2], n)"] {
        // The first call makes the instructions quick ones.
        engine.run(format!("at(n) = {script}; at(1)")).unwrap();
        assert!(message_of(&mut engine, "at(2^32 + 1)").contains("BoundsError"), "{script}");
    }
}

fn the_host_supplies_a_clock_and_a_seed() {
    static MILLISECONDS: AtomicU64 = AtomicU64::new(5000);
    let clock = || Duration::from_millis(MILLISECONDS.fetch_add(1, Ordering::Relaxed));
    let mut engine = Engine::builder().clock(clock).seed(1).build();
    assert_eq!(engine.eval::<f64>("time()").unwrap(), 5.0);
    assert!(engine.eval::<f64>("@elapsed sleep(0.1)").unwrap() >= 0.1);
    let first_number = |seed| Engine::builder().seed(seed).build().eval::<f64>("rand()").unwrap();
    assert_eq!(engine.eval::<f64>("rand()").unwrap(), first_number(1));
    assert_ne!(first_number(1), first_number(2));
}

fn what_is_missing_says_so() {
    let mut engine = Engine::builder().allow_all_files().allow_commands().allow_environment().build();
    for script in ["time()", "sleep(1)", "@async 1", "read(\"a\")", "pwd()", "tempdir()", "run(`ls`)", "getpid()"] {
        assert!(message_of(&mut engine, script).contains("on WebAssembly"), "{script}");
    }
    assert_eq!(engine.eval::<i64>("length(ENV)").unwrap(), 0);

    let function = engine.function::<(), ()>("yield_to_host").unwrap();
    assert!(engine.coroutine(&function, ()).is_err_and(|error| error.message().contains("on WebAssembly")));
    let polled = pin!(engine.eval_async::<i64>("1")).poll(&mut Context::from_waker(Waker::noop()));
    assert!(matches!(polled, Poll::Ready(Err(error)) if error.message().contains("on WebAssembly")));

    let mut hurried = Engine::builder().timeout(Duration::from_secs(1)).build();
    assert!(message_of(&mut hurried, "1").contains("on WebAssembly"));
}
