//! Runs the hooks that act at compile time, and takes back the IR that they return.

use std::cell::Cell;

use fourtrack_runtime::ir::{Block, Ir, Op, Operand, Origin, OriginKind, Place, Reach, Var};
use fourtrack_runtime::{Dispatch, Match, MethodId, ModuleId, Outcome, RootSet, Thrown, Type, Value};

use super::context::Layer;
use super::draft::{Allowed, Draft, invalid};
use crate::Vm;
use crate::calls::{Parts, types_of};
use crate::remarks::NOTE;
use crate::specialize::{Assumptions, changes_world, fill_static_params, fold_globals};

/// The call that some code is for.
#[derive(Clone)]
pub(crate) struct Subject {
    /// `None` for top-level code.
    pub found: Option<Match>,
    /// With the hidden arguments. Only reflection has abstract ones.
    pub types: Box<[Type]>,
}

/// The position in the stack of the overlay whose `transform` or `optimize` is running.
#[derive(Default)]
pub(super) struct RunningHook(pub Cell<Option<u8>>);

impl Vm {
    /// The overlays that apply to a call's code, from the outermost.
    pub(super) fn layers_of(&self, types: &[Type]) -> &[(Layer, ())] {
        Parts::of_types(self, types).context.map_or(&[], |&context| &self.stack_of(context).active)
    }

    /// Applies the overlays' transforms, in the running world.
    pub(crate) fn apply_transforms(&self, mut ir: Ir, subject: &Subject, assumptions: &Assumptions) -> Outcome<Ir> {
        for (index, &(layer, ())) in self.layers_of(&subject.types).iter().enumerate().rev() {
            if self.hook_methods("transform", layer.ty, self.world())?.is_empty() {
                continue;
            }
            let origin = ir.origin;
            let while_compiling = |thrown| self.note_compiling(thrown, origin, subject);
            if self.allows_transform(layer, origin, subject).map_err(while_compiling)? {
                let draft = self.draft_with_argument_types(ir, subject);
                ir = self.run_code_hook("transform", index, draft).map_err(while_compiling)?;
                fold_globals(self, &mut ir, assumptions, self.world())?;
            }
        }
        Ok(ir)
    }

    fn allows_transform(&self, layer: Layer, origin: Origin, subject: &Subject) -> Outcome<bool> {
        if self.hook_methods("allow_transform", layer.ty, self.world())?.is_empty() {
            return Ok(true);
        }
        if self.ask_hook("allow_transform", layer, &[Value::module(origin.module).into()])? {
            return Ok(true);
        }
        let positional = Parts::of_types(self, &subject.types).positional;
        let argument_types = positional[1..].iter().map(|&ty| self.type_value(ty).into());
        let call: Vec<Argument> = [self.argument_of_type(positional[0])].into_iter().chain(argument_types).collect();
        Ok(origin.kind == OriginKind::Method && self.ask_hook("allow_transform", layer, &call)?)
    }

    pub(super) fn draft_with_argument_types(&self, ir: Ir, subject: &Subject) -> Draft {
        let mut types = Parts::of_types(self, &subject.types).positional.to_vec();
        if subject.found.as_ref().is_some_and(|found| self.method(found.method).variadic) {
            let rest: Vec<Type> =
                types.drain(ir.params().len() - 1..).map(|ty| self.types.widen_singleton(ty)).collect();
            types.push(self.types.tuple(&rest));
        }
        let mut draft = Draft::new(ir, Some(subject.clone()));
        for (param, ty) in draft.params().to_vec().into_iter().zip(types) {
            draft.types.vars[param] = Some(ty);
        }
        draft
    }

    /// Calls the `transform` or `optimize` of the overlay at `index`. Returns the checked code.
    pub(super) fn run_code_hook(&self, hook: &'static str, index: usize, mut draft: Draft) -> Outcome<Ir> {
        let subject = draft.subject.clone().expect("a hook gets the code for some call");
        let (layers, origin, param_count) = (self.layers_of(&subject.types), draft.origin(), draft.params().len());
        let (layer, roots) = (layers[index].0, RootSet::default());
        let allowed = Allowed { overlays: layers.len(), changing_world: changes_world(draft.code()) };
        let whose = || format!("the `{hook}` of {} for {}", self.type_text(layer.ty), self.describe(origin, &subject));
        if self.ask_hook("debug", layer, &[])? {
            self.print_note(&format!("running {}", whose()))?;
        }

        let earlier_remarks = self.remark_count();
        draft.owner = Some(index as u8);
        let given = roots.add(self, draft.into_value(self)?);
        let running = &self.extension::<RunningHook>().0;
        let outer = running.replace(Some(index as u8));
        let returned = self.call_compile_time_hook(hook, layer, &[given.into()]);
        running.set(outer);
        let returned = roots.add(self, returned?.unwrap_or(given));
        if returned.ty() != given.ty() {
            return Err(invalid(self, format!("{} returned {}, which is no IR", whose(), self.brief_text(returned))));
        }

        let draft = Draft::of(self, returned)?.clone();
        let finished = draft.finish(self, allowed)?.and_then(|ir| match ir.params().len() {
            count if count == param_count => Ok(ir),
            count => Err(format!("it takes {count} arguments, but must take {param_count}, the function itself first")),
        });
        let mut ir = finished.map_err(|fault| invalid(self, format!("{} returned invalid IR: {fault}", whose())))?;
        let is_foreign = draft.subject.as_ref().is_some_and(|it| it.method() != subject.method());
        if is_foreign {
            fill_static_params(self, &mut ir, draft.subject.as_ref().and_then(|it| it.found.as_ref()));
        }
        ir.origin = origin;
        let mut notes: Vec<Var> = draft
            .remarks
            .iter()
            .map(|&number| ir.make(Op::Primitive(&NOTE), &[Operand::Const(number)], Place::NONE))
            .collect();
        if self.remark_count() > earlier_remarks && layer.value.is_none() && self.singleton(layer.ty).is_none() {
            let note_overlay = Operand::Const(self.library_constant(ModuleId::OVERLAYS, "note_overlay")?);
            notes.push(ir.make(Op::call(Reach::Outer(index as u8)), &[note_overlay], Place::NONE));
        }
        ir.blocks[Block::ENTRY].statements.splice(..0, notes);
        ir.compact();
        Ok(ir)
    }

