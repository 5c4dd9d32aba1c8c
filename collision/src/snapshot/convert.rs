//! Between the engine's types and their frozen copies in the format.

use super::v1;
use crate::base::{BodyId, ColliderId, Dim, KindId, Pose, SlotKey, TerrainId};
use crate::contacts::{CellKey, Cursor, PairKey, RecordFlags};
use crate::scene::SleepTimer;
use crate::store::{BodyFlags, ColliderFlags, Slots};
use crate::terrain::Value;
use crate::types::{Character, CharacterState, Masks, Settings, Side, Surface, Target, Unloaded};

pub(super) trait Stored: Sized {
    type As: serde::Serialize + serde::de::DeserializeOwned;

    fn store(&self) -> Self::As;

    fn load(stored: Self::As) -> Self;
}

/// For a struct whose stored fields have the same names. Those after `;` are converted in turn, and any that the
/// format lacks take their defaults.
macro_rules! stored_struct {
    ($name:ident $(<$dim:ident>)? as $stored:ident { $($plain:ident),* $(; $($nested:ident),*)? } $(.. $rest:expr)?) => {
        impl$(<$dim: Dim>)? Stored for $name$(<$dim>)? {
            type As = v1::$stored$(<$dim>)?;

            #[inline]
            fn store(&self) -> Self::As {
                v1::$stored { $($plain: self.$plain.clone(),)* $($($nested: self.$nested.store(),)*)? }
            }

            #[inline]
            fn load(stored: Self::As) -> Self {
                Self { $($plain: stored.$plain,)* $($($nested: Stored::load(stored.$nested),)*)? $(..$rest)? }
            }
        }
    };
}

macro_rules! stored_enum {
    ($name:ident { $($variant:ident),* }) => {
        impl Stored for $name {
            type As = v1::$name;

            fn store(&self) -> Self::As {
                match self { $(Self::$variant => v1::$name::$variant),* }
            }

            fn load(stored: Self::As) -> Self {
                match stored { $(v1::$name::$variant => Self::$variant),* }
            }
        }
    };
}

stored_enum!(Masks { Mutual, Directional });
stored_enum!(Unloaded { Empty, Blocks });
stored_struct!(Settings as Settings { iterations, tolerance; masks } ..Self::default());
stored_struct!(SleepTimer as SleepTimer { phase, newcomers });
stored_struct!(Slots as Slots { free, dying, dead });
stored_struct!(Cursor as Cursor { rank, sides_read } ..Self::default());
stored_struct!(SlotKey as Id { slot, generation });
stored_struct!(Pose<D> as Pose { position, rotation });
stored_struct!(Character<D> as Character { up, step_height, max_slope, snap, edge_guard } ..Self::default());
stored_struct!(CharacterState<D> as CharacterState { crushed, dropping; ground, wall, ceiling });
stored_struct!(Surface<D> as Surface { normal, velocity; target });
stored_struct!(CellKey as CellKey { collider, cell, solid, layer, mask, user_data; terrain, value });

// Flags are stored as their bits.
const _: () = {
    type B = BodyFlags;
    type C = ColliderFlags;
    type R = RecordFlags;
    macro_rules! in_order {
        ($($flag:expr),*) => {
            let mut bit = 1;
            $(assert!($flag.bits() == bit, "a stored flag has moved"); bit <<= 1;)*
            _ = bit;
        };
    }
    in_order!(B::ALIVE, B::ENABLED, B::ASLEEP, B::DISTURBED, B::LINGERS);
    in_order!(
        C::ALIVE,
        C::ENABLED,
        C::SOLID,
        C::SWEPT,
        C::HEARS_COLLIDERS,
        C::HEARS_CELLS,
        C::SILENCED,
        C::SILENCED_UNREAD
    );
    in_order!(
        R::SOLID,
        R::RESOLVED,
        R::NEW,
        R::SEES,
        R::SECOND_SEES,
        R::TOLD,
        R::SECOND_TOLD,
        R::WAS_TOLD,
        R::SECOND_WAS_TOLD,
        R::DELIVERED,
        R::SECOND_DELIVERED
    );
};

impl<T: Stored> Stored for Option<T> {
    type As = Option<T::As>;

    fn store(&self) -> Self::As {
        self.as_ref().map(T::store)
    }

    fn load(stored: Self::As) -> Self {
        stored.map(T::load)
    }
}

impl Stored for TerrainId {
    type As = v1::Id;

    fn store(&self) -> v1::Id {
        self.0.store()
    }

    fn load(stored: v1::Id) -> Self {
        Self(SlotKey::load(stored))
    }
}

impl Stored for Value {
    type As = u16;

    fn store(&self) -> u16 {
        self.0
    }

    fn load(stored: u16) -> Self {
        Self(stored)
    }
}

impl Stored for PairKey {
    type As = v1::PairKey;

    fn store(&self) -> v1::PairKey {
        v1::PairKey(self.0)
    }

    fn load(stored: v1::PairKey) -> Self {
        Self(stored.0)
    }
}

impl<D: Dim> Stored for Target<D> {
    type As = v1::Target<D>;

    fn store(&self) -> Self::As {
        match *self {
            Self::Collider(Side { collider, body, user_data, body_data }) => {
                v1::Target::Collider { collider: collider.0.store(), body: body.0.store(), user_data, body_data }
            }
            Self::Cell { terrain, cell, kind, user_data } => {
                v1::Target::Cell { terrain: terrain.store(), cell, kind: kind.0, user_data }
            }
            Self::Unloaded { terrain, cell } => v1::Target::Unloaded { terrain: terrain.store(), cell },
        }
    }

    fn load(stored: Self::As) -> Self {
        match stored {
            v1::Target::Collider { collider, body, user_data, body_data } => {
                let (collider, body) = (ColliderId(SlotKey::load(collider)), BodyId(SlotKey::load(body)));
                Self::Collider(Side { collider, body, user_data, body_data })
            }
            v1::Target::Cell { terrain, cell, kind, user_data } => {
                Self::Cell { terrain: Stored::load(terrain), cell, kind: KindId(kind), user_data }
            }
            v1::Target::Unloaded { terrain, cell } => Self::Unloaded { terrain: Stored::load(terrain), cell },
        }
    }
}
