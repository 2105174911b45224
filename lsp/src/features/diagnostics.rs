//! A document's diagnostics. The compiler's check finds the faults, and the program tells it what other files define.

use std::rc::Rc;
use std::time::Duration;

use fourtrack::__editor::{Fault, Origin, Surroundings, faults, missing_member, misuses};
use fourtrack::{Engine, Script, Tier};
use fourtrack_lang::{Diagnostic, Name, Span};
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity};

use crate::files::{File, LARGEST_FILE, Workspace};
use crate::host;
use crate::index::{OccurrenceId, Reference};
use crate::program::{ModuleRef, NamespaceId, Program, Shape, Target};

/// The library's macros run during a check, on arguments that may be huge.
const TIME_LIMIT: Duration = Duration::from_secs(5);
const MEMORY_LIMIT: usize = 1 << 30;
const MOST_DIAGNOSTICS: usize = 500;

pub fn of(workspace: &Workspace, file: &Rc<File>) -> Vec<lsp_types::Diagnostic> {
    let start = Span::new(fourtrack_lang::FileId(0), 0..0);
    let notice = |message: String| converted(file, &Diagnostic::new(message), start, DiagnosticSeverity::INFORMATION);
    if file.text.len() > LARGEST_FILE {
        return vec![notice(format!("this file is larger than {} MiB, so it is not analyzed", LARGEST_FILE >> 20))];
    }
    let program = Program::of(workspace, file);
    let context = Context::new(&program);
    let error = |fault: &Diagnostic| converted(file, fault, fault.span().or(start), DiagnosticSeverity::ERROR);
    // Each check has an engine of its own, which can reach no file. So nothing that it keeps adds up.
    let builder = Engine::builder().tier(Tier::Interp).timeout(TIME_LIMIT).memory_limit(MEMORY_LIMIT);
    let mut engine = builder.capture_output().stderr(std::io::sink()).build();
    let mut found = Vec::new();
    match faults(&mut engine, Script::new("document", &*file.text), &context) {
        Ok(faults) => {
            for Fault { diagnostic, undefined } in faults {
                match undefined {
                    Some(name) => found.extend(
                        context.undefined(&name, diagnostic.span()).map(|span| warning(file, &diagnostic, span)),
                    ),
                    None => found.push(error(&diagnostic)),
                }
            }
        }
        Err(failure) => {
            found.extend(file.index().syntax_faults.iter().map(error));
            found.push(notice(format!("only the syntax of this file was checked: {}", failure.message())));
        }
    }
    let missing = context.missing(workspace, &mut engine);
    found.extend(missing.iter().map(|(fault, span)| warning(file, fault, *span)));
    // This comes last, since the declarations would hide undefined names.
    if !context.is_open.contains(&true) && host::declare(&mut engine, &program) {
        let misuses = misuses(&mut engine, Script::new("document", &*file.text)).unwrap_or_default();
        let questioned = misuses.iter().filter(|misuse| context.is_questioned(misuse.span().range().start));
        found.extend(questioned.map(|misuse| warning(file, misuse, misuse.span())));
    }
    found.sort_by_key(|diagnostic| diagnostic.range.start);
    found.dedup_by_key(|diagnostic| diagnostic.range);
    found.truncate(MOST_DIAGNOSTICS);
    found
}

/// What is undefined fails only if it is reached, and the host may define it.
fn warning(file: &File, fault: &Diagnostic, span: Span) -> lsp_types::Diagnostic {
    converted(file, fault, span, DiagnosticSeverity::WARNING)
}

fn converted(file: &File, fault: &Diagnostic, span: Span, severity: DiagnosticSeverity) -> lsp_types::Diagnostic {
    let related = fault.labels.iter().filter(|label| !label.primary && label.span.file == span.file).map(|label| {
        DiagnosticRelatedInformation { location: file.location(label.span), message: label.message.clone() }
    });
    // A loop or a definition is marked by its first line.
    let length = file.text.slice(span).lines().next().map_or(0, |line| line.trim_end().len());
    let lines: Vec<&str> = std::iter::once(&fault.title).chain(&fault.notes).map(String::as_str).collect();
    lsp_types::Diagnostic {
        range: file.text.range(span.range().start..span.range().start + length),
        severity: Some(severity),
        source: Some("fourtrack".to_owned()),
        message: lines.join("\n"),
        related_information: Some(related.collect::<Vec<_>>()).filter(|related| !related.is_empty()),
        ..Default::default()
    }
}

/// What the rest of a program tells about the names in its subject.
struct Context<'a> {
    program: &'a Program,
    /// For each of the file's modules, whether it may have any name.
    is_open: Vec<bool>,
    /// The code in which no name is questioned.
    unquestioned: Vec<Span>,
}

