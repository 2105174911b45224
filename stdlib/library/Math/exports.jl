# `Base.Math` offers Base's mathematical functions to code that names them by this module.

export sqrt, cbrt, hypot, exp, log, sin, cos, tan, clamp, evalpoly, @evalpoly

"`Base.Math.@horner(x, coefficients...)` is `evalpoly(x, coefficients)`."
macro horner(x, coefficients...)
    return :(evalpoly($(esc(x)), ($(map(esc, coefficients)...),)))
end
