//! The server's life, and input that must not end it.

use serde_json::{Value, json};

use super::client::{Client, replacement};
use super::{Editor, assert_fit, context, summaries};

const POSITIONAL_REQUESTS: [&str; 7] =
    ["completion", "hover", "signatureHelp", "definition", "references", "documentHighlight", "documentSymbol"];

fn code(response: &Value) -> i64 {
    response["error"]["code"].as_i64().unwrap()
}

#[test]
fn starts_and_ends_as_the_protocol_says() {
    let mut client = Client::start(crate::fourtrack());
    assert_eq!(code(&client.request("shutdown", Value::Null)), -32002);
    let response = client.request("initialize", json!({ "capabilities": { "textDocument": 1 } }));
    assert_eq!(response["result"]["capabilities"]["textDocumentSync"]["change"], 2);
    assert_fit(&summaries(&client.open("untitled:Untitled-1", "nope")), &["0:0-4 `nope`"]);
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": "untitled:Untitled-1" } }));
    client.wait_for(|message| message["params"]["diagnostics"] == json!([]));
    assert_eq!(client.request("shutdown", Value::Null)["error"], Value::Null);
    assert_eq!(code(&client.request("workspace/symbol", json!({ "query": "" }))), -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(0));

    let mut editor = Editor::new();
    assert_eq!(editor.client.server.wait().unwrap().code(), Some(1));
}

#[test]
fn malformed_messages_are_refused() {
    let mut editor = Editor::new();
    let client = &mut editor.client;
    let deep = "[".repeat(100_000);
    for (body, expected) in [
        (&b"{\"id\": 1, "[..], -32700),
        (b"", -32700),
        (b"\"\xff\"", -32700),
        (deep.as_bytes(), -32700),
        (b"[1, 2]", -32600),
        (b"{\"id\": 1.5, \"method\": \"shutdown\"}", -32600),
        (b"{\"id\": \"a\", \"method\": 3}", -32600),
        (b"{\"id\": \"b\", \"method\": \"textDocument/formatting\"}", -32601),
        (b"{\"id\": \"c\", \"method\": \"textDocument/hover\", \"params\": {\"position\": -1}}", -32602),
    ] {
        client.send(body);
        assert_eq!(code(&client.wait_for(|message| message["error"].is_object())), expected);
    }
    for headers in ["Content-Length: many\r\n\r\n{}", "Content-Length: 99999999999999\r\n\r\n", "Hello\r\n\r\n"] {
        client.write(headers.as_bytes());
        assert_eq!(code(&client.wait_for(|message| message["error"].is_object())), -32700);
    }
    client.notify("$/unknown", json!([1]));
    client.notify("textDocument/didOpen", json!({ "textDocument": 1 }));
    client.notify(
        "textDocument/didChange",
        json!({ "textDocument": { "uri": "a:b", "version": 1 }, "contentChanges": [] }),
    );
    client.wait_for(|message| message["params"]["message"] == "a:b is not open");
    assert_fit(&editor.open("main.jl", "nope"), &["0:0-4 `nope`"]);
}

#[test]
fn positions_outside_the_text_mean_its_nearest_place() {
    let mut editor = Editor::new();
    let uri = editor.uri("main.jl");
    editor.open("main.jl", "😀 = 1\r\nb = 2");
    let mut change = |change| summaries(&editor.client.change(&uri, json!([change])));
    assert_fit(&change(replacement((0, 99), (0, 99), "x")), &["0:6-7 `x`"]);
    assert_fit(&change(replacement((99, 0), (4_000_000_000, 7), "y")), &["0:6-7 `x`", "1:5-6 `y`"]);
    assert_fit(&change(replacement((1, 6), (0, 1), "z")), &["0:0-1 `z`"]);
    for method in POSITIONAL_REQUESTS {
        for uri in [&uri, "file:///no/such/file.jl"] {
            let position = json!({ "line": 7, "character": 4_000_000_000_u32 });
            let params = json!({ "textDocument": { "uri": uri }, "position": position, "context": context(method) });
            assert_eq!(editor.client.request(&format!("textDocument/{method}"), params)["error"], Value::Null);
        }
    }
}

#[test]
fn huge_and_deep_files_are_answered() {
    let mut editor = Editor::new();
    let texts = [
        format!("{}x‸", "(".repeat(20_000)),
        format!("{}x‸{}", "f(".repeat(990), ")".repeat(990)),
        format!("{}x‸\n{}", "module M\n".repeat(990), "end\n".repeat(990)),
        format!("x = (a = 1,)\nx{}‸", ".a".repeat(4_900)),
        format!("{}x‸", "x -> ".repeat(4_900)),
        format!("x‸{}", " - 1".repeat(30_000)),
        format!("{}‸", "these are words\n".repeat(500)),
    ];
    for text in texts {
        for method in ["completion", "references", "documentSymbol"] {
            editor.ask(method, &text);
        }
    }
    assert_fit(&editor.open("main.jl", &"x = 1\n".repeat(1 << 20)), &["0:0-0 larger than 4 MiB"]);
}

#[test]
fn each_stage_of_typing_a_program_is_answered() {
    let text = "using Printf\n\"𝑑\"\nstruct P{T} <: Real x::T end\nfunction f(p::P; k = 1)\n  for (a, b) in p.x\n    \
                @printf(\"%d $(a)\", b')\n  end\nend\nmacro m(e) :($e) end";
    let mut editor = Editor::new();
    for (at, _) in text.char_indices() {
        let method = POSITIONAL_REQUESTS[at % POSITIONAL_REQUESTS.len()];
        editor.ask(method, &format!("{}‸", &text[..at]));
    }
    assert!(editor.client.unread.iter().all(|message| message["method"] != "window/logMessage"));
}
