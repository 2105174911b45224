//! Decides what each name means, by Julia's rules of scope, and turns the definitions of local names into closures.
//!
//! An assignment in a local scope means the variable of that name in an enclosing local scope, or else makes a new one.

use fourtrack_lang::Span;
use fourtrack_runtime::primitives::TUPLE;
use fourtrack_runtime::{BindingId, Meaning, Outcome, Symbol, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::closure_names;
use super::tree::*;
use crate::Vm;
use crate::expand::{home_of, plain_name};
use crate::syntax::{lowering_error, lowering_error_with_hint};

pub fn resolve(vm: &Vm, unit: &mut Unit, soft_scope: bool) -> Outcome<()> {
    let globals = unit.scopes.values().take(1).flat_map(|top| &top.assigned).copied().collect();
    let mut resolver = Resolver { vm, unit, globals, closures: FxHashMap::default(), typed: FxHashSet::default() };
    resolver.declare_assigned(soft_scope);
    resolver.declare_named_globals();
    resolver.list_locals();
    let is_global = |&&(name, _): &&(Name, Span)| matches!(resolver.meaning(name), Name::Global(_));
    if let Some(&(_, span)) = resolver.unit.outer_variables.iter().find(is_global) {
        return Err(lowering_error(vm, span, "`outer` needs a local variable of this name around the loop"));
    }
    resolver.unit.terms.keys().try_for_each(|term| resolver.resolve_binder(term))?;
    for term in resolver.unit.terms.keys() {
        resolver.resolve_reader(term);
    }
    Ok(())
}

struct Resolver<'a> {
    vm: &'a Vm,
    unit: &'a mut Unit,
    /// The names that the statement assigns outside all local scopes.
    globals: FxHashSet<Symbol>,
    /// The methods that one scope gives one variable belong to one closure.
    closures: FxHashMap<(VariableId, ScopeId), ClosureId>,
    /// The globals that the statement declares a type for.
    typed: FxHashSet<BindingId>,
}

