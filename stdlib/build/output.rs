//! Writes the index as Rust source. Its tables hold offsets, not pointers, so they cost nothing at start-up.

use std::collections::HashMap;

use crate::SourceFile;
use crate::signatures::Entry;

/// One string that holds each distinct piece once.
#[derive(Default)]
struct Pool {
    text: String,
    starts: HashMap<String, usize>,
}

impl Pool {
    fn add(&mut self, piece: &str) -> String {
        let start = *self.starts.entry(piece.into()).or_insert_with(|| {
            self.text.push_str(piece);
            self.text.len() - piece.len()
        });
        format!("Text({start}, {})", start + piece.len())
    }
}

/// Also gives the packed trees, which the source includes from `trees.bin`.
pub fn rust_source(modules: &[String], files: &[SourceFile], mut entries: Vec<Entry>) -> (String, Vec<u8>) {
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    let mut pool = Pool::default();
    let mut doc_pool = Pool::default();
    // Names lie together, so that searching for one touches few pages.
    let names: Vec<String> = entries.iter().map(|entry| pool.add(&entry.name)).collect();

    let mut rows = String::new();
    let mut doc_rows = String::new();
    let mut trees = Vec::new();
    for (index, (Entry { kind, place, parameters, .. }, name)) in entries.iter().zip(names).enumerate() {
        let tree = trees.len();
        if *kind != "Export" {
            fourtrack_lang::packed::pack(place.node, &mut trees);
        }
        rows += &format!(
            "Entry {{ name: {name}, kind: EntryKind::{kind}, module: {}, file: {}, source: {:?}, tree: {tree}, primitive: {}, \
             parameters: {}, required: {}, variadic: {} }},\n",
            place.module,
            place.file,
            place.span.range(),
            place.primitive,
            pool.add(&parameters.patterns.join(" ")),
            parameters.required,
            parameters.variadic,
        );
        if let Some(docstring) = place.docstring {
            doc_rows += &format!("({index}, {}),\n", doc_pool.add(docstring));
        }
    }
    let files: String =
        files.iter().map(|file| format!("({:?}, include_str!({:?})),\n", file.name, file.path)).collect();
    let source = format!(
        "const TREES: &[u8] = include_bytes!(\"trees.bin\");\n\
         const MODULES: &[&str] = &{modules:?};\n\
         const FILES: &[(&str, &str)] = &[\n{files}];\n\
         const ENTRIES: &[Entry] = &[\n{rows}];\n\
         const TEXT: &str = {:?};\n\
         const DOCSTRINGS: &[(usize, Text)] = &[\n{doc_rows}];\n\
         const DOCSTRING_TEXT: &str = {:?};\n",
        pool.text, doc_pool.text,
    );
    (source, trees)
}
