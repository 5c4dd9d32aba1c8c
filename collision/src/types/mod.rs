//! The plain data that games hand to a world and get back from it.

mod body;
mod character;
mod collider;
mod event;
mod filter;
mod hit;
mod kind;
mod recording;
mod settings;

pub use body::Body;
pub use character::{Character, CharacterMove, CharacterState, Surface};
pub use collider::{Collider, Hears, Response};
pub use event::{CellContact, Contact, Event, Phase, Phases, Side};
pub use filter::Filter;
pub use hit::{Hit, ShapeHit, Target};
pub use kind::{Kind, Part, Unloaded};
pub use recording::{Call, Recording};
pub use settings::{Diagnostics, EventOrder, Masks, Settings};
