//! The options that say which parts of a level or model collide, and how.

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use jostle_tilemap::{Options, Role, Select};

use crate::file_type::FileType;

const LEVELS: &str = "Tiled and LDtk files";
const MODELS: &str = "Models and blocks";

#[derive(Args)]
pub struct Choices {
    /// Follow the names and properties by which files usually mark their collision
    #[arg(long)]
    pub conventions: bool,

    /// Make this solid, in place of the default: layer=NAME, class=NAME, name=NAME, tileset=NAME, tile=ID,
    /// property=NAME[=VALUE] or all. Join tests that must all hold with `&`. Repeat the option for more
    #[arg(long, value_name = "WHAT", value_parser = select, help_heading = LEVELS)]
    solid: Vec<Select>,
    /// Make this solid from above only
    #[arg(long, value_name = "WHAT", value_parser = select, help_heading = LEVELS)]
    one_way: Vec<Select>,
    /// Make this a ladder
    #[arg(long, value_name = "WHAT", value_parser = select, help_heading = LEVELS)]
    ladder: Vec<Select>,
    /// Make this a trigger
    #[arg(long, value_name = "WHAT", value_parser = select, help_heading = LEVELS)]
    trigger: Vec<Select>,
    /// Give this no collision
    #[arg(long, value_name = "WHAT", value_parser = select, help_heading = LEVELS)]
    ignore: Vec<Select>,
    /// The LDtk world [default: the first]
    #[arg(long, value_name = "NAME", help_heading = LEVELS)]
    world: Option<String>,
    /// An LDtk level, or a map of a Tiled world. Repeat the option for more [default: all at one depth]
    #[arg(long, value_name = "NAME", help_heading = LEVELS)]
    level: Vec<String>,
    /// The LDtk world depth [default: the nearest to 0]
    #[arg(long, allow_negative_numbers = true, help_heading = LEVELS)]
    depth: Option<i32>,
    /// The .tiled-project that has the default properties of the map's classes
    #[arg(long, value_name = "FILE", help_heading = LEVELS)]
    project: Option<String>,
    /// Turn the level so that y is up
    #[arg(long, help_heading = LEVELS)]
    pub y_up: bool,
    /// The world units in one pixel [default: 1]
    #[arg(long, value_name = "UNITS", help_heading = LEVELS)]
    scale: Option<f32>,

    /// Take only the parts of a model with this name, in which * and ? are wildcards. Repeat the option for more
    #[arg(long, value_name = "NAME", help_heading = MODELS)]
    part: Vec<String>,
    /// Take only the parts with this custom property, such as one of glTF's extras
    #[arg(long, value_name = "NAME[=VALUE]", help_heading = MODELS)]
    property: Option<String>,
    /// The glTF scene, by name or number [default: the file's own]
    #[arg(long, value_name = "NAME", help_heading = MODELS)]
    scene: Option<String>,
    /// A further assets folder in which to look for block models. Repeat the option for more
    #[arg(long, value_name = "FOLDER", help_heading = MODELS)]
    root: Vec<String>,
    /// What a model collides as: its triangles (the default), one convex hull, or convex pieces
    #[arg(long = "as", value_name = "FORM", help_heading = MODELS)]
    pub form: Option<Form>,
    /// The state of a blockstates file, such as facing=east,half=top [default: all]
    #[arg(long, help_heading = MODELS)]
    state: Option<String>,
    /// Take only this block of a table or registry, in all its states
    #[arg(long, value_name = "NAME", help_heading = MODELS)]
    pub block: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Form {
    Surface,
    Hull,
    Pieces,
}

/// The kinds of file that options apply to.
#[derive(Clone, Copy, PartialEq)]
enum Family {
    Level,
    Model,
    Blocks,
}

impl Choices {
    /// An option that would be ignored is refused.
    pub fn check_apply_to(&self, path: &str, file_type: FileType) -> Result<()> {
        let family = match file_type {
            FileType::Level => Some(Family::Level),
            FileType::Model(_) => Some(Family::Model),
            FileType::BlockTable | FileType::Registry => Some(Family::Blocks),
            FileType::Scene | FileType::Vox => None,
        };
        let options = [
            ("solid", !self.solid.is_empty(), Family::Level),
            ("one-way", !self.one_way.is_empty(), Family::Level),
            ("ladder", !self.ladder.is_empty(), Family::Level),
            ("trigger", !self.trigger.is_empty(), Family::Level),
            ("ignore", !self.ignore.is_empty(), Family::Level),
            ("world", self.world.is_some(), Family::Level),
            ("level", !self.level.is_empty(), Family::Level),
            ("depth", self.depth.is_some(), Family::Level),
            ("project", self.project.is_some(), Family::Level),
            ("y-up", self.y_up, Family::Level),
            ("scale", self.scale.is_some(), Family::Level),
            ("part", !self.part.is_empty(), Family::Model),
            ("property", self.property.is_some(), Family::Model),
            ("scene", self.scene.is_some(), Family::Model),
            ("root", !self.root.is_empty(), Family::Model),
            ("as", self.form.is_some(), Family::Model),
            ("state", self.state.is_some(), Family::Model),
            ("block", self.block.is_some(), Family::Blocks),
        ];
        if self.conventions && matches!(file_type, FileType::Scene) {
            bail!(
                "{path}: --conventions is for levels and models: in a scene, put \"conventions\": true beside a `file`"
            );
        }
        match options.into_iter().find(|&(_, given, its_family)| given && Some(its_family) != family) {
            Some((name, _, Family::Level)) => bail!("{path}: --{name} is for Tiled and LDtk files"),
            Some((name, _, Family::Model)) => bail!("{path}: --{name} is for models"),
            Some((name, ..)) => bail!("{path}: --{name} is for block tables and registries"),
            None => Ok(()),
        }
    }

