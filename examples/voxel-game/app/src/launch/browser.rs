//! The game as a web page.

use std::process::ExitCode;

use winit::event_loop::EventLoop;
use winit::platform::web::EventLoopExtWebSys;

use crate::platform::{document, show_status, spawn, watch_page};
use crate::session::Session;
use crate::window::{App, Ending};
use crate::{Result, query};

/// Starts the game as the page's address says.
pub fn run() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| show_status(&format!("The game stopped: {panic}"))));
    spawn(async { start().await.unwrap_or_else(|error| show_status(&error.to_string())) });
    ExitCode::SUCCESS
}

async fn start() -> Result<()> {
    let window = web_sys::window().ok_or("the game needs a page")?;
    let arguments = query::parse(&window.location().search().unwrap_or_default())?;
    let session = Session::open(&arguments).await?;
    let (events, is_scripted) = (EventLoop::with_user_event().build()?, arguments.demo || arguments.steps.is_some());
    let app = App::new(session, arguments, &events, move |session, ending| {
        document().iter().for_each(web_sys::Document::exit_pointer_lock);
        let report = if is_scripted { session.report() } else { String::new() };
        match (ending, session.farewell()) {
            (Ending::Quit, _) => {}
            (Ending::Finished, None) => show_status(&report),
            (Ending::Finished, Some(farewell)) => {
                show_status(&format!("The game is over: {}. Reload to join again.\n{report}", farewell.reason))
            }
            (Ending::NoScreen(reason), _) => show_status(&format!("The game needs WebGL2: {reason}.")),
            (Ending::Failed(error), _) => show_status(&format!("The game stopped: {error}")),
        }
    });
    let matches = |query| window.match_media(query).ok().flatten().is_some_and(|list| list.matches());
    let has_only_touch = matches("(any-pointer: coarse)") && !matches("(any-pointer: fine)");
    show_status(if has_only_touch { "The game needs a keyboard and a mouse: it has no touch controls." } else { "" });
    watch_page(&window);
    events.spawn_app(app);
    Ok(())
}
