//! Source text, with its name and the way to run it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use fourtrack_lang::{FileId, MAX_SOURCE_SIZE, decode};

use crate::Value;

/// The name of a script that has been given none.
pub(crate) const UNNAMED: &str = "script";

/// Source text to run. A plain string converts into one that is named `script`.
///
/// ```
/// # use fourtrack::{Engine, Script};
/// let error = Engine::new().run(Script::new("rules.jl", "\nsqrt(-1.0)")).unwrap_err();
/// assert!(error.to_string().contains("rules.jl:2"));
/// ```
#[derive(Clone, Debug)]
pub struct Script {
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) module: Option<String>,
    pub(crate) is_interactive: bool,
    pub(crate) overlays: Vec<Value>,
}

impl Script {
    /// A script whose reports and frames call it `name`.
    ///
    /// ```
    /// let script = fourtrack::Script::new("level.jl", "1 +");
    /// assert_eq!(fourtrack::Engine::new().run(script).unwrap_err().frames()[0].file, "level.jl");
    /// ```
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Script {
        Script { name: name.into(), text: text.into(), module: None, is_interactive: false, overlays: Vec::new() }
    }

    /// Reads a file, as [`Script::from_reader`] does.
    ///
    /// ```
    /// assert!(fourtrack::Script::from_file("no such file.jl").is_err());
    /// ```
    pub fn from_file(path: impl AsRef<Path>) -> io::Result<Script> {
        Script::from_reader(path.as_ref().to_string_lossy(), File::open(&path)?)
    }

    /// Reads UTF-8, with or without a byte-order mark. Another encoding, or more than 64 MiB, gives an error of the
    /// kind [`io::ErrorKind::InvalidData`] that names the cause.
    ///
    /// ```
    /// let error = fourtrack::Script::from_reader("wide.jl", &b"\xff\xfe1\0"[..]).unwrap_err();
    /// assert!(error.to_string().contains("UTF-16"));
    /// ```
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> io::Result<Script> {
        let mut bytes = Vec::new();
        reader.take(MAX_SOURCE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
        let text = decode(bytes).map_err(|fault| io::Error::new(io::ErrorKind::InvalidData, fault))?;
        Ok(Script::new(name, text))
    }

    /// Runs the script in a module within `Main`, which keeps its globals apart from those of other scripts.
    /// The module is made if there is none. Its name may be qualified.
    ///
    /// ```
    /// # use fourtrack::{Engine, Script};
    /// # let mut engine = Engine::new();
    /// engine.run(Script::new("guard.jl", "speed() = 2").in_module("Guard"))?;
    /// engine.run(Script::new("thief.jl", "speed() = 3").in_module("Thief"))?;
    /// assert_eq!(engine.call::<i64>("Guard.speed", ())?, 2);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    #[must_use]
    pub fn in_module(mut self, name: impl Into<String>) -> Script {
        self.module = Some(name.into());
        self
    }

    /// Runs each top-level statement as by `@with overlay`. A later overlay is further inside.
    ///
    /// ```
    /// # use fourtrack::{Engine, Script};
    /// # let mut engine = Engine::new();
    /// let noon = engine.eval("struct Noon <: Overlay end; overdub(::Noon, ::typeof(time)) = 43200.0; Noon()")?;
    /// assert_eq!(engine.eval::<f64>(Script::from("time() / 3600").under(&noon))?, 12.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    #[must_use]
    pub fn under(mut self, overlay: &Value) -> Script {
        self.overlays.push(overlay.clone());
        self
    }

    pub(crate) fn under_outermost(mut self, overlay: &Value) -> Script {
        self.overlays.insert(0, overlay.clone());
        self
    }

    /// Lets loops at top level assign the globals that exist, as in the REPL.
    ///
    /// ```
    /// # use fourtrack::{Engine, Script};
    /// let script = Script::from("total = 0; for n in 1:4 total += n end; total").interactive();
    /// assert_eq!(Engine::new().eval::<i64>(script)?, 10);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    #[must_use]
    pub fn interactive(mut self) -> Script {
        self.is_interactive = true;
        self
    }

    /// Whether the text stops in the middle of something, so that a console should ask for another line.
    ///
    /// ```
    /// # use fourtrack::Script;
    /// assert!(Script::from("for n in 1:3").is_unfinished());
    /// assert!(!Script::from("1 + )").is_unfinished());
    /// ```
    pub fn is_unfinished(&self) -> bool {
        fourtrack_lang::parse(FileId(0), &self.text).is_err_and(|fault| fault.incomplete)
    }
}

impl<Text: Into<String>> From<Text> for Script {
    fn from(text: Text) -> Script {
        Script::new(UNNAMED, text)
    }
}
