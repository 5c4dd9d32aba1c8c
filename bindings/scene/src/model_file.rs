//! A model file, and what to take of it.

use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ModelFile {
    pub path: String,
    pub conventions: bool,
    pub parts: Vec<String>,
    pub property: Option<String>,
    pub value: Option<String>,
    pub scene: Option<String>,
    pub state: Option<String>,
    pub roots: Vec<String>,
    pub form: Option<Form>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case", variant_identifier)]
pub(crate) enum Form {
    Surface,
    Hull,
    Pieces,
}

#[cfg(feature = "models")]
mod read {
    use jostle::{Collider, Dim3};
    use jostle_mesh::{Decomposition, Model, Options};

    use super::{Form, ModelFile};
    use crate::error::Result;

    impl ModelFile {
        /// Its roots are relative to the scene file at `scene`.
        pub fn options(&self, scene: &str) -> Options {
            let mut options = self.parts.iter().fold(Options::default(), Options::part);
            options = self.roots.iter().map(|root| jostle_files::join(scene, root)).fold(options, Options::root);
            options = self.scene.iter().fold(options, Options::scene);
            options = self.state.iter().fold(options, Options::state);
            options = match (&self.property, &self.value) {
                (Some(name), Some(value)) => options.property_is(name, value),
                (name, _) => name.iter().fold(options, Options::property),
            };
            if self.conventions { options.conventions() } else { options }
        }

        pub fn pieces(&self, model: &Model) -> Result<Vec<Collider<Dim3>>> {
            let shapes = match self.form {
                None => return Ok(model.colliders()?),
                Some(Form::Surface) => vec![model.mesh().shape()],
                Some(Form::Hull) => vec![model.mesh().hull()?],
                Some(Form::Pieces) => model.mesh().decompose(Decomposition::default())?,
            };
            Ok(shapes.into_iter().map(Collider::solid).collect())
        }
    }
}
