//! The fourteen types of block.

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};

/// A type of block, which gives its model and its collision shape. `as u8` gives its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RenderType {
    /// The whole cube.
    #[default]
    Normal,
    /// Two crossed sheets. Only the aim meets it.
    Flower,
    /// Only the aim meets it.
    Torch,
    /// A trigger as high as its level.
    Fluid,
    /// Four sheets in a hash. Only the aim meets it.
    Crop,
    /// A panel 3/16 thick that swings when opened. A placed door takes two cells.
    Door,
    /// The lower or the upper half.
    Slab,
    /// A slab and a half step.
    Stairs,
    /// A post 4/16 wide with arms to its neighbours, 1.5 high.
    Fence,
    /// Inset by 1/16 on each side.
    Cactus,
    /// 9/16 high.
    Bed,
    /// A sheet 2/16 thick that joins its neighbours.
    Pane,
    /// Only the aim meets it.
    Stem,
    /// As a fence; only the aim meets it when open.
    Gate,
}

/// Each type with its names, by number. The first name is the one that is written.
const TYPES: [(RenderType, &[&str]); 14] = [
    (RenderType::Normal, &["normal"]),
    (RenderType::Flower, &["flower", "cross"]),
    (RenderType::Torch, &["torch"]),
    (RenderType::Fluid, &["fluid"]),
    (RenderType::Crop, &["crop", "hash"]),
    (RenderType::Door, &["door"]),
    (RenderType::Slab, &["steps", "slab"]),
    (RenderType::Stairs, &["stairs"]),
    (RenderType::Fence, &["fence"]),
    (RenderType::Cactus, &["cactus"]),
    (RenderType::Bed, &["bed"]),
    (RenderType::Pane, &["glass_panes", "pane"]),
    (RenderType::Stem, &["stem"]),
    (RenderType::Gate, &["fence_gate", "gate"]),
];

impl RenderType {
    /// The type with this number, 0 to 13.
    pub fn from_number(number: u8) -> Option<Self> {
        TYPES.get(usize::from(number)).map(|entry| entry.0)
    }

    /// The type with this name, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        TYPES.iter().find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name))).map(|entry| entry.0)
    }

    /// Its name in a registry file.
    pub fn name(self) -> &'static str {
        TYPES[self as usize].1[0]
    }

    /// How many states it has: a power of two, so that a mask drops the bits that it does not use.
    pub(crate) fn states(self) -> usize {
        match self {
            Self::Door | Self::Fence | Self::Pane | Self::Gate => 16,
            Self::Slab | Self::Stairs | Self::Fluid => 8,
            Self::Bed => 4,
            _ => 1,
        }
    }
}

impl Serialize for RenderType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for RenderType {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(NumberOrName)
        } else {
            deserializer.deserialize_str(NumberOrName)
        }
    }
}

struct NumberOrName;

impl Visitor<'_> for NumberOrName {
    type Value = RenderType;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a render type: 0 to 13, or one of")?;
        TYPES.iter().try_for_each(|(_, names)| write!(f, " {}", names[0]))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<RenderType, E> {
        let known = u8::try_from(number).ok().and_then(RenderType::from_number);
        known.ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(number), &self))
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<RenderType, E> {
        RenderType::from_name(name).ok_or_else(|| E::invalid_value(de::Unexpected::Str(name), &self))
    }
}
