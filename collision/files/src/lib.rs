//! What Jostle's file readers share, so that they agree on what a file says and where it is.
//!
//! A game needs only [`fetch`], to give to a reader that asks for a way to get files.

mod disk;
mod json;
mod path;
mod text;
mod whole_numbers;

pub use disk::{MAX_BYTES, fetch, read_at_most, read_stream};
pub use json::{JsonError, from_json};
pub use path::{extension, file_name, join};
pub use text::{text, text_in};
pub use whole_numbers::WholeNumbers;
