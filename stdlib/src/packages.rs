//! Tells the package loader, in `Base/packages`, what the host supplies.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fourtrack_runtime::primitives::symbol;
use fourtrack_runtime::{Halt, NoGc, Outcome, Type, Value, primitives};

use crate::Host;

primitives! {
    pub(crate) static PRIMITIVES;
    HOST_LOAD_PATH "host_load_path" [] -> Is(Type::ARRAY), Any => |rt, _| {
        let entries: Vec<Value> = Host::of(rt).packages.borrow().load_path.iter().map(|it| rt.string(it)).collect();
        rt.vector(Type::STRING, &entries)
    };
    /// The project that the host has named, or `nothing`.
    HOST_PROJECT "host_project" [] -> Is(Type::ANY), Any
        => |rt, _| Ok(Host::of(rt).packages.borrow().project.as_ref().map_or(Value::NOTHING, |it| rt.string(it)));
    /// Unlike `abspath`, this needs no access to the working folder. It tells no more than `@__FILE__` does.
    SOURCE_PATH "absolute_source_path" [Is(Type::STRING)] -> Is(Type::STRING), Any => |rt, a| {
        let path = std::path::absolute(&*String::from_utf8_lossy(rt.text_argument(a[0]).read()?));
        path.map_or(Ok(a[0]), |path| rt.string_from_bytes(path.as_os_str().as_encoded_bytes()))
    };
    /// The name and the text of a package's file, `false` if the resolver has none, or `nothing` without a resolver.
    HOST_PACKAGE "host_package" [Is(Type::SYMBOL)] -> Is(Type::ANY), Any => host_package;
}

fn host_package(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let Some(resolver) = &Host::of(rt).packages.borrow().resolver else { return Ok(Value::NOTHING) };
    let name = rt.text(symbol(args[0]));
    // A resolver may well put the name in a path.
    if !name.chars().all(|character| character.is_alphanumeric() || character == '_') {
        return Ok(Value::bool(false));
    }
    let found = catch_unwind(AssertUnwindSafe(|| resolver(name)));
    match found.map_err(|_| rt.halt(Halt::Panic(format!("the host panicked when it was asked for {name}"))))? {
        Ok((file, text)) => Ok(rt.tuple(&[rt.string(&file), rt.string_from_bytes(text.as_bytes())?])),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Value::bool(false)),
        Err(error) => Err(rt.throw_message("IOError", format!("cannot load the package {name}: {error}"))),
    }
}
