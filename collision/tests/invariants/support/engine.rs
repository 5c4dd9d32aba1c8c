//! A world of either dimension behind one interface, through the public API alone.

use std::fmt;

use jostle::glam::{DQuat, DVec3, IVec3, Quat, Vec2, Vec3};
use jostle::{
    BodyId, Cell, Character, CharacterMove, Dim, Dim2, Dim3, Event, Filter, Kind, Phase, Shape, Target, Vector, World,
};

use super::describe::Call;
use super::{Body, Collider, Form, Id, Terrain};

/// Something that a character stands on or ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub normal: DVec3,
    pub velocity: DVec3,
    pub body: Option<Id>,
    /// The middle of the cell, if it is one.
    pub cell: Option<DVec3>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    pub ground: Option<Surface>,
    pub wall: Option<Surface>,
    pub crushed: bool,
}

impl fmt::Display for Surface {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.body, self.cell) {
            (Some(body), _) => write!(f, "b{body} facing {:.3}", self.normal),
            (_, cell) => write!(f, "the cell at {:.2} facing {:.3}", cell.unwrap_or_default(), self.normal),
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.ground {
            Some(ground) => write!(f, "on {ground}")?,
            None => write!(f, "in the air")?,
        }
        if let Some(wall) = self.wall {
            write!(f, ", stopped by {wall}")?;
        }
        write!(f, "{}", if self.crushed { ", crushed" } else { "" })
    }
}

/// An event. `other` is `None` for a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heard {
    pub phase: Phase,
    pub other: Option<Id>,
    pub normal: DVec3,
    pub point: DVec3,
    pub fraction: Option<f32>,
}

pub trait Engine {
    fn call(&mut self, call: &Call) -> jostle::Result<()>;
    fn position(&self, body: Id) -> DVec3;
    fn slid_velocity(&self, body: Id) -> DVec3;
    fn blocked(&self, body: Id) -> Option<DVec3>;
    fn bounced(&self, body: Id, restitution: f64) -> DVec3;
    fn state(&self, body: Id) -> State;
    fn heard(&self, body: Id) -> Vec<Heard>;
    /// The point and normal of the first hit.
    fn ray(&self, from: DVec3, direction: DVec3) -> Option<(DVec3, DVec3)>;
}

pub fn new_engine(solid: bool) -> Box<dyn Engine> {
    if solid { Box::new(Player::<Dim3>::default()) } else { Box::new(Player::<Dim2>::default()) }
}

pub trait Space: Dim {
    fn rotation(rotation: DQuat) -> Self::Rotation;
    /// The shapes that only this dimension has.
    fn own_shape(form: &Form) -> Shape<Self>;
}

impl Space for Dim2 {
    fn rotation(rotation: DQuat) -> f32 {
        (2.0 * rotation.z.atan2(rotation.w)) as f32
    }

    fn own_shape(form: &Form) -> Shape<Self> {
        match form {
            Form::Polygon(points) => Shape::polygon(narrow_all::<Vec2>(points)),
            Form::Polyline(points) => Shape::polyline(narrow_all::<Vec2>(points)),
            _ => unreachable!("{form:?} in 2D"),
        }
    }
}

impl Space for Dim3 {
    fn rotation(rotation: DQuat) -> Quat {
        rotation.as_quat()
    }

    fn own_shape(form: &Form) -> Shape<Self> {
        match form {
            Form::Cylinder { radius, height } => Shape::cylinder(*radius as f32, *height as f32),
            Form::Mesh(points, triangles) => Shape::mesh(narrow_all::<Vec3>(points), triangles.iter().copied()),
            _ => unreachable!("{form:?} in 3D"),
        }
    }
}

fn narrow<V: Vector>(vector: DVec3) -> V {
    V::from_fn(|axis| vector[axis] as f32)
}

fn narrow_all<V: Vector>(points: &[DVec3]) -> impl Iterator<Item = V> {
    points.iter().map(|&point| narrow(point))
}

fn widen<V: Vector>(vector: V) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|axis| if axis < V::N { vector[axis].into() } else { 0.0 }))
}

