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

pub fn json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    jostle_files::from_json(&jostle_files::text(bytes))
        .map_err(|error| Fault::new(error.cause).at(format_args!("line {}, column {}", error.line, error.column)))
}
