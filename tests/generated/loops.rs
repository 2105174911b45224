//! Makes a loop over arrays from a seed, and the call that runs it with and without optimization scopes.
//!
//! Many of the loops can run on threads or lanes. The others have a dependence, arrays that share memory, an early exit
//! or an exception, which the scopes must notice.

use crate::random::Random;

const ELEMENT_TYPES: &[&str] =
    &["Float64", "Float64", "Float32", "Int64", "Int64", "Int32", "Int16", "UInt8", "UInt64"];
/// Around the widths of lanes and of unrolled bodies, and past the fewest turns that threads take.
const LENGTHS: &[usize] = &[0, 1, 2, 3, 7, 8, 9, 16, 17, 31, 33, 64, 65, 130, 257, 1100, 2051];
/// Threads are only woken for a loop that takes a while.
const LONG: usize = 60_000;

#[rustfmt::skip]
const SCOPES: &[&str] = &[
    "FuseArrays()", "Inlined()", "ParallelLoop()", "ParallelLoop()", "Vectorize()", "Vectorize()", "UnrollLoop(; n=3)", "UnrollLoop()",
    "ParallelLoop(), Vectorize()", "UnrollLoop(; n=2), ParallelLoop()", "Vectorize(), UnrollLoop(; n=2)", "Compile()",
];

/// `x`, `y` and `z` have `n + 4` elements each.
#[rustfmt::skip]
const SHARED_VECTORS: &[&str] = &[
    "x, x, z", "x, y, x", "x, y, y", "x, x, x", "view(x, 2:n+4), view(x, 1:n+3), z", "view(x, 1:n+3), view(x, 2:n+4), z",
    "view(x, 1:n+4), y, view(z, 2:n+4)", "x, view(x, n+4:-1:1), z", "x, vec(reshape(x, 1, :)), z",
    "reshape(x, :, 1), y, x", "view(x, 1:2:n+4), y, z", "x, y[1:n÷2], z", "x[1:n-n÷3], y, z",
];
const SHARED_MATRICES: &[&str] = &[
    "a, a, c",
    "a, b, a",
    "a, reshape(x, columns + 4, :), c",
    "view(a, 2:rows+4, :), a, c",
    "a, view(a, :, 2:columns+4), c",
    "a, b[1:rows, :], c",
];

const RANGES: &[&str] =
    &["3:n+2", "3:n+2", "3:n+2", "3:2:n+2", "n+2:-1:3", "3:3:n", "1:n", "eachindex(a)", "1:length(b)"];
/// Other ways to count `i`. They also set `e`, which is otherwise `k`.
#[rustfmt::skip]
const HEADERS: &[&str] = &[
    "for (i, e) in enumerate(b)", "for (i, e) in enumerate(a)", "for (i, e) in zip(3:n+2, a)", "for e in b; i += 1",
    "for (e, i) in zip(c, 3:n)", "for (e, u, i) in zip(a, b, 1:n+d)", "for e in view(b, 2:n); i += 1",
    "for e in (v * k for v in a); i += 1", "for e in c; i += 2", "while i < n + 2; i += 1", "while i <= n; i += 1; e = a[i]",
    "while i != n + 2; i += 1", "while (i += 1) + d <= n", "while i < n && i < stop; i += 1", "while i <= n; i += 2",
    "i = n + 3; while i > 3; i -= 1", "i = n + 2; while (i -= 1) >= d",
];
const PLAIN_STATEMENTS: &[&str] = &[
    "@ = _",
    "@ = _",
    "@ += _",
    "u = _; @ = u * u",
    "s += _",
    "s = max(s, _)",
    "t = min(t, _)",
    "t = _",
    "@ = b[i + d]",
];
const ODD_INDICES: &[&str] =
    &["i - 1", "i + 1", "i + 2", "i - 2", "i + d", "n + 5 - i", "2i", "3", "i ÷ 2 + 1", "i & 7 + 1"];
const ODD_PLACES: &[&str] =
    &["i - 1, j", "i + 1, j", "i, j - 1", "i, j + 1", "j, i", "i, 3", "3, j", "i + j", "i + d, j - d"];

const OPERATIONS: &[&str] = &[
    "(_ + _)",
    "(_ - _)",
    "(_ * _)",
    "(_ + _)",
    "min(_, _)",
    "max(_, _)",
    "abs(_)",
    "(-_)",
    "ifelse(_ < _, _, _)",
    "(_ > _ ? _ : _)",
    "blend(_, _)",
];
const INTEGER_OPERATIONS: &[&str] = &[
    "(_ & _)",
    "xor(_, _)",
    "(_ | _)",
    "(_ >> 2)",
    "(_ << 3)",
    "(_ >>> d)",
    "(_ << (d - 1))",
    "div(_, _)",
    "rem(_, k)",
    "(_ * (_ > _))",
    "ifelse(_ * 0.5 > _ * 0.25f0, _, _)",
    "ifelse(_ % Int8 > 2.5, _, _)",
    "ifelse(Float32(_ % UInt32) < _ % UInt16 * 1e4, _, _)",
];
#[rustfmt::skip]
const FLOAT_OPERATIONS: &[&str] = &[
    "(_ / _)", "sqrt(abs(_))", "floor(_)", "round(_)", "sqrt(_ + 42)", "atan(_)", "(_^2)", "copysign(_, _)", "fma(_, _, _)",
    "oftype(k, _ * 0.3)", "oftype(k, _ + i % Int16)", "oftype(k, _ < _)", "oftype(k, Float32(_) / Float32(_))",
    "oftype(k, ifelse(Float32(_) < Float32(_), Float32(_), 1.5f0) + 0.1)",
];

