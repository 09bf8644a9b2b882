//! What a plot shows, before it is drawn.

use super::axis::Axis;

/// Values on the two axes.
pub(super) type Point = (f64, f64);

/// Detail finer than this many parts of an axis is dropped, so that a plot's size does not grow with the runs.
pub(super) const RESOLUTION: u32 = 300;

pub(super) enum Figure<'a> {
    /// A series for each contender, with a legend.
    Chart { x: Axis, y: Axis, series: Vec<Series<'a>>, aids: Vec<Vec<Point>> },
    /// A square for each contender, with the baseline on the `x` axis.
    Scatter { x: Axis, panels: Vec<Panel<'a>> },
    /// Why there is nothing to see.
    Notice(&'static str),
}

/// A figure, with its heading above it and the sentences below it.
pub(super) struct Captioned<'a> {
    pub heading: Option<&'a str>,
    pub figure: Figure<'a>,
    pub notes: Vec<String>,
}

#[derive(Default)]
pub(super) struct Series<'a> {
    pub name: &'a str,
    pub line: Vec<Point>,
    pub markers: Vec<Point>,
    /// The ends of upright bars.
    pub spreads: Vec<[Point; 2]>,
}

pub(super) struct Panel<'a> {
    pub name: &'a str,
    /// The values of the baseline and of the contender. `None` for a run that was stopped.
    pub pairs: Vec<[Option<f64>; 2]>,
}

/// The corners of a line that steps to each of `points` in turn, and goes on to the end of `x`.
pub(super) fn staircase(x: &Axis, points: impl Iterator<Item = Point>) -> Vec<Point> {
    let (mut corners, mut last_part) = (Vec::<Point>::new(), None);
    for (time, value) in points {
        let is_same_step = last_part.replace(x.part(time, RESOLUTION)) == last_part;
        match corners.last_mut() {
            Some((_, height)) if is_same_step => *height = value,
            last => {
                let before = last.map_or(value, |(_, height)| *height);
                corners.extend([(time, before), (time, value)]);
            }
        }
    }
    corners.extend(corners.last().map(|&(_, height)| (10_f64.powf(x.high), height)));
    corners
}

/// Picks a few `corners` to mark. The positions are staggered between the `lines`, so that markers do not overlap.
pub(super) fn markers(corners: &[Point], line: usize, lines: usize) -> Vec<Point> {
    const MARKERS: usize = 5;
    let places =
        (0..MARKERS).map(|marker| (marker * lines + line) * corners.len() / (MARKERS * lines));
    places.filter_map(|place| corners.get(place).copied()).collect()
}
