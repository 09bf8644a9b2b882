//! A summary as pictures. Each plot makes a figure of a group, and `drawing` draws any figure.

mod axis;
mod drawing;
mod figure;
mod look;
mod nodes;
mod quality;
mod scope;
mod solved;
mod versus;

use figure::{Captioned, Figure};
use itertools::Itertools;

use super::group::Group;
use crate::compare::store::experiment_runs::Timing;
use crate::compare::{Summary, units};

/// A picture of an experiment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Plot {
    /// Instances solved against time.
    Solved,
    /// Each contender's times against the baseline's, on logarithmic axes.
    Versus,
    /// Nodes generated against the optimal cost.
    Nodes,
    /// Each contender's nodes against the baseline's, on logarithmic axes.
    VersusNodes,
    /// Mean cost against time, a point for each contender.
    Quality,
    /// The best cost so far against time, for anytime engines.
    Anytime,
}

impl Plot {
    /// The notes under the plot, which say what it leaves out.
    fn notes(self, group: &Group) -> Vec<String> {
        let mut sentences = match self {
            Self::Quality | Self::Anytime => scope::means(group),
            Self::Nodes => scope::known_optima(group),
            Self::Solved | Self::Versus | Self::VersusNodes => Vec::new(),
        };
        sentences.extend(group.missing.clone());
        sentences
    }

    /// Its title and its caption.
    pub(super) fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Solved => (
                "Instances solved against time",
                "How many instances each contender solves within a given time for one. Further \
                 left is faster, and higher is more solved.",
            ),
            Self::Versus => (
                "Time, one contender against another",
                "A dot for each instance. Below the diagonal, the contender at the left is the faster. \
                 A cross in a grey margin is a run that was stopped.",
            ),
            Self::Nodes => (
                "Nodes against the optimal cost",
                "The median number of nodes generated, with a bar for the middle half, over the instances \
                 whose optimum is known. A cost is left out where half of a contender's runs were stopped.",
            ),
            Self::VersusNodes => (
                "Nodes, one contender against another",
                "A dot for each instance. Below the diagonal, the contender at the left generates fewer. \
                 A cross in a grey margin is a run that was stopped.",
            ),
            Self::Quality => (
                "Cost against time",
                "Over the instances that all solved. Lower is cheaper, and further left is faster. Grey lines \
                 join the weights or widths of one engine. A level one is the optimum.",
            ),
            Self::Anytime => (
                "The best cost so far against time",
                "The mean over the instances that all solved, from the time when each has a solution. A level \
                 grey line is the optimum.",
            ),
        }
    }

    fn figure(self, group: &Group) -> Figure<'_> {
        let figure = match self {
            Self::Solved => solved::figure(group),
            Self::Versus => versus::figure(group, |run| run.seconds, units::seconds),
            Self::Nodes => nodes::figure(group),
            Self::VersusNodes => versus::figure(group, Timing::nodes, units::count),
            Self::Quality => quality::final_costs(group),
            Self::Anytime => quality::best_so_far(group),
        };
        figure.unwrap_or(Figure::Notice("Nothing to plot."))
    }
}

impl Summary {
    /// `plot` as an SVG image, which can stand alone as a file. Groups are drawn below each other.
    pub fn plot(&self, plot: Plot) -> String {
        let has_headings = self.groups.len() > 1;
        let figures = self.groups.iter().map(|group| {
            let figure = plot.figure(group);
            let is_drawn = !matches!(figure, Figure::Notice(_));
            let notes = if is_drawn { plot.notes(group) } else { Vec::new() };
            Captioned { heading: has_headings.then_some(&*group.label), figure, notes }
        });
        drawing::svg(plot.words().0, &figures.collect_vec())
    }
}
