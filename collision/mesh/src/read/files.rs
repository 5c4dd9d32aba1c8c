//! JSON files, and the files that they refer to.

use std::io;

use serde::de::DeserializeOwned;

use super::error::{Fault, check_size};

/// The caller's fetch function, with a running total of what it gave.
pub struct Files<'a> {
    fetch: &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
    bytes: usize,
}

impl<'a> Files<'a> {
    pub fn new(first: &[u8], fetch: &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>) -> Self {
        Self { fetch, bytes: first.len() }
    }

    pub fn fetch(&mut self, path: &str) -> Result<Vec<u8>, Fault> {
        check_size(self.bytes)?;
        let bytes = (self.fetch)(path).map_err(|error| Fault::new(format!("cannot read {path:?}: {error}")))?;
        self.bytes = self.bytes.saturating_add(bytes.len());
        check_size(self.bytes).map(|()| bytes)
    }
}

/// The path of a file that `from` refers to. Dots are resolved here, since an archive would not do it.
pub fn resolve(from: &str, reference: &str) -> String {
    let (from, reference) = (from.replace('\\', "/"), reference.replace('\\', "/"));
    if reference.starts_with('/') || reference.split('/').next().is_some_and(|first| first.ends_with(':')) {
        return reference;
    }
    let mut path: Vec<&str> = from.split('/').collect();
    path.pop();
    for step in reference.split('/') {
        match step {
            "" | "." => {}
            ".." if path.last().is_some_and(|last| !["", ".", ".."].contains(last)) => _ = path.pop(),
            step => path.push(step),
        }
    }
    path.join("/")
}

pub fn json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    serde_json::from_str(&super::text::decode(bytes)).map_err(|error| {
        let (line, column, text) = (error.line(), error.column(), error.to_string());
        let cause = text.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&text);
        Fault::new(cause).at(format_args!("line {line}, column {column}"))
    })
}
