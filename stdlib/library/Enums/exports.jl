# `Base.Enums` offers what a package needs to make enums of its own.

import Base: Enum, instances, namemap, basetype

export Enum, @enum
