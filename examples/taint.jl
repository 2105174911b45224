# A taint tracker keeps a secret out of the log, however the text was put together.
using Tagging

struct Taint <: TaggingOverlay end

password(user) = user["password"]
write_log(line::String) = println("log: ", line)

overdub(o::Taint, ::typeof(password), user) = tag(password(user), o, :secret)
overdub(::Taint, ::typeof(write_log), ::Tagged{String}) = println("refused a line that holds a secret")

function overdub(o::Taint, f::Union{typeof(string),typeof(*),typeof(uppercase)}, args...)
    result = f(map(x -> untag(x, o), args)...)
    return any(x -> istagged(x, o), args) ? tag(result, o, :secret) : result
end

function sign_in(user)
    fields = Dict(:name => user["name"], :key => uppercase(password(user)))
    write_log("$(fields[:name]) signed in")
    write_log("the key was $(fields[:key])")
end

@with Taint() sign_in(Dict("name" => "guest", "password" => "swordfish"))

#= prints
log: guest signed in
refused a line that holds a secret
=#
