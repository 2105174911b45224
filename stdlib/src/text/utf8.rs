//! UTF-8 as strings hold it: surrogates are characters, and so is each sequence that is cut short or overlong, and each
//! byte that belongs to no sequence. The code of such a malformed character is its bytes, with the highest bit set.

use fourtrack_lang::Literal;

pub fn is_malformed(code: u32) -> bool {
    code & Literal::MALFORMED_CHAR != 0
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

fn encoded_size(code: u32) -> usize {
    match code {
        ..0x80 => 1,
        Literal::MALFORMED_CHAR.. => (4 - (code ^ Literal::MALFORMED_CHAR).leading_zeros() as usize / 8).max(1),
        0x80..0x800 => 2,
        0x800..0x1_0000 => 3,
        _ => 4,
    }
}

/// Writes a character at the start of `room`, and gives its size.
pub fn encode(code: u32, room: &mut [u8]) -> usize {
    let size = encoded_size(code);
    if is_malformed(code) {
        room[..size].copy_from_slice(&code.to_be_bytes()[4 - size..]);
        return size;
    }
    room[0] = [0, 0xc0, 0xe0, 0xf0][size - 1] | (code >> (6 * (size - 1))) as u8;
    for (at, byte) in room[..size].iter_mut().enumerate().skip(1) {
        *byte = 0x80 | (code >> (6 * (size - 1 - at))) as u8 & 0x3f;
    }
    size
}

/// The first character of `bytes` and its size.
#[inline]
pub fn decode(bytes: &[u8]) -> Option<(u32, usize)> {
    let lead = *bytes.first()?;
    if lead.is_ascii() {
        return Some((lead.into(), 1));
    }
    let size = lead.leading_ones() as usize;
    let tail = bytes.get(1..size).filter(|tail| (2..=4).contains(&size) && tail.iter().all(|&it| is_continuation(it)));
    let start = u32::from(lead) & (0x7f >> size);
    let code = tail.map(|tail| tail.iter().fold(start, |code, byte| code << 6 | u32::from(byte & 0x3f)));
    Some(match code {
        Some(code) if encoded_size(code) == size => (code, size),
        _ => decode_malformed(bytes, size),
    })
}

#[cold]
fn decode_malformed(bytes: &[u8], announced: usize) -> (u32, usize) {
    let most = if (2..=4).contains(&announced) { announced - 1 } else { 0 };
    let size = 1 + bytes[1..].iter().take(most).take_while(|&&byte| is_continuation(byte)).count();
    (bytes[..size].iter().fold(0, |code, &byte| code << 8 | u32::from(byte)) | Literal::MALFORMED_CHAR, size)
}

/// Whether a character starts at `offset`, or the bytes end there.
#[inline]
pub fn is_boundary(bytes: &[u8], offset: usize) -> bool {
    bytes.get(offset).is_none_or(|&byte| !is_continuation(byte) || start_of(bytes, offset) == offset)
}

/// Whether so many bytes from `offset` on are whole characters. Only a malformed piece can be found where they aren't.
#[inline]
pub fn is_whole(bytes: &[u8], offset: usize, size: usize) -> bool {
    is_boundary(bytes, offset) && is_boundary(bytes, offset + size)
}

/// The offset at which the character that holds the byte at `offset` starts.
pub fn start_of(bytes: &[u8], offset: usize) -> usize {
    let lead = (offset.saturating_sub(3)..=offset).rfind(|&at| !is_continuation(bytes[at]));
    lead.filter(|&at| decode(&bytes[at..]).is_some_and(|(_, size)| at + size > offset)).unwrap_or(offset)
}

/// Each character with its bytes.
pub fn characters(mut bytes: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    std::iter::from_fn(move || {
        let (code, size) = decode(bytes)?;
        Some((code, bytes.split_off(..size)?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_survive_decoding_and_encoding() {
        let bytes = b"a\xc3\xb1\xe2\x82\xac\xf0\x9f\x8e\xb5\xed\xa0\x80\xff\xc0\x80\xe2\x82";
        let mut again = Vec::new();
        for (code, _) in characters(bytes) {
            let mut room = [0; 4];
            let size = encode(code, &mut room);
            again.extend_from_slice(&room[..size]);
        }
        assert_eq!(again, bytes);
    }

    #[test]
    fn a_stray_continuation_byte_starts_its_own_character() {
        let bytes = b"\xc3\xb1\x80";
        assert_eq!([0, 1, 2].map(|offset| start_of(bytes, offset)), [0, 0, 2]);
    }
}
