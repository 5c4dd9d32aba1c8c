//! Holding the mouse pointer, so that its motion turns the look.

use std::sync::Arc;
use std::time::Duration;

use jostle::glam::{DVec2, Vec2};
use web_time::Instant;
use winit::window::{CursorGrabMode, Window};

use crate::platform;

/// A lock that has not come in this time has been refused.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Pointer {
    window: Arc<Window>,
    is_captured: bool,
    was_locked: bool,
    /// When the lock was asked for, until it comes.
    asked: Option<Instant>,
    /// The last motion, until its copy has come.
    unrepeated: Option<(f64, f64)>,
}

impl Pointer {
    pub fn new(window: Arc<Window>) -> Self {
        Self { window, is_captured: false, was_locked: false, asked: None, unrepeated: None }
    }

    /// Harmless to repeat, which is how a capture that was refused is tried again.
    pub fn capture(&mut self) {
        if self.is_captured && platform::allows_pointer_lock() {
            return;
        }
        self.asked.get_or_insert_with(Instant::now);
        // Each system has only one of the two.
        let grab = |mode| self.window.set_cursor_grab(mode).is_ok();
        self.is_captured = grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined);
        self.window.set_cursor_visible(!self.is_captured);
    }

    pub fn release(&mut self) {
        // If it cannot be let go, it was not held.
        self.window.set_cursor_grab(CursorGrabMode::None).ok();
        self.window.set_cursor_visible(true);
        (self.is_captured, self.was_locked, self.asked) = (false, false, None);
    }

    /// A browser ends the lock by itself on Esc, and sends no key.
    pub fn was_taken_back(&mut self) -> bool {
        let is_locked = self.is_captured && platform::allows_pointer_lock();
        std::mem::replace(&mut self.was_locked, is_locked) && !is_locked
    }

    /// Says so once for each asking.
    pub fn was_refused(&mut self) -> bool {
        let is_locked = self.is_captured && platform::allows_pointer_lock();
        self.asked.take_if(|asked| is_locked || asked.elapsed() > PATIENCE).is_some() && !is_locked
    }

    /// The pixels to turn by, while the pointer is held. winit gives the screen's own pixels in every browser.
    pub fn look(&mut self, motion: (f64, f64)) -> Option<Vec2> {
        // An X server reports each motion twice to a program that has grabbed the pointer.
        if cfg!(target_os = "linux") && self.unrepeated.replace(motion) == Some(motion) {
            self.unrepeated = None;
            return None;
        }
        (self.is_captured && platform::allows_pointer_lock()).then(|| DVec2::from(motion).as_vec2())
    }
}
