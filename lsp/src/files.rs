//! The documents that the editor has open, and the files on disk. A document hides the file of its path.

use std::cell::{OnceCell, RefCell};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use lsp_types::{Location, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use crate::index::Index;
use crate::packages::Packages;
use crate::text::Text;

/// A larger file is not analyzed. It would be data, and would hold up each request.
pub const LARGEST_FILE: usize = 4 << 20;
/// A search of a folder looks at so many of its entries.
const MOST_ENTRIES: usize = 50_000;
const ESCAPED_IN_URIS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':').remove(b'+');

/// One version of a file's text.
pub struct File {
    pub uri: Uri,
    /// A document that was never saved has none.
    pub path: Option<PathBuf>,
    pub text: Text,
    /// The editor's number for it, if it is open.
    pub version: Option<i32>,
    index: OnceCell<Index>,
}

impl File {
    pub fn new(uri: Uri, text: impl Into<Text>, version: Option<i32>) -> File {
        File { path: path_of(&uri), uri, text: text.into(), version, index: OnceCell::new() }
    }

    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(if self.text.len() > LARGEST_FILE { "" } else { &self.text }))
    }

    pub fn location(&self, span: fourtrack_lang::Span) -> Location {
        Location::new(self.uri.clone(), self.text.range(span.range()))
    }

    /// Are these versions of one file?
    pub fn is_same(&self, other: &File) -> bool {
        if self.path.is_some() { self.path == other.path } else { self.uri == other.uri }
    }

    /// The path that this file's `include` of `relative` reads.
    pub fn neighbour(&self, relative: &str) -> Option<PathBuf> {
        Some(normalized(&self.path.as_ref()?.parent()?.join(relative)))
    }
}

/// A file's length, and when it was written.
type Stamp = (u64, Option<SystemTime>);

pub struct Workspace {
    pub folders: Vec<PathBuf>,
    /// The host's definitions that the editor's settings name.
    pub stubs: Vec<PathBuf>,
    pub packages: Packages,
    documents: Vec<Rc<File>>,
    on_disk: RefCell<FxHashMap<PathBuf, (Stamp, Rc<File>)>>,
}

impl Workspace {
    pub fn new(packages: Packages) -> Workspace {
        Workspace { folders: vec![], stubs: vec![], packages, documents: vec![], on_disk: RefCell::default() }
    }

    pub fn open(&mut self, file: File) {
        self.close(&file.uri);
        self.documents.push(Rc::new(file));
    }

    pub fn close(&mut self, uri: &Uri) {
        self.documents.retain(|file| file.uri != *uri);
    }

    pub fn documents(&self) -> impl Iterator<Item = &Rc<File>> {
        self.documents.iter()
    }

    pub fn get(&self, uri: &Uri) -> Option<Rc<File>> {
        self.documents().find(|file| file.uri == *uri).cloned().or_else(|| self.at(&path_of(uri)?))
    }

    pub fn at(&self, path: &Path) -> Option<Rc<File>> {
        let path = normalized(path);
        if let Some(document) = self.documents().find(|file| file.path.as_ref() == Some(&path)) {
            return Some(document.clone());
        }
        // Reading a pipe or a device might never end.
        let metadata = fs::metadata(&path).ok().filter(|it| it.is_file() && it.len() <= LARGEST_FILE as u64)?;
        let stamp = (metadata.len(), metadata.modified().ok());
        let mut on_disk = self.on_disk.borrow_mut();
        if let Some((_, file)) = on_disk.get(&path).filter(|(known, _)| *known == stamp) {
            return Some(file.clone());
        }
        let text = fourtrack_lang::decode(fs::read(&path).ok()?).ok()?;
        let file = Rc::new(File::new(uri_of(&path)?, text, None));
        on_disk.insert(path, (stamp, file.clone()));
        Some(file)
    }

    /// The documents, and the source files in the workspace's folders.
    pub fn all_files(&self) -> Vec<Rc<File>> {
        let mut paths: Vec<PathBuf> = self.folders.iter().flat_map(|folder| sources_in(folder, usize::MAX)).collect();
        paths.sort();
        paths.dedup();
        let closed = paths.iter().filter_map(|path| self.at(path)).filter(|file| file.version.is_none());
        self.documents().cloned().chain(closed).collect()
    }
}

/// The `.jl` files at most `depth` levels below a folder, in order.
pub fn sources_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && (name.starts_with('.') || matches!(&*name, "target" | "node_modules"))
    };
    let entries = WalkDir::new(folder).max_depth(depth).into_iter().filter_entry(|entry| !is_skipped(entry));
    let paths = entries.take(MOST_ENTRIES).flatten().map(DirEntry::into_path);
    let mut sources: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|it| it == "jl")).collect();
    sources.sort();
    sources
}

pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.eq_lowercase("file"))?;
    let path = percent_decode_str(uri.path().as_str()).decode_utf8().ok()?;
    // On Windows, the slash before the drive's letter is no part of the path.
    Some(normalized(Path::new(path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&path))))
}

fn uri_of(path: &Path) -> Option<Uri> {
    let path = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", percent_encode(path.trim_start_matches('/').as_bytes(), ESCAPED_IN_URIS)).parse().ok()
}

/// Without `.` and `..`. Links stay, so that the editor knows the path again.
fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if component == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    normal
}
