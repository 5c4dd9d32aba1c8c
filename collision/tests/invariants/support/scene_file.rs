//! Writes the calls that a scene made as a file for `jostle run` and `jostle draw`. Bodies are `b0`, `b1` and so on.

use jostle::Dim2;
use jostle::glam::{DQuat, DVec3, IVec3};
use serde_json::{Map, Value, json};

use super::describe::Call;
use super::engine::Space;
use super::{Body, Collider, Form, Id, Terrain};

pub fn scene_file(about: &str, dimensions: usize, calls: &[Call]) -> String {
    let mut writer = Writer { dimensions, bodies: 0, terrains: 0, dry_deltas: Vec::new() };
    let script: Vec<_> =
        calls.iter().flat_map(|call| writer.commands(call)).map(|command| command.to_string()).collect();
    format!("{{\"about\": {}, \"dim\": {dimensions}, \"script\": [\n{}\n]}}\n", json!(about), script.join(",\n"))
}

/// The shortest decimal that reads back as the f32 which the engine was given.
fn number(value: f64) -> Value {
    json!((value as f32).to_string().parse::<f64>().unwrap())
}

fn name(body: Id) -> String {
    format!("b{body}")
}

fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    object
}

struct Writer {
    dimensions: usize,
    bodies: usize,
    terrains: usize,
    /// A scene's `dry_run` starts from the body, so each repeats the moves before it.
    dry_deltas: Vec<Value>,
}

impl Writer {
    fn vector(&self, vector: DVec3) -> Value {
        vector.to_array().into_iter().take(self.dimensions).map(number).collect()
    }

    fn cell(&self, cell: IVec3) -> Value {
        json!(cell.to_array()[..self.dimensions])
    }

    fn rotation(&self, rotation: DQuat) -> Value {
        if self.dimensions == 2 {
            number(Dim2::rotation(rotation).into())
        } else {
            json!(rotation.to_array().map(number))
        }
    }

    fn shape(&self, form: &Form) -> Value {
        let all = |points: &[DVec3]| points.iter().map(|&point| self.vector(point)).collect::<Value>();
        let value = match form {
            Form::Ball(radius) => number(*radius),
            Form::Box(size) => self.vector(*size),
            Form::Capsule { radius, height } | Form::Cylinder { radius, height } => {
                json!({"radius": number(*radius), "height": number(*height)})
            }
            Form::Hull(points) | Form::Polygon(points) | Form::Polyline(points) => all(points),
            Form::Mesh(points, triangles) => json!({"vertices": all(points), "triangles": triangles}),
        };
        json!({form.name(): value})
    }

    fn collider(&self, of: &Collider) -> Value {
        without_nulls(json!({
            "shape": self.shape(&of.form),
            "offset": self.vector(of.offset),
            "response": if of.solid { "solid" } else { "trigger" },
            "swept": of.swept.then_some(true),
            "one_way": of.one_way.map(|facing| self.vector(facing)),
            "stops": of.stops.then_some(true),
            "surface_velocity": (of.surface_velocity != DVec3::ZERO).then(|| self.vector(of.surface_velocity)),
        }))
    }

    fn body(&mut self, of: &Body) -> Value {
        self.bodies += 1;
        without_nulls(json!({
            "name": name(self.bodies - 1),
            "position": self.vector(of.position),
            "rotation": self.rotation(of.rotation),
            "mass": of.mass.map(number),
            "character": of.character.map(|of| json!({
                "up": self.vector(of.up),
                "step_height": number(of.step_height),
                "max_slope": number(of.max_slope),
                "snap": number(of.snap),
                "edge_guard": of.edge_guard,
                "floating": of.floating,
                "bodies_as_ground": of.bodies_as_ground,
                "corner_correction": number(of.corner_correction),
            })),
            "colliders": of.colliders.iter().map(|collider| self.collider(collider)).collect::<Value>(),
        }))
    }

    fn terrain(&mut self, of: &Terrain) -> Value {
        self.terrains += 1;
        let (mut kinds, mut fills) = (Map::new(), Vec::new());
        for (i, (part, from, to)) in of.fills.iter().enumerate() {
            kinds.insert(format!("k{i:03}"), self.collider(&Collider { offset: part.offset + 0.5, ..part.clone() }));
            fills.push(json!({"kind": format!("k{i:03}"), "from": self.cell(*from), "to": self.cell(*to)}));
        }
        let (name, cell, origin) = (format!("t{}", self.terrains), self.vector(of.cell), self.vector(of.origin));
        json!({"name": name, "cell": cell, "origin": origin, "kinds": kinds, "fill": fills})
    }

    fn commands(&mut self, call: &Call) -> Vec<Value> {
        let set = |id, key: &str, value| json!({"set": {"body": name(id), key: value}});
        vec![match *call {
            Call::Insert(ref body) => json!({"insert": self.body(body)}),
            Call::InsertTerrain(ref terrain) => json!({"insert_terrain": self.terrain(terrain)}),
            Call::Unload([from, to]) => {
                json!({"unload": {"terrain": "t1", "from": self.cell(from), "to": self.cell(to)}})
            }
            Call::MoveTerrainTo(origin) => json!({"move_to": {"terrain": "t1", "origin": self.vector(origin)}}),
            Call::SetVelocity(id, velocity) => set(id, "velocity", self.vector(velocity)),
            Call::SetPosition(id, position) => set(id, "position", self.vector(position)),
            Call::SetRotation(id, rotation) => set(id, "rotation", self.rotation(rotation)),
            Call::SetEnabled(id, enabled) => set(id, "enabled", json!(enabled)),
            Call::Reshape(id, ref to) => {
                json!({"set": {"collider": name(id), "shape": self.shape(&to.form), "offset": self.vector(to.offset)}})
            }
            Call::MoveTo(id, to, rotation) => {
                json!({"move_to": {"body": name(id), "position": self.vector(to), "rotation": self.rotation(rotation)}})
            }
            Call::MoveCharacter(id, delta) => {
                json!({"move_character": {"body": name(id), "delta": self.vector(delta)}})
            }
            Call::DryRun(id, delta) => {
                self.dry_deltas.push(self.vector(delta));
                json!({"dry_run": {"body": name(id), "deltas": self.dry_deltas}})
            }
            Call::DropThrough(id) => json!({"drop_through": name(id)}),
            Call::SaveAndRestore => return vec![json!({"save": "slot"}), json!({"restore": "slot"})],
            Call::Step(dt) => {
                self.dry_deltas.clear();
                json!({"step": {"dt": number(dt), "details": true}})
            }
        }]
    }
}
