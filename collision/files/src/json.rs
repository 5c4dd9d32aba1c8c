//! JSON, and where it is at fault.

use std::fmt;

use serde::de::DeserializeOwned;

use crate::WholeNumbers;

/// Reads JSON in which a whole number may be written as `3.0` or `3e0`.
pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, JsonError> {
    let mut source = serde_json::Deserializer::from_str(text);
    let value = T::deserialize(WholeNumbers::new(&mut source)).and_then(|value| source.end().map(|()| value));
    value.map_err(|error| JsonError::from(&error))
}

/// A fault in JSON, with its place apart from its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JsonError {
    /// From 1.
    pub line: usize,
    /// From 1, or 0 at the start of a line.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

impl From<&serde_json::Error> for JsonError {
    fn from(error: &serde_json::Error) -> Self {
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        let cause = message.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&message);
        Self { line, column, cause: cause.into() }
    }
}

impl fmt::Display for JsonError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at line {} column {}", self.cause, self.line, self.column)
    }
}

impl std::error::Error for JsonError {}
