# Commands in backticks: splitting a text into words, interpolating values, and quoting words again.

export @cmd

# A shell would give these a meaning, so they must be quoted.
const SHELL_SPECIALS = "#{}()[]<>|&*?~;"

"""
A text in backticks is a `Cmd`. White space separates its words, unless it is quoted. No shell is involved, so a value
that is interpolated with `\$` is never split or expanded. A collection gives a word for each of its elements.
"""
macro cmd(text::String)
    words = (Expr(:tuple, (part isa String ? part : esc(part) for part in word)...) for word in split_words(text, true))
    return Expr(:call, :build_command, words...)
end

"`Base.shell_split(text)` is the words of a text, with quotes and backslashes as in a command. It interpolates nothing."
shell_split(text::AbstractString) = String[join(word) for word in split_words(String(text), false)]

# Each word is a vector of strings, and in a literal also of expressions.
function split_words(text::String, is_literal::Bool)
    words = Vector{Any}[]
    at = 1
    while (at = after_gap(text, at)) <= ncodeunits(text)
        word = Any[]
        at = read_word!(word, text, at, is_literal)
        push!(words, word)
    end
    return words
end

function after_gap(text::String, at::Int)
    while at <= ncodeunits(text) && (isspace(text[at]) || continues_line(text, at))
        at = nextind(text, at)
    end
    return at
end

continues_line(text::String, at::Int) = text[at] == '\\' && at < ncodeunits(text) && text[at+1] == '\n'

# Gives the index after the word.
function read_word!(word::Vector{Any}, text::String, at::Int, is_literal::Bool)
    plain = IOBuffer()
    # The quote that is open, or a space.
    open = ' '
    while at <= ncodeunits(text) && (open != ' ' || !isspace(text[at]))
        c, next = text[at], nextind(text, at)
        if open == ' ' ? c == '\'' || c == '"' : c == open
            open = open == ' ' ? c : ' '
        elseif open == '\''
            print(plain, c)
        elseif c == '\\'
            next = read_escape!(plain, text, next, open == '"')
        elseif c == '$' && is_literal
            code, next = interpolation(text, next)
            position(plain) > 0 && push!(word, take_string!(plain))
            push!(word, code)
        elseif open == ' ' && is_literal && c in SHELL_SPECIALS
            error("parsing command `$text`: special characters \"$SHELL_SPECIALS\" must be quoted in commands")
        else
            print(plain, c)
        end
        at = next
    end
    open == ' ' || error("unterminated ", open == '"' ? "double" : "single", " quote")
    (position(plain) > 0 || isempty(word)) && push!(word, take_string!(plain))
    return at
end

# `at` is the index after the backslash.
function read_escape!(plain::IOBuffer, text::String, at::Int, is_quoted::Bool)
    at <= ncodeunits(text) || error(is_quoted ? "unterminated double quote" : "dangling backslash")
    c = text[at]
    c == '\n' && return something(findnext(!in(" \t"), text, at + 1), ncodeunits(text) + 1)
    is_quoted && !(c in "\"\$\\") && print(plain, '\\')
    print(plain, c)
    return nextind(text, at)
end

# The expression after a dollar sign, and the index after it.
function interpolation(text::String, at::Int)
    at <= ncodeunits(text) || error("\$ right before end of command")
    isspace(text[at]) && error("space not allowed right after \$")
    is_identifier(Symbol(text[at])) || return Meta.parse(text, at; greedy = false)
    stop = something(findnext(c -> !is_identifier(Symbol('_', c)), text, at), ncodeunits(text) + 1)
    return Meta.parse(text[at:prevind(text, stop)]), stop
end

# Each word is a tuple of its parts.
function build_command(words::Tuple...)
    arguments = String[]
    for word in words
        append!(arguments, expand_word(word))
    end
    # A command that is interpolated first passes its settings on.
    is_led = !isempty(words) && words[1] isa Tuple{Cmd}
    is_led || return Cmd(arguments)
    leader = words[1][1]
    return Cmd(arguments, leader.ignorestatus, leader.detach, leader.env, leader.dir)
end

function expand_word(@nospecialize(parts::Tuple))
    expanded = [""]
    for part in parts
        endings = words_of(part)
        expanded = String[start * ending for start in expanded for ending in endings]
    end
    return expanded
end

words_of(text::AbstractString) = String[text]
words_of(command::Cmd) = command.exec
words_of(::Nothing) = throw(ArgumentError("`nothing` can not be interpolated into commands (`Cmd`)"))
words_of(value) = applicable(iterate, value) ? String[string(item) for item in value][:] : String[string(value)]

"`Base.shell_escape(words...)` is the words of a command, or strings, in a text that `Base.shell_split` splits again."
shell_escape(words::AbstractString...; special::AbstractString = "") =
    join((quote_word(word, special) for word in words), ' ')
shell_escape(command::Cmd; special::AbstractString = "") = shell_escape(command.exec...; special)

function quote_word(word::AbstractString, special::AbstractString)
    !isempty(word) && !any(c -> isspace(c) || c in "\\'\"\$" || c in special, word) && return word
    '\'' in word || return "'$word'"
    return '"' * replace(word, '"' => "\\\"", '$' => "\\\$", '\\' => "\\\\") * '"'
end

"`Base.shell_escape_posixly(words...)` is the words of a command, or strings, quoted for a POSIX shell."
shell_escape_posixly(words::AbstractString...) = join(map(quote_posixly, words), ' ')
shell_escape_posixly(command::Cmd) = shell_escape_posixly(command.exec...)

function quote_posixly(word::AbstractString)
    is_plain = !isempty(word) && all(c -> isascii(c) && (isletter(c) || isdigit(c) || c in "_/+-.'\""), word)
    return is_plain ? replace(word, '\'' => "\\'", '"' => "\\\"") : "'" * replace(word, '\'' => "'\\''") * "'"
end
