//! Why a level was refused.

/// Why a level was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {place}{}{cause}", if place.is_empty() { "" } else { ": " })]
#[non_exhaustive]
pub struct ReadError {
    /// The file that has the fault.
    pub file: String,
    /// Where in it, as a line or a JSON path. Empty if it is the file as a whole.
    pub place: String,
    /// What is wrong.
    pub cause: String,
    /// The path that could not be fetched, if that is the cause. A caller whose files come asynchronously can get it
    /// and read again.
    pub missing: Option<String>,
}

pub(crate) type Result<T, E = ReadError> = std::result::Result<T, E>;

impl ReadError {
    /// An error whose file and place are filled in on its way up.
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { file: String::new(), place: String::new(), cause: cause.into(), missing: None }
    }

    /// Says where it is, unless that is known already.
    pub(crate) fn at(self, file: &str, place: impl ToString) -> Self {
        if self.file.is_empty() { Self { file: file.into(), place: place.to_string(), ..self } } else { self }
    }

    pub(crate) fn json(file: &str, error: jostle_files::JsonError) -> Self {
        Self::new(error.cause).at(file, format!("line {} column {}", error.line, error.column))
    }
}

/// A value from a file, quoted and cut short for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Some distinct names, for a message.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 12;
    let mut shown = Vec::new();
    for name in names.into_iter().map(quoted) {
        if shown.len() == MOST {
            shown.push("...".into());
            break;
        }
        if !shown.contains(&name) {
            shown.push(name);
        }
    }
    if shown.is_empty() { "none".into() } else { shown.join(", ") }
}
