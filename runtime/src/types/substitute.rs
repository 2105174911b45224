//! Replacing variables, without letting an inner `where` capture what is put in.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{SHARING_SIZE, Type, TypeFault, TypeKind, TypeList, Types};

impl Types {
    /// Replaces each of `vars` by the value at the same position, all at once. Bounds are not checked.
    pub fn substitute(&self, ty: Type, vars: &[Type], values: &[Type]) -> Type {
        if !self.has_free_vars(ty) || vars == values {
            return ty;
        }
        // Without checks, only a limit is a fault.
        Substitution::new(self, vars, values, false).visit(ty).unwrap_or(Type::ANY)
    }

    /// Like `substitute`, but every type that it builds must be valid.
    pub fn try_substitute(&self, ty: Type, vars: &[Type], values: &[Type]) -> Result<Type, TypeFault> {
        Substitution::new(self, vars, values, true).visit(ty)
    }
}

struct Substitution<'a> {
    types: &'a Types,
    /// Later pairs shadow earlier ones.
    pairs: SmallVec<[(Type, Type); 4]>,
    checked: bool,
    done: FxHashMap<Type, Type>,
}

impl<'a> Substitution<'a> {
    fn new(types: &'a Types, vars: &[Type], values: &[Type], checked: bool) -> Self {
        let pairs = vars.iter().copied().zip(values.iter().copied()).collect();
        Substitution { types, pairs, checked, done: FxHashMap::default() }
    }

    fn visit(&mut self, ty: Type) -> Result<Type, TypeFault> {
        let types = self.types;
        if !types.has_free_vars(ty) {
            return Ok(ty);
        }
        if !types.step(self.pairs.len()) {
            return Err(TypeFault::TooDeep);
        }
        if let Some(&(_, value)) = self.pairs.iter().rfind(|(var, _)| *var == ty) {
            return Ok(value);
        }
        if !self.pairs.iter().any(|&(var, _)| types.mentions(ty, var)) {
            return Ok(ty);
        }
        if let Some(&done) = self.done.get(&ty) {
            return Ok(done);
        }
        let result = types.nested(|| self.rebuild(ty)).ok_or(TypeFault::TooDeep)??;
        if types.size(ty) > SHARING_SIZE {
            self.done.insert(ty, result);
        }
        Ok(result)
    }

    fn rebuild(&mut self, ty: Type) -> Result<Type, TypeFault> {
        let types = self.types;
        let kind = types.kind(ty);
        if let TypeKind::UnionAll { var, body } = *kind {
            return self.rebuild_where(ty, var, body);
        }
        let mut parts = kind.children();
        for part in &mut parts {
            *part = self.visit(*part)?;
        }
        self.assemble(ty, &parts)
    }

    /// A type of the same form as `ty`, with other children.
    fn assemble(&self, ty: Type, parts: &TypeList) -> Result<Type, TypeFault> {
        let types = self.types;
        match *types.kind(ty) {
            TypeKind::Data { name, .. } if self.checked => types.checked_instance(name, parts),
            TypeKind::Data { name, .. } => Ok(types.instance(name, parts)),
            TypeKind::Union(_) if self.checked => types.checked_union(parts),
            TypeKind::Union(_) => Ok(types.union(parts)),
            TypeKind::Vararg { .. } if self.checked => types.checked_vararg(parts),
            TypeKind::Vararg { .. } => Ok(types.vararg(parts[0], parts.get(1).copied())),
            TypeKind::Var { name, serial, .. } => {
                Ok(types.intern(TypeKind::Var { name, lower: parts[0], upper: parts[1], serial }))
            }
            TypeKind::Bottom | TypeKind::Constant(_) | TypeKind::UnionAll { .. } => Ok(ty),
        }
    }

    fn rebuild_where(&mut self, ty: Type, var: Type, body: Type) -> Result<Type, TypeFault> {
        let types = self.types;
        let TypeKind::Var { name, lower, upper, .. } = *types.kind(var) else { return Ok(ty) };
        let lower = self.visit(lower)?;
        let upper = self.visit(upper)?;
        let captures = |new| types.mentions(ty, new) || self.pairs.iter().any(|&(_, value)| types.mentions(value, new));
        let renamed = types.fresh_var(name, lower, upper, captures);

        let outer_done = std::mem::take(&mut self.done);
        self.pairs.push((var, renamed));
        let body = self.visit(body);
        self.pairs.pop();
        self.done = outer_done;
        Ok(types.union_all(renamed, body?))
    }
}
