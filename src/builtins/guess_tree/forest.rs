//! The edges known so far, and how many each vertex and each component still lacks.

use super::tree::secret_from;

/// Stands for the edges to come at a vertex of unknown degree: so many that they never run out.
const PLENTY: usize = 1 << 16;

pub(super) struct Forest {
    edges: Vec<(usize, usize)>,
    to_come: Vec<usize>,
    /// How many more edges each vertex may have under a bound on all degrees.
    room: Vec<usize>,
    /// A component goes by the name of one of its vertices.
    component: Vec<usize>,
    members: Vec<Vec<usize>>,
    /// The sum of `to_come` over each component.
    loose_ends: Vec<usize>,
    /// For each edge, the component that it absorbed, and that one's size.
    absorbed: Vec<(usize, usize)>,
}

impl Forest {
    pub fn new(n: usize) -> Self {
        Self {
            edges: Vec::new(),
            to_come: vec![PLENTY; n + 1],
            room: vec![PLENTY; n + 1],
            component: (0..=n).collect(),
            members: (0..=n).map(|vertex| vec![vertex]).collect(),
            loose_ends: vec![PLENTY; n + 1],
            absorbed: Vec::new(),
        }
    }

    /// Call it before any edge is joined.
    pub fn bound_degrees(&mut self, most: usize) {
        self.room.fill(most);
    }

    pub fn edges(&self) -> &[(usize, usize)] {
        &self.edges
    }

    fn missing(&self) -> usize {
        self.to_come.len() - 2 - self.edges.len()
    }

    /// The secret, once every edge is known.
    pub fn tree(&self) -> Option<Vec<usize>> {
        if self.missing() == 0 { Some(secret_from(self.edges.iter().copied())) } else { None }
    }

    /// How many more edges the vertex has, if its degree is known.
    pub fn to_come(&self, vertex: usize) -> Option<usize> {
        if self.to_come[vertex] < PLENTY / 2 { Some(self.to_come[vertex]) } else { None }
    }

    /// Notes that a vertex whose degree was unknown has `count` more edges.
    pub fn expect(&mut self, vertex: usize, count: usize) {
        self.loose_ends[self.component[vertex]] -= self.to_come[vertex] - count;
        self.to_come[vertex] = count;
    }

    /// Whether the forest could still grow into one tree with this edge.
    pub fn may_join(&self, u: usize, v: usize) -> bool {
        let (a, b) = (self.component[u], self.component[v]);
        let seals = self.loose_ends[a] + self.loose_ends[b] == 2 && self.missing() > 1;
        let is_open = |end: usize| self.to_come[end] > 0 && self.room[end] > 0;
        a != b && !seals && is_open(u) && is_open(v)
    }

    /// Adds an edge. Returns vertices such that every other pair that it rules out holds one.
    pub fn join(&mut self, u: usize, v: usize) -> Vec<usize> {
        let mut components = [self.component[u], self.component[v]];
        components.sort_by_key(|&name| self.members[name].len());
        let [small, large] = components;
        let moved = std::mem::take(&mut self.members[small]);
        moved.iter().for_each(|&vertex| self.component[vertex] = large);
        self.members[large].extend(&moved);
        self.loose_ends[large] = self.loose_ends[large] + self.loose_ends[small] - 2;
        for end in [u, v] {
            self.to_come[end] -= 1;
            self.room[end] -= 1;
        }
        self.edges.push((u, v));
        self.absorbed.push((small, moved.len()));
        let affected = if self.loose_ends[large] == 1 { &self.members[large] } else { &moved };
        affected.iter().copied().filter(|&vertex| self.to_come[vertex] > 0).collect()
    }

    /// Takes back the last edge, and returns it.
    pub fn undo_join(&mut self) -> (usize, usize) {
        let (u, v) = self.edges.pop().expect("an edge was joined");
        let (small, size) = self.absorbed.pop().expect("each edge absorbed a component");
        let large = self.component[u];
        let kept = self.members[large].len() - size;
        self.members[small] = self.members[large].split_off(kept);
        self.members[small].iter().for_each(|&vertex| self.component[vertex] = small);
        self.loose_ends[large] = self.loose_ends[large] + 2 - self.loose_ends[small];
        for end in [u, v] {
            self.to_come[end] += 1;
            self.room[end] += 1;
        }
        (u, v)
    }
}
