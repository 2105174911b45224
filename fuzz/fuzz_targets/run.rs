//! Any script ends within its limits, in a tier that its length picks, and leaves an engine that works.
#![no_main]

use std::time::Duration;

use fourtrack::{Engine, ErrorKind, Tier};
use fourtrack_lang::{FileId, parse};
use libfuzzer_sys::Corpus;

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    if parse(FileId(0), text).is_err() {
        return Corpus::Reject;
    }
    let tier = [Tier::Auto, Tier::Jit, Tier::Interp][text.len() % 3];
    let limited = Engine::builder().tier(tier).timeout(Duration::from_millis(400)).memory_limit(64 << 20);
    let mut engine = limited.capture_output().build();
    for script in [text, "nothing"] {
        if let Err(error) = engine.run(script) {
            assert_ne!(error.kind(), ErrorKind::Panic, "{error}");
        }
    }
    Corpus::Keep
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fourtrack_fuzz::mutate(data, size, max_size, seed)
});
