//! What a field or an element holds before it is assigned.
//!
//! Plain data is never undefined. Most of it lies inline, where zeroed bytes are a value. A union of plain types and a wide
//! struct don't, so their places are filled when they are made.

use rustc_hash::FxHashMap;

use crate::{Member, Runtime, Storage, Type, Value};

impl Runtime {
    /// Whether a new field or element must be given its [`Runtime::initial_value`].
    pub(crate) fn needs_initial_value(&self, member: &Member) -> bool {
        member.storage != Storage::Inline && self.is_plain_data(member.ty, true)
    }

    /// A plain value whose bytes are all zero. That of a union is of its first member, such as `nothing`.
    pub(super) fn initial_value(&self, ty: Type) -> Value {
        let member = self.first_member(ty);
        if self.types.field_types(member).is_empty() {
            return self.fill_fields(member, self.layout(member), &[]);
        }
        let mut made: FxHashMap<Type, Value> = FxHashMap::default();
        let mut waiting = vec![ty];
        while let Some(&next) = waiting.last() {
            let member = self.first_member(next);
            let fields = self.types.field_types(member);
            let lacking = waiting.len();
            waiting.extend(fields.iter().filter(|field| !made.contains_key(field)));
            if waiting.len() == lacking {
                waiting.pop();
                if !made.contains_key(&next) {
                    let values: Vec<Value> = fields.iter().map(|field| made[field]).collect();
                    made.insert(next, self.fill_fields(member, self.layout(member), &values));
                }
            }
        }
        made[&ty]
    }

    fn first_member(&self, union: Type) -> Type {
        let name = |member| self.types.name_of(member).map(|name| self.text(self.types.declaration(name).name));
        let place = |&member: &Type| (!self.layout(member).is_singleton(), name(member));
        self.types.members(union).min_by_key(place).unwrap_or(union)
    }
}
