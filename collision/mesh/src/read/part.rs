//! The named pieces of a model.

use std::sync::Arc;

use jostle::{Collider, Dim3, Response};

use super::error::Fault;
use crate::Mesh;
use crate::mesh::check_triangle_count;

/// An OBJ object or group, a glTF or FBX node, or an element of a block model.
#[derive(Clone, Debug)]
pub struct ModelPart {
    pub(super) scope: Scope,
    mesh: Mesh,
    pub(super) materials: Materials,
    pub(super) form: Form,
    pub(super) response: Response,
    /// The glTF extension that states it as a collider.
    pub(super) stated_by: Option<&'static str>,
}

/// What a part collides as.
#[derive(Clone, Debug)]
pub(super) enum Form {
    Surface,
    Hull,
    /// A shape that its triangles only approximate, in its place.
    Exact(Box<Collider<Dim3>>),
}

/// The first triangle of each run that has one material, and that material's name.
pub(super) type Materials = Arc<[(usize, Option<Arc<str>>)]>;

impl ModelPart {
    /// The first of its [`names`](Self::names), or "" if it has none.
    pub fn name(&self) -> &str {
        self.names().next().unwrap_or_default()
    }

    /// Its own name, that of its mesh, then those of the nodes or the object that it is in.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.scope.levels().flat_map(|level| &level.names).map(|name| &**name)
    }

    /// Its triangles, in the frame of the whole model.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The name of the material of one of its [`mesh`](Self::mesh)'s triangles. One with no name has its number.
    pub fn material(&self, triangle: usize) -> Option<&str> {
        let run = self.materials.partition_point(|&(first, _)| first <= triangle).checked_sub(1)?;
        self.materials[run].1.as_deref().filter(|_| triangle < self.mesh.triangles().len())
    }

    /// Its custom properties, then those of the nodes that it is in: glTF's `extras` and FBX's user properties.
    /// A value that is not text is written as JSON.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        self.scope.levels().flat_map(Level::properties)
    }

    /// The nearest of its [`properties`](Self::properties) with this name.
    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties().find_map(|(other, value)| (other == name).then_some(value))
    }

    /// What it collides as: its solid surface, unless [`conventions`](crate::Options::conventions) say otherwise.
    pub fn collider(&self) -> jostle::Result<Collider<Dim3>> {
        let mut collider = match &self.form {
            Form::Surface => Collider::solid(self.mesh.shape()),
            Form::Hull => Collider::solid(self.mesh.hull()?),
            Form::Exact(collider) => Collider::clone(collider),
        };
        collider.response = self.response;
        Ok(collider)
    }
}

/// Custom properties, shared by all the nodes that place one mesh.
pub(super) type Properties = Arc<[(String, String)]>;

/// The names and properties that apply at one place in a file. Outer ones are shared, so memory follows the file's size.
#[derive(Clone, Debug, Default)]
pub(super) struct Scope(Option<Arc<Level>>);

#[derive(Debug)]
pub(super) struct Level {
    pub names: Vec<Arc<str>>,
    properties: Vec<Properties>,
    /// Whether it is a node above the part, and not the part's own.
    pub is_ancestor: bool,
    outer: Scope,
}

impl Level {
    pub fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        self.properties.iter().flat_map(|list| list.iter()).map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

impl Scope {
    /// The scope of a part with these names.
    #[cfg(any(feature = "obj", feature = "block-model"))]
    pub fn enter(&self, names: impl IntoIterator<Item = impl Into<Arc<str>>>) -> Self {
        self.enter_with(names, Vec::new())
    }

    pub fn enter_with(
        &self,
        names: impl IntoIterator<Item = impl Into<Arc<str>>>,
        properties: Vec<Properties>,
    ) -> Self {
        self.push(Level {
            names: names.into_iter().map(Into::into).collect(),
            properties,
            is_ancestor: false,
            outer: self.clone(),
        })
    }

    /// The scope of a node's children.
    #[cfg(any(feature = "gltf", feature = "fbx"))]
    pub fn below(&self, name: &str, properties: Properties) -> Self {
        self.push(Level {
            names: vec![name.into()],
            properties: vec![properties],
            is_ancestor: true,
            outer: self.clone(),
        })
    }

    /// Innermost first.
    pub fn levels(&self) -> impl Iterator<Item = &Level> {
        std::iter::successors(self.0.as_deref(), |level| level.outer.0.as_deref())
    }

    fn push(&self, mut level: Level) -> Self {
        level.names.retain(|name| !name.is_empty());
        if level.names.is_empty() && level.properties().next().is_none() {
            self.clone()
        } else {
            Self(Some(level.into()))
        }
    }
}

/// The parts read so far.
#[derive(Default)]
pub(super) struct Parts {
    pub list: Vec<ModelPart>,
    triangles: usize,
    /// A physics extension that states colliders which were not asked for.
    pub unread_extension: Option<&'static str>,
}

impl Parts {
    pub fn push(&mut self, scope: Scope, mesh: Mesh) -> Result<&mut ModelPart, Fault> {
        self.triangles += mesh.triangles().len();
        check_triangle_count(self.triangles)?;
        let (form, response, index) = (Form::Surface, Response::Solid, self.list.len());
        self.list.push(ModelPart { scope, mesh, materials: Arc::default(), form, response, stated_by: None });
        Ok(&mut self.list[index])
    }
}
