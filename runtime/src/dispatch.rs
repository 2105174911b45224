//! Multiple dispatch: picks the method for a list of argument types, in a world. Callers cache the answer.

use smallvec::SmallVec;

use crate::library::Calls;
use crate::method::{Table, TableKey};
use crate::types::TypeName;
use crate::{Lookup, MethodId, Outcome, Runtime, Type, World};

/// With no argument to narrow the search, a function with more methods isn't worth loading whole.
const FEW_METHODS: usize = 6;

const METHODS_PER_FUEL: usize = 64;

/// A method that fits a call.
#[derive(Clone, Debug)]
pub struct Match {
    pub method: MethodId,
    pub static_params: Vec<Option<Type>>,
}

#[derive(Debug)]
pub enum Dispatch {
    Found(Match),
    NoMethod,
    /// None of these is more specific than all the others.
    Ambiguous(Vec<MethodId>),
}

impl Runtime {
    /// Finds the most specific method for `args`, which start with the callee's type.
    /// With `keywords`, only the methods that declare some take part.
    pub fn dispatch(&self, args: &[Type], keywords: bool, world: World) -> Outcome<Dispatch> {
        self.most_specific(self.fitting_methods(args, keywords, world)?)
    }

    /// The same among the methods that take every call of the signature `declared`, as `invoke` picks.
    pub fn dispatch_as(&self, declared: Type, args: &[Type], keywords: bool, world: World) -> Outcome<Dispatch> {
        let mut fitting = self.fitting_methods(args, keywords, world)?;
        fitting.retain(|found| self.types.is_subtype(declared, self.method(found.method).signature));
        self.most_specific(fitting)
    }

    /// In the order of their definition.
    fn fitting_methods(&self, args: &[Type], keywords: bool, world: World) -> Outcome<Vec<Match>> {
        let mut fitting: Vec<(Match, World)> = Vec::new();
        for table in self.tables_for(args[0], world) {
            self.load_methods(table, Calls::With(args))?;
            for (id, born) in self.consult(table, world) {
                let method = self.method(id);
                if keywords && method.keywords.is_none() {
                    continue;
                }
                self.check_limits()?;
                let Some(static_params) = self.types.match_signature(args, method.signature) else { continue };
                fitting.push((Match { method: id, static_params }, born));
            }
        }
        fitting.sort_by_key(|&(_, born)| born);
        Ok(fitting.into_iter().map(|(found, _)| found).collect())
    }

    /// The method that every call with arguments of these types runs, though some of the types are abstract.
    pub fn covering_method(&self, args: &[Type], world: World) -> Outcome<Option<Match>> {
        let tables = self.tables_for(args[0], world);
        let call = self.types.tuple(args);
        let count = |table: &&Table| table.unloaded.borrow().len() + self.consult(table, world).len();
        if args[1..].iter().all(|&arg| self.types.has_open_name(arg))
            && tables.iter().map(count).sum::<usize>() > FEW_METHODS
        {
            return Ok(None);
        }
        let mut possible: Vec<(MethodId, World)> = Vec::new();
        for table in tables {
            self.load_methods(table, Calls::With(args))?;
            possible.extend(
                self.consult(table, world)
                    .into_iter()
                    .filter(|&(id, _)| self.types.may_overlap(call, self.method(id).signature)),
            );
        }
        let signature = |id: MethodId| self.method(id).signature;
        let wins = |&&(id, born): &&(MethodId, World)| {
            let beats =
                |&(other, other_born): &(MethodId, World)| match self.types.is_equal(signature(id), signature(other)) {
                    true => (born, id) >= (other_born, other),
                    false => self.types.is_more_specific(signature(id), signature(other)),
                };
            self.types.is_subtype(call, signature(id)) && possible.iter().all(beats)
        };
        let winner = possible.iter().take_while(|_| !self.meter().is_stopped()).find(wins);
        self.check_limits()?;
        let winner = winner.filter(|&&(id, _)| self.types.fixes_static_params(args, signature(id)));
        Ok(winner.and_then(|&(method, _)| {
            Some(Match { method, static_params: self.types.match_signature(args, signature(method))? })
        }))
    }

    /// A method replaces the earlier ones in the list that have an equal signature.
    pub fn most_specific(&self, mut fitting: Vec<Match>) -> Outcome<Dispatch> {
        let beats = |a: &Match, b: &Match| {
            self.method(a.method).signature != self.method(b.method).signature
                && self.types.is_more_specific(self.method(a.method).signature, self.method(b.method).signature)
        };
        if fitting.is_empty() {
            return Ok(Dispatch::NoMethod);
        }
        // From the end, where a method that was defined again and again has the one that counts.
        let mut unbeaten: Vec<usize> = Vec::new();
        for (index, found) in fitting.iter().enumerate().rev() {
            self.burn_fuel_for_methods(fitting.len())?;
            let is_replaced = |&later: &usize| self.have_equal_signatures(fitting[later].method, found.method);
            if !unbeaten.iter().any(is_replaced) && !fitting.iter().any(|other| beats(other, found)) {
                unbeaten.insert(0, index);
            }
        }
        Ok(match unbeaten[..] {
            [best] => Dispatch::Found(fitting.swap_remove(best)),
            [] => Dispatch::Ambiguous(fitting.iter().map(|found| found.method).collect()),
            _ => Dispatch::Ambiguous(unbeaten.iter().map(|&i| fitting[i].method).collect()),
        })
    }

