//! Finds the program's methods that a call can reach, by following what inference knows about each call in them.

use std::collections::VecDeque;

use fourtrack_runtime::ir::{Op, OriginKind, Passing};
use fourtrack_runtime::types::TypeKind;
use fourtrack_runtime::{Match, MethodId, ModuleId, Outcome, Type};
use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::typing::Probed;
use super::{ENTER, Subject};
use crate::Vm;
use crate::calls::Parts;
use crate::infer::Lattice;

/// Recursion can make new types without end, so a method is followed for at most so many lists of them.
const MOST_VISITS: usize = 16;

impl Vm {
    /// The code of the methods that fit `types`, and then of the others, once each.
    pub(super) fn reachable_code(&self, types: &[Type]) -> Outcome<Vec<Draft>> {
        let (mut waiting, context) =
            (VecDeque::from(self.candidates(types)?), Parts::of_types(self, types).context.copied());
        let (mut roots, mut drafts) = (waiting.len(), Vec::new());
        let mut visits: FxHashMap<MethodId, Vec<Box<[Type]>>> = FxHashMap::default();
        while let Some(subject) = waiting.pop_front() {
            self.check_stack()?;
            let (is_root, method) = (roots > 0, subject.method().expect("a candidate is a method"));
            roots = roots.saturating_sub(1);
            let earlier = visits.entry(method).or_default();
            if earlier.contains(&subject.types) || earlier.len() == MOST_VISITS {
                continue;
            }
            earlier.push(subject.types.clone());
            let Some(ir) = self.transformed_code(&subject)? else { continue };
            let in_library = self.is_library(self.method(method).module);
            if earlier.len() == 1 && (is_root || !in_library && ir.origin.kind == OriginKind::Method) {
                drafts.push(self.draft_with_argument_types(ir.clone(), &subject));
            }
            let callees = self.callees(&self.probe(ir, Some(&subject))?, in_library, context)?;
            waiting.extend(callees.into_iter().filter(|callee| self.may_reach_program(callee)));
        }
        Ok(drafts)
    }

    /// A vague call in the library could run much of it. Such a call is followed only if it is given a part of the program.
    fn may_reach_program(&self, subject: &Subject) -> bool {
        let method = self.method(subject.method().expect("a candidate is a method"));
        let is_the_programs = |&ty: &Type| {
            self.types
                .name_of(ty)
                .is_some_and(|name| !self.is_library(ModuleId::from_u32(self.types.declaration(name).module)))
        };
        !self.is_library(method.module)
            || !method.primitive
                && (subject.types.iter().all(|&ty| self.types.is_leaf(ty)) || subject.types.iter().any(is_the_programs))
    }

    fn callees(
        &self,
        Probed { ir, analysis, .. }: &Probed,
        in_library: bool,
        context: Option<Type>,
    ) -> Outcome<Vec<Subject>> {
        let (enter, mut found) = (self.base(ENTER.name)?.ty(), Vec::new());
        for (block, data) in ir
            .blocks
            .iter()
            .filter(|&(block, _)| analysis.is_reached(block) && !(in_library && analysis.is_doomed(block)))
        {
            for call in data.statements.iter().map(|&var| &ir.vars[var]) {
                let Op::Call { passing, .. } = &call.op else { continue };
                let args = analysis.all_at(self, block, &call.args);
                if args.iter().any(Lattice::is_bottom) {
                    continue;
                }
                let Some(types) = self.positional_types(&args, passing.as_deref().unwrap_or_default()) else {
                    found.extend(self.every_method(args[0].ty(), context)?);
                    continue;
                };
                let mut types = Parts::of_types(self, &types).positional.to_vec();
                if types[0] == enter && types.len() > 2 {
                    types.drain(..2);
                }
                for callee in self.types.members(types[0]).collect::<Vec<_>>() {
                    types[0] = callee;
                    found.extend(self.candidates(&types.iter().copied().chain(context).collect::<Vec<_>>())?);
                }
            }
        }
        Ok(found)
    }

    /// The types of a call's arguments without its keywords, unless a splat leaves their number open.
    fn positional_types(&self, args: &[Lattice], passing: &[Passing]) -> Option<Vec<Type>> {
        let mut types = Vec::new();
        for (index, arg) in args.iter().enumerate() {
            match passing.get(index) {
                None | Some(Passing::Plain) => types.push(arg.ty()),
                Some(Passing::Splat) => types.extend(arg.items(self)?.iter().map(Lattice::ty)),
                Some(Passing::Keyword(_) | Passing::KeywordSplat) => {}
            }
        }
        Some(types)
    }

    /// Each method of a callee, for the types that it declares.
    fn every_method(&self, callee: Type, context: Option<Type>) -> Outcome<Vec<Subject>> {
        let subject = |method: MethodId| {
            let (variables, params) = self.types.signature_params(self.method(method).signature);
            let declared = params.iter().map(|&param| match *self.types.kind(param) {
                TypeKind::Vararg { element, .. } => self.types.close(&variables, element),
                _ => self.types.close(&variables, param),
            });
            Subject {
                found: Some(Match { method, static_params: Vec::new() }),
                types: declared.chain(context).collect(),
            }
        };
        Ok(self.methods_of(callee, self.world())?.into_iter().map(subject).collect())
    }
}
