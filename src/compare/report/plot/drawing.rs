//! Figures as one SVG image.

use foldhash::HashSet;
use itertools::Itertools;
use plotters::coord::types::RangedCoordf64;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;
use super::figure::{Captioned, Figure, Panel, Point, Series};
use super::look::{Area, COLOURS, Drawn, Look, Pixel};
use crate::compare::sorting::SortedIndirectly;
use crate::compare::units::printable;

type Frame<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// A chart without its legend, and the room for labels to the left of a frame and below it.
const CHART: (u32, u32) = (720, 420);
const LABELS: (u32, u32) = (76, 44);
/// The height of a line of the legend, or of a heading.
const LEADING: u32 = 22;
const MOST_COLUMNS: usize = 3;
/// The share of a panel's axes that is added for stopped runs.
const BAND: f64 = 0.08;
const FONT: (&str, i32) = ("sans-serif", 15);
const GREY: RGBColor = RGBColor(0x88, 0x88, 0x88);

/// The `figures` below each other, each under its heading. A contender looks the same in all.
pub(crate) fn svg(title: &str, figures: &[Captioned]) -> String {
    let width = figures.iter().map(|it| size(&it.figure).0).max().unwrap_or(0);
    let lines = |notes: &[String]| notes.iter().flat_map(|note| wrap(note, width)).collect_vec();
    let heights = figures.iter().map(|Captioned { heading, figure, notes }| {
        size(figure).1 + LEADING * (u32::from(heading.is_some()) + lines(notes).len() as u32)
    });
    let names = figures
        .iter()
        .flat_map(|it| series_of(&it.figure))
        .map(|series| series.name)
        .unique()
        .collect_vec();
    let mut svg = String::new();
    let mut draw = || -> Drawn {
        let mut rest =
            SVGBackend::with_string(&mut svg, (width, heights.clone().sum())).into_drawing_area();
        // The white ground keeps it readable on a dark page.
        rest.fill(&WHITE)?;
        for Captioned { heading, figure, notes } in figures {
            if let Some(heading) = heading {
                text(&rest, &label(heading), (8, 14), HPos::Left)?;
                rest = rest.split_vertically(LEADING).1;
            }
            let area;
            (area, rest) = rest.split_vertically(size(figure).1);
            match figure {
                Figure::Chart { x, y, series, aids } => chart(&area, [x, y], series, aids, &names)?,
                Figure::Scatter { x, panels } => scatter(&area, x, panels)?,
                Figure::Notice(notice) => text(&area, notice, (8, 20), HPos::Left)?,
            }
            for line in lines(notes) {
                text(&rest, &line, (8, 10), HPos::Left)?;
                rest = rest.split_vertically(LEADING).1;
            }
        }
        rest.present()
    };
    // Writing to memory cannot fail.
    let _ = draw();
    svg.replacen('>', &format!(" role=\"img\">\n<title>{title}</title>"), 1)
}

/// `sentence` in lines that fit `width` pixels.
fn wrap(sentence: &str, width: u32) -> Vec<String> {
    let (room, mut lines) = (width as usize / 7, Vec::<String>::new());
    for word in printable(sentence).split(' ').map(label) {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < room => {
                line.extend([" ", &word]);
            }
            _ => lines.push(word),
        }
    }
    lines
}

fn series_of<'a>(figure: &'a Figure) -> &'a [Series<'a>] {
    if let Figure::Chart { series, .. } = figure { series } else { &[] }
}

fn size(figure: &Figure) -> (u32, u32) {
    match figure {
        Figure::Chart { series, .. } => {
            let longest =
                series.iter().map(|series| label(series.name).chars().count()).max().unwrap_or(0);
            (CHART.0 + 64 + 8 * longest as u32, CHART.1.max(LEADING * (series.len() as u32 + 1)))
        }
        Figure::Scatter { panels, .. } => {
            let (columns, (width, height)) =
                (panels.len().min(MOST_COLUMNS), panel_size(panels.len()));
            (width * columns as u32, height * panels.len().div_ceil(MOST_COLUMNS) as u32)
        }
        Figure::Notice(notice) => (16 + 8 * notice.len() as u32, 40),
    }
}

fn panel_size(panels: usize) -> (u32, u32) {
    let side = if panels == 1 { 440 } else { 320 };
    (side + LABELS.0, side + LABELS.1)
}

