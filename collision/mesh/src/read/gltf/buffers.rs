//! Where a glTF file keeps its bytes: in a GLB chunk, a `data:` address or another file.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::schema::{Document, entry};
use crate::read::Fault;
use crate::read::files::resolve;

/// The JSON of a file, and its binary chunk if it is a GLB that has one.
pub fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Fault> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    let cut_short = |at: usize| Fault::new("the file is cut short").at(format_args!("byte {at}"));
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(|| cut_short(at))?;
        Ok::<_, Fault>(u32::from_le_bytes(*word) as usize)
    };
    if word(4)? != 2 {
        return Err(Fault::new(format!("the GLB version must be 2, got {}", word(4)?)));
    }
    let (mut json, mut binary, mut at, end) = (None, None, 12, word(8)?);
    while at < end && (json.is_none() || binary.is_none()) {
        let length = word(at)?;
        let chunk = bytes.get(at + 8..).and_then(|rest| rest.get(..length)).ok_or_else(|| cut_short(at))?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at += 8 + length;
    }
    Ok((json.ok_or_else(|| Fault::new("the GLB has no JSON chunk"))?, binary))
}

/// Loads a buffer when geometry first needs it, so that one with only images or animation may be missing.
pub struct Buffers<'a> {
    pub path: &'a str,
    pub document: &'a Document,
    pub binary_chunk: Option<&'a [u8]>,
    pub fetch: &'a mut dyn FnMut(&str) -> Result<Vec<u8>, Fault>,
    pub loaded: HashMap<usize, Cow<'a, [u8]>>,
}

impl Buffers<'_> {
    /// A buffer view's bytes, and its stride or 0.
    pub fn view(&mut self, index: usize) -> Result<(&[u8], usize), Fault> {
        let view = entry(&self.document.buffer_views, index, "buffer view")?;
        let compression = view.extensions.keys().find(|name| name.contains("compression"));
        // A compressed view names a plain copy, which the file is free to leave out.
        let buffer = self.buffer(view.buffer).map_err(|fault| match compression {
            Some(extension) => super::compressed(extension),
            None => fault.at(format_args!("buffer {}", view.buffer)),
        })?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length)).ok_or_else(|| {
            let (start, length, size) = (view.byte_offset, view.byte_length, buffer.len());
            Fault::new(format!("{length} bytes from byte {start} do not fit in a buffer of {size}"))
                .at(format_args!("buffer view {index}"))
        })?;
        Ok((bytes, view.byte_stride))
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8], Fault> {
        let vacant = match self.loaded.entry(index) {
            Entry::Occupied(loaded) => return Ok(loaded.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let bytes = match entry(&self.document.buffers, index, "buffer")?.uri.as_deref() {
            None => {
                let chunk = self.binary_chunk.filter(|_| index == 0);
                chunk.ok_or_else(|| Fault::new("it has no uri and is not a GLB's binary chunk"))?.into()
            }
            Some(uri) if uri.starts_with("data:") => embedded(uri)?.into(),
            Some(uri) => {
                let decoded = String::from_utf8_lossy(&percent_decode(uri)).into_owned();
                match (self.fetch)(&resolve(self.path, &decoded)) {
                    // Some exporters write a name that has a percent sign as it is.
                    Err(fault) if decoded != uri => (self.fetch)(&resolve(self.path, uri)).map_err(|_| fault),
                    fetched => fetched,
                }?
                .into()
            }
        };
        Ok(vacant.insert(bytes))
    }
}

fn embedded(uri: &str) -> Result<Vec<u8>, Fault> {
    let (kind, data) = uri.split_once(',').ok_or_else(|| Fault::new("its data: uri has no comma"))?;
    let mut data = percent_decode(data);
    if !kind.ends_with(";base64") {
        return Ok(data);
    }
    data.retain(|&byte| byte != b'=' && !byte.is_ascii_whitespace());
    STANDARD_NO_PAD.decode(data).map_err(|error| Fault::new(format!("its data: uri is not base64: {error}")))
}

fn percent_decode(text: &str) -> Vec<u8> {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.split_at_checked(2).and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([byte].iter().chain(rest.as_bytes())),
            None => bytes.extend(b"%".iter().chain(piece.as_bytes())),
        }
    }
    bytes
}
