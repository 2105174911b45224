# Stands in until inference supplies the primitive of this name.

return_type(f, ::Type) = Any
