//! Makes a loop from a seed that gets hot on items of one type, and then meets others.
//!
//! Between reading the items it writes to arrays and cells that may be the same, so no read may be taken for another.

use crate::random::Random;

/// `_` is a value, and `@` a place to store one.
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "s += _", "s += _", "s = s - _", "t = _", "t, s = s, _", "@ = _", "@ = _", "@ += 1", "note(_)", "_ > _ && continue",
    "if _ > _; @ = _; else; t = _; end", "if flag; s += _; end", "flag || (@ = _)", "flag = !flag", "_ == 7 && break",
    "_ == 11 && return _", "_ == 13 && throw(Oops(_))", "push!(b, _)", "push!(counts, i)", "length(b) > n && pop!(b)",
    "i == stop && popfirst!(b)", "opaque(q).value += 1", "i == stop && ((a, b) = (b, a))", "items[i + 1] = items[i]",
];
const PLACES: &[&str] = &["a[i]", "b[i]", "b[i + 1]", "a[2]", "p.value", "q.value"];
#[rustfmt::skip]
const VALUES: &[&str] = &[
    "items[i]", "items[i]", "items[i]", "items[i + 1]", "items[i + 1]", "a[i]", "b[i]", "a[i + 1]", "b[2]", "p.value",
    "q.value", "length(a)", "length(counts)", "t", "i",
];
const OPERATIONS: &[&str] = &["(_ + _)", "(_ - _)", "(2 * _ + _)", "max(_, _)", "abs(_)", "(_ < _ ? _ : _)"];
const HEADERS: &[&str] = &["for i in 1:n", "for i in n:-1:1", "i = 0; while (i += 1) <= n", "for _ in 1:2, i in 1:n"];

pub fn program(seed: u64) -> String {
    let mut random = Random(seed);
    let header = random.pick(HEADERS);
    let mut forms: Vec<&str> = (0..=random.below(5)).map(|_| random.pick(STATEMENTS)).collect();
    forms.insert(random.below(forms.len()), "s += items[i] * _");
    let body = fill(&mut random, &forms.join("\n"), 2);
    format!(
        "module Turns{seed}
using ..Harness
function kernel(items, a, b, p, q, counts, n, stop, flag)
s, t = 0, 1
{header}
{body}
end
return (s, t)
end
meet_rare_items(kernel)
report({seed})
end
"
    )
}

fn fill(random: &mut Random, form: &str, depth: usize) -> String {
    let fill_character = |character| match character {
        '@' => random.pick(PLACES).to_owned(),
        '_' if depth == 0 || random.one_in(2) => random.pick(VALUES).to_owned(),
        '_' => {
            let operation = random.pick(OPERATIONS);
            fill(random, operation, depth - 1)
        }
        _ => character.to_string(),
    };
    form.chars().map(fill_character).collect()
}
