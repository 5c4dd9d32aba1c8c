//! Model files, as named meshes.

#[cfg(feature = "block-model")]
mod block;
mod conventions;
mod error;
#[cfg(any(feature = "obj", feature = "fbx"))]
mod face;
#[cfg(feature = "fbx")]
mod fbx;
#[cfg(any(feature = "gltf", feature = "block-model"))]
mod files;
mod fit;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "obj")]
mod obj;
mod options;
mod part;

use std::io;
use std::path::Path;

use jostle::{Collider, Dim3, Response};

pub use self::conventions::{Choice, Role};
pub use self::error::ReadError;
use self::error::{Fault, check_size};
pub use self::format::Format;
pub use self::options::Options;
pub use self::part::ModelPart;
use self::part::{Form, Parts};
use crate::Mesh;
use crate::mesh::Welder;

/// The triangles of a model file, placed as the file places them. Textures and animation are not read.
#[derive(Clone, Debug)]
pub struct Model {
    path: String,
    parts: Vec<ModelPart>,
    choices: Vec<Choice>,
    warnings: Vec<String>,
}

impl Model {
    /// Reads a file of any [`Format`] whose feature is on.
    ///
    /// `path` names the file in errors, and the files that it refers to are relative to it. `fetch` is given their
    /// paths, with forward slashes, and returns their bytes: `jostle_files::fetch` reads from disk.
    pub fn read(path: &str, bytes: &[u8], fetch: impl FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Self, ReadError> {
        Self::read_with(path, bytes, fetch, &Options::default())
    }

    /// [`read`](Self::read), with options.
    pub fn read_with(
        path: &str,
        bytes: &[u8],
        fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
        options: &Options,
    ) -> Result<Self, ReadError> {
        let parts = read_parts(path, bytes, &mut { fetch }, options);
        parts.and_then(|parts| Self::choose(path, parts, options)).map_err(|fault| fault.in_file(path))
    }

    /// Reads a model, and the files that it refers to, from disk.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self, ReadError> {
        let (name, bytes) =
            (path.as_ref().to_string_lossy(), jostle_files::read_at_most(path.as_ref(), crate::limits::FILE_BYTES));
        let bytes = bytes.map_err(|error| Fault::new(error.to_string()).in_file(&name))?;
        Self::read_with(&name, &bytes, jostle_files::fetch, options)
    }

