//! What a desktop gives the game.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use voxel_sim::Files as Storage;
use winit::dpi::LogicalSize;
use winit::window::WindowAttributes;

use crate::Result;
use crate::arguments::Arguments;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn window_attributes(arguments: &Arguments) -> WindowAttributes {
    WindowAttributes::default().with_title("Jostle").with_inner_size(LogicalSize::<u32>::from(arguments.size))
}

pub fn spawn(task: impl Future<Output = ()>) {
    pollster::block_on(task);
}

pub fn allows_pointer_lock() -> bool {
    true
}

pub async fn wait_a_step() {
    std::thread::sleep(Duration::from_secs_f32(voxel_sim::DT));
}

/// From now on, Ctrl+C only makes [`is_interrupted`] true.
pub fn catch_interrupts() -> Result<()> {
    Ok(ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed))?)
}

/// Whether a host or a guest has been told to stop, say by Ctrl+C.
pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}

pub fn has_lost_graphics() -> bool {
    false
}

/// A line of the program's output, as opposed to a message.
pub fn print(line: &str) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{line}")?)
}

/// Tells of something that stops the player from playing.
pub fn warn(message: &str) {
    say(message);
}

pub fn say(message: &str) {
    // With nobody listening, the game goes on.
    writeln!(std::io::stderr(), "{message}").ok();
}
