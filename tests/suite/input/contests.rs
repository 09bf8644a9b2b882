//! The layouts of programming contests.

use deepen::notation::Layout;

use super::read_words;

fn cases() -> Layout {
    Layout::prefixed(0..=12).numbers(1..=3).counted()
}

#[test]
fn a_size_says_how_many_values_follow() {
    for file in ["3\n2\n1 3\n0\n10\n1231231231", "3 2 1 3\n0\n\n10 1 2 3 1\n2 3 1 2 3 1\n"] {
        read_words(cases(), file).is(&["1 3", "", "1 2 3 1 2 3 1 2 3 1"], &[]);
    }
    read_words(Layout::prefixed(1..=9).closed_by_zero(), "2\n5 0\n0\n").is(&["5 0"], &[]);
}

#[test]
fn a_wrong_size_is_an_error_at_its_line() {
    read_words(cases(), "1\n13\n1").fails(0, &["f:2: found `13`, expected the number of values"]);
    read_words(cases(), "1\n2\n1 2 3").fails(0, &["f:2: found 3 values", "size given is 2"]);
    read_words(cases(), "2\n3\n1 2\n2 1 1").fails(0, &["f:2: found 2 values", "size given is 3"]);
    read_words(cases(), "1\n3").fails(0, &["f:2: found 0 values"]);
}

#[test]
fn the_count_of_cases_is_kept_to() {
    read_words(cases(), "2\n1 1").fails(1, &["f:1: found the count 2, and 1 instance after it"]);
    read_words(cases(), "1\n1 1\n1 2").fails(1, &["f:3: found more values after the 1 instance"]);
    read_words(Layout::values([2]).counted(), "   1 2 3\n4 5").fails(1, &["f:2: found more"]);
    read_words(cases(), "0\n").is(&[], &[]);
    read_words(Layout::line().counted(), "two\n").fails(0, &["expected the number of instances"]);
    read_words(Layout::block().counted(), "2\n\n#@\n##\n\n#").is(&["#@\n##", "#"], &[]);
    let pairs = Layout::values([2]).several_per_line().counted();
    read_words(pairs, "1 a b c d").fails(1, &["f:1: found more"]);
}

#[test]
fn values_end_at_the_first_line_that_makes_their_number_right() {
    read_words(Layout::values(2..=16), "6\n1 3 4 6 2 5\n1\n1").is(&["6 1 3 4 6 2 5", "1 1"], &[]);
    read_words(Layout::values([4, 6]), "a b\nc\nd e f").is(&["a b c d e f"], &[]);
    read_words(Layout::values([3]), "2\na b c\nd e f").is(&["a b c", "d e f"], &[]);
}
