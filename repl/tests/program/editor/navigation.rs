//! Definitions, references, renaming and symbols.

use serde_json::{Value, json};

use super::{Editor, range};

const UUID: &str = "7876af07-990d-54b4-ab0e-23690620f79a";

impl Editor {
    fn find(&mut self, method: &str, text: &str) -> Vec<String> {
        let locations = self.ask(method, text);
        self.places(&locations)
    }

    /// The text of a document in ASCII after the renaming, or why that is refused.
    fn renamed(&mut self, text: &str, name: &str) -> String {
        let response = self.respond("rename", "main.jl", text, json!({ "newName": name }));
        let Some(edits) = response["result"]["changes"][self.uri("main.jl")].as_array() else {
            return response["error"]["message"].as_str().unwrap().to_owned();
        };
        let mut lines: Vec<String> = text.replace('‸', "").lines().map(str::to_owned).collect();
        for edit in edits.iter().rev() {
            let number = |edge: &str, part: &str| edit["range"][edge][part].as_u64().unwrap() as usize;
            let columns = number("start", "character")..number("end", "character");
            lines[number("start", "line")].replace_range(columns, edit["newText"].as_str().unwrap());
        }
        lines.join("\n")
    }
}

#[test]
fn definitions_heed_the_rules_of_scope() {
    let mut editor = Editor::new();
    for (text, expected) in [
        ("x = 1\nf(x) = ‸x", &["1:2-3"][..]),
        ("x = 1\nf(y) = ‸x\nx = 2", &["0:0-1"]),
        ("function f()\n    g() = (n = 2; ‸n)\n    n = 1\nend", &["1:11-12"]),
        ("function f()\n    global n = 1\nend\n‸n", &["1:11-12"]),
        ("x = 1\nlet x = ‸x\nend", &["0:0-1"]),
        ("f(x::‸T) where {T} = [x for x in x]", &["0:15-16"]),
        ("f() = 1\r\n\"😀\"; f(a) = 2\r\n‸f(", &["0:0-1", "1:6-7"]),
        ("macro m() end\n@‸m", &["0:6-7"]),
        ("module A\nexport f\nf() = 1\nend\nf(x) = 2\nA.‸f()", &["2:0-1"]),
        ("module A\nf() = 1\nmodule B\nimport ..A: f as g\n‸g()\nend\nend", &["1:0-1"]),
        ("import Base: show\nshow(io, x) = 1\nBase.show(x) = 2\n‸show", &["1:0-4", "2:5-9"]),
        ("import .A: a\nmodule A\nimport ..a\nend\n‸a", &[]),
    ] {
        let expected: Vec<String> = expected.iter().map(|range| format!("main.jl {range}")).collect();
        assert_eq!(editor.find("definition", text), expected, "{text}");
    }
}

#[test]
fn definitions_are_found_in_includes_and_packages() {
    let package = |name: &str| format!("module {name}\nexport tool\ninclude(\"tool.jl\")\nend");
    let manifest = format!(
        "manifest_format = \"2.0\"\n[[deps.Near]]\nuuid = \"{}\"\npath = \"vendor/Near\"\n\
         [[deps.Example]]\nuuid = \"{UUID}\"\ngit-tree-sha1 = \"46e44e869b4d90b96bd8ed1fdcf32244fddfb6cc\"",
        UUID.replace('7', "1"),
    );
    let mut editor = Editor::with_files(&[
        ("Project.toml", &format!("[deps]\nNear = \"{}\"\nExample = \"{UUID}\"", UUID.replace('7', "1"))),
        ("Manifest.toml", &manifest),
        ("lib/parts.jl", "include(\"more.jl\")\ninclude(\"parts.jl\")"),
        ("lib/more.jl", "\u{feff}helper() = 1"),
        ("vendor/Near/src/Near.jl", &package("Near")),
        ("vendor/Near/src/tool.jl", "tool() = 1"),
        ("depot/packages/Example/aqsx3/src/Example.jl", "module Example\nhello() = 1\nend"),
        ("shelf/Deep/src/Deep.jl", &package("Deep")),
        ("shelf/Deep/src/tool.jl", "using Flat: tool"),
        ("shelf/Flat.jl", "module Flat\ntool() = 1\nend"),
    ]);
    for (text, expected) in [
        ("include(joinpath(@__DIR__, \"lib\", \"parts.jl\"))\n‸helper()", "lib/more.jl 0:0-6"),
        ("include(\"lib/‸more.jl\")", "lib/more.jl 0:0-0"),
        ("using Near\n‸tool()", "vendor/Near/src/tool.jl 0:0-4"),
        ("import Example\nExample.‸hello()", "depot/packages/Example/aqsx3/src/Example.jl 1:0-5"),
        ("using ‸Deep", "shelf/Deep/src/Deep.jl 0:7-11"),
        ("using Deep\n‸tool()", "shelf/Flat.jl 1:0-4"),
    ] {
        assert_eq!(editor.find("definition", text), [expected], "{text}");
    }
}

