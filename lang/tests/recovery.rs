//! Recovery: each fault of a file is reported once, and the rest of the tree is kept.

use std::fs;
use std::path::{Path, PathBuf};

use fourtrack_lang::{FileId, LexemeKind, MAX_FAULTS, Node, Recovered, Sources, lex, parse, recover};

fn recovered(text: &str) -> Recovered {
    recover(FileId(0), text)
}

fn line_of(text: &str, offset: u32) -> usize {
    text[..offset as usize].split('\n').count()
}

/// The faults must be on just the lines that end with `#!`.
#[track_caller]
fn check(text: &str) {
    for text in [text.to_owned(), text.replace('\n', "\r\n"), format!("module M\n{text}\nend\n")] {
        let marked = text.lines().enumerate().filter(|(_, line)| line.ends_with("#!")).map(|(index, _)| index + 1);
        let Recovered { faults, .. } = recovered(&text);
        let found: Vec<usize> = faults.iter().map(|fault| line_of(&text, fault.span().start)).collect();
        let titles: Vec<&String> = faults.iter().map(|fault| &fault.title).collect();
        assert_eq!(found, marked.collect::<Vec<_>>(), "{text}\n{titles:#?}");
    }
}

#[track_caller]
fn check_tree(text: &str, expected: &str) {
    assert_eq!(recovered(text).tree.to_string().replace(" #", ""), format!("(toplevel {expected})"));
}

#[test]
fn faults_within_lines() {
    check("a = f(1 2) #!\nb = 2\nc = [1,, 2] #!\nd = x y #!\ne = * #\nf (x) #!\ng = a ? b:c #!\nh = 1");
    check("a = 1 § 2 #!\nb = “x” #!\nc = 2**3 #!\nd = 'ab' #!\ne = 'a #!\nf = \"5$ each\" #!\ng = 0b12 #!\n@ m #!");
    check("function f(a b) #!\n    x = = 1 #!\n    for i #!\n        g(i,, ) #!\n    end\n    y z #!\nend");
    check("d = Dict(\n    1 => 2\n    3 => 4, #!\n    5 => 6 7 8, #!\n    9 => 10,\n)\nx = )1 #!");
    check("using A as B #!\nconst limit #!\nexport 1 #!\nimport 1 + #!\n\nf() = 1");
}

#[test]
fn faults_in_headers() {
    check("if x = 1 #!\n    a\nelseif y z w ) #!\n    b\nelse\n    c d #!\nend");
    check("if x: #!\n    a\nelse if y #!\n    b\nelif z #!\n    c\nend\nwhile a < #\n    b\nend");
    check("fucntion f(x) #!\n    if x\n        1\n    end\nend\ng(x) = x x #!");
    check("function f(x)\n    whlie x > 1 #!\n        x -= 1\n    end\n    x\nend");
    check("function f()\n    if #!\n        1\n    end\n    for x in xs\n    else #!\n    end\nend");
    check("struct A B C #!\n    x\nend\nlet a = 1 b = 2 #!\n    a\nend");
}

#[test]
fn brackets_that_are_missing_or_too_many() {
    check("function f(x)\n    y = g(x, #!\n    z = h(y)\n    return z\nend\na b #!");
    check("function f(x, y #!\n    x + y\nend\nv = [1 2 #!\nw = 3\nf(x)) #!\nrow = [4, 5, 6) #!");
    check("v = [\n    f(a, #!\n    g(b)\n]\nx y #!");
    check("function f()\n    g(h(1) #!\nend\nfunction k()\n    a[1 #!\nend");
    check("f(map(xs) do x #!\n    x\nend\ny = 1 1 #!");
}

#[test]
fn ends_that_are_missing_or_too_many() {
    check("function f(xs)\n    for x in xs #!\n        g(x)\n    return 1\nend\n\nfunction g(x)\n    x x #!\nend");
    check("function f() #!\n    1\n\nstruct A #!\n    x\n\nfunction g()\n    2\nend");
    check("function f(x)\n    if x\n        for i in x #!\n            i\n    else\n        2\n    end\nend");
    check("function f(x)\n    x\n    end #!\n    y\nend\nf(1 1) #!");
    check("try\n    x in xs\n        f(x)\n    end #!\ncatch\nend");
    check("abstract type A #!\nstruct B end\nf(begin #!\n    1\n)");
    check("function f(p)\n    p. #!\nend\nx y #!");
}

