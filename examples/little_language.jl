# Compiles a little language by specializing its interpreter on a program. What is left has no dispatch on instructions.

using PartialEvaluation

struct Instruction
    name::Symbol
    operand::Int
end

# Gives the position of the next instruction, and the two registers.
function execute(instruction::Instruction, position::Int, counter::Int, total::Int)
    name = instruction.name
    name === :add && return position + 1, counter + instruction.operand, total
    name === :multiply && return position + 1, counter, total * counter
    name === :jump_if_positive && return counter > 0 ? instruction.operand : position + 1, counter, total
    error("unknown instruction $name")
end

function interpret(program::Vector{Instruction}, counter::Int, total::Int)
    position = 1
    while position <= length(program)
        position, counter, total = execute(program[position], position, counter, total)
    end
    return total
end

const FACTORIAL = [Instruction(:multiply, 0), Instruction(:add, -1), Instruction(:jump_if_positive, 1)]

compiled = specialize(interpret, FACTORIAL, Unknown{Int}(), Unknown{Int}())
println(interpret(FACTORIAL, 10, 1), " ", compiled(10, 1))

code = residual(interpret, FACTORIAL, Unknown{Int}(), Unknown{Int}())
println([st.expr.args[1] for (_, st) in code if iscall(st)])

#= prints
3628800 3628800
Function[*, +, >]
=#
