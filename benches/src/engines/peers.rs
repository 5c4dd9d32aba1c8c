//! The set-ups of Rapier, Box2D and Box3D that are worth timing on each scene.
//!
//! A bare name has the engine's default of 4 substeps, `-1` has one, and `-8` has eight.

use super::rapier::{self, flat, solid};
use super::{box2d, box3d, jostle};
use crate::Entry;
use crate::scenes::bullets::BulletJob;
use crate::scenes::crowd::{CrowdJob, Layout};
use crate::scenes::level::sights::{Sight, SightJob};
use crate::scenes::level::walks::WalkJob;
use crate::scenes::projectiles::ProjectileJob;
use crate::scenes::rays::{RayJob, Scenery};
use crate::scenes::rollback::{RollbackJob, Saving};
use crate::scenes::walkers::WalkerJob;

pub fn crowd(layout: Layout, dim: usize) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (rapier, box2d, box3d, substeps) in [("rapier", "box2d", "box3d", 4), ("rapier-1", "box2d-1", "box3d-1", 1)] {
        if dim == 2 {
            entries.extend([
                Entry::new(rapier, move |n| CrowdJob::new(layout, 2, n, |crowd| flat::Crowd::new(crowd, substeps))),
                Entry::new(box2d, move |n| CrowdJob::new(layout, 2, n, |crowd| box2d::Crowd::new(crowd, substeps))),
            ]);
        } else {
            entries.extend([
                Entry::new(rapier, move |n| CrowdJob::new(layout, 3, n, |crowd| solid::Crowd::new(crowd, substeps))),
                Entry::new(box3d, move |n| CrowdJob::new(layout, 3, n, |crowd| box3d::Crowd::new(crowd, substeps))),
            ]);
        }
    }
    if layout == Layout::Pointer {
        entries.push(Entry::new("box2d-8", move |n| CrowdJob::new(layout, 2, n, |crowd| box2d::Crowd::new(crowd, 8))));
    }
    entries
}

pub fn bullets() -> Vec<Entry> {
    vec![
        Entry::new("rapier", |n| BulletJob::new(n, rapier::Sensors::new)),
        Entry::new("rapier-bodies", |n| BulletJob::new(n, rapier::SensorBodies::new)),
        Entry::new("rapier-query", |n| BulletJob::new(n, rapier::Queries::new)),
        Entry::new("box2d", |n| BulletJob::new(n, box2d::Sensors::new)),
        Entry::new("box2d-query", |n| BulletJob::new(n, box2d::Queries::new)),
    ]
}

pub fn projectiles() -> Vec<Entry> {
    vec![
        Entry::new("rapier-boxes", |n| ProjectileJob::new(n, rapier::Casts::among_boxes)),
        Entry::new("rapier-voxels", |n| ProjectileJob::new(n, rapier::Casts::among_voxels)),
    ]
}

pub fn walkers(dim: usize) -> Vec<Entry> {
    let mut entries = vec![match dim {
        2 => Entry::new("rapier-kcc", |n| WalkerJob::new(2, n, flat::Controlled::new)),
        _ => Entry::new("rapier-kcc", |n| WalkerJob::new(3, n, solid::Controlled::new)),
    }];
    entries.extend([("rapier-dynamic", 4), ("rapier-dynamic-1", 1)].map(|(name, substeps)| match dim {
        2 => Entry::new(name, move |n| WalkerJob::new(2, n, |ground| flat::Dynamic::new(ground, substeps))),
        _ => Entry::new(name, move |n| WalkerJob::new(3, n, |ground| solid::Dynamic::new(ground, substeps))),
    }));
    entries
}

pub fn rays(scenery: Scenery) -> Vec<Entry> {
    let name = match scenery {
        Scenery::Terrain => "rapier-terrain",
        Scenery::Bodies => "rapier-bodies",
    };
    vec![Entry::new(name, move |n| RayJob::new(scenery, n, jostle::settled_crowd, rapier::Rays::new))]
}

pub fn walks(file: &'static str) -> Vec<Entry> {
    vec![
        Entry::new("rapier-kcc", move |n| WalkJob::new(file, n, rapier::Walks::new)),
        Entry::new("box3d-mover", move |n| WalkJob::new(file, n, box3d::Walks::new)),
    ]
}

pub fn sights(file: &'static str, sight: Sight) -> Vec<Entry> {
    vec![
        Entry::new("rapier", move |n| SightJob::new(file, sight, n, rapier::Sights::new)),
        Entry::new("box3d", move |n| SightJob::new(file, sight, n, box3d::Sights::new)),
    ]
}

pub fn rollback(saving: Saving) -> Vec<Entry> {
    let name = match saving {
        Saving::Clone => "rapier-clone",
        Saving::Bytes => "rapier-bincode",
    };
    vec![Entry::new(name, move |n| RollbackJob::new(saving, n, |crowd| flat::Crowd::new(crowd, 4)))]
}
