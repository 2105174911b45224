//! What scripts can reach outside their engine.

use std::{fs, io};

use fourtrack::{Builder, Engine, ErrorKind, Script};
use tempfile::TempDir;

use crate::{engine_at, fails, holds, tree};

const REFUSAL: &str = "the host does not allow scripts to reach";

/// An engine that is granted these folders under `root`.
fn granting(root: &TempDir, folders: &[&str]) -> Engine {
    let builder = folders.iter().fold(Engine::builder(), |builder, name| builder.allow_folder(root.path().join(name)));
    engine_at(root.path(), builder)
}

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

#[cfg(unix)]
#[test]
fn every_route_into_a_granted_folder_works() {
    let root = tree(&[
        "home/sub/",
        "beside/",
        "home/sub/a",
        "door -> home",
        "home/near -> sub/a",
        "home/far -> /home/sub/a",
        "home/round -> ../door/sub",
        "home/ahead -> /home/new",
    ]);
    for grant in ["home", "door", "beside/../home/"] {
        let mut engine = granting(&root, &[grant]);
        for route in ["home/sub/a", "door/sub/a", "beside/../home/./sub/a", "home/near", "home/far", "home/round/a"] {
            engine.run(format!("path = joinpath(root, {route:?})")).unwrap();
            holds(&mut engine, r#"read(path, String) == "home/sub/a" && realpath(path) == at"home/sub/a""#);
            holds(&mut engine, r#"isfile(path) && filesize(path) == 10 && mtime(path) > 0"#);
        }
        holds(
            &mut engine,
            r#"
            isdir(at"door") && islink(at"door") && !islink(at"door/") && !islink(at"home") && islink(at"door/far")
            realpath(at"door/") == realpath(at"home/sub/..") == at"home"
            readdir(at"door") == ["ahead", "far", "near", "round", "sub"]
            !ispath(at"home/sub/a/") && !ispath(at"home/ahead")
            write(at"home/ahead", "6 * 7"); include(at"door/new") == 42
            rm(at"door/new"); islink(at"home/ahead")
            mkpath(at"door/x/y/"); rm(at"home/x/"; recursive = true); !ispath(at"home/x")
            "#,
        );
        fails(engine.run(r#"rm(at"home/sub/.")"#), ErrorKind::Script, "cannot remove");
        fails(engine.run(r#"read(at"home/missing")"#), ErrorKind::Script, "SystemError");
    }
}

#[cfg(unix)]
#[test]
fn a_grant_changes_no_result_within_its_folder() {
    const SCRIPT: &str = r#"
        attempt(f) = try repr(f()) catch e; string(typeof(e)) end
        at(name) = joinpath(root, name)
        actions = [
            ispath, islink, readdir, realpath, read, touch, mkdir, mkpath, rm, path -> rm(path; recursive = true),
            path -> mv(path, at("moved")), path -> mv(at("other"), path; force = true),
            path -> cp(path, at("copied")), path -> cp(at("other"), path; force = true),
        ]
        outcome(action, path) = replace(attempt(() -> actions[action](joinpath(root, path))) * repr(walkdir(root)), root => "")
    "#;
    let builders = [Engine::builder().allow_all_files(), Engine::builder().allow_folder(std::env::temp_dir())];
    let mut engines = builders.map(Builder::build);
    for engine in &mut engines {
        engine.run(SCRIPT).unwrap();
    }
    for action in 1..=engines[0].eval::<i64>("length(actions)").unwrap() {
        for name in ["file", "empty", "full", "missing", "to_file", "to_full", "dangling"] {
            for path in [name.to_owned(), format!("{name}/")] {
                let [anywhere, granted] = engines.each_mut().map(|engine| {
                    let links = ["to_file -> file", "to_full -> /full", "dangling -> new"];
                    let root = tree(&[&["empty/", "full/", "other/", "file", "full/a"][..], &links].concat());
                    engine.set_global("root", root.path().to_str().unwrap()).unwrap();
                    engine.call::<String>("outcome", (action, path.as_str())).unwrap()
                });
                assert_eq!(anywhere, granted, "action {action} on {path}");
            }
        }
    }
}

#[test]
fn relative_paths_start_at_the_working_folder() {
    let mut engine = Engine::builder().allow_folder("examples").build();
    holds(&mut engine, r#"isfile("examples/fit.jl") && samefile("./examples", "src/../examples/")"#);
    fails(engine.run(r#"readdir(".")"#), ErrorKind::Script, REFUSAL);
}

#[test]
fn a_granted_folder_may_be_made_and_replaced_later() {
    let root = tree(&[]);
    let mut engine = granting(&root, &["later"]);
    for _ in 0..2 {
        fails(engine.run(r#"mkdir(at"later")"#), ErrorKind::Script, REFUSAL);
        fs::create_dir(root.path().join("later")).unwrap();
        holds(&mut engine, r#"write(at"later/a", "a"); readdir(at"later") == ["a"]"#);
        engine.run(r#"rm(at"later"; recursive = true)"#).unwrap();
    }
}

#[test]
fn files_move_between_grants_and_no_further() {
    let root = tree(&["one/sub/", "two/old/", "one/a", "one/sub/b"]);
    let mut engine = granting(&root, &["one", "two"]);
    holds(
        &mut engine,
        r#"
        mv(at"one/a", at"two/a"); read(at"two/a", String) == "one/a"
        mv(at"one/sub", at"two/old"; force = true); readdir(at"two/old") == ["b"]
        cp(at"two/old", at"one/copy"); isfile(at"one/copy/b")
        "#,
    );
    for script in [
        r#"mv(at"two/a", at"a")"#,
        r#"cp(at"two/a", at"a")"#,
        r#"mv(at"one", at"two/one")"#,
        r#"cp(at"two/old", at"one"; force = true)"#,
    ] {
        fails(engine.run(script), ErrorKind::Script, REFUSAL);
    }
    holds(&mut engine, r#"readdir(at"one") == ["copy"] && readdir(at"two") == ["a", "old"]"#);
}

#[cfg(unix)]
#[test]
fn a_link_belongs_to_the_folder_that_it_lies_in() {
    let root =
        tree(&["home/sub/", "home/a", "private", "in -> home/a", "home/out -> /private", "home/sub/up -> ../.."]);
    let mut engine = granting(&root, &["home"]);
    for script in [r#"rm(at"in")"#, r#"mv(at"in", at"home/b")"#, r#"mv(touch(at"home/c"), at"in"; force = true)"#] {
        fails(engine.run(script), ErrorKind::Script, REFUSAL);
    }
    holds(
        &mut engine,
        r#"
        islink(at"home/out") && length(walkdir(at"home")) == 2
        mv(at"home/out", at"home/moved"); rm(at"home/moved"; force = true); !islink(at"home/moved")
        rm(at"home/sub"; recursive = true); readdir(at"home") == ["a", "c"]
        "#,
    );
    assert!(root.path().join("in").is_symlink() && root.path().join("private").exists());
}

#[cfg(unix)]
#[test]
fn a_grant_shows_links_and_permissions_but_changes_none() {
    let root = tree(&["home/", "home/a", "private", "home/out -> /private"]);
    let mut engine = granting(&root, &["home"]);
    holds(&mut engine, r#"islink(lstat(at"home/out")) && endswith(readlink(at"home/out"), "private")"#);
    for (script, refusal) in [
        (r#"stat(at"home/out")"#, REFUSAL),
        (r#"lstat(at"private")"#, REFUSAL),
        (r#"symlink("a", at"home/b")"#, "does not allow scripts to make the link"),
        (r#"hardlink(at"private", at"home/b")"#, "does not allow scripts to make the link"),
        (r#"chmod(at"home/a", 0o777)"#, "does not allow scripts to change the permissions"),
    ] {
        fails(engine.run(script), ErrorKind::Script, refusal);
    }
}

#[cfg(unix)]
#[test]
fn a_copied_link_reaches_no_further() {
    let root = tree(&["home/inner/", "private", "home/out -> /"]);
    let mut engine = granting(&root, &["home", "home/inner"]);
    holds(&mut engine, r#"islink(cp(at"home/out", at"home/copy"))"#);
    for script in [
        r#"read(at"home/copy/private")"#,
        r#"cp(at"home/out", at"home/followed"; follow_symlinks = true)"#,
        r#"rm(at"home/inner"); cp(at"home/out", at"home/inner")"#,
        r#"read(at"private")"#,
    ] {
        fails(engine.run(script), ErrorKind::Script, REFUSAL);
    }
}

#[cfg(unix)]
#[test]
fn a_moved_link_cannot_redirect_a_grant() {
    let root = tree(&["home/inner/", "private", "home/out -> /"]);
    let mut engine = granting(&root, &["home", "home/inner"]);
    fails(engine.run(r#"rm(at"home/inner"); mv(at"home/out", at"home/inner")"#), ErrorKind::Script, REFUSAL);
    fails(engine.run(r#"read(at"private")"#), ErrorKind::Script, REFUSAL);
}

#[cfg(unix)]
#[test]
fn a_link_that_is_swapped_in_leads_nowhere() {
    use std::sync::atomic::{AtomicBool, Ordering};

    let root = tree(&["home/plain/", "outside/", "home/plain/a", "outside/a", "home/link -> ../outside"]);
    let mut engine = granting(&root, &["home"]);
    let home = root.path().join("home");
    let is_done = AtomicBool::new(false);
    let leaks = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                for name in ["plain", "link"] {
                    fs::rename(home.join(name), home.join("either")).unwrap();
                    fs::rename(home.join("either"), home.join(name)).unwrap();
                }
            }
        });
        let script = r#"count(_ -> try read(at"home/either/a", String) == "outside/a" catch; false end, 1:3000)"#;
        let leaks = engine.eval::<i64>(script);
        is_done.store(true, Ordering::Relaxed);
        leaks
    });
    assert_eq!(leaks.unwrap(), 0);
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

#[test]
fn a_grant_may_name_one_file() {
    let root = tempfile::tempdir().unwrap();
    let [granted, other] = ["granted.txt", "other.txt"].map(|name| root.path().join(name));
    for path in [&granted, &other] {
        std::fs::write(path, "text").unwrap();
    }
    let mut engine = Engine::builder().allow_folder(&granted).build();
    assert_eq!(engine.eval::<String>(format!("read({granted:?}, String)")).unwrap(), "text");
    fails(engine.run(format!("read({other:?})")), ErrorKind::Script, "does not allow");
    fails(engine.run(format!("readdir({:?})", root.path())), ErrorKind::Script, "does not allow");
}
