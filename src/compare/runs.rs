//! The runs of one experiment, in memory.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::record::{Ending, Record};
use super::referee::{Claim, Referee};
use super::settings::{Machine, Settings};
use super::units::printable;
use crate::{Cost, Error, Result};

/// More contenders than this make no readable report.
pub(super) const MAX_CONTENDERS: usize = 256;

/// The runs of one experiment, checked against each other.
///
/// They come from [`Experiment::run`](super::Experiment::run) or from [files](Self::read), and go
/// into a [`Summary`](super::Summary).
#[derive(Debug, Default)]
pub struct Runs {
    pub(super) identity: Option<Identity>,
    pub(super) contenders: Vec<ContenderInfo>,
    pub(super) timings: Vec<Timing>,
    pub(super) referees: HashMap<u64, Referee>,
    pub(super) machines: BTreeSet<Machine>,
    pub(super) warnings: Vec<String>,
    /// How many runs were seen again and ignored.
    pub(super) duplicates: u64,
    numbers: HashMap<String, usize>,
    /// Instance, contender and repeat.
    seen: HashSet<(u64, usize, u32)>,
    /// The JSON of the last machine, which saves parsing it for each record.
    last_machine: String,
}

/// Which experiment some runs belong to. Records from `solve` have only a puzzle.
#[derive(Clone, Debug)]
pub(super) struct Identity {
    /// Where it was first seen, for messages.
    pub source: String,
    pub puzzle: String,
    pub experiment: Option<String>,
    pub version: Option<String>,
    pub settings: Option<Settings>,
}

/// What the records of one contender have in common.
#[derive(Clone, Debug, Default)]
pub(super) struct ContenderInfo {
    pub name: String,
    /// The engines, heuristics and prunings that it used: several, where `auto` chose.
    pub parts: [BTreeSet<String>; 3],
    pub suboptimality: Option<f64>,
    /// The limits that stopped it.
    pub reasons: BTreeSet<String>,
    /// Seconds of set-up in each process that ran it, by the time at which that started.
    pub setup: BTreeMap<Option<u64>, f64>,
}

/// What a summary needs of one record.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    pub instance: u64,
    pub contender: usize,
    pub ending: Ending,
    pub cost: Cost,
    pub expanded: u64,
    pub generated: u64,
    pub seconds: f64,
    pub peak_bytes: u64,
}

impl Runs {
    /// No runs yet, and none to be accepted but those of `identity`.
    pub(super) fn of(identity: Identity) -> Result<Self> {
        let mut runs = Self::default();
        for name in identity.settings.iter().flat_map(|settings| &settings.contenders) {
            runs.number(name)?;
        }
        Ok(Self { identity: Some(identity), ..runs })
    }

    /// The number of runs.
    pub fn len(&self) -> usize {
        self.timings.len()
    }

    /// Whether there are no runs.
    pub fn is_empty(&self) -> bool {
        self.timings.is_empty()
    }

    /// What was skipped while reading, such as a half-written line.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    pub(super) fn contains(&self, instance: u64, contender: &str, repeat: u32) -> bool {
        let number = self.numbers.get(contender);
        number.is_some_and(|&number| self.seen.contains(&(instance, number, repeat)))
    }

    /// Adds a record from `source`.
    ///
    /// Fails with [`Error::Invalid`] if it does not belong here, and with [`Error::Failed`] if it
    /// contradicts an earlier one.
    pub(super) fn add(&mut self, record: &Record, source: &str) -> Result<()> {
        let name = record.contender();
        if self.identity.is_none() {
            let warnings = std::mem::take(&mut self.warnings);
            *self = Self { warnings, ..Self::of(Identity::new(record, source)?)? };
        }
        if let Some(identity) = &self.identity {
            identity.admit(record, &name)?;
        }
        let contender = self.number(&name)?;
        let verdict = self.referees.entry(record.instance).or_default().hear(contender, record);
        verdict.map_err(|claims| self.disagreement(record, claims))?;
        if !self.seen.insert((record.instance, contender, record.repeat.unwrap_or(1))) {
            self.duplicates += 1;
            return Ok(());
        }
        if let Some(machine) = &record.machine
            && machine.get() != self.last_machine
        {
            self.machines.insert(parse("machine", machine)?);
            machine.get().clone_into(&mut self.last_machine);
        }
        self.contenders[contender].learn(record);
        self.timings.push(Timing::new(record, contender));
        Ok(())
    }

    /// The place of the contender called `name`, which is added if it is new.
    fn number(&mut self, name: &str) -> Result<usize> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        }
        let number = self.contenders.len();
        if number == MAX_CONTENDERS {
            let cause = format!("a comparison has at most {MAX_CONTENDERS} contenders");
            return Err(Error::Invalid(cause));
        }
        self.numbers.insert(name.to_owned(), number);
        self.contenders.push(ContenderInfo { name: name.to_owned(), ..ContenderInfo::default() });
        Ok(number)
    }

    fn disagreement(&self, record: &Record, claims: [Claim; 2]) -> Error {
        let [high, low] = claims
            .map(|claim| format!("{} {}", self.contenders[claim.contender].name, claim.describe()));
        let instance = record.describe_instance();
        Error::Failed(printable(&format!("answers disagree on {instance}: {high}, but {low}")))
    }
}