fn shape<D: Space>(form: &Form) -> Shape<D> {
    match form {
        Form::Ball(radius) => Shape::ball(*radius as f32),
        Form::Box(size) => Shape::cuboid(narrow::<D::Vector>(*size)),
        Form::Capsule { radius, height } => Shape::capsule(*radius as f32, *height as f32),
        Form::Hull(points) => Shape::convex(narrow_all::<D::Vector>(points)),
        _ => D::own_shape(form),
    }
}

fn collider<D: Space>(of: &Collider) -> jostle::Collider<D> {
    let mut collider = if of.solid { jostle::Collider::solid } else { jostle::Collider::trigger }(shape(&of.form));
    (collider.offset, collider.swept, collider.one_way) = (narrow(of.offset), of.swept, of.one_way.map(narrow));
    (collider.stops, collider.surface_velocity) = (of.stops, narrow(of.surface_velocity));
    collider
}

fn body<D: Space>(of: &Body) -> jostle::Body<D> {
    let mut body = jostle::Body::fixed().at(narrow::<D::Vector>(of.position)).rotated(D::rotation(of.rotation));
    body.mass = of.mass.map(|mass| mass as f32);
    body.colliders = of.colliders.iter().map(collider).collect();
    body.character = of.character.map(|of| {
        let mut character = Character::default().step_height(of.step_height as f32).snap(of.snap as f32);
        (character.up, character.max_slope, character.edge_guard) = (narrow(of.up), of.max_slope as f32, of.edge_guard);
        (character.floating, character.bodies_as_ground) = (of.floating, of.bodies_as_ground);
        character.corner_correction(of.corner_correction as f32)
    });
    body
}

#[derive(Default)]
struct Player<D: Dim> {
    world: World<D>,
    bodies: Vec<BodyId>,
    /// The last dry run, which stands in for the body until the next step.
    dry: Option<(Id, CharacterMove<D>)>,
}

impl<D: Space> Player<D> {
    fn insert_terrain(&mut self, of: &Terrain) -> jostle::Result<()> {
        let id = self.world.insert_terrain(narrow::<D::Vector>(of.cell))?;
        let mut terrain = self.world.terrain_mut(id)?;
        terrain.set_origin(narrow::<D::Vector>(of.origin))?;
        for (of, from, to) in &of.fills {
            let mut part = if of.solid { jostle::Part::solid() } else { jostle::Part::trigger() };
            (part.shape, part.offset, part.one_way) =
                (shape(&of.form), narrow(of.offset + 0.5), of.one_way.map(narrow));
            let kind = terrain
                .add_kind(Kind::default().with(part).surface_velocity(narrow::<D::Vector>(of.surface_velocity)))?;
            let cell = |cell: &IVec3| D::Cell::from_fn(|axis| cell[axis]);
            terrain.fill(cell(from), cell(to), kind)?;
        }
        Ok(())
    }

    fn dry(&self, body: Id) -> Option<CharacterMove<D>> {
        self.dry.filter(|dry| dry.0 == body).map(|dry| dry.1)
    }

    fn dry_run(&mut self, body: Id, delta: D::Vector) -> jostle::Result<()> {
        let (world, id) = (&self.world, self.bodies[body]);
        let now = (world.pose(id)?, world.character_state(id)?);
        let (pose, state) = self.dry(body).map_or(now, |last| (last.pose, last.state));
        self.dry = Some((body, world.dry_run(id, world.character(id)?.unwrap(), pose, state, delta)?));
        Ok(())
    }

    fn surface(&self, surface: jostle::Surface<D>) -> Surface {
        let (body, cell) = match surface.target {
            Target::Collider(side) => (Some(side.body_data as Id), None),
            Target::Cell { terrain, cell, .. } => {
                let terrain = self.world.terrain(terrain).unwrap();
                (None, Some(widen(terrain.corner(cell) + terrain.cell_size() * 0.5)))
            }
            _ => unreachable!("unloaded cells are empty"),
        };
        Surface { normal: widen(surface.normal), velocity: widen(surface.velocity), body, cell }
    }
}