    /// Reads the models that a blockstates file gives one state, such as `facing=east,half=top`, turned as it says.
    #[cfg(feature = "block-model")]
    pub fn read_block_state(
        path: &str,
        bytes: &[u8],
        state: &str,
        fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, ReadError> {
        Self::read_with(path, bytes, fetch, &Options::default().state(state))
    }

    /// The objects, nodes or elements that have triangles, in the file's order. There is at least one.
    pub fn parts(&self) -> &[ModelPart] {
        &self.parts
    }

    /// All the parts as one mesh. Triggers are left out, unless there is nothing else.
    pub fn mesh(&self) -> Mesh {
        merge(self.in_mesh()).expect("a model has a part")
    }

    /// The name of the material of each triangle of [`mesh`](Self::mesh).
    pub fn materials(&self) -> impl Iterator<Item = Option<&str>> {
        self.in_mesh().flat_map(|part| (0..part.mesh().triangles().len()).map(|triangle| part.material(triangle)))
    }

    /// The triangles whose material the function accepts, as one mesh: a collider for the ice, and one for the rest.
    pub fn with_material(&self, mut accept: impl FnMut(Option<&str>) -> bool) -> Option<Mesh> {
        let all = self.in_mesh().flat_map(|part| part.mesh().corners()).zip(self.materials());
        weld(all.filter(|&(_, material)| accept(material)).map(|(corners, _)| corners))
    }

    /// The colliders of a fixed body: one for all the solid surfaces, so that they have no seams, and one for each
    /// other part that [`conventions`](Options::conventions) found.
    pub fn colliders(&self) -> jostle::Result<Vec<Collider<Dim3>>> {
        let is_surface = |part: &&ModelPart| matches!(part.form, Form::Surface) && part.response == Response::Solid;
        let surface = merge(self.parts.iter().filter(is_surface)).map(|mesh| Ok(Collider::solid(mesh.shape())));
        let others = self.parts.iter().filter(|part| !is_surface(part) && part.mesh().area() > 0.0);
        surface.into_iter().chain(others.map(ModelPart::collider)).collect()
    }

    /// What [`conventions`](Options::conventions) made of each part of the file, and why. Empty without them.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// What the user should know, such as that the file marks its collision.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every part that has this among its [`names`](ModelPart::names), as one mesh.
    pub fn part(&self, name: &str) -> Result<Mesh, ReadError> {
        self.parts_named(|other| other == name)
            .ok_or_else(|| options::no_such_part(name, &self.parts).in_file(&self.path))
    }

    /// Every part with a name that the function accepts, as one mesh: `|name| name.starts_with("UCX_")`.
    pub fn parts_named(&self, mut accept: impl FnMut(&str) -> bool) -> Option<Mesh> {
        merge(self.parts.iter().filter(|part| part.names().any(&mut accept)))
    }

    fn in_mesh(&self) -> impl Iterator<Item = &ModelPart> {
        let has_solids = self.parts.iter().any(|part| part.response == Response::Solid);
        self.parts.iter().filter(move |part| !has_solids || part.response == Response::Solid)
    }

    fn choose(path: &str, mut parts: Parts, options: &Options) -> Result<Self, Fault> {
        if parts.list.is_empty() {
            return Err(Fault::new(match parts.unread_extension {
                Some(extension) => format!("it has no faces, only the colliders of {extension}: turn on `conventions`"),
                None => "it has no faces (points, lines and curves make no collider)".into(),
            }));
        }
        let (choices, warning) = match options.conventions {
            true => conventions::apply(&mut parts.list),
            false => (Vec::new(), conventions::warning(&parts).filter(|_| !options.picks())),
        };
        if parts.list.is_empty() {
            return Err(Fault::new("every part is marked as one that never collides: read it without `conventions`"));
        }
        Ok(Self { path: path.into(), parts: options.pick(parts.list)?, choices, warnings: Vec::from_iter(warning) })
    }
}

fn read_parts(
    path: &str,
    bytes: &[u8],
    fetch: &mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
    options: &Options,
) -> Result<Parts, Fault> {
    #[cfg(not(any(feature = "gltf", feature = "block-model")))]
    let _ = fetch;
    if bytes.is_empty() {
        return Err(Fault::new("it is empty"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Fault::new("it is a Git LFS pointer: fetch the file with `git lfs pull`"));
    }
    check_size(bytes.len())?;
    let format = options.state.as_ref().map(|_| Format::BlockModel).or_else(|| Format::detect(path, bytes));
    if options.scene.is_some() && format != Some(Format::Gltf) {
        return Err(Fault::new("only a glTF file has scenes to choose from"));
    }
    match format.or_else(|| Format::presume(path)) {
        #[cfg(feature = "obj")]
        Some(Format::Obj) => obj::read(bytes),
        #[cfg(feature = "gltf")]
        Some(Format::Gltf) => gltf::read(path, bytes, options, files::Files::new(bytes, fetch)),
        #[cfg(feature = "fbx")]
        Some(Format::Fbx) => fbx::read(bytes),
        #[cfg(feature = "block-model")]
        Some(Format::BlockModel) => block::read(path, bytes, options, files::Files::new(bytes, fetch)),
        other => Err(Format::refusal(other)),
    }
}

fn merge<'a>(parts: impl Iterator<Item = &'a ModelPart>) -> Option<Mesh> {
    weld(parts.flat_map(|part| part.mesh().corners()))
}

fn weld(triangles: impl Iterator<Item = [jostle::glam::Vec3; 3]>) -> Option<Mesh> {
    let mut welder = Welder::default();
    for corners in triangles {
        welder.push(corners).expect("the corners and their number were checked when the model was read");
    }
    welder.finish()
}
