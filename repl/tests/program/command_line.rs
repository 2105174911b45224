//! Options, exit statuses, streams and the forms of source files.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::fourtrack;

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs the program in a folder that holds these files.
pub fn run_in(files: &[(&str, &[u8])], args: &[&str], stdin: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let mut child = fourtrack()
        .args(args)
        .current_dir(&folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code(), stdout, stderr }
}

fn run(args: &[&str]) -> Run {
    run_in(&[], args, "")
}

fn run_file(bytes: &[u8]) -> Run {
    run_in(&[("a.jl", bytes)], &["a.jl"], "")
}

impl Run {
    #[track_caller]
    fn prints(&self, stdout: &str) -> &Run {
        assert_eq!((self.status, self.stdout.as_str()), (Some(0), stdout), "{}", self.stderr);
        self
    }

    #[track_caller]
    fn fails(&self, status: i32, text: &str) -> &Run {
        assert!(self.status == Some(status) && self.stderr.contains(text), "{:?}: {}", self.status, self.stderr);
        self
    }
}

#[test]
fn arguments_after_the_file_are_the_scripts() {
    let script = b"print(PROGRAM_FILE, ARGS, abspath(PROGRAM_FILE) == @__FILE__)";
    run_in(&[("a.jl", script)], &["--tier=interp", "a.jl", "--stats", "-e", "x"], "")
        .prints(r#"a.jl["--stats", "-e", "x"]true"#);
    run(&["-e", "print(ARGS)", "one", "-2"]).prints(r#"["one", "-2"]"#);
}

#[test]
fn standard_input_is_a_script_or_its_data() {
    run_in(&[], &[], "x = 2\nprint(3x)").prints("6");
    run_in(&[], &["-", "arg"], "print(ARGS[1])").prints("arg");
    run_in(&[], &["-e", "print(sum(parse.(Int, readlines())))"], "1\n2\n").prints("3");
}

#[test]
fn include_starts_at_the_folder_of_the_file() {
    run_in(
        &[("app/main.jl", b"include(\"part.jl\")"), ("app/part.jl", b"print(1)")],
        &["--load", "app/main.jl", "app/main.jl"],
        "",
    )
    .prints("11");
}

/// The working folder belongs to the process, so no script in `tests/cases` may change it.
#[test]
fn cd_changes_the_working_folder() {
    let script = r#"cd(() -> print(read("a", String), basename(pwd())), "sub"); print(readdir())"#;
    run_in(&[("sub/a", b"1")], &["-e", script], "").prints(r#"1sub["sub"]"#);
}

#[test]
fn exit_statuses() {
    assert_eq!(run(&["-e", "print(1); exit(7)"]).fails(7, "").stdout, "1");
    assert_eq!(run(&["-e", "print(1); error(\"no\")"]).fails(1, "ErrorException: no").stdout, "1");
    assert_eq!(run(&["-e", "print(1); )"]).fails(1, "ParseError").stdout, "");
    run(&["-e", "f() = 1 + f(); f()"]).fails(1, "StackOverflowError");
    run(&["missing.jl"]).fails(1, "cannot read missing.jl");
    run(&["."]).fails(1, "cannot read .");
    for usage in [
        &["--tier", "fast"][..],
        &["--timeout", "soon"],
        &["--memory-limit", "1X"],
        &["--fuel", "x"],
        &["--stat"],
        &["-e"],
    ] {
        run(usage).fails(2, "--help");
    }
}

#[test]
fn exit_hooks_run_however_the_script_ends() {
    for (ending, status) in [("", 0), ("exit(3)", 3), ("error()", 1)] {
        assert_eq!(run(&["-e", "atexit(() -> print(\"bye\"))", "-e", ending]).fails(status, "").stdout, "bye");
    }
}

#[test]
fn limits() {
    run(&["--timeout", "0.05", "-e", "while true end"]).fails(1, "time limit of 50ms");
    run(&["--timeout", "0.05", "-e", "sleep(1000)"]).fails(1, "Timeout");
    run(&["--fuel", "100000", "-e", "while true end"]).fails(1, "OutOfFuel");
    run(&["--memory-limit", "16M", "-e", "zeros(10^8)"]).fails(1, "memory limit of 16 MiB");
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    assert!(!run(&["-e", "x"]).stderr.contains('\x1b'));
    run(&["--color", "always", "-e", "x"]).fails(1, "\x1b[");
    let styled = "printstyled(1; color = :red); printstyled(IOContext(stdout, :a => 1), 2; color = 3)";
    run(&["--color=yes", "-e", styled]).prints("\x1b[31m1\x1b[39m\x1b[38;5;3m2\x1b[39m");
    run(&["--color=no", "-e", styled]).prints("12");
    run(&["-e", styled]).prints("12");
}

#[test]
fn a_script_can_run_another_whose_temporary_files_end_with_it() {
    let script = r#"
        code = "foreach(println, (mktempdir(), mktemp()[1], touch(tempname()), mktempdir(pwd(); cleanup = false)))"
        println(ispath.(readlines(`$(Base.julia_cmd()) -e $code`)))"#;
    run(&["-e", script]).prints("Bool[0, 0, 0, 1]\n");
}

#[cfg(unix)]
#[test]
fn a_command_shares_the_programs_streams() {
    let script = "print(1); run(`cat`); print(3); run(`sh -c 'echo 4 >&2; exit 5'`)";
    let ran = run_in(&[], &["-e", script], "2");
    assert_eq!(ran.fails(1, "ProcessExited(5)").stdout, "123");
    assert!(ran.stderr.starts_with("4\n"), "{}", ran.stderr);
}

/// The output has an end only once every process that shares it is gone.
#[cfg(unix)]
#[test]
fn a_timeout_leaves_no_process_behind_and_exit_leaves_the_background_running() {
    run(&["--timeout", "1", "-e", "run(`sh -c 'sleep 1000; echo late'`)"]).fails(1, "Timeout");
    run(&["--timeout", "1", "-e", "read(`sh -c 'sleep 1000 &'`)"]).fails(1, "Timeout");
    let script = "child = open(`sh -c 'cat; echo late'`, \"w\", stdout); exit()";
    run(&["-e", script]).prints("late\n");
}

#[test]
fn with_applies_overlays_and_shows_those_with_fields() {
    let overlays = b"struct Two <: Overlay end; overdub(::Two, ::typeof(rand)) = 2
        mutable struct Tally <: Overlay n::Int end; prehook(o::Tally, ::typeof(print), x) = o.n += 1";
    let run = run_in(
        &[("o.jl", overlays)],
        &["--load", "o.jl", "--with", "Two()", "--with", "Tally(0)", "-e", "f() = rand(); print(f()); print(f())"],
        "",
    );
    assert_eq!(run.prints("22").stderr, "Tally(2)\n");
    self::run(&["--with", "3", "-e", "1"]).fails(1, "expected Overlay");
}

#[test]
fn check_reports_every_syntax_fault_and_a_run_only_the_first() {
    let script = "f(a b) = 1\nfunction g(x)\n    if x\n        1\nend\ny = [1, 2\nprintln(f(g(y)), nope)";
    let places = |args: &[&str]| {
        let report = run_in(&[], args, script).fails(1, "ParseError").stderr.clone();
        report.split("stdin:").skip(1).filter_map(|place| place.split_whitespace().next()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(places(&["--check"]), "1:5 3:5 6:5 7:18");
    assert_eq!(places(&[]), "1:5");
}

#[test]
fn check_runs_nothing() {
    run_in(&[], &["--check"], "@enum Level low = (println(1); 1)").prints("");
    run_in(&[("a.jl", b"println(1)")], &["--check", "a.jl"], "").prints("");
    assert_eq!(run_in(&[], &["--check"], "println(1)\nf() = g()").fails(1, "stdin:2:7").stdout, "");
}

#[test]
fn stats_name_what_was_compiled() {
    let script = "function total(n) s = 0; for i in 1:n s += i end; s end; print(total(10^5))";
    assert_eq!(
        run(&["--stats", "-e", script]).prints("5000050000").stderr.contains("a running loop of total"),
        cfg!(feature = "jit")
    );
    assert!(
        !run(&["--stats", "--tier", "interp", "-e", script]).fails(0, "collections").stderr.contains("machine code")
    );
}

#[test]
fn the_repl_can_follow_a_script_on_piped_input() {
    run_in(&[], &["-i", "-e", "x = 20"], "x + 1\noops\nfunction f()\n2ans\nend;\n(x, isinteractive())\nexit()\n1")
        .prints("21\n(20, true)\n");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = fourtrack()
        .args(["-e", "while true try println(1) catch end end"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "1");
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_loop_or_a_read() {
    for waiting in ["while true end", "readline()"] {
        let mut child = fourtrack()
            .args(["-e", "println(); flush(stdout)", "-e", waiting])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let _open = child.stdin.take();
        BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
        crate::terminal::interrupt(&child);
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
}

#[test]
fn files_as_people_save_them() {
    run_file(b"\xef\xbb\xbf#!/usr/bin/env fourtrack\r\nif true\r\n\tprint(\"\"\"a\r\nb\"\"\")\r\nend").prints("a\nb");
    run_file("cafe\u{301}\u{a0}= 1; print(caf\u{e9})".as_bytes()).prints("1");
    run_file(b"").prints("");
    run_file(b"x = 1\rprint(x)\r").fails(1, "carriage return");
    run_file(b"\xff\xfe1\0").fails(1, "UTF-16");
    run_file(b"\n# caf\xe9").fails(1, "line 2 holds the byte 0xe9");
    run_file("print(“hi”)".as_bytes()).fails(1, "curly");
}

#[test]
fn input_past_the_limits_is_refused() {
    run_file(&vec![b' '; (64 << 20) + 1]).fails(1, "64 MiB");
    run_file(format!("{}1{}", "(".repeat(1001), ")".repeat(1001)).as_bytes()).fails(1, "1000");
    run(&["-e", "macro again() :(1 + @again) end; @again"]).fails(1, "1000");
    run(&["-e", "foldl((T, _) -> Vector{T}, 1:2000; init = Int)"]).fails(1, "1000");
}

#[test]
fn long_flat_code_is_ordinary() {
    let lines = |count: usize, line: fn(usize) -> String| (1..=count).map(line).collect::<String>();
    for (source, output) in [
        (format!("print(sum([{}]))", lines(100_000, |n| format!("{n},"))), "5000050000"),
        (
            format!("f(x) = if x == 0 0\n{}end; print(f(2000))", lines(2000, |n| format!("elseif x == {n} {n}\n"))),
            "2000",
        ),
        (format!("function f(x)\n{}end; print(f(0))", lines(10_000, |n| format!("x += {n}\n"))), "50005000"),
        (format!("{}print(f20000())", lines(20_000, |n| format!("f{n}() = {n}\n"))), "20000"),
    ] {
        run_file(source.as_bytes()).prints(output);
    }
}

#[cfg(unix)]
#[test]
fn now_is_in_the_time_zone_of_the_system() {
    let code = "using Dates; print(round(now() - now(UTC), Minute(30)))";
    for (zone, offset) in [("IST-5:30", "330 minutes"), ("HST10", "-600 minutes"), ("UTC0", "0 minutes")] {
        let output = fourtrack().env("TZ", zone).args(["-e", code]).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), offset);
    }
}
