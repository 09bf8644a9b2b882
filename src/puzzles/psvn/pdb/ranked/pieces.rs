//! A rule file seen as distinct pieces on cells, if that is what it is.

use itertools::Itertools;

use crate::pdb::pieces::{MOST_CELLS, PieceGroup, PieceMove, PieceRules};
use crate::puzzles::psvn::MAX_VALUES;
use crate::puzzles::psvn::file::RuleFile;
use crate::puzzles::psvn::rule::Rule;

/// The number of every value that is no piece.
pub(super) const NO_PIECE: u8 = MOST_CELLS as u8 - 1;

/// Every rule costs 1, only moves values about, and tests at most for one value, the blank. Every goal
/// names the same values, each once. The cells are the variables that some rule changes.
pub(in crate::puzzles::psvn::pdb) struct Pieces {
    pub(super) rules: PieceRules,
    /// For each cell, its variable.
    pub(super) variables: Vec<u8>,
    /// For each piece, its value, and the other way.
    pub(super) values: Vec<u8>,
    pub(super) of_value: [u8; MAX_VALUES],
    /// How many pieces there are but for the blank, which is the last.
    pub(super) count: usize,
    /// For each goal, the cell of each piece. A blank that may be anywhere makes a goal of each place.
    pub(super) goals: Vec<Vec<u8>>,
    /// What every goal asks of the variables that no rule changes.
    pub(super) fixed: Vec<(u8, u8)>,
    /// Whether the goals leave no cell open.
    pub(super) has_whole_goals: bool,
    /// Whether each move is undone by another.
    pub(super) is_reversible: bool,
}

impl Pieces {
    pub fn of(file: &RuleFile) -> Option<Self> {
        const MOST_RULES: usize = 1 << 10;
        if file.moves.len().max(file.goals.len()) > MOST_RULES
            || file.costs.iter().any(|&cost| cost != 1)
        {
            return None;
        }
        let variables = file
            .moves
            .iter()
            .flat_map(Rule::writes)
            .map(|(at, _)| at)
            .sorted_unstable()
            .dedup()
            .collect_vec();
        let blank = file
            .moves
            .iter()
            .flat_map(Rule::tests)
            .map(|(_, term)| term)
            .dedup()
            .at_most_one()
            .ok()?;
        let blank = blank.map_or(Some(None), |term| term.value().map(Some))?;
        let domain = &file.domains[usize::from(*variables.first()?)];
        let is_alike = |&at: &u8| file.domains[usize::from(at)].is_same(domain);
        if variables.len() >= MOST_CELLS || !variables.iter().all(is_alike) {
            return None;
        }
        let mut moves: Vec<_> =
            file.moves.iter().map(|rule| carry(rule, &variables)).collect::<Option<_>>()?;
        assign_payers(&mut moves, variables.len());

        let in_cells = |goal: &Rule| {
            variables.iter().map(|&at| goal.left()[usize::from(at)].value()).collect_vec()
        };
        let named =
            in_cells(&file.goals[0]).into_iter().flatten().filter(|&value| Some(value) != blank);
        let values = named.chain(blank).collect_vec();
        let count = values.len() - usize::from(blank.is_some());
        if count == 0 || values.len() > variables.len() || !values.iter().all_unique() {
            return None;
        }
        let mut of_value = [NO_PIECE; MAX_VALUES];
        values.iter().zip(0..).for_each(|(&value, piece)| of_value[usize::from(value)] = piece);
        let mut goals = Vec::new();
        for goal in &file.goals {
            let cells = in_cells(goal);
            let cells_with =
                |value| cells.iter().positions(move |&own| own == value).map(|cell| cell as u8);
            let places = values.iter().map(|&value| match cells_with(Some(value)).at_most_one() {
                Ok(None) if Some(value) == blank => Some(cells_with(None).collect()),
                found => Some(vec![found.ok()??]),
            });
            let before = goals.len();
            goals.extend(places.collect::<Option<Vec<_>>>()?.into_iter().multi_cartesian_product());
            let is_piece = |&value: &u8| of_value[usize::from(value)] != NO_PIECE;
            (goals.len() > before && cells.iter().flatten().all(is_piece)).then_some(())?;
        }
        let fixed = |goal: &Rule| {
            let tests = goal.tests().filter(|(at, _)| !variables.contains(at));
            tests.map(|(at, term)| Some((at, term.value()?))).collect::<Option<Vec<_>>>()
        };
        let fixed = file.goals.iter().map(fixed).all_equal_value().ok()??;
        let has_whole_goals =
            file.goals.iter().all(|goal| in_cells(goal).iter().all(Option::is_some));
        let is_reversible = is_reversible(&moves);
        let rules = PieceRules { cells: variables.len(), has_blank: blank.is_some(), moves };
        Some(Self {
            rules,
            variables,
            values,
            of_value,
            count,
            goals,
            fixed,
            has_whole_goals,
            is_reversible,
        })
    }

    /// The group of these `pieces`.
    pub(super) fn group(&self, pieces: &[u8], is_additive: bool) -> PieceGroup<'_> {
        let goal = |cells: &Vec<u8>| {
            let homes = pieces.iter().map(|&piece| cells[usize::from(piece)]).collect();
            (homes, cells.get(self.count).copied().unwrap_or(0))
        };
        PieceGroup {
            rules: &self.rules,
            goals: self.goals.iter().map(goal).unique().collect(),
            is_additive,
        }
    }

    /// Whether the moves are a group's, so that a state is as far from the goal as its inverse is.
    pub(super) fn has_inverses(&self) -> bool {
        self.is_reversible && !self.rules.has_blank && self.has_whole_goals && self.goals.len() == 1
    }
}

/// What `rule` does, if it permutes the cells.
fn carry(rule: &Rule, variables: &[u8]) -> Option<PieceMove> {
    let cell = |variable: u8| variables.binary_search(&variable).ok().map(|cell| cell as u8);
    let blank =
        rule.tests().at_most_one().ok()?.map_or(Some(None), |(at, _)| cell(at).map(Some))?;
    let target = |&variable: &u8| {
        let held = rule.left()[usize::from(variable)];
        cell(rule.right().iter().positions(|&term| term == held).exactly_one().ok()? as u8)
    };
    Some(PieceMove {
        targets: variables.iter().map(target).collect::<Option<_>>()?,
        blank,
        payer: 0,
    })
}

/// A cell that most moves change keeps the groups' bills apart best, as the top one does for pancakes.
fn assign_payers(moves: &mut [PieceMove], cells: usize) {
    let changes = |cell: usize| moves.iter().filter(|mv| mv.moved_cells() >> cell & 1 == 1).count();
    let by_changes =
        (0..cells as u8).sorted_by_cached_key(|&cell| !changes(cell.into())).collect_vec();
    for mv in moves {
        let may_pay = |&cell: &u8| mv.moved_cells() >> cell & 1 == 1 && Some(cell) != mv.blank;
        mv.payer = by_changes.iter().copied().find(may_pay).unwrap_or(0);
    }
}

fn is_reversible(moves: &[PieceMove]) -> bool {
    let all: foldhash::HashSet<_> = moves.iter().map(|mv| (&mv.targets, mv.blank)).collect();
    moves.iter().all(|PieceMove { targets, blank, .. }| {
        let sources = (0..targets.len() as u8).sorted_by_key(|&cell| targets[usize::from(cell)]);
        all.contains(&(&sources.collect_vec(), blank.map(|cell| targets[usize::from(cell)])))
    })
}
