//! Which move a message is, or which shape a reply has, by its first tokens. Bounds and later tokens never choose.

use super::scalar::{LetterCase, looks_like_integer, real_of};
use super::{Element, Item, MessageForm, Reply, RulesError, Scalar, Type};
use crate::base::text::quoted;

/// How a move starts.
#[derive(Debug)]
pub(crate) struct Start {
    literals: Vec<String>,
    first: First,
    /// The first value has a length from 0, so the line may end after the literals.
    may_end: bool,
}

/// The kind of a move's first value. If several kinds fit a token, the first kind in this list wins.
#[derive(Debug, PartialEq)]
enum First {
    Words(Vec<String>),
    Integer,
    Real,
    Anything,
    Nothing,
}

pub(crate) enum Choice {
    Move(usize),
    /// The next line must tell.
    Undecided,
    /// The token with this index fits no move.
    NoMove(usize),
}

/// How much of a message the literals of one move account for.
struct Match<'t> {
    /// All the literals are there.
    is_whole: bool,
    bytes: usize,
    /// How many tokens they use up.
    tokens: usize,
    /// The token after the literals, or the unread part of that token.
    next: Option<&'t [u8]>,
}

impl Start {
    pub fn of(form: &MessageForm) -> Self {
        Self::of_items(form, form.spoken())
    }

    /// The jury breaks its lines where its form does, and the first must tell the shape.
    pub fn of_shape(form: &MessageForm) -> Self {
        let is_break = |item: &&Item| matches!(item, Item::Break);
        Self::of_items(form, form.items.iter().skip_while(is_break).take_while(|item| !is_break(item)))
    }

    fn of_items<'a>(form: &MessageForm, items: impl Iterator<Item = &'a Item>) -> Self {
        let mut literals = Vec::new();
        for item in items {
            match item {
                Item::Literal(word, _) => literals.push(word.clone()),
                _ => {
                    return Self {
                        literals,
                        first: first_of(item),
                        may_end: !form.is_for_calls && may_be_empty(item),
                    };
                }
            }
        }
        Self { literals, first: First::Nothing, may_end: true }
    }

    /// As a message would name it: `"?"`, or `an integer`.
    pub fn describe(&self) -> String {
        let first = match &self.first {
            _ if !self.literals.is_empty() => return quoted(&self.literals.join(" ")),
            First::Words(words) => return words.iter().map(quoted).collect::<Vec<_>>().join(" or "),
            First::Integer => "an integer",
            First::Anything => "a word",
            First::Nothing => "nothing",
            _ => "a number",
        };
        first.to_owned()
    }

    /// How far its literals match these tokens.
    fn compare<'t>(
        &self,
        mut tokens: impl Iterator<Item = &'t [u8]>,
        case: LetterCase,
        is_loose: bool,
    ) -> Match<'t> {
        let mut found = Match { is_whole: false, bytes: 0, tokens: 0, next: tokens.next() };
        for word in &self.literals {
            let Some(token) = found.next else { return found };
            let Some(length) = case.length_of(word, token, is_loose) else { return found };
            found.bytes += length;
            found.tokens += usize::from(length == token.len());
            found.next = if length == token.len() { tokens.next() } else { Some(&token[length..]) };
        }
        Match { is_whole: true, ..found }
    }

    fn rank(&self, token: Option<&[u8]>, case: LetterCase, is_loose: bool) -> Option<u8> {
        match (&self.first, token) {
            (First::Nothing, None) => Some(0),
            (_, None) if self.may_end => Some(1),
            (First::Words(words), Some(token))
                if words.iter().any(|word| case.length_of(word, token, is_loose).is_some()) =>
            {
                Some(1)
            }
            (First::Integer, Some(token)) if looks_like_integer(token) => Some(2),
            (First::Real, Some(token)) if real_of(token).is_some() => Some(3),
            (First::Anything, Some(_)) => Some(4),
            _ => None,
        }
    }
}

/// Whether it is a string, or a list that ends with its line, whose least length is written as 0.
fn may_be_empty(item: &Item) -> bool {
    let least = match item.field().map(|field| &field.of) {
        Some(Type::Scalar(Scalar::Chars { length, .. })) => Some(&length[0]),
        Some(Type::List(list)) => list.least_on_its_line(),
        _ => None,
    };
    least.is_some_and(|least| least.at.text() == "0")
}

fn first_of(item: &Item) -> First {
    let mut of = match item {
        Item::Literal(word, _) => return First::Words(vec![word.clone()]),
        Item::Field(field) => &field.of,
        Item::Break => return First::Nothing,
    };
    loop {
        match of {
            Type::Scalar(Scalar::Range(_) | Scalar::Int) => return First::Integer,
            Type::Scalar(Scalar::Real { .. }) => return First::Real,
            Type::Scalar(Scalar::OneOf(words)) => {
                return First::Words(words.iter().map(|it| it.0.clone()).collect());
            }
            Type::Scalar(Scalar::Word | Scalar::Chars { .. }) => return First::Anything,
            Type::List(list) if list.is_counted => return First::Integer,
            Type::List(list) => match &list.element {
                Element::Value(inner) => of = inner,
                Element::Row(row) => {
                    return row
                        .iter()
                        .map(first_of)
                        .find(|first| *first != First::Nothing)
                        .unwrap_or(First::Nothing);
                }
            },
        }
    }
}

