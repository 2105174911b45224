//! The `fourtrack` program, as its users run it.

mod adapter;
mod command_line;
mod debugger;
mod editor;
#[cfg(unix)]
mod lost_output;
#[cfg(unix)]
mod manual;
mod packages;
#[cfg(target_os = "linux")]
mod restricted;
#[cfg(unix)]
mod terminal;
mod testing;

use std::process::Command;

fn fourtrack() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fourtrack"));
    command.env_remove("NO_COLOR");
    command
}
