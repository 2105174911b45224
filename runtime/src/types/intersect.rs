//! Julia's `typeintersect`, by unification.
//!
//! The variables of both types become unknowns. Parameters must be equal, which gives the unknowns values or tighter
//! bounds, and each member of a union is a case of its own. The result is the union of the cases that don't contradict
//! themselves. A condition that no type can express is dropped, so the result never loses a value.
//!
//! Inference uses the cheaper [`Types::narrow`].

use std::cell::{Cell, RefCell};

use super::query::Elements;
use super::{Category, Type, TypeKind, TypeName, Types};
use crate::symbol::Symbol;

/// Cases multiply in a tuple of unions. After this many steps, the answer is that of `narrow`.
const MAX_STEPS: usize = 40_000;

impl Types {
    /// A type that holds every value that is both an `a` and a `b`, and others only if no type could leave them out.
    pub fn intersect(&self, a: Type, b: Type) -> Type {
        let unifier = Unifier { types: self, unknowns: RefCell::default(), steps: Cell::new(0) };
        let is_open = self.has_free_vars(a) || self.has_free_vars(b);
        let found = if is_open { None } else { self.together(|| unifier.closed(a, b)).flatten() };
        found.unwrap_or_else(|| self.narrow(a, b))
    }
}

/// The replacements of unknowns that one case has made, in order.
type Known = Vec<(Type, Type)>;

/// What is common to two types in each case. `None` means that the search was given up.
type Cases<Common = Type> = Option<Vec<(Common, Known)>>;

/// What stays the same about an unknown while its bounds change.
type Identity = (Symbol, u32);

struct Unifier<'a> {
    types: &'a Types,
    /// Each unknown, and whether it is diagonal: it stands for the concrete type of the elements that it describes.
    unknowns: RefCell<Vec<(Identity, bool)>>,
    steps: Cell<usize>,
}

