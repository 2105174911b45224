//! What helps while code is typed: completion, hover and signatures.

use serde_json::{Value, json};

use super::{Editor, host_definitions, range};

const SHAPES: &str = "\
\"A place.\"
struct Point
    \"To the right.\"
    east::Float64
    north::Float64
end
struct Path points::Vector{Point} end
\"Moves a point.\"
shift(p::Point, by = 1; wrap::Bool = false)::Point = p
shift(ps::Point...) = ps
";

impl Editor {
    /// In the order in which an editor shows them.
    fn completions(&mut self, text: &str) -> Vec<String> {
        let mut items = self.ask("completion", text)["items"].as_array().unwrap().clone();
        items.sort_by_key(|item| item["sortText"].as_str().map(str::to_owned));
        items.iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }

    fn hover(&mut self, text: &str) -> String {
        self.ask("hover", text)["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    /// The active signature, with its active parameter in angle brackets.
    fn signature(&mut self, text: &str) -> String {
        let help = self.ask("signatureHelp", text);
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let signature = &help["signatures"][number(&help["activeSignature"])];
        let mut label: Vec<u16> = signature["label"].as_str().unwrap().encode_utf16().collect();
        let place = &signature["parameters"][number(&help["activeParameter"])]["label"];
        label.insert(number(&place[1]), b'>'.into());
        label.insert(number(&place[0]), b'<'.into());
        String::from_utf16(&label).unwrap()
    }
}

#[test]
fn completes_the_names_in_scope() {
    let mut editor = Editor::new();
    for (text, first) in [
        ("quota = 1\nfunction f(quantity)\n    quick = 2\n    qu‸\nend\ng(quark) = 1", "quantity quick quota quote"),
        ("function f(quantity)\n    for quux in 1:3\n        println(1, qu‸\n", "quantity quux quote"),
        ("[2qu‸ for quad in 1:3]", "quad quote"),
        ("uppercasef‸", "uppercasefirst"),
        ("whi‸", "while"),
        ("f(x; quietly::Bool = true) = x\nf(1, qui‸", "quietly ="),
        ("split(\"a\"; keepe‸)", "keepempty ="),
        ("macro assess() end\n@asse‸", "@assess @assert"),
        ("using Printf\nx = @spri‸", "@sprintf"),
        ("using LinearAl‸", "LinearAlgebra"),
        ("using Statistics: medi‸", "median"),
        ("Iterators.flatt‸", "flatten"),
        ("module M\nhidden() = 1\nend\nM.‸", "hidden"),
    ] {
        assert!(editor.completions(text).join(" ").starts_with(first), "{text}: {:?}", editor.completions(text));
    }
    for text in ["\"print‸\"", "# print‸", "x = 1.‸", "unknown.‸", "module M\nzhidden() = 1\nend\nzhid‸"] {
        assert_eq!(editor.completions(text), [""; 0], "{text}");
    }
}

#[test]
fn completes_fields_where_the_type_is_written() {
    let mut editor = Editor::with_files(&[("host.d.jl", &host_definitions())]);
    for code in [
        "function f(p::Point)\n    p.‸\nend",
        "p = Point(1, 2)\r\np.‸",
        "shift(Point(1, 2)).‸",
        "f(path::Path) = path.points[1].‸",
        "function f(path::Path)\n    for p in path.points\n        g(p.‸\n",
    ] {
        assert_eq!(editor.completions(&format!("{SHAPES}{code}")), ["east", "north"], "{code}");
    }
    assert_eq!(editor.completions("song = (title = 1, tempo = 2)\nsong.t‸"), ["tempo", "title"]);
    assert_eq!(editor.completions("s = spawn_sprite(1)\ns.‸"), ["width"]);
    assert_eq!(editor.completions("a = b\nb = a\na.‸"), [""; 0]);
}

#[test]
fn completes_latex_symbols() {
    let mut editor = Editor::new();
    let edit = &editor.ask("completion", "😀 = 2\\lamb‸")["items"][0]["textEdit"];
    assert_eq!((range(&edit["range"]), &edit["newText"]), ("0:6-11".to_owned(), &json!("λ")));
    assert_eq!(editor.ask("completion", "x\\_1‸")["items"][0]["textEdit"]["newText"], "₁");
}

#[test]
fn hover_shows_declarations_and_docstrings() {
    let mut editor = Editor::with_files(&[("host.d.jl", &host_definitions())]);
    let mut hover = |code: &str| editor.hover(&format!("{SHAPES}{code}"));
    assert_eq!(
        hover("shi‸ft(1"),
        "```julia\nshift(p::Point, by = 1; wrap::Bool = false)::Point\nshift(ps::Point...)\n```\n\nMoves a point."
    );
    assert_eq!(hover("‸Point"), "```julia\nstruct Point\n    east::Float64\n    north::Float64\nend\n```\n\nA place.");
    assert_eq!(hover("Point(1, 2).ea‸st"), "```julia\neast::Float64\n```\n\nTo the right.");
    assert_eq!(hover("f(count::Int) = 2count‸"), "```julia\ncount::Int\n```");
    assert!(hover("spri‸nt").contains("calls `f(io, args...)`"));
    assert!(hover("@ass‸ert true").contains("@assert("));
    assert!(hover("spawn_‸sprite").contains("::Sprite\n```\n\nPuts a sprite on the stage."));
    assert_eq!(hover("noth‸ing_known"), "");
}

#[test]
fn signatures_follow_the_argument_at_hand() {
    let mut editor = Editor::new();
    for (code, expected) in [
        ("shift(‸", "shift(<p::Point>, by = 1; wrap::Bool = false)::Point"),
        ("shift.([1, 2], f(\",\", 3) + (‸)", "shift(p::Point, <by = 1>; wrap::Bool = false)::Point"),
        ("shift(p, wrap = ‸)", "shift(p::Point, by = 1; <wrap::Bool = false>)::Point"),
        ("shift(p; ‸)", "shift(p::Point, by = 1; <wrap::Bool = false>)::Point"),
        ("shift(a, b,\r\n    ‸", "shift(<ps::Point...>)"),
        ("shift(Point(1, ‸", "Point(east::Float64, <north::Float64>)"),
        ("𝑓(𝑥, y) = 1\n𝑓(1, ‸", "𝑓(𝑥, <y>)"),
    ] {
        assert_eq!(editor.signature(&format!("{SHAPES}{code}")), expected);
    }
    assert!(editor.signature("clamp(1, ‸").starts_with("clamp("));
    assert_eq!(editor.ask("signatureHelp", "clamp(1, 2, 3)‸"), Value::Null);
}