/// `tokens` are the message's, up to the end of a line.
pub(crate) fn choose<'t>(
    starts: &[Start],
    tokens: impl Iterator<Item = &'t [u8]> + Clone,
    case: LetterCase,
    is_loose: bool,
) -> Choice {
    // The longest run of literals that is all there, in bytes, and how many moves have it.
    let (mut longest, mut rivals, mut chosen, mut next) = (0, 0, 0, None);
    let (mut furthest, mut may_grow) = (0, false);
    let matches = starts.iter().map(|start| start.compare(tokens.clone(), case, is_loose)).enumerate();
    for (index, found) in matches.clone() {
        furthest = furthest.max(found.tokens);
        if !found.is_whole {
            may_grow |= found.bytes > 0 && found.next.is_none();
        } else if found.bytes > longest || rivals == 0 {
            (longest, rivals, chosen, next) = (found.bytes, 1, index, found.next);
        } else if found.bytes == longest {
            rivals += 1;
        }
    }
    if rivals == 1 && !may_grow {
        return Choice::Move(chosen);
    }
    let is_at_the_end = rivals > 0 && next.is_none();
    let ranked = matches.filter(|(_, found)| found.is_whole && found.bytes == longest);
    match ranked.filter_map(|(index, _)| Some((starts[index].rank(next, case, is_loose)?, index))).min() {
        // A message that is whole at the end of a line can't wait for the next, which may never come.
        Some((_, index)) if is_at_the_end || !may_grow => Choice::Move(index),
        _ if may_grow || is_at_the_end => Choice::Undecided,
        _ => Choice::NoMove(furthest),
    }
}

fn starts_of(reply: &Reply) -> Vec<Start> {
    reply.shapes.iter().map(|shape| Start::of_shape(&shape.form)).collect()
}

/// The index of the shape that a line of the jury's starts, if it starts one.
pub(crate) fn choose_shape<'t>(
    reply: &Reply,
    tokens: impl Iterator<Item = &'t [u8]> + Clone,
    case: LetterCase,
) -> Option<usize> {
    let starts = starts_of(reply);
    let Choice::Move(index) = choose(&starts, tokens.clone(), case, false) else { return None };
    let start = &starts[index];
    let fits = !start.literals.is_empty() || start.rank(tokens.clone().next(), case, false).is_some();
    if fits { Some(index) } else { None }
}

/// `"here" or an integer`.
pub(crate) fn shapes_in_words(reply: &Reply) -> String {
    starts_of(reply).iter().map(Start::describe).collect::<Vec<_>>().join(" or ")
}

/// `noun` is what the forms are of: a move, or a shape.
pub(super) fn check_distinct_starts(
    forms: &[&MessageForm],
    noun: &str,
    case: LetterCase,
) -> Result<(), RulesError> {
    let same = |a: &String, b: &String| case.matches(a, b.as_bytes());
    let starts = Vec::from_iter(
        forms.iter().map(|form| if noun == "move" { Start::of(form) } else { Start::of_shape(form) }),
    );
    for (index, later) in starts.iter().enumerate() {
        for (earlier, start) in forms.iter().zip(&starts[..index]) {
            let same_literals = start.literals.len() == later.literals.len()
                && start.literals.iter().zip(&later.literals).all(|(a, b)| same(a, b));
            let same_first = match (&start.first, &later.first) {
                (First::Words(these), First::Words(those)) => {
                    these.iter().any(|a| those.iter().any(|b| same(a, b)))
                }
                (this, that) => this == that,
            };
            if same_literals && same_first {
                return Err(forms[index].at.error(format!(
                    "this {noun} can't be distinguished from `{}`: only the literals at the start count, and then \
                     the kind of the first value; write a fixed token as a literal, as in `1 x:1..n` and `2 x:1..n`",
                    earlier.at.text()
                )));
            }
        }
    }
    Ok(())
}

/// Whether some token could be the first of both forms.
pub(super) fn may_start_alike(one: &MessageForm, other: &MessageForm, case: LetterCase) -> bool {
    let [Some(one), Some(other)] = [one, other].map(|form| form.spoken().next().map(first_of)) else {
        return false;
    };
    match (one, other) {
        (First::Words(words), first) | (first, First::Words(words)) => {
            let start = Start { literals: Vec::new(), first, may_end: false };
            words.iter().any(|word| start.rank(Some(word.as_bytes()), case, false).is_some())
        }
        _ => true,
    }
}
