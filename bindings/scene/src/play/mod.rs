//! Plays a scene's script on its world.

#[cfg(feature = "voxels")]
mod blocks;
mod bodies;
#[cfg(feature = "levels")]
mod levels;
mod queries;
mod report;
mod scatter;
mod stage;
mod terrains;
mod trails;
#[cfg(feature = "voxels")]
mod walkers;

use std::borrow::Cow;
use std::{io, iter, vec};

use jostle::{BodyId, Dim, World};

use self::stage::{Slots, Stage};
use self::trails::Trails;
use crate::command::{Command, Print, Set, Step};
use crate::describe::value::{Object, TextOr};
use crate::error::{Error, Result, Within, at_most};
use crate::file::SceneFile;
use crate::files::Files;
use crate::json::{self, Fields, field};
use crate::limits;

/// One line of a scene's output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// A JSON object, with no line break.
    pub json: String,
    /// Why the command was refused, if it was. It changed nothing, and the script goes on.
    pub error: Option<Error>,
}

/// A scene's world, and the part of its script that is still to play. As an iterator, it plays up to each [`Line`].
pub struct Player<'a, D: Dim> {
    stage: Stage<'a, D>,
    slots: Slots,
    script: iter::Enumerate<vec::IntoIter<Object<Command<D>>>>,
    /// A `step` command that is under way, with the count that is left, and its place in the script.
    stepping: Option<(usize, Step)>,
}

impl<'a, D: Dim> Player<'a, D> {
    /// Reads a scene and builds its initial world.
    ///
    /// `fetch` gets the files that the scene names, by their paths joined to the folder of `path`.
    pub fn new(path: &str, bytes: &[u8], fetch: impl FnMut(&str) -> io::Result<Vec<u8>> + 'a) -> Result<Self, Error> {
        let scene = SceneFile::<D>::read(path, bytes)?;
        let mut stage = Stage::new(Files::new(path, fetch));
        stage.set_up(&scene).map_err(|refusal| refusal.in_file(path))?;
        Ok(Self { stage, slots: Slots::default(), script: scene.script.into_iter().enumerate(), stepping: None })
    }

    /// The world as it is now.
    pub fn world(&self) -> &World<D> {
        &self.stage.world
    }

