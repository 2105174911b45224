//! The primitives under the library's IR functions. Each takes the `IR` first; blocks go by their numbers.

use fourtrack_runtime::ir::{Block, Edge, Exit, Ir, Op, Operand, Origin, OriginKind, Reach, Var};
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Outcome, Param, Runtime, Type, Value, primitives};

use super::syntax::{line, operand_value, variable};
use super::{Draft, Names, function, invalid, number};

const INT: Param = Param::Is(Type::INT64);
const BOOL: Param = Param::Is(Type::BOOL);
use crate::safepoints::reentrant;

primitives! {
    pub(crate) static PRIMITIVES with reentrant;
    NEW "ir_new" [] -> Is(Type::ANY), Any => |rt, _| {
        Draft::new(Ir::new(Origin { name: rt.symbol("ir"), module: rt.main, kind: OriginKind::Method }), None).into_value(rt)
    };
    COPY "ir_copy" [Any] -> First, Any => |rt, a| Draft::of(rt, a[0])?.clone().into_value(rt);
    TEXT "ir_text" [Any] -> Is(Type::STRING), Any => |rt, a| Ok(rt.string(&Draft::typed(rt, a[0])?.text(rt)));
    /// The name, the module, and whether it is a block.
    ORIGIN "ir_origin" [Any] -> Is(Type::TUPLE), Any => |rt, a| {
        let draft = Draft::of(rt, a[0])?;
        Ok(rt.tuple(&[Value::symbol(draft.origin().name), Value::module(draft.origin().module), Value::bool(draft.is_block())]))
    };
    VERIFY "ir_verify" [Any] -> Is(Type::NOTHING), Any => |rt, a| Draft::of(rt, a[0])?.checked(rt).map(|_| Value::NOTHING);
    FUNCTION "ir_function" [Any] -> Is(Type::FUNCTION), Any => |rt, a| function::new_function(rt, &*Draft::of(rt, a[0])?);

    STATEMENTS "ir_statements" [Any] -> Is(Type::ARRAY), Any
        => |rt, a| variables(rt, Draft::of(rt, a[0])?.ir.statements().map(|(var, _)| var));
    /// What `iterate` gives for a vector of variables, from an index on.
    NEXT "ir_next" [Any, Is(Type::ARRAY), INT] -> Is(Type::ANY), Any => next;
    CALL_SITES "ir_call_sites" [Any, Any] -> Is(Type::ARRAY), Any => |rt, a| {
        let is_callee = |callee: Operand| callee.constant().is_some_and(|callee| rt.identical(callee, a[1]));
        let draft = Draft::of(rt, a[0])?;
        let calls = draft.ir.statements().filter(|(_, it)| matches!(it.op, Op::Call { reach: Reach::Seen, .. }) && is_callee(it.args[0]));
        variables(rt, calls.map(|(var, _)| var))
    };
    HAS "ir_has" [Any, Any] -> Is(Type::BOOL), Any => |rt, a| {
        let draft = Draft::of(rt, a[0])?;
        let var = rt.field(a[1], 0).and_then(|id| super::numbered::<Var>(id, draft.ir.vars.len()));
        Ok(Value::bool(var.is_some_and(|var| draft.homes[var].is_some() && !matches!(draft.ir.vars[var].op, Op::Param))))
    };
    GET "ir_get" [Any, Any] -> Is(Type::ANY), Any
        => |rt, a| on_typed_var(rt, a, |draft, var| draft.home(rt, var).and_then(|_| draft.statement_value(rt, var)));
    TYPE "ir_type" [Any, Any] -> Is(Type::TYPE), Any
        => |rt, a| on_typed_var(rt, a, |draft, var| Ok(rt.type_value(draft.types.vars[var].unwrap_or(Type::ANY))));
    RESULT_TYPE "ir_result_type" [Any] -> Is(Type::TYPE), Any
        => |rt, a| Ok(rt.type_value(Draft::typed(rt, a[0])?.types.result.unwrap_or(Type::ANY)));
    NAME "ir_name" [Any, Any] -> Is(Type::ANY), Any
        => |rt, a| on_var(rt, a, |draft, var| Ok(draft.ir.vars[var].name.map_or(Value::NOTHING, Value::symbol)));
    USES "ir_uses" [Any, Any] -> Is(Type::ARRAY), Any => |rt, a| on_var(rt, a, |draft, var| {
        variables(rt, draft.ir.statements().filter(|(_, user)| user.args.contains(&var.into())).map(|(user, _)| user))
    });
    IS_USED "ir_is_used" [Any, Any] -> Is(Type::BOOL), Any => |rt, a| on_var(rt, a, |draft, var| Ok(Value::bool(draft.is_used(var))));
    BLOCK_OF "ir_block_of" [Any, Any] -> Is(Type::INT64), Any => |rt, a| on_var(rt, a, |draft, var| draft.home(rt, var).map(number));

    SET "ir_set!" [Any, Any, Any] -> Is(Type::NOTHING), Any => |rt, a| on_var(rt, a, |draft, var| draft.set(rt, var, a[2]).map(done));
    /// `(ir, anchor, after, code)`.
    INSERT "ir_insert!" [Any, Any, BOOL, Any] -> Is(Type::ANY), Any
        => |rt, a| on_var(rt, a, |draft, var| variable(rt, draft.insert_beside(rt, var, a[2] == Value::bool(true), a[3])?));
    DELETE "ir_delete!" [Any, Any] -> Is(Type::NOTHING), Any => |rt, a| on_var(rt, a, |draft, var| draft.delete(rt, var).map(done));
    REPLACE "ir_replace!" [Any, Any, Any] -> Is(Type::NOTHING), Any
        => |rt, a| on_var(rt, a, |draft, var| draft.replace_uses(rt, var, a[2]).map(done));
    /// Gives the first variable the place, the name and the type of the second.
    INHERIT "ir_inherit!" [Any, Any, Any] -> Is(Type::NOTHING), Any => |rt, a| on_typed_var(rt, a, |draft, var| {
        let model = draft.var(rt, a[2])?;
        (draft.ir.vars[var].place, draft.ir.vars[var].name) = (draft.place_of(model), draft.ir.vars[model].name);
        draft.types.vars[var] = draft.types.vars[model];
        Ok(Value::NOTHING)
    });
    ADD_SLOT "ir_add_slot!" [Any] -> Is(Type::INT64), Any => |rt, a| Ok(number(Draft::of(rt, a[0])?.ir.slots.push(None)));

    BLOCK_COUNT "ir_block_count" [Any] -> Is(Type::INT64), Any => |rt, a| Ok(Value::int(Draft::of(rt, a[0])?.ir.blocks.len() as i64));
    ADD_BLOCK "ir_add_block!" [Any] -> Is(Type::INT64), Any => |rt, a| Ok(number(Draft::of(rt, a[0])?.ir.add_block(None)));
    BLOCK_STATEMENTS "ir_block_statements" [Any, INT] -> Is(Type::ARRAY), Any
        => |rt, a| on_block(rt, a, |draft, block| variables(rt, draft.ir.blocks[block].statements.iter().copied()));
    ARGUMENTS "ir_arguments" [Any, INT] -> Is(Type::ARRAY), Any
        => |rt, a| on_block(rt, a, |draft, block| variables(rt, draft.ir.blocks[block].params.iter().copied()));
    ADD_ARGUMENT "ir_add_argument!" [Any, INT] -> Is(Type::ANY), Any => |rt, a| on_block(rt, a, |draft, block| {
        let var = draft.ir.add_param(block, None);
        draft.homes[var] = Some(block);
        variable(rt, var)
    });
    /// `(ir, block, at_end, code)`.
    PUSH "ir_push!" [Any, INT, BOOL, Any] -> Is(Type::ANY), Any
        => |rt, a| on_block(rt, a, |draft, block| variable(rt, draft.push(rt, block, a[2] == Value::bool(true), a[3])?));
    /// The target, the arguments, the condition and the line of each.
    BRANCHES "ir_branches" [Any, INT] -> Is(Type::VECTOR_ANY), Any => |rt, a| on_block(rt, a, |draft, block| branches(rt, draft, block));
    /// `(ir, block, target, condition, args...)`.
    BRANCH "ir_branch!" [Any, INT, INT, Any, Rest(Type::ANY)] -> Is(Type::NOTHING), Any
        => |rt, a| on_block(rt, a, |draft, block| draft.branch(rt, block, a[2], &a[3..]).map(done));
    RETURN "ir_return!" [Any, INT, Any] -> Is(Type::NOTHING), Any
        => |rt, a| on_block(rt, a, |draft, block| draft.set_return(rt, block, a[2]).map(done));
    CLEAR_EXIT "ir_clear_exit!" [Any, INT] -> Is(Type::NOTHING), Any => |rt, a| on_block(rt, a, |draft, block| {
        draft.guards[block].clear();
        // How a `@with` body is left is no branch, and a script could not put it back.
        if !(draft.is_block() && matches!(draft.ir.blocks[block].exit, Exit::Return(_))) {
            draft.ir.blocks[block].exit = Exit::Open;
        }
        Ok(Value::NOTHING)
    });
    /// What the block returns in a tuple, or `nothing`.
    RESULT "ir_result" [Any, INT] -> Is(Type::ANY), Any => |rt, a| on_block(rt, a, |draft, block| match draft.ir.blocks[block].exit {
        Exit::Return(value) => Ok(rt.tuple(&[operand_value(rt, value)?])),
        _ => Ok(Value::NOTHING),
    });
    PREDECESSORS "ir_predecessors" [Any, INT] -> Is(Type::ARRAY), Any => |rt, a| on_block(rt, a, |draft, block| {
        let sources = draft.ir.blocks.keys().filter(|&other| draft.edges(other).any(|(edge, ..)| edge.target == block));
        block_numbers(rt, sources)
    });
    /// The numbers of each loop's blocks.
    LOOPS "ir_loops" [Any] -> Is(Type::VECTOR_ANY), Any => |rt, a| {
        let loops = Draft::of(rt, a[0])?.loops(rt)?;
        rt.vector(Type::ANY, &loops.into_iter().map(|blocks| block_numbers(rt, blocks)).collect::<Outcome<Vec<_>>>()?)
    };
    COPY_BLOCKS "ir_copy_blocks!" [Any, Rest(Type::INT64)] -> Is(Type::ARRAY), Any => |rt, a| {
        let mut draft = Draft::typed(rt, a[0])?;
        let blocks = a[1..].iter().map(|&block| draft.block(rt, block)).collect::<Outcome<Vec<_>>>()?;
        block_numbers(rt, draft.copy_blocks(rt, &blocks)?)
    };
    /// Whether it is the IR that a hook was given, or a copy of that.
    IS_GIVEN "ir_is_given" [Any] -> Is(Type::BOOL), Any => |rt, a| Ok(Value::bool(Draft::of(rt, a[0])?.owner.is_some()));
    /// Here and in the next, 0 stands for no handler.
    HANDLER "ir_handler" [Any, INT] -> Is(Type::INT64), Any
        => |rt, a| on_block(rt, a, |draft, block| Ok(draft.ir.blocks[block].handler.as_ref().map_or(Value::int(0), |edge| number(edge.target))));
    SET_HANDLER "ir_handler!" [Any, INT, INT] -> Is(Type::NOTHING), Any => |rt, a| on_block(rt, a, |draft, block| {
        let target = (int(a[2]) != 0).then(|| draft.block(rt, a[2])).transpose()?;
        if block == Block::ENTRY && target.is_some() {
            return Err(invalid(rt, "the entry block cannot have a handler"));
        }
        let existing = draft.ir.blocks.values().flat_map(|data| &data.handler).find(|edge| Some(edge.target) == target);
        draft.ir.blocks[block].handler = existing.cloned().or(target.map(Edge::to));
        Ok(Value::NOTHING)
    });
}

