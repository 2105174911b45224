# `Base.Checked` offers Base's checked arithmetic to `using`.

export checked_add, checked_sub, checked_mul, checked_neg, checked_abs, checked_pow, checked_length
export checked_div, checked_rem, checked_fld, checked_mod, checked_cld
export add_with_overflow, sub_with_overflow, mul_with_overflow
