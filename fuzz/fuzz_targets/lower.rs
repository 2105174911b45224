//! Any text that parses is expanded and lowered, or refused with a report.
#![no_main]

use std::time::Duration;

use fourtrack::{Engine, ErrorKind};
use fourtrack_lang::{FileId, parse};
use libfuzzer_sys::Corpus;

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    if parse(FileId(0), text).is_err() {
        return Corpus::Reject;
    }
    let mut engine = Engine::builder().timeout(Duration::from_secs(1)).memory_limit(64 << 20).capture_output().build();
    if let Err(error) = engine.check(text) {
        assert_ne!(error.kind(), ErrorKind::Panic, "{error}");
    }
    Corpus::Keep
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fourtrack_fuzz::mutate(data, size, max_size, seed)
});
