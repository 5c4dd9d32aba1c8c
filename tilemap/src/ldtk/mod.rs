//! Reads LDtk projects, and their level files on their own.

mod definitions;
mod layers;
mod rooms;
mod schema;
mod tiles;

use jostle::glam::{DVec2, Vec2};

use crate::read::{File, Format, Level, Properties, Result, Session, join, quoted};
use definitions::Definitions;
use layers::{Grids, Place};
use rooms::Laid;
use schema::{Field, World};

pub(crate) fn read(file: &File, session: &mut Session) -> Result<Level> {
    let project: schema::Project = file.json(&mut session.budget)?;
    let root_levels = match (project.levels, &project.worlds) {
        (None, None) => vec![file.json(&mut Default::default())?],
        (levels, _) => levels.unwrap_or_default(),
    };
    let mut worlds = vec![World { identifier: None, world_layout: project.world_layout, levels: root_levels }];
    worlds.extend(project.worlds.into_iter().flatten());
    let rooms = rooms::lay_out(worlds, session)?;

    let level = Level::new(Format::Ldtk, "orthogonal", Vec2::splat(project.default_grid_size.unwrap_or(16) as f32));
    let definitions = Definitions::new(&project.defs);
    let mut project = Project { session, definitions: &definitions, grids: Grids::default(), level };
    for laid in rooms {
        project.read_room(file, laid)?;
    }
    Ok(project.finish())
}

struct Project<'a, 'b> {
    session: &'b mut Session<'a>,
    definitions: &'b Definitions<'b>,
    grids: Grids,
    level: Level,
}

impl Project<'_, '_> {
    fn read_room(&mut self, project: &File, Laid { mut room, corner, mut level, .. }: Laid) -> Result<()> {
        let mut path = project.path.clone();
        let name = format!("level {}", quoted(&room.name));
        // A game that streams levels in by name should not have to fetch the others.
        let is_wanted = room.chosen || self.session.options.levels.is_empty();
        if let (None, Some(external), true) = (&level.layer_instances, &level.external_rel_path, is_wanted) {
            path = join(&project.path, external);
            let file = self.session.fetch(&path).map_err(|error| error.at(&project.path, &name))?;
            level = file.json(&mut self.session.budget)?;
        }
        room.properties = properties(level.field_instances);
        let place = Place {
            room: self.level.rooms.len(),
            corner,
            offset: DVec2::ZERO,
            size: room.size.into(),
            chosen: room.chosen,
        };
        self.level.rooms.push(room);
        for layer in level.layer_instances.into_iter().flatten() {
            let at = format!("{name}, layer {}", quoted(&layer.identifier));
            self.read_layer(layer, place).map_err(|error| error.at(&path, at))?;
        }
        Ok(())
    }

    fn finish(mut self) -> Level {
        let indices: Vec<_> = self.grids.builders.into_iter().map(|grid| grid.finish(self.session)).collect();
        for layer in self.level.layers.iter_mut().chain(&mut self.level.tile_layers) {
            layer.grid = layer.grid.and_then(|builder| indices[builder]);
        }
        Level { collision: std::mem::take(&mut self.session.collision), ..self.level }
    }
}

fn properties(fields: Option<Vec<Field>>) -> Properties {
    fields.into_iter().flatten().map(|field| (field.identifier, field.value)).collect()
}