#[test]
fn strings_that_are_not_closed() {
    check("println(\"a) #!\nx = 1 1 #!\nprintln(\"b\")\nprintln(\"c, d\")");
    check("function f(x)\n    println(\"a $(x\") #!\n    g(\"b\")\nend\nr = r\"a #!\ns = \"\"");
    check("s = \"one\ntwo\" 3 #!\nt = \"x\"");
    check("\"\"\" #!\nOne.\nf(x) = 1\n\n\"\"\"\nTwo, and more.\n\"\"\"\ng(x) = x x #!");
}

#[test]
fn the_tree_keeps_what_is_whole() {
    check_tree("x = f(1, \ny = 2", "(= x (call f 1)) (= y 2)");
    check_tree("x = ", "(= x (error))");
    check_tree("function f(a b)\n    a +\nend", "(function (call f a b) (block (call + a (error))))");
    check_tree("function f(p)\n    p.\nend", "(function (call f p) (block (. p :(error))))");
    check_tree("function f()\n    if a\n        b\n    c\nend", "(function (call f) (block (if a (block b)) c))");
    check_tree("a = 1\n#= b", "(= a 1)");
}

#[test]
fn unclosed_strings_of_two_kinds() {
    check("a = `ls #!\nb = 1\nc = \"text #!\nd = f(1 2) #!");
}

#[test]
fn spans_are_those_of_the_original() {
    let text = "f(a b, c\nlater = \"é\" § 1\nlast";
    let tree = recovered(text).tree;
    let texts: Vec<&str> = tree.statements().map(|node| &text[node.span.range()]).collect();
    assert_eq!(texts, ["f(a b, c", "later = \"é\" § 1", "last"]);
}

#[test]
fn recovery_gives_up_on_a_file_that_is_no_program() {
    let Recovered { faults, .. } = recovered(&"these are words\n".repeat(10 * MAX_FAULTS));
    assert_eq!(faults.len(), MAX_FAULTS + 1);
    assert_eq!(faults[MAX_FAULTS].notes, ["the rest of the file was not checked"]);
    for piece in ["(", "[(", "begin ", "\"$(", ")", "end ", "'", "x -> ", "if a\n"] {
        assert!(!recovered(&(piece.repeat(1_200) + "§")).faults.is_empty(), "{piece}");
    }
}

fn cases() -> Vec<String> {
    let children = |folder: &Path| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let folders = children(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases"));
    let mut paths: Vec<PathBuf> = folders.flat_map(|folder| children(&folder)).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "jl"));
    paths.sort();
    let texts = paths.iter().filter_map(|path| fs::read_to_string(path).ok());
    texts.filter(|text| (100..4000).contains(&text.len()) && parse(FileId(0), text).is_ok()).collect()
}

/// Drops, doubles or replaces one lexeme.
fn mutated(text: &str, random: &mut fastrand::Rng) -> String {
    let mut lexemes = lex(text);
    lexemes.retain(|lexeme| !matches!(lexeme.kind, LexemeKind::StringText | LexemeKind::EndOfInput));
    let [here, other] = [(); 2].map(|()| lexemes[random.usize(..lexemes.len())].span.range());
    let new = match random.u8(..4) {
        0 => format!("{0} {0}", &text[here.clone()]),
        1 => text[other].to_owned(),
        _ => String::new(),
    };
    [&text[..here.start], &new, &text[here.end..]].concat()
}

fn assert_spans_lie_in(text: &str, tree: &Node) {
    let mut waiting = vec![tree];
    while let Some(node) = waiting.pop() {
        assert!(node.span.is_none() || text.get(node.span.range()).is_some(), "{node} in {text}");
        waiting.extend(node.args());
    }
}

#[test]
fn one_mistake_in_a_case_is_nearly_always_one_fault() {
    let cases = cases();
    let mut random = fastrand::Rng::with_seed(1);
    let mut broken = 0;
    let mut cascades = Vec::new();
    for _ in 0..3000 {
        let text = mutated(&cases[random.usize(..cases.len())], &mut random);
        let mut sources = Sources::new();
        let file = sources.add("mutated.jl", text.clone().into());
        let Recovered { tree, faults, .. } = recover(file, &text);
        assert_eq!(faults.is_empty(), parse(file, &text).is_ok(), "{text}");
        assert_spans_lie_in(&text, &tree);
        let reports: String = faults.iter().map(|fault| fault.render(&sources, false)).collect();
        assert!(!reports.contains("#error") && !reports.contains("was not checked"), "{text}\n{reports}");
        broken += usize::from(!faults.is_empty());
        cascades.extend((faults.len() > 1).then_some(reports));
    }
    assert!(cascades.len() * 30 < broken, "{} of {broken}:\n{}", cascades.len(), cascades.join("\n----\n"));
}
