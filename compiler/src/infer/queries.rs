//! `return_type`: the answers of inference that a program's results can depend on.
//!
//! A search gives up at limits on its depth and its work, so what it finds for a callee depends on the callers that led
//! there. That is harmless for the optimizer, whose facts are only more or less sharp. But an answer is a value, and
//! must be the same whenever and wherever it is asked for.
//! So each query gets a search of its own, on a stack of its own.
//!
//! Such a search may meet `return_type` again, and uses that answer only if it is **well-founded**: the queries below
//! it nest at most [`DEEPEST_NESTING`] deep. A recursive query is never well-founded. For example:
//!
//! ```julia
//! lengths(rows) = map(length, rows)       # asks about `length`, which asks nothing: height 0
//! tables(all) = map(lengths, all)         # asks about `lengths`, which asks about `length`: height 1
//! walk(tree) = map(walk, tree.children)   # asks about `walk`, which asks about `walk`: no height
//! ```
//!
//! A height depends on the program alone, so it doesn't matter which answers are known already.

use std::cell::{Cell, RefCell};

use fourtrack_runtime::ir::Reach;
use fourtrack_runtime::primitives::split_context;
use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Outcome, Type, Value, World, primitives};
use rustc_hash::FxHashMap;

use super::{Dependencies, Inference, Lattice, Versions};
use crate::Vm;
use crate::code::{Fact, Query, Worlds, recorded};

const DEEPEST_NESTING: u8 = 6;

primitives! {
    pub(crate) static PRIMITIVES for Vm;
    /// `return_type(f, Tuple{types...})`: a type that holds every result of such a call.
    RETURN_TYPE "return_type" [Any, Is(Type::TYPE)] -> Is(Type::TYPE), Any, as ReturnType, contextual true => return_type;
}

#[derive(Clone, Copy)]
struct Answer {
    ty: Type,
    /// How deeply the queries below it nest, if it is well-founded.
    height: Option<u8>,
}

/// An answer is kept until some definition invalidates a look-up.
#[derive(Default)]
pub(crate) struct Answers(RefCell<FxHashMap<Query, (Answer, Worlds)>>);

/// A query that is being answered.
pub(crate) struct Asking<'a> {
    query: Query,
    /// The query whose search has met this one.
    outer: Option<&'a Asking<'a>>,
    /// How many outer queries there are.
    depth: u8,
    /// The height so far.
    height: Cell<Option<u8>>,
}

fn return_type(vm: &Vm, args: &[Value]) -> Outcome<Value> {
    let (args, context) = split_context(vm, args);
    let query = Query { callee: args[0].ty(), arguments: vm.type_argument(args[1]), context: context.map(Value::ty) };
    Ok(vm.type_value(answer_query(vm, query, vm.world())?))
}

/// What `return_type` gives.
pub(crate) fn answer_query(vm: &Vm, query: Query, world: World) -> Outcome<Type> {
    let find = || known_answer(vm, query, world).map_or_else(|| search_for(vm, query, None, world), Ok);
    let answer = recorded(vm, world, find, |answer| Fact::Answer(query, answer.ty))?;
    Ok(answer.ty)
}

fn known_answer(vm: &Vm, query: Query, world: World) -> Option<Answer> {
    let answers = vm.answers.0.borrow();
    answers.get(&query).filter(|(_, worlds)| worlds.reach(vm, world)).map(|&(answer, _)| answer)
}

/// Under an outer query, an answer that isn't well-founded may be cut short, and is then not kept.
fn search_for(vm: &Vm, query: Query, outer: Option<&Asking>, world: World) -> Outcome<Answer> {
    let depth = outer.map_or(0, |outer| outer.depth + 1);
    let asking = Asking { query, outer, depth, height: Cell::new(Some(0)) };
    let search = || {
        let versions = Versions::default();
        let dependencies = Dependencies::new(world);
        let inference =
            Inference { vm, world, versions: &versions, dependencies: &dependencies, asking: Some(&asking) };
        inference.result_of_query(query)
    };
    let ty = vm.on_compiler_stack(search).unwrap_or_else(|| Err(vm.no_compiler_stack()))?;
    let answer = Answer { ty, height: asking.height.get() };
    if outer.is_none() || answer.height.is_some() {
        let earlier = vm.answers.0.borrow_mut().insert(query, (answer, Worlds::only(world)));
        if earlier.is_none() {
            vm.code_memory.charge(2 * size_of::<(Query, Answer, Worlds)>());
        }
    }
    Ok(answer)
}

impl Inference<'_> {
    fn result_of_query(self, Query { callee, arguments, context }: Query) -> Outcome<Type> {
        let vm = self.vm;
        let is_tuple = vm.types.name_of(arguments) == Some(TypeName::TUPLE);
        let Some(items) = Lattice::Type(arguments).items(vm).filter(|_| is_tuple) else { return Ok(Type::ANY) };
        let mut call = vec![Lattice::of(vm, callee)];
        call.extend(items);
        call.extend(context.map(|context| Lattice::of(vm, context)));
        if call.iter().any(Lattice::is_bottom) {
            return Ok(Type::BOTTOM);
        }
        let result = self.call(&call, Reach::Quiet, None)?.result;
        let members: Vec<Type> = vm.types.members(result.ty()).map(|ty| vm.types.widen_singleton(ty)).collect();
        Ok(vm.types.union(&members))
    }

    /// What a statement of `return_type` with these arguments will give, if this search may know it.
    pub(super) fn return_type(self, args: &[Lattice]) -> Outcome<Option<Type>> {
        let vm = self.vm;
        let Some(arguments) = args[1].as_type(vm).filter(|_| args.iter().all(|arg| arg.leaf(vm).is_some())) else {
            return Ok(None);
        };
        let query = Query { callee: args[0].ty(), arguments, context: args.get(2).map(Lattice::ty) };
        if let Some(asking) = self.asking {
            return self.nested_answer(query, asking);
        }
        match answer_query(vm, query, self.world) {
            Ok(ty) => {
                self.dependencies.assumptions.add(Fact::Answer(query, ty));
                Ok(Some(ty))
            }
            // That is for the statement to report, if it ever runs.
            Err(thrown) => vm.discard_exception(thrown).map(|()| None),
        }
    }

    fn nested_answer(self, query: Query, asking: &Asking) -> Outcome<Option<Type>> {
        let is_circular = std::iter::successors(Some(asking), |asking| asking.outer).any(|open| open.query == query);
        // The outermost query goes on without the answers that it can't use. For any other, the first is the end.
        let is_given_up = asking.outer.is_some() && asking.height.get().is_none();
        let answer = match known_answer(self.vm, query, self.world) {
            _ if is_circular || is_given_up || asking.depth == DEEPEST_NESTING => None,
            None => Some(search_for(self.vm, query, Some(asking), self.world)?),
            known => known,
        };
        let usable =
            answer.filter(|answer| answer.height.is_some_and(|height| asking.depth + height < DEEPEST_NESTING));
        let height_with_it = usable.and_then(|answer| answer.height).map(|height| height + 1);
        asking.height.update(|height| Some(height?.max(height_with_it?)));
        Ok(usable.map(|answer| answer.ty))
    }
}
