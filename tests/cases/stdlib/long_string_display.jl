# A long string is cut to the screen where the stream has a `:limit`.
# tiers: auto
text = sprint(show, MIME"text/plain"(), "ab"^2000; context = (:limit => true, :displaysize => (24, 80)))
println(length(text) < 1000)
