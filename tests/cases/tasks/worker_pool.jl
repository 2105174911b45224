# Workers take jobs from one channel and put results in another.
jobs, results = Channel{Int}(4), Channel{Tuple{Int,Int,Int}}(32)
function work(id)
    for job in jobs
        job % 3 == 0 && yield()
        put!(results, (id, job, job^2))
    end
end
workers = [@async work(id) for id in 1:3]
foreach(job -> put!(jobs, job), 1:12)
close(jobs)
foreach(wait, workers)
close(results)
println(collect(results))
