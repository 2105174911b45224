//! The `fourtrack` program.

use clap::{Arg, Command};
use fourtrack::{Engine, Script, Tier};

fn main() {
    let matches = Command::new("fourtrack")
        .arg(Arg::new("eval").short('e').allow_hyphen_values(true))
        .arg(Arg::new("tier").long("tier"))
        .arg(Arg::new("program").num_args(1..).trailing_var_arg(true))
        .get_matches();
    let tier = match matches.get_one::<String>("tier").map(String::as_str) {
        Some("interp") => Tier::Interp,
        Some("jit") => Tier::Jit,
        Some("manual") => Tier::Manual,
        _ => Tier::Auto,
    };
    let mut words = matches.get_many::<String>("program").into_iter().flatten();
    let file = words.next().cloned().unwrap_or_default();
    let script = match matches.get_one::<String>("eval") {
        Some(code) => Ok(Script::new("none", code)),
        None if file.is_empty() || file == "-" => Script::from_reader("stdin", std::io::stdin()),
        None => Script::from_file(&file),
    };
    let script = script.unwrap_or_else(|error| {
        eprintln!("error: cannot read {file}: {error}");
        std::process::exit(1)
    });
    let mut engine = Engine::builder().tier(tier).program(file, words).build();
    let status = engine.run(script).err().map_or(0, |error| {
        error.exit_status().unwrap_or_else(|| {
            eprintln!("{error}");
            1
        })
    });
    std::process::exit(status)
}
