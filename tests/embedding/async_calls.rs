//! Async calls and async host functions.

use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use fourtrack::{Caller, Engine, ErrorKind, HostType, SharedEngine, Tier, Value};
use futures_lite::future::{self, block_on, yield_now, zip};

use crate::tokens::Tokens;
use crate::{TIERS, engine_in, fails, holds};

fn poll_once<F: Future + ?Sized>(future: Pin<&mut F>) -> Poll<F::Output> {
    future.poll(&mut Context::from_waker(Waker::noop()))
}

/// `echo(x)` gives `x` after one more poll, and `never()` gives nothing at all.
fn with_futures(mut engine: Engine) -> Engine {
    engine.register_async_fn("echo", |value: Value| async move {
        yield_now().await;
        value
    });
    engine.register_async_fn("never", future::pending::<()>);
    engine
}

/// `meet(n)` returns once `n` calls of it are waiting.
fn register_meeting(engine: &mut Engine) {
    let arrived = Arc::new(AtomicUsize::new(0));
    engine.register_async_fn("meet", move |count: usize| {
        let arrived = arrived.clone();
        async move {
            arrived.fetch_add(1, Ordering::SeqCst);
            while arrived.load(Ordering::SeqCst) < count {
                yield_now().await;
            }
        }
    });
}

#[test]
fn tasks_wait_for_the_host_at_once() {
    for tier in TIERS {
        let mut engine = with_futures(engine_in(tier));
        register_meeting(&mut engine);
        block_on(engine.run_async("asyncmap(_ -> meet(30), 1:30)")).unwrap();
        engine.register_async_fn("double", |n: i64| async move { 2 * n });
        assert_eq!(block_on(engine.eval_async::<i64>("sum(n -> double(echo(n)), 1:3000)")).unwrap(), 9_003_000);
    }
}

