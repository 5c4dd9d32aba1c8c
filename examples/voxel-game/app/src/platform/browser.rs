//! The game as a web page, with a canvas `#game` and a line of text `#status`.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use wasm_bindgen::JsCast;
use winit::event_loop::EventLoop;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::WindowAttributes;

use crate::Result;
use crate::arguments::Arguments;
use crate::session::Session;
use crate::window::{App, Ending};

/// Starts the game as the page's address says: `?mode=night&mobs=50` is `--mode night --mobs 50`.
pub fn run() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| show_status(&format!("The game stopped: {panic}"))));
    let Err(error) = start() else { return ExitCode::SUCCESS };
    show_status(&error.to_string());
    ExitCode::FAILURE
}

fn start() -> Result<()> {
    let query = web_sys::window().and_then(|window| window.location().search().ok()).unwrap_or_default();
    let flags = query.split(['?', '&']).filter(|flag| !flag.is_empty()).map(|flag| format!("--{flag}"));
    let arguments = Arguments::try_parse_from(["voxel-game".into()].into_iter().chain(flags))?;
    let events = EventLoop::with_user_event().build()?;
    let app = App::new(Session::new(&arguments)?, arguments, &events, |ending| match ending {
        Ending::Quit => {}
        Ending::Finished(report) => show_status(&report),
        Ending::NoScreen(reason) => show_status(&format!("The game needs WebGL2: {reason}.")),
        Ending::Failed(error) => show_status(&format!("The game stopped: {error}")),
    });
    show_status("");
    events.spawn_app(app);
    Ok(())
}

fn document() -> Option<web_sys::Document> {
    web_sys::window()?.document()
}

fn show_status(text: &str) {
    if let Some(status) = document().and_then(|document| document.get_element_by_id("status")) {
        status.set_text_content(Some(text));
    }
}

pub fn window_attributes(_: &Arguments) -> WindowAttributes {
    let canvas = document().and_then(|document| document.get_element_by_id("game")?.dyn_into().ok());
    WindowAttributes::default().with_title("Jostle").with_canvas(canvas)
}

pub fn spawn(task: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(task);
}

/// A browser grants the lock some time after it is asked, or not at all, and can end it.
pub fn allows_pointer_lock() -> bool {
    document().is_some_and(|document| document.pointer_lock_element().is_some())
}

pub fn say(message: &str) {
    web_sys::console::info_1(&message.into());
}

/// The browser's local storage, with a save's name as the key.
pub struct Storage;

fn local_storage() -> io::Result<web_sys::Storage> {
    let storage = web_sys::window().and_then(|window| window.local_storage().ok()?);
    storage.ok_or_else(|| io::Error::other("this page may not store anything"))
}

impl voxel_sim::Storage for Storage {
    fn read(&self, name: &Path) -> io::Result<Vec<u8>> {
        let text = local_storage()?.get_item(&name.to_string_lossy());
        let text = text.map_err(|_| io::Error::other("the browser's storage cannot be read"))?;
        Ok(text.ok_or(io::ErrorKind::NotFound)?.into_bytes())
    }

    fn write(&self, name: &Path, bytes: &[u8]) -> io::Result<()> {
        let written = local_storage()?.set_item(&name.to_string_lossy(), &String::from_utf8_lossy(bytes));
        written.map_err(|_| io::Error::new(io::ErrorKind::StorageFull, "the browser's storage is full"))
    }
}
