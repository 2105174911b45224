//! The program's arguments and environment, and its exit.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fourtrack_runtime::platform::IS_WASM;
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Halt, NoGc, Outcome, Type, Value, primitives};

use crate::Host;
use crate::host::{require, require_system};

primitives! {
    pub(crate) static PRIMITIVES;
    SYSTEM_NAME "system_name" [] -> Is(Type::SYMBOL), Pure => |rt, _| Ok(Value::symbol(rt.symbol(if IS_WASM { "unknown" } else { std::env::consts::OS })));
    PROCESSOR_NAME "processor_name" [] -> Is(Type::SYMBOL), Pure => |rt, _| Ok(Value::symbol(rt.symbol(std::env::consts::ARCH)));
    PROCESSOR_COUNT "processor_count" [] -> Is(Type::INT64), Reads
        => |_, _| Ok(Value::int(std::thread::available_parallelism().map_or(1, usize::from) as i64));
    COLLECTION_SECONDS "collection_seconds" [] -> Is(Type::FLOAT64), Any => |rt, _| Ok(Value::float(rt.heap.stats().time.as_secs_f64()));
    ALLOCATED_OBJECTS "allocated_objects" [] -> Is(Type::INT64), Any => |rt, _| Ok(Value::int(rt.heap.stats().allocated_objects as i64));
    PROGRAM_FILE "program_file" [] -> Is(Type::STRING), Reads => |rt, _| Ok(rt.string(&Host::of(rt).program_file.borrow()));
    RUNNING_FILE "running_file" [] -> Is(Type::STRING), Reads => |rt, _| Ok(rt.string(&Host::of(rt).running_file.borrow()));
    /// Names the file that is running, which `include` starts from.
    SET_RUNNING_FILE "set_running_file" [Is(Type::STRING)] -> Is(Type::NOTHING), Any => |rt, a| {
        Host::of(rt).replace_running_file(String::from_utf8_lossy(rt.text_argument(a[0]).read()?).into_owned());
        Ok(Value::NOTHING)
    };
    /// The source that the host supplies for a path, or `nothing` if it leaves that to the file system.
    HOST_SOURCE "host_source" [Is(Type::STRING)] -> Is(Type::ANY), Any => host_source;
    PROGRAM_ARGUMENTS "program_arguments" [] -> Is(Type::ARRAY), Any => arguments;
    /// Each name and then its value. There are none unless the host allows it.
    ENVIRONMENT "environment_variables" [] -> Is(Type::ARRAY), Any => environment;
    PROCESS_ID "process_id" [] -> Is(Type::INT64), Any
        => |rt, _| require_system(rt, "processes").map(|()| Value::int(std::process::id().into()));
    MACHINE_NAME "machine_name" [] -> Is(Type::STRING), Any => |rt, _| {
        require_system(rt, "machine names")?;
        let allowed = Host::of(rt).permissions().environment;
        require(rt, allowed, "read the name of the machine").map(|()| rt.string(&machine_name()))
    };
    HOST_IS_INTERACTIVE "host_is_interactive" [] -> Is(Type::BOOL), Reads => |rt, _| Ok(Value::bool(Host::of(rt).interactive.get()));
    NOTE_EXIT_HOOK "note_exit_hook" [] -> Is(Type::NOTHING), Any => |rt, _| {
        Host::of(rt).has_exit_hooks.set(true);
        Ok(Value::NOTHING)
    };
    /// Tells the host that the scheduler has been made.
    NOTE_SCHEDULER "note_scheduler" [] -> Is(Type::NOTHING), Any => |rt, _| {
        Host::of(rt).has_scheduler.set(true);
        Ok(Value::NOTHING)
    };
    /// Tells the host that a task of the async call with this number can go on.
    NOTE_WOKEN_CALL "note_woken_call" [Is(Type::INT64)] -> Is(Type::NOTHING), Any => |rt, a| {
        let mut woken = Host::of(rt).woken_calls.borrow_mut();
        // Only the scheduler has reason to call this, and at most once for each call that there has been.
        if (1..=rt.call_number()).contains(&int(a[0])) {
            woken.insert(int(a[0]));
        }
        Ok(Value::NOTHING)
    };
    EXIT_PROGRAM "exit_program" [Is(Type::INT64)] -> Is(Type::BOTTOM), Any => exit;
}

fn host_source(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let Some(includer) = &*Host::of(rt).includer.borrow() else { return Ok(Value::NOTHING) };
    let path = String::from_utf8_lossy(rt.text_argument(args[0]).read()?);
    let text = catch_unwind(AssertUnwindSafe(|| includer(&path)));
    let text = text.map_err(|_| rt.halt(Halt::Panic(format!("the host panicked when it was asked for {path:?}"))))?;
    let text = text.map_err(|error| rt.throw_message("IOError", format!("cannot include {path:?}: {error}")))?;
    rt.string_from_bytes(text.as_bytes())
}

fn arguments(rt: &NoGc, _: &[Value]) -> Outcome<Value> {
    let strings: Vec<Value> = Host::of(rt).arguments.borrow().iter().map(|argument| rt.string(argument)).collect();
    rt.vector(Type::STRING, &strings)
}

fn environment(rt: &NoGc, _: &[Value]) -> Outcome<Value> {
    let variables = (Host::of(rt).permissions().environment && !IS_WASM).then(std::env::vars_os).into_iter().flatten();
    let texts = variables.flat_map(|(name, value)| [name, value]).map(|text| rt.string(&text.to_string_lossy()));
    rt.vector(Type::STRING, &texts.collect::<Vec<_>>())
}

#[cfg(unix)]
fn machine_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

#[cfg(not(unix))]
fn machine_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

fn exit(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let allowed = Host::of(rt).permissions().exit;
    require(rt, allowed, "call `exit`")?;
    // As in Julia, what runs in the background outlasts the script.
    Host::of(rt).children.disown();
    Err(rt.halt(Halt::Exit(int(args[0]) as i32)))
}
