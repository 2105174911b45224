# Scores a game from its notation, and rejects impossible rolls.
function rolls(notation)
    pins = Int[]
    for c in replace(notation, '|' => "")
        push!(pins, c == 'X' ? 10 : c == '/' ? 10 - last(pins) : c == '-' ? 0 : parse(Int, c))
    end
    pins
end
function score(pins)
    total, i = 0, 1
    for frame in 1:10
        checkbounds(Bool, pins, i + 1) || throw(ArgumentError(lazy"frame $frame is incomplete"))
        pair = sum(@view pins[i:i+1])
        pins[i] < 10 < pair && throw(DomainError(pair, "too many pins in frame $frame"))
        total += pair >= 10 ? sum(pins[i:i+2]) : pair
        i += 2 - (pins[i] == 10)
    end
    total
end
for game in ("X|"^12, "9-|"^10, "5/|"^10 * "5", "X|7/|9-|X|-8|8/|-6|X|X|X||81", "56", "X|X|X|1", "X|?")
    result = try
        score(rolls(game))
    catch e
        sprint(showerror, e)
    end
    println(rtruncate(game, 12), " => ", result)
end
