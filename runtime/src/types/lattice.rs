//! Approximate intersection and difference for inference, and Julia's `typejoin`.

use super::query::Elements;
use super::{SHARING_SIZE, Type, TypeKind, TypeList, TypeName, Types};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Overlap,
    Narrow,
    Join,
    Kind,
}

impl Types {
    /// Runs one level of an operation, or gives `None` at a limit.
    pub(super) fn combine(&self, operation: Operation, a: Type, b: Type, level: impl FnOnce() -> Type) -> Option<Type> {
        if self.size(a).max(self.size(b)) <= SHARING_SIZE {
            return self.nested(level);
        }
        if let Some(known) = self.combinations.get(&(operation, a, b)) {
            return Some(known);
        }
        let (result, certain) = self.with_certainty(|| self.nested(level));
        if let Some(result) = result.filter(|_| certain) {
            self.combinations.insert(self.ledger(), (operation, a, b), result, 0);
        }
        result
    }

    /// False only if no type but `Union{}` is a subtype of both. Free variables may be anything within their bounds.
    pub fn may_overlap(&self, a: Type, b: Type) -> bool {
        if a == Type::BOTTOM || b == Type::BOTTOM {
            return false;
        }
        if a == b || a == Type::ANY || b == Type::ANY {
            return true;
        }
        match (self.entry(a), self.entry(b)) {
            (left, right) if left.atomic && right.free.is_empty() => self.is_subtype(a, b),
            (left, right) if right.atomic && left.free.is_empty() => self.is_subtype(b, a),
            _ => {
                let common = || if self.forms_overlap(self.body(a), self.body(b)) { Type::ANY } else { Type::BOTTOM };
                self.combine(Operation::Overlap, a, b, common) != Some(Type::BOTTOM)
            }
        }
    }

    fn forms_overlap(&self, a: Type, b: Type) -> bool {
        match (self.kind(a), self.kind(b)) {
            _ if !self.step(self.width(a) + self.width(b)) => true,
            (TypeKind::Union(members), _) => members.iter().any(|&member| self.may_overlap(member, b)),
            (_, TypeKind::Union(members)) => members.iter().any(|&member| self.may_overlap(a, member)),
            (TypeKind::Var { upper, .. }, _) => self.may_overlap(*upper, b),
            (_, TypeKind::Var { upper, .. }) => self.may_overlap(a, *upper),
            (
                TypeKind::Data { name: TypeName::TUPLE, params },
                TypeKind::Data { name: TypeName::TUPLE, params: others },
            ) => {
                let left = self.elements(params);
                let right = self.elements(others);
                let length = left.fixed.len().max(right.fixed.len());
                let overlap =
                    |index| left.get(index).zip(right.get(index)).is_some_and(|(a, b)| self.may_overlap(a, b));
                (0..length).all(overlap)
            }
            (TypeKind::Data { name, .. }, TypeKind::Data { name: other, .. }) => {
                let (a, b) = match (self.ancestor(a, *other), self.ancestor(b, *name)) {
                    (Some(ancestor), _) => (ancestor, b),
                    (_, Some(ancestor)) => (a, ancestor),
                    _ => return false,
                };
                self.params(a).iter().zip(self.params(b)).all(|(&a, &b)| self.may_equal(a, b))
            }
            _ => a == b,
        }
    }

    /// False only if no values of their free variables make the two parameters equal.
    fn may_equal(&self, a: Type, b: Type) -> bool {
        let may_be_subtype = |a, b| match (self.has_free_vars(a), self.has_free_vars(b)) {
            (false, false) => self.is_subtype(a, b),
            _ => a == Type::BOTTOM || self.name_of(a).is_none() || self.may_overlap(a, b),
        };
        let (a_lower, a_upper) = self.bounds(a);
        let (b_lower, b_upper) = self.bounds(b);
        match (self.kind(a), self.kind(b)) {
            (TypeKind::Data { name, .. }, TypeKind::Data { name: other, .. })
                if self.has_free_vars(a) || self.has_free_vars(b) =>
            {
                (name == other || a.is_kind() || b.is_kind()) && self.may_overlap(a, b)
            }
            _ => may_be_subtype(a_lower, b_upper) && may_be_subtype(b_lower, a_upper),
        }
    }

