println(+(1:1000...), max(collect(1:5000)...), length(tuple(1:300...)), length(vcat([[i] for i in 1:2000]...)), string(('a':'z')...), length([1:20000...]))
