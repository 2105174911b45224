//! Methods, constants, types and hooks that are defined again while the code that uses them runs.
//!
//! A running call keeps its world, so it sees a new definition through `invokelatest` only.
//!
//! | letter | is |
//! |---|---|
//! | `z`, `Z` | a constant that stays a `$t`, and one that may become any number |
//! | `S` | a struct that is made from a `$t`, and has it as its `value` |
//! | `$X` | a definition |

use super::{EMPTY, Topic};
use crate::grammar::{FUNCTIONS, Forms};

pub const TOPIC: Topic = Topic {
    rarity: 7,
    definitions: &[&["const $-z = $k"], &["const $-Z = $k", "const $-Z = $k", "struct $-S\nvalue::$T\nend"], FUNCTIONS],
    surroundings: &["$X\n$H", "invokelatest() do\n$H\nend", "$X\ninvokelatest() do\n$H\nend"],
    essentials: ESSENTIALS,
    events: &["$X\nnote($?j($d))", "$X\n$X\nnote(invokelatest($?j, $d))", "@with $O $X\nnote(invokelatest($?g, $t))"],
    statements: STATEMENTS,
    expressions: &[('t', NUMBERS), ('d', CHANGING), ('c', &["$?g", "($-t -> invokelatest($?g, $[$t$]))"])],
    holes: &[('X', DEFINITIONS)],
    ..EMPTY
};

#[rustfmt::skip]
const DEFINITIONS: Forms = &[
    "@eval $*g($-t) = $[$t$]", "@eval $*g($-t::$T) = $[$t$]", "@eval @noinline $*g($-t::Real) = $[$t$]",
    "@eval $?g(x) = x + $$($t)", "@eval $*j($-d) = $[$d$]", "@eval $*j($-t::$T) = $[$d$]",
    "@eval function $*j($-d::Real)\n$[$B\nreturn $d$]\nend", "@eval $?j(x::Integer) = $$($d)",
    "@eval const $?z = $$($t)", "@eval const $*z = $t", "@eval const $?Z = $$($d)", "@eval const $?Z = $$($o)",
    "@eval struct $?S\nflag::Bool\nvalue::$T\n$.(value) = new(true, value + value)\nend",
    "@eval mutable struct $?S\nvalue\nend",
    "@eval $M", "@eval $M",
    // The harness's function is shared by all programs, so only a method for a type of this one may be added.
    "@eval Harness.measure(::typeof($?j)) = $$($d)",
];

#[rustfmt::skip]
const ESSENTIALS: Forms = &[
    "turn == $K && $X\nnote($?j($?g($t)))\nnote(invokelatest($?j, $d))",
    "note(invokelatest($?g, $t))\nturn == $K && $X\nnote($?z)",
    "turn == $K && $X\nnote(invokelatest(() -> ($?z, $?j($d))))",
    "turn % ($K ÷ 2) == 0 && $X\nnote(invokelatest($?j, $?g($t)))",
    "turn == $K && $X\nnote($?j($d))",
];

const STATEMENTS: Forms =
    &["~turn == $K && $X", "note($?j($d))", "$=t = $?g($t)", "$=t += $?z", "note(invokelatest(() -> $d))"];

#[rustfmt::skip]
const NUMBERS: Forms = &[
    "$?g($t)", "$?z", "$?S($t).value", "invokelatest($?g, $t)", "invokelatest(() -> $?z)",
    "invokelatest(() -> $?S($t).value)",
];

#[rustfmt::skip]
const CHANGING: Forms = &[
    "$?j($d)", "$?Z", "invokelatest($?j, $d)", "invokelatest(getglobal, @__MODULE__(), :$?Z)",
    "(applicable(measure, $?j) ? measure($.) : $d)",
];
