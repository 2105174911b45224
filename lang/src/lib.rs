//! Fourtrack's sources, lexer, grammar, syntax tree and diagnostics.
