# Functions that programs extend for their own types. Julia's own methods are for commands, which are absent.

export run, success, kill, detach

"Runs something. Only a program's own types have methods."
function run end

"Whether something ran without failing. Only a program's own types have methods."
function success end

"Ends something that runs. Only a program's own types have methods."
function kill end

"Lets something run on its own. Only a program's own types have methods."
function detach end
