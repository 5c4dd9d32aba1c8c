//! `jostle draw`.

mod depth;
mod facets;
mod files;
mod flat;
mod paint;
mod solid;
mod subject;
mod svg;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use jostle::{Dim, Dim2, Dim3};
use jostle_files::file_name;
use jostle_scene::Player;

use self::subject::Subject;
use crate::choices::Choices;
use crate::input::Input;
use crate::{Outcome, console};

/// Past this many bodies, a scene's names are left out: they are a crowd's numbers.
const MOST_NAMED: usize = 60;

#[derive(Args)]
#[command(next_help_heading = "The picture")]
pub struct Look {
    /// In pixels
    #[arg(long, default_value_t = 1200, value_parser = clap::value_parser!(u16).range(200..))]
    width: u16,
    /// Which way y points in 2D [default: down with a Tiled or LDtk file, else up]
    #[arg(long, value_name = "WAY")]
    y: Option<Way>,
    /// Where the eye is in 3D: degrees round from +z toward +x, and above level
    #[arg(long, value_name = "ROUND,ABOVE", default_value = "30,32", value_parser = view, allow_hyphen_values = true)]
    view: [f32; 2],
    /// Leave out a mesh's faces that turn away, to see into rooms and tunnels
    #[arg(long)]
    cutaway: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Way {
    Up,
    Down,
}

fn view(text: &str) -> Result<[f32; 2], &'static str> {
    let angles = text.split_once(',').map(|(round, above)| [round, above].map(|angle| angle.trim().parse::<f32>()));
    match angles {
        Some([Ok(round), Ok(above)]) if round.is_finite() && above.abs() <= 90.0 => Ok([round, above]),
        _ => Err("expected two numbers, the second from -90 to 90, such as 30,32"),
    }
}

pub fn draw(path: &str, output: Option<&Path>, look: &Look, choices: &Choices) -> Result<Outcome> {
    let output = output.filter(|&output| output != Path::new("-"));
    let same =
        |output: &Path| output.canonicalize().is_ok_and(|to| Path::new(path).canonicalize().is_ok_and(|p| p == to));
    ensure!(!output.is_some_and(same), "{path}: the picture would overwrite the file that it shows");

    let mut outcome = Outcome::Clean;
    let picture = match Input::open(path, choices)? {
        Input::Scene { bytes, dim: 2 } => look.flat(path, scene(path, &bytes, &mut outcome)?),
        Input::Scene { bytes, .. } => look.solid(path, scene(path, &bytes, &mut outcome)?),
        Input::Level { level, bytes } => {
            files::level(&level, path, &bytes, choices).and_then(|subject| look.flat(path, subject))
        }
        Input::Model(_, model) => files::model(&model, choices.form).and_then(|s| look.solid(path, s)),
        Input::Vox(file) => files::vox(&file).and_then(|subject| look.solid(path, subject)),
        Input::Blocks(blocks, _) => files::blocks(&blocks).and_then(|subject| look.solid(path, subject)),
    };
    let picture = picture.context(path.to_owned())?;
    match output {
        Some(output) => std::fs::write(output, picture).context(output.display().to_string())?,
        None => console::print(&picture)?,
    }
    Ok(outcome)
}

fn scene<D: Dim>(path: &str, bytes: &[u8], outcome: &mut Outcome) -> Result<Subject<D>> {
    let mut player = Player::<D>::new(path, bytes, jostle_files::fetch)?;
    player.keep_trails();
    for refusal in player.finish() {
        console::complain("error", refusal);
        *outcome = Outcome::ScriptRefused;
    }
    console::warn(player.take_warnings());
    let world = player.world().clone();
    let names = world.bodies().map(|body| (body, player.name(body).into_owned()));
    Ok(Subject {
        names: names.filter(|(_, name)| !name.starts_with('#') && world.body_count() <= MOST_NAMED).collect(),
        trails: player.trails().map(|(body, trail)| (body, trail.to_vec())).collect(),
        y_is_down: player.y_is_down(),
        world,
        ..Subject::default()
    })
}

impl Look {
    fn flat(&self, path: &str, mut subject: Subject<Dim2>) -> Result<String> {
        subject.y_is_down = self.y.map_or(subject.y_is_down, |way| way == Way::Down);
        let note = if subject.y_is_down { "y down" } else { "y up" };
        Ok(flat::draw(&subject, self)?.finish(file_name(path), note))
    }

    fn solid(&self, path: &str, subject: Subject<Dim3>) -> Result<String> {
        Ok(solid::draw(&subject, self)?.finish(file_name(path), "y up"))
    }
}
