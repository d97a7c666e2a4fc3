//! Elimination: keep every pair that could still be an edge, and strike out or join pairs by rule.
//!
//! Each query says how many of a vertex's neighbours come before it. With its degree, that also
//! says how many come after. Counts here are of the edges *not yet joined*, and the rules are:
//!
//! 1. A side of a vertex whose count is zero holds no neighbour.
//! 2. No edge closes a cycle, or seals off a component that has no other edge to come.
//! 3. With two or three edges to come, a neighbour needs partners that make up every count.
//! 4. A side with as many candidates as its count holds only neighbours.

use std::collections::{HashMap, VecDeque};

use super::forest::Forest;
use super::pairs::Pairs;
use super::partners::{self, Clue};
use super::rules::earlier_neighbours;
use crate::builtins::search::{DeadEnd, Steps};
use crate::problem::History;

/// Rules 3 and 4 wait until a vertex has no more candidates than this: before, they seldom apply.
const CROWD: usize = 160;

#[derive(Clone, Copy)]
enum TrailEntry {
    Struck(u16, u16),
    Joined,
}

pub(super) struct Clues {
    pub n: usize,
    pub candidates: Pairs,
    pub forest: Forest,
    /// A step is one look at one pair under one query.
    pub steps: Steps,
    /// By vertex, then by query.
    clues: Vec<Vec<Clue>>,
    /// The queries, to find a reverse among them quickly.
    by_fingerprint: HashMap<u64, usize>,
    /// How many queries each vertex's candidates have passed rule 1 for.
    passed: Vec<usize>,
    /// The vertices at which a rule may apply.
    queue: VecDeque<usize>,
    queued: Vec<bool>,
    /// What to take back, once a search has made a guess.
    trail: Option<Vec<TrailEntry>>,
}

impl Clues {
    pub fn new(n: usize, steps: Steps) -> Self {
        Self {
            n,
            candidates: Pairs::all(n),
            forest: Forest::new(n),
            steps,
            clues: vec![Vec::new(); n + 1],
            by_fingerprint: HashMap::new(),
            passed: vec![0; n + 1],
            queue: VecDeque::new(),
            queued: vec![false; n + 1],
            trail: None,
        }
    }

    pub fn from_history(history: History, steps: Steps) -> Result<Self, DeadEnd> {
        let mut clues = Self::new(history.n, steps);
        clues.clues.iter_mut().for_each(|list| list.reserve_exact(history.len()));
        history.iter().try_for_each(|(order, reply)| clues.learn(order, reply))?;
        Ok(clues)
    }

    /// Takes in one reply. [`Self::deduce`] draws the conclusions.
    pub fn learn(&mut self, order: &[usize], components: &[usize]) -> Result<(), DeadEnd> {
        let mut earlier = earlier_neighbours(order, components).ok_or(DeadEnd::Contradiction)?;
        let mut place = vec![0; self.n + 1];
        order.iter().enumerate().for_each(|(at, &vertex)| place[vertex] = at);
        for &(u, v) in self.forest.edges() {
            let later = if place[u] > place[v] { u } else { v };
            earlier[later] = earlier[later].checked_sub(1).ok_or(DeadEnd::Contradiction)?;
        }
        // A neighbour comes earlier in a permutation or in its reverse, so the two give the degrees.
        let mirrored = |&query: &usize| {
            order.iter().rev().zip(0..).all(|(&vertex, at)| self.clues[vertex][query].place == at)
        };
        let reverse = self.by_fingerprint.get(&fingerprint(order.iter().rev())).copied().filter(mirrored);
        self.by_fingerprint.insert(fingerprint(order.iter()), self.queries());
        for vertex in 1..=self.n {
            let later = match reverse {
                Some(query) => Some(usize::from(self.clues[vertex][query].earlier)),
                None if place[vertex] == self.n - 1 => Some(0),
                None => None,
            };
            if let (Some(later), None) = (later, self.forest.to_come(vertex)) {
                self.forest.expect(vertex, earlier[vertex] + later);
                self.passed[vertex] = 0;
            }
            self.clues[vertex].push(Clue { place: place[vertex] as u16, earlier: earlier[vertex] as u16 });
            self.wake(vertex);
        }
        Ok(())
    }

    pub fn queries(&self) -> usize {
        self.clues[1].len()
    }

    /// The end of a pair that comes later in a query. An edge counts towards that end.
    pub fn later(&self, query: usize, u: usize, v: usize) -> usize {
        if self.clues[u][query].place > self.clues[v][query].place { u } else { v }
    }

    /// Applies the rules until none has more to say.
    pub fn deduce(&mut self) -> Result<(), DeadEnd> {
        while let Some(vertex) = self.queue.pop_front() {
            self.queued[vertex] = false;
            self.strike_misfits(vertex)?;
            if self.candidates.count(vertex) <= CROWD {
                self.strike_the_partnerless(vertex)?;
                self.join_the_needed(vertex)?;
            }
        }
        Ok(())
    }

