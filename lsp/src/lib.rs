//! Fourtrack's language server. It reads the user's code, and never runs it.
//!
//! | module | does |
//! |---|---|
//! | `transport`, `server` | read the messages, and hand each to a feature |
//! | `text`, `files` | hold the documents, and the files on disk |
//! | `index` | what one file defines and mentions, by its syntax alone |
//! | `program` | joins the files that include and use each other, and resolves names among them and in the `library` |
//! | `host` | declares the host's API in an engine, which checks its uses |
//! | `calls`, `latex` | what completion shares with the REPL |
//! | `features` | answer the requests, and make the diagnostics |
//!
//! A file's index is made again when its text changes. A program is put together anew for each request, from the indexes.

#![forbid(unsafe_code)]

pub mod calls;
mod features;
mod files;
mod host;
mod index;
pub mod latex;
mod library;
mod packages;
mod program;
mod server;
mod text;
mod transport;

use std::io::{self, BufReader};
use std::sync::mpsc::channel;
use std::thread;

pub use packages::Search;

/// Indexing recurses on a syntax tree, whose height has a limit. Only the part that is used takes memory.
const STACK_SIZE: usize = 256 << 20;

/// Serves one client on standard input and output. It says whether the client has asked for a shutdown before leaving.
pub fn serve(search: Search) -> io::Result<bool> {
    let (sender, messages) = channel();
    thread::Builder::new().spawn(move || {
        let mut input = BufReader::new(io::stdin());
        std::iter::from_fn(|| transport::read(&mut input)).try_for_each(|message| sender.send(message))
    })?;
    let server = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || server::run(&messages, search))?;
    server.join().unwrap_or_else(|_| Err(io::Error::other("the server has panicked")))
}
