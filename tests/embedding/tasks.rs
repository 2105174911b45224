//! Tasks in blocking calls: their limits, their reports, and what becomes of those that are left suspended.

use std::time::Duration;

use fourtrack::{Caller, Engine, ErrorKind, Tier, Value};

use crate::tokens::Tokens;
use crate::{TIERS, engine_in, fails, holds};

/// Waits for ever in a hot loop, with `item` in its frame.
const HOLD: &str = r#"
    function hold(item)
        try
            for turn in 1:typemax(Int)
                turn > 3000 && wait(Condition())
            end
        finally
            print("finally", item)
        end
    end
    started(f) = (task = schedule(Task(f)); yield(); task)
"#;

const STILL_WORKS: &str = "sum(fetch, [@async (yield(); n) for n in 1:20]) == 210";

#[test]
fn a_task_that_nothing_can_wake_is_collected() {
    for tier in TIERS {
        let mut engine = Engine::builder().tier(tier).capture_output().build();
        let tokens = Tokens::register(&mut engine);
        engine.run(HOLD).unwrap();
        engine.run("kept = started(() -> hold(token())); for _ in 1:40 started(() -> hold(token())) end").unwrap();
        engine.run("for _ in 1:40 take!(Channel(out -> while true put!(out, token()) end)) end").unwrap();
        // The first collection finds the tasks dead, and the second what they held.
        // A stale word in one dead task can delay another by a collection.
        (0..3).for_each(|_| engine.collect_garbage());
        // A stale word may keep one or two.
        assert!((1..=4).contains(&tokens.alive()), "{} in {tier:?}", tokens.alive());
        assert_eq!(engine.take_output(), "");
    }
}

#[test]
fn dropping_the_engine_drops_what_its_tasks_hold_once() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        let tokens = Tokens::register(&mut engine);
        engine.run(HOLD).unwrap();
        engine
            .run("many = [started(() -> hold(token())) for _ in 1:40]; unstarted = let t = token(); @task t end")
            .unwrap();
        engine.run("in_eval = started(() -> eval(:(module M; Main.hold(Main.token()) end)))").unwrap();
        engine
            .run("asleep = started(() -> (t = token(); sleep(600); t)); ready = let t = token(); @async t end")
            .unwrap();
        assert_eq!(tokens.alive(), 44);
        drop(engine);
        assert_eq!(tokens.alive(), 0, "{tier:?}");
    }
}

#[test]
fn a_suspended_task_keeps_its_code_and_its_world_through_reloads() {
    for tier in TIERS {
        // Under stress, all code that may be discarded is discarded before each script.
        let mut engine = Engine::builder().tier(tier).gc_stress(true).build();
        engine.run("speed(x) = 1; const NAME = string(1)").unwrap();
        let race = "for turn in 1:typemax(Int); turn > 3000 && put!(out, (speed(turn > 3001 ? 1.5 : 1), NAME)) end";
        engine.run(format!("race(out) = {race}; laps = Channel(race); take!(laps)")).unwrap();
        for version in 2..5 {
            engine.run(format!("speed(x) = {version}; const NAME = string({version})")).unwrap();
            engine.collect_garbage();
        }
        let mut engine = std::thread::spawn(move || engine).join().unwrap();
        holds(&mut engine, "take!(laps) == take!(laps) == (1, \"1\")\n take!(Channel(race)) == (4, \"4\")");
    }
}

#[test]
fn no_task_is_suspended_through_a_host_function() {
    let mut engine = Engine::new();
    engine.register_fn("call", |mut caller: Caller, f: Value| f.call::<Value>(&mut caller, ()));
    engine.run("@generated waiting(x) = fetch(@async 1)").unwrap();
    for script in ["call(() -> fetch(@async 1))", "fetch(@async call(() -> fetch(@async 1)))", "waiting(1)"] {
        fails(engine.run(script), ErrorKind::Script, "cannot be suspended within a function of the host");
    }
    holds(
        &mut engine,
        "call(() -> (sleep(0.001); lock(() -> true, ReentrantLock())))\n fetch(call(() -> @async true))",
    );
    holds(&mut engine, STILL_WORKS);
}

#[test]
fn limits_cover_all_the_tasks_of_a_call() {
    for tier in TIERS {
        let mut engine = Engine::builder().tier(tier).fuel(1_000_000).build();
        engine.run("naturals = Channel(out -> foreach(n -> put!(out, n), 1:10^9)); split() = (@async split(); @async split())").unwrap();
        let endless = [
            "wait(@async while true end)",
            "@sync for _ in 1:3 @async while true yield() end end",
            "while true @async 1 end",
            "split(); wait()",
            "nest() = wait(@async nest()); nest()",
        ];
        for (count, script) in (1..).zip(endless) {
            fails(engine.run(script), ErrorKind::OutOfFuel, "fuel");
            holds(&mut engine, STILL_WORKS);
            assert_eq!(engine.eval::<i64>("take!(naturals)").unwrap(), count);
        }
    }
}

