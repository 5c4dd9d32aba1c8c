//! Playing with no window, and taking a screenshot at the end.

use std::path::Path;

use voxel_sim::{Game, Input};

use crate::Result;
use crate::arguments::Arguments;
use crate::draw::gpu::{Gpu, picture};
use crate::draw::{Hud, View};
use crate::session::Session;

/// Long enough for everything to settle on the ground.
const IDLE_STEPS: u32 = 60;

/// Plays to the end and returns the report.
pub fn run(mut arguments: Arguments) -> Result<String> {
    if !arguments.demo {
        arguments.steps.get_or_insert(IDLE_STEPS);
    }
    let mut session = Session::new(&arguments)?;
    match &arguments.screenshot {
        Some(path) => screenshot(&mut session, &arguments, path)?,
        None => play(&mut session, |_| {})?,
    }
    Ok(session.report())
}

fn play(session: &mut Session, mut after_step: impl FnMut(&Game)) -> Result<()> {
    while !session.is_over() {
        session.step(Input::default())?;
        after_step(&session.game);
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
