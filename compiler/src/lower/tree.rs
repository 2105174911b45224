//! The small language that lowering reduces Julia to, on its way to the IR.

use std::cell::OnceCell;
use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
use fourtrack_lang::{Node, Span};
use fourtrack_runtime::ir::Passing;
use fourtrack_runtime::{BindingId, Inlining, ModuleId, Primitive, RootSet, Symbol, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub struct $name(u32);
        entity_impl!($name);
    )*};
}

ids!(TermId VariableId ScopeId FunctionId DefinitionId ClosureId OutlineId LoopId);

pub type Terms = SmallVec<[TermId; 4]>;

/// One top-level statement, with all the functions in it.
pub struct Unit {
    pub module: ModuleId,
    pub terms: PrimaryMap<TermId, (Term, Span)>,
    pub variables: PrimaryMap<VariableId, Variable>,
    pub scopes: PrimaryMap<ScopeId, Scope>,
    /// The first is the statement itself.
    pub functions: PrimaryMap<FunctionId, Function>,
    /// A definition comes after those that are nested in it.
    pub definitions: PrimaryMap<DefinitionId, Definition>,
    pub closures: PrimaryMap<ClosureId, Closure>,
    pub outlines: PrimaryMap<OutlineId, Outline>,
    /// The names in `for outer name in ...`, which must turn out to be local.
    pub outer_variables: Vec<(Name, Span)>,
    /// For each `@locals`, the term that is to list the variables once they are known, and its scope.
    pub local_listings: Vec<(TermId, ScopeId)>,
    /// The types that it defines, under their names as written. A macro's mark makes no difference to those.
    pub type_names: Vec<(Symbol, BindingId)>,
    /// It holds an `Expr(:softscope, true)`, as what a notebook evaluates does.
    pub asks_for_soft_scope: bool,
    /// How many numbers the names of its closures have taken.
    pub closure_names: u64,
    /// The terms that are statements of a program's source, and where they stand.
    pub statements: FxHashMap<TermId, Span>,
    pub roots: RootSet,
}

pub const TOP_LEVEL: FunctionId = FunctionId(0);

