//! Text as editors save it.

use std::borrow::Cow;

/// Decodes UTF-8, UTF-16 with a byte-order mark, or else Latin-1, and drops end-of-file padding.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    const PADDING: [char; 2] = ['\0', '\x1a'];
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    let mut text = match bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes) {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        bytes => match str::from_utf8(bytes) {
            Ok(text) => return text.trim_end_matches(PADDING).into(),
            Err(_) => bytes.iter().copied().map(char::from).collect(),
        },
    };
    text.truncate(text.trim_end_matches(PADDING).len());
    text.into()
}
