//! The search behind subtyping, after "Julia Subtyping: A Rational Reconstruction" (Zappa Nardelli et al., 2018).
//!
//! `a <: b` holds if, for all ways to pick members of the unions on the left, there is a way to pick members of the
//! unions on the right under which the two match structurally. Each attempt replays a list of [`Choices`], which is
//! then advanced like an odometer. So tuples distribute over unions without ever being multiplied out.
//!
//! A variable bound on the left is rigid: it stands for any type within its bounds. One bound on the right is
//! flexible: it collects lower and upper bounds, which must stay consistent. All that is learnt goes on one trail of
//! [`Constraint`]s, and backtracking cuts the trail. Variables stay on it after their `where` ends, since the bounds of outer
//! variables may mention them.

use smallvec::SmallVec;

use super::query::Elements;
use super::{Type, TypeKind, TypeList, TypeName, Types};

/// How many steps one question may take. Subtyping is undecidable in general, so past this the script is stopped.
const MAX_STEPS: u32 = 10_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    /// At the top, or in a check of bounds.
    Neutral,
    /// An element of a tuple.
    Covariant,
    /// A parameter of another type.
    Invariant,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Constraint {
    /// The variable is bound, inside `depth` invariant parameters.
    Bound {
        flexible: bool,
        depth: u32,
    },
    /// The rigid variable only stands for concrete types.
    Diagonal,
    Lower(Type),
    Upper(Type),
    /// The flexible variable was met once more in this position.
    Met(Position),
}

/// The members picked from the unions on one side, in the order in which they are met.
#[derive(Default)]
struct Choices {
    /// The member picked, and how many there are.
    picks: SmallVec<[(u32, u32); 4]>,
    used: usize,
}

impl Choices {
    fn pick(&mut self, count: usize) -> usize {
        if self.used == self.picks.len() {
            self.picks.push((0, 0));
        }
        let (picked, total) = &mut self.picks[self.used];
        *total = count as u32;
        self.used += 1;
        (*picked as usize).min(count - 1)
    }

    /// Moves to the next combination that keeps the first `kept` picks, if there is one, and rewinds to them.
    fn advance(&mut self, kept: usize) -> bool {
        self.picks.truncate(self.used);
        self.used = kept;
        while self.picks.len() > kept {
            match self.picks.last_mut() {
                Some((picked, total)) if *picked + 1 < *total => {
                    *picked += 1;
                    return true;
                }
                _ => self.picks.pop(),
            };
        }
        false
    }
}

pub(super) struct Solver<'a> {
    types: &'a Types,
    trail: SmallVec<[(Type, Constraint); 16]>,
    left: Choices,
    right: Choices,
    /// How many invariant parameters enclose the current position.
    depth: u32,
    steps: u32,
    has_given_up: bool,
}

impl<'a> Solver<'a> {
    fn new(types: &'a Types) -> Self {
        Solver {
            types,
            trail: SmallVec::new(),
            left: Choices::default(),
            right: Choices::default(),
            depth: 0,
            steps: 0,
            has_given_up: false,
        }
    }

    pub fn is_subtype(types: &'a Types, a: Type, b: Type) -> bool {
        let mut solver = Solver::new(types);
        for &var in types.free_vars(a).iter().chain(types.free_vars(b)) {
            solver.trail.push((var, Constraint::Bound { flexible: false, depth: 0 }));
        }
        let search = || {
            // A needless variable on the right would make each union on the left split.
            let b = if types.entry(a).splits { types.simplified(b) } else { b };
            solver.for_all(true, |solver| solver.compare(a, b, Position::Neutral))
        };
        types.together(search) == Some(true)
    }

