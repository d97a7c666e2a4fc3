//! Reads moves, and the jury's lines with their shapes.

use super::form_parser::{Half, Parsed};
use super::names::VisibleNames;
use super::{Excerpt, Formula, Item, MessageForm, Move, MoveKind, Reply, ReplyShape};

/// Bounds the work that one line can cause.
const MOST_SHAPES: usize = 16;

/// What the jury says at the start of a run or a test.
pub(super) fn jury_form(text: &Excerpt, scope: &mut VisibleNames) -> Parsed<MessageForm> {
    let mut half = Half::new(&unasked(text.words()?)?, text)?;
    let form = spoken_form(&mut half, scope)?;
    half.finish("the jury's own line takes only one `where`")?;
    Ok(form)
}

/// One test in a test file. A value of the opening is given by its name alone.
pub(super) fn input_form(
    text: &Excerpt,
    opening: Option<&MessageForm>,
    scope: &mut VisibleNames,
) -> Parsed<MessageForm> {
    let public = opening.into_iter().flat_map(MessageForm::fields);
    let mut half = Half::new(&unasked(text.words()?)?, text)?;
    half.expand_names(public.clone());
    let form = spoken_form(&mut half, scope)?;
    half.finish("a test file's form takes only one `where`")?;
    let is_a_name = |word: &Excerpt| word.text().starts_with(|c: char| c.is_ascii_alphabetic());
    if let Some(Item::Literal(word, at)) =
        form.items.iter().find(|it| matches!(it, Item::Literal(_, at) if is_a_name(at)))
    {
        return Err(at.error(format!(
            "the opening has no value of this name; a secret needs its type, as in {word}:1..n, and a fixed word goes in single quotes"
        )));
    }
    match public.clone().find(|field| form.fields().all(|own| own.name != field.name)) {
        Some(missing) => {
            Err(text
                .error(format!("a test file must hold all that the jury opens with; add {}", missing.name)))
        }
        None => Ok(form),
    }
}

pub(super) fn prompt(text: &Excerpt, scope: &mut VisibleNames) -> Parsed<Reply> {
    // Each shape that needs no move loses its `-> ()` here, and is marked below.
    let words = text.words()?;
    let is_arrow =
        |at: usize| words[at].text() == "->" && words.get(at + 1).is_some_and(|next| next.text() == "()");
    let shape_at = |at: usize| words[..at].iter().filter(|word| word.text() == "|").count();
    let kept = (0..words.len()).filter(|&at| !is_arrow(at) && (at == 0 || !is_arrow(at - 1)));
    let mut prompt = reply(&unasked(kept.map(|at| words[at].clone()).collect())?, text, true, scope)?;
    for at in (0..words.len()).filter(|&at| is_arrow(at)) {
        if prompt.only_shape().is_some() {
            return Err(words[at].error(
                "a prompt needs an alternative that the solver replies to, as in `add x:1..n -> () | sum`",
            ));
        }
        prompt.shapes[shape_at(at)].needs_no_move = true;
    }
    match prompt.silence() {
        Some(index) => {
            Err(prompt.shapes[index].form.at.error("a prompt always says something; only a reply can be ()"))
        }
        None => Ok(prompt),
    }
}

fn unasked(words: Vec<Excerpt>) -> Parsed<Vec<Excerpt>> {
    match words.iter().find(|word| word.text() == "->") {
        Some(arrow) => {
            Err(arrow.error("this is the jury's own line, so it has no reply; as a token it is '->'"))
        }
        None => Ok(words),
    }
}

fn spoken_form(half: &mut Half, scope: &mut VisibleNames) -> Parsed<MessageForm> {
    if half.is_silence() {
        return Err(half
            .at
            .error("() is one alternative of a reply, as in `-> x:1..n | ()`; as a token it is '()'"));
    }
    half.form(scope)
}

pub(super) fn solver_move(kind: MoveKind, text: &Excerpt, scope: &mut VisibleNames) -> Parsed<Move> {
    let words = text.words()?;
    let arrows: Vec<usize> = (0..words.len()).filter(|&at| words[at].text() == "->").collect();
    if let Some(&second) = arrows.get(1) {
        return Err(words[second].error("a move has one reply; as a token this is '->'"));
    }
    let mut half = Half::new(&words[..arrows.first().copied().unwrap_or(words.len())], text)?;
    let mut parsed = Move::plain(kind, spoken_form(&mut half, scope)?);
    if kind == MoveKind::Setup {
        half.finish("the setup takes only one `where`")?;
    } else {
        parsed.cost = half.clause("cost", scope)?;
        parsed.limit = half.clause("limit", scope)?;
        parsed.times = half.clause("times", scope)?;
        half.finish(
            "a move takes one each of `where`, `cost`, `limit` and `times`, and `until` follows its reply",
        )?;
    }
    if let Some(&arrow) = arrows.first() {
        parsed.reply = Some(reply(&words[arrow + 1..], &words[arrow], kind == MoveKind::Query, scope)?);
    }
    Ok(parsed)
}

/// Later forms can't know which of several shapes came, so then `scope` gets none of their names.
fn reply(words: &[Excerpt], near: &Excerpt, takes_until: bool, scope: &mut VisibleNames) -> Parsed<Reply> {
    let parts = words.split(|word| word.text() == "|").map(|words| Half::new(words, near));
    let mut halves = parts.collect::<Parsed<Vec<Half>>>()?;
    if halves.len() > MOST_SHAPES {
        return Err(halves[MOST_SHAPES]
            .at
            .error(format!("this has more alternatives than the limit of {MOST_SHAPES}")));
    }
    if let [only] = &mut halves[..] {
        scope.is_in_a_reply = true;
        let form = spoken_form(only, scope)?;
        scope.is_in_a_reply = false;
        return Ok(Reply { shapes: vec![shape(halves.remove(0), form, takes_until, scope)?] });
    }
    let firsts = Vec::from_iter(halves.iter().map(|half| first_word(&half.at).to_owned()));
    let is_mark = |word: &Excerpt| takes_until && firsts.iter().any(|first| first == first_word(word));
    let last_words = Vec::from_iter(halves.iter_mut().flat_map(|half| half.until_marks(is_mark)));
    let mut shapes = Vec::new();
    for (mut half, first) in halves.into_iter().zip(&firsts) {
        let scope = &mut scope.clone();
        scope.is_in_a_reply = true;
        let form = half.form(scope)?;
        let mut shape = shape(half, form, takes_until, scope)?;
        if last_words.iter().any(|word| first_word(word) == first) {
            shape.until = Some(Formula::constant(1));
        }
        shapes.push(shape);
    }
    Ok(Reply { shapes })
}

fn first_word(text: &Excerpt) -> &str {
    text.text().split_whitespace().next().unwrap_or_default().trim_matches('\'')
}

fn shape(mut half: Half, form: MessageForm, takes_until: bool, scope: &VisibleNames) -> Parsed<ReplyShape> {
    let until = if takes_until { half.clause("until", scope)? } else { None };
    half.finish(
        "a reply takes one `where`, and a query's one `until`; `cost`, `limit` and `times` go before the ->",
    )?;
    Ok(ReplyShape { form, until, needs_no_move: false })
}