impl Unifier<'_> {
    /// The intersection of two types without free variables.
    fn closed(&self, a: Type, b: Type) -> Option<Type> {
        let types = self.types;
        if types.is_subtype(a, b) {
            return Some(a);
        }
        if types.is_subtype(b, a) {
            return Some(b);
        }
        if !types.may_overlap(a, b) {
            return Some(Type::BOTTOM);
        }
        let cases = self.meet_forms(a, b, &Known::new())?;
        let common = cases.iter().map(|(ty, known)| types.simplified(self.close(self.resolve(*ty, known))));
        let may_hold = |&ty: &Type| !types.is_leaf(ty) || types.is_subtype(ty, a) && types.is_subtype(ty, b);
        Some(types.union(&common.filter(may_hold).collect::<Vec<_>>()))
    }

    /// Counts one step that copies a list of so many items. It gives `None` if the search must end.
    fn step(&self, copied: usize) -> Option<()> {
        self.steps.update(|steps| steps + 1 + copied / 64);
        (self.steps.get() < MAX_STEPS && self.types.step(1 + copied)).then_some(())
    }

    fn meet(&self, a: Type, b: Type, known: &Known) -> Cases {
        let types = self.types;
        let a = self.resolve(a, known);
        let b = self.resolve(b, known);
        self.step(known.len())?;
        match (a, b) {
            _ if !types.has_free_vars(a) && !types.has_free_vars(b) => {
                Some(only(types.nested(|| self.closed(a, b))??, known))
            }
            (Type::ANY, other) | (other, Type::ANY) => Some(only(other, known)),
            _ if a == b => Some(only(a, known)),
            _ => types.nested(|| self.meet_forms(a, b, known))?,
        }
    }

    fn meet_forms(&self, a: Type, b: Type, known: &Known) -> Cases {
        let types = self.types;
        match (types.kind(a), types.kind(b)) {
            _ if self.is_diagonal(a) => self.meet_diagonal(a, b, known),
            _ if self.is_diagonal(b) => self.meet_diagonal(b, a, known),
            (TypeKind::Union(members), _) => each(members.iter(), |&member| self.meet(member, b, known)),
            (_, TypeKind::Union(members)) => each(members.iter(), |&member| self.meet(a, member, known)),
            (TypeKind::Var { .. }, _) => self.meet_parameter(a, b, known),
            (_, TypeKind::Var { .. }) => self.meet_parameter(b, a, known),
            (&TypeKind::UnionAll { var, body }, _) => self.meet(self.open(var, body), b, known),
            (_, &TypeKind::UnionAll { var, body }) => self.meet(a, self.open(var, body), known),
            (
                TypeKind::Data { name: TypeName::TUPLE, params },
                TypeKind::Data { name: TypeName::TUPLE, params: others },
            ) => self.meet_tuples(types.elements(params), types.elements(others), known),
            (TypeKind::Data { name, .. }, TypeKind::Data { name: other, .. }) if types.inherits(*name, *other) => {
                self.meet_ancestor(a, b, known)
            }
            (TypeKind::Data { name, .. }, TypeKind::Data { name: other, .. }) if types.inherits(*other, *name) => {
                self.meet_ancestor(b, a, known)
            }
            _ => Some(Vec::new()),
        }
    }

    /// At most one case, for a type that describes many values at once: a bound, or the element of a `Vararg`. Each
    /// of them may pick another member of a union, or another value for the variable of a `where`.
    fn meet_at_once(&self, a: Type, b: Type, known: &Known) -> Cases {
        let a = self.resolve(a, known);
        let b = self.resolve(b, known);
        let opened = self.unknowns.borrow().len();
        let cases = self.meet(a, b, known)?;
        let is_new =
            |&var: &Type| self.unknowns.borrow()[opened..].iter().any(|&(new, _)| Some(new) == self.identity(var));
        match &cases[..] {
            [] => Some(cases),
            [(common, known)] if !self.types.free_vars(self.resolve(*common, known)).iter().any(is_new) => Some(cases),
            _ => self.meet(self.close(a), self.close(b), known),
        }
    }

    /// The body of a `where`, with a new unknown for its variable.
    fn open(&self, var: Type, body: Type) -> Type {
        let types = self.types;
        let uses = self.types.occurrences(var, body);
        let TypeKind::Var { name, lower, upper, .. } = *types.kind(var) else { return body };
        let is_parameter = uses.invariant || uses.below;
        if !is_parameter && (uses.covariant < 2 || lower != Type::BOTTOM) {
            return types.substitute(body, &[var], &[upper]);
        }
        let is_taken =
            |other| self.unknowns.borrow().iter().any(|&(identity, _)| Some(identity) == self.identity(other));
        let unknown = types.fresh_var(name, lower, upper, is_taken);
        self.unknowns.borrow_mut().extend(self.identity(unknown).map(|identity| (identity, !is_parameter)));
        types.substitute(body, &[var], &[unknown])
    }

    fn meet_diagonal(&self, var: Type, other: Type, known: &Known) -> Cases {
        let types = self.types;
        let is_twin = self.is_diagonal(other);
        let cases = self.meet(types.bounds(var).1, if is_twin { types.bounds(other).1 } else { other }, known)?;
        let narrowed = |(common, mut known): (Type, Known)| {
            let [common, var, other] = [common, var, other].map(|ty| self.resolve(ty, &known));
            // The concrete type of the value `Int` is `DataType`, which is not within `Type{Int}`.
            let is_a_type = |member| types.name_of(member) == Some(TypeName::TYPE) && member != Type::TYPE;
            if !types.is_var(var) || types.mentions(common, var) || types.members(common).any(is_a_type) {
                return (common, known);
            }
            let value = if self.is_one_type(common) { common } else { self.bounded(var, Type::BOTTOM, common) };
            known.push((var, value));
            if is_twin && types.is_var(other) && !types.mentions(value, other) {
                known.push((self.resolve(other, &known), value));
            }
            (value, known)
        };
        Some(cases.into_iter().map(narrowed).collect())
    }

    /// An element that is within the value of an unknown parameter says nothing about that value.
    fn meet_parameter(&self, var: Type, other: Type, known: &Known) -> Cases {
        let types = self.types;
        let upper = self.types.bounds(var).1;
        match types.is_subtype(upper, other) {
            true => Some(only(var, known)),
            false => self.meet(upper, other, known),
        }
    }

    /// The declaration of `ty` inherits from that of `other`.
    fn meet_ancestor(&self, ty: Type, other: Type, known: &Known) -> Cases {
        let types = self.types;
        if ty.is_kind()
            && let Some(instance) = types.as_type_singleton(other)
        {
            return Some(match types.is_var(instance) {
                true => only(if types.bounds(instance) == (Type::BOTTOM, Type::ANY) { ty } else { other }, known),
                false if types.has_free_vars(instance) || types.kind_of(instance) == ty => only(other, known),
                false => Vec::new(),
            });
        }
        let ancestor = types.ancestor(ty, types.name_of(other)?)?;
        let cases = self.unify_all(types.params(ancestor), types.params(other), known)?;
        let is_settled = |known: &Known| {
            types.name_of(ty) == types.name_of(other) && !types.has_free_vars(self.resolve(other, known))
        };
        Some(cases.into_iter().map(|known| (if is_settled(&known) { other } else { ty }, known)).collect())
    }

    fn meet_tuples(&self, a: Elements, b: Elements, known: &Known) -> Cases {
        let types = self.types;
        let length = a.fixed.len().max(b.fixed.len());
        if !a.allows_length(length) || !b.allows_length(length) {
            return Some(Vec::new());
        }
        // The other elements may give values to the unknowns, so those that are bare unknowns come last.
        let mut pairs: Vec<_> = (0..length).filter_map(|index| Some((index, a.get(index)?, b.get(index)?))).collect();
        pairs.sort_by_key(|&(_, a, b)| types.is_var(a) || types.is_var(b));
        let mut cases = vec![(vec![Type::ANY; length], known.clone())];
        for (index, a, b) in pairs {
            cases = each(cases, |(elements, known)| {
                let with = |(common, known)| {
                    self.step(length)?;
                    Some(([&elements[..index], &[common], &elements[index + 1..]].concat(), known))
                };
                self.meet(a, b, &known)?.into_iter().map(with).collect()
            })?;
        }
        each(cases, |(elements, known)| {
            let whole =
                |(tail, known): (Option<Type>, Known)| (types.tuple(&[&elements, tail.as_slice()].concat()), known);
            Some(self.meet_tails(a, b, length, &known)?.into_iter().map(whole).collect())
        })
    }

    /// The `Vararg`, if any, that follows the first `length` common elements.
    fn meet_tails(&self, a: Elements, b: Elements, length: usize, known: &Known) -> Cases<Option<Type>> {
        let types = self.types;
        let (counts, surpluses): (Vec<Type>, Vec<Type>) = [a, b]
            .iter()
            .filter_map(|side| Some((side.count?, types.int_constant((length - side.fixed.len()) as i64))))
            .unzip();
        let mut cases: Vec<_> =
            self.unify_all(&counts, &surpluses, known)?.into_iter().map(|known| (None, known)).collect();
        let (Some(left), Some(right)) = (a.repeated, b.repeated) else { return Some(cases) };

        let elements = self.meet_at_once(left, right, known)?;
        let counts: Vec<Type> =
            [a, b].iter().filter(|side| side.fixed.len() == length).filter_map(|side| side.count).collect();
        for (element, known) in elements {
            let tail = Some(types.vararg(element, counts.first().copied()));
            let agreed = self.unify_all(&counts, counts.get(1..).unwrap_or_default(), &known)?;
            cases.extend(agreed.into_iter().map(|known| (tail, known)));
        }
        Some(cases)
    }

    /// The ways in which the parameters can be equal in pairs.
    fn unify_all(&self, left: &[Type], right: &[Type], known: &Known) -> Option<Vec<Known>> {
        let unify = |cases, (&a, &b)| each(cases, |known| self.types.nested(|| self.unify(a, b, known))?);
        left.iter().zip(right).try_fold(vec![known.clone()], unify)
    }

    fn unify(&self, a: Type, b: Type, known: Known) -> Option<Vec<Known>> {
        let types = self.types;
        let a = self.resolve(a, &known);
        let b = self.resolve(b, &known);
        let is_possible = match (types.kind(a), types.kind(b)) {
            _ if a == b => true,
            _ if !types.has_free_vars(a) && !types.has_free_vars(b) => types.is_equal(a, b),
            (TypeKind::Var { .. }, _) if !types.mentions(b, a) => return self.assign(a, b, known),
            (_, TypeKind::Var { .. }) if !types.mentions(a, b) => return self.assign(b, a, known),
            (TypeKind::Data { name, params }, TypeKind::Data { name: other, params: others })
                if name == other && !params.iter().chain(others).any(|&param| types.is_vararg(param)) =>
            {
                return if params.len() == others.len() {
                    self.unify_all(params, others, &known)
                } else {
                    Some(Vec::new())
                };
            }
            _ => self.may_be(a, b) && self.may_be(b, a),
        };
        Some(if is_possible { vec![known] } else { Vec::new() })
    }

    /// False only if `ty` has no unknowns, and no values of those in `pattern` make it that type.
    fn may_be(&self, pattern: Type, ty: Type) -> bool {
        let types = self.types;
        let [pattern, exactly] =
            [pattern, ty].map(|ty| self.close(types.instance(TypeName::ARRAY, &[ty, types.int_constant(1)])));
        if types.has_free_vars(ty) { types.may_overlap(exactly, pattern) } else { types.is_subtype(exactly, pattern) }
    }

    /// Gives an unknown parameter a value, which must be within its bounds.
    fn assign(&self, var: Type, value: Type, mut known: Known) -> Option<Vec<Known>> {
        let types = self.types;
        let (lower, upper) = types.bounds(var);
        let (least, greatest) = types.bounds(value);
        let may_be_within = |a, b| types.has_free_vars(a) || types.is_subtype(a, self.close(b));
        if !may_be_within(lower, greatest) || !may_be_within(least, upper) {
            return Some(Vec::new());
        }
        known.push((var, value));
        if types.is_var(value) {
            return self.tighten(value, lower, upper, known);
        }
        // The parameters of a bound are those of a value within it.
        let has_instances = types.name_of(value).is_some_and(|name| name != TypeName::TUPLE && name != TypeName::TYPE);
        if !has_instances || types.body(value) != value {
            return Some(vec![known]);
        }
        Some(self.meet(value, upper, &known)?.into_iter().map(|(_, known)| known).collect())
    }

    /// Gives an unknown parameter two more bounds.
    fn tighten(&self, var: Type, lower: Type, upper: Type, known: Known) -> Option<Vec<Known>> {
        let types = self.types;
        let (least, greatest) = self.types.bounds(var);
        let lower = if types.mentions(lower, var) { least } else { types.union(&[lower, least]) };
        let mut cases =
            self.meet_at_once(if types.mentions(upper, var) { Type::ANY } else { upper }, greatest, &known)?;
        // `Union{}` is within both bounds, whatever their unknowns are.
        if cases.first().is_none_or(|(_, more)| more.len() > known.len()) {
            cases.push((Type::BOTTOM, known));
        }
        let bounded = |(upper, mut known): (Type, Known)| {
            let [var, lower, upper] = [var, lower, upper].map(|ty| self.resolve(ty, &known));
            if types.is_var(var) && !types.mentions(upper, var) && !types.mentions(lower, var) {
                known.push((var, if lower == upper { upper } else { self.bounded(var, lower, upper) }));
            }
            (types.has_free_vars(lower) || types.is_subtype(lower, self.close(upper))).then_some(known)
        };
        Some(cases.into_iter().filter_map(bounded).collect())
    }

    /// The same unknown with other bounds.
    fn bounded(&self, var: Type, lower: Type, upper: Type) -> Type {
        self.identity(var).map_or(var, |(name, serial)| self.types.intern(TypeKind::Var { name, lower, upper, serial }))
    }

    /// Whether `ty` is one concrete type, whatever its unknowns are.
    fn is_one_type(&self, ty: Type) -> bool {
        let is_concrete = |name| name != TypeName::TUPLE && self.types.declaration(name).category != Category::Abstract;
        self.types.is_concrete(ty) || matches!(*self.types.kind(ty), TypeKind::Data { name, .. } if is_concrete(name))
    }

    fn identity(&self, ty: Type) -> Option<Identity> {
        if let TypeKind::Var { name, serial, .. } = *self.types.kind(ty) { Some((name, serial)) } else { None }
    }

    fn is_diagonal(&self, ty: Type) -> bool {
        self.identity(ty).is_some_and(|identity| self.unknowns.borrow().contains(&(identity, true)))
    }

    fn resolve(&self, ty: Type, known: &Known) -> Type {
        known.iter().fold(ty, |ty, &(var, value)| self.types.substitute(ty, &[var], &[value]))
    }

    fn close(&self, ty: Type) -> Type {
        self.types.close(self.types.free_vars(ty), ty)
    }
}

/// The one case in which `ty` is common, or none if it is empty.
fn only(ty: Type, known: &Known) -> Vec<(Type, Known)> {
    if ty == Type::BOTTOM { Vec::new() } else { vec![(ty, known.clone())] }
}

/// All the cases that each of `items` leads to.
fn each<Item, Case>(
    items: impl IntoIterator<Item = Item>,
    cases: impl Fn(Item) -> Option<Vec<Case>>,
) -> Option<Vec<Case>> {
    Some(items.into_iter().map(cases).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
}
