//! The commands of a script, as they are written.

pub(crate) mod queries;
#[cfg(feature = "voxels")]
pub(crate) mod voxels;

use jostle::Dim;
use queries::{AimedRay, Cast, Fits, Nearest, Overlap, Point};
use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::describe::value::{Bytes, Entries, Ijk, Object, TextOr, Turn, Xyz};
use crate::describe::{
    BlockState, BodyDesc, BodyEdit, CharacterDesc, ColliderDesc, ColliderEdit, KindDesc, KindRef, SettingsDesc,
    TerrainDesc, TerrainEdit,
};

/// Boxed, since a recording holds millions of small commands.
type With<T> = Box<Object<T>>;

#[derive(Deserialize)]
#[serde(bound = "", rename_all = "snake_case")]
pub(crate) enum Command<D: Dim> {
    Step(Object<Step>),
    Set(Box<Set<D>>),
    Insert(With<BodyDesc<D>>),
    Remove(String),
    Scatter(With<Scatter<D>>),
    AddCollider(With<AddCollider<D>>),
    RemoveCollider(String),
    MoveTo(With<MoveTo<D>>),
    MoveCharacter(With<MoveCharacter<D>>),
    DryRun(With<DryRun<D>>),
    DropThrough(String),
    SetCharacterState(With<SetCharacterState>),
    InsertTerrain(With<TerrainDesc<D>>),
    RemoveTerrain(String),
    AddKind(With<AddKind<D>>),
    SetKind(With<SetKind<D>>),
    Fill(With<FillTerrain<D>>),
    Load(With<Load<D>>),
    Unload(With<Unload<D>>),
    #[cfg(feature = "voxels")]
    EditBlock(With<voxels::EditBlock<D>>),
    #[cfg(feature = "voxels")]
    InsertWalker(With<voxels::InsertWalker<D>>),
    #[cfg(feature = "voxels")]
    Walk(With<voxels::Walk<D>>),
    Ray(With<AimedRay<D>>),
    RayAll(With<AimedRay<D>>),
    Cast(With<Cast<D>>),
    Overlap(With<Overlap<D>>),
    Point(With<Point<D>>),
    Nearest(With<Nearest<D>>),
    Fits(With<Fits<D>>),
    Get(String),
    Interpolate(With<Interpolate>),
    Contacts(String),
    Settings(Object<SettingsDesc>),
    ShiftOrigin(Xyz<D>),
    Clear(Object<Nothing>),
    Save(String),
    KeepLevel(Object<Nothing>),
    SaveRollback(String),
    Restore(TextOr<Snapshot>),
    Hash(Object<Nothing>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Nothing {}

#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Step {
    pub dt: f32,
    pub count: usize,
    pub events: bool,
    pub details: bool,
    pub print: Print,
}

impl Default for Step {
    fn default() -> Self {
        Self { dt: 0.0, count: 1, events: true, details: false, print: Print::Each }
    }
}

/// Which of a command's steps get a line.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", variant_identifier)]
pub(crate) enum Print {
    Each,
    Last,
    None,
}

pub(crate) enum Set<D: Dim> {
    Body(String, BodyEdit<D>),
    Collider(String, ColliderEdit<D>),
    Terrain(String, TerrainEdit<D>),
}

// Which keys are allowed depends on one of them, which may come last.
impl<'de, D: Dim> Deserialize<'de> for Set<D> {
    fn deserialize<S: Deserializer<'de>>(source: S) -> Result<Self, S::Error> {
        fn read<T: DeserializeOwned, E: Error>(entries: Vec<(String, Value)>) -> Result<T, E> {
            let source = MapDeserializer::<_, serde_json::Error>::new(entries.into_iter());
            serde_path_to_error::deserialize(source).map_err(E::custom)
        }

