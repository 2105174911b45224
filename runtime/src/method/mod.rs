//! Methods, the tables that hold them, and the worlds in which they are born.

mod tracing;
mod withdrawal;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cranelift_entity::entity_impl;
use fourtrack_lang::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::Ir;
use crate::library::Entry;
use crate::metadata::Traceable;
use crate::types::{Category, Role, TypeName};
use crate::{Arena, ModuleId, Outcome, Primitive, Runtime, Symbol, Type, Value, World};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct MethodId(u32);
entity_impl!(MethodId);

/// What a method is charged for the code that it holds.
const BYTES_PER_CODE: usize = 1792;
const BYTES_PER_SOURCE_BYTE: usize = 32;
/// Code that a macro or `eval` has made has more terms than its source shows.
const CHARGE_PER_TERM: usize = 96;

pub struct Method {
    pub name: Symbol,
    pub module: ModuleId,
    pub span: Span,
    /// `Tuple{typeof(f), parameters...} where ...`, made by `Types::signature`.
    pub signature: Type,
    /// The body's last parameter takes the remaining arguments as a tuple.
    pub variadic: bool,
    /// As they are written, the callee's first. A method in Rust has none.
    pub parameter_names: Box<[Option<Symbol>]>,
    pub keywords: Option<Keywords>,
    /// It runs outside all overlays.
    pub primitive: bool,
    pub inlining: Inlining,
    pub body: Body,
}

/// The keywords that a method declares.
pub struct Keywords {
    pub names: Vec<Symbol>,
    pub accepts_others: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Inlining {
    Auto,
    Always,
    Never,
}

/// A function of the program that embeds the engine.
pub struct HostFunction {
    /// It never unwinds. It may run scripts, so its caller keeps the arguments alive.
    pub body: Box<HostBody>,
    /// Every result is of this type.
    pub returns: Type,
    /// The names of the first parameters, which the host may give later. One without a name is empty.
    pub parameters: Rc<RefCell<Vec<String>>>,
}

type HostBody = dyn Fn(&Runtime, &[Value]) -> Outcome<Value>;
type Lowering = Closure<dyn Fn(&Runtime, Marks) -> Outcome<Ir>>;

/// Whether lowered code has a mark before each statement of the source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marks {
    Without,
    With,
}

/// A Rust closure that the runtime keeps, together with the metadata that it has captured.
pub struct Closure<F: ?Sized> {
    pub captured: Rc<dyn Traceable>,
    pub run: Box<F>,
}

/// Makes a method's body from the types of a call, the callee's first, and from the static parameters.
pub type Generator = Closure<dyn Fn(&Runtime, &Method, &[Type], &[Option<Type>]) -> Outcome<Generated>>;

pub struct Generated {
    pub ir: Ir,
    /// The generator may have looked at methods, so its result ends with any redefinition.
    pub is_volatile: bool,
}

pub enum Body {
    Lowered(Rc<Ir>),
    /// Made by [`Body::lazy`].
    Lazy(RefCell<LazyIr>),
    Generated(Generator),
    Primitive(&'static Primitive),
    /// It gets the arguments without the function itself, and then the keywords if the call has any.
    Host(HostFunction),
}

/// Both are gone when the method has been replaced and nothing can run it any more.
#[derive(Clone, Default)]
pub struct LazyIr {
    /// It holds a whole statement's tree. A program's method keeps it, since it may be lowered again with marks.
    lower: Option<Rc<Lowering>>,
    ir: Option<Rc<Ir>>,
    terms: usize,
}

impl Body {
    /// A body that is lowered at the first call, from a tree of so many terms.
    pub fn lazy(terms: usize, lower: Lowering) -> Body {
        Body::Lazy(RefCell::new(LazyIr { lower: Some(Rc::new(lower)), ir: None, terms }))
    }
}

impl Method {
    /// A method written in Rust.
    pub fn native(name: Symbol, module: ModuleId, signature: Type, body: Body) -> Method {
        let span = Span::NONE;
        let inlining = Inlining::Auto;
        Method {
            name,
            module,
            span,
            signature,
            variadic: false,
            parameter_names: Box::default(),
            keywords: None,
            primitive: true,
            inlining,
            body,
        }
    }

