//! The game as a program.

use std::io::Write;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::Parser;
pub use voxel_sim::Files as Storage;
use winit::dpi::LogicalSize;
use winit::event_loop::EventLoop;
use winit::window::WindowAttributes;

use super::windowless;
use crate::Result;
use crate::arguments::Arguments;
use crate::role::Role;
use crate::session::Session;
use crate::window::{App, Ending};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Does what the command line says.
pub fn run() -> ExitCode {
    let Err(error) = obey(Arguments::parse()) else { return ExitCode::SUCCESS };
    say(&format!("error: {error}"));
    ExitCode::FAILURE
}

fn obey(mut arguments: Arguments) -> Result<()> {
    if arguments.serve.is_some() || arguments.join.is_some() {
        ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed))?;
    }
    let mut session = pollster::block_on(Session::open(&arguments))?;
    if arguments.headless || arguments.screenshot.is_some() {
        windowless::run(&mut session, &arguments)?;
        return conclude(session);
    }
    let ending;
    (session, ending) = play(session, &arguments)?;
    match ending {
        Ending::Failed(error) => return Err(error),
        Ending::Finished => {}
        Ending::Quit if !session.role.is_shared() => return Ok(()),
        Ending::Quit => {
            session.steps_left = Some(0);
            windowless::run(&mut session, &arguments)?;
        }
        Ending::NoScreen(reason) => {
            if session.role.is_shared() {
                say(&format!("The game cannot be shown: {reason}. Going on headless."));
            } else {
                say(&format!("The game cannot be shown: {reason}. Playing the demo headless instead."));
                (arguments.demo, arguments.world) = (true, None);
                session = pollster::block_on(Session::open(&arguments))?;
            }
            windowless::run(&mut session, &arguments)?;
        }
    }
    conclude(session)
}

/// A host sees its guests out and saves. Then the report is printed, whatever else went wrong.
fn conclude(mut session: Session) -> Result<()> {
    let mut saved = Ok(None);
    if let Role::Host(host) = &mut session.role {
        saved = session.saves.autosave(&session.game);
        host.close(&mut session.game)?;
    }
    print(&session.report())?;
    saved?.iter().for_each(|notice| say(notice));
    match session.farewell() {
        Some(farewell) if farewell.is_fault => return Err(farewell.reason.as_str().into()),
        Some(farewell) => say(&format!("The game is over: {}.", farewell.reason)),
        None => {}
    }
    Ok(())
}

fn play(session: Session, arguments: &Arguments) -> Result<(Session, Ending)> {
    // winit panics without this library, which a bare X server does not bring.
    #[cfg(target_os = "linux")]
    if std::env::var_os("DISPLAY").is_some() && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        return Ok((session, Ending::NoScreen("libxkbcommon-x11 is not installed".into())));
    }
    let Ok(events) = EventLoop::with_user_event().build() else {
        return Ok((session, Ending::NoScreen("there is no display".into())));
    };
    let mut ended = None;
    let mut app = App::new(session, arguments.clone(), &events, |session, why| ended = Some((session, why)));
    events.run_app(&mut app)?;
    drop(app);
    Ok(ended.ok_or("the window closed with no word")?)
}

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
