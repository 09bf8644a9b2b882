//! Seeded random rule files, and a plain interpreter that says what they mean.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use deepen::Cost;
use deepen::puzzle::Rng;
use itertools::Itertools;

/// The names of a state's values.
pub type Values = Vec<&'static str>;

const DOMAINS: [(&str, &[&str]); 4] = [
    ("2", &["0", "1"]),
    ("3", &["0", "1", "2"]),
    ("3N", &["1", "2", "3"]),
    ("hue", &["Red", "Tan", "Sky", "Ash"]),
];

/// The names of variables, for each domain.
const VARIABLES: [[&str; 3]; 4] =
    [["a", "b", "c"], ["d", "e", "f"], ["g", "h", "m"], ["j", "k", "n"]];

struct Rule {
    left: Values,
    right: Values,
    label: Option<String>,
    cost: Cost,
}

/// A few variables that matter, scattered among others that have only one value.
pub struct Model {
    /// For each variable that matters, its index in `DOMAINS` and its position.
    variables: Vec<(usize, usize)>,
    width: usize,
    rules: Vec<Rule>,
    goals: Vec<Values>,
}

pub struct Successor {
    pub name: String,
    pub cost: Cost,
    pub state: Values,
}

impl Model {
    /// A file of `width` variables.
    pub fn random(width: usize, rng: &mut Rng) -> Self {
        let mut positions = (0..width).collect_vec();
        rng.shuffle(&mut positions);
        let count = 3 + rng.below(3);
        let domains = [rng.below(4), rng.below(3)];
        let positions = positions.into_iter().take(count).sorted();
        let variables = positions.map(|at| (domains[rng.below(2)], at)).collect();
        let mut model = Self { variables, width, rules: Vec::new(), goals: Vec::new() };
        // Over 64 rules fill more than one block of the matcher.
        let rules = if rng.below(8) == 0 { 70 } else { 2 + rng.below(10) };
        let dearest = [1, 1, 4, 1_000_000][rng.below(4)];
        for number in 0..rules {
            let left = model.random_row(rng);
            let right =
                if rng.below(2) == 0 { model.random_row(rng) } else { model.swapped(&left, rng) };
            let label = (rng.below(2) == 0).then(|| format!("Rule_{number}"));
            model.rules.push(Rule { left, right, label, cost: 1 + rng.below(dearest) as Cost });
        }
        for _ in 0..=rng.below(2) {
            let whole = model.states().swap_remove(rng.below(8));
            let goal = if rng.below(2) == 0 { whole } else { model.random_row(rng) };
            model.goals.push(goal);
        }
        model
    }

    fn random_row(&self, rng: &mut Rng) -> Values {
        let token = |&(domain, _): &(usize, usize)| {
            let choices = [&["-"], DOMAINS[domain].1, &VARIABLES[domain]][rng.below(3)];
            choices[rng.below(choices.len())]
        };
        self.variables.iter().map(token).collect()
    }

    /// `row` with some tokens exchanged within their domains, as in a permutation puzzle.
    fn swapped(&self, row: &Values, rng: &mut Rng) -> Values {
        let mut row = row.clone();
        for _ in 0..4 {
            let (a, b) = (rng.below(row.len()), rng.below(row.len()));
            if self.variables[a].0 == self.variables[b].0 {
                row.swap(a, b);
            }
        }
        row
    }

    pub fn text(&self) -> String {
        let domains = self.variables.iter().map(|&(domain, _)| DOMAINS[domain].0).collect();
        let mut text = format!("DOMAIN hue 4 Red Tan Sky Ash\n{}\n", self.width);
        writeln!(text, "{}", self.padded(&domains, "1")).unwrap();
        for Rule { left, right, label, cost } in &self.rules {
            let label = label.as_ref().map_or(String::new(), |label| format!("LABEL {label}"));
            let (left, right) = (self.padded(left, "-"), self.padded(right, "-").to_uppercase());
            writeln!(text, "{left} => {right} {label} COST {cost}").unwrap();
        }
        for goal in &self.goals {
            writeln!(text, "GOAL {}", self.padded(goal, "-")).unwrap();
        }
        text
    }

