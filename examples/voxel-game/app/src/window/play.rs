//! The game in an open window: its clock, its pauses, and the keys that are not the simulation's.

use std::time::Duration;

use voxel_sim::DT;
use web_time::Instant;
use winit::event::{ElementState, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use super::controls::{Control, Controls};
use super::pointer::Pointer;
use super::screen::Screen;
use crate::arguments::Arguments;
use crate::draw::{Hud, View};
use crate::role::Role;
use crate::saves::Saves;
use crate::session::Session;
use crate::sound::Sound;
use crate::{Result, platform};

/// After a longer frame the game slows down, so that catching up cannot make the next one longer still.
const LONGEST_FRAME: f32 = 0.25;
/// A shared game catches up for longer: a hidden tab is woken only once a second.
const LONGEST_SHARED_FRAME: f32 = 1.5;
const NOTICE_TIME: Duration = Duration::from_secs(4);
const PIXELS_PER_NOTCH: f32 = 100.0;

pub struct Play {
    pub session: Session,
    arguments: Arguments,
    screen: Screen,
    view: View,
    /// Opened when play first begins, since a browser allows no sound before a click.
    sound: Option<Option<Sound>>,
    controls: Controls,
    pointer: Pointer,
    hud: Hud,
    noticed: Instant,
    last_frame: Instant,
    caught_up: Instant,
    /// The time that has passed and has not been stepped yet.
    unstepped: f32,
}

impl Play {
    pub fn new(session: Session, arguments: Arguments, screen: Screen) -> Self {
        screen.window.request_redraw();
        let can_load = !arguments.demo && !session.role.is_shared();
        let notice = session.saves.offer().filter(|_| can_load).inspect(|offer| platform::say(offer));
        Self {
            view: screen.view_of(&session.game),
            sound: arguments.mute.then_some(None),
            controls: Controls::default(),
            pointer: Pointer::new(screen.window.clone()),
            hud: Hud { is_paused: !arguments.demo, shows_colliders: arguments.colliders, notice, ..Hud::default() },
            noticed: Instant::now(),
            last_frame: Instant::now(),
            caught_up: Instant::now(),
            unstepped: 0.0,
            session,
            arguments,
            screen,
        }
    }

    pub fn handle(&mut self, event: WindowEvent) -> Result<()> {
        // A paused game draws only when something may have changed, so that it costs nothing in the background.
        let draws_again = self.is_running() || event != WindowEvent::RedrawRequested;
        match event {
            WindowEvent::RedrawRequested => self.frame()?,
            WindowEvent::Focused(false) | WindowEvent::Occluded(true) => self.pause(),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                is_synthetic: false,
                ..
            } => self.switch(Control::Key(key), state),
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } if self.hud.is_paused => self.resume(),
            WindowEvent::MouseInput { button, state, .. } => self.switch(Control::Button(button), state),
            WindowEvent::MouseWheel { delta, .. } if !self.hud.is_paused => self.controls.scroll(match delta {
                MouseScrollDelta::LineDelta(_, lines) => -lines,
                MouseScrollDelta::PixelDelta(pixels) => -pixels.y as f32 / PIXELS_PER_NOTCH,
            }),
            _ => {}
        }
        if draws_again && !platform::has_lost_graphics() {
            self.screen.window.request_redraw();
        }
        Ok(())
    }

    /// A pause stops only a game that nobody else is in.
    fn is_running(&self) -> bool {
        !self.hud.is_paused || self.session.role.is_shared()
    }

    pub fn look(&mut self, motion: (f64, f64)) {
        if let Some(pixels) = self.pointer.look(motion) {
            self.session.game.turn(pixels);
        }
    }

    fn switch(&mut self, control: Control, state: ElementState) {
        use KeyCode::*;
        match control {
            _ if !state.is_pressed() => self.controls.release(control),
            Control::Key(Escape) => self.pause(),
            Control::Key(Tab) => self.hud.shows_help ^= true,
            Control::Key(F3) => self.hud.shows_colliders ^= true,
            Control::Key(F5) if matches!(self.session.role, Role::Guest(_)) => self.notify("The host saves".into()),
            Control::Key(F5) => self.save(),
            Control::Key(F9) if self.session.role.is_shared() => self.notify("A shared game cannot load".into()),
            Control::Key(F9) if !self.arguments.demo => self.load(),
            // These are on their way to the desktop.
            Control::Key(AltLeft | AltRight | SuperLeft | SuperRight | PrintScreen) => {}
            _ => {
                self.resume();
                self.controls.press(control);
            }
        }
    }

    fn pause(&mut self) {
        if self.hud.is_paused || self.arguments.demo {
            return;
        }
        self.hud.is_paused = true;
        self.controls = Controls::default();
        self.session.game.lower_slam();
        self.pointer.release();
        self.sound.iter().flatten().for_each(Sound::pause);
        self.autosave_or_notify();
    }

    fn resume(&mut self) {
        if platform::has_lost_graphics() {
            return;
        }
        if !self.is_running() {
            self.caught_up = Instant::now();
        }
        if std::mem::take(&mut self.hud.is_paused) {
            (self.hud.shows_help, self.last_frame, self.noticed) = (false, Instant::now(), Instant::now());
            self.controls = Controls::default();
        }
        if !self.arguments.demo {
            self.pointer.capture();
        }
    }

    /// Makes the steps that are due.
    pub fn catch_up(&mut self) -> Result<()> {
        let seconds = std::mem::replace(&mut self.caught_up, Instant::now()).elapsed().as_secs_f32();
        if self.is_running() {
            self.unstepped +=
                seconds.min(if self.session.role.is_shared() { LONGEST_SHARED_FRAME } else { LONGEST_FRAME });
        }
        while self.unstepped >= DT && !self.session.is_over() {
            self.unstepped -= DT;
            self.step()?;
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        if platform::has_lost_graphics() {
            self.pause();
            return Ok(());
        }
        if self.pointer.was_taken_back() {
            self.pause();
        }
        if self.pointer.was_refused() {
            platform::warn("The pointer lock was refused, so the mouse cannot turn the view. Click to try again.");
        }
        self.catch_up()?;
        let hud = &mut self.hud;
        // A notice waits for a player who is away.
        hud.notice.take_if(|_| !hud.is_paused && self.noticed.elapsed() > NOTICE_TIME);
        hud.frame_ms = Some(hud.frame_ms.map_or(seconds * 1000.0, |ms| ms * 0.9 + seconds * 100.0));
        (hud.demo, hud.step_ms) = (self.session.demo(), self.session.recent_step_ms);
        self.screen.show(|picture| self.view.draw(&mut self.session.game, self.unstepped / DT, hud, picture));
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        self.session.step(self.controls.next_input())?;
        self.view.follow(&self.session.game);
        let open = || Sound::open().inspect_err(|why| platform::say(&format!("Playing without sound: {why}."))).ok();
        if !self.hud.is_paused
            && let Some(sound) = self.sound.get_or_insert_with(open)
        {
            sound.follow(&self.session.game);
        }
        if Saves::is_due(&self.session.game) {
            self.autosave_or_notify();
        }
        Ok(())
    }

    pub fn autosave(&mut self) -> Result<()> {
        if let Some(notice) = self.session.saves.autosave(&self.session.game)? {
            self.notify(notice);
        }
        Ok(())
    }

    pub fn autosave_or_notify(&mut self) {
        if let Err(error) = self.autosave() {
            self.notify(error.to_string());
        }
    }

    fn save(&mut self) {
        let notice = self.session.saves.save(&self.session.game);
        self.notify(notice);
    }

    fn load(&mut self) {
        let (game, notice) = self.session.saves.load();
        if let Some(game) = game {
            self.view = self.screen.view_of(&game);
            self.session.replace_game(game);
        }
        self.notify(notice);
    }

    fn notify(&mut self, notice: String) {
        platform::say(&notice);
        (self.hud.notice, self.noticed) = (Some(notice), Instant::now());
    }
}
