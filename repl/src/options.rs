//! The command line.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use fourtrack::Tier;

const USAGE: &str = "\
fourtrack [OPTIONS]                   start the REPL, or run piped input
       fourtrack [OPTIONS] FILE [ARGS...]    run a file; `-` is standard input
       fourtrack [OPTIONS] -e CODE [ARGS...]";

const EXAMPLES: &str = "\
Examples:
  fourtrack -e 'println(sum(1:100))'
  fourtrack --with 'Profile()' script.jl          time each method, without touching the script
  fourtrack --load dice.jl --with 'Loaded()' game.jl
  fourtrack --timeout 2 --memory-limit 64M script.jl

Exit status: 0, or the argument of `exit`; 1 after an uncaught error or a limit; 2 for wrong usage; 130 after Ctrl-C.";

const IGNORED_OPTIONS: [&str; 10] = [
    "startup-file",
    "history-file",
    "banner",
    "check-bounds",
    "depwarn",
    "compile",
    "compiled-modules",
    "inline",
    "gcthreads",
    "heap-size-hint",
];

pub struct Options {
    pub main: Main,
    pub args: Vec<String>,
    /// Enter the REPL at the end.
    pub is_interactive: bool,
    pub load: Vec<String>,
    pub overlays: Vec<String>,
    pub project: Option<String>,
    pub load_path: Vec<PathBuf>,
    /// The REPL starts without its greeting.
    pub is_quiet: bool,
    /// Show the value of the code.
    pub shows_result: bool,
    pub tier: Tier,
    pub compiles_in_background: bool,
    pub check: bool,
    pub debug: bool,
    pub dap: bool,
    /// The file that the counts of lines go to.
    pub coverage: Option<String>,
    pub serves_editor: bool,
    pub stats: bool,
    pub timeout: Option<Duration>,
    pub memory_limit: Option<usize>,
    pub fuel: Option<u64>,
    /// Whether standard error has colours.
    pub color: bool,
    pub stdout_color: bool,
}

/// Where the program comes from.
pub enum Main {
    File(String),
    Code(String),
    Stdin,
    /// The tests of a file or a folder.
    Tests(String),
    Nothing,
}

impl Options {
    /// Ends the process after `--help`, `--version` or wrong usage.
    pub fn from_command_line() -> Options {
        Options::from_matches(&command().get_matches_from(without_levels(std::env::args_os())))
    }

    fn from_matches(matches: &ArgMatches) -> Options {
        let all = |id: &str| matches.get_many::<String>(id).into_iter().flatten().cloned().collect::<Vec<_>>();
        let mut args = all("program");
        let code = [all("eval"), all("print")].concat();
        let check = matches.get_flag("check");
        let wants_repl = matches.get_flag("interactive");
        let main = match (!args.is_empty() && code.is_empty()).then(|| args.remove(0)) {
            // In `--test --coverage FILE PATH`, the path comes last.
            last if let Some(path) = matches.get_one::<String>("test") => match path.as_str() {
                "." => Main::Tests(last.unwrap_or_else(|| path.clone())),
                _ => {
                    args.splice(..0, last);
                    Main::Tests(path.clone())
                }
            },
            Some(file) if file == "-" => Main::Stdin,
            Some(file) => Main::File(file),
            None if !code.is_empty() => Main::Code(code.join("\n")),
            None if wants_repl || !check && std::io::stdin().is_terminal() => Main::Nothing,
            None => Main::Stdin,
        };
        let has_color = |is_terminal: bool| match matches.get_one::<String>("color").map(String::as_str) {
            Some("always" | "yes") => true,
            Some("never" | "no") => false,
            _ => is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        };
        let tested_project = match &main {
            Main::Tests(path) if Path::new(path).join("Project.toml").is_file() => Some(path.clone()),
            _ => None,
        };
        Options {
            is_interactive: wants_repl || matches!(main, Main::Nothing),
            main,
            args,
            load: all("load"),
            overlays: all("with"),
            project: matches
                .get_one("project")
                .cloned()
                .or(tested_project)
                .or_else(|| std::env::var("JULIA_PROJECT").ok()),
            load_path: load_path(),
            is_quiet: matches.get_flag("quiet") || matches.get_one::<String>("banner").is_some_and(|it| it == "no"),
            shows_result: matches.contains_id("print"),
            tier: matches.get_one("tier").copied().unwrap_or_default(),
            compiles_in_background: matches.get_flag("compile-in-background"),
            check,
            debug: matches.get_flag("debug"),
            dap: matches.get_flag("dap"),
            coverage: matches.get_one("coverage").cloned(),
            serves_editor: matches.get_flag("lsp"),
            stats: matches.get_flag("stats"),
            timeout: matches.get_one("timeout").copied(),
            memory_limit: matches.get_one("memory-limit").copied(),
            fuel: matches.get_one("fuel").copied(),
            color: has_color(std::io::stderr().is_terminal()),
            stdout_color: has_color(std::io::stdout().is_terminal()),
        }
    }
}

/// Drops options such as `-O3`. Julia reads that as a level and `-O FILE` as a file, and clap can't do both.
fn without_levels(args: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let args: Vec<OsString> = args.collect();
    let is_level = |arg: &OsString| matches!(arg.as_encoded_bytes(), [b'-', b'O' | b'g', b'0'..=b'3']);
    if !args.iter().any(is_level) {
        return args;
    }
    // What follows the program's file is the script's own.
    let plain = args.iter().map(|arg| if is_level(arg) { "-O".into() } else { arg.clone() });
    let own = command().get_matches_from(plain).get_many::<String>("program").map_or(0, |program| program.len());
    let options = args.len() - own;
    args.into_iter().enumerate().filter(|(index, arg)| *index >= options || !is_level(arg)).map(|it| it.1).collect()
}