impl Identity {
    fn new(record: &Record, source: &str) -> Result<Self> {
        Ok(Self {
            source: source.to_owned(),
            puzzle: record.puzzle.clone(),
            experiment: record.experiment.clone(),
            version: record.version.clone(),
            settings: record.settings.as_deref().map(|json| parse("settings", json)).transpose()?,
        })
    }

    /// Checks that `record` is one of this experiment's runs.
    fn admit(&self, record: &Record, contender: &str) -> Result<()> {
        if (&record.experiment, &record.puzzle) != (&self.experiment, &self.puzzle) {
            let differences = self.differences(&Self::new(record, "")?).join(", ");
            return Err(Error::Invalid(printable(&format!(
                "this run belongs to another experiment than {} (they differ in: {differences}); \
                 keep each experiment in files of its own",
                self.source
            ))));
        }
        let Some(settings) = &self.settings else { return Ok(()) };
        let repeat = record.repeat.unwrap_or(1);
        let stranger = if record.instance > settings.instances {
            format!("instance {}", record.instance)
        } else if !(1..=settings.repeats).contains(&repeat) {
            format!("repeat {repeat}")
        } else if !settings.contenders.contains(contender) {
            format!("contender {contender:?}")
        } else {
            return Ok(());
        };
        Err(Error::Invalid(format!("the experiment's settings have no {stranger}")))
    }

    fn differences(&self, other: &Self) -> Vec<String> {
        match (&self.settings, &other.settings) {
            _ if self.puzzle != other.puzzle => {
                vec![format!("puzzle, {:?} against {:?}", other.puzzle, self.puzzle)]
            }
            (Some(ours), Some(theirs)) => {
                let mut names = ours.differences(theirs);
                names.extend((self.version != other.version).then(|| "version".to_owned()));
                names.extend(names.is_empty().then(|| "identifier".to_owned()));
                names
            }
            _ => vec!["origin, as only `compare` records its settings".to_owned()],
        }
    }
}

impl ContenderInfo {
    fn learn(&mut self, record: &Record) {
        let parts = [&record.engine, &record.heuristic, &record.pruning];
        let reason = record.reason.as_ref().map(|reason| (&mut self.reasons, reason));
        for (names, name) in self.parts.iter_mut().zip(parts).chain(reason) {
            if !names.contains(name) {
                names.insert(name.clone());
            }
        }
        if record.suboptimality > self.suboptimality {
            self.suboptimality = record.suboptimality;
        }
        *self.setup.entry(record.started).or_default() += record.setup_seconds;
    }
}

impl Timing {
    fn new(record: &Record, contender: usize) -> Self {
        /// Ratios and logarithms need a time above zero, which a coarse clock may not give.
        const SHORTEST: f64 = 1e-9;
        Self {
            instance: record.instance,
            contender,
            ending: record.outcome,
            cost: record.cost.unwrap_or_default(),
            // The time covers the pass for the first answer, so the work must too.
            expanded: record.expanded.saturating_add(record.tie_break_expanded.unwrap_or(0)),
            generated: record.generated.saturating_add(record.tie_break_generated.unwrap_or(0)),
            seconds: record.seconds.max(SHORTEST),
            peak_bytes: record.peak_bytes,
        }
    }
}

fn parse<T: DeserializeOwned>(field: &str, json: &RawValue) -> Result<T> {
    serde_json::from_str(json.get()).map_err(|error| Error::Invalid(format!("`{field}`: {error}")))
}
