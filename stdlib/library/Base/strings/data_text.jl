# What the readers and writers of data formats share: places in a text, and the escapes of JSON and TOML.

const EXCERPT_REACH = 60

line_start(text::String, index::Int) = something(findprev(==(0x0a), codeunits(text), index - 1), 0) + 1

"The line and the column, in characters, of a byte of a text, or of its end."
function line_and_column(text::String, index::Int)
    start = line_start(text, index)
    line = count(==(0x0a), view(codeunits(text), 1:start-1)) + 1
    return line, length(text, start, index - 1) + 1
end

"Prints the part of a line that lies around a byte of a text, and a caret under that byte."
function print_excerpt(io::IO, text::String, index::Int)
    index = thisind(text, index)
    start = max(line_start(text, index), thisind(text, max(index - EXCERPT_REACH, 1)))
    visible(part) = map(c -> isvalid(c) && !iscntrl(c) ? c : isspace(c) ? ' ' : '\ufffd', part)
    before = visible(SubString(text, start, prevind(text, index)))
    after = first(split(first(SubString(text, index), EXCERPT_REACH), in("\r\n")))
    return print(io, "  ", before, visible(after), "\n  ", ' '^textwidth(before), '^')
end

"Prints a text as it stands between the quotes of JSON or TOML."
function print_backslashed(io::IO, text::Utf8)
    start = 1
    for i in 1:ncodeunits(text)
        byte = codeunit(text, i)
        byte < 0x20 || byte == 0x22 || byte == 0x5c || byte == 0x7f || continue
        print(io, text_slice(text, start, i - 1), backslashed(Char(byte)))
        start = i + 1
    end
    return print(io, start == 1 ? text : text_slice(text, start, ncodeunits(text)))
end

@noinline function backslashed(c::Char)
    short = findfirst(c, "\"\\\b\t\n\f\r")
    return short === nothing ? "\\u" * string(UInt32(c); base = 16, pad = 4) : string('\\', "\"\\btnfr"[short])
end
