//! Flat walls, of each thing that games build them from.

use jostle::glam::{DMat3, DQuat, DVec3, IVec3};

use super::{Body, Collider, Form, Id, Plane, Stage, Terrain, Y, Z, v};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Material {
    Box,
    /// Separate boxes, laid flush.
    Boxes,
    Hull,
    /// A polyline or a mesh, which has no thickness.
    Sheet,
    Cells,
}

impl Material {
    pub const ALL: &[Self] = &[Self::Box, Self::Boxes, Self::Hull, Self::Sheet, Self::Sheet, Self::Cells, Self::Cells];
    /// Those that can move.
    pub const BODIES: &[Self] = &[Self::Box, Self::Box, Self::Boxes, Self::Hull, Self::Sheet];
}

/// A wall to build. In its own frame its face is y = 0, and it lies below that.
#[derive(Clone, Copy)]
pub struct Slab {
    pub at: DVec3,
    pub rotation: DQuat,
    /// Its ends along x. Along z it reaches as far to both sides.
    pub span: [f64; 2],
    pub thickness: f64,
    /// The distance between joins, one of which is at x = 0.
    pub pitch: f64,
    pub materials: &'static [Material],
    pub one_way: bool,
    pub surface_velocity: DVec3,
}

impl Slab {
    pub fn plane(&self) -> Plane {
        Plane { point: self.at, normal: self.rotation * Y }
    }

    fn depth(&self) -> f64 {
        self.span[1].max(-self.span[0])
    }

    /// Its ends, and the joins within six of x = 0.
    fn joins(&self) -> Vec<f64> {
        let inner =
            (-6..=6).map(|i| f64::from(i) * self.pitch).filter(|&x| x > self.span[0] + 0.1 && x < self.span[1] - 0.1);
        [self.span[0]].into_iter().chain(inner).chain([self.span[1]]).collect()
    }

    fn block(&self, from: f64, to: f64) -> Collider {
        let size = DVec3::new(to - from, self.thickness, 2.0 * self.depth());
        Collider::new(Form::Box(size), v((from + to) / 2.0, -self.thickness / 2.0))
    }
}

/// A wall that has been built.
#[derive(Clone, Copy)]
pub struct Wall {
    body: Option<Id>,
    /// Its normal is in the body's frame.
    face: Plane,
}

impl Wall {
    pub fn id(self) -> Id {
        self.body.expect("cells have no body")
    }

    /// As an event or a surface names it.
    pub fn body(self) -> Option<Id> {
        self.body
    }

    /// Whether an event's or a surface's body is this wall.
    pub fn is(self, body: Option<Id>) -> bool {
        self.body == body
    }
}

impl Stage {
    /// A floor through the origin, thick or thin, that reaches this far to each side.
    pub fn slab(&mut self, reach: f64) -> Slab {
        let thickness = if self.chance(0.4) { self.length(0.05, 0.25) } else { self.length(0.5, 2.0) };
        let pitch = if self.chance(0.5) { 1.0 } else { self.length(0.5, 2.0) };
        let (at, rotation, materials) = (DVec3::ZERO, DQuat::IDENTITY, Material::ALL);
        Slab {
            at,
            rotation,
            span: [-reach, reach],
            thickness,
            pitch,
            materials,
            one_way: false,
            surface_velocity: DVec3::ZERO,
        }
    }

    /// The same, with its face in a plane.
    pub fn slab_in(&mut self, plane: Plane, reach: f64) -> Slab {
        let rotation = if plane.normal.z == 0.0 {
            super::turn((-plane.normal.x).atan2(plane.normal.y))
        } else {
            DQuat::from_rotation_arc(Y, plane.normal)
        };
        Slab { at: plane.point, rotation, ..self.slab(reach) }
    }

    pub fn wall(&mut self, plane: Plane, reach: f64) -> Wall {
        let slab = self.slab_in(plane, reach);
        self.build(slab)
    }

    pub fn moving_wall(&mut self, plane: Plane, reach: f64) -> Wall {
        let slab = Slab { materials: Material::BODIES, ..self.slab_in(plane, reach) };
        self.build(slab)
    }