/// The entries of `JULIA_LOAD_PATH`. An empty one stands for the default, as in Julia.
fn load_path() -> Vec<PathBuf> {
    let variable = std::env::var_os("JULIA_LOAD_PATH").unwrap_or_default();
    let expand = |entry: PathBuf| match entry.as_os_str().is_empty() {
        true => ["@", "@v#.#", "@stdlib"].map(PathBuf::from).to_vec(),
        false => vec![entry],
    };
    std::env::split_paths(&variable).flat_map(expand).collect()
}

fn command() -> Command {
    let flag = |id: &'static str, help: &'static str| Arg::new(id).long(id).action(ArgAction::SetTrue).help(help);
    let option =
        |id: &'static str, value: &'static str, help: &'static str| Arg::new(id).long(id).value_name(value).help(help);
    let tiers = PossibleValuesParser::new(["auto", "interp", "jit", "manual"]).map(|name| match name.as_str() {
        "interp" => Tier::Interp,
        "jit" => Tier::Jit,
        "manual" => Tier::Manual,
        _ => Tier::Auto,
    });
    let running = [
        Arg::new("program").num_args(1..).trailing_var_arg(true).hide(true),
        option("eval", "CODE", "Run CODE").short('e').allow_hyphen_values(true).action(ArgAction::Append),
        option("print", "CODE", "Run CODE, and show its value").short('E').allow_hyphen_values(true),
        flag("interactive", "Then enter the REPL").short('i'),
        flag("quiet", "Start the REPL without its greeting").short('q'),
        option("project", "DIR", "Find packages through this project; by default the nearest one around here")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("@."),
        option("with", "EXPR", "Run each top-level statement under this overlay, and show it afterwards; may repeat")
            .action(ArgAction::Append),
        option("load", "FILE", "Run FILE first, e.g. to define an overlay for --with; may repeat")
            .short('L')
            .action(ArgAction::Append),
        option("tier", "TIER", "When to compile: if hot, never, at the first call, or on request").value_parser(tiers),
        flag("compile-in-background", "Compile hot code in short slices and on another thread"),
        flag("check", "Report syntax errors and undefined names; run no statement")
            .conflicts_with_all(["interactive", "with"]),
        flag("debug", "Run FILE under the debugger, at a prompt").requires("program").conflicts_with("check"),
        flag("dap", "Be a debug adapter on standard input and output").conflicts_with_all([
            "program",
            "eval",
            "interactive",
            "check",
            "debug",
            "test",
            "coverage",
            "with",
            "load",
        ]),
        Arg::new("test")
            .long("test")
            .value_name("PATH")
            .num_args(0..=1)
            .default_missing_value(".")
            .help("Run PATH/test/runtests.jl, or the test files in a folder")
            .conflicts_with_all(["eval", "check", "debug"]),
        option("coverage", "FILE", "Count how often each line runs, and write that to FILE as LCOV")
            .conflicts_with_all(["check", "debug"]),
        flag("lsp", "Run a language server on standard input and output").conflicts_with_all(["program", "eval"]),
        // Some editors add this to the command of any language server.
        flag("stdio", "").requires("lsp").hide(true),
        flag("stats", "Show the time in each stage, what was compiled, and collections"),
        option("color", "WHEN", "Colour output, reports and the REPL; auto heeds NO_COLOR")
            .value_parser(["auto", "always", "never", "yes", "no"]),
    ];
    let limits = [
        option("timeout", "SECONDS", "Stop after this long").value_parser(seconds),
        option("memory-limit", "BYTES", "Stop when more than this is alive, e.g. 64M or 2G").value_parser(bytes),
        option("fuel", "N", "Stop after N calls and loop iterations").value_parser(value_parser!(u64)),
    ];
    // These change nothing here. They are accepted so that a `#!` line that was written for Julia works.
    let ignored = |id: &'static str| Arg::new(id).long(id).hide(true);
    let level = |id: &'static str, short| ignored(id).short(short).num_args(0..=1).require_equals(true);
    let julias = [ignored("threads").short('t'), level("optimize", 'O'), level("debug-info", 'g')];
    let julias = julias.into_iter().chain(IGNORED_OPTIONS.map(ignored));
    Command::new("fourtrack")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Runs a subset of Julia, with overlays: values that change how code runs without touching it.")
        .override_usage(USAGE)
        .after_help(EXAMPLES)
        .args_override_self(true)
        .args(running)
        .args(julias)
        .args(limits.map(|arg| arg.help_heading("Limits")))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds, such as 0.5")
}

fn bytes(text: &str) -> Result<usize, &'static str> {
    let (digits, unit) = text.split_at(text.find(|character: char| !character.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.to_ascii_uppercase().as_str() {
        "" | "B" => Some(0),
        "K" | "KB" | "KIB" => Some(10),
        "M" | "MB" | "MIB" => Some(20),
        "G" | "GB" | "GIB" => Some(30),
        _ => None,
    };
    let size = digits.parse::<usize>().ok().zip(shift).and_then(|(count, shift)| count.checked_mul(1 << shift));
    size.ok_or("expected a whole number of bytes, or one such as 512K, 64M or 2G")
}