fn done((): ()) -> Value {
    Value::NOTHING
}

fn on_var(rt: &Runtime, args: &[Value], act: impl FnOnce(&mut Draft, Var) -> Outcome<Value>) -> Outcome<Value> {
    let mut draft = Draft::of(rt, args[0])?;
    let var = draft.var(rt, args[1])?;
    act(&mut draft, var)
}

fn on_typed_var(rt: &Runtime, args: &[Value], act: impl FnOnce(&mut Draft, Var) -> Outcome<Value>) -> Outcome<Value> {
    drop(Draft::typed(rt, args[0])?);
    on_var(rt, args, act)
}

fn on_block(rt: &Runtime, args: &[Value], act: impl FnOnce(&mut Draft, Block) -> Outcome<Value>) -> Outcome<Value> {
    let mut draft = Draft::of(rt, args[0])?;
    let block = draft.block(rt, args[1])?;
    act(&mut draft, block)
}

fn variables(rt: &Runtime, vars: impl Iterator<Item = Var>) -> Outcome<Value> {
    rt.vector(Names::of(rt)?.variable, &vars.map(|var| variable(rt, var)).collect::<Outcome<Vec<_>>>()?)
}

fn block_numbers(rt: &Runtime, blocks: impl IntoIterator<Item = Block>) -> Outcome<Value> {
    rt.vector(Type::INT64, &blocks.into_iter().map(number).collect::<Vec<_>>())
}

