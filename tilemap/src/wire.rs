//! A [`Collision`] as bytes, for a program that has no reader in it.

use jostle::glam::{IVec2, Vec2};
use jostle::{Body, Collider, Dim2, Error, Kind, KindId, Part, Response, Result, Shape, ShapeView};
use serde::{Deserialize, Serialize};

use crate::geometry::collider;
use crate::{Collision, Grid, Layout};

const MARK: &[u8] = b"jostle-level";
const VERSION: u8 = 1;

impl Collision {
    /// The collision as versioned bytes: to bake a level ahead of time, or to pass it between two programs.
    ///
    /// They hold what the readers set. Of a body that is its position, its user data and its colliders' shapes,
    /// places, responses, filters and user data.
    pub fn to_bytes(&self) -> Vec<u8> {
        let grids: Vec<_> = self.grids.iter().map(WireGrid::from).collect();
        let bodies: Vec<_> = self.bodies.iter().map(WireBody::from).collect();
        let mut bytes = postcard::to_extend(&(grids, bodies), [MARK, &[VERSION]].concat()).unwrap_or_default();
        // Which grids have y up comes last, and only if one has, so that older programs read the rest.
        if self.grids.iter().any(|grid| grid.y_up) {
            bytes.extend(self.grids.iter().map(|grid| u8::from(grid.y_up)));
        }
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Its values are checked when it is inserted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let refuse =
            |got| Error::invalid("a level's bytes", "all that Collision::to_bytes wrote", format_args!("{got}"));
        let body = match bytes.strip_prefix(MARK) {
            Some([VERSION, body @ ..]) => body,
            Some([version, ..]) => return Err(Error::invalid("the version of a level's bytes", "1", version)),
            _ => return Err(refuse("another kind of file")),
        };
        let ((grids, bodies), y_up) = postcard::take_from_bytes::<(Vec<WireGrid>, Vec<WireBody>)>(body)
            .map_err(|_| refuse("truncated or damaged ones"))?;
        let mut grids: Vec<Grid> = convert(grids);
        grids.iter_mut().zip(y_up).for_each(|(grid, &y_up)| grid.y_up = y_up == 1);
        Ok(Self { grids, bodies: convert(bodies) })
    }
}

fn convert<T: Into<U>, U>(items: impl IntoIterator<Item = T>) -> Vec<U> {
    items.into_iter().map(Into::into).collect()
}

#[derive(Serialize, Deserialize)]
struct WireGrid {
    name: String,
    cell_size: Vec2,
    origin: Vec2,
    layout: Layout,
    kinds: Vec<(String, Vec<WirePiece>, u64, Vec<u8>)>,
    cells: Vec<(IVec2, KindId)>,
}

#[derive(Serialize, Deserialize)]
struct WireBody {
    position: Vec2,
    user_data: u64,
    /// Each with its rotation and user data.
    colliders: Vec<(WirePiece, f32, u64)>,
}

/// A part, or what a collider has in common with one.
#[derive(Serialize, Deserialize)]
struct WirePiece {
    shape: WireShape,
    offset: Vec2,
    response: Response,
    query_only: bool,
    layer: u32,
    mask: u32,
    one_way: Option<Vec2>,
}

#[derive(Serialize, Deserialize)]
enum WireShape {
    Ball(f32),
    Cuboid(Vec2),
    Capsule(f32, f32),
    Convex(Vec<Vec2>),
    Polygon(Vec<Vec2>),
    Polyline(Vec<Vec2>),
}

impl From<&Grid> for WireGrid {
    fn from(&Grid { ref name, cell_size, origin, layout, ref kinds, ref cells, .. }: &Grid) -> Self {
        let kinds =
            kinds.iter().map(|kind| (kind.name.clone(), convert(&kind.parts), kind.user_data, kind.data.clone()));
        Self { name: name.clone(), cell_size, origin, layout, kinds: kinds.collect(), cells: cells.clone() }
    }
}

impl From<WireGrid> for Grid {
    fn from(WireGrid { name, cell_size, origin, layout, kinds, cells }: WireGrid) -> Self {
        let kinds = kinds.into_iter().map(|(name, parts, user_data, data)| {
            parts
                .into_iter()
                .map(Part::from)
                .fold(Kind::default().named(name).user_data(user_data).data(data), Kind::with)
        });
        Self { name, cell_size, origin, layout, y_up: false, kinds: kinds.collect(), cells }
    }
}

impl From<&Body<Dim2>> for WireBody {
    fn from(body: &Body<Dim2>) -> Self {
        let colliders = body.colliders.iter().map(|collider| {
            let &Collider { ref shape, offset, response, layer, mask, one_way, rotation, user_data, .. } = collider;
            let shape = shape.into();
            (WirePiece { shape, offset, response, query_only: false, layer, mask, one_way }, rotation, user_data)
        });
        Self { position: body.position, user_data: body.user_data, colliders: colliders.collect() }
    }
}

impl From<WireBody> for Body<Dim2> {
    fn from(body: WireBody) -> Self {
        let colliders = body.colliders.into_iter();
        let colliders =
            colliders.map(|(piece, rotation, data)| collider(piece.into()).rotated(rotation).user_data(data));
        colliders.fold(Body::fixed().at(body.position).user_data(body.user_data), Body::with)
    }
}

impl From<&Part<Dim2>> for WirePiece {
    fn from(&Part { ref shape, offset, response, query_only, layer, mask, one_way, .. }: &Part<Dim2>) -> Self {
        Self { shape: shape.into(), offset, response, query_only, layer, mask, one_way }
    }
}

impl From<WirePiece> for Part<Dim2> {
    fn from(piece: WirePiece) -> Self {
        let mut part = Part::solid().shape(piece.shape.into(), piece.offset).layer(piece.layer).mask(piece.mask);
        (part.response, part.query_only, part.one_way) = (piece.response, piece.query_only, piece.one_way);
        part
    }
}

impl From<&Shape<Dim2>> for WireShape {
    fn from(shape: &Shape<Dim2>) -> Self {
        match shape.view() {
            ShapeView::Ball { radius } => Self::Ball(radius),
            ShapeView::Cuboid { size } => Self::Cuboid(size),
            ShapeView::Capsule { radius, height } => Self::Capsule(radius, height),
            ShapeView::Convex { points } => Self::Convex(points.to_vec()),
            ShapeView::Polygon { points } => Self::Polygon(points.to_vec()),
            ShapeView::Polyline { points } => Self::Polyline(points.to_vec()),
            // 2D has no other shape. One that is added later is refused on insertion until it has a variant here.
            _ => Self::Convex(Vec::new()),
        }
    }
}

impl From<WireShape> for Shape<Dim2> {
    fn from(shape: WireShape) -> Self {
        match shape {
            WireShape::Ball(radius) => Self::ball(radius),
            WireShape::Cuboid(size) => Self::cuboid(size),
            WireShape::Capsule(radius, height) => Self::capsule(radius, height),
            WireShape::Convex(points) => Self::convex(points),
            WireShape::Polygon(points) => Self::polygon(points),
            WireShape::Polyline(points) => Self::polyline(points),
        }
    }
}
