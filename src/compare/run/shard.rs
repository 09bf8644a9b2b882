//! Dividing an experiment among processes.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// One of several parts of an experiment, written `K/N`: the instances K, K + N, K + 2N and so on.
///
/// All contenders run a given instance in the same shard, so their times come from one machine.
///
/// ```
/// use deepen::compare::Shard;
///
/// assert_eq!("2/8".parse::<Shard>()?, Shard::new(2, 8)?);
/// assert!(Shard::new(0, 8).is_err());
/// # Ok::<(), deepen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    pub(super) const WHOLE: Self = Self { number: 1, count: 1 };

    /// Shard `number` of `count`.
    ///
    /// # Errors
    ///
    /// Unless `number` is from 1 to `count`.
    pub fn new(number: u32, count: u32) -> Result<Self> {
        if !(1..=count).contains(&number) {
            let cause = format!("there is no shard {number}/{count}: K/N needs K from 1 to N");
            return Err(Error::Invalid(cause));
        }
        Ok(Self { number, count })
    }

    /// The numbers of its instances, of an experiment's `total`.
    pub(crate) fn instances(self, total: usize) -> impl Iterator<Item = usize> + Clone {
        (self.number as usize..=total).step_by(self.count as usize)
    }

    /// The name of its run file in a folder.
    pub(crate) fn file_name(self) -> String {
        format!("shard-{}-of-{}.jsonl", self.number, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.trim().parse().ok();
        match text.split_once('/').map(|(k, n)| (number(k), number(n))) {
            Some((Some(number), Some(count))) => Self::new(number, count),
            _ => Err(Error::Invalid(format!("found {text:?}, expected a shard such as 2/8"))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
