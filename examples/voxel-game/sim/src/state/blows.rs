//! The waves and shockwaves under way, and whom each has hit.

use jostle::BodyId;
use jostle::glam::Vec3;

use crate::Pose;

/// The blows that have left their players' hands.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fighting {
    pub waves: Vec<Wave>,
    pub shockwaves: Vec<Shockwave>,
    /// The player has put a slam away, and a host has yet to be told.
    pub has_lowered: bool,
}

/// One swing, wave or shockwave.
#[derive(Clone, Debug, Default)]
pub(crate) struct Blow {
    /// The id of the player who struck it. A guest's copy of another's has none.
    pub striker: Option<u32>,
    /// Walls shelter what they hide from here.
    pub source: Vec3,
    /// A cow's three capsules each hear it, and it counts once.
    pub victims: Vec<BodyId>,
}

impl Blow {
    pub fn new(striker: Option<u32>, source: Vec3) -> Self {
        Self { striker, source, victims: Vec::new() }
    }
}

/// A blade of light. It flies along its own -z.
#[derive(Clone, Debug)]
pub struct Wave {
    /// Where it is.
    pub pose: Pose,
    /// The seconds since it was sent.
    pub age: f32,
    pub(crate) impulse: Vec3,
    pub(crate) blow: Blow,
    pub(crate) body: BodyId,
}

impl Wave {
    /// Its width, thickness and depth. It is deeper than one step's flight, so it needs no sweep.
    pub const SIZE: Vec3 = Vec3::new(3.6, 0.6, 0.8);
    /// How long it lasts, in seconds.
    pub const LIFE: f32 = 1.1;
}

/// A swelling sphere that throws mobs up and out.
#[derive(Clone, Debug)]
pub struct Shockwave {
    /// Its centre.
    pub centre: Vec3,
    /// Its radius.
    pub radius: f32,
    pub(crate) up: Vec3,
    pub(crate) blow: Blow,
    pub(crate) body: BodyId,
}

impl Shockwave {
    /// The radius at which it is gone.
    pub const MAX_RADIUS: f32 = 7.0;
}
