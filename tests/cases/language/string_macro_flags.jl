macro tag_str(s, flags = "")
    (s, flags)
end
macro shell_cmd(s)
    s
end
println(tag"a\b$c"xy, tag"""
  two
  lines""", shell`ls -l`)
