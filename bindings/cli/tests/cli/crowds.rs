//! 1,000 mixed bodies press into real levels for 600 steps. The walls are read, and the bodies are held against them,
//! with none of Jostle's code.

use std::collections::HashMap;
use std::path::Path;

use jostle::glam::{DVec2, IVec2};
use serde_json::Value;

use crate::{jostle, read_json, real_levels, repository};

/// Convex polygons, by the cell that holds each.
struct Walls {
    size: f64,
    cells: HashMap<IVec2, Vec<DVec2>>,
    /// The corners of the space inside the scene's fence.
    pen: [DVec2; 2],
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn point(value: &Value) -> DVec2 {
    DVec2::new(number(&value[0]), number(&value[1]))
}

fn rectangle(low: DVec2, size: DVec2) -> Vec<DVec2> {
    [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| low + corner * size).to_vec()
}

/// How far a convex polygon, grown by a radius, is inside another. Negative if they are apart.
fn depth(core: &[DVec2], radius: f64, wall: &[DVec2]) -> f64 {
    let edges = |points: &[DVec2]| {
        (0..points.len()).map(|i| (points[(i + 1) % points.len()] - points[i]).perp()).collect::<Vec<_>>()
    };
    let between_corners = core.iter().flat_map(|&a| wall.iter().map(move |&b| a - b)).filter(|_| radius > 0.0);
    let axes = edges(core).into_iter().chain(edges(wall)).chain(between_corners).filter_map(DVec2::try_normalize);
    let reach = |points: &[DVec2], axis: DVec2| points.iter().map(|point| point.dot(axis)).fold(f64::MIN, f64::max);
    let overlap = |axis: DVec2| reach(core, axis) + radius + reach(wall, -axis);
    axes.map(|axis| overlap(axis).min(overlap(-axis))).fold(f64::MAX, f64::min)
}

impl Walls {
    fn deepest(&self, core: &[DVec2], radius: f64) -> f64 {
        let (low, high) = core.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), &p| (low.min(p), high.max(p)));
        let past_the_fence = (self.pen[0] - low).max(high - self.pen[1]).max_element() + radius;
        let [from, to] =
            [low - radius - 1.0, high + radius + 1.0].map(|corner| (corner / self.size).floor().as_ivec2());
        let near = (from.y..=to.y).flat_map(|y| (from.x..=to.x).filter_map(move |x| self.cells.get(&IVec2::new(x, y))));
        near.map(|wall| depth(core, radius, wall)).fold(past_the_fence, f64::max)
    }
}

/// A scattered body's shape, about its position: a convex polygon, and a radius that it is grown by.
fn outline(body: &Value) -> (Vec<DVec2>, f64) {
    let (form, size) = body["colliders"][0]["shape"].as_object().unwrap().iter().next().unwrap();
    let (core, radius) = match form.as_str() {
        "ball" => (vec![DVec2::ZERO], number(size)),
        "box" => (rectangle(-point(size) / 2.0, point(size)), 0.0),
        "convex" => (size.as_array().unwrap().iter().map(point).collect(), 0.0),
        _ => {
            let end = DVec2::Y * (number(&size["height"]) / 2.0 - number(&size["radius"]));
            (vec![end, -end], number(&size["radius"]))
        }
    };
    let turn = DVec2::from_angle(body["rotation"].as_f64().unwrap_or(0.0));
    (core.into_iter().map(|corner| turn.rotate(corner)).collect(), radius)
}

fn none_ends_in_or_beyond_a_wall(scene: &Path, walls: &Walls) {
    let mut outlines = Vec::new();
    for scatter in read_json(scene)["script"].as_array().unwrap().iter().filter_map(|command| command.get("scatter")) {
        let bodies = scatter["bodies"].as_array().unwrap().iter().cycle();
        outlines.extend(bodies.take(number(&scatter["count"]) as usize).map(outline));
    }
    assert_eq!(outlines.len(), 1000);

    let output = jostle("run", scene, &[]).ok().stdout;
    assert_eq!(output.lines().count(), 600);
    let (mut before, mut touching) = (Vec::new(), 0);
    for (step, line) in output.lines().enumerate() {
        let now = scattered_positions(line);
        assert_eq!(now.len(), 1000);
        // A centre that gets beyond a wall crosses it on some step.
        for (index, (&from, &to)) in before.iter().zip(&now).enumerate().filter(|(_, (from, to))| from != to) {
            assert!(walls.deepest(&[from, to], 0.0) <= 0.0, "step {step}: body {index} went from {from} to {to}");
        }
        if step % 50 == 49 {
            touching = 0;
            for (index, ((core, radius), &at)) in outlines.iter().zip(&now).enumerate() {
                let depth = walls.deepest(&core.iter().map(|&corner| corner + at).collect::<Vec<_>>(), *radius);
                assert!(depth < 0.01, "step {step}: body {index} at {at} is {depth} px into a wall");
                touching += usize::from(depth > -0.01);
            }
        }
        before = now;
    }
    assert!(touching > 80, "only {touching} bodies press on the walls that this test knows");
}

