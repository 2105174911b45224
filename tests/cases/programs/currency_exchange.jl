# Money and units with rounding, as introductory exercises have them.
using Test, Printf
exchangeable(budget, rate, spread, denomination) = Int(budget / (rate * (1 + spread / 100)) ÷ denomination * denomination)
bills(amount, denomination) = floor(Int, amount / denomination)
rate(speed) = 221speed * (speed == 0 ? 0 : speed ≤ 4 ? 1.0 : speed ≤ 8 ? 0.9 : 0.77)
function years(balance, target)
    n = 0
    while balance < target
        balance *= 1 + (balance < 1000 ? 0.5 : 1.621) / 100
        n += 1
    end
    n
end
function money(cents::Integer; symbol='$')
    whole, part = divrem(abs(cents), 100)
    groups = reverse(join.(reverse.(collect(Iterators.partition(digits(whole), 3)))))
    string(cents < 0 ? "(" : "", symbol, join(groups, ","), '.', lpad(part, 2, '0'), cents < 0 ? ")" : "")
end
message(log) = strip(split(log, ":", limit=2)[2])
level(log) = lowercase(log[2:findfirst(']', log)-1])
clean(id) = replace(id, ' ' => '_', r"-(\p{L})" => m -> uppercase(m[2:end]), iscntrl => "CTRL", ('α':'ω') => '?', isdigit => "")

@testset "basics" showtiming = false begin
    @test exchangeable(127.25, 1.20, 10, 20) === 80
    @test bills(163270, 50000) == 3 && 127.5 % 20 ≈ 7.5
    @test isapprox(rate(7), 1392.3; atol=1e-9)
    @test trunc(Int, rate(10) / 60) == 28
    @test years(200.75, 214.88) == 14
    @test money(-123456789) == "(\$1,234,567.89)"
    @test money(5; symbol="€") == "€0.05"
    @test message("[WARNING]:   \tTime: zone  \r\n") == "Time: zone"
    @test level("[ERROR]: x") == "error"
    @test clean("à-ḃç 1\0β") == "àḂç_CTRL?"
    @test typeof(level("[A]")) == String && message("a:b") isa AbstractString
    @test convert(UInt8, 200) + 0x64 == 44
    @test Int16(3) / Int16(2) isa Float64 && 3 // 4 + 1 isa Rational && float(1 // 4) === 0.25
    @test (1 + 2im) * cispi(1 / 2) ≈ -2 + 1im
    @test [real(z) for z in (im, 2.5)] == [0, 2.5]
end
@printf("%8.2f|%-8d|%s\n", rate(7), bills(99, 5), round(Int, 2.5))
