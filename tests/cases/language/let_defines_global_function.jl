let count = 0
    global next_id() = (count += 1)
    global reset_id
    reset_id() = (count = 0)
end
next_id(); println(next_id()); reset_id(); println(next_id())
