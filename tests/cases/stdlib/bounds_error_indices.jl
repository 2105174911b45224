# How a `BoundsError` shows colons and masks.
function report(f)
    try
        f()
    catch e
        showerror(stdout, e)
        println()
    end
end

a = zeros(2, 2)
report(() -> a[10, :])
report(() -> a[:, :, 2])
report(() -> view(a, 3, :))
report(() -> a[3, :] .= 1)
report(() -> a[3, [1, 2]])
report(() -> a[10, trues(2)])
report(() -> [1, 2, 3][[true, false]])
report(() -> checkbounds(a, 3, :))
report(() -> a[false])
