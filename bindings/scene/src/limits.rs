//! The largest scenes that are played. Past a limit, the file or the command is refused at once.

/// The most bytes in a scene file.
pub const FILE_BYTES: usize = 1 << 28;
/// The most JSON objects in a scene file. A command takes about two.
pub const OBJECTS: usize = 1 << 22;
/// The largest `count` of one command.
pub const COUNT: usize = 1_000_000;
/// The most bytes that the slots of `save` hold together.
pub const SAVED_BYTES: usize = 1 << 29;
