//! parry's answers, for any of our shapes taken as a union of convex pieces.

use jostle::glam::{Vec2, Vec3};
use jostle::{Body, Dim, Dim2, Dim3, Pose, Shape, ShapeView};

/// A convex piece at a pose.
pub type At<'a, D> = (&'a <D as Oracle>::Piece, Pose<D>);

pub trait Oracle: Dim {
    type Piece: Clone;

    /// A polygon must be star-shaped about its origin.
    fn pieces(shape: &Shape<Self>) -> Vec<Self::Piece>;
    /// The signed gap and the normal from the first toward the second; `None` where parry gives up.
    fn gap(a: At<Self>, b: At<Self>) -> Option<(f32, Self::Vector)>;
    fn reach(piece: At<Self>, direction: Self::Vector) -> f32;
    fn distance(piece: At<Self>, point: Self::Vector) -> f32;
    fn ray(piece: At<Self>, from: Self::Vector, direction: Self::Vector) -> Option<(f32, Self::Vector)>;
    fn cast(mover: At<Self>, direction: Self::Vector, target: At<Self>) -> Option<f32>;
}

/// parry's two crates have the same names and share no trait.
macro_rules! oracle {
    ($dim:ty, $parry:ident, $pieces:ident, $pose:ident) => {
        impl Oracle for $dim {
            type Piece = $parry::shape::SharedShape;

            fn pieces(shape: &Shape<Self>) -> Vec<Self::Piece> {
                match shape.view() {
                    ShapeView::Ball { radius } => vec![Self::Piece::ball(radius)],
                    ShapeView::Cuboid { size } => vec![Self::Piece::new($parry::shape::Cuboid::new(size / 2.0))],
                    ShapeView::Capsule { radius, height } => {
                        vec![Self::Piece::capsule_y(height / 2.0 - radius, radius)]
                    }
                    other => $pieces(other),
                }
            }

            fn gap(a: At<Self>, b: At<Self>) -> Option<(f32, Self::Vector)> {
                let contact = $parry::query::contact(&$pose(a.1), &*a.0.0, &$pose(b.1), &*b.0.0, 1e6).unwrap();
                contact.map(|contact| (contact.dist, contact.normal1))
            }

            fn reach((piece, pose): At<Self>, direction: Self::Vector) -> f32 {
                piece.as_support_map().unwrap().support_point(&$pose(pose), direction).dot(direction)
            }

            fn distance((piece, pose): At<Self>, point: Self::Vector) -> f32 {
                piece.distance_to_point(&$pose(pose), point, true)
            }

            fn ray(piece: At<Self>, from: Self::Vector, direction: Self::Vector) -> Option<(f32, Self::Vector)> {
                let ray = $parry::query::Ray::new(from, direction);
                let hit = piece.0.cast_ray_and_get_normal(&$pose(piece.1), &ray, 1e6, true);
                hit.map(|hit| (hit.time_of_impact, hit.normal))
            }

            fn cast(mover: At<Self>, direction: Self::Vector, target: At<Self>) -> Option<f32> {
                let (from, at, still) = ($pose(mover.1), $pose(target.1), Default::default());
                let options = $parry::query::ShapeCastOptions::with_max_time_of_impact(1e3);
                let hit = $parry::query::cast_shapes(&from, direction, &*mover.0.0, &at, still, &*target.0.0, options);
                hit.unwrap().map(|hit| hit.time_of_impact)
            }
        }
    };
}

oracle!(Dim2, parry2d, flat_pieces, flat_pose);
oracle!(Dim3, parry3d, solid_pieces, solid_pose);

fn flat_pose(pose: Pose<Dim2>) -> parry2d::math::Pose {
    parry2d::math::Pose::new(pose.position, pose.rotation)
}

fn solid_pose(pose: Pose<Dim3>) -> parry3d::math::Pose {
    parry3d::math::Pose::from_parts(pose.position, pose.rotation)
}

