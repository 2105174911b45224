//! Formats in the manner of C.

use fourtrack_runtime::{IntegerFormat, NoGc, Outcome, Text, Type, Value, primitives};

use super::characters::text_width;
use super::numbers::float_text;
use super::{Bytes, Piece, utf8};

/// The largest width or precision, which keeps a format from asking for any amount of memory.
const MOST_COLUMNS: usize = 1 << 15;

primitives! {
    pub(crate) static PRIMITIVES;
    /// The letter of the conversion that takes each argument of a format, or `*`, or `S` for `%#s`. It throws if the
    /// format is not valid.
    FORMAT_LETTERS "format_letters" [Is(Type::STRING)] -> Is(Type::STRING), Checked => letters;
    /// `(format, args...)`, where each argument is a piece or a built-in number. A text stands for a long integer too.
    FORMAT_TEXT "format_text" [Is(Type::STRING), Rest(Type::ANY)] -> Is(Type::STRING), Checked => format;
}

#[derive(Clone, Copy, PartialEq)]
enum Count {
    Absent,
    Given(usize),
    FromArgument,
}

struct Conversion<'a> {
    flags: &'a [u8],
    width: Count,
    precision: Count,
    letter: u8,
}

/// Adds the plain text at the start of `rest` to `output`, and takes the conversion after it.
fn next_conversion<'a>(rt: &NoGc, rest: &mut &'a [u8], output: &mut Bytes) -> Outcome<Option<Conversion<'a>>> {
    loop {
        match *rest {
            [] => return Ok(None),
            [b'%', b'%', after @ ..] => *rest = after,
            [b'%', after @ ..] => {
                *rest = after;
                let refusal = || rt.argument_error("the format has an unfinished or unsupported conversion");
                return read_conversion(rest).map(Some).ok_or_else(refusal);
            }
            [byte, after @ ..] => {
                output.push(*byte)?;
                *rest = after;
                continue;
            }
        }
        output.push(b'%')?;
    }
}

fn read_conversion<'a>(rest: &mut &'a [u8]) -> Option<Conversion<'a>> {
    let flags = read_run(rest, b"-+ #0");
    let width = read_count(rest, Count::Absent)?;
    let precision = if accept(rest, b'.') { read_count(rest, Count::Given(0))? } else { Count::Absent };
    read_run(rest, b"hlLqjzt");
    let letter = match *rest.split_off_first().filter(|letter| b"diuxXofFeEgGaAsScCpn".contains(letter))? {
        wide @ (b'S' | b'C') => wide.to_ascii_lowercase(),
        letter => letter,
    };
    Some(Conversion { flags, width, precision, letter })
}

fn accept(rest: &mut &[u8], wanted: u8) -> bool {
    rest.first() == Some(&wanted) && rest.split_off_first().is_some()
}

fn read_run<'a>(rest: &mut &'a [u8], allowed: &[u8]) -> &'a [u8] {
    let run;
    (run, *rest) = rest.split_at(rest.iter().take_while(|byte| allowed.contains(byte)).count());
    run
}

fn read_count(rest: &mut &[u8], default: Count) -> Option<Count> {
    if accept(rest, b'*') {
        return Some(Count::FromArgument);
    }
    match read_run(rest, b"0123456789") {
        [] => Some(default),
        digits => {
            std::str::from_utf8(digits).ok()?.parse().ok().filter(|&count| count <= MOST_COLUMNS).map(Count::Given)
        }
    }
}

fn letters(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let mut rest = rt.text_argument(args[0]).read()?;
    let mut letters = Bytes::new(rt.limits());
    let mut plain = Bytes::new(rt.limits());
    while let Some(Conversion { flags, width, precision, letter }) = next_conversion(rt, &mut rest, &mut plain)? {
        letters.extend([width, precision].iter().filter(|&&count| count == Count::FromArgument).map(|_| b'*'))?;
        letters.push(if letter == b's' && flags.contains(&b'#') { b'S' } else { letter })?;
    }
    rt.string_from_bytes(&letters)
}

