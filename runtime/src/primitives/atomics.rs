//! Reading and writing fields with a memory ordering. All tasks share one thread, so only Julia's checks are left.

use super::{GETFIELD, SETFIELD, fields};
use crate::{NoGc, Outcome, Primitive, Runtime, Thrown, Type, Value, primitives};

const ORDERINGS: [&str; 4] = ["not_atomic", "unordered", "monotonic", "sequentially_consistent"];

primitives! {
    #[allow(dead_code)] static UNLISTED;
    /// After the field come an ordering, a `Bool` that asks for the check of bounds, or both.
    GETFIELD_IN_ORDER "getfield" [Any, Any, Rest(Type::ANY)] -> Is(Type::ANY), Any => get_field;
    SETFIELD_IN_ORDER "setfield!" [Any, Any, Any, Rest(Type::ANY)] -> Is(Type::ANY), Any => set_field;
}

impl Primitive {
    /// The primitive that takes so many arguments. With an ordering, `getfield` and `setfield!` are no intrinsics.
    pub fn for_count(&'static self, count: usize) -> &'static Primitive {
        match count {
            3.. if *self == GETFIELD => &GETFIELD_IN_ORDER,
            4.. if *self == SETFIELD => &SETFIELD_IN_ORDER,
            _ => self,
        }
    }
}

impl Runtime {
    /// Whether a field has been declared `@atomic`.
    pub fn is_atomic(&self, ty: Type, index: usize) -> bool {
        let fields = self.types.name_of(ty).map(|name| &self.types.declaration(name).fields);
        fields.and_then(|fields| fields.get(index)).is_some_and(|field| field.is_atomic)
    }
}

fn get_field(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    match args[2..] {
        [checks_bounds] if checks_bounds.ty() == Type::BOOL => {}
        [ordering] => check_ordering(rt, "getfield", args, ordering, "acquire")?,
        [ordering, checks_bounds] if checks_bounds.ty() == Type::BOOL => {
            check_ordering(rt, "getfield", args, ordering, "acquire")?;
        }
        _ => return Err(rt.argument_error("getfield: too many arguments")),
    }
    fields::get_field(rt, &args[..2])
}

fn set_field(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let [ordering] = args[3..] else { return Err(rt.argument_error("setfield!: too many arguments")) };
    check_ordering(rt, "setfield!", args, ordering, "release")?;
    fields::assign_field(rt, args, true)
}

/// `one_sided` is the ordering that only this kind of access may have.
fn check_ordering(rt: &Runtime, function: &str, args: &[Value], ordering: Value, one_sided: &str) -> Outcome<()> {
    let name = ordering.as_symbol().ok_or_else(|| rt.type_error(function, "", Type::SYMBOL, ordering))?;
    let name = rt.text(name);
    if name != one_sided && !ORDERINGS.contains(&name) {
        return Err(rt.throw_message("ConcurrencyViolationError", "invalid atomic ordering"));
    }
    let is_ordered = name != "not_atomic";
    match rt.field_index(args[0].ty(), args[1]) {
        Some(index) if rt.is_atomic(args[0].ty(), index) != is_ordered => Err(wrong_ordering(rt, function, is_ordered)),
        _ => Ok(()),
    }
}

pub(super) fn wrong_ordering(rt: &Runtime, function: &str, is_ordered: bool) -> Thrown {
    let (field, access) = if is_ordered { ("non-atomic", "atomically") } else { ("atomic", "non-atomically") };
    let verb = if function == "getfield" { "accessed" } else { "written" };
    rt.throw_message("ConcurrencyViolationError", format!("{function}: {field} field cannot be {verb} {access}"))
}
