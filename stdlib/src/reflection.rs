//! Questions about methods and the names of modules.

use std::collections::BTreeSet;

use fourtrack_runtime::library::EntryKind;
use fourtrack_runtime::primitives::{module, symbol};
use fourtrack_runtime::types::Role;
use fourtrack_runtime::{Dispatch, MethodId, ModuleId, NoGc, Outcome, Resolved, Type, Value, primitives};
use rustc_hash::FxHashSet;

use crate::LIBRARY;

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(f, args...)`: whether that call has a method.
    APPLICABLE "applicable" [Any, Rest(Type::ANY)] -> Is(Type::BOOL), Any => |rt, a| {
        let types: Vec<Type> = a.iter().map(|arg| arg.ty()).collect();
        Ok(Value::bool(matches!(rt.dispatch(&types, false, rt.world())?, Dispatch::Found(_))))
    };
    IS_AMBIGUOUS_CALL "is_ambiguous_call" [Any, Rest(Type::ANY)] -> Is(Type::BOOL), Any => |rt, a| {
        let types: Vec<Type> = a.iter().map(|arg| arg.ty()).collect();
        Ok(Value::bool(matches!(rt.dispatch(&types, false, rt.world())?, Dispatch::Ambiguous(_))))
    };
    /// For each method of a function: the fields of the library's `Method`.
    METHOD_FACTS "method_facts" [Any] -> Is(Type::ARRAY), Any => |rt, a| {
        let methods = rt.methods_of(a[0].ty(), rt.world())?;
        rt.vector(Type::ANY, &methods.into_iter().map(|id| method_facts(rt, id)).collect::<Vec<_>>())
    };
    /// The same for the methods that a module has defined, and for the other methods of their functions.
    METHOD_FACTS_AROUND "method_facts_around" [Is(Type::MODULE)] -> Is(Type::ARRAY), Any => method_facts_around;
    /// Each docstring of the library, as a tuple of its module, its name and its text.
    LIBRARY_DOCSTRINGS "library_docstrings" [] -> Is(Type::ARRAY), Any => |rt, _| library_docstrings(rt);
    /// The names of the built-in modules.
    LIBRARY_MODULE_NAMES "library_module_names" [] -> Is(Type::ARRAY), Any => |rt, _| {
        rt.vector(Type::SYMBOL, &LIBRARY.modules.iter().map(|name| Value::symbol(rt.symbol(name))).collect::<Vec<_>>())
    };
    SIGNATURE_IS_MORE_SPECIFIC "is_more_specific" [Is(Type::TYPE), Is(Type::TYPE)] -> Is(Type::BOOL), Pure
        => |rt, a| Ok(Value::bool(rt.types.is_more_specific(rt.type_argument(a[0]), rt.type_argument(a[1]))));
    /// A type that holds every value that is of both types, and as few others as it can.
    TYPE_INTERSECT "typeintersect" [Is(Type::TYPE), Is(Type::TYPE)] -> Is(Type::TYPE), Pure
        => |rt, a| Ok(rt.type_value(rt.types.intersect(rt.type_argument(a[0]), rt.type_argument(a[1]))));
    FIELD_IS_ATOMIC "field_is_atomic" [Is(Type::TYPE), Any] -> Is(Type::BOOL), Pure => |rt, a| {
        let ty = rt.types.body(rt.type_argument(a[0]));
        Ok(Value::bool(rt.field_index(ty, a[1]).is_some_and(|index| rt.is_atomic(ty, index))))
    };
    FIELD_IS_ASSIGNABLE "field_is_assignable" [Is(Type::TYPE), Any] -> Is(Type::BOOL), Pure => |rt, a| {
        let ty = rt.types.body(rt.type_argument(a[0]));
        Ok(Value::bool(rt.field_index(ty, a[1]).is_some_and(|index| rt.is_assignable(ty, index))))
    };
    GLOBAL_IS_CONSTANT "global_is_constant" [Is(Type::MODULE), Is(Type::SYMBOL)] -> Is(Type::BOOL), Any => |rt, a| {
        let resolved = rt.resolve(rt.binding_of(module(a[0]), symbol(a[1])), rt.latest_world())?;
        Ok(Value::bool(matches!(resolved, Resolved::Constant(_))))
    };
    GLOBAL_IS_EXPORTED "isexported" [Is(Type::MODULE), Is(Type::SYMBOL)] -> Is(Type::BOOL), Reads
        => |rt, a| Ok(Value::bool(rt.is_exported(module(a[0]), symbol(a[1]))));
    GLOBAL_IS_PUBLIC "global_is_public" [Is(Type::MODULE), Is(Type::SYMBOL)] -> Is(Type::BOOL), Reads
        => |rt, a| Ok(Value::bool(rt.is_public(module(a[0]), symbol(a[1]))));
    /// Every type that a module has declared and still binds, without its parameters. This loads the library's.
    DECLARED_TYPES "declared_types" [] -> Is(Type::ARRAY), Any => |rt, _| declared_types(rt);
    /// The docstrings that a module of the library has for a name, as one string, or `nothing`.
    LIBRARY_DOCSTRING "library_docstring" [Is(Type::MODULE), Is(Type::SYMBOL)] -> Is(Type::ANY), Any => |rt, a| {
        let owner = if module(a[0]) == ModuleId::CORE { ModuleId::BASE } else { module(a[0]) };
        let entries = LIBRARY.named(rt.text(symbol(a[1]))).iter().filter(|entry| entry.module() == owner);
        let texts: Vec<&str> = entries.filter_map(crate::docstring).collect();
        Ok(if texts.is_empty() { Value::NOTHING } else { rt.string(&texts.join("\n\n")) })
    };
    /// The module that declares what a name stands for, and the name that it has there.
    GLOBAL_OWNER "global_owner" [Is(Type::MODULE), Is(Type::SYMBOL)] -> Is(Type::TUPLE), Any => |rt, a| {
        let owner = rt.binding(rt.owner_of(rt.binding_of(module(a[0]), symbol(a[1])))?);
        Ok(rt.tuple(&[Value::module(owner.module), Value::symbol(owner.name)]))
    };
    /// The modules that a `using` in a module has named.
    MODULE_USINGS "module_usings" [Is(Type::MODULE)] -> Is(Type::ARRAY), Any
        => |rt, a| rt.vector(Type::MODULE, &rt.usings(module(a[0])).into_iter().map(Value::module).collect::<Vec<_>>());
    /// The built-in module of a name, if a program has imported it, or else `nothing`.
    IMPORTED_LIBRARY_MODULE "imported_library_module" [Is(Type::SYMBOL)] -> Is(Type::ANY), Reads => |rt, a| {
        Ok(rt.library_module(symbol(a[0])).filter(|&id| rt.module(id).is_imported.get()).map_or(Value::NOTHING, Value::module))
    };
    /// The bytes before a field, by its number.
    FIELD_OFFSET "fieldoffset" [Is(Type::TYPE), Is(Type::INT64)] -> Is(Type::UINT64), Checked => |rt, a| {
        let ty = Some(rt.type_argument(a[0])).filter(|&ty| rt.types.is_leaf(ty));
        let field = ty.and_then(|ty| rt.layout(ty).fields.get(rt.field_index(ty, a[1])?));
        field.map(|field| Value::uint(field.offset.into())).ok_or_else(|| rt.throw_new("BoundsError", a))
    };
    /// The names that a module defines, imports or exports, in no order and perhaps repeated.
    MODULE_NAMES "module_names" [Is(Type::MODULE)] -> Is(Type::ARRAY), Any => module_names;
}

fn method_facts(rt: &NoGc, id: MethodId) -> Value {
    let method = rt.method(id);
    let sources = rt.sources.borrow();
    let (file, line) =
        if method.span.is_none() { ("none", 0) } else { (sources.name(method.span.file), sources.line(method.span)) };
    let keywords: Vec<Value> = method.keywords.iter().flat_map(|it| &it.names).copied().map(Value::symbol).collect();
    let parameters: Vec<Value> =
        method.parameter_names.iter().map(|name| Value::symbol(name.unwrap_or_else(|| rt.symbol("")))).collect();
    rt.tuple(&[
        Value::symbol(method.name),
        Value::module(method.module),
        Value::symbol(rt.symbol(file)),
        Value::int(line.into()),
        rt.type_value(method.signature),
        rt.tuple(&parameters),
        rt.tuple(&keywords),
        Value::bool(method.keywords.as_ref().is_some_and(|keywords| keywords.accepts_others)),
    ])
}

fn library_docstrings(rt: &NoGc) -> Outcome<Value> {
    let facts = LIBRARY.entries.iter().filter_map(|entry| {
        let text = rt.string(crate::docstring(entry)?);
        Some(rt.tuple(&[Value::module(entry.module()), Value::symbol(rt.symbol(LIBRARY.text(entry.name))), text]))
    });
    rt.vector(Type::ANY, &facts.collect::<Vec<_>>())
}

fn method_facts_around(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let own = rt.methods_in_tables().into_iter().filter(|&id| rt.method(id).module == module(args[0]));
    let callees: FxHashSet<Type> = own.map(|id| rt.types.signature_params(rt.method(id).signature).1[0]).collect();
    let mut methods = BTreeSet::new();
    for callee in callees.into_iter().filter(|&callee| rt.types.is_leaf(callee)) {
        methods.extend(rt.methods_of(callee, rt.world())?);
    }
    rt.vector(Type::ANY, &methods.into_iter().map(|id| method_facts(rt, id)).collect::<Vec<_>>())
}

fn module_names(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let owner = module(args[0]);
    let indexed = LIBRARY.entries.iter().filter(|entry| entry.module() == owner).map(|entry| LIBRARY.text(entry.name));
    let names = indexed.filter(|name| !name.is_empty()).map(|name| rt.symbol(name)).chain(rt.names_in(owner));
    let names = names.chain(rt.public_names(owner));
    rt.vector(Type::SYMBOL, &names.map(Value::symbol).collect::<Vec<_>>())
}

fn declared_types(rt: &NoGc) -> Outcome<Value> {
    let may_be_type = |name: &str| name.starts_with(char::is_uppercase);
    for entry in LIBRARY.entries.iter().filter(|entry| entry.kind == EntryKind::Definition) {
        let source = &LIBRARY.files[usize::from(entry.file)].1[entry.source.start as usize..];
        if may_be_type(LIBRARY.text(entry.name)) && !source.starts_with("const") {
            rt.library_constant(entry.module(), LIBRARY.text(entry.name))?;
        }
    }
    let mut types = Vec::new();
    for declaration in rt.types.declarations().filter(|declaration| declaration.role == Role::Type) {
        let binding = rt.binding_of(ModuleId::from_u32(declaration.module), declaration.name);
        let ty = declaration.wrapper;
        if rt.resolve(binding, rt.latest_world())? == Resolved::Constant(rt.type_value(ty)) {
            types.push(rt.type_value(ty));
        }
    }
    rt.vector(Type::ANY, &types)
}