    /// The values of `vars` under which a tuple of `args` is a `Tuple{params...}`.
    pub fn solve(types: &'a Types, args: &[Type], vars: &[Type], params: &[Type]) -> Option<Vec<Option<Type>>> {
        let mut solver = Solver::new(types);
        for &var in vars.iter() {
            solver.bind_flexible(var);
        }
        let args = types.elements(args);
        let params_split = types.elements(params);
        let scope: TypeList = params.iter().copied().chain(vars.iter().map(|&var| types.bounds(var).1)).collect();
        let goal = |solver: &mut Self| {
            solver.tuples(args, params_split) && vars.iter().all(|&var| solver.obeys_diagonal_rule(var, &scope))
        };
        let matches = types.together(|| solver.for_all(true, goal))?;
        matches.then(|| vars.iter().map(|&var| solver.value_of(var)).collect())
    }

    /// Whether `goal` can be met for every choice on the left. If the choices are `independent`, each starts afresh;
    /// otherwise they must all hold under the same flexible variables.
    fn for_all(&mut self, independent: bool, goal: impl Fn(&mut Self) -> bool) -> bool {
        let outer = std::mem::take(&mut self.left);
        let start = self.trail.len();
        let holds = loop {
            if !self.exists(&goal) {
                break false;
            }
            if !self.left.advance(0) {
                break true;
            }
            if independent {
                self.trail.truncate(start);
                self.right = Choices::default();
            }
        };
        self.left = outer;
        holds
    }

    /// Whether `goal` can be met by some further choices on the right.
    fn exists(&mut self, goal: &impl Fn(&mut Self) -> bool) -> bool {
        let start = self.trail.len();
        let kept = self.right.used;
        loop {
            self.left.used = 0;
            if goal(self) {
                return true;
            }
            self.trail.truncate(start);
            if self.has_given_up || !self.right.advance(kept) {
                return false;
            }
        }
    }

    /// `a <: b` for all members of the unions in `a` at once.
    fn wholly(&mut self, a: Type, b: Type, position: Position) -> bool {
        if self.both_closed(a, b) {
            return self.types.is_subtype(a, b);
        }
        self.for_all(false, |solver| solver.subtype(a, b, position))
    }

    fn both_closed(&self, a: Type, b: Type) -> bool {
        !self.types.has_free_vars(a) && !self.types.has_free_vars(b)
    }

    fn subtype(&mut self, a: Type, b: Type, position: Position) -> bool {
        if self.both_closed(a, b) {
            let holds = self.types.is_subtype(a, b);
            // A part of `a` may still fit, while the rest fits another choice on the right.
            if holds || self.right.used == 0 || !self.types.entry(a).splits {
                return holds;
            }
        }
        self.compare(a, b, position)
    }

    fn compare(&mut self, a: Type, b: Type, position: Position) -> bool {
        self.nested(|solver| solver.compare_forms(a, b, position))
    }

    /// Runs one level of the search. At a limit, the whole search fails.
    fn nested(&mut self, level: impl FnOnce(&mut Self) -> bool) -> bool {
        let types = self.types;
        self.steps += 1;
        let holds = if self.steps > MAX_STEPS || self.has_given_up { None } else { types.nested(|| level(self)) };
        if holds.is_none() {
            types.give_up();
            self.has_given_up = true;
        }
        holds == Some(true)
    }

    fn compare_forms(&mut self, a: Type, b: Type, position: Position) -> bool {
        let types = self.types;
        let a_flexible = self.is_flexible(a);
        let b_flexible = self.is_flexible(b);
        match (types.kind(a), types.kind(b)) {
            _ if a == b && types.is_var(a) => true,
            // The inner variable is bounded by the outer one, so that bounds form no cycle.
            _ if a_flexible && (!b_flexible || self.binding(a) > self.binding(b)) => self.bound_above(a, b, position),
            (TypeKind::Union(members), _) if self.hold_by_themselves(members, b) => true,
            (TypeKind::Union(members), _) if !b_flexible || position == Position::Covariant => {
                let member = members[self.left.pick(members.len())];
                self.subtype(member, b, position)
            }
            _ if b_flexible => self.bound_below(b, a, position),
            _ if b == Type::ANY || a == Type::BOTTOM => true,
            (&TypeKind::UnionAll { var, body }, _) if !types.is_var(b) => {
                let (var, body) = self.unshadowed(var, body);
                self.bind_rigid(var, body);
                self.subtype(body, b, position)
            }
            (_, TypeKind::Union(members)) => self.some_member(a, b, members, position),
            (&TypeKind::Var { upper, .. }, &TypeKind::Var { lower, .. }) => match self.right.pick(2) {
                0 => upper != Type::ANY && self.wholly(upper, b, Position::Neutral),
                _ => lower != Type::BOTTOM && self.wholly(a, lower, Position::Neutral),
            },
            (&TypeKind::Var { upper, .. }, _) => self.subtype(upper, b, position),
            (_, &TypeKind::Var { lower, .. }) => self.subtype(a, lower, position),
            (_, &TypeKind::UnionAll { var, body }) => {
                let (var, body) = self.unshadowed(var, body);
                self.bind_flexible(var);
                self.subtype(a, body, position) && self.obeys_diagonal_rule(var, &[body])
            }
            (TypeKind::Data { .. }, TypeKind::Data { name, params }) => self.instances(a, b, *name, params, position),
            _ => a == b,
        }
    }

