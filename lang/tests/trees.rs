//! The trees that source text gives. Unless a test says otherwise, they are those of Julia's `Meta.parseall`.

use fourtrack_lang::{FileId, Precedence, is_identifier, is_operator, parse, precedence};

/// `expected` lists the file's statements, where `#` is a line number.
#[track_caller]
fn check(text: &str, expected: &str) {
    let tree = parse(FileId(0), text).unwrap_or_else(|error| panic!("{text}: {}", error.title));
    assert_eq!(tree.to_string(), format!("(toplevel # {expected})"), "{text}");
}

#[test]
fn operators_bind_by_tier() {
    check("a + b * c ^ d ^ e", "(call + a (call * b (call ^ c (call ^ d e))))");
    check("a || b && c == d", "(|| a (&& b (call == c d)))");
    check("a => b => c", "(call => a (call => b c))");
    check("a |> f |> g", "(call |> (call |> a f) g)");
    check("a // b << c", "(call // a (call << b c))");
    check("a = b += c", "(= a (+= b c))");
    check("a --> b", "(--> a b)");
    check("a ~ b", "(call ~ a b)");
    check("a <: b", "(<: a b)");
    check("a ⊕ b ⊗ c → d", "(call → (call ⊕ a (call ⊗ b c)) d)");
    check("a +₁ b", "(call +₁ a b)");
    check("a $ b", "(call $ a b)");
    check("a:b...", "(... (call : a b))");
}

#[test]
fn runs_of_an_operator_flatten() {
    check("a + b + c - d + e + f", "(call + (call - (call + a b c) d) e f)");
    check("(a + b) + c", "(call + (call + a b) c)");
    check("a:b:c:d", "(call : (call : a b c) d)");
    check("a < b <= c in d", "(comparison a < b <= c in d)");
    check("(a < b) < c", "(call < (call < a b) c)");
}

#[test]
fn signs_and_juxtaposition() {
    check("-2^2", "(call - (call ^ 2 2))");
    check("-2x", "(call * -2 x)");
    check("-0x01", "(call - 0x01)");
    check("2^-x", "(call ^ 2 (call - x))");
    check("2x^2", "(call * 2 (call ^ x 2))");
    check("2^3x", "(call ^ 2 (call * 3 x))");
    check("1/2x", "(call / 1 (call * 2 x))");
    check("√2x", "(call * (call √ 2) x)");
    check("(a + b)c", "(call * (call + a b) c)");
    check("a'b", "(call * (' a) b)");
    check("-(a)^2", "(call - (call ^ a 2))");
    check("-(a, b)^2", "(call ^ (call - a b) 2)");
    check("-(let a = 1, b = 2; a end)^2", "(call - (call ^ (let (block (= a 1) (= b 2)) (block # a)) 2))");
}

#[test]
fn dotted_operators() {
    check("a .+ b .+ c", "(call .+ (call .+ a b) c)");
    check("a .= b .&& c", "(.= a (.&& b c))");
    check("map(.+, a)", "(call map (. +) a)");
    check(".+(a, b)", "(call .+ a b)");
    check("f.(a; k = 1)", "(. f (tuple (parameters (kw k 1)) a))");
    check("a.≤b", "(call .≤ a b)");
}

#[test]
fn choices_and_lambdas_run_to_the_right() {
    check("a ? b : c ? d : e", "(if a b (if c d e))");
    check("a ? x -> y : z", "(if a (-> x (block # y)) z)");
    check("a ? f(b:c) : d:e", "(if a (call f (call : b c)) (call : d e))");
    check("f(x -> y, z)", "(call f (-> x (block # y)) z)");
    check("a |> x -> x |> g", "(call |> a (-> x (block # (call |> x g))))");
    check("(x; k = 1) -> x", "(-> (block x # (= k 1)) (block # x))");
}

#[test]
fn where_clauses() {
    check("x::Vector{T} where T", "(:: x (where (curly Vector T) T))");
    check("-x::Vector{T} where T", "(call - (:: x (where (curly Vector T) T)))");
    check("A <: B{T} where {T <:Real, S}", "(<: A (where (curly B T) (<: T Real) S))");
    check("f(x::T) where T = x", "(= (where (call f (:: x T)) T) (block # x))");
    check("function f(x)::T where T end", "(function (where (:: (call f x) T) T) (block # #))");
    check("function f(x)::(A where S) where T end", "(function (where (:: (call f x) (where A S)) T) (block # #))");
}

#[test]
fn parentheses_hold_tuples_or_blocks() {
    check("()", "(tuple)");
    check("(a,)", "(tuple a)");
    check("(a; b)", "(block a # b)");
    check("(a = 1, b)", "(tuple (= a 1) b)");
    check("(; a, b = 1)", "(tuple (parameters a (kw b 1)))");
    check("(a...; b)", "(tuple (parameters b) (... a))");
    check("first, = items", "(= (tuple first) items)");
    check("a, b = b, a", "(= (tuple a b) (tuple b a))");
}