impl Resolver<'_> {
    fn lineage(&self, scope: ScopeId) -> impl Iterator<Item = &Scope> {
        std::iter::successors(Some(&self.unit.scopes[scope]), |scope| Some(&self.unit.scopes[scope.parent?]))
    }

    /// The nearest declaration. `global` at top level doesn't reach into local scopes.
    fn declaration(&self, name: Symbol, scope: ScopeId) -> Option<Option<VariableId>> {
        self.lineage(scope).find_map(|scope| {
            scope.names.get(&name).copied().filter(|found| found.is_some() || scope.kind != ScopeKind::TopLevel)
        })
    }

    /// A scope comes after its parent, so outer variables are known first.
    fn declare_assigned(&mut self, soft_scope: bool) {
        for scope in self.unit.scopes.keys().skip(1) {
            let soft = soft_scope && self.lineage(scope).all(|scope| scope.kind != ScopeKind::Hard);
            for name in std::mem::take(&mut self.unit.scopes[scope].assigned) {
                match self.declaration(name, scope) {
                    Some(Some(variable)) if self.unit.variables[variable].role == Role::StaticParameter => {}
                    Some(_) => continue,
                    None if soft && self.is_global_variable(name) => continue,
                    None => {}
                }
                self.unit.add_local(scope, name);
            }
        }
    }

    /// `global x` at top level makes a variable that other modules may assign.
    fn declare_named_globals(&self) {
        let declared =
            self.unit.scopes.values().take(1).flat_map(|top| &top.names).filter(|(_, local)| local.is_none());
        for (&name, _) in declared {
            declare_global(self.vm, self.vm.binding_of(self.unit.module, name));
        }
    }

    /// Gives each `@locals` a tuple with an item for each variable in sight: its name and value, or `nothing` if it has none.
    fn list_locals(&mut self) {
        for (listing, scope) in std::mem::take(&mut self.unit.local_listings) {
            let mut names: Vec<Symbol> = self.lineage(scope).flat_map(|scope| scope.names.keys().copied()).collect();
            names.retain(|&name| {
                !self.vm.text(name).starts_with('#') && matches!(self.declaration(name, scope), Some(Some(_)))
            });
            names.sort_unstable_by_key(|&name| self.vm.text(name));
            names.dedup();
            let entry = |symbol| {
                let name = Name::Written(symbol, scope);
                let mut add = |term| self.unit.terms.push((term, Span::NONE));
                let pair = [Term::Const(Value::symbol(symbol)), Term::Get { name, sure: false }].map(&mut add);
                let parts = [
                    Term::IsDefined(name),
                    Term::Primitive(&TUPLE, Terms::from_slice(&pair)),
                    Term::Const(Value::NOTHING),
                ];
                let [is_set, set, unset] = parts.map(&mut add);
                add(Term::If(is_set, set, unset))
            };
            let entries = names.into_iter().map(entry).collect();
            self.unit.terms[listing].0 = Term::Primitive(&TUPLE, entries);
        }
    }

    fn is_global_variable(&self, name: Symbol) -> bool {
        let meaning = self.vm.meaning(self.vm.binding_of(self.unit.module, name));
        self.globals.contains(&name) || matches!(meaning, Some(Meaning::Variable(_)))
    }

    fn meaning(&self, name: Name) -> Name {
        let Name::Written(name, scope) = name else { return name };
        let vm = self.vm;
        if let Some(Some(variable)) = self.declaration(name, scope) {
            return Name::Local(variable);
        }
        if let Some(&(_, binding)) = self.unit.type_names.iter().find(|&&(written, _)| written == name) {
            return Name::Global(binding);
        }
        let own = vm.binding_of(self.unit.module, name);
        // A macro's top-level variable is a global under its marked name.
        let home = home_of(vm, vm.text(name)).filter(|_| !self.globals.contains(&name) && vm.meaning(own).is_none());
        Name::Global(home.unwrap_or(own))
    }

    fn resolve_binder(&mut self, id: TermId) -> Outcome<()> {
        let span = self.unit.span(id);
        self.unit.terms[id].0 = match *self.unit.term(id) {
            Term::Set(name, value) => Term::Set(self.assign(name), value),
            Term::Constant(name, value) => match self.meaning(name) {
                Name::Local(_) => {
                    return Err(lowering_error(self.vm, span, "a local variable cannot be declared `const`"));
                }
                global => Term::Constant(global, value),
            },
            Term::DeclareType(name, ty) => self.declare_type(name, ty, span)?,
            Term::DeclareFunction(written) => match (written, self.meaning(written)) {
                (Name::Written(_, scope), Name::Local(variable)) => self.local_function(variable, scope, None, span)?,
                (_, global) => Term::DeclareFunction(global),
            },
            Term::Define(definition) => self.define(definition, span)?,
            _ => return Ok(()),
        };
        Ok(())
    }

    fn assign(&mut self, name: Name) -> Name {
        let name = self.meaning(name);
        match name {
            Name::Local(variable) => self.unit.variables[variable].assignments += 1,
            Name::Global(binding) if !self.typed.contains(&binding) => declare_global(self.vm, binding),
            _ => {}
        }
        name
    }

    fn declare_type(&mut self, name: Name, ty: TermId, span: Span) -> Outcome<Term> {
        match (name, self.meaning(name)) {
            (_, Name::Local(variable)) => match self.unit.variables[variable].declared_type.replace(ty) {
                None => Ok(Term::Const(Value::NOTHING)),
                Some(_) => Err(self.variable_error(variable, span, "has more than one type declaration")),
            },
            (Name::Written(_, scope), _) if self.unit.scopes[scope].function != TOP_LEVEL => {
                Err(lowering_error(self.vm, span, "the type of a global can only be declared at top level"))
            }
            (_, global) => {
                if let Name::Global(binding) = global {
                    self.typed.insert(binding);
                }
                Ok(Term::DeclareType(global, ty))
            }
        }
    }

    fn define(&mut self, id: DefinitionId, span: Span) -> Outcome<Term> {
        if let DefinedFunction::Named(written) = self.unit.definitions[id].callee {
            let name = self.meaning(written);
            self.unit.definitions[id].callee = DefinedFunction::Named(name);
            if let (Name::Written(_, scope), Name::Local(variable)) = (written, name) {
                return self.local_function(variable, scope, Some(id), span);
            }
        }
        if self.unit.functions[self.unit.definitions[id].signature].parent != Some(TOP_LEVEL) {
            let message = "a global method cannot be defined inside a function";
            return Err(lowering_error_with_hint(self.vm, span, message, "move it to the top level, or use `@eval`"));
        }
        Ok(Term::Define(id))
    }

    /// The first definition makes the closure, which has the methods of the later ones too.
    fn local_function(
        &mut self,
        variable: VariableId,
        scope: ScopeId,
        id: Option<DefinitionId>,
        span: Span,
    ) -> Outcome<Term> {
        if self.unit.variables[variable].role == Role::Parameter {
            return Err(self.variable_error(variable, span, "is an argument, so it cannot be given methods"));
        }
        if id.is_some_and(|id| self.unit.definitions[id].generator.is_some()) {
            return Err(self.variable_error(variable, span, "is a local function, so it cannot be `@generated`"));
        }
        let (closure, term) = match self.closure_around(variable, scope) {
            Some(&closure) => (closure, Term::Get { name: Name::Local(variable), sure: false }),
            None => {
                let name = self.unit.variables[variable].name.map_or("", |name| plain_name(self.vm.text(name)));
                let function = self.unit.scopes[scope].function;
                let type_name = closure_names::of_local_function(self.vm, self.unit, function, name);
                let closure = self.unit.add_closure(type_name);
                // The body of a `@with` is a function of its own, and would not see a newer method.
                self.unit.closures[closure].is_defined_in_place =
                    function == TOP_LEVEL && self.unit.outlines.is_empty();
                self.closures.insert((variable, scope), closure);
                self.unit.variables[variable].closure = Some(closure);
                let made = self.unit.terms.push((Term::Closure(closure), span));
                (closure, Term::Set(self.assign(Name::Local(variable)), made))
            }
        };
        let Some(id) = id else { return Ok(term) };
        self.unit.add_to_closure(closure, id);
        if !self.unit.closures[closure].is_defined_in_place || self.unit.definitions[id].untyped {
            return Ok(term);
        }
        let steps = [term, Term::Define(id), Term::Get { name: Name::Local(variable), sure: false }];
        Ok(Term::Sequence(steps.into_iter().map(|step| self.unit.terms.push((step, span))).collect()))
    }

    /// The closure that a variable has from this scope, or from one around it in the same function.
    fn closure_around(&self, variable: VariableId, scope: ScopeId) -> Option<&ClosureId> {
        let scopes = &self.unit.scopes;
        std::iter::successors(Some(scope), |&inner| scopes[inner].parent)
            .take_while(|&around| scopes[around].function == scopes[scope].function)
            .find_map(|around| self.closures.get(&(variable, around)))
    }

    fn variable_error(&self, variable: VariableId, span: Span, fault: &str) -> fourtrack_runtime::Thrown {
        let name = self.unit.variables[variable].name.map_or("", |name| plain_name(self.vm.text(name)));
        lowering_error(self.vm, span, format!("`{name}` {fault}"))
    }

    fn resolve_reader(&mut self, id: TermId) {
        let (Term::Get { name: written, .. } | Term::IsDefined(written)) = *self.unit.term(id) else { return };
        let mut meant = self.meaning(written);
        if let (Name::Written(_, scope), Name::Local(variable)) = (written, meant) {
            meant = Name::Local(self.own_function(variable, scope).unwrap_or(variable));
        }
        if let Name::Local(variable) = meant {
            self.unit.variables[variable].is_read = true;
        }
        if let Term::Get { name, .. } | Term::IsDefined(name) = &mut self.unit.terms[id].0 {
            *name = meant;
        }
    }

    /// Within a local function, its name is its first parameter, unless the name is ever assigned something else.
    fn own_function(&self, variable: VariableId, scope: ScopeId) -> Option<VariableId> {
        let variable = &self.unit.variables[variable];
        let closure = variable.closure.filter(|_| variable.assignments == 1)?;
        let functions = &self.unit.functions;
        let mut around = std::iter::successors(Some(&functions[self.unit.scopes[scope].function]), |function| {
            Some(&functions[function.parent?])
        });
        around.find(|function| function.closure == Some(closure)).map(|method| method.params[0])
    }
}

/// Makes a name that is assigned somewhere a variable of its module. If it can't be, the assignment says so.
fn declare_global(vm: &Vm, binding: BindingId) {
    if vm.meaning(binding).is_none() && !vm.properties(vm.binding(binding).module).is_ageless {
        vm.set_meaning(binding, Meaning::Variable(fourtrack_runtime::Type::ANY));
    }
}
