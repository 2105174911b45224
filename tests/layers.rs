//! Keeps the compiler's layers apart, by reading its source. `docs/architecture.md` says what each layer is for.

use std::fs;
use std::path::{Path, PathBuf};

/// From the lowest up, each with the fields of `Vm` that it owns. A layer may use only those before it.
const LAYERS: &[(&str, &[&str])] = &[
    ("stats", &["stats"]),
    ("arguments", &[]),
    ("safepoints", &[]),
    ("code_memory", &["code_memory"]),
    ("time_slices", &["time_slices"]),
    ("remarks", &["remarks"]),
    ("processor", &[]),
    ("syntax", &["named_files"]),
    ("expand", &["expansions"]),
    ("lower", &[]),
    ("code", &["specializations", "side_exits", "recordings"]),
    ("overlay", &["overlays", "plumbing"]),
    ("resolve", &["resolutions"]),
    ("infer", &["versions", "answers"]),
    ("optimize", &["optimized_code"]),
    ("calls", &[]),
    ("interp", &[]),
    ("jit", &["jit", "lacks_executable_memory"]),
    ("tiers", &["tiers"]),
    ("reflection", &[]),
    ("toplevel", &["docstrings", "scripts", "unfinished_modules"]),
    ("fibers", &[]),
    ("reclaim", &["code_budget"]),
    ("host", &[]),
    ("driver", &[]),
];

/// The files and folders that may name a higher layer.
const EXCEPTIONS: &[(&str, &str)] = &[
    // Lowered code calls the primitives that define things, and those lower code in turn.
    ("lower/", "toplevel"),
    // A call finds its bytecode and its counters in the specialization, with no further look-up.
    ("code/specializations.rs", "interp"),
    ("code/specializations.rs", "tiers"),
];

/// A method can be called without an import, so only these files give `Vm` any.
const FILES_WITH_METHODS: [&str; 3] = ["vm.rs", "safepoints.rs", "host.rs"];

/// Each file's path within `compiler/src`, and its code without comments and spaces.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("compiler/src");
    let mut waiting: Vec<PathBuf> = vec![root.clone()];
    let mut sources = Vec::new();
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        sources.push((name, lines.flat_map(str::split_whitespace).collect()));
    }
    sources
}

/// The words that follow `prefix` in some code. After a brace, those are all the words in the list.
fn words_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let is_boundary = |character: char| !character.is_alphanumeric() && character != '_';
    let mut words = Vec::new();
    for rest in code.split(prefix).skip(1) {
        match rest.strip_prefix('{') {
            Some(list) => words.extend(list.split(';').take(1).flat_map(|list| list.split(is_boundary))),
            None => words.extend(rest.split(is_boundary).next()),
        }
    }
    words
}

#[test]
fn a_layer_uses_only_those_below_it() {
    let mut faults = Vec::new();
    let mut needed_exceptions = Vec::new();
    for (file, code) in sources().iter().filter(|(file, _)| file != "lib.rs" && file != "vm.rs") {
        let own = file.split(['/', '.']).next().unwrap();
        let level = LAYERS.iter().position(|(layer, _)| *layer == own).unwrap_or_else(|| panic!("{file} has no layer"));
        let modules = words_after(code, "crate::");
        let fields = words_after(code, "vm.");
        for (higher, its_fields) in &LAYERS[level + 1..] {
            if !modules.contains(higher) && !its_fields.iter().any(|field| fields.contains(field)) {
                continue;
            }
            match EXCEPTIONS.iter().find(|(place, layer)| file.starts_with(place) && layer == higher) {
                Some(exception) => needed_exceptions.push(exception),
                None => faults.push(format!("{file} uses {higher}")),
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    for exception in EXCEPTIONS {
        assert!(needed_exceptions.contains(&exception), "{exception:?} is no longer needed");
    }
}

#[test]
fn no_dependency_hides_in_a_method_or_a_type_map() {
    for (file, code) in sources() {
        assert!(!code.contains("implVm{") || FILES_WITH_METHODS.contains(&file.as_str()), "{file} has `impl Vm`");
        assert!(!code.contains(".extension::<"), "{file} keeps state in the runtime's extensions");
    }
}
