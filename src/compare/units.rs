//! Numbers, names and tables as people read them.

use std::ops::RangeInclusive;

use comfy_table::{CellAlignment, LineStyle, Table, TableStyle};

/// `value` to three significant digits, or whole when it has more before the point.
/// Extreme values get an exponent.
pub(crate) fn number(value: f64) -> String {
    let scientific = format!("{value:.2e}");
    let rounded: f64 = scientific.parse().unwrap_or(value);
    if value != 0.0 && !(1e-3..1e7).contains(&rounded) {
        return scientific;
    }
    let thresholds = [0.01, 0.1, 1.0, 10.0, 100.0].into_iter();
    let decimals = thresholds.filter(|&threshold| value != 0.0 && rounded < threshold).count();
    format!("{value:.decimals$}")
}

/// `value` in the first of `units`, each `step` times the last, that leaves it below 1000.
fn scaled(mut value: f64, step: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        value /= step;
        unit += 1;
    }
    let whole = unit == 0 && value.fract() == 0.0;
    format!("{}{}", if whole { value.to_string() } else { number(value) }, units[unit])
}

pub(super) fn count(value: f64) -> String {
    scaled(value, 1000.0, &["", "k", "M", "G", "T"])
}

/// A mean cost, with two decimals unless it is large.
pub(super) fn cost(value: f64) -> String {
    if value < 1e5 { format!("{value:.2}") } else { number(value) }
}

pub(crate) fn seconds(value: f64) -> String {
    scaled((value * 1e9).round(), 1000.0, &[" ns", " µs", " ms", " s"])
}

pub(super) fn bytes(value: f64) -> String {
    scaled(value, 1024.0, &[" B", " KiB", " MiB", " GiB", " TiB"])
}

/// `1 run` or `2 runs`.
pub(crate) fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few `items` as a list, and how many more there are. `None` if there are none.
pub(super) fn some_of(items: impl IntoIterator<Item = String>) -> Option<String> {
    const MOST: usize = 6;
    let mut items = Vec::from_iter(items);
    if items.len() > MOST {
        let more = items.split_off(MOST - 1).len();
        items.push(format!("and {more} more"));
    }
    (!items.is_empty()).then(|| items.join(", "))
}

/// `3` or `3-7`.
pub(crate) fn range(range: &RangeInclusive<u64>) -> String {
    let (first, last) = (range.start(), range.end());
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

/// Text from a user on one line, without control characters or the characters that XML forbids.
pub(crate) fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\n' | '\r' | '\t' => ' ',
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(replace).collect()
}

/// Text from a user as the content of an HTML or SVG element, or of a quoted attribute.
pub(crate) fn markup(text: &str) -> String {
    html_escape::encode_double_quoted_attribute(&printable(text)).into_owned()
}

/// A header and rows for a terminal. The first `names` columns hold names, and the rest hold numbers.
pub(crate) fn aligned(lines: &[Vec<String>], names: usize) -> String {
    let mut lines = lines.iter().map(|line| line.iter().map(|cell| printable(cell)));
    let mut table = Table::new();
    table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
    table.set_header(lines.next().into_iter().flatten()).add_rows(lines);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if index >= names {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_up_moves_to_the_next_digit_or_unit() {
        assert_eq!(
            [0.0, 0.012_34, 0.9996, 9.996, 99.96, 12_345.6].map(number),
            ["0", "0.0123", "1.00", "10.0", "100", "12346"]
        );
        assert_eq!([7.0, 7.25, 999.6, 1.234e6].map(count), ["7", "7.25", "1.00k", "1.23M"]);
        assert_eq!([4e-8, 0.000_999_9, 7200.0].map(seconds), ["40 ns", "1.00 ms", "7200 s"]);
        assert_eq!([3.05e-7, 6.398e8].map(number), ["3.05e-7", "6.40e8"]);
        assert_eq!([96.0, 1536.0].map(bytes), ["96 B", "1.50 KiB"]);
    }
}
