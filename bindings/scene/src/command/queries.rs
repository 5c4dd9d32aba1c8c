//! The commands that ask what is where.

use jostle::Dim;
use serde::Deserialize;

use crate::describe::ShapeDesc;
use crate::describe::value::{Object, Turn, Xyz};

/// The keys that every query has.
pub(crate) struct Common<'a> {
    pub mask: Option<u32>,
    pub triggers: bool,
    pub skip_inside: bool,
    pub skip_touching: bool,
    pub one_way: bool,
    pub exclude: &'a [String],
    pub details: bool,
}

// serde's `flatten` would share these keys too, but it lets unknown ones through.
macro_rules! queries {
    ($($name:ident { $($key:ident: $type:ty),* })*) => {$(
        #[derive(Deserialize)]
        #[serde(bound = "", deny_unknown_fields)]
        pub(crate) struct $name<D: Dim> {
            $(pub $key: $type,)*
            mask: Option<u32>,
            #[serde(default)]
            triggers: bool,
            #[serde(default)]
            skip_inside: bool,
            #[serde(default)]
            skip_touching: bool,
            #[serde(default)]
            one_way: bool,
            #[serde(default)]
            exclude: Vec<String>,
            #[serde(default)]
            details: bool,
        }

        impl<D: Dim> $name<D> {
            pub fn common(&self) -> Common<'_> {
                let Self { mask, triggers, skip_inside, skip_touching, one_way, details, .. } = *self;
                Common { mask, triggers, skip_inside, skip_touching, one_way, exclude: &self.exclude, details }
            }
        }
    )*};
}

queries! {
    Ray { from: Xyz<D>, dir: Option<Xyz<D>>, to: Option<Xyz<D>>, max: Option<f32>, against: Alone<D> }
    Cast {
        shape: ShapeDesc<D>, from: Xyz<D>, rotation: Option<Turn<D>>, dir: Xyz<D>, max: Option<f32>, against: Alone<D>
    }
    Overlap { shape: ShapeDesc<D>, at: Xyz<D>, rotation: Option<Turn<D>>, against: Alone<D> }
    Point { at: Xyz<D> }
    Nearest { at: Xyz<D>, max: Option<f32> }
}

/// A ray that has a direction or an end, and not both.
#[derive(Deserialize)]
#[serde(bound = "", try_from = "Ray<D>")]
pub(crate) struct AimedRay<D: Dim>(pub Ray<D>);

impl<D: Dim> TryFrom<Ray<D>> for AimedRay<D> {
    type Error = &'static str;

    fn try_from(ray: Ray<D>) -> Result<Self, Self::Error> {
        match (&ray.dir, &ray.to) {
            (None, None) => Err("missing field `dir`, or `to`"),
            (Some(_), Some(_)) => Err("a ray takes `dir` or `to`, not both"),
            _ => Ok(Self(ray)),
        }
    }
}

/// One shape to ask in place of the world.
#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct Against<D: Dim> {
    pub shape: ShapeDesc<D>,
    pub at: Xyz<D>,
    pub rotation: Option<Turn<D>>,
}

type Alone<D> = Option<Object<Against<D>>>;

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct Fits<D: Dim> {
    pub body: String,
    pub position: Option<Xyz<D>>,
}