    /// Whether all members are within `b` whatever the search finds, so that it need not try each in turn.
    fn hold_by_themselves(&self, members: &[Type], b: Type) -> bool {
        let types = self.types;
        let is_settled = |member| !types.free_vars(member).iter().any(|&var| self.is_flexible(var));
        !types.has_free_vars(b) && members.iter().all(|&member| is_settled(member) && types.is_subtype(member, b))
    }

    fn some_member(&mut self, a: Type, union: Type, members: &[Type], position: Position) -> bool {
        let types = self.types;
        let widest = types.bounds(a).1;
        if types.is_member(a, members) {
            return true;
        }
        if types.is_var(a) && self.both_closed(widest, union) && types.is_subtype(widest, union) {
            return true;
        }
        if !types.step(members.len()) {
            return false;
        }
        // If a member without variables fits, a bare variable stays undetermined, as `T` in `Union{Real,T}`.
        let fits = members.iter().any(|&member| self.both_closed(a, member) && types.is_subtype(a, member));
        let useful = |&&member: &&Type| match types.has_free_vars(member) {
            false => !fits && (types.has_free_vars(a) || types.entry(a).splits),
            true if types.is_var(member) => !fits,
            true => types.may_inherit(a, member),
        };
        let mut candidates = members.iter().filter(useful);
        let count = candidates.clone().count() + usize::from(fits || types.is_var(a));
        if count == 0 {
            return false;
        }
        match candidates.nth(if count == 1 { 0 } else { self.right.pick(count) }) {
            Some(&member) => self.subtype(a, member, position),
            None => fits || self.subtype(widest, union, position),
        }
    }

    fn instances(&mut self, a: Type, b: Type, name: TypeName, params: &[Type], position: Position) -> bool {
        let types = self.types;
        if let Some(ty) = types.as_type_singleton(a).filter(|_| name != TypeName::TYPE) {
            return !types.is_var(ty) && types.kind_of(ty) == b;
        }
        let Some(ancestor) = types.ancestor(a, name) else { return false };
        if ancestor == Type::TYPE {
            return types.is_var(params[0]) && self.subtype(ancestor, b, position);
        }
        if name == TypeName::TUPLE {
            return self.tuples(types.elements(types.params(a)), types.elements(params));
        }
        // No `where` type is the very type that a pattern such as `Type{Tuple{T,T}}` describes, even if it is equal to one.
        if name == TypeName::TYPE
            && let (TypeKind::UnionAll { .. }, TypeKind::Data { name: TypeName::TUPLE, params: items }) =
                (types.kind(types.params(ancestor)[0]), types.kind(params[0]))
            && types.elements(items).repeated.is_none()
            && types.has_free_vars(params[0])
        {
            return false;
        }
        self.parameters(types.params(ancestor), params)
    }

    fn parameters(&mut self, left: &[Type], right: &[Type]) -> bool {
        self.depth += 1;
        let equal = left.iter().zip(right).all(|(&a, &b)| self.equal(a, b));
        self.depth -= 1;
        equal
    }

