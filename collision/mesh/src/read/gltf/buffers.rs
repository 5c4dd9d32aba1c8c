//! Where a glTF file keeps its bytes: in a GLB chunk, a `data:` address or another file.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use data_url::DataUrl;
use jostle_files::join;
use percent_encoding::percent_decode_str;

use super::schema::{Document, entry};
use crate::read::error::Fault;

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
            Some(extension) => compressed(extension),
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
                let decoded = percent_decode_str(uri).decode_utf8_lossy();
                match (self.fetch)(&join(self.path, &decoded)) {
                    // Some exporters write a name that has a percent sign as it is.
                    Err(fault) if *decoded != *uri => (self.fetch)(&join(self.path, uri)).map_err(|_| fault),
                    fetched => fetched,
                }?
                .into()
            }
        };
        Ok(vacant.insert(bytes))
    }
}

fn embedded(uri: &str) -> Result<Vec<u8>, Fault> {
    let url = DataUrl::process(uri).map_err(|_| Fault::new("its data: uri has no comma"))?;
    url.decode_to_vec()
        .map(|(bytes, _)| bytes)
        .map_err(|error| Fault::new(format!("its data: uri is not base64: {error}")))
}

pub fn compressed(extension: &str) -> Fault {
    Fault::new(format!("its geometry is compressed with {extension:.80}: export it again with compression off"))
}
