//! What a line says of the columns below it.

use itertools::Itertools;

use super::cells::Cells;
use super::layout::Layout;
use super::text::is_digits;

/// What people call a column that numbers the rows.
const INDEX_NAMES: [&str; 8] = ["id", "index", "no", "no.", "nr", "number", "instance", "case"];
/// A printed data frame leaves at least this much room above its index.
const FRAME_INDENT: usize = 3;

/// Whether the words are 0, 1, 2 and so on, or 1, 2, 3, after any name for an index.
pub(super) fn numbers_the_columns(cells: &Cells) -> bool {
    series(cells).is_some_and(|(stem, numbers)| stem.is_empty() && counts_up(&numbers))
}

/// Whether the words are names like `V1 V2 V3`, in any order.
pub(super) fn is_series(cells: &Cells) -> bool {
    series(cells).is_some_and(|(stem, numbers)| !stem.is_empty() && numbers.len() > 1)
}

/// Whether the line could be a data frame's header, though it may be an instance too.
pub(super) fn may_head_a_frame(cells: &Cells) -> bool {
    numbers_the_columns(cells) && (cells.margin() > 0 || cells.indent >= FRAME_INDENT)
}

/// Whether the columns are named like `c2,c0,c1`.
pub(super) fn is_out_of_order(header: &Cells) -> bool {
    series(header).is_some_and(|(_, numbers)| {
        !numbers.is_sorted() && counts_up(&numbers.into_iter().sorted_unstable().collect_vec())
    })
}

/// Whether `header` says that the first word of `row` is an index: it names that column so, or has
/// no name for it, as in a data frame.
pub(super) fn announces_index(layout: &Layout, header: &Cells, row: &Cells) -> bool {
    let is_one_short = header.len() + 1 == row.len();
    if !layout.is_any_size() {
        // A wrong guess will show in the number of values.
        return is_one_short || names_index(header);
    }
    // With any size allowed, a wrong guess would go unnoticed, so the line must clearly be a header.
    let is_table = header.is_delimited && row.is_delimited;
    let is_numbered = series(header).is_some_and(|(_, numbers)| counts_up(&numbers));
    if names_index(header) {
        let is_own_cell = is_table && header.is_first_alone_in_cell;
        return is_own_cell || is_numbered || header.first().eq_ignore_ascii_case("id");
    }
    let has_empty_corner = row.is_delimited && header.margin() == row.margin() + 1;
    if numbers_the_columns(header) {
        return is_one_short
            && (has_empty_corner || header.indent > row.indent && row.first() == "0");
    }
    // One word too many may be a stray one, unless it is a number.
    is_one_short && is_numbered && is_digits(row.first())
        || has_empty_corner && header.is_first_alone_in_cell
}

fn names_index(header: &Cells) -> bool {
    header.len() > 1 && INDEX_NAMES.iter().any(|name| header.first().eq_ignore_ascii_case(name))
}

/// The stem and the numbers of names like `V1 V2 V3`, after any name for an index.
fn series(header: &Cells) -> Option<(&str, Vec<usize>)> {
    let names = header.words.iter().skip(usize::from(names_index(header)));
    let stem = names.clone().next()?.trim_end_matches(|c: char| c.is_ascii_digit());
    let numbers = names.map(|name| name.strip_prefix(stem)?.parse().ok());
    Some((stem, numbers.collect::<Option<_>>()?))
}

fn counts_up(numbers: &[usize]) -> bool {
    matches!(numbers, [0 | 1, _, ..]) && numbers.array_windows().all(|&[one, next]| one + 1 == next)
}
