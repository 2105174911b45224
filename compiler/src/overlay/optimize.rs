//! The hooks that steer the compiler: `optimize`, `tier`, and those that ask to see its stages.

use std::cell::RefCell;

use fourtrack_runtime::ir::{self, Annotations, Ir, OriginKind};
use fourtrack_runtime::{MethodId, Outcome, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Subject;
use crate::optimize::is_wish;
use crate::specialize::{Assumptions, Specialization, Worlds, fold_globals};
use crate::{Tier, Vm};

type Call = (Option<MethodId>, Box<[Type]>);

#[derive(Default)]
pub(super) struct State {
    /// The calls whose `optimize` hooks are running.
    optimizing: RefCell<FxHashSet<Call>>,
    tiers: RefCell<FxHashMap<Type, (Option<Tier>, Worlds)>>,
}

impl Vm {
    /// Whether an overlay that applies to a call's code has a method of this hook.
    pub(super) fn has_hook(&self, types: &[Type], hook: &'static str) -> Outcome<bool> {
        for &(layer, ()) in self.layers_of(types) {
            if !self.hook_methods(hook, layer.ty, self.world())?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Applies the overlays' `optimize` hooks, in the running world. `subject` has a context.
    pub(crate) fn apply_optimizations(&self, ir: Ir, subject: &Subject, assumptions: &Assumptions) -> Outcome<Ir> {
        if self.stack_of(subject.types[subject.types.len() - 1]).is_for_typing
            || !self.has_hook(&subject.types, "optimize")?
        {
            return Ok(ir);
        }
        let (key, origin) = ((subject.method(), subject.types.clone()), ir.origin);
        // Inference can come back here through a `@without`. It takes an error to mean that it knows nothing.
        if !self.overlays.steering.optimizing.borrow_mut().insert(key.clone()) {
            return Err(self.throw_message(
                "OverlayError",
                format!("{} was called while it was being optimized", self.describe(origin, subject)),
            ));
        }
        let outcome = self.run_optimize_hooks(ir, subject, assumptions);
        self.overlays.steering.optimizing.borrow_mut().remove(&key);
        outcome.map_err(|thrown| self.note_compiling(thrown, origin, subject))
    }

    fn run_optimize_hooks(&self, mut ir: Ir, subject: &Subject, assumptions: &Assumptions) -> Outcome<Ir> {
        for (index, &(layer, ())) in self.layers_of(&subject.types).iter().enumerate().rev() {
            if !self.hook_methods("optimize", layer.ty, self.world())?.is_empty() {
                ir = self.run_code_hook(
                    "optimize",
                    index,
                    self.draft_with_argument_types(ir, subject).inferred_on_demand(),
                )?;
                fold_globals(self, &mut ir, assumptions, self.world())?;
            }
        }
        Ok(ir)
    }

    /// Whether this is the program's code, and has a hint that only machine code can follow.
    pub(crate) fn asks_for_machine_code(&self, Specialization { ir, .. }: &Specialization) -> bool {
        !self.is_library(ir.origin.module) && ir.statements().any(|(_, statement)| is_wish(statement))
    }

    /// The tier that the overlays of a context insist on.
    pub(crate) fn overlay_tier(&self, context: Type) -> Outcome<Option<Tier>> {
        let (cache, world) = (&self.overlays.steering.tiers, self.world());
        if let Some(&(tier, _)) = cache.borrow().get(&context).filter(|(_, worlds)| worlds.reach(self, world)) {
            return Ok(tier);
        }
        let mut tier =
            (self.options.tier == Tier::Manual && self.has_hook(&[context], "optimize")?).then_some(Tier::Jit);
        for &(layer, ()) in self.layers_of(&[context]) {
            let Some(answer) = self.call_compile_time_hook("tier", layer, &[])? else { continue };
            tier = match answer.as_symbol().map(|name| self.text(name)) {
                Some("auto") => tier,
                Some("interp") => Some(Tier::Interp),
                Some("jit") => Some(Tier::Jit),
                _ => {
                    let (overlay, answer) = (self.type_text(layer.ty), self.brief_text(answer));
                    let message = format!("the `tier` of {overlay} must be `:auto`, `:interp` or `:jit`, not {answer}");
                    return Err(self.throw_message("OverlayError", message));
                }
            };
        }
        cache.borrow_mut().insert(context, (tier, Worlds::only(world)));
        Ok(tier)
    }

    /// Prints the program's code after `"inference"` or `"optimization"`, if an overlay asks for that.
    pub(crate) fn show_stage(
        &self,
        hook: &'static str,
        specialization: &Specialization,
        ir: &Ir,
        types: &dyn Annotations,
    ) -> Outcome<()> {
        let origin = specialization.ir.origin;
        let Some(context) =
            specialization.context.filter(|_| !self.is_library(origin.module) && origin.kind != OriginKind::Hidden)
        else {
            return Ok(());
        };
        for &(layer, ()) in self.layers_of(&[context]) {
            if self.ask_hook(hook, layer, &[])? {
                let (subject, stage) = (
                    Subject { found: None, types: specialization.types.clone() },
                    hook.trim_start_matches("show_after_"),
                );
                let name = match specialization.inherited {
                    Some(_) => format!("a running loop in `{}`", self.text(origin.name)),
                    None => self.describe(origin, &subject),
                };
                return self.print_note(&format!("{name} after {stage}:\n{}", ir::print(self, ir, types)));
            }
        }
        Ok(())
    }
}
