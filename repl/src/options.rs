//! The command line.

use std::io::IsTerminal;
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

pub struct Options {
    pub main: Main,
    pub args: Vec<String>,
    /// Enter the REPL at the end.
    pub is_interactive: bool,
    pub load: Vec<String>,
    pub overlays: Vec<String>,
    pub tier: Tier,
    pub compiles_in_background: bool,
    pub check: bool,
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
    Nothing,
}

impl Options {
    /// Ends the process after `--help`, `--version` or wrong usage.
    pub fn from_command_line() -> Options {
        Options::from_matches(&command().get_matches())
    }

    fn from_matches(matches: &ArgMatches) -> Options {
        let all = |id: &str| matches.get_many::<String>(id).into_iter().flatten().cloned().collect::<Vec<_>>();
        let mut args = all("program");
        let code = all("eval");
        let check = matches.get_flag("check");
        let wants_repl = matches.get_flag("interactive");
        let main = match (!args.is_empty() && code.is_empty()).then(|| args.remove(0)) {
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
        Options {
            is_interactive: wants_repl || matches!(main, Main::Nothing),
            main,
            args,
            load: all("load"),
            overlays: all("with"),
            tier: matches.get_one("tier").copied().unwrap_or_default(),
            compiles_in_background: matches.get_flag("compile-in-background"),
            check,
            stats: matches.get_flag("stats"),
            timeout: matches.get_one("timeout").copied(),
            memory_limit: matches.get_one("memory-limit").copied(),
            fuel: matches.get_one("fuel").copied(),
            color: has_color(std::io::stderr().is_terminal()),
            stdout_color: has_color(std::io::stdout().is_terminal()),
        }
    }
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
        flag("interactive", "Then enter the REPL").short('i'),
        option("with", "EXPR", "Run each top-level statement under this overlay, and show it afterwards; may repeat")
            .action(ArgAction::Append),
        option("load", "FILE", "Run FILE first, e.g. to define an overlay for --with; may repeat")
            .action(ArgAction::Append),
        option("tier", "TIER", "When to compile: if hot, never, at the first call, or on request").value_parser(tiers),
        flag("compile-in-background", "Compile hot code in short slices and on another thread"),
        flag("check", "Report syntax errors and undefined names; run no statement")
            .conflicts_with_all(["interactive", "with"]),
        flag("stats", "Show the time in each stage, what was compiled, and collections"),
        option("color", "WHEN", "Colour output, reports and the REPL; auto heeds NO_COLOR")
            .value_parser(["auto", "always", "never", "yes", "no"]),
    ];
    let limits = [
        option("timeout", "SECONDS", "Stop after this long").value_parser(seconds),
        option("memory-limit", "BYTES", "Stop when more than this is alive, e.g. 64M or 2G").value_parser(bytes),
        option("fuel", "N", "Stop after N calls and loop iterations").value_parser(value_parser!(u64)),
    ];
    Command::new("fourtrack")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Runs a subset of Julia, with overlays: values that change how code runs without touching it.")
        .override_usage(USAGE)
        .after_help(EXAMPLES)
        .args_override_self(true)
        .args(running)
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
