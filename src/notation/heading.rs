//! A count or a size on a line of its own, above an instance.
//!
//! Such a line may also be the first value of an instance that is written over several lines. So
//! the lines are held back and read both ways, until one reading makes an instance.

use itertools::chain;

use super::alphabet::characters;
use super::cells::Cells;
use super::digit_runs::LOST_ZEROS;
use super::fault::Fault;
use super::gather::Gatherer;
use super::layout::Layout;
use super::text::quote;
use super::words::Sides;

/// A count, and then a size.
const MOST_LINES: usize = 2;

/// The number of a line such as `3` or `3:`, or the two of `3 4` or `3x4`.
pub(super) fn numbers(layout: &Layout, cells: &Cells) -> Option<Vec<u64>> {
    const LONGEST: usize = 8;
    if cells.words.text().len() > LONGEST {
        return None;
    }
    let parts = cells.words.text().trim_end_matches(['.', ':']).split([' ', 'x', 'X', '×']);
    let parts = parts.filter(|part| !part.is_empty());
    let numbers: Vec<u64> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let is_lone = numbers.len() == 1 && !cells.words.text().contains(['x', 'X', '×']);
    (is_lone || numbers.len() == 2 && layout.rectangles).then_some(numbers)
}

/// The lines from a possible heading on.
pub(super) struct Lookahead {
    /// Blank ones too, but never two in a row.
    lines: Vec<Cells>,
    /// The first reading treats every line as values. Each later one skips at least as many lines as the one before.
    readings: Vec<Reading>,
    /// The numbers of the last line, while all lines could be headings.
    last_heading: Option<Vec<u64>>,
    is_below_instance: bool,
}

/// One way to read the lines.
struct Reading {
    skipped: usize,
    sides: Option<Sides>,
    gatherer: Gatherer,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Open,
    Whole,
    Broken,
}

/// What the lines turned out to be.
pub(super) struct Decision {
    pub headings: Vec<Cells>,
    /// The rectangle that they announce, if the layout's counts do not tell it.
    pub sides: Option<Sides>,
    pub rest: Vec<Cells>,
}

impl Lookahead {
    /// `gatherer` is between instances.
    pub fn new(gatherer: &Gatherer) -> Self {
        let is_below_instance = gatherer.has_begun();
        let (gatherer, state) = (gatherer.clone(), State::Open);
        let as_values = Reading { skipped: 0, sides: None, gatherer, state };
        Self { lines: Vec::new(), readings: vec![as_values], last_heading: None, is_below_instance }
    }

    /// Whether every line so far could be a heading.
    pub fn has_only_headings(&self) -> bool {
        self.last_heading.is_some()
    }

    /// Takes in a line, and returns whether the reading can now be chosen.
    pub fn take(&mut self, cells: &Cells, gatherer: &Gatherer) -> bool {
        if cells.is_empty() && self.lines.last().is_some_and(Cells::is_empty) {
            return false;
        }
        if !cells.is_empty() {
            let is_first = self.lines.is_empty();
            if let Some(above) = self.last_heading.take() {
                self.add_readings(&above, gatherer);
                let may_be_heading = self.written().count() < MOST_LINES;
                self.last_heading = numbers(&gatherer.layout, cells).filter(|_| may_be_heading);
            } else if is_first {
                self.last_heading = numbers(&gatherer.layout, cells);
            }
        }
        self.lines.push(cells.clone());
        for reading in self.readings.iter_mut().filter(|reading| reading.state == State::Open) {
            let is_read = reading.gatherer.take(cells).is_ok();
            reading.judge(is_read);
        }
        self.best().map_or(!self.has_only_headings(), |best| best.state == State::Whole)
    }

    /// The reading to go on with, once that is settled or the input has ended. It is an error if a
    /// line can mean two things.
    pub fn decide(mut self) -> Result<Decision, Fault> {
        if self.best().is_some_and(|best| best.state == State::Open) {
            for reading in self.readings.iter_mut().filter(|reading| reading.state == State::Open) {
                let is_whole = reading.gatherer.finish().is_ok() && reading.gatherer.is_complete();
                reading.judge(is_whole);
            }
        }
        // If none makes an instance, the likeliest gives the error.
        let mut plain = self.readings.iter().filter(|reading| reading.sides.is_none());
        let likeliest = if self.is_narrow() { plain.next() } else { plain.next_back() };
        let chosen = self.best().or(likeliest).unwrap_or(&self.readings[0]);
        let (skipped, sides) = (chosen.skipped, chosen.sides);
        if chosen.state == State::Whole {
            self.refuse_damaged_instance(chosen)?;
            self.refuse_count_as_value(chosen)?;
        }
        let rest = self.lines.split_off(skipped);
        self.lines.retain(|line| !line.is_empty());
        Ok(Decision { headings: self.lines, sides, rest })
    }

