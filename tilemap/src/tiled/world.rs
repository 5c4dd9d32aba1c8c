//! Tiled's `.world` files, which place maps by a list or by a pattern in their names.

use std::collections::HashSet;

use jostle::glam::DVec2;
use jostle_files::{extension, file_name};
use regex_lite::Regex;
use serde::Deserialize;

use crate::read::{Cost, File, ReadError, Result, Session, join, listed, quoted};

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a Tiled world")]
struct World {
    maps: Vec<Listed>,
    patterns: Vec<Pattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a world's map")]
struct Listed {
    file_name: String,
    #[serde(default)]
    x: i32,
    #[serde(default)]
    y: i32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a world's pattern")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<i32>,
    multiplier_y: Option<i32>,
    #[serde(default)]
    offset_x: i32,
    #[serde(default)]
    offset_y: i32,
}

/// One map of a world.
pub(super) struct Member {
    pub path: String,
    pub corner: DVec2,
    pub chosen: bool,
}

pub(super) fn members(file: &File, session: &mut Session) -> Result<Vec<Member>> {
    let World { maps, patterns } = file.json(&mut session.budget)?;
    let mut places: Vec<_> =
        maps.into_iter().map(|map| (map.file_name, DVec2::new(map.x.into(), map.y.into()))).collect();
    if !patterns.is_empty() {
        let listing = session.fetch(&(join(&file.path, ".") + "/"))?.text;
        let mut names: Vec<_> = listing.lines().filter(|name| is_map(name)).collect();
        names.sort_unstable();
        for (index, pattern) in patterns.iter().enumerate() {
            let cost = pattern.regexp.len().max(1).saturating_mul(listing.len());
            session.budget.spend(Cost::InheritedBytes, cost)?;
            places.extend(pattern.places(&names).map_err(|error| error.at(&file.path, format!("patterns[{index}]")))?);
        }
    }
    // A map that is listed and also fits a pattern is where the list has it.
    let mut seen = HashSet::new();
    places.retain(|(name, _)| seen.insert(name.clone()));
    if places.is_empty() {
        return Err(ReadError::new("the world lists no map, and no file beside it fits a pattern"));
    }

    let wanted = &session.options.levels;
    let is_named = |name: &str, wanted: &String| {
        [name, file_name(name), file_name(name).rsplit_once('.').map_or(name, |(stem, _)| stem)].contains(&&**wanted)
    };
    if let Some(name) = wanted.iter().find(|wanted| !places.iter().any(|(name, _)| is_named(name, wanted))) {
        let known = listed(places.iter().map(|(name, _)| file_name(name)));
        return Err(ReadError::new(format!("it has no map {}; it has {known}", quoted(name))));
    }
    let members = places.iter().map(|(name, corner)| Member {
        path: join(&file.path, name),
        corner: *corner,
        chosen: wanted.is_empty() || wanted.iter().any(|wanted| is_named(name, wanted)),
    });
    Ok(members.collect())
}

/// A pattern need not match a whole name, so it may fit a map's backup or its picture too.
fn is_map(name: &str) -> bool {
    matches!(extension(name).as_str(), "tmx" | "tmj" | "json" | "xml")
}

impl Pattern {
    fn places(&self, names: &[&str]) -> Result<Vec<(String, DVec2)>> {
        let refuse = |rule: &str| ReadError::new(format!("a regexp must {rule}, got {}", quoted(&self.regexp)));
        let regex = Regex::new(&self.regexp).map_err(|error| refuse(&format!("be valid ({error})")))?;
        if regex.captures_len() != 3 {
            return Err(refuse("capture x and y"));
        }
        let step = DVec2::from([self.multiplier_x, self.multiplier_y].map(|step| step.unwrap_or(1).into()));
        let place = |name: &&str| {
            let captures = regex.captures(name)?;
            let [x, y] = [1, 2].map(|group| captures.get(group)?.as_str().parse::<i32>().ok().map(f64::from));
            Some((
                (*name).to_owned(),
                DVec2::new(x?, y?) * step + DVec2::new(self.offset_x.into(), self.offset_y.into()),
            ))
        };
        Ok(names.iter().filter_map(place).collect())
    }
}
