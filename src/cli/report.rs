//! `deepen report`: tables and plots from stored runs.

use std::io;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::session::{Session, Status};
use crate::compare::{Format, Plot, Runs, Summary};
use crate::setup::Progress;
use crate::{Error, Result};

#[derive(Args, Debug)]
pub(super) struct Report {
    /// Files of runs from `compare --out` or `solve --format jsonl`, or folders of them; - is
    /// standard input
    #[arg(required = true)]
    runs: Vec<PathBuf>,

    #[command(flatten)]
    view: ViewArgs,
}

impl Report {
    pub fn run(self, session: &Session) -> Result<Status> {
        let mut runs = Runs::default();
        for path in &self.runs {
            if path == "-" {
                runs.read_stream(io::stdin(), "<stdin>")?;
            } else {
                runs.read_path(path)?;
            }
        }
        runs.warnings().for_each(|warning| session.console.warn(warning));
        if runs.is_empty() {
            let names = itertools::join(self.runs.iter().map(|path| path.display()), ", ");
            return Err(Error::Invalid(format!("{names}: found no runs")));
        }
        self.view.print(Summary::new(runs)?, session)
    }
}

/// How a summary is shown.
#[derive(Args, Debug)]
#[command(next_help_heading = "Report")]
pub(super) struct ViewArgs {
    /// The form of the report
    #[arg(long, value_enum, default_value = "table")]
    format: FormatArg,

    /// Print one plot as an SVG image instead
    #[arg(long, value_enum, conflicts_with = "format")]
    plot: Option<PlotArg>,

    /// The contender that speed-ups refer to, such as ida/centre [default: the slowest]
    #[arg(long, value_name = "NAME")]
    pub baseline: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum FormatArg {
    /// For a terminal
    Table,
    /// The same table in Markdown
    Markdown,
    /// Every figure, unrounded
    Csv,
    /// One page with the table and all plots
    Html,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum PlotArg {
    /// Instances solved against time
    Solved,
    /// Each contender's times against the baseline's
    Versus,
    /// Nodes against solution depth
    Nodes,
}

impl ViewArgs {
    pub fn print(&self, mut summary: Summary, session: &Session) -> Result<Status> {
        if let Some(name) = &self.baseline {
            summary = summary.with_baseline(name)?;
        }
        let text = match (self.plot, self.format) {
            (Some(PlotArg::Solved), _) => summary.plot(Plot::Solved),
            (Some(PlotArg::Versus), _) => summary.plot(Plot::Versus),
            (Some(PlotArg::Nodes), _) => summary.plot(Plot::Nodes),
            (None, FormatArg::Table) => summary.render_within(screen_width()),
            (None, FormatArg::Markdown) => summary.render(Format::Markdown),
            (None, FormatArg::Csv) => summary.render(Format::Csv),
            (None, FormatArg::Html) => summary.render(Format::Html),
        };
        let has_notes = self.plot.is_none() && self.format != FormatArg::Csv;
        if let Some(missing) = summary.missing().filter(|_| !has_notes) {
            session.console.warn(&missing);
        }
        session.console.print(&text)?;
        Ok(Status::Done)
    }
}

/// Files and pipes have room for any table.
fn screen_width() -> usize {
    ::console::Term::stdout().size_checked().map_or(usize::MAX, |(_, columns)| columns.into())
}
