//! `<:` and `==` on types: the cases that need no search, and the memo for those that do.

use super::solver::Solver;
use super::{Type, TypeKind, TypeName, Types};

impl Types {
    /// Julia's `a <: b`. A free variable stands for some unknown type within its bounds.
    #[inline]
    pub fn is_subtype(&self, a: Type, b: Type) -> bool {
        a == b || b == Type::ANY || a == Type::BOTTOM || self.is_proper_subtype(a, b)
    }

    /// Julia's `a == b`.
    pub fn is_equal(&self, a: Type, b: Type) -> bool {
        a == b || (!(self.entry(a).plain && self.entry(b).plain) && self.is_subtype(a, b) && self.is_subtype(b, a))
    }

    fn is_proper_subtype(&self, a: Type, b: Type) -> bool {
        if let Some(answer) = self.subtype_by_name(a, b) {
            return answer;
        }
        if let Some(answer) = self.subtypes.get(&(a, b)) {
            return answer;
        }
        let (answer, certain) = self.with_certainty(|| Solver::is_subtype(self, a, b));
        if certain {
            self.subtypes.insert(self.ledger(), (a, b), answer, 0);
        }
        answer
    }

    /// False if the names of the two rule out `a <: b`.
    pub(super) fn may_inherit(&self, a: Type, b: Type) -> bool {
        match (self.name_of(a), self.name_of(b)) {
            (Some(name), Some(ancestor)) => name == TypeName::TYPE || self.inherits(name, ancestor),
            _ => true,
        }
    }

    /// The answer for two different types, if their names settle it.
    fn subtype_by_name(&self, a: Type, b: Type) -> Option<bool> {
        let left = self.entry(a);
        let right = self.entry(b);
        if right.atomic && right.plain && left.plain {
            return Some(false);
        }
        if let TypeKind::Union(members) = &right.kind {
            return self.is_member(a, members).then_some(true);
        }
        if !self.may_inherit(a, b) {
            return Some(false);
        }
        let name = self.name_of(a).filter(|&name| name != TypeName::TYPE)?;
        let ancestor = self.name_of(b)?;
        // An instance with variables may break the declared bounds, as `Rational{T} where T` does.
        let declaration = self.declaration(ancestor);
        let within_bounds = matches!(left.kind, TypeKind::Data { .. }) && left.free.is_empty() && name == ancestor;
        let unbounded = || declaration.params.iter().all(|&var| self.bounds(var) == (Type::BOTTOM, Type::ANY));
        (b == declaration.wrapper && (within_bounds || unbounded())).then_some(true)
    }
}
