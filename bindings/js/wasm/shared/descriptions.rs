//! Descriptions on the wire, in the order that `src/descriptions/` writes and reads them. A key that was left out
//! arrives as `None`, so the defaults are the engine's alone.

use std::cell::RefCell;

use jostle::{
    Body, BodyId, Character, Collider, EventOrder, Hears, Kind, Masks, Part, Pose, Response, Settings, Shape,
    ShapeView, Unloaded,
};

use crate::dim::{D, Rotation, Vector};
use crate::wire::{Arguments, Read, Results, Write};

const RESPONSES: [Response; 2] = [Response::Trigger, Response::Solid];
const HEARS: [Hears; 4] = [Hears::All, Hears::Colliders, Hears::Cells, Hears::Nothing];
const MASKS: [Masks; 2] = [Masks::Mutual, Masks::Directional];
const ORDERS: [EventOrder; 2] = [EventOrder::Creation, EventOrder::Time];
const UNLOADED: [Unloaded; 2] = [Unloaded::Empty, Unloaded::Blocks];

thread_local! {
    /// The shapes that JavaScript has built to share, by the number that it sends in place of their points.
    pub static SHARED_SHAPES: RefCell<Vec<Shape<D>>> = const { RefCell::new(Vec::new()) };
}

macro_rules! choices {
    ($($choice:ty: $list:expr),*) => {$(
        impl Read for $choice {
            fn read(arguments: &mut Arguments) -> Self {
                arguments.choice(&$list)
            }
        }

        impl Write for $choice {
            fn write(self, results: &mut Results) {
                results.choice(&$list, self);
            }
        }
    )*};
}
choices!(Response: RESPONSES, Hears: HEARS, Masks: MASKS, EventOrder: ORDERS, Unloaded: UNLOADED);

impl Read for Settings {
    fn read(arguments: &mut Arguments) -> Self {
        let mut settings = Self::default();
        arguments.update(&mut settings.iterations);
        arguments.update(&mut settings.tolerance);
        arguments.update(&mut settings.masks);
        arguments.update(&mut settings.order);
        arguments.update(&mut settings.interpolation);
        settings
    }
}

impl Write for Settings {
    fn write(self, results: &mut Results) {
        results.write((self.iterations, self.tolerance, self.masks, self.order, self.interpolation));
    }
}

impl Read for Pose<D> {
    fn read(arguments: &mut Arguments) -> Self {
        let mut pose = Self::at(arguments.read::<Vector>());
        arguments.update(&mut pose.rotation);
        pose
    }
}

impl Read for Shape<D> {
    fn read(arguments: &mut Arguments) -> Self {
        match arguments.read::<u32>() {
            0 => Self::ball(arguments.read()),
            1 => Self::cuboid(arguments.read::<Vector>()),
            2 => Self::capsule(arguments.read(), arguments.read()),
            3 => Self::convex(arguments.read::<Vec<Vector>>()),
            9 => SHARED_SHAPES.with_borrow(|shapes| shapes[arguments.read::<u32>() as usize].clone()),
            tag => crate::dim_wire::shape_of_this_dimension(tag, arguments),
        }
    }
}

impl Write for &Shape<D> {
    fn write(self, results: &mut Results) {
        match self.view() {
            ShapeView::Ball { radius } => results.write((0, radius)),
            ShapeView::Cuboid { size } => results.write((1, size)),
            ShapeView::Capsule { radius, height } => results.write((2, radius, height)),
            ShapeView::Convex { points } => results.write((3, points)),
            ShapeView::Polygon { points } => results.write((4, points)),
            ShapeView::Polyline { points } => results.write((5, points)),
            ShapeView::Cylinder { radius, height } => results.write((6, radius, height)),
            ShapeView::Mesh { vertices, triangles } => results.write((7, vertices, triangles.as_flattened())),
            ShapeView::Heightfield { columns, heights, size } => {
                results.write((8, columns as u32, heights, size.x, size.y));
            }
            _ => results.write(-1),
        }
    }
}

/// The keys given for a collider, new or existing.
pub struct ColliderChanges {
    shape: Option<Shape<D>>,
    offset: Option<Vector>,
    rotation: Option<Rotation>,
    response: Option<Response>,
    layer: Option<u32>,
    mask: Option<u32>,
    enabled: Option<bool>,
    swept: Option<bool>,
    one_way: Option<Option<Vector>>,
    hears: Option<Hears>,
    user_data: Option<u64>,
    ignore: Option<Vec<BodyId>>,
    stops: Option<bool>,
    merge: Option<bool>,
    surface_velocity: Option<Vector>,
}

