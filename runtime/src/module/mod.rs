//! Modules and their global names.
//!
//! What a name means is recorded for each world, so that code which folded a constant stays right while it runs.
//! A name that a module doesn't define is looked up, each time, in the modules that it uses.

mod checkpoint;
mod host_names;
mod tracing;

use std::cell::{Cell, RefCell};

use cranelift_entity::{EntityRef, entity_impl};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::checkpoint::Checkpoint;
use crate::library::EntryKind;
use crate::{Arena, ModuleProperties, Outcome, Runtime, Symbol, Thrown, Type, Value, World};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ModuleId(u32);
entity_impl!(ModuleId);

/// A name in a module, defined or not.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct BindingId(u32);
entity_impl!(BindingId);

impl ModuleId {
    pub const CORE: ModuleId = ModuleId(0);
    pub const BASE: ModuleId = ModuleId(1);
    pub const OVERLAYS: ModuleId = ModuleId(2);
}

pub struct Module {
    pub name: Symbol,
    /// A module at the top is its own parent.
    pub parent: ModuleId,
    /// A `baremodule` sees `Core`, and `Base` only if it says so.
    pub is_bare: Cell<bool>,
    /// A package's file is evaluated in it, so a module that is defined here has no parent.
    pub holds_package: Cell<bool>,
    /// It is built in, and a program has named it in a `using` or an `import`.
    pub is_imported: Cell<bool>,
    bindings: RefCell<FxHashMap<Symbol, BindingId>>,
    exports: RefCell<FxHashSet<Symbol>>,
    /// The names declared `public`.
    publics: RefCell<FxHashSet<Symbol>>,
    usings: RefCell<Vec<(ModuleId, World)>>,
    imports_loaded: Cell<bool>,
}

pub struct Binding {
    pub module: ModuleId,
    pub name: Symbol,
    /// A variable's value, or [`Value::UNSET`]. Machine code reads and writes it in place.
    pub value: Cell<Value>,
    /// `None` takes a definition back.
    meanings: RefCell<Vec<(World, Option<Meaning>)>>,
    consulted: Cell<bool>,
}

/// What a module itself says that a name is.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Meaning {
    /// A variable of this declared type.
    Variable(Type),
    Constant(Value),
    /// Another module's name. `import` lets the module add methods to it, `using` doesn't.
    Import {
        from: BindingId,
        extendable: bool,
    },
}

/// What a name comes to.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Resolved {
    Variable(BindingId, Type),
    Constant(Value),
    Undefined,
}

#[derive(Default)]
pub(crate) struct Modules {
    all: Arena<Module>,
    bindings: Arena<Binding>,
    /// The variables, and the constants on the heap. Most names are neither, and a collection passes them by.
    holders: RefCell<FxHashSet<BindingId>>,
    /// The bindings with a constant that only an old world can still see.
    replaced: RefCell<FxHashSet<BindingId>>,
    /// One of those constants is an object or a module.
    has_replaced_objects: Cell<bool>,
    host: host_names::HostNames,
}

#[derive(Clone, Copy)]
struct NameSearch {
    world: World,
    watch: bool,
    steps: u32,
}

const BYTES_PER_MODULE: usize = 2 * size_of::<Module>();
const BYTES_PER_BINDING: usize = 2 * size_of::<Binding>();

/// Imports that are followed further than this go round in a circle.
const LONGEST_IMPORT_CHAIN: u32 = 64;

/// Whether Julia defines a name in `Core`, and the library in `Base`.
#[rustfmt::skip]
fn is_core_name_in_base(name: &str) -> bool {
    matches!(
        name,
        "ArgumentError" | "AssertionError" | "BoundsError" | "Compiler" | "DimensionMismatch" | "DivideError"
            | "DomainError" | "ErrorException" | "FieldError" | "IO" | "InexactError" | "InterruptException"
            | "LoadError" | "Method" | "MethodError" | "NTuple" | "OutOfMemoryError" | "OverflowError" | "Pair" | "Ref"
            | "SimpleVector" | "StackOverflowError" | "TypeError" | "TypeName" | "Typeof" | "UndefInitializer"
            | "UndefKeywordError" | "UndefRefError" | "UndefVarError" | "kwcall" | "svec" | "undef"
            | "isdefinedglobal" | "sizeof" | "@cmd" | "@doc" | "convert"
            | "ConcurrencyViolationError" | "Cvoid" | "Float16" | "InitError" | "Ptr" | "Task" | "VecElement"
            | "WeakRef" | "modifyfield!" | "modifyglobal!" | "replacefield!" | "replaceglobal!" | "setfieldonce!"
            | "setglobalonce!" | "swapfield!" | "swapglobal!"
    )
}

