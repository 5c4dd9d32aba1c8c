//! Reads a scene file as far as its syntax, types and keys.

use jostle::Dim;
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
    let header: Header = parse(path, &utf8(bytes).map_err(|refusal| refusal.in_file(path))?)?;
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
        parse(path, &utf8(bytes).map_err(|refusal| refusal.in_file(path))?)
    }
}

/// The text without its byte-order mark, if it is within the limits.
fn utf8(bytes: &[u8]) -> Result<Vec<u8>> {
    at_most("a scene's size in bytes", bytes.len(), limits::FILE_BYTES)?;
    at_most("a scene's count of objects", bytes.iter().filter(|&&byte| byte == b'{').count(), limits::OBJECTS)?;
    let (units, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, units @ ..] => (units, u16::from_le_bytes),
        [0xfe, 0xff, units @ ..] => (units, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, text @ ..] | text => return Ok(without_idle_points(text.into())),
    };
    let units: Vec<u16> = units.as_chunks().0.iter().copied().map(unit).collect();
    Ok(without_idle_points(String::from_utf16(&units)?.into_bytes()))
}

/// Blanks the `.0` of each whole number, which generated files often have where serde wants an integer.
fn without_idle_points(mut text: Vec<u8>) -> Vec<u8> {
    let (mut at, mut in_string) = (0, false);
    while at < text.len() {
        match text[at] {
            b'"' => in_string = !in_string,
            b'\\' => at += 1,
            b'.' if !in_string && at > 0 && text[at - 1].is_ascii_digit() => {
                let end = at + 1 + text[at + 1..].iter().take_while(|&&digit| digit == b'0').count();
                if end > at + 1 && !matches!(text.get(end), Some(b'1'..=b'9' | b'e' | b'E')) {
                    text[at..end].fill(b' ');
                }
            }
            _ => {}
        }
        at += 1;
    }
    text
}

fn parse<T: DeserializeOwned>(path: &str, text: &[u8]) -> Result<T, Error> {
    let error = |place: String, fault: &serde_json::Error| {
        let (line, column, cause) = (fault.line(), fault.column(), fault.to_string());
        let cause = cause.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&cause);
        Error {
            file: path.to_owned(),
            line_and_column: Some((line.max(1), column.max(1))),
            // After bad syntax the way there is only partly known, and the line says more.
            place: if fault.is_data() { place.trim_matches('.').to_owned() } else { String::new() },
            cause: if fault.is_data() { in_plain_words(cause) } else { format!("not valid JSON: {cause}") },
        }
    };
    let mut source = serde_json::Deserializer::from_slice(text);
    let Object(value) = serde_path_to_error::deserialize(&mut source)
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