impl ColliderChanges {
    pub fn apply(self, collider: &mut Collider<D>) {
        if let Some(shape) = self.shape {
            collider.shape = shape;
        }
        if let Some(ignore) = self.ignore {
            collider.ignore = ignore;
        }
        collider.offset = self.offset.unwrap_or(collider.offset);
        collider.rotation = self.rotation.unwrap_or(collider.rotation);
        collider.response = self.response.unwrap_or(collider.response);
        collider.layer = self.layer.unwrap_or(collider.layer);
        collider.mask = self.mask.unwrap_or(collider.mask);
        collider.enabled = self.enabled.unwrap_or(collider.enabled);
        collider.swept = self.swept.unwrap_or(collider.swept);
        collider.one_way = self.one_way.unwrap_or(collider.one_way);
        collider.hears = self.hears.unwrap_or(collider.hears);
        collider.user_data = self.user_data.unwrap_or(collider.user_data);
        collider.stops = self.stops.unwrap_or(collider.stops);
        collider.merge = self.merge.unwrap_or(collider.merge);
        collider.surface_velocity = self.surface_velocity.unwrap_or(collider.surface_velocity);
    }
}

impl Read for ColliderChanges {
    fn read(arguments: &mut Arguments) -> Self {
        let (shape, offset, rotation) = arguments.read();
        let (response, layer, mask, enabled) = arguments.read();
        let (swept, one_way, hears, user_data) = arguments.read();
        let (ignore, stops, merge, surface_velocity) = arguments.read();
        Self {
            shape,
            offset,
            rotation,
            response,
            layer,
            mask,
            enabled,
            swept,
            one_way,
            hears,
            user_data,
            ignore,
            stops,
            merge,
            surface_velocity,
        }
    }
}

impl Read for Collider<D> {
    fn read(arguments: &mut Arguments) -> Self {
        let mut collider = Self::trigger(Shape::ball(0.0));
        arguments.read::<ColliderChanges>().apply(&mut collider);
        collider
    }
}

impl Write for Collider<D> {
    fn write(self, results: &mut Results) {
        results.write((&self.shape, self.offset, self.rotation));
        results.write((self.response, self.layer, self.mask, self.enabled));
        results.write((self.swept, self.one_way, self.hears, self.user_data));
        results.write((self.ignore, self.stops, self.merge, self.surface_velocity));
    }
}

impl Read for Character<D> {
    fn read(arguments: &mut Arguments) -> Self {
        let mut character = Self::default();
        arguments.update(&mut character.up);
        arguments.update(&mut character.step_height);
        arguments.update(&mut character.max_slope);
        arguments.update(&mut character.snap);
        arguments.update(&mut character.edge_guard);
        arguments.update(&mut character.floating);
        arguments.update(&mut character.bodies_as_ground);
        arguments.update(&mut character.corner_correction);
        character
    }
}

impl Write for Character<D> {
    fn write(self, results: &mut Results) {
        results.write((self.up, self.step_height, self.max_slope, self.snap, self.edge_guard));
        results.write((self.floating, self.bodies_as_ground, self.corner_correction));
    }
}

impl Read for Body<D> {
    fn read(arguments: &mut Arguments) -> Self {
        let mut body = Self::fixed();
        arguments.update(&mut body.position);
        arguments.update(&mut body.rotation);
        arguments.update(&mut body.scale);
        arguments.update(&mut body.velocity);
        body.mass = arguments.read();
        arguments.update(&mut body.enabled);
        body.character = arguments.read();
        arguments.update(&mut body.user_data);
        body.colliders = arguments.read();
        body
    }
}

impl Read for Part<D> {
    fn read(arguments: &mut Arguments) -> Self {
        let mut part = match arguments.read::<u32>() {
            0 => Self::solid(),
            1 => Self::solid().cuboid(arguments.read::<Vector>(), arguments.read::<Vector>()),
            2 => Self::solid().convex(arguments.read::<Vec<Vector>>()),
            _ => {
                let (shape, offset): (_, Option<Vector>) = arguments.read();
                Self::solid().shape(shape, offset.unwrap_or(Self::solid().offset))
            }
        };
        part.response = arguments.read();
        arguments.update(&mut part.query_only);
        arguments.update(&mut part.layer);
        arguments.update(&mut part.mask);
        part.one_way = arguments.read();
        part
    }
}

impl Write for &Part<D> {
    fn write(self, results: &mut Results) {
        results.write((&self.shape, self.offset, self.response, self.query_only));
        results.write((self.layer, self.mask, self.one_way));
    }
}

impl Read for Kind<D> {
    fn read(arguments: &mut Arguments) -> Self {
        let mut kind = Self::default();
        kind.parts = arguments.read();
        kind.name = arguments.read();
        arguments.update(&mut kind.user_data);
        arguments.update(&mut kind.surface_velocity);
        kind
    }
}