#[test]
fn references_reach_each_program_that_shares_the_definition() {
    let mut editor = Editor::with_files(&[
        ("lib.jl", "helper() = 1\nf(helper) = helper"),
        ("other.jl", "include(\"lib.jl\")\n\"$(helper()) helper\""),
        ("stranger.jl", "helper() = 2\nhelper()"),
    ]);
    let text = "include(\"lib.jl\")\n‸helper()";
    assert_eq!(editor.find("references", text), ["main.jl 1:0-6", "lib.jl 0:0-6", "other.jl 1:3-9"]);
    let params = json!({ "context": { "includeDeclaration": false } });
    let response = editor.respond("references", "main.jl", text, params);
    assert_eq!(editor.places(&response["result"]), ["main.jl 1:0-6", "other.jl 1:3-9"]);
    let highlights = editor.ask("documentHighlight", "a = 1\nf(‸a) = a + g(a = 2)");
    assert_eq!(
        highlights.as_array().unwrap().iter().map(|it| range(&it["range"])).collect::<Vec<_>>(),
        ["1:2-3", "1:7-8"]
    );
}

#[test]
fn renames_only_what_keeps_its_meaning() {
    let mut editor = Editor::new();
    assert_eq!(editor.renamed("n = 1\nf(‸n) = \"$n\" * g(n = 2n)", "k"), "n = 1\nf(k) = \"$k\" * g(n = 2k)");
    assert_eq!(editor.renamed("macro old(x) x end\n@‸old 1", "new"), "macro new(x) x end\n@new 1");
    for (text, name, reason) in [
        ("‸println(1)", "say", "the library's"),
        ("f(; ‸by = 1) = by", "step", "a keyword"),
        ("f(‸by) = sort(xs; by)", "step", "a keyword"),
        ("f(‸a, b) = a + b", "b", "another meaning"),
        ("f(‸a) = sum(a)", "sum", "another meaning"),
        ("‸a = 1\nf(b) = a + b", "b", "another meaning"),
        ("‸a = 1", "end", "not a name"),
    ] {
        assert!(editor.renamed(text, name).contains(reason), "{text}");
    }
}

#[test]
fn lists_the_symbols_of_a_document_and_of_the_workspace() {
    fn outline(symbols: &Value) -> String {
        let shown = |symbol: &Value| format!("{}[{}]", symbol["name"].as_str().unwrap(), outline(&symbol["children"]));
        symbols.as_array().unwrap().iter().map(shown).collect::<Vec<_>>().join(" ").replace("[]", "")
    }
    let mut editor = Editor::with_files(&[("deep/er/lib.jl", "module Lib\nparse_header(x) = 1\nend")]);
    let text =
        "module M\nstruct P x; y end\nn = 1\nn = 2\nfunction f(a\n    b = 1\nend\nmacro m() end\nend\nconst C = 1‸";
    assert_eq!(outline(&editor.ask("documentSymbol", text)), "M[P[x y] n f @m] C");
    let found = &editor.client.request("workspace/symbol", json!({ "query": "phead" }))["result"];
    assert_eq!((&found[0]["name"], &found[0]["containerName"]), (&json!("parse_header"), &json!("Lib")));
    assert_eq!(editor.places(&json!([found[0]["location"]])), ["deep/er/lib.jl 1:0-12"]);
}
