//! What the tests share: two dimensions behind one trait, scenes laid out several ways, and oracles.

pub mod crowd;
pub mod driver;
pub mod ground;
pub mod oracle;
mod rng;
#[macro_use]
mod space;
mod stage;

pub use jostle::Phase::{Enter, Exit, Stay};
pub use jostle::*;
pub use rng::{Rng, seeds};
pub use space::*;
pub use stage::{Stage, Xy};

/// How near a result must be to the expected one.
pub const CLOSE: f32 = 1e-3;

#[track_caller]
pub fn assert_close(got: f32, expected: f32) {
    assert!((got - expected).abs() <= CLOSE, "expected {expected}, got {got}");
}

#[track_caller]
pub fn assert_near<V: Vector>(got: V, expected: V) {
    assert!((got - expected).length() <= CLOSE, "expected {expected:?}, got {got:?}");
}

pub fn unit<V: Vector>(vector: V) -> V {
    vector / vector.length()
}

pub fn first_collider<D: Dim>(world: &World<D>, body: BodyId) -> ColliderId {
    world.colliders(body).unwrap().next().unwrap()
}

pub fn edit<D: Dim>(world: &mut World<D>, body: BodyId, change: impl FnOnce(&mut Collider<D>)) {
    world.edit_collider(first_collider(world, body), change).unwrap();
}

/// What a body's colliders heard about other colliders in the last step.
pub fn contacts<D: Dim>(world: &World<D>, body: BodyId) -> Vec<Contact<D>> {
    let about_colliders = |event| if let Event::Collider(contact) = event { Some(contact) } else { None };
    world.events().filter_map(about_colliders).filter(|contact| contact.this.body == body).collect()
}

/// What a body's colliders heard about cells in the last step.
pub fn cell_contacts<D: Dim>(world: &World<D>, body: BodyId) -> Vec<CellContact<D>> {
    let about_cells = |event| if let Event::Cell(contact) = event { Some(contact) } else { None };
    world.events().filter_map(about_cells).filter(|contact| contact.this.body == body).collect()
}

pub fn heard<D: Dim>(world: &World<D>, body: BodyId) -> Vec<(Phase, BodyId)> {
    contacts(world, body).iter().map(|contact| (contact.phase, contact.other.body)).collect()
}

pub fn phases<D: Dim>(world: &World<D>, body: BodyId) -> Vec<Phase> {
    world.events().filter(|event| event.this().body == body).map(|event| event.phase()).collect()
}

#[track_caller]
pub fn only<T: std::fmt::Debug>(mut items: Vec<T>) -> T {
    assert_eq!(items.len(), 1, "expected exactly one, got {items:#?}");
    items.remove(0)
}
