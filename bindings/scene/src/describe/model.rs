//! Meshes, written out or kept in model files.

use jostle::Dim;
#[cfg(feature = "dim3")]
use jostle::{Collider, Dim3, Shape};
use serde::Deserialize;
use serde_json::Value;

use super::value::{TextOr, Xyz};
use crate::error::Result;
use crate::files::Files;
use crate::model_file::{Form, ModelFile};

#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", try_from = "TextOr<Keys<D>>")]
pub enum MeshDesc<D: Dim> {
    Written(Vec<Xyz<D>>, Vec<[u32; 3]>),
    File(Box<ModelFile>),
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
struct Keys<D: Dim> {
    vertices: Option<Vec<Xyz<D>>>,
    triangles: Option<Vec<[u32; 3]>>,
    file: Option<String>,
    conventions: Option<bool>,
    part: Option<Names>,
    property: Option<String>,
    value: Option<Value>,
    scene: Option<Value>,
    state: Option<String>,
    roots: Option<Names>,
    #[serde(rename = "as")]
    form: Option<Form>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a name, or a list of them")]
enum Names {
    One(String),
    Many(Vec<String>),
}

impl From<Names> for Vec<String> {
    fn from(names: Names) -> Self {
        match names {
            Names::One(name) => vec![name],
            Names::Many(names) => names,
        }
    }
}

impl<D: Dim> TryFrom<TextOr<Keys<D>>> for MeshDesc<D> {
    type Error = &'static str;

    fn try_from(given: TextOr<Keys<D>>) -> Result<Self, Self::Error> {
        let keys = match given {
            TextOr::Text(path) => return Ok(Self::File(ModelFile { path, ..ModelFile::default() }.into())),
            TextOr::Object(keys) => keys,
        };
        let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let taken = ModelFile {
            path: String::new(),
            conventions: keys.conventions.unwrap_or(false),
            parts: keys.part.map(Vec::from).unwrap_or_default(),
            property: keys.property,
            value: keys.value.map(text),
            scene: keys.scene.map(text),
            state: keys.state,
            roots: keys.roots.map(Vec::from).unwrap_or_default(),
            form: keys.form,
        };
        match (keys.vertices, keys.triangles, keys.file) {
            _ if taken.value.is_some() && taken.property.is_none() => Err("`value` goes with `property`"),
            (Some(vertices), Some(triangles), None) if taken == ModelFile::default() => {
                Ok(Self::Written(vertices, triangles))
            }
            (None, None, Some(path)) => Ok(Self::File(ModelFile { path, ..taken }.into())),
            _ => {
                Err("a mesh takes `vertices` and `triangles`, or else `file` and the keys that say what to take of it")
            }
        }
    }
}

#[cfg(feature = "dim3")]
impl<D: Dim> MeshDesc<D> {
    pub fn pieces(&self, files: &mut Files) -> Result<Vec<Collider<Dim3>>> {
        match self {
            Self::Written(vertices, triangles) => {
                let vertices = vertices.iter().map(|vertex| crate::dim::xyz(vertex.0));
                Ok(vec![Collider::solid(Shape::mesh(vertices, triangles.iter().copied()))])
            }
            #[cfg(feature = "models")]
            Self::File(file) => files.pieces(file),
            #[cfg(not(feature = "models"))]
            Self::File(_) => crate::error::needs_feature("models"),
        }
    }
}
