//! Choosing one spelling among equal types, so that `Vector{A}` and `Vector{B}` are one type whenever `A == B`.

use super::{Type, TypeKind, TypeList, TypeName, Types};

/// How a variable occurs in a type.
#[derive(Clone, Copy, Default)]
pub(super) struct Occurrences {
    /// How often one value's type can meet it as a tuple element. Under a `Vararg` it counts twice.
    pub covariant: u32,
    /// It is in a parameter of something other than a tuple.
    pub invariant: bool,
    /// It is in the bounds of another variable.
    pub in_bounds: bool,
}

impl Types {
    /// The representative of all types equal to `ty`. A type with free variables stands for itself.
    pub fn canonical(&self, ty: Type) -> Type {
        let entry = self.entry(ty);
        if entry.plain || !entry.free.is_empty() {
            return ty;
        }
        if let Some(canonical) = entry.canonical.get() {
            return canonical;
        }
        let (canonical, certain) = self.with_certainty(|| self.representative(self.normalized(ty)));
        entry.canonical.set(certain.then_some(canonical));
        canonical
    }

    fn representative(&self, ty: Type) -> Type {
        if self.entry(ty).plain || !self.is_type(ty) {
            return ty;
        }
        let mut names: Vec<TypeName> = self.members(self.body(ty)).filter_map(|member| self.name_of(member)).collect();
        names.sort_unstable();
        names.dedup();
        let candidates = self.representatives.borrow().get(&*names).cloned().unwrap_or_default();
        candidates.into_iter().find(|&candidate| self.is_equal(ty, candidate)).unwrap_or_else(|| {
            self.representatives.borrow_mut().entry(names.into()).or_default().push(ty);
            ty
        })
    }

    /// An equal type without needless variables: `Tuple{T} where T<:Real` becomes `Tuple{Real}`.
    fn normalized(&self, ty: Type) -> Type {
        if self.entry(ty).plain {
            return ty;
        }
        let all = |types: &[Type]| types.iter().map(|&ty| self.normalized(ty)).collect::<TypeList>();
        let normalize = || match *self.kind(ty) {
            _ if ty == Type::TYPEOF_BOTTOM => Type::TYPE_OF_BOTTOM,
            TypeKind::Data { name: TypeName::TUPLE, ref params } => self.tuple(&all(params)),
            TypeKind::Data { name: TypeName::TYPE, ref params } => self.type_of_type(self.canonical(params[0])),
            TypeKind::Union(ref members) => self.union(&all(members)),
            TypeKind::Vararg { element, count } => self.vararg(self.normalized(element), count),
            TypeKind::UnionAll { var, body } => {
                let body = self.normalized(body);
                let (lower, upper) = self.bounds(var);
                let uses = self.occurrences(var, body);
                if lower == upper || (uses.covariant <= 1 && !uses.invariant && !uses.in_bounds) {
                    self.normalized(self.substitute(body, &[var], &[upper]))
                } else {
                    self.union_all(var, body)
                }
            }
            _ => ty,
        };
        self.nested(normalize).unwrap_or(ty)
    }

    pub(super) fn occurrences(&self, var: Type, ty: Type) -> Occurrences {
        if ty == var {
            return Occurrences { covariant: 1, ..Occurrences::default() };
        }
        if !self.mentions(ty, var) {
            return Occurrences::default();
        }
        let invariant = Occurrences { invariant: true, ..Occurrences::default() };
        let combine = |parts: &[Type], count: fn(u32, u32) -> u32| {
            let parts = parts.iter().map(|&part| self.occurrences(var, part));
            parts.fold(Occurrences::default(), |all, part| Occurrences {
                covariant: count(all.covariant, part.covariant),
                invariant: all.invariant || part.invariant,
                in_bounds: all.in_bounds || part.in_bounds,
            })
        };
        let search = || match *self.kind(ty) {
            TypeKind::Data { name: TypeName::TUPLE, ref params } => combine(params, u32::saturating_add),
            TypeKind::Union(ref members) => combine(members, u32::max),
            TypeKind::UnionAll { var, body } => combine(&[var, body], u32::max),
            TypeKind::Var { .. } => Occurrences { in_bounds: true, ..Occurrences::default() },
            TypeKind::Vararg { element, count } if count != Some(var) => {
                combine(&[element], |_, inner| inner.saturating_mul(2))
            }
            _ => invariant,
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
        let (before, after) = (&params[..position], &params[position + 1..]);
        let left_out = |&param: &Type| self.is_var(param) && !self.mentions(body, param);
        let omissible = after.iter().all(left_out) || self.array_alias(*name, params).is_some();
        let alone = !before.iter().chain(after).any(|&param| self.mentions(param, var));
        (omissible && alone && self.bounds(declared) == self.bounds(var)).then_some(declared)
    }

    /// Whether `var` was made up for a `<:Bound` parameter.
    pub(super) fn is_anonymous(&self, var: Type) -> bool {
        matches!(self.kind(var), TypeKind::Var { name, .. } if self.symbols.text(*name).starts_with('#'))
    }
}