impl Runtime {
    pub fn module(&self, id: ModuleId) -> &Module {
        &self.modules.all[id.0]
    }

    pub fn binding(&self, id: BindingId) -> &Binding {
        &self.modules.bindings[id.0]
    }

    /// Makes a module that knows its own name. The caller binds it in its parent.
    pub fn new_module(&self, name: Symbol, parent: Option<ModuleId>) -> ModuleId {
        let id = ModuleId(self.modules.all.next_number());
        let parent = parent.unwrap_or(id);
        self.modules.all.push(Module {
            name,
            parent,
            is_bare: Default::default(),
            holds_package: Default::default(),
            is_imported: Default::default(),
            bindings: Default::default(),
            exports: Default::default(),
            publics: Default::default(),
            usings: Default::default(),
            imports_loaded: Default::default(),
        });
        self.charge_to(id, BYTES_PER_MODULE);
        self.binding(self.binding_of(id, name)).mean(World(0), Meaning::Constant(Value::module(id)));
        id
    }

    /// The library has few modules, and a script pays for each name that it looks up in them as a symbol.
    fn charge_to(&self, module: ModuleId, bytes: usize) {
        if !self.properties(module).is_built_in {
            self.ledger.charge(bytes);
        }
    }

    #[inline]
    pub fn properties(&self, module: ModuleId) -> ModuleProperties {
        // `Core` and the library's modules are made first.
        if module.0 < self.main.0 { ModuleProperties::LIBRARY } else { ModuleProperties::PROGRAM }
    }

    /// Whether the outermost module around this one is a package.
    pub fn is_in_package(&self, mut module: ModuleId) -> bool {
        while self.module(module).parent != module {
            module = self.module(module).parent;
        }
        module.0 > self.main.0
    }

    /// `Core` or a module of the library, by name.
    pub fn library_module(&self, name: Symbol) -> Option<ModuleId> {
        (0..=self.library.modules.len()).map(ModuleId::new).find(|&id| self.module(id).name == name)
    }

    pub fn binding_of(&self, module: ModuleId, name: Symbol) -> BindingId {
        *self.module(module).bindings.borrow_mut().entry(name).or_insert_with(|| {
            self.charge_to(module, BYTES_PER_BINDING);
            BindingId(self.modules.bindings.push(Binding {
                module,
                name,
                value: Cell::new(Value::UNSET),
                meanings: Default::default(),
                consulted: Default::default(),
            }))
        })
    }

    /// The names that a module has defined or imported so far, in no order.
    pub fn names_in(&self, module: ModuleId) -> Vec<Symbol> {
        let bindings = self.module(module).bindings.borrow();
        let defined = bindings.iter().filter(|(_, id)| self.meaning(**id).is_some());
        defined.map(|(name, _)| *name).collect()
    }

    /// The names that a program's module exports or declares `public`, defined or not, in no order.
    pub fn public_names(&self, module: ModuleId) -> Vec<Symbol> {
        let module = self.module(module);
        module.exports.borrow().iter().chain(module.publics.borrow().iter()).copied().collect()
    }

    /// The binding that declares what a name stands for, after imports and `using`.
    pub fn owner_of(&self, id: BindingId) -> Outcome<BindingId> {
        let wanted = self.resolve(id, self.latest_world())?;
        let mut id = id;
        for _ in 0..LONGEST_IMPORT_CHAIN {
            let Binding { module, name, .. } = *self.binding(id);
            id = match self.meaning(id) {
                Some(Meaning::Import { from, .. }) => from,
                None if wanted != Resolved::Undefined => {
                    let used = self.usings(module).into_iter().filter(|&used| self.is_exported(used, name));
                    let candidates = used.chain([ModuleId::BASE, ModuleId::OVERLAYS, ModuleId::CORE]);
                    let mut others = candidates.filter(|&other| other != module).map(|it| self.binding_of(it, name));
                    let gives_it =
                        |other: &BindingId| self.resolve(*other, self.latest_world()).is_ok_and(|it| it == wanted);
                    let Some(other) = others.find(gives_it) else { break };
                    other
                }
                _ => break,
            };
        }
        Ok(id)
    }

