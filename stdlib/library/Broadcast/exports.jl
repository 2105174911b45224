# `Base.Broadcast` offers the names through which a type takes part in broadcasting.

export broadcast, broadcast!, broadcastable, BroadcastStyle, BroadcastFunction, @__dot__
