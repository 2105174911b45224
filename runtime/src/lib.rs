//! Fourtrack's values, types, heap, methods, modules, IR and primitives.
