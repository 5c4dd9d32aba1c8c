//! Reading a level: tells the format, and hands the file to its reader.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::limits;
use crate::read::{Budget, File, Format, Level, Options, Plan, ReadError, Result, Session};

impl Level {
    /// Reads a Tiled map or world, or an LDtk project, from bytes. The format is told from the content.
    ///
    /// `path` names the file in errors. `fetch` is asked once for each tileset, template or level file that it
    /// refers to, with forward slashes and joined to the folder of `path`. Images are never asked for. For a world
    /// with patterns it is asked for the folder, ending in `/`, and gives the names in it, one to a line.
    pub fn read(
        path: &str,
        bytes: &[u8],
        mut fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
        options: &Options,
    ) -> Result<Self, ReadError> {
        // Conventions may read the level twice: once to see it whole, and again with what that showed.
        let mut fetched = HashMap::<String, Vec<u8>>::new();
        let mut fetch = |path: &str| match fetched.get(path) {
            Some(bytes) => Ok(bytes.clone()),
            None if options.conventions => {
                fetch(path).inspect(|bytes| drop(fetched.insert(path.into(), bytes.clone())))
            }
            None => fetch(path),
        };
        let mut read = |plan: &Plan| {
            let mut session = Session::new(&mut fetch, options, plan)?;
            let level = read_file(&File::decode(path, bytes, &mut session.budget)?, &mut session)?;
            let next = if plan.is_empty() { session.plan(&level) } else { Plan::new() };
            Ok((session.finish(level), next))
        };
        let level =
            read(&Plan::new()).and_then(|(level, plan)| Ok(if plan.is_empty() { level } else { read(&plan)?.0 }));
        level.map_err(|error: ReadError| error.at(path, ""))
    }

    /// Reads a level, and the files that it refers to, from disk.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self, ReadError> {
        let name = path.as_ref().to_string_lossy();
        let from_disk = |path: &Path| jostle_files::read_at_most(path, limits::FILE_BYTES);
        let bytes = from_disk(path.as_ref()).map_err(|error| ReadError::new(error.to_string()).at(&name, ""))?;
        Self::read(&name, &bytes, |path| from_disk(Path::new(path)), options)
    }
}

fn read_file(file: &File, session: &mut Session) -> Result<Level> {
    match Content::of(file)? {
        #[cfg(feature = "tiled")]
        Content::Map => crate::tiled::read_map(file, session),
        #[cfg(feature = "tiled")]
        Content::World => crate::tiled::read_world(file, session),
        #[cfg(feature = "ldtk")]
        Content::Ldtk => crate::ldtk::read(file, session),
        Content::Project => Err(ReadError::new(
            "it is a Tiled project, which holds no map: read one of its maps, and name this file as `project`",
        )),
        #[cfg(not(all(feature = "tiled", feature = "ldtk")))]
        content => {
            let feature = if content == Content::Ldtk { "ldtk" } else { "tiled" };
            Err(ReadError::new(format!("reading it needs jostle-tilemap's feature `{feature}`")))
        }
    }
}

impl Format {
    /// The editor that wrote these bytes, for a tool that is given files of several kinds.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        let content = Content::of(&File::decode("", bytes, &mut Budget::default()).ok()?).ok()?;
        Some(if content == Content::Ldtk { Self::Ldtk } else { Self::Tiled })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// Or a tileset or a template, which the map's reader refuses by name.
    Map,
    World,
    Project,
    Ldtk,
}

impl Content {
    fn of(file: &File) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "a Tiled map or an LDtk project")]
        struct Keys {
            tilewidth: Option<IgnoredAny>,
            layers: Option<IgnoredAny>,
            object: Option<IgnoredAny>,
            maps: Option<IgnoredAny>,
            patterns: Option<IgnoredAny>,
            folders: Option<IgnoredAny>,
            property_types: Option<IgnoredAny>,
            levels: Option<IgnoredAny>,
            worlds: Option<IgnoredAny>,
            layer_instances: Option<IgnoredAny>,
        }

        let unknown = || ReadError::new("it is neither a Tiled map nor an LDtk project").at(&file.path, "");
        match file.text.trim_start().bytes().next() {
            Some(b'<') => return Ok(Self::Map),
            Some(b'{') => {}
            Some(_) => return Err(unknown()),
            None => return Err(ReadError::new("the file is empty").at(&file.path, "")),
        }
        let keys: Keys = jostle_files::from_json(&file.text).map_err(|error| ReadError::json(&file.path, error))?;
        let signs = [
            (keys.levels.or(keys.worlds).or(keys.layer_instances), Self::Ldtk),
            (keys.tilewidth.or(keys.layers).or(keys.object), Self::Map),
            (keys.maps.or(keys.patterns), Self::World),
            (keys.folders.or(keys.property_types), Self::Project),
        ];
        signs.into_iter().find_map(|(key, content)| key.map(|_| content)).ok_or_else(unknown)
    }
}
