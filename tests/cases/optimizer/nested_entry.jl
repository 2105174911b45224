# A loop within a `try` within a loop is entered while it runs, and again after a side exit.
for turn in 1:2400
    try
        for k in 1:2
        end
        for i in 1:2
            w = [2.5, 2.5]
            for j in eachindex(w)
                undefined_name.x = 1
            end
        end
    catch error
    end
end
println("done")
