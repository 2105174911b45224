//! The REPL, through a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use nix::pty::{Winsize, openpty};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::fourtrack;

/// Only ends a test that hangs.
const PATIENCE: Duration = Duration::from_secs(120);
/// The editor turns bracketed paste on when it starts to read, and off when it has an input.
const READING: &str = "\x1b[?2004h";
const DONE_READING: &str = "\x1b[?2004l";
const UP: &str = "\x1b[A";

pub fn interrupt(child: &Child) {
    kill(Pid::from_raw(child.id().try_into().unwrap()), Signal::SIGINT).unwrap();
}

struct Terminal {
    child: Child,
    keyboard: File,
    screen: Receiver<u8>,
}

impl Terminal {
    fn start(home: &Path, args: &[&str]) -> Terminal {
        let pty = openpty(&Winsize { ws_row: 20, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        let [stdin, stdout, stderr] = [(); 3].map(|()| pty.slave.try_clone().unwrap());
        let mut command = fourtrack();
        command.args(args).env("TERM", "xterm").env("FOURTRACK_HISTORY", home.join("history"));
        let child = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn().unwrap();
        let keyboard = File::from(pty.master);
        let (sender, screen) = channel();
        let output = std::io::BufReader::new(keyboard.try_clone().unwrap());
        std::thread::spawn(move || output.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
        let mut terminal = Terminal { child, keyboard, screen };
        terminal.wait_for(READING);
        terminal
    }

    fn plain(home: &Path) -> Terminal {
        Terminal::start(home, &["--color", "never"])
    }

    /// Gives what came before `text`.
    #[track_caller]
    fn wait_for(&mut self, text: &str) -> String {
        let mut seen = Vec::new();
        while !seen.ends_with(text.as_bytes()) {
            let Ok(byte) = self.screen.recv_timeout(PATIENCE) else {
                panic!("no {text:?} in {:?}", String::from_utf8_lossy(&seen))
            };
            seen.push(byte);
        }
        String::from_utf8_lossy(&seen[..seen.len() - text.len()]).replace('\r', "")
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Types an input, and gives the response.
    #[track_caller]
    fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.wait_for(DONE_READING);
        self.wait_for(READING).trim().to_owned()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

#[test]
fn shows_values_and_survives_errors() {
    let home = tempfile::tempdir().unwrap();
    let mut repl = Terminal::plain(home.path());
    assert_eq!(repl.enter("[1, 2]"), "2-element Vector{Int64}:\n 1\n 2");
    assert_eq!(repl.enter("total = sum(ans); # hidden"), "");
    assert!(repl.enter("totl").contains("did you mean `total`?"));
    assert_eq!(repl.enter("for i in 1:3\rtotal += i\rend"), "");
    assert_eq!(repl.enter("\"is $total\""), "\"is 9\"");
    let long = repl.enter("collect(1:10_000)");
    assert!(long.contains('⋮') && long.lines().count() <= 20, "{long}");
    repl.press("\x04");
    assert_eq!(repl.child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_password_is_not_shown() {
    let home = tempfile::tempdir().unwrap();
    let mut repl = Terminal::plain(home.path());
    assert_eq!(repl.enter("stdin isa Base.TTY && stdout isa Base.TTY"), "true");
    repl.press("uppercase(read(Base.getpass(\"Word\"), String))\r");
    repl.wait_for("Word: ");
    repl.press("hidden\r");
    assert_eq!(repl.wait_for(READING).trim(), "\"HIDDEN\"");
}

#[test]
fn history_persists_and_recalls_several_lines_as_one() {
    let home = tempfile::tempdir().unwrap();
    assert_eq!(Terminal::plain(home.path()).enter("(1 +\r2)"), "3");
    assert_eq!(Terminal::plain(home.path()).enter(&format!("{UP} * 2")), "6");
}

#[test]
fn completes_and_helps() {
    let home = tempfile::tempdir().unwrap();
    let mut repl = Terminal::plain(home.path());
    repl.enter("\"The beat.\"\x1b\rtempo_of(song) = song.beats");
    assert_eq!(repl.enter("\\alpha\t = (beats = 120,);"), "");
    assert_eq!(repl.enter("tempo_\t(α) + α.be\t"), "240");
    assert_eq!(repl.enter("?tempo_of"), "The beat.\n\n1 method:\n  tempo_of(song) at REPL[1]:2");
    assert!(repl.enter(":help").contains(":without"));
}

#[test]
fn explores_types_methods_and_variables_with_no_using() {
    let home = tempfile::tempdir().unwrap();
    let mut repl = Terminal::plain(home.path());
    repl.enter("abstract type Shape end; struct Disc <: Shape r end; const Whole = Union{Int8,Int16,Int32,Int64,UInt8,UInt16};");
    repl.enter("\"Grows a disc.\"\x1b\rgrow(disc::Disc, n::Whole, rest...; by = 2) = n > 0 ? disc.r : by;");
    let method = "grow(disc::Disc, n::Whole, rest...; by)";
    for (input, expected) in [
        ("@which grow(Disc(1), 2)", format!("{method}\n     @ Main REPL[2]:2").as_str()),
        ("@which sin", "Base"),
        ("methods(grow)", method),
        ("methodswith(Disc, Main)", method),
        ("?grow", method),
        ("grow(1, 2)", "grow(!::Disc, ::Whole, ::Any...; by)"),
        ("subtypes(Shape)", " Disc"),
        ("weights = zeros(1000); varinfo(r\"wei\")", "KiB 1000-element Vector{Float64}"),
        ("apropos(\"GROWS A DISC\")", "Main.grow"),
        ("apropos(r\"calls `f.io, args\")", "Base.sprint"),
        ("@code_warntype grow(Disc(1), 2)", "Result: ANY"),
        ("@code_warntype abs(1)", "Result: Int64"),
        ("drift(n) = (s = 0; for i in 1:n s += i / 2 end); @code_warntype drift(1)", ":: UNION{FLOAT64, INT64}"),
        ("?clamp", "clamp(x, low, high) in Base"),
        ("?clamp", "clamp(15, 0, 10)  # => 10"),
        ("?clamp(1, 2, 3)", "clamp(x, low, high) in Base"),
        ("?Disc", "Disc <: Shape\n  r::Any\n\n1 method:\n  Disc(r) at"),
        ("?Statistics", "mean, "),
        ("?.", "applies it to each element"),
        ("@which 1 + 2", "where T<:BitInteger"),
        ("?typeof", "the concrete type of a value"),
        ("?Dict", "Dict{K, V}(entries::Pair...)"),
        ("?\"grows a\"", "Main.grow"),
        ("?while", "as long as a condition"),
        ("?mutable struct", "Fields can be assigned"),
        ("?&&", "only if"),
    ] {
        let response = repl.enter(input);
        assert!(response.contains(expected), "{input}: {response}");
    }
}

#[test]
fn indents_and_recalls_by_prefix() {
    let home = tempfile::tempdir().unwrap();
    let mut repl = Terminal::plain(home.path());
    repl.enter("function f(x)\rif x\rendless = [\r1\r]\relse\r\x7f\"\"\"\ra\"\"\"\rend\rend");
    let indented = "function f(x)\n    if x\n        endless = [\n            1\n        ]\n    else\n    \"\"\"\na\"\"\"\n    end\nend";
    let history = std::fs::read_to_string(home.path().join("history")).unwrap();
    assert!(history.contains(&indented.replace('\n', "\\n")), "{history}");

    for input in ["10 + 1", "20 + 2", "10 + 3", "30"] {
        repl.enter(input);
    }
    assert_eq!(repl.enter(&format!("10{UP}{UP}")), "11");
    assert_eq!(repl.enter(&format!("{UP}{UP}{UP}")), "13");
}

#[test]
fn opens_a_history_of_the_first_format_whole() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("history"), "#V2\n(1 +\\n2)\nlength(\"a\\\\\\\\b\")\n").unwrap();
    let mut repl = Terminal::plain(home.path());
    assert_eq!(repl.enter(&format!("len{UP}")), "3");
    assert_eq!(repl.enter(&format!("(1{UP}")), "3");
}

#[test]
fn completes_keywords_packages_and_keys() {
    let home = tempfile::tempdir().unwrap();
    let mut repl = Terminal::plain(home.path());
    assert_eq!(repl.enter("mutable\t Box x end; using Statis\t; using Statistics: media\t; median([1])"), "1.0");
    assert_eq!(repl.enter("ages = Dict(\"Ada\" => 36, \"Bo\" => 2); box = Box(Dict(:key => 4));"), "");
    assert_eq!(repl.enter("ages[\"A\t + box.x[\t"), "40");
    assert_eq!(repl.enter("round(1.26; dig\t1)"), "1.3");
}

#[test]
fn runs_commands_in_the_shell() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("note.txt"), "hello").unwrap();
    let mut repl = Terminal::plain(home.path());
    repl.enter(&format!(";cd {}", home.path().display()));
    assert_eq!(repl.enter(";cat no\t | tr a-z A-Z"), "HELLO");
    repl.enter(";");
    repl.wait_for("shell> ");
    assert_eq!(repl.enter("echo if \\("), "if (");
    repl.enter("");
    assert_eq!(repl.enter(UP), "if (");
    assert_eq!(repl.enter("isfile(\"note.txt\")"), "true");
}

#[test]
fn keeps_long_output_short_and_explains_a_module_that_came_twice() {
    let home = tempfile::tempdir().unwrap();
    let mut repl = Terminal::plain(home.path());
    let long = repl.enter("\"ab\"^100_000");
    assert!(long.contains(" bytes ⋯ ") && long.len() < 1000, "{long}");
    let deep = repl.enter("down(n) = n == 0 ? error(\"bottom\") : 1 + down(n - 1); down(500)");
    assert!(deep.contains("500 times") && deep.lines().count() < 12, "{deep}");
    let file = home.path().join("m.jl");
    std::fs::write(&file, "module M\nexport f\nstruct T end\nf(::T) = 1\nend").unwrap();
    repl.enter(&format!("include({file:?}); old = M.T()"));
    for _ in 0..2 {
        repl.enter(&format!("include({file:?}); using .M"));
    }
    assert!(repl.enter("f(M.T())").contains("the module `M` was defined twice"));
    assert!(repl.enter("M.f(old)").contains("this `T` is from the old one"));
}

#[test]
fn redefines_and_applies_overlays() {
    let home = tempfile::tempdir().unwrap();
    let mut repl = Terminal::plain(home.path());
    repl.enter("struct Fixed <: Overlay end");
    repl.enter("struct Fixed <: Overlay x end; overdub(o::Fixed, ::typeof(rand)) = o.x; roll() = rand()");
    repl.enter(":with Fixed(4)");
    repl.wait_for("fourtrack (Fixed(4))> ");
    assert_eq!(repl.enter("roll()"), "4");
    assert_eq!(repl.enter("roll() = 2rand(); roll()"), "8");
    assert_eq!(repl.enter(":without"), "Fixed(4)");
    assert_eq!(repl.enter("roll() < 2"), "true");
}

#[test]
fn a_pasted_transcript_loses_its_prompts() {
    let home = tempfile::tempdir().unwrap();
    let pasted = "\x1b[200~julia> x = 3\r3\r\rjulia> x^2\r9\x1b[201~";
    assert_eq!(Terminal::plain(home.path()).enter(pasted), "3\n\n9");
}

#[test]
fn highlights_input() {
    let home = tempfile::tempdir().unwrap();
    let mut repl = Terminal::start(home.path(), &[]);
    repl.press("while (x)");
    repl.wait_for("\x1b[1;33mwhile\x1b[0m \x1b[1;4m(\x1b[0mx\x1b[1;4m)");
}

#[test]
fn ctrl_c_stops_the_tasks_of_an_input_and_keeps_the_others() {
    let home = tempfile::tempdir().unwrap();
    let mut repl = Terminal::plain(home.path());
    assert_eq!(repl.enter("inbox = Channel(0); earlier = @async (print(-1); take!(inbox));"), "-1");
    for waiting in ["while true yield() end", "sleep(600)"] {
        repl.press(&format!("@sync for n in 2:3 @async (println(-n); {waiting}) end\r"));
        repl.wait_for("-3");
        interrupt(&repl.child);
        assert!(repl.wait_for(READING).contains("InterruptException"));
    }
    assert_eq!(repl.enter("put!(inbox, 7); fetch(earlier)"), "7");
}

#[test]
fn ctrl_c_stops_a_loop_in_any_tier_and_keeps_the_state() {
    let home = tempfile::tempdir().unwrap();
    for tier in ["interp", "auto", "jit"] {
        let mut repl = Terminal::start(home.path(), &["--color", "never", "--tier", tier]);
        repl.enter("kept = 7; spin() = for i in 1:typemax(Int) i == 100_000 && println(-i) end");
        repl.press("spin()\r");
        repl.wait_for("-100000");
        interrupt(&repl.child);
        assert!(repl.wait_for(READING).contains("InterruptException"));
        repl.press("half typed\x03");
        repl.wait_for(READING);
        assert_eq!(repl.enter("kept"), "7");
    }
}

#[test]
fn enters_the_debugger_and_stops_at_written_breakpoints() {
    let home = tempfile::tempdir().unwrap();
    let mut repl = Terminal::plain(home.path());
    repl.enter("function area(w; h = 2)\rsize = w * h\rsize + 1\rend");
    assert!(repl.enter("@enter area(3)").contains("in area at REPL[1]:2"));
    assert!(repl.enter("next").contains("size + 1"));
    assert_eq!(repl.enter("locals"), "w = 3\nh = 2\nsize = 6");
    assert_eq!(repl.enter("continue"), "7");
    repl.enter("@enter area(3)");
    assert_eq!(repl.enter("quit"), "");

    repl.enter("halve(n) = (n > 5 && @bp; n ÷ 2)");
    assert_eq!(repl.enter("halve(4)"), "2");
    assert!(repl.enter("halve(8)").starts_with("@bp, in halve"));
    assert_eq!(repl.enter("n + 1"), "9");
    assert_eq!(repl.enter("c"), "4");
}