        let (mut targets, edit): (Vec<_>, Vec<_>) = Entries::<Value>::deserialize(source)?
            .0
            .into_iter()
            .partition(|(key, _)| matches!(key.as_str(), "body" | "collider" | "terrain"));
        match targets.pop().filter(|_| targets.is_empty()) {
            Some((key, Value::String(name))) => Ok(match key.as_str() {
                "body" => Self::Body(name, read(edit)?),
                "collider" => Self::Collider(name, read(edit)?),
                _ => Self::Terrain(name, read(edit)?),
            }),
            Some((key, other)) => Err(Error::custom(format_args!("`{key}` must be a name, got {other}"))),
            None => Err(Error::custom("expected exactly one of `body`, `collider` and `terrain`")),
        }
    }
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct Scatter<D: Dim> {
    pub bodies: Vec<Object<BodyDesc<D>>>,
    pub count: usize,
    pub from: Xyz<D>,
    pub to: Xyz<D>,
    pub room: f32,
    #[serde(default)]
    pub seed: u32,
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct AddCollider<D: Dim> {
    pub body: String,
    pub collider: Object<ColliderDesc<D>>,
}

/// What is left out stays as it is.
#[derive(Deserialize)]
#[serde(bound = "", try_from = "MoveToKeys<D>")]
pub(crate) enum MoveTo<D: Dim> {
    Body { body: String, position: Option<Xyz<D>>, rotation: Option<Turn<D>> },
    Collider { collider: String, offset: Option<Xyz<D>>, rotation: Option<Turn<D>> },
    Terrain { terrain: String, origin: Xyz<D> },
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields, expecting = "a move")]
struct MoveToKeys<D: Dim> {
    body: Option<String>,
    position: Option<Xyz<D>>,
    collider: Option<String>,
    offset: Option<Xyz<D>>,
    rotation: Option<Turn<D>>,
    terrain: Option<String>,
    origin: Option<Xyz<D>>,
}

impl<D: Dim> TryFrom<MoveToKeys<D>> for MoveTo<D> {
    type Error = &'static str;

    fn try_from(keys: MoveToKeys<D>) -> Result<Self, Self::Error> {
        let MoveToKeys { body, position, collider, offset, rotation, terrain, origin } = keys;
        match ((body, position), (collider, offset), (terrain, origin)) {
            ((Some(body), position), (None, None), (None, None)) => Ok(Self::Body { body, position, rotation }),
            ((None, None), (Some(collider), offset), (None, None)) => Ok(Self::Collider { collider, offset, rotation }),
            ((None, None), (None, None), (Some(terrain), Some(origin))) if rotation.is_none() => {
                Ok(Self::Terrain { terrain, origin })
            }
            _ => Err(
                "expected `body` with `position` and `rotation`, `collider` with `offset` and `rotation`, or `terrain` with `origin`",
            ),
        }
    }
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct MoveCharacter<D: Dim> {
    pub body: String,
    pub delta: Xyz<D>,
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct DryRun<D: Dim> {
    pub body: String,
    pub deltas: Vec<Xyz<D>>,
    pub position: Option<Xyz<D>>,
    pub character: Option<Object<CharacterDesc<D>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Interpolate {
    pub body: String,
    pub fraction: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetCharacterState {
    pub body: String,
    pub state: Bytes,
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct AddKind<D: Dim> {
    pub terrain: String,
    pub kind: Object<KindDesc<D>>,
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct SetKind<D: Dim> {
    pub terrain: String,
    pub kind: KindRef,
    pub to: Object<KindDesc<D>>,
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct FillTerrain<D: Dim> {
    pub terrain: String,
    // Required even when null: a forgotten key must not clear cells.
    #[serde(deserialize_with = "Option::deserialize")]
    pub kind: Option<KindRef>,
    pub from: Ijk<D>,
    pub to: Option<Ijk<D>>,
    pub state: Option<Object<BlockState>>,
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct Load<D: Dim> {
    pub terrain: String,
    pub from: Ijk<D>,
    pub to: Ijk<D>,
    pub runs: Vec<(Option<KindRef>, u32)>,
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct Unload<D: Dim> {
    pub terrain: String,
    pub from: Ijk<D>,
    pub to: Option<Ijk<D>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Snapshot {
    pub snapshot: Bytes,
}
