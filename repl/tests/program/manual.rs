//! Runs the `console` blocks of the manual, from the root of the repository. In their output, `...` stands for any text.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once("...") {
        None => pattern == text,
        Some((start, later)) => text
            .strip_prefix(start)
            .is_some_and(|rest| (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|rest| matches(later, rest))),
    }
}

#[test]
fn commands_print_what_the_manual_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folder = Path::new(env!("CARGO_BIN_EXE_fourtrack")).parent().unwrap().to_owned();
    let path = env::join_paths([folder].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let pages = ["README.md", "docs/packages.md", "docs/command-line.md", "docs/debugging.md"]
        .map(|page| fs::read_to_string(root.join(page)).unwrap())
        .concat();
    let blocks = pages.split("```console").skip(1).map(|block| block.split_once("```").unwrap().0);
    let examples: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(!examples.is_empty());
    for example in examples.into_iter().filter(|example| cfg!(feature = "jit") || !example.contains("machine code")) {
        let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
        let command = format!("exec 2>&1; {}", command.replace("cargo run --release --", "fourtrack"));
        let output = Command::new("sh").args(["-c", &command]).env("PATH", &path).current_dir(&root).output().unwrap();
        let output = String::from_utf8(output.stdout).unwrap();
        assert!(matches(expected.trim_end(), output.trim_end()), "{command} printed:\n{output}");
    }
}
