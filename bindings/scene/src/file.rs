//! Reads a scene file as far as its syntax, types and keys.

use std::borrow::Cow;

use jostle::Dim;
use jostle_files::{JsonError, WholeNumbers};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::command::Command;
use crate::describe::value::Object;
use crate::describe::{BodyDesc, SettingsDesc, TerrainDesc};
use crate::error::{Error, Refusal, Result, at_most};
use crate::limits;

/// The version of the format that this release writes, and the newest that it reads.
pub(crate) const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct SceneFile<D: Dim> {
    #[serde(default, rename = "version")]
    _version: IgnoredAny,
    #[serde(rename = "dim")]
    _dim: IgnoredAny,
    #[serde(rename = "about")]
    _about: Option<String>,
    pub settings: Option<Object<SettingsDesc>>,
    #[serde(default)]
    pub terrains: Vec<Object<TerrainDesc<D>>>,
    #[serde(default)]
    pub bodies: Vec<Object<BodyDesc<D>>>,
    #[serde(default)]
    pub script: Vec<Object<Command<D>>>,
}

/// What must be known before the rest can be read.
#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
    dim: Option<usize>,
}

/// A scene's `dim`: 2 or 3. `path` names the file in errors.
pub fn dimension(path: &str, bytes: &[u8]) -> Result<usize, Error> {
    let header: Header = parse(path, &text(bytes).map_err(|refusal| refusal.in_file(path))?)?;
    let refusal = match (header.version.unwrap_or(VERSION), header.dim) {
        (1..=VERSION, Some(dim @ (2 | 3))) => return Ok(dim),
        (1..=VERSION, Some(dim)) => Refusal::new(format_args!("must be 2 or 3, got {dim}")).within("dim"),
        (1..=VERSION, None) => Refusal::new("missing field `dim`, which is 2 or 3"),
        (version, _) => {
            Refusal::new(format_args!("this release reads version {VERSION}, got {version}")).within("version")
        }
    };
    Err(refusal.in_file(path))
}

impl<D: Dim> SceneFile<D> {
    pub fn read(path: &str, bytes: &[u8]) -> Result<Self, Error> {
        let dim = dimension(path, bytes)?;
        if dim != D::N {
            let refusal = Refusal::new(format_args!("must be {} for this player, got {dim}", D::N));
            return Err(refusal.within("dim").in_file(path));
        }
        parse(path, &text(bytes).map_err(|refusal| refusal.in_file(path))?)
    }
}

/// The file's text, if it is within the limits.
fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    at_most("a scene's size in bytes", bytes.len(), limits::FILE_BYTES)?;
    at_most("a scene's count of objects", bytes.iter().filter(|&&byte| byte == b'{').count(), limits::OBJECTS)?;
    Ok(jostle_files::text(bytes))
}

fn parse<T: DeserializeOwned>(path: &str, text: &str) -> Result<T, Error> {
    let error = |place: String, fault: &serde_json::Error| {
        let JsonError { line, column, cause, .. } = fault.into();
        Error {
            file: path.to_owned(),
            line_and_column: Some((line.max(1), column.max(1))),
            // After bad syntax the way there is only partly known, and the line says more.
            place: if fault.is_data() { place.trim_matches('.').to_owned() } else { String::new() },
            cause: if fault.is_data() { in_plain_words(&cause) } else { format!("not valid JSON: {cause}") },
        }
    };
    let mut source = serde_json::Deserializer::from_str(text);
    let Object(value) = serde_path_to_error::deserialize(WholeNumbers::new(&mut source))
        .map_err(|fault| error(fault.path().to_string(), fault.inner()))?;
    source.end().map_err(|fault| error(String::new(), &fault))?;
    Ok(value)
}

/// serde names what it expected by its Rust type.
fn in_plain_words(cause: &str) -> String {
    let words = [
        ("expected f32", "expected a number"),
        ("expected i32", "expected a whole number from -2147483648 to 2147483647"),
        ("expected u16", "expected a whole number from 0 to 65535"),
        ("expected u32", "expected a whole number from 0 to 4294967295"),
        ("expected usize", "expected a whole number, 0 or more"),
        ("expected a sequence", "expected a list"),
        ("expected variant identifier", "expected a word in quotes"),
        ("invalid type: map, expected enum", "expected an object with one key"),
    ];
    let reworded = words.iter().find_map(|(rust, plain)| Some(format!("{}{plain}", cause.strip_suffix(rust)?)));
    reworded.unwrap_or_else(|| cause.to_owned())
}
