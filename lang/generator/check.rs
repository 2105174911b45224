//! The generated parser is checked in, so that no user has to build LALRPOP. This keeps it in step with the grammar.

use std::{env, fs};

const GENERATED: &str = include_str!(concat!(env!("OUT_DIR"), "/grammar.rs"));
const CHECKED_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../src/grammar.rs");

#[test]
fn the_parser_is_what_the_grammar_generates() {
    if env::var_os("FOURTRACK_BLESS").is_some() {
        fs::write(CHECKED_IN, GENERATED).unwrap();
    }
    assert!(
        fs::read_to_string(CHECKED_IN).unwrap() == GENERATED,
        "lang/src/grammar.rs is stale: run `FOURTRACK_BLESS=1 cargo test -p fourtrack-parser-generator`"
    );
}
