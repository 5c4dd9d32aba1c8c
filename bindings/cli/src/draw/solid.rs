//! Draws a 3D world, lit and without perspective.

use anyhow::Result;
use jostle::glam::{IVec3, Vec2, Vec3};
use jostle::{Dim3, Kind, Part, Response, Shape, Terrain};

use super::Look;
use super::depth::{Face, back_to_front};
use super::facets::{Corner, Facets, area_vector};
use super::paint::{KindPaints, Paint};
use super::subject::{Subject, check_count, enabled_terrains, placed, top_of};
use super::svg::{Path, Sheet};

/// Lines round a face smaller than this many square pixels would blacken it.
const SMALLEST_LINED: f32 = 12.0;

#[derive(Clone, Copy)]
struct Camera {
    right: Vec3,
    up: Vec3,
    toward_eye: Vec3,
}

/// The faces that the camera can see the front of.
struct Gathered<'a> {
    camera: Camera,
    faces: Vec<Face<'a>>,
}

pub fn draw(subject: &Subject<Dim3>, look: &Look) -> Result<Sheet> {
    let camera = Camera::new(look.view);
    let project = |point| camera.project(point);
    let mut gathered = Gathered { camera, faces: Vec::new() };
    let terrains = enabled_terrains(&subject.world);
    let paints = KindPaints::new(&terrains);
    terrains.iter().try_for_each(|terrain| gathered.add_cells(subject, terrain, &paints))?;
    for (centre, size) in subject.unloaded_in_the_way() {
        gathered.add(&Facets::of(&Shape::cuboid(size), 0), Paint::UNLOADED, 1.0, |point| centre + point)?;
    }

    let (bodies, mut tops) = (subject.bodies(), Vec::new());
    let around = if bodies.len() <= 100 { 24 } else { 8 };
    for (id, body) in &bodies {
        let first = gathered.faces.len();
        for collider in &body.colliders {
            let (mut facets, paint) = (Facets::of(&collider.shape, around), subject.paint(*id, body, collider));
            facets.closed |= look.cutaway;
            gathered
                .add(&facets, paint, body.scale.signum().element_product(), |point| placed(body, collider, point))?;
        }
        tops.extend(top_of(corners(&gathered.faces[first..]).map(project)).map(|top| (*id, top)));
    }

    let mut sheet = Sheet::fitting(corners(&gathered.faces).chain(subject.marks()).map(project), look.width.into());
    let mut legend: Vec<_> = gathered.faces.iter().map(|face| face.paint).filter(|p| !p.meaning.is_empty()).collect();
    legend.dedup();
    legend.into_iter().for_each(|paint| sheet.explain(paint.colour, paint.meaning));
    for face in &mut gathered.faces {
        if area_vector(&face.corners).length() / 2.0 * sheet.scale().powi(2) < SMALLEST_LINED {
            face.corners.iter_mut().for_each(|corner| corner.lined = false);
        }
    }
    let farthest = corners(&gathered.faces).fold(0.0, |farthest, corner| corner.abs().max_element().max(farthest));
    let slack = (0.05 / sheet.scale()).max(farthest * 4.0 * f32::EPSILON);
    sheet.add(format_args!(r#"<g stroke-width=".7">"#));
    back_to_front(gathered.faces, camera.toward_eye, slack).iter().for_each(|face| camera.draw(face, &mut sheet));
    sheet.add(format_args!("</g>"));

    subject.draw_trails(&mut sheet, project);
    subject.draw_contacts(&mut sheet, project);
    tops.iter_mut().for_each(|(_, top)| *top = sheet.pixel(*top));
    subject.draw_labels(&mut sheet, &tops, project);
    Ok(sheet)
}

fn corners<'a>(faces: &'a [Face]) -> impl Iterator<Item = Vec3> + Clone + 'a {
    faces.iter().flat_map(|face| &face.corners).map(|corner| corner.at)
}

impl Camera {
    fn new(view: [f32; 2]) -> Self {
        let [(sin, cos), (rise, run)] = view.map(|degrees| degrees.to_radians().sin_cos());
        let (toward_eye, right) = (Vec3::new(sin * run, rise, cos * run), Vec3::new(cos, 0.0, -sin));
        Self { right, up: toward_eye.cross(right), toward_eye }
    }

    fn project(self, point: Vec3) -> Vec2 {
        Vec2::new(point.dot(self.right), -point.dot(self.up))
    }