#[derive(Clone)]
pub enum Term {
    Const(Value),
    /// A constant of `Base` or `Core`, whatever the program means by that name.
    Library(&'static str),
    /// Reads a variable. It is `sure` if the variable has been assigned on every way here.
    Get {
        name: Name,
        sure: bool,
    },
    /// It is worth the value as it was before any conversion.
    Set(Name, TermId),
    IsDefined(Name),
    Call {
        sight: Sight,
        args: Terms,
        passing: Option<Rc<[Passing]>>,
    },
    Primitive(&'static Primitive, Terms),
    /// The callee of `x^2`: the term itself, or its detour through `Base.literal_pow` if a program has extended that.
    Power(TermId, i64),
    Keywords,
    /// It is worth its last term.
    Sequence(Terms),
    If(TermId, TermId, TermId),
    /// Makes the scope's variables afresh.
    Scope(ScopeId, TermId),
    While {
        id: LoopId,
        condition: TermId,
        body: TermId,
    },
    /// The temporary `item` holds each item in turn.
    For {
        id: LoopId,
        items: TermId,
        item: VariableId,
        body: TermId,
    },
    Break(LoopId),
    Continue(LoopId),
    Return(TermId),
    Label(Symbol),
    /// It leaves so many `try` and `catch` blocks.
    Goto(Symbol, usize),
    /// The temporary `exception` holds what was thrown. `otherwise` runs uncovered if nothing was.
    TryCatch {
        body: TermId,
        exception: VariableId,
        handler: TermId,
        otherwise: Option<TermId>,
    },
    TryFinally {
        body: TermId,
        cleanup: TermId,
    },
    /// `@with`, or `@without` if there is no overlay.
    With {
        overlay: Option<TermId>,
        body: TermId,
        outline: OutlineId,
    },
    /// Adds a global method. Where the name turns out to be local, resolution makes this a closure, and leaves the term
    /// only at top level, for [`Closure::is_defined_in_place`].
    Define(DefinitionId),
    /// `function f end`.
    DeclareFunction(Name),
    Closure(ClosureId),
    Constant(Name, TermId),
    /// `name::T` for a global. Resolution records a local's type in its variable instead.
    DeclareType(Name, TermId),
    /// Moves top-level code on to the newest world once the term has run.
    Defining(TermId),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Name {
    /// Not yet resolved.
    Written(Symbol, ScopeId),
    Local(VariableId),
    Global(BindingId),
}

/// Whether overlays see a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    /// The source spells it: seen in a program, and in the library only if the callee was passed in.
    Spelled,
    Shown,
    Plumbing,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    Local,
    Parameter,
    StaticParameter,
    /// Lowering's own. It is set once, before all its uses.
    Temporary,
}

pub struct Variable {
    pub name: Option<Symbol>,
    pub role: Role,
    /// Evaluated at each assignment.
    pub declared_type: Option<TermId>,
    pub assignments: u32,
    pub is_read: bool,
    /// The local function that it names.
    pub closure: Option<ClosureId>,
    /// It lives in a `Core.Box`.
    pub boxed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    TopLevel,
    /// A loop or a `try`: in the REPL, assignments there may mean globals.
    Soft,
    Hard,
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub function: FunctionId,
    /// `None` stands for a name that is declared global.
    pub names: FxHashMap<Symbol, Option<VariableId>>,
    pub assigned: Vec<Symbol>,
    /// Without the parameters.
    pub locals: Vec<VariableId>,
}

/// Code that becomes one IR.
pub struct Function {
    pub name: Symbol,
    pub parent: Option<FunctionId>,
    /// The first is the function itself.
    pub params: Vec<VariableId>,
    pub static_params: Vec<VariableId>,
    pub body: TermId,
    pub has_labels: bool,
    /// The local function that this is a method of.
    pub closure: Option<ClosureId>,
}

/// One `function` form, which makes a method for each count of optional arguments.
pub struct Definition {
    pub name: Symbol,
    pub span: Span,
    pub callee: DefinedFunction,
    /// Gives a tuple of the `where` variables, a computed callee's type, and the types of the positional parameters.
    pub signature: FunctionId,
    /// The signature has no types and no variables, so it need not be run.
    pub untyped: bool,
    pub variadic: bool,
    /// From the fewest parameters to all of them.
    pub methods: Vec<FunctionId>,
    pub generator: Option<Generator>,
    /// The names, and whether others are accepted.
    pub keywords: Option<(Vec<Symbol>, bool)>,
    pub annotations: Annotations,
    /// The locals around the definition that its signature reads.
    pub signature_inputs: Vec<VariableId>,
    /// The locals around the definition that its methods use.
    pub captures: Vec<VariableId>,
}

/// What makes the body of a `@generated` method.
pub struct Generator {
    pub function: FunctionId,
    pub signature: Node,
}

impl Definition {
    /// The methods, and then the generator.
    pub fn functions(&self) -> impl Iterator<Item = FunctionId> {
        self.methods.iter().copied().chain(self.generator.as_ref().map(|generator| generator.function))
    }

    pub fn function(&self, index: usize) -> FunctionId {
        self.functions().nth(index).expect("the definition has such a function")
    }

    pub fn untyped(
        name: Symbol,
        span: Span,
        callee: DefinedFunction,
        signature: FunctionId,
        methods: Vec<FunctionId>,
    ) -> Definition {
        let annotations = Annotations::NONE;
        let keywords = None;
        let signature_inputs = Vec::new();
        let captures = Vec::new();
        Definition {
            name,
            span,
            callee,
            signature,
            untyped: true,
            variadic: false,
            methods,
            generator: None,
            keywords,
            annotations,
            signature_inputs,
            captures,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum DefinedFunction {
    Named(Name),
    Anonymous,
    /// The signature gives the callee's type.
    Computed,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Annotations {
    pub primitive: bool,
    pub generated: bool,
    pub inlining: Inlining,
}

impl Annotations {
    pub const NONE: Annotations = Annotations { primitive: false, generated: false, inlining: Inlining::Auto };
}

/// A local or anonymous function.
pub struct Closure {
    /// That of its type.
    pub name: Symbol,
    pub definitions: Vec<DefinitionId>,
    /// It has a field for each of `captures`, and then one that holds `Val{T}` for each `T` of `carried`.
    pub captures: Vec<VariableId>,
    /// The variables that its signatures read. Dispatch finds their values in the closure's type.
    pub carried: Vec<VariableId>,
    /// It is a named function of top-level code. There a signature that reads variables is evaluated where it stands,
    /// with their values, so it carries none.
    pub is_defined_in_place: bool,
    pub wrapper: OnceCell<Type>,
}

/// What the body of a `@with` shares with the code around it.
#[derive(Default)]
pub struct Outline {
    pub inputs: Vec<VariableId>,
    /// Those of the inputs that it assigns.
    pub outputs: Vec<VariableId>,
    /// Variables of the scopes around it that no other code can see.
    pub private: Vec<VariableId>,
}

impl Unit {
    pub fn term(&self, id: TermId) -> &Term {
        &self.terms[id].0
    }

    pub fn span(&self, id: TermId) -> Span {
        self.terms[id].1
    }

    pub fn add_variable(&mut self, name: Option<Symbol>, role: Role) -> VariableId {
        self.variables.push(Variable {
            name,
            role,
            declared_type: None,
            assignments: 0,
            is_read: false,
            closure: None,
            boxed: false,
        })
    }

    pub fn add_local(&mut self, scope: ScopeId, name: Symbol) -> VariableId {
        let variable = self.add_variable(Some(name), Role::Local);
        self.scopes[scope].names.insert(name, Some(variable));
        self.scopes[scope].locals.push(variable);
        variable
    }

    pub fn add_closure(&mut self, name: Symbol) -> ClosureId {
        self.closures.push(Closure {
            name,
            definitions: Default::default(),
            captures: Default::default(),
            carried: Default::default(),
            is_defined_in_place: false,
            wrapper: Default::default(),
        })
    }

    /// The local function that a definition gives methods to.
    pub fn closure_of(&self, definition: DefinitionId) -> Option<ClosureId> {
        self.functions[self.definitions[definition].methods[0]].closure
    }

    pub fn add_to_closure(&mut self, closure: ClosureId, definition: DefinitionId) {
        self.closures[closure].definitions.push(definition);
        for &method in &self.definitions[definition].methods {
            self.functions[method].closure = Some(closure);
        }
    }
}

impl Term {
    /// The terms directly within this one, in the order in which they run. Functions' bodies are not among them.
    pub fn children(&self) -> Terms {
        match *self {
            Term::Call { ref args, .. } | Term::Primitive(_, ref args) | Term::Sequence(ref args) => args.clone(),
            Term::Set(_, only) | Term::Scope(_, only) | Term::Return(only) | Term::Defining(only) => {
                Terms::from_elem(only, 1)
            }
            Term::Constant(_, only) | Term::DeclareType(_, only) | Term::Power(only, _) => Terms::from_elem(only, 1),
            Term::If(condition, then, otherwise) => Terms::from_slice(&[condition, then, otherwise]),
            Term::While { condition: first, body: second, .. }
            | Term::For { items: first, body: second, .. }
            | Term::TryFinally { body: first, cleanup: second } => Terms::from_slice(&[first, second]),
            Term::TryCatch { body, handler, otherwise, .. } => [body, handler].into_iter().chain(otherwise).collect(),
            Term::With { overlay, body, .. } => overlay.into_iter().chain([body]).collect(),
            _ => Terms::new(),
        }
    }
}