fn format(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let mut rest = rt.text_argument(args[0]).read()?;
    let mut output = Bytes::new(rt.limits());
    let mut values = args[1..].iter();
    let mut next_value = || values.next().copied().ok_or_else(|| rt.argument_error("the format needs more arguments"));
    while let Some(Conversion { flags, width, precision, letter }) = next_conversion(rt, &mut rest, &mut output)? {
        let mut resolve = |count| match count {
            Count::Absent => Ok(None),
            Count::Given(count) => Ok(Some(count as i128)),
            Count::FromArgument => match rt.as_integer(next_value()?) {
                Some(count) if count.unsigned_abs() <= MOST_COLUMNS as u128 => Ok(Some(count)),
                _ => Err(rt.argument_error(format!("`*` needs an integer of at most {MOST_COLUMNS}"))),
            },
        };
        let width = resolve(width)?.unwrap_or(0);
        let precision = resolve(precision)?;
        let field = Field {
            flags,
            width: width.max(0) as usize,
            precision: precision.and_then(|count| count.try_into().ok()),
            letter,
        };
        field.write(rt, next_value()?, &mut output)?;
    }
    rt.string_from_bytes(&output)
}

/// A conversion whose counts are known.
struct Field<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    letter: u8,
}

impl Field<'_> {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn write(&self, rt: &NoGc, value: Value, output: &mut Bytes) -> Outcome<()> {
        let wants_integer = b"diuxXo".contains(&self.letter);
        match (self.letter, integer(rt, value), value.as_float()) {
            (b'c', Some((false, code @ ..0x20_0000)), _) => self.align(&Piece::of_char(code as u32), output),
            (b'p', Some((false, address)), _) => self.align(format!("{address:#018x}").as_bytes(), output),
            (b'p', ..) => Err(rt.argument_error("`%p` needs an integer that is not negative")),
            (b'n', ..) => Err(rt.argument_error("`%n` needs a `Ref`")),
            (b's', Some((negative, magnitude)), _) if value.ty() != Type::BOOL => {
                self.text(format!("{}{magnitude}", if negative { "-" } else { "" }).as_bytes(), output)
            }
            (b's', _, Some(_)) => self.text(float_text(value, false).as_bytes(), output),
            (b's' | b'c', ..) => self.text(&Piece::of(rt, value)?, output),
            (_, Some((negative, magnitude)), _) if wants_integer => {
                let digits = match self.letter {
                    b'o' => format!("{magnitude:o}"),
                    b'x' | b'X' => format!("{magnitude:x}"),
                    _ => magnitude.to_string(),
                };
                self.integer(negative, &digits, output)
            }
            (_, Some((negative, magnitude)), _) => {
                self.float(if negative { -(magnitude as f64) } else { magnitude as f64 }, output)
            }
            (.., Some(x)) => self.float(x, output),
            _ => {
                let long = rt.as_text(value).filter(|_| wants_integer).map(Text::read_str).transpose()?.flatten();
                let long = long.ok_or_else(|| rt.argument_error("expected a number"))?;
                self.integer(long.starts_with('-'), long.trim_start_matches('-'), output)
            }
        }
    }

    fn text(&self, bytes: &[u8], output: &mut Bytes) -> Outcome<()> {
        let mut characters = utf8::characters(bytes).map(|(_, c)| c);
        let size = match (self.letter, self.precision) {
            (b'c', _) => characters.next().map_or(0, <[u8]>::len),
            (_, None) => bytes.len(),
            (_, Some(columns)) => {
                let fitting = characters.scan(columns, |left, c| {
                    *left = left.checked_sub(text_width(c))?;
                    Some(c.len())
                });
                fitting.sum()
            }
        };
        self.align(&bytes[..size], output)
    }

    fn align(&self, bytes: &[u8], output: &mut Bytes) -> Outcome<()> {
        let spaces = std::iter::repeat_n(b' ', self.width.saturating_sub(text_width(bytes)));
        let bytes = bytes.iter().copied();
        if self.has(b'-') { output.extend(bytes.chain(spaces)) } else { output.extend(spaces.chain(bytes)) }
    }

    fn sign(&self, negative: bool) -> &'static str {
        if negative { "-" } else { [(b'+', "+"), (b' ', " ")].iter().find(|it| self.has(it.0)).map_or("", |it| it.1) }
    }

    /// Puts zeros before the digits until there are `least` of them, or if `may_fill`, until the field is full.
    fn number(&self, start: [&str; 2], digits: &str, least: usize, may_fill: bool, output: &mut Bytes) -> Outcome<()> {
        let fills = may_fill && self.has(b'0') && !self.has(b'-');
        let places = if fills { self.width.saturating_sub(start[0].len() + start[1].len()) } else { least };
        let mut text = [start[0], start[1], &"0".repeat(places.saturating_sub(digits.len())), digits].concat();
        if self.letter.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        self.align(text.as_bytes(), output)
    }

    fn integer(&self, negative: bool, digits: &str, output: &mut Bytes) -> Outcome<()> {
        let prefix = match self.letter {
            b'o' if self.has(b'#') => "0",
            b'x' | b'X' if self.has(b'#') => "0x",
            _ => "",
        };
        self.number(
            [self.sign(negative), prefix],
            digits,
            self.precision.unwrap_or(0),
            self.precision.is_none(),
            output,
        )
    }

    fn float(&self, x: f64, output: &mut Bytes) -> Outcome<()> {
        if !x.is_finite() {
            return self
                .align([self.sign(x < 0.0), if x.is_nan() { "NaN" } else { "Inf" }].concat().as_bytes(), output);
        }
        let magnitude = x.abs();
        let decimals = self.precision.unwrap_or(6);
        let (prefix, digits) = match self.letter.to_ascii_lowercase() {
            b'f' => ("", self.with_point(format!("{magnitude:.decimals$}"))),
            b'e' => ("", self.scientific(magnitude, decimals)),
            b'g' => ("", self.general(magnitude, decimals.max(1) - 1)),
            b'a' => ("0x", self.hexadecimal(magnitude)),
            _ => ("", format!("{magnitude:.0}")),
        };
        self.number([self.sign(x.is_sign_negative()), prefix], &digits, 0, true, output)
    }

    /// With `#` there is always a point. Without it, `%g` drops the zeros at the end.
    fn with_point(&self, digits: String) -> String {
        match (self.has(b'#'), digits.contains('.')) {
            (true, false) => digits + ".",
            (false, true) if self.letter.eq_ignore_ascii_case(&b'g') => {
                digits.trim_end_matches('0').trim_end_matches('.').into()
            }
            _ => digits,
        }
    }

    fn scientific(&self, magnitude: f64, decimals: usize) -> String {
        let (digits, exponent) = rounded(magnitude, decimals);
        format!("{}e{exponent:+03}", self.with_point(digits))
    }

    fn general(&self, magnitude: f64, decimals: usize) -> String {
        let exponent = rounded(magnitude, decimals).1;
        match decimals.checked_add_signed(-exponent).filter(|_| exponent >= -4) {
            Some(decimals) => self.with_point(format!("{magnitude:.decimals$}")),
            None => self.scientific(magnitude, decimals),
        }
    }

    fn hexadecimal(&self, magnitude: f64) -> String {
        /// A `Float64` has this many digits after the point.
        const PLACES: usize = 13;
        let (fraction, exponent) = libm::frexp(magnitude);
        let places = self.precision.map_or(PLACES, |wanted| wanted.min(PLACES));
        let scaled = libm::ldexp(fraction, 4 * places as i32 + 1).round_ties_even() as u64;
        let digits = format!("{scaled:0count$x}", count = places + 1);
        let after = format!("{:0<count$}", digits[1..].trim_end_matches('0'), count = self.precision.unwrap_or(0));
        let point = if after.is_empty() && !self.has(b'#') { "" } else { "." };
        format!("{}{point}{after}p{:+}", &digits[..1], if magnitude == 0.0 { 0 } else { exponent - 1 })
    }
}

/// Whether an integer or a `Bool` is negative, and its magnitude.
fn integer(rt: &NoGc, value: Value) -> Option<(bool, u128)> {
    let number = rt.as_integer(value).filter(|_| value.ty() != Type::CHAR)?;
    let is_signed = IntegerFormat::of(value.ty())?.signed;
    Some(if is_signed { (number < 0, number.unsigned_abs()) } else { (false, number as u128) })
}

/// The digits of scientific notation, and its exponent.
fn rounded(magnitude: f64, decimals: usize) -> (String, isize) {
    let written = format!("{magnitude:.decimals$e}");
    let (digits, exponent) = written.split_once('e').expect("scientific notation has an exponent");
    (digits.into(), exponent.parse().expect("an exponent is a number"))
}
