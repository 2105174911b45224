# dynamic: formatting, splitting and rewriting lines of text, and walking over their characters.

using Printf

const CITIES = ["Oslo", "Lima", "Cairo", "Hanoi", "Quito", "Perth", "Turin"]

line(i) = @sprintf("%d, %s ,%.2f,item_%d_of_%d", i, CITIES[i%7+1], i * 37 % 10007 / 4, i % 89, i % 13)

function rotate(text)
    return map(text) do c
        'a' <= c <= 'z' ? 'a' + (c - 'a' + 13) % 26 : c
    end
end

function main()
    total = 0.0
    bytes = vowels = matches = 0
    for i in 1:200_000
        id, city, price, label = split(line(i), ',')
        total += parse(Float64, price) + parse(Int, id) % 3
        title = uppercase(strip(city)) * ": " * replace(label, "_" => " ")
        row = "$(lpad(id, 8)) $(rotate(title))"
        bytes += length(row)
        vowels += count(c -> c in "aeiou", row)
        matches += occursin("7 bs", row) && startswith(title, "O")
    end
    @printf("%.2f %d %d %d\n", total, bytes, vowels, matches)
end

main()
