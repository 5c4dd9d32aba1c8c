//! The named pieces of a model.

use std::sync::Arc;

use super::Fault;
use crate::Mesh;
use crate::mesh::check_triangle_count;

/// An OBJ object or group, a glTF or FBX node, or an element of a block model.
#[derive(Clone, Debug)]
pub struct ModelPart {
    scope: Scope,
    mesh: Mesh,
}

impl ModelPart {
    /// The first of its [`names`](Self::names), or "" if it has none.
    pub fn name(&self) -> &str {
        self.names().next().unwrap_or_default()
    }

    /// Its own name, that of its mesh, then those of the nodes or the object that it is in.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let levels = std::iter::successors(self.scope.0.as_deref(), |level| level.outer.0.as_deref());
        levels.flat_map(|level| &level.names).map(|name| &**name)
    }

    /// Its triangles, in the frame of the whole model.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }
}

/// The names that apply at one place in a file. Outer ones are shared, so memory follows the file's size.
#[derive(Clone, Debug, Default)]
pub(super) struct Scope(Option<Arc<Level>>);

#[derive(Debug)]
struct Level {
    names: Vec<Arc<str>>,
    outer: Scope,
}

impl Scope {
    pub fn enter(&self, names: impl IntoIterator<Item = impl Into<Arc<str>>>) -> Self {
        let names: Vec<Arc<str>> = names.into_iter().map(Into::into).filter(|name| !name.is_empty()).collect();
        if names.is_empty() { self.clone() } else { Self(Some(Arc::new(Level { names, outer: self.clone() }))) }
    }
}

/// The parts read so far.
#[derive(Default)]
pub(super) struct Parts {
    parts: Vec<ModelPart>,
    triangles: usize,
}

impl Parts {
    pub fn push(&mut self, scope: Scope, mesh: Mesh) -> Result<(), Fault> {
        self.triangles += mesh.triangles().len();
        check_triangle_count(self.triangles)?;
        self.parts.push(ModelPart { scope, mesh });
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<ModelPart>, Fault> {
        if self.parts.is_empty() {
            return Err(Fault::new("it has no faces (points, lines and curves make no collider)"));
        }
        Ok(self.parts)
    }
}
