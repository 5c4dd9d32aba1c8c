//! Exact gaps in f64: support functions against planes, and separating axes against a line in the xy-plane.

use jostle::glam::{DQuat, DVec2, DVec3};

use super::{Body, Form};

pub fn v(x: f64, y: f64) -> DVec3 {
    DVec3::new(x, y, 0.0)
}

/// The rotation from +x toward +y.
pub fn turn(radians: f64) -> DQuat {
    DQuat::from_rotation_z(radians)
}

/// A wall's face. The normal points out of the wall.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub point: DVec3,
    pub normal: DVec3,
}

impl Plane {
    pub const FLOOR: Self = Self { point: DVec3::ZERO, normal: DVec3::Y };
}

impl Form {
    /// How far it reaches along a unit direction.
    fn reach(&self, along: DVec3) -> f64 {
        match self {
            Self::Ball(radius) => *radius,
            Self::Box(size) => size.dot(along.abs()) / 2.0,
            Self::Capsule { radius, height } => radius + (height / 2.0 - radius) * along.y.abs(),
            Self::Cylinder { radius, height } => radius * along.x.hypot(along.z) + height / 2.0 * along.y.abs(),
            Self::Hull(points) | Self::Polygon(points) | Self::Polyline(points) | Self::Mesh(points, _) => {
                points.iter().map(|point| point.dot(along)).fold(f64::MIN, f64::max)
            }
        }
    }

    /// Points whose hull, rounded by the radius, looks like the form from along z while it stands upright.
    fn corners(&self, rotation: DQuat) -> (Vec<DVec3>, f64) {
        let of_box = |size: DVec3| {
            (0..8).map(move |i| size * DVec3::from_array([1, 2, 4].map(|bit| if i & bit == 0 { -0.5 } else { 0.5 })))
        };
        match *self {
            Self::Ball(radius) => (vec![DVec3::ZERO], radius),
            Self::Box(size) => (of_box(size).map(|corner| rotation * corner).collect(), 0.0),
            Self::Capsule { radius, height } => {
                (vec![v(0.0, radius - height / 2.0), v(0.0, height / 2.0 - radius)], radius)
            }
            Self::Cylinder { radius, height } => (of_box(v(2.0 * radius, height)).collect(), 0.0),
            Self::Hull(ref points) => (points.iter().map(|&point| rotation * point).collect(), 0.0),
            _ => unreachable!("characters are convex"),
        }
    }
}

impl Body {
    /// The farthest that it reaches along a unit direction, from the origin.
    pub fn reach(&self, along: DVec3) -> f64 {
        let local = self.rotation.inverse() * along;
        let reaches = self.colliders.iter().map(|collider| collider.offset.dot(local) + collider.form.reach(local));
        self.position.dot(along) + reaches.fold(f64::MIN, f64::max)
    }

    pub fn extent(&self, along: DVec3) -> f64 {
        self.reach(along) + self.reach(-along)
    }

    pub fn feet(&self) -> f64 {
        -self.reach(-DVec3::Y)
    }

    /// How far in front of a plane it is; negative if any of it is behind.
    pub fn gap(&self, plane: Plane) -> f64 {
        -self.reach(-plane.normal) - plane.point.dot(plane.normal)
    }

    /// Moved along a plane's normal to leave this gap.
    pub fn against(self, plane: Plane, gap: f64) -> Self {
        let position = self.position + plane.normal * (gap - self.gap(plane));
        self.at(position)
    }

    /// Moved straight up or down to touch a plane.
    pub fn on(self, plane: Plane) -> Self {
        let position = self.position - DVec3::Y * self.gap(plane) / plane.normal.y;
        self.at(position)
    }

    /// The signed gap between an upright body of one convex collider and a line that is drawn out along z.
    pub fn gap_to_line(&self, line: &[DVec3]) -> f64 {
        let collider = &self.colliders[0];
        let centre = self.position + self.rotation * collider.offset;
        let (corners, radius) = collider.form.corners(self.rotation);
        let corners: Vec<DVec2> = corners.iter().map(|&corner| (centre + corner).truncate()).collect();
        let (left, right) = (-self.reach(-DVec3::X) - 0.5, self.reach(DVec3::X) + 0.5);
        let near = line.windows(2).filter(|ends| ends[1].x >= left && ends[0].x <= right);
        near.map(|ends| separation(&corners, ends[0].truncate(), ends[1].truncate())).fold(f64::MAX, f64::min) - radius
    }
}

/// The signed distance between the hull of some corners and a segment: the widest gap on any axis that could part them.
fn separation(corners: &[DVec2], from: DVec2, to: DVec2) -> f64 {
    let edges = corners.iter().enumerate().flat_map(|(i, &a)| corners[..i].iter().map(move |&b| (a - b).perp()));
    let between = corners.iter().flat_map(|&corner| [from - corner, to - corner]);
    let axes = edges.chain(between).chain([(to - from).perp()]).filter(|axis| axis.length_squared() > 1e-18);
    let gap_along = |axis: DVec2| {
        let along = corners.iter().map(|corner| corner.dot(axis));
        let (low, high) = along.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let (a, b) = (from.dot(axis), to.dot(axis));
        (a.min(b) - high).max(low - a.max(b)) / axis.length()
    };
    axes.map(gap_along).fold(f64::MIN, f64::max)
}

#[test]
fn gaps_match_figures_worked_by_hand() {
    let step = [v(-5.0, 0.0), v(0.0, 0.0), v(0.0, 1.0), v(5.0, 1.0)];
    let capsule = Body::dynamic(Form::Capsule { radius: 0.25, height: 2.0 });
    let tall_box = Body::dynamic(Form::Box(DVec3::new(0.5, 2.0, 0.5)));
    let tilted = Body { rotation: turn(std::f64::consts::FRAC_PI_2), ..capsule.clone() };
    for (got, right) in [
        (capsule.at(v(-0.3, 2.15)).gap_to_line(&step), 0.25),
        (tall_box.clone().at(v(-0.55, 2.4)).gap_to_line(&step), 0.5),
        (tall_box.at(v(2.0, 1.9)).gap_to_line(&step), -0.1),
        (tilted.at(v(0.0, 1.0)).gap(Plane::FLOOR), 0.75),
    ] {
        assert!((got - right).abs() < 1e-9, "expected {right}, got {got}");
    }
}
