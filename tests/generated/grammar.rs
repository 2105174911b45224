//! The forms that programs are made of. Each is Julia text with holes.
//!
//! | hole | is filled with |
//! |---|---|
//! | `$t`, `$T` | a number of the form's own type, and that type's name |
//! | `$i`, `$b` | an `Int64`, a `Bool` |
//! | `$n`, `$f`, `$o` | an integer, a float or either, of some other type |
//! | `$d` | a number whose type changes |
//! | `$u` | a `$t` or `nothing` |
//! | `$v`, `$m`, `$p`, `$q` | a vector that is never empty, a `Cell`, a `Twin` and a pair of `$t`s |
//! | `$c` | a function from `$t` to `$t` |
//! | `$l`, `$h`, `$s` | a `Slot`, a `Shape`, a string |
//! | `$k`, `$K` | a literal `$t`, and a turn at which code may be hot |
//! | `$+t`, `$-t` | a new variable of that kind, which may or may not be assigned again |
//! | `$=t`, `$?t` | a variable in scope, to assign or to read |
//! | `$*g` | a global to define again; the rest of the form is isolated, and sees only earlier globals |
//! | `$.` | the name of the form's newest variable, or until it has one, of the one that it named last |
//! | `$[`, `$]` | nothing; the form's new variables are in scope in between |
//! | `$\|` | nothing; the rest of the form is isolated |
//! | `$B`, `$L`, `$Y` | statements: any, those of a loop, those of a `try` |
//! | `$O` | an overlay |
//! | `$H` | the main loop |
//! | `$$` | a dollar sign |
//!
//! Two kinds have variables but no hole: `g` is a function of the program from `$t` to `$t`, and `j` one from any number
//! to any other. The [topics](crate::topics) add further kinds and holes.
//!
//! **Isolated** code changes nothing outside itself but the digest, so it is safe to stop it and run it again.
//!
//! | a form that starts with | |
//! |---|---|
//! | `!` | may throw, and needs a `try` around it |
//! | `?` | may throw, and gets a `try` if it has none |
//! | `^` | needs a loop around it |
//! | `~` | can't be part of isolated code |

pub type Forms = &'static [&'static str];

pub const INTEGER_TYPES: Forms =
    &["Int8", "Int16", "Int32", "Int64", "Int128", "UInt8", "UInt16", "UInt32", "UInt64", "UInt128"];
pub const FLOAT_TYPES: Forms = &["Float64", "Float64", "Float32"];

#[rustfmt::skip]
pub const INTEGER_LITERALS: Forms = &[
    "$T(0)", "$T(1)", "$T(2)", "$T(3)", "$T(7)", "$T(8)", "$T(64)", "$T(100)", "(-1 % $T)", "(-2 % $T)", "(-8 % $T)",
    "typemin($T)", "typemax($T)", "(typemax($T) - one($T))", "(typemin($T) + one($T))", "(0x9e3779b97f4a7c15 % $T)",
    "(2147483648 % $T)", "(9007199254740993 % $T)",
];

#[rustfmt::skip]
pub const FLOAT_LITERALS: Forms = &[
    "$T(0.0)", "$T(-0.0)", "$T(1.0)", "$T(-1.0)", "$T(0.5)", "$T(2.5)", "$T(-3.5)", "$T(0.1)", "$T(2.0)", "$T(255.5)",
    "$T(1.0e-3)", "$T(NaN)", "$T(Inf)", "$T(-Inf)", "floatmax($T)", "floatmin($T)", "$T(5.0e-324)",
    "$T(9.223372036854776e18)", "$T(-2147483648.0)",
];

#[rustfmt::skip]
pub const NUMBERS: Forms = &[
    "($t + $t)", "($t - $t)", "($t * $t)", "($t + $k)", "($t * $k)", "($k - $t)", "(-($t))", "abs($t)", "min($t, $t)",
    "max($t, $t)", "($b ? $t : $t)", "ifelse($b, $t, $t)", "($t * $b)", "($t^2)", "sign($t)", "opaque($t)",
    "$m.value", "$p.left", "$p.right", "$q[1]", "$q[mod1($i, 2)]", "$v[1]", "$v[end]", "get($v, $i, $t)",
    "something($u, $t)", "$c($t)", "countdown($c, $t, $i & 3)", "total($t, $q...)", "total($v...)",
    "scaled($t; by=$t)", "scaled($q...; plus=$t)", "scaled($t; (by=$t, plus=$t)...)", "foldl(+, $v)", "maximum($v)",
    "(note($b); $=t = $t)", "(let $+t = $t; $[$t$] end)", "(let $-u = $u; $. === nothing ? $t : $. end)",
    "(let $-d = $d; $. isa $T ? $. : $t end)",
    "wrapped($t, $i & 7)", "wrapped($t, 5)", "branching($t, 5)", "branching($t, $i & 3)", "ping($t, 6)", "ping($t, $i & 7)",
    "!$v[$i & 3]", "!$q[$i & 3]", "!$T($o)", "!($d::$T)", "!($u + $t)", "!($b ? throw(Oops($d)) : $t)",
];

