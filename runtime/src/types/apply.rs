//! `T{params...}` as a script writes it, with all of Julia's checks.

use rustc_hash::FxHashSet;

use super::construct::{MAX_TUPLE_LENGTH, application_key};
use super::{Constant, MAX_TYPE_DEPTH, Type, TypeKind, TypeName, Types};
use crate::symbol::Symbol;

/// Why a type cannot be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeFault {
    /// A parameter is not what its place allows: Julia's `TypeError`, "in `within`, in `var`, expected ...".
    /// For a declared parameter, `expected` is the variable with its bounds. Otherwise `got` should be an `expected`.
    Bound {
        within: Symbol,
        var: Symbol,
        expected: Type,
        got: Type,
    },
    TooManyParameters {
        ty: Type,
    },
    /// It would nest deeper than [`MAX_TYPE_DEPTH`].
    TooDeep,
    Invalid(String),
}

impl Types {
    /// `ty{params...}`.
    pub fn apply(&self, ty: Type, params: &[Type]) -> Result<Type, TypeFault> {
        let key = application_key(ty, params);
        if let Some(applied) = self.applications.get(&*key) {
            return Ok(applied);
        }
        if key.iter().any(|&part| self.entry(part).depth >= MAX_TYPE_DEPTH) {
            return Err(TypeFault::TooDeep);
        }
        let (applied, is_complete) = self.with_completeness(|| self.apply_afresh(ty, params));
        let applied = applied?;
        if is_complete {
            self.applications.insert(self.ledger(), (*key).into(), applied, size_of_val(&*key));
        }
        Ok(applied)
    }

    fn apply_afresh(&self, ty: Type, params: &[Type]) -> Result<Type, TypeFault> {
        match *self.kind(ty) {
            _ if ty == Type::TUPLE => self.checked_instance(TypeName::TUPLE, params),
            _ if ty == Type::UNION => self.checked_union(params),
            _ if params.is_empty() => Ok(ty),
            _ if ty == Type::VARARG => self.checked_vararg(params),
            TypeKind::Vararg { .. } => self.checked_vararg(&[&self.kind(ty).children(), params].concat()),
            TypeKind::UnionAll { .. } => self.apply_where(ty, params),
            _ => Err(self.misplaced("Type{...} expression", "", Type::UNIONALL, ty)),
        }
    }

    fn apply_where(&self, ty: Type, params: &[Type]) -> Result<Type, TypeFault> {
        let mut vars = Vec::with_capacity(params.len());
        let mut body = ty;
        for _ in params {
            let TypeKind::UnionAll { var, body: inner } = *self.kind(body) else {
                return Err(TypeFault::TooManyParameters { ty });
            };
            vars.push(var);
            body = inner;
        }
        let within = self.name_of(ty).map_or_else(|| self.symbols.intern("Type"), |name| self.declaration(name).name);
        self.check_bounds(within, &vars, params)?;
        self.try_substitute(body, &vars, params)
    }

    /// Parameters with free variables pass: they are checked when those get their values.
    fn check_bounds(&self, within: Symbol, vars: &[Type], params: &[Type]) -> Result<(), TypeFault> {
        for (index, (&var, &got)) in vars.iter().zip(params).enumerate() {
            if self.is_vararg(got) {
                return Err(self.misplaced("Type", "parameter", Type::TYPE, got));
            }
            let expected = self.substitute(var, &vars[..index], &params[..index]);
            let TypeKind::Var { name, lower, upper, .. } = *self.kind(expected) else { continue };
            let holds = |a, b| self.has_free_vars(a) || self.has_free_vars(b) || self.is_subtype(a, b);
            if !holds(lower, got) || !holds(got, upper) {
                return Err(TypeFault::Bound { within, var: name, expected, got });
            }
        }
        Ok(())
    }

