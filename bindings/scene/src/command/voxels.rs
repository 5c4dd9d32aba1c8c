//! The commands on blocks and walkers.

use jostle::Dim;
use jostle_voxel::Walker;
use serde::Deserialize;

use crate::describe::value::{Ijk, Object, Xyz};
use crate::describe::{BlockState, KindRef};

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct EditBlock<D: Dim> {
    pub terrain: String,
    pub cell: Ijk<D>,
    #[serde(rename = "do")]
    pub action: Action,
    pub kind: Option<KindRef>,
    pub state: Option<Object<BlockState>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case", variant_identifier)]
pub(crate) enum Action {
    Dig,
    Place,
    Open,
    Close,
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct InsertWalker<D: Dim> {
    pub name: String,
    pub position: Xyz<D>,
    pub settings: Option<Object<Walker>>,
}

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct Walk<D: Dim> {
    pub body: String,
    pub movement: Option<Xyz<jostle::Dim2>>,
    pub facing: Option<Xyz<D>>,
    #[serde(default)]
    pub jump: bool,
    #[serde(default)]
    pub sprint: bool,
    #[serde(default)]
    pub sneak: bool,
}