    pub fn model_options(&self) -> jostle_mesh::Options {
        use jostle_mesh::Options;

        let mut options = self.part.iter().fold(Options::default(), Options::part);
        options = self.root.iter().fold(options, Options::root);
        options = self.scene.iter().fold(options, Options::scene);
        options = self.state.iter().fold(options, Options::state);
        options = self.property.iter().fold(options, |options, property| match property.split_once('=') {
            Some((name, value)) => options.property_is(name, value),
            None => options.property(property),
        });
        if self.conventions { options.conventions() } else { options }
    }

    pub fn level_options(&self) -> Options {
        let mut options = self.solid.iter().cloned().fold(self.placement(), Options::solid);
        let roles = [
            (&self.one_way, Role::OneWay),
            (&self.ladder, Role::Ladder),
            (&self.trigger, Role::Trigger),
            (&self.ignore, Role::Nothing),
        ];
        for (selects, role) in roles {
            options = selects.iter().fold(options, |options, select| options.role(select.clone(), role));
        }
        options = self.project.iter().fold(options, Options::project);
        if self.conventions { options.conventions() } else { options }
    }

    /// The options that say which levels to take, and in what units.
    pub fn placement(&self) -> Options {
        let mut options = self.level.iter().fold(Options::default(), Options::level);
        options = self.world.iter().fold(options, Options::world);
        options = self.depth.into_iter().fold(options, Options::depth);
        options = self.scale.into_iter().fold(options, Options::scale);
        if self.y_up { options.y_up() } else { options }
    }
}

fn select(text: &str) -> Result<Select, String> {
    // An `&` that no test follows is part of a name.
    let starts_test = |rest: &str| {
        ["layer=", "class=", "name=", "tileset=", "tile=", "property="].iter().any(|k| rest.starts_with(k))
    };
    match text.match_indices('&').find(|&(at, _)| starts_test(&text[at + 1..])) {
        Some((at, _)) => Ok(test(&text[..at])?.and(select(&text[at + 1..])?)),
        None => test(text),
    }
}

fn test(text: &str) -> Result<Select, String> {
    Ok(match text.split_once('=') {
        None if text == "all" => Select::all(),
        Some(("layer", name)) => Select::layer(name),
        Some(("class", name)) => Select::class(name),
        Some(("name", name)) => Select::name(name),
        Some(("tileset", name)) => Select::tileset(name),
        Some(("tile", id)) => Select::tile(id.parse().map_err(|_| format!("a tile is a whole number, got {id:?}"))?),
        Some(("property", property)) => match property.split_once('=') {
            Some((name, value)) => {
                Select::property_is(name, serde_json::from_str(value).unwrap_or(serde_json::Value::from(value)))
            }
            None => Select::property(property),
        },
        _ => {
            return Err(
                "expected layer=NAME, class=NAME, name=NAME, tileset=NAME, tile=ID, property=NAME[=VALUE] or all"
                    .into(),
            );
        }
    })
}
