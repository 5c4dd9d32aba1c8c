//! What the readers share: their result, their options, and the building of collision.

mod budget;
mod error;
mod files;
mod grid;
mod level;
mod options;
mod rules;
mod session;

use std::io;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

pub(crate) use budget::{Budget, Cost};
pub use error::ReadError;
pub(crate) use error::{Result, listed, quoted};
pub(crate) use files::{File, join};
pub(crate) use grid::GridBuilder;
pub use level::{Format, Layer, Level, Object, ObjectShape, Properties, Room};
pub use options::{Options, Select};
pub(crate) use rules::{Fallback, Scope};
pub(crate) use session::{Figure, Session};

impl Level {
    /// Reads a Tiled map or an LDtk project from bytes. The format is told from the content.
    ///
    /// `path` names the file in errors. `fetch` is asked once for each tileset, template or level file that it
    /// refers to, with forward slashes and joined to the folder of `path`. Images are never asked for.
    pub fn read(
        path: &str,
        bytes: &[u8],
        mut fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
        options: &Options,
    ) -> Result<Self, ReadError> {
        let mut session = Session::new(&mut fetch, options).map_err(|error| error.at(path, ""))?;
        let file = File::decode(path, bytes, &mut session.budget)?;
        let level = match Format::of(&file)? {
            #[cfg(feature = "tiled")]
            Format::Tiled => crate::tiled::read(&file, session),
            #[cfg(feature = "ldtk")]
            Format::Ldtk => crate::ldtk::read(&file, session),
            #[cfg(not(all(feature = "tiled", feature = "ldtk")))]
            format => {
                let feature = format!("{format:?}").to_lowercase();
                Err(ReadError::new(format!("reading it needs jostle-tilemap's feature `{feature}`")))
            }
        };
        level.map_err(|error| error.at(path, ""))
    }

    /// Reads a level, and the files that it refers to, from disk.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self, ReadError> {
        let name = path.as_ref().to_string_lossy();
        let bytes = files::from_disk(path.as_ref()).map_err(|error| ReadError::new(error.to_string()).at(&name, ""))?;
        Self::read(&name, &bytes, |path| files::from_disk(Path::new(path)), options)
    }
}

impl Format {
    /// The editor that wrote these bytes, for a tool that is given files of several kinds.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        Self::of(&File::decode("", bytes, &mut Budget::default()).ok()?).ok()
    }

    fn of(file: &File) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "a Tiled map or an LDtk project")]
        struct Keys {
            tilewidth: Option<IgnoredAny>,
            layers: Option<IgnoredAny>,
            object: Option<IgnoredAny>,
            levels: Option<IgnoredAny>,
            worlds: Option<IgnoredAny>,
            layer_instances: Option<IgnoredAny>,
        }

        let unknown = || ReadError::new("it is neither a Tiled map nor an LDtk project").at(&file.path, "");
        match file.text.trim_start().bytes().next() {
            Some(b'<') => return Ok(Self::Tiled),
            Some(b'{') => {}
            Some(_) => return Err(unknown()),
            None => return Err(ReadError::new("the file is empty").at(&file.path, "")),
        }
        let keys: Keys = serde_json::from_str(&file.text).map_err(|error| ReadError::json(&file.path, &error))?;
        let tiled = keys.tilewidth.or(keys.layers).or(keys.object).map(|_| Self::Tiled);
        let ldtk = keys.levels.or(keys.worlds).or(keys.layer_instances).map(|_| Self::Ldtk);
        ldtk.or(tiled).ok_or_else(unknown)
    }
}
