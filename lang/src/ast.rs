//! The syntax tree. It has the shape of Julia's `Expr` trees, because macros see it.
//!
//! It departs from `Meta.parse` in two ways. Integers beyond 64 bits are literals, not calls of string
//! macros. A docstring is a call of the plain symbol `@doc`, not of a `GlobalRef`.

use std::any::Any;
use std::fmt;
use std::rc::Rc;

use crate::source::Span;

/// Chooses a limit on recursion. WebAssembly has only its engine's stack, of which a browser's worker gets half a megabyte.
pub const fn depth_limit<T: Copy>(native: T, on_wasm: T) -> T {
    if cfg!(target_family = "wasm") { on_wasm } else { native }
}

/// How deep brackets, blocks and other constructs may nest in source text.
pub const MAX_NESTING: usize = depth_limit(1_000, 100);

/// The height of the tallest tree, which keeps dropping one within a small stack. It exceeds
/// [`MAX_NESTING`] because flat code, such as a chain of `elseif` or of `-`, makes a level for each link.
pub const MAX_HEIGHT: u32 = depth_limit(10_000, 400);

/// The text of a symbol.
pub type Name = Rc<str>;

/// A piece of syntax. Its span covers the whole construct.
#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
    height: u32,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Symbol(Name),
    Literal(Literal),
    Expr(Head, Vec<Node>),
    /// A `QuoteNode`: `:name`, or the field in `a.name`.
    QuoteNode(Box<Node>),
    /// A `LineNumberNode`. Its file and line are those of the node's span.
    Line,
    /// A run-time value that a macro spliced in.
    Embedded(Rc<dyn Any>),
}

#[derive(Clone, PartialEq, Debug)]
pub enum Literal {
    Nothing,
    Bool(bool),
    Int8(i8),
    Int16(i16),
    Int32(i32),
    Int64(i64),
    Int128(i128),
    UInt8(u8),
    UInt16(u16),
    UInt32(u32),
    UInt64(u64),
    UInt128(u128),
    /// Digits without underscores, after an optional `-` and an optional `0x`, `0o` or `0b`.
    BigInt(Rc<str>),
    Float32(f32),
    Float64(f64),
    /// A code point, or [`Literal::MALFORMED_CHAR`] combined with bytes that are no valid character.
    Char(u32),
    /// Bytes, which escapes such as `\xff` can make invalid as UTF-8.
    String(Rc<[u8]>),
}

impl Literal {
    pub const MALFORMED_CHAR: u32 = 0x8000_0000;
}