    pub fn build(&mut self, slab: Slab) -> Wall {
        let exact = DMat3::from_quat(slab.rotation);
        let square = DMat3::from_cols_array(&exact.to_cols_array().map(f64::round));
        let aligned = exact.abs_diff_eq(square, 1e-9);
        let mut materials = slab.materials.to_vec();
        materials.retain(|&material| material != Material::Cells || aligned && self.allows_cells());
        let (material, face) = (self.pick(&materials), slab.plane());
        note!(self, "{material:?} {:.2} thick facing {:.2}", slab.thickness, face.normal);

        let [from, to] = slab.span;
        let mut colliders = match material {
            Material::Box => vec![slab.block(from, to)],
            Material::Boxes => slab.joins().windows(2).map(|ends| slab.block(ends[0], ends[1])).collect(),
            Material::Hull => {
                let outline = [v(from, 0.0), v(to, 0.0), v(to, -slab.thickness), v(from, -slab.thickness)];
                vec![Collider::new(self.prism(&outline, slab.depth()), DVec3::ZERO)]
            }
            Material::Sheet => {
                let joins = if self.chance(0.3) { vec![from, to] } else { slab.joins() };
                let line: Vec<_> = joins.iter().map(|&x| v(x, 0.0)).collect();
                vec![Collider::new(self.sheet(&line, slab.depth()), DVec3::ZERO)]
            }
            Material::Cells => {
                self.add_terrain(&cells(&slab).mapped(square));
                return Wall { body: None, face };
            }
        };

        // Levels are drawn in place as often as they are turned into it, and the engine takes other paths for each.
        let in_place = aligned || matches!(material, Material::Hull | Material::Sheet) && self.chance(0.5);
        let rotation = if in_place { DQuat::IDENTITY } else { slab.rotation };
        for collider in &mut colliders {
            collider.surface_velocity = slab.surface_velocity;
            if in_place {
                *collider = collider.mapped(if aligned { square } else { exact });
            }
            collider.one_way = slab.one_way.then_some(Y);
        }
        let body = self.add(Body { rotation, ..Body::fixed(colliders).at(slab.at) });
        Wall { body: Some(body), face: Plane { normal: rotation.inverse() * face.normal, ..face } }
    }

    /// Where a wall's face is now.
    pub fn face(&self, wall: Wall) -> Plane {
        let of = |body: &Body| Plane { point: body.position, normal: body.rotation * wall.face.normal };
        wall.body.map_or(wall.face, |id| of(self.body(id)))
    }

    pub fn gap(&self, body: Id, wall: Wall) -> f64 {
        self.body(body).gap(self.face(wall))
    }

    /// A convex outline, drawn out this far to each side along z.
    pub(super) fn prism(&self, outline: &[DVec3], depth: f64) -> Form {
        let sides: &[f64] = if self.solid { &[-depth, depth] } else { &[0.0] };
        Form::Hull(sides.iter().flat_map(|&z| outline.iter().map(move |&point| point + Z * z)).collect())
    }

    /// A line, drawn out likewise.
    pub fn sheet(&mut self, line: &[DVec3], depth: f64) -> Form {
        if !self.solid {
            return Form::Polyline(line.to_vec());
        }
        let rows =
            if self.chance(0.3) { vec![-depth, depth] } else { vec![-depth, -depth / 8.0, 0.0, depth / 8.0, depth] };
        let vertices = line.iter().flat_map(|&point| rows.iter().map(move |&z| point + Z * z)).collect();
        let (across, mut triangles) = (rows.len() as u32, Vec::new());
        for a in (0..(line.len() as u32 - 1) * across).filter(|a| (a + 1) % across != 0) {
            let [b, c, d] = [a + 1, a + 1 + across, a + across];
            triangles.extend(if self.chance(0.5) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] });
        }
        Form::Mesh(vertices, triangles)
    }
}

fn cells(slab: &Slab) -> Terrain {
    let [from, to, depth] = [-slab.span[0], slab.span[1], slab.depth()].map(|reach| (reach / slab.pitch).ceil() as i32);
    let mut part = Terrain::whole_cell();
    // A thin wall is a part of its cells.
    let height = slab.thickness.max(0.5);
    let share = slab.thickness / height;
    (part.form, part.offset) = (Form::Box(DVec3::new(1.0, share, 1.0)), Y * (1.0 - share) / 2.0);
    (part.one_way, part.surface_velocity) = (slab.one_way.then_some(Y), slab.surface_velocity);
    let fill = (part, IVec3::new(-from, -1, -depth), IVec3::new(to - 1, -1, depth - 1));
    Terrain { cell: DVec3::new(slab.pitch, height, slab.pitch), origin: slab.at, fills: vec![fill] }
}
