//! The notes under a plot, which say what it leaves out. A plot is often shown without its table.

use crate::compare::report::group::Group;
use crate::compare::report::row::Row;
use crate::compare::units::{plural, some_of};

pub(super) fn means(group: &Group) -> Vec<String> {
    let all = plural(group.count, "instance");
    let scope = group.narrowing().unwrap_or_else(|| match group.common {
        common if common == group.count => format!("Over {all}."),
        common => format!("Over {common} of {all}: no contender solved the others."),
    });
    let absent = group.rows.iter().filter(|row| row.solved() == 0).map(|row| row.name().to_owned());
    let absent = some_of(absent).map(|names| format!("Not shown, as they solved none: {names}."));
    [scope].into_iter().chain(absent).collect()
}

pub(super) fn known_optima(group: &Group) -> Vec<String> {
    let known = |row: &Row| row.cells.iter().filter(|cell| cell.optimum.is_some()).count() as u64;
    let (known, all) = (group.rows.iter().map(known).max().unwrap_or(0), group.count);
    let scope = (known < all).then(|| {
        format!("Over the {known} of {} whose optimum is known.", plural(all, "instance"))
    });
    let has_stopped =
        |row: &&Row| row.cells.iter().any(|it| it.optimum.is_some() && !it.is_solved());
    let stopped = some_of(group.rows.iter().filter(has_stopped).map(|row| row.name().to_owned()));
    let stopped = stopped.map(|names| {
        format!("A cost is left out where half of a contender's runs were stopped; see {names}.")
    });
    scope.into_iter().chain(stopped).collect()
}
