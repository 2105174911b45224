# The debugger at a prompt, on standard input and output.

import Overlays: @bp, @enter

export @bp, @enter

const HELP = """
next, n               run to the next line, over calls
step, s               run to the next line, into calls
finish, out           run until this call returns
continue, c           run to the next breakpoint
quit, q               end the program

break, b PLACE        set a breakpoint at LINE, FILE:LINE or a function's NAME; `if CONDITION` may follow
breakpoints           list the breakpoints
delete, d [NUMBER]    remove a breakpoint, or all
catch WHICH           stop at all, uncaught or none of the exceptions
compile on|off        let hot code run compiled, where it keeps no frames or variables

backtrace, bt         show the stack
frame, f NUMBER       choose a frame; `up` and `down` choose the next
locals                show the frame's variables
list, l               show the frame's source
print, p CODE         evaluate code in the frame; so does any other input

An empty line repeats the last step."""

const RESUMING = Dict(
    "next" => :step_over, "n" => :step_over, "step" => :step_in, "s" => :step_in, "finish" => :step_out,
    "out" => :step_out, "continue" => :continue, "c" => :continue, "quit" => :quit, "q" => :quit,
)

mutable struct Prompt
    # It shows a prompt and returns a line, or `nothing` at the end of the input.
    const read_line::Any
    frames::Vector{Frame}
    chosen::Int
    last_step::Union{Symbol,Nothing}
end

Prompt(read_line = read_from_stdin) = Prompt(read_line, Frame[], 1, nothing)

function read_from_stdin(prompt::String)
    print(prompt)
    return eof(stdin) ? nothing : readline(stdin)
end

function attach_prompt!(read_line)
    prompt = Prompt(read_line)
    attach!(prompt)
    return prompt
end

finish!(::Prompt, status::Int) = detach!()

# What `@enter` calls.
function enter(f, args...; kw...)
    on_stop = SESSION.on_stop === nothing ? Prompt() : SESSION.on_stop
    function call()
        result = f(args...; kw...)
        has_stopped = SESSION.step === nothing || SESSION.step.reason !== :entry
        has_stopped || println("There was no line to stop at: the debugger doesn't step through the library.")
        return result
    end
    return debug(on_stop, call; stop_on_entry = true)
end

function (prompt::Prompt)(stop::Stop)
    prompt.frames = frames(stop)
    prompt.chosen = 1
    # The program may have sent its output elsewhere.
    return redirect_stdout(stdout) do
        announce(stop)
        converse(prompt)
    end
end

function announce(stop::Stop)
    stop.reason === :entry && println("Type `help` for the debugger's commands.")
    stop.returned === nothing || println("returned ", brief_text(something(stop.returned)))
    stop.reason === :exception && println(stop.is_uncaught ? "uncaught " : "thrown ", error_text(stop.exception))
    if stop.reason === :breakpoint
        print(stop.breakpoint === nothing ? "@bp" : "breakpoint $(stop.breakpoint.number)", ", ")
    end
    show_place(stop.frame)
end

function converse(prompt::Prompt)
    while true
        input = read_input(prompt)
        input === nothing && (println(); return :quit)
        command = isempty(input) ? prompt.last_step : get(RESUMING, input, nothing)
        command in (:step_over, :step_in, :step_out) && (prompt.last_step = command)
        command === nothing || return command
        try
            invokelatest(respond, prompt, input)
        catch exception
            println("error: ", invokelatest(error_text, exception))
        end
    end
end

function read_input(prompt::Prompt)
    flush(stdout)
    text = prompt.read_line("debug> ")
    while text !== nothing && is_unfinished(text)
        more = prompt.read_line("       ")
        more === nothing && break
        text *= "\n" * more
    end
    return text === nothing ? nothing : String(strip(text))
end

is_unfinished(text::AbstractString) = Meta.isexpr(Meta.parse(text; raise = false), :incomplete) && !is_command(text)
is_command(text::AbstractString) = occursin(r"^\s*(break|b|catch)\s", text)

