macro retry(n, body)
    quote
        local result = nothing
        for attempt in 1:$(esc(n))
            try
                result = $(esc(body))
                break
            catch err
                attempt == $(esc(n)) && rethrow(err)
            end
        end
        result
    end
end
calls = Ref(0)
println(@retry 3 ((calls[] += 1) < 3 ? error("no") : calls[]))
