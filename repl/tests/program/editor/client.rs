//! A client of the language server, which the tests and the benchmark share.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

/// Only ends a test that hangs.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub server: Child,
    incoming: Receiver<Value>,
    /// The notifications that have come while the client has waited for something else.
    pub unread: Vec<Value>,
    /// The last number that a request or a version of a document has had.
    count: i64,
}

pub fn uri(path: &Path) -> String {
    let path = path.to_str().unwrap().replace('\\', "/");
    let escaped =
        |byte: u8| if byte > b' ' && byte.is_ascii() { char::from(byte).into() } else { format!("%{byte:02X}") };
    format!("file:///{}", path.trim_start_matches('/').bytes().map(escaped).collect::<String>())
}

fn read_message(input: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    input.read_line(&mut header).and_then(|_| input.read_line(&mut header)).ok()?;
    let length = header.trim().strip_prefix("Content-Length: ")?.parse().unwrap();
    Some(serde_json::from_reader(input.take(length)).unwrap())
}

impl Client {
    pub fn start(mut command: Command) -> Client {
        let mut server = command.arg("--lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = channel();
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));
        Client { server, incoming, unread: Vec::new(), count: 0 }
    }

    pub fn initialize(&mut self, root: &Path, options: Value) -> Value {
        let params = json!({ "rootUri": uri(root), "capabilities": {}, "initializationOptions": options });
        let response = self.request("initialize", params);
        self.notify("initialized", json!({}));
        response
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: impl AsRef<[u8]>) {
        self.write(&[format!("Content-Length: {}\r\n\r\n", body.as_ref().len()).as_bytes(), body.as_ref()].concat());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// Gives the whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string());
        self.wait_for(|message| message["id"] == id)
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(at);
            }
            self.unread.push(self.incoming.recv_timeout(PATIENCE).expect("the server has ended, or hangs"));
        }
    }

    /// Gives the document's diagnostics.
    pub fn open(&mut self, uri: &str, text: &str) -> Vec<Value> {
        self.count += 1;
        let document = json!({ "uri": uri, "languageId": "julia", "version": self.count, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.diagnostics_of(self.count)
    }

    /// Gives the document's diagnostics.
    pub fn change(&mut self, uri: &str, changes: Value) -> Vec<Value> {
        self.count += 1;
        let document = json!({ "uri": uri, "version": self.count });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
        self.diagnostics_of(self.count)
    }

    fn diagnostics_of(&mut self, version: i64) -> Vec<Value> {
        let message = self.wait_for(|message| message["params"]["version"] == version);
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}

/// A change of the text between two positions, each a line and a column.
pub fn replacement(start: (usize, usize), end: (usize, usize), text: &str) -> Value {
    let [start, end] = [start, end].map(|(line, character)| json!({ "line": line, "character": character }));
    json!({ "range": { "start": start, "end": end }, "text": text })
}
