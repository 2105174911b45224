//! Changes scripts word by word and line by line. Most changes of single bytes would end in the parser.

use fastrand::Rng;

const EDGE_VALUES: &[&str] = &[
    "0",
    "-1",
    "2^62",
    "typemin(Int)",
    "typemax(Int)",
    "0x00",
    "NaN",
    "-Inf",
    "nothing",
    "missing",
    "()",
    "[]",
    "\"\"",
    "\"é\"",
    "'\\xff'",
    ":a",
    "1:0",
    "Any",
    "Union{}",
    "Vararg",
    "Tuple",
    "Main",
    "big(2)^70",
    "true",
    "end",
    ":",
];

/// For `fuzz_mutator!`: `data[..size]` is the script, and the result is its new size.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|text| !text.is_empty() && random.u8(..5) > 0);
    match text.map(|text| change(text, &mut random)).filter(|changed| changed.len() <= max_size) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(changed.as_bytes());
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn change(text: &str, random: &mut Rng) -> String {
    let by_lines = random.u8(..4) == 0;
    let mut parts: Vec<&str> = if by_lines { text.split_inclusive('\n').collect() } else { words(text) };
    let is_candidate = |&index: &usize| by_lines || parts[index].starts_with(is_in_word);
    let candidates: Vec<usize> = (0..parts.len()).filter(is_candidate).collect();
    let (Some(&here), Some(&there)) = (random.choice(&candidates), random.choice(&candidates)) else {
        return text.to_owned();
    };
    match (by_lines, random.bool()) {
        (true, true) => parts[here] = "",
        (true, false) => parts.insert(here, parts[there]),
        (false, true) => parts[here] = parts[there],
        (false, false) => parts[here] = EDGE_VALUES[random.usize(..EDGE_VALUES.len())],
    }
    parts.concat()
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '!')
}

/// The names and numbers, and what lies between them.
fn words(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while !text.is_empty() {
        let is_word = text.starts_with(is_in_word);
        let (part, rest) = text.split_at(text.find(|next| is_in_word(next) != is_word).unwrap_or(text.len()));
        parts.push(part);
        text = rest;
    }
    parts
}
