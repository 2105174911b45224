//! Source text, with its name and the way to run it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use fourtrack_lang::{MAX_SOURCE_SIZE, decode};

/// Source text to run. A plain string converts into one.
#[derive(Clone, Debug)]
pub struct Script {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl Script {
    /// A script whose reports and frames call it `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Script {
        Script { name: name.into(), text: text.into() }
    }

    /// Reads a file. See [`Script::from_reader`].
    pub fn from_file(path: impl AsRef<Path>) -> io::Result<Script> {
        Script::from_reader(path.as_ref().to_string_lossy(), File::open(&path)?)
    }

    /// Reads UTF-8, with or without a byte-order mark. Another encoding, or more than 64 MiB, gives an error of the
    /// kind [`io::ErrorKind::InvalidData`] that names the cause.
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> io::Result<Script> {
        let mut bytes = Vec::new();
        reader.take(MAX_SOURCE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
        let text = decode(bytes).map_err(|fault| io::Error::new(io::ErrorKind::InvalidData, fault.to_string()))?;
        Ok(Script::new(name, text))
    }
}

impl<Text: Into<String>> From<Text> for Script {
    fn from(text: Text) -> Script {
        Script::new("script", text)
    }
}
