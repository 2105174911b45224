//! Indexes `library/<Module>/**/*.jl`, so that the runtime can load each declaration when it is first needed.

mod declarations;
mod output;
mod signatures;

use std::path::{Path, PathBuf};
use std::{env, fs, io, process};

use fourtrack_lang::{Diagnostic, Node, Sources};

/// The runtime finds these two by position.
const FIRST_MODULES: [&str; 2] = ["Base", "Overlays"];

pub struct SourceFile {
    /// The path below `library/`, as error reports show it.
    pub name: String,
    pub path: PathBuf,
    pub module: usize,
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=library");
    let folder = |variable| PathBuf::from(env::var_os(variable).expect("Cargo sets this variable"));
    let (modules, files) = find_sources(&folder("CARGO_MANIFEST_DIR").join("library"))?;

    let mut sources = Sources::new();
    let mut parsed = Vec::new();
    for file in &files {
        let id = sources.add(file.name.as_str(), fs::read_to_string(&file.path)?.into());
        parsed.push(fourtrack_lang::parse(id, sources.text(id)));
    }
    let trees: Vec<Node> = all_or_exit(parsed, &sources);
    let scans = trees.iter().enumerate().map(|(index, tree)| declarations::scan(tree, index, files[index].module));
    let declarations: Vec<_> = all_or_exit(scans, &sources).into_iter().flatten().collect();
    let names = signatures::Names::of(&declarations);
    let entries = all_or_exit(declarations.iter().map(|declaration| names.entry(declaration)), &sources);

    let (source, trees) = output::rust_source(&modules, &files, entries);
    fs::write(folder("OUT_DIR").join("trees.bin"), trees)?;
    fs::write(folder("OUT_DIR").join("index.rs"), source)
}

/// Reports every fault, not only the first, before it fails the build.
fn all_or_exit<T>(results: impl IntoIterator<Item = Result<T, Diagnostic>>, sources: &Sources) -> Vec<T> {
    let mut values = Vec::new();
    let mut failed = false;
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(fault) => {
                eprintln!("{}", fault.render(sources, false));
                failed = true;
            }
        }
    }
    if failed {
        process::exit(1);
    }
    values
}

fn find_sources(library: &Path) -> io::Result<(Vec<String>, Vec<SourceFile>)> {
    let mut modules: Vec<String> = FIRST_MODULES.map(String::from).into();
    let mut files = Vec::new();
    for folder in sorted_children(library)?.into_iter().filter(|path| path.is_dir()) {
        let name = file_name(&folder);
        let module = modules.iter().position(|known| *known == name).unwrap_or_else(|| {
            modules.push(name.clone());
            modules.len() - 1
        });
        add_files(&folder, &name, module, &mut files)?;
    }
    Ok((modules, files))
}

fn add_files(folder: &Path, prefix: &str, module: usize, files: &mut Vec<SourceFile>) -> io::Result<()> {
    for path in sorted_children(folder)? {
        let name = format!("{prefix}/{}", file_name(&path));
        if path.is_dir() {
            add_files(&path, &name, module, files)?;
        } else if name.ends_with(".jl") {
            files.push(SourceFile { name, path, module });
        }
    }
    Ok(())
}

fn sorted_children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
