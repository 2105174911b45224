//! Reads the client's messages. The reader of `lsp-server` ends at a malformed one, and trusts its length.

use std::io::{BufRead, Read};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

const LENGTH_HEADER: &str = "content-length:";
const LONGEST_HEADER: u64 = 64 << 10;
/// A message that claims to be longer is taken to have a wrong header.
const LONGEST_MESSAGE: u64 = 1 << 30;

/// A message, or the response to one that is malformed.
pub type Incoming = Result<Message, Value>;

/// Gives `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Incoming> {
    let Some(length) = read_headers(input)? else {
        return Some(Err(refusal(&Value::Null, ErrorCode::ParseError, "the message has no valid Content-Length")));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&count| count as u64 == length)?;
    Some(match serde_json::from_slice::<Value>(&body) {
        Ok(value) => {
            let id = Some(&value["id"]).filter(|id| id.is_number() || id.is_string()).cloned().unwrap_or_default();
            match serde_json::from_value(value) {
                // What has an id that the crate can't hold reads as a notification.
                Ok(message) if id.is_null() || !matches!(message, Message::Notification(_)) => Ok(message),
                _ => Err(refusal(&id, ErrorCode::InvalidRequest, "this is no request, response or notification")),
            }
        }
        Err(error) => Err(refusal(&Value::Null, ErrorCode::ParseError, &format!("the message is not JSON: {error}"))),
    })
}

/// Gives the length of the body, if the headers have one. The header is found even after what is left of a bad message.
fn read_headers(input: &mut impl BufRead) -> Option<Option<u64>> {
    let mut length = None;
    let mut has_header = false;
    loop {
        let mut line = Vec::new();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match line.rsplit_once(LENGTH_HEADER) {
            Some((_, digits)) => length = digits.trim().parse().ok().filter(|&length| length <= LONGEST_MESSAGE),
            None if has_header && line.trim().is_empty() => return Some(length),
            None => {}
        }
        has_header |= !line.trim().is_empty();
    }
}

fn refusal(id: &Value, code: ErrorCode, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } })
}

/// Writes the response to a malformed message, whose id `lsp-server` may have no type for.
pub fn write_refusal(refusal: &Value, output: &mut impl std::io::Write) -> std::io::Result<()> {
    let body = refusal.to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
