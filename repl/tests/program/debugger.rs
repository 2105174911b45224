//! The debugger's prompt, through pipes.

use crate::command_line::{Run, run_in};

const MAIN: &str = "\
include(\"lib/shapes.jl\")
sizes = [1, 2, 3]
println(sum(area, sizes))
println(area(ARGS[1]))
";

const SHAPES: &str = "\
function area(side)
    square = side^2
    return square + 0
end
";

fn debug(commands: &str) -> Run {
    let files = [("main.jl", MAIN.as_bytes()), ("lib/shapes.jl", SHAPES.as_bytes())];
    run_in(&files, &["--debug", "main.jl", "ab"], commands)
}

/// What the debugger has answered to each command.
fn answers(run: &Run) -> Vec<&str> {
    run.stdout.split("debug> ").skip(1).map(str::trim_end).collect()
}

#[test]
fn stops_at_a_conditional_breakpoint_in_an_included_file() {
    let run = debug("break lib/shapes.jl:1 if side == 2\nc\nbt\nn\nlocals\nsquare * 10\nup\nsizes[end]\nfinish\nq\n");
    let expected = [
        "breakpoint 1 at shapes.jl:2 if side == 2",
        "breakpoint 1, in area at shapes.jl:2\n>   2      square = side^2",
        "> [1] area at shapes.jl:2\n  [2] top-level scope at main.jl:3",
        "in area at shapes.jl:3\n>   3      return square + 0",
        "side = 2\nsquare = 4",
        "40",
        "in top-level scope at main.jl:3\n>   3  println(sum(area, sizes))",
        "3",
        "returned 4\nin top-level scope at main.jl:3\n>   3  println(sum(area, sizes))",
        "",
    ];
    assert_eq!((answers(&run), run.status, &*run.stderr), (expected.to_vec(), Some(0), ""));
}

#[test]
fn stops_where_an_uncaught_exception_was_thrown() {
    let run = debug("c\nlocals\nc\n");
    assert!(answers(&run)[0].starts_with("14\nuncaught MethodError"), "{}", run.stdout);
    assert_eq!(answers(&run)[1], "side = \"ab\"\nsquare = \"abab\"");
    assert!(run.stderr.starts_with("error: MethodError") && run.status == Some(1));
}

#[test]
fn explains_itself_and_survives_mistakes() {
    let run = debug("help\nbreak 99\nb area if (\nframe 9\ndelete 7\ncatch some\nnope\n1 + )\n[1,\n2]\n");
    let starts = [
        "next, n",
        "breakpoint 1 at main.jl:99, where no statement is known",
        "error: ParseError",
        "error: the frames are numbered from 1 to 1",
        "error: there is no breakpoint 7",
        "error: ArgumentError: expected all, uncaught or none",
        "error: UndefVarError",
        "error: ParseError",
        "       2-element Vector",
    ];
    for (answer, start) in answers(&run).into_iter().zip(starts) {
        assert!(answer.starts_with(start), "{answer:?} should start with {start:?}");
    }
    assert_eq!((answers(&run).len(), run.status), (starts.len() + 1, Some(0)));
}

#[test]
fn a_written_breakpoint_does_nothing_without_a_debugger() {
    let files = [("main.jl", &b"f(x) = (@bp; x)\nprintln(f(1))"[..])];
    assert_eq!(run_in(&files, &["main.jl"], "").stdout, "1\n");
    assert!(run_in(&files, &["--debug", "main.jl"], "c\nc\n").stdout.contains("@bp, in f at main.jl:1"));
}
