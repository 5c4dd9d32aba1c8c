//! Opens a window or takes over a canvas, and passes its events on.

mod controls;
mod play;
mod pointer;
mod screen;

use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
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
    /// The demo or the given steps ran out. With the report.
    Finished(String),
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

impl<F: FnMut(Ending)> App<F> {
    pub fn new(session: Session, arguments: Arguments, events: &EventLoop<Opened>, on_end: F) -> Self {
        Self { arguments, waiting: Some(session), proxy: Some(events.create_proxy()), play: None, on_end }
    }

    fn end(&mut self, events: &ActiveEventLoop, ending: Ending) {
        // A game that has failed may be half way through a step, and must not replace a good save.
        let play = self.play.take().filter(|_| !matches!(ending, Ending::Failed(_)));
        let saved = play.map_or(Ok(()), |mut play| play.autosave());
        (self.on_end)(saved.map_or_else(Ending::Failed, |()| ending));
        events.exit();
    }
}

impl<F: FnMut(Ending)> ApplicationHandler<Opened> for App<F> {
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
        let Some(play) = &mut self.play else { return };
        let ending = match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => Ending::Quit,
            event => match play.handle(event) {
                Err(error) => Ending::Failed(error),
                Ok(()) if play.session.is_over() => Ending::Finished(play.session.report()),
                Ok(()) => return,
            },
        };
        self.end(events, ending);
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
