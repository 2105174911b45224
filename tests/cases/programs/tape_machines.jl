# Interpreters for two tiny machines.
function brainfuck(code; input=IOBuffer(), output=stdout)
    code = filter(in("+-<>[].,"), code)
    jumps, opened = Dict{Int,Int}(), Int[]
    for (i, c) in pairs(code)
        c == '[' && push!(opened, i)
        c == ']' && (j = pop!(opened); jumps[i] = j; jumps[j] = i)
    end
    tape, ptr, pc = zeros(UInt8, 64), 1, 1
    while checkbounds(Bool, code, pc)
        c = code[pc]
        if c == '+'; tape[ptr] += 0x1
        elseif c == '-'; tape[ptr] -= one(UInt8)
        elseif c ∈ ('<', '>'); ptr += c - '='
        elseif c == '.'; write(output, tape[ptr])
        elseif c == ','; tape[ptr] = eof(input) ? 0 : read(input, UInt8)
        elseif (c == '[') == iszero(tape[ptr]); pc = jumps[pc]
        end
        pc = nextind(code, pc)
    end
    flush(output)
end
brainfuck("++++++++[>++++[>++>+++>+++>+<<<<-]>+>+>->>+[<]<-]>>.>---.+++++++..+++.>>.<-.<.+++.------.--------.>>+.>++.")
brainfuck(">,[>,]<[.<]", input=IOBuffer("\ndesserts"))

function rpn(expression)
    stack = Real[]
    for token in split(expression)
        number = tryparse(Float64, token)
        if number === nothing
            b, a = pop!(stack), pop!(stack)
            push!(stack, getfield(Base, Symbol(token))(a, b))
        else
            push!(stack, isinteger(number) ? Int(number) : number)
        end
        println(rpad(token, 4), stack)
    end
end
rpn("3 4 2 * 1.5 - /")

fractran(n, program) = (i = findfirst(f -> isinteger(n * f), program); isnothing(i) ? nothing : numerator(n * program[i]))
program = [parse(Rational{BigInt}, f) for f in split("17/91 78/85 19/51 23/38 29/33 77/29 95/23 77/19 1/17 11/13 13/11 15/14 15/2 55/1")]
let n = big(2), found = Int[]
    while length(found) < 4
        n = fractran(n, program)
        ispow2(n) && push!(found, trailing_zeros(n))
    end
    println(found)
end
