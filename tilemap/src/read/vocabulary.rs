//! What level designers mean by the names that they give.

/// A longer name is a sentence, not a label.
const LONGEST_NAME: usize = 64;

/// What a name says of its layer, class, value or object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// It exists to collide.
    Collision,
    OneWay,
    Ladder,
    Trigger,
    /// It exists to be looked at, or says outright that it does not collide.
    Backdrop,
    /// Solid from any point of view.
    Wall,
    /// Solid seen from the side, and walked over seen from above.
    Ground,
    /// Probably not the ground, though some of its tiles may have shapes.
    Decoration,
}

/// The sorts of word that a name is searched for.
#[derive(Clone, Copy, PartialEq)]
enum Word {
    Negation,
    Collision,
    OneWay,
    Ladder,
    Sensor,
    Backdrop,
    /// A backdrop, unless it is about ground: "sky platforms".
    Sky,
    Trigger,
    Wall,
    Bounds,
    Ground,
    Decoration,
    /// It says nothing: "Tile Layer 2".
    Filler,
}

impl Word {
    /// In lower case, singular or plural.
    fn of(word: &str) -> Option<Self> {
        Some(match word.strip_suffix('s').unwrap_or(word) {
            "no" | "non" | "not" | "without" => Self::Negation,
            "collision" | "collider" | "collide" | "collidable" | "collideable" | "colliding" | "colision"
            | "solid" | "blocker" | "blocking" | "blocked" | "impassable" | "unwalkable" | "physic" => Self::Collision,
            "oneway" | "1way" | "onewayplatform" | "semisolid" | "jumpthrough" | "jumpthru" | "passthrough"
            | "dropthrough" | "fallthrough" => Self::OneWay,
            "ladder" | "climbable" | "climb" => Self::Ladder,
            "trigger" | "sensor" => Self::Sensor,
            "background" | "backdrop" | "backwall" | "bg" | "parallax" | "skybox" | "shadow" | "shading"
            | "overlay" | "aboveplayer" | "overhead" | "nocollision" | "nocollide" | "nonsolid" | "empty" => {
                Self::Backdrop
            }
            "sky" | "air" => Self::Sky,
            "zone" | "area" | "water" | "lava" | "acid" | "spike" | "hazard" | "danger" | "death" | "kill"
            | "damage" | "coin" | "gem" | "pickup" | "collectible" | "collectable" | "item" | "checkpoint"
            | "spawn" | "exit" | "goal" => Self::Trigger,
            "wall" | "obstacle" | "barrier" => Self::Wall,
            "bound" | "boundary" | "boundarie" => Self::Bounds,
            "ground" | "platform" | "terrain" | "floor" | "block" | "land" | "slope" => Self::Ground,
            "decor" | "deco" | "decoration" | "detail" | "foreground" | "fg" | "fringe" | "above" | "art" | "prop"
            | "cloud" => Self::Decoration,
            "layer" | "tile" | "object" | "level" | "map" | "main" | "intgrid" | "int" | "grid" => Self::Filler,
            number if number.parse::<u32>().is_ok() => Self::Filler,
            _ => return None,
        })
    }
}

/// Reads a name in any case, spelt as `OneWay`, `one_way` or `one ways 2`.
pub(super) fn meaning(name: &str) -> Option<Meaning> {
    if name.is_empty() || name.len() > LONGEST_NAME {
        return None;
    }
    let words = words(name);
    let sorts: Vec<_> = words.iter().map(|word| Word::of(word)).collect();
    // Two words may be one that was written apart: "jump through".
    let joined: Vec<_> = words.windows(2).map(|pair| Word::of(&pair.concat())).collect();
    let has = |sort| sorts.contains(&Some(sort)) || joined.contains(&Some(sort));
    // English puts the noun last: a "stone wall" is a wall, and a "wall torch" is not.
    let mut nouns = sorts.iter().filter(|&&sort| sort != Some(Word::Filler));
    let (noun, is_alone) = (nouns.next_back().copied().flatten(), nouns.next().is_none());
    let is = |sort| noun == Some(sort);
    let meanings = [
        (has(Word::Negation) && (has(Word::Collision) || is(Word::Wall)), Meaning::Backdrop),
        (has(Word::OneWay), Meaning::OneWay),
        (has(Word::Ladder), Meaning::Ladder),
        (has(Word::Sensor), Meaning::Trigger),
        (has(Word::Collision), Meaning::Collision),
        (has(Word::Backdrop) || has(Word::Sky) && !is(Word::Ground), Meaning::Backdrop),
        (is(Word::Wall) || is(Word::Bounds) && is_alone, Meaning::Wall),
        (is(Word::Ground), Meaning::Ground),
        (is(Word::Trigger), Meaning::Trigger),
        (has(Word::Decoration), Meaning::Decoration),
    ];
    meanings.into_iter().find_map(|(applies, meaning)| applies.then_some(meaning))
}

/// A property's name in lower case, with no separators and no leading "is" or "has".
pub(super) fn property_name(name: &str) -> String {
    let words = if name.len() > LONGEST_NAME { Vec::new() } else { words(name) };
    words.into_iter().skip_while(|word| matches!(word.as_str(), "is" | "has")).collect()
}

/// Splits at separators, capitals and digits, into lower case.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::<String>::new();
    let mut previous = ' ';
    for letter in name.chars() {
        let starts_word = !previous.is_alphanumeric()
            || letter.is_uppercase() && previous.is_lowercase()
            || letter.is_numeric() != previous.is_numeric();
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if !starts_word => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        previous = letter;
    }
    words
}
