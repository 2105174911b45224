//! The index of the library's source, which the build script makes.

use fourtrack_runtime::library::{Entry, EntryKind, Library, Text};

use crate::{
    big_integers, files, math, matrix_product, reflection, regex, scans, sorting, streams, syntax, system, text,
};

include!(concat!(env!("OUT_DIR"), "/index.rs"));

/// Every module of the library, and the primitives that they need besides the runtime's own.
pub static LIBRARY: Library = Library {
    files: FILES,
    modules: MODULES,
    parts_of_base: &[
        "Broadcast",
        "Cartesian",
        "Checked",
        "Docs",
        "Enums",
        "Experimental",
        "FastMath",
        "Filesystem",
        "GC",
        "Iterators",
        "Math",
        "MathConstants",
        "Meta",
        "MultiplicativeInverses",
        "Order",
        "ScopedValues",
        "Sort",
        "Sys",
        "Threads",
    ],
    entries: ENTRIES,
    text: TEXT,
    trees: TREES,
    primitives: &[
        streams::PRIMITIVES,
        text::building::PRIMITIVES,
        text::characters::PRIMITIVES,
        text::escapes::PRIMITIVES,
        text::numbers::PRIMITIVES,
        text::printf::PRIMITIVES,
        text::search::PRIMITIVES,
        text::splitting::PRIMITIVES,
        text::unicode::PRIMITIVES,
        regex::PRIMITIVES,
        math::PRIMITIVES,
        big_integers::PRIMITIVES,
        scans::PRIMITIVES,
        sorting::PRIMITIVES,
        matrix_product::PRIMITIVES,
        syntax::PRIMITIVES,
        system::PRIMITIVES,
        crate::clock::PRIMITIVES,
        files::PRIMITIVES,
        files::paths::PRIMITIVES,
        crate::formats::json::PRIMITIVES,
        crate::formats::toml::PRIMITIVES,
        crate::sha::PRIMITIVES,
        crate::commands::PRIMITIVES,
        crate::terminal::PRIMITIVES,
        reflection::PRIMITIVES,
        crate::packages::PRIMITIVES,
    ],
};

/// The docstring that stands before an entry of [`LIBRARY`].
pub fn docstring(entry: &Entry) -> Option<&'static str> {
    let index = LIBRARY.entries.element_offset(entry)?;
    let (_, Text(start, end)) = DOCSTRINGS[DOCSTRINGS.binary_search_by_key(&index, |&(index, _)| index).ok()?];
    Some(&DOCSTRING_TEXT[start as usize..end as usize])
}
