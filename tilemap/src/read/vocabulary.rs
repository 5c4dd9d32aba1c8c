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

const NEGATIONS: &str = "no non not without";
const COLLISION: &str = "collision collider collide collidable collideable colliding colision solid blocker blocking \
    blocked impassable unwalkable physic";
const ONE_WAY: &str = "oneway 1way onewayplatform semisolid jumpthrough jumpthru passthrough dropthrough fallthrough";
const LADDER: &str = "ladder climbable climb";
const SENSOR: &str = "trigger sensor";
const BACKDROP: &str = "background backdrop backwall bg parallax sky skybox shadow shading overlay aboveplayer overhead \
    nocollision nocollide nonsolid empty air";
const TRIGGER: &str = "zone area water lava acid spike hazard danger death kill damage coin gem pickup collectible \
    collectable item checkpoint spawn exit goal";
const WALL: &str = "wall obstacle barrier";
const BOUNDS: &str = "bound boundary boundarie";
const GROUND: &str = "ground platform terrain floor block land slope";
const DECORATION: &str = "decor deco decoration detail foreground fg fringe above art prop cloud";
const FILLER: &str = "layer tile object level map main intgrid int grid";

/// Reads a name in any case, spelt as `OneWay`, `one_way` or `one ways 2`.
pub(super) fn meaning(name: &str) -> Option<Meaning> {
    if name.is_empty() || name.len() > LONGEST_NAME {
        return None;
    }
    let words = words(name);
    // Two words may be one that was written apart: "jump through".
    let terms: Vec<_> = words.iter().cloned().chain(words.windows(2).map(|pair| pair.concat())).collect();
    let has = |list| terms.iter().any(|term| is_in(list, term));
    // English puts the noun last: a "stone wall" is a wall, and a "wall torch" is not.
    let mut nouns = words.iter().filter(|word| !is_in(FILLER, word) && word.parse::<u32>().is_err());
    let (noun, is_alone) = (nouns.next_back(), nouns.next().is_none());
    let is = |list| noun.is_some_and(|noun| is_in(list, noun));
    let meanings = [
        (has(NEGATIONS) && (has(COLLISION) || is(WALL)), Meaning::Backdrop),
        (has(ONE_WAY), Meaning::OneWay),
        (has(LADDER), Meaning::Ladder),
        (has(SENSOR), Meaning::Trigger),
        (has(COLLISION), Meaning::Collision),
        (has(BACKDROP) && !(is(GROUND) && has("sky air")), Meaning::Backdrop),
        (is(WALL) || is(BOUNDS) && is_alone, Meaning::Wall),
        (is(GROUND), Meaning::Ground),
        (is(TRIGGER), Meaning::Trigger),
        (has(DECORATION), Meaning::Decoration),
    ];
    meanings.into_iter().find_map(|(applies, meaning)| applies.then_some(meaning))
}

/// A property's name in lower case, with no separators and no leading "is" or "has".
pub(super) fn property_name(name: &str) -> String {
    let words = if name.len() > LONGEST_NAME { Vec::new() } else { words(name) };
    words.into_iter().skip_while(|word| matches!(word.as_str(), "is" | "has")).collect()
}

/// Whether a word, or its singular, is in a list.
fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| word == known || word.strip_suffix('s') == Some(known))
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
