# The blocks of an IR, and the branches between them.

export blocks, block, block!, arguments, argtypes, argument!, branches, branch!, clearbranches!, return!
export isconditional, isreturn, returnvalue, successors, predecessors, handler, handler!, blockresult
export copyblocks!, retarget!, splitblock!, dominators, dominates

"A basic block. Its `id` is the number that branches name it by. It iterates over its statements as an `IR` does."
struct Block
    ir::IR
    id::Int
end

"A jump to the `block` of that number, with `args`. One with a `condition` is taken unless that is true."
struct Branch
    block::Int
    args::Vector{Any}
    condition::Any
    line::Int
end

"`blocks(ir)` lists the blocks. The first is the entry."
blocks(ir::IR) = Block[Block(ir, id) for id in 1:ir_block_count(ir)]

"`block(ir, n)` is the block with that number, and `block(ir, v)` the one that defines a variable."
block(ir::IR, id::Integer) = 1 <= id <= ir_block_count(ir) ? Block(ir, id) : throw(BoundsError(blocks(ir), id))
block(ir::IR, v::Variable) = Block(ir, ir_block_of(ir, v))

"`block!(ir)` adds an empty block at the end, and returns it."
block!(ir::IR) = Block(ir, ir_add_block!(ir))

first_block(ir::IR) = Block(ir, 1)
last_block(ir::IR) = Block(ir, ir_block_count(ir))

block_number(::IR, id::Integer) = Int(id)
block_number(ir::IR, b::Block) = b.ir === ir ? b.id : throw(InvalidIRError("block $(b.id) belongs to another IR"))

Base.keys(b::Block) = ir_block_statements(b.ir, b.id)
Base.length(b::Block) = length(keys(b))
Base.getindex(b::Block, v::Variable) = b.ir[v]
Base.setindex!(b::Block, x, v::Variable) = (b.ir[v] = x; b)
Base.eltype(::Type{Block}) = Tuple{Variable,Statement}
Base.iterate(b::Block) = ir_next(b.ir, keys(b), 1)
Base.iterate(b::Block, state::Tuple) = iterate(b.ir, state)

Base.push!(b::Block, x) = ir_push!(b.ir, b.id, true, x)
Base.push!(ir::IR, x) = push!(last_block(ir), x)
Base.pushfirst!(b::Block, x) = ir_push!(b.ir, b.id, false, x)
Base.pushfirst!(ir::IR, x) = pushfirst!(first_block(ir), x)

"`arguments(b)` lists the arguments of a block. Those of a method's IR start with the function itself."
arguments(b::Block) = ir_arguments(b.ir, b.id)
arguments(ir::IR) = arguments(first_block(ir))

"`argtypes(b)` lists the types of `arguments(b)`."
argtypes(b::Block) = Type[exprtype(b.ir, v) for v in arguments(b)]
argtypes(ir::IR) = argtypes(first_block(ir))

"`argument!(b)` adds an argument to a block or an IR, and returns its variable. Each branch there must pass a value for it."
argument!(b::Block) = ir_add_argument!(b.ir, b.id)
argument!(ir::IR) = argument!(first_block(ir))

"`branches(b)` lists the branches at the end of a block, in the order in which they are tried."
branches(b::Block) = Branch[Branch(parts...) for parts in ir_branches(b.ir, b.id)]

"`isconditional(branch)` says whether a branch has a condition."
isconditional(branch::Branch) = branch.condition !== nothing

"""
`branch!(b, target, args...; unless)` adds a branch that is taken unless a condition is true.
Without `unless` it sets how the block ends when no conditional branch is taken.
"""
function branch!(b::Block, target::Union{Block,Integer}, args...; unless = nothing)
    ir_branch!(b.ir, b.id, block_number(b.ir, target), unless, args...)
    return b
end
branch!(ir::IR, target::Union{Block,Integer}, args...; unless = nothing) = branch!(last_block(ir), target, args...; unless)

"`clearbranches!(b)` takes away a block's branches and its return, so that it can get others."
clearbranches!(b::Block) = (ir_clear_exit!(b.ir, b.id); b)

"`return!(b, x)` makes a block return `x` when no conditional branch is taken."
return!(b::Block, x) = (ir_return!(b.ir, b.id, x); b)
return!(ir::IR, x) = return!(last_block(ir), x)

"`isreturn(b)` says whether a block ends by returning from its method. No block of a `@with` body does."
isreturn(b::Block) = !isblock(b.ir) && ir_result(b.ir, b.id) !== nothing

"`returnvalue(b)` is the operand that a block returns."
returnvalue(b::Block) = isreturn(b) ? ir_result(b.ir, b.id)[1] : throw(ArgumentError("block $(b.id) does not return"))

"`blockresult(b)` is `Some(operand)` if a block leaves the body of a `@with` and hands that on, and otherwise `nothing`."
function blockresult(b::Block)
    result = isblock(b.ir) ? ir_result(b.ir, b.id) : nothing
    return result === nothing ? nothing : Some(result[1])
end

"`handler(b)` is the block that an exception in `b` goes to, or `nothing`."
function handler(b::Block)
    id = ir_handler(b.ir, b.id)
    return id == 0 ? nothing : Block(b.ir, id)
end

"`handler!(b, target)` sends the exceptions in `b` to a block that handles exceptions, or with `nothing` to the caller."
handler!(b::Block, target::Union{Block,Integer}) = (ir_handler!(b.ir, b.id, block_number(b.ir, target)); b)
handler!(b::Block, ::Nothing) = handler!(b, 0)

"`successors(b)` lists the blocks that `b` branches to."
successors(b::Block) = Block[block(b.ir, id) for id in unique(branch.block for branch in branches(b))]

"`predecessors(b)` lists the blocks that branch to `b`."
predecessors(b::Block) = Block[Block(b.ir, id) for id in ir_predecessors(b.ir, b.id)]

"""
`copyblocks!(ir, originals)` adds a copy of each block, and returns the copies. Branches among the originals stay among
the copies. What they define for other blocks goes through slots from then on, so it may come from either.
"""
copyblocks!(ir::IR, originals) = Block[Block(ir, id) for id in ir_copy_blocks!(ir, (block_number(ir, b) for b in originals)...)]

"`retarget!(b, old => new)` makes the branches from `b` to one block go to another."
function retarget!(b::Block, change::Pair)
    old, new = block_number(b.ir, change.first), block_number(b.ir, change.second)
    ways, result = branches(b), isreturn(b) ? Some(returnvalue(b)) : nothing
    any(way -> way.block == old, ways) || return b
    clearbranches!(b)
    foreach(way -> branch!(b, way.block == old ? new : way.block, way.args...; unless = way.condition), ways)
    return result === nothing ? b : return!(b, something(result))
end

"`splitblock!(ir, v)` moves a statement, those after it and the branches to a new block, to which the old one jumps."
splitblock!(ir::IR, v::Variable) = Block(ir, ir_split!(ir, v))

"`dominators(ir)` lists the immediate dominator of each block. It is `nothing` for the entry, and where no branch leads."
dominators(ir::IR) = Union{Nothing,Block}[id == 0 ? nothing : Block(ir, id) for id in ir_dominators(ir)]

"`dominates(a, b)` says whether every path from the entry to the block `b` goes through the block `a`."
function dominates(a::Block, b::Block)
    parents, id = ir_dominators(a.ir), block_number(a.ir, b)
    while id != 0 && id != a.id
        id = parents[id]
    end
    return id != 0
end
