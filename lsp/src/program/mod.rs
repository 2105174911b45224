//! The program that a file is part of: the files that include it, those that they include, the packages that they use,
//! and the host's definitions.

mod names;
mod roots;
mod values;

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;

use fourtrack_lang::Name;
use rustc_hash::FxHashMap;

pub use self::names::{ModuleRef, Target};
pub use self::values::Shape;
use crate::files::{File, Workspace};
use crate::index::{DefinitionId, Index, Module, ModuleId, OccurrenceId, Reference};
use crate::library;

/// More files than this are left out, as are includes and packages that are nested deeper.
const MOST_FILES: usize = 3000;
const DEEPEST_INCLUDE: usize = 100;

pub type PartId = usize;
pub type NamespaceId = usize;

const MAIN: NamespaceId = 0;

pub struct Program {
    pub parts: Vec<Part>,
    /// The file that the program was put together for.
    pub subject: PartId,
    /// So many of the first parts are the host's definitions.
    pub stub_count: usize,
    namespaces: Vec<Namespace>,
    /// Each package that is asked for, and the namespace that its file is read in, if it has been found.
    packages: FxHashMap<Name, Option<NamespaceId>>,
    /// The look-ups that are under way, since imports may go in a circle.
    searches: RefCell<Vec<(NamespaceId, Name)>>,
    /// How many names the question about a value is following, and how many it has followed in all.
    steps: Cell<(usize, usize)>,
}

/// A file, where it is included.
pub struct Part {
    pub file: Rc<File>,
    /// It is the host's or a package's, and not the user's to change.
    pub is_foreign: bool,
    /// The namespace of each of the file's modules.
    pub namespaces: Vec<NamespaceId>,
}

/// A module, which may be spread over several files.
#[derive(Default)]
struct Namespace {
    parent: NamespaceId,
    /// `Main` has none, and neither has what holds a package.
    definition: Option<(PartId, DefinitionId)>,
    children: FxHashMap<Name, NamespaceId>,
    pieces: Vec<(PartId, ModuleId)>,
    usings: Vec<ModuleRef>,
    is_bare: bool,
    /// It includes a file or uses a module that wasn't found.
    is_incomplete: bool,
}

struct Builder<'a> {
    program: Program,
    workspace: &'a Workspace,
    /// The subject, the file that includes it, and so on. Their texts count, and not those on disk.
    chain: Vec<Rc<File>>,
    /// The files that are being added.
    including: Vec<Rc<File>>,
    /// The file of the package that is being added.
    package: Option<PathBuf>,
}

impl Program {
    pub fn of(workspace: &Workspace, file: &Rc<File>) -> Program {
        let program = Program {
            parts: Vec::new(),
            subject: 0,
            stub_count: 0,
            namespaces: vec![Namespace::default()],
            packages: FxHashMap::default(),
            searches: RefCell::default(),
            steps: Cell::default(),
        };
        let chain = roots::includers(workspace, file);
        let root = chain[chain.len() - 1].clone();
        let mut builder = Builder { program, workspace, chain, including: Vec::new(), package: None };
        for stub in roots::stubs(workspace, file).iter().filter(|stub| !stub.is_same(file)) {
            builder.add(stub, MAIN, true);
        }
        let first_own = builder.program.parts.len();
        builder.program.stub_count = first_own;
        builder.add(&root, MAIN, false);
        let is_subject = |part: &Part| Rc::ptr_eq(&part.file, file) && !part.is_foreign;
        let subject = builder.program.parts[first_own..].iter().position(is_subject).map(|at| first_own + at);
        builder.program.subject = subject.unwrap_or_else(|| builder.add(file, MAIN, false));
        builder.program.resolve_usings();
        builder.program
    }

    pub fn index(&self, part: PartId) -> &Index {
        self.parts[part].file.index()
    }

    pub fn namespace_of(&self, part: PartId, occurrence: OccurrenceId) -> NamespaceId {
        self.parts[part].namespaces[self.index(part).module_of(occurrence)]
    }

    fn pieces(&self, namespace: NamespaceId) -> impl Iterator<Item = (PartId, &Module)> {
        self.namespaces[namespace].pieces.iter().map(|&(part, module)| (part, &self.index(part).modules[module]))
    }

