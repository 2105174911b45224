# Formats with every kind of argument, and hexadecimal floats.
using Printf
@printf("%d %i %d %.2f %f %s %5s %.1f %d\n", 1.0, true, big(10)^20, 1, 1 // 3, 1.5, nothing, pi, 2.5)
@printf("%25d|%-+25d|%025d|%x\n", -big(10)^20, big(10)^20, -big(10)^20, big(2)^70)
@printf("%s %s %s %s %s %s\n", 0x10, true, 1.0f0, [1, 2], 'c', SubString("abc", 2))
@printf("%c%c%c %3c|\n", 65, 'é', "xyz", 'a')
@printf("%a %a %.2a %A %a\n", 1.5, 1.0, 0.1, 255.0, 0.0)
@printf("%G %#g %g %g %g %.0g %#o %#x\n", 1e20, 1.0, 0.0, 123456789.0, 0.00012345, 15.0, 8, 255)
@printf("%*d|%.*s|% d|%ld|%5.3d\n", -4, 1, 2, "abc", 5, 6, 7)
@printf("%d %d %d %x\n", typemin(Int128), typemax(UInt128), Int8(-3), 0xff)
println(Printf.format(Printf.format"%d%%\t%s", 1, :a))
