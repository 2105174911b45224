//! The settings of a new engine.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use fourtrack_compiler::{self as compiler, Options, Vm};
use fourtrack_runtime::platform::IS_WASM;
use fourtrack_stdlib::{Host, HostClock, Includer, LIBRARY, Packages, Permissions};

use crate::limits::Capture;
use crate::realm::Realm;
use crate::{Engine, Script};

/// How many files the scripts of a confined engine may have open.
/// It is below what macOS gives a process by default, 256.
const MOST_OPEN_FILES: usize = 200;

/// When code is compiled to machine code. Results are the same in every tier. Without the cargo feature `jit`, all
/// behave as [`Tier::Interp`].
///
/// ```
/// # use fourtrack::{Engine, Tier};
/// let mut engine = Engine::builder().tier(Tier::Interp).build();
/// engine.run("sum(sqrt(n) for n in 1:100_000)")?;
/// assert!(engine.stats().compiled.is_empty());
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
#[non_exhaustive]
pub enum Tier {
    /// Code starts in the interpreter, and is compiled when it gets hot.
    #[default]
    Auto,
    /// No machine code is ever made.
    Interp,
    /// Each method is compiled at its first call.
    Jit,
    /// Only what an overlay or a call of `jit` or `precompile` asks for is compiled.
    Manual,
}

/// The settings of a new engine. By default there are no limits, output goes to the process's own streams, and scripts
/// have no files, environment, standard input or `exit`.
///
/// No script can catch a limit, and `finally` blocks don't run after one.
///
/// ```
/// # use fourtrack::Engine;
/// let mut sandbox = Engine::builder()
///     .timeout(std::time::Duration::from_secs(5))
///     .memory_limit(64 << 20)
///     .capture_output()
///     .build();
/// sandbox.run("println(6 * 7)")?;
/// assert_eq!(sandbox.take_output(), "42\n");
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Builder {
    options: Options,
    fuel: Option<u64>,
    timeout: Option<Duration>,
    memory_limit: Option<usize>,
    permissions: Permissions,
    program: (String, Vec<String>),
    stdout: Option<Box<dyn Write + Send>>,
    stderr: Option<Box<dyn Write + Send>>,
    captures: bool,
    is_line_buffered: bool,
    has_stdout_color: bool,
    has_stderr_color: bool,
    is_interpreter: bool,
    includer: Option<Includer>,
    packages: Packages,
    clock: Option<HostClock>,
    seed: Option<u64>,
}

impl Builder {
    /// Says when code is compiled.
    ///
    /// ```
    /// # use fourtrack::{Engine, Tier};
    /// let mut engine = Engine::builder().tier(Tier::Interp).build();
    /// assert_eq!(engine.eval::<String>("string(current_tier())")?, "interp");
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn tier(mut self, tier: Tier) -> Builder {
        self.options.tier = match tier {
            Tier::Auto => compiler::Tier::Auto,
            Tier::Interp => compiler::Tier::Interp,
            Tier::Jit => compiler::Tier::Jit,
            Tier::Manual => compiler::Tier::Manual,
        };
        self
    }