#[test]
fn errors_and_panics_of_a_future_reach_the_script() {
    let mut engine = with_futures(Engine::new());
    engine.register_async_fn("port", |text: String| async move { text.parse::<u16>() });
    engine.register_async_fn("explode", || async { assert_eq!(1, 2, "boom") });
    assert!(block_on(engine.eval_async::<bool>(r#"try port("x") catch e; e isa HostError end"#)).unwrap());
    let error = fails(block_on(engine.run_async("f() = port(\"x\")\nf()")), ErrorKind::Script, "in f at script:1");
    assert!(error.downcast_ref::<std::num::ParseIntError>().is_some());
    fails(block_on(engine.run_async("fetch(@async explode())")), ErrorKind::Panic, "boom");
    fails(block_on(engine.run_async("1 +")), ErrorKind::Syntax, "");
    fails(block_on(engine.eval_async::<bool>("echo(1)")), ErrorKind::Conversion, "");
    fails(block_on(engine.run_async("take!(Channel(0))")), ErrorKind::Script, "deadlock");
    assert_eq!(block_on(engine.eval_async::<i64>("echo(1)")).unwrap(), 1);
}

#[test]
fn an_async_function_needs_an_async_call_and_no_host_frame() {
    let mut engine = with_futures(Engine::new());
    engine.register_fn("call", |mut caller: Caller, f: Value| f.call::<Value>(&mut caller, ()));
    fails(engine.run("echo(1)"), ErrorKind::Script, "cannot wait in a blocking call");
    fails(block_on(engine.run_async("call(() -> echo(1))")), ErrorKind::Script, "within a function of the host");
}

#[test]
fn a_long_computation_or_a_sleep_gives_the_executor_its_turn() {
    let computations = [
        "while !is_set() end",
        "n = 0; try while !is_set() n += 1 end catch end",
        "descend(n) = n == 0 ? is_set() : descend(n - 1) || descend(n - 1); descend(60)",
        "@sync for _ in 1:3 @async while !is_set() yield() end end",
        "while !is_set() sleep(0.001) end",
    ];
    for tier in TIERS {
        for computation in computations {
            let mut engine = engine_in(tier);
            let flag = Arc::new(AtomicBool::new(false));
            let seen = flag.clone();
            engine.register_fn("is_set", move || seen.load(Ordering::Relaxed));
            engine.run(format!("function compute() {computation} end")).unwrap();
            let other = async {
                for _ in 0..8 {
                    yield_now().await;
                }
                flag.store(true, Ordering::Relaxed);
            };
            block_on(zip(engine.call_async::<()>("compute", ()), other)).0.unwrap();
        }
    }
}

#[test]
fn a_paused_computation_keeps_its_values() {
    const WORK: &str = "function work(xs) total = 0.0; for k in 1:400, x in xs; total += sqrt(x + k) end; total end";
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.run(format!("{WORK}; const xs = Any[1:5000;]")).unwrap();
        assert_eq!(block_on(engine.eval_async::<f64>("work(xs)")).unwrap(), engine.eval::<f64>("work(xs)").unwrap());
    }
}

#[test]
fn a_busy_task_does_not_starve_a_future() {
    let script = "job = @async echo(1); while !istaskdone(job) yield() end; fetch(job)";
    assert_eq!(block_on(with_futures(Engine::new()).eval_async::<i64>(script)).unwrap(), 1);
}

const EVERY_WAIT: &str = r#"
    const guard, inbox = ReentrantLock(), Channel(0)
    function journey()
        mine = token()
        @lock guard begin
            guarded()
            @sync for _ in 1:3
                @async (kept = token(); guarded(); kept)
            end
            sleep(0.001)
            collect(Channel(out -> foreach(_ -> put!(out, echo(token())), 1:2)))
            @async take!(inbox)
            while is_busy() end
            try echo(1) finally guarded() end
        end
        return mine
    end
"#;

#[test]
fn a_future_may_be_dropped_at_each_point_of_waiting() {
    for tier in TIERS {
        let mut engine = with_futures(engine_in(tier));
        let tokens = Tokens::register(&mut engine);
        let in_futures = Tokens::default();
        let source = in_futures.clone();
        engine.register_async_fn("guarded", move || {
            let token = source.make();
            async move { yield_many(token).await }
        });
        // It stays busy until it has been paused twice.
        let busy_polls = Arc::new(AtomicUsize::new(0));
        let counter = busy_polls.clone();
        engine.register_fn("is_busy", move || counter.fetch_max(1, Ordering::SeqCst) < 3);
        engine.run(EVERY_WAIT).unwrap();
        for polls in 0.. {
            busy_polls.store(0, Ordering::SeqCst);
            let mut call = Box::pin(engine.call_async::<()>("journey", ()));
            let result = (0..polls).find_map(|_| {
                busy_polls.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |n| (n > 0).then_some(n + 1)).ok();
                std::thread::sleep(Duration::from_micros(200));
                match poll_once(call.as_mut()) {
                    Poll::Ready(result) => Some(result),
                    Poll::Pending => None,
                }
            });
            drop(call);
            assert_eq!(in_futures.alive(), 0, "after {polls} polls in {tier:?}");
            holds(&mut engine, "!islocked(guard)");
            if let Some(result) = result {
                result.unwrap();
                break;
            }
            holds(&mut engine, "@async put!(inbox, 1); yield(); take!(inbox) == 1");
        }
        drop(engine);
        assert_eq!(tokens.alive(), 0);
    }
}

/// Stays pending for longer than one poll of its call goes on.
async fn yield_many<T>(_kept: T) {
    std::thread::sleep(Duration::from_millis(3));
    yield_now().await;
}

#[test]
fn a_forgotten_future_leaves_the_engine_usable() {
    let mut engine = with_futures(Engine::new());
    for script in ["while true end", "never()"] {
        let mut call = Box::pin(engine.run_async(script));
        assert!(poll_once(call.as_mut()).is_pending());
        std::mem::forget(call);
        holds(&mut engine, "fetch(@async true)");
    }
}

#[test]
fn a_call_may_move_between_threads() {
    for tier in TIERS {
        let mut engine = with_futures(engine_in(tier));
        let script = "sum(asyncmap(n -> sum(k -> k % 500 == 0 ? echo(k) : length(string(k)), 1:5000) + n, 1:20))";
        let expected = engine.eval::<i64>(script.replace("echo", "identity")).unwrap();
        let mut call = pin!(engine.eval_async::<i64>(script));
        let result = loop {
            if let Poll::Ready(result) =
                std::thread::scope(|scope| scope.spawn(|| poll_once(call.as_mut())).join().unwrap())
            {
                break result;
            }
        };
        assert_eq!(result.unwrap(), expected);
    }
}

#[test]
fn limits_hold_over_all_the_turns_of_a_call() {
    let mut engine = with_futures(Engine::builder().fuel(300_000).build());
    fails(block_on(engine.run_async("while true echo(1) end")), ErrorKind::OutOfFuel, "fuel");
    assert_eq!(block_on(engine.eval_async::<i64>("sleep(0.4); echo(1)")).unwrap(), 1);

    let mut engine = with_futures(Engine::builder().timeout(Duration::from_millis(50)).build());
    for script in ["never()", "sleep(600)", "while true end", "while true sleep(0.001) end"] {
        fails(block_on(engine.run_async(script)), ErrorKind::Timeout, "time limit");
    }

    let mut engine = with_futures(Engine::builder().memory_limit(16 << 20).build());
    fails(block_on(engine.run_async("while true @async never(); yield() end")), ErrorKind::OutOfMemory, "16 MiB");
    let handle = engine.interrupt_handle();
    let interrupting = async { handle.interrupt() };
    fails(block_on(zip(engine.run_async("never()"), interrupting)).0, ErrorKind::Interrupted, "");
    assert_eq!(block_on(engine.eval_async::<i64>("echo(1)")).unwrap(), 1);
}

#[derive(HostType)]
struct Order {
    pub total: i64,
}

#[test]
fn the_result_of_a_call_may_be_its_loan() {
    #[derive(fourtrack::HostType, Clone)]
    struct Reply {
        pub status: u16,
    }
    let mut engine = Engine::new();
    engine.run("refuse!(reply) = (sleep(0.001); reply.status = 403; global kept = reply)").unwrap();
    let copy: Reply = block_on(engine.call_async("refuse!", (&mut Reply { status: 200 },))).unwrap();
    assert_eq!(copy.status, 403);
    fails(engine.run("kept.status"), ErrorKind::Script, "a call that has returned");
}

#[test]
fn an_object_is_lent_to_its_own_call_only() {
    let mut engine = with_futures(Engine::new());
    engine.register_type::<Order>().unwrap();
    engine
        .run("const go = Base.Event(); bill(order) = (global seen = order; wait(go); order.total += echo(2))")
        .unwrap();
    fails(block_on(engine.call_async::<()>("sum", (&mut [1.0][..],))), ErrorKind::Conversion, "a slice");
    let shared = engine.into_shared();
    let mut order = Order { total: 1 };
    let billing = shared.call_async::<i64>("bill", (&mut order,));
    let (billed, other) = block_on(zip(billing, shared.run_async("notify(go); seen.total")));
    fails(other, ErrorKind::Script, "the host lent this `Order`");
    assert_eq!((billed.unwrap(), order.total), (3, 3));
}

#[test]
fn calls_on_a_shared_engine_overlap_on_any_threads() {
    let mut engine = with_futures(Engine::builder().tier(Tier::Auto).build());
    register_meeting(&mut engine);
    engine.run("const total = Ref(0); serve(n) = (meet(10); for _ in 1:200_000 total[] += 1 end; echo(n))").unwrap();
    let shared = engine.into_shared();
    let calls = (0..10_i64).map(|n| shared.call_async::<i64>("serve", (n,)));
    let threads: Vec<_> = calls.map(|call| std::thread::spawn(|| block_on(call))).collect();
    assert_eq!(threads.into_iter().map(|thread| thread.join().unwrap().unwrap()).sum::<i64>(), 45);
    assert_eq!(block_on(shared.with(|engine| engine.eval::<i64>("total[]"))).unwrap(), 2_000_000);
}

#[test]
fn one_call_ends_without_the_others() {
    let mut engine = with_futures(Engine::builder().fuel(500_000).build());
    engine
        .run("const guard, is_held, replies = ReentrantLock(), Base.Event(), Channel(Inf); @async for n in 1:9 put!(replies, echo(n)) end")
        .unwrap();
    let shared = engine.into_shared();
    let holder = shared.run_async("@lock guard (notify(is_held); never())");
    let runaway = shared.run_async("wait(is_held); yield(); while true end");
    let patient = shared.eval_async::<i64>("wait(is_held); @lock guard take!(replies) + take!(replies)");
    // The holder is dropped when the runaway has failed.
    let (stopped, sum) = block_on(zip(async { future::or(holder, runaway).await }, patient));
    fails(stopped, ErrorKind::OutOfFuel, "fuel");
    assert_eq!(sum.unwrap(), 3);
}

#[test]
fn on_a_shared_engine_only_what_nothing_can_reach_is_a_deadlock() {
    let mut engine = Engine::new();
    engine.run("const inbox = Channel(0)").unwrap();
    let shared = engine.into_shared();
    let later = async {
        fails(shared.run_async("fetch(@async take!(Channel(0)))").await, ErrorKind::Script, "deadlock");
        shared.run_async("put!(inbox, 7)").await
    };
    let (taken, put) = block_on(zip(shared.eval_async::<i64>("take!(inbox)"), later));
    assert_eq!((taken.unwrap(), put.unwrap()), (7, ()));
}

#[test]
fn a_future_may_call_its_own_engine() {
    let itself: Arc<OnceLock<SharedEngine>> = Arc::default();
    let known = Arc::downgrade(&itself);
    let mut engine = Engine::new();
    engine
        .register_async_fn("ask", move |code: String| known.upgrade().unwrap().get().unwrap().eval_async::<i64>(code));
    let shared = itself.get_or_init(|| engine.into_shared());
    assert_eq!(block_on(shared.eval_async::<i64>(r#"ask("ask(\"20\") + 1") * 2"#)).unwrap(), 42);
}
