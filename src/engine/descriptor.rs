//! What an engine declares about itself.

/// What an engine needs and what it promises, as [`Engine::descriptor`](super::Engine::descriptor) gives it.
///
/// A catalog reads it to choose a heuristic and a pruning, to refuse a puzzle that the engine
/// cannot serve, and to list the engine. Name the fields that differ from [`DEFAULT`](Self::DEFAULT):
///
/// ```
/// use deepen::engine::Descriptor;
///
/// const RBFS: Descriptor = Descriptor {
///     about: "recursive best-first search",
///     uses_pruner: true,
///     gives_first_answer: false,
///     ..Descriptor::DEFAULT
/// };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "the properties are independent")]
pub struct Descriptor {
    /// The line that describes the engine in `deepen list`.
    pub about: &'static str,
    /// Starts at 1. Raise it with every change to the engine's node counts or answers, so that
    /// reports keep its new runs apart from stored ones.
    pub revision: u32,
    /// Whether the heuristic matters. If not, no table is built, and a comparison runs the engine once.
    pub uses_heuristic: bool,
    /// Whether the pruner matters. If not, the catalog passes none.
    pub uses_pruner: bool,
    /// Whether it orders states by [`Heuristic::guide`](crate::Heuristic::guide). If so, `auto` gives
    /// it the heuristic that the entry [names for beams](crate::catalog::Entry::for_beams).
    pub uses_guide: bool,
    /// Whether it calls [`Heuristic::estimates_from`](crate::Heuristic::estimates_from). If so, the
    /// catalog gives it only heuristics that are declared [two-way](crate::catalog::Entry::two_way).
    pub needs_front_to_end_heuristic: bool,
    /// Whether it honours [`TieBreak::First`](crate::TieBreak::First).
    pub gives_first_answer: bool,
    /// Whether it is correct, and ends, where [moves may cost 0](crate::Puzzle::has_free_moves). If
    /// not, the catalog refuses it for such a puzzle.
    pub allows_free_moves: bool,
    /// Whether it finds ever better solutions until a limit stops it. The command line then reports
    /// each one. Write such an engine as a [`Driver`](crate::search::Driver) that
    /// [is anytime](crate::search::Driver::is_anytime), so that a stopped search returns its best.
    pub is_anytime: bool,
    /// Whether it stores every state that it expands, and so ends in any space that fits the memory.
    /// If not, `auto` runs a proof of unsolvability beside it.
    pub stores_states: bool,
}

impl Descriptor {
    /// An engine at revision 1 that uses the heuristic and gives the first answer. All else is false.
    pub const DEFAULT: Self = Self {
        about: "added by this program",
        revision: 1,
        uses_heuristic: true,
        uses_pruner: false,
        uses_guide: false,
        needs_front_to_end_heuristic: false,
        gives_first_answer: true,
        allows_free_moves: false,
        is_anytime: false,
        stores_states: false,
    };
}
