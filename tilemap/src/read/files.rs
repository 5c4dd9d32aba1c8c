//! Files as people save them: their encodings, and their paths.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::budget::{Budget, Cost};
use super::{ReadError, Result};
use crate::limits;

pub(crate) struct File {
    pub path: String,
    pub text: String,
}

impl File {
    /// Takes UTF-8 or UTF-16, with or without a byte-order mark, and XML that says it is Latin-1.
    pub fn decode(path: &str, bytes: &[u8], budget: &mut Budget) -> Result<Self> {
        budget.spend(Cost::FileBytes, bytes.len()).map_err(|error| error.at(path, ""))?;
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            let units: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
            String::from_utf16(&units).map_err(|_| ReadError::new("it is not valid UTF-16").at(path, ""))
        };
        let mut text = match bytes {
            [0xff, 0xfe, ..] | [b'<' | b'{', 0, ..] => utf16(u16::from_le_bytes)?,
            [0xfe, 0xff, ..] | [0, b'<' | b'{', ..] => utf16(u16::from_be_bytes)?,
            _ => match str::from_utf8(bytes) {
                Ok(text) => text.to_owned(),
                Err(_) if declares_latin_1(bytes) => bytes.iter().map(|&byte| char::from(byte)).collect(),
                Err(error) => {
                    let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
                    let cause = "it is not UTF-8 text: if it is a level, save it as UTF-8";
                    return Err(ReadError::new(cause).at(path, format!("line {line}")));
                }
            },
        };
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Ok(Self { path: path.into(), text })
    }

    pub fn json<T: DeserializeOwned>(&self, budget: &mut Budget) -> Result<T> {
        budget.json(&self.text).map_err(|(error, line)| error.at(&self.path, format!("line {line}")))?;
        serde_json::from_str(&self.text).map_err(|error| ReadError::json(&self.path, &error))
    }
}

fn declares_latin_1(bytes: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(100)]).to_lowercase();
    head.split_once("?>").is_some_and(|(head, _)| ["8859-1", "latin1", "-1252"].iter().any(|name| head.contains(name)))
}

/// The path that `reference` means in the file at `from`, with forward slashes and no needless dots.
pub(crate) fn join(from: &str, reference: &str) -> String {
    const SLASHES: [char; 2] = ['/', '\\'];
    let is_absolute =
        reference.starts_with(SLASHES) || reference.split(SLASHES).next().is_some_and(|s| s.ends_with(':'));
    let folder = from.rsplit_once(SLASHES).filter(|_| !is_absolute);
    let mut path: Vec<&str> = Vec::new();
    for name in folder.iter().flat_map(|(folder, _)| folder.split(SLASHES)).chain(reference.split(SLASHES)) {
        match name {
            "." => {}
            ".." if path.last().is_some_and(|&last| !matches!(last, ".." | "") && !last.ends_with(':')) => {
                path.pop();
            }
            _ => path.push(name),
        }
    }
    path.join("/")
}

/// Reads no more of a file than it takes to see that it is too large.
pub(super) fn from_disk(path: &Path) -> io::Result<Vec<u8>> {
    let path = if path.exists() { path.into() } else { ignoring_case(path).unwrap_or_else(|| path.into()) };
    let metadata = fs::metadata(&path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let limit = limits::FILE_BYTES as u64;
    if metadata.len() > limit {
        return Err(io::Error::other(format!("a file must be at most {limit} bytes, got {}", metadata.len())));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A level made on Windows or macOS can spell a path in another case than the disk does.
fn ignoring_case(path: &Path) -> Option<PathBuf> {
    path.iter().try_fold(PathBuf::from("."), |folder, name| {
        let exact = folder.join(name);
        if exact.exists() {
            return Some(exact);
        }
        let entries = fs::read_dir(folder).ok()?.flatten();
        entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| entry.path()).min()
    })
}
