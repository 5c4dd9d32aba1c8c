//! The game as a web page, with a canvas `#game` and a line of text `#status`.

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use voxel_sim::{Game, Options};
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

fn storage() -> Result<web_sys::Storage> {
    Ok(web_sys::window().and_then(|window| window.local_storage().ok()?).ok_or("this page may not store anything")?)
}

/// Saves are kept in the browser's local storage, with the path as the key.
pub fn save(game: &Game, path: &Path) -> Result<()> {
    Ok(storage()?.set_item(&path.to_string_lossy(), &game.save()).map_err(|_| "the browser's storage is full")?)
}

/// The game saved at `path`, if there is one.
pub fn load(path: &Path, options: Options) -> Result<Option<Game>> {
    let save = storage()?.get_item(&path.to_string_lossy()).map_err(|_| "the browser's storage cannot be read")?;
    Ok(save.map(|save| Game::load(&save, options)).transpose()?)
}