#[test]
fn calls_gather_keywords() {
    check("f(a, b = 1; c, d = 2)", "(call f (parameters c (kw d 2)) a (kw b 1))");
    check("f(a;)", "(call f (parameters) a)");
    check("f(x for x in xs; init = 0)", "(call f (parameters (kw init 0)) (generator x (= x xs)))");
    check("f(a) do x, y\n x\nend", "(do (call f a) (-> (tuple x y) (block # x)))");
}

#[test]
fn spaces_separate_elements() {
    check("[a -b]", "(hcat a (call - b))");
    check("[a - b]", "(vect (call - a b))");
    check("[a, b -c]", "(vect a (call - b c))");
    check("[a' :b (c) 'd']", "(hcat (' a) :b c 'd')");
    check("[x -> y z]", "(hcat (-> x (block # y)) z)");
    check("@m a -b c, d", "(macrocall @m # a (call - b) (tuple c d))");
    check("@m return a -b", "(macrocall @m # (return (call - a b)))");
}

#[test]
fn arrays_concatenate() {
    check("[a b; c d]", "(vcat (row a b) (row c d))");
    check("[a b\n c d\n]", "(vcat (row a b) (row c d))");
    check("[a\n]", "(vect a)");
    check("[a;]", "(vcat a)");
    check("T[a; b;; c; d]", "(typed_ncat T 2 (nrow 1 a b) (nrow 1 c d))");
    check("[a b;;; c d]", "(ncat 3 (row a b) (row c d))");
    check("[a b;;\n c d]", "(hcat a b c d)");
    check("[;;]", "(ncat 2)");
    check("{a b}", "(bracescat (row a b))");
}

#[test]
fn generators() {
    check(
        "[f(x) for x in xs, y = ys if p(x)]",
        "(comprehension (generator (call f x) (filter (call p x) (= x xs) (= y ys))))",
    );
    check(
        "T[x\n for xs ∈ all\n for x in xs]",
        "(typed_comprehension T (flatten (generator (generator x (= x xs)) (= xs all))))",
    );
    check("[(x for x in xs)]", "(vect (generator x (= x xs)))");
    check("f(@m x for x in xs)", "(call f (generator (macrocall @m # x) (= x xs)))");
    check("(@m x for i in xs; i end)", "(macrocall @m # x (for (= i xs) (block # i #)))");
}

#[test]
fn begin_and_end_are_values_in_an_index() {
    check("a[begin:end - 1]", "(ref a (call : begin (call - end 1)))");
    check("a[f(end), :]", "(ref a (call f end) :)");
    check("a[:end]", "(ref a :end)");
    check("a[if p 1 else 2 end]", "(ref a (if p (block # 1) (block # 2)))");
}

#[test]
fn control_flow() {
    check("if a\n b\nelseif c\n d\nelse\n e\nend", "(if a (block # b) (elseif (block # c) (block # d) (block # e)))");
    check("for i in a, outer j = b\n c\nend", "(for (block (= i a) (= (outer j) b)) (block # c #))");
    check("while a break end", "(while a (block # (break) #))");
    check("let a = 1, b; c end", "(let (block (= a 1) b) (block # c))");
    check("let $(bindings...); c end", "(let (block ($ (... bindings))) (block # c))");
    check("try a catch e; b else c finally d end", "(try (block # a) e (block # b) (block # d) (block # c))");
    check("try a finally b end", "(try (block # a) false false (block # b))");
    check("p || return", "(|| p (return <nothing>))");
}

#[test]
fn definitions() {
    check("function f end", "(function f)");
    check("function (x; k = 1) x end", "(function (tuple (parameters (kw k 1)) x) (block # # x))");
    check("function (f::F)(x) x end", "(function (call (:: f F) x) (block # # x))");
    check("function -(a::T) where T a end", "(function (where (call - (:: a T)) T) (block # # a))");
    check("Base.:(==)(a, b) = true", "(= (call (. Base :==) a b) (block # true))");
    check("macro m(x) x end", "(macro (call m x) (block # # x))");
    check(
        "mutable struct P{T} <: Q\n \"doc\"\n const x::T\nend",
        r#"(struct true (<: (curly P T) Q) (block # "doc" (const (:: x T))))"#,
    );
    check("abstract type A <: B end", "(abstract (<: A B))");
    check("primitive type A 8 end", "(primitive A 8)");
    check("module M\n a\nend", "(module true M (block # # a))");
    check("global const a = 1", "(const (global (= a 1)))");
    check("local a, b::Int", "(local a (:: b Int))");
}

#[test]
fn imports() {
    check("import ..A.b as c, Base.+", "(import (as (. . . A b) c) (. Base +))");
    check("using A: @m, *, b as c", "(using (: (. A) (. @m) (. *) (as (. b) c)))");
    check("export a, @m, ∘", "(export a @m ∘)");
    check("public a", "(public a)");
}

