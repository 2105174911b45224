//! Running other programs, and ending them.

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use fourtrack::{Builder, Engine, ErrorKind};
use futures_lite::future::{block_on, or, yield_now};

use crate::{fails, holds};

fn with_commands() -> Builder {
    Engine::builder().allow_commands().allow_environment()
}

fn is_alive(id: i64) -> bool {
    Command::new("sh").args(["-c", &format!("kill -0 {id}")]).output().unwrap().status.success()
}

#[test]
fn an_engine_has_no_commands_unless_they_are_granted() {
    let mut engine = Engine::builder().allow_all_files().allow_environment().build();
    holds(&mut engine, r#"`echo 'a b'`.exec == ["echo", "a b"]"#);
    for code in ["run(`echo a`)", "read(`echo a`)", "success(`true`)", "Pipe()"] {
        fails(engine.run(code), ErrorKind::Script, "the host does not allow scripts to run commands");
    }
}

#[test]
fn commands_do_what_they_do_in_julia() {
    let mut engine = with_commands().allow_all_files().capture_output().build();
    engine.run(include_str!("commands/running.jl")).unwrap();
    assert_eq!(engine.take_output(), include_str!("commands/running.out"));
}

#[test]
fn a_child_gets_only_the_variables_and_the_input_that_the_script_has() {
    let mut engine = Engine::builder().allow_commands().build();
    holds(&mut engine, r#"ENV["A"] = "1"; read(`/usr/bin/env`, String) == "A=1\n""#);
    holds(&mut engine, "success(run(`/bin/cat`))");
    fails(
        engine.run(r#"run(pipeline("Cargo.toml", `/bin/cat`))"#),
        ErrorKind::Script,
        "does not allow scripts to reach",
    );
}

#[test]
fn a_timeout_ends_the_child_that_a_script_waits_for() {
    let mut engine = with_commands().timeout(Duration::from_secs(2)).build();
    let bystander: i64 = engine.eval("getpid(run(`sleep 1000`; wait = false))").unwrap();
    let child: i64 = engine.eval("child = open(`sleep 1000`); getpid(child)").unwrap();
    fails(engine.run("read(child)"), ErrorKind::Timeout, "");
    assert!(!is_alive(child) && is_alive(bystander));
    drop(engine);
    assert!(!is_alive(bystander));
}

#[test]
fn an_interrupt_ends_a_stubborn_child_and_what_it_has_started() {
    let mut engine = with_commands().build();
    let handle = engine.interrupt_handle();
    engine.register_fn("interrupt", move || handle.interrupt());
    let script = r#"
        pipe = Pipe()
        child = run(pipeline(`sh -c 'trap "" TERM; sleep 1000 & echo started; wait'`, pipe); wait = false)
        close(pipe.in)
        readline(pipe)
        @async interrupt()
        wait(child)"#;
    fails(engine.run(script), ErrorKind::Interrupted, "");
    // The pipe has an end only once both processes are gone.
    holds(&mut engine, "child.termsignal == 9 && eof(pipe)");
}

#[test]
fn dropping_an_async_call_ends_its_child() {
    let mut engine = with_commands().build();
    let has_started = Arc::new(AtomicBool::new(false));
    let flag = has_started.clone();
    engine.register_fn("started", move || flag.store(true, Ordering::SeqCst));
    let call = engine.eval_async::<()>("child = run(`sleep 1000`; wait = false); started(); wait(child)");
    let dropper = async {
        while !has_started.load(Ordering::SeqCst) {
            yield_now().await;
        }
        Ok(())
    };
    block_on(or(call, dropper)).unwrap();
    holds(&mut engine, "process_exited(child)");
}

#[test]
fn output_that_is_read_counts_against_the_memory_limit() {
    let mut engine = with_commands().memory_limit(16 << 20).build();
    for code in ["read(`yes`)", "run(pipeline(`yes`, IOBuffer()))"] {
        fails(engine.run(code), ErrorKind::OutOfMemory, "");
    }
    holds(&mut engine, r#"readchomp(`echo a`) == "a""#);
}
