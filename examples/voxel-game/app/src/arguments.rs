//! The command line, which in a browser is the address's query.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use voxel_sim::{Options, Start};

const EXAMPLES: &str = "\
Examples:
  voxel-game --mode gallery --time 23          every type of block, by torchlight
  voxel-game --mode planet --third-person      the cube world and its moon
  voxel-game --mode night --mobs 500           a horde
  voxel-game --latency 400                     edits that wait for a slow host
  voxel-game --demo --headless                 a bot plays, and its counts are printed
  voxel-game --serve 7777 --world ours.json    host, and print the URL to join
  voxel-game --join ws://127.0.0.1:7777/KEY    play in that world

In the game, Tab lists the keys.";

/// A block game in which every collision goes through Jostle.
#[derive(Clone, Parser)]
#[command(name = "voxel-game", version, after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Arguments {
    /// Where to start
    #[arg(long, value_enum, default_value_t = Mode::Casual)]
    mode: Mode,
    /// Decides the terrain and every chance
    #[arg(long, value_name = "N", default_value_t = Options::default().seed)]
    seed: u64,
    /// How many cows, or at night how many monsters, up to 5000
    #[arg(long, value_name = "N")]
    mobs: Option<usize>,
    /// The hour to start at, from 0 to 24
    #[arg(long, value_name = "HOUR", value_parser = hour)]
    time: Option<f32>,
    /// How long the host takes to answer an edit
    #[arg(long, value_name = "MS", default_value_t = 0)]
    latency: u32,
    /// How many chunks to show on each side, from 1 to 24
    #[arg(long, value_name = "CHUNKS", default_value_t = Options::default().view_radius)]
    view_radius: i32,
    /// Degrees turned for each pixel of mouse motion
    #[arg(long, value_name = "DEGREES", default_value_t = Options::default().sensitivity)]
    sensitivity: f32,
    /// Continue the world in this file if there is one, and save it there while playing
    #[arg(long, value_name = "FILE", conflicts_with = "demo")]
    pub world: Option<PathBuf>,
    /// Host the game at a port on this computer, or at an address such as 0.0.0.0:7777; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "0", conflicts_with = "latency")]
    pub serve: Option<String>,
    /// Play in a host's world, at the URL that it printed
    #[arg(long, value_name = "URL", conflicts_with_all = ["serve", "world", "latency"])]
    pub join: Option<String>,
    /// Let a bot play, then print its counts as a line of JSON
    #[arg(long)]
    pub demo: bool,
    /// Run with no display or GPU, as fast as possible unless hosting or joining
    #[arg(long)]
    pub headless: bool,
    /// Draw the last step to a PNG file, with no window
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Stop after this many steps, at 60 a second [default: the whole demo, or 60 alone with no window]
    #[arg(long, value_name = "N")]
    pub steps: Option<u32>,
    /// The size of the window or the screenshot
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// Start with the camera behind the player
    #[arg(long)]
    pub third_person: bool,
    /// Start with the colliders and contacts drawn
    #[arg(long)]
    pub colliders: bool,
    /// Play no sound
    #[arg(long)]
    pub mute: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// A meadow with cows
    Casual,
    /// Survive the monsters until dawn
    Night,
    /// Every type of block
    Gallery,
    /// The cube world and its moon
    Planet,
    /// A small and a large dragon
    Dragons,
    /// The shore of a lake
    Lake,
}

impl Arguments {
    pub fn options(&self) -> Options {
        Options {
            seed: self.seed,
            start: match self.mode {
                Mode::Casual => Start::Casual,
                Mode::Night => Start::Night,
                Mode::Gallery => Start::Gallery,
                Mode::Planet => Start::Planet,
                Mode::Dragons => Start::Dragons,
                Mode::Lake => Start::Lake,
            },
            mobs: self.mobs,
            latency_ms: self.latency,
            time_of_day: self.time.map(|hour| hour / 24.0),
            view_radius: self.view_radius,
            sensitivity: self.sensitivity,
        }
    }
}

fn hour(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|hour| (0.0..=24.0).contains(hour)).ok_or("it must be an hour from 0 to 24, such as 18.5")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=4096).contains(side));
    let sides = text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("it must be a width and a height from 1 to 4096, such as 1280x720")
}
