use std::collections::HashMap;
use std::sync::LazyLock;

use jostle::glam::{IVec3, Vec3};
use jostle_voxel::{Block, Facing, Registry, RenderType, Voxel};
use voxel_sim::{Game, Light, Options};

use super::{BlockModels, Mesh, Surroundings};
use crate::draw::art;
use crate::draw::cube::Face;
use crate::draw::frame::BlockVertex;

static REGISTRY: LazyLock<Registry> =
    LazyLock::new(|| Game::new(Options { view_radius: 1, ..Options::default() }).unwrap().registry().clone());
static MODELS: LazyLock<BlockModels> = LazyLock::new(|| BlockModels::new(&REGISTRY));

fn block(name: &str) -> Voxel {
    REGISTRY.voxel(name).unwrap()
}

fn cells() -> impl Iterator<Item = IVec3> {
    (0..4096).map(|index| IVec3::new(index, index / 16, index / 256) % 16)
}

/// The chunk at the origin.
fn mesh_where(voxel_in: impl Fn(IVec3) -> Voxel) -> Mesh {
    let near = cells().filter(|cell| cell.max_element() < 3).map(|cell| cell - 1);
    let voxels_of = |chunk: IVec3| (chunk, cells().map(|cell| voxel_in(chunk * 16 + cell)).collect());
    let (chunks, dark): (HashMap<_, Vec<_>>, _) = (near.map(voxels_of).collect(), [Light::default(); 4096]);
    let mut mesh = Mesh::default();
    mesh.add_chunk(&Surroundings::gather(IVec3::ZERO, &MODELS, |chunk| Some((&chunks[&chunk], &dark))));
    mesh
}

/// The chunk at the origin, empty but for these blocks.
fn mesh(blocks: &[([i32; 3], Voxel)]) -> Mesh {
    let voxel_in =
        |cell: IVec3| blocks.iter().find(|(at, _)| *at == cell.to_array()).map_or(Voxel::AIR, |found| found.1);
    mesh_where(voxel_in)
}

fn quads_facing(vertices: &[BlockVertex], face: Face) -> impl Iterator<Item = &[BlockVertex]> {
    vertices.chunks(4).filter(move |quad| Vec3::from(quad[0].normal.map(f32::from)) == face.normal() * 127.0)
}

#[test]
fn only_faces_against_an_opaque_block_are_culled() {
    for (neighbor, faces_left) in [("stone", 5), ("glass", 6), ("leaves", 6), ("slab", 6), ("water", 6)] {
        // The neighbour is in the next chunk, so that only the stone is meshed.
        let mesh = mesh(&[([15, 0, 0], block("stone")), ([16, 0, 0], block(neighbor))]);
        assert_eq!((mesh.opaque.len() / 4, mesh.clear.len()), (faces_left, 0), "against {neighbor}");
    }
}

#[test]
fn every_face_is_wound_outward_and_takes_the_tile_that_the_registry_gives_it() {
    let grass = mesh(&[([1, 1, 1], block("grass"))]).opaque;
    let layers = Face::ALL.map(|face| {
        let quad = quads_facing(&grass, face).next().unwrap();
        let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from(quad[corner].position));
        assert_eq!((b - a).cross(c - a), face.normal());
        quad[0].layer
    });
    let layer_of = |name| art::layer(REGISTRY.block(block(name)).unwrap(), Face::TOP);
    let (side, top, bottom) = (layers[0], layer_of("turf"), layer_of("dirt"));
    assert_eq!(layers, [side, side, top, bottom, side, side]);
    assert!(side != top && side != bottom);
}

#[test]
fn every_type_of_block_has_a_painted_model() {
    let missing = art::layer(&Block::new("unknown"), Face::TOP);
    for number in 0..14 {
        let render_type = RenderType::from_number(number).unwrap();
        assert!(REGISTRY.blocks()[1..].iter().any(|block| block.render_type == render_type), "{render_type:?}");
    }
    for block in &REGISTRY.blocks()[1..] {
        let quads = &MODELS.of(block.voxel()).quads;
        assert!(!quads.is_empty() && quads.iter().all(|quad| quad.vertices[0].layer != missing), "{}", block.name);
    }
}

#[test]
fn a_solid_block_is_drawn_inside_its_collision_and_as_wide_in_every_state() {
    for block in REGISTRY.blocks().iter().filter(|block| !block.is_fluid) {
        for voxel in (0..16).map(|state| block.voxel().with_state(state)) {
            let boxes = block.collision(voxel);
            let corners =
                MODELS.of(voxel).quads.iter().flat_map(|quad| quad.vertices).map(|at| Vec3::from(at.position));
            let Some(solid) = boxes.iter().map(|part| (part.min, part.max)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            else {
                continue;
            };
            let drawn = corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), corner| {
                assert!(boxes.iter().any(|part| corner.clamp(part.min, part.max) == corner), "{voxel:?} at {corner}");
                (min.min(corner), max.max(corner))
            });
            // A gate's bars are a sixteenth thinner on each side than what stops a body.
            let shortfall = (drawn.0 - solid.0).max(solid.1 - drawn.1).with_y(0.0).max_element();
            assert!(shortfall <= 1.0 / 16.0, "{} {voxel:?} falls {shortfall} short", block.name);
        }
    }
}

#[test]
fn a_bed_turns_its_pillow_to_its_head() {
    for facing in Facing::ALL {
        let bed = mesh(&[([0, 0, 0], block("bed").turned(facing))]).opaque;
        let mattress = quads_facing(&bed, Face::TOP).last().unwrap();
        for vertex in mattress {
            let is_at_head = (Vec3::from(vertex.position) - 0.5).dot(facing.step().as_vec3()) > 0.0;
            assert_eq!(vertex.uv[1] == 0, is_at_head, "{facing:?}");
        }
    }
}

#[test]
fn running_water_slopes_down_with_no_crack_or_inner_face() {
    let run: Vec<_> = (0..4).map(|x| ([x, 0, 0], block("water").with_spread(x as u8 * 2))).collect();
    let water = mesh(&run).clear;
    assert_eq!(quads_facing(&water, Face(0)).count(), 1);
    let heights = [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| {
        let mut on_edge = quads_facing(&water, Face::TOP).flatten().filter(|vertex| vertex.position[0] == x);
        let height = on_edge.next().unwrap().position[1];
        assert!(on_edge.all(|vertex| vertex.position[1] == height));
        height
    });
    assert!(heights.is_sorted_by(|a, b| a > b), "{heights:?}");
}

#[test]
fn a_floor_is_shaded_where_it_meets_a_wall() {
    let floor = mesh(&[([0, 0, 0], block("stone")), ([-1, 1, 0], block("stone"))]).opaque;
    for vertex in quads_facing(&floor, Face::TOP).flatten() {
        assert_eq!(vertex.openness < 255, vertex.position[0] == 0.0);
    }
}

#[test]
fn a_random_chunk_has_exactly_the_faces_that_are_not_against_stone() {
    let palette = [Voxel::AIR, block("leaves"), block("stone")];
    let voxel_in = |cell: IVec3| {
        let seed = (cell + 16).dot(IVec3::new(1, 64, 4096)) as u64;
        palette[fastrand::Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)).usize(..8).min(2)]
    };
    let mesh = mesh_where(voxel_in);
    let filled: Vec<_> = cells().filter(|&cell| !voxel_in(cell).is_air()).collect();
    for face in Face::ALL {
        let open = filled.iter().filter(|&&cell| voxel_in(cell + face.outward()) != palette[2]).count();
        assert_eq!(quads_facing(&mesh.opaque, face).count(), open, "{face:?}");
    }
}