#[rustfmt::skip]
pub const INTEGERS: Forms = &[
    "($t & $t)", "($t | $t)", "xor($t, $t)", "(~($t))", "($t << ($i % 70))", "($t >> ($i % 70))", "($t >>> ($i & 127))",
    "($t << $k)", "($t >> $n)", "($t >>> 3)", "($n % $T)", "(turn % $T)", "(turn % $T)", "div($t, $T(7))",
    "rem($t, $T(8))", "mod($t, $T(10))", "fld($t, $T(4))", "cld($t, $T(3))", "rem($t, $t | one($T))",
    "mod($t, $t | one($T))", "(count_ones($t) % $T)", "(leading_zeros($t) % $T)", "(trailing_zeros($t) % $T)",
    "bswap($t)", "bitrotate($t, $i)", "($t^($i & 7))", "(length($v) % $T)", "(ncodeunits($s) % $T)", "($m.count % $T)",
    "!div($t, $t)", "!rem($t, $t)", "!fld($t, $k)", "!mod($t, $k)", "!div($t, $k)", "!Base.checked_add($t, $t)",
    "!Base.checked_sub($t, $t)", "!Base.checked_mul($t, $t)", "!trunc($T, $f)", "!round($T, $f)", "!floor($T, $f)",
];

#[rustfmt::skip]
pub const FLOATS: Forms = &[
    "($t / $t)", "($t / $k)", "$T($o)", "$T($d)", "$T(turn)", "($t + $n)", "($n * $t)", "sqrt(abs($t))", "floor($t)",
    "ceil($t)", "round($t)", "trunc($t)", "rem($t, $T(2.5))", "inv($t)", "copysign($t, -1)", "atan($t)", "exp($t)",
    "!sqrt($t)", "!log($t)", "!sin($t)",
];

#[rustfmt::skip]
pub const CONDITIONS: Forms = &[
    "($t < $t)", "($t <= $t)", "($t == $t)", "($t != $k)", "($t > $k)", "($t >= $o)", "($t == $o)", "($t === $t)",
    "isless($t, $t)", "isequal($t, $t)", "($t < $t <= $t)", "iszero($t)", "isodd($n)", "isnan($f)", "isfinite($f)",
    "(!$b)", "($b && $b)", "($b || $b)", "($b & $b)", "xor($b, $b)", "(turn > $K)", "(turn % 3 == 0)", "($d < $d)",
    "($d isa $T)", "($d isa Integer)", "($d === $t)", "isnothing($u)", "($u === $u)", "$p.flag", "($m === $m)",
    "($q == $q)", "($t in $v)", "($h isa Line)", "($s < $s)", "any(($-t -> $[$b$]), $v)",
];

#[rustfmt::skip]
pub const CHANGING: Forms = &[
    "$t", "(turn < $K ? $t : $o)", "(turn < $K ? $i : $f)", "(turn == $K ? $o : $d)", "($b ? $d : $d)", "($d + $d)",
    "($d * $t)", "($d - $i)", "($d / 2)", "(-($d))", "abs($d)", "opaque($d)", "$l.anything", "something($l.maybe, $t)",
    "measure($h)", "($t, $o, $i)[mod1(turn, 3)]", "Any[$t, $o][1 + (turn > $K)]", "total($d, $t, $o)", "scaled($d; by=$t)",
];

pub const OPTIONALS: Forms = &["($b ? nothing : $t)", "(turn < $K ? $t : nothing)", "opaque($u)", "($b ? $u : $u)"];
#[rustfmt::skip]
pub const VECTORS: Forms = &[
    "[$t, $t, $t]", "fill($t, 1 + ($i & 3))", "[$t for _ in 1:2]", "map($c, $v)", "($v .+ $t)", "copy($v)", "reverse($v)",
    "($b ? $v : $v)",
];
pub const CELLS: Forms = &["Cell($t, $n % Int8)", "($b ? $m : $m)", "opaque($m)"];
pub const TWINS: Forms = &["Twin($t, $b, $t)", "($b ? $p : $p)", "opaque($p)", "[$p, $p][1 + $b]", "Ref($p)[]"];
pub const PAIRS: Forms = &["($t, $t)", "reverse($q)", "map($c, $q)", "($b ? $q : $q)", "opaque($q)", "minmax($t, $t)"];
pub const CLOSURES: Forms = &["($+t -> $[$t$])", "($-t -> $[($=t += $.)$])", "($b ? $c : $c)", "($c ∘ $c)"];
pub const SLOTS: Forms = &["Slot($d, nothing)", "Slot($t, $i)", "opaque($l)"];
pub const SHAPES: Forms = &["Line($t)", "Group(Line($f), $i)", "(turn < $K ? Dot() : $h)", "($b ? $h : $h)"];
pub const STRINGS: Forms = &["string($t)", "first($s * $s, 6)", "($b ? $s : \"é\")"];

