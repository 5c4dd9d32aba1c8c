//! Wavefront OBJ.
//!
//! Read here and not by `tobj`, whose errors name no line and which keeps only one of an object's and a group's name.

use std::mem::take;
use std::sync::Arc;

use jostle::glam::Vec3;

use super::error::{Fault, check_limit};
use super::face;
use super::part::{Parts, Scope};
use crate::limits;
use crate::mesh::Welder;

pub fn read(bytes: &[u8]) -> Result<Parts, Fault> {
    let text = jostle_files::text(bytes);
    // A face may name a vertex that comes later in the file, so the vertices are read first.
    let mut vertices = Vec::new();
    for_each_statement(&text, |keyword, rest| {
        if keyword == "v" {
            vertices.push(vertex(rest)?);
        }
        check_limit("the number of vertices", vertices.len(), limits::VALUES)
    })?;

    let (mut parts, mut welder, mut corners) = (Parts::default(), Welder::default(), Vec::new());
    let (mut object, mut group, mut vertices_so_far) = (Scope::default(), Scope::default(), 0);
    let mut materials: Vec<(usize, Option<Arc<str>>)> = vec![(0, None)];
    let mut finish_part = |welder: &mut Welder, group: &Scope, materials: &mut Vec<(usize, Option<Arc<str>>)>| {
        // The material lasts into the next part.
        let runs = std::mem::replace(materials, vec![(0, materials.last().and_then(|(_, name)| name.clone()))]);
        if let Some(mesh) = take(welder).finish() {
            parts.push(group.clone(), mesh)?.materials = runs.into();
        }
        Ok::<_, Fault>(())
    };
    for_each_statement(&text, |keyword, rest| {
        match keyword {
            "v" => vertices_so_far += 1,
            "f" | "fo" => {
                corners.clear();
                for word in words(rest) {
                    corners.push(corner(word, &vertices, vertices_so_far)?);
                    check_limit("the number of corners of a face", corners.len(), limits::TRIANGLES)?;
                }
                face::push(&mut welder, &corners)?;
            }
            "usemtl" => materials.push((welder.triangle_count(), Some(rest.into()))),
            "o" => {
                finish_part(&mut welder, &group, &mut materials)?;
                object = Scope::default().enter([rest]);
                group = object.clone();
            }
            "g" => {
                finish_part(&mut welder, &group, &mut materials)?;
                // The format means a list of groups, but some editors write one name with spaces in it.
                let each = words(rest).filter(|&word| word != rest).take(limits::NESTING);
                group = object.enter([rest].into_iter().chain(each));
            }
            _ => {}
        }
        Ok(())
    })?;
    finish_part(&mut welder, &group, &mut materials)?;
    Ok(parts)
}

/// Calls `read` with each statement's keyword and the rest of it. A backslash continues a statement on the next line.
fn for_each_statement(text: &str, mut read: impl FnMut(&str, &str) -> Result<(), Fault>) -> Result<(), Fault> {
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')).chain([""]);
    let mut continued = String::new();
    for (index, line) in lines.enumerate() {
        // Files that were joined end to end keep their byte-order marks.
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.starts_with('#') {
            continue;
        }
        if let Some(start) = line.strip_suffix('\\') {
            continued.extend([start, " "]);
            continue;
        }
        continued.push_str(line);
        let (keyword, rest) = continued.split_once(char::is_whitespace).unwrap_or((&continued, ""));
        read(keyword, rest.trim()).map_err(|fault| fault.at(format_args!("line {}", index + 1)))?;
        continued.clear();
    }
    Ok(())
}

/// The words before a comment.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split('#').next().unwrap_or_default().split_whitespace()
}

/// A weight or a colour may follow the position.
fn vertex(text: &str) -> Result<Vec3, Fault> {
    let mut words = words(text);
    let mut coordinate = || {
        let word = words.next().unwrap_or_default();
        word.parse().map_err(|_| Fault::new(format!("a vertex must be three numbers such as -1.5, got {word:.40?}")))
    };
    Ok(Vec3::new(coordinate()?, coordinate()?, coordinate()?))
}

/// The position in `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative index counts back from the latest vertex.
fn corner(word: &str, vertices: &[Vec3], vertices_so_far: usize) -> Result<Vec3, Fault> {
    let index = word.split('/').next().and_then(|index| index.parse::<isize>().ok());
    let index = index.and_then(|index| match index {
        ..0 => vertices_so_far.checked_add_signed(index),
        _ => index.unsigned_abs().checked_sub(1),
    });
    index.and_then(|index| vertices.get(index).copied()).ok_or_else(|| {
        let rule = format!("from 1 to {}, or from -1 to -{vertices_so_far}", vertices.len());
        Fault::new(format!("a face's vertex must be {rule}, got {word:.40?}"))
    })
}
