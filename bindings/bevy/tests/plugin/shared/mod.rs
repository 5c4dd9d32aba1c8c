mod bad_values;
mod bodies;
mod characters;
mod events;
mod hierarchy;
mod interpolation;
mod queries;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_jostle::jostle::{self, Dim as _, Shape, Vector as _};
use bevy_math::{Quat, Vec3};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

use super::api::*;
use super::{Dim, Dir, Vector};
use crate::logs::take_errors;

/// Bevy's own fixed step, of which there are 64 in a second.
const STEP: Duration = Duration::from_micros(15_625);

/// An app whose frames take one step each. It must end with no error in the log that the test has not taken.
struct Game(App);

impl Game {
    fn new() -> Self {
        Self::with(JostlePlugin::default())
    }

    fn with(plugin: JostlePlugin) -> Self {
        take_errors();
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, plugin));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP)).update();
        Self(app)
    }

    fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.0.update());
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.0.world_mut().entity_mut(entity)
    }

    fn get<T: Component>(&self, entity: Entity) -> &T {
        self.0.world().get(entity).unwrap()
    }

    fn edit<T: Component<Mutability = bevy_ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, T> {
        self.0.world_mut().get_mut(entity).unwrap()
    }

    fn jostle(&mut self) -> Mut<'_, JostleWorld> {
        self.0.world_mut().resource_mut()
    }

    /// Where the engine has a body.
    fn position(&self, entity: Entity) -> Vector {
        self.0.world().resource::<JostleWorld>().position(self.get::<BodyLink>(entity).id()).unwrap()
    }

    /// Where it would be drawn.
    fn drawn(&self, entity: Entity) -> Vector {
        let translation = self.get::<GlobalTransform>(entity).translation();
        Vector::from_fn(|axis| translation[axis])
    }

    fn ask<T: 'static>(&mut self, ask: impl Fn(SpatialQuery) -> T + Send + Sync + 'static) -> T {
        self.0.world_mut().run_system_once(move |query: SpatialQuery| ask(query)).unwrap()
    }

    /// The first solid below (x, 100), and the height of its top.
    fn below(&mut self, x: f32) -> Option<(Entity, f32)> {
        let hit = self.ask(move |query| query.cast_ray(v(x, 100.0), Dir::NEG_Y, 1e3, &Default::default()));
        hit.map(|hit| (hit.entity, (hit.point.y * 1e3).round() / 1e3))
    }

    /// Its top is at y = 0.
    fn floor(&mut self) -> Entity {
        self.spawn((block(100.0, 2.0), at(0.0, -1.0)))
    }

    /// Unit cells whose tops are at y = 0, from x = 0 to 10, with user data 7.
    fn terrain(&mut self) -> Entity {
        let mut jostle = self.jostle();
        let id = jostle.insert_terrain(Vector::ONE).unwrap();
        let mut terrain = jostle.terrain_mut(id).unwrap();
        let kind = terrain.add_kind(jostle::Kind::solid().user_data(7)).unwrap();
        let cell = |cell: [i32; 3]| <<Dim as jostle::Dim>::Cell as jostle::Cell>::from_fn(|axis| cell[axis]);
        terrain.fill(cell([0, -1, -2]), cell([9, -1, 1]), kind).unwrap();
        self.spawn(TerrainCollider::new(id))
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        let errors = take_errors();
        assert!(std::thread::panicking() || errors.is_empty(), "{errors:?}");
    }
}

fn v(x: f32, y: f32) -> Vector {
    Vector::from_fn(|axis| [x, y, 0.0][axis])
}

fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

/// So much in each step.
fn moving(x: f32, y: f32) -> LinearVelocity {
    LinearVelocity(v(x, y) * 64.0)
}

fn ball(radius: f32) -> Collider {
    Shape::ball(radius).into()
}

fn block(width: f32, height: f32) -> Collider {
    Shape::cuboid(Vector::from_fn(|axis| [width, height, 4.0][axis])).into()
}

#[track_caller]
fn assert_near(got: Vector, wanted: Vector) {
    assert!(got.abs_diff_eq(wanted, 1e-3), "got {got}, wanted {wanted}");
}
