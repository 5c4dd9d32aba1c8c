//! Model files, as named meshes.

#[cfg(feature = "block-model")]
mod block;
mod error;
#[cfg(any(feature = "obj", feature = "fbx"))]
mod face;
#[cfg(feature = "fbx")]
mod fbx;
#[cfg(any(feature = "gltf", feature = "block-model"))]
mod files;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "obj")]
mod obj;
mod part;
#[cfg(any(feature = "obj", feature = "gltf", feature = "block-model"))]
mod text;

use std::io;

pub use self::error::ReadError;
use self::error::{Fault, check_size};
pub use self::format::Format;
pub use self::part::ModelPart;
use self::part::Parts;
use crate::Mesh;
use crate::mesh::Welder;

/// The triangles of a model file, placed as the file places them. Materials, textures and animation are not read.
#[derive(Clone, Debug)]
pub struct Model {
    path: String,
    parts: Vec<ModelPart>,
}

impl Model {
    /// Reads a file of any [`Format`] whose feature is on.
    ///
    /// `path` names the file in errors, and the files that it refers to are relative to it. `fetch` is given their
    /// paths, with forward slashes, and returns their bytes: `|path| std::fs::read(path)` reads from disk.
    pub fn read(path: &str, bytes: &[u8], fetch: impl FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Self, ReadError> {
        #[cfg(not(any(feature = "gltf", feature = "block-model")))]
        let _ = fetch;
        Self::from_parts(path, bytes, || match Format::detect(path, bytes).or_else(|| Format::presume(path)) {
            #[cfg(feature = "obj")]
            Some(Format::Obj) => obj::read(bytes),
            #[cfg(feature = "gltf")]
            Some(Format::Gltf) => gltf::read(path, bytes, files::Files::new(bytes, &mut { fetch })),
            #[cfg(feature = "fbx")]
            Some(Format::Fbx) => fbx::read(bytes),
            #[cfg(feature = "block-model")]
            Some(Format::BlockModel) => block::read(path, bytes, None, files::Files::new(bytes, &mut { fetch })),
            other => Err(Format::refusal(other)),
        })
    }

    /// Reads the models that a blockstates file gives one state, such as `facing=east,half=top`, turned as it says.
    #[cfg(feature = "block-model")]
    pub fn read_block_state(
        path: &str,
        bytes: &[u8],
        state: &str,
        mut fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, ReadError> {
        Self::from_parts(path, bytes, || block::read(path, bytes, Some(state), files::Files::new(bytes, &mut fetch)))
    }

    /// The objects, nodes or elements that have triangles, in the file's order. There is at least one.
    pub fn parts(&self) -> &[ModelPart] {
        &self.parts
    }

    /// All the parts as one mesh.
    pub fn mesh(&self) -> Mesh {
        merge(self.parts.iter()).expect("a model has a part")
    }

    /// Every part that has this among its [`names`](ModelPart::names), as one mesh.
    pub fn part(&self, name: &str) -> Result<Mesh, ReadError> {
        self.parts_named(|other| other == name).ok_or_else(|| {
            let names = error::some_of(self.parts.iter().flat_map(ModelPart::names));
            Fault::new(format!("no part is named {name:?}; the names are {names}")).in_file(&self.path)
        })
    }

    /// Every part with a name that the function accepts, as one mesh: `|name| name.starts_with("UCX_")`.
    pub fn parts_named(&self, mut accept: impl FnMut(&str) -> bool) -> Option<Mesh> {
        merge(self.parts.iter().filter(|part| part.names().any(&mut accept)))
    }

    fn from_parts(path: &str, bytes: &[u8], read: impl FnOnce() -> Result<Parts, Fault>) -> Result<Self, ReadError> {
        if bytes.is_empty() {
            return Err(Fault::new("it is empty").in_file(path));
        }
        let parts = check_size(bytes.len()).and_then(|()| read()).and_then(Parts::finish);
        Ok(Self { path: path.into(), parts: parts.map_err(|fault| fault.in_file(path))? })
    }
}

fn merge<'a>(parts: impl Iterator<Item = &'a ModelPart>) -> Option<Mesh> {
    let mut welder = Welder::default();
    for corners in parts.flat_map(|part| part.mesh().corners()) {
        welder.push(corners).expect("the corners and their number were checked when the model was read");
    }
    welder.finish()
}