impl<D: Space> Engine for Player<D> {
    fn call(&mut self, call: &Call) -> jostle::Result<()> {
        let (world, ids, vector) = (&mut self.world, &mut self.bodies, narrow::<D::Vector>);
        match *call {
            Call::Insert(ref of) => world.insert(body(of).user_data(ids.len() as u64)).map(|id| ids.push(id)),
            Call::InsertTerrain(ref terrain) => self.insert_terrain(terrain),
            Call::Unload(corners) => {
                let [from, to] = corners.map(|cell| D::Cell::from_fn(|axis| cell[axis]));
                let first = world.terrains().next().unwrap();
                world.terrain_mut(first)?.unload(from, to)
            }
            Call::MoveTerrainTo(origin) => {
                let first = world.terrains().next().unwrap();
                world.terrain_mut(first)?.move_to(vector(origin))
            }
            Call::SetVelocity(id, velocity) => world.set_velocity(ids[id], vector(velocity)),
            Call::SetPosition(id, position) => world.set_position(ids[id], vector(position)),
            Call::SetRotation(id, rotation) => world.set_rotation(ids[id], D::rotation(rotation)),
            Call::SetEnabled(id, enabled) => world.set_enabled(ids[id], enabled),
            Call::Reshape(id, ref to) => {
                let first = world.colliders(ids[id])?.next().unwrap();
                world.edit_collider(first, |old| (old.shape, old.offset) = (shape(&to.form), vector(to.offset)))
            }
            Call::MoveTo(id, position, rotation) => world.move_to(ids[id], vector(position), D::rotation(rotation)),
            Call::MoveCharacter(id, delta) => world.move_character(ids[id], vector(delta)).map(drop),
            Call::DryRun(id, delta) => self.dry_run(id, vector(delta)),
            Call::DropThrough(id) => world.drop_through(ids[id]),
            Call::SaveAndRestore => World::from_snapshot(&world.snapshot()).map(|restored| *world = restored),
            Call::Step(dt) => {
                self.dry = None;
                world.step(dt as f32).map(drop)
            }
        }
    }

    fn position(&self, body: Id) -> DVec3 {
        widen(self.dry(body).map_or_else(|| self.world.position(self.bodies[body]).unwrap(), |dry| dry.pose.position))
    }

    fn slid_velocity(&self, body: Id) -> DVec3 {
        widen(self.world.slid_velocity(self.bodies[body]).unwrap())
    }

    fn blocked(&self, body: Id) -> Option<DVec3> {
        self.world.blocked(self.bodies[body]).unwrap().map(widen)
    }

    fn bounced(&self, body: Id, restitution: f64) -> DVec3 {
        widen(self.world.bounced(self.bodies[body], restitution as f32).unwrap())
    }

    fn state(&self, body: Id) -> State {
        let state =
            self.dry(body).map_or_else(|| self.world.character_state(self.bodies[body]).unwrap(), |dry| dry.state);
        let surface = |surface| self.surface(surface);
        State { ground: state.ground.map(surface), wall: state.wall.map(surface), crushed: state.crushed }
    }

    fn heard(&self, body: Id) -> Vec<Heard> {
        let heard = |event: Event<D>| {
            let (other, normal, point, fraction) = match event {
                Event::Collider(met) => (Some(met.other.body_data as Id), met.normal, met.point, met.fraction),
                Event::Cell(met) => (None, met.normal, met.point, met.fraction),
            };
            Heard { phase: event.phase(), other, normal: widen(normal), point: widen(point), fraction }
        };
        self.world.events().filter(|event| event.this().body == self.bodies[body]).map(heard).collect()
    }

    fn ray(&self, from: DVec3, direction: DVec3) -> Option<(DVec3, DVec3)> {
        let (from, direction) = (narrow::<D::Vector>(from), narrow::<D::Vector>(direction));
        let hit = self.world.ray(from, direction, Filter::default()).unwrap();
        hit.map(|hit| (widen(hit.point), widen(hit.normal)))
    }
}
