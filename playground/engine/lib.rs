//! The playground's engine: runs a program, and then shows the IR of a call before and after some overlays.
//!
//! `src/protocol.ts` has the types of the request and the reply.
#![cfg(target_family = "wasm")]

mod page;

use fourtrack::{Engine, Error, ErrorKind, Script};
use serde_json::{Value as Json, json};

const PROGRAM: &str = "program.jl";
const MEMORY_LIMIT: usize = 256 << 20;

fn answer(request: &Json) -> Json {
    let text = |name: &str| request[name].as_str().unwrap_or_default();
    let source = text("source");
    let mut engine = Engine::builder()
        .stdout(page::Stream::Output)
        .stderr(page::Stream::Error)
        .line_buffered(true)
        .clock(page::time)
        .seed(request["seed"].as_u64().unwrap_or_default())
        .memory_limit(MEMORY_LIMIT)
        .allow_exit()
        .build();
    let program = Script::new(PROGRAM, source);
    let error = match engine.run(program.clone()).and(engine.run_exit_hooks()) {
        // A check goes on past the first fault.
        Err(error) if error.kind() == ErrorKind::Syntax => Some(engine.check(program).err().unwrap_or(error)),
        ending => ending.err().filter(|error| error.exit_status() != Some(0)),
    };
    if let Some(error) = error {
        return json!({ "failure": { "report": error.to_string(), "marks": marks(&error, source) } });
    }
    let call = text("call").trim();
    if call.is_empty() {
        return json!({});
    }
    let reflection = match text("stage") {
        "lowered" => "@code_lowered",
        "typed" => "@code_typed",
        _ => "@code_typed optimize=true",
    };
    let before = format!("{reflection} {call}");
    let overlays = text("overlays").trim();
    let after = (!overlays.is_empty()).then(|| format!("@with {overlays}\n{before}\nend"));
    json!({ "before": listing(&mut engine, &before), "after": after.map(|code| listing(&mut engine, &code)) })
}

fn listing(engine: &mut Engine, code: &str) -> Json {
    let ir = engine.eval::<fourtrack::Value>(Script::new("call", code));
    match ir.and_then(|ir| engine.call::<String>("Base.string", (ir,))) {
        Ok(text) => json!({ "text": text, "isError": false }),
        Err(error) => json!({ "text": error.message(), "isError": true }),
    }
}

/// Where the faults lie in the source, in the UTF-16 units that the editor counts.
fn marks(error: &Error, source: &str) -> Vec<Json> {
    let position = |byte: usize| Some(source.get(..byte)?.encode_utf16().count());
    let mark = |diagnostic: &fourtrack::Diagnostic| {
        let bytes = &diagnostic.location.as_ref().filter(|location| location.file == PROGRAM)?.bytes;
        Some(json!({ "from": position(bytes.start)?, "to": position(bytes.end)?, "message": diagnostic.message }))
    };
    error.diagnostics().iter().filter_map(mark).collect()
}
