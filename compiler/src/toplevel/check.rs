//! Finds the faults in a program without running a statement: what lowering refuses, and names that nothing defines.
//!
//! Each statement is lowered in a scratch module, where the globals that it reads and defines are noted. The program's
//! own macros can't run, and neither can `eval` or `include`, so the check gives up on what those might define.
//! A statement with a syntax error is not lowered, since its tree is a guess.

use std::rc::Rc;

use fourtrack_lang::{Diagnostic, Head, Kind, Literal, Name as Text, Node, Recovered, Span, is_name_char, normalize};
use fourtrack_runtime::{Cause, Exception, Meaning, ModuleId, Outcome, Resolved, Symbol, Thrown, Value};
use rustc_hash::FxHashSet;

use super::imports::{MissingName, import_or_export};
use crate::Vm;
use crate::expand::expand;
use crate::lower::analyze;
use crate::lower::tree::{DefinedFunction, Name, Term, Unit};

const EVALUATORS: [&str; 3] = ["eval", "include", "include_string"];
/// The library's macros that run some of their arguments as they expand, or define something then.
const EVALUATING_MACROS: [&str; 4] = ["@eval", "@static", "@enum", "@main"];

/// What the other files of a program provide to the one that is checked. An editor has read them.
pub trait Surroundings {
    /// Where a global name at an offset comes from.
    fn origin(&self, name: &str, offset: usize) -> Origin;
    /// The built-in modules that the module at an offset uses.
    fn library_modules(&self, offset: usize) -> Vec<&str>;
    /// The program's names that can be used at an offset, as candidates for a hint.
    fn names(&self, offset: usize) -> Vec<Text>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Program,
    Library,
    /// Code that can't be read may define it.
    Unknown,
    Nowhere,
}

pub enum Finding {
    Syntax(Diagnostic),
    /// `own_names` are those that the program defines, as candidates for a hint.
    Undefined {
        name: Symbol,
        span: Span,
        module: ModuleId,
        own_names: Rc<[Symbol]>,
    },
}

/// The faults of code that would run in `module`, in the order of the source.
pub fn check(vm: &Vm, module: ModuleId, code: &Recovered, around: Option<&dyn Surroundings>) -> Outcome<Vec<Finding>> {
    let mut faults = code.faults.iter().cloned().map(Finding::Syntax).collect();
    let file = File { code, around, damaged_words: &damaged_words(vm, code) };
    check_module(vm, file, Body::File(module), &code.tree, &mut faults)?;
    faults.sort_by_key(|fault| match fault {
        Finding::Syntax(diagnostic) => diagnostic.span().start,
        Finding::Undefined { span, .. } => span.start,
    });
    Ok(faults)
}

/// The words on the lines that have syntax errors. Any of them may be meant as a definition.
fn damaged_words(vm: &Vm, code: &Recovered) -> FxHashSet<Text> {
    let sources = vm.sources.borrow();
    let lines = code.damage.iter().filter_map(|&span| {
        let [first, last] = [span.start, span.end].map(|start| sources.line(Span { start, ..span }));
        sources.slice(sources.line_span(span.file, first)?.to(sources.line_span(span.file, last)?))
    });
    lines.flat_map(|line| line.split(|it| !is_name_char(it))).map(|word| normalize(word).into()).collect()
}

/// What holds for all modules of the file.
#[derive(Clone, Copy)]
struct File<'a> {
    code: &'a Recovered,
    around: Option<&'a dyn Surroundings>,
    damaged_words: &'a FxHashSet<Text>,
}

struct Checker<'a> {
    vm: &'a Vm,
    file: File<'a>,
    scratch: ModuleId,
    defined: FxHashSet<Symbol>,
    read: Vec<(Symbol, Span)>,
    /// Something may define any name at all.
    is_open: bool,
    /// The macro calls in the statement at hand that have been left out.
    left_out: Vec<Span>,
    faults: &'a mut Vec<Finding>,
}

