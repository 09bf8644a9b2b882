//! `deepen explore`: the states at each distance from the goal.

use clap::Args;

use super::arguments::{Format, ResourceArgs};
use super::puzzle::PuzzleArgs;
use super::session::{Session, Status};
use crate::catalog::Catalog;
use crate::explore::Exploration;
use crate::limits::Cores;
use crate::{Cost, Result};

#[derive(Args, Debug)]
pub(super) struct Explore {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// Go no farther than this distance
    #[arg(long, value_name = "D")]
    depth: Option<Cost>,

    /// How to print the counts
    #[arg(long, default_value = "text")]
    format: Format,

    #[command(flatten)]
    resources: ResourceArgs,
}

impl Explore {
    pub fn run(self, catalog: &Catalog, session: &Session) -> Result<Status> {
        let solver = self.puzzle.open(catalog)?;
        let setup = session.setup(&self.resources.limits(Cores::all, &session.cancel));
        let exploration = Exploration::new(&setup).with_distance(self.depth.unwrap_or(Cost::MAX));
        let mut total = 0;
        solver.explore(exploration, |layer| {
            let (depth, states) = (layer.distance(), layer.states());
            let line = match self.format {
                Format::Jsonl => format!("{{\"depth\":{depth},\"states\":{states}}}\n"),
                Format::Text if total == 0 => row("depth", "states") + &row(depth, states),
                Format::Text => row(depth, states),
            };
            total += states;
            session.console.print(&line)
        })?;
        if self.format == Format::Text {
            session.console.print(&row("total", total))?;
        }
        Ok(Status::Done)
    }
}

/// Rows are printed as they are found, so the widths cannot depend on them.
fn row(depth: impl std::fmt::Display, states: impl std::fmt::Display) -> String {
    format!("{depth:>5} {states:>12}\n")
}