    /// A line is not skipped if it could be an instance that lost a value, or its leading zeros.
    fn refuse_damaged_instance(&self, chosen: &Reading) -> Result<(), Fault> {
        let (layout, size) = (&chosen.gatherer.layout, chosen.gatherer.words.len());
        let may_lose_zeros = chosen.gatherer.is_one_word() && layout.may_lose_zeros();
        let could_be_instance = |cells: &&Cells| {
            let digits = cells.words.text();
            cells.len() == 1
                && characters(digits).all(|digit| layout.alphabet.contains(digit))
                && (digits.len() + 1 >= size || may_lose_zeros)
        };
        let Some(cells) = self.lines[..chosen.skipped].iter().find(could_be_instance) else {
            return Ok(());
        };
        let (line, text) = (cells.line, quote(cells.first()));
        let (noun, values) = (&layout.instance_noun, &layout.value_noun);
        let zeros = if layout.alphabet.contains("0") { LOST_ZEROS } else { "" };
        let remedy = if self.is_below_instance {
            "remove this line".into()
        } else {
            format!("give --skip-lines {line}")
        };
        let cause = format!(
            "found {text}, which is too short for one {noun}{zeros}: \
             write all {size} {values}s, or if it is a count, {remedy}"
        );
        Err(Fault { line, cause })
    }

    /// A lone number that fits in as a first value could also be a count, above an instance that lacks it.
    fn refuse_count_as_value(&self, chosen: &Reading) -> Result<(), Fault> {
        let (layout, rest) = (&chosen.gatherer.layout, &self.lines[chosen.skipped..]);
        if !self.prefers_headings() || rest[0].len() > 1 || rest.iter().all(|line| line.len() <= 1)
        {
            return Ok(());
        }
        let (text, noun, value) =
            (quote(rest[0].first()), &layout.instance_noun, &layout.value_noun);
        let cause = format!(
            "cannot tell whether {text} is a count or the first {value}: \
             join it to the next line, or add the {value} that the {noun} below lacks"
        );
        Err(Fault { line: rest[0].line, cause })
    }

    /// Adds the readings that skip all lines so far, the last of which has these `numbers`.
    fn add_readings(&mut self, numbers: &[u64], gatherer: &Gatherer) {
        let layout = &gatherer.layout;
        let side = |number: u64| usize::try_from(number).unwrap_or(usize::MAX);
        let candidates = match *numbers {
            [one, other] => vec![(side(one), side(other)), (side(other), side(one))],
            _ => vec![(side(numbers[0]), side(numbers[0]))],
        };
        let sides = candidates.into_iter().map(|(rows, columns)| Sides { rows, columns });
        // A lone 2 may be a count, and `2 3` a count and a side. Then the larger board is likelier.
        let may_go_on = |sides: &Sides| {
            sides.rows == sides.columns || layout.counts().contains(&sides.columns.pow(2))
        };
        let (unlikely, likely): (Vec<_>, Vec<_>) =
            sides.filter(|&sides| layout.can_announce(sides)).partition(may_go_on);
        for sides in chain!(unlikely.into_iter().map(Some), [None], likely.into_iter().map(Some)) {
            let mut gatherer = gatherer.clone();
            gatherer.announce(sides);
            let skipped = self.lines.len();
            self.readings.push(Reading { skipped, sides, gatherer, state: State::Open });
        }
    }

    /// The preferred reading of those that may be right.
    fn best(&self) -> Option<&Reading> {
        // Skipping a line and borrowing one from the next instance proves nothing.
        let whole = || self.readings.iter().filter(|reading| reading.state == State::Whole);
        let is_shifted = |reading: &Reading| {
            let size = reading.gatherer.words.len();
            reading.state == State::Whole
                && whole().any(|it| it.skipped < reading.skipped && it.gatherer.words.len() >= size)
        };
        let mut sound =
            self.readings.iter().filter(|it| it.state != State::Broken && !is_shifted(it));
        if self.prefers_headings() { sound.next_back() } else { sound.next() }
    }

    /// Only where values are a permutation can a whole instance be the start of a larger one.
    fn prefers_headings(&self) -> bool {
        self.readings[0].gatherer.layout.permutation && !self.is_narrow()
    }

    /// Whether the lines are no wider than headings, as when each value has its own.
    fn is_narrow(&self) -> bool {
        let widest = self.lines[0].len();
        self.written().take(MOST_LINES + 1).all(|line| line.len() <= widest)
    }

    fn written(&self) -> impl Iterator<Item = &Cells> {
        self.lines.iter().filter(|line| !line.is_empty())
    }
}

impl Reading {
    fn judge(&mut self, is_read: bool) {
        let Gatherer { layout, words, .. } = &self.gatherer;
        self.state = match self.gatherer.is_complete() {
            _ if !is_read || self.sides.is_some() && words.sides.is_none() => State::Broken,
            true if !layout.permutation || layout.is_permutation(words) => State::Whole,
            false if !layout.permutation || !words.has_repeat() => State::Open,
            _ => State::Broken,
        };
    }
}
