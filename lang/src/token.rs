//! The tokens that the context pass hands to the grammar.

use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Terminal,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Terminal {
    /// A name, or an operator or keyword that stands as one.
    Name,
    /// A dotted operator as a value: `map(.+, rows, columns)`.
    DottedName,
    Number,
    Char,
    StringOpen,
    StringText,
    StringClose,
    /// The parts of `r"text"i`.
    StringPrefix,
    RawString,
    StringFlags,
    /// A macro's name that touches the bracket around its arguments.
    BracketedMacro,
    /// A macro's name before arguments that spaces separate.
    SpacedMacro,

    OpenRound,
    OpenSquare,
    OpenCurly,
    /// Brackets that touch the value before them.
    CallRound,
    IndexSquare,
    TypeCurly,
    CloseRound,
    CloseSquare,
    CloseCurly,
    Comma,
    Semicolon,

    /// A newline or `;` between statements.
    Separator,
    /// The space between an array's elements or a macro's arguments.
    Gap,
    /// A newline or a run of `;` in an array.
    Row,
    /// Where a construct ends that has no closing text, such as `return x` or the header of an `if`.
    Close,
    /// The unwritten `*` of `2x`.
    Juxtapose,
    /// Stands between a docstring and what it documents.
    Documents,
    /// The newline that opens the block of a `@with`.
    WithBody,

    Assign,
    Pair,
    Question,
    /// The `:` of `a ? b : c`.
    Otherwise,
    Arrow,
    Or,
    And,
    Comparison,
    PipeLeft,
    PipeRight,
    Colon,
    /// `..` and its like.
    Interval,
    Splat,
    Plus,
    Times,
    Rational,
    Shift,
    Power,
    Unary,
    /// `<:` or `>:` with nothing on its left.
    UnaryBound,
    DoubleColon,
    Lambda,
    Dot,
    Dollar,
    /// The `:` of `:name` and `:(code)`.
    QuoteMark,
    Adjoint,

    Where,
    GeneratorFor,
    GeneratorIf,
    Outer,
    As,
    Begin,
    Quote,
    If,
    ElseIf,
    Else,
    For,
    While,
    Let,
    Try,
    Catch,
    Finally,
    Do,
    /// `function` or `macro`.
    Function,
    /// `struct` or `mutable struct`.
    Struct,
    AbstractType,
    PrimitiveType,
    /// `module` or `baremodule`.
    Module,
    End,
    Return,
    /// `break` or `continue`.
    Jump,
    /// `const`, `global` or `local`.
    Declare,
    /// `const` in a struct, where it needs no value.
    ConstField,
    /// `import` or `using`.
    Import,
    /// `export` or `public`.
    Export,
}
