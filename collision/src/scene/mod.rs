//! The stores and their indexes, together: all that a world holds, with none of its public calls.

mod checks;
mod edit;
mod event_order;
mod events;
mod gather;
mod history;
mod ignore;
mod lookup;
mod refresh;
mod sleep;
mod stopping;
mod terrain_edits;
mod terrain_moves;
mod travel;
mod validate;

pub(crate) use checks::{check_body, check_collider, check_fit, check_mass, check_scale};
pub(crate) use events::{BATCH, Reading, age};
pub(crate) use gather::{Fixture, FixtureId, QueryFilter, Scope};
pub(crate) use sleep::SleepTimer;
pub(crate) use terrain_edits::{EditedCells, MOST_NOTES};
pub(crate) use travel::Travel;

use crate::base::{Aabb, Bits, Dim, Pose};
use crate::contacts::Contacts;
use crate::store::{BodyRest, ColliderRest, FreeSpaceCache, Identity, Index, Motion, Proxy, Sleepers, Slots, Sparse};
use crate::terrain::Terrains;
use crate::types::Settings;

#[derive(Clone, Default)]
pub(crate) struct Scene<D: Dim> {
    pub settings: Settings,
    pub motions: Vec<Motion<D>>,
    pub bodies: Vec<BodyRest<D>>,
    pub body_slots: Slots,
    pub body_count: usize,
    pub proxies: Vec<Proxy<D>>,
    pub identities: Vec<Identity>,
    pub colliders: Vec<ColliderRest<D>>,
    pub collider_slots: Slots,
    /// How many colliders have been made, now and at the last step.
    pub colliders_made: u64,
    pub colliders_stepped: u64,
    /// In the order made.
    pub terrains: Terrains<D>,
    pub terrains_made: u32,
    /// In the order of their terrains.
    pub terrain_motions: Vec<terrain_moves::TerrainMotion<D>>,
    pub edited_cells: Vec<EditedCells>,
    pub contacts: Contacts<D>,
    pub moved: Bits,
    /// Bodies placed by hand since the last step, whose pairs carry no push into the next.
    pub teleported: Bits,
    /// Bodies inserted or enabled since the last step.
    pub unstepped: Bits,
    /// The characters that have moved since the last step, and from where.
    pub walked: Sparse<D::Vector>,
    /// With interpolation, where the bodies that the last step moved were after the step before it.
    pub previous: Sparse<Pose<D>>,
    /// Sleepers that `move_to` has told to stay where they are in the next step.
    pub holding: Bits,
    /// Where `move_collider_to` sends colliders in the next step, on their bodies.
    pub collider_targets: Sparse<Pose<D>>,
    pub sleep_timer: SleepTimer,

    // The rest follows from the fields above, and no snapshot holds it.
    /// Active bodies.
    pub dynamic: Bits,
    pub awake_fixed: Bits,
    /// Each active collider is in one of these three: asleep, an awake solid on a fixed body, or anything else.
    pub sleepers: Sleepers<D>,
    pub walls: Index<D>,
    pub movers: Index<D>,
    pub swept: Bits,
    /// The living colliders that ignore bodies, and those that merge their events.
    pub ignoring: Bits,
    pub merging: Bits,
    /// The living colliders that stop at solids.
    pub stopping: Bits,
    /// The active characters, and those of them that take dynamic bodies for ground.
    pub characters: Bits,
    pub riders: Bits,
    /// All that each moving terrain covers in the present step.
    pub terrain_paths: Vec<Aabb<D>>,
    /// Sorted by body and collider, and empty between steps.
    pub travels: Vec<Travel<D>>,
    /// No collider has been wider than this.
    pub widest: f32,
    pub free_spaces: FreeSpaceCache<D>,
    /// The general colliders that have turned or changed since pairs were last found.
    pub reshaped: Bits,
    /// Whether any collider has been general.
    pub has_general_shapes: bool,
}
