//! Syntax trees as bytes. The library is parsed when Fourtrack is built, and unpacking a declaration takes a
//! small part of the time that parsing it would.
//!
//! A node is its span, a tag and its contents, with all numbers in LEB128. A span counts from its parent's start.

use crate::{FileId, Head, Kind, Literal, Node, Span};

const SYMBOL: u8 = 0;
const LINE: u8 = 1;
const QUOTE_NODE: u8 = 2;
const NAMED_HEAD: u8 = 3;
const STRING: u8 = 4;
const BIG_INT: u8 = 5;
/// These are followed by a tag for each variant of a scalar literal, and for each plain head.
const FIRST_SCALAR: u8 = 6;
const FIRST_HEAD: u8 = FIRST_SCALAR + SCALARS.len() as u8;

const SCALARS: [fn(u128) -> Literal; 15] = [
    |_| Literal::Nothing,
    |bits| Literal::Bool(bits != 0),
    |bits| Literal::Int8(bits as i8),
    |bits| Literal::Int16(bits as i16),
    |bits| Literal::Int32(bits as i32),
    |bits| Literal::Int64(bits as i64),
    |bits| Literal::Int128(bits as i128),
    |bits| Literal::UInt8(bits as u8),
    |bits| Literal::UInt16(bits as u16),
    |bits| Literal::UInt32(bits as u32),
    |bits| Literal::UInt64(bits as u64),
    Literal::UInt128,
    |bits| Literal::Float32(f32::from_bits(bits as u32)),
    |bits| Literal::Float64(f64::from_bits(bits as u64)),
    |bits| Literal::Char(bits as u32),
];

/// Appends a tree that the parser has made.
pub fn pack(node: &Node, bytes: &mut Vec<u8>) {
    Packer(bytes).node(node, 0);
}

/// The tree that [`pack`] has written at the start of `bytes`, placed in `file`.
pub fn unpack(bytes: &[u8], file: FileId) -> Node {
    Unpacker { bytes, file }.node(0, true)
}

/// The same for a definition, but with `nothing` in place of its body.
pub fn unpack_without_body(bytes: &[u8], file: FileId) -> Node {
    Unpacker { bytes, file }.node(0, false)
}

struct Packer<'a>(&'a mut Vec<u8>);

impl Packer<'_> {
    fn number(&mut self, mut number: u128) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn text(&mut self, tag: u8, text: &[u8]) {
        self.0.push(tag);
        self.number(text.len() as u128);
        self.0.extend(text);
    }

    fn node(&mut self, node: &Node, origin: u32) {
        let Span { start, end, .. } = node.span;
        self.number(start.wrapping_sub(origin).into());
        self.number((end - start).into());
        match &node.kind {
            Kind::Symbol(name) => self.text(SYMBOL, name.as_bytes()),
            Kind::Line => self.0.push(LINE),
            Kind::Literal(literal) => self.literal(literal),
            Kind::QuoteNode(quoted) => {
                self.0.push(QUOTE_NODE);
                self.node(quoted, start);
            }
            Kind::Expr(head, args) => {
                match Head::PLAIN.iter().position(|plain| plain == head) {
                    Some(index) => self.0.push(FIRST_HEAD + index as u8),
                    None => self.text(NAMED_HEAD, head.name().as_bytes()),
                }
                self.number(args.len() as u128);
                for arg in args.iter() {
                    self.node(arg, start);
                }
            }
            Kind::Embedded(_) => unreachable!("the parser embeds no values"),
        }
    }

    fn literal(&mut self, literal: &Literal) {
        let bits = match *literal {
            Literal::String(ref bytes) => return self.text(STRING, bytes),
            Literal::BigInt(ref digits) => return self.text(BIG_INT, digits.as_bytes()),
            Literal::Nothing => 0,
            Literal::Bool(value) => value.into(),
            Literal::Int8(value) => value as u128,
            Literal::Int16(value) => value as u128,
            Literal::Int32(value) => value as u128,
            Literal::Int64(value) => value as u128,
            Literal::Int128(value) => value as u128,
            Literal::UInt8(value) => value.into(),
            Literal::UInt16(value) => value.into(),
            Literal::UInt32(value) | Literal::Char(value) => value.into(),
            Literal::UInt64(value) => value.into(),
            Literal::UInt128(value) => value,
            Literal::Float32(value) => value.to_bits().into(),
            Literal::Float64(value) => value.to_bits().into(),
        };
        let variant =
            SCALARS.iter().position(|make| std::mem::discriminant(&make(0)) == std::mem::discriminant(literal));
        self.0.push(FIRST_SCALAR + variant.expect("each scalar literal is listed") as u8);
        self.number(bits);
    }
}

struct Unpacker<'a> {
    bytes: &'a [u8],
    file: FileId,
}

impl<'a> Unpacker<'a> {
    fn byte(&mut self) -> u8 {
        *self.bytes.split_off_first().expect("a packed tree is complete")
    }

    fn number(&mut self) -> u128 {
        match self.byte() {
            last @ ..0x80 => last.into(),
            first => u128::from(first & 0x7f) | self.number() << 7,
        }
    }

    fn text(&mut self) -> &'a [u8] {
        let length = self.number() as usize;
        self.bytes.split_off(..length).expect("a packed tree is complete")
    }

    fn name(&mut self) -> &'a str {
        std::str::from_utf8(self.text()).expect("a name is UTF-8")
    }

    /// The body is the last part of a definition, and a definition that of its annotations. So it can stay unread.
    fn node(&mut self, origin: u32, with_body: bool) -> Node {
        let start = origin.wrapping_add(self.number() as u32);
        let span = Span { file: self.file, start, end: start + self.number() as u32 };
        let head = match self.byte() {
            SYMBOL => return Node::symbol(self.name(), span),
            LINE => return Node::line(span),
            QUOTE_NODE => return Node::quote_node(self.node(start, true), span),
            STRING => return Node::string(self.text(), span),
            BIG_INT => return Node::literal(Literal::BigInt(self.name().into()), span),
            NAMED_HEAD => Head::from_name(self.name()),
            tag @ FIRST_SCALAR..FIRST_HEAD => {
                return Node::literal(SCALARS[usize::from(tag - FIRST_SCALAR)](self.number()), span);
            }
            tag => Head::PLAIN[usize::from(tag - FIRST_HEAD)].clone(),
        };
        let count = self.number() as usize;
        let arg = |position: usize| match head {
            _ if with_body || position < count => self.node(start, true),
            Head::Assign | Head::Function | Head::Macro => Node::literal(Literal::Nothing, span),
            _ => self.node(start, false),
        };
        let args = (1..count + 1).map(arg).collect();
        Node::expr(head, args, span)
    }
}
