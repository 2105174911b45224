//! The parser on input that is unfinished, damaged, very long or very deep.

use fourtrack_lang::{Diagnostic, FileId, Head, MAX_HEIGHT, MAX_NESTING, Node, Sources, packed, parse};

const SAMPLE: &str = include_str!("sample.jl");

fn try_parse(text: &str) -> Result<Node, Diagnostic> {
    parse(FileId(0), text)
}

fn only_statement(text: &str) -> Node {
    try_parse(text).unwrap().into_args().remove(1)
}

fn sample_statements() -> Vec<Node> {
    try_parse(SAMPLE).unwrap().into_args().into_iter().filter(|node| !node.is_line()).collect()
}

#[test]
fn a_packed_tree_unpacks_to_the_same() {
    let literals = "(-1, -170141183460469231731687303715884105728, 0x01, 0x0100, 0x1_0000, 1.5f0, -0.0, '\\xff', true)";
    for statement in sample_statements().into_iter().chain(try_parse(literals)) {
        let mut bytes = Vec::new();
        packed::pack(&statement, &mut bytes);
        assert_eq!(format!("{:?}", packed::unpack(&bytes, FileId(0))), format!("{statement:?}"));
    }
}

#[test]
fn a_packed_definition_unpacks_without_its_body() {
    let mut bytes = Vec::new();
    packed::pack(&try_parse("@inline f(x = 1) = x + 1").unwrap(), &mut bytes);
    let outline = packed::unpack_without_body(&bytes, FileId(0));
    assert_eq!(outline.to_string(), "(toplevel # (macrocall @inline # (= (call f (kw x 1)) <nothing>)))");
}

#[test]
fn a_node_covers_its_arguments() {
    let mut pending = sample_statements();
    while let Some(node) = pending.pop() {
        let outer = node.span;
        for argument in node.into_args().into_iter().filter(|argument| !argument.is_line()) {
            assert!(outer.start <= argument.span.start && argument.span.end <= outer.end, "{argument}");
            pending.push(argument);
        }
    }
}

#[test]
fn the_first_lines_of_a_statement_are_incomplete() {
    for statement in sample_statements() {
        // A docstring alone is a complete statement.
        let is_documented = statement.args().first().is_some_and(|name| name.is_symbol("@doc"));
        let text = &SAMPLE[if is_documented { &statement.args()[3] } else { &statement }.span.range()];
        for (newline, _) in text.match_indices('\n') {
            for prefix in [&text[..newline], &text[..=newline]] {
                assert!(try_parse(prefix).is_err_and(|error| error.incomplete), "{prefix}");
            }
        }
    }
}

#[test]
fn wrong_input_is_not_incomplete() {
    for text in ["f(a b", "[1, 2)", "if a\n  b c\n", "begin\n 'ab'\n", "x = 'a", "end", "(\"\\q\","] {
        assert!(try_parse(text).is_err_and(|error| !error.incomplete), "{text}");
    }
}

#[test]
fn damaged_code_gives_a_tree_or_a_report() {
    let pieces: Vec<&str> = SAMPLE.split_inclusive(|character: char| !character.is_alphanumeric()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..20_000 {
        let start = random.usize(..pieces.len());
        let mut window = pieces[start..pieces.len().min(start + random.usize(1..40))].to_vec();
        let at = random.usize(..window.len());
        let other = pieces[random.usize(..pieces.len())];
        match random.u8(..3) {
            0 => window[at] = "",
            1 => window[at] = other,
            _ => window.insert(at, other),
        }
        let mut sources = Sources::new();
        let file = sources.add("damaged.jl", window.concat().into());
        if let Err(error) = parse(file, sources.text(file)) {
            let report = error.render(&sources, false);
            assert!(
                report.starts_with("error: ParseError: ") && report.contains("damaged.jl:"),
                "{window:?}: {report}"
            );
            refused += 1;
        }
    }
    assert!((1..20_000).contains(&refused));
}

#[test]
fn long_flat_code_is_ordinary() {
    let vector = only_statement(&format!("[{}]", "1, ".repeat(100_000)));
    assert_eq!((vector.head(), vector.args().len()), (Some(&Head::Vect), 100_000));
    assert_eq!(only_statement(&format!("[{}]", "1 2\n".repeat(50_000))).args().len(), 50_000);
    assert_eq!(only_statement(&format!("a{}", " + a".repeat(100_000))).args().len(), 100_002);
    assert_eq!(only_statement(&format!("\"{}\"", "$a ".repeat(50_000))).args().len(), 100_000);
    assert_eq!(only_statement(&format!("begin\n{}end", "a\n".repeat(100_000))).statements().count(), 100_000);

    let branches = only_statement(&format!("if a\n b\n{}end", "elseif a\n b\n".repeat(2_000)));
    assert_eq!(branches.to_string().matches("elseif").count(), 2_000);
    assert_eq!(only_statement(&format!("{}c", "a ? b : ".repeat(2_000))).height(), 2_001);
}

#[test]
fn nesting_has_a_limit() {
    for (open, close) in [("(", ")"), ("[", "]"), ("f(", ")"), ("begin ", " end"), ("if a ", " end"), ("\"$(", ")\"")] {
        let nested = |depth: usize| try_parse(&format!("{}x{}", open.repeat(depth), close.repeat(depth)));
        assert!(nested(MAX_NESTING).is_ok(), "{open}");
        let error = nested(MAX_NESTING + 1).unwrap_err();
        assert!(error.title.contains("nested more than 1000 levels") && !error.incomplete, "{open}");
    }
}

#[test]
fn no_chain_builds_a_tree_too_tall_to_drop() {
    for (before, after) in [("a - ", ""), ("a = ", ""), ("!", ""), ("x -> ", ""), ("@m ", ""), ("", "(x)"), ("", ".y")]
    {
        let chained =
            |links: u32| try_parse(&format!("{}x{}", before.repeat(links as usize), after.repeat(links as usize)));
        assert!(chained(MAX_HEIGHT / 2 - 2).is_ok(), "{before}{after}");
        assert!(chained(3 * MAX_HEIGHT).unwrap_err().title.contains("10000 levels deep"), "{before}{after}");
    }
}
