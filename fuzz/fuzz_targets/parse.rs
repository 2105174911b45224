//! Any bytes are decoded and parsed with recovery, which gives a tree in the text and reports that can be shown.
#![no_main]

use fourtrack_lang::{LexemeKind, MAX_FAULTS, Recovered, Sources, decode, lex, parse, recover};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = decode(bytes.to_vec()) else { return };
    let mut sources = Sources::new();
    let file = sources.add("fuzzed.jl", text.into());
    let text = sources.text(file);

    let lexemes = lex(text);
    assert!(lexemes.is_sorted_by(|one, next| one.span.end <= next.span.start));
    assert!(lexemes.iter().all(|lexeme| text.get(lexeme.span.range()).is_some()));
    assert_eq!(lexemes.last().map(|last| last.kind), Some(LexemeKind::EndOfInput));

    let first = parse(file, text).err();
    let Recovered { tree, faults, .. } = recover(file, text);
    assert_eq!(first.is_none(), faults.is_empty());
    assert!(faults.len() <= MAX_FAULTS + 1);
    for fault in first.iter().chain(&faults) {
        assert!(sources.slice(fault.span()).is_some() && !fault.render(&sources, false).is_empty());
    }
    assert!(!tree.to_string().is_empty());
    let mut waiting = vec![&tree];
    while let Some(node) = waiting.pop() {
        assert!(node.span.is_none() || sources.slice(node.span).is_some(), "{node}");
        waiting.extend(node.args());
    }
});
