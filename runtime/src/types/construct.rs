//! Making types from parts that are known to be valid. `apply.rs` checks what a script writes.

use super::query::Elements;
use super::table::charge_for_alias;
use super::{Constant, Type, TypeKind, TypeList, TypeName, Types};
use crate::symbol::Symbol;

/// The longest `Vararg{T,N}` that is written out as `N` elements.
pub(super) const MAX_TUPLE_LENGTH: i64 = 1 << 20;

impl Types {
    /// The variable `lower <: name <: upper`. The same arguments give the same variable.
    pub fn var(&self, name: Symbol, lower: Type, upper: Type) -> Type {
        self.intern(TypeKind::Var { name, lower, upper, serial: 0 })
    }

    /// A variable that differs from all that exist.
    pub fn unique_var(&self, name: Symbol, lower: Type, upper: Type) -> Type {
        self.intern(TypeKind::Var { name, lower, upper, serial: self.count() as u32 })
    }

    /// The first variable with this name and these bounds that is not `taken`.
    pub(super) fn fresh_var(&self, name: Symbol, lower: Type, upper: Type, taken: impl Fn(Type) -> bool) -> Type {
        let mut vars = (0..).map(|serial| self.intern(TypeKind::Var { name, lower, upper, serial }));
        vars.find(|&var| !taken(var)).expect("only finitely many variables are taken")
    }

    /// `body where var`, simplified as Julia does.
    pub fn union_all(&self, var: Type, body: Type) -> Type {
        if !self.mentions(body, var) {
            return body;
        }
        if body == var {
            return self.bounds(var).1;
        }
        if let TypeKind::Vararg { element, count } = *self.kind(body) {
            return self.vararg(self.union_all(var, element), count.filter(|&count| count != var));
        }
        let usual = self.usual_var(var, body);
        self.bind_all(&[usual], self.substitute(body, &[var], &[usual]))
    }

    /// Wraps `body` in a `where` for each of `vars` that it mentions, the first outermost. The inverse of `open`.
    pub fn close(&self, vars: &[Type], body: Type) -> Type {
        vars.iter().rev().fold(body, |body, &var| self.union_all(var, body))
    }

    /// The memory that a type with so many variables takes. Each `where` lists the variables that are free in it.
    pub fn bytes_to_bind(vars: usize) -> usize {
        vars.saturating_mul(vars).saturating_mul(size_of::<Type>())
    }

    /// Like `close`, but keeps every variable as it is.
    pub(super) fn bind_all(&self, vars: &[Type], body: Type) -> Type {
        vars.iter().rev().fold(body, |body, &var| self.intern(TypeKind::UnionAll { var, body }))
    }

    /// `Union{members...}`.
    pub fn union(&self, members: &[Type]) -> Type {
        let mut flat = self.flattened(members);
        flat.sort_unstable_by_key(|&member| self.place_in_union(member));
        flat.dedup();
        match *flat {
            [] => return Type::BOTTOM,
            [only] => return only,
            _ if flat.contains(&Type::ANY) => return Type::ANY,
            _ => {}
        }
        if let Some(ty) = self.unions.get(&*flat) {
            return ty;
        }
        let (kept, certain) = self.with_certainty(|| {
            self.together(|| self.without_subsumed(&flat).map(|kept| self.with_tuples_merged(kept))).flatten()
        });
        let kept = kept.as_ref().unwrap_or(&flat);
        let ty = if let [only] = **kept { only } else { self.intern(TypeKind::Union((**kept).into())) };
        if certain {
            self.unions.insert(self.ledger(), (*flat).into(), ty, size_of_val(&*flat));
        }
        ty
    }

    /// The members of all of `types`. A wide union that is given many times is listed once.
    fn flattened(&self, types: &[Type]) -> TypeList {
        let mut distinct = TypeList::from_slice(types);
        distinct.sort_unstable();
        distinct.dedup();
        let flat: TypeList = distinct.iter().flat_map(|&ty| self.members(self.without_bare_vars(ty))).collect();
        self.step(flat.len());
        flat
    }

    /// `Union{Int,T} where T<:Real` is just `Real`.
    fn without_bare_vars(&self, ty: Type) -> Type {
        let body = self.body(ty);
        if body != ty && self.members(body).any(|member| self.is_var(member)) { self.simplified(ty) } else { ty }
    }

    /// Drops each member that is a subtype of another. Of equal ones, the first stays.
    fn without_subsumed(&self, members: &[Type]) -> Option<TypeList> {
        // Two different types that are atomic and plain are disjoint, so a union of those needs no comparison.
        let mut exact = TypeList::new();
        let mut general = TypeList::new();
        let mut open = TypeList::new();
        for &member in members {
            let entry = self.entry(member);
            if !entry.free.is_empty() {
                open.push(member);
                continue;
            }
            let is_exact = entry.atomic && entry.plain;
            let rivals = if is_exact { &[] } else { &exact[..] };
            if !self.step(general.len() + rivals.len()) {
                return None;
            }
            if general.iter().chain(rivals).any(|&other| self.is_subtype(member, other)) {
                continue;
            }
            general.retain(|other| !self.is_subtype(*other, member));
            if is_exact {
                exact.push(member);
            } else {
                exact.retain(|other| !self.is_subtype(*other, member));
                general.push(member);
            }
        }
        let mut kept: TypeList = exact.into_iter().chain(general).chain(open).collect();
        kept.sort_unstable_by_key(|&member| self.place_in_union(member));
        Some(kept)
    }

