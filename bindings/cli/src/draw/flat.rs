//! Draws a 2D world.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use anyhow::Result;
use jostle::glam::{IVec2, Vec2};
use jostle::{Dim2, KindId, Part, Shape, ShapeView, Terrain};

use super::Look;
use super::paint::{INK, KindPaints, Paint};
use super::subject::{Subject, check_count, enabled_terrains, placed, top_of};
use super::svg::{Path, Px, Sheet, Text};

/// A shape as the points round it, or along it.
struct Outline {
    points: Vec<Vec2>,
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Line,
    Area,
    Disc,
}

pub fn draw(subject: &Subject<Dim2>, look: &Look) -> Result<Sheet> {
    let project = |point: Vec2| if subject.y_is_down { point } else { point * Vec2::new(1.0, -1.0) };
    let terrains = enabled_terrains(&subject.world);
    let paints = KindPaints::new(&terrains);
    let mut cells = Vec::new();
    terrains.iter().try_for_each(|terrain| add_cells(terrain, &paints, &mut cells))?;
    for (centre, size) in subject.unloaded_in_the_way() {
        cells.push((Paint::UNLOADED, Outline::of(&Shape::cuboid(size)).moved(|point| centre + point)));
    }
    let mut backdrop = Vec::new();
    for terrain in enabled_terrains(&subject.backdrop) {
        let mut layer = Vec::new();
        add_cells(terrain, &paints, &mut layer)?;
        backdrop.push(layer);
    }
    let mut colliders = Vec::new();
    for (id, body) in subject.bodies() {
        colliders.extend(body.colliders.iter().map(|collider| {
            let outline = Outline::of(&collider.shape).moved(|point| placed(&body, collider, point));
            (id, subject.paint(id, &body, collider), outline)
        }));
        check_count(colliders.len())?;
    }

    let outlines = cells
        .iter()
        .chain(backdrop.iter().flatten())
        .map(|cell| &cell.1)
        .chain(colliders.iter().map(|collider| &collider.2));
    let points = outlines.flat_map(|outline| outline.points.iter().copied()).chain(subject.marks());
    let mut sheet = Sheet::fitting(points.map(project), look.width.into());
    let pixels = |sheet: &Sheet, outline: &Outline| outline.moved(|point| sheet.pixel(project(point)));

    for layer in &backdrop {
        let mut path = Path::default();
        layer.iter().for_each(|(_, outline)| pixels(&sheet, outline).trace(&mut path));
        sheet.path(&path, fill_style(Paint::BACKDROP));
        sheet.explain(Paint::BACKDROP.colour, Paint::BACKDROP.meaning);
    }
    let mut paths: BTreeMap<(Paint, bool), Path> = BTreeMap::new();
    for (paint, outline) in &cells {
        pixels(&sheet, outline).trace(paths.entry((*paint, outline.form == Form::Line)).or_default());
    }
    draw_cells(&paths, &mut sheet);
    subject.draw_trails(&mut sheet, project);

    let mut tops = Vec::new();
    for of_one_body in colliders.chunk_by(|a, b| a.0 == b.0) {
        let id = of_one_body[0].0;
        sheet.add(format_args!("<g><title>{}</title>", Text(subject.names.get(&id).map_or("", String::as_str))));
        let outlines: Vec<_> = of_one_body.iter().map(|collider| pixels(&sheet, &collider.2)).collect();
        for ((_, paint, _), outline) in of_one_body.iter().zip(&outlines) {
            outline.draw(*paint, &mut sheet);
        }
        sheet.add(format_args!("</g>"));
        tops.extend(top_of(outlines.iter().flat_map(|outline| outline.points.iter().copied())).map(|top| (id, top)));
    }
    subject.draw_contacts(&mut sheet, project);
    subject.draw_labels(&mut sheet, &tops, project);
    Ok(sheet)
}

fn add_cells<'a>(terrain: &Terrain<Dim2>, paints: &KindPaints<'a>, out: &mut Vec<(Paint<'a>, Outline)>) -> Result<()> {
    let whole = Part::<Dim2>::solid();
    let is_whole = |part: &Part<Dim2>| part.shape == whole.shape && part.offset == whole.offset;
    let mut add_run = |(first, kind, length): (IVec2, KindId, i32)| {
        let kind = terrain.kind(kind)?;
        for part in &kind.parts {
            let (count, stretch) = if is_whole(part) { (1, length) } else { (length, 1) };
            let (outline, size) = (Outline::of(&part.shape), terrain.cell_size() * Vec2::new(stretch as f32, 1.0));
            for corner in (0..count).map(|step| terrain.corner(first + IVec2::X * step)) {
                out.push((paints.of(&kind.name, part), outline.moved(|point| corner + (part.offset + point) * size)));
            }
        }
        check_count(out.len())
    };
    let mut run = None;
    for (cell, kind) in terrain.cells() {
        match &mut run {
            Some((first, its_kind, length)) if *its_kind == kind && *first + IVec2::X * *length == cell => *length += 1,
            _ => run.replace((cell, kind, 1)).map_or(Ok(()), &mut add_run)?,
        }
    }
    run.map_or(Ok(()), add_run)
}

