# A machine whose memory is a growing vector, with zero-based addresses.
mutable struct VM
    mem::Vector{Int}
    pc::Int
    inputs::Vector{Int}
    outputs::Vector{Int}
end
VM(code; inputs=[]) = VM(copy(code), 0, inputs, [])
grow!(vm, i) = i < length(vm.mem) || append!(vm.mem, zeros(Int, i + 1 - length(vm.mem)))
Base.getindex(vm::VM, i::Integer) = (grow!(vm, i); vm.mem[begin+i])
Base.getindex(vm::VM, r::AbstractRange) = getindex.(Ref(vm), r)
Base.setindex!(vm::VM, x, i) = (grow!(vm, i); vm.mem[i+1] = x)
const OPS = Dict{Int,Function}(1 => +, 2 => *, 7 => <, 8 => ==)
function run!(vm)
    while true
        modes, op = divrem(vm[vm.pc], 100)
        raw = vm[vm.pc .+ (1:3)]
        args = ifelse.(digits(modes; pad=3) .== 1, raw, getindex.((vm,), abs.(raw)))
        if op in keys(OPS)
            vm[raw[3]] = OPS[op](args[1:2]...)
            vm.pc += 4
        elseif op ∈ (3, 4)
            op == 3 ? (vm[raw[1]] = popfirst!(vm.inputs)) : push!(vm.outputs, first(args))
            vm.pc += 2
        else
            return vm
        end
    end
end
println(run!(VM([1, 9, 10, 3, 2, 3, 11, 0, 99, 30, 40, 50])).mem[1:4])
println([only(run!(VM([3, 9, 8, 9, 10, 9, 4, 9, 99, -1, 8]; inputs=[x])).outputs) for x in 7:9])
println(Dict(1 => +), VM([99]))
