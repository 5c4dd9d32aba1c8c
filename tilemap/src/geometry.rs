//! Shapes under an affine map, kept exact where the engine has a shape for the result.
//!
//! The maths is scalar f64 with libm's angles, so a level has the same bits on every platform.

use jostle::glam::{DAffine2, DMat2, DVec2, Vec2};
use jostle::{Collider, Dim2, Part, Shape, ShapeView};

/// The corners of the polygon that stands in for a stretched circle.
const ROUND_CORNERS: u32 = 32;

/// What holds a shape, which limits the forms that it can take.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holder {
    /// It can be round, and turned.
    Collider,
    /// It can be round.
    SquareCell,
    OblongCell,
}

impl Holder {
    pub fn cell(size: Vec2) -> Self {
        if size.x == size.y { Self::SquareCell } else { Self::OblongCell }
    }
}

/// A shape and its place.
#[derive(Clone, Debug)]
pub(crate) struct Posed {
    pub shape: Shape<Dim2>,
    pub offset: Vec2,
    pub rotation: f32,
}

/// A turn from +x toward +y, exact at right angles so that turned boxes stay boxes.
pub(crate) fn turn(degrees: f64) -> DMat2 {
    let (mut sin, mut cos) = libm::sincos((degrees % 360.0).to_radians());
    if degrees % 90.0 == 0.0 {
        (sin, cos) = (sin.round(), cos.round());
    }
    DMat2::from_cols_array(&[cos, sin, -sin, cos])
}

/// The corners of a shape, going round a curved one.
pub(crate) fn corners(shape: &Shape<Dim2>) -> Vec<DVec2> {
    let round = |radius: f32, reach: f32| {
        let half = (0..=ROUND_CORNERS / 2).map(|i| {
            turn(f64::from(i) * 360.0 / f64::from(ROUND_CORNERS)).x_axis * f64::from(radius) + DVec2::Y * reach as f64
        });
        half.clone().chain(half.map(|point| -point)).collect()
    };
    match shape.view() {
        ShapeView::Ball { radius } => round(radius, 0.0),
        ShapeView::Capsule { radius, height } => round(radius, height / 2.0 - radius),
        ShapeView::Cuboid { size } => [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
            .map(|corner| DVec2::from(corner) * size.as_dvec2())
            .to_vec(),
        ShapeView::Convex { points } | ShapeView::Polygon { points } | ShapeView::Polyline { points } => {
            points.iter().map(|point| point.as_dvec2()).collect()
        }
        _ => Vec::new(),
    }
}

/// Where a map takes a shape that is centred on zero.
pub(crate) fn transform(shape: &Shape<Dim2>, map: DAffine2, holder: Holder) -> Posed {
    let (x, y) = (map.matrix2.x_axis, map.matrix2.y_axis);
    let (width, height) = (x.length(), y.length());
    let keeps_axes = x.y == 0.0 && y.x == 0.0;
    let swaps_axes = x.x == 0.0 && y.y == 0.0;
    let keeps_angles = x.dot(y).abs() <= 1e-6 * width * height;
    let keeps_circles = keeps_angles && (width - height).abs() <= 1e-6 * width && holder != Holder::OblongCell;
    let may_turn = holder == Holder::Collider;

    let scaled = |length: f32| (f64::from(length) * width) as f32;
    let angle = || if keeps_axes { 0.0 } else { libm::atan2(x.y, x.x) as f32 };
    let centred = |shape, rotation| Posed { shape, offset: map.translation.as_vec2(), rotation };
    let in_place = |shape| Posed { shape, offset: Vec2::ZERO, rotation: 0.0 };
    let points = || corners(shape).into_iter().map(|point| map.transform_point2(point).as_vec2());
    match shape.view() {
        ShapeView::Cuboid { size } if keeps_axes || swaps_axes => {
            centred(Shape::cuboid((map.matrix2 * size.as_dvec2()).abs().as_vec2()), 0.0)
        }
        ShapeView::Cuboid { size } if keeps_angles && may_turn => {
            centred(Shape::cuboid((size.as_dvec2() * DVec2::new(width, height)).as_vec2()), angle())
        }
        ShapeView::Ball { radius } if keeps_circles => centred(Shape::ball(scaled(radius)), 0.0),
        ShapeView::Capsule { radius, height } if keeps_circles && (keeps_axes || may_turn) => {
            centred(Shape::capsule(scaled(radius), scaled(height)), angle())
        }
        ShapeView::Polygon { .. } => in_place(Shape::polygon(points())),
        ShapeView::Polyline { .. } => in_place(Shape::polyline(points())),
        _ => in_place(Shape::convex(points())),
    }
}

/// Where a map of cell units takes a part.
pub(crate) fn transform_part(part: &Part<Dim2>, map: DAffine2, cell_size: Vec2) -> Part<Dim2> {
    let map = map * DAffine2::from_translation(part.offset.as_dvec2());
    let Posed { shape, offset, rotation } = transform(&part.shape, map, Holder::cell(cell_size));
    debug_assert_eq!(rotation, 0.0);
    part.clone().shape(shape, offset)
}

/// The map of cell units that swaps y down and y up.
pub(crate) const MIRROR_Y: DAffine2 = DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::Y);

/// The part that looks the same once y points the other way.
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub(crate) fn upside_down(part: &Part<Dim2>) -> Part<Dim2> {
    let mut part = transform_part(part, MIRROR_Y, Vec2::ONE);
    part.one_way = part.one_way.map(|facing| facing.with_y(0.0 - facing.y));
    part
}

/// The collider that does on a body what a part does in a cell.
pub(crate) fn collider(part: Part<Dim2>) -> Collider<Dim2> {
    let mask = if part.query_only { 0 } else { part.mask };
    let mut collider = Collider::trigger(part.shape).at(part.offset).layer(part.layer).mask(mask);
    collider.response = part.response;
    collider.one_way = part.one_way;
    collider
}
