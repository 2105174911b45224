//! Multiple dispatch: picks the method for a list of argument types, in a world. Callers cache the answer.

use smallvec::SmallVec;

use crate::method::{Table, TableKey};
use crate::types::TypeName;
use crate::{MethodId, Outcome, Runtime, Type, World};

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
        let mut fitting: Vec<(Match, World)> = Vec::new();
        for table in self.tables_for(args[0]) {
            self.load_methods(table, Some(args))?;
            for (id, born) in self.consult(table, world) {
                let method = self.method(id);
                if keywords && method.keywords.is_none() {
                    continue;
                }
                let Some(static_params) = self.types.match_signature(args, method.signature) else { continue };
                let found = (Match { method: id, static_params }, born);
                let same = |other: &&mut (Match, World)| {
                    self.types.is_equal(self.method(other.0.method).signature, method.signature)
                };
                match fitting.iter_mut().find(same) {
                    Some(earlier) if earlier.1 <= born => *earlier = found,
                    Some(_) => {}
                    None => fitting.push(found),
                }
            }
        }
        Ok(self.most_specific(fitting.into_iter().map(|(found, _)| found).collect()))
    }

    pub fn most_specific(&self, mut fitting: Vec<Match>) -> Dispatch {
        let beats = |a: &Match, b: &Match| {
            a.method != b.method
                && self.types.is_more_specific(self.method(a.method).signature, self.method(b.method).signature)
        };
        if fitting.is_empty() {
            return Dispatch::NoMethod;
        }
        let unbeaten: Vec<usize> =
            (0..fitting.len()).filter(|&i| !fitting.iter().any(|other| beats(other, &fitting[i]))).collect();
        match unbeaten[..] {
            [best] => Dispatch::Found(fitting.swap_remove(best)),
            [] => Dispatch::Ambiguous(fitting.iter().map(|found| found.method).collect()),
            _ => Dispatch::Ambiguous(unbeaten.iter().map(|&i| fitting[i].method).collect()),
        }
    }

    /// Every method that a call of a `callee` might run in `world`, without those that were replaced.
    /// This loads all of the function's library methods.
    pub fn methods_of(&self, callee: Type, world: World) -> Outcome<Vec<MethodId>> {
        let mut all: Vec<(MethodId, World)> = Vec::new();
        for table in self.tables_for(callee) {
            self.load_methods(table, None)?;
            all.extend(self.consult(table, world));
        }
        all.sort_by_key(|&(id, born)| (born, id));
        let mut current: Vec<MethodId> = Vec::new();
        for (id, _) in all {
            let signature = self.method(id).signature;
            current.retain(|&older| !self.types.is_equal(self.method(older).signature, signature));
            current.push(id);
        }
        Ok(current)
    }

    /// The one method of a function, if it has no other in `world`, loaded or not.
    pub fn sole_method(&self, callee: Type, world: World) -> Outcome<Option<MethodId>> {
        let tables = self.tables_for(callee);
        let count = |table: &&Table| table.unloaded.borrow().len() + self.consult(table, world).len();
        if tables.iter().map(count).sum::<usize>() > 1 {
            return Ok(None);
        }
        let methods = self.methods_of(callee, world)?;
        Ok(methods.first().copied().filter(|_| methods.len() == 1))
    }

    /// Whether no program has given a function a method that `world` sees.
    pub fn has_only_library_methods(&self, callee: Type, world: World) -> bool {
        let mut methods = self.tables_for(callee).into_iter().flat_map(|table| self.consult(table, world));
        methods.all(|(id, _)| self.is_library(self.method(id).module))
    }

    /// The loaded methods that `world` sees.
    fn consult(&self, table: &Table, world: World) -> SmallVec<[(MethodId, World); 16]> {
        table.consulted.set(true);
        let methods = table.methods.borrow();
        // What is cached for this world must not be taken to hold in the later ones.
        methods.iter().filter(|(_, born)| *born > world).for_each(|&(_, born)| self.disturb(born));
        methods.iter().copied().filter(|(_, born)| *born <= world).collect()
    }

    fn tables_for(&self, callee: Type) -> SmallVec<[&Table; 8]> {
        let mut tables: SmallVec<[&Table; 8]> = SmallVec::new();
        if let Some(constructed) = self.types.as_type_singleton(callee) {
            tables.extend(self.lineage(constructed).map(|name| self.table(TableKey::Constructors(name))));
        }
        tables.extend(self.lineage(callee).map(|name| self.table(TableKey::Instances(name))));
        tables
    }

    /// The name of a type, then those of its supertypes up to `Any`.
    pub(crate) fn lineage(&self, ty: Type) -> impl Iterator<Item = TypeName> {
        let first = self.types.name_of(ty).unwrap_or(TypeName::ANY);
        std::iter::successors(Some(first), |&name| self.types.parent(name))
    }
}
