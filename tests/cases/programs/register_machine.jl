@enum Opcode CPY INC DEC JNZ OUT

const Operand = Union{Int,Symbol}
struct Instruction{N}
    op::Opcode
    args::NTuple{N,Operand}
end
Instruction(op, args...) = Instruction{length(args)}(op, args)

function Base.parse(::Type{Instruction}, line::AbstractString)
    m = match(r"^\s*(?<op>[a-z]{3})((?: +\S+)*?)\s*(?:;.*)?$", line)
    isnothing(m) && throw(ArgumentError("cannot read $(repr(line))"))
    op = getfield(@__MODULE__, Symbol(uppercase(m[:op])))
    Instruction(op, (all(isletter, w) ? Symbol(w) : parse(Int, w) for w in split(m[2]))...)
end

Base.@kwdef mutable struct Machine
    a::Int = 0
    b::Int = 0
    c::Int = 0
    pc::Int = 1
    output::Vector{Int} = Int[]
end
Base.getindex(m::Machine, r::Symbol) = getfield(m, r)
Base.getindex(::Machine, n::Int) = n
Base.setindex!(m::Machine, v, r::Symbol) = setfield!(m, r, v)

execute!(m, ::Val{CPY}, from, to) = m[to] = m[from]
execute!(m, ::Val{INC}, r) = m[r] += 1
execute!(m, ::Val{DEC}, r) = m[r] -= 1
execute!(m, ::Val{JNZ}, test, by) = m[test] != 0 && (m.pc += m[by] - 1)
execute!(m, ::Val{OUT}, x) = push!(m.output, m[x])

function run!(m::Machine, program)
    steps = 0
    while m.pc in eachindex(program)
        (; op, args) = program[m.pc]
        execute!(m, Val(op), args...)
        m.pc += 1
        steps += 1
    end
    steps
end

function translate(program)
    body = Expr(:block)
    for (i, ins) in pairs(program)
        x, y = first(ins.args), last(ins.args)
        push!(body.args, :(@label $(Symbol(:L, i))))
        push!(body.args, ins.op == CPY ? :($y = $x) : ins.op == INC ? :($x += 1) : ins.op == DEC ? :($x -= 1) :
                         ins.op == OUT ? :(push!(output, $x)) : :($x != 0 && @goto $(Symbol(:L, i + y))))
    end
    :(function (; a = 0, b = 0, c = 0)
        output = Int[]
        $body
        output
    end)
end

program = parse.(Instruction, split("""
    cpy 3 b   ; add three,
    inc a
    dec b
    jnz b -2
    out a
    dec c     ; c times
    jnz c -6""", '\n'))
m = Machine(c = 4)
println(program[4], " ", eltype(program))
println(run!(m, program), " steps: ", m)
compiled = eval(translate(program))
println(compiled(c = 4), " ", sum(compiled(a = 1, c = 2000)))