macro_rules! heads {
    ($($head:ident = $name:literal,)*) => {
        /// The head of an `Expr`.
        #[derive(Clone, PartialEq, Eq, Hash, Debug)]
        pub enum Head {
            $(#[doc = concat!("`", $name, "`")] $head,)*
            /// An updating assignment, under its whole name: `+=`, `.*=`.
            Update(Name),
            /// Any other symbol.
            Other(Name),
        }

        impl Head {
            /// Those that hold no name.
            pub(crate) const PLAIN: &[Head] = &[$(Head::$head),*];

            /// The head that Julia calls `name`.
            pub fn from_name(name: &str) -> Head {
                match name {
                    $($name => Head::$head,)*
                    _ if crate::operators::is_updating(name) => Head::Update(name.into()),
                    _ => Head::Other(name.into()),
                }
            }

            /// Julia's name for this head.
            pub fn name(&self) -> &str {
                match self {
                    $(Head::$head => $name,)*
                    Head::Update(name) | Head::Other(name) => name,
                }
            }
        }
    };
}

heads! {
    Toplevel = "toplevel",
    Block = "block",
    Call = "call",
    MacroCall = "macrocall",
    Parameters = "parameters",
    Kw = "kw",
    Do = "do",
    Assign = "=",
    DotAssign = ".=",
    And = "&&",
    Or = "||",
    DotAnd = ".&&",
    DotOr = ".||",
    Comparison = "comparison",
    Subtype = "<:",
    Supertype = ">:",
    Decl = "::",
    Where = "where",
    Lambda = "->",
    Dot = ".",
    Splat = "...",
    Adjoint = "'",
    Interpolate = "$",
    Quote = "quote",
    Inert = "inert",
    Escape = "escape",
    String = "string",
    Tuple = "tuple",
    Curly = "curly",
    Ref = "ref",
    Vect = "vect",
    Hcat = "hcat",
    Vcat = "vcat",
    Ncat = "ncat",
    TypedHcat = "typed_hcat",
    TypedVcat = "typed_vcat",
    TypedNcat = "typed_ncat",
    Row = "row",
    Nrow = "nrow",
    Braces = "braces",
    BracesCat = "bracescat",
    Comprehension = "comprehension",
    TypedComprehension = "typed_comprehension",
    Generator = "generator",
    Filter = "filter",
    Flatten = "flatten",
    If = "if",
    ElseIf = "elseif",
    For = "for",
    While = "while",
    Let = "let",
    Try = "try",
    Return = "return",
    Break = "break",
    Continue = "continue",
    Function = "function",
    Macro = "macro",
    Struct = "struct",
    Abstract = "abstract",
    Primitive = "primitive",
    Module = "module",
    Const = "const",
    Global = "global",
    Local = "local",
    Outer = "outer",
    Import = "import",
    Using = "using",
    Export = "export",
    Public = "public",
    As = "as",
}

impl Node {
    pub fn new(kind: Kind, span: Span) -> Node {
        let below = match &kind {
            Kind::Expr(_, args) => args.iter().map(Node::height).max().unwrap_or(0),
            Kind::QuoteNode(quoted) => quoted.height,
            _ => 0,
        };
        Node { kind, span, height: below + 1 }
    }

    pub fn symbol(name: impl Into<Name>, span: Span) -> Node {
        Node::new(Kind::Symbol(name.into()), span)
    }

    pub fn literal(literal: Literal, span: Span) -> Node {
        Node::new(Kind::Literal(literal), span)
    }

    pub fn string(bytes: impl AsRef<[u8]>, span: Span) -> Node {
        Node::literal(Literal::String(bytes.as_ref().into()), span)
    }

    pub fn expr(head: Head, args: Vec<Node>, span: Span) -> Node {
        Node::new(Kind::Expr(head, args), span)
    }

    pub fn quote_node(quoted: Node, span: Span) -> Node {
        Node::new(Kind::QuoteNode(Box::new(quoted)), span)
    }

    pub fn line(span: Span) -> Node {
        Node::new(Kind::Line, span)
    }

    /// The number of levels in this tree when it was made. Code that builds trees from a script's
    /// data must refuse those above [`MAX_HEIGHT`].
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The memory that a clone of this tree takes. Clones share names and strings.
    pub fn bytes(&self) -> usize {
        if self.height == 1 {
            return size_of::<Node>();
        }
        let mut count = 0;
        let mut waiting = vec![self];
        while let Some(node) = waiting.pop() {
            count += 1;
            match &node.kind {
                Kind::QuoteNode(quoted) => waiting.push(quoted),
                _ => waiting.extend(node.args()),
            }
        }
        count * size_of::<Node>()
    }

    pub fn as_symbol(&self) -> Option<&Name> {
        match &self.kind {
            Kind::Symbol(name) => Some(name),
            _ => None,
        }
    }

    pub fn as_literal(&self) -> Option<&Literal> {
        match &self.kind {
            Kind::Literal(literal) => Some(literal),
            _ => None,
        }
    }

    pub fn as_expr(&self) -> Option<(&Head, &[Node])> {
        match &self.kind {
            Kind::Expr(head, args) => Some((head, args)),
            _ => None,
        }
    }

    pub fn head(&self) -> Option<&Head> {
        self.as_expr().map(|(head, _)| head)
    }

    /// The arguments of an `Expr`. Other nodes have none.
    pub fn args(&self) -> &[Node] {
        self.as_expr().map_or(&[], |(_, args)| args)
    }

    /// The arguments, if this is an `Expr` with that head.
    pub fn args_of(&self, head: Head) -> Option<&[Node]> {
        self.is_expr(head).then(|| self.args())
    }

    pub fn into_args(self) -> Vec<Node> {
        match self.kind {
            Kind::Expr(_, args) => args,
            _ => Vec::new(),
        }
    }

    /// The arguments that are not line numbers.
    pub fn statements(&self) -> impl DoubleEndedIterator<Item = &Node> {
        self.args().iter().filter(|arg| !arg.is_line())
    }

    pub fn is_expr(&self, head: Head) -> bool {
        self.head() == Some(&head)
    }

    pub fn is_symbol(&self, name: &str) -> bool {
        self.as_symbol().is_some_and(|symbol| **symbol == *name)
    }

    pub fn is_line(&self) -> bool {
        matches!(self.kind, Kind::Line)
    }
}

/// An s-expression, in which `#` stands for a line number: `(block # (call + a 1))`.
impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut open: Vec<std::slice::Iter<'_, Node>> = Vec::new();
        let mut node = self;
        loop {
            match &node.kind {
                Kind::Symbol(name) => out.write_str(name)?,
                Kind::Literal(literal) => write!(out, "{literal}")?,
                Kind::Line => out.write_str("#")?,
                Kind::Embedded(_) => out.write_str("<value>")?,
                Kind::Expr(head, args) => {
                    write!(out, "({}", head.name())?;
                    open.push(args.iter());
                }
                Kind::QuoteNode(quoted) => {
                    out.write_str(":")?;
                    node = quoted;
                    continue;
                }
            }
            node = loop {
                let Some(rest) = open.last_mut() else { return Ok(()) };
                if let Some(next) = rest.next() {
                    break next;
                }
                out.write_str(")")?;
                open.pop();
            };
            out.write_str(" ")?;
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Literal::Nothing => write!(out, "<nothing>"),
            Literal::Bool(value) => write!(out, "{value}"),
            Literal::Int8(value) => write!(out, "{value}i8"),
            Literal::Int16(value) => write!(out, "{value}i16"),
            Literal::Int32(value) => write!(out, "{value}i32"),
            Literal::Int64(value) => write!(out, "{value}"),
            Literal::Int128(value) => write!(out, "{value}i128"),
            Literal::UInt8(value) => write!(out, "{value:#04x}"),
            Literal::UInt16(value) => write!(out, "{value:#06x}"),
            Literal::UInt32(value) => write!(out, "{value:#010x}"),
            Literal::UInt64(value) => write!(out, "{value:#018x}"),
            Literal::UInt128(value) => write!(out, "{value:#034x}"),
            Literal::BigInt(digits) => write!(out, "{digits}big"),
            Literal::Float32(value) => write!(out, "{value:?}f32"),
            Literal::Float64(value) => write!(out, "{value:?}"),
            Literal::Char(code) => match char::from_u32(*code) {
                Some(character) => write!(out, "{character:?}"),
                None => write!(out, "'\\x{:x}'", code & !Literal::MALFORMED_CHAR),
            },
            Literal::String(bytes) => match std::str::from_utf8(bytes) {
                Ok(text) => write!(out, "{text:?}"),
                Err(_) => write!(out, "\"{}\"", bytes.escape_ascii()),
            },
        }
    }
}