fn next(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let (draft, vars) =
        (Draft::typed(rt, args[0])?, rt.as_array(args[1]).expect("the signature says that it is an array"));
    let mut index = (int(args[2]) as usize).wrapping_sub(1);
    while let Some(value) = vars.get(index) {
        index += 1;
        let var = draft.var(rt, value)?;
        if draft.homes[var].is_some() {
            let item = rt.tuple(&[value, draft.statement_value(rt, var)?]);
            return Ok(rt.tuple(&[item, rt.tuple(&[args[1], Value::int(index as i64 + 1)])]));
        }
    }
    Ok(Value::NOTHING)
}

fn branches(rt: &Runtime, draft: &Draft, block: Block) -> Outcome<Value> {
    let mut found = Vec::new();
    for (edge, condition, place) in draft.edges(block) {
        let args = edge.args.iter().map(|&arg| operand_value(rt, arg)).collect::<Outcome<Vec<_>>>()?;
        // A bare `nothing` says that there is no condition.
        let condition = match condition.map(|condition| operand_value(rt, condition)).transpose()? {
            Some(Value::NOTHING) => rt.new_struct(Type::QUOTE_NODE, &[Value::NOTHING]),
            other => other,
        };
        let parts =
            [number(edge.target), rt.vector(Type::ANY, &args)?, condition.unwrap_or(Value::NOTHING), line(rt, place)];
        found.push(rt.tuple(&parts));
    }
    rt.vector(Type::ANY, &found)
}
