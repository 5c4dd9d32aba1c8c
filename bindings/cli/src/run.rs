//! `jostle run`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use jostle::{Dim, Dim2, Dim3};
use jostle_scene::Player;

use crate::{Outcome, console, input};

pub fn run(path: &str) -> Result<Outcome> {
    let bytes = input::read(path)?;
    match jostle_scene::dimension(path, &bytes)? {
        2 => play(Player::<Dim2>::new(path, &bytes, jostle_files::fetch)?),
        _ => play(Player::<Dim3>::new(path, &bytes, jostle_files::fetch)?),
    }
}

fn play<D: Dim>(mut player: Player<D>) -> Result<Outcome> {
    console::warn(player.take_warnings());
    let (mut out, mut outcome) = (BufWriter::new(io::stdout().lock()), Outcome::Clean);
    let written = player.try_for_each(|line| {
        if line.error.is_some() {
            outcome = Outcome::ScriptRefused;
        }
        writeln!(out, "{}", line.json)
    });
    console::unless_closed(written.and_then(|()| out.flush()))?;
    console::warn(player.take_warnings());
    Ok(outcome)
}