    /// Comments that state some patterns.
    pub fn random_patterns(&self, rng: &mut Rng) -> String {
        let mut text = String::new();
        for _ in 0..=rng.below(4) {
            let mut kept = self.variables.clone();
            rng.shuffle(&mut kept);
            kept.truncate(1 + rng.below(kept.len()));
            let kind = ["sum", "sum", "max"][rng.below(3)];
            let numbers = kept.iter().map(|(_, at)| at + 1).join(" ");
            let values = kept.iter().map(|&(domain, _)| DOMAINS[domain].1);
            let values = values.map(|values| values[rng.below(values.len())]).take(2).join(" ");
            let values = [format!("values {values}"), String::new()];
            writeln!(text, "#@pdb {kind} variables {numbers} {}", values[rng.below(2)]).unwrap();
        }
        text
    }

    pub fn instance(&self, state: &Values) -> String {
        self.padded(state, "0")
    }

    fn padded(&self, row: &Values, filler: &'static str) -> String {
        let mut tokens = vec![filler; self.width];
        for (&(_, at), token) in self.variables.iter().zip(row) {
            tokens[at] = token;
        }
        tokens.join(" ")
    }

    fn values(&self, variable: usize) -> &'static [&'static str] {
        DOMAINS[self.variables[variable].0].1
    }

    pub fn states(&self) -> Vec<Values> {
        let values = (0..self.variables.len()).map(|at| self.values(at).iter().copied());
        values.multi_cartesian_product().collect()
    }

    /// The values of the variables of `pattern`, if `state` matches it.
    fn bind(
        &self,
        pattern: &Values,
        state: &Values,
    ) -> Option<BTreeMap<&'static str, &'static str>> {
        let mut bound = BTreeMap::new();
        for (at, (&token, &value)) in pattern.iter().zip(state).enumerate() {
            let is_value = self.values(at).contains(&token);
            if token != "-"
                && value != if is_value { token } else { *bound.entry(token).or_insert(value) }
            {
                return None;
            }
        }
        Some(bound)
    }

    pub fn is_goal(&self, state: &Values) -> bool {
        self.goals.iter().any(|goal| self.bind(goal, state).is_some())
    }

    /// In move order.
    pub fn successors(&self, state: &Values) -> Vec<Successor> {
        let mut successors = Vec::new();
        for (number, rule) in (1..).zip(&self.rules) {
            let Some(mut bound) = self.bind(&rule.left, state) else { continue };
            let is_free = |&(at, token): &(usize, &str)| {
                token != "-" && !self.values(at).contains(&token) && !bound.contains_key(token)
            };
            let free = rule.right.iter().copied().enumerate().filter(is_free);
            let free = free.unique_by(|&(_, token)| token).collect_vec();
            let choices = free.iter().map(|&(at, _)| self.values(at).iter().copied());
            for chosen in choices.multi_cartesian_product() {
                bound.extend(free.iter().map(|&(_, token)| token).zip(chosen.iter().copied()));
                let value = |(&token, &old)| match token {
                    "-" => old,
                    _ => bound.get(token).copied().unwrap_or(token),
                };
                let mut name = rule.label.clone().unwrap_or(number.to_string());
                if !chosen.is_empty() {
                    name = format!("{name}({})", chosen.join(","));
                }
                let state = rule.right.iter().zip(state).map(value).collect();
                successors.push(Successor { name, cost: rule.cost, state });
            }
        }
        successors
    }

    /// The distance of each state that can reach a goal, by relaxing moves until nothing changes.
    pub fn distances(&self) -> HashMap<Values, Cost> {
        let states = self.states();
        let goals = states.iter().filter(|state| self.is_goal(state));
        let mut distances: HashMap<_, _> = goals.map(|goal| (goal.clone(), 0)).collect();
        let successors = states.iter().map(|state| self.successors(state)).collect_vec();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (state, successors) in states.iter().zip(&successors) {
                let through = |next: &Successor| Some(next.cost + distances.get(&next.state)?);
                if let Some(best) = successors.iter().filter_map(through).min()
                    && distances.get(state).is_none_or(|&known| best < known)
                {
                    distances.insert(state.clone(), best);
                    changed = true;
                }
            }
        }
        distances
    }

    /// The names of the moves of the first cheapest solution.
    pub fn first_answer(&self, start: &Values, distances: &HashMap<Values, Cost>) -> Vec<String> {
        let (mut state, mut names) = (start.clone(), Vec::new());
        while distances[&state] > 0 {
            let is_cheapest = |next: &Successor| {
                distances.get(&next.state).is_some_and(|rest| next.cost + rest == distances[&state])
            };
            let next = self.successors(&state).into_iter().find(is_cheapest).unwrap();
            names.push(next.name);
            state = next.state;
        }
        names
    }
}