/// Draws the grid and the labels of `axes`, which go on for a `band` beyond their ends.
fn frame<'a, 'b>(area: &'a Area<'b>, [x, y]: [&Axis; 2], band: f64) -> Drawn<Frame<'a, 'b>> {
    let range = |axis: &Axis| axis.low..axis.high + band * (axis.high - axis.low);
    let ticks = |axis: &Axis, room: u32| {
        ((axis.high - axis.low) / axis.finest + 1.0).min(room.into()) as i32
    };
    let (width, height) = area.dim_in_pixel();
    let [across, up] =
        [ticks(x, width / 64), ticks(y, height / 36)].map(|ticks| ticks.unsigned_abs() as usize);
    let mut frame = (ChartBuilder::on(area).margin_left(6).margin_top(20).margin_right(26))
        .y_label_area_size(LABELS.0)
        .x_label_area_size(LABELS.1)
        .build_cartesian_2d(range(x), range(y))?;
    (frame
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(RGBColor(0xe4, 0xe4, 0xe4))
        .axis_style(GREY))
    .label_style(FONT)
    .x_labels(across)
    .y_labels(up)
    .x_label_formatter(&|&place| x.label(place))
    .y_label_formatter(&|&place| y.label(place))
    .x_desc(label(&x.title))
    .y_desc(label(&y.title))
    .draw()?;
    Ok(frame)
}

/// The pixel of `area` for these places on the axes of `frame`.
fn pixel(area: &Area, frame: &Frame, places: Point) -> Pixel {
    let ((x, y), (left, top)) = (frame.backend_coord(&places), area.get_base_pixel());
    (x - left, y - top)
}

fn chart(
    area: &Area,
    [x, y]: [&Axis; 2],
    all: &[Series],
    aids: &[Vec<Point>],
    names: &[&str],
) -> Drawn {
    let inner = area.clone().shrink((0, 0), CHART);
    let frame = frame(&inner, [x, y], 0.0)?;
    let at = |&(across, up): &Point| pixel(area, &frame, (x.place(across), y.place(up)));
    for aid in aids {
        area.draw(&PathElement::new(aid.iter().map(at).collect_vec(), GREY))?;
    }
    for (row, Series { name, line, markers, spreads }) in (1..).zip(all) {
        let look = Look::new(names.iter().position(|known| known == name).unwrap_or(0));
        for spread in spreads {
            area.draw(&PathElement::new(spread.iter().map(at).collect_vec(), look.colour))?;
        }
        look.line(area, line.iter().map(at).dedup().collect())?;
        markers.iter().map(at).dedup().try_for_each(|pixel| look.marker(area, pixel))?;

        let (left, middle) = (CHART.0.cast_signed(), LEADING.cast_signed() * row);
        if !line.is_empty() {
            look.line(area, vec![(left, middle), (left + 44, middle)])?;
        }
        look.marker(area, (left + 22, middle))?;
        text(area, &label(name), (left + 52, middle), HPos::Left)?;
    }
    Ok(())
}

fn scatter(area: &Area, x: &Axis, panels: &[Panel]) -> Drawn {
    /// Marks are snapped to a grid this fine, in pixels, and each place is drawn once.
    const GRID: i32 = 4;
    let (size, span) = (panel_size(panels.len()), x.high - x.low);
    let (end, in_band) = (x.high + BAND * span, x.high + BAND * span / 2.0);
    for (number, Panel { name, pairs }) in panels.iter().enumerate() {
        let corner =
            (size.0 * (number % MOST_COLUMNS) as u32, size.1 * (number / MOST_COLUMNS) as u32);
        let (area, mut y) = (area.clone().shrink(corner, size), x.clone());
        (*name).clone_into(&mut y.title);
        let frame = frame(&area, [x, &y], BAND)?;
        let at = |places| pixel(&area, &frame, places);
        for corner in [(x.low, x.high), (x.high, x.low)] {
            area.draw(&Rectangle::new(
                [at(corner), at((end, end))],
                RGBColor(0xec, 0xec, 0xec).filled(),
            ))?;
        }
        text(&area, "stopped", (at((end, end)).0, 11), HPos::Right)?;
        area.draw(&DashedPathElement::new([at((x.low, x.low)), at((x.high, x.high))], 6, 4, GREY))?;

        let mark = |pair: &[Option<f64>; 2]| {
            let places = pair.map(|value| value.map_or(in_band, |value| x.place(value)));
            (
                pair.contains(&None),
                <[i32; 2]>::from(at(places.into())).map(|it| (it + GRID / 2) / GRID * GRID),
            )
        };
        for (is_stopped, pixel) in
            pairs.iter().map(mark).collect::<HashSet<_>>().into_iter().sorted_indirectly(Ord::cmp)
        {
            if is_stopped {
                area.draw(&Cross::new(Pixel::from(pixel), 3, COLOURS[1].stroke_width(2)))?;
            } else {
                area.draw(&Circle::new(Pixel::from(pixel), 3, COLOURS[0].filled()))?;
            }
        }
    }
    Ok(())
}

fn text(area: &Area, text: &str, at: Pixel, anchor: HPos) -> Drawn {
    area.draw_text(text, &TextStyle::from(FONT).pos(Pos::new(anchor, VPos::Center)), at)
}

/// `name`, cut in the middle if it is too long for a label. Contenders often differ at the end.
fn label(name: &str) -> String {
    const KEPT: usize = 20;
    let characters = printable(name).chars().collect_vec();
    if characters.len() <= 2 * KEPT + 1 {
        return characters.into_iter().collect();
    }
    characters[..KEPT].iter().chain(&['…']).chain(&characters[characters.len() - KEPT..]).collect()
}
