# Validates records of fields with regular expressions.
input = IOBuffer("""
pid:087499704 hgt:74in ecl:grn iyr:2012 eyr:2030 byr:1980
hcl:#623a2f

eyr:1972 cid:100
hcl:#18171d ecl:amb hgt:170 pid:186cm iyr:2018 byr:1926

iyr:2019 hcl:#602927
""")

between(lo, hi) = s -> something(tryparse(Int, s), -1) ∈ lo:hi
const RULES = (
    byr=between(1920, 2002), iyr=between(2010, 2020), eyr=between(2020, 2030),
    hgt=function (s)
        m = match(r"^(?<n>\d+)(?<unit>cm|in)$", s)
        m !== nothing && (m[:unit] == "cm" ? between(150, 193) : between(59, 76))(m[:n])
    end,
    hcl=contains(r"^#[0-9a-f]{6}$"), ecl=in(split("amb blu brn gry grn hzl oth")), pid=s -> occursin(r"^\d{9}$", s),
)

passports = map(split(read(input, String), r"\n{2,}")) do block
    Dict(Symbol(k) => v for (k, v) in split.(split(block), ':'))
end
println(count(p -> keys(RULES) ⊆ keys(p), passports))
for (i, p) in pairs(passports)
    bad = [name for (name, rule) in pairs(RULES) if !(haskey(p, name) && rule(p[name]))]
    println("#$i ", isempty(bad) ? "valid" : "fails $(join(bad, ", ", " and "))", " ", typeof(p))
end

for line in ["1-3 a: abcde", "1-3 b: cdefg", "2-9 c: ccccccccc"]
    lo, hi, (c,), password = match(r"(\d+)-(\d+) (\w): (\w+)", line).captures
    lo, hi = parse.(Int, (lo, hi))
    println(lo <= count(==(c), password) <= hi, '\t', (password[lo] == c) ⊻ (password[hi] == c))
end
seat(s) = parse(Int, replace(s, r"[FL]" => '0', r"[BR]" => '1'), base=2)
println(extrema(seat, ["BFFFBBFRRR", "FFFBBBFRRR", "BBFFBBFRLL"]))
memory = "xmul(2,4)&mul[3,7]!^don't()_mul(5,5)+mul(32,64](mul(11,8)undo()?mul(8,5))"
products(s) = sum(m -> prod(parse.(Int, m.captures)), eachmatch(r"mul\((\d{1,3}),(\d{1,3})\)", s))
println((products(memory), products(replace(memory, r"don't\(\).*?(do\(\)|$)"s => ""))))
