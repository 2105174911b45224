# typed: a quicksort in place, a merge sort that allocates, and the library's sort by a key.

function random_numbers(n)
    numbers = Int[]
    seed = 42
    for _ in 1:n
        seed = seed * 48271 % 2147483647
        push!(numbers, seed)
    end
    return numbers
end

function quicksort!(xs, low=1, high=length(xs))
    low >= high && return xs
    pivot = xs[(low+high)÷2]
    i, j = low, high
    while i <= j
        while xs[i] < pivot
            i += 1
        end
        while xs[j] > pivot
            j -= 1
        end
        if i <= j
            xs[i], xs[j] = xs[j], xs[i]
            i += 1
            j -= 1
        end
    end
    quicksort!(xs, low, j)
    return quicksort!(xs, i, high)
end

function mergesort(xs)
    length(xs) <= 1 && return xs
    middle = length(xs) ÷ 2
    left, right = mergesort(xs[1:middle]), mergesort(xs[middle+1:end])
    merged = similar(xs)
    i = j = 1
    for k in eachindex(merged)
        if j > length(right) || (i <= length(left) && left[i] <= right[j])
            merged[k] = left[i]
            i += 1
        else
            merged[k] = right[j]
            j += 1
        end
    end
    return merged
end

checksum(xs) = foldl((total, x) -> (total * 31 + x) % 1_000_000_007, xs; init=0)

function main()
    println(checksum(quicksort!(random_numbers(800_000))))
    println(checksum(mergesort(random_numbers(400_000))))
    println(checksum(sort(random_numbers(200_000); by=x -> (x % 1000, x))))
end

main()
