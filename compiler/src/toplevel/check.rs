//! Finds the faults in a program without running a statement: what lowering refuses, and names that nothing defines.
//!
//! Each statement is lowered in a scratch module, where the globals that it reads and defines are noted. The program's
//! own macros can't run, and neither can `eval` or `include`, so the check gives up on what those might define.

use std::rc::Rc;

use fourtrack_lang::{Diagnostic, Head, Kind, Literal, Node, Span};
use fourtrack_runtime::{Cause, Exception, Meaning, ModuleId, Outcome, Resolved, Symbol, Thrown, Value};
use rustc_hash::FxHashSet;

use super::imports::{MissingName, import_or_export};
use crate::Vm;
use crate::expand::expand;
use crate::lower::analyze;
use crate::lower::tree::{DefinedFunction, Name, Term, Unit};

const EVALUATORS: [&str; 3] = ["eval", "include", "include_string"];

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
pub fn check(vm: &Vm, module: ModuleId, code: &Node) -> Outcome<Vec<Finding>> {
    let mut faults = Vec::new();
    check_module(vm, Some(module), code, &mut faults)?;
    faults.sort_by_key(|fault| match fault {
        Finding::Syntax(diagnostic) => diagnostic.span().start,
        Finding::Undefined { span, .. } => span.start,
    });
    Ok(faults)
}

struct Checker<'a> {
    vm: &'a Vm,
    scratch: ModuleId,
    defined: FxHashSet<Symbol>,
    read: Vec<(Symbol, Span)>,
    /// Something may define any name at all.
    is_open: bool,
    faults: &'a mut Vec<Finding>,
}

fn check_module(vm: &Vm, existing: Option<ModuleId>, code: &Node, faults: &mut Vec<Finding>) -> Outcome<()> {
    let scratch = vm.new_module(vm.module(vm.main).name, None);
    if let Some(module) = existing {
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
    let mut checker = Checker { vm, scratch, defined: FxHashSet::default(), read: Vec::new(), is_open: false, faults };
    code.statements().try_for_each(|node| checker.statement(node))?;
    checker.report_undefined()
}

impl Checker<'_> {
    fn statement(&mut self, node: &Node) -> Outcome<()> {
        let vm = self.vm;
        vm.check_stack()?;
        vm.advance_to_latest_world();
        let node = self.without_unknown_macros(node)?;
        let mut memory = vm.limits().reservation();
        let checked = expand(vm, self.scratch, &node, &mut memory).and_then(|node| match (node.head(), node.args()) {
            (Some(Head::Toplevel), _) => node.statements().try_for_each(|node| self.statement(node)),
            (Some(Head::Module), [_, name, body]) => {
                self.define_all_in(name);
                let mut inner = vec![Node::expr(Head::Global, vec![name.clone()], name.span)];
                inner.extend(body.args().iter().cloned());
                check_module(vm, None, &Node::expr(Head::Toplevel, inner, body.span), self.faults)
            }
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
                return Ok(Node::literal(Literal::Nothing, node.span));
            }
            _ => {}
        }
        let args = args.iter().map(|arg| self.without_unknown_macros(arg)).collect::<Outcome<_>>()?;
        Ok(Node::expr(head.clone(), args, node.span))
    }

    fn is_library_macro(&self, name: &Node) -> Outcome<bool> {
        let vm = self.vm;
        let (module, name) = match (name.as_symbol(), name.args()) {
            // These two run some of their code as they expand.
            (Some(name), _) if matches!(&**name, "@eval" | "@static") => return Ok(false),
            (Some(name), _) if self.defined.contains(&vm.symbol(name)) => return Ok(false),
            (Some(name), _) => (self.scratch, name),
            (None, [module, Node { kind: Kind::QuoteNode(name), .. }]) => {
                let module = module.as_symbol().and_then(|module| vm.library_module(vm.symbol(module)));
                let Some(found) = module.zip(name.as_symbol()) else { return Ok(false) };
                found
            }
            _ => return Ok(true),
        };
        Ok(match vm.resolve(vm.binding_of(module, vm.symbol(name)), vm.latest_world())? {
            Resolved::Constant(function) => is_from_library(vm, function),
            // It is built in, or expanding will report it.
            _ => !self.is_open,
        })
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
        self.faults.push(Finding::Syntax(match vm.take_exception(thrown) {
            Exception { cause: Cause::Source(_, diagnostic), .. } => *diagnostic,
            Exception { cause: Cause::Value(value), .. } => {
                self.is_open |= statement.is_expr(Head::Using);
                let message = vm.call(&[vm.base("sprint")?, vm.base("showerror")?, value])?;
                Diagnostic::new(vm.copy_text(message).unwrap_or_default()).with_primary(statement.span, "")
            }
            halt => return Err(vm.resume(halt)),
        }));
        Ok(())
    }

    fn report_undefined(mut self) -> Outcome<()> {
        let vm = self.vm;
        if self.is_open {
            return Ok(());
        }
        let mut own_names: Vec<Symbol> = self.defined.iter().copied().collect();
        own_names.sort_unstable();
        let own_names: Rc<[Symbol]> = own_names.into();
        self.read.sort_by_key(|(_, span)| span.start);
        for (name, span) in self.read {
            if self.defined.insert(name)
                && vm.resolve(vm.binding_of(self.scratch, name), vm.latest_world())? == Resolved::Undefined
            {
                self.faults.push(Finding::Undefined { name, span, module: self.scratch, own_names: own_names.clone() });
            }
        }
        Ok(())
    }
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
