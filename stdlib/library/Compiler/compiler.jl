# What `Core.Compiler` offers to programs.

export return_type
