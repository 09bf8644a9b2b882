//! Scales, and the labels of their ticks.

use itertools::Itertools;

use crate::compare::units;

/// A scale with a title. A value's *place* on it is its exponent of ten if the scale is logarithmic.
#[derive(Clone)]
pub(super) struct Axis {
    pub title: String,
    /// The places of its ends.
    pub low: f64,
    pub high: f64,
    /// The least distance between ticks.
    pub finest: f64,
    /// Present if it is logarithmic.
    unit: Option<fn(f64) -> String>,
}

impl Axis {
    /// The whole decades that hold `values`, if there are any.
    pub fn logarithmic(
        title: &str,
        values: impl Iterator<Item = f64>,
        unit: fn(f64) -> String,
    ) -> Option<Self> {
        let (least, most) = values.minmax().into_option()?;
        let low = least.log10().floor();
        let high = most.log10().ceil().max(low + 1.0);
        Some(Self { title: title.to_owned(), low, high, finest: 1.0, unit: Some(unit) })
    }

    /// The whole numbers up to `most`.
    pub fn counting(title: &str, most: u64) -> Self {
        Self {
            title: title.to_owned(),
            low: 0.0,
            high: most.max(1) as f64,
            finest: 1.0,
            unit: None,
        }
    }

    /// A little more than the range of `values`, if there are any.
    pub fn around(title: &str, values: impl Iterator<Item = f64>) -> Option<Self> {
        let (least, most) = values.minmax().into_option()?;
        let margin = ((most - least) / 20.0).max(most / 200.0).max(0.05);
        Some(Self {
            title: title.to_owned(),
            low: least - margin,
            high: most + margin,
            finest: 0.01,
            unit: None,
        })
    }

    pub fn place(&self, value: f64) -> f64 {
        if self.unit.is_some() { value.log10() } else { value }
    }

    /// Divides the axis into `parts` equal parts, and returns the index of the one that `value` falls in.
    pub fn part(&self, value: f64, parts: u32) -> i32 {
        ((self.place(value) - self.low) / (self.high - self.low) * f64::from(parts)).round() as i32
    }

    pub fn label(&self, place: f64) -> String {
        let label = match self.unit {
            _ if place > self.high + self.finest / 2.0 => return String::new(),
            Some(unit) => unit(10_f64.powf(place.round())),
            None if place < -self.finest / 2.0 => return String::new(),
            None if place < 1e6 => format!("{:.2}", place.abs()),
            None => units::count(place),
        };
        // `1 ms` for `1.00 ms`, and `2.5` for `2.50`.
        let (number, unit) = label
            .split_at(label.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(label.len()));
        format!("{}{unit}", number.parse().unwrap_or(0.0))
    }
}
