//! Mutable overlays, whose hooks count, log or change the calls of the program's own functions.
//!
//! Most are of the harness's types, since the library is specialized anew for each type of overlay.
//!
//! | letter | is |
//! |---|---|
//! | `r`, `$r` | such an overlay |
//! | `$A` | a type of such overlays, for a hook's signature |
//! | `$G` | a statement that calls one of the program's functions |
//! | `$M` | the definition of a hook |

use super::Topic;
use crate::grammar::{FUNCTIONS, Forms};

pub const TOPIC: Topic = Topic {
    rarity: 7,
    definitions: &[FUNCTIONS, &["$M"], &["$M"], GLOBALS],
    declarations: &[&["$-r = Tracker{1}()", "$-r = Tracker{1}()", "$+r = Tracker{2}()"]],
    surroundings: &["@with $?r begin\n$H\nend", "@with $?r begin\n$H\nend\n$G", "@with $r, $r begin\n$H\nend"],
    essentials: ESSENTIALS,
    events: &["@with $r $G", "?@with $r begin\n$G\nthrow(Oops($d))\nend\n$G"],
    statements: STATEMENTS,
    compounds: COMPOUNDS,
    expressions: &[('t', NUMBERS), ('d', &["$?j($d)", "$?r.count", "$?r.last"]), ('c', &["$?g"])],
    holes: &[('r', OVERLAYS), ('A', &["Stateful", "Stateful", "Tracker{1}"]), ('G', CALLS), ('M', HOOKS)],
};

const OVERLAYS: Forms = &["$?r", "$?r", "$?r", "$?r", "$?r", "Tracker{1}()"];

#[rustfmt::skip]
const GLOBALS: Forms = &[
    "$M", "$M", "const $-r = Tracker{1}()", "const $-r = Tracker{2}()", "$+r = Tracker{1}()",
    "mutable struct Own <: Stateful\ncount::Int\nlast::Real\nlog::Vector{Any}\nend\nconst $-r = Own(0, 0, [])",
];

#[rustfmt::skip]
const HOOKS: Forms = &[
    "prehook(o::$A, ::typeof($*g), $-t) = $[(o.count += 1; note($t))$]",
    "prehook(o::$A, ::typeof($*j), $-d) = $[record!(o, $d)$]",
    "posthook(o::$A, result, ::typeof($*g), $-t) = $[$b && record!(o, (result, $.))$]",
    "posthook(o::$A, result, ::typeof($*j), $-d) = $[(o.last = result; o.count += $i)$]",
    "overdub(o::$A, f::typeof($*g), $-t) = $[(o.count += 1) % 3 == 0 ? $t : recurse(o, f, $.)$]",
    "overdub(o::$A, f::typeof($*g), $-t) = $[(o.last = recurse(o, f, $t)) + $t$]",
    "overdub(o::$A, f::typeof($*g), $-t) = $[isodd(o.count += 1) ? f($.) : recurse(o, f, recurse(o, f, $.))$]",
    "overdub(o::$A, f::typeof($*j), $-d) = $[(o.count += 1) > $K ? $d : recurse(o, f, $.)$]",
    "function overdub(o::$A, f::typeof($*j), $-d)\n$[o.count += 1\n$B\ntry\nreturn recurse(o, f, $d)\n\
     finally\no.last = $.\nend$]\nend",
    "function overdub(o::$A, f::typeof($*j), $-d)\n$[inner = Tracker{1}()\nresult = recurse(inner, f, $.)\n\
     o.count += inner.count + 1\nreturn result$]\nend",
    "overdub(o::$A, f::typeof($*g), $-t) = $[(record!(o, $.); @with Idle() recurse(o, f, $.))$]",
];

const CALLS: Forms = &["note($?g($t))", "note($?g($t))", "note($?j($d))", "note($?j($t))", "note($d)"];

#[rustfmt::skip]
const ESSENTIALS: Forms = &[
    "note($?g($t))\nnote($?j($d))", "@with $?r note($?j($?g($t)))", "@with $r, $r note($?j($d))",
    "@with $?r begin\nnote($..count)\nnote($?g($t))\n$G\nend", "if turn > $K\n@with $?r note($?j($?g($t)))\nend",
];

#[rustfmt::skip]
const STATEMENTS: Forms = &[
    "$G", "$G", "$=t = $?g($t)", "$=d = $?j($d)", "note($?r.count)", "$?r.count = $i", "$=r = $r", "@with $r $G",
    "@without $G",
];

const COMPOUNDS: Forms =
    &["@with $r begin\n$B\n$G\nend", "@with $r, $O begin\n$G\n$B\nend", "@with $r for _ in 1:2\n$G\n$L\nend"];

const NUMBERS: Forms = &["$?g($t)", "$?g($t)", "@with($r, $?g($t))", "@without($?g($t))"];