    fn equal(&mut self, a: Type, b: Type) -> bool {
        let types = self.types;
        if self.both_closed(a, b) {
            return types.is_equal(a, b);
        }
        // Comparing nested parameters once, and not in both directions, keeps the cost linear in their depth.
        if let (TypeKind::Data { name, params }, TypeKind::Data { name: other, params: others }) =
            (types.kind(a), types.kind(b))
            && name == other
            && *name != TypeName::TUPLE
        {
            return self.nested(|solver| solver.parameters(params, others));
        }
        // Little is below a rigid variable, so that direction fails soonest.
        if types.is_var(a) && !self.is_flexible(a) && matches!(types.kind(b), TypeKind::Data { .. }) {
            return self.wholly(b, a, Position::Neutral) && self.wholly(a, b, Position::Invariant);
        }
        self.wholly(a, b, Position::Invariant) && self.wholly(b, a, Position::Neutral)
    }

    fn tuples(&mut self, a: Elements, b: Elements) -> bool {
        // A flexible count on the left takes the length that it has been given, or else the one that is needed.
        let mut length = a.fixed.len();
        let mut repeated = a.repeated;
        let mut left_count = a.count;
        if let Some((unknown, surplus)) = a.count.and_then(|count| self.symbolic_value(count)) {
            length += surplus;
            left_count = Some(unknown);
        } else if let Some(count) = a.count.filter(|&count| self.is_flexible(count)) {
            let known = self.lowers(count).iter().find_map(|&lower| self.types.as_int(lower));
            let needed = b.fixed.len().checked_sub(length).filter(|_| b.repeated.is_none());
            if let Some(extra) = known.and_then(|known| usize::try_from(known).ok()).or(needed) {
                if extra > b.fixed.len() && b.repeated.is_none() || !self.has_length(count, extra) {
                    return false;
                }
                length += extra;
                repeated = None;
            }
        }
        if !b.allows_length(length) || (repeated.is_some() && b.repeated.is_none()) {
            return false;
        }
        if !self.types.step(length) {
            return false;
        }
        // Two repetitions show whether the elements may differ from each other.
        for index in 0..length + if repeated.is_some() { 2 } else { 0 } {
            let (Some(left), Some(right)) = (a.get(index), b.get(index)) else { return false };
            if !self.subtype(left, right, Position::Covariant) {
                return false;
            }
        }
        let surplus = length - b.fixed.len();
        match (b.count, repeated) {
            (None, _) => true,
            (Some(count), None) => self.has_length(count, surplus),
            (Some(count), Some(_)) => {
                let length = self.symbolic_length(left_count, surplus);
                self.parameters(&[length], &[count])
            }
        }
    }

    fn has_length(&mut self, count: Type, length: usize) -> bool {
        self.parameters(&[self.types.int_constant(length as i64)], &[count])
    }

    /// A stand-in for `count + surplus` that equals only itself.
    fn symbolic_length(&mut self, count: Option<Type>, surplus: usize) -> Type {
        let types = self.types;
        let count = count.unwrap_or_else(|| {
            let name = types.symbols.intern("#length");
            let unknown = types.fresh_var(name, Type::BOTTOM, Type::ANY, |var| self.binding(var).is_some());
            self.bind_rigid(unknown, Type::ANY);
            unknown
        });
        if surplus == 0 { count } else { types.vararg(count, Some(types.int_constant(surplus as i64))) }
    }

    /// The parts of the stand-in that a flexible count has been given, if any.
    fn symbolic_value(&self, count: Type) -> Option<(Type, usize)> {
        self.lowers(count).into_iter().find_map(|lower| match *self.types.kind(lower) {
            TypeKind::Vararg { element, count } => Some((element, self.types.as_int(count?)?.try_into().ok()?)),
            _ => None,
        })
    }

    /// Renames the variable of a `where` if it is in use.
    fn unshadowed(&self, var: Type, body: Type) -> (Type, Type) {
        match *self.types.kind(var) {
            TypeKind::Var { name, lower, upper, .. } if self.binding(var).is_some() => {
                let fresh = self.types.fresh_var(name, lower, upper, |other| self.binding(other).is_some());
                (fresh, self.types.substitute(body, &[var], &[fresh]))
            }
            _ => (var, body),
        }
    }