    /// A body's name. One that was given none has a name that starts with `#`.
    pub fn name(&self, body: BodyId) -> Cow<'_, str> {
        self.stage.names.bodies.name(body)
    }

    /// Whether it has loaded a Tiled or LDtk file, whose y points down.
    pub fn y_is_down(&self) -> bool {
        self.stage.files.y_is_down
    }

    /// What the readers have had to say since the last call: say, why a level has no collision.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.stage.files.warnings)
    }

    /// Plays the rest of the script with no output, and returns the refusals.
    pub fn finish(&mut self) -> Vec<Error> {
        let mut refusals = Vec::new();
        loop {
            if let Some((_, step)) = &mut self.stepping {
                step.print = Print::None;
            }
            match self.advance() {
                Some(outcome) => refusals.extend(outcome.err()),
                None => return refusals,
            }
        }
    }

    /// From now on, keeps the paths that bodies travel.
    pub fn keep_trails(&mut self) {
        self.stage.trails.get_or_insert_with(Trails::default);
    }

    /// The paths kept so far. A teleport ends one, and starts another.
    pub fn trails(&self) -> impl Iterator<Item = (BodyId, &[D::Vector])> {
        self.stage.trails.iter().flat_map(Trails::iter)
    }

    /// Takes one step, or else starts the next command.
    fn advance(&mut self) -> Option<Result<Option<Fields>, Error>> {
        let (index, outcome) = match self.stepping.take() {
            Some((index, step)) => (index, self.step(index, step)),
            None => {
                let (index, Object(command)) = self.script.next()?;
                (index, self.perform(index, command))
            }
        };
        Some(outcome.within(format_args!("script[{index}]")).map_err(|cause| cause.in_file(&self.stage.files.scene)))
    }

    fn step(&mut self, index: usize, step: Step) -> Result<Option<Fields>> {
        let diagnostics = self.stage.step(step.dt)?;
        self.stepping = (step.count > 1).then_some((index, Step { count: step.count - 1, ..step }));
        let printed = step.print == Print::Each || step.print == Print::Last && step.count == 1;
        printed.then(|| self.stage.step_line(step, diagnostics)).transpose()
    }

    fn perform(&mut self, index: usize, command: Command<D>) -> Result<Option<Fields>> {
        let stage = &mut self.stage;
        match command {
            Command::Ray(ray) => return stage.ray(&ray.0.0).map(Some),
            Command::RayAll(ray) => return stage.ray_all(&ray.0.0).map(Some),
            Command::Cast(cast) => return stage.cast(&cast.0).map(Some),
            Command::Overlap(overlap) => return stage.overlap(&overlap.0).map(Some),
            Command::Point(point) => return stage.point(&point.0).map(Some),
            Command::Nearest(nearest) => return stage.nearest(&nearest.0).map(Some),
            Command::Fits(fits) => return stage.fits(&fits.0).map(Some),
            Command::Get(body) => return stage.get(&body).map(Some),
            Command::Interpolate(command) => return stage.interpolate(&command.0).map(Some),
            Command::Contacts(collider) => return stage.contacts(&collider).map(Some),
            Command::MoveCharacter(command) => return stage.move_character(&command.0).map(Some),
            Command::DryRun(command) => return stage.dry_run(&command.0).map(Some),
            Command::Hash(_) => return Ok(Some(field("hash", format!("{:016x}", stage.world.state_hash())))),

            Command::Step(Object(step)) => {
                at_most("count", step.count, limits::COUNT)?;
                self.stepping = (step.count > 0).then_some((index, step));
            }
            Command::Set(set) => match *set {
                Set::Body(name, edit) => edit.apply(&mut stage.world, stage.names.bodies.id(&name)?)?,
                Set::Terrain(name, edit) => edit.apply(&mut stage.world, stage.names.terrains.id(&name)?)?,
                Set::Collider(name, edit) => {
                    edit.apply(
                        &mut stage.world,
                        stage.names.colliders.id(&name)?,
                        &mut stage.files,
                        &stage.names.bodies,
                    )?;
                }
            },
            Command::Insert(body) => stage.insert(&body.0)?,
            Command::Remove(body) => stage.remove(&body)?,
            Command::Scatter(scatter) => stage.all_or_nothing(|stage| stage.scatter(&scatter.0))?,
            Command::AddCollider(command) => stage.add_collider(&command.0)?,
            Command::RemoveCollider(collider) => stage.remove_collider(&collider)?,
            Command::MoveTo(command) => stage.move_to(&command.0)?,
            Command::DropThrough(body) => stage.world.drop_through(stage.names.bodies.id(&body)?)?,
            Command::SetCharacterState(command) => stage.set_character_state(&command.0)?,
            Command::InsertTerrain(terrain) => stage.all_or_nothing(|stage| stage.insert_terrain(&terrain.0))?,
            Command::RemoveTerrain(terrain) => stage.remove_terrain(&terrain)?,
            Command::AddKind(command) => stage.add_kind(&command.0)?,
            Command::SetKind(command) => stage.set_kind(&command.0)?,
            Command::Fill(command) => stage.fill_named(command.0)?,
            Command::Load(command) => stage.load(&command.0)?,
            Command::Unload(command) => stage.unload(&command.0)?,
            #[cfg(feature = "voxels")]
            Command::EditBlock(command) => stage.edit_block(&command.0)?,
            #[cfg(feature = "voxels")]
            Command::InsertWalker(command) => stage.insert_walker(&command.0)?,
            #[cfg(feature = "voxels")]
            Command::Walk(command) => stage.walk(&command.0)?,
            Command::Settings(Object(given)) => stage.world.set_settings(given.over(stage.world.settings()))?,
            Command::ShiftOrigin(origin) => stage.shift_origin(origin.0)?,
            Command::Clear(_) => stage.clear(),
            Command::Save(slot) => self.slots.put(slot, stage.save(World::snapshot))?,
            Command::KeepLevel(_) => stage.world.keep_level(),
            Command::SaveRollback(slot) => self.slots.put(slot, stage.save(World::rollback_snapshot))?,
            Command::Restore(TextOr::Object(inline)) => stage.restore_unnamed(&inline.snapshot.0)?,
            Command::Restore(TextOr::Text(slot)) => stage.restore(self.slots.get(&slot)?)?,
        }
        Ok(None)
    }
}

impl<D: Dim> Iterator for Player<'_, D> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let (fields, error) = loop {
            match self.advance()? {
                Ok(None) => {}
                Ok(Some(fields)) => break (fields, None),
                Err(error) => break (field("error", format!("{}: {}", error.place, error.cause)), Some(error)),
            }
        };
        Some(Line { json: json::text(&fields), error })
    }
}
