//! Code that first runs, gets hot or takes a side exit when the stack is nearly full.
//!
//! `near_stack_limit` runs its block again, higher up, each time that the block overflows. So each block is isolated.
//!
//! | letter | is |
//! |---|---|
//! | `$D` | the other arguments of `near_stack_limit` |
//! | `$I` | an empty array, whose element type comes from inference |
//! | `R` | a function that loops over numbers, and is already hot for integers |

use super::{EMPTY, Topic};
use crate::grammar::Forms;

pub const TOPIC: Topic = Topic {
    // Filling the stack takes as long as several whole programs do.
    rarity: 60,
    definitions: &[REDUCTIONS],
    events: EVENTS,
    statements: &["note(eltype($I))"],
    expressions: &[('b', &["($I isa Vector{$T})", "isconcretetype(eltype($I))"])],
    holes: &[('D', ARGUMENTS), ('I', EMPTY_ARRAYS)],
    ..EMPTY
};

const ARGUMENTS: Forms = &["0, true", "0, true", "0, false", "20, true", "300, false"];

#[rustfmt::skip]
const EMPTY_ARRAYS: Forms = &[
    "map($c, $T[])", "map($-t -> $[$d$], $T[])", "[$t for _ in 1:0]", "[$u for _ in $T[]]", "map(string, $T[])",
    "($T[] .+ $o)", "map(opaque, Twin{$T}[])", "map($?g, $T[])", "map($?j, $T[])",
];

#[rustfmt::skip]
const REDUCTIONS: Forms = &[
    "function $-R(items)\n$|result = 0\nfor item in items\nresult += item\nend\nresult isa Int && return $s\n\
     return $I isa Vector{$T} ? $s : $i\nend\nwarm_up($.)",
    "function $-R(items)\n$|result = 0\nfor item in items\nresult += item * $i\n\
     item isa Int || note(eltype($I))\nend\nreturn result\nend\nwarm_up($.)",
    "function $-R(items)\n$|result = 0\nfor item in items\nresult = max(result, item)\n$L\nend\n\
     return (result, $d)\nend\nwarm_up($.)",
];

#[rustfmt::skip]
const EVENTS: Forms = &[
    "near_stack_limit($D) do\n$|$Y\nend",
    "near_stack_limit($D) do\n$|note(eltype($I))\n$Y\nend",
    "near_stack_limit($D) do\n$|note($?R(Any[1, $f, $o]))\nend",
    "near_stack_limit($D) do\n$|note(sizeof($?R(Any[$i, $d, 2.5])))\n$Y\nend",
    "near_stack_limit($D) do\n$|@with $O note($?R(Any[$o, $o]))\nend",
    "near_stack_limit($D) do\n$|for turn in 1:1600\n8 < turn < 1490 && continue\n$L\nend\nnote(eltype($I))\nend",
    "near_stack_limit($D) do\n$|$+d = $t\n$[for turn in 1:1600\n$. += turn < 1590 ? $t : $o\nend\nnote($.)\n$Y$]\nend",
    // A definition is safe to repeat if nothing before it in the block sees it.
    "near_stack_limit($D) do\n@eval $*g($-t) = $[$t$]\nend\nnote(invokelatest($?g, $t))",
];
