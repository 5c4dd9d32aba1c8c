//! How deeply a crowd's bodies overlap, worked out exactly and without any of the engines.

use jostle::glam::{Mat3, Quat, Vec3};

use super::{Crowd, Form, Mover};

/// The depth of every pair that overlaps by more than 1e-4.
pub fn depths(crowd: &Crowd) -> Vec<f64> {
    let bodies = crowd.movers.iter().zip(&crowd.positions);
    let mut bodies: Vec<_> = bodies.map(|(mover, &at)| (mover, at, mover.reach())).collect();
    bodies.sort_by(|(_, a, a_reach), (_, b, b_reach)| (a.x - a_reach.x).total_cmp(&(b.x - b_reach.x)));
    let mut depths = Vec::new();
    for (index, &(a, a_at, a_reach)) in bodies.iter().enumerate() {
        let ahead = bodies[index + 1..].iter().take_while(|(_, at, reach)| at.x - reach.x <= a_at.x + a_reach.x);
        let near = ahead.filter(|&&(_, at, reach)| (at - a_at).abs().cmple(a_reach + reach).all());
        let deep = near.map(|&(b, b_at, _)| depth(a, b, b_at - a_at, crowd.dim)).filter(|&depth| depth > 1e-4);
        depths.extend(deep.map(f64::from));
    }
    depths
}

impl Mover {
    /// A form as a box with a rounded skin: its half sizes, and the skin's radius. A hull gives the ball round it.
    fn core(&self) -> (Vec3, f32) {
        match self.form {
            Form::Ball { radius } => (Vec3::ZERO, radius),
            Form::Capsule { radius, reach } => (Vec3::Y * reach, radius),
            Form::Cube { half } => (Vec3::splat(half), 0.0),
            Form::Hull(ref hull) => (Vec3::ZERO, hull.points.iter().map(|point| point.length()).fold(0.0, f32::max)),
        }
    }

    fn axes(&self) -> Mat3 {
        Mat3::from_quat(Quat::from_scaled_axis(self.turn))
    }

    /// The half sizes of the upright box round it.
    pub(super) fn reach(&self) -> Vec3 {
        let (half, radius) = self.core();
        self.axes().abs() * half + radius
    }

    /// Whether a point, relative to its centre, is inside. It must not be turned.
    pub fn contains(&self, point: Vec3) -> bool {
        let (half, radius) = self.core();
        (point.abs() - half).max(Vec3::ZERO).length() <= radius
    }
}

fn depth(a: &Mover, b: &Mover, offset: Vec3, dim: usize) -> f32 {
    if let (Form::Hull(first), Form::Hull(second)) = (&a.form, &b.form) {
        return first.depth(Quat::from_scaled_axis(a.turn), second, Quat::from_scaled_axis(b.turn), offset);
    }
    let ((a_half, a_radius), (b_half, b_radius)) = (a.core(), b.core());
    if a.turn == Vec3::ZERO && b.turn == Vec3::ZERO {
        let gaps = offset.abs() - a_half - b_half;
        let widest = (0..dim).map(|axis| gaps[axis]).fold(f32::MIN, f32::max);
        return a_radius + b_radius - gaps.max(Vec3::ZERO).length() - widest.min(0.0);
    }
    // Two boxes overlap least along a face's normal, or across an edge of each.
    let (a_axes, b_axes) = (a.axes(), b.axes());
    let faces = (0..dim).flat_map(|axis| [a_axes.col(axis), b_axes.col(axis)]);
    let edges = (0..9).filter(|_| dim == 3).map(|pair| a_axes.col(pair / 3).cross(b_axes.col(pair % 3)));
    let extent = |axes: Mat3, half: Vec3, along: Vec3| (axes.transpose() * along).abs().dot(half);
    let overlap = |along| extent(a_axes, a_half, along) + extent(b_axes, b_half, along) - offset.dot(along).abs();
    faces.chain(edges.filter_map(Vec3::try_normalize)).map(overlap).fold(f32::MAX, f32::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depths_match_worked_cases() {
        let mover = |form, turn| Mover { form, turn, mass: 1.0 };
        let ball = &mover(Form::Ball { radius: 0.5 }, Vec3::ZERO);
        let capsule = &mover(Form::Capsule { radius: 0.3, reach: 0.5 }, Vec3::ZERO);
        let cube = &mover(Form::Cube { half: 0.5 }, Vec3::ZERO);
        let diamond = &mover(Form::Cube { half: 0.5 }, Vec3::Z * std::f32::consts::FRAC_PI_4);
        let crossed = &mover(Form::Cube { half: 0.5 }, Vec3::Y * std::f32::consts::FRAC_PI_4);
        for (a, b, offset, dim, expected) in [
            (ball, ball, [0.3, 0.4, 0.0], 2, 0.5),
            (ball, capsule, [0.0, 1.2, 0.0], 3, 0.1),
            (cube, ball, [0.8, 0.9, 0.0], 3, 0.0),
            (cube, cube, [0.2, 0.7, 0.1], 3, 0.3),
            (cube, diamond, [1.1, 0.0, 0.0], 2, 0.5f32.sqrt() - 0.6),
            (diamond, crossed, [1.4, 0.0, 0.0], 3, 2f32.sqrt() - 1.4),
        ] {
            assert!((depth(a, b, offset.into(), dim) - expected).abs() < 1e-5, "{a:?} and {b:?}");
        }
    }
}
