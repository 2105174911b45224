//! Arrays that share their elements, while some of them grow and shrink.
//!
//! Julia leaves open what one array sees after another is resized, but the tiers must agree on it. Any access may
//! throw, since a view may outlast its part of a vector, and a removed reference is cleared.
//!
//! | letter | is |
//! |---|---|
//! | `$E`, `$N` | the program's element type, and a new element |
//! | `$e` | an element, which may come from an array |
//! | `a`, `$a` | a vector of 2 to 9 elements |
//! | `x`, `$x` | any array that shares the elements of such a vector |
//! | `$U` | a statement that resizes the vector `list` or moves its elements |
//! | `F` | a function that loops over a vector and an array |

use super::{EMPTY, Topic};
use crate::grammar::Forms;

pub const TOPIC: Topic = Topic {
    rarity: 6,
    definitions: &[KERNELS],
    declarations: &[&["$+a = $E[$N, $N, $N, $N]"], &["$+a = vec(reshape($?a, 2, 2))", "$+x = $?a"], ALIASES],
    essentials: ESSENTIALS,
    statements: STATEMENTS,
    compounds: COMPOUNDS,
    expressions: &[
        ('d', &["content($e)", "length($x)"]),
        ('b', &["($e === $e)", "($a === $x)", "isassigned($a, $i & 7)"]),
    ],
    holes: &[('a', VECTORS), ('x', ARRAYS), ('e', READS), ('U', UPDATES)],
    ..EMPTY
};

/// Element types with each kind of storage, and how to make a value of each.
#[rustfmt::skip]
pub const ELEMENTS: &[(&str, &str)] = &[
    ("Int64", "$i"), ("Int64", "$i"), ("Float64", "Float64($o)"), ("UInt8", "($n % UInt8)"),
    ("Twin{Int64}", "Twin($i, $b, turn)"), ("Tuple{Int64,Float32}", "($i, Float32(turn))"),
    ("Union{Nothing,Int64}", "($b ? nothing : $i)"), ("Cell{Int64}", "Cell($i, Int8(1))"), ("String", "$s"),
    ("Twin{String}", "Twin($s, $b, \"z\")"), ("Any", "$d"),
];

const VECTORS: Forms = &["$?a", "$?a", "$?a", "$?a", "$?a", "opaque($?a)", "vec(reshape($?a, :, 1))", "$E[$N, $N]"];

#[rustfmt::skip]
const ARRAYS: Forms = &[
    "$?x", "$?x", "$?x", "$?x", "$?x", "$?x", "$a", "$a", "reshape($a, 1, :)", "view($a, 1:2)", "@view($?a[end:-1:1])",
];

#[rustfmt::skip]
const ALIASES: Forms = &[
    "$+x = reshape($?a, 2, 2)", "$+x = reshape($?a, 2, 2)", "$+x = reshape($?a, :, 1)", "$+x = view($?a, 2:4)",
    "$+x = view($?a, 4:-1:1)", "$+x = view(reshape($?a, 2, 2), :, 2)", "$+x = reshape(view($?a, :), 2, 2)",
];

const READS: Forms = &[
    "$N",
    "!$x[1]",
    "!$x[end]",
    "!$a[mod1($i, end)]",
    "!bumped($x[2])",
    "(try $x[end] catch error; note(error); $N end)",
];

#[rustfmt::skip]
const UPDATES: Forms = &[
    "length(list) < 9 && push!(list, $e)", "length(list) < 9 && pushfirst!(list, $e)",
    "length(list) < 9 && insert!(list, 2, $e)", "length(list) > 2 && note(pop!(list))",
    "length(list) > 2 && note(popfirst!(list))", "length(list) > 2 && deleteat!(list, mod1($i, length(list)))",
    "length(list) > 3 && deleteat!(list, 2:3)", "resize!(list, 2 + ($i & 3))",
    "copyto!(list, 2, list, 1, length(list) - 1)",
    "copyto!(list, 1, $x, 2, 1)", "reverse!(list)", "turn == $K && sizehint!(list, 40)",
    // These keep the length, so they still act in the turns when the code is hot.
    "push!(list, $N)\nnote(popfirst!(list))", "pushfirst!(list, $N)\nnote(pop!(list))", "pop!(list)\npush!(list, $N)",
    "popfirst!(list)\npushfirst!(list, $N)",
];

#[rustfmt::skip]
const KERNELS: Forms = &[
    "function $-F($-a, $-x, turn)\n$[for index in 1:min(length($?a), length($?x))\n\
     $?a[index] = bumped($?x[index])\nnote($?x[1])\nend\n$Y$]\nend",
    "function $-F($-a, $-x, turn)\n$[for index in 2:length($?x)\n$?x[index] = $?a[index - 1]\n$Y\nend$]\nend",
    "function $-F($-a, $-x, turn)\n$[list = $?a\nfor index in eachindex($?x)\nnote($?x[index])\n$U\n\
     note($?x[index])\nend$]\nend",
    "function $-F($-a, $-x, turn)\n$[list = $?a\nfor item in $?x\n$?a[1] = item\nif $b\n$U\nend\nend\n$Y$]\nend",
    "function $-F($-a, $-x, turn)\n$[list = $?a\nwhile length(list) > 2\nnote(pop!(list))\nnote($?x[end])\n\
     end\npush!(list, $N, $N)\n$Y$]\nend",
];

#[rustfmt::skip]
const ESSENTIALS: Forms = &[
    "?turn % 6 == 0 && $?F($a, $x, turn)",
    "?turn % 6 == 0 && $?F($?a, $b ? $. : $x, turn)",
    "?let list = $?a\n$U\nnote($?x[1])\nnote($.[end])\nend",
    // A vector that has moved shares nothing, so these make the alias anew.
    "?let list = $a, alias = reshape(list, 1, :)\n$U\nnote(alias[1])\nnote(alias[end])\nend",
    "?let alias = reshape($E[$N, $N, $N, $N], 2, 2), list = vec(alias)\n$U\nnote(alias[1, 1])\nnote(alias[2, 2])\nend",
    "?let list = $E[$N, $N, $N], $-x = reshape(list, :, 1)\n$[$U\n$U\nnote($.[mod1(turn, 3)])$]\nend",
];

#[rustfmt::skip]
const STATEMENTS: Forms = &[
    "?let list = $a\n$U\nend", "?let list = $a\n$U\nnote($x[end])\nend", "$?a[1] = $N", "$?a[end] = $N",
    "?$?x[mod1($i, end)] = $e", "?$?x[1] = bumped($a[2])", "?note($x[end])", "?copyto!($x, 1, $a, 1, 2)",
    "?fill!($x, $e)",
    "$=x = reshape($a, :, 1)", "$=a = vec(reshape($a, 1, :))", "$-x = reshape($a, 1, :)", "$-x = view($a, 1:2)",
    "?turn % 6 == 0 && $?F($a, $x, turn)",
];

#[rustfmt::skip]
const COMPOUNDS: Forms = &[
    "?for index in 1:2\n$?a[index] = bumped($x[index])\n$L\nnote($x[index])\nend",
    "?let list = $a, before = $x[1]\n$B\n$U\nnote(before === $x[1])\nend",
];
