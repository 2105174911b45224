//! What users read when their source is wrong.

use fourtrack_lang::{DecodeError, Diagnostic, MAX_SOURCE_SIZE, Sources, Span, decode, parse};
use insta::assert_snapshot;

/// Each text above its report.
fn reports(texts: &[&'static str]) -> String {
    let report = |&text: &&'static str| {
        let mut sources = Sources::new();
        let file = sources.add("script.jl", text.into());
        format!("{text}\n\n{}", parse(file, text).expect_err(text).render(&sources, false))
    };
    texts.iter().map(report).collect::<Vec<_>>().join("\n----------\n")
}

#[test]
fn unclosed_constructs() {
    assert_snapshot!(reports(&[
        "function total(xs)\n    sum = 0\n    for x in xs\n        sum += x\n    return sum\nend",
        "while true\n    step()",
        "@with Trace()\n    f(x)",
        "f(a,\n  b",
        "greeting = \"hello, $name",
        "println(\"a)\nprintln(\"b\")",
        "x = 1 #= note",
        "x = 1 +",
    ]));
}

#[test]
fn mismatched_closers() {
    assert_snapshot!(reports(&[
        "row = [4, 5, 6)",
        "f(map(xs) do x\n    x)",
        "f(x)\nend",
        "for x in xs\nelse\nend",
        "if a\nelse if b\nend",
        "x = a ? b\ny = c",
    ]));
}

#[test]
fn misplaced_tokens() {
    assert_snapshot!(reports(&[
        "f(a b)",
        "f (x)",
        "println \"a\"",
        "f(a, , b)",
        "[1 2, 3]",
        "[1 2;; 3 4]",
        "x = a\n    && b",
        "x = a ? b:c",
        "a .b",
        "if x = 1\nend",
        "if x:\n    y\nend",
        "if\n    y\nend",
        "let a = 1 b = 2\nend",
    ]));
}

#[test]
fn malformed_constructs() {
    assert_snapshot!(reports(&[
        "for i\nend",
        "for i < 3\nend",
        "function f\n    1\nend",
        "const limit",
        "try f() end",
        "try f() catch println(1) end",
        "xs do x end",
        "using A as B",
        "export 1",
    ]));
}

#[test]
fn bad_characters_and_literals() {
    assert_snapshot!(reports(&[
        "total = price § 2",
        "name = “Ada”",
        "a – b",
        "a\u{200b}b",
        "x**2",
        "1.+x",
        "0b12",
        "1e999",
        "'abc'",
        "''",
        "'a",
        r#""C:\dir""#,
        r#""5$ each""#,
        r#""$(a, b)""#,
        "@ m",
    ]));
}

#[test]
fn a_run_time_report_lists_its_frames() {
    let mut sources = Sources::new();
    let file = sources.add("script.jl", "x = 1\ny = x + \"one\"\n".into());
    let error = Diagnostic::new("MethodError: no method matching +(::Int64, ::String)")
        .with_primary(Span::new(file, 10..19), "")
        .with_secondary(Span::NONE, "has no place, so it is left out")
        .with_note("at top level, script.jl:2");
    assert_snapshot!(error.render(&sources, false));
    assert!(error.render(&sources, true).contains("\x1b["));
}

#[test]
fn a_very_long_line_is_named_but_not_shown() {
    let mut sources = Sources::new();
    let file = sources.add("data.jl", format!("x = 1\ny = [{}§]", "é, ".repeat(1000)).into());
    let report = parse(file, sources.text(file)).unwrap_err().render(&sources, false);
    assert!(report.contains("data.jl:2:3006") && report.len() < 200, "{report}");
}

#[test]
fn other_encodings_are_named() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(decode(utf16("\u{feff}x = 1")), Err(DecodeError::Utf16));
    assert_eq!(decode(utf16("x = 1")), Err(DecodeError::Utf16));
    assert_eq!(decode(b"x\0\0\0".to_vec()), Err(DecodeError::Utf32));
    assert_eq!(decode(b"x = 1\n# caf\xe9\n".to_vec()), Err(DecodeError::NotUtf8 { line: 2, byte: 0xe9 }));
    assert_eq!(decode(b"x = 1\ry = 2\r".to_vec()), Err(DecodeError::CarriageReturnLineEnds));
    assert_eq!(decode(vec![b' '; MAX_SOURCE_SIZE + 1]), Err(DecodeError::TooLarge));
}

#[test]
fn what_other_encodings_are_told() {
    let not_utf8 = DecodeError::NotUtf8 { line: 2, byte: 0xe9 };
    let faults =
        [DecodeError::Utf16, DecodeError::Utf32, not_utf8, DecodeError::CarriageReturnLineEnds, DecodeError::TooLarge];
    assert_snapshot!(faults.map(|fault| fault.to_string()).join("\n"));
}

#[test]
fn a_file_may_come_from_any_editor() {
    let text = decode("\u{feff}#!/usr/bin/env fourtrack\r\n\tx = \"\"\"\r\n  a\r\n  b\"\"\"\r\ny".into()).unwrap();
    let mut sources = Sources::new();
    let file = sources.add("script.jl", text.into());
    let tree = parse(file, sources.text(file)).unwrap();
    assert_eq!(tree.to_string(), r#"(toplevel # (= x "a\nb") # y)"#);
    let places: Vec<_> = tree.statements().map(|node| (sources.line(node.span), sources.column(node.span))).collect();
    assert_eq!(places, [(2, 2), (5, 1)]);
}
