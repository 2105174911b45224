# A call that has defined something, and so runs in an old world, can still compile code under an overlay.
struct Idle <: Overlay end
function main(n)
    @eval fresh() = 1
    for i in 1:n
        @with Idle() try
            i < 0 && error()
        catch problem
            println(problem)
        end
    end
end
main(5000)
println("done")
