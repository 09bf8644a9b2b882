//! Move sequences as cubers write them: `R U2 F'`, `(R U)3`, `[R, U]` and `[F: R U]`.

use super::names::{Names, PAUSES, Power, amount, ends_word, plain};
use super::permutation::Permutation;
use crate::notation::text::{is_digits, is_space, quote};

const DEEPEST_NESTING: usize = 64;
const QUOTES: [char; 3] = ['"', '“', '”'];
/// The WCA once wrote a rotation as a face in small letters and square brackets. Each has its axis.
const FACES: [(char, &str, i64); 6] =
    [('r', "x", 1), ('u', "y", 1), ('f', "z", 1), ('l', "x", -1), ('d', "y", -1), ('b', "z", -1)];

/// Who wrote a sequence.
#[derive(Clone, Copy, Debug)]
pub(super) enum Dialect {
    /// Every word in a definition is a move.
    Definition,
    /// People also write `(R U) x6`, `[r]` and a closing `(18f)`. The order of the move `x`, if there is one,
    /// tells which of its powers they could mean.
    Scramble { order_of_x: Option<i64> },
}

/// A sequence in postfix form.
#[derive(Debug)]
pub(super) struct Algorithm(Vec<Operation>);

#[derive(Clone, Copy, Debug)]
enum Operation {
    /// Begins a sequence.
    Open,
    /// Appends a move to it.
    Move(Power),
    /// Appends a power of it to the one before.
    Close(i64),
    /// Each makes one of the last two.
    Commutator,
    Conjugate,
}

impl Algorithm {
    /// Reads `text`. An error has the offset of its line, from 0.
    pub fn parse(text: &str, names: &Names, dialect: Dialect) -> Result<Self, (usize, String)> {
        let text = plain(text);
        if let Some(line) = text.lines().position(|line| line.matches(QUOTES).count() % 2 == 1) {
            return Err((line, "found a lone quotation mark; a prime is written '".into()));
        }
        let text = without_length(&text, names).map_err(|cause| (0, cause))?;
        if text.contains(PAUSES) && text.chars().all(|it| is_space(it) || PAUSES.contains(&it)) {
            return Err((0, "found only dots, and no move; write () for no moves".into()));
        }
        let mut parser = Parser { rest: text, names, dialect, operations: Vec::new() };
        let ending = parser.sequence(0, "").and_then(|ending| match ending {
            None => Ok(()),
            Some(mark) => Err(format!("found `{mark}` without an opening bracket")),
        });
        let line = || text[..text.len() - parser.rest.len()].matches('\n').count();
        ending.map_err(|cause| (line(), cause))?;
        Ok(Self(parser.operations))
    }

    /// The moves that it names.
    pub fn moves(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter_map(|operation| match *operation {
            Operation::Move((mv, _)) => Some(mv),
            _ => None,
        })
    }

    /// If it is one conjugate `[A: B]`, the moves of `A`.
    pub fn setup_moves(&self) -> impl Iterator<Item = usize> {
        let inner = match &self.0[..] {
            [Operation::Open, inner @ .., Operation::Conjugate, Operation::Close(_)] => inner,
            _ => &[],
        };
        inner.iter().map_while(|operation| match *operation {
            Operation::Move((mv, _)) => Some(mv),
            _ => None,
        })
    }

    /// What it does, if each name does what `moves` says, on this many `points`.
    pub fn effect(&self, moves: &[Permutation], points: usize) -> Permutation {
        let (mut outer, mut inner) = (Vec::new(), Permutation::identity(points));
        for &operation in &self.0 {
            let mut first = || -> Permutation { outer.pop().expect("brackets were matched") };
            inner = match operation {
                Operation::Move((mv, amount)) => inner.then(&moves[mv].power(amount)),
                Operation::Close(amount) => first().then(&inner.power(amount)),
                Operation::Conjugate => inner.conjugate(&first()),
                Operation::Commutator => inner.conjugate(&first()).then(&inner.inverse()),
                Operation::Open => {
                    outer.push(inner);
                    Permutation::identity(points)
                }
            };
        }
        inner
    }
}

struct Parser<'a> {
    rest: &'a str,
    names: &'a Names,
    dialect: Dialect,
    operations: Vec<Operation>,
}

