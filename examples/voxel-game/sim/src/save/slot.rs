//! A named place for a save, which never loses a build that this game has not seen.

use std::fmt::{self, Display};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use super::{Save, json};
use crate::{Error, Game, Options, Result};

/// Where saves are kept: files, or a browser's storage.
pub trait Storage {
    /// What is kept under a name. If nothing is, the error is [`io::ErrorKind::NotFound`].
    fn read(&self, name: &Path) -> io::Result<Vec<u8>>;

    /// Replaces it whole, or not at all.
    fn write(&self, name: &Path, bytes: &[u8]) -> io::Result<()>;
}

/// What came of saving. It displays as a message for the player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Saved {
    /// It is saved under this name.
    As(PathBuf),
    /// It is saved, and the unknown save that was in its place has moved to this name.
    Displacing(PathBuf),
    /// An unknown save is in its place, so it is saved under this other name.
    Beside(PathBuf),
    /// It is not saved, since an unknown save has this name.
    NotOver(PathBuf),
}

impl Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::As(name) => write!(f, "Saved {}", name.display()),
            Self::Displacing(name) => write!(f, "Saved. The other save is kept as {}", name.display()),
            Self::Beside(name) => write!(f, "Another game has saved this world. Yours is kept as {}", name.display()),
            Self::NotOver(name) => {
                write!(f, "Not saved: {} holds another save. F9 loads it, and F5 twice replaces it", name.display())
            }
        }
    }
}

/// Hashes that tell saves apart.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stamp {
    bytes: u64,
    /// Of the seed and the blocks alone. A damaged save has none.
    build: Option<u64>,
}

impl Stamp {
    fn of(bytes: &[u8]) -> Self {
        let save = str::from_utf8(bytes).ok().and_then(|text| Save::parse(text).ok());
        Self { bytes: hash(bytes), build: save.as_ref().map(build_of) }
    }
}

fn build_of(save: &Save) -> u64 {
    hash(json(&(save.seed, &save.blocks, &save.free_blocks)).as_bytes())
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    hasher.finish()
}

/// One game's use of a name in a [`Storage`].
///
/// A save that it has neither loaded nor written is unknown: one from an earlier run, from another tab, or a damaged
/// one. That is never overwritten. Its own last build is kept under the name with `.previous` added.
#[derive(Debug)]
pub struct SaveSlot<S> {
    storage: S,
    name: PathBuf,
    /// What it last loaded or wrote.
    known: Option<Stamp>,
    /// The unknown save that the player has been told of on asking to save.
    warned_of: Option<Stamp>,
    /// Where it saves while an unknown save has its name.
    spare: Option<PathBuf>,
}

impl<S: Storage> SaveSlot<S> {
    /// Reads and writes nothing yet.
    pub fn new(storage: S, name: impl Into<PathBuf>) -> Self {
        Self { storage, name: name.into(), known: None, warned_of: None, spare: None }
    }

    /// Its name.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Whether there is a save that it has neither loaded nor written.
    pub fn holds_unknown_save(&self) -> bool {
        self.known.is_none() && self.storage.read(&self.name).is_ok()
    }

    /// The saved game, if there is one.
    pub fn load(&mut self, options: Options) -> Result<Option<Game>> {
        let Some(bytes) = self.read(&self.name)? else { return Ok(None) };
        (self.known, self.warned_of) = (None, None);
        let game = load_from(&self.name, &bytes, options)?;
        (self.known, self.spare) = (Some(Stamp::of(&bytes)), None);
        Ok(Some(game))
    }

    /// Saves because the player asked. An unknown save moves to a numbered name, and only at the second asking.
    pub fn save(&mut self, game: &Game) -> Result<Saved> {
        let (save, stored) = (game.to_save(), self.stored()?);
        let Some((bytes, stamp)) = stored.as_ref().filter(|(_, stamp)| !self.knows_build(*stamp)) else {
            return self.replace(&save, stored);
        };
        if self.warned_of.replace(*stamp) != Some(*stamp) {
            return Ok(Saved::NotOver(self.name.clone()));
        }
        let kept = self.unused_name()?;
        self.write(&kept, bytes)?;
        self.replace(&save, None)?;
        Ok(Saved::Displacing(kept))
    }

