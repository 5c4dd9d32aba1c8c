//! What can go wrong.

/// Why the game refused a call.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The engine refused a value.
    #[error(transparent)]
    Engine(#[from] jostle::Error),
    /// The blocks refused a value.
    #[error(transparent)]
    Blocks(#[from] jostle_voxel::Error),
    /// A saved world is damaged or from a newer release.
    #[error("the saved world cannot be loaded: {0}")]
    Save(String),
    /// A save file cannot be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: std::path::PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
}

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Refuses `got` unless the rule `holds`.
pub(crate) fn require(holds: bool, what: &'static str, rule: &'static str, got: impl std::fmt::Debug) -> Result<()> {
    if holds { Ok(()) } else { Err(jostle::Error::invalid(what, rule, got).into()) }
}