/// Scattered bodies have no names, so theirs start with `#`. They are printed in the order in which they were made.
fn scattered_positions(line: &str) -> Vec<DVec2> {
    let position = |body: &str| {
        let (x, y) = body.split_once('[')?.1.split_once(']')?.0.split_once(", ")?;
        Some(DVec2::new(x.parse().ok()?, y.parse().ok()?))
    };
    line.split("\"#").skip(1).map(|body| position(body).unwrap()).collect()
}

#[test]
fn a_crowd_stays_out_of_an_ldtk_level() {
    let Some(levels) = real_levels() else { return };
    let mut cells = HashMap::new();
    for level in
        read_json(&levels.join("ldtk/samples/Typical_2D_platformer_example.ldtk"))["levels"].as_array().unwrap()
    {
        let layer =
            level["layerInstances"].as_array().unwrap().iter().find(|layer| layer["__type"] == "IntGrid").unwrap();
        let (first, columns) =
            (DVec2::new(number(&level["worldX"]), number(&level["worldY"])) / 16.0, number(&layer["__cWid"]));
        // 2 is a ladder.
        for (index, _) in
            (0..).zip(layer["intGridCsv"].as_array().unwrap()).filter(|(_, value)| **value == 1 || **value == 3)
        {
            let cell = first.as_ivec2() + IVec2::new(index % columns as i32, index / columns as i32);
            cells.insert(cell, rectangle(cell.as_dvec2() * 16.0, DVec2::splat(16.0)));
        }
    }
    let walls = Walls { size: 16.0, cells, pen: [DVec2::new(0.0, -400.0), DVec2::new(1152.0, 592.0)] };
    none_ends_in_or_beyond_a_wall(&repository("bindings/cli/tests/crowds/ldtk.json"), &walls);
}

#[test]
fn a_crowd_stays_out_of_a_tiled_map() {
    let Some(levels) = real_levels() else { return };
    let read = |name| std::fs::read_to_string(levels.join("tiled/bevy_ecs_tiled/demo_platformer").join(name)).unwrap();
    let (map, tileset) = (read("demo.tmx"), read("tilesets/ground.tsx"));
    fn attribute<'a>(text: &'a str, name: &str) -> Option<&'a str> {
        text.split_once(&format!(" {name}=\""))?.1.split('"').next()
    }
    let pair = |x: &str, y: &str| DVec2::new(x.parse().unwrap(), y.parse().unwrap());
    let attributes = |text: &str, x, y| pair(attribute(text, x).unwrap(), attribute(text, y).unwrap());

    let mut shapes = HashMap::new();
    for tile in tileset.split("<tile id=\"").skip(1) {
        let (gid, at) = (1 + tile.split('"').next().unwrap().parse::<u32>().unwrap(), attributes(tile, "x", "y"));
        let corners =
            attribute(tile, "points").map(|points| points.split(' ').filter_map(|point| point.split_once(',')));
        let polygon = corners.map(|corners| corners.map(|(x, y)| at + pair(x, y)).collect());
        shapes.insert(gid, polygon.unwrap_or_else(|| rectangle(at, attributes(tile, "width", "height"))));
    }
    let mut cells = HashMap::new();
    for chunk in map.split("<chunk").skip(1) {
        let gids = chunk.split(['>', '<']).nth(1).unwrap().split(',').map(|gid| gid.trim().parse::<u32>().unwrap());
        for (index, shape) in (0..).zip(gids).filter_map(|(index, gid)| Some((index, shapes.get(&gid)?))) {
            let cell = attributes(chunk, "x", "y").as_ivec2() + IVec2::new(index % 16, index / 16);
            cells.insert(cell, shape.iter().map(|&corner| cell.as_dvec2() * 128.0 + corner).collect());
        }
    }
    assert_eq!(cells.len(), 103);
    let walls = Walls { size: 128.0, cells, pen: [DVec2::new(-1536.0, -512.0), DVec2::new(1920.0, 1408.0)] };
    none_ends_in_or_beyond_a_wall(&repository("bindings/cli/tests/crowds/tiled.json"), &walls);
}