impl<'a> Parser<'a> {
    /// Reads moves up to a closing bracket, the end, or one of the `separators`, and gives that.
    fn sequence(&mut self, depth: usize, separators: &str) -> Result<Option<char>, String> {
        loop {
            let word = self.word();
            if !word.is_empty() {
                self.refuse_count_without_bracket(word)?;
                self.operations.extend(self.names.powers(word)?.into_iter().map(Operation::Move));
            }
            let Some(mark) = self.rest.chars().next() else { return Ok(None) };
            self.rest = &self.rest[mark.len_utf8()..];
            match mark {
                _ if separators.contains(mark) => return Ok(Some(mark)),
                ')' | ']' | ':' => return Ok(Some(mark)),
                '(' | '[' => self.group(depth + 1, mark)?,
                ';' if depth > 0 => return Ok(Some(mark)),
                // A program's list such as ["R", "U"] is no commutator.
                _ if !separators.is_empty() && QUOTES.contains(&mark) => return Ok(Some(mark)),
                _ => {}
            }
        }
    }

    fn group(&mut self, depth: usize, opening: char) -> Result<(), String> {
        if depth > DEEPEST_NESTING {
            return Err(format!("found brackets over {DEEPEST_NESTING} deep, the limit"));
        }
        let (closing, separators) = if opening == '(' { (')', "") } else { (']', ",") };
        self.operations.push(Operation::Open);
        if opening == '[' {
            self.old_rotations()?;
        }
        let mut ending = self.sequence(depth, separators)?;
        if let ('[', Some(mark @ (',' | ':'))) = (opening, ending) {
            self.operations.push(Operation::Open);
            ending = self.sequence(depth, separators)?;
            self.operations.push(if mark == ',' {
                Operation::Commutator
            } else {
                Operation::Conjugate
            });
        }
        if ending != Some(closing) {
            let found = ending.map_or("the end".into(), |mark| format!("`{mark}`"));
            return Err(format!("found {found}, expected the `{closing}` that closes `{opening}`"));
        }
        let amount = self.amount_of_group()?;
        self.operations.push(Operation::Close(amount));
        Ok(())
    }

    /// Reads what follows a closing bracket: an amount, and then perhaps a count such as `*3` or `x3`.
    fn amount_of_group(&mut self) -> Result<i64, String> {
        let length = self.rest.find(|it: char| !it.is_ascii_digit() && it != '\'');
        let (whole, (suffix, rest)) =
            (self.rest, self.rest.split_at(length.unwrap_or(self.rest.len())));
        self.rest = rest;
        let count = self.count(suffix.contains(|it: char| it.is_ascii_digit()))?;
        let amount = amount(suffix).and_then(|it| it.checked_mul(count));
        amount.filter(|_| self.word().is_empty()).ok_or_else(|| {
            self.rest = whole;
            let expected = "after a bracket, expected a space or an amount such as 2 or '";
            format!("found {} {expected}", quote(self.word()))
        })
    }

    /// Reads a count, if one follows. It is 1 if not.
    fn count(&mut self, has_amount: bool) -> Result<i64, String> {
        let (before, marked) = (self.rest, self.rest.trim_start_matches(is_blank));
        let Some(number) = marked.strip_prefix(['*', '×', '^', 'x', 'X']) else { return Ok(1) };
        self.rest = number.trim_start_matches(is_blank);
        let word = self.word();
        let (written, count) = (&marked[..marked.len() - self.rest.len()], amount(word));
        let is_letter = marked.starts_with(['x', 'X']);
        let could_be_move = match (self.dialect, self.names.power(written)) {
            (_, None) => false,
            (Dialect::Scramble { order_of_x: Some(order) }, Some((_, power))) => {
                marked.starts_with('X') || power <= (order / 2).max(2)
            }
            _ => true,
        };
        let is_plain_move = has_amount || matches!(self.dialect, Dialect::Definition);
        match count {
            Some(count) if !is_letter && !word.is_empty() => return Ok(count),
            Some(count) if is_digits(word) && !could_be_move => return Ok(count),
            Some(count) if is_digits(word) && !is_plain_move => {
                return Err(format!(
                    "found {} after a bracket, which can mean two things: write (...){count} to repeat \
                     the moves in the bracket, or (...) ({written}) for the move {written}",
                    quote(written)
                ));
            }
            _ => self.rest = before,
        }
        Ok(1)
    }

