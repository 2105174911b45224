# Steps into every line, and looks at the variables there. Any program must print the same under it:
#     fourtrack --load stepping.jl --with 'StepByStep.start()' FILE
module StepByStep

using Debugger

step_in(stop) = (locals(stop.frame); :step_in)

function start()
    Debugger.attach!(step_in; stop_on_entry = true)
    return Stepping()
end

end
