//! What a web page gives the game. It has a canvas `#game` and a line of text `#status`.

use std::cell::Cell;
use std::io;
use std::path::Path;

use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::js_sys::Promise;
use web_sys::{Event, KeyboardEvent};
use winit::platform::web::WindowAttributesExtWebSys;
use winit::window::WindowAttributes;

use crate::arguments::Arguments;

thread_local! {
    static HAS_LOST_GRAPHICS: Cell<bool> = const { Cell::new(false) };
}

pub fn watch_page(window: &web_sys::Window) {
    // On the way down to the canvas, and so before winit has them.
    let listen = |kind, hear: fn(Event)| {
        let listener = Closure::<dyn Fn(Event)>::new(hear).into_js_value();
        window.add_event_listener_with_callback_and_bool(kind, listener.unchecked_ref(), true).ok();
    };
    listen("keydown", |event| {
        // winit cancels every key that it sees. Ctrl runs, so while playing it is the game's.
        let is_browsers = |key: &KeyboardEvent| {
            matches!(key.code().as_str(), "F11" | "F12") || (key.ctrl_key() || key.meta_key()) && !allows_pointer_lock()
        };
        if event.dyn_ref().is_some_and(is_browsers) {
            event.stop_propagation();
        }
    });
    listen("pointerlockchange", |_| {
        if allows_pointer_lock() && !has_lost_graphics() {
            show_status("");
        }
    });
    listen("webglcontextlost", |_| {
        HAS_LOST_GRAPHICS.set(true);
        show_status("The browser has taken the WebGL context away. F5 still saves; then reload the page.");
    });
}

pub fn document() -> Option<web_sys::Document> {
    web_sys::window()?.document()
}

pub fn show_status(text: &str) {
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

pub async fn wait_a_step() {
    let milliseconds = (voxel_sim::DT * 1000.0) as i32;
    let timer = Promise::new(&mut |wake, _| {
        if let Some(window) = web_sys::window() {
            window.set_timeout_with_callback_and_timeout_and_arguments_0(&wake, milliseconds).ok();
        }
    });
    wasm_bindgen_futures::JsFuture::from(timer).await.ok();
}

pub fn is_interrupted() -> bool {
    false
}

pub fn has_lost_graphics() -> bool {
    HAS_LOST_GRAPHICS.get()
}

/// Tells of something that stops the player from playing. It stays until the pointer is next locked.
pub fn warn(message: &str) {
    show_status(message);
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