    /// The lowered code, unless the method is generated or written in Rust.
    pub fn ir(&self, rt: &Runtime) -> Outcome<Option<Rc<Ir>>> {
        Ok(match &self.body {
            Body::Lowered(ir) => Some(ir.clone()),
            Body::Lazy(lazy) => Some(self.lower_once(rt, lazy)?),
            Body::Generated(_) | Body::Primitive(_) | Body::Host(_) => None,
        })
    }

    fn lower_once(&self, rt: &Runtime, lazy: &RefCell<LazyIr>) -> Outcome<Rc<Ir>> {
        let lower = match &*lazy.borrow() {
            LazyIr { ir: Some(ir), .. } => return Ok(ir.clone()),
            LazyIr { lower, .. } => lower.clone(),
        };
        let lower =
            lower.ok_or_else(|| rt.error(format!("this method of `{}` has been replaced", rt.text(self.name))))?;
        let mut ir = (lower.run)(rt, Marks::Without)?;
        ir.vars.shrink_to_fit();
        ir.blocks.shrink_to_fit();
        let mut lazy = lazy.borrow_mut();
        lazy.lower.take_if(|_| !ir.has_plain_powers && rt.properties(self.module).is_built_in);
        Ok(lazy.ir.get_or_insert_with(|| Rc::new(ir)).clone())
    }

    /// The code for a call with these positional types, unless the method is written in Rust. It may run a generator.
    pub fn ir_for(
        &self,
        rt: &Runtime,
        types: &[Type],
        static_params: &[Option<Type>],
        marks: Marks,
    ) -> Outcome<Option<Generated>> {
        match &self.body {
            Body::Generated(generate) => (generate.run)(rt, self, types, static_params).map(Some),
            Body::Lazy(lazy)
                if let LazyIr { lower: Some(lower), ir, .. } = { lazy.borrow().clone() }
                    && (marks == Marks::With
                        || ir.is_some_and(|ir| ir.has_plain_powers) && rt.extends_literal_pow()?) =>
            {
                Ok(Some(Generated { ir: (lower.run)(rt, marks)?, is_volatile: false }))
            }
            // What the copy comes to hold, by inlining, must not live as long as the method.
            _ => Ok(self
                .ir(rt)?
                .map(|ir| Generated { ir: Ir { roots: ir.roots.fork(rt), ..Ir::clone(&ir) }, is_volatile: false })),
        }
    }

    fn bytes_of_code(&self) -> usize {
        let terms = match &self.body {
            Body::Lazy(lazy) if matches!(*lazy.borrow(), LazyIr { lower: None, ir: None, .. }) => return 0,
            Body::Lazy(lazy) => lazy.borrow().terms,
            Body::Lowered(ir) => ir.vars.len(),
            Body::Generated(_) | Body::Primitive(_) | Body::Host(_) => 0,
        };
        BYTES_PER_CODE + (BYTES_PER_SOURCE_BYTE * self.span.range().len()).max(CHARGE_PER_TERM * terms)
    }
}

/// Which calls a table answers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum TableKey {
    /// Calls of instances of this type or its subtypes. A function is the one instance of its type.
    Instances(TypeName),
    /// Calls of this type or its subtypes themselves.
    Constructors(TypeName),
}

pub type Deferred = Closure<dyn Fn(&Runtime) -> Outcome<()>>;

#[derive(Default)]
pub(crate) struct Table {
    pub methods: RefCell<Vec<(MethodId, World)>>,
    /// Those of `methods` that have been taken away, each with the first world that lacks it.
    pub withdrawn: RefCell<FxHashMap<MethodId, World>>,
    pub last_withdrawal: Cell<World>,
    /// Library methods that no call has needed yet.
    pub unloaded: RefCell<Vec<&'static Entry>>,
    pub deferred: RefCell<Vec<Deferred>>,
    /// A call has been resolved here, so a new method may change what cached code should do.
    pub consulted: Cell<bool>,
}

#[derive(Default)]
pub(crate) struct Methods {
    all: Arena<Method>,
    /// By the numbers of their keys' declarations.
    instance_tables: Arena<Table>,
    constructor_tables: Arena<Table>,
    /// The newest method with each signature, apart from the ageless ones.
    newest: RefCell<FxHashMap<Type, MethodId>>,
    /// Those that only an old world can still call, each with the first world that can't.
    replaced: RefCell<Vec<(MethodId, World)>>,
}

