//! What becomes of a script's files when a pipe closes or a disk fills.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::fourtrack;

/// A script's `readline()` waits until [`finish`] is called.
fn start(folder: &Path, script: &str) -> Child {
    let mut command = fourtrack();
    command.args(["-e", script]).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Closes standard input, and gives the exit status and standard error.
fn finish(child: Child) -> (Option<i32>, String) {
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn files_outlive_a_closed_standard_output() {
    let folder = tempfile::tempdir().unwrap();
    for ending in ["println(1)", "while true println(1) end"] {
        let mut child = start(folder.path(), &format!(r#"readline(); io = open("log", "w"); print(io, 42); {ending}"#));
        drop(child.stdout.take());
        assert_eq!(finish(child), (Some(0), String::new()));
        assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap(), "42");
    }
}

#[test]
fn any_other_closed_pipe_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Command::new("mkfifo").arg("fifo").current_dir(&folder).status().unwrap().success());
    // A process that another test is starting may hold the reader for a moment, so each script keeps writing.
    for writing in [
        "while true print(io, 1); flush(io) end",
        "redirect_stdout(io); while true println(1) end",
        "redirect_stdout(io); while true println(1); flush(stdout) end",
    ] {
        let child = start(folder.path(), &format!(r#"io = open("fifo", "w"); readline(); {writing}"#));
        drop(File::open(folder.path().join("fifo")).unwrap());
        let (status, stderr) = finish(child);
        assert!(status == Some(1) && stderr.contains("SystemError") && stderr.contains("Broken pipe"), "{stderr}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_cannot_be_flushed_fails_the_program() {
    for (ending, expected) in [("", 1), ("exit()", 1), ("exit(3)", 3), ("error()", 1)] {
        let (status, stderr) = finish(start(Path::new("."), &format!(r#"print(open("/dev/full", "w"), 1); {ending}"#)));
        assert!(status == Some(expected) && stderr.contains(r#"cannot write to "/dev/full""#), "{status:?}: {stderr}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_loss_in_an_exit_hook_fails_the_program() {
    assert_eq!(finish(start(Path::new("."), r#"atexit(() -> print(open("/dev/full", "w"), 1))"#)).0, Some(1));
    assert_eq!(finish(start(Path::new("."), "atexit(() -> error())")).0, Some(0));
}

#[test]
fn dropped_files_make_room_under_the_limit_of_the_system() {
    let script = r#"print(count(_ -> isopen(open("/dev/null")), 1:1000))"#;
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -n 40 && exec "$0" -e "$1""#, env!("CARGO_BIN_EXE_fourtrack"), script]);
    assert_eq!(command.output().unwrap().stdout, b"1000");
}