    /// The declared type of a variable of the binding's own module. It stays one for good.
    pub fn variable_type(&self, id: BindingId) -> Option<Type> {
        if let Meaning::Variable(ty) = self.meaning(id)? { Some(ty) } else { None }
    }

    /// What the binding's own module last said about it.
    pub fn meaning(&self, id: BindingId) -> Option<Meaning> {
        self.binding(id).meanings.borrow().last().and_then(|&(_, meaning)| meaning)
    }

    /// The same, before a new definition.
    /// A name of the library is loaded first, so that it keeps its meaning in world 0, which is the one that Rust code
    /// relies on.
    pub fn meaning_to_replace(&self, id: BindingId) -> Outcome<Option<Meaning>> {
        if self.properties(self.binding(id).module).is_lazy && !self.is_loading() {
            self.resolve(id, World(0))?;
        }
        Ok(self.meaning(id))
    }

    /// Gives a name a meaning, in a new world unless the library is loading it. The caller has checked that it may.
    pub fn set_meaning(&self, id: BindingId, meaning: Meaning) {
        self.change_meaning(id, Some(meaning));
    }

    /// The same, but `None` makes it undefined again.
    pub fn change_meaning(&self, id: BindingId, meaning: Option<Meaning>) {
        let binding = self.binding(id);
        if let Some(Meaning::Constant(old)) = self.meaning(id)
            && !self.properties(binding.module).is_ageless
        {
            self.modules.replaced.borrow_mut().insert(id);
            let may_hold_objects = self.layout(old.ty()).payload_is_pointer() || old.ty() == Type::MODULE;
            self.modules.has_replaced_objects.update(|has| has || may_hold_objects);
        }
        let may_hold = match meaning {
            Some(Meaning::Variable(_)) => true,
            Some(Meaning::Constant(value)) => self.layout(value.ty()).payload_is_pointer(),
            Some(Meaning::Import { .. }) | None => false,
        };
        if may_hold {
            self.modules.holders.borrow_mut().insert(id);
        }
        let loading =
            self.is_loading() && self.properties(binding.module).is_ageless && binding.meanings.borrow().is_empty();
        let born = if loading { World(0) } else { self.new_world() };
        if binding.consulted.get() {
            self.invalidate(born);
        }
        binding.meanings.borrow_mut().push((born, meaning));
    }

    /// Whether forgetting the replaced constants might let objects die.
    pub fn has_replaced_constants(&self) -> bool {
        self.modules.has_replaced_objects.get()
    }

    /// Leaves the values of replaced constants to the collector. No code that was made from one may be left.
    pub fn forget_replaced_constants(&self) {
        self.modules.has_replaced_objects.set(false);
        for id in self.modules.replaced.take() {
            let mut meanings = self.binding(id).meanings.borrow_mut();
            let newest = meanings.len() - 1;
            meanings.drain(..newest);
        }
    }

    /// Makes `name` a variable of its module, unless it is one already.
    pub fn declare_variable(&self, id: BindingId) -> Outcome<()> {
        match self.meaning(id) {
            Some(Meaning::Variable(_)) => Ok(()),
            None if !self.properties(self.binding(id).module).is_ageless => {
                self.set_meaning(id, Meaning::Variable(Type::ANY));
                Ok(())
            }
            _ => Err(self.not_assignable(id)),
        }
    }

    pub fn not_assignable(&self, id: BindingId) -> Thrown {
        // A name of the library has its meaning only once it is loaded.
        if let Err(thrown) = self.resolve(id, self.world()) {
            return thrown;
        }
        let binding = self.binding(id);
        let module = self.text(self.module(binding.module).name);
        let name = self.text(binding.name);
        self.error(match self.meaning(id) {
            Some(Meaning::Import { .. }) => format!("cannot assign to {module}.{name}: it is imported"),
            Some(_) => format!("cannot assign to {module}.{name}: it is a constant"),
            None => format!("cannot assign to {module}.{name}: the module declares no such variable"),
        })
    }

    pub fn add_using(&self, module: ModuleId, used: ModuleId) {
        if self.module(module).usings.borrow().iter().all(|&(other, _)| other != used) {
            let born = if self.properties(module).is_ageless { World(0) } else { self.new_world() };
            self.invalidate(born);
            self.module(module).usings.borrow_mut().push((used, born));
        }
    }

