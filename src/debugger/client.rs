//! The connection to a client of the Debug Adapter Protocol: it frames the messages, and numbers those that are sent.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::InterruptHandle;

const LENGTH_HEADER: &str = "content-length:";
const LONGEST_HEADER: u64 = 4 << 10;
const LONGEST_MESSAGE: u64 = 64 << 20;
/// How long a program that waits, or runs compiled code, may keep a client from ending it.
const GRACE: Duration = Duration::from_secs(1);
/// The same once the client has gone. It may have sent all its requests at once, and still read the output.
const GRACE_WITHOUT_CLIENT: Duration = Duration::from_secs(10);

/// An editor, or another client of the Debug Adapter Protocol. See [`Debugger::attach`](crate::Debugger::attach).
///
/// ```
/// let client = fourtrack::DebugClient::new(std::io::empty(), std::io::sink());
/// let engine = fourtrack::Engine::builder().stdout(client.stdout()).stderr(client.stderr()).build();
/// ```
pub struct DebugClient {
    input: Box<dyn Read + Send>,
    pub(super) outbox: Outbox,
}

impl DebugClient {
    /// A client whose requests come from `input`, such as a socket or standard input.
    ///
    /// ```
    /// let client = fourtrack::DebugClient::new(std::io::stdin(), std::io::stdout());
    /// ```
    pub fn new(input: impl Read + Send + 'static, output: impl Write + Send + 'static) -> DebugClient {
        DebugClient { input: Box::new(input), outbox: Outbox(Arc::new(Mutex::new((Box::new(output), 0)))) }
    }

    /// A stream for [`Builder::stdout`](crate::Builder::stdout), whose text the client shows.
    ///
    /// ```
    /// # use std::io::{self, Write};
    /// fourtrack::DebugClient::new(io::empty(), io::sink()).stdout().write_all(b"hello").unwrap();
    /// ```
    pub fn stdout(&self) -> impl Write + Send + use<> {
        OutputEvents { outbox: self.outbox.clone(), category: "stdout", unfinished: Vec::new() }
    }

    /// The same for [`Builder::stderr`](crate::Builder::stderr).
    ///
    /// ```
    /// # use std::io::{self, Write};
    /// fourtrack::DebugClient::new(io::empty(), io::sink()).stderr().write_all(b"oops").unwrap();
    /// ```
    pub fn stderr(&self) -> impl Write + Send + use<> {
        OutputEvents { outbox: self.outbox.clone(), category: "stderr", unfinished: Vec::new() }
    }

    /// Reads on a thread of its own. If there is a `program`, it is interrupted when it doesn't heed the client's end.
    pub(super) fn listen(self, program: Option<InterruptHandle>) -> io::Result<Receiver<Request>> {
        let (sender, requests) = channel();
        let read = move || forward(BufReader::new(self.input), sender, program);
        std::thread::Builder::new().name("fourtrack-debugger".into()).spawn(read).map(|_| requests)
    }
}

impl std::fmt::Debug for DebugClient {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("DebugClient").finish_non_exhaustive()
    }
}

pub(super) struct Request {
    pub text: String,
    /// Dropping this tells the reader that the request has been taken.
    _receipt: Sender<()>,
}

fn forward(mut input: impl BufRead, requests: Sender<Request>, program: Option<InterruptHandle>) {
    while let Ok(Some(text)) = read_message(&mut input) {
        let may_end_program = text.contains("\"disconnect\"") || text.contains("\"terminate\"");
        let (receipt, taken) = channel();
        if requests.send(Request { text, _receipt: receipt }).is_err() {
            return;
        }
        if let Some(program) = program.as_ref().filter(|_| may_end_program)
            && taken.recv_timeout(GRACE) == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
        {
            program.interrupt();
        }
    }
    drop(requests);
    if let Some(program) = program {
        std::thread::sleep(GRACE_WITHOUT_CLIENT);
        program.interrupt();
    }
}

/// Skips whatever is no header with a length, so a malformed message costs no later one.
fn read_message(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(LONGEST_HEADER).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once(LENGTH_HEADER) {
            length = number.trim().parse().ok().filter(|&length| length <= LONGEST_MESSAGE);
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body)?;
            return Ok(Some(String::from_utf8_lossy(&body).into_owned()));
        }
    }
}

/// The stream to the client, and the number of the last message.
#[derive(Clone)]
pub(super) struct Outbox(Arc<Mutex<(Box<dyn Write + Send>, u64)>>);

impl Outbox {
    fn lock(&self) -> MutexGuard<'_, (Box<dyn Write + Send>, u64)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sends a JSON object, with `seq` as its first member. If the client has gone, the reader finds that out.
    pub fn send(&self, object: &str) {
        let (output, count) = &mut *self.lock();
        *count += 1;
        let body = format!("{{\"seq\":{count},{}", object.strip_prefix('{').unwrap_or(object));
        let message = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        output.write_all(message.as_bytes()).and_then(|()| output.flush()).ok();
    }
}

struct OutputEvents {
    outbox: Outbox,
    category: &'static str,
    /// The first bytes of a character whose others are still to come.
    unfinished: Vec<u8>,
}

impl Write for OutputEvents {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut whole = [&self.unfinished, bytes].concat();
        let last = whole.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        let is_unfinished = std::str::from_utf8(last).is_err_and(|error| error.error_len().is_none());
        self.unfinished = whole.split_off(whole.len() - if is_unfinished { last.len() } else { 0 });
        if !whole.is_empty() {
            let body = format!(r#"{{"category":"{}","output":"{}"}}"#, self.category, escaped(&whole));
            self.outbox.send(&format!(r#"{{"type":"event","event":"output","body":{body}}}"#));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The inside of a JSON string. This is all the JSON that is written in Rust, and hosts shouldn't build a crate for it.
fn escaped(bytes: &[u8]) -> String {
    let mut text = String::new();
    for character in String::from_utf8_lossy(bytes).chars() {
        match character {
            '"' | '\\' | ..' ' => text += &format!("\\u{:04x}", u32::from(character)),
            _ => text.push(character),
        }
    }
    text
}
