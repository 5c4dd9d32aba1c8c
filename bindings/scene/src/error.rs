//! Why a scene, or one of its commands, was refused.

use std::fmt::{self, Display};

/// Why a scene, or one of its commands, was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The scene file's path.
    pub file: String,
    /// The line and column, from 1, of a fault in syntax, types or keys.
    pub line_and_column: Option<(usize, usize)>,
    /// The way to the fault, such as `bodies[0].colliders[1]`. Empty for the file as a whole.
    pub place: String,
    /// What is wrong there.
    pub cause: String,
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some((line, column)) = self.line_and_column {
            write!(f, ":{line}:{column}")?;
        }
        if !self.place.is_empty() {
            write!(f, ": {}", self.place)?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for Error {}

/// An [`Error`] on its way out, gathering its place from the inside.
#[derive(Debug)]
pub(crate) struct Refusal {
    place: String,
    cause: String,
}

pub(crate) type Result<T, E = Refusal> = std::result::Result<T, E>;

impl Refusal {
    pub fn new(cause: impl Display) -> Self {
        Self { place: String::new(), cause: cause.to_string() }
    }

    pub fn within(mut self, outer: impl Display) -> Self {
        self.place = if self.place.is_empty() { outer.to_string() } else { format!("{outer}.{}", self.place) };
        self
    }

    pub fn in_file(self, file: &str) -> Error {
        Error { file: file.to_owned(), line_and_column: None, place: self.place, cause: self.cause }
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self::new(cause)
    }
}

/// Adds one level to the place of a refusal.
pub(crate) trait Within<T> {
    fn within(self, outer: impl Display) -> Result<T>;
}

impl<T, E: Into<Refusal>> Within<T> for Result<T, E> {
    fn within(self, outer: impl Display) -> Result<T> {
        self.map_err(|refusal| refusal.into().within(outer))
    }
}

/// For a key that needs a part of this crate which was left out.
#[cfg(not(all(feature = "levels", feature = "models", feature = "voxels")))]
pub(crate) fn needs_feature<T>(feature: &str) -> Result<T> {
    Err(Refusal::new(format_args!("this needs jostle-scene's `{feature}` feature")))
}

/// Refuses a count past its limit.
pub(crate) fn at_most(what: &str, count: usize, limit: usize) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(Refusal::new(format_args!("{what} must be at most {limit}, got {count}"))) }
}