    /// Rules 1 and 2.
    fn strike_misfits(&mut self, vertex: usize) -> Result<(), DeadEnd> {
        let to_come = self.forest.to_come(vertex);
        // For each new query with an empty side: the query, the vertex's place, and the other side.
        let mut one_sided = Vec::new();
        for (query, clue) in self.clues[vertex].iter().enumerate().skip(self.passed[vertex]) {
            let earlier = usize::from(clue.earlier);
            if to_come.is_some_and(|all| all < earlier) {
                return Err(DeadEnd::Contradiction);
            } else if earlier == 0 || to_come == Some(earlier) {
                one_sided.push((query, clue.place, earlier > 0));
            }
        }
        let mut looks = 1 + self.queries() - self.passed[vertex];
        self.passed[vertex] = self.queries();
        for other in self.candidates.of(vertex) {
            let on_empty_side = |&(query, place, before): &(usize, u16, bool)| {
                (self.clues[other][query].place < place) != before
            };
            if !self.forest.may_join(vertex, other) {
                self.strike(vertex, other);
            } else if let Some(at) = one_sided.iter().position(on_empty_side) {
                self.strike(vertex, other);
                // Among queries that are much alike, the same one tends to strike again.
                one_sided.swap(0, at);
                looks += at;
            } else {
                looks += one_sided.len();
            }
            looks += 3;
        }
        self.steps.spend(looks)
    }

    /// Rule 3.
    fn strike_the_partnerless(&mut self, vertex: usize) -> Result<(), DeadEnd> {
        let Some(to_come @ 2..=3) = self.forest.to_come(vertex) else {
            return Ok(());
        };
        let others = self.candidates.of(vertex);
        let theirs: Vec<&[Clue]> = others.iter().map(|&other| &self.clues[other][..]).collect();
        let partnered = partners::find(&self.clues[vertex], to_come, &theirs, &mut self.steps)?;
        for (other, _) in others.into_iter().zip(partnered).filter(|&(_, partnered)| !partnered) {
            self.strike(vertex, other);
        }
        Ok(())
    }

    /// Rule 4. It joins one edge, which wakes the vertex for the next.
    fn join_the_needed(&mut self, vertex: usize) -> Result<(), DeadEnd> {
        let others = self.candidates.of(vertex);
        self.steps.spend((1 + others.len()) * self.queries())?;
        let to_come = self.forest.to_come(vertex);
        for (query, clue) in self.clues[vertex].iter().enumerate() {
            let is_before = |other: usize| self.clues[other][query].place < clue.place;
            let before = others.iter().filter(|&&other| is_before(other)).count();
            let earlier = usize::from(clue.earlier);
            let later = to_come.unwrap_or(earlier) - earlier;
            for (side, candidates, needed) in [(true, before, earlier), (false, others.len() - before, later)]
            {
                if needed > 0 && candidates <= needed {
                    let neighbour = others.iter().find(|&&other| is_before(other) == side);
                    return self.join(vertex, *neighbour.ok_or(DeadEnd::Contradiction)?);
                }
            }
        }
        Ok(())
    }

    pub fn strike(&mut self, u: usize, v: usize) {
        self.candidates.remove(u, v);
        self.record(TrailEntry::Struck(u as u16, v as u16));
        if self.candidates.count(u) <= CROWD {
            self.wake(u);
        }
        if self.candidates.count(v) <= CROWD {
            self.wake(v);
        }
    }

    pub fn join(&mut self, u: usize, v: usize) -> Result<(), DeadEnd> {
        let has_room = |query: usize| self.clues[self.later(query, u, v)][query].earlier > 0;
        if !self.forest.may_join(u, v) || !(0..self.queries()).all(has_room) {
            return Err(DeadEnd::Contradiction);
        }
        self.strike(u, v);
        self.record(TrailEntry::Joined);
        self.recount(u, v, -1);
        (self.passed[u], self.passed[v]) = (0, 0);
        let affected = self.forest.join(u, v);
        affected.iter().chain([&u, &v]).for_each(|&vertex| self.wake(vertex));
        self.steps.spend(4 * self.queries() + affected.len())
    }

    fn recount(&mut self, u: usize, v: usize, change: i16) {
        for query in 0..self.queries() {
            let later = self.later(query, u, v);
            let earlier = &mut self.clues[later][query].earlier;
            *earlier = earlier.wrapping_add_signed(change);
        }
    }

    fn wake(&mut self, vertex: usize) {
        if !std::mem::replace(&mut self.queued[vertex], true) {
            self.queue.push_back(vertex);
        }
    }

    fn record(&mut self, change: TrailEntry) {
        if let Some(trail) = &mut self.trail {
            trail.push(change);
        }
    }

    /// A point to come back to. Take it only when [`Self::deduce`] has finished.
    pub fn mark(&mut self) -> usize {
        self.trail.get_or_insert_default().len()
    }

    pub fn undo_to(&mut self, mark: usize) {
        self.queue.drain(..).for_each(|vertex| self.queued[vertex] = false);
        let undone = self.trail.get_or_insert_default().split_off(mark);
        for change in undone.into_iter().rev() {
            match change {
                TrailEntry::Struck(u, v) => self.candidates.insert(u.into(), v.into()),
                TrailEntry::Joined => {
                    let (u, v) = self.forest.undo_join();
                    self.recount(u, v, 1);
                }
            }
        }
    }
}

fn fingerprint<'a>(order: impl Iterator<Item = &'a usize>) -> u64 {
    order.fold(0, |print, &vertex| (print.rotate_left(5) ^ vertex as u64).wrapping_mul(0x0100_0000_01b3))
}
