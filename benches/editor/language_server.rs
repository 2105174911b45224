//! How soon the language server has the diagnostics of a file of 2,000 lines, and its memory over 10,000 edits.
//! It reads `/proc`, and so needs Linux.
//!
//!     cargo bench --bench language_server [EDITS]

#[path = "../../repl/tests/program/editor/client.rs"]
mod client;

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::{Value, json};

use self::client::{Client, replacement, uri};

const LINES: usize = 2_000;
const STARTS: usize = 21;
const EDITS: usize = 10_000;
/// It is typed and deleted again, letter by letter, so most versions of the file have a fault.
const TYPED: &str = "    println(\"total: \", sum(item.price for item in items), NUMBER)";

/// Twenty-five lines, in which `_N` stands for a number that makes the names new.
const SECTION: &str = r#"
"An item of an order."
struct Item_N
    name::String
    price::Float64
end

"Sums up the items that cost at least so much."
function report_N(io::IO, items::Vector{Item_N}; least = 0.0)
    @assert least >= 0 "the bound must not be negative"
    totals = Dict{String,Float64}()
    for item in sort(items; by = item -> item.price, rev = true)
        if item.price >= least && occursin(r"^\w+$", item.name)
            totals[item.name] = get(totals, item.name, 0.0) + item.price
        elseif isempty(item.name)
            @warn "an item has no name" item
        end
    end
    foreach(collect(totals)) do (name, total)
        @printf(io, "%-12s %8.2f\n", name, total)
    end
    return "$(length(totals)) of $(length(items))"
end

const SAMPLE_N = [Item_N("item$i", 1.5i) for i in 1:10 if isodd(i)]
"#;

fn main() {
    let edits = env::args().find_map(|arg| arg.parse().ok()).unwrap_or(EDITS);
    let sections = (0..LINES / SECTION.lines().count()).map(|number| SECTION.replace("_N", &format!("_{number}")));
    let text = format!("using Printf\n{}", sections.collect::<String>());
    let root = tempfile::tempdir().unwrap();

    let mut times: Vec<Duration> = (0..STARTS).map(|_| start(root.path(), &text).1).collect();
    println!("{} lines", text.lines().count());
    print_times("from the start to the first diagnostics", &mut times);

    let (mut client, _) = start(root.path(), &text);
    let document = uri(&root.path().join("main.jl"));
    let line = LINES / 2 + 11;
    client.change(&document, json!([replacement((line, 0), (line, 0), "\n")]));
    let mut times = Vec::new();
    let mut typed = String::new();
    for edit in 0..edits {
        let column = edit % (TYPED.len() + 1);
        let change = if column == 0 {
            // Each round has a name that the server has never seen.
            typed = TYPED.replace("NUMBER", &format!("n{edit:05}"));
            replacement((line, 0), (line, 2 * TYPED.len()), "")
        } else {
            replacement((line, column - 1), (line, column - 1), &typed[column - 1..column])
        };
        let begun = Instant::now();
        client.change(&document, json!([change]));
        times.push(begun.elapsed());
        if edit % 10 == 0 {
            let position = json!({ "line": line, "character": column });
            client.request(
                "textDocument/completion",
                json!({ "textDocument": { "uri": document }, "position": position }),
            );
        }
        if (edit + 1) % edits.div_ceil(10) == 0 {
            println!("after {:>6} edits: {} resident", edit + 1, resident(&client));
        }
    }
    print_times("from an edit to its diagnostics", &mut times);
}

/// Starts a server and opens the text, which has no fault.
fn start(root: &Path, text: &str) -> (Client, Duration) {
    let begun = Instant::now();
    let mut client = Client::start(Command::new(env!("CARGO_BIN_EXE_fourtrack")));
    client.initialize(root, Value::Null);
    assert_eq!(client.open(&uri(&root.join("main.jl")), text), [Value::Null; 0]);
    (client, begun.elapsed())
}

fn print_times(what: &str, times: &mut [Duration]) {
    times.sort();
    println!("{what}: {:.1?} median, {:.1?} at most", times[times.len() / 2], times[times.len() - 1]);
}

fn resident(client: &Client) -> String {
    let status = fs::read_to_string(format!("/proc/{}/status", client.server.id())).unwrap();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap().trim().to_owned()
}