    fn draw(self, face: &Face, sheet: &mut Sheet) {
        let light = (self.up * 0.8 - self.right * 0.35 + self.toward_eye * 0.55).normalize();
        let colour = face.paint.colour.shaded(0.76 + 0.42 * face.normal.dot(light));
        let pixels: Vec<_> = face.corners.iter().map(|corner| sheet.pixel(self.project(corner.at))).collect();
        let (mut area, mut lines) = (Path::default(), Path::default());
        area.polygon(pixels.iter().copied());
        let (line_colour, opacity) = match face.paint.see_through {
            true => (face.paint.colour.shaded(0.8), r#" fill-opacity=".25""#),
            false => (colour.shaded(0.72), ""),
        };
        if face.corners.iter().all(|corner| corner.lined) {
            return sheet.path(&area, format_args!(r#"fill="{colour}"{opacity} stroke="{line_colour}""#));
        }
        // A stroke of its own colour closes the hairline between an opaque face and the next.
        let seal = if face.paint.see_through { String::new() } else { format!(r#" stroke="{colour}""#) };
        sheet.path(&area, format_args!(r#"fill="{colour}"{opacity}{seal}"#));
        for (index, _) in face.corners.iter().enumerate().filter(|(_, corner)| corner.lined) {
            lines.line([pixels[index], pixels[(index + 1) % pixels.len()]]);
        }
        sheet.path(&lines, format_args!(r#"stroke="{line_colour}""#));
    }
}

impl<'a> Gathered<'a> {
    /// `handedness` is -1 if `place` mirrors.
    fn add(&mut self, facets: &Facets, paint: Paint<'a>, handedness: f32, place: impl Fn(Vec3) -> Vec3) -> Result<()> {
        for face in &facets.faces {
            let corners: Vec<_> = face.iter().map(|corner| Corner { at: place(corner.at), ..*corner }).collect();
            let Some(normal) = (area_vector(&corners) * handedness).try_normalize() else { continue };
            let facing = normal.dot(self.camera.toward_eye);
            if facing > 0.0 || !facets.closed {
                self.faces.push(Face { corners, normal: normal * facing.signum(), paint });
            }
        }
        check_count(self.faces.len())
    }

    fn add_cells(&mut self, subject: &Subject<Dim3>, terrain: &Terrain<Dim3>, paints: &KindPaints<'a>) -> Result<()> {
        let whole = Part::<Dim3>::solid();
        let is_whole = |part: &Part<Dim3>| part.shape == whole.shape && part.offset == whole.offset;
        let filling = |kind: &Kind<Dim3>| {
            kind.parts.iter().filter(|part| is_whole(part) && !part.query_only).map(|part| part.response).max()
        };
        let fillings: Vec<Option<Response>> = terrain.kinds().map(|(_, kind)| filling(kind)).collect();
        let sides =
            Facets::of(&whole.shape, 0).faces.into_iter().map(|face| (area_vector(&face).normalize().as_ivec3(), face));
        let sides: Vec<(IVec3, _)> = sides
            .filter(|(step, _)| step.as_vec3().dot(self.camera.toward_eye) > 0.0)
            .map(|(step, face)| (step, Facets { faces: vec![face], closed: true }))
            .collect();

        for (cell, kind) in terrain.cells() {
            let kind = terrain.kind(kind)?;
            let covered = |step: IVec3, part: &Part<Dim3>| {
                terrain.get(cell + step).and_then(|kind| fillings[usize::from(kind.0)]) >= Some(part.response)
            };
            // What only queries see is drawn where a cell has nothing else.
            let bodiless = kind.parts.iter().all(|part| part.query_only);
            for part in kind.parts.iter().filter(|part| bodiless || !part.query_only) {
                let paint = || match subject.kind_colours.get(&kind.name) {
                    Some(&colour) => Paint::opaque(colour, ""),
                    None => paints.of(&kind.name, part),
                };
                let place = |point| terrain.corner(cell) + (part.offset + point) * terrain.cell_size();
                if is_whole(part) {
                    let mut exposed = sides.iter().filter(|(step, _)| !covered(*step, part));
                    exposed.try_for_each(|(_, side)| self.add(side, paint(), 1.0, place))?;
                } else {
                    self.add(&Facets::of(&part.shape, 12), paint(), 1.0, place)?;
                }
            }
        }
        Ok(())
    }
}
