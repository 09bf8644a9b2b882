//! An event for each node, as JSON Lines.

use serde::Serialize;

use super::traced::{Traced, cut_name, round_name};
use crate::search::Solution;
use crate::trace::Step;
use crate::{Cost, UNREACHABLE};

/// The version of the format. Fields may be added without raising it.
const SCHEMA: u32 = 1;

#[derive(Default, Serialize)]
struct Line<'a> {
    schema: u32,
    engine: &'a str,
    event: &'a str,
    #[serde(flatten)]
    node: Option<Node<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<Cost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    round: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heuristic: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Cost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost_scale: Option<Cost>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
}

#[derive(Serialize)]
struct Node<'a> {
    id: usize,
    parent: Option<usize>,
    #[serde(rename = "move")]
    mv: Option<&'a str>,
    state: &'a str,
    g: Cost,
    /// `None` for a dead end.
    h: Option<Cost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cut: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    backward: bool,
}

pub(super) fn render(Traced { answer, recording }: &Traced) -> String {
    let node = |id: usize| {
        let entry = &recording.nodes[id];
        Some(Node {
            id,
            parent: entry.parent,
            mv: recording.moves[id].as_deref(),
            state: &recording.states[entry.reached.state as usize].text,
            g: entry.reached.g,
            h: Some(entry.reached.h).filter(|&h| h != UNREACHABLE),
            cut: entry.cut.map(cut_name),
            backward: entry.is_backward,
        })
    };
    let last = recording.last_before_gap();
    let best = answer.outcome().best().map(Solution::cost);
    let mut text = String::new();
    for (place, step) in recording.steps.iter().enumerate() {
        let line = Line {
            schema: SCHEMA,
            engine: answer.engine(),
            cost_scale: Some(answer.cost_scale()).filter(|&scale| scale > 1),
            truncated: Some(place) == last,
            ..Line::default()
        };
        let line = match *step {
            Step::Bound(round) => Line {
                event: "bound",
                bound: Some(round.bound()),
                round: round_name(round),
                heuristic: Some(answer.heuristic()),
                ..line
            },
            Step::Expand(id) => Line { event: "expand", node: node(id), ..line },
            Step::Generate(id, _) => Line { event: "generate", node: node(id), ..line },
            Step::Solution(cost) => {
                let moves = (Some(cost) == best).then(|| answer.best_moves());
                Line { event: "solution", cost: Some(cost), moves, ..line }
            }
            Step::Start(_) | Step::Cut(..) => continue,
        };
        text += &serde_json::to_string(&line).expect("its keys are strings");
        text.push('\n');
    }
    text
}
