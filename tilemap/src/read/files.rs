//! A level's files, as text.

use serde::de::DeserializeOwned;

use super::budget::{Budget, Cost};
use super::error::{ReadError, Result};

pub(crate) struct File {
    pub path: String,
    pub text: String,
}

impl File {
    pub fn decode(path: &str, bytes: &[u8], budget: &mut Budget) -> Result<Self> {
        budget.spend(Cost::FileBytes, bytes.len()).map_err(|error| error.at(path, ""))?;
        let text = jostle_files::text_in(bytes, &declared_encoding(bytes).unwrap_or_default());
        Ok(Self { path: path.into(), text: text.into() })
    }

    pub fn json<T: DeserializeOwned>(&self, budget: &mut Budget) -> Result<T> {
        budget.json(&self.text).map_err(|(error, line)| error.at(&self.path, format!("line {line}")))?;
        jostle_files::from_json(&self.text).map_err(|error| ReadError::json(&self.path, error))
    }
}

#[cfg(feature = "tiled")]
fn declared_encoding(bytes: &[u8]) -> Option<String> {
    let declaration = bytes.trim_ascii_start().starts_with(b"<?").then_some(bytes.trim_ascii_start())?;
    match quick_xml::Reader::from_reader(declaration).read_event().ok()? {
        quick_xml::events::Event::Decl(declaration) => Some(declaration.encoding()?.ok()?.into()),
        _ => None,
    }
}

#[cfg(not(feature = "tiled"))]
fn declared_encoding(_: &[u8]) -> Option<String> {
    None
}

/// The path that `fetch` is asked for. It never starts with `./`.
pub(crate) fn join(from: &str, reference: &str) -> String {
    jostle_files::join(from.trim_start_matches("./"), reference)
}
