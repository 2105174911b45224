# An optimization that treats the array code of a method and its small callees as one graph.

export FuseArrays

"""
`FuseArrays()` is an overlay that fuses broadcasts across statements and calls, and multiplies each chain of matrices
in the cheapest order. That order may round differently.
"""
struct FuseArrays <: Overlay end

function optimize(::FuseArrays, ir)
    in_program(parentmodule(ir)) || return ir
    inline_small_methods!(_ -> false, ir)
    infer!(ir)
    foreach(v -> haskey(ir, v) && reorder_products!(ir, v), reverse(callsites(ir, *)))
    for v in reverse(keys(ir))
        haskey(ir, v) && is_step(ir, v, materialize) && fuse_operands!(ir, v, ir[v].expr.args[2], Variable[v])
    end
    return ir
end

is_step(ir::IR, operand, f) = (call = written_call(ir, operand); call !== nothing && call[1] === f)

can_join(ir::IR, calls::Vector{Variable}, inner::Variable) =
    obstacle(ir, Found(Dict{Symbol,Any}(), [calls; inner]), true) === nothing

# `tree` is a part of the broadcast that `result` materializes, and `path` has the calls from there down to it.
function fuse_operands!(ir::IR, result::Variable, tree, path::Vector{Variable})
    is_step(ir, tree, broadcasted) || return
    path = [path; tree]
    for operand in unique(written_call(ir, tree)[3:end])
        if is_step(ir, operand, materialize) && is_fusible(ir, result, tree, operand) && can_join(ir, path, operand)
            remark(ir, "fused the broadcast of line $(ir[operand].line) into this one"; line = ir[result].line)
            inner = ir[operand].expr.args[2]
            delete!(replace!(ir, operand => inner), operand)
            operand = inner
        end
        fuse_operands!(ir, result, operand, path)
    end
end

# Each element of an operand that is used twice, or has fewer dimensions, would be computed several times.
function is_fusible(ir::IR, result::Variable, tree::Variable, operand::Variable)
    T, R = exprtype(ir, operand), exprtype(ir, result)
    is_plain = isconcretetype(T) && isconcretetype(R) && T <: Array && R <: Array && isbitstype(eltype(T)) && ndims(T) == ndims(R)
    return is_plain && count(arg -> arg === operand, ir[tree].expr.args) == 1 && !mutates(ir, operand) && !mutates(ir, result)
end

function is_product(ir::IR, operand)
    is_step(ir, operand, *) && length(ir[operand].expr.args) > 2 || return false
    types = Type[arg isa Expr ? Any : exprtype(ir, arg) for arg in ir[operand].expr.args[2:end]]
    all(T -> isconcretetype(T) && !in_program(parentmodule(T)) && T <: AbstractVecOrMat{<:IEEEFloat}, types) || return false
    return all(T -> T <: AbstractMatrix, types[1:end-1]) && allequal(eltype, types)
end

# The factors of the product `v`, with those of the products that only it uses. These join `calls`.
function factors!(ir::IR, v::Variable, calls::Vector{Variable})
    factors, operands = Any[], ir[v].expr.args[2:end]
    for operand in operands
        joins = is_product(ir, operand) && count(other -> other === operand, operands) == 1 && can_join(ir, calls, operand)
        joins ? append!(factors, factors!(ir, operand, push!(calls, operand))) : push!(factors, operand)
    end
    return factors
end

function reorder_products!(ir::IR, v::Variable)
    T = ir[v].type
    is_product(ir, v) && T <: Array && isconcretetype(T) || return
    calls = Variable[v]
    factors = factors!(ir, v, calls)
    # A row times a column is a number, which would change the kind of the products around it.
    length(factors) > 2 && !any(operand -> may_be_row(exprtype(ir, operand)), factors) || return
    remark(ir, "the order of a product of $(length(factors)) arrays is chosen by their sizes"; line = ir[v].line)
    ir[v] = Expr(:primitive, typeassert, Expr(:quiet, chain_product, factors...), T)
    foreach(inner -> delete_if_unused!(ir, inner), calls[2:end])
end

function may_be_row(T::Type)
    is_swapped_matrix = nameof(T) in (:Adjoint, :Transpose) && fieldtype(T, 1) <: Matrix
    return T <: AbstractMatrix && !(T <: Matrix) && !is_swapped_matrix
end

# The classic dynamic program: `splits[i, j]` is where the cheapest product of the factors `i` to `j` is divided.
function chain_product(factors::AbstractVecOrMat...)
    n = length(factors)
    extents = Float64[size(factors[1], 1), map(a -> size(a, 2), factors)...]
    costs, splits = zeros(n, n), zeros(Int, n, n)
    for span in 1:n-1, i in 1:n-span
        j = i + span
        costs[i, j], at = findmin(k -> costs[i, k] + costs[k+1, j] + extents[i] * extents[k+1] * extents[j+1], i:j-1)
        splits[i, j] = i + at - 1
    end
    return split_product(factors, splits, 1, n)
end

function split_product(factors::Tuple, splits::Matrix{Int}, i::Int, j::Int)
    i == j && return factors[i]
    return split_product(factors, splits, i, splits[i, j]) * split_product(factors, splits, splits[i, j] + 1, j)
end
