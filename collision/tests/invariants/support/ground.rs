//! Uneven ground: a row of columns along x, drawn out along z.

use jostle::glam::{DVec3, IVec3};

use super::{Body, Collider, Form, Part, Stage, Terrain, Y, v};

/// How far the ground reaches to each side along z.
const DEPTH: f64 = 5.0;

pub struct Ground {
    /// The width of a column.
    pitch: f64,
    /// Heights are multiples of this, so that cells can follow them.
    unit: f64,
    /// The number of columns before x = 0.
    lead: i32,
    /// The height of each column's left and right edge.
    columns: Vec<[i32; 2]>,
}

impl Ground {
    /// Level at y = 0, for at least `lead` before x = 0.
    pub fn new(pitch: f64, unit: f64, lead: f64) -> Self {
        let lead = (lead / pitch).ceil() as i32;
        Self { pitch, unit, lead, columns: vec![[0, 0]; lead as usize] }
    }

    /// Adds a column that starts `riser` units above the last, and climbs by `slope` units.
    pub fn column(&mut self, riser: i32, slope: i32) {
        let left = self.columns.last().unwrap()[1] + riser;
        self.columns.push([left, left + slope]);
    }

    pub fn level(&mut self, length: f64) {
        (0..(length / self.pitch).ceil() as i32).for_each(|_| self.column(0, 0));
    }

    /// Where the last column ends.
    pub fn end(&self) -> DVec3 {
        self.point(self.columns.len(), self.columns.last().unwrap()[1])
    }

    fn point(&self, edge: usize, height: i32) -> DVec3 {
        v(f64::from(edge as i32 - self.lead) * self.pitch, f64::from(height) * self.unit)
    }

    fn tops(&self) -> impl Iterator<Item = [DVec3; 2]> {
        self.columns.iter().enumerate().map(|(i, &[left, right])| [self.point(i, left), self.point(i + 1, right)])
    }

    pub fn line(&self) -> Vec<DVec3> {
        let mut line: Vec<_> = self.tops().flatten().collect();
        line.dedup();
        line
    }

    /// The signed gap to an upright body.
    pub fn gap(&self, body: &Body) -> f64 {
        let middle = body.position + body.colliders[0].offset;
        let [left, right] = self.tops().find(|top| top[1].x >= middle.x).expect("the body is over the ground");
        let above = middle.y - left.lerp(right, (middle.x - left.x) / self.pitch).y;
        body.gap_to_line(&self.line()).min(above)
    }

    fn lowest(&self) -> i32 {
        *self.columns.iter().flatten().min().unwrap()
    }
}

impl Stage {
    /// Builds the ground of cells, a sheet, a polygon, or boxes and hulls laid flush.
    pub fn lay(&mut self, ground: &Ground) {
        let bottom = f64::from(ground.lowest()) * ground.unit - 1.0;
        let under = |point: DVec3| point.with_y(bottom);
        let whole = |form| Body::fixed(vec![Collider::new(form, DVec3::ZERO)]);
        let material = match self.count(0, 6) {
            0 | 1 if self.allows_cells() => {
                let units_in_cell = self.pick(&[1, 2, 4]) * (0.25 / ground.unit).ceil() as i32;
                let terrain = self.cells(ground, units_in_cell);
                self.add_terrain(&terrain);
                "cells"
            }
            2 if !self.solid => {
                let mut outline = ground.line();
                outline.extend([under(ground.end()), under(outline[0])]);
                self.add(whole(Form::Polygon(outline)));
                "a polygon"
            }
            0..=4 => {
                let sheet = self.sheet(&ground.line(), DEPTH);
                self.add(whole(sheet));
                "a sheet"
            }
            choice => {
                let column = |[left, right]: [DVec3; 2]| {
                    if left.y == right.y {
                        let size = DVec3::new(ground.pitch, left.y - bottom, 2.0 * DEPTH);
                        Collider::new(Form::Box(size), (under(left) + right) / 2.0)
                    } else {
                        Collider::new(self.prism(&[left, right, under(right), under(left)], DEPTH), DVec3::ZERO)
                    }
                };
                let columns: Vec<_> = ground.tops().map(column).collect();
                for colliders in columns.chunks(if choice == 5 { 1 } else { columns.len() }) {
                    self.add(Body::fixed(colliders.to_vec()));
                }
                "boxes and hulls"
            }
        };
        note!(self, "ground of {material}, pitch {:.3}, unit {:.3}", ground.pitch, ground.unit);
    }

    fn cells(&self, ground: &Ground, units_in_cell: i32) -> Terrain {
        let (bottom, depth) = (ground.lowest().div_euclid(units_in_cell) - 1, DEPTH as i32);
        let mut fills = Vec::new();
        for (x, &[left, right]) in (-ground.lead..).zip(&ground.columns) {
            let mut fill =
                |part, from, to| fills.push((part, IVec3::new(x, from, -depth), IVec3::new(x, to, depth - 1)));
            let first_cut = left.min(right).div_euclid(units_in_cell);
            fill(Terrain::whole_cell(), bottom, first_cut - 1);
            for y in (first_cut..).take_while(|y| y * units_in_cell < left.max(right)) {
                let [left, right] =
                    [left, right].map(|height| f64::from(height) / f64::from(units_in_cell) - f64::from(y));
                fill(self.part_under(left, right), y, y);
            }
        }
        let cell = DVec3::new(ground.pitch, ground.unit * f64::from(units_in_cell), 1.0);
        Terrain { cell, origin: DVec3::ZERO, fills }
    }

    /// What a cell has under a line, given the line's heights at its two sides.
    fn part_under(&self, left: f64, right: f64) -> Part {
        if left == right {
            return Part::new(Form::Box(DVec3::new(1.0, left, 1.0)), Y * (left - 1.0) / 2.0);
        }
        let crossing = |y: f64| ((y - left) / (right - left)).clamp(0.0, 1.0);
        let high_side = if right > left { 1.0 } else { 0.0 };
        let on_line = |x: f64| v(x, (left + (right - left) * x).clamp(0.0, 1.0));
        let mut outline =
            vec![v(crossing(0.0), 0.0), on_line(crossing(0.0)), on_line(crossing(1.0)), on_line(high_side)];
        outline.push(v(high_side, 0.0));
        outline.dedup_by(|a, b| a.distance(*b) < 1e-9);
        Part::new(self.prism(&outline.iter().map(|&point| point - v(0.5, 0.5)).collect::<Vec<_>>(), 0.5), DVec3::ZERO)
    }
}