    pub(super) fn checked_instance(&self, name: TypeName, params: &[Type]) -> Result<Type, TypeFault> {
        let declaration = self.declaration(name);
        self.check_bounds(declaration.name, &declaration.params, params)?;
        match (name, params) {
            (TypeName::TUPLE, _) => self.check_tuple(params)?,
            (TypeName::NAMED_TUPLE, &[names, values]) => self.check_named_tuple(names, values)?,
            _ => {}
        }
        let instance = self.instance(name, params);
        self.check_supertypes(instance).map(|()| instance)
    }

    /// A declaration may leave it to its supertypes to bound its parameters.
    fn check_supertypes(&self, instance: Type) -> Result<(), TypeFault> {
        let is_bounded = |&var: &Type| self.bounds(var) != (Type::BOTTOM, Type::ANY);
        for name in self.lineage(instance).skip(1) {
            let declaration = self.declaration(name);
            if declaration.params.iter().any(is_bounded)
                && let Some(ancestor) = self.ancestor(instance, name)
            {
                self.check_bounds(declaration.name, &declaration.params, self.params(ancestor))?;
            }
        }
        Ok(())
    }

    fn check_tuple(&self, params: &[Type]) -> Result<(), TypeFault> {
        let elements = self.elements(params);
        if let Some(&early) = elements.fixed.iter().find(|&&element| self.is_vararg(element)) {
            return Err(self.misplaced("Tuple", "non-final parameter", Type::TYPE, early));
        }
        if elements.fixed.contains(&Type::BOTTOM) {
            return Err(TypeFault::Invalid("a tuple's element type cannot be Union{}".into()));
        }
        match elements.count.and_then(|count| self.as_int(count)) {
            Some(count) if count > MAX_TUPLE_LENGTH => {
                Err(TypeFault::Invalid(format!("a tuple type can have {MAX_TUPLE_LENGTH} elements, but not {count}")))
            }
            _ => Ok(()),
        }
    }

    fn check_named_tuple(&self, names: Type, values: Type) -> Result<(), TypeFault> {
        let names = match self.kind(names) {
            TypeKind::Var { .. } => return Ok(()),
            TypeKind::Constant(Constant::Tuple(names)) => names,
            _ => return Err(self.misplaced("NamedTuple", "names", Type::TUPLE, names)),
        };
        let mut seen = FxHashSet::default();
        for &name in names {
            let symbol =
                self.as_symbol(name).ok_or_else(|| self.misplaced("NamedTuple", "name", Type::SYMBOL, name))?;
            if !seen.insert(name) {
                let text = self.symbols.text(symbol);
                return Err(TypeFault::Invalid(format!("the field name `{text}` appears twice in a NamedTuple")));
            }
        }
        if let TypeKind::Data { params, .. } = self.kind(values)
            && !self.has_free_vars(values)
            && (params.len() != names.len() || self.elements(params).repeated.is_some())
        {
            return Err(TypeFault::Invalid("a NamedTuple needs as many field types as names".into()));
        }
        Ok(())
    }

    pub(super) fn checked_union(&self, members: &[Type]) -> Result<Type, TypeFault> {
        match members.iter().find(|&&member| !self.is_type(member) && !self.is_var(member)) {
            Some(&other) => Err(self.misplaced("Union", "", Type::TYPE, other)),
            None => Ok(self.union(members)),
        }
    }

    pub(super) fn checked_vararg(&self, params: &[Type]) -> Result<Type, TypeFault> {
        match *params {
            [element, ..] if self.is_vararg(element) => Err(self.misplaced("Vararg", "type", Type::TYPE, element)),
            [element] => Ok(self.vararg(element, None)),
            [element, count] => match self.as_int(count) {
                Some(length @ ..0) => Err(TypeFault::Invalid(format!("Vararg length is negative: {length}"))),
                None if !self.is_var(count) => Err(self.misplaced("Vararg", "count", Type::INT64, count)),
                _ => Ok(self.vararg(element, Some(count))),
            },
            _ => Err(TypeFault::TooManyParameters { ty: Type::VARARG }),
        }
    }

    fn misplaced(&self, within: &str, place: &str, expected: Type, got: Type) -> TypeFault {
        TypeFault::Bound { within: self.symbols.intern(within), var: self.symbols.intern(place), expected, got }
    }
}
