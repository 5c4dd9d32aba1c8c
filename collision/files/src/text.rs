//! Bytes as text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text of a file in UTF-8, UTF-16 or Windows-1252, without its byte-order mark.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    text_in(bytes, "")
}

/// The text of a file that names its encoding, as XML does. Editors leave such a label in place when they save a file
/// again as Unicode, so it stands in for Windows-1252 only.
pub fn text_in<'a>(bytes: &'a [u8], label: &str) -> Cow<'a, str> {
    let encoding = match bytes {
        [b'<' | b'{', 0, ..] => UTF_16LE,
        [0, b'<' | b'{', ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => Encoding::for_label(label.as_bytes()).filter(|it| it.output_encoding() != UTF_8).unwrap_or(WINDOWS_1252),
    };
    // A byte-order mark overrides `encoding`.
    match encoding.decode(bytes).0 {
        Cow::Borrowed(text) => unpadded(text).into(),
        Cow::Owned(text) => unpadded(&text).to_owned().into(),
    }
}

/// Some exporters fill a chunk with zeros, or end a file with Ctrl-Z.
fn unpadded(text: &str) -> &str {
    text.trim_matches(['\u{feff}', '\0', '\x1a'])
}
