//! Telling the formats apart.

use jostle_files::extension;

use super::error::Fault;

/// A kind of model file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Wavefront OBJ, in the file's own axes and units. Feature `obj`.
    Obj,
    /// glTF 2 as text or GLB: metres, y up. Feature `gltf`.
    Gltf,
    /// FBX as binary or text, converted to metres and y up. Feature `fbx`.
    Fbx,
    /// A Minecraft-style block model or blockstates file; a block spans 0 to 1. Feature `block-model`.
    BlockModel,
}

impl Format {
    /// The format of a file, by its first bytes or its extension. A `.json` file is judged by its keys.
    pub fn detect(path: &str, bytes: &[u8]) -> Option<Self> {
        match extension(path).as_str() {
            _ if bytes.starts_with(b"glTF") => Some(Self::Gltf),
            _ if bytes.starts_with(b"Kaydara FBX Binary") || bytes.starts_with(b"; FBX") => Some(Self::Fbx),
            "obj" => Some(Self::Obj),
            "gltf" | "glb" => Some(Self::Gltf),
            "fbx" => Some(Self::Fbx),
            #[cfg(any(feature = "gltf", feature = "block-model"))]
            "json" => {
                let keys: std::collections::BTreeMap<String, serde::de::IgnoredAny> = super::files::json(bytes).ok()?;
                let has = |wanted: &[&str]| wanted.iter().any(|&key| keys.contains_key(key));
                let gltf = has(&["asset"]).then_some(Self::Gltf);
                gltf.or(has(&["elements", "parent", "variants", "multipart"]).then_some(Self::BlockModel))
            }
            _ => None,
        }
    }

    /// The reader that can best say what is wrong with a file that `detect` does not know.
    pub(super) fn presume(path: &str) -> Option<Self> {
        (extension(path) == "json").then_some(Self::BlockModel)
    }

    pub(super) fn refusal(format: Option<Self>) -> Fault {
        let feature = match format {
            Some(Self::Obj) => "obj",
            Some(Self::Gltf) => "gltf",
            Some(Self::Fbx) => "fbx",
            Some(Self::BlockModel) => "block-model",
            None => return Fault::new("a model's name must end in .obj, .gltf, .glb, .fbx or .json"),
        };
        Fault::new(format!("reading it needs the `{feature}` feature of jostle-mesh"))
    }
}
