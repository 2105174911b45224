# The running program: its arguments, its clock and its end.

export ARGS, PROGRAM_FILE, GC, exit, time, time_ns

"The arguments that the script was given, as a vector of strings."
const ARGS = program_arguments()::Array{String,1}

"The path of the script, as it was given."
const PROGRAM_FILE = program_file()

"`exit(status = 0)` ends the program."
exit(status::Integer = 0) = exit_program(Int(status))

"`time()` is the number of seconds since 1970."
@primitive time() = clock_seconds()

"`time_ns()` reads a clock that counts nanoseconds and never goes back."
@primitive time_ns() = clock_nanoseconds()
