//! The game as a program.

use std::process::ExitCode;

use clap::Parser;
use winit::event_loop::EventLoop;

use super::windowless;
use crate::Result;
use crate::arguments::Arguments;
use crate::platform::{catch_interrupts, print, say};
use crate::role::Role;
use crate::session::Session;
use crate::window::{App, Ending};

/// Does what the command line says.
pub fn run() -> ExitCode {
    let Err(error) = obey(Arguments::parse()) else { return ExitCode::SUCCESS };
    say(&format!("error: {error}"));
    ExitCode::FAILURE
}

fn obey(mut arguments: Arguments) -> Result<()> {
    if arguments.serve.is_some() || arguments.join.is_some() {
        catch_interrupts()?;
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
