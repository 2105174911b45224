# Walking a tree of folders.
#
# Programs may keep the result as a record of the tree, so all of it is listed at once.
# A loop then goes through the listings as through the tree, which lets it skip a part.

export walkdir

const FolderVisit = Tuple{String,Vector{String},Vector{String}}

struct FolderWalk
    top::String
    listings::Dict{String,Union{FolderVisit,IOError}}
    topdown::Bool
    onerror::Any
end

# A folder that a loop is in.
mutable struct OpenFolder
    const visit::FolderVisit
    subfolders_entered::Int
end

"""
    walkdir(folder = pwd(); topdown = true, follow_symlinks = false, onerror = throw)

Iterates over `(path, folders, files)` for a folder and all the folders below it, as they are at the call.
A loop that goes top-down may take names out of `folders`, and the walk then skips them.
A link counts as a file unless `follow_symlinks` is set. `onerror` gets the error for a folder that can't be read.
"""
function walkdir(top::AbstractString = pwd(); topdown::Bool = true, follow_symlinks::Bool = false, onerror = throw)
    listings = Dict{String,Union{FolderVisit,IOError}}()
    waiting = [String(top)]
    while !isempty(waiting)
        path = pop!(waiting)
        listing = listings[path] = folder_listing(path, follow_symlinks ? isdir : is_real_folder)
        listing isa IOError || append!(waiting, joinpath(path, name) for name in listing[2])
    end
    onerror === throw && listings[top] isa IOError && throw(listings[top])
    return LazyVector{FolderVisit}(FolderWalk(top, listings, topdown, onerror))
end

# An error is kept until a loop reaches it, since the loop may skip that folder.
function folder_listing(path::String, is_folder)
    try
        names = readdir(path)
        are_folders = Bool[is_folder(joinpath(path, name)) for name in names]
        return (path, names[are_folders], names[.!are_folders])
    catch problem
        return problem isa IOError ? problem : rethrow()
    end
end

# The state is the path to enter next, if there is one, and the open folders from the top down.
first_state(walk::FolderWalk) = (walk.top, OpenFolder[])

function iterate(walk::FolderWalk, (path, open_folders)::Tuple)
    while true
        listing = get(walk.listings, path, nothing)
        if listing isa IOError
            walk.onerror(listing)
        elseif listing !== nothing
            push!(open_folders, OpenFolder(listing, 0))
            walk.topdown && return (listing, (nothing, open_folders))
        end
        isempty(open_folders) && return nothing
        path = next_subfolder!(last(open_folders))
        if path === nothing
            finished = pop!(open_folders)
            walk.topdown || return (finished.visit, (nothing, open_folders))
        end
    end
end

function next_subfolder!(folder::OpenFolder)
    path, subfolders, _ = folder.visit
    index = folder.subfolders_entered += 1
    return index > length(subfolders) ? nothing : joinpath(path, subfolders[index])
end
