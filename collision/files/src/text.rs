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
    match decode(Encoding::for_bom(bytes).map_or(encoding, |(marked, _)| marked), bytes) {
        Cow::Borrowed(text) => unpadded(text).into(),
        Cow::Owned(text) => unpadded(&text).to_owned().into(),
    }
}

#[cfg(not(all(feature = "text-decoder", target_arch = "wasm32", target_os = "unknown")))]
fn decode<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Cow<'a, str> {
    encoding.decode_without_bom_handling(bytes).0
}

#[cfg(all(feature = "text-decoder", target_arch = "wasm32", target_os = "unknown"))]
fn decode<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Cow<'a, str> {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    extern "C" {
        type TextDecoder;
        #[wasm_bindgen(constructor, catch)]
        fn new(label: &str) -> Result<TextDecoder, JsValue>;
        #[wasm_bindgen(method)]
        fn decode(this: &TextDecoder, bytes: &[u8], options: JsValue) -> String;
        #[wasm_bindgen(js_namespace = JSON)]
        fn parse(json: &str) -> JsValue;
    }

    // A host may lack a rare encoding, which then counts as an unknown label.
    let host = || TextDecoder::new(encoding.name()).or_else(|_| TextDecoder::new(WINDOWS_1252.name())).ok();
    match (encoding != UTF_8).then(host).flatten() {
        // Unless it streams, Node 20 takes Windows-1252 for Latin-1.
        Some(decoder) => decoder.decode(bytes, parse(r#"{"stream":true}"#)).into(),
        None => String::from_utf8_lossy(bytes),
    }
}

/// Some exporters fill a chunk with zeros, or end a file with Ctrl-Z.
fn unpadded(text: &str) -> &str {
    text.trim_matches(['\u{feff}', '\0', '\x1a'])
}
