//! Looks in the folders around a file for the files that include it, and for the host's definitions.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::files::{File, Workspace, sources_in};
use crate::packages::is_project;

/// A file with this ending holds a host's definitions.
const STUB_ENDING: &str = ".d.jl";
/// Outside the workspace, so many folders around a file are searched.
const MOST_FOLDERS_OUTSIDE: usize = 3;
const LONGEST_CHAIN: usize = 20;

/// The file, the file that includes it, and so on.
pub fn includers(workspace: &Workspace, file: &Rc<File>) -> Vec<Rc<File>> {
    let mut chain = vec![file.clone()];
    while chain.len() < LONGEST_CHAIN
        && let Some(next) = includer(workspace, &chain)
    {
        chain.push(next);
    }
    chain
}

fn includer(workspace: &Workspace, chain: &[Rc<File>]) -> Option<Rc<File>> {
    let path = chain.last()?.path.as_ref()?;
    let stem = path.file_stem()?.to_str()?;
    let is_test_driver = |file: &File| file.path.as_ref().is_some_and(|path| path.ends_with("runtests.jl"));
    // A look at the text spares most files their index.
    let near = sources_around(workspace, path).into_iter().filter_map(|path| workspace.at(&path));
    let mut candidates: Vec<Rc<File>> = near.filter(|file| file.text.contains("include")).collect();
    candidates.retain(|file| file.text.contains(stem) || is_test_driver(file));
    candidates.retain(|file| !chain.iter().any(|link| link.is_same(file)));
    let names_it = |file: &&Rc<File>| {
        let mut includes = file.index().modules.iter().flat_map(|module| &module.includes);
        includes.any(|(relative, _)| file.neighbour(relative).as_ref() == Some(path))
    };
    let may_compute_it = |file: &&Rc<File>| {
        let is_listed = [format!("\"{stem}\""), format!("{stem}.jl\"")].iter().any(|name| file.text.contains(name));
        (is_listed || is_test_driver(file)) && file.index().modules.iter().any(|module| module.includes_unknown)
    };
    candidates.iter().find(names_it).or_else(|| candidates.iter().find(may_compute_it)).cloned()
}

pub fn stubs(workspace: &Workspace, file: &File) -> Vec<Rc<File>> {
    let mut paths = file.path.as_ref().map_or_else(
        || workspace.folders.iter().flat_map(|folder| sources_in(folder, 1)).collect(),
        |path| sources_around(workspace, path),
    );
    paths.retain(|path| path.to_string_lossy().ends_with(STUB_ENDING) && !workspace.stubs.contains(path));
    workspace.stubs.iter().chain(&paths).filter_map(|path| workspace.at(path)).collect()
}

/// The sources in a file's folder and in those above it, nearest first, up to the workspace's or the project's folder.
fn sources_around(workspace: &Workspace, path: &Path) -> Vec<PathBuf> {
    let mut sources = Vec::new();
    for (count, folder) in path.ancestors().skip(1).enumerate() {
        let is_within = |outer: &PathBuf| folder.starts_with(outer);
        let is_in_workspace = workspace.folders.iter().any(is_within);
        if !is_in_workspace
            && (count >= MOST_FOLDERS_OUTSIDE || workspace.folders.iter().any(|it| path.starts_with(it)))
        {
            break;
        }
        sources.extend(sources_in(folder, 1));
        let unsaved = workspace.documents().filter_map(|file| file.path.clone());
        sources.extend(unsaved.filter(|path| path.parent() == Some(folder) && !path.exists()));
        if !is_in_workspace && is_project(folder) {
            break;
        }
    }
    sources
}
