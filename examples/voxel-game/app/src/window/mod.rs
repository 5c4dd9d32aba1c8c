//! Opens a window or takes over a canvas, and passes its events on.

mod controls;
mod play;
mod pointer;
mod screen;

use std::time::Duration;

use voxel_sim::DT;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use crate::arguments::Arguments;
use crate::session::Session;
use crate::{Result, platform};
use play::Play;
use screen::Screen;

/// The event that ends the wait for a graphics device.
pub type Opened = Result<Screen, String>;

/// Why the window closed.
pub enum Ending {
    Quit,
    /// The demo or the given steps ran out, or a guest is out of the game.
    Finished,
    /// There is nothing to draw on. With the reason.
    NoScreen(String),
    Failed(crate::Error),
}

pub struct App<F> {
    arguments: Arguments,
    /// Until the screen is open.
    waiting: Option<Session>,
    /// Until the window has been asked for.
    proxy: Option<EventLoopProxy<Opened>>,
    play: Option<Play>,
    on_end: F,
}

impl<F: FnMut(Session, Ending)> App<F> {
    pub fn new(session: Session, arguments: Arguments, events: &EventLoop<Opened>, on_end: F) -> Self {
        Self { arguments, waiting: Some(session), proxy: Some(events.create_proxy()), play: None, on_end }
    }

    fn end(&mut self, events: &ActiveEventLoop, ending: Ending) {
        // A game that has failed may be half way through a step, and must not replace a good save.
        let saved = self.play.as_mut().filter(|_| !matches!(ending, Ending::Failed(_))).map_or(Ok(()), Play::autosave);
        if let Some(session) = self.play.take().map(|play| play.session).or(self.waiting.take()) {
            (self.on_end)(session, saved.map_or_else(Ending::Failed, |()| ending));
        }
        events.exit();
    }

    /// Does something to the game, and ends it if that fails or finishes it.
    fn with_play(&mut self, events: &ActiveEventLoop, act: impl FnOnce(&mut Play) -> Result<()>) {
        let Some(play) = &mut self.play else { return };
        match act(play) {
            Err(error) => self.end(events, Ending::Failed(error)),
            Ok(()) if play.session.is_over() => self.end(events, Ending::Finished),
            Ok(()) => {}
        }
    }
}

impl<F: FnMut(Session, Ending)> ApplicationHandler<Opened> for App<F> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(proxy) = self.proxy.take() else { return };
        let window = events.create_window(platform::window_attributes(&self.arguments));
        let display = events.owned_display_handle();
        platform::spawn(async move {
            let opened = match window {
                Ok(window) => Screen::open(window, display).await,
                Err(error) => Err(format!("no window would open ({error})")),
            };
            // It fails only if the loop has ended, when nobody is waiting.
            proxy.send_event(opened).ok();
        });
    }

    fn user_event(&mut self, events: &ActiveEventLoop, opened: Opened) {
        match opened {
            Ok(screen) => {
                self.play = self.waiting.take().map(|session| Play::new(session, self.arguments.clone(), screen))
            }
            Err(reason) => self.end(events, Ending::NoScreen(reason)),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => self.end(events, Ending::Quit),
            // A screen that fails to open destroys its window too, and its reason is still to come.
            WindowEvent::Destroyed if self.play.is_some() => self.end(events, Ending::Quit),
            event => self.with_play(events, |play| play.handle(event)),
        }
    }

    /// A hidden window is not asked to draw, and a shared game must go on all the same.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.play.as_ref().is_some_and(|play| play.session.role.is_shared()) {
            events.set_control_flow(ControlFlow::wait_duration(Duration::from_secs_f32(DT)));
            self.with_play(events, Play::catch_up);
        }
    }

    /// A browser is putting the page away, and may never bring it back.
    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.play.iter_mut().for_each(Play::autosave_or_notify);
    }

    /// A tab that is closed or reloaded gets no other warning.
    fn exiting(&mut self, events: &ActiveEventLoop) {
        self.suspended(events);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(play), DeviceEvent::MouseMotion { delta }) = (&mut self.play, event) {
            play.look(delta);
        }
    }
}