    /// Every method that a call of a `callee` might run in `world`, without those that were replaced.
    /// This loads all of the function's library methods.
    pub fn methods_of(&self, callee: Type, world: World) -> Outcome<Vec<MethodId>> {
        self.methods_starting_with(callee, &[], world)
    }

    /// The same, but it may leave out the library's methods whose first parameters don't take these types.
    pub fn methods_starting_with(&self, callee: Type, leading: &[Type], world: World) -> Outcome<Vec<MethodId>> {
        let mut all: Vec<(MethodId, World)> = Vec::new();
        for table in self.tables_for(callee, world) {
            self.load_methods(table, Calls::StartingWith(leading))?;
            all.extend(self.consult(table, world));
        }
        all.sort_by_key(|&(id, born)| (born, id));
        let mut current: Vec<MethodId> = Vec::new();
        for (id, _) in all {
            self.burn_fuel_for_methods(current.len())?;
            current.retain(|&older| !self.have_equal_signatures(older, id));
            current.push(id);
        }
        Ok(current)
    }

    /// The one method of a function, if it has no other in `world`, loaded or not.
    pub fn sole_method(&self, callee: Type, world: World) -> Outcome<Option<MethodId>> {
        let tables = self.tables_for(callee, world);
        let count = |table: &&Table| table.unloaded.borrow().len() + self.consult(table, world).len();
        if tables.iter().map(count).sum::<usize>() > 1 {
            return Ok(None);
        }
        let methods = self.methods_of(callee, world)?;
        Ok(methods.first().copied().filter(|_| methods.len() == 1))
    }

    /// Whether no program has given a function a method that `world` sees.
    pub fn has_only_library_methods(&self, callee: Type, world: World) -> bool {
        let mut methods = self.tables_for(callee, world).into_iter().flat_map(|table| self.consult(table, world));
        methods.all(|(id, born)| born == World(0) && self.properties(self.method(id).module).is_built_in)
    }

    /// The last world, up to `world`, in which a function got or lost a method.
    pub fn last_method_change(&self, callee: Type, world: World) -> World {
        let tables = self.tables_for(callee, world);
        let births = tables.iter().flat_map(|table| self.consult(table, world)).map(|(_, born)| born);
        births.chain(tables.iter().map(|table| table.last_withdrawal.get().min(world))).max().unwrap_or_default()
    }

    /// Whether a program has given `Base.literal_pow` a method that the running code sees.
    pub fn extends_literal_pow(&self) -> Outcome<bool> {
        Ok(!self.has_only_library_methods(self.base("literal_pow")?.ty(), self.world()))
    }

    /// Pays for comparing one method with so many others.
    fn burn_fuel_for_methods(&self, count: usize) -> Outcome<()> {
        self.burn_fuel((count / METHODS_PER_FUEL) as u64)
    }

    fn have_equal_signatures(&self, a: MethodId, b: MethodId) -> bool {
        let types = &self.types;
        let [a, b] = [a, b].map(|id| self.method(id).signature);
        // Most pairs differ in the name of a parameter's type, which takes no search to see.
        let name = |&param: &Type| {
            types
                .name_of(types.bounds(param).1)
                .filter(|&name| name != TypeName::TYPE && types.parent(name) != Some(TypeName::TYPE))
        };
        let differ = |(a, b)| name(a).zip(name(b)).is_some_and(|(a, b)| a != b);
        a == b
            || !types.params(types.body(a)).iter().zip(types.params(types.body(b))).any(differ) && types.is_equal(a, b)
    }

    /// The loaded methods that `world` sees.
    fn consult(&self, table: &Table, world: World) -> SmallVec<[(MethodId, World); 16]> {
        table.consulted.set(true);
        let methods = table.methods.borrow();
        // What is cached for this world must not be taken to hold in the later ones.
        for &(_, born) in methods.iter().filter(|(_, born)| *born > world) {
            self.invalidate(born);
        }
        let withdrawn = table.withdrawn.borrow();
        let is_there =
            |(id, born): &(MethodId, World)| *born <= world && withdrawn.get(id).is_none_or(|&end| world < end);
        methods.iter().copied().filter(is_there).collect()
    }

    fn tables_for(&self, callee: Type, world: World) -> SmallVec<[&Table; 8]> {
        self.report_lookup(Lookup::Methods(callee), world);
        let mut tables: SmallVec<[&Table; 8]> = SmallVec::new();
        if let Some(constructed) = self.types.as_type_singleton(callee) {
            tables.extend(self.types.lineage(constructed).map(|name| self.table(TableKey::Constructors(name))));
        }
        tables.extend(self.types.lineage(callee).map(|name| self.table(TableKey::Instances(name))));
        tables
    }
}
