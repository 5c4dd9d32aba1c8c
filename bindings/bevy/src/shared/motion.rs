//! Keeping a body's `Transform` in step with the engine, both ways, and interpolating it.
//!
//! Fixed schedules see the pose of the last step, and the rest of the frame sees one between the last two. A link
//! remembers what the plugin last put in the `Transform`, and whatever differs from that was written by the game.
//! Position and rotation are judged apart, so turning a body in `Update` does not pull it back to where it is drawn.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::{Quat, Vec3};
use bevy_time::{Fixed, Time};
use bevy_transform::prelude::*;
use jostle::BodyId;

use super::body::{AnimatedBody, NoTransformInterpolation};
use super::space::{self, Affine, Vector};
use super::world::JostleWorld;
use super::{Frame, is_same_scale};

/// The plugin puts this on each entity that has a body in the [`JostleWorld`].
#[derive(Component)]
#[component(on_remove = remove_body, clone_behavior = Ignore)]
pub struct BodyLink {
    id: BodyId,
    /// What the `Transform` holds, unless the game has written to it.
    shown: Shown,
    /// The last step's motion, in the parent's frame.
    path: [Vector; 2],
    turn: Option<Box<[Quat; 2]>>,
    /// The parent's frame, as the engine last heard of it.
    parent: Option<Box<Affine>>,
    /// Its scale in the world, which the engine may have refused.
    pub(super) scale: Vector,
    pub(super) is_static: bool,
    /// Whether the engine refused its mass, scale or controller, which other colliders might make right.
    pub(super) is_unfit: bool,
    /// Whether it has seen a step with no level loading.
    pub(super) has_started: bool,
    /// Whether it has a `move_to` for the next step.
    is_sent: bool,
    /// Whether the game moves it once a frame, which is smooth already.
    is_smooth: bool,
}

#[derive(PartialEq)]
struct Shown {
    position: Vector,
    rotation: [f32; 4],
    scale: Vec3,
}

impl Shown {
    #[inline]
    fn of(transform: &Transform) -> Self {
        let position = space::from_vec3(transform.translation);
        Self { position, rotation: transform.rotation.to_array(), scale: transform.scale }
    }
}

#[derive(Resource, Default)]
pub(super) struct Movers {
    /// The bodies that the last step moved.
    moved: Vec<Entity>,
    /// The animated bodies that the next will.
    pub sent: Vec<Entity>,
    are_interpolated: bool,
}

fn remove_body(mut world: DeferredWorld, context: HookContext) {
    let id = world.get::<BodyLink>(context.entity).map(BodyLink::id);
    if let Some((id, mut jostle)) = id.zip(world.get_resource_mut::<JostleWorld>()) {
        jostle.remove(id).ok();
    }
}

impl BodyLink {
    /// The body's id in the engine.
    #[inline]
    pub fn id(&self) -> BodyId {
        self.id
    }

    pub(super) fn new(id: BodyId, parent: Option<Affine>, transform: &Transform, scale: Vector) -> Self {
        let shown = Shown::of(transform);
        let [is_static, is_unfit, has_started, is_sent, is_smooth] = [false; 5];
        let (path, parent) = ([shown.position; 2], parent.map(Box::new));
        Self { id, shown, path, turn: None, parent, scale, is_static, is_unfit, has_started, is_sent, is_smooth }
    }

    /// Whether the game has written to the transform.
    #[inline]
    pub(super) fn differs_from(&self, transform: &Transform) -> bool {
        self.shown != Shown::of(transform)
    }

    /// Gives the engine what the game wrote, and says whether the scale changed. With `sent`, it is real motion.
    pub(super) fn follow(
        &mut self,
        entity: Entity,
        transform: &mut Mut<Transform>,
        parent: Option<Affine>,
        jostle: &mut JostleWorld,
        sent: Option<&mut Vec<Entity>>,
    ) -> bool {
        let is_carried = parent.as_ref() != self.parent.as_deref();
        if !is_carried && !self.differs_from(transform) {
            return false;
        }
        let (JostleWorld { engine, faults, .. }, now) = (jostle, Shown::of(transform));
        let frame = Frame::new(parent.as_ref(), transform);
        let before = std::mem::replace(&mut self.shown, now);
        let (is_shifted, is_turned) = (self.shown.position != before.position, self.shown.rotation != before.rotation);
        if is_carried {
            self.parent = parent.map(Box::new);
        }
        // The engine leaves a disabled body where it is, and so must teleport it.
        let travels = engine.enabled(self.id) == Ok(true) && !frame.is_flat() && self.scale.abs().min_element() > 0.0;
        let result = match sent.filter(|_| travels && (is_carried || is_shifted || is_turned)) {
            Some(sent) => engine.move_to(self.id, frame.position, frame.rotation).map(|()| {
                self.path = [if self.is_smooth { self.shown.position } else { before.position }, self.shown.position];
                let turn = [before.rotation, self.shown.rotation].map(Quat::from_array);
                self.turn = (is_turned && !self.is_smooth).then(|| Box::new(turn));
                sent.extend((!std::mem::replace(&mut self.is_sent, true)).then_some(entity));
            }),
            None => {
                self.turn = None;
                faults.check(entity, engine.set_rotation(self.id, frame.rotation));
                if is_carried || is_shifted {
                    self.path = [self.shown.position; 2];
                    engine.set_position(self.id, frame.position)
                } else {
                    Ok(())
                }
            }
        };
        if faults.check(entity, result).is_none() {
            let position = engine.position(self.id).ok().and_then(|position| self.localize(position));
            self.put(transform, position.unwrap_or(before.position));
            self.path = [self.shown.position; 2];
        }
        let is_rescaled = !is_same_scale(self.scale, frame.scale);
        if is_rescaled {
            self.scale = frame.scale;
        }
        is_rescaled
    }

