//! The variables of a generated program, and what follows from the kind of each.

use crate::random::Random;

/// The letter that forms use, and the type of the numbers in it, if that is fixed.
pub type Kind = (char, &'static str);

pub struct Variable {
    pub name: String,
    pub kind: Kind,
    pub is_assignable: bool,
    pub is_global: bool,
}

impl Variable {
    pub fn new(kind: Kind, number: usize, is_assignable: bool) -> Variable {
        Variable { name: format!("{}{number}", kind.0), kind, is_assignable, is_global: false }
    }

    pub fn is_callable(&self) -> bool {
        "cgjFRS".contains(self.kind.0)
    }

    pub fn may_be_unassigned(&self) -> bool {
        "wy".contains(self.kind.0)
    }

    /// Whether forms can change something through it, without assigning it.
    pub fn has_state(&self) -> bool {
        "vmlcaxrF".contains(self.kind.0)
    }

    /// A statement that adds its value to the digest, and doesn't throw.
    pub fn note(&self, random: &mut Random) -> Option<String> {
        let name = &self.name;
        Some(match self.kind.0 {
            _ if self.is_callable() => return None,
            _ if self.may_be_unassigned() && random.one_in(2) => format!("@attempt note({name})"),
            _ if self.may_be_unassigned() => format!("note(@isdefined({name}) ? {name} : nothing)"),
            'a' | 'x' => format!("note_elements({name})"),
            _ => format!("note({name})"),
        })
    }
}
