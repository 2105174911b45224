//! Runs the optimizer's passes on the IR in each file of `tests/passes`.
//!
//! A file has four parts, between lines of `---`: a script that defines what the IR uses, the names of the passes to
//! run, the IR before, and the IR after. The parameters of the first block give the types of the call.
//! If the script defines a tuple `sample`, the IR first runs on those arguments, which gives it a type profile.

use std::fs;
use std::path::{Path, PathBuf};

use fourtrack_compiler::toplevel::{self, Settings};
use fourtrack_compiler::{HINTS, Options, Vm, pass_names, run_passes};
use fourtrack_runtime::ir::{self, Annotations, Origin, OriginKind, Parsed, Vocabulary};
use fourtrack_runtime::{Outcome, RootSet, Value};
use fourtrack_stdlib::LIBRARY;

struct WithColdBlocks;

impl Annotations for WithColdBlocks {
    fn shows_cold_blocks(&self) -> bool {
        true
    }
}

struct Case {
    path: PathBuf,
    script: String,
    passes: String,
    before: String,
    after: String,
}

fn cases() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes");
    let read = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let parts: Vec<String> = text.split("---\n").map(str::to_owned).collect();
        let [script, passes, before, after] = parts.try_into().expect("a file has four parts");
        Case { path, script, passes, before, after }
    };
    fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

fn evaluate(vm: &Vm, text: &str) -> Outcome<Value> {
    let file = vm.add_source("case".to_owned(), text.to_owned());
    let code = vm.parse(file, &mut vm.limits().reservation())?.unwrap();
    let value = toplevel::eval(vm, vm.main, &code, Settings::default());
    vm.advance_to_latest_world();
    value
}

/// Reads an IR after the script has run, and prints what `change` makes of it. An error gives its message.
fn printed(script: &str, text: &str, change: impl FnOnce(&Vm, Parsed) -> Outcome<ir::Ir>) -> Result<String, String> {
    let vm = Vm::new(&LIBRARY, Options { verify: true, ..Options::default() });
    let attempt = || {
        evaluate(&vm, script)?;
        let origin = Origin { name: vm.symbol("case"), module: vm.main, kind: OriginKind::Method };
        let parsed =
            ir::parse(&vm, text, origin, Vocabulary { evaluate: &|text| evaluate(&vm, text), primitives: HINTS })?;
        Ok(ir::print(&vm, &change(&vm, parsed)?, &WithColdBlocks))
    };
    let describe = |thrown| {
        let exception = vm.take_exception(thrown).cause.value().expect("no limit is set");
        let _roots = RootSet::of(&vm, &[exception]);
        vm.brief_text(exception)
    };
    vm.enter(|| attempt().map_err(describe)).unwrap()
}

#[test]
fn each_pass_makes_the_ir_that_its_file_shows() {
    let mut differences = Vec::new();
    for case in cases() {
        let passes: Vec<&str> = case.passes.split_whitespace().collect();
        let run = |vm: &Vm, parsed: Parsed| {
            let sample = vm.try_global(vm.binding_of(vm.main, vm.symbol("sample")))?;
            let sample: Option<Vec<Value>> = sample.map(|tuple| vm.fields(tuple).flatten().collect());
            run_passes(vm, parsed.ir, &parsed.param_types, sample.as_deref(), &passes)
        };
        let after = printed(&case.script, &case.before, run).unwrap_or_else(|message| message);
        if after != case.after {
            differences.push(format!("{} gives\n{after}", case.path.display()));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn each_pass_has_a_file() {
    let cases = cases();
    for name in pass_names() {
        assert!(cases.iter().any(|case| case.passes.split_whitespace().last() == Some(name)), "{name} has no file");
    }
}

#[test]
fn the_parser_reads_what_the_printer_writes() {
    let text = r#"1: (%1, %2)
  %3 = quiet sum(%2..., init=1.5, keywords %2...)
  %4 = outer 1 %3 + 2
  %5 = hook println("a, b) \"c\"", :d, (1, 2), Vector{Int64})
  store @1.total = %4
  br 3 (#unset) unless %5
  br 2
2: catch 3 (%3)
  %7 = load @1.total
  %8 = global Main.count
  global Main.count = %7
  %10 = static 1
  %11 = keywords
  %12 = with %10 %1(%11)
  %13 = without %1()
  latestworld
  %15 = primitive throw(%13)
  unreachable
3: cold (%16)
  %17 = defined x = %16
  %18 = narrow %17 to Union{Nothing, Int64}
  %19 = %18
  return %19
"#;
    assert_eq!(printed("", text, |_, parsed| Ok(parsed.ir)).unwrap(), text);
}

#[test]
fn the_parser_names_the_line_of_a_fault() {
    let fault = printed("", "1: (%1)\n  %2 = primitive nonesuch(%1)", |_, parsed| Ok(parsed.ir)).unwrap_err();
    assert!(fault.contains("line 2 of the IR: expected the name of a primitive, found `nonesuch`"), "{fault}");
}
