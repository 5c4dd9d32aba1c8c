//! A model file, and what to take of it.

use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ModelFile {
    pub path: String,
    pub part: Option<String>,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case", variant_identifier)]
pub(crate) enum Form {
    #[default]
    Surface,
    Hull,
    Pieces,
}

#[cfg(feature = "models")]
impl ModelFile {
    pub fn shapes(&self, model: &jostle_mesh::Model) -> crate::error::Result<Vec<jostle::Shape<jostle::Dim3>>> {
        let mesh = self.part.as_ref().map_or_else(|| Ok(model.mesh()), |name| model.part(name))?;
        Ok(match self.form {
            Form::Surface => vec![mesh.shape()],
            Form::Hull => vec![mesh.hull()?],
            Form::Pieces => mesh.decompose(jostle_mesh::Decomposition::default())?,
        })
    }
}