/// What a list of statements is.
enum Body<'a> {
    /// The file, which would run in this module.
    File(ModuleId),
    /// The body of a module of this name.
    Module(&'a Node),
}

fn check_module(vm: &Vm, file: File, body: Body, code: &Node, faults: &mut Vec<Finding>) -> Outcome<()> {
    let scratch = vm.new_module(vm.module(vm.main).name, None);
    if let Body::File(module) = body {
        for used in vm.usings(module) {
            vm.add_using(scratch, used);
        }
        for name in vm.names_in(module) {
            vm.set_meaning(
                vm.binding_of(scratch, name),
                Meaning::Import { from: vm.binding_of(module, name), extendable: true },
            );
        }
    }
    // The start of the file may lie in a module, but its end doesn't.
    let inside = if let Body::Module(name) = body { name.span.start } else { code.span.end } as usize;
    for name in file.around.iter().flat_map(|around| around.library_modules(inside)) {
        let used =
            vm.library_module(vm.symbol(name)).filter(|used| ![ModuleId::BASE, ModuleId::OVERLAYS].contains(used));
        used.inspect(|&used| vm.add_using(scratch, used));
    }
    let is_open = ["using"].iter().chain(&EVALUATORS).any(|&word| file.damaged_words.contains(word));
    let (defined, read, left_out) = Default::default();
    let mut checker = Checker { vm, file, scratch, defined, read, is_open, left_out, faults };
    if let Body::Module(name) = body {
        checker.define_all_in(name);
    }
    code.statements().try_for_each(|node| checker.statement(node))?;
    checker.report_undefined()
}

