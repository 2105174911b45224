# Irrational constants, beside those that Base exports.

export π, pi, ℯ, e, φ, golden, γ, eulergamma, catalan

"The base of natural logarithms."
const e = ℯ

"The golden ratio."
const φ = Irrational{:φ}()
const golden = φ

"The Euler-Mascheroni constant."
const γ = Irrational{:γ}()
const eulergamma = γ

"Catalan's constant."
const catalan = Irrational{:catalan}()
