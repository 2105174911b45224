//! The program in a process that the system restricts.

use std::os::unix::process::CommandExt;
use std::process::{Command, Output};

use nix::libc;
use nix::sys::resource::{Resource, setrlimit};

use crate::fourtrack;

const HOT_LOOP: &str =
    "total(n) = (s = 0; for i in 1:n s += i % 7 end; s); print(total(200_000), ' ', sum(total, 1:3000))";

#[allow(unsafe_code)]
fn run_restricted(mut command: Command, restrict: fn() -> nix::Result<()>) -> std::io::Result<Output> {
    // SAFETY: each restriction is one system call, which is safe after a fork.
    unsafe { command.pre_exec(move || Ok(restrict()?)) }.output()
}

fn script(args: &[&str]) -> Command {
    let mut command = fourtrack();
    command.args(args);
    command
}

fn with_address_space<const MEBIBYTES: u64>(code: &str) -> (Option<i32>, String) {
    let output =
        run_restricted(script(&["-e", code]), || setrlimit(Resource::RLIMIT_AS, MEBIBYTES << 20, MEBIBYTES << 20));
    let output = output.unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn scripts_run_in_little_address_space() {
    assert_eq!(with_address_space::<200>(HOT_LOOP), (Some(0), "599997 13501494".to_owned()));
    let endless = "f(n) = f(n + 1) + 1; try f(1) catch problem; print(typeof(problem)) end";
    assert_eq!(with_address_space::<200>(endless), (Some(0), "StackOverflowError".to_owned()));
}

#[test]
fn running_out_of_address_space_is_an_error() {
    let many_objects = "const chain = Ref{Any}(); while true; chain[] = Ref{Any}(isassigned(chain) && chain[]) end";
    for code in ["zeros(10^8)", many_objects] {
        let (status, text) = with_address_space::<200>(code);
        assert!(status == Some(1) && text.contains("OutOfMemory"), "{code}: {status:?} {text}");
    }
}

#[test]
#[cfg(feature = "jit")]
#[allow(unsafe_code)]
fn without_executable_memory_the_engine_interprets() {
    const PR_SET_MDWE: libc::c_int = 65;
    const REFUSE_EXEC_GAIN: libc::c_ulong = 1;
    // SAFETY: it passes no pointer.
    let refuse =
        || nix::Error::result(unsafe { libc::prctl(PR_SET_MDWE, REFUSE_EXEC_GAIN, 0u64, 0u64, 0u64) }).map(drop);
    for tier in ["auto", "jit"] {
        let output = match run_restricted(script(&["--stats", "--tier", tier, "-e", HOT_LOOP]), refuse) {
            // Linux before 6.3 can't refuse it.
            Err(error) if error.raw_os_error() == Some(libc::EINVAL) => return,
            output => output.unwrap(),
        };
        let stats = String::from_utf8(output.stderr).unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), "599997 13501494");
        assert_eq!(stats.matches("refuses executable memory").count(), 1, "{stats}");
    }
}
