//! The words of a line to values: runs are cut, and the blank becomes 0.

use super::alphabet::characters;
use super::cells::Cells;
use super::layout::Layout;
use super::text::is_digits;
use super::words::Words;

/// Fills `values` from the words of `cells`, starting at index `first`.
pub(super) fn cut(layout: &Layout, cells: &Cells, first: usize, values: &mut Words) {
    let words = cells.words.range(first..cells.len());
    let is_alone = words.len() == 1;
    let is_run = |word| {
        // Alone on its line, `10` is a row of two tiles, and among others it is the blank.
        let is_value = || layout.is_blank(word) || !is_alone && layout.is_most_cells(word);
        layout.alphabet.is_run(word) && !is_value()
    };
    // `21` alone is two pancakes, as one pancake would be numbered 1.
    let is_one_stack =
        layout.is_line() && layout.permutation && is_alone && words.clone().all(is_digits);
    // Where values can have two digits, `123` among others is a typing error.
    let only_runs = is_one_stack || words.clone().all(is_run);
    values.clear();
    for word in words {
        let is_cut = only_runs
            || layout.is_narrow && word.len() > 1 && is_run(word)
            || is_alone && layout.is_run_with_blank(word);
        let mut push = |value| values.push(if layout.is_blank(value) { "0" } else { value });
        if is_cut { characters(word).for_each(push) } else { push(word) }
    }
}
