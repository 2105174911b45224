struct Cell{T,N}
    value::T
    Cell{T,N}(x) where {T,N} = new(x)
    Cell{T}(x) where {T} = new{T,1}(x)
    function Cell{Int,0}()
        return new(7)
    end
end
println(Cell{Float64,2}(1), Cell{Int8}(2), Cell{Int,0}())
