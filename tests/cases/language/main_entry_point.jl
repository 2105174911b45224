function (@main)(args)
    return 0
end
println(isdefined(@__MODULE__, :main))
