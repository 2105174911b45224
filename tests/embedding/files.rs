//! Scripts lose no data, and their open files count against limits.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use fourtrack::{Builder, Engine, ErrorKind};

use crate::{engine_at, fails, holds, tree};

/// A writer that always fails in this way.
struct Failing(io::ErrorKind);

impl Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The two ways to reach the files under a folder.
fn grants(folder: &Path) -> [Builder; 2] {
    [Engine::builder().allow_all_files(), Engine::builder().allow_folder(folder)]
}

#[test]
fn files_are_flushed_however_a_call_ends() {
    let root = tree(&[]);
    for failure in [io::ErrorKind::BrokenPipe, io::ErrorKind::StorageFull] {
        let builder = Engine::builder().allow_all_files().allow_exit().fuel(1_000_000).stdout(Failing(failure));
        let mut engine = engine_at(root.path(), builder);
        for ending in ["", "flush(stdout)", "error()", "exit()", "while true end"] {
            engine.run(format!(r#"io = open(at"log", "w"); print(io, "kept"); print(1); {ending}"#)).ok();
            assert_eq!(fs::read_to_string(root.path().join("log")).unwrap(), "kept", "after {ending:?}");
        }
    }
}

#[test]
fn redirected_output_is_flushed_after_each_call() {
    let root = tree(&[]);
    let mut engine = engine_at(root.path(), Engine::builder().allow_all_files());
    engine.run(r#"redirect_stdout(open(at"log", "w"))"#).unwrap();
    engine.run(r#"print("kept")"#).unwrap();
    assert_eq!(fs::read_to_string(root.path().join("log")).unwrap(), "kept");
}

#[test]
fn only_standard_output_may_close_quietly() {
    let closed = || Failing(io::ErrorKind::BrokenPipe);
    let mut engine = Engine::builder().stdout(closed()).stderr(closed()).build();
    fails(engine.run("print(stderr, 1)"), ErrorKind::Script, "IOError");
    fails(engine.run("print(1); flush(stdout)"), ErrorKind::Exit, "status 0");
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_flush_is_reported_once() {
    const LOSS: &str = r#"IOError: cannot write to "/dev/full""#;
    let root = tree(&[]);
    let mut engine = engine_at(root.path(), Engine::builder().allow_all_files().allow_exit().fuel(10_000_000));
    engine.run(r#"doomed() = (io = open("/dev/full", "w"); print(io, 1); io)"#).unwrap();
    for (ending, kind, status) in [
        ("flush(stdout)", ErrorKind::Script, None),
        ("error()", ErrorKind::Script, None),
        ("while true end", ErrorKind::OutOfFuel, None),
        ("exit()", ErrorKind::Script, Some(1)),
        ("exit(3)", ErrorKind::Script, Some(3)),
    ] {
        let script = format!(r#"bad = doomed(); good = open(at"log", "w"); print(good, "kept"); {ending}"#);
        assert_eq!(fails(engine.run(script), kind, LOSS).exit_status(), status);
        assert_eq!(fs::read_to_string(root.path().join("log")).unwrap(), "kept");
        engine.run("bad = nothing; GC.gc()").unwrap();
    }
    fails(engine.run("for _ in 1:20 doomed() end; GC.gc()"), ErrorKind::Script, "and 19 more failed");
    for action in ["flush", "close"] {
        holds(&mut engine, &format!("try {action}(doomed()) catch e; e isa SystemError end"));
    }
}

#[cfg(unix)]
#[test]
fn nothing_is_copied_or_moved_onto_itself() {
    let root =
        tree(&["dir/sub/", "data", "dir/sub/a", "soft -> data", "here -> .", "door -> dir", "deep -> dir/sub/a"]);
    fs::hard_link(root.path().join("data"), root.path().join("hard")).unwrap();
    for builder in grants(root.path()) {
        let mut engine = engine_at(root.path(), builder);
        engine.run("before = walkdir(root)").unwrap();
        for (source, target, exception) in [
            ("data", "./data", "ArgumentError"),
            ("data", "soft", "ArgumentError"),
            ("soft", "data", "ArgumentError"),
            ("data", "hard", "ArgumentError"),
            ("data", "here/data", "ArgumentError"),
            ("dir", "door", "ArgumentError"),
            ("door", "dir/", "ArgumentError"),
            ("dir", "dir/sub", "IOError"),
            ("dir", "door/new", "IOError"),
            ("dir/sub", "dir", "IOError"),
            ("door/sub/a", "dir", "IOError"),
            ("deep", "dir", "IOError"),
            ("missing", "data", "IOError"),
            ("missing", "dir", "IOError"),
        ] {
            for action in ["cp", "mv"] {
                let script = format!(r#"{action}(at"{source}", at"{target}"; force = true)"#);
                fails(engine.run(script), ErrorKind::Script, exception);
                holds(&mut engine, r#"walkdir(root) == before && read(at"data", String) == "data""#);
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn a_failed_copy_or_move_keeps_the_target() {
    let root = tree(&["source/", "folder/", "source/a", "source/broken -> nowhere", "folder/kept", "file"]);
    for builder in grants(root.path()) {
        let mut engine = engine_at(root.path(), builder);
        engine.run("before = walkdir(root)").unwrap();
        let following = "follow_symlinks = true";
        for (action, source, option) in
            [("cp", "source", following), ("cp", "source/broken", following), ("mv", "source/.", "")]
        {
            for target in ["folder", "file"] {
                let script = format!(r#"{action}(at"{source}", at"{target}"; force = true, {option})"#);
                fails(engine.run(script), ErrorKind::Script, "IOError");
                holds(&mut engine, r#"walkdir(root) == before && read(at"file", String) == "file""#);
            }
        }
    }
}

#[test]
fn a_confined_engine_has_a_limit_on_open_files() {
    let root = tree(&["a"]);
    for builder in [Engine::builder().allow_folder(root.path()), Engine::builder().allow_all_files().fuel(1 << 30)] {
        let mut engine = engine_at(root.path(), builder);
        engine.run(r#"streams = [open(at"a") for _ in 1:200]"#).unwrap();
        fails(engine.run(r#"open(at"a", "w")"#), ErrorKind::Script, "more than 200 open files");
        holds(
            &mut engine,
            r#"
            try open(at"a") catch e; e isa SystemError end
            close(pop!(streams)); read(at"a", String) == "a"
            foreach(close, streams[1:20]); all(_ -> isopen(open(at"a")), 1:1000)
            "#,
        );
    }
}

#[test]
fn the_buffers_of_files_count_as_memory() {
    let root = tree(&["a"]);
    let mut engine = engine_at(root.path(), Engine::builder().allow_all_files());
    let before = engine.stats().allocated;
    engine.run(r#"for _ in 1:1000 close(open(at"a")) end"#).unwrap();
    assert!(engine.stats().allocated - before >= 1000 * (8 << 10));
}

#[cfg(unix)]
#[test]
fn an_endless_file_ends_by_the_limits() {
    for reader in ["read", "readline", "countlines"] {
        let script = format!(r#"{reader}("/dev/zero")"#);
        let mut engine = Engine::builder().allow_all_files().memory_limit(16 << 20).build();
        fails(engine.run(script.as_str()), ErrorKind::OutOfMemory, "memory limit");
        let mut engine = Engine::builder().allow_all_files().fuel(100_000).memory_limit(256 << 20).build();
        fails(engine.run(script), ErrorKind::OutOfFuel, "fuel");
    }
}
