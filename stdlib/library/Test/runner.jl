# Finds the tests of a project or a folder, and runs them as one set. This is what `--test` does.

"""
`Test.test_files(path)` lists what `Test.run_tests` runs: the file itself, a folder's `test/runtests.jl` or
`runtests.jl`, or else the test files in it. Those have a name that starts or ends with `test`, or they contain `@test`.
"""
function test_files(path::AbstractString)
    isfile(path) && return [String(path)]
    isdir(path) || throw(ArgumentError("there is no file or folder $path"))
    for entry in (normpath(path, "test", "runtests.jl"), normpath(path, "runtests.jl"))
        isfile(entry) && return [entry]
    end
    root = isdir(joinpath(path, "test")) ? joinpath(path, "test") : path
    files = [normpath(folder, name) for (folder, _, names) in walkdir(root) for name in names]
    return sort!(filter(is_test_file, files))
end

function is_test_file(file::String)
    endswith(file, ".jl") || return false
    return occursin(r"^test|tests?\.jl$", basename(file)) || occursin("@test", read(file, String))
end

"""
`Test.run_tests(path)` runs the `test_files` of a path, prints a summary, and says whether all tests have passed.
Each of several files has a module of its own, and an error in one doesn't stop the others.
"""
function run_tests(path::AbstractString)
    files = test_files(path)
    isempty(files) && throw(ArgumentError("there is no test/runtests.jl and no test file in $path"))
    whole = DefaultTestSet(length(files) == 1 ? files[1] : String(path); verbose = true)
    push!(OPEN_SETS, whole)
    try
        length(files) == 1 ? run_file(Main, files[1]) : foreach(run_file_as_set, files)
    finally
        pop!(OPEN_SETS)
    end
    whole.time_end = time_or_zero()
    print_test_results(whole)
    counts = tally(whole)
    outcomes = ["$count $word" for (count, word) in zip(counts, ("passed", "failed", "errored", "broken")) if count > 0]
    println(has_failures(counts) ? "FAILED: " : "OK: ", isempty(outcomes) ? "no tests have run" : join(outcomes, ", "))
    return !has_failures(counts)
end

function run_file_as_set(file::String)
    open_set(DefaultTestSet, file)
    run_file(Module(Symbol(first(splitext(basename(file))))), file)
    return close_set()
end

function run_file(m::Module, file::String)
    try
        include(m, abspath(file))
    catch exception
        # A set with `failfast` ends its file.
        exception isa LoadError && exception.error isa FailFastError && return
        place = exception isa LoadError ? LineNumberNode(exception.line, exception.file) : LineNumberNode(0, file)
        record_escape(exception, place)
    end
end
