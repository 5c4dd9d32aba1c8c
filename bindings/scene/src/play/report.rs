//! The lines that a scene prints.

use jostle::{
    BodyId, CellContact, CharacterState, Contact, Diagnostics, Dim, Event, Hit, KindId, Phase, Pose, ShapeHit, Surface,
    Target, TerrainId, Vector,
};

use super::stage::Stage;
use crate::command::Step;
use crate::command::queries::Common;
use crate::error::Result;
use crate::json::{self, Fields, Raw, field, list, raw};

impl<D: Dim> Stage<'_, D> {
    pub fn step_line(&self, step: Step, work: Diagnostics) -> Result<Fields> {
        let mut bodies = Fields::default();
        for id in self.world.bodies() {
            let body = if step.details { self.body_in_detail(id)? } else { self.body(id)? };
            bodies = bodies.with(&self.names.bodies.name(id), body);
        }
        let event = |event| if step.details { self.event_in_detail(&event) } else { self.event(&event) };
        let line = field("step", self.steps).with("unresolved", work.unresolved);
        let line = line.unless("buried", work.buried, 0).unless("overcrowded", work.overcrowded, false);
        let line =
            line.with("bodies", bodies).maybe("events", step.events.then(|| list(self.world.events().map(event))));
        if !step.details {
            return Ok(line);
        }
        Ok(line
            .with("moved", list(self.world.moved().map(|body| self.names.bodies.name(body).into_owned())))
            .with("rounds", work.rounds)
            .with("corrections", work.corrections)
            .with("candidates", work.candidates)
            .with("narrow_tests", work.narrow_tests))
    }

    fn character_state(&self, body: BodyId) -> Result<Option<CharacterState<D>>> {
        Ok(self.world.character(body)?.map(|_| self.world.character_state(body)).transpose()?)
    }

    fn body(&self, body: BodyId) -> Result<Fields> {
        let grounded = self.character_state(body)?.map(|state| state.grounded());
        Ok(field("position", vector(self.world.position(body)?)).maybe("grounded", grounded))
    }

    pub fn body_in_detail(&self, body: BodyId) -> Result<Fields> {
        let fields = self
            .body(body)?
            .with("rotation", json::rotation::<D>(self.world.rotation(body)?))
            .with("velocity", vector(self.world.velocity(body)?))
            .with("slid_velocity", vector(self.world.slid_velocity(body)?))
            .maybe("blocked", self.world.blocked(body)?.map(vector));
        Ok(match self.character_state(body)? {
            Some(state) => self.surroundings(fields, body, self.world.position(body)?, &state),
            None => fields,
        })
    }

    pub fn move_line(&self, body: BodyId, pose: Pose<D>, state: &CharacterState<D>) -> Fields {
        self.surroundings(
            field("position", vector(pose.position)).with("grounded", state.grounded()),
            body,
            pose.position,
            state,
        )
    }

    fn surroundings(&self, fields: Fields, body: BodyId, at: D::Vector, state: &CharacterState<D>) -> Fields {
        let surface = |surface: Surface<D>| {
            let fields = self.target(Fields::default(), &surface.target);
            fields
                .with("normal", vector(surface.normal))
                .with("velocity", vector(surface.velocity))
                .maybe("triangle", self.world.surface_triangle(body, at, &surface).ok().flatten())
        };
        fields
            .maybe("ground", state.ground.map(surface))
            .maybe("wall", state.wall.map(surface))
            .maybe("ceiling", state.ceiling.map(surface))
            .unless("crushed", state.crushed, false)
    }

    fn event(&self, event: &Event<D>) -> Fields {
        let phase = match event.phase() {
            Phase::Enter => "enter",
            Phase::Stay => "stay",
            Phase::Exit => "exit",
        };
        let fields = field("phase", phase).with("self", &*self.names.colliders.name(event.this().collider));
        let fields = match event {
            Event::Collider(contact) => fields.with("other", &*self.names.colliders.name(contact.other.collider)),
            Event::Cell(contact) => self
                .cell(fields, contact.terrain, contact.cell)
                .with("kind", contact.kind.map(|kind| self.kind(contact.terrain, kind))),
        };
        let (Event::Collider(Contact { normal, depth, response, resolved, fraction, .. })
        | Event::Cell(CellContact { normal, depth, response, resolved, fraction, .. })) = *event;
        fields
            .with("normal", vector(normal))
            .with("depth", depth + 0.0)
            .with("response", response)
            .with("resolved", resolved)
            .maybe("fraction", fraction)
    }

    pub fn event_in_detail(&self, event: &Event<D>) -> Fields {
        let (Event::Collider(Contact { point, .. }) | Event::Cell(CellContact { point, .. })) = *event;
        let triangle = if let Event::Collider(contact) = event { self.world.contact_triangle(contact) } else { None };
        self.event(event).with("point", vector(point)).maybe("triangle", triangle)
    }

    pub fn hit(&self, hit: &Hit<D>, given: &Common) -> Fields {
        let fields = field("distance", hit.distance + 0.0).with("point", vector(hit.point));
        self.target(fields.with("normal", vector(hit.normal)), &hit.target)
            .with("inside", hit.inside)
            .maybe("kind", self.kind_of(&hit.target).filter(|_| given.details))
            .maybe("face", given.details.then(|| json::cell::<D>(hit.face)))
            .maybe("triangle", hit.triangle.filter(|_| given.details))
    }

    pub fn overlap_hit(&self, hit: &Hit<D>) -> Fields {
        self.target(Fields::default(), &hit.target)
            .with("depth", hit.depth + 0.0)
            .with("normal", vector(hit.normal))
            .with("point", vector(hit.point))
            .maybe("triangle", hit.triangle)
    }

    pub fn target(&self, fields: Fields, target: &Target<D>) -> Fields {
        match *target {
            Target::Collider(side) => fields.with("collider", &*self.names.colliders.name(side.collider)),
            Target::Cell { terrain, cell, .. } => self.cell(fields, terrain, cell),
            Target::Unloaded { terrain, cell, .. } => self.cell(fields, terrain, cell).with("unloaded", true),
        }
    }

    fn cell(&self, fields: Fields, terrain: TerrainId, cell: D::Cell) -> Fields {
        let fields = match self.names.layers.get(&terrain) {
            Some((file, layer)) => fields.with("terrain", file).with("layer", layer),
            None => fields.with("terrain", &*self.names.terrains.name(terrain)),
        };
        fields.with("cell", json::cell::<D>(cell))
    }

    pub fn kind_of(&self, target: &Target<D>) -> Option<Raw> {
        match *target {
            Target::Cell { terrain, kind, .. } => Some(self.kind(terrain, kind)),
            _ => None,
        }
    }

    /// A kind's name, or its number if it has none.
    fn kind(&self, terrain: TerrainId, kind: KindId) -> Raw {
        let living = self.world.terrain(terrain).and_then(|terrain| terrain.kind(kind)).map(|kind| &kind.name);
        let name = living.ok().or_else(|| self.names.removed_kinds.get(&terrain)?.get(usize::from(kind.0)));
        name.filter(|name| !name.is_empty()).map_or_else(|| raw(kind.0), raw)
    }
}

pub(super) fn shape_hit<D: Dim>(hit: &ShapeHit<D>, given: &Common) -> Fields {
    field("distance", hit.distance + 0.0)
        .with("point", vector(hit.point))
        .with("normal", vector(hit.normal))
        .with("inside", hit.inside)
        .with("depth", hit.depth + 0.0)
        .maybe("triangle", hit.triangle.filter(|_| given.details))
}

pub fn pose_line<D: Dim>(pose: Pose<D>) -> Fields {
    field("position", vector(pose.position)).with("rotation", json::rotation::<D>(pose.rotation))
}

/// Adding zero turns -0 into 0.
fn vector<V: Vector>(vector: V) -> Raw {
    json::vector(vector + V::ZERO)
}
