# IR that is edited at random gives a result or an exception, and the same in the interpreter as in machine code.
# tiers: auto
using Random

function guarded(x, items)
    total = x
    try
        total += items[x]
        total = div(total, x - 2)
    catch
        total = -total
    finally
        push!(items, 0)
    end
    return total
end
looping(x, items) = (s = 0; for i in 1:3; s += i > x ? items[1] : i; end; s)
capturing(x, items) = (add = y -> (x += y); add(items[1]); (x, add(2)))
spreading(x::T, items) where {T} = round(max(items..., x) / 3; digits = 1) + one(T)

const CALLEES = Any[+, -, max, tuple, identity, getfield, ===, length, !, throw]
const PRIMITIVES = Any[getfield, tuple, Core.add_int, Core.array_get, Core.new_struct, Core.leave_catch, Core.catch_exception]
const CONSTANTS = Any[0, 1, 2.5, true, nothing, :name, "text", Int, (1, 2), Expr(:unset)]

variables(ir) = Any[collect(keys(ir)); [v for b in blocks(ir) for v in arguments(b)]]
operand(ir) = rand() < 0.4 ? rand(CONSTANTS) : rand() < 0.6 ? rand(arguments(ir)) : rand(variables(ir))
operands(ir) = Any[operand(ir) for _ in 1:rand(0:3)]

function statement(ir)
    kind = rand(1:9)
    kind <= 3 && return xcall(rand(CALLEES), operands(ir)...)
    kind == 4 && return Expr(:primitive, rand(PRIMITIVES), operands(ir)...)
    kind == 5 && return xcall(rand(CALLEES), Expr(rand((:..., :kwsplat)), operand(ir)))
    kind == 6 && return Expr(rand((:load, :store, :static, :defined, :keywords, :with, :without, :invoke, :mark)), rand((1, :x)), operands(ir)...)
    kind == 7 && return ir[rand(keys(ir))].expr
    return operand(ir)
end

# Branches only go forward, so that no edit makes a loop that never ends.
function edit!(ir)
    v, b, kind = rand(keys(ir)), rand(blocks(ir)), rand(1:10)
    in_loop = any(loop -> block(ir, v) in loop.blocks, loops(ir))
    if kind <= 2
        in_loop || (ir[v] = statement(ir))
    elseif kind <= 4
        rand((insert!, insertafter!))(ir, v, statement(ir))
    elseif kind == 5
        in_loop || delete!(replace!(ir, v => operand(ir)), v)
    elseif kind == 6
        return!(b, operand(ir))
    elseif kind == 7
        exit = block!(ir)
        return!(exit, argument!(exit))
        branch!(b, exit, operand(ir); unless = operand(ir))
    elseif kind == 8
        handler!(b, rand((nothing, handler(rand(blocks(ir))))))
    elseif kind == 9
        rand(Bool) ? argument!(b) : delete!(ir, v)
    else
        retarget!(rand(blocks(ir)), b => only(copyblocks!(ir, [b])))
    end
end

function outcome(o, f, args...)
    try
        result = @with o f(args...)
        return result isa Union{Number,Nothing,String,Symbol} ? result : typeof(result)
    catch err
        return typeof(err)
    end
end

function survey(trials)
    refused = ran = 0
    for _ in 1:trials
        f = rand((guarded, looping, capturing, spreading))
        ir = code_lowered(f, (Int, Vector{Int}))[1]
        edited = try
            foreach(_ -> edit!(ir), 1:rand(1:3))
            func(ir)
        catch err
            err isa InvalidIRError || rethrow()
            refused += 1
            continue
        end
        x = rand(1:4)
        interpreted, compiled = outcome(Interpret(), edited, f, x, [5, 6, 7]), outcome(Compile(), edited, f, x, [5, 6, 7])
        isequal(interpreted, compiled) || println("the tiers give $interpreted and $compiled for $x and\n$ir")
        ran += 1
    end
    println("some were refused: ", refused > trials ÷ 10, ", some ran: ", ran > trials ÷ 10)
end

Random.seed!(4)
survey(300)
