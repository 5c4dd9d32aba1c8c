//! Lays a project's levels out, and chooses those that go into the world.

use jostle::glam::DVec2;

use super::schema::{self, World, WorldLayout};
use crate::read::{ReadError, Result, Room, Session, listed, quoted};

pub(super) struct Laid {
    pub room: Room,
    /// In its world, before the user's origin.
    pub corner: DVec2,
    pub level: schema::Level,
    world: usize,
}

/// Linear layouts store no positions, so their levels are laid edge to edge.
pub(super) fn lay_out(worlds: Vec<World>, session: &mut Session) -> Result<Vec<Laid>> {
    let mut rooms = Vec::new();
    for (index, world) in worlds.into_iter().enumerate() {
        let mut end = DVec2::ZERO;
        for level in world.levels {
            let size = DVec2::new(level.px_wid.into(), level.px_hei.into());
            let stored = level.world_x.zip(level.world_y).map(|(x, y)| DVec2::new(x.into(), y.into()));
            let corner = match (world.world_layout, stored) {
                (Some(WorldLayout::LinearVertical), _) => end.with_x(0.0),
                (Some(WorldLayout::LinearHorizontal), _) | (_, None) | (None, Some(DVec2::NEG_ONE)) => end.with_y(0.0),
                (_, Some(stored)) => stored,
            };
            end += size;
            let room = Room {
                name: level.identifier.clone(),
                world: world.identifier.as_deref().map(|name| session.inherit(name)).transpose()?,
                position: session.origin.as_vec2() + corner.as_vec2(),
                size: size.as_vec2(),
                depth: level.world_depth.unwrap_or(0),
                ..Room::default()
            };
            rooms.push(Laid { room, corner, level, world: index });
        }
    }
    choose(&mut rooms, session)?;
    Ok(rooms)
}

/// Worlds overlap each other, and so do depths. Only one of each is taken unless the user names the levels.
fn choose(rooms: &mut [Laid], session: &mut Session) -> Result<()> {
    let options = session.options;
    let has_name = |laid: &Laid, name: &String| laid.room.name == *name || laid.level.iid.as_ref() == Some(name);
    let unknown =
        |what, name: &str, known| ReadError::new(format!("it has no {what} {}; it has {known}", quoted(name)));

    let world = match (&options.world, options.levels.first()) {
        (Some(name), _) => {
            let found = rooms.iter().find(|laid| laid.room.world.as_ref() == Some(name));
            let known = || listed(rooms.iter().filter_map(|laid| laid.room.world.as_deref()));
            Some(found.ok_or_else(|| unknown("world", name, known()))?)
        }
        (None, Some(name)) => rooms.iter().find(|laid| has_name(laid, name)).or(rooms.first()),
        (None, None) => rooms.first(),
    };
    let world = world.map(|laid| laid.world);
    let in_world = || rooms.iter().filter(|laid| Some(laid.world) == world);
    if let Some(name) = options.levels.iter().find(|name| !in_world().any(|laid| has_name(laid, name))) {
        return Err(unknown("level", name, listed(in_world().map(|laid| laid.room.name.as_str()))));
    }
    if let Some(depth) = options.depth.filter(|&depth| !in_world().any(|laid| laid.room.depth == depth)) {
        let depths: Vec<_> = in_world().map(|laid| laid.room.depth.to_string()).collect();
        return Err(unknown("depth", &depth.to_string(), listed(depths.iter().map(String::as_str))));
    }
    let nearest = in_world().map(|laid| laid.room.depth).min_by_key(|depth| depth.unsigned_abs());
    let depth = options.depth.or(nearest.filter(|_| options.levels.is_empty()));

    for laid in rooms.iter_mut() {
        let is_named = options.levels.is_empty() || options.levels.iter().any(|name| has_name(laid, name));
        laid.room.chosen = Some(laid.world) == world && is_named && depth.is_none_or(|depth| laid.room.depth == depth);
    }
    let unasked = |laid: &&Laid| match Some(laid.world) == world {
        true => options.depth.is_none(),
        false => options.world.is_none(),
    };
    let mut left_out = rooms.iter().filter(|laid| !laid.room.chosen).filter(unasked).peekable();
    if options.levels.is_empty() && left_out.peek().is_some() {
        let names = listed(left_out.map(|laid| laid.room.name.as_str()));
        session.warn(format!("levels in other worlds or at other depths are left out unless chosen: {names}"));
    }
    Ok(())
}
