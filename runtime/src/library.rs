//! The lazily loaded library: its index, and the look-ups that load one declaration at a time.
//!
//! The index is made at build time. It holds offsets instead of pointers, so starting the process doesn't touch it.

use std::ops::Range;

use fourtrack_lang::FileId;
use smallvec::SmallVec;

use crate::method::{Table, TableKey};
use crate::types::Role;
use crate::{ModuleId, Outcome, Primitive, Runtime, Type};

pub struct Library {
    /// The name and the text of each source file.
    pub files: &'static [(&'static str, &'static str)],
    /// The modules besides `Core`. The first two are `Base` and `Overlays`.
    pub modules: &'static [&'static str],
    /// Those of them whose parent is `Base`.
    pub parts_of_base: &'static [&'static str],
    /// Sorted by name, and otherwise in source order.
    pub entries: &'static [Entry],
    /// What each [`Text`] points into.
    pub text: &'static str,
    /// The syntax tree of each entry, packed.
    pub trees: &'static [u8],
    pub primitives: &'static [&'static [&'static Primitive]],
}

/// The start and the end of a piece of [`Library::text`]. Equal texts are the same piece.
#[derive(Clone, Copy, PartialEq)]
pub struct Text(pub u32, pub u32);

/// One declaration.
pub struct Entry {
    /// For a constructor or a callable struct, the name of the declared type, never that of an alias.
    pub name: Text,
    pub kind: EntryKind,
    /// An index into [`Library::modules`].
    pub module: u8,
    /// An index into [`Library::files`].
    pub file: u16,
    /// The bytes of the declaration, without its docstring.
    pub source: Range<u32>,
    /// Where its tree starts in [`Library::trees`].
    pub tree: u32,
    /// It stands in a `@primitive` group.
    pub primitive: bool,
    /// What a method's positional parameters might accept, separated by spaces. Each is `*` for anything, or
    /// names of declared types separated by `|`. `:Name` stands for the types that are subtypes of `Name`.
    pub parameters: Text,
    /// How many arguments the method needs.
    pub required: u8,
    /// The last parameter repeats.
    pub variadic: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum EntryKind {
    /// A type or a constant, bound by evaluating the declaration.
    Definition,
    /// `function f end`.
    Function,
    /// A method of a function, a macro (`@name`) or a constructor. It declares the function if need be.
    Method,
    /// A method of another module's function or type.
    Extension,
    /// A method for calling instances of the named type.
    Callable,
    Export,
    /// An `import` or `using`, evaluated when its module is first searched. Its name is empty.
    Import,
}

/// The calls that methods are wanted for.
#[derive(Clone, Copy)]
pub(crate) enum Calls<'a> {
    /// The callee's type, and those of all the arguments.
    With(&'a [Type]),
    /// The types of the first arguments.
    StartingWith(&'a [Type]),
}

impl Library {
    pub fn text(&self, text: Text) -> &'static str {
        &self.text[text.0 as usize..text.1 as usize]
    }

    pub fn named(&self, name: &str) -> &'static [Entry] {
        let name_of = |entry: &Entry| &self.text.as_bytes()[entry.name.0 as usize..entry.name.1 as usize];
        // Names are short and mostly differ at once, so comparing them in line beats a call of `memcmp`.
        let later = &self.entries[self.entries.partition_point(|entry| name_of(entry).iter().lt(name.as_bytes()))..];
        let Some(first) = later.first().filter(|first| name_of(first) == name.as_bytes()) else { return &[] };
        &later[..later.iter().take_while(|entry| entry.name == first.name).count()]
    }
}

impl Entry {
    pub fn module(&self) -> ModuleId {
        ModuleId::from_u32(u32::from(self.module) + 1)
    }
}

impl Runtime {
    /// The source file of a library entry, which is registered when it is first asked for.
    pub fn library_file(&self, entry: &Entry) -> FileId {
        let (name, text) = self.library.files[usize::from(entry.file)];
        let mut files = self.library_files.borrow_mut();
        *files.entry(entry.file).or_insert_with(|| self.sources.borrow_mut().add(name, text.into()))
    }

