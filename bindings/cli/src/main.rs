//! The `jostle` command: runs scenes, and draws and inspects scenes, levels and models.

mod choices;
mod console;
mod draw;
mod file_type;
mod input;
mod inspect;
mod run;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::choices::Choices;

/// Try the Jostle collision engine on scenes, levels and models.
#[derive(Parser)]
#[command(name = "jostle", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Files: scenes, Tiled maps and worlds, LDtk projects, MagicaVoxel .vox, block tables, registries and models, OBJ, glTF
and FBX. `-` is standard input.

Exit status: 0; 1 if a command of a scene's script was refused; 2 for a file or an option that cannot be used.";

#[derive(Subcommand)]
enum Command {
    /// Play a scene, printing a line of JSON for each step or query
    Run {
        /// The scene file
        scene: String,
    },
    /// Draw a scene as it ends, with paths and contacts, or the collision of a level or model, as SVG
    Draw {
        /// A scene, level or model
        file: String,
        /// Where to write the picture [default: standard output]
        #[arg(short, long, value_name = "OUT.svg")]
        output: Option<PathBuf>,
        #[command(flatten)]
        look: draw::Look,
        #[command(flatten)]
        choices: Choices,
    },
    /// Say what a scene, level or model holds
    Inspect {
        /// A scene, level or model
        file: String,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        choices: Choices,
    },
}

/// How a command that ran to its end went.
#[derive(Clone, Copy)]
enum Outcome {
    Clean = 0,
    ScriptRefused = 1,
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run { scene } => run::run(&scene),
        Command::Draw { file, output, look, choices } => draw::draw(&file, output.as_deref(), &look, &choices),
        Command::Inspect { file, json, choices } => inspect::facts(&file, &choices).and_then(|facts| {
            console::print(&if json { serde_json::to_string(&facts)? + "\n" } else { facts.to_string() })?;
            Ok(Outcome::Clean)
        }),
    };
    ExitCode::from(outcome.map_or_else(
        |error| {
            console::complain("error", format_args!("{error:#}"));
            2
        },
        |outcome| outcome as u8,
    ))
}