    /// Nobody turns a puzzle by `x6`, so `R U x6` has lost its brackets.
    fn refuse_count_without_bracket(&self, word: &str) -> Result<(), String> {
        let Dialect::Scramble { order_of_x: Some(order) } = self.dialect else { return Ok(()) };
        match word.starts_with('x').then(|| self.names.power(word)).flatten() {
            Some((_, count)) if count >= order.max(4) && word[1..] == count.to_string() => {
                Err(format!(
                    "found {} without a bracket before it; write (...){count} to repeat moves",
                    quote(word)
                ))
            }
            _ => Ok(()),
        }
    }

    /// Reads up to the closing square bracket, if what comes before it is rotations as in `[r]` or `[u' f2]`.
    fn old_rotations(&mut self) -> Result<(), String> {
        let is_mark = |it: char| ends_word(it) && !is_space(it);
        let (inner, rest) = self.rest.split_at(self.rest.find(is_mark).unwrap_or(0));
        let face = |word: &'a str| {
            let face =
                FACES.iter().find(|it| word.starts_with([it.0, it.0.to_ascii_uppercase()]))?;
            self.names.power(&word[..1].to_uppercase())?;
            Some((word, face, amount(&word[1..])?))
        };
        let faces: Option<Vec<_>> =
            inner.split(is_space).filter(|it| !it.is_empty()).map(face).collect();
        let is_meant = rest.starts_with(']') && matches!(self.dialect, Dialect::Scramble { .. });
        let Some(faces) = faces.filter(|_| is_meant) else { return Ok(()) };
        let are_small = !inner.contains(char::is_uppercase);
        if !are_small && faces.len() > 1 {
            return Ok(());
        }
        for (word, &(face, axis, way), amount) in faces {
            let by_face = self.names.power(&format!("{}v", face.to_ascii_uppercase()));
            let rotation = by_face.or_else(|| Some((self.names.power(axis)?.0, way)));
            let (found, small) = (quote(&format!("[{word}]")), word.to_lowercase());
            match rotation {
                Some((mv, way)) if are_small => {
                    self.operations.push(Operation::Move((mv, way * amount)));
                }
                Some(_) => {
                    return Err(format!(
                        "found {found}, which can mean two things: write [{small}] for the rotation, or {word} for the move"
                    ));
                }
                None => {
                    return Err(format!(
                        "found {found}, which names a rotation that this puzzle lacks; write a move without brackets"
                    ));
                }
            }
        }
        self.rest = rest;
        Ok(())
    }

    fn word(&mut self) -> &'a str {
        let word;
        (word, self.rest) =
            self.rest.split_at(self.rest.find(ends_word).unwrap_or(self.rest.len()));
        word
    }
}

fn is_blank(character: char) -> bool {
    character != '\n' && is_space(character)
}

/// `text` without a closing length such as `(18f)` or `(20f*, 24q)`, which Cube Explorer writes.
fn without_length<'a>(text: &'a str, names: &Names) -> Result<&'a str, String> {
    let is_length = |word: &str| {
        let word = word.trim_matches(is_space).trim_end_matches('*');
        word.strip_suffix(['f', 'q', 's', 'h']).is_some_and(is_digits)
            && names.power(word).is_none()
    };
    let inner = text.trim_end_matches(|it| is_space(it) || "\",;".contains(it)).strip_suffix(')');
    match inner.and_then(|it| it.rsplit_once('(')) {
        Some((moves, lengths)) if lengths.split(',').all(is_length) => {
            check_face_turns(moves, lengths).map(|()| moves)
        }
        _ => Ok(text),
    }
}

/// A list of plain face turns that has another length than it states has lost or gained some.
fn check_face_turns(moves: &str, lengths: &str) -> Result<(), String> {
    let is_turn = |word: &str| matches!(word.as_bytes(), [b'U' | b'R' | b'F' | b'D' | b'L' | b'B', amount @ ..] if amount.iter().all(|it| b"123'".contains(it)));
    let stated =
        lengths.split(',').find_map(|it| it.trim().trim_end_matches('*').strip_suffix('f'));
    let (words, found) = (moves.split_whitespace(), moves.split_whitespace().count());
    match stated {
        Some(stated) if stated.parse() != Ok(found) && words.into_iter().all(is_turn) => {
            Err(format!("the closing length is {stated:.20} moves, but the scramble has {found}"))
        }
        _ => Ok(()),
    }
}
