# A program has one thread of its own. `@threads` and `@spawn` are refused when they are expanded.

export nthreads, threadid

"`Threads.nthreads()` is 1."
nthreads(pool::Symbol = :default) = 1

"`Threads.threadid()` is 1."
threadid() = 1
