//! Writes the calls made on a world as a scene file.

mod things;

use jostle::{BodyId, Call, Dim, KindId, Recording, TerrainId};

use crate::error::{Error, Refusal, Result, Within};
use crate::file::VERSION;
use crate::json::{self, Fields, cell, field, list, raw, rotation, vector};
use crate::names::Named;

/// The text of a scene that replays a recording, and then prints the hash that the recorded world had.
///
/// Things are named after their ids: `#3` is a body, `#c3` a collider and `#t3` a terrain.
///
/// # Errors
/// The recording holds something that the engine gained after this release of the format.
pub fn record<D: Dim>(recording: &Recording<D>) -> Result<String, Error> {
    let mut text = format!("{{\n  \"version\": {VERSION},\n  \"dim\": {},\n  \"script\": [\n", D::N);
    let mut push = |command: Fields| text.extend(["    ", &json::text(&command), ",\n"]);
    if let Some(snapshot) = &recording.start {
        push(restore(snapshot));
    }
    let mut index = 0;
    let same_step = |a: &Call<D>, b: &Call<D>| match (a, b) {
        (Call::Step { dt: a }, Call::Step { dt: b }) => a.to_bits() == b.to_bits(),
        _ => false,
    };
    for calls in recording.calls.chunk_by(same_step).flat_map(|run| run.chunks(crate::limits::COUNT)) {
        let command = command(&calls[0], calls.len()).within(format_args!("calls[{index}]"));
        push(command.map_err(|refusal| refusal.in_file("the recording"))?);
        index += calls.len();
    }
    Ok(text + "    {\"hash\": {}}\n  ]\n}\n")
}

fn command<D: Dim>(call: &Call<D>, count: usize) -> Result<Fields> {
    let on_body = |body: &BodyId| field("body", body.default_name());
    let on_terrain = |terrain: &TerrainId| field("terrain", terrain.default_name());
    let in_box = |terrain, from, to| on_terrain(terrain).with("from", cell::<D>(from)).with("to", cell::<D>(to));
    let set = |fields| field("set", fields);
    Ok(match call {
        Call::Step { dt } => field("step", field("dt", dt).unless("count", count, 1)),
        Call::SetSettings { settings } => field("settings", things::settings(settings)?),
        Call::ShiftOrigin { origin } => field("shift_origin", vector(*origin)),
        Call::Clear => field("clear", Fields::default()),
        Call::Restore { snapshot } => restore(snapshot),

        Call::Insert { body, id, colliders } => field("insert", things::body(body, *id, colliders)?),
        Call::Remove { body } => field("remove", body.default_name()),
        Call::SetPosition { body, position } => set(on_body(body).with("position", vector(*position))),
        Call::SetRotation { body, rotation: to } => set(on_body(body).with("rotation", rotation::<D>(*to))),
        Call::SetScale { body, scale } => set(on_body(body).with("scale", vector(*scale))),
        Call::SetVelocity { body, velocity } => set(on_body(body).with("velocity", vector(*velocity))),
        Call::SetMass { body, mass } => set(on_body(body).with("mass", mass)),
        Call::SetEnabled { body, enabled } => set(on_body(body).with("enabled", enabled)),
        Call::SetUserData { body, user_data } => set(on_body(body).with("user_data", json::user_data(*user_data))),
        Call::MoveTo { body, position, rotation: to } => {
            field("move_to", on_body(body).with("position", vector(*position)).with("rotation", rotation::<D>(*to)))
        }

        Call::AddCollider { body, collider, id } => {
            field("add_collider", on_body(body).with("collider", things::collider(collider, *id)?))
        }
        Call::MoveColliderTo { collider, offset, rotation: to } => {
            let keys = field("collider", collider.default_name()).with("offset", vector(*offset));
            field("move_to", keys.with("rotation", rotation::<D>(*to)))
        }
        Call::RemoveCollider { collider } => field("remove_collider", collider.default_name()),
        Call::EditCollider { collider, to } => set(things::collider_edit(to, *collider)?),

        Call::SetCharacter { body, character } => {
            set(on_body(body).with("character", character.map(things::character)))
        }
        Call::SetCharacterState { body, state } => {
            let state = postcard::to_allocvec(state).map_err(Refusal::new)?;
            field("set_character_state", on_body(body).with("state", json::bytes(&state)))
        }
        Call::MoveCharacter { body, delta } => field("move_character", on_body(body).with("delta", vector(*delta))),
        Call::DropThrough { body } => field("drop_through", body.default_name()),

        Call::InsertTerrain { cell_size, id } => {
            field("insert_terrain", field("name", id.default_name()).with("cell", vector(*cell_size)))
        }
        Call::RemoveTerrain { terrain } => field("remove_terrain", terrain.default_name()),
        Call::AddKind { terrain, kind, .. } => field("add_kind", on_terrain(terrain).with("kind", things::kind(kind)?)),
        Call::SetKind { terrain, id, kind } => {
            field("set_kind", on_terrain(terrain).with("kind", id.0).with("to", things::kind(kind)?))
        }
        Call::Fill { terrain, from, to, kind } => {
            field("fill", in_box(terrain, *from, *to).with("kind", number(*kind)))
        }
        Call::Load { terrain, from, to, cells } => {
            let runs = cells.chunk_by(|a, b| a == b).map(|run| list([raw(number(run[0])), raw(run.len())]));
            field("load", in_box(terrain, *from, *to).with("runs", list(runs)))
        }
        Call::Unload { terrain, from, to } => field("unload", in_box(terrain, *from, *to)),
        Call::SetOrigin { terrain, origin } => set(on_terrain(terrain).with("origin", vector(*origin))),
        Call::MoveTerrainTo { terrain, origin } => {
            field("move_to", on_terrain(terrain).with("origin", vector(*origin)))
        }
        Call::SetTerrainEnabled { terrain, enabled } => set(on_terrain(terrain).with("enabled", enabled)),
        Call::SetUnloaded { terrain, unloaded } => {
            set(on_terrain(terrain).with("unloaded", things::unloaded(*unloaded)?))
        }
        Call::SetData { terrain, data } => set(on_terrain(terrain).with("data", json::bytes(data))),
        _ => return Err(things::too_new("call")),
    })
}

fn restore(snapshot: &[u8]) -> Fields {
    field("restore", field("snapshot", json::bytes(snapshot)))
}

/// Kinds go by number, since their names may be missing or repeat.
fn number(kind: Option<KindId>) -> Option<u16> {
    kind.map(|kind| kind.0)
}
