//! Choosing one spelling among equal types, so that `Vector{A}` and `Vector{B}` are one type whenever `A == B`.

use super::{Type, TypeKind, TypeList, TypeName, Types};

/// A type that shares its parts can be exponentially large as a tree. Past this size a variable counts as invariant.
const MAX_SEARCHED_SIZE: u32 = 1 << 22;

/// How a variable occurs in a type.
#[derive(Clone, Copy, Default)]
pub(super) struct Occurrences {
    /// How often one value's type can meet it as a tuple element or an upper bound. Under a `Vararg` it counts twice.
    pub covariant: u32,
    /// How many of those are as the whole upper bound of another variable, which the diagonal rule doesn't count.
    pub as_bound: u32,
    /// It is in a parameter of something other than a tuple.
    pub invariant: bool,
    /// It is in the lower bound of another variable.
    pub below: bool,
}

impl Types {
    /// The representative of all types equal to `ty`. A type with free variables is only simplified.
    pub fn canonical(&self, ty: Type) -> Type {
        let entry = self.entry(ty);
        if entry.plain {
            return ty;
        }
        if let Some(canonical) = entry.canonical.get() {
            return canonical;
        }
        let (canonical, certain) = self.with_certainty(|| match self.simplified(ty) {
            open if self.has_free_vars(open) => open,
            closed => self.nested(|| self.representative(closed)).unwrap_or(closed),
        });
        entry.canonical.set(certain.then_some(canonical));
        canonical
    }

    fn representative(&self, ty: Type) -> Type {
        let ty = match *self.kind(ty) {
            _ if ty == Type::TYPEOF_BOTTOM => Type::TYPE_OF_BOTTOM,
            TypeKind::Data { name, ref params } => {
                self.instance(name, &params.iter().map(|&param| self.canonical(param)).collect::<TypeList>())
            }
            _ => ty,
        };
        if self.entry(ty).plain || !self.is_type(ty) {
            return ty;
        }
        let mut names: Vec<TypeName> = self.members(self.body(ty)).filter_map(|member| self.name_of(member)).collect();
        names.sort_unstable();
        names.dedup();
        let known = self.representatives.borrow().get(&*names).cloned().unwrap_or_default();
        let wrapper = self.name_of(ty).map(|name| self.declaration(name).wrapper);
        let mut candidates = wrapper.into_iter().chain(known).take_while(|_| self.step(1));
        let (equal, is_complete) = self.with_completeness(|| candidates.find(|&other| self.is_equal(ty, other)));
        if equal.is_none() && is_complete {
            self.representatives.borrow_mut().entry(names.into()).or_default().push(ty);
        }
        equal.unwrap_or(ty)
    }

    /// An equal type without needless variables: `Tuple{T} where T<:Real` becomes `Tuple{Real}`. Julia does this to
    /// whatever becomes a parameter.
    pub(super) fn simplified(&self, ty: Type) -> Type {
        let simplify = || match *self.kind(ty) {
            TypeKind::Union(ref members) if self.step(members.len()) => {
                self.union(&members.iter().map(|&member| self.simplified(member)).collect::<TypeList>())
            }
            TypeKind::Vararg { element, count } => self.vararg(self.simplified(element), count),
            TypeKind::UnionAll { var, body } => {
                let simpler = self.simplified(body);
                let (lower, upper) = self.bounds(var);
                let uses = self.occurrences(var, simpler);
                let only_covariant = !uses.invariant && !uses.below;
                if lower == upper || (only_covariant && (uses.covariant <= 1 || self.entry(upper).atomic)) {
                    self.simplified(self.substitute(simpler, &[var], &[upper]))
                } else if simpler == body {
                    ty
                } else {
                    self.union_all(var, simpler)
                }
            }
            _ => ty,
        };
        self.nested(simplify).unwrap_or(ty)
    }