impl Runtime {
    pub fn method(&self, id: MethodId) -> &Method {
        &self.methods.all[id.0]
    }

    /// How many methods have been defined or loaded.
    pub fn method_count(&self) -> usize {
        self.methods.all.next_number() as usize
    }

    /// Makes a function without methods. The caller binds it to a name if it has one.
    pub fn new_function(&self, name: Symbol, module: ModuleId) -> Value {
        let declared = self.types.declare(name, module.as_u32(), Category::Struct, Role::Function, &[]);
        self.types.set_supertype(declared, Type::FUNCTION).expect("Function is abstract");
        self.types.set_fields(declared, Vec::new(), 0);
        Value::singleton(self.types.declaration(declared).wrapper)
    }

    /// Adds a method in a new world. One with an equal signature is replaced from that world on.
    pub fn define_method(&self, method: Method) -> MethodId {
        let id = self.insert_method(method, self.new_world());
        let method = self.method(id);
        // A call with keywords passes over a method that declares none.
        let is_hidden = |&older: &MethodId| method.keywords.is_some() || self.method(older).keywords.is_none();
        let older = self.methods.newest.borrow_mut().insert(method.signature, id);
        self.methods.replaced.borrow_mut().extend(older.filter(is_hidden).map(|older| (older, self.latest_world())));
        id
    }

    /// Takes replaced methods out of their tables, and frees their code, unless a suspended fiber may still call them.
    /// No fiber may be running.
    pub fn forget_replaced_methods(&self) {
        let mut all = self.methods.replaced.borrow_mut();
        if all.is_empty() {
            return;
        }
        let oldest = self.oldest_suspended_world();
        let mut replaced: Vec<MethodId> = all.extract_if(.., |(_, world)| *world <= oldest).map(|(id, _)| id).collect();
        drop(all);
        replaced.sort_unstable();
        let mut tables = FxHashSet::default();
        for method in replaced.iter().map(|&id| self.method(id)) {
            tables.insert(self.key_of(method));
            if let Body::Lazy(lazy) = &method.body {
                self.ledger.refund(method.bytes_of_code());
                lazy.take();
            }
        }
        for key in tables {
            self.table(key).methods.borrow_mut().retain(|(id, _)| replaced.binary_search(id).is_err());
            self.table(key).withdrawn.borrow_mut().retain(|id, _| replaced.binary_search(id).is_err());
        }
    }

    fn key_of(&self, method: &Method) -> TableKey {
        self.table_key(self.types.signature_params(method.signature).1[0])
    }

    /// Adds a method to every world. This is for the library, and for a callee that nothing has called yet.
    pub fn add_ageless_method(&self, method: Method) -> MethodId {
        self.insert_method(method, World(0))
    }

    fn insert_method(&self, method: Method, born: World) -> MethodId {
        let table = self.table(self.key_of(&method));
        self.ledger.charge(size_of::<Method>() + method.bytes_of_code());
        let id = MethodId(self.methods.all.push(method));
        table.methods.borrow_mut().push((id, born));
        if table.consulted.get() {
            self.invalidate(born);
        }
        id
    }

    /// Runs `define` before the first call of an instance of `callee` is resolved.
    pub fn defer_methods(&self, callee: TypeName, define: Deferred) {
        self.table(TableKey::Instances(callee)).deferred.borrow_mut().push(define);
    }

    /// The table for a method whose signature starts with `callee`.
    pub fn table_key(&self, callee: Type) -> TableKey {
        let name = |ty: Type| self.types.name_of(self.types.upper_bound(ty)).unwrap_or(TypeName::ANY);
        match name(callee) {
            TypeName::TYPE => {
                let body = self.types.open(self.types.upper_bound(callee)).1;
                TableKey::Constructors(name(self.types.params(body)[0]))
            }
            other => TableKey::Instances(other),
        }
    }

    pub(crate) fn table(&self, key: TableKey) -> &Table {
        let (tables, name) = match key {
            TableKey::Instances(name) => (&self.methods.instance_tables, name),
            TableKey::Constructors(name) => (&self.methods.constructor_tables, name),
        };
        tables.get(name.index()).unwrap_or_else(|| {
            tables.insert(name.index(), Table { unloaded: RefCell::new(self.library_methods(key)), ..Table::default() })
        })
    }
}