    /// Calls a hook outside all overlays, unless the overlay has no method of its own for these arguments.
    pub(super) fn call_compile_time_hook(
        &self,
        hook: &'static str,
        layer: Layer,
        args: &[Argument],
    ) -> Outcome<Option<Value>> {
        if self.hook_methods(hook, layer.ty, self.world())?.is_empty() {
            return Ok(None);
        }
        let overlay = layer.value.map_or_else(|| self.argument_of_type(layer.ty), Argument::from);
        let call = [&[self.hook(hook)?.into(), overlay], args].concat();
        let (declared, values): (Vec<Type>, Vec<Value>) = call.iter().map(|arg| (arg.ty, arg.value)).unzip();
        let _roots = RootSet::of(self, &values);
        let target = match self.dispatch(&declared, false, self.world())? {
            Dispatch::Found(found) if !self.is_default_hook(found.method) => {
                self.target_for(&found, &types_of(&values), self.world())?
            }
            Dispatch::Found(_) | Dispatch::NoMethod => return Ok(None),
            Dispatch::Ambiguous(_) => {
                let message = format!("the methods of `{hook}` for {} are ambiguous", self.type_text(layer.ty));
                return Err(self.throw_message("OverlayError", message));
            }
        };
        self.without_suspension(|| self.call_target(target, &values)).map(Some)
    }

    /// Calls a hook that says yes or no. Its default is no.
    pub(super) fn ask_hook(&self, hook: &'static str, layer: Layer, args: &[Argument]) -> Outcome<bool> {
        let Some(answer) = self.call_compile_time_hook(hook, layer, args)? else { return Ok(false) };
        answer.as_bool().ok_or_else(|| self.type_error(hook, "its result", Type::BOOL, answer))
    }

    /// No value is known at compile time unless its type has only one, so the type goes in its place.
    /// An overlay's hook never notices: one that looks at the overlay makes code be cached by value.
    fn argument_of_type(&self, ty: Type) -> Argument {
        Argument { ty, value: self.singleton(ty).unwrap_or_else(|| self.type_value(ty)) }
    }

    /// Adds a frame to the pending exception's trace that says which method was being compiled.
    pub(super) fn note_compiling(&self, thrown: Thrown, origin: Origin, subject: &Subject) -> Thrown {
        if let Some(method) = subject.method().map(|method| self.method(method)) {
            let name = self.symbol(&format!("the compilation of {}", self.describe(origin, subject)));
            self.unwind_through([(Origin { name, module: self.main, kind: OriginKind::Method }, method.span)]);
        }
        thrown
    }

    pub(super) fn describe(&self, origin: Origin, subject: &Subject) -> String {
        let name = self.text(origin.name);
        let types = Parts::of_types(self, &subject.types).positional[1..].iter();
        let types: Vec<String> = types.map(|&ty| format!("::{}", self.type_text(ty))).collect();
        match origin.kind {
            OriginKind::Method | OriginKind::Hidden => format!("`{name}({})`", types.join(", ")),
            OriginKind::Block => format!("a `@with` block in `{name}`"),
            OriginKind::TopLevel => "top-level code".into(),
        }
    }

    pub(super) fn print_note(&self, text: &str) -> Outcome<()> {
        let (println, stderr) = (self.base("println")?, self.base("stderr")?);
        self.call(&[println, stderr, self.string(text)]).map(drop)
    }
}

impl Subject {
    pub fn method(&self) -> Option<MethodId> {
        self.found.as_ref().map(|found| found.method)
    }
}

/// An argument of a compile-time hook: the type that picks the method, and the value that the method gets.
#[derive(Clone, Copy)]
pub(super) struct Argument {
    ty: Type,
    value: Value,
}

impl From<Value> for Argument {
    fn from(value: Value) -> Argument {
        Argument { ty: value.ty(), value }
    }
}
