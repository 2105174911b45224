//! The module's imports and its one export. `src/worker.ts` is the other side.
#![allow(unsafe_code)]

use std::io::{self, Write};
use std::time::Duration;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Fills the room with the request, whose size `run` has been told.
    fn read_request(room: *mut u8);
    /// It only reads the bytes.
    safe fn write(stream: Stream, bytes: *const u8, size: usize);
    safe fn milliseconds_since_1970() -> f64;
}

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Stream {
    Reply,
    Output,
    Error,
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        write(*self, bytes.as_ptr(), bytes.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn time() -> Duration {
    Duration::from_secs_f64(milliseconds_since_1970() / 1e3)
}

#[unsafe(no_mangle)]
extern "C" fn run(request_size: usize) {
    std::panic::set_hook(Box::new(|panic| _ = writeln!(Stream::Error, "{panic}")));
    let mut request = vec![0; request_size];
    // SAFETY: there is room for the request.
    unsafe { read_request(request.as_mut_ptr()) };
    let reply = crate::answer(&serde_json::from_slice(&request).expect("the worker sends JSON")).to_string();
    write(Stream::Reply, reply.as_ptr(), reply.len());
}