#[test]
fn endless_spawning_runs_out_of_memory() {
    for tier in TIERS {
        let mut engine = Engine::builder().tier(tier).memory_limit(24 << 20).build();
        engine.run("dive(n) = n == 0 ? sleep(600) : (dive(n - 1); n)").unwrap();
        let endless = [
            "while true @async 1 end",
            "while true @async sleep(600); yield() end",
            "while true @async dive(2000); yield() end",
            "split() = (@async split(); @async split()); split(); wait()",
            "nest() = wait(@async nest()); nest()",
        ];
        for script in endless {
            fails(engine.run(script), ErrorKind::OutOfMemory, "24 MiB");
            holds(&mut engine, STILL_WORKS);
            holds(&mut engine, "length(zeros(10^6)) == 10^6");
        }
    }
}

#[test]
fn a_limit_at_any_point_leaves_the_scheduler_whole() {
    const BUSY: &str = "
        const guard, inbox = ReentrantLock(), Channel{Int}(2)
        function busy()
            direct = Channel{Int}(0)
            for _ in 1:3
                @async while true @lock guard (put!(direct, 1); yield()) end
                @async while true put!(inbox, take!(direct)); sleep(0) end
            end
            while true take!(inbox) end
        end
        check() = @lock guard (empty!(inbox); fetch(@async (put!(inbox, 5); sleep(0); take!(inbox))))
        function burn_then(f, turns)
            for _ in 1:turns burn() end
            f()
        end
    ";
    let mut engine = Engine::builder().tier(Tier::Manual).fuel(60_000).build();
    engine.register_fn("burn", || ());
    engine.run(BUSY).unwrap();
    for turns in 0..300 {
        fails(engine.run(format!("burn_then(busy, {turns})")), ErrorKind::OutOfFuel, "fuel");
        assert_eq!(engine.call::<i64>("check", ()).unwrap(), 5, "after {turns} turns");
    }
}

#[test]
fn a_timeout_or_an_interrupt_ends_a_wait() {
    let mut engine = Engine::builder().timeout(Duration::from_millis(50)).build();
    fails(engine.run("global slow = @async sleep(600); wait(slow)"), ErrorKind::Timeout, "time limit");

    let mut engine = Engine::new();
    let handle = engine.interrupt_handle();
    engine.register_fn("stop", move || handle.interrupt());
    engine.run("earlier = @async (sleep(0.05); 1); yield()").unwrap();
    fails(engine.run("global spinner = @async (stop(); while true yield() end); wait()"), ErrorKind::Interrupted, "");
    holds(&mut engine, "spinner.result isa InterruptException\n fetch(earlier) == 1");
}

#[test]
fn endless_recursion_in_a_task_is_a_stack_overflow() {
    for tier in TIERS {
        let mut engine = Engine::builder().tier(tier).memory_limit(32 << 20).build();
        engine.run("endless(n) = (n % 1000 == 0 && yield(); endless(n + 1) + 1)").unwrap();
        fails(engine.run("fetch(@async endless(1))"), ErrorKind::Script, "StackOverflowError");
        holds(&mut engine, STILL_WORKS);
        holds(
            &mut engine_in(tier),
            "depth(n) = n == 0 ? 0 : depth(n - 1) + 1; fetch(@async depth(100_000)) == 100_000",
        );
    }
}

#[test]
fn a_deadlock_is_an_error_that_says_what_waits() {
    let mut engine = Engine::new();
    let deadlocks = [
        ("take!(Channel(0))", "deadlock: the call waits for a Channel,"),
        ("wait(@task 1)", "a task that has not been scheduled"),
        (
            "closed = Timer(600); @async try wait(closed) catch end; yield(); close(closed); wait()",
            "a call of `schedule`",
        ),
        ("l = ReentrantLock(); lock(l); wait(@async lock(l))", "a task, which waits for the lock of a task, which"),
        ("fetch(@async wait(Condition()))", "a task, which waits for a Condition"),
    ];
    for (script, text) in deadlocks {
        fails(engine.run(script), ErrorKind::Script, text);
        holds(&mut engine, STILL_WORKS);
    }
}

#[test]
fn the_report_of_a_failed_task_shows_its_frames() {
    let script = "inner(xs) = xs[3]\nouter() = inner([1])\njob = @async outer()\nfetch(job)";
    let report = Engine::new().run(fourtrack::Script::new("job.jl", script)).unwrap_err().to_string();
    for part in ["TaskFailedException", "BoundsError", "in inner at job.jl:1", "in outer at job.jl:2", "job.jl:4"] {
        assert!(report.contains(part), "no {part} in {report}");
    }
}

#[test]
fn suspended_tasks_take_little_memory() {
    let mut engine = Engine::builder().memory_limit(128 << 20).build();
    engine.run("go = Base.Event(); tasks = [@async (wait(go); n) for n in 1:20_000]; yield()").unwrap();
    assert_eq!(engine.eval::<i64>("notify(go); sum(fetch, tasks)").unwrap(), 200_010_000);
}
