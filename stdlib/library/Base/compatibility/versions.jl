# Names for versions that Julia keeps private, and that packages rely on.

"`Base.issupbuild(v)` says whether a version ends in a bare `+`, and so comes after all its builds."
issupbuild(v::VersionNumber) = v.build == ("",)

"`Base.lowerbound(v)` is the least version with the numbers of `v`."
lowerbound(v::VersionNumber) = VersionNumber(v.major, v.minor, v.patch, ("",))

"`Base.upperbound(v)` is the greatest version with the numbers of `v`."
upperbound(v::VersionNumber) = VersionNumber(v.major, v.minor, v.patch, (), ("",))

# The release that has the numbers of a version up to the named one.
thispatch(v::VersionNumber) = VersionNumber(v.major, v.minor, v.patch)
thisminor(v::VersionNumber) = VersionNumber(v.major, v.minor)
thismajor(v::VersionNumber) = VersionNumber(v.major)

# The first such release after a version.
nextpatch(v::VersionNumber) = v < thispatch(v) ? thispatch(v) : VersionNumber(v.major, v.minor, v.patch + 1)
nextminor(v::VersionNumber) = v < thisminor(v) ? thisminor(v) : VersionNumber(v.major, v.minor + 1)
nextmajor(v::VersionNumber) = v < thismajor(v) ? thismajor(v) : VersionNumber(v.major + 1)
