//! The conventions that depend on a level as a whole: a layer called "Ground" is solid in a platformer, and is not if
//! another layer holds the collision or if the map is seen from above.

use std::collections::{HashMap, HashSet};

use jostle::glam::IVec2;

use super::error::quoted;
use super::level::Level;
use super::role::Role;
use super::tally::{Guess, LayerTally, Plan, Tally};
use super::vocabulary::{Meaning, meaning};

/// A layer that covers this share of its map leaves no room to jump in.
const FULL: f64 = 0.9;
/// Ground seen from the side has open air on top in at least this share of its columns.
const OPEN_COLUMNS: f64 = 0.25;

/// From a reading that followed the marks alone. It is empty if that reading stands.
pub(super) fn infer(level: &Level, tally: &Tally) -> Plan {
    let layers = || tally.layers.iter().filter(|layer| layer.roles.count() > 0 && !layer.has_parallax);
    let unmarked = || layers().filter(|layer| layer.mark.is_none());
    let has_ground_name = |layer: &LayerTally| matches!(meaning(&layer.name), Some(Meaning::Wall | Meaning::Ground));
    let is_int_grid = |layer: &LayerTally| !layer.values.is_empty();

    let collision = layers().find(|layer| layer.mark == Some(Role::Solid));
    let main_int_grid = collision
        .filter(|layer| layer.objects == 0)
        .or_else(|| unmarked().find(|layer| is_int_grid(layer) && has_ground_name(layer)));
    let cells_are_marked = collision.is_some()
        || layers().any(|layer| layer.objects == 0 && layer.has_solid_property)
        || layers().any(|layer| is_int_grid(layer) && layer.roles.blocks());
    let side_on = if cells_are_marked { HashSet::new() } else { seen_from_the_side(level, tally) };

    let mut plan = Plan::new();
    let mut guess = |layer: &LayerTally, role, reason| plan.insert(layer.name.clone(), Guess { role, reason });
    for layer in unmarked() {
        if is_int_grid(layer) {
            let is_ground = collision.is_none() && has_ground_name(layer);
            if let Some(main) = main_int_grid.filter(|_| !is_ground) {
                guess(layer, Some(Role::Nothing), format!("the layer {} holds the collision", quoted(&main.name)));
            }
            continue;
        }
        // Where most tiles have shapes, those without were left so on purpose.
        let marks_its_own = layer.has_solid_property || 2 * layer.shaped > layer.roles.count();
        let is_solid = match layer.objects {
            0 => !cells_are_marked && (meaning(&layer.name) == Some(Meaning::Wall) || side_on.contains(&*layer.name)),
            _ => collision.is_none() || layer.tile_objects == 0,
        };
        if has_ground_name(layer) && is_solid && !marks_its_own {
            guess(layer, Some(Role::Solid), format!("the layer's name {}", quoted(&layer.name)));
        }
    }
    // A map whose only solids are on "Background" has no other ground.
    if plan.is_empty() && !layers().any(|layer| layer.roles.blocks()) {
        let scenery = layers().filter(|layer| layer.has_overruled_solids && meaning(&layer.name).is_some());
        plan.extend(scenery.map(|layer| (layer.name.clone(), Guess { role: None, reason: String::new() })));
    }
    plan
}

/// The names of the ground layers that have room to stand on. A floor seen from above fills its map, or is walled in.
fn seen_from_the_side<'a>(level: &'a Level, tally: &Tally) -> HashSet<&'a str> {
    let layers = |wanted| {
        level.layers.iter().chain(&level.tile_layers).filter(move |layer| meaning(&layer.name) == Some(wanted))
    };
    let covered: HashSet<_> = layers(Meaning::Wall)
        .chain(layers(Meaning::Ground))
        .flat_map(|layer| layer.cells.iter().map(|&(cell, _)| (layer.room, cell)))
        .collect();
    let full: HashSet<_> = tally.layers.iter().filter(|layer| is_full(layer)).map(|layer| &layer.name).collect();

    let mut columns = HashMap::<&str, HashMap<_, bool>>::new();
    for layer in
        layers(Meaning::Ground).filter(|layer| level.orientation == "orthogonal" && !full.contains(&layer.name))
    {
        let columns = columns.entry(&layer.name).or_default();
        for &(cell, _) in &layer.cells {
            let is_open = cell.y != 0 && !covered.contains(&(layer.room, cell.wrapping_sub(IVec2::Y)));
            *columns.entry((layer.room, cell.x)).or_default() |= is_open;
        }
    }
    columns.retain(|_, columns| {
        columns.values().filter(|&&is_open| is_open).count() as f64 >= OPEN_COLUMNS * columns.len() as f64
    });
    columns.into_keys().collect()
}

pub(super) fn is_full(layer: &LayerTally) -> bool {
    layer.objects == 0 && layer.roles.count() as f64 >= FULL * layer.area as f64
}

/// Lower for a layer that is likelier to be the one that should be solid.
pub(super) fn unlikelihood(layer: &LayerTally) -> u8 {
    match meaning(&layer.name) {
        _ if layer.roles.count() == 0 => 8,
        _ if layer.has_parallax => 7,
        _ if layer.mark == Some(Role::Solid) => 0,
        Some(Meaning::Wall) => 1,
        Some(Meaning::Ground) if !is_full(layer) => 1,
        Some(Meaning::Backdrop) => 6,
        _ if layer.has_solid_property || layer.roles.blocks() => 2,
        None if layer.objects == 0 && !is_full(layer) => 3,
        None | Some(Meaning::Ground) => 4,
        _ => 5,
    }
}
