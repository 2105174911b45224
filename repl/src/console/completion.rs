//! Tab completion of names, fields, keywords, keyword arguments, packages, keys of dictionaries, paths in strings and LaTeX symbols.

use fourtrack::Engine;
use fourtrack_lang::is_name_char;
use fourtrack_lsp::calls::callee_for_keyword;
use fourtrack_lsp::latex::{self, symbol};
use rustyline::completion::Pair;

use super::highlighting::open_string;
use super::keys::INDENT;

const COMMANDS: [&str; 3] = [":help", ":with", ":without"];

/// Gives where the completed word starts, and what could replace it. `before` is the text up to the cursor.
pub fn complete(engine: &mut Engine, before: &str) -> (usize, Vec<Pair>) {
    if let Some(start) = latex::name_start(before) {
        return (start, symbols(&before[start..]));
    }
    if let Some(keys) = keys(engine, before) {
        return keys;
    }
    if let Some(start) = open_string(before) {
        return paths(before, start);
    }
    if before.rsplit('\n').next().is_some_and(|line| line.trim().is_empty()) {
        return (before.len(), plain([INDENT.to_owned()]));
    }
    if COMMANDS.iter().any(|command| command.starts_with(before)) {
        return (0, plain(COMMANDS.into_iter().filter(|command| command.starts_with(before)).map(str::to_owned)));
    }
    let path = path_at_end(before);
    let word = path.rsplit('.').next().unwrap_or(path);
    let start = before.len() - word.len();
    let mut words = match before[..start].rsplit(['\n', ';']).next().unwrap_or_default().trim_start().split_once(' ') {
        Some(("using" | "import", earlier)) if !earlier.contains([':', '.']) => {
            engine.call("InteractiveUtils.package_names", ()).unwrap_or_default()
        }
        Some(("using" | "import", earlier)) if let Some((module, _)) = earlier.split_once(':') => {
            engine.completions(&format!("{}.{word}", module.trim().trim_start_matches('.')))
        }
        _ if path.is_empty() => Vec::new(),
        _ => engine.completions(path),
    };
    words.retain(|name| name.starts_with(word));
    let mut keywords = keyword_arguments(engine, &before[..start]);
    keywords.retain(|name| name.starts_with(word));
    // After a semicolon, another name can only be that of a keyword too.
    if !keywords.is_empty() && before[..start].trim_end().ends_with(';') {
        words.clear();
    }
    (start, plain(keywords.into_iter().map(|name| name + "=").chain(words)))
}

/// The name that a text ends in, with the modules and the values before it, as in `Base.sum`.
fn path_at_end(text: &str) -> &str {
    let start = text.trim_end_matches(|character| is_name_char(character) || "@.".contains(character)).len();
    // A leading digit is a coefficient, and a leading `!` or `.` an operator.
    text[start..].trim_start_matches(|character: char| character.is_ascii_digit() || "!.".contains(character))
}

/// The keywords of the function whose next argument starts after `before`.
fn keyword_arguments(engine: &mut Engine, before: &str) -> Vec<String> {
    let Some(name) = callee_for_keyword(before) else { return Vec::new() };
    let end = before.len() - before[name..].trim_start_matches(is_name_char).len();
    engine.call("InteractiveUtils.keyword_names", (path_at_end(&before[..end]),)).unwrap_or_default()
}

/// Completes the key in `name[key`, if the name is a dictionary's.
fn keys(engine: &mut Engine, before: &str) -> Option<(usize, Vec<Pair>)> {
    let (subject, key) = before.rsplit_once('[')?;
    let path = Some(path_at_end(subject)).filter(|path| !path.is_empty())?;
    let mut keys: Vec<String> = engine.call("InteractiveUtils.key_texts", (path,)).ok()?;
    keys.retain(|text| text.starts_with(key));
    let pair = |text: String| Pair { replacement: format!("{text}]"), display: text };
    (!keys.is_empty()).then(|| (subject.len() + 1, keys.into_iter().map(pair).collect()))
}

/// Completes the path that stands in `before` from `start` on.
pub fn paths(before: &str, start: usize) -> (usize, Vec<Pair>) {
    let (folder, name) = before[start..].split_at(before[start..].rfind('/').map_or(0, |slash| slash + 1));
    (start + folder.len(), plain(files(folder, name)))
}

pub fn plain(words: impl IntoIterator<Item = String>) -> Vec<Pair> {
    words.into_iter().map(|word| Pair { display: word.clone(), replacement: word }).collect()
}

/// The symbol of this name, or else the common names that start with it.
fn symbols(start: &str) -> Vec<Pair> {
    let near = latex::names(start);
    match symbol(start).or_else(|| if let [only] = &near[..] { symbol(only) } else { None }) {
        Some(symbol) => plain([symbol]),
        None => near
            .into_iter()
            .map(|name| Pair { display: format!("{name} {}", symbol(&name).unwrap_or_default()), replacement: name })
            .collect(),
    }
}

fn files(folder: &str, start: &str) -> Vec<String> {
    let entries = std::fs::read_dir(if folder.is_empty() { "." } else { folder }).into_iter().flatten().flatten();
    let named = entries
        .filter_map(|entry| Some(entry.file_name().into_string().ok()? + if entry.path().is_dir() { "/" } else { "" }));
    let mut names: Vec<String> =
        named.filter(|name| name.starts_with(start) && !(start.is_empty() && name.starts_with('.'))).collect();
    names.sort_unstable();
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text as each candidate would leave it.
    fn completed(before: &str) -> Vec<String> {
        let mut engine = Engine::new();
        engine.run("using InteractiveUtils; struct Song; title; tempo; end; album = (opener = Song(1, 2),)").unwrap();
        let (start, candidates) = complete(&mut engine, before);
        candidates.into_iter().map(|pair| before[..start].to_owned() + &pair.replacement).collect()
    }

    #[test]
    fn completes_names_and_fields() {
        assert_eq!(completed("1 + 2alb"), ["1 + 2album"]);
        assert_eq!(completed("f(album.opener.t"), ["f(album.opener.tempo", "f(album.opener.title"]);
        assert_eq!(completed("@asse"), ["@assert"]);
        assert_eq!(completed("?Base.uppercasef"), ["?Base.uppercasefirst"]);
    }

    #[test]
    fn completes_keyword_arguments() {
        assert_eq!(completed("round(x; dig"), ["round(x; digits="]);
        assert_eq!(completed("Base.split(s, keepe"), ["Base.split(s, keepempty="]);
        assert_eq!(completed("split([s, keepe"), [] as [&str; 0]);
    }

    #[test]
    fn completes_symbols() {
        assert_eq!(completed("2\\alpha"), ["2α"]);
        assert_eq!(completed("\\lamb"), ["λ"]);
        assert_eq!(completed("x\\_1"), ["x₁"]);
        assert_eq!(completed("a \\xor"), ["a ⊻"]);
        assert_eq!(completed("é"), [] as [&str; 0]);
    }

    #[test]
    fn completes_paths_in_strings() {
        assert_eq!(completed("read(\"src/con"), ["read(\"src/console/"]);
    }

    #[test]
    fn indents_an_empty_line() {
        assert_eq!(completed("if x\n"), ["if x\n    "]);
    }
}
