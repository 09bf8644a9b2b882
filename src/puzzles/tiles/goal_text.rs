//! The goal as text: in `--goal`, or in a file's line `# goal: NAME`.

use itertools::Itertools;

use super::frame::Frame;
use super::goal::Goal;
use crate::notation::text::quote;
use crate::notation::{Misread, OptionLine, Options};
use crate::{Error, Result};

pub(super) const OPTION: &str = "goal";
const DEFAULT: &str = "blank-first";

/// A board does not say which goal it has, and a wrong guess gives a plausible wrong answer.
const QUESTION: &str = "\
a board does not say what its goal is: give --goal, or put a line such as `# goal: blank-last` above the boards

    --goal blank-last           --goal blank-first
    1 2 3                       . 1 2
    4 5 6                       3 4 5
    7 8 .                       6 7 8
    the toy, contest judges,    research papers such as Korf's,
    Princeton's course          Russell and Norvig's textbook

The goal can also be `snail`, or a board such as 1,2,3,8,0,4,7,6,5.";

/// For boards of at most `most` cells.
impl Frame {
    /// The frame that `--size` and `--goal` ask for.
    pub(crate) fn from_options(options: &Options, most: usize) -> Result<Self> {
        let sides = options.size().map(parse_sides).transpose()?;
        let goal = options.goal().unwrap_or(DEFAULT);
        Ok(Self { is_goal_given: options.goal().is_some(), ..Self::parse(goal, sides, most)? })
    }

    /// How a file states the goal. The command line needs that line unless `options` give the goal.
    pub(super) fn goal_line(&self, options: &Options) -> OptionLine {
        let line = OptionLine::new(OPTION, self.goal_text()).with_default(DEFAULT);
        if options.goal().is_some() { line } else { line.required(QUESTION) }
    }

    /// The frame of a board whose file states its `goal`, or `None` if that changes nothing. The
    /// board's size is that of `sized`, or else this one's.
    pub(super) fn with_stated_goal(
        &self,
        sized: Option<&Self>,
        goal: &str,
        most: usize,
    ) -> Result<Option<Self>, Misread> {
        let sized = sized.unwrap_or(self);
        if sized.convention.is_some() && sized.convention == Goal::named(goal) {
            return Ok(None);
        }
        let stated = Self::parse(goal, Some((sized.rows, sized.columns)), most)
            .map_err(|why| Misread::of_option(OPTION, why.to_string()))?;
        if self.is_goal_given && stated != *sized {
            let (stated, given) = (quote(goal), self.goal_text());
            let cause = format!("it is {stated} and --goal is `{given}`");
            return Err(Misread::of_option(OPTION, cause));
        }
        Ok(Some(Self { writes_size: sized.writes_size, ..stated }))
    }

    /// The goal's name if it has one, and otherwise its tiles.
    fn goal_text(&self) -> String {
        let is_goal = |goal: Goal| goal.tiles(self.rows, self.columns) == self.goal();
        let named = Goal::NAMED.into_iter().find(|&(_, goal)| is_goal(goal));
        named.map_or_else(|| self.goal().iter().join(","), |(name, _)| name.into())
    }

    /// `goal` is a name or a board. Without `sides`, a name gets a 4×4 frame and a board must be square.
    fn parse(goal: &str, sides: Option<(usize, usize)>, most: usize) -> Result<Self> {
        if let Some(named) = Goal::named(goal) {
            let (rows, columns) = sides.unwrap_or((4, 4));
            return Self::new(rows, columns, named, most);
        }
        if !goal.contains(|c: char| c.is_ascii_digit()) {
            let names = Goal::NAMED.map(|(name, _)| name).join(", ");
            let cause = format!("there is no goal {goal:?}; expected one of {names}, a board");
            return Err(Error::Invalid(cause));
        }
        let invalid = |cause: String| Error::Invalid(format!("the goal {goal:?}: {cause}"));
        let tiles = Self::parse_tiles(&goal.replace('/', " ")).map_err(|error| match error {
            Error::Input { cause, .. } => invalid(cause),
            other => other,
        })?;
        let root = tiles.len().isqrt();
        if sides.is_none() && root * root != tiles.len() {
            return Err(invalid(format!("{} tiles make no square; give --size", tiles.len())));
        }
        let (rows, columns) = sides.unwrap_or((root, root));
        Self::with_goal(rows, columns, &tiles, most).map_err(|error| invalid(error.to_string()))
    }
}

fn parse_sides(size: &str) -> Result<(usize, usize)> {
    let sides = size.split_once(['x', 'X', '×']);
    let sides = sides.and_then(|(rows, columns)| rows.parse().ok().zip(columns.parse().ok()));
    sides.ok_or_else(|| {
        Error::Invalid(format!("found the size {size:?}, expected ROWSxCOLUMNS, as in 3x4"))
    })
}