/// `@` is an element to store to, and `_` a value. `s` and `t` have the elements' type, and `count` is an `Int`.
#[rustfmt::skip]
const REDUCTIONS: &[&str] = &[
    "s += _", "s -= _", "s *= _", "s = max(s, _)", "t = min(t, _)", "count += _ > _", "count = xor(count, i * i)",
    "count += i", "count += (i << (d - 1)) - 3i * stop", "count += (3:n)[i]", "d > 1 ? (s += _) : (t = min(t, _))", "_ > _ && (count += 1)", "t = _", "u = _; u > s && (s = u)", "t = _ < t ? _ : t",
    "u = _; if u <= t; t = u; count = i; end",
];
#[rustfmt::skip]
const HAZARDS: &[&str] = &[
    "s = s * k + _", "s += _; @ = s", "@ = t; t = _", "s = _ - s", "count += 1; a[count] = _", "_ == _ && break",
    "i == stop && break", "i == stop && return (_, i)", "_ < _ && continue", "i >= stop && throw(Oops(i))",
    "iszero(_) && throw(Oops(i))", "cell.value += _", "@ = cell.value", "count += Int8(i >> 3)", "s += _; s *= k",
    "for r in 1:3; @ += _; end", "u = _; for r in 1:(i & 3); u += _; end; @ = u",
    "for r in (-1, 0, 2, 1); s += b[i + r]; end", "for r in 1:3, q in 0:2; r == q && continue; @ += c[i + q - r]; end",
    "for r in 4:-2:-1; _ > _ && break; count += r; end", "for r in (k, 2, 0x01); count += r > _; end",
    "@ = halved(_, i & 3)", "count += pick(b, i + d) > k", "@ = halved(_, i >= stop ? -1 : 2)",
];
#[rustfmt::skip]
const WHOLE_ARRAYS: &[&str] = &[
    "a .= b .* k .+ c", "a .+= b", "map!(v -> v * k, a, b)", "t = sum(map(v -> v * v, b))", "a .= blend.(b, c)",
    "count = Base.count(v -> v > k, b)", "t = map(v -> v * k + v, b)", "t = map((v, w) -> v * w - k, a, b)", "t = b .* k .+ c",
    "t = [v > k ? v : k for v in a]", "t = [v > k ? v : 0.5 for v in a]", "t = map(v -> iszero(v) ? throw(Oops(v)) : v, a)",
    "t = map(i -> a[i] = a[i + d] + k, 1:n)", "t = typeof(k)[b[i] + c[i + 1] for i in 1:n]", "map!(blend, a, b, c)",
    "t = a .+ [k -k k]", "t = ifelse.(a .> [k -k], a, 0.5)", "t = a .> b", "c .= a .- view(b, :, 1)",
    "s, t = maximum(a), minimum(b; init = k)", "s = sum(v * v for v in a; init = k)", "foreach(i -> a[i] += b[i], 1:n)",
    "for v in view(b, 2:n, :); s = max(s, v); count += 1; end", "for p in CartesianIndices(a); a[p] += b[p]; end",
    "t = [b[i] * c[j] for i in 1:n, j in 2:3]", "t = [i == stop ? 0.5 : b[i + j] for i in 1:n, j in 0:d]",
    "a .= b .^ 2 .+ c .^ 3", "t = b[1:n] .* c[1:3]'", "t = findall(v -> v > k, b)", "t = argmin(b)",
    "t = a .+ b .< c", "t = (b .> 2.5) .& (c .< 1f3)", "t = fill(true, n); for i in 1:n; t[i] = t[i] & (b[i+d] > c[i]); end",
    "t = fill(true, n); for i in 1:n; t[i] = b[i] > k; a[i] = t[i]; end",
];

struct Generator {
    random: Random,
    is_float: bool,
    is_nested: bool,
    /// A plain loop counts by one, has no branch and keeps to the turn's own elements, so that lanes may take it.
    is_plain: bool,
}