fn flat_pieces(view: ShapeView<Dim2>) -> Vec<parry2d::shape::SharedShape> {
    use parry2d::shape::SharedShape;
    // `SharedShape::convex_hull` drops corners that are nearly in line.
    let hull = |points: &[Vec2]| SharedShape::convex_polyline_unmodified(parry2d::transformation::convex_hull(points));
    match view {
        ShapeView::Convex { points } => vec![hull(points).unwrap()],
        ShapeView::Polyline { points } => {
            points.windows(2).map(|ends| SharedShape::segment(ends[0], ends[1])).collect()
        }
        ShapeView::Polygon { points } => {
            (0..points.len()).map(|i| hull(&[Vec2::ZERO, points[i], points[(i + 1) % points.len()]]).unwrap()).collect()
        }
        other => panic!("no oracle for {other:?}"),
    }
}

fn solid_pieces(view: ShapeView<Dim3>) -> Vec<parry3d::shape::SharedShape> {
    use parry3d::shape::SharedShape;
    match view {
        ShapeView::Convex { points } => vec![SharedShape::convex_hull(points).unwrap()],
        ShapeView::Cylinder { radius, height } => vec![SharedShape::cylinder(height / 2.0, radius)],
        ShapeView::Mesh { vertices, triangles } => {
            let triangle = |[a, b, c]: [Vec3; 3]| SharedShape::triangle(a, b, c);
            triangles.iter().map(|corners| triangle(corners.map(|i| vertices[i as usize]))).collect()
        }
        other => panic!("no oracle for {other:?}"),
    }
}

/// A whole shape at a pose.
#[derive(Clone)]
pub struct Figure<D: Oracle> {
    pieces: Vec<D::Piece>,
    pub pose: Pose<D>,
}

impl<D: Oracle> Figure<D> {
    pub fn new(shape: &Shape<D>, pose: Pose<D>) -> Self {
        Self { pieces: D::pieces(shape), pose }
    }

    /// The first collider of an unscaled body, which must not be rotated on it.
    pub fn of(body: &Body<D>) -> Self {
        let position = body.position + D::rotate(body.rotation, body.colliders[0].offset);
        Self::new(&body.colliders[0].shape, Pose { position, rotation: body.rotation })
    }

    pub fn piece(&self, index: usize) -> Self {
        Self { pieces: vec![self.pieces[index].clone()], pose: self.pose }
    }

    pub fn shifted(&self, by: D::Vector) -> Self {
        Self { pieces: self.pieces.clone(), pose: Pose { position: self.pose.position + by, ..self.pose } }
    }

    fn placed(&self) -> impl Iterator<Item = At<'_, D>> {
        self.pieces.iter().map(|piece| (piece, self.pose))
    }

    /// The smallest signed gap between two pieces, and its normal. Where parry gives up they are taken to touch.
    pub fn gap_and_normal(&self, other: &Self) -> (f32, Option<D::Vector>) {
        let gaps = self.placed().flat_map(|a| other.placed().map(move |b| D::gap(a, b)));
        let gaps = gaps.map(|gap| gap.map_or((0.0, None), |(gap, normal)| (gap, Some(normal))));
        gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    }

    pub fn gap(&self, other: &Self) -> f32 {
        self.gap_and_normal(other).0
    }

    pub fn reach(&self, direction: D::Vector) -> f32 {
        self.placed().map(|piece| D::reach(piece, direction)).fold(f32::MIN, f32::max)
    }

    /// How far the other must go along a unit normal to clear this. Exact, unlike `gap`.
    pub fn overlap_along(&self, other: &Self, normal: D::Vector) -> f32 {
        self.reach(normal) + other.reach(-normal)
    }

    pub fn distance(&self, point: D::Vector) -> f32 {
        self.placed().map(|piece| D::distance(piece, point)).fold(f32::MAX, f32::min)
    }

    pub fn ray(&self, from: D::Vector, direction: D::Vector) -> Option<(f32, D::Vector)> {
        self.placed().filter_map(|piece| D::ray(piece, from, direction)).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    pub fn cast(&self, direction: D::Vector, target: &Self) -> Option<f32> {
        self.placed().flat_map(|a| target.placed().filter_map(move |b| D::cast(a, direction, b))).min_by(f32::total_cmp)
    }
}
