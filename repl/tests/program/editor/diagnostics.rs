//! What the server reports about a document, and what it must not.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::client::{replacement, uri};
use super::{Editor, assert_fit, host_definitions, summaries};

#[test]
fn reports_each_kind_of_fault() {
    let text = "\
function area(r)
    f(r r)
end
size_of(xs) = lenght(xs) + lenght(xs)
break
v = [1, 2
w = unsafe_load(v)
using Sockets
using Printf: @sprintf, @nothing_like_it
include(\"gone.jl\")";
    let mut editor = Editor::new();
    let [with_faults, with_unknowns] = [&text[..text.find("using").unwrap()], &text[text.find("using").unwrap()..]];
    assert_fit(
        &editor.open("main.jl", with_faults),
        &[
            "1:8-9 expected a comma",
            "3:14-20 did you mean `length`?",
            "3:27-33 `lenght` is not defined",
            "4:0-5 break",
            "5:4-5 missing its `]`",
            "6:4-15 not part of Fourtrack",
        ],
    );
    assert_fit(
        &editor.open("main.jl", with_unknowns),
        &["0:6-13 Sockets was not found", "1:24-40 is not defined", "2:8-17 \"gone.jl\" was not found"],
    );
    assert_fit(
        &editor.open("main.jl", "f() = Base.unsafe_load(1) + @sprintf(\"\")\ng(total) = @show totl\nr\"(\""),
        &["0:11-22 not part of Fourtrack", "0:28-36 `using Printf`", "1:17-21 did you mean `total`?", "2:0-4 "],
    );
}

#[test]
fn a_syntax_error_hides_no_definition() {
    let text = "function half(x y)\n    x / 2\nend\nlimit = = 3\nstruct P\n    a\n\nprintln(half(limit), P(1), nope)";
    assert_fit(&Editor::new().open("main.jl", text), &["0:16-17 comma", "3:8-9 `=`", "4:0-6 `end`", "7:27-31 `nope`"]);
}

#[test]
fn follows_incremental_changes_in_any_encoding_of_lines() {
    let mut editor = Editor::new();
    let uri = editor.uri("main.jl");
    assert_fit(
        &editor.open("main.jl", "\u{feff}😀 = \"𝑥é\"; 😀 * nope\r\nb = 1\r\n\r\nc = b\r\n"),
        &["0:18-22 `nope`"],
    );
    let mut change = |changes| summaries(&editor.client.change(&uri, changes));
    assert_fit(&change(json!([replacement((0, 18), (0, 22), "😀")])), &[]);
    // Each change has the positions that the one before it leaves.
    let changes = json!([replacement((1, 0), (1, 1), "𝑏\r\n"), replacement((2, 0), (2, 0), "d")]);
    assert_fit(&change(changes), &["1:0-2 `𝑏`", "4:4-5 `b`"]);
    assert_fit(&change(json!([replacement((1, 0), (4, 5), "x = (𝑏 +")])), &["1:4-5 missing its `)`"]);
    assert_fit(&change(json!([{ "text": "1" }])), &[]);
}

#[test]
fn knows_the_files_around_a_document() {
    let mut editor = Editor::with_files(&[
        (
            "src/Shop.jl",
            "module Shop\nusing Printf\nconst TAX = 0.2\ninclude(\"parts/prices.jl\")\ninclude(\"b.jl\")\nend",
        ),
        ("src/b.jl", "\u{feff}discount() = 1"),
        ("host.d.jl", &host_definitions()),
        ("api/host.jl", "function beep end"),
    ]);
    let prices = "price(x) = @sprintf(\"%f\", x * TAX - discount() + fee)";
    assert_fit(&editor.open("src/parts/prices.jl", prices), &["0:49-52 `fee`"]);
    assert_fit(&editor.open("game.jl", "beep(); spawn_sprite(1); spawn_sprit(2)"), &["0:25-36 `spawn_sprite`?"]);

    // An edit of one document changes what holds for another.
    editor.client.unread.clear();
    editor.open("src/b.jl", "discount() = 1\nfee = 2");
    let uri = editor.uri("src/parts/prices.jl");
    assert_eq!(editor.client.wait_for(|it| it["params"]["uri"] == uri)["params"]["diagnostics"], json!([]));
}

#[test]
fn reports_misuses_of_the_hosts_api() {
    let audio = "\
module Audio
export play
function play(name::AbstractString, volume::Union{Nothing,Real} = nothing)::Int64 end
function fade(sprite::Main.Sprite)::Nothing end
function mix(x::(while true end; Int)) end
function pan(x::Int) end
function pan(x::Unheard) end
end
using .Audio";
    let files = [
        ("host.d.jl", &*host_definitions()),
        ("audio.d.jl", audio),
        ("more.jl", "Audio.fade(n::Int) = n\nSprite(a, b, c) = 1"),
    ];
    let mut editor = Editor::with_files(&files);
    for (text, expected) in [
        ("spawn_sprite(1, 2)", &["0:0-18 the host's methods:\n  spawn_sprite(::Real)"][..]),
        ("play(\"a\"); play(\"a\", 1); Audio.play(1)", &["0:25-38 play(name::AbstractString)"]),
        ("f(s::Sprite) = s.width + s.widht + Audio.fade(s)", &["0:25-32 did you mean `width`?"]),
        ("Audio.fade(1); Audio.plya()", &["0:0-13 fade(::Int64)", "0:21-25 `plya` is not defined"]),
        ("include(\"more.jl\"); Audio.fade(1); play()", &["0:35-41 no method matching play()"]),
        ("Audio.mix(\"a\"); Audio.pan(\"a\"); f(play) = play()", &[]),
        ("include(\"more.jl\"); Sprite(1, 2, 3); play(\"a\")", &[]),
        ("play(", &["0:4-5 missing its `)`"]),
    ] {
        assert_fit(&editor.open("main.jl", text), expected);
    }
}

#[test]
fn questions_no_name_that_other_code_may_define() {
    let mut editor = Editor::with_files(&[("shelf/Kit.jl", "module Kit\nfor f in (:a, :b) @eval export $f end\nend")]);
    for text in [
        "for op in (:a, :b) @eval $(Symbol(op, 1))() = 1 end; a1()",
        "macro getter(name) :($(esc(Symbol(:get_, name)))() = 1) end\n@getter size\nget_size()",
        "macro it() esc(:(it = 1)) end\nf() = (@it; it)",
        "foreach(include, [\"x.jl\"]); from_there()",
        "using Kit; a(b)",
        "if VERSION < v\"1.0\" using Compat; old_name() end",
        "@enum Colour red green = 5\nBase.@kwdef struct P a = red end\nP(a = green)",
        "macro typed(x) esc(x) end\nf(@typed(a)) = a\nstruct S\n@typed b\nS() = new(1)\nend",
    ] {
        assert_fit(&editor.open("main.jl", text), &[]);
    }
    // A macro that only wraps its argument defines nothing.
    assert_fit(
        &editor.open("main.jl", "macro twice(x) :($(esc(x)); $(esc(x))) end\n@twice 1\nnope"),
        &["2:0-4 `nope`"],
    );
}

#[test]
fn runs_none_of_the_users_code() {
    let mut editor = Editor::with_files(&[("shelf/Loud.jl", "module Loud\nwhile true end\nend")]);
    let text = "\
using Loud
macro spin() while true end end
@spin
@static if (while true end; true) 1 end
@enum Level low = (while true end; 1)
Base.@enum Other::(while true end; Int) one
@eval while true end
while true end";
    assert_fit(&editor.open("main.jl", text), &[]);
}

#[test]
fn the_benchmarks_and_examples_have_no_faults() {
    let mut editor = Editor::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let entries = ["benches/programs", "examples"].into_iter().flat_map(|it| fs::read_dir(root.join(it)).unwrap());
    for path in entries.map(|entry| entry.unwrap().path()).filter(|it| it.extension().is_some_and(|it| it == "jl")) {
        assert_fit(&summaries(&editor.client.open(&uri(&path), &fs::read_to_string(&path).unwrap())), &[]);
        editor.client.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri(&path) } }));
    }
}
