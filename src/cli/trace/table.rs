//! A row for each iteration or layer.

use std::time::Duration;

use super::traced::{Traced, round_name};
use crate::compare::units::{aligned, number, printable, seconds};
use crate::trace::Row;

/// The table of the engine at this `place`, from 0.
pub(super) fn render(traced: &Traced, place: usize) -> String {
    let rows = &traced.recording.rows;
    let time = |time: Duration| seconds(time.as_secs_f64());
    let mut lines = vec![
        ["bound", "round", "expanded", "generated", "growth", "time"].map(String::from).to_vec(),
    ];
    let mut before = 0;
    for row in rows {
        let (round, generated) = (row.round(), row.generated());
        let growth = (before > 0 && generated > 0)
            .then(|| format!("{}×", number(generated as f64 / before as f64)));
        lines.push(vec![
            traced.length(round.bound()),
            round_name(round).unwrap_or_default(),
            row.expanded().to_string(),
            generated.to_string(),
            growth.unwrap_or_default(),
            time(row.time()),
        ]);
        before = generated;
    }
    let [expanded, generated] =
        [traced.expanded(), traced.generated()].map(|count| count.to_string());
    lines.push(vec![
        "total".into(),
        String::new(),
        expanded,
        generated,
        String::new(),
        time(rows.iter().map(Row::time).sum()),
    ]);
    if lines[1..].iter().all(|line| line[1].is_empty()) {
        for line in &mut lines {
            line.remove(1);
        }
    }

    let earlier = match traced.answer.statistics().generated() - traced.generated() {
        0 => String::new(),
        nodes => format!("before it, searches that gave way to this one generated {nodes} nodes\n"),
    };
    let gap = if place > 0 { "\n" } else { "" };
    format!(
        "{gap}{}\n{}\n{}\n{earlier}",
        printable(&traced.title()),
        aligned(&lines, 0),
        traced.outcome()
    )
}