/// One path for each paint leaves no hairline between cells. All outlines go under all fills, so that only those
/// round the outside show.
fn draw_cells(paths: &BTreeMap<(Paint, bool), Path>, sheet: &mut Sheet) {
    for (_, path) in paths.iter().filter(|((paint, is_line), _)| !paint.see_through && !is_line) {
        sheet.path(path, format_args!(r#"fill="none" stroke="{}" stroke-width="3""#, INK.shaded(1.6)));
    }
    for (&(paint, is_line), path) in paths {
        match (is_line, paint.see_through) {
            (true, _) => sheet.path(path, line_style(paint)),
            (_, true) => sheet.path(path, fill_style(paint)),
            _ => {
                sheet.path(path, format_args!(r#"{} stroke="{}" stroke-width="1.1""#, fill_style(paint), paint.colour))
            }
        }
        sheet.explain(paint.colour, paint.meaning);
    }
}

fn fill_style(paint: Paint) -> String {
    format!(r#"fill="{}"{}"#, paint.colour, if paint.see_through { r#" fill-opacity=".28""# } else { "" })
}

fn line_style(paint: Paint) -> String {
    let dashes = if paint.see_through { r#" stroke-dasharray="5 4""# } else { "" };
    format!(r#"fill="none" stroke="{}" stroke-width="2.5"{dashes}"#, paint.colour.shaded(0.8))
}

impl Outline {
    fn of(shape: &Shape<Dim2>) -> Self {
        let round = |radius: f32, height: f32| {
            let half = (0..=12).map(|step| Vec2::from_angle(step as f32 * PI / 12.0) * radius);
            let top = half.map(|point| point + Vec2::Y * (height / 2.0 - radius));
            top.clone().chain(top.map(|point| -point)).collect()
        };
        let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(Vec2::from);
        let (points, form) = match shape.view() {
            ShapeView::Ball { radius } => (round(radius, 2.0 * radius), Form::Disc),
            ShapeView::Capsule { radius, height } => (round(radius, height), Form::Area),
            ShapeView::Cuboid { size } => (corners.map(|corner| corner * size).to_vec(), Form::Area),
            ShapeView::Convex { points } => (parry2d::transformation::convex_hull(points), Form::Area),
            ShapeView::Polygon { points } => (points.to_vec(), Form::Area),
            ShapeView::Polyline { points } => (points.to_vec(), Form::Line),
            _ => (Vec::new(), Form::Line),
        };
        Self { points, form }
    }

    fn moved(&self, to: impl Fn(Vec2) -> Vec2) -> Self {
        Self { points: self.points.iter().copied().map(to).collect(), form: self.form }
    }

    /// Areas all wind one way, or else they would cut holes in each other.
    fn trace(&self, path: &mut Path) {
        let points = self.points.iter().copied();
        let turn = |pair: &[Vec2]| (pair[0] - self.points[0]).perp_dot(pair[1] - self.points[0]);
        match self.form {
            Form::Line => path.line(points),
            _ if self.points.windows(2).map(turn).sum::<f32>() < 0.0 => path.polygon(points.rev()),
            _ => path.polygon(points),
        };
    }

    fn draw(&self, paint: Paint, sheet: &mut Sheet) {
        let edge = match paint.see_through {
            true => format!(r#"stroke="{}" stroke-dasharray="4 3""#, paint.colour.shaded(0.8)),
            false => format!(r#"stroke="{}" stroke-width=".8""#, paint.colour.shaded(0.5)),
        };
        let style = if self.form == Form::Line { line_style(paint) } else { format!("{} {edge}", fill_style(paint)) };
        if self.form == Form::Disc {
            let (east, west) = (self.points[0], self.points[self.points.len() / 2]);
            let (centre, r) = (east.midpoint(west), Px(east.distance(west) / 2.0));
            sheet.add(format_args!(r#"<circle cx="{}" cy="{}" r="{r}" {style}/>"#, Px(centre.x), Px(centre.y)));
        } else {
            let mut path = Path::default();
            self.trace(&mut path);
            sheet.path(&path, style);
        }
        sheet.explain(paint.colour, paint.meaning);
    }
}
