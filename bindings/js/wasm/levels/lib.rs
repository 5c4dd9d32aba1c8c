//! The WebAssembly module behind `jostle/levels`: the Tiled and LDtk readers, with no world.

#[path = "../shared/descriptions.rs"]
#[allow(dead_code, reason = "of all the descriptions, a level's options hold only parts")]
mod descriptions;
#[path = "../2d/dim.rs"]
mod dim;
#[path = "../2d/dim_wire.rs"]
mod dim_wire;
#[path = "../wire.rs"]
#[allow(dead_code, reason = "the level readers need only part of it")]
mod wire;

use std::collections::BTreeMap;
use std::io;

use dim::{D, Vector};
use jostle::Part;
use jostle_tilemap::{Level, Options, Role, Select};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wire::{Arguments, Code, Read, Reply, arguments, refuse_with, reply, reply_with};

impl Read for Select {
    fn read(arguments: &mut Arguments) -> Self {
        let [layer, class, name, tileset, property, value]: [Option<String>; 6] =
            std::array::from_fn(|_| arguments.read());
        let property = property.map(|name| match value.and_then(|json| serde_json::from_str::<Value>(&json).ok()) {
            Some(value) => Self::property_is(name, value),
            None => Self::property(name),
        });
        let tile = arguments.read::<Option<u32>>().map(Self::tile);
        let tests = [
            layer.map(Self::layer),
            class.map(Self::class),
            name.map(Self::name),
            tileset.map(Self::tileset),
            tile,
            property,
        ];
        tests.into_iter().flatten().fold(Self::all(), Self::and)
    }
}

impl Read for Options {
    fn read(arguments: &mut Arguments) -> Self {
        let mut options = arguments.read::<Vec<Select>>().into_iter().fold(Self::default(), Self::solid);
        for (select, parts) in arguments.read::<Vec<(Select, Vec<Part<D>>)>>() {
            options = options.rule(select, parts);
        }
        options = arguments.read::<Vec<String>>().into_iter().fold(options, Self::level);
        options = arguments.read::<Option<String>>().into_iter().fold(options, Self::world);
        options = arguments.read::<Option<i32>>().into_iter().fold(options, Self::depth);
        arguments.read::<Option<Vector>>().into_iter().fold(options, Self::origin)
    }
}

/// The options that cross as JSON.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a level's options")]
struct Settings {
    conventions: bool,
    y_up: bool,
    scale: Option<f32>,
    project: Option<String>,
    solid: Vec<Select>,
    roles: Vec<Assignment>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a selection and its role")]
struct Assignment {
    select: Select,
    role: Role,
}

impl Settings {
    fn over(self, mut options: Options) -> Options {
        options = self.solid.into_iter().fold(options, Options::solid);
        options = self.roles.into_iter().fold(options, |options, it| options.role(it.select, it.role));
        options = self.scale.into_iter().fold(options, Options::scale);
        options = self.project.into_iter().fold(options, Options::project);
        options = if self.y_up { options.y_up() } else { options };
        if self.conventions { options.conventions() } else { options }
    }
}

/// One level on its way in. The readers cannot wait for a file, so JavaScript fetches each that they miss and asks
/// again.
#[wasm_bindgen]
#[derive(Default)]
pub struct Loading {
    path: String,
    options: Options,
    files: BTreeMap<String, Vec<u8>>,
    level: Option<Level>,
}

#[wasm_bindgen]
impl Loading {
    /// One with no path and no files.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the level's path and the options.
    pub fn start(&mut self) -> Reply {
        (self.path, self.options) = arguments();
        reply(())
    }

    /// Takes more options after `start`, as the text of a JSON object with any of `conventions`, `yUp`, `scale`,
    /// `project`, `solid` (selections) and `roles` (each `{select, role}`, which come after the rules).
    pub fn configure(&mut self) -> Reply {
        match serde_json::from_str::<Settings>(&arguments::<String>()) {
            Ok(settings) => {
                self.options = settings.over(std::mem::take(&mut self.options));
                reply(())
            }
            Err(error) => refuse_with(Code::Invalid, &error),
        }
    }

    /// Takes a file's path.
    pub fn add_file(&mut self, bytes: Vec<u8>) -> Reply {
        self.files.insert(arguments(), bytes);
        reply(())
    }

    /// Replies with nothing if the level is read, or else with the fault and the file that is missing, if one is.
    pub fn read(&mut self) -> Reply {
        let fetch = |path: &str| self.files.get(path).cloned().ok_or_else(|| io::Error::from(io::ErrorKind::NotFound));
        let bytes = self.files.get(&self.path).map_or(&[][..], Vec::as_slice);
        let read = Level::read(&self.path, bytes, fetch, &self.options).map(|level| self.level = Some(level));
        reply(read.err().map(|error| (error.to_string(), error.missing)))
    }

    /// What the level holds, as JSON.
    pub fn facts(&self) -> String {
        let grids = self.level.iter().flat_map(|level| &level.collision.grids);
        json!({ "level": self.level, "grids": grids.map(|grid| &grid.name).collect::<Vec<_>>() }).to_string()
    }

    /// Replies with each layer's cells and their tiles.
    pub fn cells(&self) -> Reply {
        let layers = self.level.iter().flat_map(|level| level.layers.iter().chain(&level.tile_layers));
        reply_with(|results| layers.for_each(|layer| results.write(layer.cells.as_slice())))
    }

    /// The bytes that the 2D module inserts.
    pub fn collision(&self) -> Vec<u8> {
        self.level.as_ref().map(|level| level.collision.to_bytes()).unwrap_or_default()
    }
}
