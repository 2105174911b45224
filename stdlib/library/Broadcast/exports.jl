# `Base.Broadcast` offers the functions through which a type takes part in broadcasting.

export broadcast, broadcast!, broadcastable, broadcasted, materialize, materialize!