    /// The modules that a `using` in `module` has named.
    pub fn usings(&self, module: ModuleId) -> Vec<ModuleId> {
        self.module(module).usings.borrow().iter().map(|&(used, _)| used).collect()
    }

    pub fn add_export(&self, module: ModuleId, name: Symbol) {
        if self.module(module).exports.borrow_mut().insert(name) {
            self.invalidate(self.new_world());
        }
    }

    pub fn add_public(&self, module: ModuleId, name: Symbol) {
        self.module(module).publics.borrow_mut().insert(name);
    }

    pub fn is_public(&self, module: ModuleId, name: Symbol) -> bool {
        self.is_exported(module, name) || self.module(module).publics.borrow().contains(&name)
    }

    pub fn is_exported(&self, module: ModuleId, name: Symbol) -> bool {
        if self.module(module).name == name {
            return true;
        }
        if self.properties(module).is_lazy {
            let mut entries = self.library.named(self.text(name)).iter();
            return entries.any(|entry| entry.kind == EntryKind::Export && entry.module() == module);
        }
        self.module(module).exports.borrow().contains(&name)
    }

    pub fn resolve(&self, id: BindingId, world: World) -> Outcome<Resolved> {
        self.report_lookup(crate::Lookup::Global(id), world);
        self.resolve_within(id, NameSearch { world, watch: false, steps: LONGEST_IMPORT_CHAIN })
    }

    /// Resolves a name for code that will be cached: a definition that changes the answer invalidates that code.
    pub fn resolve_and_watch(&self, id: BindingId, world: World) -> Outcome<Resolved> {
        self.resolve_within(id, NameSearch { world, watch: true, steps: LONGEST_IMPORT_CHAIN })
    }

    fn resolve_within(&self, id: BindingId, search: NameSearch) -> Outcome<Resolved> {
        let Some(steps) = search.steps.checked_sub(1) else { return Ok(Resolved::Undefined) };
        let world = search.world;
        let search = NameSearch { steps, ..search };
        let binding = self.binding(id);
        if self.properties(binding.module).is_lazy && binding.meanings.borrow().is_empty() {
            self.load_binding(id)?;
        }
        let (next, current) = {
            let meanings = binding.meanings.borrow();
            if search.watch {
                binding.consulted.set(true);
                meanings.last().filter(|(born, _)| *born > world).inspect(|(born, _)| self.invalidate(*born));
            }
            let (past, future) = meanings.split_at(meanings.partition_point(|(born, _)| *born <= world));
            (future.first().and_then(|&(_, meaning)| meaning), past.last().and_then(|&(_, meaning)| meaning))
        };
        if current.is_none() {
            let inherited = self.resolve_inherited(binding, search)?;
            if inherited != Resolved::Undefined {
                return Ok(inherited);
            }
        }
        // As in Julia, code may use a name that was first defined after it started.
        match current.or(next) {
            Some(Meaning::Variable(ty)) => Ok(Resolved::Variable(id, ty)),
            Some(Meaning::Constant(value)) => Ok(Resolved::Constant(value)),
            Some(Meaning::Import { from, .. }) => self.resolve_within(from, search),
            None => Ok(Resolved::Undefined),
        }
    }

    /// Looks in the modules that are used, then in `Base`, then in `Overlays`.
    fn resolve_inherited(&self, binding: &Binding, search: NameSearch) -> Outcome<Resolved> {
        let module = binding.module;
        let name = binding.name;
        let look_in = |other: ModuleId| self.resolve_within(self.binding_of(other, name), search);
        let mut found = Resolved::Undefined;
        let usings = self.module(module).usings.borrow().clone();
        for (used, born) in usings {
            if born <= search.world && self.is_exported(used, name) {
                match look_in(used)? {
                    Resolved::Undefined => {}
                    // Two modules export different things under this name.
                    other if found != Resolved::Undefined && found != other => return Ok(Resolved::Undefined),
                    other => found = other,
                }
            }
        }
        match module {
            _ if found != Resolved::Undefined => Ok(found),
            ModuleId::CORE if is_core_name_in_base(self.text(name)) => look_in(ModuleId::BASE),
            ModuleId::CORE if self.module(self.main).name == name => Ok(Resolved::Constant(Value::module(self.main))),
            ModuleId::CORE => Ok(found),
            ModuleId::BASE => look_in(ModuleId::CORE),
            _ if self.module(module).is_bare.get() && self.text(name) != "Core" => look_in(ModuleId::CORE),
            _ if let Some(shared) = self.shared_with(module, name) => self.resolve_within(shared, search),
            _ if self.properties(module).is_built_in || self.is_exported(ModuleId::BASE, name) => {
                look_in(ModuleId::BASE)
            }
            _ if self.is_exported(ModuleId::OVERLAYS, name) => look_in(ModuleId::OVERLAYS),
            _ => {
                let everywhere = [ModuleId::CORE, ModuleId::BASE, ModuleId::OVERLAYS, self.main];
                let named = everywhere.into_iter().find(|&other| self.module(other).name == name);
                Ok(named.map_or(found, |other| Resolved::Constant(Value::module(other))))
            }
        }
    }