impl Context<'_> {
    fn new(program: &Program) -> Context<'_> {
        let part = program.subject;
        let is_open = program.parts[part].namespaces.iter().map(|&namespace| program.is_open(namespace)).collect();
        let mut unquestioned = program.open_statements(part);
        unquestioned.dedup();
        unquestioned.extend(&program.index(part).tentative);
        Context { program, is_open, unquestioned }
    }

    fn file(&self) -> &File {
        &self.program.parts[self.program.subject].file
    }

    fn namespace_at(&self, offset: usize) -> NamespaceId {
        self.program.parts[self.program.subject].namespaces[self.file().index().module_at(offset)]
    }

    fn is_questioned(&self, offset: usize) -> bool {
        !self.unquestioned.iter().any(|span| span.range().contains(&offset))
    }

    /// The check gives one place for a name, which may be a whole macro call. This gives each use in its module.
    fn undefined(&self, name: &str, place: Span) -> impl Iterator<Item = Span> {
        let index = self.file().index();
        let module = index.module_at(place.range().start);
        let named = index.occurrences.iter().enumerate().filter(move |(_, it)| *it.name == *name);
        let global =
            named.filter(move |&(id, it)| matches!(it.reference, Reference::Global) && index.module_of(id) == module);
        global.map(|(_, it)| it.span).filter(|span| self.is_questioned(span.range().start))
    }

    /// The files, packages and members of modules that are not there.
    fn missing(&self, workspace: &Workspace, engine: &mut Engine) -> Vec<(Diagnostic, Span)> {
        let index = self.file().index();
        let includes = index.modules.iter().flat_map(|module| &module.includes);
        let is_missing =
            |path: &str| self.file().neighbour(path).is_some_and(|it| !it.exists() && workspace.at(&it).is_none());
        let files = includes.filter(|(path, span)| self.is_questioned(span.range().start) && is_missing(path));
        let files = files.map(|(path, span)| (Diagnostic::new(format!("the file {path:?} was not found")), *span));
        let names = index.occurrences.iter().enumerate().filter(|(_, it)| {
            matches!(it.reference, Reference::Path(_) | Reference::Member(Some(_)))
                && self.is_questioned(it.span.range().start)
        });
        let names = names.filter_map(|(id, it)| Some((self.absence(id, engine)?, it.span)));
        files.chain(names).take(MOST_DIAGNOSTICS).collect()
    }

    fn absence(&self, id: OccurrenceId, engine: &mut Engine) -> Option<Diagnostic> {
        let program = self.program;
        let part = self.program.subject;
        let name = &program.index(part).occurrences[id].name;
        match &program.index(part).occurrences[id].reference {
            Reference::Path(0) if program.package(name).is_none() => {
                Some(Diagnostic::new(format!("the package {name} was not found, and is not part of Fourtrack")))
            }
            Reference::Member(Some(owner)) => match program.shape(part, owner)? {
                Shape::Module(module) if program.resolve(part, id).is_none() => match module {
                    ModuleRef::Library(module) => missing_member(engine, module, name),
                    // Each module has its own of these.
                    ModuleRef::Program(_) if matches!(&**name, "eval" | "include") => None,
                    // Code here may evaluate a definition there.
                    ModuleRef::Program(_) if self.is_open[program.index(part).module_of(id)] => None,
                    ModuleRef::Program(namespace) => (!program.is_open(namespace))
                        .then(|| Diagnostic::new(format!("UndefVarError: `{name}` is not defined"))),
                },
                _ => None,
            },
            _ => None,
        }
    }
}

impl Surroundings for Context<'_> {
    fn origin(&self, name: &str, offset: usize) -> Origin {
        match self.program.lookup(self.namespace_at(offset), &name.into()) {
            Some(Target::Library(_)) => Origin::Library,
            Some(_) => Origin::Program,
            None if self.is_open[self.file().index().module_at(offset)] || !self.is_questioned(offset) => {
                Origin::Unknown
            }
            None => Origin::Nowhere,
        }
    }

    fn names(&self, offset: usize) -> Vec<Name> {
        let index = self.file().index();
        let namespace = self.namespace_at(offset);
        let scopes = index.occurrence_at(offset).into_iter().flat_map(|id| index.lineage(index.occurrences[id].scope));
        let used = self.program.used_by(namespace).filter(|module| matches!(module, ModuleRef::Program(_)));
        let mut names = self.program.names_in(ModuleRef::Program(namespace), true);
        names.extend(used.flat_map(|module| self.program.names_in(module, false)));
        scopes.flat_map(|scope| scope.names.keys().cloned()).chain(names).collect()
    }

    fn library_modules(&self, offset: usize) -> Vec<&str> {
        let used = self.program.used_by(self.namespace_at(offset));
        used.filter_map(|module| if let ModuleRef::Library(name) = module { Some(name) } else { None }).collect()
    }
}
