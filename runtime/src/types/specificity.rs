//! Which of two methods a call prefers when both match.
//!
//! A strict subtype always wins. Between signatures that only overlap, the parameters are ranked one by one, and a
//! signature wins if it is ahead somewhere and behind nowhere. The ranking looks at names before parameters, so `Vector`
//! is ahead of `AbstractVector{Int}`. Repeated variables and the length of the fixed part break ties.

use rustc_hash::FxHashSet;

use super::query::Elements;
use super::work::Memo;
use super::{Type, TypeKind, TypeName, Types};

impl Types {
    /// Whether a method with signature `a` is preferred to one with `b`. If neither is, a call of both is ambiguous.
    pub fn is_more_specific(&self, a: Type, b: Type) -> bool {
        if self.is_subtype(b, a) {
            return false;
        }
        self.is_subtype(a, b)
            || Ranking { types: self, known: Memo::default() }.ahead(Side::whole(a), Side::whole(b), false)
    }
}

/// A part of a signature.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Side {
    ty: Type,
    signature: Type,
}

impl Side {
    fn whole(signature: Type) -> Side {
        Side { ty: signature, signature }
    }

    fn part(self, ty: Type) -> Side {
        Side { ty, ..self }
    }
}

struct Ranking<'a> {
    types: &'a Types,
    /// Each level asks about both orders, which would be exponential in the depth without a memo.
    known: Memo<(Side, Side, bool), bool>,
}

