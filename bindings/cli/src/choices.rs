//! The options that say which parts of a level or model collide, and how.

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use jostle::Part;
use jostle_tilemap::{Options, Select};

const LEVELS: &str = "Tiled and LDtk files";
const MODELS: &str = "Models and blocks";

#[derive(Args)]
pub struct Choices {
    /// Make only this solid: layer=NAME, class=NAME, name=NAME, tile=ID, property=NAME[=VALUE] or all. Join tests that
    /// must all hold with `&`. Repeat the option for more
    #[arg(long, value_name = "WHAT", value_parser = select, help_heading = LEVELS)]
    solid: Vec<Select>,
    /// Make this solid from above only
    #[arg(long, value_name = "WHAT", value_parser = select, help_heading = LEVELS)]
    one_way: Vec<Select>,
    /// Make this a trigger
    #[arg(long, value_name = "WHAT", value_parser = select, help_heading = LEVELS)]
    trigger: Vec<Select>,
    /// Give this no collision
    #[arg(long, value_name = "WHAT", value_parser = select, help_heading = LEVELS)]
    ignore: Vec<Select>,
    /// The LDtk world [default: the first]
    #[arg(long, value_name = "NAME", help_heading = LEVELS)]
    world: Option<String>,
    /// An LDtk level. Repeat the option for more [default: all at one depth]
    #[arg(long, value_name = "NAME", help_heading = LEVELS)]
    level: Vec<String>,
    /// The LDtk world depth [default: the nearest to 0]
    #[arg(long, allow_negative_numbers = true, help_heading = LEVELS)]
    depth: Option<i32>,

    /// Take only the parts of a model with this name
    #[arg(long, value_name = "NAME", help_heading = MODELS)]
    pub part: Option<String>,
    /// What a model collides as: its triangles (the default), one convex hull, or convex pieces
    #[arg(long = "as", value_name = "FORM", help_heading = MODELS)]
    pub form: Option<Form>,
    /// The state of a blockstates file, such as facing=east,half=top [default: all]
    #[arg(long, help_heading = MODELS)]
    pub state: Option<String>,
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
pub enum Family {
    Level,
    Model,
    Blocks,
    Other,
}

impl Choices {
    /// An option that would be ignored is refused.
    pub fn check_apply_to(&self, path: &str, family: Family) -> Result<()> {
        let options = [
            ("solid", !self.solid.is_empty(), Family::Level),
            ("one-way", !self.one_way.is_empty(), Family::Level),
            ("trigger", !self.trigger.is_empty(), Family::Level),
            ("ignore", !self.ignore.is_empty(), Family::Level),
            ("world", self.world.is_some(), Family::Level),
            ("level", !self.level.is_empty(), Family::Level),
            ("depth", self.depth.is_some(), Family::Level),
            ("part", self.part.is_some(), Family::Model),
            ("as", self.form.is_some(), Family::Model),
            ("state", self.state.is_some(), Family::Model),
            ("block", self.block.is_some(), Family::Blocks),
        ];
        match options.into_iter().find(|&(_, given, its_family)| given && its_family != family) {
            Some((name, _, Family::Level)) => bail!("{path}: --{name} is for Tiled and LDtk files"),
            Some((name, _, Family::Model)) => bail!("{path}: --{name} is for models"),
            Some((name, ..)) => bail!("{path}: --{name} is for block tables and registries"),
            None => Ok(()),
        }
    }

    pub fn level_options(&self) -> Options {
        let mut options = self.solid.iter().cloned().fold(Options::default(), Options::solid);
        let from_above = Part::solid().one_way([0.0, -1.0]);
        let rules = [(&self.one_way, Some(from_above)), (&self.trigger, Some(Part::trigger())), (&self.ignore, None)];
        for (selects, part) in rules {
            options = selects.iter().fold(options, |options, select| options.rule(select.clone(), part.clone()));
        }
        options = self.level.iter().fold(options, Options::level);
        options = self.world.iter().fold(options, Options::world);
        self.depth.into_iter().fold(options, Options::depth)
    }
}

fn select(text: &str) -> Result<Select, String> {
    // An `&` that no test follows is part of a name.
    let starts_test =
        |rest: &str| ["layer=", "class=", "name=", "tile=", "property="].iter().any(|k| rest.starts_with(k));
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
        Some(("tile", id)) => Select::tile(id.parse().map_err(|_| format!("a tile is a whole number, got {id:?}"))?),
        Some(("property", property)) => match property.split_once('=') {
            Some((name, value)) => {
                Select::property_is(name, serde_json::from_str(value).unwrap_or(serde_json::Value::from(value)))
            }
            None => Select::property(property),
        },
        _ => return Err("expected layer=NAME, class=NAME, name=NAME, tile=ID, property=NAME[=VALUE] or all".into()),
    })
}
