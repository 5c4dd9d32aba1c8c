//! What went wrong in a file, and where.

use std::fmt::{self, Display};

use crate::limits;

/// Why a model could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadError {
    /// The file at fault, which may be one that the model refers to.
    pub file: String,
    /// Where in it, such as "line 12" or "node 3, mesh 0". Empty if it is the whole file.
    pub place: String,
    /// What is wrong.
    pub cause: String,
}

impl Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place.as_str() {
            "" => write!(f, "{}: {}", self.file, self.cause),
            place => write!(f, "{}: {place}: {}", self.file, self.cause),
        }
    }
}

impl std::error::Error for ReadError {}

/// An error that gathers its place and its file on the way up.
pub(super) struct Fault(ReadError);

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self(ReadError { file: String::new(), place: String::new(), cause: cause.into() })
    }

    /// Adds an enclosing place, unless the fault lies in another file.
    pub fn at(mut self, place: impl Display) -> Self {
        if self.0.file.is_empty() {
            let inner = &self.0.place;
            self.0.place = if inner.is_empty() { place.to_string() } else { format!("{place}, {inner}") };
        }
        self
    }

    /// Adds the way out.
    #[cfg(feature = "block-model")]
    pub fn advise(mut self, advice: &str) -> Self {
        self.0.cause = format!("{}; {advice}", self.0.cause);
        self
    }

    pub fn in_file(mut self, path: &str) -> ReadError {
        if self.0.file.is_empty() {
            self.0.file = path.into();
        }
        self.0
    }
}

impl From<ReadError> for Fault {
    fn from(error: ReadError) -> Self {
        Self(error)
    }
}

impl From<jostle::Error> for Fault {
    fn from(error: jostle::Error) -> Self {
        Self::new(error.to_string())
    }
}

pub(super) fn check_limit(what: &str, count: usize, limit: usize) -> Result<(), Fault> {
    if count > limit { Err(Fault::new(format!("{what} must be at most {limit}, got {count}"))) } else { Ok(()) }
}

pub(super) fn check_size(bytes: usize) -> Result<(), Fault> {
    check_limit("the size in bytes", bytes, limits::FILE_BYTES)
}

/// The first few distinct names, quoted, for an error that says what could have been asked for.
pub(super) fn some_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut distinct = Vec::new();
    for name in names {
        if !distinct.contains(&name) {
            if distinct.len() == 20 {
                return format!("{distinct:?} and more");
            }
            distinct.push(name);
        }
    }
    format!("{distinct:?}")
}
