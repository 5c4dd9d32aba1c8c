//! Everything that is drawn and is not a block, built once.

mod creatures;
mod model;
mod monsters;
mod props;

use std::collections::HashMap;

use jostle::glam::{Affine3A, Vec3};
use jostle_voxel::Registry;
use voxel_sim::{Item, Mob, MobKind, Player, Wave};

pub use model::{Look, Model, part};
pub use props::{SWORD_POMMEL, SWORD_TIP};

use super::blocks::BlockModels;
use super::particles::Emitter;

/// A model, and the emitter that all its copies share.
pub struct Figure {
    pub model: Model,
    pub emitter: Emitter,
}

impl From<Model> for Figure {
    fn from(model: Model) -> Self {
        Self { emitter: Emitter::new(&model.mesh()), model }
    }
}

/// A player in one shirt.
pub struct Outfit {
    pub body: Model,
    pub arm: Model,
}

pub struct Models {
    pub blocks: BlockModels,
    pub moon: Model,
    /// A metre cube about the origin.
    pub cube: Emitter,
    pub wave: Emitter,
    outfits: [Outfit; creatures::SHIRTS.len()],
    sword: Figure,
    glowing_sword: Figure,
    /// Each with what fits it to the mob's colliders.
    mobs: HashMap<MobKind, (Figure, Affine3A)>,
}

impl Models {
    pub fn new(registry: &Registry) -> Self {
        let cuboid =
            |size: Vec3| Figure::from(Model::default().with([part(0, [0.0; 3], (size * 16.0).into())])).emitter;
        let mobs = [
            (MobKind::Cow, creatures::cow(), 1.0, [0.0, 0.0, 0.12]),
            (MobKind::SmallDragon, creatures::dragon(0x3c9c5c, 0xe8a03c), 1.3, [0.0, -0.2, 0.3]),
            (MobKind::LargeDragon, creatures::dragon(0xa82c30, 0x4c2440), 3.9, [0.0, -0.2, 0.3]),
            (MobKind::Normal, monsters::normal(), 1.05, [0.0; 3]),
            (MobKind::Fast, monsters::fast(), 0.76, [0.0, 0.0, 0.1]),
            (MobKind::Giant, monsters::giant(), 2.55, [0.0; 3]),
            (MobKind::Phantom, monsters::phantom(), 1.05, [0.0; 3]),
        ];
        let fitted = |(kind, model, scale, shift): (_, Model, _, [f32; 3])| {
            (kind, (model.into(), Affine3A::from_scale(Vec3::splat(scale)) * Affine3A::from_translation(shift.into())))
        };
        Self {
            blocks: BlockModels::new(registry),
            moon: props::moon(),
            cube: cuboid(Vec3::ONE),
            wave: cuboid(Wave::SIZE * Vec3::new(0.9, 0.3, 1.0)),
            outfits: creatures::SHIRTS
                .map(|shirt| Outfit { body: creatures::player(shirt), arm: creatures::arm(shirt) }),
            sword: props::sword().into(),
            glowing_sword: props::glowing_sword().into(),
            mobs: mobs.map(fitted).into(),
        }
    }

    /// The same on every screen.
    pub fn outfit(&self, player: &Player) -> &Outfit {
        &self.outfits[player.id() as usize % self.outfits.len()]
    }

    pub fn sword(&self, item: Item) -> &Figure {
        if item == Item::GlowingSword { &self.glowing_sword } else { &self.sword }
    }

    /// A mob's figure, and where in the world it goes.
    pub fn mob(&self, mob: &Mob) -> (&Figure, Affine3A) {
        let (figure, fit) = &self.mobs[&mob.kind];
        (figure, Affine3A::from_rotation_translation(mob.rotation, mob.position) * *fit)
    }
}
