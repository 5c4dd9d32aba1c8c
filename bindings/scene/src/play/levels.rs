//! Tiled and LDtk files as terrain.

use jostle::{Dim, Dim2, TerrainId, World2};
use jostle_tilemap::{Level, Options, Placed, Walls};

use super::stage::Stage;
use crate::describe::TerrainDesc;
use crate::describe::value::Object;
use crate::dim::{world_in, world3};
use crate::error::{Refusal, Result, Within};
use crate::names::Numberer;

impl<D: Dim> Stage<'_, D> {
    pub fn insert_level(&mut self, given: &TerrainDesc<D>, path: &str, bytes: &[u8]) -> Result<Vec<TerrainId>> {
        if given.cell.is_some() {
            return Err(Refusal::new("a Tiled or LDtk file has its own cell size").within("cell"));
        }
        if given.height.is_some() != (D::N == 3) {
            let cause = "a Tiled or LDtk file takes a `height` in a 3D scene, where it stands as walls, and only there";
            return Err(Refusal::new(cause));
        }
        let options = self.options(given)?;
        let level = Level::read(path, bytes, &mut self.files.fetch, &options).within("file")?;
        self.files.warnings.extend(level.warnings.iter().map(|warning| format!("{path}: {warning}")));

        let name = given.name.as_deref().unwrap_or(jostle_files::file_name(path));
        let terrains = match world_in::<Dim2>(&mut self.world) {
            Some(world) => {
                let placed = level.insert(world)?;
                self.files.y_is_down = given.y_up != Some(true);
                self.name_objects(name, &level, &placed)?;
                placed.tilemaps.iter().map(|tilemap| tilemap.terrain()).collect()
            }
            None => self.stand_up(given, path, &level)?,
        };
        let mut numberer = Numberer::default();
        for (index, (&terrain, grid)) in terrains.iter().zip(&level.collision.grids).enumerate() {
            let layer = numberer.distinct(grid.name.clone());
            self.names.terrains.add(terrain, Some(if index == 0 { name.into() } else { format!("{name}/{layer}") }));
            if terrains.len() > 1 {
                self.names.layers.insert(terrain, (name.to_owned(), layer));
            }
        }
        Ok(terrains)
    }

    fn options(&mut self, given: &TerrainDesc<D>) -> Result<Options> {
        let mut options =
            given.solid.iter().flatten().map(|solid| solid.0.clone()).fold(Options::default(), Options::solid);
        for (index, Object(rule)) in given.rules.iter().flatten().enumerate() {
            let (place, select) = (format!("rules[{index}]"), rule.select.0.clone());
            options = match (&rule.kind, rule.role) {
                (Some(Some(kind)), None) => {
                    let kind = kind.0.build(&mut self.files).within(&place)?;
                    if kind.surface_velocity != Default::default() {
                        return Err(Refusal::new("a rule gives shapes, and no `surface_velocity`").within(place));
                    }
                    options.rule(select, kind.parts)
                }
                (Some(None), None) => options.rule(select, []),
                (None, Some(role)) => options.role(select, role),
                _ => return Err(Refusal::new("a rule takes one of `kind` and `role`").within(place)),
            };
        }
        options = if given.conventions == Some(true) { options.conventions() } else { options };
        options = if given.y_up == Some(true) { options.y_up() } else { options };
        options = given.scale.into_iter().fold(options, Options::scale);
        options = given.project.iter().map(|path| self.files.path(path)).fold(options, Options::project);
        options = given.levels.iter().flatten().fold(options, Options::level);
        options = given.world.iter().fold(options, Options::world);
        options = given.depth.into_iter().fold(options, Options::depth);
        let origin = given.origin.filter(|_| D::N == 2).map(|origin| [origin.0[0], origin.0[1]]);
        Ok(origin.into_iter().fold(options, Options::origin))
    }

    fn name_objects(&mut self, file: &str, level: &Level, placed: &Placed) -> Result<()> {
        let mut names = vec!["tiles"; placed.bodies.len()];
        for object in &level.objects {
            if let Some(name) = object.body.and_then(|body| names.get_mut(body)) {
                *name = [&object.name, &object.class].into_iter().find(|name| !name.is_empty()).map_or("object", |n| n);
            }
        }
        let mut numberer = Numberer::default();
        for (&body, name) in placed.bodies.iter().zip(names) {
            self.name_body(body, Some(numberer.distinct(format!("{file}/{name}"))), Vec::new())?;
        }
        Ok(())
    }

    fn stand_up(&mut self, given: &TerrainDesc<D>, path: &str, level: &Level) -> Result<Vec<TerrainId>> {
        let mut flat = World2::default();
        let placed = level.insert(&mut flat)?;
        if !placed.bodies.is_empty() {
            let count = placed.bodies.len();
            self.files.warnings.push(format!("{path}: only cells stand as walls, so {count} bodies were left out"));
        }
        let mut terrains = Vec::new();
        for tilemap in placed.tilemaps {
            let walls = Walls::new(world3(&mut self.world)?, &flat, tilemap, given.height.unwrap_or_default())?;
            self.move_by_origin(walls.terrain(), given)?;
            terrains.push(walls.terrain());
        }
        Ok(terrains)
    }
}
