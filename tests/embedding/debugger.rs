//! A host that attaches the debugger to its engine.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};

use fourtrack::{DebugClient, Debugger, Engine, Script};
use serde_json::{Value, json};

struct Editor(PipeWriter, BufReader<PipeReader>);

impl Editor {
    /// Gives the body of the next message that has this value in this field.
    fn wait_for(&mut self, field: &str, value: &str) -> Value {
        loop {
            let header: Vec<String> = self.1.by_ref().lines().take(2).map(Result::unwrap).collect();
            let length = header[0].rsplit(' ').next().unwrap().parse().unwrap();
            let message: Value = serde_json::from_reader(self.1.by_ref().take(length)).unwrap();
            if message[field] == value {
                return message["body"].clone();
            }
        }
    }

    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let body = json!({"seq": 1, "type": "request", "command": command, "arguments": arguments}).to_string();
        write!(self.0, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        self.wait_for("command", command)
    }
}

const RULES: &str = "function total(price)\n    due = price + tax(price)\n    return due\nend\nprintln(total(10.0))\n";

#[test]
fn an_editor_stops_the_scripts_and_the_calls_of_a_sandboxed_engine() {
    let (requests, to_host) = io::pipe().unwrap();
    let (from_host, responses) = io::pipe().unwrap();
    let editor = std::thread::spawn(move || {
        let mut editor = Editor(to_host, BufReader::new(from_host));
        editor.ask("initialize", json!({}));
        editor.ask("attach", json!({}));
        editor.ask("setBreakpoints", json!({"source": {"path": "/game/rules.jl"}, "breakpoints": [{"line": 3}]}));
        editor.ask("configurationDone", json!({}));
        let mut seen = Vec::new();
        for command in ["continue", "disconnect"] {
            let thread = editor.wait_for("event", "stopped")["threadId"].clone();
            let frame = editor.ask("stackTrace", json!({"threadId": thread}))["stackFrames"][0].clone();
            let source = json!({"sourceReference": frame["source"]["sourceReference"]});
            assert_eq!(editor.ask("source", source)["content"], RULES);
            seen.push(editor.ask("evaluate", json!({"frameId": frame["id"], "expression": "due"}))["result"].clone());
            editor.ask(command, json!({"threadId": thread}));
        }
        seen
    });

    let mut engine = Engine::builder().capture_output().build();
    engine.register_fn("tax", |price: f64| price / 2.0);
    let definitions = engine.definitions();
    let debugger = Debugger::attach(&mut engine, DebugClient::new(requests, responses)).unwrap();
    debugger.run(&mut engine, Script::new("rules.jl", RULES)).unwrap();
    let total = engine.function::<(f64,), f64>("total").unwrap().under(debugger.overlay());
    assert_eq!(total.call(&mut engine, (2.0,)).unwrap(), 3.0);
    assert_eq!(editor.join().unwrap(), ["15.0", "3.0"]);

    // The editor has gone, and the host goes on.
    assert_eq!(total.call(&mut engine, (4.0,)).unwrap(), 6.0);
    debugger.finish(&mut engine, 0).unwrap();
    assert_eq!((engine.take_output(), engine.definitions()), ("15.0\n".to_owned(), definitions));
}

#[test]
fn limits_hold_under_the_debugger_and_leave_no_frames_behind() {
    let mut engine = Engine::builder().capture_output().fuel(5_000_000).build();
    let mut inputs = ["backtrace", "continue"].map(String::from).into_iter();
    let debugger = Debugger::at_prompt(&mut engine, move |_| inputs.next()).unwrap();
    let error = debugger.run(&mut engine, "spin() = while true end; spin()").unwrap_err();
    assert_eq!(error.kind(), fourtrack::ErrorKind::OutOfFuel);
    debugger.run(&mut engine, "@bp").unwrap();
    assert!(engine.take_output().ends_with("> [1] top-level scope at script:1\n"));
}
