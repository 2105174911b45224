//! Runs a line that the user has typed for the system's shell.

use std::process::Command;

use crate::report;

/// `cd` has to change the folder of this process, and not that of the shell.
pub fn run(engine: &mut fourtrack::Engine, line: &str) -> fourtrack::Result<()> {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    match line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), "")) {
        ("cd", folder) if !folder.contains(['&', '|', ';']) => {
            let folder = folder.trim().trim_matches(['"', '\'']);
            let folder: String = engine.call("Base.expanduser", (if folder.is_empty() { "~" } else { folder },))?;
            engine.call::<()>("Base.cd", (folder,))?;
            super::show(&engine.call::<String>("Base.pwd", ())?);
        }
        _ => {
            if let Err(error) = Command::new(shell).args([flag, line]).status() {
                report(format_args!("error: cannot start {shell}: {error}"));
            }
        }
    }
    Ok(())
}
