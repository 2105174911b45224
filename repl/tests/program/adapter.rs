//! The debug adapter, over its protocol.

use std::collections::VecDeque;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fourtrack;

/// Only ends a test that hangs.
const PATIENCE: Duration = Duration::from_secs(120);

struct Client {
    adapter: Child,
    folder: TempDir,
    messages: Receiver<Value>,
    /// Those that came while the client waited for a response.
    events: VecDeque<Value>,
    output: String,
    sent: u64,
}

fn read_message(input: &mut impl BufRead) -> Option<Value> {
    let header = input.lines().next()?.unwrap();
    let length: u64 = header.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    assert_eq!(input.lines().next()?.unwrap(), "");
    Some(serde_json::from_reader(input.take(length)).unwrap())
}

impl Client {
    /// The program is `main.jl`.
    fn start(program: &str) -> Client {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("main.jl"), program).unwrap();
        let mut adapter = fourtrack().arg("--dap").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(adapter.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));
        let mut client = Client { adapter, folder, messages, events: VecDeque::new(), output: String::new(), sent: 0 };
        assert_eq!(client.ask("initialize", json!({"adapterID": "fourtrack"}))["supportsConditionalBreakpoints"], true);
        client.event("initialized");
        client
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().to_owned()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.adapter.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, body: &[u8]) {
        self.write(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    #[track_caller]
    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).expect("the adapter should answer");
        if message["event"] == "output" && message["body"]["category"] != "console" {
            self.output += message["body"]["output"].as_str().unwrap();
        }
        message
    }

    #[track_caller]
    fn response(&mut self, command: &str, arguments: Value) -> Value {
        self.sent += 1;
        let request = json!({"seq": self.sent, "type": "request", "command": command, "arguments": arguments});
        self.send(request.to_string().as_bytes());
        loop {
            match self.receive() {
                response if response["request_seq"] == self.sent => return response,
                event => self.events.push_back(event),
            }
        }
    }

    #[track_caller]
    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let response = self.response(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].clone()
    }

    #[track_caller]
    fn refusal(&mut self, command: &str, arguments: Value) -> String {
        let response = self.response(command, arguments);
        assert_eq!(response["success"], false, "{response}");
        response["message"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn event(&mut self, name: &str) -> Value {
        loop {
            let event = self.events.pop_front().unwrap_or_else(|| self.receive());
            if event["event"] == name {
                return event["body"].clone();
            }
            assert_eq!(event["event"], "output", "expected {name} after {:?}", self.output);
        }
    }

    fn set_breakpoints(&mut self, file: &str, breakpoints: Value) -> Value {
        let source = json!({"path": self.path(file)});
        self.ask("setBreakpoints", json!({"source": source, "breakpoints": breakpoints}))["breakpoints"].clone()
    }

    fn launch(&mut self, mut settings: Value) {
        settings["program"] = self.path("main.jl").into();
        self.ask("launch", settings);
        self.ask("configurationDone", json!({}));
    }

    /// Waits for a stop, and gives its frames.
    #[track_caller]
    fn stopped(&mut self, reason: &str) -> Vec<Value> {
        let stop = self.event("stopped");
        assert_eq!(stop["reason"], reason);
        self.ask("stackTrace", json!({"threadId": stop["threadId"]}))["stackFrames"].as_array().unwrap().clone()
    }

    #[track_caller]
    fn step(&mut self, command: &str) -> String {
        self.ask(command, json!({"threadId": 1}));
        places(&self.stopped("step"))
    }

    fn expand(&mut self, parent: &Value) -> Vec<Value> {
        let arguments = json!({"variablesReference": parent["variablesReference"]});
        self.ask("variables", arguments)["variables"].as_array().unwrap().clone()
    }

    fn locals(&mut self, frame: &Value) -> Vec<Value> {
        let scopes = self.ask("scopes", json!({"frameId": frame["id"]}));
        self.expand(&scopes["scopes"][0])
    }

    fn evaluate(&mut self, frame: &Value, code: &str) -> Value {
        self.ask("evaluate", json!({"frameId": frame["id"], "expression": code}))
    }

    /// Waits for the program's end, and gives its status and its output.
    #[track_caller]
    fn ended(mut self) -> (i64, String) {
        let status = self.event("exited")["exitCode"].as_i64().unwrap();
        self.event("terminated");
        self.ask("disconnect", json!({}));
        assert!(self.adapter.wait().unwrap().success());
        (status, std::mem::take(&mut self.output))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.adapter.kill().and_then(|()| self.adapter.wait()).ok();
    }
}

fn places(frames: &[Value]) -> String {
    let place = |frame: &Value| format!("{}:{}", frame["name"].as_str().unwrap(), frame["line"]);
    frames.iter().map(place).collect::<Vec<_>>().join(", ")
}

fn shown(variables: &[Value]) -> String {
    let text = |it: &Value| format!("{}={}", it["name"].as_str().unwrap(), it["value"].as_str().unwrap());
    variables.iter().map(text).collect::<Vec<_>>().join(" ")
}

const ORDERS: &str = "\
struct Order
    items::Vector{Int}
    notes::Dict{String,String}
end

function total(order; tax = 1)
    sum = 0
    for item in order.items
        sum += price(item)
    end
    return sum + tax
end

price(item) = 10item

println(total(Order([1, 2, 3], Dict(\"𝄞\" => \"🎵\"))), ARGS, \"\\t🎵\\\"\")
";

#[test]
fn stops_looks_and_steps_in_a_file_with_crlf() {
    let mut client = Client::start(&ORDERS.replace('\n', "\r\n"));
    let set =
        client.set_breakpoints("main.jl", json!([{"line": 9, "condition": "item == 2"}, {"line": 5}, {"line": 99}]));
    let lines: Vec<_> = set.as_array().unwrap().iter().map(|it| json!([it["line"], it["verified"]])).collect();
    assert_eq!(json!(lines), json!([[9, true], [7, true], [99, false]]));
    client.launch(json!({"args": ["a b"]}));
    assert_eq!(places(&client.stopped("breakpoint")), "total:7, top-level scope:16");
    client.ask("continue", json!({"threadId": 1}));

    let frames = client.stopped("breakpoint");
    assert_eq!(frames[0]["source"]["path"], client.path("main.jl"));
    let locals = client.locals(&frames[0]);
    assert_eq!(shown(&locals[1..]), "tax=1 sum=10 item=2");
    let fields = client.expand(&locals[0]);
    assert_eq!(shown(&client.expand(&fields[0])), "[1]=1 [2]=2 [3]=3");
    assert_eq!(shown(&client.expand(&fields[1])), "\"𝄞\"=\"🎵\"");
    let page = json!({"variablesReference": fields[0]["variablesReference"], "start": 2, "count": 5});
    assert_eq!(client.ask("variables", page)["variables"][0]["name"], "[3]");
    assert_eq!(client.evaluate(&frames[0], "price(item) + sum")["result"], "30");
    assert!(client.refusal("evaluate", json!({"frameId": frames[1]["id"], "expression": "item"})).contains("UndefVar"));

    assert_eq!(client.step("stepIn"), "price:14, total:9, top-level scope:16");
    assert_eq!(client.step("stepOut"), "total:9, top-level scope:16");
    assert_eq!(client.step("next"), "total:8, top-level scope:16");
    client.set_breakpoints("main.jl", json!([{"line": 11}]));
    client.ask("continue", json!({"threadId": 1}));
    assert_eq!(places(&client.stopped("breakpoint")), "total:11, top-level scope:16");
    client.ask("continue", json!({"threadId": 1}));
    assert_eq!(client.ended(), (0, "61[\"a b\"]\t🎵\"\n".to_owned()));
}

#[test]
fn stops_on_entry_and_in_a_task_of_an_included_file() {
    let mut client = Client::start("include(\"jobs.jl\")\nprintln(fetch(@async job(4)))\nexit(3)\n");
    fs::write(client.path("jobs.jl"), "function job(n)\n    yield()\n    return n + 1\nend\n").unwrap();
    client.launch(json!({"stopOnEntry": true}));
    assert_eq!(places(&client.stopped("entry")), "top-level scope:1");
    client.ask("setFunctionBreakpoints", json!({"breakpoints": [{"name": "job"}]}));
    client.ask("continue", json!({"threadId": 1}));
    let frames = client.stopped("function breakpoint");
    assert_eq!(frames[0]["source"]["path"], client.path("jobs.jl"));
    assert_eq!(client.ask("threads", json!({}))["threads"].as_array().unwrap().len(), 2);
    let main = client.ask("stackTrace", json!({"threadId": 1}));
    assert_eq!(places(main["stackFrames"].as_array().unwrap()), "top-level scope:2");
    assert!(client.step("next").starts_with("job:3"));
    client.ask("continue", json!({"threadId": 1}));
    assert_eq!(client.ended(), (3, "5\n".to_owned()));
}

#[test]
fn stops_at_the_exceptions_that_it_is_asked_to() {
    let program = "root(x) = sqrt(x)\ntry root(-1.0) catch end\nroot(-2.0)\n";
    for (filters, stops) in
        [(json!([]), &[][..]), (json!(["uncaught"]), &["-2.0"]), (json!(["all"]), &["-1.0", "-2.0"])]
    {
        let mut client = Client::start(program);
        client.ask("setExceptionBreakpoints", json!({"filters": filters}));
        client.launch(json!({}));
        for x in stops {
            let frames = client.stopped("exception");
            assert_eq!(shown(&client.locals(&frames[0])[..1]), format!("x={x}"));
            assert_eq!(client.ask("exceptionInfo", json!({"threadId": 1}))["exceptionId"], "DomainError");
            client.ask("continue", json!({"threadId": 1}));
        }
        let (status, output) = client.ended();
        assert!(status == 1 && output.starts_with("error: DomainError"), "{output}");
    }
}

#[test]
fn pauses_a_hot_loop_and_takes_breakpoints_while_it_runs() {
    let program = "\
bump(n) = n + 1
function spin()
    n = 0
    while true
        n = bump(n)
        n == 1_000_000 && println(\"hot\")
    end
end
spin()
";
    let mut client = Client::start(program);
    client.launch(json!({}));
    client.event("output");
    assert!(client.refusal("stackTrace", json!({"threadId": 1})).contains("not stopped"));
    client.ask("pause", json!({"threadId": 1}));
    let frames = client.stopped("pause");
    assert_eq!(client.evaluate(&frames[0], "n >= 1_000_000")["result"], "true");
    client.ask("continue", json!({"threadId": 1}));
    client.set_breakpoints("main.jl", json!([{"line": 1}]));
    assert_eq!(places(&client.stopped("breakpoint")), "bump:1, spin:5, top-level scope:9");
    client.ask("terminate", json!({}));
    assert_eq!(client.ended(), (0, "hot\n".to_owned()));
}

#[test]
fn a_client_that_leaves_ends_the_program() {
    for program in ["println(1); while true end", "println(1); sleep(1000)"] {
        let mut client = Client::start(program);
        client.launch(json!({}));
        client.event("output");
        client.ask("disconnect", json!({}));
        assert!(client.adapter.wait().unwrap().success());
    }
    let mut client = Client::start("@bp\nwhile true end");
    client.launch(json!({}));
    client.stopped("breakpoint");
    client.adapter.stdin.take();
    assert!(client.adapter.wait().unwrap().success());
}

#[test]
fn malformed_messages_and_broken_files_do_not_end_it() {
    let mut client = Client::start("f(x) = (\n");
    client.write(b"noise\r\n\r\nContent-Length: many\r\n\r\n{}Content-Length: 99999999999999\r\n\r\n");
    let deep = "[".repeat(100_000);
    for body in [&b""[..], b"{", b"[1]", b"\xff\xfe", br#"{"seq": 1, "command": 5}"#, deep.as_bytes()] {
        client.send(body);
    }
    assert!(client.refusal("dance", json!({})).contains("not supported"));
    assert!(client.refusal("launch", json!(7)).contains("must be an object"));
    assert!(client.refusal("launch", json!({"program": 7})).contains("`program` can't be 7"));
    assert!(client.refusal("launch", json!({"program": "missing.jl"})).contains("no file missing.jl"));
    assert!(client.refusal("setBreakpoints", json!({})).contains("`source` is missing"));
    assert!(client.refusal("next", json!({})).contains("not stopped"));
    let set = client.set_breakpoints("main.jl", json!([{"line": 1, "condition": "x +"}, {"line": -1}, "first"]));
    assert!(set.as_array().unwrap().iter().all(|it| it["verified"] == false), "{set}");
    assert_eq!(client.set_breakpoints("gone.jl", json!([{"line": 1}]))[0]["verified"], false);
    client.launch(json!({}));
    let (status, output) = client.ended();
    assert!(status == 1 && output.contains("ParseError"), "{output}");
}

#[test]
fn values_that_misbehave_do_not_end_it() {
    let program = "\
mutable struct Node; next::Node; Node() = new(); end
struct Rude end
Base.show(::IO, ::Rude) = error()
f(node, rude, big, holes) = @bp
f(Node(), Rude(), 1:10^15, Vector{String}(undef, 1))
write(stdout, 0xff, 0xf0, 0x9f); flush(stdout); write(stdout, 0x8e, 0xb5, '\\n')
println(eof(stdin))
";
    let mut client = Client::start(program);
    client.launch(json!({}));
    let frames = client.stopped("breakpoint");
    let locals = client.locals(&frames[0]);
    assert_eq!(shown(&client.expand(&locals[0])), "next=#undef");
    assert!(locals[1]["value"].as_str().unwrap().contains("has thrown"));
    assert_eq!(client.expand(&locals[2]).len(), 1001);
    assert_eq!(shown(&client.expand(&locals[3])), "[1]=#undef");
    assert!(client.refusal("variables", json!({"variablesReference": 9999})).contains("unknown"));
    assert!(client.refusal("scopes", json!({"frameId": locals[0]["variablesReference"]})).contains("unknown"));
    assert_eq!(client.evaluate(&frames[0], "\"\\xff\"")["type"], "String");
    assert!(client.refusal("evaluate", json!({"expression": "error(\"\\xff\")"})).contains('\u{fffd}'));
    client.ask("continue", json!({"threadId": 1}));
    assert_eq!(client.ended(), (0, "\u{fffd}🎵\ntrue\n".to_owned()));
}
