# Periods as the times that tasks wait for.

Base.sleep(period::Period) = sleep(seconds(period))
Base.Timer(delay::Period; interval::Period = Second(0)) = Timer(seconds(delay); interval = seconds(interval))
Base.timedwait(test, timeout::Period; pollint::Period = Millisecond(100)) =
    timedwait(test, seconds(timeout); pollint = seconds(pollint))
