# Functions that programs extend for their own types. Julia's own methods are for tasks, locks and commands, which are absent.

export bind, fetch, isfull, isready, put!, wait, notify, schedule, lock, unlock, trylock, islocked, run, success, kill, detach

"Ties one thing to another. Only a program's own types have methods."
function bind end

"Waits for a result and gives it. Only a program's own types have methods."
function fetch end

"Whether a container has no room left. Only a program's own types have methods."
function isfull end

"Whether a value is waiting to be taken. Only a program's own types have methods."
function isready end

"Adds an item to a channel-like container. Only a program's own types have methods."
function put! end

"Waits for an event. Only a program's own types have methods."
function wait end

"Wakes those who wait. Only a program's own types have methods."
function notify end

"Queues work. Only a program's own types have methods."
function schedule end

"Takes a lock. Only a program's own types have methods."
function lock end

"Gives a lock back. Only a program's own types have methods."
function unlock end

"Takes a lock if it is free. Only a program's own types have methods."
function trylock end

"Whether a lock is taken. Only a program's own types have methods."
function islocked end

"Runs something. Only a program's own types have methods."
function run end

"Whether something ran without failing. Only a program's own types have methods."
function success end

"Ends something that runs. Only a program's own types have methods."
function kill end

"Lets something run on its own. Only a program's own types have methods."
function detach end