    /// Where `var` stands in `ty`. The bounds of another variable count once, at the `where` that binds it.
    pub(super) fn occurrences(&self, var: Type, ty: Type) -> Occurrences {
        if ty == var {
            return Occurrences { covariant: 1, ..Occurrences::default() };
        }
        if !self.mentions(ty, var) {
            return Occurrences::default();
        }
        let invariant = Occurrences { invariant: true, ..Occurrences::default() };
        let combine = |parts: &[Type], count: fn(u32, u32) -> u32| {
            if !self.step(parts.len()) {
                return invariant;
            }
            let parts = parts.iter().map(|&part| self.occurrences(var, part));
            parts.fold(Occurrences::default(), |all, part| Occurrences {
                covariant: count(all.covariant, part.covariant),
                as_bound: count(all.as_bound, part.as_bound),
                invariant: all.invariant || part.invariant,
                below: all.below || part.below,
            })
        };
        let search = || match *self.kind(ty) {
            _ if self.size(ty) > MAX_SEARCHED_SIZE && !self.is_var(ty) => invariant,
            TypeKind::Data { name: TypeName::TUPLE, ref params } => combine(params, u32::saturating_add),
            TypeKind::Data { ref params, .. } => match combine(params, u32::max) {
                Occurrences { covariant: 0, invariant: false, below: false, .. } => Occurrences::default(),
                _ => invariant,
            },
            TypeKind::Union(ref members) => combine(members, u32::max),
            TypeKind::UnionAll { var: inner, body } => {
                let (lower, upper) = self.bounds(inner);
                let uses = combine(&[lower, upper, body], u32::saturating_add);
                let as_bound = uses.as_bound.saturating_add(u32::from(upper == var));
                Occurrences { as_bound, below: uses.below || self.mentions(lower, var), ..uses }
            }
            TypeKind::Vararg { count, .. } if count == Some(var) => invariant,
            TypeKind::Vararg { element, .. } => combine(&[element], |_, inner| inner.saturating_mul(2)),
            TypeKind::Var { .. } | TypeKind::Bottom | TypeKind::Constant(_) => Occurrences::default(),
        };
        self.nested(search).unwrap_or(invariant)
    }

    /// The variable to bind in place of `var`. A name that is never shown gives way to a standard one, so that
    /// `Vector{S} where S` is `Vector`, and every `Vector{<:Real}` is the same type.
    pub(super) fn usual_var(&self, var: Type, body: Type) -> Type {
        let taken = |other| other != var && self.mentions(body, other);
        if let Some(declared) = self.declared_var(var, body).filter(|&declared| !taken(declared)) {
            return declared;
        }
        if !self.is_anonymous(var) {
            return var;
        }
        let (lower, upper) = self.bounds(var);
        self.fresh_var(self.symbols.intern("#s"), lower, upper, taken)
    }

    /// The declaration's own variable, if `var` only stands for a parameter that could have been left out.
    fn declared_var(&self, var: Type, body: Type) -> Option<Type> {
        let TypeKind::Data { name, params } = self.kind(self.body(body)) else { return None };
        let position = params.iter().position(|&param| param == var)?;
        let declared = *self.declaration(*name).params.get(position)?;
        let before = &params[..position];
        let after = &params[position + 1..];
        let left_out = |(&param, &declared): (&Type, &Type)| {
            self.is_var(param) && !self.mentions(body, param) && self.bounds(param) == self.bounds(declared)
        };
        let declared_after = &self.declaration(*name).params[position + 1..];
        let is_vector_or_matrix = matches!(*name, TypeName::ARRAY | TypeName::DENSE_ARRAY | TypeName::ABSTRACT_ARRAY)
            && after.iter().all(|&rank| matches!(self.as_int(rank), Some(1 | 2)));
        let omissible = is_vector_or_matrix || after.iter().zip(declared_after).all(left_out);
        let alone = !before.iter().chain(after).any(|&param| self.mentions(param, var));
        (omissible && alone && self.bounds(declared) == self.bounds(var)).then_some(declared)
    }

    /// Whether `var` was made up for a `<:Bound` parameter.
    pub(super) fn is_anonymous(&self, var: Type) -> bool {
        matches!(self.kind(var), TypeKind::Var { name, .. } if self.symbols.text(*name).starts_with('#'))
    }
}
