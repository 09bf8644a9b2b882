//! `deepen generate`: solvable instances from a seed.

use clap::Args;

use super::arguments::GenerateArgs;
use super::puzzle::PuzzleArgs;
use super::session::{Session, Status};
use crate::Result;
use crate::catalog::Catalog;

/// The text that is gathered before it is printed.
const PIECE: usize = 64 << 10;

#[derive(Args, Debug)]
#[command(mut_arg("count", |count| count.help("How many instances to generate [default: 1]")))]
pub(super) struct Generate {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    #[command(flatten)]
    series: GenerateArgs,
}

impl Generate {
    pub fn run(self, catalog: &Catalog, session: &Session) -> Result<Status> {
        let solver = self.puzzle.open(catalog)?;
        let ending = if solver.layout().is_block() { "\n\n" } else { "\n" };
        let mut text = String::new();
        for index in 0..self.series.count.unwrap_or(1) {
            if session.cancel.is_cancelled() {
                break;
            }
            let instance = solver.generate(self.series.seed(), index, self.series.walk)?;
            text.extend([instance.text().trim_end_matches('\n'), ending]);
            if text.len() >= PIECE {
                session.console.print(&text)?;
                text.clear();
            }
        }
        session.console.print(&text)?;
        Ok(Status::Done)
    }
}
