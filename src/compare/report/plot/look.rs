//! How one contender's lines and markers look. The first 24 can be told apart without colour.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
pub(super) type Pixel = (i32, i32);

/// After Okabe and Ito's palette for colour-blind readers, without its palest colours.
pub(super) const COLOURS: [RGBColor; 6] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0x1a, 0x1a, 0x1a),
    RGBColor(0xb8, 0x57, 0x8c),
    RGBColor(0xb0, 0x7a, 0x00),
];

/// Circle, square, triangle, diamond, triangle pointing down, bow tie.
const MARKERS: [&[Pixel]; 6] = [
    &[(-4, -2), (-2, -4), (2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (5, 4), (-5, 4)],
    &[(0, -6), (6, 0), (0, 6), (-6, 0)],
    &[(0, 6), (5, -4), (-5, -4)],
    &[(-5, -4), (5, 4), (5, -4), (-5, 4)],
];

/// The lengths of a dash and of the gap after it.
const DASHES: [Option<(u32, u32)>; 4] = [None, Some((8, 4)), Some((2, 4)), Some((16, 4))];

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub colour: RGBColor,
    marker: &'static [Pixel],
    is_filled: bool,
    dashes: Option<(u32, u32)>,
}

impl Look {
    pub fn new(number: usize) -> Self {
        let (kind, round) = (number % MARKERS.len(), number / MARKERS.len());
        Self {
            colour: COLOURS[kind],
            marker: MARKERS[kind],
            is_filled: round % 2 == 0,
            dashes: DASHES[(kind + round) % DASHES.len()],
        }
    }

    pub fn line(self, area: &Area, points: Vec<Pixel>) -> Drawn {
        let style = self.colour.stroke_width(2);
        match self.dashes {
            _ if points.len() < 2 => Ok(()),
            None => area.draw(&PathElement::new(points, style)),
            Some((dash, gap)) => area.draw(&DashedPathElement::new(points, dash, gap, style)),
        }
    }

    pub fn marker(self, area: &Area, (x, y): Pixel) -> Drawn {
        let corners: Vec<Pixel> = self
            .marker
            .iter()
            .chain(&self.marker[..1])
            .map(|(right, down)| (x + right, y + down))
            .collect();
        area.draw(&Polygon::new(
            corners.clone(),
            if self.is_filled { self.colour } else { WHITE },
        ))?;
        area.draw(&PathElement::new(corners, self.colour))
    }
}
