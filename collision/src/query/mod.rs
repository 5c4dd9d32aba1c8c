pub use filter::Filter; pub use hit::{Hit, Target};
mod filter; mod hit;
