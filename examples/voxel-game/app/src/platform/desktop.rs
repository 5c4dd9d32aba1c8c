//! The game as a program.

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
pub use voxel_sim::Files as Storage;
use winit::dpi::LogicalSize;
use winit::event_loop::EventLoop;
use winit::window::WindowAttributes;

use super::windowless;
use crate::Result;
use crate::arguments::Arguments;
use crate::session::Session;
use crate::window::{App, Ending};

/// Does what the command line says.
pub fn run() -> ExitCode {
    let Err(error) = obey(Arguments::parse()) else { return ExitCode::SUCCESS };
    say(&format!("error: {error}"));
    ExitCode::FAILURE
}

fn obey(mut arguments: Arguments) -> Result<()> {
    let report = if arguments.headless || arguments.screenshot.is_some() {
        windowless::run(arguments)?
    } else {
        match play(&arguments)? {
            Ending::Quit => return Ok(()),
            Ending::Finished(report) => report,
            Ending::Failed(error) => return Err(error),
            Ending::NoScreen(reason) => {
                say(&format!("The game cannot be shown: {reason}. Playing the demo headless instead."));
                (arguments.demo, arguments.world) = (true, None);
                windowless::run(arguments)?
            }
        }
    };
    Ok(writeln!(std::io::stdout(), "{report}")?)
}

fn play(arguments: &Arguments) -> Result<Ending> {
    let session = Session::new(arguments)?;
    // winit panics without this library, which a bare X server does not bring.
    #[cfg(target_os = "linux")]
    if std::env::var_os("DISPLAY").is_some() && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        return Ok(Ending::NoScreen("libxkbcommon-x11 is not installed".into()));
    }
    let Ok(events) = EventLoop::with_user_event().build() else {
        return Ok(Ending::NoScreen("there is no display".into()));
    };
    let mut ending = Ending::Quit;
    let mut app = App::new(session, arguments.clone(), &events, |why| ending = why);
    events.run_app(&mut app)?;
    drop(app);
    Ok(ending)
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

pub fn say(message: &str) {
    // With nobody listening, the game goes on.
    writeln!(std::io::stderr(), "{message}").ok();
}
