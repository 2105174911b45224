# `cp` and `mv` replace a target with `force`, but never the source itself.
function attempt(f)
    try
        f()
        return "done"
    catch exception
        return string(nameof(typeof(exception)))
    end
end

mktempdir() do root
    at(name) = joinpath(root, name)
    for transfer in (cp, mv)
        println(transfer)
        mkpath(at("folder/inner"))
        write(at("folder/inner/a"), "inner")
        write(at("data"), "precious")
        for (source, target) in ("data" => "data", "data" => "./data", "data" => "folder/../data", "folder" => "folder/")
            println(source, " onto ", target, ": ", attempt(() -> transfer(at(source), at(target); force = true)))
        end
        println(read(at("data"), String), " ", read(at("folder/inner/a"), String))
        println("missing source: ", attempt(() -> transfer(at("missing"), at("new"))))
        println("missing folder: ", attempt(() -> transfer(at("data"), at("missing/new"))))

        write(at("target"), "old")
        println("without force: ", attempt(() -> transfer(at("data"), at("target"))))
        transfer(at("folder"), at("target"); force = true)
        println("folder over file: ", readdir(at("target")))
        mkpath(at("other/second"))
        transfer(at("other"), at("target/"); force = true)
        println("folder over folder: ", readdir(at("target")))
        transfer(at("data"), at("target"); force = true)
        println("file over folder: ", read(at("target"), String))
        write(at("data"), "newer")
        transfer(at("data"), at("target"); force = true)
        println("file over file: ", read(at("target"), String))
        println(readdir(root))
    end
end