#[test]
fn quotes() {
    check(":a", ":a");
    check(":(a + $b)", "(quote (call + a ($ b)))");
    check(":(=)", ":=");
    check(":true", "(quote true)");
    check(":a.b", "(. :a :b)");
    check("a.$b", "(. a :($ b))");
    check("quote a end", "(quote (block # a))");
}

#[test]
fn macro_calls() {
    check("@m(a = 1; b = 2)", "(macrocall @m # (parameters (kw b 2)) (= a 1))");
    check("@m[a b].c", "(. (macrocall @m # (hcat a b)) :c)");
    check("@A.B.m x", "(macrocall (. (. A :B) :@m) # x)");
    check("A.@m(x)", "(macrocall (. A :@m) # x)");
    check("@. a = b", "(macrocall @__dot__ # (= a b))");
    check("f(@m, a)", "(call f (macrocall @m #) a)");
    check("f(@m a, b)", "(call f (macrocall @m # (tuple a b)))");
    check(r#"A.r"a\"\d"i"#, r#"(macrocall (. A :@r_str) # "a\"\\d" "i")"#);
    check("`ls $dir`", r#"(macrocall @cmd # "ls $dir")"#);
}

#[test]
fn docstrings_touch_their_subject() {
    check("\"doc\"\nf", r#"(macrocall @doc # "doc" f)"#);
    check("\"doc\"\n\nf", r#""doc" # f"#);
    check("@doc raw\"doc\"\nf", r#"(macrocall @doc # (macrocall @raw_str # "doc") f)"#);
    check("if a\n\"text\"\nf\nend", r#"(if a (block # "text" # f))"#);
}

#[test]
fn lines_continue_where_an_operand_is_due() {
    check("a +\n b", "(call + a b)");
    check("a\n+ b", "a # (call + b)");
    check("(a\n+ b)", "(call + a b)");
    check("a; b\nc", "(toplevel a b) # c");
    check("a #= b #= c =# =# + d # e", "(call + a d)");
}

#[test]
fn names() {
    check("push!(a!=b)", "(call push! (call != a b))");
    check(r#"var"a b".end"#, "(. a b :end)");
    check("type = mutable + outer", "(= type (call + mutable outer))");
    check("µ − x₁′ · ∇", "(call - μ (call ⋅ x₁′ ∇))");
}

#[test]
fn numbers() {
    check("1_000", "1000");
    check("-9223372036854775808", "-9223372036854775808");
    check("0x0ff", "0x00ff");
    check("0b1", "0x01");
    check("0o777", "0x01ff");
    check("1.e3", "1000.0");
    check(".5f0", "0.5f32");
    check("0x1.8p1", "3.0");
    check("0x1.8p-1074", "1e-323");
    check("1..2", "(call .. 1 2)");
}

#[test]
fn strings_and_characters() {
    check(r#""a$b!=$(c)$("d")""#, r#"(string "a" b "!=" c (string "d"))"#);
    check(r#""\x41\101\u3b1\e\$""#, r#""AAα\u{1b}$""#);
    check(r#""\xff""#, r#""\xff""#);
    check("\"a\\\n   b\"", r#""ab""#);
    check("\"\"\"\n  a\n\n   $b\n  \"\"\"", r#"(string "a\n\n " b "\n")"#);
    check("raw\"\"\"\n  a\\\n  \"\"\"", r#"(macrocall @raw_str # "a\\\n")"#);
    check(r"['a', '\'', ''', '\xff', '\u3b1']", r"(vect 'a' '\'' '\'' '\xff' 'α')");
}

#[test]
fn names_are_compared_in_nfc() {
    check("e\u{301} + \u{e9}", "(call + \u{e9} \u{e9})");
}

/// Julia has calls of string macros in their place.
#[test]
fn wide_integers_are_literals() {
    check("9223372036854775808", "9223372036854775808i128");
    check("0x1_0000_0000_0000_0000", "0x00000000000000010000000000000000");
    check("-1_000000000000000000000000000000000000000", "-1000000000000000000000000000000000000000big");
}

/// The block form is not Julia.
#[test]
fn a_newline_after_the_overlays_opens_a_block() {
    let block = "(macrocall @with # (tuple (call A) (call B)) (block # x))";
    check("@with A(), B() begin x end", block);
    check("@with A(), B()\n x\nend", block);
    check("@with A(),\n B() # both\n x\nend", block);
    check("f(@with A()\n x\nend, y)", "(call f (macrocall @with # (call A) (block # x)) y)");
    check("@with A() x\ny", "(macrocall @with # (call A) x) # y");
}

#[test]
fn printers_can_tell_operators_from_names() {
    assert!(["+", ".+", "+=", "√", "≤", "+′", "->"].into_iter().all(is_operator));
    assert!(!["in", "f", "**", "", "§"].into_iter().any(is_operator));
    assert!(["push!", "x₁", "∂f", "end"].into_iter().all(is_identifier));
    assert!(!["", "1x", "a b", "+", "true"].into_iter().any(is_identifier));
    assert_eq!(precedence(".∘"), Some(Precedence::Times));
    assert_eq!(precedence("!"), None);
}
