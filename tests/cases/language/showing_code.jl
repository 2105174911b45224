for text in split(raw"""
!(a && b)
-(a + b)
-a^2
(-a)^2
a ? b : c
a && b || c
a && (b || c)
x -> x + 1
(x, y) -> x
f(x; y = 1, z...)
f(x...)
a.b.c
a.(b)
a .+ b .* c
a[1, end]
a[begin:2:end]
[1 2; 3 4]
[1; 2]
[1;; 2]
[1 2;;; 3 4]
Int[1, 2]
Int[1 2]
[x for x in y if z]
[x for x in y for z in w]
(x for x in y, z in w)
sum(x for x in y)
x::Int
(x + 1)::Int
::Int
A{B} where {B <: C, D}
A{<:B}
a <: b
a < b <= c
a = b = c
a += 1
a .= b
a .+= b
(a, b) = (1, 2)
(a = 1, b = 2)
(; a, b)
(a,)
()
a'
a' * b
:a
:(a + b)
$a
"a$b c$(d + 1)"
"a\n"
'c'
1.5f0 + 0x01
2x
2(x + 1)
2 * x
1 // 2
a:b
(a:b) .+ 1
a => b
a |> f
a in b
a isa B
a % b ÷ c
√a
.!a
-1
1 - -1
-(-a)
+(a)
+(a, b, c)
map(+, a)
(a + b)(c)
Base.:+
Base.:(==)(a, b)
@m a b
@m(a) + 1
A.@m a
r"a"i
f(x) = 1
f(x::T = 1) where T = x
return
return 1
const a = 1
global a, b
local a::Int = 1
using A, B.C
import A: b, c as d
import ..A
export a, @b
public a
if a; b; elseif c; d; else; e; end
for i in 1:3, j = a; b; end
while a; b; break; end
let a = 1, b; c; end
let; a; end
begin a; b end
(a; b)
try; a; catch e; b; finally; c; end
try; a; catch; end
function f(x); x; end
function (x); x; end
function f end
macro m(x); x; end
struct A{T} <: B; x::T; end
mutable struct A; const x; end
abstract type A <: B end
primitive type A 8 end
baremodule A; end
f(a) do x, y; x; end
quote; a; end
a; b
f(a = 1)
f((a = 1))
a.:b
a[b].c
f(x).y
(a, b)[1]
{a, b}
{a b}
a...
(a + b)...
x -> (y -> z)
a --> b
var"a b" + 1
a ∘ b
1:n + 1
(a = b) + 1
f(a ? b : c)
T[x for x in y]
a{b}(c)
big"1"
a ^ -b
a ^ b ^ c
nothing
true && false
x = if a; b; end
`ls`
[]
[a, b...]
[a b]'
a where b where c
(a, b; c = 1)
for outer i in x; end
@. a + b
""", '\n'; keepempty = false)
    code = Base.remove_linenums!(Meta.parse(text))
    println(code, "   |   ", repr(code))
end
