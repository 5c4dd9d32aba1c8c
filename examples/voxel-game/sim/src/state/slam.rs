//! The great sword of a ground slam.

use jostle::glam::Vec3;
use jostle::{BodyId, ColliderId};
use serde::{Deserialize, Serialize};

use crate::Pose;

/// Where a slam has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SlamState {
    /// The button is held: a beam marks the target, under a ghost of the sword.
    Aiming,
    /// It is on its way down.
    Falling,
    /// It stands in the ground and grows.
    Struck,
}

/// The great sword. Its origin is its tip, and its hilt is toward +y.
#[derive(Clone, Copy, Debug)]
pub struct Slam {
    /// Where it has got to.
    pub state: SlamState,
    /// The ground under it.
    pub target: Vec3,
    /// Where it is.
    pub pose: Pose,
    /// Its size, as a multiple of [`Slam::LENGTH`].
    pub scale: f32,
    /// The seconds spent in this state.
    pub(crate) age: f32,
    /// Its tip, while it falls.
    pub(crate) tip: Option<(BodyId, ColliderId)>,
}

impl Slam {
    /// From its tip to the end of its hilt, before it grows.
    pub const LENGTH: f32 = 3.5;

    pub(crate) fn up(&self) -> Vec3 {
        self.pose.rotation * Vec3::Y
    }

    pub(crate) fn body(&self) -> Option<BodyId> {
        self.tip.map(|(body, _)| body)
    }
}

impl From<SlamView> for Slam {
    fn from(SlamView(state, target, pose, scale): SlamView) -> Self {
        Self { state, target, pose, scale, age: 0.0, tip: None }
    }
}

/// What a guest is told of another player's slam.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SlamView(SlamState, Vec3, Pose, f32);

impl From<Slam> for SlamView {
    fn from(Slam { state, target, pose, scale, .. }: Slam) -> Self {
        Self(state, target, pose, scale)
    }
}
