//! The fields of types that aren't concrete: unions, `where` types and tuples of open length.

use super::{Category, Constant, Type, TypeKind, TypeName, Types};

impl Types {
    /// How many fields every instance has, if all have the same number.
    pub fn field_count(&self, ty: Type) -> Option<usize> {
        let body = self.body(ty);
        match *self.kind(body) {
            TypeKind::Union(ref members) => {
                let mut counts = members.iter().map(|&member| self.nested(|| self.field_count(member)).flatten());
                let first = counts.next()?;
                first.filter(|_| counts.all(|count| count == first))
            }
            TypeKind::Data { name: TypeName::TUPLE, ref params } => {
                self.elements(params).repeated.is_none().then_some(params.len())
            }
            TypeKind::Data { name: TypeName::NAMED_TUPLE, ref params } => match self.kind(params[0]) {
                TypeKind::Constant(Constant::Tuple(names)) => Some(names.len()),
                _ => self.nested(|| self.field_count(self.upper_bound(params[1]))).flatten(),
            },
            TypeKind::Data { name, .. } if self.declaration(name).category != Category::Abstract => {
                Some(self.field_types(body).len())
            }
            _ => None,
        }
    }

    /// The type of a field, whose index from 0 in each member of a union `index_in` gives.
    pub fn declared_field_type(&self, ty: Type, index_in: &dyn Fn(Type) -> Option<usize>) -> Option<Type> {
        let (vars, body) = self.open(ty);
        let field = match *self.kind(body) {
            TypeKind::Union(ref members) => {
                let field = |&member| self.nested(|| self.declared_field_type(member, index_in)).flatten();
                let fields: Vec<Type> = members.iter().filter_map(field).collect();
                (!fields.is_empty()).then(|| self.union(&fields))?
            }
            TypeKind::Data { name: TypeName::TUPLE, ref params } => self.elements(params).get(index_in(body)?)?,
            TypeKind::Data { name: TypeName::NAMED_TUPLE, ref params } => {
                let index = index_in(body).filter(|&index| self.field_count(body).is_none_or(|count| index < count))?;
                self.nested(|| self.declared_field_type(self.upper_bound(params[1]), &|_| Some(index)))??
            }
            _ => *self.field_types(body).get(index_in(body)?)?,
        };
        Some(self.close(&vars, field))
    }
}