function respond(prompt::Prompt, input::String)
    frame = prompt.frames[prompt.chosen]
    word, rest = match(r"^(\S*)\s*(.*)$"s, input).captures
    # So `b + 1` and `d = 2` are code.
    has_operand = occursin(r"^[\w/\"]|^\.\.?/", rest)
    if isempty(input)
        return
    elseif input in ("help", "h", "?")
        println(HELP)
    elseif word in ("break", "b") && has_operand
        set_breakpoint(frame, rest)
    elseif input in ("breakpoints", "break")
        isempty(breakpoints()) ? println("There are no breakpoints.") : foreach(println, breakpoints())
    elseif word in ("delete", "d") && has_operand || input == "delete"
        delete_breakpoints(rest)
    elseif word == "catch"
        stop_at_throws!(Symbol(rest))
    elseif word == "compile" && rest in ("on", "off")
        compile_hot_code!(rest == "on")
    elseif input in ("backtrace", "bt", "where")
        show_stack(prompt)
    elseif word in ("frame", "f") && has_operand
        choose_frame!(prompt, parse(Int, rest))
    elseif input in ("up", "down", "frame")
        choose_frame!(prompt, prompt.chosen + (input == "up") - (input == "down"))
    elseif input == "locals"
        show_locals(frame)
    elseif input in ("list", "l")
        show_source(frame, 5)
    else
        is_print = word in ("print", "p") && !isempty(rest) && !occursin(r"^[-+*/^%=<>!&|?:.]+\s", rest)
        value = evaluate(frame, is_print ? rest : input)
        value === nothing && !is_print || println(invokelatest(full_text, value))
    end
end

function set_breakpoint(frame::Frame, request::AbstractString)
    place, condition = match(r"^(.*?)(?:\s+if\s+(.*))?$"s, request).captures
    numbered = match(r"^(?:(.+):)?(\d+)$", place)
    if numbered === nothing
        occursin(r"^[^\s:/]+$", place) || error("a breakpoint is at LINE, FILE:LINE or NAME, and not at `$place`")
        return println(breakpoint!(place; condition))
    end
    file, line = numbered.captures
    breakpoint = breakpoint!(file === nothing ? sourcefile(frame) : locate(file, frame), parse(Int, line); condition)
    println(breakpoint, breakpoint.is_verified ? "" : ", where no statement is known")
end

# A file's name may start at the folder of the code that has stopped.
function locate(file::AbstractString, frame::Frame)
    beside = joinpath(dirname(sourcefile(frame)), file)
    return known_text(canonical_path(beside)) === nothing ? file : beside
end

function delete_breakpoints(number::AbstractString)
    chosen = filter(breakpoint -> isempty(number) || string(breakpoint.number) == number, breakpoints())
    isempty(chosen) && !isempty(number) && error("there is no breakpoint $number")
    foreach(remove!, chosen)
end

function choose_frame!(prompt::Prompt, number::Int)
    number in eachindex(prompt.frames) || error("the frames are numbered from 1 to $(length(prompt.frames))")
    prompt.chosen = number
    show_place(prompt.frames[number])
end

const FRAMES_SHOWN = 40

function show_stack(prompt::Prompt)
    for (number, frame) in enumerate(first(prompt.frames, FRAMES_SHOWN))
        println(number == prompt.chosen ? '>' : ' ', " [", number, "] ", frame)
    end
    hidden = length(prompt.frames) - FRAMES_SHOWN
    hidden > 0 && println("  and ", hidden, " more")
end

function show_locals(frame::Frame)
    has_locals(frame) || return println("Compiled code keeps no variables. `compile off` keeps them from now on.")
    variables = locals(frame)
    isempty(variables) && println("There are no local variables.")
    for (name, value) in variables
        println(name, " = ", brief_text(value))
    end
end

show_place(frame::Frame) = (println("in ", frame); show_source(frame, 0))

function show_source(frame::Frame, around::Int)
    lines = split(chomp(sourcetext(frame)), '\n')
    for number in intersect(frame.line-around:frame.line+around, eachindex(lines))
        println(rstrip(string(number == frame.line ? '>' : ' ', lpad(number, 4), "  ", lines[number])))
    end
end
