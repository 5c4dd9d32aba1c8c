//! The files that a scene refers to.

use std::io;

use crate::error::{Refusal, Result};

type Fetch<'a> = Box<dyn FnMut(&str) -> io::Result<Vec<u8>> + 'a>;

/// Fetches files by paths relative to a scene.
pub(crate) struct Files<'a> {
    pub scene: String,
    pub fetch: Fetch<'a>,
    pub warnings: Vec<String>,
    pub y_is_down: bool,
    /// Many bodies often share one model.
    #[cfg(feature = "models")]
    pub shapes: std::collections::BTreeMap<crate::describe::model::ModelFile, Vec<jostle::Shape<jostle::Dim3>>>,
}

impl<'a> Files<'a> {
    pub fn new(scene: &str, fetch: impl FnMut(&str) -> io::Result<Vec<u8>> + 'a) -> Self {
        Self {
            scene: scene.to_owned(),
            fetch: Box::new(fetch),
            warnings: Vec::new(),
            y_is_down: false,
            #[cfg(feature = "models")]
            shapes: Default::default(),
        }
    }

    /// A file's path as the fetching function knows it, and its bytes.
    pub fn read(&mut self, relative: &str) -> Result<(String, Vec<u8>)> {
        let path = beside(&self.scene, relative);
        match (self.fetch)(&path) {
            Ok(bytes) => Ok((path, bytes)),
            Err(cause) => Err(Refusal::new(format_args!("{path}: {cause}"))),
        }
    }
}

fn beside(scene: &str, relative: &str) -> String {
    let relative = relative.replace('\\', "/");
    let absolute = relative.starts_with('/') || relative.get(1..3) == Some(":/");
    match scene.rfind(['/', '\\']) {
        Some(slash) if !absolute => format!("{}{relative}", &scene[..=slash]),
        _ => relative,
    }
}
