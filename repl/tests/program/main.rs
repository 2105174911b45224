//! The `fourtrack` program, as its users run it.

mod command_line;
#[cfg(unix)]
mod lost_output;
#[cfg(unix)]
mod manual;
mod packages;
#[cfg(target_os = "linux")]
mod restricted;
#[cfg(unix)]
mod terminal;

use std::process::Command;

fn fourtrack() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fourtrack"));
    command.env_remove("NO_COLOR");
    command
}