    /// `None` under a parent of no size.
    #[inline]
    fn localize(&self, position: Vector) -> Option<Vector> {
        let Some(parent) = &self.parent else { return Some(position) };
        Some(space::point(&parent.inverse(), position)).filter(|local| local.is_finite())
    }

    #[inline]
    fn put(&mut self, transform: &mut Mut<Transform>, position: Vector) {
        self.shown.position = position;
        transform.translation = space::to_vec3(position, transform.translation.z);
    }

    /// Shows the pose part of the way through the last step, but keeps what the game wrote.
    #[inline]
    fn show(&mut self, transform: &mut Mut<Transform>, fraction: f32) {
        let [from, to] = self.path;
        let position = to + (from - to) * (1.0 - fraction);
        if space::from_vec3(transform.translation) == self.shown.position && position != self.shown.position {
            self.put(transform, position);
        }
        if let Some(&[from, to]) = self.turn.as_deref()
            && transform.rotation.to_array() == self.shown.rotation
        {
            transform.rotation = if fraction == 1.0 { to } else { from.slerp(to, fraction) };
            self.shown.rotation = transform.rotation.to_array();
        }
    }
}

type Bodies<'w, 's, F = ()> = Query<'w, 's, (&'static mut Transform, &'static mut BodyLink), (Allow<Disabled>, F)>;

pub(super) fn write_back(jostle: Res<JostleWorld>, mut movers: ResMut<Movers>, mut bodies: Bodies) {
    let Movers { moved, sent, .. } = &mut *movers;
    moved.clear();
    for id in jostle.moved() {
        if let Some(entity) = jostle.user_data(id).ok().and_then(Entity::try_from_bits)
            && let Ok((mut transform, mut link)) = bodies.get_mut(entity)
            && link.id == id
            && !link.is_sent
            && let Some(position) = jostle.position(id).ok().and_then(|position| link.localize(position))
        {
            let link = &mut *link;
            (link.path, link.turn) = ([link.path[1], position], None);
            link.show(&mut transform, 1.0);
            moved.push(entity);
        }
    }
    for entity in sent.drain(..) {
        let Ok((mut transform, mut link)) = bodies.get_mut(entity) else { continue };
        link.is_sent = false;
        // Only a dynamic body can be stopped short.
        if let (Ok(Some(_)), Ok(position)) = (jostle.mass(link.id), jostle.position(link.id))
            && let Some(position) = link.localize(position)
        {
            link.path = [if link.is_smooth { position } else { link.path[0] }, position];
            link.show(&mut transform, 1.0);
        }
        moved.push(entity);
    }
}

pub(super) fn interpolate(
    time: Res<Time<Fixed>>,
    mut movers: ResMut<Movers>,
    mut bodies: Bodies<Without<NoTransformInterpolation>>,
) {
    movers.are_interpolated = true;
    show_all(&movers.moved, &mut bodies, time.overstep_fraction());
}

/// Undoes the interpolation.
pub(super) fn restore(mut movers: ResMut<Movers>, mut bodies: ParamSet<(Bodies, Bodies<With<AnimatedBody>>)>) {
    if std::mem::take(&mut movers.are_interpolated) {
        show_all(&movers.moved, &mut bodies.p0(), 1.0);
        for (transform, mut link) in &mut bodies.p1() {
            link.is_smooth = link.differs_from(&transform);
        }
    }
}

fn show_all<F: bevy_ecs::query::QueryFilter>(moved: &[Entity], bodies: &mut Bodies<F>, fraction: f32) {
    for &entity in moved {
        if let Ok((mut transform, mut link)) = bodies.get_mut(entity) {
            link.bypass_change_detection().show(&mut transform, fraction);
        }
    }
}