    pub(crate) fn library_methods(&self, key: TableKey) -> Vec<&'static Entry> {
        let (TableKey::Instances(name) | TableKey::Constructors(name)) = key;
        let declaration = self.types.declaration(name);
        let owner = ModuleId::from_u32(declaration.module);
        if !self.properties(owner).is_lazy {
            return Vec::new();
        }
        let kinds: &[EntryKind] = match (key, declaration.role) {
            (TableKey::Instances(_), Role::Function) | (TableKey::Constructors(_), Role::Type) => {
                &[EntryKind::Method, EntryKind::Extension]
            }
            (TableKey::Instances(_), Role::Type) => &[EntryKind::Callable],
            _ => &[],
        };
        // Modules may have functions of the same name, but any of them may add methods to what `Core` declares.
        let is_namesake =
            |entry: &Entry| entry.kind == EntryKind::Method && owner != ModuleId::CORE && entry.module() != owner;
        let named = self.library.named(self.text(declaration.name)).iter();
        named.filter(|entry| kinds.contains(&entry.kind) && !is_namesake(entry)).collect()
    }

    /// Loads the methods that these calls might run.
    pub(crate) fn load_methods(&self, table: &Table, calls: Calls) -> Outcome<()> {
        // Each leaves its list only while it loads: loading may dispatch again, and it may be interrupted.
        loop {
            let Some(define) = table.deferred.borrow_mut().pop() else { break };
            self.no_gc(|rt| (define.run)(rt)).inspect_err(|_| table.deferred.borrow_mut().push(define))?;
        }
        if table.unloaded.borrow().is_empty() {
            return Ok(());
        }
        let (args, is_whole) = match calls {
            Calls::With(args) => (&args[1..], true),
            Calls::StartingWith(args) => (args, false),
        };
        // An argument of an abstract type has no one lineage, and may fit any pattern.
        let args: Vec<Option<Lineage>> =
            args.iter().map(|&arg| (!self.types.has_open_name(arg)).then(|| self.lineage_by_name(arg))).collect();
        let wanted = |entry: &&Entry| {
            (!is_whole || args.len() >= usize::from(entry.required)) && self.might_accept(entry, &args)
        };
        let wanted: Vec<&'static Entry> = table.unloaded.borrow().iter().copied().filter(wanted).collect();
        for entry in wanted {
            let Some(at) = table.unloaded.borrow().iter().position(|other| std::ptr::eq(*other, entry)) else {
                continue;
            };
            table.unloaded.borrow_mut().remove(at);
            self.load(entry).inspect_err(|_| table.unloaded.borrow_mut().push(entry))?;
        }
        Ok(())
    }

    fn might_accept(&self, entry: &Entry, args: &[Option<Lineage>]) -> bool {
        let patterns = self.library.text(entry.parameters).as_bytes();
        let mut patterns = patterns.split(|&byte| byte == b' ').filter(|it| !it.is_empty());
        let mut pattern = None;
        args.iter().all(|arg| {
            pattern = patterns.next().or(pattern.filter(|_| entry.variadic));
            pattern.is_some_and(|pattern| {
                pattern.split(|&byte| byte == b'|').any(|choice| arg.as_ref().is_none_or(|arg| arg.fits(choice)))
            })
        })
    }

    fn lineage_by_name(&self, arg: Type) -> Lineage<'_> {
        let names = |ty: Type| {
            self.types.lineage(ty).map(|name| self.text(self.types.declaration(name).name).as_bytes()).collect()
        };
        match self.types.as_type_singleton(arg) {
            // A union has no one name, but may well be a subtype of what a pattern names.
            Some(ty) => {
                Lineage { of_value: names(self.types.kind_of(ty)), as_type: self.types.name_of(ty).map(|_| names(ty)) }
            }
            None => Lineage { of_value: names(arg), as_type: Some(Names::new()) },
        }
    }
}

type Names<'a> = SmallVec<[&'a [u8]; 6]>;

/// An argument as the patterns of [`Entry::parameters`] see it.
struct Lineage<'a> {
    /// The names of its type and of the supertypes.
    of_value: Names<'a>,
    /// The same for the type that it is. `None` allows any name.
    as_type: Option<Names<'a>>,
}

impl Lineage<'_> {
    fn fits(&self, choice: &[u8]) -> bool {
        match choice {
            b"*" => true,
            [b':', name @ ..] => self.as_type.as_ref().is_none_or(|names| names.contains(&name)),
            name => self.of_value.contains(&name),
        }
    }
}
