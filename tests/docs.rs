//! Runs the scripts in the manual, in the library's docstrings and in `examples/`.
//!
//! The `julia` blocks of one page share an engine. An `output` block says what the block before it prints.

use std::fs;
use std::path::{Path, PathBuf};

use fourtrack::{Engine, Script, Value};

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn engine() -> Engine {
    let builder = Engine::builder().capture_output().stderr(std::io::sink());
    builder.allow_folder("examples").allow_commands().allow_environment().build()
}

fn faults_of(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let mut engine = engine();
    let mut faults = Vec::new();
    let blocks: Vec<(&str, &str)> =
        text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect();
    for (index, &(_, code)) in blocks.iter().enumerate().filter(|(_, (language, _))| *language == "julia") {
        let result = engine.run(Script::new(page.to_string_lossy(), code));
        let output = engine.take_output();
        match (result, blocks.get(index + 1)) {
            (Err(error), _) => faults.push(error.to_string()),
            (Ok(()), Some(("output", expected))) if output.trim_end() != expected.trim_end() => {
                faults.push(format!("in {}:\n{code}\nprinted:\n{output}", page.display()));
            }
            _ => {}
        }
    }
    faults
}

#[test]
fn the_manuals_scripts_print_what_it_shows() {
    let pages = [files_in("docs", "md"), files_in("docs/embedding", "md"), vec!["README.md".into()]].concat();
    let faults: Vec<String> = pages.iter().flat_map(|page| faults_of(page)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn the_example_scripts_print_what_their_last_comment_shows() {
    for path in files_in("examples", "jl") {
        let text = fs::read_to_string(&path).unwrap();
        let mut engine = engine();
        let Some((_, comment)) = text.split_once("#= prints\n") else { panic!("{path:?} doesn't say what it prints") };
        engine.run(Script::from_file(&path).unwrap()).unwrap();
        assert_eq!(format!("{}=#\n", engine.take_output()), comment, "{path:?}");
    }
}

/// Each line of an example is run. It may end in `# => VALUE` or in `# prints TEXT`.
#[test]
fn the_examples_in_docstrings_give_what_they_show() {
    let mut engine = Engine::builder().capture_output().allow_all_files().allow_environment().build();
    let docstrings = fourtrack_stdlib::LIBRARY.entries.iter().filter_map(fourtrack_stdlib::docstring);
    let examples: Vec<&str> = docstrings.filter_map(|text| Some(text.split_once("\nExample:\n\n")?.1)).collect();
    assert!(examples.len() >= 200, "only {} names have an example", examples.len());
    for example in examples {
        let module: Value = engine.eval("Module()").unwrap();
        for line in example.lines() {
            let value: Value =
                engine.call("include_string", (&module, line)).unwrap_or_else(|error| panic!("{line}: {error}"));
            let printed = line.split_once("  # prints ").map_or("", |(_, text)| text);
            assert_eq!(engine.take_output().trim_end(), printed, "{line}");
            if let Some((_, expected)) = line.split_once("  # => ") {
                assert_eq!(engine.call::<String>("repr", (&value,)).unwrap(), expected, "{line}");
            }
        }
    }
}
