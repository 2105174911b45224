//! What scripts can reach outside their engine.

use std::{fs, io};

use fourtrack::{Engine, ErrorKind, Script};

use crate::fails;

#[test]
fn by_default_scripts_reach_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.jl"), "1").unwrap();
    let mut engine = Engine::new();
    engine.set_global("folder", folder.path().to_str().unwrap()).unwrap();
    engine.run(r#"file = joinpath(folder, "a.jl")"#).unwrap();
    for script in [
        "read(file)",
        "write(file, 1)",
        "rm(file)",
        "isfile(file)",
        "include(file)",
        "readdir(folder)",
        "mkdir(file * \"2\")",
        "readline()",
        "exit()",
    ] {
        fails(engine.run(script), ErrorKind::Script, "the host does not allow");
    }
    assert!(engine.eval::<bool>("isempty(ENV) && isempty(ARGS)").unwrap());
}

#[cfg(unix)]
#[test]
fn a_granted_folder_cannot_be_left() {
    let root = tempfile::tempdir().unwrap();
    let granted = root.path().join("granted");
    fs::create_dir(&granted).unwrap();
    fs::write(root.path().join("private.txt"), "private").unwrap();
    for (link, target) in [("up", ".."), ("alias", "../private.txt"), ("dangling", "../new.txt")] {
        std::os::unix::fs::symlink(target, granted.join(link)).unwrap();
    }
    let mut engine = Engine::builder().allow_folder(&granted).build();
    engine.set_global("home", granted.to_str().unwrap()).unwrap();
    assert_eq!(engine.eval::<i64>(r#"write("$home/a.jl", "6 * 7"); include("$home/a.jl")"#).unwrap(), 42);
    for path in ["../private.txt", "up/private.txt", "alias", "dangling", "missing/../../private.txt", "../granted2"] {
        for action in ["read(path)", "write(path, 1)"] {
            fails(
                engine.run(format!(r#"path = "$home/{path}"; {action}"#)),
                ErrorKind::Script,
                "the host does not allow",
            );
        }
    }
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 2);
}

#[test]
fn exit_ends_only_the_call() {
    let mut engine = Engine::builder().allow_exit().capture_output().build();
    let error = fails(engine.run("print(1); try exit(3) catch; print(2) end"), ErrorKind::Exit, "status 3");
    engine.run("print(stderr, 4)").unwrap();
    assert_eq!((error.exit_status(), engine.take_output().as_str()), (Some(3), "14"));
}

#[test]
fn the_host_supplies_includes_relative_to_the_script() {
    let source_of = |path: &str| match path {
        "mods/lib/a.jl" => Ok("include(\"../b.jl\") + 1".to_owned()),
        "mods/b.jl" => Ok("10".to_owned()),
        "broken.jl" => Ok("\nsqrt(-1)".to_owned()),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    let mut engine = Engine::builder().include(source_of).build();
    assert_eq!(
        engine.eval::<i64>(Script::new("mods/main.jl", r#"include("lib/a.jl") + include("b.jl")"#)).unwrap(),
        21
    );
    fails(engine.run(r#"include("broken.jl")"#), ErrorKind::Script, "broken.jl:2");
    fails(engine.run(r#"include("other.jl")"#), ErrorKind::Script, r#"cannot include "other.jl""#);
}

#[test]
fn output_that_cannot_be_written_is_an_error() {
    let mut engine = Engine::builder().stdout(io::Cursor::new([0; 4])).build();
    fails(engine.run(r#"print("too long")"#), ErrorKind::Script, "IOError");
}