    /// One `using` may bring the module that the next names, so this goes on until nothing is added.
    fn resolve_usings(&mut self) {
        let mut waiting = Vec::new();
        for namespace in 0..self.namespaces.len() {
            for (part, module) in self.pieces(namespace) {
                waiting.extend(module.usings.iter().map(|&occurrence| (namespace, part, occurrence)));
            }
        }
        loop {
            let before = waiting.len();
            waiting.retain(|&(namespace, part, occurrence)| {
                let used = self.resolve(part, occurrence).and_then(|target| self.as_module(&target));
                self.namespaces[namespace].usings.extend(used);
                used.is_none()
            });
            if waiting.len() == before {
                break;
            }
        }
        for (namespace, ..) in waiting {
            self.namespaces[namespace].is_incomplete = true;
        }
    }
}

impl Builder<'_> {
    fn add(&mut self, file: &Rc<File>, namespace: NamespaceId, is_foreign: bool) -> PartId {
        let part = self.program.parts.len();
        let index = file.index();
        let mut namespaces = Vec::new();
        for (id, module) in index.modules.iter().enumerate() {
            let own = module.definition.map_or(namespace, |definition| {
                let parent = namespaces[module.parent];
                let definition = (index.name_of(definition).name.clone(), (part, definition));
                self.add_module(parent, definition, module.is_bare)
            });
            self.program.namespaces[own].pieces.push((part, id));
            namespaces.push(own);
        }
        self.program.parts.push(Part { file: file.clone(), is_foreign, namespaces: namespaces.clone() });
        self.including.push(file.clone());
        for (module, namespace) in index.modules.iter().zip(namespaces) {
            self.add_included(file, module, namespace, is_foreign);
        }
        for occurrence in index.occurrences.iter().filter(|it| matches!(it.reference, Reference::Path(0))) {
            self.add_package(&occurrence.name);
        }
        self.including.pop();
        part
    }

    /// A module that is defined twice has the names of both definitions.
    fn add_module(
        &mut self,
        parent: NamespaceId,
        (name, definition): (Name, (PartId, DefinitionId)),
        is_bare: bool,
    ) -> NamespaceId {
        let namespaces = &mut self.program.namespaces;
        let next = namespaces.len();
        let child = *namespaces[parent].children.entry(name).or_insert(next);
        if child == next {
            namespaces.push(Namespace { parent, definition: Some(definition), is_bare, ..Namespace::default() });
        }
        child
    }

    fn add_included(&mut self, file: &File, module: &Module, namespace: NamespaceId, is_foreign: bool) {
        let paths = module.includes.iter().map(|(path, _)| file.neighbour(path));
        let mut included: Vec<Option<Rc<File>>> = paths.map(|path| self.file_at(&path?)).collect();
        let link = self.chain.windows(2).find(|link| link[1].is_same(file) && module.includes_unknown);
        included.extend(link.map(|link| Some(link[0].clone())));
        for file in included {
            let pieces = &self.program.namespaces[namespace].pieces;
            match file.filter(|_| self.has_room()) {
                Some(file) if pieces.iter().any(|&(part, _)| self.program.parts[part].file.is_same(&file)) => {}
                Some(file) if self.including.iter().any(|outer| outer.is_same(&file)) => {}
                Some(file) => drop(self.add(&file, namespace, is_foreign)),
                None => self.program.namespaces[namespace].is_incomplete = true,
            }
        }
    }

    fn has_room(&self) -> bool {
        self.program.parts.len() < MOST_FILES && self.including.len() < DEEPEST_INCLUDE
    }

    fn file_at(&self, path: &std::path::Path) -> Option<Rc<File>> {
        let own = self.chain.iter().find(|file| file.path.as_deref() == Some(path));
        own.cloned().or_else(|| self.workspace.at(path))
    }

    fn add_package(&mut self, name: &Name) {
        if &**name == "Main" || library::module(name).is_some() || self.program.packages.contains_key(name) {
            return;
        }
        self.program.packages.insert(name.clone(), None);
        let path = self.workspace.packages.find(name, self.chain[0].path.as_deref(), self.package.as_deref());
        let Some(file) = path.as_ref().and_then(|path| self.file_at(path)).filter(|_| self.has_room()) else { return };
        let holder = self.program.namespaces.len();
        self.program.namespaces.push(Namespace { parent: holder, ..Namespace::default() });
        self.program.packages.insert(name.clone(), Some(holder));
        let is_own = self.workspace.folders.iter().any(|folder| path.as_ref().is_some_and(|it| it.starts_with(folder)));
        let dependent = std::mem::replace(&mut self.package, path);
        self.add(&file, holder, !is_own);
        self.package = dependent;
    }
}
