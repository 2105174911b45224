//! Any bytes are decoded, split into tokens and parsed, or refused with a report that can be shown.
#![no_main]

use fourtrack_lang::{Sources, decode, parse};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = decode(bytes.to_vec()) else { return };
    let mut sources = Sources::new();
    let file = sources.add("fuzzed.jl", text.into());
    let shown = parse(file, sources.text(file)).map_or_else(|it| it.render(&sources, false), |tree| tree.to_string());
    assert!(!shown.is_empty());
});
