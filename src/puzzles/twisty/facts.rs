//! What is derived from a definition, in words.

use itertools::Itertools;

use super::puzzle::Twisty;
use super::sets::Set;

impl Twisty {
    /// The puzzle's sets, moves, symmetries and group, as pairs of a name and a value for
    /// [`Entry::facts`](crate::catalog::Entry::facts).
    pub fn facts(&self) -> Vec<(String, String)> {
        let rules = self.rules();
        let set = |Set { name, slots, orientations }: &Set| {
            format!("{} {} × {orientations}", name.escape_debug(), slots.len())
        };
        let order =
            self.group_order().map_or("too large to work out".into(), |it| with_commas(&it));
        let states = if self.states().is_some() {
            "one for each element"
        } else {
            "not counted; see `explore`"
        };
        let facts = [
            ("sets (slots × orientations)", rules.sets.iter().map(set).join(", ")),
            ("moves", self.0.move_names.join(" ")),
            ("symmetries", self.symmetry_group().len().to_string()),
            ("order of the group", order),
            ("states", states.into()),
        ];
        facts.map(|(what, value)| (what.into(), value)).into()
    }
}

fn with_commas(digits: &str) -> String {
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}
