//! The state of one engine, and the trait through which it runs script code.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::rc::{Rc, Weak};

use elsa::FrozenMap;
use fourtrack_lang::{Diagnostic, FileId, Node, Sources, parse_within};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use scopeguard::defer;

use crate::fiber::{FiberState, Fibers};
use crate::heap::Heap;
use crate::library::{Entry, Library};
use crate::metadata::Traceable;
use crate::method::Methods;
use crate::module::Modules;
use crate::symbol::Symbols;
use crate::types::Types;
use crate::{Arena, Layout, Ledger, Lookup, ModuleId, Outcome, Primitive, Reservation, RootSet, Symbol, Value, World};

/// What the runtime needs from the compiler.
///
/// # Safety
/// Only an executor's code can be running when a collection happens, so it must keep to heap rule 3: a value that it
/// holds across a call of script code is on the stack or in a [`RootSet`]. It doesn't move or drop its runtime while
/// a fiber is suspended, and gives no runtime the values of another.
#[allow(unsafe_code)]
pub unsafe trait Executor: Any {
    /// Calls `args[0]` with the other arguments, in the running world.
    fn call(&self, args: &[Value]) -> Outcome<Value>;
    /// Evaluates one declaration of the library.
    fn load(&self, entry: &'static Entry) -> Outcome<()>;
    /// Adds a look-up to the running recording.
    fn record(&self, lookup: Lookup, world: World);
    /// The primitives that need the compiler.
    fn primitives(&self) -> &'static [&'static [&'static Primitive]];
}

/// Everything that an engine's scripts can reach. Its arenas only grow during a call from the host.
/// So all of it works through `&self`, and script code can run in the middle of any operation.
pub struct Runtime {
    pub symbols: Rc<Symbols>,
    pub types: Types,
    pub sources: RefCell<Sources>,
    pub library: &'static Library,
    pub ledger: Rc<Ledger>,
    pub heap: Heap,
    /// The state of the fiber that is running.
    pub(crate) fiber: FiberState,
    pub(crate) fibers: Fibers,
    /// The module `Main`.
    pub main: ModuleId,
    /// Values that live as long as the engine.
    pub permanent: RootSet,
    /// Values that inference has met, which live as long as the code that was made with them.
    pub inferred: RefCell<RootSet>,
    /// By the hash of the name and the text.
    source_ids: RefCell<FxHashMap<u64, FileId>>,
    /// See [`Runtime::keep_forever`].
    pub(crate) lasting_metadata: RefCell<Vec<Box<dyn Traceable>>>,
    /// By the numbers of their types.
    pub(crate) layouts: Arena<Layout>,
    pub(crate) methods: Methods,
    pub(crate) modules: Modules,
    pub(crate) library_files: RefCell<FxHashMap<u16, FileId>>,
    is_loading: Cell<bool>,
    pub(crate) latest_world: Cell<World>,
    pub(crate) last_invalidation: Cell<World>,
    executor: Weak<dyn Executor>,
    extensions: FrozenMap<TypeId, Box<dyn Any>, FxBuildHasher>,
}

impl Runtime {
    pub fn new(library: &'static Library, executor: Weak<dyn Executor>) -> Runtime {
        let symbols = Rc::new(Symbols::default());
        let rt = Runtime {
            types: Types::new(symbols.clone()),
            fiber: FiberState::new(World(1)),
            fibers: Fibers::default(),
            heap: Heap::new(symbols.ledger.clone()),
            ledger: symbols.ledger.clone(),
            symbols,
            sources: RefCell::default(),
            library,
            main: ModuleId::from_u32(library.modules.len() as u32 + 1),
            permanent: RootSet::default(),
            inferred: RefCell::default(),
            source_ids: RefCell::default(),
            lasting_metadata: RefCell::default(),
            layouts: Arena::default(),
            methods: Methods::default(),
            modules: Modules::default(),
            library_files: RefCell::default(),
            is_loading: Cell::new(false),
            latest_world: Cell::new(World(1)),
            last_invalidation: Cell::default(),
            executor,
            extensions: FrozenMap::default(),
        };
        for name in std::iter::once(&"Core").chain(library.modules).chain(&["Main"]) {
            rt.new_module(rt.symbol(name), library.parts_of_base.contains(name).then_some(ModuleId::BASE));
        }
        rt
    }

    pub(crate) fn executor(&self) -> Rc<dyn Executor> {
        self.executor.upgrade().expect("the executor owns the runtime")
    }

    /// The executor that owns this runtime, for its own code that the runtime calls back.
    pub fn executor_as<E: Executor>(&self) -> Rc<E> {
        let executor: Rc<dyn Any> = self.executor();
        executor.downcast().unwrap_or_else(|_| unreachable!("only the executor gives the runtime code to call back"))
    }

    /// Calls `args[0]` with the other arguments, outside all overlays. It may collect garbage, unless there is a
    /// [`NoGc`](crate::NoGc).
    pub fn call(&self, args: &[Value]) -> Outcome<Value> {
        self.executor().call(args)
    }

    /// Evaluates one declaration of the library. Almost anything may need that, so it never collects.
    pub(crate) fn load(&self, entry: &'static Entry) -> Outcome<()> {
        let outer = self.is_loading.replace(true);
        defer! { self.is_loading.set(outer); }
        self.in_recording(0, || self.no_gc(|_| self.executor().load(entry)))
    }

    /// Tells the library's own definitions from those that a program evaluates in one of its modules.
    pub fn is_loading(&self) -> bool {
        self.is_loading.get()
    }

    /// This engine's one `T`, for the state of a library written in Rust. The bound keeps script values out of it.
    pub fn extension<T: Any + Default + Send>(&self) -> &T {
        let key = TypeId::of::<T>();
        let found = self.extensions.get(&key).unwrap_or_else(|| self.extensions.insert(key, Box::<T>::default()));
        found.downcast_ref().expect("an extension is stored under its own type")
    }

    /// Keeps a text that spans will refer to. One that comes again takes no more memory.
    pub fn add_source(&self, name: String, text: String) -> FileId {
        let mut sources = self.sources.borrow_mut();
        let mut ids = self.source_ids.borrow_mut();
        let hash = FxBuildHasher.hash_one((&name, &text));
        if let Some(&file) = ids.get(&hash).filter(|&&file| sources.name(file) == name && sources.text(file) == text) {
            return file;
        }
        self.ledger.charge(charge_for_source(&name, &text));
        *ids.entry(hash).insert_entry(sources.add(name, text.into())).get()
    }

    pub(crate) fn sweep_sources(&self, reached: &FxHashSet<FileId>) {
        self.source_ids.borrow_mut().retain(|_, file| reached.contains(file));
        self.sources.borrow_mut().retain(|file, name, text| {
            if !reached.contains(&file) {
                self.ledger.refund(charge_for_source(name, text));
            }
            reached.contains(&file)
        });
    }

    /// Parses a source. `memory` grows by the size of the tree.
    pub fn parse(&self, file: FileId, memory: &mut Reservation) -> Outcome<Result<Node, Diagnostic>> {
        self.parse_with(parse_within, file, memory)
    }

    /// Runs one of the parser's entries within the limits.
    pub fn parse_with<T>(
        &self,
        parse: impl FnOnce(FileId, &str, &mut dyn FnMut(usize) -> bool) -> T,
        file: FileId,
        memory: &mut Reservation,
    ) -> Outcome<T> {
        let mut outcome = Ok(());
        let mut admit = |bytes| {
            outcome = std::mem::replace(&mut outcome, Ok(())).and_then(|()| memory.grow(bytes));
            outcome.is_ok()
        };
        let parsed = parse(file, self.sources.borrow().text(file), &mut admit);
        outcome.map(|()| parsed)
    }

    pub fn symbol(&self, text: &str) -> Symbol {
        self.symbols.intern(text)
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        self.symbols.text(symbol)
    }
}

fn charge_for_source(name: &str, text: &str) -> usize {
    // A report or a macro call makes a table of where the lines start.
    let lines = text.bytes().filter(|&byte| byte == b'\n').count();
    name.len() + text.len() + lines * size_of::<u32>() + size_of::<[String; 5]>()
}
