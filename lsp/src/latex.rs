//! LaTeX's names for symbols, such as `\alpha`, which the editor and the REPL complete.

/// The names that Julia adds to LaTeX's, or reads differently.
const OWN_SYMBOLS: [(&str, &str); 10] = [
    ("\\cbrt", "∛"),
    ("\\epsilon", "ϵ"),
    ("\\euler", "ℯ"),
    ("\\nand", "⊼"),
    ("\\nor", "⊽"),
    ("\\phi", "ϕ"),
    ("\\sqrt", "√"),
    ("\\varepsilon", "ε"),
    ("\\varphi", "φ"),
    ("\\xor", "⊻"),
];

/// The names that can be abbreviated. Any other of LaTeX's must be written out.
const COMMON_SYMBOLS: &str = "alpha beta gamma delta zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon \
    chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega approx cap cdot circ cup div equiv ge in infty le \
    nabla ne ni notin otimes partial pm prime subseteq supseteq times";

/// Where the name starts that `before` ends in, if it ends in one.
pub fn name_start(before: &str) -> Option<usize> {
    let stem =
        before.trim_end_matches(|character: char| character.is_ascii_alphanumeric() || "_^+-".contains(character));
    stem.strip_suffix('\\').map(str::len)
}

/// The common names that begin with `start`, in order.
pub fn names(start: &str) -> Vec<String> {
    let common = COMMON_SYMBOLS.split_whitespace().map(|name| format!("\\{name}"));
    let own = OWN_SYMBOLS.map(|(name, _)| name.to_owned());
    let mut names: Vec<String> = common.chain(own).filter(|name| name.starts_with(start)).collect();
    names.sort_unstable();
    names
}

/// The symbol of a name, which begins with its backslash.
pub fn symbol(name: &str) -> Option<String> {
    let symbol = match OWN_SYMBOLS.iter().find(|(own, _)| *own == name) {
        Some((_, symbol)) => (*symbol).to_owned(),
        None if name[1..].starts_with(['_', '^']) => unicodeit::replace(&name[1..]),
        None => unicodeit::replace(name),
    };
    Some(symbol).filter(|symbol| !symbol.is_ascii() && symbol.chars().count() == 1)
}
