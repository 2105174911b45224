//! The language server, over its protocol. In a text, `‸` marks the cursor.

mod client;
mod diagnostics;
mod navigation;
mod protocol;
mod writing;

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use self::client::{Client, uri};

/// A workspace, and a server for it.
struct Editor {
    client: Client,
    root: TempDir,
}

impl Editor {
    fn new() -> Editor {
        Editor::with_files(&[])
    }

    /// The folder `shelf` is on the load path, and `depot` is the depot.
    fn with_files(files: &[(&str, &str)]) -> Editor {
        let root = tempfile::Builder::new().prefix("a é").tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut command = crate::fourtrack();
        command.env("JULIA_LOAD_PATH", root.path().join("shelf")).env("JULIA_DEPOT_PATH", root.path().join("depot"));
        command.env_remove("JULIA_PROJECT");
        let mut client = Client::start(command);
        client.initialize(root.path(), json!({ "definitions": ["api/host.jl"] }));
        Editor { client, root }
    }

    fn uri(&self, name: &str) -> String {
        uri(&self.root.path().join(name))
    }

    /// Opens a document, and gives each diagnostic as its range and its message.
    fn open(&mut self, name: &str, text: &str) -> Vec<String> {
        summaries(&self.client.open(&self.uri(name), text))
    }

    /// Opens a document, and gives the response to a request at its cursor.
    fn respond(&mut self, method: &str, name: &str, text: &str, mut params: Value) -> Value {
        let (before, after) = text.split_once('‸').unwrap();
        self.open(name, &[before, after].concat());
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["position"] = json!({ "line": before.matches('\n').count(), "character": character });
        self.client.request(&format!("textDocument/{method}"), params)
    }

    #[track_caller]
    fn ask(&mut self, method: &str, text: &str) -> Value {
        let response = self.respond(method, "main.jl", text, json!({ "context": context(method) }));
        assert_eq!(response["error"], Value::Null);
        response["result"].clone()
    }

    /// Each location as its file's name and its range.
    fn places(&self, locations: &Value) -> Vec<String> {
        let place = |location: &Value| {
            let name = location["uri"].as_str().unwrap().strip_prefix(&self.uri("")).unwrap();
            format!("{name} {}", range(&location["range"]))
        };
        locations.as_array().into_iter().flatten().map(place).collect()
    }
}

fn context(method: &str) -> Value {
    if method == "references" { json!({ "includeDeclaration": true }) } else { Value::Null }
}

/// As `line:column-column`, counted from 0.
fn range(range: &Value) -> String {
    format!("{}:{}-{}", range["start"]["line"], range["start"]["character"], range["end"]["character"])
}

fn summaries(diagnostics: &[Value]) -> Vec<String> {
    diagnostics.iter().map(|it| format!("{} {}", range(&it["range"]), it["message"].as_str().unwrap())).collect()
}

/// Each text must start with its pattern's first word, and have the rest of the pattern.
#[track_caller]
fn assert_fit(texts: &[String], patterns: &[&str]) {
    let fits = |(text, pattern): (&String, &&str)| {
        pattern.split_once(' ').is_some_and(|(start, rest)| text.starts_with(start) && text.contains(rest))
    };
    assert!(texts.len() == patterns.len() && texts.iter().zip(patterns).all(fits), "{texts:#?}");
}

/// The stub of a host with a type and a function.
fn host_definitions() -> String {
    /// A thing on the stage.
    #[derive(fourtrack::HostType, Clone)]
    struct Sprite {
        pub width: f64,
    }
    let mut engine = fourtrack::Engine::new();
    engine.register_fn("spawn_sprite", |width: f64| Sprite { width }).doc("Puts a sprite on the stage.");
    engine.definitions()
}
