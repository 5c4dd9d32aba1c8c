pub use kind::{Kind, Part, Unloaded};
mod kind;