    fn bind_rigid(&mut self, var: Type, body: Type) {
        self.trail.push((var, Constraint::Bound { flexible: false, depth: self.depth }));
        let uses = self.types.occurrences(var, body);
        if uses.covariant.saturating_sub(uses.as_bound) > 1 && !uses.invariant && self.may_be_diagonal(var) {
            self.trail.push((var, Constraint::Diagonal));
        }
    }

    fn bind_flexible(&mut self, var: Type) {
        self.trail.push((var, Constraint::Bound { flexible: true, depth: self.depth }));
        let (lower, upper) = self.types.bounds(var);
        if lower != Type::BOTTOM {
            self.trail.push((var, Constraint::Lower(lower)));
        }
        if upper != Type::ANY {
            self.trail.push((var, Constraint::Upper(upper)));
        }
    }

    /// Where on the trail `var` is bound, whether it is flexible, and at which depth.
    fn binding(&self, var: Type) -> Option<(usize, bool, u32)> {
        self.trail.iter().enumerate().find_map(|(index, &(subject, fact))| match fact {
            Constraint::Bound { flexible, depth } if subject == var => Some((index, flexible, depth)),
            _ => None,
        })
    }

    fn is_flexible(&self, ty: Type) -> bool {
        self.types.is_var(ty) && matches!(self.binding(ty), Some((_, true, _)))
    }

    fn facts(&self, var: Type) -> impl Iterator<Item = Constraint> {
        self.trail.iter().filter(move |(subject, _)| *subject == var).map(|(_, fact)| *fact)
    }

    fn lowers(&self, var: Type) -> TypeList {
        self.facts(var).filter_map(|fact| if let Constraint::Lower(ty) = fact { Some(ty) } else { None }).collect()
    }

    fn uppers(&self, var: Type) -> TypeList {
        self.facts(var).filter_map(|fact| if let Constraint::Upper(ty) = fact { Some(ty) } else { None }).collect()
    }

    fn times_met(&self, var: Type, position: Position) -> usize {
        self.facts(var).filter(|&fact| fact == Constraint::Met(position)).count()
    }

    fn meet(&mut self, var: Type, position: Position) {
        let inside_parameter = self.binding(var).is_some_and(|(_, _, depth)| self.depth > depth);
        let position = match position {
            Position::Neutral => return,
            Position::Invariant if inside_parameter => Position::Invariant,
            _ => Position::Covariant,
        };
        if self.times_met(var, position) < 2 {
            self.trail.push((var, Constraint::Met(position)));
        }
    }

    /// Requires `lower <: var`.
    fn bound_below(&mut self, var: Type, lower: Type, position: Position) -> bool {
        self.meet(var, position);
        if self.trail.contains(&(var, Constraint::Lower(lower))) {
            return true;
        }
        if !self.types.step(self.trail.len()) {
            return false;
        }
        let lower = self.without_inner_vars(var, lower);
        self.trail.push((var, Constraint::Lower(lower)));
        self.uppers(var).into_iter().all(|upper| self.wholly(lower, upper, Position::Neutral))
    }

    /// Requires `var <: upper`.
    fn bound_above(&mut self, var: Type, mut upper: Type, position: Position) -> bool {
        self.meet(var, position);
        if self.trail.contains(&(var, Constraint::Upper(upper))) {
            return true;
        }
        if !self.types.step(self.trail.len()) {
            return false;
        }
        while let Some(inner) = self.inner_rigid_var(var, upper) {
            // The bound must hold whatever the inner variable is. If it grows with that, the least value decides.
            let (least, greatest) = self.types.bounds(inner);
            let uses = self.types.occurrences(inner, upper);
            if least != greatest && (uses.invariant || uses.below) {
                return false;
            }
            upper = self.types.substitute(upper, &[inner], &[least]);
        }
        self.trail.push((var, Constraint::Upper(upper)));
        self.lowers(var).into_iter().all(|lower| self.wholly(lower, upper, Position::Neutral))
    }