#[rustfmt::skip]
pub const OVERLAYS: Forms = &[
    "Idle()", "FuseArrays()", "Inlined()", "Watching()", "Swapping()", "Mock(abs => -)", "Compile()", "Interpret()", "UnrollLoop(; n=2)", "Vectorize()",
    "Watching(), Swapping()", "!CheckedArithmetic()",
];

pub const GLOBALS: Forms = &["$+t = $k", "$+d = $k", "$+t::$T = $k", "const $-t = $k", "const $-m = $m", "$+v = $v"];

/// A `g`, and a `j` that calls it.
#[rustfmt::skip]
pub const FUNCTIONS: Forms = &[
    "$|$-g($-t) = $[$t$]\n$-j($-d) = $[$?g($t) + $d$]",
    "$|@noinline $-g($-t) = $[$. + $t$]\n$-j($-d) = $[$. isa $T ? $?g($.) : $d$]",
    "$|function $-g($-t)\n$[$B\nreturn $t$]\nend\n$-j($-d) = $[$b ? $. : $?g($t)$]",
    "$|$-g($-t) = $[$. * $t$]\nfunction $-j($-d)\n$[for _ in 1:2\nnote($?g($t))\nend\nreturn $d$]\nend",
];

#[rustfmt::skip]
pub const DECLARATIONS: Forms = &[
    "$+t = $t", "$+t = $t", "$+t = $t", "$+i = $i", "$+d = $d", "$+d = $d", "$+b = $b", "$+u = $u", "$+v = $v",
    "$+m = $m", "$+p = $p", "$+q = $q", "$-c = $c", "$+l = $l", "$+h = $h", "$+s = $s",
];

#[rustfmt::skip]
pub const STATEMENTS: Forms = &[
    "note($t)", "note($t)", "note($d)", "note($b)", "note($u)", "note($p)", "$=t = $t", "$=t += $t", "$=t -= $t",
    "$=t *= $t", "$=i += $i", "$=d = $d", "$=d += $d", "$=d += $t", "$=b = $b", "$=u = $u", "$=v = $v", "$=m = $m",
    "$=p = $p", "$=q = $q", "$=h = $h", "$=s = $s", "$+t, $+t = $q", "local $+t::$T = $t", "$?m.value = $t",
    "$?m.value += $t", "$?m.count += Int8(1)", "$?l.anything = $d", "$?l.maybe = $b ? nothing : $b ? $i : Float64($t)",
    "$?v[1] = $t", "$?v[end] += $t", "$-v = $?v; length($.) < 6 && push!($., $t)", "$-v = $?v; length($.) > 1 && pop!($.)",
    "!$?v[$i & 7] = $t", "!$?m.value = $d", "!$b && throw(Oops($t))", "!turn == $K && throw(Oops($d))",
    "^$b && break", "^$b && continue",
];

#[rustfmt::skip]
pub const COMPOUNDS: Forms = &[
    "if $b\n$B\nend",
    "if $b\n$B\nelse\n$B\nend",
    "if $b\n$B\nelseif $b\n$B\nelse\n$B\nend",
    "for $+i in 1:($i & 3)\n$[$L$]\nend",
    "for $-i in ($i & 7):-2:1\n$[$L$]\nend",
    "for $-i in typemax(Int)-1:typemax(Int)\n$[$L$]\nend",
    "for $-i in 1:2, $-i in 0:($i & 1)\n$[$L$]\nend",
    "for $+t in $v\n$[$L$]\nend",
    "for $-t in Steps($t)\n$[$L$]\nend",
    "for $-d in ($t, $o)\n$[$L$]\nend",
    "for ($-i, $-t) in enumerate($q)\n$[$L$]\nend",
    "$-v = $v\nfor index in eachindex($.)\n$.[min(index, end)] += $t\n$L\nend",
    "$-i = 0\nwhile ($. += 1) <= 3 && $b\n$L\nend",
    "let $+t = $t\n$[$B$]\nend",
    "try\n$Y\ncatch error\nnote(error)\nend",
    "try\n$Y\ncatch error\nnote(error)\n$B\nend",
    // An exception from a `finally` would take the place of a `StackOverflowError`.
    "~try\n$Y\ncatch error\nnote(error)\nfinally\nnote($t)\n$=t = $t\nend",
    "~try\n$B\nfinally\nnote($d)\nend",
    "try\n$B\nfinally\nnote(turn)\nend",
    "!try\n$Y\ncatch error\nerror isa Oops || rethrow()\n$B\nend",
    "@with $O begin\n$B\nend",
];
