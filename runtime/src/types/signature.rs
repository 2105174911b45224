//! Method signatures, `Tuple{typeof(f), params...} where vars`, and matching calls against them.

use super::solver::Solver;
use super::{Type, TypeKind, TypeList, TypeName, Types};

impl Types {
    /// `Tuple{params...} where {vars...}`, keeping every variable even if nothing mentions it.
    pub fn signature(&self, vars: &[Type], params: &[Type]) -> Type {
        self.bind_all(vars, self.tuple(params))
    }

    /// The variables and parameters of a signature. A `Vararg` of fixed length has been written out.
    pub fn signature_params(&self, signature: Type) -> (Vec<Type>, &[Type]) {
        let (vars, body) = self.open(signature);
        (vars, self.params(body))
    }

    /// Whether a call whose arguments have the type words `args` matches `signature`, and if so the values of its
    /// variables, outermost first. A variable that the arguments do not determine has `None`.
    pub fn match_signature(&self, args: &[Type], signature: Type) -> Option<Vec<Option<Type>>> {
        let TypeKind::Data { name: TypeName::TUPLE, params } = self.kind(self.body(signature)) else { return None };
        let elements = self.elements(params);
        if !elements.allows_length(args.len()) {
            return None;
        }
        // A type that is still being built is only a value here: its variables take no part in the match.
        let closed = |&arg: &Type| if self.has_free_vars(arg) { self.widen_singleton(arg) } else { arg };
        let args: TypeList = args.iter().map(closed).collect();

        // Most candidates fail on a parameter without variables, which needs no search.
        for (index, &arg) in args.iter().enumerate() {
            let bound = self.bounds(elements.get(index)?).1;
            if !self.has_free_vars(bound) && !self.is_subtype(arg, bound) {
                return None;
            }
        }
        let (vars, _) = self.open(signature);
        if vars.is_empty() { Some(Vec::new()) } else { Solver::solve(self, &args, &vars, params) }
    }
}
