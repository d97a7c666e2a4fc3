//! A tree as a secret holds it.

/// Which trees may be the secret.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    Trees,
    Paths,
}

/// A secret is its edges' ends, one after another. Each edge comes with its smaller end first.
pub(super) fn edges(secret: &[usize]) -> impl Iterator<Item = (usize, usize)> + Clone {
    secret.chunks_exact(2).map(|ends| (ends[0].min(ends[1]), ends[0].max(ends[1])))
}

/// The secret with these edges, in sorted order.
pub(super) fn secret_from(edges: impl IntoIterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut edges: Vec<_> = edges.into_iter().map(|(u, v)| [u.min(v), u.max(v)]).collect();
    edges.sort_unstable();
    edges.concat()
}

pub(super) fn is_path(secret: &[usize]) -> bool {
    neighbours(secret).iter().all(|list| list.len() <= 2)
}

/// Each vertex's neighbours.
pub(super) fn neighbours(secret: &[usize]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); secret.len() / 2 + 2];
    for (u, v) in edges(secret) {
        neighbours[u].push(v);
        neighbours[v].push(u);
    }
    neighbours
}

/// Disjoint sets of the vertices `1..=n`.
#[derive(Clone)]
pub(super) struct Components(Vec<usize>);

impl Components {
    pub fn new(n: usize) -> Self {
        Self((0..=n).collect())
    }

    pub fn find(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// False if the two were joined already.
    pub fn join(&mut self, u: usize, v: usize) -> bool {
        let (u, v) = (self.find(u), self.find(v));
        self.0[u] = v;
        u != v
    }
}