    /// Replaces `Tuple{A}` and `Tuple{A,B,Vararg{B}}` by `Tuple{A,Vararg{B}}`, as long as there are such members.
    fn with_tuples_merged(&self, mut members: TypeList) -> TypeList {
        let merger = |members: &[Type], open: Type| {
            let TypeKind::Data { name: TypeName::TUPLE, params } = self.kind(open) else { return None };
            let Elements { fixed: [before @ .., last], repeated, count: None } = self.elements(params) else {
                return None;
            };
            let shorter = (repeated == Some(*last) && self.step(members.len())).then(|| self.tuple(before))?;
            members
                .contains(&shorter)
                .then(|| (open, shorter, self.tuple(&[before, &params[params.len() - 1..]].concat())))
        };
        while let Some((open, shorter, merged)) = members.iter().find_map(|&open| merger(&members, open)) {
            members.retain(|member| ![open, shorter, merged].contains(member));
            members.push(merged);
            members.sort_unstable_by_key(|&member| self.place_in_union(member));
        }
        members
    }

    /// `Tuple{elements...}`, of which the last may be a `Vararg`. It is `Union{}` if an element is.
    #[inline]
    pub fn tuple(&self, elements: &[Type]) -> Type {
        let known = self.tuples.borrow().get(elements).copied();
        known.unwrap_or_else(|| self.new_tuple(elements))
    }

    fn new_tuple(&self, elements: &[Type]) -> Type {
        let simplify = || elements.iter().map(|&element| self.simplified(element)).collect();
        let (simpler, is_complete) = self.with_completeness(simplify);
        let simpler = self.written_out(simpler);
        let ty = if elements.contains(&Type::BOTTOM) {
            Type::BOTTOM
        } else if *simpler == *elements {
            self.add(TypeKind::Data { name: TypeName::TUPLE, params: elements.into() })
        } else {
            self.ledger().charge(charge_for_alias(elements));
            self.tuple(&simpler)
        };
        if is_complete {
            self.tuples.borrow_mut().insert(elements.into(), ty);
        }
        ty
    }

    /// Replaces a final `Vararg` of known length by its elements.
    fn written_out(&self, mut elements: TypeList) -> TypeList {
        let Elements { fixed, repeated: Some(element), count } = self.elements(&elements) else { return elements };
        let fixed = fixed.len();
        let length = match count {
            Some(count) => self.as_int(count),
            None => (element == Type::BOTTOM).then_some(0),
        };
        if let Some(length @ 0..=MAX_TUPLE_LENGTH) = length {
            elements.truncate(fixed);
            elements.resize(fixed + length as usize, element);
        }
        elements
    }

    /// `Vararg{element}` or `Vararg{element,count}`.
    pub fn vararg(&self, element: Type, count: Option<Type>) -> Type {
        self.intern(TypeKind::Vararg { element, count })
    }

    /// `NamedTuple{names,values}`, where `values` is a tuple type of the same length.
    pub fn named_tuple(&self, names: &[Symbol], values: Type) -> Type {
        let names = self.constant(Constant::Tuple(names.iter().map(|&name| self.symbol_constant(name)).collect()));
        self.instance(TypeName::NAMED_TUPLE, &[names, values])
    }

    /// `name{params...}`, with all parameters given. Their bounds are not checked.
    pub fn instance(&self, name: TypeName, params: &[Type]) -> Type {
        let wrapper = self.declaration(name).wrapper;
        match (name, params) {
            (TypeName::TUPLE, _) => return self.tuple(params),
            (TypeName::TYPE, &[param]) => return self.type_of_type(param),
            (_, []) => return wrapper,
            _ => {}
        }
        let key = application_key(wrapper, params);
        if let Some(&ty) = self.instances.borrow().get(&*key) {
            return ty;
        }
        let canonicalize = || params.iter().map(|&param| self.canonical(param)).collect::<TypeList>();
        let (canonical, is_complete) = self.with_completeness(canonicalize);
        if !is_complete {
            return self.add(TypeKind::Data { name, params: (*canonical).into() });
        }
        let canonical_key = application_key(wrapper, &canonical);
        let mut instances = self.instances.borrow_mut();
        let ty = *instances
            .entry((*canonical_key).into())
            .or_insert_with(|| self.add(TypeKind::Data { name, params: (*canonical).into() }));
        if key != canonical_key {
            self.ledger().charge(charge_for_alias(&key));
            instances.insert((*key).into(), ty);
        }
        ty
    }

    /// `Type{ty}`. Its parameter is `ty` itself, never another type equal to it.
    #[inline]
    pub fn type_of_type(&self, ty: Type) -> Type {
        let singleton = &self.entry(ty).singleton;
        singleton.get().unwrap_or_else(|| {
            let made = self.add(TypeKind::Data { name: TypeName::TYPE, params: [ty].into() });
            singleton.set(Some(made));
            made
        })
    }

    pub fn constant(&self, constant: Constant) -> Type {
        self.intern(TypeKind::Constant(constant))
    }

    pub fn int_constant(&self, value: i64) -> Type {
        let make = || self.constant(Constant::Bits { ty: Type::INT64, bytes: value.to_le_bytes().into() });
        *self.integers.borrow_mut().entry(value).or_insert_with(make)
    }

    pub fn symbol_constant(&self, symbol: Symbol) -> Type {
        self.constant(Constant::Bits { ty: Type::SYMBOL, bytes: symbol.index().to_le_bytes().into() })
    }
}

pub(super) fn application_key(ty: Type, params: &[Type]) -> TypeList {
    let mut key = TypeList::from_slice(&[ty]);
    key.extend_from_slice(params);
    key
}
