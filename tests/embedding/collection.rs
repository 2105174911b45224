//! The host's control of the collector.

use std::sync::Arc;
use std::time::Duration;

use fourtrack::{Engine, ErrorKind, HostType};

use crate::{TIERS, engine_in};

const GARBAGE: &str = "foreach(string, 1:200_000)";

#[test]
fn held_collections_wait_for_the_host() {
    let mut engine = Engine::new();
    engine.hold_collections(true);
    engine.run(GARBAGE).unwrap();
    assert_eq!(engine.stats().collections, 0);
    engine.collect_for(Duration::ZERO);
    assert_eq!(engine.stats().collections, 1);

    engine.hold_collections(false);
    engine.run(GARBAGE).unwrap();
    assert!(engine.stats().collections > 2);
}

#[test]
fn the_memory_limit_holds_while_collections_are_held() {
    for (holds, setting) in [(true, ""), (false, "GC.enable(false)")] {
        let mut engine = Engine::builder().memory_limit(8 << 20).build();
        engine.hold_collections(holds);
        engine.run(setting).unwrap();
        engine.run("for _ in 1:200 zeros(100_000) end").unwrap();
        let error = engine.run("let kept = []; while true push!(kept, string(rand())) end end").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    }
}

#[test]
fn a_major_collection_takes_many_steps_and_keeps_what_scripts_move_between_them() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        let script = "
            mutable struct Slot; item::Any end
            const SLOTS = [Slot([string(k)]) for k in 1:30_000]
            const ITEMS = Any[[string(-k)] for k in 1:30_000]
            function stir(round)
                for k in 1:40
                    slot = SLOTS[mod1(7919k + round, end)]
                    at = mod1(104729k - round, length(ITEMS))
                    slot.item, ITEMS[at] = ITEMS[at], k == 1 ? copy(slot.item) : slot.item
                end
            end
            total() = sum(item -> abs(parse(Int, only(item))), [ITEMS; [slot.item for slot in SLOTS]])";
        engine.run(script).unwrap();
        engine.collect_garbage();
        engine.hold_collections(true);
        let mut steps = 0_i64;
        for _ in 0..3 {
            while !engine.collect_for(Duration::ZERO) {
                steps += 1;
                engine.call::<()>("stir", (steps,)).unwrap();
            }
        }
        assert!(steps > 30, "{steps}");
        engine.run(GARBAGE).unwrap();
        assert_eq!(engine.eval::<i64>("total()").unwrap(), 30_000 * 30_001);
    }
}

#[test]
fn old_garbage_is_freed_by_steps_alone() {
    let mut engine = Engine::new();
    engine.run("data = [string(k) for k in 1:300_000]; nothing").unwrap();
    let before = engine.stats().memory;
    engine.run("data = nothing").unwrap();
    // The first may have started before the data died.
    for _ in 0..2 {
        while !engine.collect_for(Duration::from_micros(100)) {}
    }
    assert!(engine.stats().memory < before - 5_000_000);
}

#[test]
fn the_statistics_have_the_pauses() {
    let mut engine = Engine::new();
    for _ in 0..200 {
        engine.run("GC.gc(false)").unwrap();
    }
    engine.collect_garbage();
    let stats = engine.stats();
    assert_eq!((stats.recent_pauses.len(), stats.major_collections), (128, 1));
    assert!(stats.recent_pauses.iter().all(|&pause| pause <= stats.longest_pause));
    assert!(stats.longest_pause <= stats.collection_time);
}

#[test]
fn the_host_runs_finalizers_when_it_collects_and_at_the_end() {
    let mut engine = Engine::builder().capture_output().build();
    engine.run("kept = finalizer(print, [1]); dropped = finalizer(print, [2]); nothing").unwrap();
    engine.run("dropped = nothing").unwrap();
    engine.collect_garbage();
    assert_eq!(engine.take_output(), "[2]");
    engine.run_exit_hooks().unwrap();
    assert_eq!(engine.take_output(), "[1]");
}

#[test]
fn a_limit_stops_a_finalizer_and_later_ones_still_run() {
    let mut engine = Engine::builder().fuel(2_000_000).capture_output().build();
    engine.run("finalizer(print, [1]); finalizer(_ -> while true end, [2]); nothing").unwrap();
    engine.collect_garbage();
    engine.collect_garbage();
    assert_eq!(engine.take_output(), "[1]");
    assert!(!engine.eval::<bool>("GC.in_finalizer()").unwrap());
}

/// It only claims its bytes, so that a test that fails takes no memory.
#[derive(HostType)]
#[fourtrack(owned_bytes = |image| image.bytes)]
struct Image {
    bytes: usize,
    _witness: Arc<()>,
}

fn engine_with_images(builder: fourtrack::Builder) -> (Engine, Arc<()>) {
    let mut engine = builder.build();
    let witness = Arc::new(());
    let shared = Arc::downgrade(&witness);
    engine.register_fn("image", move |bytes: usize| Image { bytes, _witness: shared.upgrade().unwrap() });
    engine.register_fn("enlarge", |image: &mut Image, bytes: usize| image.bytes = bytes);
    (engine, witness)
}

#[test]
fn the_memory_of_host_objects_brings_collections_on() {
    let (mut engine, witness) = engine_with_images(Engine::builder());
    engine.run("for _ in 1:1000 image(10^7) end").unwrap();
    assert!(Arc::strong_count(&witness) < 20);
}

#[test]
fn the_memory_of_host_objects_counts_against_the_limit() {
    for greedy in ["image(10^6)", "(it = image(1); enlarge(it, 10^6); it)", "image(typemax(Int))"] {
        let (mut engine, _witness) = engine_with_images(Engine::builder().memory_limit(32 << 20));
        engine.run("for _ in 1:1000 image(10^6) end").unwrap();
        let error = engine.run(format!("let kept = [{greedy} for _ in 1:100]; string(length(kept)) end")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{greedy}");
        assert_eq!(engine.eval::<i64>("1 + 1").unwrap(), 2);
    }
}

#[test]
fn the_objects_of_a_call_that_a_limit_has_stopped_are_dropped() {
    let (mut engine, witness) = engine_with_images(Engine::builder().fuel(300_000));
    engine.run("hog(pause) = (held = image(1); pause(); while !isnothing(held) enlarge(held, 1) end)").unwrap();
    let is_dropped = |result: fourtrack::Result<()>| {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::OutOfFuel);
        Arc::strong_count(&witness) == 1
    };
    assert!(is_dropped(engine.run("hog(GC.gc)")));
    assert!(is_dropped(futures_lite::future::block_on(engine.run_async("hog(() -> sleep(0.001))"))));

    let start = engine.eval::<fourtrack::Function<(), ()>>("() -> hog(yield_to_host)").unwrap();
    let mut hog = engine.coroutine(&start, ()).unwrap();
    hog.resume::<()>(&mut engine, ()).unwrap();
    assert!(is_dropped(hog.resume::<()>(&mut engine, ()).map(drop)));

    engine.hold_collections(true);
    assert!(!is_dropped(engine.run("hog(Returns(0))")));
}
