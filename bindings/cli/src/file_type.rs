//! Tells which reader a file is for.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use jostle_mesh::Format;
use jostle_voxel::BlockTable;
use serde::de::IgnoredAny;

#[derive(Clone, Copy)]
pub enum FileType {
    Scene,
    Level,
    Model(Format),
    Vox,
    BlockTable,
    Registry,
}

const OTHERS: &str = "a Tiled, LDtk or .vox file, a block table, registry or model, or OBJ, glTF or FBX";
const LEVEL_EXTENSIONS: [&str; 10] =
    ["tmx", "tmj", "tsx", "tsj", "tx", "tj", "world", "tiled-project", "ldtk", "ldtkl"];
/// Any of these at the top of a JSON file makes it a scene.
const SCENE_KEYS: [&str; 4] = ["dim", "terrains", "bodies", "script"];

impl FileType {
    /// By its first bytes, its extension, or else the keys at the top of its JSON.
    pub fn of(path: &str, bytes: &[u8]) -> Result<Self> {
        let extension = jostle_files::extension(path);
        match Format::detect(path, bytes) {
            _ if extension == "vox" || bytes.starts_with(b"VOX ") => return Ok(Self::Vox),
            _ if LEVEL_EXTENSIONS.contains(&extension.as_str()) => return Ok(Self::Level),
            Some(format) => return Ok(Self::Model(format)),
            None => {}
        }
        let text = jostle_files::text(bytes);
        match text.trim_start().bytes().next() {
            Some(b'<') => return Ok(Self::Level),
            Some(b'{') => {}
            _ if extension == "json" => {}
            _ => bail!("{path}: not a scene, {OTHERS}"),
        }
        // Until its syntax is sound, nothing can be said of what it is meant to be.
        let keys = match jostle_files::from_json::<BTreeMap<String, IgnoredAny>>(&text) {
            Ok(keys) => keys,
            Err(error) => bail!("{path}: line {} column {}: not valid JSON: {}", error.line, error.column, error.cause),
        };
        let has_any = |wanted: &[&str]| wanted.iter().any(|&key| keys.contains_key(key));
        let signs: [(&dyn Fn() -> bool, _); 5] = [
            (&|| has_any(&SCENE_KEYS), Self::Scene),
            (&|| jostle_tilemap::Format::detect(bytes).is_some(), Self::Level),
            (&|| BlockTable::detect(bytes), Self::BlockTable),
            (&|| keys.keys().all(|key| matches!(&**key, "version" | "about" | "settings")), Self::Scene),
            (&|| has_any(&["$version"]) || maps_names_to_objects(&text), Self::Registry),
        ];
        match signs.into_iter().find(|(fits, _)| fits()) {
            Some((_, file_type)) => Ok(file_type),
            None => bail!("{path}: not a scene, which has `dim`, nor {OTHERS}"),
        }
    }
}

fn maps_names_to_objects(text: &str) -> bool {
    jostle_files::from_json::<BTreeMap<String, BTreeMap<String, IgnoredAny>>>(text).is_ok()
}
