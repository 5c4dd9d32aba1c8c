//! The files that a scene refers to.

use std::io;

use crate::error::{Refusal, Result};
use crate::model_file::ModelFile;

type Fetch<'a> = Box<dyn FnMut(&str) -> io::Result<Vec<u8>> + 'a>;

/// Fetches files by paths relative to a scene.
pub(crate) struct Files<'a> {
    pub scene: String,
    pub fetch: Fetch<'a>,
    pub warnings: Vec<String>,
    pub y_is_down: bool,
    /// Many bodies often share one model.
    #[cfg(feature = "models")]
    pieces: std::collections::BTreeMap<ModelFile, Vec<jostle::Collider<jostle::Dim3>>>,
}

impl<'a> Files<'a> {
    pub fn new(scene: &str, fetch: impl FnMut(&str) -> io::Result<Vec<u8>> + 'a) -> Self {
        Self {
            scene: scene.to_owned(),
            fetch: Box::new(fetch),
            warnings: Vec::new(),
            y_is_down: false,
            #[cfg(feature = "models")]
            pieces: Default::default(),
        }
    }

    /// A file's path as the fetching function knows it.
    pub fn path(&self, relative: &str) -> String {
        jostle_files::join(&self.scene, relative)
    }

    /// A file's path and its bytes.
    pub fn read(&mut self, relative: &str) -> Result<(String, Vec<u8>)> {
        let path = self.path(relative);
        match (self.fetch)(&path) {
            Ok(bytes) => Ok((path, bytes)),
            Err(cause) => Err(Refusal::new(format_args!("{path}: {cause}"))),
        }
    }

    #[cfg(feature = "models")]
    pub fn pieces(&mut self, file: &ModelFile) -> Result<Vec<jostle::Collider<jostle::Dim3>>> {
        if !self.pieces.contains_key(file) {
            let (path, bytes) = self.read(&file.path)?;
            let model = jostle_mesh::Model::read_with(&path, &bytes, &mut self.fetch, &file.options(&self.scene))?;
            self.warnings.extend(model.warnings().iter().map(|warning| format!("{path}: {warning}")));
            self.pieces.insert(file.clone(), file.pieces(&model)?);
        }
        Ok(self.pieces[file].clone())
    }
}
