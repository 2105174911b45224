//! Keeps `docs/library.md` true to the library's source. `FOURTRACK_BLESS=1 cargo test -p fourtrack-stdlib` rewrites it.

use std::fmt::Write;
use std::path::Path;

use fourtrack_runtime::library::{Entry, EntryKind};
use fourtrack_stdlib::LIBRARY;

/// What stands before this line in the page is written by hand.
const MARKER: &str = "<!-- What follows is made from the source by stdlib/tests/reference.rs. -->\n";

/// The first sentence of a file's opening comment.
fn topic(source: &str) -> &str {
    let comment = source.lines().next().unwrap_or_default().trim_start_matches("# ");
    comment.split(". ").next().unwrap_or_default().trim_end_matches('.')
}

fn listing() -> String {
    let mut exports: Vec<&Entry> = LIBRARY.entries.iter().filter(|entry| entry.kind == EntryKind::Export).collect();
    exports.sort_by_key(|entry| (entry.module, entry.file));
    let mut page = String::new();
    for module in exports.chunk_by(|a, b| a.module == b.module) {
        write!(page, "\n## {}\n\n| Topic | Names |\n|---|---|\n", LIBRARY.modules[usize::from(module[0].module)])
            .unwrap();
        for file in module.chunk_by(|a, b| a.file == b.file) {
            let names: Vec<String> =
                file.iter().map(|it| format!("`{}`", LIBRARY.text(it.name).replace('|', "\\|"))).collect();
            writeln!(page, "| {} | {} |", topic(LIBRARY.files[usize::from(file[0].file)].1), names.join(" ")).unwrap();
        }
    }
    page
}

#[test]
fn the_manual_lists_every_exported_name() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/library.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let (introduction, listed) = page.split_once(MARKER).expect("the page has lost its marker");
    if std::env::var_os("FOURTRACK_BLESS").is_some() {
        std::fs::write(&path, [introduction, MARKER, &listing()].concat()).unwrap();
    } else {
        assert!(
            listed == listing(),
            "docs/library.md is stale: run `FOURTRACK_BLESS=1 cargo test -p fourtrack-stdlib`"
        );
    }
}

#[test]
fn every_file_opens_with_its_topic() {
    let silent: Vec<_> =
        LIBRARY.files.iter().filter(|(_, source)| !source.starts_with("# ")).map(|file| file.0).collect();
    assert_eq!(silent, [""; 0]);
}
