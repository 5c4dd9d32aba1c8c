//! The checks that bodies and colliders pass on their way in, from a call or from a snapshot.

use crate::base::{Dim, Error, Placement, Pose, Result, Vector, VectorOps, check, limits};
use crate::store::Controller;
use crate::types::{Body, Collider, Response};

pub(crate) fn check_mass(mass: Option<f32>) -> Result<f32> {
    mass.map_or(Ok(0.0), |mass| check::require(mass.is_finite() && mass > 0.0, "mass", "finite and positive", mass))
}

pub(crate) fn check_scale<V: Vector>(scale: V) -> Result<V> {
    let in_range = V::all(|i| scale[i] == 0.0 || (1e-9..=1e9).contains(&scale[i].abs()));
    check::require(in_range, "scale", "zero, or from 1e-9 to 1e9 in magnitude, on each axis", scale)
}

pub(crate) fn check_body<D: Dim>(body: &Body<D>) -> Result<Option<Controller<D>>> {
    check::pose(Pose::<D> { position: body.position, rotation: body.rotation })?;
    check::velocity(body.velocity)?;
    let (scale, mass) = (check_scale(body.scale)?, check_mass(body.mass)?);
    body.colliders.iter().try_for_each(|collider| check_collider(collider, scale, mass))?;
    body.character.map(|character| Controller::new(character, mass)).transpose()
}

pub(crate) fn check_collider<D: Dim>(collider: &Collider<D>, scale: D::Vector, mass: f32) -> Result<()> {
    collider.shape.validate()?;
    check::point("a collider's offset", collider.offset)?;
    check::rotation::<D>(collider.rotation)?;
    check::layer(collider.layer)?;
    check::velocity(collider.surface_velocity)?;
    if collider.stops && collider.response == Response::Solid {
        return Err(Error::invalid("a collider that stops", "a trigger", format_args!("a solid")));
    }
    collider.one_way.map(|facing| check::direction("a one-way direction", facing)).transpose()?;
    check_fit(collider, scale, mass)
}

/// Whether a valid collider can be on a body with this scale and mass.
#[inline(never)]
pub(crate) fn check_fit<D: Dim>(collider: &Collider<D>, scale: D::Vector, mass: f32) -> Result<()> {
    if mass > 0.0 && collider.response == Response::Solid && collider.shape.is_hollow() {
        let rule = "on a fixed body (use a convex shape, or make it a trigger)";
        return Err(Error::invalid("a solid polyline or mesh", rule, format_args!("a body of mass {mass}")));
    }
    if scale != D::Vector::ONE && D::Vector::all(|i| scale[i] != 0.0) {
        let frame = Placement::from(Pose::<D> { position: collider.offset, rotation: collider.rotation }).scaled(scale);
        let rule = "of equal magnitude on the axes that a round shape spans";
        check::require(collider.shape.can_follow(&frame), "scale", rule, scale)?;
        let fits = collider.shape.place(frame).bounds().reach() <= 4.0 * limits::COORDINATE;
        check::require(fits, "scale", "small enough to keep every shape within 4e9 of its body", scale)?;
    }
    Ok(())
}
