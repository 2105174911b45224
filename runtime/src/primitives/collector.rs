//! What scripts can ask of the collector without running it: its switches, its counts, weak references and finalizers.

use crate::{Type, Value, primitives};

primitives! {
    pub(super) static COLLECTOR_PRIMITIVES;
    /// How many bytes the engine has allocated so far.
    ALLOCATED_BYTES "allocated_bytes" [] -> Is(Type::INT64), Any => |rt, _| Ok(Value::int(rt.heap.stats().allocated_bytes as i64));
    /// Returns the setting from before.
    ENABLE_COLLECTIONS "enable_collections" [Is(Type::BOOL)] -> Is(Type::BOOL), Any
        => |rt, a| Ok(Value::bool(rt.heap.enable_collections(a[0] == Value::bool(true))));
    ARE_COLLECTIONS_ENABLED "are_collections_enabled" [] -> Is(Type::BOOL), Any
        => |rt, _| Ok(Value::bool(rt.heap.are_collections_enabled()));

    /// `(type, target)`: see [`Runtime::new_weak_reference`](crate::Runtime::new_weak_reference).
    NEW_WEAK_REFERENCE "new_weak_reference" [Is(Type::TYPE), Any] -> Instance, Any => |rt, a| {
        let reference = rt.new_weak_reference(rt.type_argument(a[0]), a[1]);
        reference.ok_or_else(|| rt.argument_error("a weak reference is a mutable struct with one field of type `Any`"))
    };
    CLEARED_WEAK_REFERENCES "cleared_weak_references" [] -> Is(Type::INT64), Any
        => |rt, _| Ok(Value::int(rt.heap.cleared_weak_references() as i64));

    /// `(object, function)`.
    ADD_FINALIZER "add_finalizer!" [Any, Any] -> Is(Type::NOTHING), Any => |rt, a| {
        rt.add_finalizer(a[0], a[1]);
        Ok(Value::NOTHING)
    };
    QUEUE_ALL_FINALIZERS "queue_all_finalizers" [] -> Is(Type::NOTHING), Any => |rt, _| {
        rt.queue_all_finalizers();
        Ok(Value::NOTHING)
    };
    ALLOW_FINALIZERS "allow_finalizers" [Is(Type::BOOL)] -> Is(Type::NOTHING), Any => |rt, a| {
        rt.heap.enable_finalizers(a[0] == Value::bool(true));
        Ok(Value::NOTHING)
    };
    /// It does nothing, and no pass may drop it. So its argument lives until then.
    KEEP_ALIVE "keep_alive" [Any] -> Is(Type::NOTHING), Any => |_, _| Ok(Value::NOTHING);
    IS_IN_FINALIZER "is_in_finalizer" [] -> Is(Type::BOOL), Any => |rt, _| Ok(Value::bool(rt.heap.is_in_finalizer()));
}
