//! Plain descriptions of bodies, terrains and calls, the same in both dimensions: 2D ignores z.

use jostle::glam::{DMat3, DQuat, DVec3, IVec3};

/// A body's number, in the order of insertion.
pub type Id = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Ball(f64),
    Box(DVec3),
    Capsule { radius: f64, height: f64 },
    Cylinder { radius: f64, height: f64 },
    Hull(Vec<DVec3>),
    Polygon(Vec<DVec3>),
    Polyline(Vec<DVec3>),
    Mesh(Vec<DVec3>, Vec<[u32; 3]>),
}

impl Form {
    /// Scaled, mirrored and turned. A box can follow only quarter turns, and a capsule or cylinder must stay along y.
    fn mapped(&self, by: DMat3) -> Self {
        let scale = by.x_axis.length();
        let all = |points: &[DVec3]| points.iter().map(|&point| by * point).collect();
        match self {
            Self::Ball(radius) => Self::Ball(radius * scale),
            Self::Box(size) => Self::Box((by * *size).abs()),
            Self::Capsule { radius, height } => Self::Capsule { radius: radius * scale, height: height * scale },
            Self::Cylinder { radius, height } => Self::Cylinder { radius: radius * scale, height: height * scale },
            Self::Hull(points) => Self::Hull(all(points)),
            Self::Polygon(points) => Self::Polygon(all(points)),
            Self::Polyline(points) => Self::Polyline(all(points)),
            Self::Mesh(points, triangles) => Self::Mesh(all(points), triangles.clone()),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Ball(_) => "ball",
            Self::Box(_) => "box",
            Self::Capsule { .. } => "capsule",
            Self::Cylinder { .. } => "cylinder",
            Self::Hull(_) => "convex",
            Self::Polygon(_) => "polygon",
            Self::Polyline(_) => "polyline",
            Self::Mesh(..) => "mesh",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Collider {
    pub form: Form,
    pub offset: DVec3,
    pub solid: bool,
    pub swept: bool,
    pub one_way: Option<DVec3>,
    pub stops: bool,
    pub surface_velocity: DVec3,
}

impl Collider {
    pub fn new(form: Form, offset: DVec3) -> Self {
        Self { form, offset, solid: true, swept: false, one_way: None, stops: false, surface_velocity: DVec3::ZERO }
    }

    pub fn mapped(&self, by: DMat3) -> Self {
        let one_way = self.one_way.map(|facing| (by * facing).normalize());
        Self {
            form: self.form.mapped(by),
            offset: by * self.offset,
            one_way,
            surface_velocity: by * self.surface_velocity,
            ..*self
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Controller {
    pub up: DVec3,
    pub step_height: f64,
    pub max_slope: f64,
    pub snap: f64,
    pub edge_guard: bool,
    pub floating: bool,
    pub bodies_as_ground: bool,
    pub corner_correction: f64,
}

impl Controller {
    pub const DEFAULT: Self = Self {
        up: DVec3::Y,
        step_height: 0.0,
        max_slope: 45.0,
        snap: 0.0,
        edge_guard: false,
        floating: false,
        bodies_as_ground: false,
        corner_correction: 0.0,
    };

    pub fn new(step_height: f64, snap: f64) -> Self {
        Self { step_height, snap, ..Self::DEFAULT }
    }
}

#[derive(Clone, Debug)]
pub struct Body {
    pub position: DVec3,
    pub rotation: DQuat,
    pub mass: Option<f64>,
    pub character: Option<Controller>,
    pub colliders: Vec<Collider>,
}

impl Body {
    pub fn fixed(colliders: Vec<Collider>) -> Self {
        Self { position: DVec3::ZERO, rotation: DQuat::IDENTITY, mass: None, character: None, colliders }
    }

    pub fn dynamic(form: Form) -> Self {
        Self::fixed(vec![Collider::new(form, DVec3::ZERO)]).mass(1.0)
    }

    pub fn trigger(form: Form) -> Self {
        Self::fixed(vec![Collider { solid: false, ..Collider::new(form, DVec3::ZERO) }])
    }

    pub fn at(self, position: DVec3) -> Self {
        Self { position, ..self }
    }

    pub fn mass(self, mass: f64) -> Self {
        Self { mass: Some(mass), ..self }
    }

    pub fn character(self, controller: Controller) -> Self {
        Self { character: Some(controller), ..self }
    }

    pub fn swept(mut self) -> Self {
        self.colliders.iter_mut().for_each(|collider| collider.swept = true);
        self
    }
}

/// What fills a cell, in cell units about the cell's centre.
pub type Part = Collider;

#[derive(Clone, Debug)]
pub struct Terrain {
    pub cell: DVec3,
    pub origin: DVec3,
    /// Each fills a box of cells, corners included.
    pub fills: Vec<(Part, IVec3, IVec3)>,
}

impl Terrain {
    pub fn whole_cell() -> Part {
        Part::new(Form::Box(DVec3::ONE), DVec3::ZERO)
    }

    /// Mirrored or given quarter turns about its origin.
    pub fn mapped(&self, by: DMat3) -> Self {
        let fill = |(part, from, to): &(Part, IVec3, IVec3)| {
            let [from, to] = mapped_cells(by, *from, *to);
            (part.mapped(by), from, to)
        };
        Self { cell: (by * self.cell).abs(), origin: self.origin, fills: self.fills.iter().map(fill).collect() }
    }
}

/// The low and high corners of a box of cells, once it is mirrored or given quarter turns.
pub fn mapped_cells(by: DMat3, from: IVec3, to: IVec3) -> [IVec3; 2] {
    let [a, b] = [from, to].map(|cell| (by * (cell.as_dvec3() + 0.5)).floor().as_ivec3());
    [a.min(b), a.max(b)]
}

/// A call to the engine, in the world's own units.
#[derive(Clone, Debug)]
pub enum Call {
    Insert(Body),
    InsertTerrain(Terrain),
    /// Unloads a box of the first terrain's cells.
    Unload([IVec3; 2]),
    /// Of the first terrain.
    MoveTerrainTo(DVec3),
    SetVelocity(Id, DVec3),
    SetPosition(Id, DVec3),
    SetRotation(Id, DQuat),
    SetEnabled(Id, bool),
    /// Replaces the shape and offset of a body's first collider.
    Reshape(Id, Collider),
    MoveTo(Id, DVec3, DQuat),
    MoveCharacter(Id, DVec3),
    /// Goes on from where the last dry run ended.
    DryRun(Id, DVec3),
    DropThrough(Id),
    SaveAndRestore,
    Step(f64),
}