pub fn program(seed: u64) -> String {
    let mut random = Random(seed);
    let element = random.pick(ELEMENT_TYPES);
    let length = if random.one_in(12) { LONG } else { random.pick(LENGTHS) };
    let is_nested = random.one_in(4);
    let is_plain = random.one_in(2);
    let mut generator = Generator { random, is_float: element.starts_with("Float"), is_nested, is_plain };
    let body = generator.body();
    let arrays = generator.arrays(element, length);
    let distance = generator.random.below(4);
    let stop = generator.random.below(length + 8);
    let mut scope = || {
        let overlays = generator.random.pick(SCOPES);
        format!("\"{overlays}\" => (f, arguments...) -> @with({overlays}, f(arguments...))")
    };
    let scopes = [scope(), scope()].join(",\n");
    format!(
        "module Loop{seed}
using ..Harness
blend(x, y) = x + x - y
halved(x, depth) = depth < 0 ? throw(Oops(depth)) : depth == 0 ? x : halved(x, depth - 1) - halved(x + x, depth >> 1)
@noinline pick(items, i) = items[i]
function kernel(a, b, c, n, m, k, d, stop, cell)
s = k
t = k
e = k
i = 2
count = 0
{body}
return (s, t, count, cell)
end
function arguments()
{arrays}, {element}(3), {distance}, {stop}, Cell({element}(1), Int8(0)))
end
compare_scopes({seed}, kernel, arguments,
{scopes})
end
"
    )
}

impl Generator {
    /// Ends with the arrays to look at afterwards, and the start of the kernel's arguments.
    fn arrays(&mut self, element: &str, length: usize) -> String {
        let is_shared = self.random.one_in(3);
        let vectors = format!(
            "x, y, z = samples({element}, n + 4, 1), samples({element}, n + 4, 50), samples({element}, n + 4, 900)"
        );
        if !self.is_nested {
            let passed = if is_shared { self.random.pick(SHARED_VECTORS) } else { "x, y, z" };
            return format!("n = {length}\n{vectors}\nreturn (x, y, z), ({passed}, n, 1");
        }
        let columns = self.random.pick(&[1, 2, 5, 40]);
        let passed = if is_shared { self.random.pick(SHARED_MATRICES) } else { "a, b, c" };
        format!(
            "rows, columns = {}, {columns}\nn = (rows + 4) * (columns + 4) - 4\n{vectors}
a, b, c = reshape(x, rows + 4, :), reshape(y, rows + 4, :), reshape(z, rows + 4, :)
return (x, y, z), ({passed}, rows, columns",
            length / columns
        )
    }

    fn body(&mut self) -> String {
        if self.random.one_in(6) {
            return self.random.pick(WHOLE_ARRAYS).to_owned();
        }
        let statements: Vec<_> = (0..=self.random.below(3)).map(|_| self.statement()).collect();
        let statements = statements.join("\n");
        let range = match self.random.pick(if self.is_nested { &RANGES[..7] } else { RANGES }) {
            range if self.is_plain && range.matches(':').count() == 2 => RANGES[0],
            range => range,
        };
        match self.random.below(5) {
            0 | 3 if !self.is_nested => format!("{}\n{statements}\nend", self.random.pick(HEADERS)),
            _ if !self.is_nested => format!("for i in {range}\n{statements}\nend"),
            0 => format!("for j in 3:m+2, i in {range}\n{statements}\nend"),
            1 => format!("for i in {range}\nfor j in 3:m+2\n{statements}\nend\nend"),
            2 => format!("for p in CartesianIndices(({range}, 3:m+2))\ni, j = Tuple(p)\n{statements}\nend"),
            3 => format!("for (i, j) in Iterators.product({range}, 3:m+2)\n{statements}\nend"),
            _ => format!("for j in 3:m+2\nfor i in {range}\n{statements}\nend\nend"),
        }
    }

    fn statement(&mut self) -> String {
        let form = match self.random.below(8) {
            _ if self.is_plain => self.random.pick(PLAIN_STATEMENTS),
            0 | 3 => self.random.pick(HAZARDS),
            1 | 2 => self.random.pick(REDUCTIONS),
            _ => self.random.pick(&["@ = _", "@ = _", "@ = _", "@ += _", "u = _; @ = u * u", "if _ > _; @ = _; end"]),
        };
        self.fill(form, 2)
    }

    fn fill(&mut self, form: &str, depth: usize) -> String {
        let fill_character = |character| match character {
            '@' => self.element(&["a", "a", "a", "c"]),
            '_' => self.value(depth),
            _ => character.to_string(),
        };
        form.chars().map(fill_character).collect()
    }

    fn value(&mut self, depth: usize) -> String {
        if depth == 0 || self.random.one_in(3) {
            return match self.random.below(10) {
                0 => "k".to_owned(),
                1 | 3 => "e".to_owned(),
                2 => if self.is_float { "oftype(k, i)" } else { "(i % typeof(k))" }.to_owned(),
                _ => self.element(&["a", "b", "b", "c"]),
            };
        }
        let own = if self.is_float { FLOAT_OPERATIONS } else { INTEGER_OPERATIONS };
        let operations = if self.random.one_in(3) { own } else { OPERATIONS };
        let form = self.random.pick(operations);
        let form = if self.is_plain && form.contains('?') { "(_ + _)" } else { form };
        self.fill(form, depth - 1)
    }

    fn element(&mut self, arrays: &[&str]) -> String {
        let index = match (self.is_plain || !self.random.one_in(3), self.is_nested) {
            (true, false) => "i",
            (true, true) => "i, j",
            (false, false) => self.random.pick(ODD_INDICES),
            (false, true) => self.random.pick(ODD_PLACES),
        };
        format!("{}[{index}]", self.random.pick(arrays))
    }
}