    /// Keeps compilation from pausing a call for more than a millisecond or two. Hot code stays in the interpreter while
    /// it is optimized in short slices, and while a thread that all engines share makes its machine code.
    /// It gets fast a little later. Under a fuel limit this has no effect, since fuel would then depend on timing.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().compile_in_background(true).build();
    /// assert_eq!(engine.eval::<i64>("count(isodd, n^2 for n in 1:100_000)")?, 50_000);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn compile_in_background(mut self, is_in_background: bool) -> Builder {
        self.options.compiles_in_background = is_in_background;
        self
    }

    /// Limits the work of each call from the host. A call of a method and an iteration of a loop cost one unit.
    /// Compiling costs fuel too, so allow about 100,000 for a script's first run.
    /// The tiers may count differently, but an equal history of calls costs the same on every machine.
    ///
    /// ```
    /// # use fourtrack::{Engine, ErrorKind};
    /// let mut engine = Engine::builder().fuel(100_000).build();
    /// assert_eq!(engine.run("while true end").unwrap_err().kind(), ErrorKind::OutOfFuel);
    /// assert_eq!(engine.eval::<i64>("1 + 1")?, 2);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn fuel(mut self, fuel: u64) -> Builder {
        self.fuel = Some(fuel);
        self
    }

    /// Limits the time of each call from the host. One thread watches the clock for all engines.
    /// A host function or a read that blocks is not cut short. On WebAssembly, which has no threads, each call then fails.
    ///
    /// ```
    /// # use fourtrack::{Engine, ErrorKind};
    /// let mut engine = Engine::builder().timeout(std::time::Duration::from_millis(20)).build();
    /// assert_eq!(engine.run("while true end").unwrap_err().kind(), ErrorKind::Timeout);
    /// ```
    pub fn timeout(mut self, timeout: Duration) -> Builder {
        self.timeout = Some(timeout);
        self
    }

    /// Limits the bytes of live values, types, symbols, sources, code and regular expressions. Between two
    /// collections the heap may reach twice the limit. The call stack and captured output may each take as much again.
    ///
    /// ```
    /// # use fourtrack::{Engine, ErrorKind};
    /// let mut engine = Engine::builder().memory_limit(16 << 20).build();
    /// assert_eq!(engine.run("zeros(10^9)").unwrap_err().kind(), ErrorKind::OutOfMemory);
    /// ```
    pub fn memory_limit(mut self, bytes: usize) -> Builder {
        self.memory_limit = Some(bytes);
        self
    }

    /// Lets scripts read, write and `include` the files under a folder, which need not exist yet. Neither `..` nor a
    /// link leads out of it. Scripts may then have at most 200 files open, as under any limit.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().allow_folder("examples").build();
    /// assert!(engine.run(r#"readdir("examples")"#).is_ok());
    /// assert!(engine.run(r#"read("examples/../Cargo.toml")"#).is_err());
    /// ```
    pub fn allow_folder(mut self, folder: impl Into<PathBuf>) -> Builder {
        let folder = folder.into();
        self.permissions.folders.push(std::path::absolute(&folder).unwrap_or(folder));
        self
    }

    /// Lets scripts reach every file that the process can.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().allow_all_files().build();
    /// assert!(engine.eval::<bool>(r#"isdir("..")"#)?);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn allow_all_files(mut self) -> Builder {
        self.permissions.all_files = true;
        self
    }

    /// Lets scripts read the environment variables in `ENV`, which is empty otherwise.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().allow_environment().build();
    /// assert_eq!(engine.eval::<bool>(r#"haskey(ENV, "PATH")"#)?, std::env::var_os("PATH").is_some());
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn allow_environment(mut self) -> Builder {
        self.permissions.environment = true;
        self
    }

    /// Lets scripts read the process's standard input.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().allow_stdin().build();
    /// engine.run("ask(question) = (print(question); readline())")?;
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn allow_stdin(mut self) -> Builder {
        self.permissions.stdin = true;
        self
    }

    /// Lets scripts run other programs. Those have all the rights of the process, so this ends the sandbox.
    ///
    /// A program gets the variables in the script's `ENV`. It is ended when its call is stopped by a limit or an
    /// interrupt, or is dropped, and when the engine is dropped.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().allow_commands().allow_environment().build();
    /// # #[cfg(unix)]
    /// assert_eq!(engine.eval::<String>("read(`echo hello`, String)")?, "hello\n");
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn allow_commands(mut self) -> Builder {
        self.permissions.commands = true;
        self
    }

    /// Lets scripts call `exit`, which ends the call with [`ErrorKind::Exit`](crate::ErrorKind::Exit) and never the
    /// process.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().allow_exit().build();
    /// assert_eq!(engine.run("exit()").unwrap_err().kind(), fourtrack::ErrorKind::Exit);
    /// ```
    pub fn allow_exit(mut self) -> Builder {
        self.permissions.exit = true;
        self
    }

    /// Supplies the source that `include` asks for, in place of the file system. The path starts at the folder of the
    /// name of the script that asks.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder()
    ///     .include(|path| match path {
    ///         "units.jl" => Ok("const KILO = 1000".to_owned()),
    ///         _ => Err(std::io::ErrorKind::NotFound.into()),
    ///     })
    ///     .build();
    /// assert_eq!(engine.eval::<i64>(r#"include("units.jl"); 3KILO"#)?, 3000);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn include(mut self, source_of: impl Fn(&str) -> io::Result<String> + Send + 'static) -> Builder {
        self.includer = Some(Box::new(source_of));
        self
    }

    /// Supplies the packages that `using` and `import` ask for, ahead of the project and the load path.
    /// The script defines a module of the package's name, and its own name is where its `include`s start.
    /// An error of the kind [`io::ErrorKind::NotFound`] says that there is no such package.
    /// The name has only letters, digits and underscores, so it is safe in a path.
    ///
    /// ```
    /// # use fourtrack::{Engine, Script};
    /// let mut engine = Engine::builder()
    ///     .packages(|name| match name {
    ///         "Units" => Ok(Script::new("Units.jl", "module Units; export KILO; const KILO = 1000; end")),
    ///         _ => Err(std::io::ErrorKind::NotFound.into()),
    ///     })
    ///     .build();
    /// assert_eq!(engine.eval::<i64>("using Units; 3KILO")?, 3000);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn packages(mut self, script_of: impl Fn(&str) -> io::Result<Script> + Send + 'static) -> Builder {
        self.packages.resolver = Some(Box::new(move |name| script_of(name).map(|script| (script.name, script.text))));
        self
    }

    /// Sets the active project, as `--project` does. Scripts must be allowed to read its files and its packages.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().project("examples/shop").allow_folder("examples").build();
    /// engine.run("using Budgets")?;
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn project(mut self, project: impl AsRef<Path>) -> Builder {
        self.packages.project = Some(project.as_ref().to_string_lossy().into_owned());
        self
    }

    /// Sets `LOAD_PATH`: the folders and the further projects in which `using` looks. Scripts must be allowed to read them.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().load_path(["examples"]).allow_folder("examples").build();
    /// engine.run("using Budgets")?;
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn load_path(mut self, entries: impl IntoIterator<Item = impl AsRef<Path>>) -> Builder {
        self.packages.load_path = entries.into_iter().map(|it| it.as_ref().to_string_lossy().into_owned()).collect();
        self
    }

    /// Supplies the clock that scripts read, as the time since 1970. `sleep` waits until this clock has moved on.
    /// By default they read the system's, and on WebAssembly there is none.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().clock(|| std::time::Duration::from_secs(86_400)).build();
    /// assert_eq!(engine.eval::<f64>("time()")?, 86_400.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn clock(mut self, now: impl Fn() -> Duration + Send + 'static) -> Builder {
        self.clock = Some(Box::new(now));
        self
    }

    /// Seeds all random numbers that scripts don't seed themselves. By default they come from the system's entropy.
    /// WebAssembly has none, so without a seed each start of a module there gives the same numbers.
    ///
    /// ```
    /// let roll = |seed| fourtrack::Engine::builder().seed(seed).build().eval::<f64>("rand()");
    /// assert_eq!(roll(7)?, roll(7)?);
    /// assert_ne!(roll(7)?, roll(8)?);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn seed(mut self, seed: u64) -> Builder {
        self.seed = Some(seed);
        self
    }

    /// Sets `PROGRAM_FILE` and `ARGS`.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().program("greet.jl", ["Ada"]).build();
    /// assert_eq!(engine.eval::<String>("ARGS[1]")?, "Ada");
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn program(mut self, file: impl Into<String>, args: impl IntoIterator<Item = impl Into<String>>) -> Builder {
        self.program = (file.into(), args.into_iter().map(Into::into).collect());
        self
    }

    /// Keeps what scripts print for [`Engine::take_output`], from each stream that has no writer of its own.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().capture_output().build();
    /// engine.run("print(1); print(stderr, 2)")?;
    /// assert_eq!(engine.take_output(), "12");
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn capture_output(mut self) -> Builder {
        self.captures = true;
        self
    }

    /// Sends the scripts' standard output to `writer`, in blocks, and whenever a call returns to the host.
    ///
    /// ```
    /// let mut quiet = fourtrack::Engine::builder().stdout(std::io::sink()).stderr(std::io::sink()).build();
    /// quiet.run(r#"println("unheard")"#)?;
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn stdout(mut self, writer: impl Write + Send + 'static) -> Builder {
        self.stdout = Some(Box::new(writer));
        self
    }

    /// Sends the scripts' standard error to `writer`.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().capture_output().stderr(std::io::sink()).build();
    /// engine.run(r#"@warn "unheard"; print("heard")"#)?;
    /// assert_eq!(engine.take_output(), "heard");
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn stderr(mut self, writer: impl Write + Send + 'static) -> Builder {
        self.stderr = Some(Box::new(writer));
        self
    }

    /// Passes standard output on after each line.
    /// This suits a terminal, and keeps it in order with what host functions print.
    ///
    /// ```
    /// use std::io::IsTerminal;
    ///
    /// let mut engine = fourtrack::Engine::builder().line_buffered(std::io::stdout().is_terminal()).build();
    /// engine.run("foreach(println, 1:3)")?;
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn line_buffered(mut self, is_line_buffered: bool) -> Builder {
        self.is_line_buffered = is_line_buffered;
        self
    }

    /// Says whether standard output shows colours, so that `printstyled` writes their escape codes.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().capture_output().stdout_color(true).build();
    /// engine.run("printstyled(1; color = :red)")?;
    /// assert_eq!(engine.take_output(), "\x1b[31m1\x1b[39m");
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn stdout_color(mut self, has_color: bool) -> Builder {
        self.has_stdout_color = has_color;
        self
    }

    /// The same for standard error.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().stderr_color(true).build();
    /// assert!(engine.eval::<bool>("get(stderr, :color, false)")?);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn stderr_color(mut self, has_color: bool) -> Builder {
        self.has_stderr_color = has_color;
        self
    }

    /// Says that the running executable is the `fourtrack` program, which `Base.julia_cmd()` then names.
    #[doc(hidden)]
    pub fn interpreter(mut self) -> Builder {
        self.is_interpreter = true;
        self
    }

    /// Measures the time in each stage, for [`Engine::stats`].
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().timing(true).build();
    /// engine.run("sum(1:10)")?;
    /// assert!(engine.stats().stages.iter().any(|(_, time)| !time.is_zero()));
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn timing(mut self, measures: bool) -> Builder {
        self.options.timing = measures;
        self
    }

    /// Collects garbage at every chance. This is very slow, and for tests only. `FOURTRACK_GC_STRESS=1` sets it too.
    #[doc(hidden)]
    pub fn gc_stress(self, stress: bool) -> Builder {
        self.gc_stress_every(stress.then_some(0))
    }

    /// The same, with so many bytes of allocation between two collections.
    #[doc(hidden)]
    pub fn gc_stress_every(mut self, bytes: Option<usize>) -> Builder {
        self.options.gc_stress = bytes;
        self
    }

    /// Makes the engine.
    ///
    /// ```
    /// let mut engine = fourtrack::Builder::default().build();
    /// assert_eq!(engine.eval::<i64>("1 + 1")?, 2);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn build(mut self) -> Engine {
        if is_set("FOURTRACK_GC_STRESS") {
            self.options.gc_stress = Some(0);
        }
        self.options.verify = cfg!(debug_assertions);
        self.options.timeout = self.timeout;
        self.options.compiles_in_background &= self.fuel.is_none() && !IS_WASM;
        let vm = Vm::new(&LIBRARY, self.options);
        self.fuel.inspect(|_| vm.meter().count_fuel());
        self.memory_limit.inspect(|&bytes| vm.ledger.set_limit(bytes));

        let host = Host::of(&vm);
        let capture = self.captures.then(|| Capture::new(self.memory_limit, vm.meter().interrupter().clone()));
        let or_capture = |writer: Option<Box<dyn Write + Send>>| writer.or_else(|| Some(Box::new(capture.clone()?)));
        host.redirect(or_capture(self.stdout), or_capture(self.stderr));
        host.set_line_buffered(self.is_line_buffered);
        let has_limits = self.fuel.is_some() || self.timeout.is_some() || self.memory_limit.is_some();
        if has_limits || !self.permissions.folders.is_empty() {
            host.limit_open_files(MOST_OPEN_FILES);
        }
        // The children of a plain command-line program stay in its group, which a shell signals as a whole.
        if has_limits || !self.permissions.stdin {
            host.group_children();
        }
        host.set_colors(self.has_stdout_color, self.has_stderr_color);
        host.is_interpreter.set(self.is_interpreter);
        host.grant(self.permissions);
        host.set_program(self.program.0, self.program.1);
        host.set_includer(self.includer);
        host.packages.replace(self.packages);
        host.clock.of_host.replace(self.clock);
        host.clock.seed.set(self.seed);

        let realm = Realm::new(vm);
        realm.set_limits(crate::Limits { fuel: self.fuel, timeout: self.timeout, deadline: None });
        Engine { realm, capture }
    }
}

pub(crate) fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| value == "1")
}
