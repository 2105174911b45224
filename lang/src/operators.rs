//! Which texts are operators, and how tightly each binds. The parser and printers of code share this.

use crate::names::is_operator_suffix;

/// The tiers of binary operators, loosest first. As numbers they are Julia's `operator_precedence`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Precedence {
    Assignment = 1,
    Pair,
    Conditional,
    Arrow,
    Or,
    And,
    Comparison,
    PipeLeft,
    PipeRight,
    Range,
    Plus,
    Times,
    Rational,
    Shift,
    Power,
    Declaration,
    Dot,
}

impl Precedence {
    pub fn is_right_associative(self) -> bool {
        use Precedence::*;
        matches!(self, Assignment | Pair | Conditional | Arrow | Or | And | PipeLeft | Power)
    }
}

/// In the spelling that `normalize` gives them.
const UNICODE_OPERATORS: &[(Precedence, &str)] = &[
    (
        Precedence::Times,
        "×÷⅋∗∘∙∤∧∩≀⊍⊓⊗⊘⊙⊚⊛⊠⊡⊼⋄⋅⋆⋇⋉⋊⋋⋌⋏⋒⌿▷⟑⟕⟖⟗⦸⦼⦾⦿⧶⧷⨇⨝⨟⨰⨱⨲⨳⨴⨵⨶⨷⨸⨻⨼⨽⩀⩃⩄⩋⩍⩎⩑⩓⩕⩘⩚⩜⩞\
         ⩟⩠⫛",
    ),
    (Precedence::Plus, "¦±∓∔∨∪∸≏⊎⊔⊕⊖⊞⊟⊻⊽⋎⋓⟇⧺⧻⨈⨢⨣⨤⨥⨦⨧⨨⨩⨪⨫⨬⨭⨮⨹⨺⩁⩂⩅⩊⩌⩏⩐⩒⩔⩖⩗⩛⩝⩡⩢⩣"),
    (
        Precedence::Comparison,
        "∈∉∊∋∌∍∝∥∦∷∺∻∽∾≁≂≃≄≅≆≇≈≉≊≋≌≍≎≐≑≒≓≖≗≘≙≚≛≜≝≞≟≠≡≢≣≤≥≦≧≨≩≪≫≬≭≮≯≰≱≲≳≴≵≶≷≸≹≺≻\
         ≼≽≾≿⊀⊁⊂⊃⊄⊅⊆⊇⊈⊉⊊⊋⊏⊐⊑⊒⊜⊢⊣⊩⊬⊮⊰⊱⊲⊳⊴⊵⊶⊷⋍⋐⋑⋕⋖⋗⋘⋙⋚⋛⋜⋝⋞⋟⋠⋡⋢⋣⋤⋥⋦⋧⋨⋩⋪⋫⋬⋭⋲⋳⋴⋵⋶⋷⋸⋹\
         ⋺⋻⋼⋽⋾⋿⟂⟈⟉⟒⦷⧀⧁⧡⧣⧤⧥⩦⩧⩪⩫⩬⩭⩮⩯⩰⩱⩲⩳⩵⩶⩷⩸⩹⩺⩻⩼⩽⩾⩿⪀⪁⪂⪃⪄⪅⪆⪇⪈⪉⪊⪋⪌⪍⪎⪏⪐⪑⪒⪓⪔⪕⪖⪗⪘⪙⪚⪛⪜⪝\
         ⪞⪟⪠⪡⪢⪣⪤⪥⪦⪧⪨⪩⪪⪫⪬⪭⪮⪯⪰⪱⪲⪳⪴⪵⪶⪷⪸⪹⪺⪻⪼⪽⪾⪿⫀⫁⫂⫃⫄⫅⫆⫇⫈⫉⫊⫋⫌⫍⫎⫏⫐⫑⫒⫓⫔⫕⫖⫗⫘⫙⫪⫫⫷⫸⫹⫺",
    ),
    (
        Precedence::Arrow,
        "←→↔↚↛↜↝↞↠↢↣↤↦↩↪↫↬↮↶↷↺↻↼↽⇀⇁⇄⇆⇇⇉⇋⇌⇍⇎⇏⇐⇒⇔⇚⇛⇜⇝⇠⇢⇴⇶⇷⇸⇹⇺⇻⇼⇽⇾⇿⟵⟶⟷⟹⟺⟻⟼⟽⟾⟿⤀⤁⤂⤃⤄\
         ⤅⤆⤇⤌⤍⤎⤏⤐⤑⤔⤕⤖⤗⤘⤝⤞⤟⤠⥄⥅⥆⥇⥈⥊⥋⥎⥐⥒⥓⥖⥗⥚⥛⥞⥟⥢⥤⥦⥧⥨⥩⥪⥫⥬⥭⥰⥷⥺⧴⬰⬱⬲⬳⬴⬵⬶⬷⬸⬹⬺⬻⬼⬽⬾⬿⭀⭁⭂⭃⭄\
         ⭇⭈⭉⭊⭋⭌￩￫🢲",
    ),
    (Precedence::Power, "↑↓⇵⟰⟱⤈⤉⤊⤋⤒⤓⥉⥌⥍⥏⥑⥔⥕⥘⥙⥜⥝⥠⥡⥣⥥⥮⥯￪￬"),
    (Precedence::Range, "…⁝⋮⋯⋰⋱"),
    (Precedence::Assignment, "≔≕⩴"),
];

