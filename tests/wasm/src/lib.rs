//! A WebAssembly module without imports, through which `run.mjs` runs the cases and the tests in [`hosting`].
//!
//! Texts pass both ways through one buffer. Each test gets an instance of its own, so a panic ends only that.
#![allow(unsafe_code)]

mod hosting;

use std::cell::RefCell;
use std::io;

use fourtrack::{Engine, Script};

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[unsafe(no_mangle)]
extern "C" fn buffer_start() -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn buffer_size() -> usize {
    BUFFER.with_borrow(Vec::len)
}

#[unsafe(no_mangle)]
extern "C" fn resize_buffer(size: usize) {
    BUFFER.set(vec![0; size]);
}

fn keep_message_of_panic() {
    std::panic::set_hook(Box::new(|panic| BUFFER.set(panic.to_string().into_bytes())));
}

/// Runs the case whose name and text are in the buffer, with a zero byte between them. Unless `stress` is negative, it
/// collects after so many bytes. It leaves the bytes allocated, the report, standard error and the output in the same way.
#[unsafe(no_mangle)]
extern "C" fn run_case(stress: i32) {
    keep_message_of_panic();
    let request = String::from_utf8(BUFFER.take()).unwrap();
    let (name, text) = request.split_once('\0').unwrap();
    let builder = Engine::builder().gc_stress_every(stress.try_into().ok()).program(name, [""; 0]).allow_exit();
    let mut engine = builder.capture_output().stderr(IntoBuffer).build();
    let ending = engine.run(Script::new(name, text)).and(engine.run_exit_hooks());
    let error = ending.err().filter(|error| error.exit_status() != Some(0));
    let report = error.map(|error| error.to_string()).unwrap_or_default();
    let stderr = String::from_utf8_lossy(&BUFFER.take()).into_owned();
    BUFFER.set([engine.stats().allocated.to_string(), report, stderr, engine.take_output()].join("\0").into_bytes());
}

/// Leaves the names of the tests of hosting in the buffer, one to a line.
#[unsafe(no_mangle)]
extern "C" fn list_tests() {
    BUFFER.set(hosting::TESTS.iter().map(|&(name, _)| name).collect::<Vec<_>>().join("\n").into_bytes());
}

#[unsafe(no_mangle)]
extern "C" fn run_test(index: usize) {
    keep_message_of_panic();
    hosting::TESTS[index].1();
}

struct IntoBuffer;

impl io::Write for IntoBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        BUFFER.with_borrow_mut(|buffer| buffer.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
