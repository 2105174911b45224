//! Finds repeats whose body can match nothing, as in `(a*)*`. PCRE2 takes one such empty turn and leaves the loop, while
//! an automaton takes none. So the match may end elsewhere and capture other text, and needs backtracking.

use fancy_regex::Expr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EmptyTurns {
    Impossible,
    /// They don't change where a match starts, so an automaton can find that.
    KeepStart,
    ChangeAnything,
}

impl EmptyTurns {
    pub fn of(pattern: &Expr) -> EmptyTurns {
        let repeats_empty =
            |part: &Expr| matches!(part, Expr::Repeat { child, hi: usize::MAX, .. } if can_be_empty(child));
        let depends_on_path = |part: &Expr| {
            matches!(
                part,
                Expr::Backref { .. }
                    | Expr::AtomicGroup(_)
                    | Expr::Conditional { .. }
                    | Expr::KeepOut
                    | Expr::ContinueFromPreviousMatchEnd
            )
        };
        if !pattern.has_descendant_or_self(repeats_empty) {
            EmptyTurns::Impossible
        } else if pattern.has_descendant_or_self(depends_on_path) {
            EmptyTurns::ChangeAnything
        } else {
            EmptyTurns::KeepStart
        }
    }
}

fn can_be_empty(part: &Expr) -> bool {
    match part {
        Expr::Any { .. }
        | Expr::Literal { .. }
        | Expr::LiteralBytes { .. }
        | Expr::Delegate { .. }
        | Expr::GeneralNewline { .. } => false,
        Expr::Concat(_) | Expr::Group(_) | Expr::AtomicGroup(_) | Expr::Repeat { lo: 1.., .. } => {
            part.children_iter().all(can_be_empty)
        }
        Expr::Alt(choices) => choices.iter().any(can_be_empty),
        _ => true,
    }
}
