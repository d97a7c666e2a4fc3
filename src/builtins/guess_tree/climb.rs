//! Hill climbing, for a few replies about a large tree: many trees fit, but no rule points to one.
//!
//! A forest grows within the counts of every reply. A random new edge goes in if there is room for
//! it, or if taking out one old edge makes room. With n − 1 edges, every count is met exactly.

use super::rules::earlier_neighbours;
use super::tree::{Components, secret_from};
use crate::base::rng::Rng;
use crate::builtins::search::Steps;
use crate::builtins::shared::OWN_SEED;
use crate::problem::History;

/// After this many tries with no gain, an edge is dropped to get out of the corner.
const STALL: usize = 200_000;
/// With more different queries than this, too few trees fit for the climb to come upon one.
const MOST_QUERIES: usize = 8;

/// A query and its reply.
type QueryAndReply<'a> = (&'a [usize], &'a [usize]);

/// The history without its repeats, if that is short enough to climb for.
pub(super) fn few_exchanges(history: History<'_>) -> Option<Vec<QueryAndReply<'_>>> {
    let mut distinct = Vec::new();
    for exchange in history.iter() {
        if !distinct.contains(&exchange) {
            distinct.push(exchange);
        }
        if distinct.len() > MOST_QUERIES {
            return None;
        }
    }
    Some(distinct)
}

/// A tree that fits, with luck. A step is one look at one edge under one query, or one hop in the forest.
pub(super) fn find(n: usize, exchanges: &[QueryAndReply], mut steps: Steps) -> Option<Vec<usize>> {
    let rng = &mut Rng::new(OWN_SEED);
    let mut climb = Climb::new(n, exchanges)?;
    if let Some((order, _)) = exchanges.first() {
        climb.start_greedily(order, rng);
    }
    let mut stalled = 0;
    while climb.edges < n - 1 {
        let before = climb.edges;
        let u = climb.vertex_with_room(rng);
        let v = if rng.below(2) == 0 { climb.vertex_with_room(rng) } else { 1 + rng.below(n) };
        if u != v {
            climb.offer(u, v, rng);
        }
        stalled = if climb.edges > before { 0 } else { stalled + 1 };
        if stalled >= STALL && climb.parent[v] != 0 {
            climb.cut(v, climb.parent[v]);
            stalled = 0;
        }
        steps.spend(8 + exchanges.len() + std::mem::take(&mut climb.hops)).ok()?;
    }
    Some(secret_from((1..=n).map(|vertex| (vertex, climb.parent[vertex])).filter(|&(_, parent)| parent != 0)))
}

struct Quota {
    place: Vec<usize>,
    /// How many more earlier neighbours each vertex needs.
    room: Vec<usize>,
}

impl Quota {
    fn later(&self, u: usize, v: usize) -> usize {
        if self.place[u] > self.place[v] { u } else { v }
    }
}

struct Climb {
    queries: Vec<Quota>,
    neighbours: Vec<Vec<usize>>,
    /// The same forest with a root in each tree, whose parent is 0.
    parent: Vec<usize>,
    edges: usize,
    /// Holds every vertex that has room in some query, and maybe others.
    hungry: Vec<usize>,
    listed: Vec<bool>,
    hops: usize,
}

impl Climb {
    fn new(n: usize, exchanges: &[QueryAndReply]) -> Option<Self> {
        let query = |&(order, reply): &QueryAndReply| {
            let mut place = vec![0; n + 1];
            order.iter().enumerate().for_each(|(at, &vertex)| place[vertex] = at);
            Some(Quota { place, room: earlier_neighbours(order, reply)? })
        };
        Some(Self {
            queries: exchanges.iter().map(query).collect::<Option<_>>()?,
            neighbours: vec![Vec::new(); n + 1],
            parent: vec![0; n + 1],
            edges: 0,
            hungry: (1..=n).collect(),
            listed: vec![true; n + 1],
            hops: 0,
        })
    }

    /// Follows the first query, and joins each vertex to as many earlier components as there is
    /// room for. If that is the only query, this builds the whole tree.
    fn start_greedily(&mut self, order: &[usize], rng: &mut Rng) {
        let mut components = Components::new(order.len());
        for (at, &u) in order.iter().enumerate() {
            let (head, tail) = order[..at].split_at(rng.below(at));
            for &v in tail.iter().chain(head) {
                if self.queries[0].room[u] == 0 {
                    break;
                }
                if self.queries.iter().all(|query| query.room[query.later(u, v)] > 0) && components.join(u, v)
                {
                    self.link(u, v);
                }
            }
        }
    }

    fn vertex_with_room(&mut self, rng: &mut Rng) -> usize {
        loop {
            let at = rng.below(self.hungry.len());
            let vertex = self.hungry[at];
            if self.queries.is_empty() || self.queries.iter().any(|query| query.room[vertex] > 0) {
                return vertex;
            }
            self.listed[self.hungry.swap_remove(at)] = false;
        }
    }

    fn offer(&mut self, u: usize, v: usize, rng: &mut Rng) {
        let is_full = |query: &Quota| query.room[query.later(u, v)] == 0;
        let first_full = self.queries.iter().find(|query| is_full(query)).map(|query| query.later(u, v));
        // An edge that fills no gap at all would leave every gap where it is.
        if first_full.is_some() && self.queries.iter().all(is_full) {
            return;
        }
        if first_full.is_none() && self.link(u, v) {
            return;
        }
        let (a, b) = match first_full {
            Some(end) if self.neighbours[end].is_empty() => return,
            Some(end) => (end, self.neighbours[end][rng.below(self.neighbours[end].len())]),
            None => {
                // The failed link left `u` as the root, so the cycle runs from `v` up to it.
                let upwards = || std::iter::successors(Some(v), |&on| Some(self.parent[on]));
                let cycle = || upwards().take_while(|&on| on != u);
                let on = cycle().nth(rng.below(cycle().count())).unwrap_or(v);
                (on, self.parent[on])
            }
        };
        if self.queries.iter().all(|query| !is_full(query) || query.later(u, v) == query.later(a, b)) {
            self.cut(a, b);
            if !self.link(u, v) {
                self.link(a, b);
            }
        }
    }

    /// Adds an edge that has room, unless it closes a cycle.
    fn link(&mut self, u: usize, v: usize) -> bool {
        self.make_root(u);
        let mut root = v;
        while self.parent[root] != 0 {
            root = self.parent[root];
            self.hops += 1;
        }
        if root == u {
            return false;
        }
        self.parent[u] = v;
        self.neighbours[u].push(v);
        self.neighbours[v].push(u);
        for query in &mut self.queries {
            let end = query.later(u, v);
            query.room[end] -= 1;
        }
        self.edges += 1;
        true
    }

    fn cut(&mut self, u: usize, v: usize) {
        for (end, other) in [(u, v), (v, u)] {
            if self.parent[end] == other {
                self.parent[end] = 0;
            }
            self.neighbours[end].retain(|&neighbour| neighbour != other);
            self.hops += self.neighbours[end].len();
            if !std::mem::replace(&mut self.listed[end], true) {
                self.hungry.push(end);
            }
        }
        for query in &mut self.queries {
            let end = query.later(u, v);
            query.room[end] += 1;
        }
        self.edges -= 1;
    }

    fn make_root(&mut self, mut vertex: usize) {
        let mut below = 0;
        while vertex != 0 {
            (below, vertex) = (vertex, std::mem::replace(&mut self.parent[vertex], below));
            self.hops += 1;
        }
    }
}
