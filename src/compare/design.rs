//! An experiment with nothing left open, and its identity.

use std::collections::BTreeMap;
use std::fs;
use std::path::{self, Path, PathBuf};

use serde_json::{Value, json};

use super::contenders::Contenders;
use super::reading::run_files;
use super::run_file::RunFile;
use super::runs::Identity;
use super::settings::{Settings, digest};
use super::{Runs, Shard};
use crate::catalog::{Instance, Solver};
use crate::limits::Memory;
use crate::{Error, Result, TieBreak};

/// All runs are held in memory for the summary, at about 200 bytes each.
const MOST_RUNS: u64 = 50_000_000;

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) struct Design {
    pub(super) puzzle: String,
    /// The same for two designs exactly when their runs may be mixed.
    pub(crate) experiment: String,
    pub(super) settings: Settings,
    pub(crate) instances: Vec<Instance>,
    pub(super) contenders: Contenders,
    pub(super) shard: Shard,
    output: Option<PathBuf>,
}

impl Design {
    pub(super) fn new(
        solver: &Solver,
        instances: Vec<Instance>,
        mut contenders: Contenders,
        repeats: u32,
        shard: Shard,
        output: Option<PathBuf>,
    ) -> Result<Self> {
        let Some(first) = instances.first().filter(|_| repeats > 0) else {
            return Err(Error::Invalid(
                "a comparison needs at least one instance and repeat".into(),
            ));
        };
        contenders.drop_unfit(first)?;
        let runs = instances.len() as u128 * contenders.all.len() as u128 * u128::from(repeats);
        if runs > MOST_RUNS.into() {
            return Err(Error::Invalid(format!(
                "that is {runs} runs, and the limit is {MOST_RUNS}"
            )));
        }
        let settings = Settings {
            instances: instances.len() as u64,
            digest: digest(instances.iter().map(Instance::text)),
            repeats,
            contenders: contenders.all.iter().map(|contender| contender.name.clone()).collect(),
            conditions: conditions(solver, &contenders)?,
        };
        let puzzle = solver.name().to_owned();
        let experiment = digest([&puzzle, VERSION, settings.to_json()?.get()]);
        Ok(Self { puzzle, experiment, settings, instances, contenders, shard, output })
    }

    /// The time limit, which may be a default.
    #[cfg(feature = "cli")]
    pub(crate) fn time_limit(&self) -> Option<std::time::Duration> {
        self.contenders.limits.time()
    }

    /// Reads what is already stored, and opens the file for the rest.
    pub(super) fn open_output(&self) -> Result<(Runs, Option<RunFile>)> {
        let mut runs = self.no_runs()?;
        let file = match &self.output {
            None => None,
            Some(folder) if is_folder(folder) => {
                let own = folder.join(self.shard.file_name());
                runs = self.stored(folder, Some(&own))?;
                fs::create_dir_all(folder).map_err(|error| Error::io(folder.display(), error))?;
                Some(RunFile::open(&own, &self.experiment, &mut runs)?)
            }
            Some(path) => Some(RunFile::open(path, &self.experiment, &mut runs)?),
        };
        Ok((runs, file))
    }

    /// The runs in the files of `folder`, if it exists, but for those in the file `except`.
    pub(crate) fn stored(&self, folder: &Path, except: Option<&Path>) -> Result<Runs> {
        let mut runs = self.no_runs()?;
        let files = if folder.exists() { run_files(folder)? } else { Vec::new() };
        for file in files.iter().filter(|&file| Some(file.as_path()) != except) {
            runs.read_path(file)?;
        }
        // A half-written line in another shard's file may well be being written.
        runs.warnings.clear();
        Ok(runs)
    }

    /// The number of runs in `shard`, and how many of those are not among `runs`.
    pub(super) fn progress(&self, shard: Shard, runs: &Runs) -> (u64, u64) {
        let (mut total, mut missing) = (0, 0);
        for instance in shard.instances(self.instances.len()) {
            for contender in &self.contenders.all {
                for repeat in 1..=self.settings.repeats {
                    total += 1;
                    missing += u64::from(!runs.contains(instance as u64, &contender.name, repeat));
                }
            }
        }
        (total, missing)
    }

    /// The numbers of those of `count` shards that have runs which are not among `runs`.
    #[cfg(feature = "cli")]
    pub(crate) fn unfinished_shards(&self, count: u32, runs: &Runs) -> Result<Vec<u32>> {
        let mut numbers = Vec::new();
        for number in 1..=count.min(self.instances.len() as u32) {
            let (_, missing) = self.progress(Shard::new(number, count)?, runs);
            numbers.extend((missing > 0).then_some(number));
        }
        Ok(numbers)
    }

    pub(crate) fn no_runs(&self) -> Result<Runs> {
        Runs::of(Identity {
            source: "the one being run".to_owned(),
            puzzle: self.puzzle.clone(),
            experiment: Some(self.experiment.clone()),
            version: Some(VERSION.to_owned()),
            settings: Some(self.settings.clone()),
        })
    }
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(path::is_separator)
}

fn conditions(solver: &Solver, contenders: &Contenders) -> Result<BTreeMap<String, Value>> {
    let (options, limits) = (solver.options(), &contenders.limits);
    let read = |file: &Path| fs::read(file).map_err(|error| Error::io(file.display(), error));
    let rules = options.file().map(read).transpose()?;
    // The default budget differs between machines, whose shards must still add up.
    let memory = Some(limits.memory()).filter(|memory| !memory.is_default());
    let conditions = [
        ("rules", json!(rules.map(|rules| digest([rules])))),
        ("time_limit", json!(limits.time().map(|time| time.as_secs_f64()))),
        ("node_limit", json!(limits.nodes())),
        ("depth_limit", json!(limits.depth())),
        ("memory_limit", json!(memory.map(Memory::limit))),
        ("threads", json!(limits.cores().total())),
        ("tie_break", json!(if contenders.tie_break == TieBreak::First { "first" } else { "any" })),
    ];
    let given = conditions.into_iter().filter(|(_, value)| !value.is_null());
    // The dashes keep a puzzle's own options apart from the other settings.
    let option = |(name, value): (&str, &str)| match name {
        "size" | "goal" => (name.to_owned(), json!(value)),
        _ => (format!("--{name}"), json!(value)),
    };
    Ok(given
        .map(|(name, value)| (name.to_owned(), value))
        .chain(options.iter().map(option))
        .collect())
}
