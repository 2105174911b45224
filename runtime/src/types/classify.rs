//! What dispatch, layouts and construction ask about a type.

use super::{Category, Type, TypeFault, TypeKind, TypeList, TypeName, Types};

impl Types {
    /// How many of a struct's leading fields every constructor sets.
    pub fn always_set(&self, ty: Type) -> usize {
        match self.name_of(ty) {
            Some(TypeName::TUPLE | TypeName::NAMED_TUPLE) | None => self.field_types(ty).len(),
            Some(name) => self.declaration(name).always_set,
        }
    }

    pub(crate) fn primitive_size(&self, ty: Type) -> Option<u32> {
        match (ty, self.name_of(ty)?) {
            (Type::DATATYPE | Type::UNION | Type::UNIONALL | Type::TYPEVAR | Type::TYPEOF_VARARG, _) => Some(4),
            (_, TypeName::TYPE) => Some(0),
            (_, name) => match self.declaration(name).category {
                Category::Primitive { bytes } => Some(bytes),
                _ => None,
            },
        }
    }

    /// Whether the values of a type may belong to several declared types.
    pub(crate) fn has_open_name(&self, ty: Type) -> bool {
        let is_open = |name| name == TypeName::TYPE || self.declaration(name).category == Category::Abstract;
        !self.is_leaf(ty) && (ty.is_kind() || self.name_of(ty).is_none_or(is_open))
    }

    /// Whether a method's static parameters are the same for all calls with arguments of these types.
    pub(crate) fn fixes_static_params(&self, args: &[Type], signature: Type) -> bool {
        let (vars, params) = self.signature_params(signature);
        let pairs =
            || args.iter().enumerate().filter_map(|(index, &arg)| Some((arg, *params.get(index).or(params.last())?)));
        // A parameter such as `AbstractArray` binds a `T` of its own, which is the same variable as a method's `T`.
        let is_invariant_in = |var: Type, param: Type| {
            self.mentions(param, var)
                && self.name_of(param).is_some_and(|name| name != TypeName::TUPLE)
                && self.params(self.body(param)).contains(&var)
        };
        let is_pinned = |var: Type| pairs().any(|(arg, param)| self.is_leaf(arg) && is_invariant_in(var, param));
        let is_loose = |var: Type| pairs().any(|(arg, param)| !self.is_leaf(arg) && self.mentions(param, var));
        vars.iter().all(|&var| !self.has_free_vars(self.bounds(var).1) && (is_pinned(var) || !is_loose(var)))
    }

    /// The name of a type, then those of its supertypes up to `Any`.
    pub(crate) fn lineage(&self, ty: Type) -> impl Iterator<Item = TypeName> {
        let first = self.name_of(ty).unwrap_or(TypeName::ANY);
        std::iter::successors(Some(first), |&name| self.parent(name))
    }

    pub(crate) fn upper_bound(&self, mut ty: Type) -> Type {
        while let TypeKind::Var { upper, .. } = self.kind(ty) {
            ty = *upper;
        }
        ty
    }

    /// The compiler trusts what the other types hold, so no script may make one.
    pub fn may_be_constructed(&self, ty: Type) -> bool {
        ty != Type::UNSET && !matches!(self.name_of(ty), Some(TypeName::CONTEXT | TypeName::TYPE))
    }

    /// The type of a closure that captures values with these type words.
    pub fn closure_type(&self, wrapper: Type, captured: &[Type]) -> Result<Type, TypeFault> {
        // A captured type may have free variables, which would leave the closure's own type open.
        let closed = |&ty: &Type| if self.has_free_vars(ty) { self.widen_singleton(ty) } else { ty };
        if captured.is_empty() {
            Ok(wrapper)
        } else {
            self.apply(wrapper, &captured.iter().map(closed).collect::<TypeList>())
        }
    }

    pub fn array_type(&self, element: Type, dimensions: usize) -> Type {
        self.instance(TypeName::ARRAY, &[element, self.int_constant(dimensions as i64)])
    }
}