    /// The innermost rigid variable of `ty` that `var` cannot depend on, being bound in a parameter within its scope.
    fn inner_rigid_var(&self, var: Type, ty: Type) -> Option<Type> {
        let free = self.types.free_vars(ty);
        if free.is_empty() {
            return None;
        }
        let (index, _, depth) = self.binding(var)?;
        self.trail[index..].iter().rev().find_map(|&(inner, fact)| match fact {
            Constraint::Bound { flexible: false, depth: deeper } if deeper > depth && free.contains(&inner) => {
                Some(inner)
            }
            _ => None,
        })
    }

    fn without_inner_vars(&self, var: Type, mut ty: Type) -> Type {
        while let Some(inner) = self.inner_rigid_var(var, ty) {
            ty = self.types.union_all(inner, ty);
        }
        ty
    }

    /// A variable that is met twice as a tuple element, and is no parameter in `scope`, must be one concrete type.
    fn obeys_diagonal_rule(&self, var: Type, scope: &[Type]) -> bool {
        let types = self.types;
        if self.times_met(var, Position::Covariant) < 2
            || !self.may_be_diagonal(var)
            || scope.iter().any(|&ty| types.occurrences(var, ty).invariant)
        {
            return true;
        }
        match *self.widened_lowers(var) {
            [] => true,
            [only] => self.is_single(only),
            _ => false,
        }
    }

    /// A lower bound that is abstract, or another variable, exempts a variable from the diagonal rule.
    fn may_be_diagonal(&self, var: Type) -> bool {
        let lower = self.types.bounds(var).0;
        !self.types.is_var(lower) && self.is_single(lower)
    }

    /// Whether `ty` stands for at most one concrete type.
    fn is_single(&self, mut ty: Type) -> bool {
        let types = self.types;
        if types.is_var(ty) {
            if self.is_flexible(ty) {
                return self.lowers(ty).into_iter().all(|lower| types.is_var(lower) || self.is_single(lower));
            }
            if self.trail.contains(&(ty, Constraint::Diagonal)) {
                return true;
            }
            ty = types.bounds(ty).1;
        }
        match types.kind(ty) {
            TypeKind::Bottom | TypeKind::Constant(_) => true,
            _ => types.is_concrete(ty) || types.is_leaf(ty),
        }
    }

    /// The distinct lower bounds. A type passed as a value counts as its `typeof`, unless `var` is also a parameter.
    fn widened_lowers(&self, var: Type) -> TypeList {
        let types = self.types;
        let mut lowers = self.lowers(var);
        if self.times_met(var, Position::Invariant) == 0 {
            for lower in lowers.iter_mut().filter(|lower| types.is_leaf(**lower)) {
                *lower = types.widen_singleton(*lower);
            }
        }
        lowers.sort_unstable();
        lowers.dedup();
        if lowers.len() > 1
            && let Some(&widest) = lowers.iter().find(|&&wide| {
                (types.is_var(wide) || types.is_concrete(wide))
                    && lowers.iter().all(|&lower| types.is_subtype(lower, wide))
            })
        {
            return TypeList::from_slice(&[widest]);
        }
        lowers
    }

    /// The value of a static parameter, if the match has determined one.
    fn value_of(&self, var: Type) -> Option<Type> {
        let types = self.types;
        let lowers = self.widened_lowers(var);
        let is_upper = |&ty: &Type| self.trail.contains(&(var, Constraint::Upper(ty)));
        let value = lowers.iter().copied().find(is_upper).or_else(|| {
            let least = if let [only] = *lowers { only } else { types.union(&lowers) };
            // An element of a tuple in a parameter is met once for each member of its union.
            let determined = self.times_met(var, Position::Invariant) > 0 || self.is_single(least) || is_upper(&least);
            (determined && least != Type::BOTTOM).then_some(least)
        });
        value.filter(|&value| !types.has_free_vars(value))
    }
}
