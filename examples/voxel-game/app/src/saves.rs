//! When the game is saved, and what the player is told.

use voxel_sim::{Game, Options, SaveSlot, Saved};

use crate::Result;
use crate::arguments::Arguments;
use crate::platform::Storage;

const STEPS_PER_AUTOSAVE: u32 = 60 * 30;

/// Where F5 saves when no world was named.
const QUICK_SAVE: &str = "voxel-world.json";

pub struct Saves {
    slot: SaveSlot<Storage>,
    options: Options,
    /// Whether a world was named, and so is kept saved.
    is_automatic: bool,
    /// The game's step at the last autosave.
    autosaved_at: Option<u32>,
}

impl Saves {
    pub fn new(arguments: &Arguments) -> Self {
        Self {
            slot: SaveSlot::new(Storage, arguments.world.as_deref().unwrap_or(QUICK_SAVE.as_ref())),
            options: arguments.options(),
            is_automatic: arguments.world.is_some(),
            autosaved_at: None,
        }
    }

    /// The named world if it exists, or else a new one.
    pub fn open(&mut self) -> Result<Game> {
        let saved = if self.is_automatic { self.slot.load(self.options)? } else { None };
        self.autosaved_at = saved.as_ref().map(|_| 0);
        Ok(saved.map_or_else(|| Game::new(self.options), Ok)?)
    }

    /// What to tell a player whose earlier save has not been loaded.
    pub fn offer(&self) -> Option<String> {
        self.slot.holds_unknown_save().then(|| format!("F9 continues your saved world, {}", self.slot.name().display()))
    }

    /// Saves as the player asked, and says how it went.
    pub fn save(&mut self, game: &Game) -> String {
        self.slot.save(game).map_or_else(|error| format!("Not saved: {error}"), |saved| saved.to_string())
    }

    /// Loads as the player asked, and says how it went.
    pub fn load(&mut self) -> (Option<Game>, String) {
        // The hour on the command line is only the one to start at.
        let loaded = self.slot.load(Options { time_of_day: None, ..self.options });
        let name = self.slot.name().display();
        match loaded {
            Ok(Some(game)) => {
                self.autosaved_at = Some(0);
                (Some(game), format!("Loaded {name}"))
            }
            Ok(None) => (None, format!("There is no {name} yet: F5 saves")),
            Err(error) => (None, format!("Not loaded: {error}")),
        }
    }

    /// Saves a named world that has been played since it was last saved. Returns what the player should know of it.
    pub fn autosave(&mut self, game: &Game) -> Result<Option<String>> {
        let step = Some(game.tally().steps);
        if !self.is_automatic || self.autosaved_at == step {
            return Ok(None);
        }
        let saved = self.slot.autosave(game).map_err(|error| format!("Not saved: {error}"))?;
        self.autosaved_at = step;
        Ok((!matches!(saved, Saved::As(_))).then(|| saved.to_string()))
    }

    /// Whether the step just made is one after which to autosave.
    pub fn is_due(game: &Game) -> bool {
        game.tally().steps.is_multiple_of(STEPS_PER_AUTOSAVE)
    }
}
