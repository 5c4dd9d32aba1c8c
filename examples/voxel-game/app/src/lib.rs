//! All of the voxel game that is seen, heard or typed. Its rules are in [`voxel_sim`].

mod arguments;
mod draw;
mod launch;
mod platform;
#[cfg(any(target_arch = "wasm32", test))]
mod query;
mod role;
mod saves;
mod session;
mod sound;
mod window;

pub use draw::{BlockModels, Mesh};
pub use launch::run;

/// Whatever goes wrong is only ever shown to the user.
type Error = Box<dyn std::error::Error>;
type Result<T, E = Error> = std::result::Result<T, E>;
