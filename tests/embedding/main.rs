//! The embedding API, as a host uses it.

mod async_calls;
mod call_limits;
mod checking;
mod collection;
#[cfg(unix)]
mod commands;
mod compilation;
mod conversions;
mod coroutines;
mod debugger;
mod files;
mod foreign_types;
mod host_enums;
mod host_fields;
mod host_functions;
mod host_modules;
mod host_parameters;
mod host_types;
mod host_values;
mod inspection;
mod limits;
mod loans;
mod metadata;
mod overlays;
mod packages;
mod registration;
mod reloading;
mod reloads;
mod reports;
mod sandbox;
mod serde_data;
mod slices;
mod state;
mod tasks;
mod threads;
mod tokens;

use std::path::Path;
use std::{env, fs};

use fourtrack::{Builder, Engine, Error, ErrorKind, Result, Tier};
use tempfile::TempDir;

const TIERS: [Tier; 3] = [Tier::Interp, Tier::Auto, Tier::Jit];

fn engine_in(tier: Tier) -> Engine {
    Engine::builder().tier(tier).build()
}

/// Builds an engine in which `at"name"` is that path under a folder.
fn engine_at(folder: &Path, builder: Builder) -> Engine {
    let mut engine = builder.build();
    engine.set_global("root", folder.to_str().unwrap()).unwrap();
    engine.run("macro at_str(name) joinpath(root, name) end").unwrap();
    engine
}

/// A temporary folder with these entries: `folder/`, `link -> target`, or a file that holds its own path.
/// A target that starts with `/` is made absolute from the folder.
fn tree(entries: &[&str]) -> TempDir {
    let root = tempfile::tempdir_in(env::temp_dir().canonicalize().unwrap()).unwrap();
    for entry in entries {
        match entry.split_once(" -> ") {
            #[cfg(unix)]
            Some((link, target)) => {
                let target = target.strip_prefix('/').map_or(target.into(), |rest| root.path().join(rest));
                std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
            }
            _ if entry.ends_with('/') => fs::create_dir_all(root.path().join(entry)).unwrap(),
            _ => fs::write(root.path().join(entry), entry).unwrap(),
        }
    }
    root
}

/// Asserts that each line of a script gives `true`.
#[track_caller]
fn holds(engine: &mut Engine, lines: &str) {
    for line in lines.lines().filter(|line| !line.trim().is_empty()) {
        let result = engine.eval::<bool>(line);
        assert!(matches!(result, Ok(true)), "{} gives {result:?}", line.trim());
    }
}

/// Asserts that a call failed in this way, with `text` in its report.
#[track_caller]
fn fails<T>(result: Result<T>, kind: ErrorKind, text: &str) -> Error {
    let Err(error) = result else { panic!("expected {kind:?} with {text:?}, but the call succeeded") };
    assert!(error.kind() == kind && error.to_string().contains(text), "expected {kind:?} with {text:?}, got {error:?}");
    error
}
