//! Finding the alias by which Julia shows a type: `Vector{Int}` for `Array{Int,1}`.
//!
//! Only aliases from the module that declares the type count, and only if exactly one of them fits.

use rustc_hash::FxHashSet;

use super::Printer;
use crate::types::{Type, TypeKind, TypeName};

/// The library's aliases, which must be known without loading them: alias, type, and the parameter that it fixes.
const LIBRARY_ALIASES: &[(&str, &str, Fixed)] = &[
    ("AbstractMatrix", "AbstractArray", Fixed::Rank(2)),
    ("AbstractVector", "AbstractArray", Fixed::Rank(1)),
    ("BitMatrix", "BitArray", Fixed::Rank(2)),
    ("BitVector", "BitArray", Fixed::Rank(1)),
    ("ComplexF32", "Complex", Fixed::Is(Type::FLOAT32)),
    ("ComplexF64", "Complex", Fixed::Is(Type::FLOAT64)),
    ("DenseMatrix", "DenseArray", Fixed::Rank(2)),
    ("DenseVector", "DenseArray", Fixed::Rank(1)),
    ("Fix1", "Fix", Fixed::Position(1)),
    ("Fix2", "Fix", Fixed::Position(2)),
    ("Matrix", "Array", Fixed::Rank(2)),
    ("Vector", "Array", Fixed::Rank(1)),
];

/// The library's aliases for the union of a vector and a matrix.
const VECTOR_OR_MATRIX: &[(&str, TypeName)] = &[
    ("AbstractVecOrMat", TypeName::ABSTRACT_ARRAY),
    ("DenseVecOrMat", TypeName::DENSE_ARRAY),
    ("VecOrMat", TypeName::ARRAY),
];

/// A union of so many members is long.
const LONG_UNION: usize = 4;

enum Fixed {
    /// The last parameter.
    Rank(i64),
    /// The only one.
    Is(Type),
    /// The first.
    Position(i64),
}

/// An alias, with the parameters that make it a certain type.
pub(super) struct Alias {
    pub name: String,
    pub vars: Vec<Type>,
    pub params: Vec<Type>,
    /// All that the alias can stand for.
    whole: Type,
}