impl Ranking<'_> {
    /// Whether `a` ranks strictly before `b`. They are `invariant` if they are parameters of something but a tuple.
    fn ahead(&self, a: Side, b: Side, invariant: bool) -> bool {
        if a.ty == b.ty {
            return false;
        }
        if let Some(ahead) = self.known.get(&(a, b, invariant)) {
            return ahead;
        }
        let ahead = self.types.nested(|| self.forms_ahead(a, b, invariant)).unwrap_or(false);
        self.known.insert(self.types.ledger(), (a, b, invariant), ahead, 0);
        ahead
    }

    fn forms_ahead(&self, a: Side, b: Side, invariant: bool) -> bool {
        let types = self.types;
        let clearly_ahead = |a, b| self.ahead(a, b, invariant) && !self.ahead(b, a, invariant);
        match (types.kind(a.ty), types.kind(b.ty)) {
            _ if !types.step(types.width(a.ty) + types.width(b.ty)) => false,
            _ if !invariant && a.ty == Type::ANY => false,
            (kind, _) if !invariant && b.ty == Type::ANY && !matches!(kind, TypeKind::Var { .. }) => true,
            (TypeKind::Union(members), _) => {
                !self.within(b, a) && members.iter().any(|&member| clearly_ahead(a.part(member), b))
            }
            (_, TypeKind::Union(members)) => members.iter().any(|&member| clearly_ahead(a, b.part(member))),
            (TypeKind::Data { .. }, TypeKind::Data { name, .. }) => self.instance_ahead(a, b, *name, invariant),
            (TypeKind::Var { .. }, TypeKind::Var { .. }) => {
                let (a_lower, a_upper) = self.bounds(a);
                let (b_lower, b_upper) = self.bounds(b);
                (self.ahead(a_upper, b_upper, false) && !self.ahead(a_lower, b_lower, false))
                    || (self.ahead(b_lower, a_lower, false) && !self.ahead(b_upper, a_upper, false))
            }
            (TypeKind::Var { .. }, _) => self.var_ahead(a, b, invariant),
            (_, TypeKind::Var { .. }) => self.ahead_of_var(a, b, invariant),
            (TypeKind::UnionAll { .. }, _) | (_, TypeKind::UnionAll { .. }) => {
                self.ahead(a.part(types.body(a.ty)), b.part(types.body(b.ty)), invariant)
            }
            _ => false,
        }
    }

    fn var_ahead(&self, var: Side, b: Side, invariant: bool) -> bool {
        let upper = self.bounds(var).1;
        if !self.types.is_type(b.ty) || (invariant && !self.types.has_free_vars(b.ty)) {
            return false;
        }
        let tied = if invariant { self.alike(upper, b) } else { upper.ty == Type::ANY && b.ty == Type::ANY };
        if tied { self.is_repeated(var) } else { self.ahead(upper, b, false) }
    }

    fn ahead_of_var(&self, a: Side, var: Side, invariant: bool) -> bool {
        let upper = self.bounds(var).1;
        if !self.types.is_type(a.ty) {
            return true;
        }
        if invariant && !self.types.has_free_vars(a.ty) {
            return self.types.may_overlap(a.ty, upper.ty) && !self.ahead(upper, a, false);
        }
        self.ahead(a, upper, false) || (invariant && self.alike(a, upper) && !self.is_repeated(var))
    }

    fn instance_ahead(&self, a: Side, b: Side, name: TypeName, invariant: bool) -> bool {
        let types = self.types;
        if let Some(ty) = types.as_type_singleton(a.ty).filter(|_| b.ty.is_kind() && !invariant) {
            return if types.is_var(ty) { !self.is_unbounded(ty) } else { types.kind_of(ty) == b.ty };
        }
        if let Some(ty) = types.as_type_singleton(b.ty).filter(|_| a.ty.is_kind()) {
            return types.is_var(ty) && self.is_unbounded(ty);
        }
        match types.name_of(a.ty) {
            Some(own) if own != name => types.inherits(own, name),
            _ if name == TypeName::TUPLE => self.tuple_ahead(a, b, invariant),
            _ => self.parameters_ahead(a, b),
        }
    }

    /// Ranks two instances of one declaration by a vote of their parameters.
    fn parameters_ahead(&self, a: Side, b: Side) -> bool {
        let types = self.types;
        let left = types.params(a.ty);
        let right = types.params(b.ty);
        let wins = |a: Side, b: Side| {
            let a_open = types.has_free_vars(a.ty);
            let b_open = types.has_free_vars(b.ty);
            if self.ahead(a, b, true) && (types.is_var(a.ty) || !a_open || b_open) {
                return true;
            }
            !a_open && b_open && !self.ahead(b, a, true) && self.alike(a, b)
        };
        let fixes = |a, b| matches!(types.kind(a), TypeKind::Constant(_)) && types.is_var(b);
        let mut votes = 0;
        let mut a_fixes = false;
        let mut b_fixes = false;
        for (&x, &y) in left.iter().zip(right) {
            if !types.has_free_vars(x) && !types.has_free_vars(y) && !types.is_equal(x, y) {
                return false;
            }
            if wins(a.part(x), b.part(y)) {
                votes += 1;
            } else if wins(b.part(y), a.part(x)) {
                votes -= 1;
            }
            a_fixes |= fixes(x, y);
            b_fixes |= fixes(y, x);
        }
        // A constant in place of a variable, such as an array's rank, outweighs all else.
        if a_fixes != b_fixes {
            return a_fixes;
        }
        let repeats = i32::from(self.repeats_var(left)) - i32::from(self.repeats_var(right));
        votes >= 0 && repeats >= 0 && votes + repeats > 0
    }

    fn tuple_ahead(&self, a: Side, b: Side, invariant: bool) -> bool {
        let types = self.types;
        let left = types.elements(types.params(a.ty));
        let right = types.elements(types.params(b.ty));
        // A method for `Type{Union{}}` exists to settle the ambiguity among all those for `Type{<:X}`.
        let is_bottom = |ty: &Type| matches!(*ty, Type::TYPE_OF_BOTTOM | Type::TYPEOF_BOTTOM);
        if let Some((x, _)) = left.fixed.iter().zip(right.fixed).find(|(x, y)| is_bottom(x) != is_bottom(y)) {
            return is_bottom(x);
        }
        // Against a fixed length, the `N` of a `Vararg{T,N}` has a known value, which other parameters may share.
        if let Some(a) = self.with_length(a, left, right) {
            return !self.alike(a, b) && self.ahead(a, b, invariant);
        }
        if let Some(b) = self.with_length(b, right, left) {
            return self.alike(a, b) || self.ahead(a, b, invariant);
        }
        let a_open = left.repeated.is_some();
        let b_open = right.repeated.is_some();
        let shared = left.fixed.len().max(right.fixed.len());
        let a_repeats = self.repeats_var(left.fixed);
        let b_repeats = self.repeats_var(right.fixed);
        let mut somewhere = false;
        for index in 0..shared + usize::from(a_open && b_open) {
            let (Some(x), Some(y)) = (left.get(index), right.get(index)) else { return false };
            let x = a.part(x);
            let y = b.part(y);
            if self.ahead(y, x, invariant) {
                return false;
            }
            // Two tails need not be related: the call may leave them empty.
            if index == shared && (somewhere || (a_repeats && !b_repeats)) {
                return true;
            }
            if self.ahead(x, y, invariant) {
                somewhere = true;
            } else if !self.within(x, y) {
                return false;
            }
        }
        match (a_open, b_open) {
            (true, false) => somewhere,
            (false, true) => true,
            (true, true) if left.fixed.len() > right.fixed.len() && (a_repeats || !b_repeats) => true,
            _ => somewhere || (a_repeats && !b_repeats),
        }
    }

    /// The tuple `side` with its count chosen to give it the length of `other`.
    fn with_length(&self, side: Side, own: Elements, other: Elements) -> Option<Side> {
        let count = own.count.filter(|&count| other.repeated.is_none() && self.is_repeated(side.part(count)))?;
        let length = self.types.int_constant(other.fixed.len().checked_sub(own.fixed.len())? as i64);
        Some(side.part(self.types.substitute(side.ty, &[count], &[length])))
    }

    fn is_unbounded(&self, mut var: Type) -> bool {
        while self.types.is_var(var) {
            var = self.types.bounds(var).1;
        }
        var == Type::ANY
    }

    fn bounds(&self, var: Side) -> (Side, Side) {
        let (lower, upper) = self.types.bounds(var.ty);
        (var.part(lower), var.part(upper))
    }

    /// `a <: b`, with each taken apart from the rest of its signature.
    fn within(&self, a: Side, b: Side) -> bool {
        // A variable is made after those in its bounds, so the order of the free variables is a valid nesting.
        let closed = |side: Side| self.types.close(self.types.free_vars(side.ty), side.ty);
        self.types.is_subtype(closed(a), closed(b))
    }

    fn alike(&self, a: Side, b: Side) -> bool {
        self.within(a, b) && self.within(b, a)
    }

    fn repeats_var(&self, params: &[Type]) -> bool {
        let mut seen = FxHashSet::default();
        params.iter().any(|&param| self.types.is_var(param) && !seen.insert(param))
    }

    /// Whether the variable stands in more than one place of its signature.
    fn is_repeated(&self, var: Side) -> bool {
        let mut pending = vec![self.types.body(var.signature)];
        let mut places = 0;
        while let Some(ty) = pending.pop().filter(|&ty| places < 2 && self.types.step(self.types.width(ty))) {
            if ty == var.ty {
                places += 1;
            } else if self.types.mentions(ty, var.ty) && !self.types.is_var(ty) {
                pending.extend(self.types.kind(ty).children());
            }
        }
        places > 1
    }
}
