//! Paths as files name each other: with either slash, whatever the system that reads them.
//!
//! They may be keys of an archive or URLs, which `std::path` and the crates built on it would rewrite.

const SLASHES: [char; 2] = ['/', '\\'];

/// The path that `reference` means in the file at `from`, with forward slashes. Its dots are resolved here, since an
/// archive would not do it.
pub fn join(from: &str, reference: &str) -> String {
    let is_root = |name: &str| name.is_empty() || name.ends_with(':');
    if reference.split_once(SLASHES).is_some_and(|(first, _)| is_root(first)) {
        return reference.replace('\\', "/");
    }
    let mut path: Vec<&str> = from.split(SLASHES).collect();
    path.pop();
    for name in reference.split(SLASHES) {
        match name {
            "" | "." => {}
            ".." if path.last().is_some_and(|&last| !is_root(last) && !matches!(last, "." | "..")) => _ = path.pop(),
            _ => path.push(name),
        }
    }
    if path.is_empty() { ".".into() } else { path.join("/") }
}

/// The last name in a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit(SLASHES).next().unwrap_or(path)
}

/// What follows the last dot of a file's name, in lower case.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_ascii_lowercase())
}
