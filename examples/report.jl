# A report from three files: sales in CSV, products in JSON, and the period and the targets in TOML.

using Dates, DelimitedFiles, JSON, Printf, TOML

struct Product
    code::String
    name::String
    price::Float64
end

struct Sale
    date::Date
    region::String
    product::Product
    quantity::Int
end

revenue(sale::Sale) = sale.quantity * sale.product.price

function read_sales(path, products)
    rows, header = readdlm(path, ',', String; header = true)
    column(name) = rows[:, findfirst(==(name), vec(header))]
    return map(column("date"), column("region"), column("product"), column("quantity")) do date, region, code, quantity
        Sale(Date(date), region, products[code], parse(Int, quantity))
    end
end

folder = joinpath(@__DIR__, "report")
settings = TOML.parsefile(joinpath(folder, "settings.toml"))
products = Dict(p.code => p for p in JSON.parsefile(joinpath(folder, "products.json"), Vector{Product}))
from, to = settings["from"], settings["to"]
sales = filter(sale -> from <= sale.date <= to, read_sales(joinpath(folder, "sales.csv"), products))

println(settings["title"], ", ", Dates.format(from, "d U"), " to ", Dates.format(to, "d U yyyy"))
for (region, target) in sort(collect(settings["targets"]); by = first)
    total = sum(revenue(sale) for sale in sales if sale.region == region)
    @printf("%-14s %7.2f ", region, total)
    printstyled(round(Int, 100total / target), "% of the target\n"; color = total >= target ? :green : :red)
end

best = argmax(revenue, sales)
println(JSON.json((best.date, best.product.name, revenue = revenue(best))))

#= prints
Sales by region, 1 January to 31 March 2024
North           430.00 108% of the target
South, coast    168.00 67% of the target
{"date":"2024-02-02","name":"Teapot","revenue":192.0}
=#
