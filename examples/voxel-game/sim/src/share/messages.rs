//! What a host and its guests say to each other, in order and with nothing lost.
//!
//! A guest speaks JSON text: a [`Hello`], then [`FromGuest`]s. The host answers in postcard bytes, a [`Welcome`] and
//! then [`Update`]s, and ends with a [`Farewell`] in JSON. The first and the last are the same in every version.

use jostle::glam::{IVec3, Quat, Vec3};
use jostle_voxel::{Look, Reply, Request, Voxel, WalkerInput};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::input::Button;
use crate::mobs::MobView;
use crate::state::{FreeEdit, FreeId, Gravity, Mode, News, SlamView, SwordState, Tally};
use crate::{Command, Pose, Result};

/// It goes up with any change to these messages, to the landscape or to the way that players walk.
pub const VERSION: u32 = 1;
pub const MOST_COMMANDS: usize = 8;

#[derive(Serialize, Deserialize)]
pub struct Hello {
    pub version: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FromGuest {
    Move(Box<Move>),
    Leave,
}

/// One step of a guest's.
#[derive(Debug, Serialize, Deserialize)]
pub struct Move {
    pub keys: WalkerInput,
    pub yaw: f32,
    pub pitch: f32,
    pub aim: Vec3,
    pub slot: usize,
    pub buttons: [Button; 2],
    pub lowers_slam: bool,
    pub commands: Vec<Command>,
    pub edit: Option<Request>,
    pub free_edit: Option<FreeEdit>,
}

impl Move {
    pub fn validate(&self) -> Result<()> {
        let Self { keys, yaw, pitch, aim, commands, .. } = self;
        require(keys.movement.is_finite() && keys.facing.is_finite(), "the keys", "finite", keys)?;
        require(yaw.abs() <= 360.0 && pitch.abs() <= Look::MAX_PITCH, "the look", "within range", (yaw, pitch))?;
        require(aim.is_normalized(), "the aim", "of unit length", aim)?;
        require(commands.len() <= MOST_COMMANDS, "the number of commands", "at most 8", commands.len())?;
        require(!commands.iter().any(|command| command.is_personal()), "the commands", "for the host", commands)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Welcome {
    pub id: u32,
    pub seed: u64,
    /// Every block's name, in the order of their ids.
    pub blocks: Vec<String>,
    pub free_blocks: Vec<(FreeId, Pose, Voxel)>,
    pub feet: Vec3,
    pub yaw: f32,
    /// With every cell that has ever changed.
    pub update: Update,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Update {
    /// How many of the guest's moves the host has made, and the walker after the last.
    pub tick: u32,
    pub walker: Vec<u8>,
    pub frame: Quat,
    pub is_caught: bool,
    pub tally: Tally,
    pub message: Option<String>,
    pub mode: Mode,
    pub time_of_day: f32,
    pub planet: Option<PlanetView>,
    pub events: Events,
    pub players: Vec<PlayerView>,
    /// The cell that the mobs' positions count from.
    pub origin: IVec3,
    /// Those most in need of it, of the mobs that have changed.
    pub mobs: Vec<MobView>,
    /// The ids of the mobs that are no more, in order.
    pub gone: Vec<u32>,
}

/// What has happened since the last update.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Events {
    pub replies: Vec<Reply>,
    /// Never older than a reply's word of the same cell, so they are taken after the replies.
    pub cells: Vec<(IVec3, Voxel)>,
    pub news: Vec<News>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PlanetView {
    pub centre: Vec3,
    pub gravity: Gravity,
    pub moon_angle: f32,
}

/// What a guest is told of another player.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PlayerView {
    pub id: u32,
    pub feet: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    /// Unless it is upright.
    pub frame: Option<Quat>,
    pub flying: bool,
    pub sneaking: bool,
    pub slot: usize,
    pub sword: SwordState,
    pub slam: Option<SlamView>,
}

/// Why a guest is no longer in the game, or was never let in.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Parting {
    /// The guest chose to.
    #[error("left the game")]
    Left,
    /// The host chose to.
    #[error("the host has ended the game")]
    HostEnded,
    /// The guest speaks this other version.
    #[error("the guest speaks version {0} and the host version {VERSION}: use the same release of the game on both")]
    Version(u32),
    /// There is no room.
    #[error("the game is full")]
    Full,
    /// A message could not be understood, for this reason.
    #[error("the guest sent a malformed message: {0}")]
    Malformed(String),
    /// A message was longer than any that the game sends.
    #[error("the guest sent an oversized message")]
    Oversized,
    /// Messages came faster than steps do.
    #[error("the guest sent messages too frequently")]
    TooFrequent,
    /// The guest stopped sending or reading.
    #[error("the guest stalled for too long")]
    Stalled,
    /// The connection ended with no word.
    #[error("the guest's connection was lost")]
    Vanished,
}

impl Parting {
    /// For a cause that may quote the message, which is cut short and made safe to print.
    pub fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(printable(&cause.to_string()))
    }
}

/// The host's last message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Farewell {
    /// Why, in words for the player.
    pub reason: String,
    /// Whether something went wrong.
    pub is_fault: bool,
}

impl Farewell {
    /// The message that tells a guest of a parting.
    pub fn write(parting: &Parting) -> String {
        let is_fault = !matches!(parting, Parting::Left | Parting::HostEnded);
        to_text(&Self { reason: parting.to_string(), is_fault })
    }

    /// Reads that message.
    pub fn read(text: &str) -> Self {
        match serde_json::from_str(text) {
            Ok(Self { reason, is_fault }) => Self { reason: printable(&reason), is_fault },
            Err(_) => Self { reason: "that address is not a host of this game".into(), is_fault: true },
        }
    }
}

/// Text from the other side, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_control()).take(200).collect()
}

pub fn to_text(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("no message holds a map")
}

pub fn to_bytes(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("a mob's death is sent as its id")
}

pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    Ok(postcard::from_bytes(bytes).map_err(|cause| jostle::Error::invalid("the host's message", "whole", cause))?)
}
