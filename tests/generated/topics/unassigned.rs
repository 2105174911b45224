//! Variables that are assigned on some paths only.
//!
//! | letter | is |
//! |---|---|
//! | `w` | a variable that is a `$t`, if it is assigned |
//! | `y` | a variable that is any `$V`, if it is assigned |
//! | `$V` | a value of any layout |
//! | `$W` | a condition that holds never, once or from some turn on |

use super::{EMPTY, Topic};
use crate::grammar::Forms;

pub const TOPIC: Topic = Topic {
    rarity: 4,
    declarations: &[TYPED, UNTYPED],
    surroundings: SURROUNDINGS,
    essentials: ASSIGNMENTS,
    events: READS,
    statements: STATEMENTS,
    compounds: COMPOUNDS,
    expressions: &[('t', NUMBERS), ('b', CONDITIONS), ('d', &["!$?w", "(try $?w catch error; note(error); $d end)"])],
    holes: &[('V', VALUES), ('W', RARE_CONDITIONS)],
    ..EMPTY
};

const VALUES: Forms = &["$t", "$d", "$d", "$b", "$u", "$v", "$m", "$p", "$q", "$h", "$s", "nothing"];
const RARE_CONDITIONS: Forms = &["turn < 0", "opaque(false)", "turn == $K", "turn > $K", "turn == $K", "$b"];

const TYPED: Forms = &["$W && ($+w = $t)", "$W && ($+w = $k)", "local $+w", "local $+w::$T", "if $b\n$+w = $t\nend"];
const UNTYPED: Forms = &["$W && ($+y = $V)", "local $+y", "if $W\n$+y = $V\nelseif $W\n$. = $V\nend"];

/// A read that throws would keep the other variables from being noted, so few of these leave one uncaught.
#[rustfmt::skip]
const SURROUNDINGS: Forms = &[
    "$H\nnote($?w + $t)",
    "$H\nnote(opaque($?y))",
    "@attempt begin\n$H\nnote($?w)\nend",
    "let $+y\n$W && ($. = $V)\n$[$H\n@attempt note($.)$]\nend",
    "try\n$H\nthrow(Oops(turn))\ncatch error\nnote(error)\n@attempt note($?w)\nend",
    "try\n$H\nfinally\nnote(@isdefined($?y))\nend",
    "@attempt (function ()\n$H\nnote($?w)\nend)()",
    "@attempt (function (turn)\n$W && ($+w = $t)\n$[$H\nnote($. * $t)$]\nend)(turn)",
];

#[rustfmt::skip]
const ASSIGNMENTS: Forms = &[
    "$W && ($=w = $t)", "$W && ($=y = $V)", "$W && ($=w = $t)\nnote(@isdefined($?w))",
    "if $W\n$=y = $V\nend\n@attempt note($?y)",
    "$W && foreach($-t -> $[($=w = $.)$], $q)", "$W && ($+w = $t)", "$W && ($+y = $V)",
];

/// Between runs, no variable of the main loop is in scope.
#[rustfmt::skip]
const READS: Forms = &[
    "?note($?w)", "?note($?y)", "?note(($?w, $?y))", "?$=w += $t", "?note((() -> $?y)())",
    "?let $+y\n$W && ($. = $V)\n$[note($.)$]\nend",
];

#[rustfmt::skip]
const STATEMENTS: Forms = &[
    "$W && ($=w = $t)", "$W && ($=y = $V)", "$W && ($+w = $t)", "$W && ($+y = $V)", "local $+w", "local $+w::$T",
    "note(@isdefined($?w))", "note(@isdefined($?y))", "@isdefined($?w) && note($.)", "?note($?w)", "?note($?y)",
    "?$=w += $t", "?$=y = $?w", "?$=t = $?w", "?$W && note($?y)", "?$?w",
    "$-c = $-t -> $[(@isdefined($?w) ? $. : $t)$]",
];

#[rustfmt::skip]
const COMPOUNDS: Forms = &[
    "if @isdefined($?w)\nnote($.)\n$B\nelse\n$B\nend",
    "try\n$Y\n$=w = $t\n$Y\ncatch error\nnote(error)\nnote(@isdefined($?w))\nend",
    "try\nnote($?y)\n$Y\ncatch error\nnote(error)\n$W && ($=y = $V)\nend",
    "for $-i in 1:($i & 3)\n$[$. == 2 && ($=w = $t)\n$L$]\nend",
    // Each turn has a fresh variable, so what one turn assigns must not reach the next.
    "for index in 1:2\nindex == 1 + ($W) && ($+y = $V)\n$[$L\n@attempt note($.)$]\nend",
    "let $+w\n$[$B\n@attempt note($.)$]\nend",
];

const NUMBERS: Forms =
    &["(@isdefined($?w) ? $. : $t)", "(try $?w catch error; note(error); $t end)", "!$?w", "!($W ? $?w : $t)"];
const CONDITIONS: Forms = &["@isdefined($?w)", "@isdefined($?y)", "(@isdefined($?y) && $. isa $T)", "!($?y === $V)"];