impl Checker<'_> {
    fn statement(&mut self, node: &Node) -> Outcome<()> {
        let vm = self.vm;
        vm.check_stack()?;
        vm.advance_to_latest_world();
        let documented = node
            .args_of(Head::MacroCall)
            .filter(|args| args.len() == 4 && args[0].is_symbol("@doc"))
            .and_then(<[Node]>::last);
        if let Some([_, name, body]) = documented.unwrap_or(node).args_of(Head::Module) {
            self.define_all_in(name);
            return check_module(vm, self.file, Body::Module(name), body, self.faults);
        }
        if self.file.code.is_damaged(node.span) {
            self.define_all_in(node);
            return Ok(());
        }
        self.left_out.clear();
        let node = self.without_unknown_macros(node)?;
        let mut memory = vm.limits().reservation();
        let checked = expand(vm, self.scratch, &node, &mut memory).and_then(|node| match (node.head(), node.args()) {
            (Some(Head::Toplevel), _) => node.statements().try_for_each(|node| self.statement(node)),
            (Some(Head::Module), [_, _, _]) => self.statement(&node),
            (Some(Head::Import | Head::Using), _) if self.file.around.is_some() => Ok(()),
            (Some(Head::Import | Head::Using), _) => self.import(&node),
            (Some(Head::Export | Head::Public), _) => Ok(()),
            _ => analyze(vm, self.scratch, &node, false).map(|unit| self.note_globals(&unit)),
        });
        checked.or_else(|thrown| self.note_failure(thrown, &node))
    }

    fn import(&mut self, statement: &Node) -> Outcome<()> {
        /// The first name of an item's path.
        fn origin(node: &Node) -> Option<&str> {
            node.as_symbol().map(|name| &**name).or_else(|| origin(node.args().first()?))
        }
        let vm = self.vm;
        let origins = statement.args().iter().filter_map(origin);
        let foreign: Vec<&str> = origins
            .filter(|name| vm.library_module(vm.symbol(name)).or(vm.host_module(vm.symbol(name))).is_none())
            .collect();
        if foreign.is_empty() {
            return import_or_export(vm, self.scratch, statement, MissingName::Error);
        }
        // Loading a package would run it, so it is only looked for.
        for name in foreign.into_iter().filter(|name| !matches!(*name, "." | "Main")) {
            vm.call(&[vm.base("find_dependency")?, Value::module(self.scratch), Value::symbol(vm.symbol(name))])?;
        }
        self.is_open |= statement.is_expr(Head::Using) && statement.args().iter().any(|item| item.is_expr(Head::Dot));
        self.define_all_in(statement);
        Ok(())
    }

    /// Takes every name in some syntax to be defined.
    fn define_all_in(&mut self, node: &Node) {
        let mut waiting = vec![node];
        while let Some(node) = waiting.pop() {
            self.defined.extend(node.as_symbol().map(|name| self.vm.symbol(name)));
            waiting.extend(node.args());
        }
    }

    /// Replaces the calls of macros that don't exist yet, and of those that evaluate, by `nothing`.
    fn without_unknown_macros(&mut self, node: &Node) -> Outcome<Node> {
        self.vm.check_stack()?;
        let Kind::Expr(head, args) = &node.kind else { return Ok(node.clone()) };
        match (head, args.first()) {
            (Head::Quote | Head::Module, _) => return Ok(node.clone()),
            (Head::Do, Some(call)) | (Head::MacroCall, Some(call))
                if let Some(name) = macro_name(node, call)
                    && !self.is_library_macro(name)? =>
            {
                self.is_open |= name.is_symbol("@eval");
                for arg in args.iter().filter(|arg| !std::ptr::eq(*arg, name)) {
                    self.define_all_in(arg);
                }
                self.left_out.push(node.span);
                return Ok(Node::literal(Literal::Nothing, node.span));
            }
            _ => {}
        }
        let known = self.left_out.len();
        let args = args.iter().map(|arg| self.without_unknown_macros(arg)).collect::<Outcome<_>>()?;
        // What was left out may be a field.
        if *head == Head::Struct && self.left_out.len() > known {
            self.left_out.push(node.span);
        }
        Ok(Node::expr(head.clone(), args, node.span))
    }

    fn is_library_macro(&self, name: &Node) -> Outcome<bool> {
        let vm = self.vm;
        let span = name.span;
        let (module, name) = match (name.as_symbol(), name.args()) {
            (Some(name), _) if self.origin(name, span) == Origin::Program => return Ok(false),
            (Some(name), _) if self.defined.contains(&vm.symbol(name)) => return Ok(false),
            (Some(name), _) => (self.scratch, name),
            (None, [module, Node { kind: Kind::QuoteNode(name), .. }]) => {
                let module = module.as_symbol().and_then(|module| vm.library_module(vm.symbol(module)));
                let Some(found) = module.zip(name.as_symbol()) else { return Ok(false) };
                found
            }
            _ => return Ok(true),
        };
        if EVALUATING_MACROS.contains(&&**name) {
            return Ok(false);
        }
        Ok(match vm.resolve(vm.binding_of(module, vm.symbol(name)), vm.latest_world())? {
            Resolved::Constant(function) => is_from_library(vm, function),
            // It is built in, or expanding will report it.
            _ => self.origin(name, span) == Origin::Nowhere,
        })
    }

    /// What is known of a name, apart from this module's statements.
    fn origin(&self, name: &str, span: Span) -> Origin {
        match self.file.around {
            _ if self.file.damaged_words.contains(name.trim_start_matches('@')) => Origin::Unknown,
            Some(around) => around.origin(name, span.start as usize),
            None if self.is_open => Origin::Unknown,
            None => Origin::Nowhere,
        }
    }

    fn note_globals(&mut self, unit: &Unit) {
        let vm = self.vm;
        let scratch = self.scratch;
        let own = |binding| Some(vm.binding(binding)).filter(|it| it.module == scratch).map(|it| it.name);
        self.defined.extend(unit.type_names.iter().filter_map(|&(_, binding)| own(binding)));
        self.defined.extend(
            unit.scopes
                .values()
                .flat_map(|scope| &scope.names)
                .filter(|(_, local)| local.is_none())
                .map(|(&name, _)| name),
        );
        for (term, span) in unit.terms.values() {
            match *term {
                Term::Get { name: Name::Global(binding), .. }
                    if EVALUATORS.contains(&vm.text(vm.binding(binding).name)) =>
                {
                    self.is_open = true
                }
                Term::Get { name: Name::Global(binding), .. } => {
                    self.read.extend(own(binding).map(|name| (name, *span)))
                }
                Term::Set(Name::Global(binding), _)
                | Term::Constant(Name::Global(binding), _)
                | Term::DeclareType(Name::Global(binding), _)
                | Term::DeclareFunction(Name::Global(binding))
                | Term::IsDefined(Name::Global(binding)) => self.defined.extend(own(binding)),
                Term::Define(id) if let DefinedFunction::Named(Name::Global(binding)) = unit.definitions[id].callee => {
                    self.defined.extend(own(binding))
                }
                _ => {}
            }
        }
    }

    fn note_failure(&mut self, thrown: Thrown, statement: &Node) -> Outcome<()> {
        let vm = self.vm;
        self.define_all_in(statement);
        let Exception { cause, trace } = vm.take_exception(thrown);
        let fault = match cause {
            Cause::Source(_, diagnostic) => *diagnostic,
            Cause::Value(value) => {
                self.is_open |= statement.is_expr(Head::Using);
                let place = trace.frames.iter().map(|frame| frame.span).find(|&span| is_within(span, statement.span));
                let span = place.unwrap_or(statement.span);
                let is_called = |name: &Symbol| {
                    let name = vm.text(*name);
                    name.starts_with('@') && vm.sources.borrow().slice(span).is_some_and(|call| call.starts_with(name))
                };
                if let Some(name) = vm.field(value, 0).and_then(Value::as_symbol).filter(is_called) {
                    self.faults.push(Finding::Undefined { name, span, module: self.scratch, own_names: Rc::new([]) });
                    return Ok(());
                }
                let message = vm.call(&[vm.base("sprint")?, vm.base("showerror")?, value])?;
                Diagnostic::new(vm.copy_text(message).unwrap_or_default()).with_primary(span, "")
            }
            cause => return Err(vm.resume(Exception { cause, trace })),
        };
        // A macro that was left out may stand for a parameter or a label.
        let is_about_label = fault.title.contains("label") && !self.left_out.is_empty();
        if !is_about_label
            && !self.left_out.iter().any(|&call| is_within(call, fault.span()) || is_within(fault.span(), call))
        {
            self.faults.push(Finding::Syntax(fault));
        }
        Ok(())
    }

    fn report_undefined(mut self) -> Outcome<()> {
        let vm = self.vm;
        let mut own_names: Vec<Symbol> = self.defined.iter().copied().collect();
        own_names.sort_unstable();
        let own_names: Rc<[Symbol]> = own_names.into();
        self.read.sort_by_key(|(_, span)| span.start);
        for (name, span) in std::mem::take(&mut self.read) {
            if !self.defined.contains(&name)
                && self.origin(vm.text(name), span) == Origin::Nowhere
                && self.defined.insert(name)
                && vm.resolve(vm.binding_of(self.scratch, name), vm.latest_world())? == Resolved::Undefined
            {
                self.faults.push(Finding::Undefined { name, span, module: self.scratch, own_names: own_names.clone() });
            }
        }
        Ok(())
    }
}

fn is_within(inner: Span, outer: Span) -> bool {
    inner.file == outer.file && outer.start <= inner.start && inner.end <= outer.end
}

/// The name of the macro that `node` calls. `first` is its first argument.
fn macro_name<'a>(node: &Node, first: &'a Node) -> Option<&'a Node> {
    if node.is_expr(Head::MacroCall) { Some(first) } else { first.args_of(Head::MacroCall)?.first() }
}

fn is_from_library(vm: &Vm, function: Value) -> bool {
    vm.types
        .name_of(function.ty())
        .is_some_and(|name| vm.properties(ModuleId::from_u32(vm.types.declaration(name).module)).is_built_in)
}
