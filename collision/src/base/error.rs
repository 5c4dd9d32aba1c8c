//! Why a call was refused.

use std::fmt::Debug;

/// Why a call was refused. A refused call leaves the world as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value breaks a rule.
    #[error("{what} must be {rule}, got {got}")]
    #[non_exhaustive]
    Invalid {
        /// The value's name, such as "radius".
        what: &'static str,
        /// What it must be.
        rule: &'static str,
        /// What it was.
        got: String,
    },
    /// An id names something that was removed, or that this world never had.
    #[error("{what} {id} is not in this world: it was removed, or its id came from another world")]
    #[non_exhaustive]
    Stale {
        /// "body", "collider", "terrain" or "kind".
        what: &'static str,
        /// The id, as a number.
        id: u64,
    },
    /// A job is past one of the [`limits`](crate::limits).
    #[error("{what} must be at most {limit}, got {got}")]
    #[non_exhaustive]
    Limit {
        /// What was counted.
        what: &'static str,
        /// The most allowed.
        limit: u64,
        /// The count.
        got: u64,
    },
    /// A snapshot is truncated, damaged, of the other dimension or from a newer release.
    #[error("the snapshot cannot be restored: {reason}")]
    #[non_exhaustive]
    Snapshot {
        /// What is wrong with it.
        reason: String,
    },
}

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An [`Error::Invalid`], for code built on the engine that checks values of its own.
    #[cold]
    pub fn invalid(what: &'static str, rule: &'static str, got: impl Debug) -> Self {
        Self::invalid_as(what, rule, &got)
    }

    /// One copy serves every type of value.
    #[inline(never)]
    fn invalid_as(what: &'static str, rule: &'static str, got: &dyn Debug) -> Self {
        Self::Invalid { what, rule, got: format!("{got:?}") }
    }
}