    /// A subtype of `a` that holds every value that is both an `a` and a `b`.
    pub fn narrow(&self, a: Type, b: Type) -> Type {
        if self.is_subtype(a, b) {
            return a;
        }
        if self.is_subtype(b, a) {
            return b;
        }
        if !self.may_overlap(a, b) {
            return Type::BOTTOM;
        }
        let narrow_parts = || match (self.kind(a), self.kind(b)) {
            _ if !self.step(self.width(a) + self.width(b)) => a,
            (TypeKind::Union(members), _) => self.union_of(members.iter().map(|&member| self.narrow(member, b))),
            (_, TypeKind::Union(members)) => self.union_of(members.iter().map(|&member| self.narrow(a, member))),
            (
                TypeKind::Data { name: TypeName::TUPLE, params },
                TypeKind::Data { name: TypeName::TUPLE, params: others },
            ) if self.elements(params).repeated.is_none() => {
                let others = self.elements(others);
                let element = |(index, &own)| others.get(index).map_or(own, |other| self.narrow(own, other));
                self.tuple(&params.iter().enumerate().map(element).collect::<TypeList>())
            }
            _ => a,
        };
        self.combine(Operation::Narrow, a, b, narrow_parts).unwrap_or(a)
    }

    /// `a` without those members that are subtypes of `b`.
    pub fn subtract(&self, a: Type, b: Type) -> Type {
        self.union_of(self.members(a).filter(|&member| !self.is_subtype(member, b)))
    }

    fn union_of(&self, members: impl Iterator<Item = Type>) -> Type {
        self.union(&members.collect::<TypeList>())
    }

    /// Julia's `typejoin`: the closest common ancestor, which is a union only if one of the two contains the other.
    pub fn typejoin(&self, a: Type, b: Type) -> Type {
        self.combine(Operation::Join, a, b, || self.join_forms(a, b)).unwrap_or(Type::ANY)
    }

    fn join_forms(&self, a: Type, b: Type) -> Type {
        match (self.kind(a), self.kind(b)) {
            _ if !self.step(self.width(a) + self.width(b)) => Type::ANY,
            (TypeKind::Var { upper, .. }, _) => self.typejoin(*upper, b),
            (_, TypeKind::Var { upper, .. }) => self.typejoin(a, *upper),
            _ if self.is_subtype(a, b) => b,
            _ if self.is_subtype(b, a) => a,
            (TypeKind::UnionAll { var, body }, _) => self.union_all(*var, self.typejoin(*body, b)),
            (_, TypeKind::UnionAll { var, body }) => self.union_all(*var, self.typejoin(a, *body)),
            (TypeKind::Union(members), _) => self.typejoin(self.join_all(members), b),
            (_, TypeKind::Union(members)) => self.typejoin(a, self.join_all(members)),
            (
                TypeKind::Data { name: TypeName::TUPLE, params },
                TypeKind::Data { name: TypeName::TUPLE, params: others },
            ) => self.join_tuples(self.elements(params), self.elements(others)),
            (TypeKind::Data { name, .. }, TypeKind::Data { .. }) => {
                let mut names =
                    std::iter::successors(Some(*name), |&name| self.parent(name)).take_while(|_| self.step(1));
                let common = names.find_map(|name| Some((name, self.ancestor(b, name)?, self.ancestor(a, name)?)));
                common.map_or(Type::ANY, |(name, b, a)| self.join_instances(name, self.params(a), self.params(b)))
            }
            _ => Type::ANY,
        }
    }

    fn join_all(&self, types: &[Type]) -> Type {
        types.iter().fold(Type::BOTTOM, |joined, &ty| self.typejoin(joined, ty))
    }

    fn join_tuples(&self, a: Elements, b: Elements) -> Type {
        let mut joined: Vec<Type> = a.fixed.iter().zip(b.fixed).map(|(&a, &b)| self.typejoin(a, b)).collect();
        let shared = joined.len();
        let rest = [&a.fixed[shared..], a.repeated.as_slice(), &b.fixed[shared..], b.repeated.as_slice()].concat();
        if !rest.is_empty() {
            joined.push(self.vararg(self.join_all(&rest), None));
        }
        self.tuple(&joined)
    }

    /// Keeps the parameters on which the two agree, and leaves the others open.
    fn join_instances(&self, name: TypeName, left: &[Type], right: &[Type]) -> Type {
        let mut joined = self.declaration(name).wrapper;
        let mut open = Vec::new();
        for (&a, &b) in left.iter().zip(right) {
            let TypeKind::UnionAll { var, body } = *self.kind(joined) else { break };
            if !self.has_free_vars(a) && self.is_equal(a, b) {
                joined = self.substitute(body, &[var], &[a]);
            } else {
                open.push(var);
                joined = body;
            }
        }
        self.close(&open, joined)
    }
}