    /// Saves unasked. An unknown save stays in place, and what has been built here goes to a numbered name.
    pub fn autosave(&mut self, game: &Game) -> Result<Saved> {
        let (save, stored) = (game.to_save(), self.stored()?);
        let has_built = match self.known {
            Some(known) => known.build != Some(build_of(&save)),
            None => !(save.blocks.is_empty() && save.free_blocks.is_empty()),
        };
        match stored {
            Some((_, stamp)) if Some(stamp) != self.known && !has_built => Ok(Saved::NotOver(self.name.clone())),
            Some((_, stamp)) if !self.knows_build(stamp) => {
                let spare = self.spare.clone().map_or_else(|| self.unused_name(), Ok)?;
                self.write(&spare, json(&save).as_bytes())?;
                Ok(Saved::Beside(self.spare.insert(spare).clone()))
            }
            _ => self.replace(&save, stored),
        }
    }

    /// Another tab that has only walked about has changed nothing worth keeping.
    fn knows_build(&self, stamp: Stamp) -> bool {
        self.known.is_some_and(|known| known.build == stamp.build)
    }

    fn replace(&mut self, save: &Save, stored: Option<(Vec<u8>, Stamp)>) -> Result<Saved> {
        let (text, previous) = (json(save), self.with_suffix("previous"));
        let stamp = Stamp { bytes: hash(text.as_bytes()), build: Some(build_of(save)) };
        match self.storage.write(&self.name, text.as_bytes()) {
            // Where there is room for only one, the new save matters more than the previous.
            Err(full) if full.kind() == io::ErrorKind::StorageFull => {
                self.write(&previous, b"")?;
                self.write(&self.name, text.as_bytes())?;
            }
            written => written.map_err(at_path(&self.name))?,
        }
        (self.known, self.warned_of) = (Some(stamp), None);
        if let Some((bytes, _)) = stored.filter(|(_, old)| old.build != stamp.build) {
            // The world is saved, whether or not its previous state can be kept too.
            self.write(&previous, &bytes).ok();
        }
        Ok(Saved::As(self.name.clone()))
    }

    fn stored(&self) -> Result<Option<(Vec<u8>, Stamp)>> {
        Ok(self.read(&self.name)?.map(|bytes| {
            let stamp = self.known.filter(|known| known.bytes == hash(&bytes)).unwrap_or_else(|| Stamp::of(&bytes));
            (bytes, stamp)
        }))
    }

    fn unused_name(&self) -> Result<PathBuf> {
        let mut number = 1;
        while self.read(&self.with_suffix(number))?.is_some() {
            number += 1;
        }
        Ok(self.with_suffix(number))
    }

    fn with_suffix(&self, suffix: impl Display) -> PathBuf {
        let mut name = self.name.clone().into_os_string();
        name.push(format!(".{suffix}"));
        name.into()
    }

    fn read(&self, name: &Path) -> Result<Option<Vec<u8>>> {
        match self.storage.read(name) {
            Err(absent) if absent.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(at_path(name)),
        }
    }

    fn write(&self, name: &Path, bytes: &[u8]) -> Result<()> {
        self.storage.write(name, bytes).map_err(at_path(name))
    }
}

pub(super) fn at_path(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::File { path: path.into(), cause }
}

/// [`Game::load`], with the save's name in its errors.
pub(super) fn load_from(name: &Path, bytes: &[u8], options: Options) -> Result<Game> {
    let text = str::from_utf8(bytes).map_err(|cause| Error::Save(format!("it must be UTF-8: {cause}")));
    text.and_then(|text| Game::load(text, options)).map_err(|error| match error {
        Error::Save(cause) => Error::Save(format!("{}: {cause}", name.display())),
        other => other,
    })
}