impl Printer<'_> {
    /// The alias for `ty`, which has been stripped of its `where`s.
    pub(super) fn alias_for(&self, ty: Type) -> Option<Alias> {
        let types = self.types;
        let fit = |(name, whole): (String, Type)| {
            let (vars, body) = types.open(whole);
            let mut params = vec![None; vars.len()];
            self.fits(body, ty, &vars, &mut params).then_some(())?;
            let params: Vec<Type> = params.into_iter().collect::<Option<_>>()?;
            let is_bound = |param| self.scope.iter().any(|&(var, _)| var == param);
            let nameable = params.iter().all(|&param| is_bound(param) || !types.has_free_vars(param));
            (nameable && types.apply(whole, &params).is_ok()).then_some(Alias { name, vars, params, whole })
        };
        let is_long = matches!(types.kind(ty), TypeKind::Union(members) if members.len() >= LONG_UNION);
        let mut fitting = self.candidates(ty).into_iter().filter_map(fit);
        let usual = fitting.next().filter(|_| fitting.next().is_none());
        usual.or_else(|| is_long.then(|| self.names.union_aliases().into_iter().find_map(fit))?)
    }

    /// Parts the members of a union into those listed in their usual place, and those listed last because they are all
    /// that the union has in common with an alias.
    pub(super) fn split_aliased(&self, members: &[Type]) -> (Vec<Type>, Vec<Type>) {
        let types = self.types;
        let mut plain = members.to_vec();
        let mut aliased = Vec::new();
        let closed = || members.iter().copied().filter(|&member| !types.has_free_vars(member));
        for (name, whole) in self.candidates(types.union(members)) {
            if !types.step(members.len()) {
                break;
            }
            let part: Vec<Type> = closed().filter(|&member| types.may_overlap(member, whole)).collect();
            let joined = types.union(&part);
            if part.len() < members.len()
                && let Some(alias) = self.alias_for(types.body(joined)).filter(|alias| alias.whole == whole)
            {
                aliased.push((std::cmp::Reverse((part.len(), alias.params.len())), name, joined));
            }
        }
        aliased.sort();
        let mut last = Vec::new();
        for (_, _, joined) in aliased {
            if types.members(joined).all(|member| types.is_member(member, &plain)) {
                let covered: Vec<Type> = types.members(joined).collect();
                plain.retain(|&member| !types.is_member(member, &covered));
                last.push(joined);
            }
        }
        (plain, last)
    }

    /// The aliases of the modules that declare `ty` or its members.
    fn candidates(&self, ty: Type) -> Vec<(String, Type)> {
        let types = self.types;
        let mut candidates = Vec::new();
        if !self.names.uses_aliases() {
            return candidates;
        }
        let mut names = FxHashSet::default();
        let mut modules = FxHashSet::default();
        for name in types.members(ty).filter_map(|member| types.name_of(member)).filter(|&name| names.insert(name)) {
            let module = types.declaration(name).module;
            if module == 0 || self.names.module_name(module) == "Base" {
                self.add_library_aliases(name, &mut candidates);
            } else if modules.insert(module) {
                candidates.extend(self.names.aliases(module).into_iter().filter(|&(_, ty)| !types.is_wrapper(ty)));
            }
        }
        candidates.sort();
        candidates.dedup();
        candidates
    }

    fn add_library_aliases(&self, name: TypeName, aliases: &mut Vec<(String, Type)>) {
        let types = self.types;
        let declaration = types.declaration(name);
        let Some((_, vars)) = declaration.params.split_last() else { return };
        let ending_in = |last| types.instance(name, &[vars, &[last]].concat());
        let text = types.symbols.text(declaration.name);
        for (alias, _, fixed) in LIBRARY_ALIASES.iter().filter(|(_, of, _)| *of == text) {
            aliases.push(match *fixed {
                Fixed::Rank(rank) => (alias.to_string(), types.close(vars, ending_in(types.int_constant(rank)))),
                Fixed::Is(ty) => (alias.to_string(), ending_in(ty)),
                Fixed::Position(position) => {
                    let later = &declaration.params[1..];
                    let body = types.instance(name, &[&[types.int_constant(position)], later].concat());
                    (self.names.path(declaration) + alias, types.close(later, body))
                }
            });
        }
        for (alias, _) in VECTOR_OR_MATRIX.iter().filter(|(_, of)| *of == name) {
            let either = types.union(&[1, 2].map(|rank| ending_in(types.int_constant(rank))));
            aliases.push((alias.to_string(), types.close(vars, either)));
        }
    }

    /// Whether `ty` has the form of `pattern`, with `params` in place of `vars`.
    fn fits(&self, pattern: Type, ty: Type, vars: &[Type], params: &mut Vec<Option<Type>>) -> bool {
        let types = self.types;
        if let Some(index) = vars.iter().position(|&var| var == pattern) {
            return *params[index].get_or_insert(ty) == ty;
        }
        if !types.has_free_vars(pattern) {
            return !types.has_free_vars(ty) && types.is_equal(pattern, ty);
        }
        let compare = || match (types.kind(pattern), types.kind(ty)) {
            (TypeKind::Data { name, params: parts }, TypeKind::Data { name: other, params: others }) => {
                name == other
                    && parts.len() == others.len()
                    && parts.iter().zip(others).all(|(&part, &other)| self.fits(part, other, vars, params))
            }
            (TypeKind::Union(parts), TypeKind::Union(members)) if parts.len() == members.len() => {
                let mut left = members.to_vec();
                parts.iter().all(|&part| {
                    let fitting = left.iter().position(|&member| self.fits(part, member, vars, &mut params.clone()));
                    fitting.is_some_and(|index| self.fits(part, left.remove(index), vars, params))
                })
            }
            _ => false,
        };
        types.nested(compare).unwrap_or(false)
    }
}
