//! Playing with no window, and taking a screenshot at the end.

use std::path::Path;
use std::time::{Duration, Instant};

use voxel_sim::{DT, Game, Input};

use crate::arguments::Arguments;
use crate::draw::gpu::{Gpu, picture};
use crate::draw::{Hud, View};
use crate::role::Role;
use crate::saves::Saves;
use crate::session::Session;
use crate::{Result, platform};

/// Long enough for everything to settle on the ground.
const IDLE_STEPS: u32 = 60;
/// A shared game that has fallen further behind than this lets the time go.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(1);

/// Plays to the end.
pub fn run(session: &mut Session, arguments: &Arguments) -> Result<()> {
    let is_open_ended = session.role.is_shared() && arguments.screenshot.is_none();
    if !arguments.demo && !is_open_ended {
        session.steps_left.get_or_insert(IDLE_STEPS);
    }
    if !arguments.demo && is_open_ended && !session.is_over() && matches!(session.role, Role::Host(_)) {
        session.game.withdraw_player()?;
        if arguments.world.is_none() {
            platform::say("What is built here will not be saved. To keep it, host with --world FILE.");
        }
    }
    match &arguments.screenshot {
        Some(path) => screenshot(session, arguments, path),
        None => play(session, |_| {}),
    }
}

fn play(session: &mut Session, mut after_step: impl FnMut(&Game)) -> Result<()> {
    let mut due = Instant::now();
    while !session.is_over() {
        session.step(Input::default())?;
        after_step(&session.game);
        if !session.role.is_shared() {
            continue;
        }
        if Saves::is_due(&session.game) {
            let notice = session.saves.autosave(&session.game).unwrap_or_else(|error| Some(error.to_string()));
            notice.iter().for_each(|notice| platform::say(notice));
        }
        due = if due.elapsed() > LONGEST_CATCH_UP { Instant::now() } else { due + Duration::from_secs_f32(DT) };
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    Ok(())
}

fn screenshot(session: &mut Session, arguments: &Arguments, path: &Path) -> Result<()> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let gpu =
        pollster::block_on(Gpu::open(&instance, None)).map_err(|why| format!("cannot take a screenshot: {why}"))?;
    let mut view = View::new(&gpu, picture::FORMAT, 4, &session.game);
    play(session, |game| view.follow(game))?;
    let hud = Hud {
        shows_colliders: arguments.colliders,
        demo: session.demo(),
        step_ms: session.recent_step_ms,
        ..Hud::default()
    };
    let pixels = picture::capture(&gpu, arguments.size, |picture| view.draw(&mut session.game, 1.0, &hud, picture))?;

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, arguments.size[0], arguments.size[1]);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(std::fs::write(path, file).map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}
