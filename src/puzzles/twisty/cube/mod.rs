//! Rubik's Cube and the pocket cube, defined from their geometry.

mod facelets;
mod geometry;
mod reid;

use std::sync::Arc;

use itertools::Itertools;

use self::facelets::Facelets;
use self::geometry::{Cubie, FACES, cubies};
use super::appearance::Appearance;
use super::definition::{Definition, Effect};
use super::names::Names;
use crate::puzzles::twisty::sorting::count_distinct;
use crate::{Error, Result};

/// Each with the face that it follows.
const ROTATIONS: [(&str, char); 3] = [("x", 'R'), ("y", 'U'), ("z", 'F')];
const SLICES: [(&str, char); 3] = [("M", 'L'), ("E", 'D'), ("S", 'F')];

impl Definition {
    /// The cube of `size` 3 with the moves `U R F D L B`, or that of `size` 2 with `U R F`.
    ///
    /// A scramble may hold any face, wide moves, slices and rotations. The cube is solved as it is then held,
    /// so that each face has one colour.
    ///
    /// ```
    /// use deepen::puzzles::twisty::{Definition, Twisty};
    ///
    /// let cube = Twisty::new(&Definition::cube(3)?)?;
    /// assert_eq!(cube.group_order().as_deref(), Some("43252003274489856000"));
    /// # Ok::<(), deepen::Error>(())
    /// ```
    ///
    /// # Errors
    /// For any other size.
    pub fn cube(size: usize) -> Result<Self> {
        if !(2..=3).contains(&size) {
            return Err(Error::Invalid(format!(
                "found the size {size}, expected 2 or 3; larger cubes come as .tws files"
            )));
        }
        let (cubies, mut cube) = (cubies(size), Self::new(&format!("cube {size}")));
        for (name, stickers) in [("CORNERS", 3), ("EDGES", 2), ("CENTERS", 1)] {
            if let slots @ 1.. = cubies.iter().filter(|it| it.faces.len() == stickers).count() {
                cube = cube.set(name, slots, stickers);
            }
        }
        let mut add = |name: &str, face: char, layers: &[i8], is_alias: bool| {
            let sources = Cubie::sources(&cubies, face, layers);
            cube.add_move(name, 0, Effect::Sources(sources), is_alias).map_err(Error::Invalid)
        };
        for face in FACES.chars() {
            add(&face.to_string(), face, &[1], size == 2 && "DLB".contains(face))?;
        }
        for (name, face) in ROTATIONS {
            add(name, face, &[1, 0, -1], true)?;
        }
        if size == 3 {
            for (name, face) in SLICES {
                add(name, face, &[0], true)?;
            }
            for face in FACES.chars() {
                add(&format!("{face}w"), face, &[1, 0], true)?;
                add(&face.to_lowercase().to_string(), face, &[1, 0], true)?;
            }
        }
        Ok(Self { appearance: Some(Arc::new(Facelets::new(size, cubies))), ..cube })
    }
}

/// Refuses a `line` that is a state of a cube, which another puzzle could take for moves with these `names`.
pub(super) fn refuse_state_of_cube(line: &str, names: &Names) -> Result<(), String> {
    let words = facelets::words(line);
    if words.len() < 8 && line.len() < 20
        || !words.concat().bytes().all(|it| it.is_ascii_alphabetic())
    {
        return Ok(());
    }
    let (letters, are_names) =
        (words.concat(), words.iter().all(|word| names.power(word).is_some()));
    let is_cube = |size: usize| {
        let (cubies, stickers) = (cubies(size), size * size * 6);
        let is_fixed = vec![true; cubies.len()];
        letters.len() == stickers
            && Facelets::new(size, cubies).read(line, &is_fixed).is_some_and(|it| it.is_ok())
    };
    // A scramble would have `R2` for `RR`.
    let has_repeat = letters.bytes().dedup().count() < letters.len();
    let is_whole = (2..=7).any(|size| letters.len().abs_diff(6 * size * size) <= 2);
    let has_colours = is_whole && count_distinct(letters.bytes().map(usize::from)) == 6;
    let found = if !are_names && reid::is_meant(&words) {
        "a cube in Reid's notation"
    } else if has_colours && (!are_names && has_repeat || is_cube(2) || is_cube(3)) {
        "a cube's facelets"
    } else {
        return Ok(());
    };
    Err(format!(
        "found what looks like {found}, which only the built-in puzzle `cube` reads; if these are moves, put them in parentheses"
    ))
}
