//! Meshes, written out or kept in model files.

use jostle::Dim;
#[cfg(feature = "dim3")]
use jostle::{Dim3, Shape};
use serde::Deserialize;

use super::value::{TextOr, Xyz};
use crate::error::Result;
use crate::files::Files;
use crate::model_file::{Form, ModelFile};

#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", try_from = "TextOr<Keys<D>>")]
pub enum MeshDesc<D: Dim> {
    Written(Vec<Xyz<D>>, Vec<[u32; 3]>),
    File(ModelFile),
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
struct Keys<D: Dim> {
    vertices: Option<Vec<Xyz<D>>>,
    triangles: Option<Vec<[u32; 3]>>,
    file: Option<String>,
    part: Option<String>,
    #[serde(rename = "as")]
    form: Option<Form>,
}

impl<D: Dim> TryFrom<TextOr<Keys<D>>> for MeshDesc<D> {
    type Error = &'static str;

    fn try_from(given: TextOr<Keys<D>>) -> Result<Self, Self::Error> {
        let keys = match given {
            TextOr::Text(path) => return Ok(Self::File(ModelFile { path, part: None, form: Form::Surface })),
            TextOr::Object(keys) => keys,
        };
        match (keys.vertices, keys.triangles, keys.file, keys.part, keys.form) {
            (Some(vertices), Some(triangles), None, None, None) => Ok(Self::Written(vertices, triangles)),
            (None, None, Some(path), part, form) => {
                Ok(Self::File(ModelFile { path, part, form: form.unwrap_or_default() }))
            }
            _ => Err("a mesh takes `vertices` and `triangles`, or else `file` and any of `part` and `as`"),
        }
    }
}

#[cfg(feature = "dim3")]
impl<D: Dim> MeshDesc<D> {
    pub fn build(&self, files: &mut Files) -> Result<Vec<Shape<Dim3>>> {
        match self {
            Self::Written(vertices, triangles) => {
                let vertices = vertices.iter().map(|vertex| crate::dim::xyz(vertex.0));
                Ok(vec![Shape::mesh(vertices, triangles.iter().copied())])
            }
            #[cfg(feature = "models")]
            Self::File(file) => files.shapes(file),
            #[cfg(not(feature = "models"))]
            Self::File(_) => crate::error::needs_feature("models"),
        }
    }
}
