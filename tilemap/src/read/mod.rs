//! What the readers share: their result, their options, and the building of collision.

mod advice;
mod budget;
mod choice;
mod error;
mod files;
mod grid;
mod level;
mod marks;
mod options;
mod plan;
mod role;
mod rules;
mod scope;
mod select;
mod session;
mod tally;
mod units;
mod vocabulary;

pub(crate) use budget::{Budget, Cost};
pub use choice::{Choice, ChoiceKind};
pub use error::ReadError;
pub(crate) use error::{Result, listed, quoted};
pub(crate) use files::{File, join};
pub(crate) use grid::GridBuilder;
pub use level::{Format, Layer, Level, Object, ObjectShape, Room, TileInfo};
pub use options::Options;
pub use role::{LADDER_LAYER, Role};
pub use scope::Properties;
pub(crate) use scope::Scope;
pub use select::Select;
pub(crate) use session::{Figure, Session};
pub(crate) use tally::{Plan, Thing};
