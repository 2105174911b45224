//! The shape of an overlay context, and how entering, hooks and `recurse` change it.
//!
//! A context's type is `Context{n, Tuple{overlay types...}}`, where `n` numbers an interned [`Stack`].
//! Its values are in the order of the stack: the active overlays from the outermost, then each waiting group.

use std::cell::RefCell;

use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Arena, Outcome, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hooks::is_cached_per_value;
use crate::Vm;

const DEEPEST_STACK: usize = 32;

/// What code is specialized on, for one overlay.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Layer {
    pub ty: Type,
    /// Set if a compile-time hook looks at the overlay's value.
    pub value: Option<Value>,
}

/// The layers of a context, each with something that stands for its run-time value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Stack<T = ()> {
    pub active: Vec<(Layer, T)>,
    /// For each hook that is running, from the outermost: the overlays inside it, which wait for its `recurse`.
    waiting: Vec<Vec<(Layer, T)>>,
    /// Code in this context is only inferred, to give an `optimize` hook its types. No such hook applies to it,
    /// or a recursive method would need its own result.
    pub is_for_typing: bool,
}

impl<T> Default for Stack<T> {
    fn default() -> Stack<T> {
        Stack { active: Vec::new(), waiting: Vec::new(), is_for_typing: false }
    }
}

impl<T: Copy> Stack<T> {
    pub fn layers(&self) -> impl Iterator<Item = (Layer, T)> {
        self.active.iter().chain(self.waiting.iter().flatten()).copied()
    }

    /// The same layers with other values, which `value` gives by position.
    pub fn with_values<U>(&self, mut value: impl FnMut(usize) -> U) -> Stack<U> {
        let mut position = 0..;
        let mut group = |layers: &Vec<(Layer, T)>| {
            layers.iter().zip(&mut position).map(|(&(layer, _), at)| (layer, value(at))).collect()
        };
        Stack {
            active: group(&self.active),
            waiting: self.waiting.iter().map(group).collect(),
            is_for_typing: self.is_for_typing,
        }
    }

    /// Where a hook of the active overlay at `index` runs.
    pub fn for_hook(&self, index: usize) -> Stack<T> {
        let mut stack = self.clone();
        let inner = stack.active.split_off(index + 1);
        stack.active.pop();
        // With nothing to wait, a lone overlay's hooks are ordinary code.
        if !(inner.is_empty() && stack.waiting.is_empty()) {
            stack.waiting.push(inner);
        }
        stack
    }

    /// Where `recurse` runs the method.
    pub fn resumed(mut self, overlay: (Layer, T)) -> Stack<T> {
        self.active.push(overlay);
        self.active.extend(self.waiting.pop().unwrap_or_default());
        self
    }

    /// Adds an innermost overlay, and takes away the active one that `is_same` picks.
    pub fn entered(mut self, overlay: (Layer, T), is_same: impl Fn(&(Layer, T)) -> bool) -> Stack<T> {
        self.active.retain(|active| !is_same(active));
        self.active.push(overlay);
        self
    }
}

#[derive(Default)]
pub(super) struct Stacks {
    /// Each with the type of its context.
    all: Arena<(Stack, Type)>,
    types: RefCell<FxHashMap<Stack, Type>>,
    empty: Stack,
    /// The overlays that code is cached for by value, by their `objectid`.
    values: RefCell<FxHashMap<u64, Vec<Value>>>,
}

impl Stacks {
    /// Forgets those whose contexts' types have been freed.
    ///
    /// # Safety
    /// No stack is borrowed.
    #[allow(unsafe_code)]
    pub unsafe fn sweep(&self, vm: &Vm) {
        self.types.borrow_mut().retain(|_, &mut context| vm.types.contains(context));
        let alive = self.all.iter().filter(|(_, (_, context))| vm.types.contains(*context));
        let alive: FxHashSet<u32> = alive.map(|(number, _)| number).collect();
        // SAFETY: as the caller promises.
        unsafe { self.all.retain(|number| alive.contains(&number)) };
    }
}

/// The stack of a context's type. A type that the compiler didn't make has no overlays in it.
pub(crate) fn stack_of(vm: &Vm, context: Type) -> &Stack {
    let Stacks { all, empty, .. } = &vm.overlays.stacks;
    let number = vm.types.params(context).first().and_then(|&number| vm.types.as_int(number));
    let known = number.and_then(|number| all.get(u32::try_from(number).ok()?));
    known.filter(|(_, ty)| *ty == context).map_or(empty, |(stack, _)| stack)
}

/// The type of the context for a stack, or `None` if there is no overlay in it.
pub(super) fn context_type<T: Copy>(vm: &Vm, stack: &Stack<T>) -> Outcome<Option<Type>> {
    let types: Vec<Type> = stack.layers().map(|(layer, _)| layer.ty).collect();
    if types.is_empty() && !stack.is_for_typing {
        return Ok(None);
    }
    if types.len().max(stack.waiting.len()) > DEEPEST_STACK {
        return Err(vm.throw_message("OverlayError", format!("at most {DEEPEST_STACK} overlays can be active at once")));
    }
    let Stacks { all, types: known, .. } = &vm.overlays.stacks;
    Ok(Some(*known.borrow_mut().entry(stack.with_values(drop)).or_insert_with_key(|shape| {
        let params = [vm.types.int_constant(all.next_number().into()), vm.types.tuple(&types)];
        let context = vm.types.instance(TypeName::CONTEXT, &params);
        all.push((shape.clone(), context));
        context
    })))
}

/// A context for typing may have none.
pub(crate) fn has_overlays(vm: &Vm, context: Type) -> bool {
    stack_of(vm, context).layers().next().is_some()
}

pub(crate) fn context_for_typing(vm: &Vm, context: Type) -> Outcome<Type> {
    let stack = Stack { is_for_typing: true, ..stack_of(vm, context).clone() };
    Ok(context_type(vm, &stack)?.expect("a context for typing always has a type"))
}

/// The stack of a context at run time.
pub(super) fn stack_in(vm: &Vm, context: Option<Value>) -> Stack<Value> {
    context.map_or_else(Stack::default, |context| {
        let values = vm.field(context, 0).expect("a context holds a tuple");
        stack_of(vm, context.ty()).with_values(|at| vm.field(values, at).expect("it holds a value for each layer"))
    })
}

pub(super) fn context_for(vm: &Vm, stack: &Stack<Value>) -> Outcome<Value> {
    let ty = context_type(vm, stack)?.expect("the stack has just been added to");
    let values: Vec<Value> = stack.layers().map(|(_, value)| value).collect();
    Ok(vm.new_struct(ty, &[vm.tuple(&values)]).expect("the type was made from the values"))
}

pub(super) fn layer_for(vm: &Vm, overlay: Value) -> Outcome<Layer> {
    if !is_cached_per_value(vm, overlay.ty(), vm.world())? {
        return Ok(Layer { ty: overlay.ty(), value: None });
    }
    let mut values = vm.overlays.stacks.values.borrow_mut();
    let alike = values.entry(vm.object_id(overlay)).or_default();
    let value = alike.iter().copied().find(|&known| vm.identical(known, overlay)).unwrap_or_else(|| {
        vm.keep_forever(overlay);
        alike.push(vm.permanent.add(vm, overlay));
        overlay
    });
    Ok(Layer { ty: overlay.ty(), value: Some(value) })
}
