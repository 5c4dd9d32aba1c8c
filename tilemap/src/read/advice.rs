//! Warnings about what collides as a whole, each with the way out.

use std::collections::BTreeSet;

use super::error::{listed, quoted};
use super::level::{Format, Level};
use super::options::Options;
use super::select::{Select, Test};
use super::tally::{LayerTally, Tally};

const CONVENTIONS: &str = "turn on `conventions`";

pub(super) fn nothing_solid(level: &Level, tally: &Tally, options: &Options) -> Option<String> {
    let layers = listed(tally.layers.iter().map(|layer| layer.name.as_str()));
    let layers = format!("(layers, likeliest first: {layers})");
    if tally.layers.iter().any(|layer| layer.roles.blocks()) {
        let is_ground = |layer: &LayerTally| layer.roles.blocks() && (layer.objects == 0 || layer.roles.mostly_block());
        let has_cells = tally.layers.iter().any(|layer| layer.objects == 0 && layer.roles.count() > 0);
        let lacks_ground =
            options.conventions && !options.selects() && has_cells && !tally.layers.iter().any(is_ground);
        return lacks_ground
            .then(|| format!("only a few objects are marked as solid. Name the layer that is {layers}"));
    }
    let why = match level.format {
        _ if options.selects() => "the options make nothing so",
        _ if options.conventions => "the file marks nothing as solid",
        Format::Ldtk if level.layers.is_empty() => "it has no IntGrid layer",
        Format::Ldtk => "the chosen levels have no IntGrid cell with a fixed place",
        _ if tally.layers.iter().any(|layer| layer.shaped > 0) => {
            "no tile that has collision shapes is on a layer with a fixed place"
        }
        _ => "no tile has shapes from Tiled's collision editor",
    };
    let or_conventions = if options.conventions { String::new() } else { format!(", or {CONVENTIONS}") };
    Some(format!("nothing is solid: {why}. Name the layer, class or property that is solid{or_conventions} {layers}"))
}

pub(super) fn unmatched(select: &Select, level: &Level, tally: &Tally, options: &Options) -> String {
    let layers = || level.layers.iter().chain(&level.tile_layers);
    let tiles = || layers().flat_map(|layer| layer.tiles.values());
    let hint = |test: &Test| {
        let (wanted, known): (_, Vec<&String>) = match test {
            Test::Layer(name) => {
                (name, tally.layers.iter().map(|it| &it.name).chain(layers().flat_map(|it| &it.groups)).collect())
            }
            Test::Class(name) | Test::Name(name) => {
                let names = tiles().map(|tile| &tile.class).chain(level.objects.iter().map(|object| &object.name));
                (name, tally.classes.keys().chain(names).collect())
            }
            Test::Tileset(name) => (name, tiles().map(|tile| &tile.tileset).collect()),
            Test::Property(name, _) => {
                let own = tiles().map(|tile| &tile.properties).chain(level.objects.iter().map(|it| &it.properties));
                (name, own.chain(layers().map(|layer| &layer.properties)).flat_map(|it| it.keys()).collect())
            }
            Test::Tile(_) => return None,
        };
        if known.contains(&wanted) {
            return None;
        }
        if let Some(alike) = known.iter().find(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase()) {
            return Some(format!(": did you mean {}?", quoted(alike)));
        }
        let may_be_default = level.format == Format::Tiled && options.project.is_none() && !tally.classes.is_empty();
        (matches!(test, Test::Property(..)) && may_be_default).then(|| {
            let classes = listed(tally.classes.keys().map(String::as_str));
            format!(". The default properties of a class ({classes}) are in the .tiled-project: name it as `project`")
        })
    };
    format!("nothing that was loaded matches {select}{}", select.0.iter().find_map(hint).unwrap_or_default())
}

/// Where the default, with no options, is probably not what the author meant.
pub(super) fn doubts(tally: &Tally) -> Vec<String> {
    let mut doubts = Vec::new();
    let int_grids = || tally.layers.iter().filter(|layer| !layer.values.is_empty() && layer.roles.blocks());
    let name =
        |(value, (name, _)): (&u32, &(String, _))| if name.is_empty() { value.to_string() } else { name.clone() };
    let names: BTreeSet<_> = int_grids().flat_map(|layer| &layer.values).map(name).collect();
    if names.len() > 1 {
        let names = listed(names.iter().map(String::as_str));
        doubts.push(format!("every IntGrid value is solid until you {CONVENTIONS} or name the solid ones: {names}"));
    }
    if int_grids().count() > 1 {
        let layers = listed(int_grids().map(|layer| layer.name.as_str()));
        doubts.push(format!("several IntGrid layers are solid until you {CONVENTIONS} or name one: {layers}"));
    }
    let ignored = tally.layers.iter().filter_map(|layer| Some((quoted(&layer.name), layer.ignored_mark.as_ref()?)));
    doubts.extend(ignored.take(5).map(|(layer, (role, reason))| {
        format!("in layer {layer}, what is marked as {role} by {reason} does not collide so: {CONVENTIONS}")
    }));
    doubts
}
