//! The plugin, and the order of its systems.

use bevy_app::{FixedMainScheduleOrder, prelude::*};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::TransformSystems;

use super::api::*;
use super::{character, events, motion, step, sync, world};

/// Steps a Jostle world in `FixedPostUpdate`, and keeps it in step with entities.
#[derive(Clone, Debug)]
pub struct JostlePlugin {
    schedule: InternedScheduleLabel,
    settings: jostle::Settings,
}

impl JostlePlugin {
    /// Steps in another schedule, by that schedule's `Time`. Only a fixed schedule is interpolated.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), settings: jostle::Settings::default() }
    }

    /// Starts the world with these settings. [`JostleWorld`] can change them later.
    pub fn with_settings(self, settings: jostle::Settings) -> Self {
        Self { settings, ..self }
    }
}

impl Default for JostlePlugin {
    fn default() -> Self {
        Self::new(FixedPostUpdate)
    }
}

/// The plugin's work, in order. The first four are in its schedule, and the others in `RunFixedMainLoop`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "PhysicsSystems")]
pub enum JostleSystems {
    /// Gives the engine what has changed in components. Queries after it see every change.
    Prepare,
    /// Applies [`Gravity`] and velocities, and steps. Give it a run condition to pause.
    Step,
    /// Writes `Transform` and [`CharacterState`].
    Writeback,
    /// Runs observers and writes messages.
    Events,
    /// Once a frame, before the fixed steps: makes colliders from the assets that have arrived.
    Load,
    /// Once a frame, after the fixed steps: puts each `Transform` between the last two, for drawing.
    Interpolate,
}

impl Plugin for JostlePlugin {
    fn build(&self, app: &mut App) {
        use JostleSystems::*;
        use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop};

        let mut jostle = JostleWorld::default();
        if let Err(error) = jostle.set_settings(self.settings) {
            log::error!("the plugin keeps its default settings: {error}");
        }
        app.insert_resource(jostle)
            .init_resource::<motion::Movers>()
            .add_message::<CollisionEnter>()
            .add_message::<CollisionStay>()
            .add_message::<CollisionExit>()
            .add_plugins((register_types, sync::changes::observe))
            .configure_sets(
                self.schedule,
                (Prepare, Step, Writeback, Events).chain().before(TransformSystems::Propagate),
            )
            .configure_sets(
                RunFixedMainLoop,
                (Load.in_set(BeforeFixedMainLoop), Interpolate.in_set(AfterFixedMainLoop)),
            )
            .add_systems(
                self.schedule,
                (
                    (sync::changes::scan, sync::refresh).chain().in_set(Prepare),
                    (step::fall, character::drop_through, step::step, step::land).chain().in_set(Step),
                    (motion::write_back, character::write_states).in_set(Writeback),
                    events::send.in_set(Events),
                ),
            )
            // So that queries find what was spawned, even in a frame with no step.
            .add_systems(
                RunFixedMainLoop,
                (motion::restore, sync::refresh)
                    .chain()
                    .run_if(sync::changes::any)
                    .after(Load)
                    .in_set(BeforeFixedMainLoop),
            )
            .add_systems(Last, world::log_faults);

        let fixed = app.world().get_resource::<FixedMainScheduleOrder>();
        if fixed.is_some_and(|fixed| fixed.labels.contains(&self.schedule)) {
            app.add_systems(FixedFirst, motion::restore.before(Prepare))
                .add_systems(RunFixedMainLoop, motion::interpolate.in_set(Interpolate));
        }
        super::LOADERS.iter().for_each(|add| add(app));
    }
}

fn register_types(app: &mut App) {
    app.register_type::<RigidBody>()
        .register_type::<LinearVelocity>()
        .register_type::<Mass>()
        .register_type::<Gravity>()
        .register_type::<AnimatedBody>()
        .register_type::<RigidBodyDisabled>()
        .register_type::<NoTransformInterpolation>()
        .register_type::<CharacterController>()
        .register_type::<CharacterState>()
        .register_type::<Collider>()
        .register_type::<Sensor>()
        .register_type::<CollisionLayers>()
        .register_type::<SweptCcd>()
        .register_type::<Projectile>()
        .register_type::<SurfaceVelocity>()
        .register_type::<OneWay>()
        .register_type::<IgnoredBodies>()
        .register_type::<ColliderDisabled>()
        .register_type::<CollisionEventsEnabled>()
        .register_type::<CollisionStayEnabled>()
        .register_type::<MergeCollisionEvents>();
}
