//! Which colour each thing gets, and what the legend calls it.

use std::collections::BTreeMap;
use std::fmt;

use jostle::{Body, Collider, Dim, KindId, Part, Response, Terrain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(pub u32);

pub const PAPER: Colour = Colour(0xfbfaf7);
pub const INK: Colour = Colour(0x232a36);
pub const PATH: Colour = Colour(0x2f6fd0);
pub const CONTACT: Colour = Colour(0xd81e45);
const DYNAMIC: Colour = Colour(0xf6a445);
const CHARACTER: Colour = Colour(0x5b9cf0);
const FIXED: Colour = Colour(0xa79bc8);
const ONE_WAY: Colour = Colour(0xc9975b);
const QUERY_ONLY: Colour = Colour(0xb9bdc6);
/// For telling solid kinds or parts apart. The first stands for them all where there are too many.
pub const SOLIDS: [Colour; 8] = [
    Colour(0x93a1b5),
    Colour(0xb5a590),
    Colour(0x93b59c),
    Colour(0xbb97a5),
    Colour(0x8fb7c2),
    Colour(0xbdb982),
    Colour(0xa79bc8),
    Colour(0x76839a),
];
const TRIGGERS: [Colour; 4] = [Colour(0x16a894), Colour(0x2b9fe0), Colour(0xd4569e), Colour(0x86ad1e)];

impl Colour {
    /// Darker below 1 and lighter above.
    pub fn shaded(self, light: f32) -> Self {
        Self(u32::from_be_bytes(self.0.to_be_bytes().map(|channel| (f32::from(channel) * light).round() as u8)))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Paint<'a> {
    /// First, so that sorting puts solids under triggers.
    pub see_through: bool,
    pub colour: Colour,
    /// Empty for what the legend leaves out.
    pub meaning: &'a str,
}

impl<'a> Paint<'a> {
    pub fn opaque(colour: Colour, meaning: &'a str) -> Self {
        Self { see_through: false, colour, meaning }
    }

    pub const UNLOADED: Self = Self { see_through: true, colour: Colour(0x5d6472), meaning: "not loaded, and touched" };
    pub const BACKDROP: Self = Self { see_through: true, colour: Colour(0xd6d2c8), meaning: "tiles that meet nothing" };

    fn clear(colour: Colour, meaning: &'a str) -> Self {
        Self { see_through: true, colour, meaning }
    }

    pub fn of_collider<D: Dim>(body: &Body<D>, collider: &Collider<D>) -> Self {
        match (collider.response, collider.one_way, body.mass, body.character) {
            (Response::Trigger, ..) => Self::clear(TRIGGERS[0], "trigger"),
            (_, _, _, Some(_)) => Self::opaque(CHARACTER, "character"),
            (_, _, Some(_), _) => Self::opaque(DYNAMIC, "dynamic"),
            (_, Some(_), ..) => Self::opaque(ONE_WAY, "one-way"),
            _ => Self::opaque(FIXED, "fixed"),
        }
    }
}

/// Gives each kind name a colour of its own, if there are few enough for a legend.
pub struct KindPaints<'a>(BTreeMap<&'a str, [Colour; 2]>);

impl<'a> KindPaints<'a> {
    pub fn new<D: Dim>(terrains: &[&'a Terrain<D>]) -> Self {
        let mut colours = BTreeMap::new();
        let (mut solids, mut triggers) = (0, 1);
        for terrain in terrains {
            let mut used = vec![false; terrain.kinds().len()];
            terrain.cells().for_each(|(_, KindId(kind))| used[usize::from(kind)] = true);
            for (_, kind) in terrain.kinds().filter(|(id, _)| used[usize::from(id.0)]) {
                let has = |response| kind.parts.iter().any(|part| part.response == response && !part.query_only);
                // A tile with no name goes by its number, which says nothing to a reader.
                if kind.name.bytes().all(|byte| byte.is_ascii_digit()) {
                    continue;
                }
                colours.entry(kind.name.as_str()).or_insert_with(|| {
                    let pair = [SOLIDS[solids % SOLIDS.len()], TRIGGERS[triggers % TRIGGERS.len()]];
                    solids += usize::from(has(Response::Solid));
                    triggers += usize::from(has(Response::Trigger));
                    pair
                });
            }
        }
        Self(if colours.len() <= 16 { colours } else { BTreeMap::new() })
    }

    pub fn of<D: Dim>(&self, kind: &str, part: &Part<D>) -> Paint<'a> {
        match (part.response, self.0.get_key_value(kind)) {
            _ if part.query_only => Paint::clear(QUERY_ONLY, "queries only"),
            (Response::Trigger, Some((name, colours))) => Paint::clear(colours[1], name),
            (Response::Trigger, None) => Paint::clear(TRIGGERS[0], "trigger"),
            _ if part.one_way.is_some() => Paint::opaque(ONE_WAY, "one-way"),
            (_, Some((name, colours))) => Paint::opaque(colours[0], name),
            (_, None) => Paint::opaque(SOLIDS[0], "solid cells"),
        }
    }
}