    /// Defines a name of a library module, if the library has it.
    fn load_binding(&self, id: BindingId) -> Outcome<()> {
        let Binding { module, name, .. } = *self.binding(id);
        if module == ModuleId::CORE {
            if let Some(value) = self.core_value(name) {
                self.binding(id).mean(World(0), Meaning::Constant(value));
            }
            return Ok(());
        }
        let own = |name: &str| self.library.named(name).iter().filter(move |entry| entry.module() == module);
        if !self.module(module).imports_loaded.replace(true) {
            own("").try_for_each(|entry| self.load(entry))?;
            return self.resolve(id, World(0)).map(drop);
        }
        if let Some(entry) = own(self.text(name)).find(|entry| entry.kind == EntryKind::Definition) {
            return self.load(entry);
        }
        let declared = own(self.text(name)).any(|entry| matches!(entry.kind, EntryKind::Function | EntryKind::Method));
        // `Base` adds methods to what `Core` declares.
        let in_core = || self.resolve(self.binding_of(ModuleId::CORE, name), World(0));
        if declared && (is_core_name_in_base(self.text(name)) || in_core()? == Resolved::Undefined) {
            self.binding(id).mean(World(0), Meaning::Constant(self.new_function(name, module)));
        } else if let Some(other) = self.library_module(name).filter(|_| module == ModuleId::BASE) {
            self.binding(id).mean(World(0), Meaning::Constant(Value::module(other)));
        }
        Ok(())
    }

    /// The value of a global in the running world, if it has one.
    pub fn try_global(&self, id: BindingId) -> Outcome<Option<Value>> {
        Ok(match self.resolve(id, self.world())? {
            Resolved::Constant(value) => Some(value),
            Resolved::Variable(owner, _) => Some(self.binding(owner).value.get())
                .filter(|value| !value.is_unset())
                .map(|value| self.local_root(value)),
            Resolved::Undefined => None,
        })
    }

    pub fn global(&self, id: BindingId) -> Outcome<Value> {
        let Binding { module, name, .. } = *self.binding(id);
        self.try_global(id)?
            .ok_or_else(|| self.throw_new("UndefVarError", &[Value::symbol(name), Value::module(module)]))
    }

    /// Assigns a variable of the binding's own module, converting the value to its declared type.
    pub fn set_global(&self, id: BindingId, value: Value) -> Outcome<()> {
        self.declare_variable(id)?;
        let mut value = value;
        if let Some(Meaning::Variable(ty)) = self.meaning(id)
            && !self.isa(value, ty)
        {
            value = self.call(&[self.base("convert")?, self.type_value(ty), value])?;
            self.assert_type("setglobal!", value, ty)?;
        }
        self.binding(id).value.set(value);
        Ok(())
    }

    /// A constant of `Base` or `Core`.
    pub fn base(&self, name: &str) -> Outcome<Value> {
        self.library_constant(ModuleId::BASE, name)
    }

    pub fn library_constant(&self, module: ModuleId, name: &str) -> Outcome<Value> {
        match self.resolve(self.binding_of(module, self.symbol(name)), World(0))? {
            Resolved::Constant(value) => Ok(value),
            _ => Err(self.internal_error(format!("the library defines no `{name}`"))),
        }
    }
}

impl Binding {
    fn mean(&self, born: World, meaning: Meaning) {
        self.meanings.borrow_mut().push((born, Some(meaning)));
    }
}
