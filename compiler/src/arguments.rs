//! The arguments of a call.
//!
//! After a call's own arguments may come two more: its keywords in a `Keywords`, and then its overlay `Context`.
//! Their types are part of every cache key, so little besides resolution has to know about them.

use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Runtime, Symbol, Type, Value};
use smallvec::SmallVec;

pub(crate) type Arguments = SmallVec<[Value; 8]>;

/// The arguments of a call, or their types, with the two hidden ones set apart.
pub(crate) struct Parts<'a, T> {
    /// The callee comes first.
    pub positional: &'a [T],
    pub keywords: Option<&'a T>,
    pub context: Option<&'a T>,
}

impl<'a, T> Parts<'a, T> {
    pub fn by(rt: &Runtime, all: &'a [T], type_of: impl Fn(&T) -> Type) -> Parts<'a, T> {
        let mut positional = all;
        let mut take = |name: TypeName| {
            let (last, others) =
                positional.split_last().filter(|(last, _)| rt.types.name_of(type_of(last)) == Some(name))?;
            positional = others;
            Some(last)
        };
        let context = take(TypeName::CONTEXT);
        let keywords = take(TypeName::KEYWORDS);
        Parts { positional, keywords, context }
    }

    /// What a host function gets of a call: all but the callee and the context.
    pub fn for_host(rt: &Runtime, all: &'a [T], type_of: impl Fn(&T) -> Type) -> &'a [T] {
        &all[1..all.len() - usize::from(Parts::by(rt, all, type_of).context.is_some())]
    }
}

impl<'a> Parts<'a, Type> {
    pub fn of_types(rt: &Runtime, types: &'a [Type]) -> Parts<'a, Type> {
        Parts::by(rt, types, |&ty| ty)
    }

    pub fn keyword_names<'rt>(&self, rt: &'rt Runtime) -> &'rt [Symbol] {
        self.keywords.map_or(&[], |&keywords| rt.types.field_names(rt.types.params(keywords)[0]))
    }
}

impl<'a> Parts<'a, Value> {
    pub fn of_values(rt: &Runtime, values: &'a [Value]) -> Parts<'a, Value> {
        Parts::by(rt, values, |value| value.ty())
    }
}

pub(crate) fn types_of(args: &[Value]) -> SmallVec<[Type; 8]> {
    args.iter().map(|arg| arg.ty()).collect()
}
