//! Reading from disk.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The largest file that [`fetch`] reads. No reader takes more.
pub const MAX_BYTES: usize = 1 << 30;

/// Reads a file that a level, model or scene refers to.
///
/// A name in another case is found too, as it is on Windows and macOS. A path that ends in `/` gives the names in that
/// folder, one to a line. Pipes and devices are refused, since they may never end.
pub fn fetch(path: &str) -> io::Result<Vec<u8>> {
    read_at_most(Path::new(path), MAX_BYTES)
}

/// [`fetch`], with another limit in bytes.
pub fn read_at_most(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let found = if path.exists() { None } else { ignoring_case(path) };
    let found = found.as_deref().unwrap_or(path);
    if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        let names = fs::read_dir(found)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned() + "\n"));
        return names.collect::<io::Result<String>>().map(String::into_bytes);
    }
    let metadata = fs::metadata(found)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    if metadata.len() > limit as u64 {
        return Err(io::Error::other(format!("a file must be at most {limit} bytes, got {}", metadata.len())));
    }
    read_stream(fs::File::open(found)?, limit)
}

/// Reads to the end, or just far enough to see that there are more than `limit` bytes.
pub fn read_stream(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)? > limit {
        return Err(io::Error::other(format!("a file must be at most {limit} bytes")));
    }
    Ok(bytes)
}

fn ignoring_case(path: &Path) -> Option<PathBuf> {
    path.iter().try_fold(PathBuf::from("."), |folder, name| {
        let exact = folder.join(name);
        if exact.exists() {
            return Some(exact);
        }
        let wanted = name.to_string_lossy().to_lowercase();
        let entries = fs::read_dir(folder).ok()?.flatten();
        entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted).map(|it| it.path()).min()
    })
}
