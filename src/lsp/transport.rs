//! Reads the editor's messages. Unlike `lsp_server`'s own reader, it goes on after one that is damaged.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{Receiver, sync_channel};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

/// A message, or the error to answer it with. `Response` cannot hold that, as its id may be null.
pub type Incoming = Result<Message, Value>;

/// Reads standard input on a thread of its own, until it ends or says to exit.
pub fn listen() -> io::Result<Receiver<Incoming>> {
    let (sender, messages) = sync_channel(0);
    std::thread::Builder::new().name("aggro lsp".into()).spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(body)) = read_body(&mut input) {
            let message = parse(&body);
            let is_exit = matches!(&message, Ok(Message::Notification(note)) if note.method == "exit");
            if sender.send(message).is_err() || is_exit {
                break;
            }
        }
    })?;
    Ok(messages)
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

pub fn send_json(message: &Value) -> io::Result<()> {
    let (text, mut output) = (message.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    output.flush()
}

/// Anything before the next length is passed over, so a wrong length costs one message.
fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        } else if let (Some(length), "") = (length, line.trim()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body)?;
            return Ok(Some(body));
        }
    }
}

fn parse(body: &[u8]) -> Incoming {
    let refusal = |id: &Value, code: ErrorCode, error: serde_json::Error| json!({"jsonrpc": "2.0", "id": id, "error": {"code": code as i32, "message": error.to_string()}});
    let text = without_lone_surrogates(&String::from_utf8_lossy(body));
    let value: Value =
        serde_json::from_str(&text).map_err(|error| refusal(&Value::Null, ErrorCode::ParseError, error))?;
    let id = value["id"].clone();
    serde_json::from_value(value).map_err(|error| refusal(&id, ErrorCode::InvalidRequest, error))
}

/// A buffer can hold half of an emoji, which Rust's strings cannot. U+FFFD takes as many columns.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        mended += &rest[..at];
        rest = &rest[at..];
        let length = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => {
                mended.push(char::REPLACEMENT_CHARACTER);
                rest = &rest[6..];
                continue;
            }
            _ => rest.ceil_char_boundary(2),
        };
        mended += &rest[..length];
        rest = &rest[length..];
    }
    mended + rest
}
