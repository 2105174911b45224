# Reads commands line by line, and keeps its state in closures and symbols.
const ROOMS = Dict(:hall => (text="A draughty hall.", exits=(north=:study,)), :study => (text="Books everywhere.", exits=(south=:hall,)))

function prompt(io, question; default="")
    print(question, isempty(default) ? "" : " [$default]", ": ")
    answer = strip(readline(io))
    println(answer)
    isempty(answer) ? default : answer
end

function play(io)
    name = prompt(io, "Name"; default="stranger") |> uppercasefirst
    age = nothing
    while (age = tryparse(UInt8, prompt(io, "Age"))) === nothing
        println("Sorry, $name?")
    end
    room, turns = :hall, 0
    for line in eachline(io)
        verb, rest... = Symbol.(split(lowercase(line)))
        turns += 1
        if verb ≡ :go && length(rest) == 1 && hasproperty(ROOMS[room].exits, rest[1])
            room = ROOMS[room].exits[rest[1]]
            println(titlecase(string(room)), ": ", ROOMS[room].text)
        elseif verb in [:quit, :exit]
            break
        else
            println("Cannot $(join([verb; rest], ' ')) here; try $(join(keys(ROOMS[room].exits), " or ")).")
        end
    end
    println("$name ($age) left the $room after $turns turn", turns == 1 ? "." : "s.", " Unread: ", repr(read(io, String)))
end
play(IOBuffer("\nforty\n300\n41\nGo NORTH\r\ngo up\nsing\nquit\nlook\n"))