/// The tier of a binary operator, which may have a dot before it and a suffix after it.
pub fn precedence(operator: &str) -> Option<Precedence> {
    use Precedence::*;
    Some(match operator {
        "." => Dot,
        "::" => Declaration,
        ":" | ".." => Range,
        "?" => Conditional,
        "$" => Plus,
        ":=" | "$=" => Assignment,
        "in" | "isa" => Comparison,
        _ => match undotted(operator).unwrap_or(operator) {
            "=" | "~" => Assignment,
            "||" => Or,
            "&&" => And,
            "<:" | ">:" => Comparison,
            plain if is_updating(plain) => Assignment,
            plain => return callable_precedence(plain.trim_end_matches(is_operator_suffix)),
        },
    })
}

/// The tier of an operator that can take a suffix.
fn callable_precedence(operator: &str) -> Option<Precedence> {
    use Precedence::*;
    Some(match operator {
        "=>" => Pair,
        "-->" | "<--" | "<-->" => Arrow,
        "<" | ">" | "<=" | ">=" | "==" | "===" | "!=" | "!==" => Comparison,
        "<|" => PipeLeft,
        "|>" => PipeRight,
        "+" | "-" | "|" | "++" => Plus,
        "*" | "/" | "%" | "&" | "\\" => Times,
        "//" => Rational,
        "<<" | ">>" | ">>>" => Shift,
        "^" => Power,
        _ => {
            let mut characters = operator.chars();
            let only = characters.next().filter(|first| !first.is_ascii() && characters.next().is_none())?;
            UNICODE_OPERATORS.iter().find(|(_, members)| members.contains(only))?.0
        }
    })
}

/// Is this symbol written as an operator? The words `in` and `isa` are not.
pub fn is_operator(name: &str) -> bool {
    let binary = precedence(name).is_some() && !matches!(name, "in" | "isa");
    binary || is_unary_operator(name) || is_postfix_operator(name) || matches!(name, "->" | "...")
}

/// Is this `'`, perhaps with a suffix?
fn is_postfix_operator(name: &str) -> bool {
    name.trim_end_matches(is_operator_suffix) == "'"
}

/// Can this operator stand before its one operand?
pub fn is_unary_operator(name: &str) -> bool {
    let plain = undotted(name).unwrap_or(name);
    matches!(plain, "+" | "-" | "!" | "~" | "¬" | "√" | "∛" | "∜" | "⋆" | "±" | "∓") || matches!(name, "<:" | ">:")
}

/// Is this an operator that names no function, such as `=`, `&&` or `->`?
pub fn is_syntactic_operator(name: &str) -> bool {
    matches!(name, "=" | ".=" | ":=" | "&&" | "||" | ".&&" | ".||" | "." | "..." | "->" | "?" | "::")
        || is_postfix_operator(name)
        || is_updating(name)
}

/// Is this an updating assignment, such as `+=` or `.*=`?
pub fn is_updating(name: &str) -> bool {
    let plain = undotted(name).unwrap_or(name).strip_suffix('=');
    name == "$="
        || plain.is_some_and(|plain| {
            matches!(
                plain,
                "+" | "-" | "*" | "/" | "//" | "\\" | "^" | "%" | "÷" | "&" | "|" | "⊻" | "<<" | ">>" | ">>>"
            )
        })
}

/// The operator that a dotted one broadcasts: `+` for `.+`.
pub fn undotted(operator: &str) -> Option<&str> {
    operator.strip_prefix('.').filter(|plain| !plain.is_empty() && !plain.starts_with('.'))
}
